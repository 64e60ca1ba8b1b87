package agreement

import (
	"cmp"
	"iter"
	"slices"

	"rehang/conllu"
	"rehang/internal/match"
)

// A passage is the shortest run of sentences that has the same characters in
// two corpora. One side is nil for a sentence that has no counterpart.
type passage struct{ a, b []*conllu.Sentence }

// passages calls visit for the passages of two corpora, in the order of a. It
// holds one passage at a time until their texts differ, and the rest from there.
func passages(a, b iter.Seq2[*conllu.Sentence, error], visit func(passage)) error {
	var x, y feed
	defer x.start(a)()
	defer y.start(b)()
	for sameText(x.text, y.text) && hasText(x.held) {
		visit(passage{x.held, y.held})
		x.held, y.held = x.held[:0], y.held[:0]
	}
	x.drain()
	y.drain()
	if err := cmp.Or(x.err, y.err); err != nil {
		return err
	}
	salvage(x.held, y.held, visit)
	return nil
}

// hasText reports whether sentences can be known by their characters.
func hasText(sentences []*conllu.Sentence) bool {
	return slices.ContainsFunc(sentences, func(s *conllu.Sentence) bool { return !match.Masked(s) })
}

// A feed reads a corpus one sentence at a time.
type feed struct {
	next func() (*conllu.Sentence, error, bool)
	held []*conllu.Sentence
	err  error
}

func (f *feed) start(corpus iter.Seq2[*conllu.Sentence, error]) (stop func()) {
	f.next, stop = iter.Pull2(corpus)
	return stop
}

func (f *feed) read() bool {
	s, err, ok := f.next()
	if f.err = cmp.Or(f.err, err); !ok || f.err != nil {
		return false
	}
	f.held = append(f.held, s)
	return true
}

// text reads a sentence and returns its characters, or "" at the end.
func (f *feed) text() string {
	if !f.read() {
		return ""
	}
	return match.Surface(f.held[len(f.held)-1])
}

func (f *feed) drain() {
	for more := true; more; {
		more = f.read()
	}
}

// sameText reads sentences from two sides until both end at the same character,
// and reports whether they got that far.
func sameText(a, b func() string) bool {
	var x, y string // what is not yet matched
	for {
		if x == "" {
			x = a()
		}
		if y == "" {
			y = b()
		}
		n := min(len(x), len(y))
		if n == 0 || x[:n] != y[:n] {
			return false
		}
		x, y = x[n:], y[n:]
		if x == "" && y == "" {
			return true
		}
	}
}

// salvage pairs the sentences that can be paired one to one, and tries the rest
// from the end of the last passage.
func salvage(a, b []*conllu.Sentence, visit func(passage)) {
	partner := Match(a, b)
	usedA, usedB := make([]bool, len(a)), make([]bool, len(b))
	for i, j := range partner {
		if j >= 0 {
			usedA[i], usedB[j] = true, true
		}
	}
	from := func(corpus []*conllu.Sentence, used []bool, at *int) func() string {
		return func() string {
			if *at == len(corpus) || used[*at] {
				return ""
			}
			*at++
			return match.Surface(corpus[*at-1])
		}
	}
	for i, j := 0, 0; i < len(a); {
		endA, endB := i, j
		if partner[i] >= 0 {
			j, endA, endB = partner[i], i+1, partner[i]+1
		} else if !sameText(from(a, usedA, &endA), from(b, usedB, &endB)) || !hasText(a[i:endA]) {
			visit(passage{a: a[i : i+1]})
			i++
			continue
		}
		visit(passage{a[i:endA], b[j:endB]})
		for i = endA; j < endB; j++ {
			usedB[j] = true
		}
	}
	for j, used := range usedB {
		if !used {
			visit(passage{b: b[j : j+1]})
		}
	}
}

// Seq yields the values of a slice, for [EvaluateSeq] and [Measure].
func Seq[T any](values []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, v := range values {
			if !yield(v, nil) {
				return
			}
		}
	}
}
