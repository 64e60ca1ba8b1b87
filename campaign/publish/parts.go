package publish

import (
	"cmp"
	"io"
	"path"
	"slices"
	"strings"

	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/corpus/release"
	"rehang/internal/files"
	"rehang/internal/match"
	"rehang/store"
)

// recall finds the part that each sentence already has. The folder's files say so best,
// being what was published; then the store; and then the name of a file that was imported.
func (r *Release) recall() error {
	recorded, err := store.Get(r.p.Store, (*store.Tx).Releases)
	if err != nil {
		return err
	}
	r.written = map[uint64]bool{}
	for _, was := range recorded {
		for _, d := range was.Digests {
			r.written[d] = true
		}
	}
	named := r.partsOfFiles()
	for _, s := range r.all {
		if !r.resplit {
			s.part = release.Part(recorded[s.ID].Part)
		}
		// What was cut from others has their file, which may be that of only the first.
		if len(s.From) == 0 {
			s.part = cmp.Or(s.part, named[s.File])
		}
		for _, held := range s.Copies {
			s.part = cmp.Or(s.part, named[held.File])
		}
	}
	if r.resplit {
		return nil
	}
	return r.followFolder(recorded)
}

// partsOfFiles returns the part that each imported file is named for. The
// name of its folder counts too, if such names tell some files from others.
func (r *Release) partsOfFiles() map[string]release.Part {
	named, byFolder, folders := map[string]release.Part{}, map[string]release.Part{}, map[release.Part]bool{}
	note := func(file string) {
		if _, seen := named[file]; seen {
			return
		}
		named[file] = ""
		if !files.FormatOf(file).IsText() {
			named[file] = release.PartIn(file)
		}
		if part := release.PartIn(path.Dir(file)); part != "" {
			byFolder[file], folders[part] = part, true
		}
	}
	for _, s := range r.all {
		note(s.File)
		for _, held := range s.Copies {
			note(held.File)
		}
	}
	for file, part := range byFolder {
		if len(folders) > 1 {
			named[file] = cmp.Or(named[file], part)
		}
	}
	return named
}

// followFolder gives the sentences that the folder's files have those files' parts.
// Sentences with the same text may be in several parts, so each is first looked for in its own.
func (r *Release) followFolder(recorded map[store.ID]store.Release) error {
	confirmed, present := map[store.ID]bool{}, map[uint64]bool{}
	var strays []*conllu.Sentence
	var parts []release.Part
	pair := func(published []*conllu.Sentence, eligible func(*sentence) bool, paired func(i int, s *sentence)) {
		var candidates []*sentence
		var keys []match.Key
		for _, s := range r.all {
			if len(published) > 0 && eligible(s) {
				candidates, keys = append(candidates, s), append(keys, match.KeyOf(s.tree))
			}
		}
		for i, j := range match.Edited(match.Keys(published), keys) {
			if j < 0 {
				paired(i, nil)
			} else {
				paired(i, candidates[j])
			}
		}
	}
	for _, part := range release.Parts {
		var published []*conllu.Sentence
		for _, path := range r.repo.DataFiles(part) {
			some, err := files.Peek(path, func(in io.Reader) ([]*conllu.Sentence, error) { return conllu.ReadAll(in, path) })
			if err != nil {
				return err
			}
			published = append(published, some...)
		}
		for _, d := range digests(published) {
			present[d] = true
		}
		pair(published, func(s *sentence) bool { return s.part == part }, func(i int, s *sentence) {
			if s == nil {
				strays, parts = append(strays, published[i]), append(parts, part)
			} else {
				confirmed[s.ID] = true
			}
		})
	}
	found := map[store.ID]bool{}
	pair(strays, func(s *sentence) bool { return !confirmed[s.ID] }, func(i int, s *sentence) {
		if s != nil {
			s.part, confirmed[s.ID], found[s.ID] = parts[i], true, true
		}
	})
	byID := r.byID()
	var absent []string
	for _, s := range r.all {
		switch texts := recorded[s.ID].Digests; {
		case confirmed[s.ID]:
		case slices.ContainsFunc(ancestors(byID, s.ID), func(a *sentence) bool { return found[a.ID] }):
			s.part = "" // it is to inherit the folder's
		case !s.Retired && len(s.Gold) > 0 && len(present) > 0 && texts != nil && !slices.ContainsFunc(texts, func(d uint64) bool { return present[d] }):
			absent = append(absent, nameOf(s))
		}
	}
	if absent != nil {
		r.remark("Put in, though the folder's files lacked them and an earlier release had them: %s.", some(absent))
	}
	return nil
}

func (r *Release) byID() map[store.ID]*sentence {
	byID := make(map[store.ID]*sentence, len(r.all))
	for _, s := range r.all {
		byID[s.ID] = s
	}
	return byID
}

// ancestors returns the sentences that one was split or joined from, and theirs.
func ancestors(byID map[store.ID]*sentence, id store.ID) (found []*sentence) {
	for next := slices.Clone(byID[id].From); len(next) > 0; next = next[1:] {
		if s := byID[next[0]]; s != nil && !slices.Contains(found, s) {
			found, next = append(found, s), append(next, s.From...)
		}
	}
	return found
}

// inherited returns the parts that a sentence has from those that it was made of.
func inherited(byID map[store.ID]*sentence, s *sentence) []release.Part {
	var all, kin []release.Part
	text := match.Surface(s.tree)
	for _, ancestor := range ancestors(byID, s.ID) {
		if ancestor.part == "" {
			continue
		}
		all = append(all, ancestor.part)
		// After a join and a new split, only some of them have any of its text.
		if old := match.Surface(ancestor.tree); strings.Contains(text, old) || strings.Contains(old, text) || match.LargelySame(old, text) {
			kin = append(kin, ancestor.part)
		}
	}
	if kin != nil {
		all = kin
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// gather lists the sentences that are not retired, each with the part that it has or inherits.
func (r *Release) gather() {
	byID := r.byID()
	var straddling []string
	for _, s := range r.all {
		if s.Retired {
			continue
		}
		live := release.Sentence{Sentence: s.tree, File: s.File, Gold: len(s.Gold) > 0, Part: s.part}
		if live.Part == "" && len(s.From) > 0 {
			switch parts := inherited(byID, s); {
			case len(parts) == 1:
				live.Part = parts[0]
			case len(parts) > 1 && live.Gold:
				live.Gold, straddling = false, append(straddling, nameOf(s))
			}
		}
		r.live, r.ids = append(r.live, live), append(r.ids, s.ID)
	}
	if straddling != nil {
		r.object("Left out, being joined from sentences of different parts, until split again: %s.", some(straddling))
	}
}

func nameOf(s *sentence) string { return cmp.Or(s.tree.ID(), layers.NumberOf(s.ID)) }
