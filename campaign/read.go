package campaign

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/converter"
	"rehang/internal/files"
	"rehang/internal/parallel"
	"rehang/store"
)

// A Warning is about something that was kept though it is not valid, or that
// was left out.
type Warning struct {
	File    string
	Line    int
	Message string
}

func (w Warning) String() string { return fmt.Sprintf("%s:%d: %s", w.File, w.Line, w.Message) }

// A found is a sentence that a reader has made, and what it made it from.
type found struct {
	tree  *conllu.Sentence
	penn  string
	rules []string
}

// A part is a run of a file's sentences, for one core to go through.
type part = iter.Seq2[found, error]

// A reader reads the files of one import, and adds its warnings to result.
type reader struct {
	*Project
	opts      ImportOptions
	result    *Imported
	spool     *spool
	prefixes  converter.Prefixes
	converter func() (*converter.Converter, error)
	sentences int // so far
}

// readAll reads each file once. Its error has the faults of them all.
func (p *Project) readAll(ctx context.Context, paths []string, opts ImportOptions, to *spool, result *Imported) ([]*input, error) {
	wanted := []files.Format{files.CoNLLU, files.Penn}
	if opts.From != "" {
		wanted = []files.Format{opts.From}
	}
	paths, err := files.Expand(paths, wanted...)
	if err != nil {
		return nil, err
	}
	r := &reader{Project: p, opts: opts, result: result, spool: to}
	r.converter = sync.OnceValues(func() (*converter.Converter, error) { return p.converter("") })
	var inputs []*input
	var errs []error
	seen := map[string]bool{}
	for _, path := range paths {
		in := r.newInput(path)
		if seen[in.Path] {
			continue
		}
		seen[in.Path] = true
		inputs, errs = append(inputs, in), append(errs, r.read(ctx, in, path))
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return inputs, errors.Join(errs...)
}

func (r *reader) newInput(path string) *input {
	in := &input{name: files.Name(path), format: cmp.Or(r.opts.From, files.FormatOf(path), files.CoNLLU), spool: r.spool}
	if path != files.Stdin {
		in.Path = relative(r.Dir, path)
	}
	in.template = store.Revision{Author: r.opts.Author, Time: r.now(), Source: filepath.Base(in.name)}
	return in
}

// read reads a file in its format.
func (r *reader) read(ctx context.Context, in *input, path string) error {
	if in.format == files.Text && r.opts.isWork() {
		return fmt.Errorf("%s: plain text has no trees to be anyone's work; import it without --as or --gold", in.name)
	}
	f, err := files.Open(path)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // only read
	hash := sha256.New()
	src := io.TeeReader(f, hash)
	var parts iter.Seq[part]
	switch in.format {
	case files.Penn:
		parts, err = r.readPenn(in, src, r.prefixes.For(path))
	case files.Text:
		parts, err = r.readText(ctx, in, src, r.prefixes.For(path))
	default:
		parts = readCoNLL(src, in.name)
	}
	if err != nil {
		return err
	}
	file := &reading{reader: r, in: in, lineOfID: map[string]int{}}
	err = parallel.Ordered(ctx, parts, file.goThrough, file.keep)
	if len(file.refused) > 0 {
		return file.refused
	} else if err == nil {
		in.Hash = shortHash(hash.Sum(nil))
	}
	return err
}

func readCoNLL(src io.Reader, name string) iter.Seq[part] {
	return func(yield func(part) bool) {
		r := conllu.NewReader(src, name)
		r.ReuseSentence = true
		for r := range r.Parts(256 << 10) {
			sentences := func(yield func(found, error) bool) {
				for s, err := range r.All() {
					if !yield(found{tree: s}, err) {
						return
					}
				}
			}
			if !yield(sentences) {
				return
			}
		}
	}
}

// inParts divides things that must be read in order into parts, which make
// sentences of them. A nil tree is no sentence.
func inParts[T any](things iter.Seq2[T, error], sentenceOf func(T) (found, error)) iter.Seq[part] {
	partOf := func(run []T, end error) part {
		return func(yield func(found, error) bool) {
			for _, thing := range run {
				if f, err := sentenceOf(thing); (f.tree != nil || err != nil) && !yield(f, err) {
					return
				}
			}
			if end != nil {
				yield(found{}, end)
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
			if run = append(run, thing); len(run) == runLength {
				if !yield(partOf(run, nil)) {
					return
				}
				run = nil
			}
		}
		yield(partOf(run, nil))
	}
}

// A reading is the state of one file's reading.
type reading struct {
	*reader
	in       *input
	doc      string
	lineOfID map[string]int
	refused  conllu.Problems
}

// A haul is what a part of a file held.
type haul struct {
	arrivals []*arrival
	flaws    []Warning // one for each arrival, with no message if it has none
	treeless []Warning
	text     []byte
	refused  conllu.Problems
}

// goThrough does all for a part's sentences that does not depend on those before.
func (r *reading) goThrough(sentences part) (*haul, error) {
	h := &haul{text: make([]byte, 0, 320<<10)}
	for f, err := range sentences {
		if problems, ok := errors.AsType[conllu.Problems](err); ok {
			return &haul{refused: problems}, nil
		} else if err != nil {
			return nil, err
		}
		s := f.tree
		treeErr := s.CheckTree()
		a := &arrival{Key: agreement.KeyOf(s), in: r.in, line: s.Line, words: len(s.Words), isTree: treeErr == nil}
		if id, ok := s.NewDoc(); ok {
			a.doc = strings.Clone(cmp.Or(id, "document at line "+strconv.Itoa(s.Line)))
		}
		if layout := s.Layout(); layout != nil {
			a.columns = layout.String()
		}
		if !s.HasHeads() {
			h.treeless = append(h.treeless, Warning{r.in.name, s.Line, "no word has a head"})
		}
		line, flaw := firstFlaw(s, treeErr)
		if r.opts.isWork() {
			if a.stamp, err = r.takeOwnStamp(s); err != nil {
				return nil, errors.New(a.warning(err.Error()).String())
			}
		}
		start := len(h.text)
		h.text = appendFound(h.text, f)
		a.text = spooled{int64(start), len(h.text) - start}
		h.arrivals, h.flaws = append(h.arrivals, a), append(h.flaws, Warning{r.in.name, line, flaw})
	}
	return h, nil
}

// mostRefusals is how many refused sentences are listed before reading stops.
const mostRefusals = 20

// keep adds a part's sentences to the input.
func (r *reading) keep(h *haul) error {
	if r.refused = append(r.refused, h.refused...); len(r.refused) >= mostRefusals {
		r.refused = slices.Clip(r.refused[:mostRefusals])
		return r.refused
	} else if len(r.refused) > 0 {
		return nil
	}
	place, err := r.spool.put(h.text)
	for i, a := range h.arrivals {
		r.doc = cmp.Or(a.doc, r.doc)
		a.doc, a.text.at = r.doc, place.at+a.text.at
		if r.in.format == files.CoNLLU {
			r.noteFlaw(a, h.flaws[i])
		}
	}
	r.in.arrivals = append(r.in.arrivals, h.arrivals...)
	r.result.Treeless = append(r.result.Treeless, h.treeless...)
	if r.sentences += len(h.arrivals); r.opts.Progress != nil {
		r.opts.Progress(r.sentences)
	}
	return err
}

// noteFlaw lists a sentence's repeated sent_id, or else its first flaw.
func (r *reading) noteFlaw(a *arrival, flaw Warning) {
	if first, repeated := r.lineOfID[a.ID]; repeated {
		flaw = Warning{r.in.name, a.line, fmt.Sprintf("sent_id %s is also at line %d", a.ID, first)}
	} else if a.ID != "" {
		r.lineOfID[a.ID] = a.line
	}
	if flaw.Message != "" {
		r.result.Flawed = append(r.result.Flawed, flaw)
	}
}
