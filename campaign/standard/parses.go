package standard

import (
	"slices"

	"rehang/conllu"
	"rehang/store"
)

// Parses brings what one model proposes to the present standard.
type Parses struct {
	missed Passage  // made since the model was trained
	had    Passage  // made before, in its scheme
	labels []string // those of the gold that it learned from, sorted
}

// ParsesOf returns the way for a training's model, or with nil for one from elsewhere.
func (s *Standard) ParsesOf(t *store.Model) Parses {
	all := s.Since(s.SchemeMoment())
	if t == nil {
		return Parses{missed: all}
	}
	moment := max(t.Standard, s.SchemeMoment())
	for _, rw := range all {
		if t.Standard == 0 && rw.Time.Before(t.Time) { // format 1 gives only the time
			moment = rw.made
		}
	}
	had, _ := all.Split(moment)
	return Parses{s.Since(moment), had, t.Labels}
}

// Missed returns the rewrites that were made since the model was trained.
func (p Parses) Missed() Passage { return p.missed }

// Apply passes a parse, all of which is the model's, through the rewrites that it has missed.
func (p Parses) Apply(tree *conllu.Sentence) error {
	if err := p.relabelInherited(tree); err != nil {
		return err
	}
	_, err := p.missed.Apply(tree)
	return err
}

// Renames returns the new names of those of a model's labels that the rewrites have done away
// with, so that its hints can follow. Such a label changes in the least tree that has it, whichever
// way the arc points, and is in none of a sample of the project's trees.
func (p Parses) Renames(labels []string, sample func() ([]*conllu.Sentence, error)) (map[string]string, error) {
	renames := map[string]string{}
	for _, label := range labels {
		if name := p.rename(label, 1, 2); name != label && name == p.rename(label, 2, 1) {
			renames[label] = name
		}
	}
	if len(renames) == 0 {
		return nil, nil
	}
	trees, err := sample()
	for _, tree := range trees {
		for i := range tree.Words {
			delete(renames, tree.Words[i].Deprel)
		}
	}
	return renames, err
}

// rename returns what becomes of a label in a tree of two words, if nothing else does.
func (p Parses) rename(label string, word, head int) string {
	tree := &conllu.Sentence{Words: []conllu.Word{{Form: "x", Deprel: "root"}, {Form: "y", Deprel: "root"}}}
	tree.SetArc(word, head, label)
	if p.Apply(tree) != nil || len(tree.Words) != 2 || tree.Word(word).Head != head {
		return label
	}
	return tree.Word(word).Deprel
}

// relabelInherited rewrites the labels that the gold did not have. A model knows
// those from the one that it started from, which never heard of the project's rewrites.
func (p Parses) relabelInherited(tree *conllu.Sentence) error {
	inherited := func(w conllu.Word) bool { _, found := slices.BinarySearch(p.labels, w.Deprel); return !found }
	if len(p.had) == 0 || len(p.labels) == 0 || !slices.ContainsFunc(tree.Words, inherited) {
		return nil
	}
	after, err := p.had.Pass(tree)
	for i := 0; err == nil && len(after.Words) == len(tree.Words) && i < len(tree.Words); i++ {
		if w := after.Words[i]; inherited(tree.Words[i]) && w.Head == tree.Words[i].Head {
			tree.SetArc(i+1, w.Head, w.Deprel)
		}
	}
	return err
}

// Revise is Apply for a tree of which the model gave only some cells. The others, and
// its words, are in the present standard already, and stay as they are. An arc counts as its HEAD.
func (p Parses) Revise(tree *conllu.Sentence, guessed func(word int, c conllu.Column) bool) error {
	if len(p.missed)+len(p.had) == 0 {
		return nil
	}
	after, revised := tree.Clone(), tree.Clone()
	if err := p.Apply(after); err != nil || len(after.Words) != len(tree.Words) {
		return err
	}
	for id := 1; id <= len(tree.Words); id++ {
		w := after.Word(id)
		for _, c := range []conllu.Column{conllu.Lemma, conllu.UPOS, conllu.XPOS, conllu.Feats} {
			if guessed(id, c) {
				revised.Word(id).Copy(c, w)
			}
		}
		if old := tree.Word(id); guessed(id, conllu.Head) && (w.Head != old.Head || w.Deprel != old.Deprel) {
			revised.SetArc(id, w.Head, w.Deprel)
		}
	}
	if revised.CheckTree() == nil || tree.CheckTree() != nil {
		*tree = *revised
	}
	return nil
}

// LabelsOf returns the labels of some gold, for the record of a training. They are
// of no use, and nil, if it has passed through no rewrite.
func (s *Standard) LabelsOf(gold []*conllu.Sentence) (labels []string) {
	for i := 0; len(s.all) > 0 && i < len(gold); i++ {
		for _, w := range gold[i].Words {
			if at, found := slices.BinarySearch(labels, w.Deprel); !found {
				labels = slices.Insert(labels, at, w.Deprel)
			}
		}
	}
	return labels
}
