package grew

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"rehang/corpus/internal/graph"
	"rehang/corpus/query"
)

// maxValue is the length in bytes of the longest value that a command may
// make, which stops a rule that doubles one for ever.
const maxValue = 64 << 10

// An expression is a value that a command gives to a feature or an edge.
type expression func(*firing) (string, error)

func constant(text string) expression { return func(*firing) (string, error) { return text, nil } }

// join makes one value of some.
func (f *firing) join(pieces ...string) (text string, _ error) {
	for _, piece := range pieces {
		if piece != graph.Blank {
			text += piece
		}
	}
	f.Graph.Effort += len(text)
	if len(text) > maxValue {
		return "", errEndless
	}
	return cmp.Or(text, graph.Blank), nil
}

func (c commandReader) expression() expression {
	pieces := []expression{c.piece()}
	for c.Eat("+") {
		pieces = append(pieces, c.piece())
	}
	return func(f *firing) (text string, _ error) {
		for _, piece := range pieces {
			more, err := piece(f)
			if err == nil {
				text, err = f.join(text, more)
			}
			if err != nil {
				return "", err
			}
		}
		return text, nil
	}
}

// text reads a string, or a word that may hold the signs of labels.
func (c commandReader) text() string {
	pos, text := c.Skip(), ""
	if c.Eat(`"`) {
		text = c.Quoted()
	} else {
		text = c.Word("a value", ":@$/.").Text
	}
	if strings.ContainsFunc(text, unicode.IsControl) || strings.Contains(text, graph.Blank) {
		c.FailAt(pos, "a value cannot hold a tab or another control character")
	}
	c.grammar.enhanced = c.grammar.enhanced || graph.IsEnhanced(text) || text == graph.EmptyForm
	return norm.NFC.String(text)
}

func (c commandReader) piece() expression {
	t, ok := c.rule.Operand()
	if !ok {
		return constant(c.text())
	}
	get := c.reader(t)
	from, to := c.slice()
	return func(f *firing) (string, error) {
		text := get(f)
		if text == "" {
			return "", fmt.Errorf("%s has no %s; ask for it in the pattern", t.Owner.Text, t.Feature.Text)
		}
		if from == 0 && to == maxValue || text == graph.Blank {
			return text, nil
		}
		runes := []rune(text)
		start, end := clampIndex(from, len(runes)), clampIndex(to, len(runes))
		return string(runes[start:max(start, end)]), nil
	}
}

// reader returns a term's value as the commands so far have left it.
func (c commandReader) reader(t query.Term) func(*firing) string {
	get, ofLexicon := c.rule.Value(t)
	if !ofLexicon {
		return func(f *firing) string { return get(&f.Matcher) }
	}
	i := len(c.rule.lookups)
	c.rule.lookups = append(c.rule.lookups, get)
	return func(f *firing) string { return f.looked[i] }
}

// slice reads the bounds in "[from:to]", if that comes next. As in Python they
// count characters, from the end if negative.
func (c commandReader) slice() (from, to int) {
	bound := func(unset int) int {
		n := c.AnyWord("")
		i, err := strconv.Atoi(n.Text)
		if n.Text == "" {
			return unset
		} else if err != nil {
			c.FailAt(n.Pos, "%q is not a whole number", n.Text)
		}
		return i
	}
	if !c.EatHere("[") {
		return 0, maxValue
	}
	from = bound(0)
	c.Want(":")
	to = bound(maxValue)
	c.Want("]")
	return from, to
}

func clampIndex(i, length int) int {
	if i < 0 {
		i += length
	}
	return min(max(i, 0), length)
}

// label reads a label, whole or by its features, and the "]->" after it.
func (c commandReader) label() expression {
	start := c.Skip()
	if text := c.text(); !c.Sees("=") {
		c.Want("]->")
		return constant(text)
	}
	c.Pos = start
	var names []string
	var values []expression
	c.List("]->", func() {
		feature := c.Word("a feature", "")
		if feature.Text == graph.Whole {
			c.FailAt(feature.Pos, "to copy a label, write add_edge f: X -> Y; f.label = e.label")
		}
		c.Want("=")
		c.grammar.enhanced = c.grammar.enhanced || feature.Text == "enhanced"
		names, values = append(names, feature.Text), append(values, c.expression())
	})
	labels := graph.Labels(c.grammar.Parts)
	return func(f *firing) (label string, _ error) {
		for i, value := range values {
			text, err := value(f)
			if err == nil && text != graph.Blank {
				label, err = labels.With(label, names[i], text)
			}
			if err != nil {
				return "", err
			}
		}
		return label, nil
	}
}
