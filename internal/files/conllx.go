package files

import (
	"bufio"
	"cmp"
	"io"
	"strings"
	"unicode"

	"rehang/conllu"
)

// AsCoNLLX returns a function that writes as CoNLL-X (Buchholz and Marsi 2006) the CoNLL-U
// that fill writes. That format has only words: no comments, multiword tokens, empty nodes,
// DEPS or MISC. Its two tags are UPOS and XPOS, and one stands in for the other if it
// is unset. A space in a form or lemma, which it does not allow, becomes "_".
func AsCoNLLX(fill func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		from, to := io.Pipe()
		filled := make(chan error)
		go func() {
			err := fill(to)
			_ = to.CloseWithError(err) // it never fails
			filled <- err
		}()
		err := copyAsCoNLLX(w, from)
		_ = from.CloseWithError(err)
		return cmp.Or(<-filled, err)
	}
}

func copyAsCoNLLX(w io.Writer, r io.Reader) error {
	unspaced := func(text string) string {
		return strings.Map(func(c rune) rune {
			if unicode.IsSpace(c) {
				return '_'
			}
			return c
		}, text)
	}
	in, out := conllu.NewReader(r, "the output"), bufio.NewWriterSize(w, 64<<10)
	in.ReuseSentence = true
	var words conllu.Sentence
	for s, err := range in.All() {
		if err != nil {
			return err
		}
		words.Words = words.Words[:0]
		for _, w := range s.Words {
			words.Words = append(words.Words, conllu.Word{
				Form: unspaced(w.Form), Lemma: unspaced(w.Lemma), UPOS: cmp.Or(w.UPOS, w.XPOS), XPOS: cmp.Or(w.XPOS, w.UPOS),
				Feats: w.Feats, Head: w.Head, Deprel: w.Deprel,
			})
		}
		if _, err := out.Write(words.AppendTo(out.AvailableBuffer())); err != nil {
			return err
		}
	}
	return out.Flush()
}
