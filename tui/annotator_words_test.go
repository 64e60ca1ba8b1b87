package tui

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"rehang/conllu"
	"rehang/tui/widget"
)

// This file has the annotator's work on tokens and on text prompts.

// A token is a stretch of the text, and its words.
type token struct {
	text  string // with no spaces
	first int
	forms []string
}

func tokensOf(s *conllu.Sentence) (tokens []token) {
	for id, w := range s.Surface() {
		t := token{text: strings.Join(strings.Fields(w.Form), ""), first: id.Word}
		for _, part := range s.Words[id.Word-1 : max(id.Word, id.Last)] {
			t.forms = append(t.forms, part.Form)
		}
		tokens = append(tokens, t)
	}
	return tokens
}

// fixTokens divides the text as the gold does, from left to right.
func (a *annotator) fixTokens() {
	for i, want := range tokensOf(a.gold) {
		for {
			tokens := tokensOf(a.d.Buffer.Sentence())
			have := tokens[i]
			if have.text == want.text && slices.Equal(have.forms, want.forms) {
				break
			}
			a.goTo(have.first)
			switch {
			case len(have.forms) > 1:
				a.dissolve(have)
			case a.takeSplit(want):
			case len(have.text) > len(want.text):
				a.split(lettersUpTo(a.d.Buffer.Node().Form, want.text))
			case len(have.text) < len(want.text) && len(tokens[i+1].forms) > 1:
				a.goTo(tokens[i+1].first)
				a.dissolve(tokens[i+1])
			case len(have.text) < len(want.text):
				a.press(onTokens, "J")
			default:
				a.makeToken(want)
			}
			clear(a.signs)
			a.look()
		}
	}
}

func (a *annotator) goTo(id int) {
	for a.cursor != id { // Tab stops short at a sign that has come since it looked
		a.approach([]int{id})
	}
}

// dissolve makes one word of the multiword token under the cursor.
func (a *annotator) dissolve(t token) {
	a.press(onTokens, "t1"+strings.Repeat("J", len(t.forms)-1))
	a.setForm(t.text)
}

func (a *annotator) setForm(form string) {
	if have := a.d.Buffer.Node().Form; have != form {
		a.press(onTokens, "w"+strings.Join(retype(have, form), "")+"<enter>")
	}
}

func (a *annotator) split(after int) {
	if after <= 9 {
		a.press(onTokens, "s"+strconv.Itoa(after))
	} else {
		a.press(onTokens, "s<pgdown>"+strings.Repeat("<up>", max(min(11, len(letters(a.d.Buffer.Node().Form))-1)-after, 0))+strings.Repeat("<down>", max(after-11, 0))+"<enter>")
	}
}

// makeToken gives the word under the cursor the words of a token with its text.
func (a *annotator) makeToken(t token) {
	last := len(t.forms) - 1
	for i, form := range t.forms[:last] {
		a.goTo(t.first + i)
		a.split(max(min(len(letters(form)), len(letters(a.d.Buffer.Node().Form))-last+i), 1))
	}
	if last > 0 {
		a.goTo(t.first)
		a.press(onTokens, "t"+strconv.Itoa(last))
	}
	for i, form := range t.forms {
		if a.d.Buffer.Sentence().Word(t.first+i).Form != form {
			a.goTo(t.first + i)
			a.setForm(form)
		}
	}
}

func letters(text string) (list []string) {
	for ; text != ""; text = text[len(list[len(list)-1]):] {
		list = append(list, widget.FirstLetter(text))
	}
	return list
}

// lettersUpTo returns how many letters of a form, with any spaces among them, spell a text that has none.
func lettersUpTo(form, text string) (n int) {
	for all := letters(form); text != "" && n < len(all); n++ {
		text = strings.TrimPrefix(text, all[n])
	}
	return n
}

func times(n int, key string) []string { return slices.Repeat([]string{key}, n) }

// rubOut returns the keys that delete some letters from their end.
func rubOut(letters []string) (keys []string) {
	for _, letter := range letters {
		for ; letter != ""; letter = strings.TrimSuffix(letter, widget.LastSign(letter)) {
			keys = append(keys, "<bs>")
		}
	}
	return keys
}

func shortest(ways ...[]string) []string {
	return slices.MinFunc(ways, func(a, b []string) int { return len(a) - len(b) })
}

// retype returns few keys that make one text of another, with the caret at its end.
func retype(have, want string) []string {
	from, to := letters(have), letters(want)
	front, back := 0, 0
	for front < min(len(from), len(to)) && from[front] == to[front] {
		front++
	}
	for front+back < min(len(from), len(to)) && from[len(from)-1-back] == to[len(to)-1-back] {
		back++
	}
	best := shortest(
		slices.Concat(rubOut(from[front:]), to[front:]),
		slices.Concat([]string{"<ctrl+u>"}, to),
		slices.Concat(times(back, "<left>"), rubOut(from[front:len(from)-back]), to[front:len(to)-back]),
		slices.Concat([]string{"<home>"}, times(front, "<right>"), times(len(from)-front-back, "<del>"), to[front:len(to)-back]),
	)
	// A mark between the parts of a compound goes in last.
	if at := strings.IndexFunc(want, unicode.IsPunct); at > 0 && len(want) < 60 && !strings.Contains(have, widget.FirstLetter(want[at:])) {
		mark := widget.FirstLetter(want[at:])
		keys := retype(have, want[:at]+want[at+len(mark):])
		best = shortest(best,
			slices.Concat(keys, []string{"<home>"}, times(len(letters(want[:at])), "<right>"), []string{mark}),
			slices.Concat(keys, toEnd(keys), times(len(letters(want[at:]))-1, "<left>"), []string{mark}))
	}
	return best
}

// toEnd returns the key, if one is needed, that brings the caret back after some keys.
func toEnd(keys []string) []string {
	if slices.Contains(keys, "<left>") || slices.Contains(keys, "<home>") {
		return []string{"<end>"}
	}
	return nil
}

// completions returns the text that each row of the open prompt would leave, as far as they are on the screen.
func (a *annotator) completions() (texts []string) {
	const inView = 20
	p := a.d.asking.mode.(*picker)
	for i := range min(p.rows(), inView) {
		texts = append(texts, p.complete(i))
	}
	return texts
}

func (a *annotator) typed() string { return a.d.asking.mode.(*picker).text() }

// answer fills the open prompt and accepts it.
func (a *annotator) answer(count purpose, want string) {
	a.press(count, strings.Join(a.keysFor(want), "")+"<enter>")
}

// keysFor returns the keys that fill the open prompt, from its text or from a completion.
func (a *annotator) keysFor(want string) []string {
	best := retype(a.typed(), want)
	if a.d.asking.mode.(*picker).input.Guessed && len(best) > 0 && !strings.HasPrefix(best[0], "<") {
		best = append([]string{"<end>"}, best...)
	}
	for i, text := range a.completions() {
		best = shortest(best, append(times(i+1, "<tab>"), retype(text, want)...))
	}
	return best
}
