package campaign

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// A stamp is two comments that "export assigned" puts on a sentence, so that
// when it comes back it is known what it is, what it was made from, and whether
// anyone has looked at it:
//
//	# rehang = PROJECT SENTENCE REVISION DIGEST "NAME"
//	# rehang_state = untouched
type stamp struct {
	project  string
	sentence treebank.ID
	revision store.Seq
	digest   uint32 // of the rows as they were exported
	name     string // for whom
	state    string

	untouched bool // it has come back with the same rows
}

const (
	stampKey = "rehang"
	stateKey = "rehang_state"
)

var stateNames = [...]string{treebank.Untouched: "untouched", treebank.Draft: "draft", treebank.Finished: "finished"}

func (st stamp) putOn(s *conllu.Sentence) {
	s.SetMeta(stampKey, fmt.Sprintf("%s %d %d %08x %q", st.project, st.sentence, st.revision, st.digest, st.name))
	s.SetMeta(stateKey, st.state)
}

// ours reports whether there is a stamp, and it names a revision of this project.
func (st *stamp) ours() bool { return st != nil && st.revision != 0 }

// takeOwnStamp removes a sentence's stamp and returns it, or nil. It refuses one
// that is for someone other than whose work is being read.
func (r *reader) takeOwnStamp(s *conllu.Sentence) (*stamp, error) {
	text, stamped := s.Meta(stampKey)
	if !stamped {
		return nil, nil
	}
	st := new(stamp)
	if _, err := fmt.Sscanf(text, "%s %d %d %x %q", &st.project, &st.sentence, &st.revision, &st.digest, &st.name); err != nil {
		return nil, fmt.Errorf(`its "# %s" comment is damaged; restore it, or delete it`, stampKey)
	}
	if st.name != r.opts.As && !r.opts.Gold && !r.opts.Force {
		return nil, fmt.Errorf("it was exported for %s, not %s; --force takes it all the same", st.name, r.opts.As)
	}
	state, _ := s.Meta(stateKey)
	st.state = strings.Clone(cmp.Or(strings.ToLower(state), stateNames[treebank.Untouched]))
	st.untouched = st.digest == r.digest(s)
	s.DeleteMeta(stampKey)
	s.DeleteMeta(stateKey)
	return st, nil
}

// digest sums up a sentence's rows. Other tools rewrite comments, DEPS and MISC
// without anyone having looked at the sentence, so those count only if annotated.
func (p *Project) digest(s *conllu.Sentence) uint32 {
	h := fnv.New32a()
	for id, w := range s.Rows() {
		fmt.Fprintln(h, id, w.Form, w.Lemma, w.UPOS, w.XPOS, conllu.SortFeats(w.Feats), w.Head, w.Deprel, strings.Join(w.Extra, ""))
		for _, c := range p.Settings.Columns {
			fmt.Fprintln(h, slices.Sorted(strings.SplitSeq(w.Get(c), "|")))
		}
	}
	return h.Sum32()
}
