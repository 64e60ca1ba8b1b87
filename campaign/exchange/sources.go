package exchange

import (
	"cmp"
	"slices"

	"rehang/campaign/layers"
	"rehang/store"
)

// severalLayers stands for the layer of a file that has several people's trees.
// It can be no one's name.
const severalLayers = " "

// A source is a file as it was last read or written.
type source struct {
	store.File
	step int
}

// sources are the files that a project has imported.
type sources struct {
	primary map[string]source // by path, in the layer that it first went to
	others  map[link]source   // in any other
	byHash  map[string][]source
}

// A link is a file in a layer.
type link struct{ path, layer string }

func sourcesOf(steps []*store.Step) sources {
	all := sources{map[string]source{}, map[link]source{}, map[string][]source{}}
	for _, step := range slices.Backward(steps) {
		for _, f := range step.Files {
			f.Layer = cmp.Or(f.Layer, layers.Auto)
			if _, seen := all.primary[f.Path]; seen {
				continue
			}
			src := source{f, step.Number}
			all.byHash[f.Hash] = append(all.byHash[f.Hash], src)
			if f.Path != "" {
				all.primary[f.Path] = src
			}
		}
		for _, f := range step.Work {
			if _, seen := all.others[link{f.Path, f.Layer}]; !seen {
				all.others[link{f.Path, f.Layer}] = source{f, step.Number}
			}
		}
	}
	return all
}

// An index is a project's sentences, by the files that have them and by descent.
type index struct {
	live   store.Sentences
	byID   map[store.ID]store.Packed
	own    map[string]store.Sentences // by path, in corpus order, retired ones too
	copies map[string]store.Sentences // likewise
	parts  map[store.ID][]store.ID    // what each was split or joined into
	left   store.Sentences            // those that earlier imports found gone from their file
}

func newIndex(all store.Sentences) *index {
	x := &index{
		byID: make(map[store.ID]store.Packed, len(all)), parts: map[store.ID][]store.ID{},
		own: map[string]store.Sentences{}, copies: map[string]store.Sentences{},
	}
	for i, s := range all.All() {
		x.byID[s.ID], x.own[s.File] = all[i], append(x.own[s.File], all[i])
		for _, c := range s.Copies {
			if have := x.copies[c.File]; len(have) == 0 || have[len(have)-1].ID != s.ID {
				x.copies[c.File] = append(have, all[i])
			}
		}
		for _, id := range s.From {
			x.parts[id] = append(x.parts[id], s.ID)
		}
		if !s.Retired {
			x.live = append(x.live, all[i])
			if s.Left != 0 {
				x.left = append(x.left, all[i])
			}
		}
	}
	return x
}

// known returns the sentences that a file had, as it had them: what has since been
// split or joined here is still whole there.
func (x *index) known(path, layer string, primary bool) (own, copies store.Sentences) {
	if path == "" {
		return nil, nil
	}
	inFile := func(s *store.Sentence) bool { return s.File == path && s.Imported != 0 }
	if primary {
		own = x.own[path].Where(func(s *store.Sentence) bool {
			return inFile(s) && !slices.ContainsFunc(s.From, func(id store.ID) bool { return inFile(x.byID[id].Unpack()) })
		})
	}
	return own, x.copies[path].Where(func(s *store.Sentence) bool {
		has := func(c store.Copy) bool { return c.File == path && (c.Layer == layer || layer == severalLayers) }
		return slices.ContainsFunc(s.Copies, has) && len(x.now(s.ID)) > 0
	})
}

// now returns the sentences that have a sentence's text now: itself, or what it
// was split or joined into, or none if it was withdrawn.
func (x *index) now(id store.ID) (live store.Sentences) {
	if s := x.byID[id]; !s.Retired {
		return store.Sentences{s}
	}
	for _, part := range x.parts[id] {
		live = union(live, x.now(part))
	}
	return live
}

// madeOf reports whether all of a sentence's text came from the given ones.
func (x *index) madeOf(id store.ID, known store.Sentences) bool {
	if slices.ContainsFunc(known, func(s store.Packed) bool { return s.ID == id }) {
		return true
	}
	from := x.byID[id].Unpack().From
	return len(from) > 0 && !slices.ContainsFunc(from, func(id store.ID) bool { return !x.madeOf(id, known) })
}

func union(a, b store.Sentences) store.Sentences {
	all := slices.Concat(a, b)
	all.Sort()
	return slices.Compact(all)
}

// lastRead returns the revision that has what a file last had of a sentence, or 0.
// own says that the sentence belongs to the file.
func lastRead(s *store.Sentence, to link, own bool) store.Seq {
	if own {
		return max(s.Imported, s.Left)
	}
	for _, c := range s.Copies {
		if c.File == to.path && (c.Layer == to.layer || to.layer == severalLayers) {
			return c.Seq
		}
	}
	return 0
}

// setLastRead records what a file has of a sentence, or with 0 that it has nothing.
func setLastRead(s *store.Sentence, to link, own bool, seq store.Seq) {
	switch {
	case own && seq == 0:
		s.File = ""
	case own:
		s.Imported, s.Left = seq, 0
	default:
		s.Copies = slices.DeleteFunc(s.Copies, func(c store.Copy) bool {
			return c.File == to.path && (c.Layer == to.layer || to.layer == severalLayers)
		})
		if seq != 0 && to.path != "" {
			s.Copies = append(s.Copies, store.Copy{File: to.path, Layer: to.layer, Seq: seq})
		}
	}
}
