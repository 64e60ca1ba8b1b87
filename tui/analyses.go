package tui

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"rehang/conllu"
	"rehang/editor"
	"rehang/editor/advice"
	"rehang/parser"
	"rehang/tui/widget"
)

// This file shows and asks for lemmas and features.

// brief writes FEATS in few letters: "Gen Sing" for Case=Gen|Number=Sing.
func brief(feats string) string {
	var words []string
	for name, value := range conllu.Pairs(feats) {
		_, layer, _ := strings.Cut(name, "[")
		switch {
		case value == "Yes" || value == "":
			value = name
		case layer != "":
			value += "[" + layer
		}
		words = append(words, value)
	}
	return strings.Join(words, " ")
}

// changes shows the features of feats that are not in was, and then the names of those that it has lost.
func changes(feats, was string) (words []span) {
	for _, item := range advice.Items(feats) {
		if !slices.Contains(advice.Items(was), item) {
			words = append(words, span{item, widget.NotedCell})
		}
	}
	for name := range conllu.Pairs(was) {
		if _, kept := conllu.Lookup(feats, name); !kept {
			words = append(words, span{"-" + name, widget.NotedCell})
		}
	}
	return words
}

// taggingWords shows a tagging, in colour where it differs from a word's. With the
// same UPOS, only the features that change are named.
func taggingWords(t parser.Tagging, w *conllu.Word) []span {
	mark := func(text string, differs bool) span {
		if differs {
			return span{orBlank(text), widget.NotedCell}
		}
		return span{text, widget.FaintCell}
	}
	words := []span{mark(t.Lemma, t.Lemma != w.Lemma), mark(t.UPOS, t.UPOS != w.UPOS)}
	if t.UPOS == w.UPOS {
		return append(words, changes(t.Feats, w.Feats)...)
	}
	for _, item := range advice.Items(t.Feats) {
		words = append(words, mark(brief(item), !slices.Contains(advice.Items(w.Feats), item)))
	}
	return words
}

// analyses returns the word's present lemma, tag and features, and the analyses that one key takes.
func (p *panel) analyses(width int, clickable bool) (lines []line) {
	b := p.session.Buffer
	keys, analyses, w := p.keys.Named(analysisCommand).Keys(), b.Analyses(), b.Node()
	if len(analyses) == 0 {
		return nil
	}
	if present, _ := b.Hints.Taggings(b.Word()); b.Hints.HasMorphology() {
		text := strings.TrimSpace(w.Lemma + " " + cmp.Or(w.UPOS, "untagged") + " " + brief(w.Feats))
		lines = []line{newLine(span{"  " + percent(present.Prob) + " ", widget.FaintCell}, span{text, widget.BoldCell})}
	}
	for i, a := range analyses[:min(len(analyses), len(keys))] {
		taken := a.Split == nil && a.Lemma == w.Lemma && a.UPOS == w.UPOS && a.Feats == w.Feats
		lead, words := append(choiceLead(keys[i], taken), span{percent(a.Prob), widget.FaintCell}), taggingWords(a.Tagging, w)
		if a.Split != nil {
			words = []span{{"split:", widget.FaintCell}, {a.Split.String(), widget.NotedCell}}
		}
		for _, l := range flow(p.window, width, lead, words...) {
			if clickable {
				l.click = func() error { return b.TakeAnalysis(i + 1) }
			}
			lines = append(lines, l)
		}
	}
	lines[0].opensColumn = true
	return lines
}

