package campaign

import (
	"context"

	"rehang/internal/editor"
	"rehang/store"
)

// Trees implements [editor.Corpus].
func (s *Session) Trees(ctx context.Context, since editor.Version, shelved func(editor.ID, editor.Version) bool, visit func(editor.Tree)) (editor.Version, error) {
	wanted := func(sentence *store.Sentence) bool {
		return !shelved(editor.ID(sentence.ID), s.viewer.edition(sentence))
	}
	version, err := s.p.trees(ctx, s.viewer, store.Seq(since), wanted, func(t editor.Tree) error { visit(t); return nil })
	return editor.Version(version), forEditor(err)
}

// edition returns the [editor.Tree.Edition] of what is visible to v. That is
// the sentence's version if v sees what an annotator with no part in it does:
// the gold, or if there is none the proposal.
func (v viewer) edition(s *store.Sentence) editor.Version {
	common := !v.hidden(s)
	if len(s.Gold) == 0 {
		own := s.Layer(v.name)
		assignment, _ := s.Assignment(v.name)
		common = own.Start == 0 && own.Latest == 0 && !assignment.Scratch && (v.hidden(s) || !begun(s))
	}
	if !common || s.Retired {
		return 0
	}
	return editor.Version(s.Version)
}
