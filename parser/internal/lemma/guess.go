package lemma

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rehang/internal/codec"
	"rehang/parser/internal/hash"
)

// A guesser finds the lemma of a form that training did not see. The two ends of
// the word are edited apart. For each, clues such as "a NOUN with Case=Ine that ends
// in -ssa" vote for edits, by a logistic model; of the results, a known lemma is
// preferred (after Müller, Cotterell, Fraser and Schütze 2015).
type guesser struct {
	votes  map[uint32][]vote // by clue
	lemmas map[uint32]bool   // each with its UPOS
}

type vote struct {
	edit   uint32
	weight float32
}

// An end of a word. A change of case counts as an edit of the front.
type end int

const (
	front end = iota
	back
)

// These were chosen on eight languages, with 100 sentences of each.
const (
	knownBonus = 4 // for a lemma that training saw
	passes     = 5
	rate       = 0.2
	// grain is the step to which weights are rounded. Most are then 0, and are dropped.
	grain = 1. / 16
)

// at returns the part of an edit that is at one end.
func (e edit) at(where end) edit {
	if where == front {
		return edit{lower: e.lower, cutFront: e.cutFront, addFront: e.addFront}
	}
	return edit{cutBack: e.cutBack, addBack: e.addBack}
}

// A clue is some letters at one end of a word, with some of its tags. It votes
// only for edits that cut no other letters.
type clue struct {
	key     uint32
	letters uint8
	tags    detail
}

// A detail says which tags a clue has beside the UPOS.
type detail uint8

const (
	noTags detail = iota
	allTags
	oneFeature // it votes only for edits that cut all its letters
)

func (w *word) clues(dst []clue, where end) []clue {
	letters, rest := hash.Key(where).Text(w.upos), w.lower
	if first, _ := utf8.DecodeRuneInString(w.form); where == front && unicode.IsUpper(first) {
		letters++
	}
	values := make([]hash.Key, 0, 16)
	for value := range strings.SplitSeq(w.feats, "|") {
		values = append(values, hash.Key(0).Text(value))
	}
	all := hash.Key(0).Text(w.xpos).Text(w.feats)
	for n := range [...]uint8{front: 4, back: longestEnding + 2}[where] + 1 {
		dst = append(dst, clue{letters.Add(1).Short(), n, noTags}, clue{letters.Add(uint64(all)).Short(), n, allTags})
		for _, value := range values {
			dst = append(dst, clue{letters.Add(uint64(value)).Short(), n, oneFeature})
		}
		if rest == "" {
			break
		}
		r, size := utf8.DecodeRuneInString(rest)
		if where == front {
			rest = rest[size:]
		} else {
			r, size = utf8.DecodeLastRuneInString(rest)
			rest = rest[:len(rest)-size]
		}
		letters = letters.Add(uint64(r))
	}
	return dst
}

// tally returns the edits that some lists vote for, each with its total.
func tally(totals []vote, lists ...[]vote) []vote {
	for _, list := range lists {
		for _, v := range list {
			if i := slices.IndexFunc(totals, func(total vote) bool { return total.edit == v.edit }); i >= 0 {
				totals[i].weight += v.weight
			} else {
				totals = append(totals, v)
			}
		}
	}
	return totals
}

func lemmaKey(lemma, upos string) uint32 { return hash.Key(0).Text(lemma).Text(upos).Short() }

// likeliest returns the few edits at one end that could win, the likeliest first.
func (g *guesser) likeliest(totals []vote, w *word, where end) []vote {
	for _, c := range w.clues(make([]clue, 0, 128), where) {
		totals = tally(totals, g.votes[c.key])
	}
	few := min(len(totals), 4)
	for i := range few {
		for j := i + 1; j < len(totals); j++ {
			if totals[j].weight > totals[i].weight {
				totals[i], totals[j] = totals[j], totals[i]
			}
		}
	}
	return totals[:few]
}

