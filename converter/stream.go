package converter

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"rehang/conllu"
	"rehang/converter/penn"
	"rehang/internal/files"
)

// Stream converts all the trees of r on all cores, and writes them to w in order, as
// one document of CoNLL-U. A sentence's sent_id is the prefix and the tree's number.
// Memory does not grow with the input.
func (c *Converter) Stream(ctx context.Context, r *penn.Reader, w io.Writer, prefix string) (Counts, error) {
	type worker struct {
		*job
		total Counts
	}
	var workers []*worker
	err := r.Stream(ctx, &document{w, NewDoc(prefix) + "\n"}, func() penn.Worker {
		j, s := &worker{job: c.jobs.Get().(*job)}, new(conllu.Sentence)
		workers = append(workers, j)
		return func(out []byte, t *penn.Tree) ([]byte, error) {
			err := j.convert(t)
			j.total.Add(j.counts)
			if errors.Is(err, ErrNoWords) {
				return out, nil
			} else if err != nil {
				return out, err
			}
			j.fill(s)
			out = strconv.AppendInt(append(append(out, "# sent_id = "...), prefix...), int64(t.Number), 10)
			return s.AppendTo(append(j.appendComments(append(out, '\n'), t), '\n')), nil
		}
	})
	if err != nil {
		return Counts{}, err
	}
	counts := Counts{Alternatives: r.Alternatives()}
	for _, j := range workers {
		counts.Add(j.total)
		c.jobs.Put(j.job) // the next file finds its matcher warm
	}
	return counts, nil
}

// NewDoc returns the comment that opens the document whose sent_ids have a prefix.
func NewDoc(prefix string) string { return "# newdoc id = " + strings.TrimSuffix(prefix, "-") }

// A document writes its opening before its first sentence, if it has one.
type document struct {
	w       io.Writer
	opening string
}

func (d *document) Write(sentences []byte) (int, error) {
	if d.opening != "" && len(sentences) > 0 {
		if _, err := io.WriteString(d.w, d.opening); err != nil {
			return 0, err
		}
		d.opening = ""
	}
	return d.w.Write(sentences)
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
	}, norm.NFC.String(files.Stem(path)))
	if path == "-" {
		name = "stdin"
	}
	prefix := name + "-"
	for n := 2; p.given[prefix]; n++ {
		prefix = name + "." + strconv.Itoa(n) + "-"
	}
	p.Reserve(prefix)
	return prefix
}

// Reserve keeps a prefix from being given.
func (p *Prefixes) Reserve(prefix string) {
	if p.given == nil {
		p.given = map[string]bool{}
	}
	p.given[prefix] = true
}
