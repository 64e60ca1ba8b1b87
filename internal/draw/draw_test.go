package draw

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rehang/conllu"
	"rehang/internal/testenv"
)

func sentence(forms string, heads ...int) *conllu.Sentence {
	s := new(conllu.Sentence)
	for i, form := range strings.Fields(forms) {
		s.Words = append(s.Words, conllu.Word{Form: form, Head: heads[i], Deprel: "dep"})
	}
	return s
}

func ExamplePrint() {
	fmt.Printf("%s", Print(sentence("magna cum laude vicit", 3, 3, 4, 0), PrintOptions{Arcs: true}))
	fmt.Printf("%s", Print(sentence("a hearing is on it", 2, 3, 0, 5, 2), PrintOptions{}))
	// Output:
	// # text = magna cum laude vicit
	//  ╭─────┬──╮╭────╮
	//  ▼     ▼  │▼    │●
	// magna cum laude vicit
	//
	// dep   dep dep   dep
	//
	// # text = a hearing is on it
	// 1    ╭──► a          dep
	// 2  ╭►├─── hearing    dep
	// 3 ●╰─┼─── is         dep
	// 4    │ ╭► on         dep
	// 5    ╰►╰─ it         dep
}

// TestRowsCanBeReadBack follows each arrow to its head, as a reader would.
func TestRowsCanBeReadBack(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 14).Draw(t, "words")
		order, heads := make([]int, n), make([]int, n)
		for i := range order {
			order[i] = i + 1
		}
		order = rapid.Permutation(order).Draw(t, "order")
		for i, id := range order[1:] {
			heads[id-1] = order[rapid.IntRange(0, i).Draw(t, "head")]
		}
		rows := NewRows(Nodes(sentence(strings.Repeat("w ", n), heads...)))
		g := NewGrid(rows.Width(100), n, Typeface{})
		rows.Draw(g, 0, Loose, Pen{})
		at := func(x, y int) string { return g.row(y)[x].text }
		arrow := func(y int) int {
			return slices.IndexFunc(g.row(y), func(c cell) bool { return c.text == "►" || c.text == "●" })
		}
		for y, want := range heads {
			x, got := arrow(y), 0
			if at(x, y) == "►" {
				for x--; at(x, y) == "─" || at(x, y) == "┼"; {
					x--
				}
				top := y
				for at(x, top) != "╭" {
					top--
				}
				for got = top; at(x, got) == "│" || at(x, got) == "┼" || arrow(got) > x; {
					got++
				}
				got++
			}
			if got != want {
				t.Fatalf("word %d seems to hang from %d, not %d:\n%s", y+1, got, want, g)
			}
		}
	})
}

func TestWhatIsNotATreeIsDrawn(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		heads := rapid.SliceOfN(rapid.IntRange(conllu.NoHead, 5), 5, 5).Draw(t, "heads")
		s := sentence("v w x y z", heads...)
		for _, drawn := range []string{textRows(s, Typeface{}, nil).String(), textArcs(s, Typeface{}, nil).String(), string(SVG(s).body), string(TikZ(s))} {
			if !strings.Contains(drawn, "z") {
				t.Fatalf("the last word is missing:\n%s", drawn)
			}
		}
	})
}

func TestTextStaysText(t *testing.T) {
	s := sentence(`<script>&"]]> \input{x}$%& `+"\x1b[2J\uffff", 0, 1, 1)
	s.SetMeta("sent_id", "\r--><")
	var svg bytes.Buffer
	image, tikz := NewImage(), string(TikZ(s))
	if err := errors.Join(image.Add(SVG(s)), image.Finish(&svg)); err != nil {
		t.Fatal(err)
	}
	var texts []string
	for d := xml.NewDecoder(&svg); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
	if !slices.Contains(texts, `<script>&"]]>`) || !slices.Contains(texts, "␛[2J<U+FFFF>") {
		t.Errorf("the SVG has the texts %q", texts)
	}
	if want := `{\symbol{92}input\symbol{123}x\symbol{125}\symbol{36}\symbol{37}\symbol{38}}`; !strings.Contains(tikz, want) {
		t.Errorf("no %s in\n%s", want, tikz)
	}
}

func TestGridKeepsWideCharactersWhole(t *testing.T) {
	g := NewGrid(5, 3, Typeface{})
	g.Text(0, 0, "猫喝水", Style{})
	g.Text(0, 1, "猫喝", Style{})
	g.Text(1, 1, "ab", Style{})
	g.Fit(0, 2, 4, "猫喝水", Style{})
	if got, want := g.String(), "猫喝\n ab\n猫…"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReorderReversesOnlyRightToLeftText(t *testing.T) {
	for text, want := range map[string]string{"abc": "abc", "אבג": "גבא", "obj of אב 12": "obj of 12 בא", "אָב(ג)": "(ג)באָ", "אב 12 גד": "דג 12 בא"} {
		g := NewGrid(20, 1, Typeface{Reorder: true})
		g.Text(0, 0, text, Style{})
		if g.String() != want {
			t.Errorf("%q is drawn as %q, want %q", text, g, want)
		}
	}
}

func TestAnEnormousWordDoesNotWidenEveryRow(t *testing.T) {
	const words = 1000
	s := sentence(strings.Repeat("x", 1<<20)+strings.Repeat(" w", words-1), append([]int{0}, slices.Repeat([]int{1}, words-1)...)...)
	for _, g := range []Grid{textRows(s, Typeface{}, nil), textArcs(s, Typeface{}, nil)} {
		if g.W*g.H > 1<<20 || !strings.Contains(g.String(), "xx…") {
			t.Errorf("it takes %d by %d cells", g.W, g.H)
		}
	}
}

func TestTeXFormsNoLigatureAndGetsNoControlCharacter(t *testing.T) {
	for text, want := range map[string]string{"---": `-\/-\/-`, "a-b's": "a-b's", "!`": "!\\/`", "\x1b": `\symbol{60}U+001B\symbol{62}`} {
		if got := tex(text); got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

func TestAnAttributeStandsUnderItsWordAsText(t *testing.T) {
	s := &conllu.Sentence{Words: []conllu.Word{{Form: "na", Deprel: "root", Misc: "Gloss=<b>&$"}}}
	for want, drawn := range map[string][]byte{
		">&lt;b&gt;&amp;$</text>":                           SVG(s, "Gloss").body,
		`\symbol{60}b\symbol{62}\symbol{38}\symbol{36}} \\`: TikZ(s, "Gloss"),
		"root  <b>&$": Print(s, PrintOptions{Show: []string{"Gloss"}}),
		"root\n<b>&$": Print(s, PrintOptions{Show: []string{"Gloss"}, Arcs: true}),
	} {
		if !strings.Contains(string(drawn), want) {
			t.Errorf("%q is not in\n%s", want, drawn)
		}
	}
}
