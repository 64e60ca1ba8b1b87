package tui

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"rehang/conllu"
)

// An annotator knows the right analysis of a sentence, and gets there by pressing
// keys. It corrects only words that have been on the screen, takes only what the
// screen offers, and never tries a key to see what it would do.
type annotator struct {
	d       *driver
	jumps   bool // it knows g, and not only Tab and the arrows
	columns []conllu.Column
	gold    *conllu.Sentence

	keys     map[purpose]int // pressed
	patience int             // the keys that it will yet press in this sentence
	hinted   bool
	declined *conllu.Sentence // the last in which a had nothing to take

	// What it has read.
	cursor  int
	signs   map[int]string // of the words scrolled away too
	letters map[int]string
	shown   []int
	panel   []string
}

// A purpose is what a key was pressed for.
type purpose string

const (
	moving     purpose = "move"
	onArcs     purpose = "arc"
	onTokens   purpose = "token"
	onAnalyses purpose = "analysis"
	onLemmas   purpose = "lemma"
	onTags     purpose = "tag"
	onFeatures purpose = "feature"
	finishing  purpose = "finish"
)

var (
	rowPattern    = regexp.MustCompile(`^([▸↑↓ ]) *(\d+) (.)(?:[^\pL\pN[]*\[([a-zA-Z])\] )?`)
	optionPattern = regexp.MustCompile(`^([1-9])[ •] *(?:<?\d+% )?(\S+)(?: of (\d+) |$)`)
	labelPattern  = regexp.MustCompile(`^(▸| ) ([1-9 ]) +(?:<?\d+% +)?([a-zA-Z]\S*)`)
	headPattern   = regexp.MustCompile(`^\[([a-zA-Z])\] +(?:<?\d+% +)?\S+(?: of (\d+) |$)`)
)

func (a *annotator) look() {
	lines := strings.Split(ansi.Strip(a.d.View().Content), "\n")
	rule := slices.IndexFunc(lines, func(l string) bool { return strings.HasPrefix(l, "──") })
	split := slices.Index([]rune(lines[rule]), '┬')
	a.shown, a.panel, a.letters, a.cursor = nil, nil, make(map[int]string), a.d.Buffer.Cursor.Word
	for _, l := range lines[rule+1:] {
		if a.d.window.Measure(l) <= split {
			continue
		}
		a.panel = append(a.panel, strings.TrimRight(ansi.TruncateLeftWc(l, split+2, ""), " "))
		if m := rowPattern.FindStringSubmatch(l); m != nil {
			id, _ := strconv.Atoi(m[2])
			a.signs[id], a.letters[id], a.shown = m[3], m[4], append(a.shown, id)
		}
	}
}

func (a *annotator) press(count purpose, keys string) {
	if table, open := a.d.asking.mode.(*featureTable); open && count != onFeatures && keys != "" && (keys == "<enter>" || !table.yields(decodeKeys(keys)[0])) {
		a.press(onFeatures, "<esc>")
	}
	for _, key := range decodeKeys(keys) {
		a.d.Update(key)
		a.d.until(func() bool { return len(a.d.held) == 0 && !a.d.Saver.Waiting() && a.d.Buffer.Hints.Awaits == 0 })
		a.keys[count]++
		a.patience--
		if a.patience == 0 {
			a.d.Fatalf("it gets nowhere with\n%s\n%s", a.gold, a.d.screen())
		}
	}
	a.hinted = false
	a.look()
}

// differs reports whether a word is wrong in any of some columns, of those that are annotated.
func (a *annotator) differs(id int, columns ...conllu.Column) bool {
	have, want := a.d.Buffer.Sentence().Word(id), a.gold.Word(id)
	return slices.ContainsFunc(columns, func(c conllu.Column) bool { return slices.Contains(a.columns, c) && have.Get(c) != want.Get(c) })
}

func (a *annotator) wrongArc(id int) bool { return a.differs(id, conllu.Head, conllu.Deprel) }

// correct works through the open sentence and finishes it.
func (a *annotator) correct(gold *conllu.Sentence) {
	a.gold, a.signs, a.patience = gold, make(map[int]string), 200*len(gold.Words)
	a.look()
	a.fixTokens()
	for tries := 0; ; tries++ {
		var wrong []int
		for id := 1; id <= len(gold.Words); id++ {
			if _, seen := a.signs[id]; seen && a.differs(id, a.columns...) {
				wrong = append(wrong, id)
			}
		}
		if tries > 10*len(gold.Words) { // corrections are undoing each other: work from the root down
			wrong = slices.DeleteFunc(wrong, func(id int) bool {
				return slices.ContainsFunc(a.shown, func(top int) bool { return a.wrongArc(top) && gold.Dominates(top, id) })
			})
		}
		switch {
		case tries > 100*len(gold.Words):
			a.d.Fatalf("it gets nowhere with\n%s\n%s", gold, a.d.screen())
		case a.takeSuggestions():
		case slices.Contains(wrong, a.cursor) && a.wrongArc(a.cursor):
			a.fixArc()
		case slices.Contains(wrong, a.cursor):
			a.fixTags()
		case len(wrong) > 0:
			a.approach(wrong)
		case len(a.signs) < len(gold.Words):
			a.page()
		default:
			a.finish()
			return
		}
	}
}

