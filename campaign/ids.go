package campaign

import (
	"strings"

	"rehang/corpus/rewrite"
	"rehang/treebank"
)

// SentIDs returns the sent_ids that are in use.
func (p *Project) SentIDs() (map[string]bool, error) {
	snap, err := p.Store.Snapshot()
	if err != nil {
		return nil, err
	}
	ids := make(map[string]bool, len(snap.Sentences))
	for _, s := range snap.Sentences.All() {
		ids[s.SentID] = true
	}
	return ids, nil
}

// MendedIDs returns a new sent_id for each sentence whose own is missing, malformed
// or an earlier sentence's, for [Rewrite.SentIDs].
func (p *Project) MendedIDs() (map[treebank.ID]string, error) {
	snap, err := p.Store.Snapshot()
	if err != nil {
		return nil, err
	}
	var namer rewrite.Namer
	for _, s := range snap.Sentences.All() {
		namer.Reserve(s.SentID)
	}
	mended := map[treebank.ID]string{}
	for _, s := range snap.Sentences.All() {
		if id := namer.Next(s.File, s.SentID); id != s.SentID {
			mended[s.ID] = strings.Clone(id)
		}
	}
	return mended, nil
}
