package campaign

import (
	"slices"

	"rehang/conllu"
	"rehang/store"
)

// blind reports whether name is one of a sentence's annotators, and they have
// not all finished it. Nothing may then show name another's tree, note or gold.
func blind(s *store.Sentence, name string) bool {
	own := s.Layer(name)
	mine, assigned := s.Assignment(name)
	if !assigned && (own.Latest == 0 || own.Seen) {
		return false
	}
	// Those who practise on a sentence are annotators of it only to one another.
	return own.Finished == 0 || slices.ContainsFunc(s.Assigned, func(a store.Assignment) bool {
		return s.Layer(a.Name).Finished == 0 && (!a.Practice || mine.Practice && mine.Batch == a.Batch)
	})
}

// noteSight marks the layers whose authors can now see others' work. What they
// finish from here on is no longer independent.
func noteSight(s *store.Sentence) {
	if len(s.Layers) < 3 { // auto, and one more
		return
	}
	waiting := awaited(s)
	for i, l := range s.Layers {
		if isPerson(l.Name) && !l.Seen && l.Finished != 0 && !waiting && !(practises(s, l.Name) && blind(s, l.Name)) {
			s.Layers[i].Seen = true
		}
	}
}

// witness records that name, who has not begun a sentence, has seen others' work
// on it, so that theirs will not count as blind. It reports whether that is news.
func witness(s *store.Sentence, name string) bool {
	news := s.Layer(name).Latest == 0 && !slices.Contains(s.Witnesses, name)
	if news {
		s.Witnesses = append(s.Witnesses, name)
	}
	return news
}

// A viewer is someone looking at a project.
type viewer struct {
	name       string
	annotating bool // whatever they open, they may be about to annotate
}

// hidden reports whether others' work on s must be kept from v.
func (v viewer) hidden(s *store.Sentence) bool {
	return blind(s, v.name) || v.annotating && len(s.Gold) == 0 && s.Layer(v.name).Finished == 0
}

// history returns the revisions of a sentence that v may see, oldest first. The
// transaction that read r must be open.
func (v viewer) history(r *store.Record) (seen []*store.Revision) {
	hidden := v.hidden(&r.Sentence)
	for _, seq := range r.History {
		// A later proposal may have been learned from, or be a copy of, another's work.
		if rev := r.Revision(seq); !hidden || rev.Layer == v.name || seq == proposal(r, v.name) && !fromScratch(r, v.name) {
			seen = append(seen, rev)
		}
	}
	return seen
}

// proposal returns the auto revision that name starts from: the one that the
// first person to work on the sentence had.
func proposal(r *store.Record, name string) store.Seq {
	layers := append([]store.Layer{r.Layer(name)}, r.Layers...)
	for _, l := range layers {
		if l.Start != 0 && r.Revision(l.Start).Layer == autoLayer {
			return l.Start
		}
	}
	return r.Layer(autoLayer).Latest
}

func fromScratch(r *store.Record, name string) bool {
	a, _ := r.Assignment(name)
	return a.Scratch
}

// start returns the revision from which v's work on a sentence began, or would.
func (v viewer) start(r *store.Record) store.Seq {
	switch own := r.Layer(v.name); {
	case own.Start != 0:
		return own.Start
	case v.seesGold(&r.Sentence):
		return r.Gold[0]
	}
	return proposal(r, v.name)
}

// startTree returns the tree from which v's work began, or would.
func (p *Project) startTree(r *store.Record, v viewer) *conllu.Sentence {
	tree := r.Tree(v.start(r))
	if fromScratch(r, v.name) {
		p.strip(tree)
	}
	return tree
}

// ownTree returns where v's work on a sentence stands.
func (p *Project) ownTree(r *store.Record, v viewer) *conllu.Sentence {
	if latest := r.Layer(v.name).Latest; latest != 0 {
		return r.Tree(latest)
	}
	return p.startTree(r, v)
}

// strip unsets all that the project annotates, and the enhanced graph, which
// would give the tree away.
func (p *Project) strip(s *conllu.Sentence) {
	unset := conllu.Word{Head: conllu.NoHead}
	s.Empty = nil
	for i := range s.Words {
		s.Words[i].Deps = ""
		for _, c := range p.Settings.Columns {
			if c != conllu.Misc { // SpaceAfter is part of the text
				s.Words[i].Copy(c, &unset)
			}
		}
	}
}

// visible returns the best revision of a sentence that v may see. Show its tree
// only through asSeen.
func (v viewer) visible(r *store.Record) *store.Revision {
	switch own := r.Layer(v.name); {
	case v.seesGold(&r.Sentence):
		return gold(r)
	case own.Latest != 0:
		return r.Revision(own.Latest)
	case v.hidden(&r.Sentence):
		return r.Revision(v.start(r))
	}
	return latest(r)
}

func (v viewer) seesGold(s *store.Sentence) bool { return len(s.Gold) > 0 && !v.hidden(s) }

// asSeen makes the tree of what is visible to v bare, if they have yet to begin
// it from scratch, and returns it.
func (p *Project) asSeen(r *store.Record, v viewer, visible *conllu.Sentence) *conllu.Sentence {
	if r.Layer(v.name).Latest == 0 && fromScratch(r, v.name) {
		p.strip(visible)
	}
	return visible
}

// latestProposal returns the auto layer's latest revision.
func latestProposal(r *store.Record) *store.Revision { return r.Revision(r.Layer(autoLayer).Latest) }

// latest returns a sentence's most advanced state, drafts included.
func latest(r *store.Record) *store.Revision {
	best, bestRank := r.Layer(autoLayer), 0
	for _, l := range r.Layers {
		rank := 1 // a draft
		switch {
		case l.Name == autoLayer || l.Name == fileLayer || practises(&r.Sentence, l.Name):
			continue
		case l.Latest != l.Finished && slices.Contains(r.Gold, l.Start):
			rank = 4 // a draft made from the gold
		case l.Name == goldLayer:
			rank = 3
		case l.Finished != 0:
			rank = 2
		}
		if rank > bestRank || rank == bestRank && slices.Index(r.History, l.Latest) > slices.Index(r.History, best.Latest) {
			best, bestRank = l, rank
		}
	}
	if len(r.Gold) > 0 && best.Latest == best.Finished {
		return gold(r)
	}
	return r.Revision(best.Latest)
}
