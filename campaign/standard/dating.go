package standard

import (
	"rehang/conllu"
	"rehang/corpus/rewrite"
	"rehang/corpus/scheme"
	"rehang/store"
)

// A Dating finds which of the lasting rewrites the trees of one file have been
// through already. Their labels tell on which side of a change of scheme they are.
// For the rest, it tries each place in the passage from which they could go on,
// and takes the one that brings them closest to what the project has of the same sentences.
type Dating struct {
	std     *Standard
	passage Passage
	schemes map[int]*schemeChange // by place in the passage
	misfits []int                 // for each place, up to the end, the cells that would differ
	telling int                   // the sentences that have been compared
}

type schemeChange struct {
	old, next *scheme.Scheme
	lead      int // how many more labels fit only the old scheme than only the next
}

// Date begins the dating of a file.
func (s *Standard) Date() (*Dating, error) {
	d := &Dating{std: s, passage: s.Since(Beginning), schemes: map[int]*schemeChange{}}
	d.misfits = make([]int, len(d.passage)+1)
	for i, rw := range d.passage {
		if rw.From == "" {
			continue
		}
		rules, err := rw.compile()
		c := new(schemeChange)
		if err == nil {
			c.old, err = scheme.Load(rules.From)
		}
		if err == nil {
			c.next, err = scheme.Load(rules.To)
		}
		if err != nil {
			return nil, err
		}
		d.schemes[i] = c
	}
	return d, nil
}

// WantsLabels reports whether the scheme has changed, so that [Dating.Count] has any use.
func (d *Dating) WantsLabels() bool { return len(d.schemes) > 0 }

// Count takes in the labels of a tree.
func (d *Dating) Count(tree *conllu.Sentence) {
	for _, c := range d.schemes {
		for i := range tree.Words {
			if was, is := c.old.Allows(tree.Words[i].Deprel), c.next.Allows(tree.Words[i].Deprel); was && !is {
				c.lead++
			} else if is && !was {
				c.lead--
			}
		}
	}
}

// bounds returns the first and the last place that the labels allow.
func (d *Dating) bounds() (first, last int) {
	last = len(d.passage)
	for i := range d.passage {
		if c := d.schemes[i]; c != nil && c.lead < 0 && i < last {
			first = i + 1
		} else if c != nil && c.lead > 0 {
			last = min(last, i)
		}
	}
	return first, last
}

// enoughEvidence is how many sentences that tell the places apart are compared.
const enoughEvidence = 100

// WantsTrees reports whether [Dating.Compare] has any use, once the labels are counted.
func (d *Dating) WantsTrees() bool {
	first, last := d.bounds()
	return first < last && d.telling < enoughEvidence
}

// Compare takes in a tree of a sentence that the project has. known returns the
// project's trees of it, in the present standard, and is called only if they would tell anything.
func (d *Dating) Compare(tree *conllu.Sentence, known func() ([]*conllu.Sentence, error)) error {
	first, last := d.bounds()
	if !d.passage[first:last].changes(tree) {
		return nil
	}
	theirs, err := known()
	if err != nil {
		return err
	}
	d.telling++
	for place := first; place <= last; place++ {
		least := 10 * len(tree.Words) // every cell
		if ours, err := d.passage[place:].Pass(tree); err == nil {
			for _, other := range theirs {
				least = min(least, len(conllu.Diff(ours, other)))
			}
		}
		d.misfits[place] += least
	}
	return nil
}

// changes reports whether any one of the rewrites would change a tree.
func (p Passage) changes(tree *conllu.Sentence) bool {
	for i := range p {
		if after, err := p[i : i+1].Pass(tree); err != nil || !rewrite.Same(tree, after) {
			return true
		}
	}
	return false
}

// Moment returns the moment whose standard the file is in. presumed holds unless the
// evidence is against it. For 0, the file is presumed to be in the project's present
// scheme, and to know nothing of its rewrites.
func (d *Dating) Moment(presumed store.Seq) store.Seq {
	first, last := d.bounds()
	if presumed == 0 {
		presumed = d.at(first)
		for i, c := range d.schemes {
			if c.lead == 0 && i < last {
				presumed = max(presumed, d.at(i+1))
			}
		}
	}
	passed, _ := d.passage.Split(presumed)
	start := min(max(len(passed), first), last)
	best, away := start, func(place int) int { return max(place-start, start-place) }
	for place := first; place <= last; place++ {
		if d.misfits[place] < d.misfits[best] || d.misfits[place] == d.misfits[best] && away(place) < away(best) {
			best = place
		}
	}
	if best == len(passed) {
		return presumed
	}
	return d.at(best)
}

// at returns the moment of a place in the passage.
func (d *Dating) at(place int) store.Seq {
	switch place {
	case 0:
		return Beginning
	case len(d.passage):
		return d.std.Now()
	}
	return d.passage[place-1].made
}
