package exchange

import (
	"fmt"
	"slices"
	"strings"

	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/match"
	"rehang/store"
)

// A recut is a pair that has been split or joined on either side, as it is at the commit.
type recut struct {
	*pair
	im          *importer
	known, live []*store.Record
	read        []*store.Revision
	trees       []*conllu.Sentence
	origins     []origin // one for each of known
}

// planRecut plans to take in a pair that has been split or joined on either side.
func (im *importer) planRecut(p *pair, pl *placer) {
	if !p.own {
		var slots []slot
		for _, s := range p.sentences[1:] {
			slots = append(slots, slot{order: &s.order})
		}
		pl.placeAfter(slots, p.live[len(p.live)-1].Order)
	}
	var ids []store.ID
	for _, s := range union(p.known, p.live) {
		ids = append(ids, s.ID)
	}
	im.in.EditTogether(ids, func(records []*store.Record) ([]*store.Record, error) {
		pick := func(some store.Sentences) (picked []*store.Record) {
			for _, s := range some {
				picked = append(picked, records[slices.Index(ids, s.ID)])
			}
			return picked
		}
		c := &recut{pair: p, im: im, known: pick(p.known), live: pick(p.live)}
		return c.take()
	})
}

// take returns the records to save.
func (c *recut) take() ([]*store.Record, error) {
	if c.sentences[0].file.format.IsText() && len(c.sentences)+len(c.known) > 2 {
		return nil, nil // the same text, which a tokeniser now cuts otherwise
	}
	if slices.ContainsFunc(c.live, func(r *store.Record) bool { return r.Retired }) {
		c.refuse("it has just been split or joined here; import it again")
		return nil, nil
	}
	if unchanged, err := c.load(); unchanged || err != nil {
		return nil, err
	}
	first := c.sentences[0]
	bases, here := make([]*conllu.Sentence, len(c.known)), make([]*conllu.Sentence, len(c.live))
	for i, o := range c.origins {
		bases[i] = o.tree
	}
	for i, r := range c.live {
		here[i] = r.TreeOf(layers.Proposal(r))
	}
	certain := c.origins[0].read || c.origins[0].stamped
	switch {
	case first.file.format != files.CoNLLU || first.file.Layer == severalLayers:
		c.refuse("it has changed, but has been split or joined here")
	case !sameText(textOf(c.trees), textOf(bases)):
		c.refuse(fmt.Sprintf("its text is not that of the sentences that it was made from, %.60q", bases[0].Text()))
	case dividedAlike(c.trees, here):
		return c.takeParts(c.live, bases, here)
	case slices.Equal(c.known, c.live) && (certain || !slices.ContainsFunc(c.live, func(r *store.Record) bool { return len(r.From) > 0 })):
		return c.followCut(bases)
	default:
		return c.takeCut(bases, here)
	}
	return nil, nil
}

// leave leaves the pair alone. That is no reason to stop the import.
func (c *recut) leave(reason string, cause error) ([]*store.Record, error) {
	c.refuse(reason + ": " + cause.Error())
	return nil, nil
}

// load reads both sides, and reports whether the file has what it had before.
func (c *recut) load() (unchanged bool, _ error) {
	unchanged = len(c.sentences) == len(c.known)
	for i, s := range c.sentences {
		read, err := s.revision()
		if err != nil {
			return false, err
		}
		tree := c.live[0].TreeOf(read)
		if err := c.im.rewrite(s, read, tree); err != nil {
			return false, err
		}
		c.read, c.trees = append(c.read, read), append(c.trees, tree)
		unchanged = unchanged && s.offline == nil && s.sameAs(c.known[i], c.known[i].Revision(lastRead(&c.known[i].Sentence, s.link(), c.own)), read)
	}
	for _, r := range c.known {
		o, err := c.im.originOf(r, c.sentences[0], c.pair, r.TreeOf(layers.Proposal(r)))
		if err != nil {
			return false, err
		}
		c.origins = append(c.origins, o)
	}
	return unchanged, nil
}

func textOf(trees []*conllu.Sentence) string {
	var text strings.Builder
	for _, tree := range trees {
		text.WriteString(match.Surface(tree))
	}
	return text.String()
}

func dividedAlike(a, b []*conllu.Sentence) bool {
	return slices.EqualFunc(a, b, func(x, y *conllu.Sentence) bool {
		s, t := match.Surface(x), match.Surface(y)
		return s == t || sameText(s, t) && !strings.HasPrefix(s, t) && !strings.HasPrefix(t, s) && !strings.HasSuffix(s, t) && !strings.HasSuffix(t, s)
	})
}

