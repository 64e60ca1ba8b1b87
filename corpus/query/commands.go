package query

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"rehang/conllu"
)

// A command changes a draft. After an error the match is not applied.
type command func(*draft) error

// maxValue is the length in bytes of the longest value that a command may
// make, which stops a rule that doubles one for ever.
const maxValue = 64 << 10

func (c *compiler) command() command {
	first := c.name(`a command or "}"`)
	if c.sees(".") {
		return c.assignment(c.term(first))
	}
	switch first.text {
	case "del_edge":
		return c.deleteEdge()
	case "add_edge":
		return c.addEdge()
	case "shift", "shift_in", "shift_out":
		return c.shift(first.text != "shift_out", first.text != "shift_in")
	case "del_feat":
		set := c.setter(c.term(c.name("a node or an edge")))
		return func(d *draft) error { return set(d, "") }
	case "add_node", "del_node", "unorder", "insert", "append_feats", "prepend_feats":
		c.unsupported(first.pos, first.text+"; rules change arcs and features, not the words themselves")
	}
	c.failAt(first.pos, "%s is not a command; there are add_edge, del_edge, shift, shift_in, shift_out, del_feat and X.feature = value", first.text)
	return nil
}

func (c *compiler) deleteEdge() command {
	first := c.name("an edge")
	if e := c.edgeIndex(first.text); e >= 0 {
		return func(d *draft) error {
			d.namedArc(e).gone = true
			return nil
		}
	}
	if !c.eat("-[") {
		c.failAt(first.pos, "%s is not an edge of the pattern; name one there, as in e: X -> Y", first.text)
	}
	head, label := c.node(first), c.newLabel()
	dep := c.node(c.name("a node"))
	return func(d *draft) error {
		text, err := label(d)
		d.open(d.match[dep])
		if i := slices.Index(d.arcs, arc{head: d.match[head], dep: d.match[dep], label: text}); i >= 0 {
			d.arcs[i].gone = true
		}
		return err
	}
}

func (c *compiler) addEdge() command {
	first, named := c.name("a node"), name{}
	if c.eat(":") {
		named, first = first, c.name("a node")
	}
	head, label := c.node(first), constant("")
	if c.eat("-[") {
		label = c.newLabel()
	} else {
		c.want("->")
		if named.text == "" {
			c.failAt(first.pos, "give the new edge a label, as in X -[obj]-> Y")
		}
	}
	dep, e := c.node(c.name("a node")), len(c.edges)
	if named.text != "" {
		c.declareEdge(named, head, dep)
	}
	return func(d *draft) error {
		text, err := label(d)
		d.open(d.match[dep])
		d.arcs = append(d.arcs, arc{head: d.match[head], dep: d.match[dep], label: text})
		if named.text != "" {
			d.named[e] = len(d.arcs) - 1
		}
		return err
	}
}

// newLabel reads a label, whole or by its parts, and the "]->" after it.
func (c *compiler) newLabel() expression {
	start := c.skip()
	text := c.labelText()
	if !c.sees("=") {
		c.want("]->")
		if strings.HasPrefix(text, "E:") {
			c.noEnhanced(start)
		}
		return constant(text)
	}
	parts := [...]expression{constant(""), constant(""), constant("")}
	for c.pos = start; !c.eat("]->"); c.eat(",") {
		feature := c.featureName()
		part := c.labelPart(feature)
		if part == wholeLabel {
			c.failAt(feature.pos, "to copy a label, write add_edge f: X -> Y; f.label = e.label")
		}
		c.want("=")
		parts[part] = c.expression()
	}
	return func(d *draft) (string, error) {
		var l label
		var errs [len(l)]error
		for i, part := range parts {
			l[i], errs[i] = part(d)
		}
		return l.String(), errors.Join(errs[:]...)
	}
}

func (c *compiler) labelText() string {
	if c.eat(`"`) {
		return c.quoted()
	}
	return c.word("a label", ":@").text
}

// shift moves the edges between a node and the words outside the pattern.
func (c *compiler) shift(in, out bool) command {
	from := c.node(c.name("a node"))
	var labels labelTest
	if c.eat("=[") {
		labels = c.labelTest()
		c.want("]=>")
	} else {
		c.want("==>")
	}
	to := c.node(c.name("a node"))
	return func(d *draft) error {
		d.open(d.match[from])
		d.open(d.match[to])
		for i := 0; out && i < len(d.s.Words); i++ {
			if d.s.Words[i].Head == d.match[from] {
				d.open(i + 1)
			}
		}
		for i := range d.arcs {
			switch a := &d.arcs[i]; {
			case out && a.head == d.match[from] && !slices.Contains(d.match, a.dep) && labels.accepts(a.label):
				a.head = d.match[to]
			case in && a.dep == d.match[from] && !slices.Contains(d.match, a.head) && labels.accepts(a.label):
				a.dep = d.match[to]
			}
		}
		return nil
	}
}

func (c *compiler) assignment(target term) command {
	set := c.setter(target)
	c.want("=")
	value := c.expression()
	return func(d *draft) error {
		text, err := value(d)
		if err != nil {
			return err
		}
		return set(d, text)
	}
}

