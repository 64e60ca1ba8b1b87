package conllu

import (
	"maps"
	"slices"

	"rehang/conllu/attached"
)

// TakeCaveats returns, in words for the annotator, what could not follow the edits
// of s or had to be guessed, such as a mention whose only word was deleted. It
// then forgets them. [attached.Table] says how each attribute behaves.
func (s *Sentence) TakeCaveats() []string {
	caveats := s.caveats
	s.caveats = nil
	return caveats
}

// FollowsEdits reports whether the edits have a rule of their own for an attribute
// of MISC. Any other stays with its word's annotation.
func FollowsEdits(name string) bool {
	return isSpacing(name) || slices.ContainsFunc(attached.Table, func(b attached.Behaviour) bool { return slices.Contains(b.Names, name) })
}

func isSpacing(name string) bool { return name == "SpaceAfter" || name == "SpacesAfter" }

func (s *Sentence) caution(caveats ...string) {
	for _, caveat := range caveats {
		if caveat != "" && !slices.Contains(s.caveats, caveat) {
			s.caveats = append(slices.Clip(s.caveats), caveat) // a clone may share them
		}
	}
}

// hasAttached reports whether any row has more than its spacing beside the standard columns.
func (s *Sentence) hasAttached() bool {
	for _, w := range s.Rows() {
		if w.Misc != "" && w.Misc != "SpaceAfter=No" || len(w.Extra) > 0 {
			return true
		}
	}
	return false
}

// A view is a copy of what is attached to a sentence's rows.
type view struct {
	attached.Sentence
	index map[NodeID]int // in Nodes
	ids   []NodeID
}

func (s *Sentence) view() *view {
	v := &view{index: map[NodeID]int{}}
	v.Columns = s.Columns.orStandard().extra
	for id, w := range s.Nodes() {
		row := v.row(w)
		row.ID, row.Empty, row.Depth = id.String(), id.Empty > 0, MaxWords+2
		if !row.Empty {
			row.Depth, row.Space = s.depth(id.Word), s.tokenAcross(id.Word) == nil && w.SpaceAfter()
		}
		v.index[id], v.ids, v.Nodes = len(v.ids), append(v.ids, id), append(v.Nodes, row)
	}
	for i, t := range s.Tokens {
		v.Tokens = append(v.Tokens, attached.Token{Row: v.row(&s.Tokens[i].Word), First: v.word(t.First), Last: v.word(t.Last)})
	}
	return v
}

func (v *view) word(id int) int { return v.index[NodeID{Word: id}] }

func (v *view) row(w *Word) *attached.Row {
	row := &attached.Row{Form: w.Form, Values: map[string]string{}}
	for name, value := range Pairs(w.Misc) {
		if !isSpacing(name) && row.Values[name] == "" {
			row.Values[name] = value
		}
	}
	for i, name := range v.Columns {
		row.Values[name] = w.Get(Extra + Column(i))
	}
	return row
}

// store writes to the rows of s whatever has changed in its view.
func (v *view) store(s *Sentence) {
	write := func(w *Word, row *attached.Row) {
		old := v.row(w).Values
		for _, name := range slices.Sorted(maps.Keys(row.Values)) {
			if value := row.Values[name]; value == old[name] {
				continue
			} else if i := slices.Index(v.Columns, name); i >= 0 {
				w.Extra = slices.Concat(w.Extra, make([]string, len(v.Columns)-len(w.Extra)))
				w.Extra[i] = value
			} else {
				w.Misc = withPair(w.Misc, name, value)
			}
		}
	}
	for i, id := range v.ids {
		write(s.Node(id), v.Nodes[i])
	}
	for i, t := range v.Tokens {
		write(&s.Tokens[i].Word, t.Row)
	}
}

// A fate says what has become of an old word: the IDs of its first and last part,
// and of the one that has its annotation. They are 0 if it was deleted.
type fate func(id int) (first, last, heir int)

// shifted is the fate of words when those from an ID on have moved by delta.
func shifted(from, delta int) fate {
	return func(id int) (first, last, heir int) {
		if id >= from {
			id += delta
		}
		return id, id, id
	}
}

// except gives one word another fate.
func (f fate) except(word, first, last, heir int) fate {
	return func(id int) (int, int, int) {
		if id == word {
			return first, last, heir
		}
		return f(id)
	}
}

var unmoved = shifted(0, 0)

// carrying runs an edit that keeps the empty nodes, and lets all that is attached to the words follow it.
func (s *Sentence) carrying(edit func() fate) {
	s.keepRenderings(func() {
		if !s.hasAttached() {
			edit()
			return
		}
		before := s.view()
		s.carry(before, edit(), func(k int) int { return k }, attached.Deleted)
	})
}

// carry gives s what was attached to an earlier state of it. empty gives the index in
// s.Empty of each old empty node, or -1, and missing is the place of what is not in s.
func (s *Sentence) carry(before *view, words fate, empty func(k int) int, missing attached.Place) {
	after, places, k := s.view(), make([]attached.Place, len(before.ids)), 0
	for i, id := range before.ids {
		places[i] = missing
		if id.Empty > 0 {
			if at := empty(k); at >= 0 {
				places[i] = attached.At(after.index[s.Empty[at].ID])
			}
			k++
		} else if first, last, heir := words(id.Word); first > 0 {
			places[i] = attached.Place{First: after.word(first), Last: after.word(last), Heir: after.word(heir)}
		}
	}
	s.caution(attached.Follow(&before.Sentence, &after.Sentence, places)...)
	after.store(s)
}

// replacingEmpty runs an edit that removes some empty nodes from an index on, and adds some there.
func (s *Sentence) replacingEmpty(at, removed, added int, edit func()) {
	before := s.view()
	edit()
	s.carry(before, unmoved, func(k int) int {
		switch {
		case k < at:
			return k
		case k < at+removed:
			return -1
		}
		return k - removed + added
	}, attached.Deleted)
}

// asPart describes s as one of two sentences, for their comments.
func (s *Sentence) asPart() attached.Part {
	p := attached.Part{Text: s.Spell(), Translit: s.transliterate(), Space: s.surfaceOf(len(s.Words)).SpaceAfter(), Turns: 1}
	for id, w := range s.Surface() {
		p.Tokens++
		if marked := w.MiscValue(attached.NewSpeaker) != ""; id.Word == 1 {
			p.NewTurn = marked
		} else if marked {
			p.Turns++
		}
	}
	return p
}

// transliterate returns what the tokens' Translit spell, or "" if one has none.
func (s *Sentence) transliterate() string {
	spelled := new(Sentence)
	for _, w := range s.Surface() {
		if w.MiscValue("Translit") == "" {
			return ""
		}
		spelled.Words = append(spelled.Words, Word{Form: w.MiscValue("Translit"), Misc: w.Misc})
	}
	return spelled.Spell()
}

// keepRenderings runs an edit. If that changes the text's letters, a comment that
// gives it word for word follows the tokens' Translit, or is a caveat.
func (s *Sentence) keepRenderings(edit func()) {
	var keys []string
	for _, comment := range s.Comments {
		if key, _ := SplitComment(comment); attached.Renders(key) {
			keys = append(keys, key)
		}
	}
	if keys == nil {
		edit()
		return
	}
	text, translit := letters(s), s.transliterate()
	edit()
	if slices.Equal(text, letters(s)) {
		return
	}
	for _, key := range keys {
		value, _ := s.Meta(key)
		if now := s.transliterate(); value == translit && now != "" && now != translit {
			s.SetMeta(key, now)
		} else {
			s.caution("# " + key + " still has the old words")
		}
	}
}
