package exchange

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"rehang/campaign"
	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/internal/files"
	"rehang/internal/match"
	"rehang/store"
)

// A pair is a stretch of text in a file and in the project. It is one sentence on
// each side, unless it has been split or joined on either.
type pair struct {
	sentences []*sentence
	known     store.Sentences // as the file last had it, or as it was exported
	live      store.Sentences // as the project has it now
	own       bool            // it belongs to the file
	moved     bool            // it came from another file, or had left this one
	apart     bool            // the two sides have divided it differently, and stay so
}

func (p *pair) simple() bool {
	return len(p.sentences) == 1 && len(p.known) == 1 && !p.known[0].Retired
}

// recutAtWill reports whether p is plain text that is now cut otherwise, and that nobody has begun.
// Such text is taken anew. Any other stays as the project has it, since tokenisers change.
func (p *pair) recutAtWill() bool {
	if !p.sentences[0].file.format.IsText() || len(p.sentences)+len(p.known) == 2 {
		return false
	}
	for _, s := range p.known.All() {
		if s.Retired || layers.Begun(s) || len(s.Assigned) > 0 {
			return false
		}
	}
	return true
}

// A candidates is sentences of the project that some of a file may be.
type candidates struct {
	sentences store.Sentences
	keys      []match.Key
	own       int // so many of the first belong to the file
}

// keys returns the key of one revision of each sentence.
func keys(ctx context.Context, p *campaign.Project, sentences store.Sentences, choose func(*store.Record) *store.Revision) ([]match.Key, error) {
	all := make([]match.Key, 0, len(sentences))
	err := stream.Chosen(ctx, p.Store, sentences, choose, func(r *store.Record, rev *store.Revision) (match.Key, error) {
		tree, done := r.Skim(rev)
		defer done()
		return match.KeyOf(tree), nil
	}, func(k match.Key) error { all = append(all, k); return nil })
	return all, err
}

// knownTo returns what each file had when it was last read or written. It goes
// through the store once, however many files there are.
func (x *index) knownTo(ctx context.Context, p *campaign.Project, all []*file) ([]candidates, error) {
	known := make([]candidates, len(all))
	var sentences store.Sentences
	var seqs []store.Seq
	for i, f := range all {
		own, copies := x.known(f.Path, f.Layer, f.primary)
		known[i] = candidates{sentences: slices.Concat(own, copies), own: len(own)}
		for j, s := range known[i].sentences.All() {
			seqs = append(seqs, lastRead(s, link{f.Path, f.Layer}, j < len(own)))
		}
		sentences = append(sentences, known[i].sentences...)
	}
	// Any file's text of a sentence will do to know it by.
	seqOf := make(map[store.ID]store.Seq, len(seqs))
	for i, s := range sentences {
		seqOf[s.ID] = seqs[i]
	}
	found, err := keys(ctx, p, sentences, func(r *store.Record) *store.Revision { return r.Revision(seqOf[r.ID]) })
	for i := 0; i < len(all) && err == nil; i++ {
		n := len(known[i].sentences)
		known[i].keys, found = found[:n], found[n:]
	}
	return known, err
}

// pairUp pairs sentences with their partners among some candidates, and those
// that were split or joined with what they were made from.
func (x *index) pairUp(sentences []*sentence, with candidates, partner []int) {
	recuts := newRecutFinder(sentences, with, partner)
	for i, next := 0, 0; i < len(sentences); {
		n, j, m := recuts.find(i, next)
		if j >= 0 {
			p := &pair{sentences: sentences[i : i+n : i+n], known: with.sentences[j : j+m : j+m], own: j < with.own}
			for _, s := range p.sentences {
				s.pair = p
			}
			next = j + m
		}
		i += n
	}
}

// A recutFinder finds where several sentences on one side spell what one or several do on the other.
type recutFinder struct {
	sentences []*sentence
	with      candidates
	partner   []int
	taken     []bool // by a partner with the very same text, or in a recut
	byText    []int  // those that were not at first
}

func newRecutFinder(sentences []*sentence, with candidates, partner []int) *recutFinder {
	r := &recutFinder{sentences: sentences, with: with, partner: partner, taken: make([]bool, len(with.keys))}
	doubtful := false
	for i, j := range partner {
		if r.certain(i) {
			r.taken[j] = true
		} else {
			doubtful = true
		}
	}
	for j := 0; doubtful && j < len(r.taken); j++ {
		if !r.taken[j] {
			r.byText = append(r.byText, j)
		}
	}
	slices.SortFunc(r.byText, func(a, b int) int { return strings.Compare(with.keys[a].Tokens, with.keys[b].Tokens) })
	return r
}

func (r *recutFinder) certain(i int) bool {
	j := r.partner[i]
	return j >= 0 && r.sentences[i].Tokens == r.with.keys[j].Tokens
}

// find returns how many sentences from i on are which and how many candidates, or
// j = -1. next is the candidate after the last that was paired.
func (r *recutFinder) find(i, next int) (n, j, m int) {
	if r.certain(i) {
		return 1, r.partner[i], 1
	}
	// A whole and its first part are neighbours in the alphabet.
	at, _ := slices.BinarySearchFunc(r.byText, r.sentences[i].Tokens, func(j int, text string) int {
		return strings.Compare(r.with.keys[j].Tokens, text)
	})
	for _, j := range append([]int{r.partner[i], next}, r.byText[max(0, at-1):min(at+1, len(r.byText))]...) {
		if n, m = r.spell(i, j); n+m > 2 {
			for k := range m {
				r.taken[j+k] = true
			}
			return n, j, m
		}
	}
	if j = r.partner[i]; j < 0 || r.taken[j] {
		return 1, -1, 0
	}
	r.taken[j] = true
	return 1, j, 1
}

