package tui

import (
	"bytes"
	"flag"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"rehang/conllu"
	"rehang/editor"
	"rehang/internal/files"
	"rehang/internal/sample"
	"rehang/internal/testenv"
	"rehang/parser"
)

var (
	englishModel = flag.String("english", "", "a model to use instead of training the quick preset on EWT")
	latinModel   = flag.String("latin", "", "a model to use instead of training the quick preset on Latin")
)

// An annotator knows the right tree, and corrects a sentence to it. It reads
// the screen's text and presses keys, and has no other access to the editor.
type annotator struct {
	d     *driver
	jumps bool // it knows g, and not only Tab and the arrows
	gold  *conllu.Sentence

	moves, fixes int // keys pressed
	hinted       bool

	// What it has read.
	cursor int
	rows   map[int]seenRow // those scrolled away too
	shown  []int
	panel  []string
}

type seenRow struct {
	sign, label string
	head        int
}

var (
	rowPattern    = regexp.MustCompile(`^([▸↑↓ ]) *(\d+) (.)`)
	optionPattern = regexp.MustCompile(`^([1-9])[ •] *(?:<?\d+% )?(\S+)(?: of (\d+) |$)`)
	labelPattern  = regexp.MustCompile(`^(▸| ) ([1-9 ]) +(?:<?\d+% +)?([a-z]\S*)`)
	headPattern   = regexp.MustCompile(`^([a-zA-Z]) +(?:<?\d+% +)?\S+(?: of (\d+) |$)`)
)

func (a *annotator) look() {
	lines := strings.Split(ansi.Strip(a.d.View().Content), "\n")
	rule := slices.IndexFunc(lines, func(l string) bool { return strings.HasPrefix(l, "──") })
	split := slices.Index([]rune(lines[rule]), '┬')
	titles := lines[rule+1]
	column := func(title string) int {
		before, _, _ := strings.Cut(titles, title)
		return len([]rune(before))
	}
	label, head := column("DEPREL"), column("HEAD")
	a.shown, a.panel = nil, nil
	for _, l := range lines[rule+1:] {
		cells := []rune(l)
		if len(cells) <= split {
			continue
		}
		a.panel = append(a.panel, string(cells[min(split+2, len(cells)):]))
		if m := rowPattern.FindStringSubmatch(l); m != nil {
			id, _ := strconv.Atoi(m[2])
			h, _ := strconv.Atoi(strings.Fields(string(cells[head:]))[0])
			a.rows[id], a.shown = seenRow{m[3], strings.TrimSpace(string(cells[label:head])), h}, append(a.shown, id)
			if m[1] == "▸" {
				a.cursor = id
			}
		}
	}
}

func (a *annotator) press(count *int, keys string) {
	for _, key := range decodeKeys(keys) {
		a.d.Update(key)
		a.d.until(func() bool { return len(a.d.held) == 0 && !a.d.Saver.Waiting() })
		*count++
	}
	a.hinted = false
	a.look()
}

func (a *annotator) wrong(id int) bool {
	row, seen := a.rows[id]
	return seen && (row.head != a.gold.Word(id).Head || row.label != a.gold.Word(id).Deprel)
}

// correct works through the open sentence and finishes it.
func (a *annotator) correct(gold *conllu.Sentence) {
	a.gold, a.rows = gold, make(map[int]seenRow)
	a.look()
	for tries := 0; ; tries++ {
		var wrong []int
		for id := 1; id <= len(gold.Words); id++ {
			if a.wrong(id) {
				wrong = append(wrong, id)
			}
		}
		if tries > 4*len(gold.Words) { // corrections are undoing each other: work from the root down
			wrong = slices.DeleteFunc(wrong, func(id int) bool {
				return slices.ContainsFunc(a.shown, func(top int) bool { return a.wrong(top) && gold.Dominates(top, id) })
			})
		}
		switch {
		case slices.Contains(wrong, a.cursor):
			a.fix()
		case len(wrong) > 0:
			a.approach(wrong)
		case len(a.rows) < len(gold.Words):
			a.page()
		default:
			if a.hinted {
				a.press(&a.fixes, "<enter>")
			}
			return
		}
	}
}

// page scrolls towards the words that it has not read.
func (a *annotator) page() {
	id := 1
	for _, seen := a.rows[id]; seen; _, seen = a.rows[id] {
		id++
	}
	if id > a.cursor {
		a.press(&a.moves, "<pgdown>")
	} else {
		a.press(&a.moves, "\x1b[5~")
	}
}

