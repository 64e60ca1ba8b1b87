package attached

import (
	"cmp"
	"maps"
	"slices"
)

// A recut is one attribute of some rows that have become others: one word split or
// retyped, or several joined. The new rows do not have the attribute yet.
type recut struct {
	*edit
	name     string
	old, now []*Row
	stem     int // the index in now of the one that keeps the annotation
}

func (r recut) value() string { return r.old[0].Values[r.name] }

func (r recut) set(i int, value string) { r.now[i].Values[r.name] = value }

func (r recut) drop(row *Row) {
	r.say("%s=%.40s of %.40q is gone", r.name, row.Values[r.name], row.Form)
}

// eachRecut copies an attribute where a word is as it was, and calls follow where not.
func (e *edit) eachRecut(name string, follow func(recut)) {
	for i, p := range e.to {
		if !p.here() || e.from[p.First][0] != i {
			continue
		}
		r := recut{e, name, nil, e.after.Nodes[p.First : p.Last+1], p.Heir - p.First}
		for _, source := range e.from[p.First] {
			r.old = append(r.old, e.before.Nodes[source])
		}
		switch {
		case len(r.old) == 1 && len(r.now) == 1 && r.old[0].Form == r.now[0].Form:
			r.set(0, r.value())
		case slices.ContainsFunc(r.old, func(row *Row) bool { return row.Values[name] != "" }):
			follow(r)
		}
	}
}

// first returns the first value among the old rows, and drops those that differ from it.
func (r recut) first() (value string) {
	for _, row := range r.old {
		if own := row.Values[r.name]; own != "" && value != "" && own != value {
			r.drop(row)
		}
		value = cmp.Or(value, row.Values[r.name])
	}
	return value
}

// opening follows a mark of the place before a word.
func opening(r recut) { r.set(0, r.first()) }

// closing follows a mark of the place after a word.
func closing(r recut) { r.set(len(r.now)-1, r.old[len(r.old)-1].Values[r.name]) }

// shared follows what is as true of each part of a word.
func shared(r recut) {
	value := r.first()
	for i := range r.now {
		r.set(i, value)
	}
}

// keepOpenings passes a deleted word's mark to the next, and that of the first word to a new first word.
func keepOpenings(e *edit, name string) {
	for i, row := range e.before.Nodes {
		switch value := row.Values[name]; {
		case value == "":
		case e.to[i] == Deleted:
			if next := e.neighbour(i, 1); next != nil && next.Values[name] == "" {
				next.Values[name] = value
			} else if next == nil || next.Values[name] != value {
				recut{edit: e, name: name}.drop(row)
			}
		case i == 0 && e.to[i].First > 0 && !e.after.Nodes[0].Empty:
			e.after.Nodes[0].Values[name], e.after.Nodes[e.to[i].First].Values[name] = value, ""
		}
	}
}

// followPlain leaves a value with the word's annotation. A joined word has that of its higher part.
func followPlain(e *edit, name string) {
	for i, row := range e.before.Nodes {
		value, p := row.Values[name], e.to[i]
		if value == "" || value == none && e.before.isColumn(name) || !p.here() {
			continue
		}
		switch heir := e.after.Nodes[p.Heir]; heir.Values[name] {
		case "", none, value:
			heir.Values[name] = value
		default:
			recut{edit: e, name: name}.drop(row)
		}
	}
}

// tokenOver reports whether any of the nodes first to last is in a token.
func (s *Sentence) tokenOver(first, last int) bool {
	return slices.ContainsFunc(s.Tokens, func(t Token) bool { return t.First <= last && first <= t.Last })
}

func (e *edit) newTokens() (tokens []Token) {
	for _, t := range e.after.Tokens {
		old := slices.Concat(e.from[t.First : t.Last+1]...)
		if len(old) == 0 || !e.before.tokenOver(slices.Min(old), slices.Max(old)) {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

// followTokens hands the attributes of a token that is gone down to its words, and
// gives a new token those that belong on the lines that spell the text.
func (e *edit) followTokens() {
	for _, t := range e.before.Tokens {
		first, last, ok := e.extent(between(t.First, t.Last))
		if !ok || e.after.tokenOver(first, last) {
			continue
		}
		words := e.after.words(first, last)
		for _, name := range slices.Sorted(maps.Keys(t.Values)) {
			e.handDown(t.Row, words, name)
		}
	}
	for _, t := range e.newTokens() {
		words := e.after.words(t.First, t.Last)
		for _, name := range []string{"NewPar", NewSpeaker, "SpacesBefore"} {
			t.Values[name], words[0].Values[name] = words[0].Values[name], ""
		}
		gather := func(name string, follow func(recut)) {
			if !slices.ContainsFunc(words, func(w *Row) bool { return w.Values[name] == "" }) {
				follow(recut{e, name, words, []*Row{t.Row}, 0})
			}
		}
		for _, name := range offsetNames {
			gather(name, offsets)
		}
		gather(translit, spelling)
	}
}

// handDown gives the words of a token one of its attributes, unless they have their own.
func (e *edit) handDown(token *Row, words []*Row, name string) {
	value := token.Values[name]
	if value == "" || value == none || len(words) == 0 {
		return
	}
	stem := slices.Index(words, slices.MinFunc(words, func(a, b *Row) int { return a.Depth - b.Depth }))
	b, _ := e.before.behaviour(name)
	r := recut{e, name, []*Row{token}, words, stem}
	has := func(w *Row) bool { return w.Values[name] != "" }
	switch {
	case b.alone != nil && !slices.ContainsFunc(words, has):
		b.alone(r)
	case b.Kind == Interval || b.Kind == Text:
	case !has(words[stem]):
		r.set(stem, value)
	case words[stem].Values[name] != value:
		r.drop(token)
	}
}
