package attached

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A mention of an entity is bracketed in the attribute Entity, as in CorefUD:
//
//	New   Entity=(e3-place-2
//	York  Entity=e3)
//
// An opening bracket has fields, parted by hyphens. Their names are declared once
// in a document, and an edit sees one sentence, so two are known by their shape.
// The entity's id is the first field if that has a digit, or the second if that is a
// number; without one, a closing bracket repeats all the fields. The first later field
// with numbers that fit counts to the head, or lists the words of the minimal span.
// The pieces of a discontinuous mention have ids such as e3[1/2].
const entity = "Entity"

var (
	numberList = regexp.MustCompile(`^\d+(,\d+)*$`)
	pieceMark  = regexp.MustCompile(`\[(\d+)/(\d+)\]$`)
)

type bracket struct {
	text          string
	opens, closes bool
}

// brackets reads a value of Entity, or returns nil.
func brackets(value string) (all []bracket) {
	for value != "" {
		var b bracket
		value, b.opens = strings.CutPrefix(value, "(")
		end := strings.IndexAny(value, "()")
		if end < 0 {
			end = len(value)
		}
		b.text = value[:end]
		if value, b.closes = strings.CutPrefix(value[end:], ")"); b.text == "" || !b.opens && !b.closes {
			return nil
		}
		all = append(all, b)
	}
	return all
}

// A piece is a mention, or one stretch of a discontinuous one.
type piece struct {
	fields      []string // nil if it opened in an earlier sentence
	closer      string
	first, last int
	unclosed    bool // it closes in a later sentence
}

// id returns the index of the field with the entity's id, or -1.
func (p *piece) id() int {
	switch {
	case len(p.fields) > 0 && strings.ContainsAny(p.fields[0], "0123456789"):
		return 0
	case len(p.fields) > 1 && numberList.MatchString(pieceMark.ReplaceAllString(p.fields[1], "")):
		return 1
	}
	return -1
}

func (p *piece) opener() string { return strings.Join(p.fields, "-") }

func (p *piece) entity() string {
	if i := p.id(); i >= 0 {
		return pieceMark.ReplaceAllString(p.fields[i], "")
	}
	return p.closer
}

// number returns k and n for the kth of n pieces, or zeros.
func (p *piece) number() (k, n int) {
	if m := pieceMark.FindStringSubmatch(p.closer); m != nil && p.id() >= 0 {
		k, _ = strconv.Atoi(m[1])
		n, _ = strconv.Atoi(m[2])
	}
	return k, n
}

type mention []*piece

// mentions reads those of a sentence, in the order in which they open.
func (s *Sentence) mentions() (all []mention) {
	var pieces, open []*piece
	for i, row := range s.Nodes {
		for _, b := range brackets(row.Values[entity]) {
			if b.opens {
				p := &piece{fields: strings.Split(b.text, "-"), closer: b.text, first: i, last: i}
				if id := p.id(); id >= 0 {
					p.closer = p.fields[id]
				}
				if pieces = append(pieces, p); !b.closes {
					p.last, p.unclosed, open = len(s.Nodes)-1, true, append(open, p)
				}
				continue
			}
			k := lastIndex(open, func(p *piece) bool { return p.closer == b.text })
			if k < 0 {
				k = lastIndex(open, func(p *piece) bool { return p.opener() == b.text || slices.Contains(p.fields, b.text) })
			}
			if k < 0 {
				pieces = slices.Insert(pieces, 0, &piece{closer: b.text, last: i})
				continue
			}
			open[k].closer, open[k].last, open[k].unclosed = b.text, i, false
			open = slices.Delete(open, k, k+1)
		}
	}
	for _, p := range pieces {
		k, n := p.number()
		at := -1
		if k > 1 {
			at = lastIndex(all, func(m mention) bool {
				previous, of := m[len(m)-1].number()
				return previous == k-1 && of == n && m[0].entity() == p.entity()
			})
		}
		if at < 0 {
			all = append(all, mention{p})
		} else {
			all[at] = append(all[at], p)
		}
	}
	return all
}

func lastIndex[T any](list []T, is func(T) bool) int {
	for i, item := range slices.Backward(list) {
		if is(item) {
			return i
		}
	}
	return -1
}

