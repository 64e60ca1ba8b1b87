package exchange

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"rehang/campaign/standard"
	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// A stamp is the comment that [ExportAssigned] puts on a sentence, so that when it
// comes back it is known what it is and what it was made from:
//
//	# rehang = PROJECT SENTENCE REVISION DIGEST "NAME" [STANDARD]
//
// STANDARD is the moment of the last change of standard, if there had been one.
// Both parts of a split have the stamp, and a join has those of both sentences.
// Other comments give the state and the flags; see [treebank.StateOf].
type stamp struct {
	project  string
	sentence store.ID
	revision store.Seq
	digest   uint32 // of the rows as they were exported
	name     string // for whom
	standard store.Seq
}

const stampKey = "rehang"

// The comments with which ArboratorGrew signs each person's tree.
const (
	userKey = "user_id"
	timeKey = "timestamp"
)

func (st stamp) String() string {
	text := fmt.Sprintf("%s %d %d %08x %q", st.project, st.sentence, st.revision, st.digest, st.name)
	if st.standard > standard.Beginning {
		text += fmt.Sprint(" ", st.standard)
	}
	return text
}

// offline is what a sentence's comments say of its time away from the project.
type offline struct {
	stamps   []stamp
	state    treebank.State
	notes    []treebank.Note
	sameRows bool // as when it was exported
}

// whose returns the person for whom a sentence was exported, or "".
func (o *offline) whose() string {
	if o == nil || o.stamps == nil {
		return ""
	}
	return o.stamps[0].name
}

// moment returns the one whose standard a sentence was exported in, or 0 if that was not from this project.
func (o *offline) moment(project string) store.Seq {
	if o == nil || o.stamps == nil || o.stamps[0].project != project {
		return 0
	}
	return max(o.stamps[0].standard, o.stamps[0].revision)
}

// with returns what holds of two sentences together: they have come as far as the one that is behind.
func (o *offline) with(other *offline) *offline {
	both := &offline{slices.Concat(o.stamps, other.stamps), o.state, slices.Concat(o.notes, other.notes), o.sameRows && other.sameRows}
	if o.state != other.state {
		both.state = treebank.Draft
	}
	return both
}

// takeStamps removes the comments of offline work from a sentence, and returns
// what they said, or nil if it has none.
func takeStamps(s *conllu.Sentence, annotated []conllu.Column) (*offline, error) {
	var stamps []stamp
	for _, comment := range s.Comments {
		if key, text := conllu.SplitComment(comment); key == stampKey {
			var st stamp
			if _, err := fmt.Sscanf(text+" 0", "%s %d %d %x %q %d", &st.project, &st.sentence, &st.revision, &st.digest, &st.name, &st.standard); err != nil {
				return nil, fmt.Errorf(`its "# %s" comment is damaged; restore it, or delete it`, stampKey)
			}
			stamps = append(stamps, st)
		}
	}
	if _, hasState := s.Meta(treebank.StateKey); stamps == nil && !hasState {
		return nil, nil
	}
	o := &offline{stamps, treebank.StateOf(s), treebank.NotesOf(s), stamps != nil && stamps[0].digest == digest(s, annotated)}
	s.DeleteMeta(stampKey)
	s.DeleteMeta(treebank.StateKey)
	s.DeleteMeta(treebank.FlagKey)
	s.DeleteMeta(treebank.NoteKey)
	return o, nil
}

// digest sums up a sentence's rows, for when the revision that it was made from is
// not at hand. Other tools rewrite DEPS and MISC, so those count only if annotated.
func digest(s *conllu.Sentence, annotated []conllu.Column) uint32 {
	h := fnv.New32a()
	for id, w := range s.Rows() {
		fmt.Fprintln(h, id, w.Form, w.Lemma, w.UPOS, w.XPOS, conllu.SortFeats(w.Feats), w.Head, w.Deprel, strings.Join(w.Extra, ""))
		for _, c := range annotated {
			fmt.Fprintln(h, slices.Sorted(strings.SplitSeq(w.Get(c), "|")))
		}
	}
	return h.Sum32()
}
