package attached

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// UCxn lists constructions on their anchor, and each element names that word, its
// construction and its role, and perhaps its words:
//
//	2  let  Cxn=Resultative
//	5  out  CxnElt=2:Resultative.ResultState@5-6
const construction, element = "Cxn", "CxnElt"

// copies name the word that an empty node repeats.
var copies = []string{"CopyOf", "CopiedFrom"}

// Referring lists the attributes whose values have IDs in them.
var Referring = append([]string{element}, copies...)

var elementWords = regexp.MustCompile(`@(\d+)-(\d+)$`)

// Renumber gives new IDs to a value of a [Referring] attribute. It leaves out
// the items for whose node to returns false.
func Renumber(value string, to func(id string) (string, bool)) string {
	var items []string
	for item := range strings.SplitSeq(value, ",") {
		id, _, _ := strings.Cut(item, ":")
		now, ok := to(id)
		if !ok {
			continue
		}
		item = now + item[len(id):]
		if m := elementWords.FindStringSubmatch(item); m != nil {
			first, hasFirst := to(m[1])
			last, hasLast := to(m[2])
			if item = strings.TrimSuffix(item, m[0]); hasFirst && hasLast {
				item += "@" + first + "-" + last
			}
		}
		items = append(items, item)
	}
	return strings.Join(items, ",")
}

func (s *Sentence) index(id string) int {
	return slices.IndexFunc(s.Nodes, func(row *Row) bool { return row.ID == id })
}

func followCopies(e *edit, name string) {
	for i, row := range e.before.Nodes {
		if value := row.Values[name]; value != "" && e.to[i].here() {
			e.after.Nodes[e.to[i].Heir].Values[name] = Renumber(value, func(id string) (string, bool) {
				original := e.before.index(id)
				if original < 0 { // as -1, for a word of another sentence
					return id, true
				}
				if p := e.to[original]; p.here() {
					return e.after.Nodes[p.Heir].ID, true
				}
				e.say("%s of %.40q is gone, with %s", name, row.Form, e.before.quote(original))
				return "", false
			})
		}
	}
}

// A construct is a construction on its anchor.
type construct struct {
	anchor int
	name   string
}

// constructs returns the list for each new node, and the name that each old construct has there.
// Those of one name on words that were joined are told apart by a number.
func (e *edit) constructs() (lists [][]string, renamed map[construct]string) {
	lists, renamed = make([][]string, len(e.after.Nodes)), map[construct]string{}
	for i, row := range e.before.Nodes {
		p := e.to[i]
		if !p.here() {
			continue
		}
		taken := lists[p.Heir]
		for _, name := range row.items(construction, ",") {
			now := name
			for n := 2; slices.Contains(taken, now) || now != name && slices.Contains(lists[p.Heir], now); n++ {
				stem, _, _ := strings.Cut(name, "#")
				now = stem + "#" + strconv.Itoa(n)
			}
			lists[p.Heir], renamed[construct{i, name}] = append(lists[p.Heir], now), now
		}
		if len(taken) > 0 {
			slices.Sort(lists[p.Heir])
		}
	}
	return lists, renamed
}

// cutElement returns the construct that an item of CxnElt is an element of, and the rest.
func (s *Sentence) cutElement(item string) (c construct, role string) {
	id, rest, _ := strings.Cut(item, ":")
	name, _, _ := strings.Cut(rest, ".")
	return construct{s.index(id), name}, rest[len(name):]
}

func followConstructions(e *edit, name string) {
	lists, renamed := e.constructs()
	if name == construction {
		for j, list := range lists {
			e.after.Nodes[j].Values[name] = strings.Join(list, ",")
		}
	}
	for i, row := range e.before.Nodes {
		for _, item := range row.items(name, ",") {
			if name == element {
				e.moveElement(i, item, renamed)
			} else if e.to[i] == Deleted {
				e.say("the construction %.60s is gone, with %.40q", item, row.Form)
			}
		}
	}
}

func (e *edit) moveElement(i int, item string, renamed map[construct]string) {
	c, role := e.before.cutElement(item)
	switch {
	case e.to[i] == Elsewhere, c.anchor >= 0 && e.to[c.anchor] == Deleted:
		return // said of the other part, or of the construction
	case e.to[i] == Deleted, c.anchor >= 0 && e.to[c.anchor] == Elsewhere:
		e.say("%s is no longer an element of %.60s", e.before.quote(i), c.name)
		return
	case c.anchor >= 0:
		if m := elementWords.FindStringSubmatch(role); m != nil {
			role = strings.TrimSuffix(role, m[0]) + e.wordRange(m[1], m[2])
		}
		if now, ok := renamed[c]; ok {
			c.name = now
		}
		item = e.after.Nodes[e.to[c.anchor].Heir].ID + ":" + c.name + role
	}
	e.after.Nodes[e.to[i].Heir].add(element, ",", item)
}

// wordRange returns "@first-last" for what the words between two IDs have become, or "".
func (e *edit) wordRange(from, to string) string {
	nodes := between(max(e.before.index(from), 0), e.before.index(to))
	first, last, ok := e.extent(slices.DeleteFunc(nodes, func(i int) bool { return e.before.Nodes[i].Empty }))
	if !ok {
		return ""
	}
	return "@" + e.after.Nodes[first].ID + "-" + e.after.Nodes[last].ID
}

// constructionUnits lists the elements whose anchor lacks their construction.
func constructionUnits(s *Sentence, _ string) (units []string) {
	for i, row := range s.Nodes {
		for _, item := range row.items(element, ",") {
			if c, _ := s.cutElement(item); c.anchor < 0 || !slices.Contains(s.Nodes[c.anchor].items(construction, ","), c.name) {
				units = append(units, fmt.Sprint(item, i))
			}
		}
	}
	return units
}
