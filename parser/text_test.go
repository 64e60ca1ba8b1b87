package parser_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"rehang/conllu"
	"rehang/parser"
)

func readText(text string, opts parser.TextOptions) (sentences []*conllu.Sentence, err error) {
	for s, err := range parser.ReadText(strings.NewReader(text), "t.txt", opts) {
		if err != nil {
			return nil, err
		}
		sentences = append(sentences, s)
	}
	return sentences, nil
}

// outline gives each sentence as its line, a ¶ if it opens a paragraph, and its words.
func outline(sentences []*conllu.Sentence) string {
	var parts []string
	for _, s := range sentences {
		part := fmt.Sprint(s.Line)
		if slices.Contains(s.Comments, "# newpar") {
			part += "¶"
		}
		for _, w := range s.Words {
			part += " " + w.Form
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " | ")
}

func TestReadTextAsPeopleSaveIt(t *testing.T) {
	const text = "\nIt costs 3.50, I\nthink. Doesn't it?\n \t\nA heading\n\n你好。再见！"
	const want = "2¶ It costs 3.50 , I think . | 3 Doesn't it ? | 5¶ A heading | 7¶ 你 好 。 | 7 再 见 ！"
	for name, variant := range map[string]string{
		"clean":  text,
		"BOM":    "\ufeff" + text + "\n",
		"CRLF":   strings.ReplaceAll(text, "\n", "\r\n"),
		"CRCRLF": strings.ReplaceAll(text, "\n", "\r\r\n"),
		"Ctrl-Z": text + "\x1a",
		"CR":     strings.ReplaceAll(text, "\n", "\r"),
		"spaces": strings.ReplaceAll(text, " ", "\u00a0 "),
		"UTF-16": must(encoding.UTF16(encoding.LittleEndian, encoding.UseBOM).NewEncoder().String(text)),
	} {
		if got := outline(must(readText(variant, parser.TextOptions{}))); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestReadTextByLines(t *testing.T) {
	got := outline(must(readText("One. Two\nthree\n\nfour", parser.TextOptions{Lines: true})))
	if want := "1¶ One . Two | 2 three | 4¶ four"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestReadTextRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"fine\ncaf\xe9":            "t.txt:2: this is not UTF-8 text",
		"a\x00b\x00":               "t.txt:1: this is not UTF-8 text",
		strings.Repeat("a", 3<<20): "t.txt:1: a sentence runs on for over 256 KiB",
		"one\n" + strings.Repeat("a ", conllu.MaxWords+1) + "\n\nthree": "t.txt:2: a sentence has 10001 words",
	} {
		if _, err := readText(text, parser.TextOptions{Lines: true}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestReadTextStreamsALongParagraph(t *testing.T) {
	const n = 9000
	sentences := must(readText(strings.Repeat("Voilà, it is\nso. ", n), parser.TextOptions{}))
	for i, s := range sentences {
		if s.Text() != "Voilà, it is so." || s.Line != i+1 || (len(s.Comments) > 1) != (i == 0) {
			t.Fatalf("sentence %d is on line %d:\n%v", i+1, s.Line, s)
		}
	}
	if len(sentences) != n {
		t.Errorf("%d sentences", len(sentences))
	}
	if err := parser.CheckLength(must(readText(strings.Repeat("and on ", 5000), parser.TextOptions{}))...); err != nil {
		t.Errorf("text with no punctuation: %v", err)
	}
}

// FuzzReadText checks that nothing visible is lost, and that the result is CoNLL-U.
func FuzzReadText(f *testing.F) {
	for _, text := range []string{"", " \n", "I don't know.Do you? \n\n# no _", "e\u0301 \u0301a 👩\u200d🔬 \u2028x", "a\x1b[2J\u0085b",
		"ก\u200bข\u200b。\u200b中", "x@y.de/(a www.b.c]#️⃣ ,,1\u00a0000'' 🇫🇷🇩"} {
		f.Add(text, false)
	}
	solid := func(r rune) rune {
		if !unicode.In(r, unicode.L, unicode.N, unicode.P, unicode.S) || r == '\u2800' || unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r) {
			return -1
		}
		return r
	}
	f.Fuzz(func(t *testing.T, text string, lines bool) {
		if strings.Contains(text, "\x1b[") || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			return
		}
		for _, m := range []*parser.Model{nil, small()} {
			var all strings.Builder
			must(readText(text, parser.TextOptions{Model: m, Markdown: true}))
			for _, s := range must(readText(text, parser.TextOptions{Model: m, Lines: lines})) {
				if back, err := conllu.Parse(s.String()); err != nil || back.Spell() != s.Text() || !norm.NFC.IsNormalString(s.Text()) {
					t.Fatalf("%v in\n%v", err, s)
				}
				all.WriteString(s.Spell())
			}
			if strings.Map(solid, norm.NFD.String(all.String())) != strings.Map(solid, norm.NFD.String(text)) {
				t.Fatalf("%q became %q", text, all.String())
			}
		}
	})
}