// setter returns the function that sets a feature, or removes it given "".
func (c *compiler) setter(t term) func(*draft, string) error {
	if e := c.edgeIndex(t.owner.text); e >= 0 {
		if t.feature.text == "length" || t.feature.text == "delta" {
			c.failAt(t.feature.pos, "%s cannot be set", t.feature.text)
		}
		part := c.labelPart(t.feature)
		return func(d *draft, value string) error {
			a := d.namedArc(e)
			if part != wholeLabel {
				l := splitLabel(a.label)
				l[part] = value
				value = l.String()
			}
			a.label = value
			return nil
		}
	}
	if t.owner.text == metaOwner {
		c.unsupported(t.owner.pos, "changes to metadata")
	}
	node := c.node(t.owner)
	c.nodeFeature(t.feature) // refuses the names that Grew has given up
	column, isColumn := columns[t.feature.text]
	switch {
	case t.feature.text == "deprel" || t.feature.text == "deps":
		c.failAt(t.feature.pos, "to change a label, name its edge in the pattern and write e.label = ...")
	case t.feature.text == "__id__" || t.feature.text == "textform" || t.second.text != "":
		c.failAt(t.feature.pos, "%s cannot be set", t.feature.text)
	case isColumn:
		return func(d *draft, value string) error { return d.setColumn(d.match[node], column, value) }
	}
	a := attributeOf(t.feature.text)
	return func(d *draft, value string) error { return d.setAttribute(d.match[node], a, value) }
}

// An expression is the right side of an assignment.
type expression func(*draft) (string, error)

func constant(text string) expression { return func(*draft) (string, error) { return text, nil } }

func (c *compiler) expression() expression {
	pieces := []expression{c.piece()}
	for c.eat("+") {
		pieces = append(pieces, c.piece())
	}
	return func(d *draft) (text string, _ error) {
		for _, piece := range pieces {
			more, err := piece(d)
			if err != nil {
				return "", err
			}
			text += more
			if len(text) > maxValue {
				return "", errEndless
			}
		}
		return text, nil
	}
}

func (c *compiler) piece() expression {
	t, ok := c.operand()
	if !ok {
		pos, text := c.skip(), c.labelText()
		if strings.ContainsFunc(text, unicode.IsControl) {
			c.failAt(pos, "a value cannot hold a tab or another control character")
		}
		return constant(text)
	}
	get := c.reader(t)
	from, to := c.slice()
	return func(d *draft) (string, error) {
		text := get(d)
		if text == "" {
			return "", fmt.Errorf("%s has no %s; ask for it in the pattern", t.owner.text, t.feature.text)
		}
		if from == 0 && to == maxValue {
			return text, nil
		}
		runes := []rune(text)
		start, end := clampIndex(from, len(runes)), clampIndex(to, len(runes))
		return string(runes[start:max(start, end)]), nil
	}
}

// reader returns a term's value as the commands so far have left it.
func (c *compiler) reader(t term) func(*draft) string {
	if e := c.edgeIndex(t.owner.text); e >= 0 && t.feature.text != "length" && t.feature.text != "delta" {
		part := c.labelPart(t.feature)
		return func(d *draft) string { return partOf(d.namedArc(e).label, part) }
	}
	get := c.value(t).get
	return func(d *draft) string {
		st := newState(d.s)
		defer st.release()
		copy(st.ids[:], d.match)
		return get(st)
	}
}

// slice reads the bounds in "[from:to]", if that comes next. As in Python they
// count characters, from the end if negative.
func (c *compiler) slice() (from, to int) {
	bound := func(unset int) int {
		n := c.scanWord("")
		i, err := strconv.Atoi(n.text)
		if n.text == "" {
			return unset
		} else if err != nil {
			c.failAt(n.pos, "%q is not a whole number", n.text)
		}
		return i
	}
	if !c.eatHere("[") {
		return 0, maxValue
	}
	from = bound(0)
	c.want(":")
	to = bound(maxValue)
	c.want("]")
	return from, to
}

func clampIndex(i, length int) int {
	if i < 0 {
		i += length
	}
	return min(max(i, 0), length)
}

var errAnchor = errors.New("it would change the anchor above the root; ask in the pattern for a feature that words have, such as [upos]")

func (d *draft) setColumn(id int, column conllu.Column, value string) error {
	if id == 0 {
		return errAnchor
	}
	if d.s.Word(id).Get(column) == value {
		return nil
	}
	d.save(id)
	return d.s.Set(conllu.RowID{NodeID: conllu.NodeID{Word: id}}, column, value)
}

func (d *draft) setAttribute(id int, a attribute, value string) error {
	if id == 0 {
		return errAnchor
	}
	w := *d.s.Word(id)
	if a.get(&w) == value {
		return nil
	}
	if a.feats && (!a.misc || w.Feat(a.name) != "") {
		d.save(id)
		return d.s.Word(id).SetFeat(a.name, value)
	}
	if err := w.SetMisc(a.name, value); err != nil {
		return err
	}
	return d.setColumn(id, conllu.Misc, w.Misc)
}
