package grew

import (
	"fmt"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/conllu/attached"
	"rehang/corpus/internal/graph"
	"rehang/corpus/internal/scan"
	"rehang/corpus/query"
)

// A firing is the commands of a rule at work on one match.
type firing struct {
	query.Matcher
	looked []string // the values of the rule's lookups
}

// A command changes the graph. After an error the match is not applied.
type command func(*firing) error

func (f *firing) run(r *rule) error {
	f.looked = f.looked[:0]
	for _, lookup := range r.lookups {
		f.looked = append(f.looked, lookup(&f.Matcher))
	}
	f.Graph.Effort += stepWork * len(r.commands)
	for _, command := range r.commands {
		if err := command(f); err != nil {
			return err
		}
	}
	return nil
}

// A commandReader compiles the commands of one rule.
type commandReader struct {
	*scan.Scanner
	rule    *rule
	grammar *grammar
}

func (c commandReader) command() command {
	first := c.Name(`a command or "}"`)
	if c.Sees(".") {
		set := c.setter(c.rule.Term(first))
		c.Want("=")
		value := c.expression()
		return func(f *firing) error {
			text, err := value(f)
			if err != nil {
				return err
			}
			return set(f, text)
		}
	}
	switch first.Text {
	case "del_edge":
		return c.deleteEdge()
	case "add_edge":
		return c.addEdge()
	case "shift", "shift_in", "shift_out":
		return c.shift(first.Text != "shift_out", first.Text != "shift_in")
	case "del_feat":
		set := c.setter(c.rule.Term(c.Name("a node or an edge")))
		return func(f *firing) error { return set(f, "") }
	case "add_node":
		return c.addNode()
	case "del_node":
		return onWord(c.node(), (*graph.Graph).DeleteNode)
	case "unorder":
		return onWord(c.node(), func(g *graph.Graph, n int) { g.Move(n, graph.Unordered) })
	case "insert":
		return c.place(c.node())
	case "append_feats", "prepend_feats":
		return c.copyFeatures(first.Text == "append_feats")
	}
	c.FailAt(first.Pos, "%s is not a command; there are X.feature = value, del_feat, add_edge, del_edge, shift, shift_in, shift_out, "+
		"add_node, del_node, unorder, insert, append_feats and prepend_feats", first.Text)
	return nil
}

func (c commandReader) node() int { return c.rule.Node(c.Name("a node")) }

// living fails if an earlier command has deleted one of some nodes.
func (f *firing) living(nodes ...int) error {
	for _, node := range nodes {
		if f.Graph.Place(f.Nodes[node]) == graph.Deleted {
			return fmt.Errorf("%s is used after del_node", f.Graph.Describe(f.Nodes[node]))
		}
	}
	return nil
}

// word is living for a node that must not be the anchor either.
func (f *firing) word(node int) error {
	if f.Nodes[node] == 0 {
		return graph.ErrAnchor
	}
	return f.living(node)
}

func onWord(node int, do func(*graph.Graph, int)) command {
	return func(f *firing) error {
		err := f.word(node)
		if err == nil {
			do(f.Graph, f.Nodes[node])
		}
		return err
	}
}

func (c commandReader) addNode() command {
	node := c.rule.NewNode(c.Name("a name for the new node"))
	place := func(*firing) error { return nil }
	if c.Sees(":") {
		place = c.place(node)
	}
	return func(f *firing) error {
		f.Nodes[node] = f.Graph.AddNode()
		return place(f)
	}
}

// place reads which node another is to stand before or after.
func (c commandReader) place(node int) command {
	side := c.EatAny(":<", ":>")
	if side == "" {
		c.Expected(`":<" or ":>"`)
	}
	beside := c.node()
	return func(f *firing) error {
		if err := f.word(node); err != nil {
			return err
		}
		g := f.Graph
		g.Move(f.Nodes[node], graph.Unordered)
		switch at := g.Place(f.Nodes[beside]); {
		case at < 0:
			return fmt.Errorf("%s has no place in the order, so nothing can stand beside it", g.Describe(f.Nodes[beside]))
		case side == ":>":
			g.Move(f.Nodes[node], at+1)
		case at == 0:
			return graph.ErrAnchor
		default:
			g.Move(f.Nodes[node], at)
		}
		return nil
	}
}

func (c commandReader) deleteEdge() command {
	first := c.Name("an edge")
	if e := c.rule.Edge(first); e >= 0 {
		return func(f *firing) error {
			f.Graph.DeleteEdge(f.Edges[e])
			return nil
		}
	}
	if !c.Eat("-[") {
		c.FailAt(first.Pos, "%s is not an edge of the pattern; name one there, as in e: X -> Y", first.Text)
	}
	head, label := c.rule.Node(first), c.label()
	dep := c.node()
	return func(f *firing) error {
		text, err := label(f)
		if e := f.Graph.FindEdge(graph.Edge{Head: f.Nodes[head], Dep: f.Nodes[dep], Label: text}); e > 0 {
			f.Graph.DeleteEdge(e)
		}
		return err
	}
}

func (c commandReader) addEdge() command {
	first, named := c.Name("a node"), scan.Name{}
	if c.Eat(":") {
		named, first = first, c.Name("a node")
	}
	head, label := c.rule.Node(first), constant("")
	if c.Eat("-[") {
		label = c.label()
	} else {
		c.Want("->")
		if named.Text == "" {
			c.FailAt(first.Pos, "give the new edge a label, as in X -[obj]-> Y")
		}
	}
	dep, e := c.node(), -1
	if named.Text != "" {
		e = c.rule.NewEdge(named, head, dep)
	}
	return func(f *firing) error {
		text, err := label(f)
		if err != nil {
			return err
		}
		if err := f.living(head, dep); err != nil {
			return err
		}
		if added := f.Graph.AddEdge(f.Nodes[head], f.Nodes[dep], text); e >= 0 {
			f.Edges[e] = added
		}
		return nil
	}
}

