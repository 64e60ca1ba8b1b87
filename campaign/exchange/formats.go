package exchange

import (
	"bytes"
	"context"
	"io"
	"iter"
	"slices"

	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/parser"
	"rehang/treebank"
)

// A readTree is a sentence as it was read, and what it was converted from.
type readTree struct {
	tree  *conllu.Sentence
	penn  string
	rules []string
}

// appendTo appends the form that [sentence.revision] reads.
func (t readTree) appendTo(buf []byte) []byte {
	buf = append(t.tree.AppendTo(buf), t.penn...)
	for _, rule := range t.rules {
		buf = append(append(buf, '\n'), rule...)
	}
	return buf
}

// A part is a run of a file's sentences, for one core to go through.
type part = iter.Seq2[readTree, error]

// A part has this many bytes of CoNLL-U, or this many sentences of another format.
const (
	partSize   = 256 << 10
	partLength = 256
)

func readCoNLL(src io.Reader, name string) iter.Seq[part] {
	return func(yield func(part) bool) {
		r := conllu.NewReader(src, name)
		r.ReuseSentence = true
		for r := range r.Parts(partSize) {
			trees := func(yield func(readTree, error) bool) {
				for s, err := range r.All() {
					if !yield(readTree{tree: s}, err) {
						return
					}
				}
			}
			if !yield(trees) {
				return
			}
		}
	}
}

// readText divides plain text into sentences and words, and parses it if there is
// a model for it.
func (r *reader) readText(ctx context.Context, f *file, src io.Reader, prefix string) (_ iter.Seq[part], err error) {
	split := func(text io.Reader, model *parser.Model) iter.Seq2[*conllu.Sentence, error] {
		return parser.ReadText(text, f.name, parser.TextOptions{
			Model: model, Language: r.p.Settings.Language, Lines: r.opts.Lines, Markdown: f.format == files.Markdown, IDPrefix: prefix,
		})
	}
	var sampled bytes.Buffer
	sample := func(n int) (sample []*conllu.Sentence, _ error) {
		for s, err := range split(io.TeeReader(src, &sampled), nil) {
			if sample = append(sample, s); err != nil || len(sample) == n {
				return sample, err
			}
		}
		return sample, nil
	}
	var model *parser.Model
	var version string
	if r.opts.Model != nil {
		if model, version, err = r.opts.Model(sample); err != nil {
			return nil, err
		}
	}
	sentences := split(io.MultiReader(&sampled, src), model)
	if model != nil {
		r.result.Model = version
		f.template.Source, f.template.Version, f.template.Kind = layers.ParserSource, version, treebank.Parsed
		sentences = model.ParseStream(ctx, sentences, parser.ParseOptions{Rules: r.p.Scheme})
	}
	return inParts(sentences, func(s *conllu.Sentence) (readTree, error) {
		// No guess that nobody is asked to check may become gold.
		for _, c := range []conllu.Column{conllu.Lemma, conllu.UPOS, conllu.XPOS, conllu.Feats} {
			for i := 0; i < len(s.Words) && !slices.Contains(r.p.Settings.Columns, c); i++ {
				s.Words[i].Copy(c, new(conllu.Word))
			}
		}
		return readTree{tree: s}, nil
	}), nil
}

// inParts divides things that must be read in order into parts, which make
// sentences of them. A nil tree is no sentence.
func inParts[T any](things iter.Seq2[T, error], treeOf func(T) (readTree, error)) iter.Seq[part] {
	partOf := func(run []T, end error) part {
		return func(yield func(readTree, error) bool) {
			for _, thing := range run {
				if t, err := treeOf(thing); (t.tree != nil || err != nil) && !yield(t, err) {
					return
				}
			}
			if end != nil {
				yield(readTree{}, end)
			}
		}
	}
	return func(yield func(part) bool) {
		var run []T
		for thing, err := range things {
			if err != nil {
				yield(partOf(run, err))
				return
			}
			run = append(run, thing)
			if len(run) == partLength {
				if !yield(partOf(run, nil)) {
					return
				}
				run = nil
			}
		}
		yield(partOf(run, nil))
	}
}