func (m mention) nodes() (nodes []int) {
	for _, p := range m {
		nodes = append(nodes, between(p.first, p.last)...)
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// inside reports whether all of a mention is in its sentence.
func (m mention) inside() bool {
	_, n := m[0].number()
	return m[0].fields != nil && !m[len(m)-1].unclosed && len(m) == max(n, 1)
}

// counted returns the nodes by which the head is counted. CorefUD counts empty
// nodes, and GUM, whose ids are bare numbers, does not.
func (m mention) counted(s *Sentence) []int {
	if !numberList.MatchString(m[0].entity()) {
		return m.nodes()
	}
	return slices.DeleteFunc(m.nodes(), func(i int) bool { return s.Nodes[i].Empty })
}

// heads returns the field that counts to a mention's heads, and those nodes.
func (m mention) heads(s *Sentence) (field int, heads []int) {
	id := m[0].id()
	if k, _ := m[0].number(); id < 0 || k > 1 {
		return 0, nil
	}
	field = slices.IndexFunc(m[0].fields[id+1:], numberList.MatchString) + id + 1
	if field == id {
		return 0, nil
	}
	nodes := m.counted(s)
	for number := range strings.SplitSeq(m[0].fields[field], ",") {
		k, err := strconv.Atoi(number)
		if err != nil || k < 1 || k > len(nodes) {
			return 0, nil
		}
		heads = append(heads, nodes[k-1])
	}
	return field, heads
}

// highest returns the first of some nodes that is highest in the tree.
func (s *Sentence) highest(nodes []int) int {
	return slices.MinFunc(nodes, func(a, b int) int { return s.Nodes[a].Depth - s.Nodes[b].Depth })
}

// move returns a mention as it is after the edit, or nil. Of a split sentence, the
// part with its head has it.
func (e *edit) move(m mention) (moved mention) {
	field, heads := m.heads(e.before)
	nodes := m.nodes()
	if !m.inside() {
		moved = e.moveBrackets(m)
	} else {
		candidates := heads
		if heads == nil {
			candidates = nodes
		}
		if e.to[e.before.highest(candidates)] == Elsewhere {
			return nil
		}
		moved = e.movePieces(m)
	}
	if moved == nil {
		if m.inside() {
			e.say("the mention of entity %s on %s is gone", m[0].entity(), e.before.quote(nodes...))
		}
		return nil
	}
	if m.inside() && e.changesText(nodes) {
		e.say("the mention of entity %s on %s is now on %s", m[0].entity(), e.before.quote(nodes...), e.after.quote(moved.nodes()...))
	}
	if heads != nil {
		e.recount(moved, field, heads)
	}
	return moved
}

// changesText reports whether the edit has cut some nodes apart, or joined one to a word outside them.
func (e *edit) changesText(nodes []int) bool {
	return slices.ContainsFunc(nodes, func(i int) bool {
		p := e.to[i]
		return p == Elsewhere || p.here() && slices.ContainsFunc(e.from[p.First], func(j int) bool {
			_, within := slices.BinarySearch(nodes, j)
			return !within
		})
	})
}

// movePieces moves a mention that is all in the sentence. Pieces may vanish or run together.
func (e *edit) movePieces(m mention) (moved mention) {
	for _, p := range m {
		first, last, ok := e.extent(between(p.first, p.last))
		if n := len(moved); ok && n > 0 && first <= moved[n-1].last {
			moved[n-1].last = max(last, moved[n-1].last)
		} else if ok {
			moved = append(moved, &piece{fields: slices.Clone(p.fields), closer: p.closer, first: first, last: last})
		}
	}
	for k, p := range moved {
		if len(moved) == len(m) {
			break
		}
		if p.closer = p.entity(); len(moved) > 1 {
			p.closer += fmt.Sprintf("[%d/%d]", k+1, len(moved))
		}
		p.fields[p.id()] = p.closer
	}
	return moved
}

// moveBrackets moves what a sentence has of a mention that goes beyond it. No bracket may be lost.
func (e *edit) moveBrackets(m mention) (moved mention) {
	for _, p := range m {
		anchor := p.first
		if p.fields == nil {
			anchor = p.last
		}
		if e.to[anchor] == Elsewhere {
			continue
		}
		first, last, ok := e.extent(between(p.first, p.last))
		if !ok {
			first = min(p.first, len(e.after.Nodes)-1)
			last = first
		}
		if p.unclosed {
			last = len(e.after.Nodes) - 1
		}
		moved = append(moved, &piece{slices.Clone(p.fields), p.closer, first, last, p.unclosed})
	}
	return moved
}

// recount makes a field of a moved mention count to its old heads or, if they are gone, to its highest word.
func (e *edit) recount(m mention, field int, heads []int) {
	nodes := m.counted(e.after)
	var numbers []string
	for _, head := range heads {
		if k := slices.Index(nodes, e.to[head].Heir); k >= 0 {
			numbers = append(numbers, strconv.Itoa(k+1))
		}
	}
	if len(nodes) == 0 {
		numbers = []string{"1"}
	} else if numbers == nil {
		head := e.after.highest(nodes)
		numbers = []string{strconv.Itoa(slices.Index(nodes, head) + 1)}
		e.say("the mention of entity %s lost its head %s, and has %s instead", m[0].entity(), e.before.quote(heads...), e.after.quote(head))
	}
	for _, p := range m {
		if field < len(p.fields) && numberList.MatchString(p.fields[field]) {
			whole := p.closer == p.opener()
			if p.fields[field] = strings.Join(slices.Compact(numbers), ","); whole {
				p.closer = p.opener()
			}
			numbers = strings.Split(p.fields[field], ",")
		}
	}
}

func followMentions(e *edit, _ string) {
	var pieces []*piece
	seen := map[string]string{} // what each mention was before, by what it is now
	describe := func(m mention) string { return fmt.Sprint(m[0].entity(), m.nodes()) }
	for _, m := range e.before.mentions() {
		moved := e.move(m)
		if moved == nil {
			continue
		}
		if was, twice := seen[describe(moved)]; twice && was != describe(m) && m.inside() {
			e.say("two mentions of entity %s on %s are now one", m[0].entity(), e.after.quote(moved.nodes()...))
			continue
		}
		seen[describe(moved)], pieces = describe(m), append(pieces, moved...)
	}
	e.after.bracket(pieces)
}

// bracket writes pieces to the nodes, so that the outer ones open first and close last.
func (s *Sentence) bracket(pieces []*piece) {
	start := func(p *piece) int {
		if p.fields == nil {
			return -1
		}
		return p.first
	}
	slices.SortStableFunc(pieces, func(a, b *piece) int { return cmp.Or(start(a)-start(b), b.last-a.last) })
	opening, single, closing := make([]string, len(s.Nodes)), make([]string, len(s.Nodes)), make([]string, len(s.Nodes))
	for _, p := range pieces {
		if start(p) == p.last && !p.unclosed {
			single[p.first] += "(" + p.opener() + ")"
			continue
		}
		if p.fields != nil {
			opening[p.first] += "(" + p.opener()
		}
		if !p.unclosed {
			closing[p.last] = p.closer + ")" + closing[p.last]
		}
	}
	for i, row := range s.Nodes {
		if row.Values[entity] = single[i] + closing[i]; opening[i] != "" {
			row.Values[entity] = closing[i] + opening[i] + single[i]
		}
	}
}

func mentionUnits(s *Sentence, _ string) (units []string) {
	for _, m := range s.mentions() {
		units = append(units, fmt.Sprint(m[0].opener(), m[0].closer, m.nodes(), m.inside()))
	}
	return units
}

// anaphor returns the mention that opens at a node and that a link such as "e1<e5:part" speaks of, or nil.
func anaphor(mentions []mention, node int, link string) mention {
	_, id, _ := strings.Cut(link, "<")
	id, _, _ = strings.Cut(id, ":")
	for _, m := range mentions {
		if m[0].fields != nil && m[0].first == node && m[0].entity() == id {
			return m
		}
	}
	return nil
}

// followLinks keeps links between entities on the first word of their anaphor.
func followLinks(e *edit, name string) {
	mentions := e.before.mentions()
	for i, row := range e.before.Nodes {
		for _, link := range row.items(name, ",") {
			at, nodes := e.to[i].First, []int{i}
			if m := anaphor(mentions, i, link); m != nil {
				at, nodes = -1, m.nodes()
				if moved := e.move(m); moved != nil {
					at = moved[0].first
				}
			}
			if at >= 0 {
				e.after.Nodes[at].add(name, ",", link)
			} else if !slices.ContainsFunc(nodes, func(i int) bool { return e.to[i] == Elsewhere }) {
				e.say("%s=%.40s is gone", name, link)
			}
		}
	}
}

func linkUnits(s *Sentence, name string) (units []string) {
	mentions := s.mentions()
	for i, row := range s.Nodes {
		for _, link := range row.items(name, ",") {
			units = append(units, fmt.Sprint(link, i, anaphor(mentions, i, link) != nil))
		}
	}
	return units
}