// tabs returns the words that Tab would visit, as far as the screen tells.
func (a *annotator) tabs(by int) []int {
	var marked []int
	n := len(a.gold.Words)
	for i := 1; i < n; i++ {
		id := ((a.cursor-1+by*i)%n+n)%n + 1
		if !slices.Contains(a.shown, id) {
			break
		}
		if a.rows[id].sign != " " {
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
	if !a.jumps || len(best) <= 2 {
		a.press(&a.moves, strings.Join(best, ""))
		return
	}
	a.press(&a.moves, "g")
	a.point(&a.moves, target)
}

// point chooses a word, or the root, by the letter beside it or else by its number.
func (a *annotator) point(count *int, id int) {
	letter := ""
	if sign := a.rows[id].sign; slices.Contains(a.shown, id) && strings.Contains(hintLetters, sign) {
		letter = sign
	}
	for _, l := range a.panel {
		if m := headPattern.FindStringSubmatch(l); m != nil && count == &a.fixes && m[2] == strconv.Itoa(id) {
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

// fix corrects the word under the cursor.
func (a *annotator) fix() {
	want := a.gold.Word(a.cursor)
	rightHead := ""
	for _, l := range a.panel[1:10] {
		if m := optionPattern.FindStringSubmatch(l); m != nil && (m[3] == strconv.Itoa(want.Head) || m[3] == "" && want.Head == 0) {
			rightHead = m[1]
			if m[2] == want.Deprel {
				a.press(&a.fixes, m[1])
				return
			}
		}
	}
	switch {
	case a.rows[a.cursor].head == want.Head:
		a.relabel(want.Deprel)
	case rightHead != "":
		a.press(&a.fixes, rightHead)
	case want.Head == 0:
		a.press(&a.fixes, "0")
	default:
		a.press(&a.fixes, "h")
		a.point(&a.fixes, want.Head)
	}
}

// relabel takes a label's digit if it has one, and otherwise types until it comes first.
func (a *annotator) relabel(label string) {
	a.press(&a.fixes, "l")
	for typed := 0; ; typed++ {
		for _, l := range a.panel {
			switch m := labelPattern.FindStringSubmatch(l); {
			case m == nil || m[3] != label:
			case m[1] == "▸":
				a.press(&a.fixes, "<enter>")
				return
			case m[2] != " ":
				a.press(&a.fixes, m[2])
				return
			}
		}
		a.press(&a.fixes, label[typed:typed+1])
	}
}

// simulate has an annotator correct parsed to gold, checks the file, and returns the keys per wrong word.
func simulate(tb testing.TB, parsed, gold []*conllu.Sentence, model *parser.Model, jumps bool) (moves, fixes float64) {
	var text bytes.Buffer
	wrong := 0
	for i, s := range parsed {
		s = &conllu.Sentence{Comments: s.Comments, Words: slices.Clone(s.Words), Tokens: s.Tokens}
		for j, w := range s.Words {
			s.Words[j].Deps = ""
			if w.Head != gold[i].Words[j].Head || w.Deprel != gold[i].Words[j].Deprel {
				wrong++
			}
		}
		text.WriteString(s.String())
	}
	d := editText(tb, text.String(), editor.Options{Model: func() (*parser.Model, string, error) { return model, "model", nil }})
	d.resize(200, 50)
	a := &annotator{d: d, jumps: jumps}
	for _, s := range gold {
		a.correct(s)
		d.keys("<enter>")
		if d.Message.Error { // the gold heads and the parser's tags may break a rule together
			d.keys("<enter>")
		}
	}
	d.quitAndClose()
	for i, s := range must(files.ReadSentences(d.path)) {
		if !slices.EqualFunc(s.Words, gold[i].Words, func(a, b conllu.Word) bool { return a.Head == b.Head && a.Deprel == b.Deprel }) {
			tb.Fatalf("the annotator left\n%s", s)
		}
	}
	return float64(a.moves) / float64(wrong), float64(a.fixes) / float64(wrong)
}

func TestAnnotatorCorrectsTheSampleWithNoModel(t *testing.T) {
	if moves, fixes := simulate(t, sample.Second(), sample.Gold(), nil, true); fixes < 1 || moves+fixes > 5 {
		t.Errorf("%.2f keys to move and %.2f to fix, for each wrong word", moves, fixes)
	}
}

func modelFor(b *testing.B, path, train string) *parser.Model {
	if path != "" {
		return must(parser.Load(path))
	}
	corpus := parser.Corpus{Sentences: must(files.ReadSentences(testenv.Shared(b, train)))}
	return must(parser.Train(b.Context(), []parser.Corpus{corpus}, parser.Options{Preset: parser.Quick}))
}

// BenchmarkAnnotator reports the keys for each wrong word of a parser's output.
// The Enter that finishes a sentence is not counted.
func BenchmarkAnnotator(b *testing.B) {
	for _, c := range []struct{ name, model, train, dev string }{
		{"English", *englishModel, "data/ewt/train.conllu", "data/ewt/dev.conllu"},
		{"Latin", *latinModel, "data/ud/la_circse-train.conllu", "data/ud/la_circse-dev.conllu"},
	} {
		b.Run(c.name, func(b *testing.B) {
			model, dev := modelFor(b, c.model, c.train), testenv.Shared(b, c.dev)
			gold, parsed := must(files.ReadSentences(dev)), must(files.ReadSentences(dev))
			if err := model.Parse(b.Context(), parsed, parser.ParseOptions{}); err != nil {
				b.Fatal(err)
			}
			for _, jumps := range []bool{true, false} {
				b.Run(map[bool]string{true: "all keys", false: "without g"}[jumps], func(b *testing.B) {
					for b.Loop() {
						moves, fixes := simulate(b, parsed, gold, model, jumps)
						b.ReportMetric(moves+fixes, "keys/wrong")
						b.ReportMetric(moves, "moves/wrong")
					}
				})
			}
		})
	}
}