// takeSuggestions presses a if the words with a star, or with no head, are several, and mostly wrong ones.
func (a *annotator) takeSuggestions() bool {
	if a.d.asking.mode != nil {
		return false
	}
	before, gain := a.d.Buffer.Sentence(), 0
	for _, id := range a.shown {
		switch {
		case a.signs[id] != "*" && before.Word(id).Head != conllu.NoHead:
		case a.differs(id, a.columns...):
			gain++
		default:
			gain -= 3
		}
	}
	if gain < 2 || a.declined == a.gold {
		return false
	}
	a.press(onArcs, "a")
	if a.d.Buffer.Sentence() == before {
		a.declined = a.gold
	}
	return true
}

func (a *annotator) finish() {
	if a.hinted {
		a.press(onArcs, "<enter>")
	}
	have := a.d.Buffer.Sentence()
	if !have.SameWords(a.gold) || len(have.Tokens) != len(a.gold.Tokens) {
		a.d.Fatalf("the annotator left\n%s", have)
	}
	b := a.d.Buffer
	for range 2 { // the gold itself may break a rule
		if !b.Finished() {
			a.press(finishing, "<enter>")
		}
	}
	if !b.Finished() {
		a.d.Fatalf("it cannot be finished:\n%s", a.d.screen())
	}
}

// page scrolls towards the words that it has not read.
func (a *annotator) page() {
	id := 1
	for _, seen := a.signs[id]; seen; _, seen = a.signs[id] {
		id++
	}
	if id > a.cursor {
		a.press(moving, "<pgdown>")
	} else {
		a.press(moving, "\x1b[5~")
	}
}

// tabs returns the words that Tab would visit, as far as the screen tells.
func (a *annotator) tabs(by int) []int {
	var marked []int
	n := len(a.d.Buffer.Marks)
	for i := 1; i < n; i++ {
		id := ((a.cursor-1+by*i)%n+n)%n + 1
		if !slices.Contains(a.shown, id) {
			break
		}
		if a.signs[id] != " " {
			marked = append(marked, id)
		}
	}
	return marked
}

// approach goes to the wrong word that takes fewest keys; of equals, the first.
func (a *annotator) approach(wrong []int) {
	var best []string
	target := wrong[0]
	for _, id := range wrong {
		for _, by := range []int{1, -1} {
			for n, from := range append([]int{a.cursor}, a.tabs(by)...) {
				path := slices.Repeat([]string{map[int]string{1: "<tab>", -1: "<shift+tab>"}[by]}, n)
				path = append(path, slices.Repeat([]string{"j"}, max(id-from, 0))...)
				path = append(path, slices.Repeat([]string{"k"}, max(from-id, 0))...)
				if best == nil || len(path) < len(best) {
					best, target = path, id
				}
			}
		}
	}
	if !a.jumps || len(best) <= 2 || len(best) == 3 && a.d.asking.mode != nil {
		a.press(moving, strings.Join(best, ""))
		return
	}
	a.press(moving, "g")
	a.point(moving, target)
}

// point chooses a word, or the root, by the letter beside it or else by its number.
func (a *annotator) point(count purpose, id int) {
	letter := a.letters[id]
	for _, l := range a.panel {
		if m := headPattern.FindStringSubmatch(l); m != nil && count == onArcs && m[2] == strconv.Itoa(id) {
			letter = m[1]
		}
	}
	if letter == "" {
		a.press(count, strconv.Itoa(id)+"<enter>")
		return
	}
	a.press(count, letter)
	a.hinted = true
}

// fixArc corrects the arc of the word under the cursor.
func (a *annotator) fixArc() {
	want := a.gold.Word(a.cursor)
	rightHead := ""
	for _, l := range a.panel[1:10] {
		if m := optionPattern.FindStringSubmatch(l); m != nil && (m[3] == strconv.Itoa(want.Head) || m[3] == "" && want.Head == 0) {
			rightHead = m[1]
			if m[2] == want.Deprel {
				a.press(onArcs, m[1])
				return
			}
		}
	}
	switch {
	case a.d.Buffer.Node().Head == want.Head:
		a.choose(onArcs, "l", want.Deprel)
	case rightHead != "":
		a.press(onArcs, rightHead)
	case want.Head == 0:
		a.press(onArcs, "0")
	default:
		a.press(onArcs, "h")
		a.point(onArcs, want.Head)
	}
}

// choose takes a label's or tag's digit if it has one, and otherwise types until it comes first.
func (a *annotator) choose(count purpose, key, label string) {
	a.press(count, key)
	for typed := 0; ; typed++ {
		for _, l := range a.panel {
			switch m := labelPattern.FindStringSubmatch(l); {
			case m == nil || m[3] != label:
			case m[1] == "▸":
				a.press(count, "<enter>")
				return
			case m[2] != " ":
				a.press(count, m[2])
				return
			}
		}
		if typed < len(label) {
			a.press(count, label[typed:typed+1])
		} else {
			a.press(count, "<pgdown>") // a new one comes last
		}
	}
}