// guess returns the lemmas that a word may have, and their scores.
func (g *guesser) guess(w *word, edits []edit) (lemmas []string, scores []float32) {
	const reach = 7 // below the best score, a lemma has no chance
	if len(g.votes) == 0 {
		return nil, nil
	}
	top, fronts := float32(math.Inf(-1)), g.likeliest(make([]vote, 0, 32), w, front)
	for _, b := range g.likeliest(make([]vote, 0, 64), w, back) {
		for _, f := range fronts {
			score, e := f.weight+b.weight, edits[f.edit]
			if score < top-reach {
				break
			}
			e.cutBack, e.addBack = edits[b.edit].cutBack, edits[b.edit].addBack
			lemma := e.apply(w.form, w.lower)
			if lemma == "" || slices.Contains(lemmas, lemma) {
				continue
			}
			if g.lemmas[lemmaKey(lemma, w.upos)] {
				score += knownBonus
			}
			lemmas, scores, top = append(lemmas, lemma), append(scores, score), max(top, score)
		}
	}
	return lemmas, scores
}

// learnGuesser goes on from start. number gives an edit its place in the table.
func learnGuesser(examples []example, start guesser, number func(edit) uint32) guesser {
	g := guesser{map[uint32][]vote{}, map[uint32]bool{}}
	maps.Copy(g.lemmas, start.lemmas)
	for key, list := range start.votes {
		g.votes[key] = slices.Clone(list)
	}
	type lesson struct {
		clues  []clue
		lists  [][]vote
		answer uint32
	}
	var lessons []lesson
	for i := range examples {
		x := &examples[i]
		g.lemmas[lemmaKey(x.change.apply(x.form, x.lower), x.upos)] = true
		for _, where := range []end{front, back} {
			e := x.change.at(where)
			l, cut := lesson{clues: x.clues(nil, where), answer: number(e)}, utf8.RuneCountInString(e.cutFront+e.cutBack)
			for _, c := range l.clues {
				v, exact := vote{edit: l.answer}, int(c.letters) == cut
				if exact && c.tags == noTags {
					v.weight = grain // an edit that has no rival learns nothing, and must not be dropped
				}
				speaks := exact || int(c.letters) > cut && c.tags != oneFeature
				if speaks && !slices.ContainsFunc(g.votes[c.key], func(v vote) bool { return v.edit == l.answer }) {
					g.votes[c.key] = append(g.votes[c.key], v)
				}
			}
			lessons = append(lessons, l)
		}
	}
	for i, l := range lessons {
		for _, c := range l.clues {
			if list := g.votes[c.key]; list != nil {
				lessons[i].lists = append(lessons[i].lists, list)
			}
		}
	}
	rng := rand.New(rand.NewPCG(1, 1))
	var totals []vote
	for range passes {
		for _, i := range rng.Perm(len(lessons)) {
			totals = tally(totals[:0], lessons[i].lists...)
			step(lessons[i].lists, totals, lessons[i].answer)
		}
	}
	for key, list := range g.votes {
		for i := range list {
			list[i].weight = grain * float32(math.Round(min(max(float64(list[i].weight/grain), math.MinInt8), math.MaxInt8)))
		}
		g.votes[key] = slices.DeleteFunc(list, func(v vote) bool { return v.weight == 0 })
		if len(g.votes[key]) == 0 {
			delete(g.votes, key)
		}
	}
	return g
}

// step moves the votes in lists, whose totals are given, towards the right edit.
func step(lists [][]vote, totals []vote, answer uint32) {
	top, sum := float32(math.Inf(-1)), float32(0)
	for _, total := range totals {
		top = max(top, total.weight)
	}
	for i := range totals {
		totals[i].weight = float32(math.Exp(float64(totals[i].weight - top)))
		sum += totals[i].weight
	}
	if !slices.ContainsFunc(totals, func(total vote) bool { return total.edit == answer && total.weight < 0.99*sum }) {
		return
	}
	for _, list := range lists {
		for i := range list {
			v := &list[i]
			v.weight -= rate * totals[slices.IndexFunc(totals, func(total vote) bool { return total.edit == v.edit })].weight / sum
			if v.edit == answer {
				v.weight += rate
			}
		}
	}
}

func (g *guesser) code(c *codec.Codec, edits int) {
	codec.Map(c, &g.votes, func(c *codec.Codec, list *[]vote) {
		codec.List(c, list, func(c *codec.Codec, v *vote) {
			codec.Number(c, &v.edit)
			grains := uint8(int8(v.weight / grain))
			codec.Number(c, &grains)
			if c.Reading() {
				v.weight = grain * float32(int8(grains))
			}
			c.Require(int64(v.edit) < int64(edits))
		})
	})
	codec.Map(c, &g.lemmas, codec.Bool)
}
