package plain

import (
	"fmt"
	"slices"
	"sort"

	"rehang/treebank"
)

// Locate returns the sentences that were found at some places of the files before
// they were opened. Where a file has changed since, it goes by the sent_id.
func (c *Corpus) Locate(places []treebank.Place) ([]treebank.ID, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.await(everything); err != nil {
		return nil, err
	}
	byPath := make(map[string][]*sentence, len(c.files))
	for _, f := range c.files {
		byPath[f.path] = f.sentences
	}
	ids := make([]treebank.ID, len(places))
	for k, at := range places {
		all := byPath[at.File]
		named := func(s *sentence) bool { return at.SentID == "" || sentID(s.stored) == at.SentID }
		i := max(sort.Search(len(all), func(i int) bool { return all[i].line > at.Line })-1, 0)
		if i == len(all) || !named(all[i]) {
			i = slices.IndexFunc(all, named)
		}
		if i < 0 {
			return nil, fmt.Errorf("%s: it changed while it was being read; run the command again", at.File)
		}
		ids[k] = all[i].id
	}
	return ids, nil
}
