package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"rehang/conllu"
	"rehang/editor"
	"rehang/internal/files"
	"rehang/internal/testenv"
)

func TestReboundKeysReachDispatchFooterAndHelp(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keys.toml")
	read := func(text string) (map[string][]string, error) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return ReadKeys(path, nil)
	}
	d := editText(t, soup, editor.Options{Keys: must(read(`label = ["h"]` + "\n" + `head = ["f2", "z"]`))})
	d.sees("f2 head h label")
	d.keys("jhvocative<enter>z7<enter>?")
	d.arcs("Maria/7/")
	d.sees("f2 choose a head")
	d.keys(" ")
	d.sees("f2 z Choose a head")
	for text, want := range map[string]string{
		`lable = ["x"]`:                 `no command "lable"`,
		`label = ["Ctrl-X"]`:            "is not a key",
		"\nlabel = x":                   "keys.toml:2:",
		"label = ['x']\nhead = ['x']\n": "given to both",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestColumnsStayStraightInEveryScript(t *testing.T) {
	forms := []string{"猫喝水", "ספרים", "ئۇيغۇر", "क्षत्रिय", "น้ำ", "e\u0301", "\u0301", "👩‍👩‍👧", "🇫🇮", "❤️", "\u200b", "می\u200cروم"}
	text := "root/X/0/root"
	for _, form := range forms {
		text += " " + form + "/NOUN/1/dep"
	}
	for _, method := range []ansi.Method{ansi.WcWidth, ansi.GraphemeWidth} {
		d := editText(t, tree("s", text), editor.Options{})
		if method == ansi.GraphemeWidth {
			d.Update(tea.ModeReportMsg{Mode: ansi.ModeUnicodeCore, Value: ansi.ModeReset})
		}
		for _, keys := range []string{"", "|"} {
			d.keys(keys)
			columns := make(map[int]int)
			for row := range strings.SplitSeq(ansi.Strip(d.View().Content), "\n") {
				if before, _, found := strings.Cut(row, "NOUN"); found {
					columns[method.StringWidth(before)]++
				}
			}
			if len(columns) != 1 {
				t.Errorf("the tags are in columns %v:\n%s", columns, ansi.Strip(d.View().Content))
			}
		}
	}
}

func TestControlSequencesAreShownAndNeverSent(t *testing.T) {
	const evil = "\x1b]0;owned\a\x1b[2J\u009b\u202e"
	s := must(conllu.Parse(cats))
	s.SetMeta("sent_id", evil)
	s.Words[0] = conllu.Word{Form: evil, Lemma: evil, UPOS: evil, Head: 2, Deprel: evil, Misc: evil}
	d := editText(t, s.String()+s.String(), editor.Options{})
	d.resize(200, 50)
	d.sees("␛]0;owned␇")
	for _, keys := range []string{"", "v", "h", "l", "w", "s", "o", "P", "K", "#", "H", "f", "<enter>"} {
		d.keys("<esc>" + keys)
		for _, part := range []string{"\x1b]", "\a", "\x1b[2J", "\u009b", "\u202e"} {
			if strings.Contains(d.View().Content, part) {
				t.Errorf("after %q the terminal is sent %q", keys, part)
			}
		}
	}
}

func TestTheLongestLatinSentenceIsUsableAt80x24(t *testing.T) {
	longest := &conllu.Sentence{}
	for _, s := range must(files.ReadSentences(testenv.Shared(t, "data/ud/la_circse-dev.conllu"), testenv.Shared(t, "data/ud/la_circse-train.conllu"))) {
		if len(s.Words) > len(longest.Words) {
			longest = s
		}
	}
	d := editText(t, longest.String(), editor.Options{})
	for i, w := range longest.Words {
		d.sees(fmt.Sprint(i+1), w.Form, w.UPOS+" "+w.Deprel)
		d.keys("j")
	}
}

// TestAnyKeysLeaveATree presses keys at random, on screens of any size.
func TestAnyKeysLeaveATree(t *testing.T) {
	keys := strings.Fields("<enter> <enter> <enter> <tab> <esc> <down> <down> <up> <ctrl+r> <bs> <end> " +
		"1 1 2 3 0 a h l u g f d s G J i D t _ E H w p F K v ? / o P ^ # n")
	text := soup + string(must(os.ReadFile(testenv.Input("empty-node-first.conllu"))))
	testenv.Check(t, func(r *rapid.T) {
		d := &driver{TB: t, path: filepath.Join(t.TempDir(), "a.conllu")}
		d.write(text)
		d.openFile(withModel(), nil)
		d.resize(rapid.IntRange(1, 130).Draw(r, "width"), rapid.IntRange(1, 40).Draw(r, "height"))
		for _, key := range rapid.SliceOfN(rapid.SampledFrom(append(keys, " ")), 30, 60).Draw(r, "keys") {
			d.keys(key)
			if err := d.Buffer.Sentence().CheckTree(); err != nil {
				r.Fatal(err)
			}
		}
		d.quitAndClose()
		if _, err := files.ReadSentences(d.path); err != nil {
			r.Fatal(err)
		}
	})
}

func TestHintLettersHideNoneOfTheText(t *testing.T) {
	d := editText(t, tree("s", "First/X/0/root"+strings.Repeat(" w/X/1/dep", 30)), editor.Options{})
	d.keys("<end>g")
	d.sees("[f]First [d]w", "[i]w …")
}

func TestATranslationIsShown(t *testing.T) {
	d := editText(t, "# text_de = Katzen jagen\n"+cats, editor.Options{})
	d.resize(120, 30)
	d.sees("Katzen jagen")
	d.lacks("# sent_id")
	d.keys("K")
	d.sees("# sent_id = cats")
}

func TestHelpOpensOnTheSignsAndFirstKeysOverAnything(t *testing.T) {
	for _, keys := range []string{"", "h", "l", "K"} {
		d := editText(t, soup, editor.Options{})
		d.keys(keys)
		before := d.screen()
		d.keys("?")
		d.sees("↑↓ move between words", "q quit; edits are saved", "? in doubt", "✓ finished")
		d.keys("D1<end>")
		d.sees("Close the page")
		d.keys("<esc>")
		if d.screen() != before {
			t.Errorf("after %q and the help, the screen is\n%s", keys, d.screen())
		}
		d.fileIs(soup)
	}
}

func TestEveryWordHasItsHintLetterBesideIt(t *testing.T) {
	var words string
	for i := range 24 {
		words += fmt.Sprintf("word%02d ", i+1)
	}
	d := editText(t, tagged("long", words), editor.Options{})
	for _, size := range [][2]int{{80, 24}, {100, 24}, {200, 50}} {
		d.resize(size[0], size[1])
		for range 2 { // in rows, and under arcs
			d.keys("g")
			for i := 1; i <= 24 && !d.tree.arcs; i++ {
				letter := d.asking.mode.(*pointer).letter(conllu.NodeID{Word: i})
				if !d.shows(fmt.Sprintf("[%s] word%02d", letter, i)) {
					d.sees(fmt.Sprintf("[%s]word%02d", letter, i))
				}
			}
			d.sees("[f]", "[d]")
			d.keys("<esc>v")
		}
	}
}