// spell returns the fewest sentences from i on and candidates from j on that have the same text, or 0.
func (r *recutFinder) spell(i, j int) (n, m int) {
	var theirs, ours string // what each has beyond the other
	for j >= 0 && (n == 0 || theirs != ours) {
		if theirs == "" {
			if k := i + n; k == len(r.sentences) || r.certain(k) || !r.sentences[k].mayJoin(r.sentences[i]) {
				return 0, 0
			}
			theirs = r.sentences[i+n].Tokens
			n++
		}
		if ours == "" {
			if k := j + m; k == len(r.taken) || r.taken[k] || (k < r.with.own) != (j < r.with.own) {
				return 0, 0
			}
			ours = r.with.keys[j+m].Tokens
			m++
		}
		common := min(len(theirs), len(ours))
		if theirs[:common] != ours[:common] {
			return 0, 0
		}
		theirs, ours = theirs[common:], ours[common:]
	}
	return n, m
}

// mayJoin reports whether s can be in one pair with an earlier sentence.
func (s *sentence) mayJoin(first *sentence) bool {
	return s.file == first.file && s.file.format != files.Penn && s.file.Layer != severalLayers && !s.Masked
}

// stamped returns the project's sentences that the stamps of s name.
func (x *index) stamped(s *sentence, identity string) (known store.Sentences) {
	for i := 0; s.offline != nil && i < len(s.offline.stamps); i++ {
		st := s.offline.stamps[i]
		if sentence, ok := x.byID[st.sentence]; ok && st.project == identity {
			known = union(known, store.Sentences{sentence})
		}
	}
	return known
}

// pairByStamps pairs the sentences whose stamps show that they have been split or
// joined, there or here.
func (x *index) pairByStamps(f *file, had candidates, identity string) {
	// If the file has come back before, the project has its splits and joins already.
	var outdated []*sentence
	for _, s := range f.sentences {
		if !slices.ContainsFunc(x.stamped(s, identity), func(k store.Packed) bool { return !k.Retired }) {
			outdated = append(outdated, s)
		}
	}
	var parts candidates
	for j, s := range had.sentences.All() {
		if len(s.From) > 0 {
			parts.sentences, parts.keys = append(parts.sentences, had.sentences[j]), append(parts.keys, had.keys[j])
		}
	}
	x.pairUp(outdated, parts, match.Exact(keysOf(outdated), parts.keys))
	var last *pair
	for _, s := range f.sentences {
		known := x.stamped(s, identity)
		if s.pair != nil {
			known = nil
		}
		if last != nil && len(union(last.known, known)) < len(last.known)+len(known) && s.Tokens != last.sentences[0].Tokens {
			last.sentences, last.known = append(last.sentences, s), union(last.known, known)
		} else if last = nil; len(known) > 0 {
			last = &pair{sentences: []*sentence{s}, known: known}
		}
		if last != nil && !last.simple() {
			for _, s := range last.sentences {
				s.pair = last
			}
		}
	}
}

// pairLoose pairs work for one layer with any of the project's sentences: by
// stamp, or else by text.
func (x *index) pairLoose(loose []*sentence, all candidates, identity string, taken map[store.ID]bool) {
	var free candidates
	place := map[store.ID]int{}
	for j, s := range all.sentences {
		if !taken[s.ID] {
			place[s.ID] = len(free.keys)
			free.sentences, free.keys = append(free.sentences, s), append(free.keys, all.keys[j])
		}
	}
	partner, claimed := slices.Repeat([]int{-1}, len(loose)), make([]*sentence, len(free.keys))
	var unstamped, unclaimed []int
	var theirs, ours []match.Key
	for i, s := range loose {
		known := x.stamped(s, identity)
		if len(known) == 0 {
			unstamped, theirs = append(unstamped, i), append(theirs, s.Key)
		} else if j, ok := place[known[0].ID]; !ok {
			s.outcome.Refusal = "it is also elsewhere in this import"
		} else if first := claimed[j]; first != nil {
			s.outcome.Refusal = fmt.Sprintf("it is also at %s:%d", first.file.name, first.line)
		} else {
			partner[i], claimed[j] = j, s
		}
	}
	for j, k := range free.keys {
		if claimed[j] == nil {
			unclaimed, ours = append(unclaimed, j), append(ours, k)
		}
	}
	for i, j := range match.Edited(theirs, ours) {
		if j >= 0 {
			partner[unstamped[i]] = unclaimed[j]
		}
	}
	x.pairUp(loose, free, partner)
}

// pairsOf returns a file's pairs with their live sentences. Those that have been
// joined here become one.
func (x *index) pairsOf(f *file) (pairs []*pair) {
	joined := map[store.ID]*pair{}
	for _, s := range f.sentences {
		p := s.pair
		if p == nil || p.live != nil {
			continue
		}
		if p.simple() {
			p.live, pairs = p.known, append(pairs, p)
			continue
		}
		for _, k := range p.known {
			p.live = union(p.live, x.now(k.ID))
		}
		if i := slices.IndexFunc(p.live, func(l store.Packed) bool { return joined[l.ID] != nil }); i >= 0 {
			first := joined[p.live[i].ID]
			first.sentences, first.known, first.live = append(first.sentences, p.sentences...), union(first.known, p.known), union(first.live, p.live)
			p = first
		} else if s == p.sentences[0] {
			pairs = append(pairs, p)
		}
		for _, l := range p.live {
			joined[l.ID] = p
		}
		for _, s := range p.sentences {
			s.pair = p
		}
	}
	return pairs
}

// whole reports whether the file has all the text of a pair's live sentences.
func (x *index) whole(p *pair) bool {
	return len(p.live) > 0 && !slices.ContainsFunc(p.live, func(s store.Packed) bool { return !x.madeOf(s.ID, p.known) })
}
