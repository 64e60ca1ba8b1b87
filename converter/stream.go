package converter

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"

	"rehang/conllu"
	"rehang/converter/penn"
	"rehang/internal/files"
)

// Counts say how much [Converter.Stream] did.
type Counts struct {
	Sentences, Words int
	Empty            int // trees with no words, which give no sentence
}

// Stream converts all the trees of r on all cores, and writes them to w in
// order, as CoNLL-U. A sentence's sent_id is the prefix and the tree's number.
// Memory does not grow with the input.
func (c *Converter) Stream(ctx context.Context, r *penn.Reader, w io.Writer, prefix string) (Counts, error) {
	var converted, words, empty atomic.Int64
	var jobs []*job
	err := r.Stream(ctx, w, func() penn.Worker {
		j, s := c.jobs.Get().(*job), new(conllu.Sentence)
		jobs = append(jobs, j)
		return func(out []byte, t *penn.Tree) ([]byte, error) {
			if err := j.convert(t); errors.Is(err, ErrNoWords) {
				empty.Add(1)
				return out, nil
			} else if err != nil {
				return out, err
			}
			j.fill(s)
			converted.Add(1)
			words.Add(int64(len(s.Words)))
			out = strconv.AppendInt(append(append(out, "# sent_id = "...), prefix...), int64(t.Number), 10)
			out = append(j.appendText(append(out, "\n# text = "...)), '\n')
			return s.AppendTo(out), nil
		}
	})
	for _, j := range jobs {
		c.jobs.Put(j) // the next file finds its matcher warm
	}
	return Counts{int(converted.Load()), int(words.Load()), int(empty.Load())}, err
}

// Prefixes makes the start of sent_ids from the names of files: "wsj_0001-" for
// wsj/00/wsj_0001.mrg. It never gives the same one twice. The zero value is ready to use.
type Prefixes struct{ given map[string]bool }

// For returns the prefix for a file, or for standard input if path is "-".
func (p *Prefixes) For(path string) string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || !unicode.IsPrint(r) {
			return '_'
		}
		return r
	}, files.Stem(path))
	if path == "-" {
		name = "stdin"
	}
	if p.given == nil {
		p.given = map[string]bool{}
	}
	prefix := name + "-"
	for n := 2; p.given[prefix]; n++ {
		prefix = name + "." + strconv.Itoa(n) + "-"
	}
	p.given[prefix] = true
	return prefix
}