// arrow reads "==>", or calls test for what is in "=[...]=>".
func (c commandReader) arrow(test func() func(string) bool) (accepts func(string) bool) {
	if !c.Eat("=[") {
		c.Want("==>")
		return nil
	}
	accepts = test()
	c.Want("]=>")
	return accepts
}

// shift moves the edges between a node and those that the rule has no name for.
func (c commandReader) shift(in, out bool) command {
	from, accepts := c.node(), c.arrow(c.rule.LabelTest)
	to, named := c.node(), c.rule.Declared()
	return func(f *firing) error {
		if err := f.living(from, to); err != nil || f.Nodes[from] == f.Nodes[to] {
			return err
		}
		g := f.Graph
		moves := func(e, far int) bool {
			g.Effort++
			return !slices.Contains(f.Nodes[:named], far) && (accepts == nil || accepts(g.Edge(e).Label))
		}
		for e := g.FirstOut(f.Nodes[from]); out && e > 0; {
			edge, next := g.Edge(e), g.NextOut(e)
			if edge.Head = f.Nodes[to]; moves(e, edge.Dep) {
				g.SetEdge(e, edge)
			}
			e = next
		}
		for e := g.FirstIn(f.Nodes[from]); in && e > 0; {
			edge, next := g.Edge(e), g.NextIn(e)
			if edge.Dep = f.Nodes[to]; moves(e, edge.Head) {
				g.SetEdge(e, edge)
			}
			e = next
		}
		return nil
	}
}

// copyFeatures gives one node the attributes of another, after or before its own
// values. Those that are about a word's place, such as SpaceAfter, are left to the
// edits, unless they are asked for by name.
func (c commandReader) copyFeatures(after bool) command {
	separator := ""
	if c.Sees(`"`) {
		separator = c.text()
	}
	from, accepts := c.node(), c.arrow(c.rule.ValueTest)
	to := c.node()
	wanted := func(name string) bool {
		if accepts == nil {
			return name != "wordform" && name != "textform" && !isPositional(name)
		}
		return accepts(strings.TrimSuffix(strings.Replace(name, "[", "__", 1), "]"))
	}
	return func(f *firing) error {
		if err := f.word(to); err != nil || f.Nodes[from] == 0 {
			return err
		}
		source := *f.Graph.Word(f.Nodes[from])
		for i, column := range []string{source.Feats, source.Misc} {
			for name, value := range conllu.Pairs(column) {
				if name == "" || value == "" || !wanted(name) {
					continue
				}
				a := graph.Attribute{Name: name, Feats: i == 0, Misc: i == 1}
				pieces := []string{a.Get(f.Graph.Word(f.Nodes[to])), separator, value}
				if pieces[0] == "" {
					pieces[1] = ""
				} else if !after {
					slices.Reverse(pieces)
				}
				text, err := f.join(pieces...)
				if err == nil {
					err = f.Graph.SetAttribute(f.Nodes[to], a, text)
				}
				if err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// isPositional reports whether an attribute is about a word's place, and not about the word.
func isPositional(name string) bool {
	kind := graph.KindOf(name)
	return conllu.FollowsEdits(name) && kind != attached.Text && kind != attached.Plain
}

// setter returns the function that sets a feature, or removes it given "".
func (c commandReader) setter(t query.Term) func(*firing, string) error {
	feature, e := t.Feature.Text, c.rule.Edge(t.Owner)
	switch {
	case !t.IsSettable() || e >= 0 && slices.Contains([]string{"length", "delta", "__id__"}, feature):
		c.FailAt(t.Feature.Pos, "%s cannot be set", feature)
	case t.IsMeta() && (feature == "global.columns" || strings.ContainsAny(feature, "=\r") || strings.TrimSpace(feature) != feature):
		c.FailAt(t.Feature.Pos, "the comment %q cannot be set", feature)
	case t.IsMeta():
		return func(f *firing, value string) error {
			f.Graph.SetMeta(feature, value)
			return nil
		}
	case e >= 0:
		return c.labelSetter(e, feature)
	}
	node, set := c.rule.Node(t.Owner), graph.SetterOf(feature, c.grammar.Feats)
	c.rule.Value(t) // for its remarks on the name
	if feature == "deprel" || feature == "deps" {
		c.FailAt(t.Feature.Pos, "to change a label, name its edge in the pattern and write e.label = ...")
	} else if set == nil {
		c.FailAt(t.Feature.Pos, "%s cannot be set", feature)
	}
	if a, ok := graph.AttributeOf(feature); ok && c.Sees("=") && a.Feats && !a.InFeats && !slices.Contains(c.grammar.Feats, a.Name) && !conllu.FollowsEdits(a.Name) {
		c.grammar.Unplaced = append(c.grammar.Unplaced, a.Name)
	}
	return func(f *firing, value string) error {
		if err := f.living(node); err != nil {
			return err
		}
		return set(f.Graph, f.Nodes[node], value)
	}
}

func (c commandReader) labelSetter(e int, feature string) func(*firing, string) error {
	labels := graph.Labels(c.grammar.Parts)
	c.grammar.enhanced = c.grammar.enhanced || feature == "enhanced"
	return func(f *firing, value string) (err error) {
		edge := f.Graph.Edge(f.Edges[e])
		if value == graph.Blank {
			value = ""
		}
		if edge.Label, err = labels.With(edge.Label, feature, value); err == nil {
			f.Graph.SetEdge(f.Edges[e], edge)
		}
		return err
	}
}
