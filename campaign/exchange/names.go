package exchange

import (
	"strings"

	"rehang/converter"
	"rehang/internal/files"
	"rehang/store"
)

// keepIDs gives the sentences that a file had before the ids that they have in the
// project, as those that were made from their places in the file may have shifted.
func keepIDs(sentences []*sentence, partner []int, known store.Sentences) {
	for i, j := range partner {
		if j >= 0 && sentences[i].pair != nil {
			sentences[i].rename(strings.Clone(known[j].Unpack().SentID))
		}
	}
}

func (s *sentence) rename(id string) { s.ID, s.renamed = id, s.renamed || id != s.ID }

// nameNew makes sure that no id that was made for a new sentence is another's in the project.
// A file goes on with the prefix that it has had, and a new one takes the first that is free.
func (im *importer) nameNew() {
	var numbered []*file
	for _, f := range im.files {
		if f.format != files.CoNLLU {
			numbered = append(numbered, f)
		}
	}
	if len(numbered) == 0 {
		return
	}
	taken, prefixes := map[string]bool{}, new(converter.Prefixes)
	take := func(id string) {
		taken[id] = true
		prefixes.Reserve(prefixOf(id))
	}
	for _, s := range im.in.Sentences.All() {
		take(s.SentID)
	}
	for _, f := range im.files {
		for i := 0; f.format == files.CoNLLU && i < len(f.sentences); i++ {
			take(f.sentences[i].ID)
		}
	}
	for _, f := range numbered {
		prefix := f.knownPrefix()
		for _, s := range f.sentences {
			if s.pair != nil {
				continue
			}
			if prefix == "" {
				prefix = prefixes.For(f.given)
			}
			id := prefix + strings.TrimPrefix(s.ID, prefixOf(s.ID))
			if f.format == files.Penn { // the tree's number, which counts those with no words, as convert gives it
				id = prefix + strings.TrimPrefix(s.ID, prefixOf(s.ID))
			}
			for taken[id] {
				id += "+"
			}
			s.rename(id)
			taken[id] = true
		}
	}
}

// knownPrefix returns the prefix of the file's first sentence that is its own already, or "".
func (f *file) knownPrefix() string {
	for _, s := range f.sentences {
		if s.pair != nil && s.pair.own {
			return prefixOf(s.pair.known[0].Unpack().SentID)
		}
	}
	return ""
}

// prefixOf returns an id up to its last hyphen.
func prefixOf(id string) string { return id[:strings.LastIndexByte(id, '-')+1] }