// askLemma starts from the word's lemma, or else the likeliest. Until that is
// edited a digit takes another, and so it does after the mark that parts compounds.
func (q *questions) askLemma() error {
	b, index := q.session.Buffer, q.session.Searcher.Index
	start, likely := b.Lemmas()
	var shown []string
	p := &picker{prompt: "LEMMA of " + b.Node().Form, input: widget.Input{Before: start, Guessed: b.Node().Lemma == ""}, size: func() int { return len(shown) }}
	start = p.text()
	p.refresh = func() {
		typed := p.text()
		shown, p.digits = likely, !strings.ContainsFunc(b.Node().Form+typed, unicode.IsDigit)
		if typed == start {
			return
		}
		shown = index.Compounds(typed)
		if p.digits = len(shown) > 0; !p.digits {
			shown = slices.DeleteFunc(slices.Clone(likely), func(lemma string) bool { return lemma == typed || !strings.HasPrefix(lemma, typed) })
			shown = append(shown, slices.DeleteFunc(index.LemmasFrom(typed), func(lemma string) bool { return slices.Contains(shown, lemma) })...)
		}
	}
	p.row = func(i int) line { return newLine(span{shown[i], widget.PlainCell}) }
	p.complete = func(i int) string { return shown[i] }
	p.accept = func(int) error { return b.Set(conllu.Lemma, p.text()) }
	return q.ask(p)
}

// A featureTable is the mode in which each value of each feature has a letter, which sets
// or removes it. It stays for the next letter, and gives way to the keys that move on.
type featureTable struct {
	buffer  *editor.Buffer
	items   []string          // Name=Value, in UD's order
	letters map[string]string // by item
	likely  []parser.Choice   // whole FEATS
	set     []string          // the names of the features that have been set or removed here
}

func (q *questions) askFeatures() error {
	b := q.session.Buffer
	t := &featureTable{buffer: b, items: b.Hints.Features(b.Word(), b.Node().UPOS), likely: b.Hints.Bundles(b.Word(), b.Node().UPOS)}
	t.letters = lettersFor(b.Hints.Features(b.Word(), ""), t.items, advice.Items(b.Node().Feats))
	t.items = slices.SortedFunc(maps.Keys(t.letters), conllu.CompareFeats)
	q.mode = t
	return nil
}

// featureLetters are those that the table of features has to give.
const featureLetters = hintLetters + "JKQ"

// lettersFor gives letters to one tag's items. The commonest of all the corpus's have the
// same letter with every tag, so that the hand can learn it. If the letters run out, the
// rarest go without, but not those that the word has.
func lettersFor(all, items, present []string) map[string]string {
	const mostFixed = 32 // and the rest are left for each tag's own initials
	for i := len(items) - 1; len(items) > len(featureLetters) && i >= 0; i-- {
		if !slices.Contains(present, items[i]) {
			items = slices.Delete(items, i, i+1)
		}
	}
	letters := make(map[string]string)
	giveLetters(letters, all[:min(len(all), mostFixed)])
	maps.DeleteFunc(letters, func(item, _ string) bool { return !slices.Contains(items, item) })
	giveLetters(letters, items)
	return letters
}

// giveLetters gives a free letter to each item that has none: its value's first, or else another of its value's, or else any.
func giveLetters(letters map[string]string, items []string) {
	free := featureLetters
	for _, letter := range letters {
		free = strings.Replace(free, letter, "", 1)
	}
	for _, wanted := range []func(item string) string{
		func(item string) string {
			initial := widget.FirstLetter(brief(item))
			return strings.ToLower(initial) + strings.ToUpper(initial)
		},
		func(item string) string { return strings.ToLower(brief(item)) + strings.ToUpper(brief(item)) },
		func(string) string { return free },
	} {
		for _, item := range items {
			choices := wanted(item)
			if at := strings.IndexAny(choices, free); at >= 0 && letters[item] == "" {
				letters[item] = choices[at : at+1]
				free = strings.Replace(free, letters[item], "", 1)
			}
		}
	}
}

// bundles returns the other FEATS that the digits take: the likeliest with all that has been set here.
func (t *featureTable) bundles() (bundles []string) {
	w := t.buffer.Node()
	for _, c := range t.likely {
		other := conllu.Word{Feats: c.Name}
		if len(bundles) < editor.MaxAlternatives && c.Name != w.Feats && !slices.ContainsFunc(t.set, func(name string) bool { return other.Feat(name) != w.Feat(name) }) {
			bundles = append(bundles, c.Name)
		}
	}
	return bundles
}