// followCut divides the project's sentences as the file does.
func (c *recut) followCut(bases []*conllu.Sentence) ([]*store.Record, error) {
	if _, err := layers.Cut(bases, c.trees); err != nil {
		return c.leave("it cannot be split or joined here", err)
	}
	parts, unfinished, err := c.im.in.Layers.Recut(c.live, c.trees)
	if err != nil {
		return c.leave("it cannot be split or joined here", err)
	}
	for i := 1; i < len(parts); i++ {
		parts[i].Order = c.sentences[i].order
	}
	_, err = c.takeParts(parts, bases, c.trees)
	for _, s := range c.sentences {
		s.outcome.Changed = true
	}
	if unfinished = slices.DeleteFunc(unfinished, func(name string) bool { return name == c.sentences[0].layer() }); len(unfinished) > 0 {
		c.sentences[0].outcome.Notice = "it is now joined, and is a draft again for " + strings.Join(unfinished, " and ") + ", having been finished only in part"
	}
	return slices.Concat(c.live, parts), err
}

// takeParts gives each of the file's sentences to the record that has its text.
func (c *recut) takeParts(parts []*store.Record, bases, models []*conllu.Sentence) ([]*store.Record, error) {
	bases, err := layers.Cut(bases, models)
	if err != nil {
		return c.leave("it has been split or joined", err)
	}
	for i, s := range c.sentences {
		r, from := parts[i], c.origins[0].unstored(bases[i])
		if !c.own && lastRead(&r.Sentence, s.link(), false) != 0 { // the same file has come in before
			if from, err = c.im.originOf(r, s, c.pair, c.trees[i]); err != nil {
				return nil, err
			}
		}
		if err := c.im.take(r, s, *c.read[i], c.trees[i], from, c.own); err != nil {
			return nil, err
		}
		if c.own {
			r.Doc = s.doc
		}
		if s.outcome.Refusal == "" {
			c.im.noteRead(r, s, *c.read[i], from.rev, c.own)
		}
	}
	for _, r := range c.known {
		if r.Retired {
			setLastRead(&r.Sentence, c.sentences[0].link(), c.own, 0)
		}
	}
	return slices.Concat(c.known, parts), nil
}

// takeCut divides the file's sentences as the project does.
func (c *recut) takeCut(bases, here []*conllu.Sentence) ([]*store.Record, error) {
	first := c.sentences[0]
	c.apart = !dividedAlike(c.trees, bases)
	changes := 0
	for i := 0; i < len(bases) && !c.apart; i++ {
		changes += countSet(conllu.Diff(bases[i], c.trees[i]))
	}
	trees, err := layers.Cut(c.trees, here)
	if err == nil {
		bases, err = layers.Cut(bases, here)
	}
	if err != nil {
		return c.leave("it has been split or joined here", err)
	}
	part := *first
	part.guessed = nil // its words are numbered otherwise
	for _, s := range c.sentences[1:] {
		if part.offline != nil && s.offline != nil {
			part.offline = part.offline.with(s.offline)
		}
	}
	var outcome layers.Outcome
	for i, r := range c.live {
		changes -= countSet(conllu.Diff(bases[i], trees[i]))
		read, from := *c.read[0], c.origins[0].unstored(bases[i])
		read.SetTree(trees[i])
		read.Finished = !slices.ContainsFunc(c.read, func(rev *store.Revision) bool { return !rev.Finished })
		if from.read && trees[i].Equal(bases[i]) {
			continue
		}
		part.outcome = layers.Outcome{}
		if err := c.im.take(r, &part, read, trees[i], from, c.own); err != nil {
			return nil, err
		}
		if c.own && part.outcome.Refusal == "" {
			c.im.noteRead(r, &part, read, from.rev, true)
		}
		outcome = outcome.And(part.outcome)
	}
	if c.apart {
		outcome.Notice = "it is divided into sentences otherwise here; its changes are merged, but it is not written back until the two are divided alike"
	} else if changes > 0 {
		outcome.Notice = "it has been split or joined here, and a change across that place is left out"
	}
	for _, s := range c.sentences {
		s.outcome = outcome
		outcome.Notice = ""
	}
	if outcome.Refusal == "" && (!c.apart || c.origins[0].read) {
		c.noteKnown()
	}
	return slices.Concat(c.known, c.live), nil
}

// noteKnown records what the file has as what it has of the known sentences, so that
// no change is merged twice.
func (c *recut) noteKnown() {
	var trees, models []*conllu.Sentence
	if c.apart {
		for _, o := range c.origins {
			models = append(models, o.tree)
		}
		if trees, _ = layers.Cut(c.trees, models); trees == nil {
			return
		}
	}
	for i, r := range c.known {
		read := *c.read[min(i, len(c.read)-1)]
		if c.apart {
			read.SetTree(trees[i])
		}
		if read.Text != c.origins[i].rev.Text {
			c.im.noteRead(r, c.sentences[0], read, c.origins[i].rev, c.own)
		}
	}
}

// countSet counts the differences in which the second tree has a value.
func countSet(differences []conllu.Conflict) int {
	return len(slices.DeleteFunc(differences, func(c conllu.Conflict) bool { return c.Theirs == "" }))
}