func (t *featureTable) toggle(item string) error {
	name, _, _ := strings.Cut(item, "=")
	t.set = append(t.set, name)
	return t.buffer.ToggleFeature(item)
}

var featureKeys = func() widget.Keymap[func(*featureTable, *questions) error] {
	type action = func(*featureTable, *questions) error
	return widget.Keymap[action]{{Title: "In the table of features, where a letter sets or removes a value", Commands: []*widget.Command[action]{
		widget.Bind[action]("pick", "1 2 3 4 5 6 7 8 9", "whole", "Take those features whole", nil),
		widget.Bind("other", "=", "other", "Add a feature that the table lacks", (*featureTable).askOther),
		widget.Bind("close", "enter esc", "close", "Close the table; so do Tab, Space and the keys that move, which then move", func(_ *featureTable, q *questions) error { q.mode = nil; return nil }),
	}}}
}()

// yields reports whether a key is none of the table's, and so is the editor's.
func (*featureTable) yields(pressed tea.KeyPressMsg) bool {
	return featureKeys.Lookup(pressed) == nil && slices.Contains([]string{"", " ", "j", "k", "q"}, widget.Latin(pressed).Text)
}

func (t *featureTable) press(q *questions, pressed tea.KeyPressMsg) error {
	pressed = widget.Latin(pressed)
	digit, _ := strconv.Atoi(pressed.Text)
	if c := featureKeys.Lookup(pressed); c != nil && c.Action != nil {
		return c.Action(t, q)
	}
	if bundles := t.bundles(); digit > 0 && digit <= len(bundles) {
		return t.buffer.Set(conllu.Feats, bundles[digit-1])
	}
	if at := slices.IndexFunc(t.items, func(item string) bool { return t.letters[item] == pressed.Text }); at >= 0 {
		return t.toggle(t.items[at])
	}
	return errors.New("no feature has the key " + pressed.Text)
}

// askOther offers the features of every tag, and takes a new one too.
func (t *featureTable) askOther(q *questions) error {
	var choices []parser.Choice
	for _, item := range t.buffer.Hints.Features(t.buffer.Word(), "") {
		if t.letters[item] == "" {
			choices = append(choices, parser.Choice{Name: item})
		}
	}
	isNew := func(item string) bool { name, value, _ := strings.Cut(item, "="); return name != "" && value != "" }
	return q.askChoice("Feature, as Name=Value", choices, isNew, func(item string) error {
		if err := t.toggle(item); err != nil {
			return err
		}
		return q.askFeatures()
	})
}

func (*featureTable) takesText() bool { return false }

func (*featureTable) hints() []key.Binding {
	return slices.Concat([]key.Binding{described("letter", "set or remove")}, featureKeys.Hints("pick", "other"),
		[]key.Binding{described("tab ↑↓", "go on")}, featureKeys.Hints("close"))
}

// lines returns a row for each feature, and then the likeliest changes to them all.
func (t *featureTable) lines(w widget.Window, width, height int) []line {
	word, names := t.buffer.Node(), 0
	values := make(map[string][]span)
	var order []string
	for _, item := range t.items {
		name, value, _ := strings.Cut(item, "=")
		if values[name] == nil {
			order, names = append(order, name), max(names, min(w.Face.Width(name), width/3))
		}
		shown := span{value, widget.PlainCell}
		if word.Feat(name) == value {
			shown = span{value, widget.CurrentCell}
		}
		values[name] = append(values[name], span{t.letters[item] + glue, widget.AccentCell}, shown)
	}
	var table, whole []line
	for _, name := range order {
		table = append(table, flow(w, width, []span{{name + strings.Repeat(" ", max(names-w.Face.Width(name), 0)), widget.FaintCell}}, values[name]...)...)
	}
	if table == nil {
		table = wrap(w, width, span{}, "No feature is known for this tag yet. Press = to add one.", widget.FaintCell)
	}
	for i, feats := range t.bundles() {
		whole = append(whole, flow(w, width, []span{{strconv.Itoa(i + 1), widget.AccentCell}}, changes(feats, word.Feats)...)...)
	}
	return stack([][]line{table, whole}, height)
}
