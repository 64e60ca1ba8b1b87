package parser_test

import (
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/parser"
)

// withAnyModel runs a check with no model, a good one, one that has learned little, and one of format 1.
func withAnyModel(t *testing.T, check func(t *testing.T, read func(text string) []*conllu.Sentence)) {
	for name, m := range map[string]*parser.Model{
		"none": nil, "english": must(parser.English()), "small": small(),
		"format1": must(parser.Load("../cmd/rehang/testdata/formats/1/models/v1-20270102-124204.model")),
	} {
		t.Run(name, func(t *testing.T) {
			check(t, func(text string) []*conllu.Sentence { return must(readText(text, parser.TextOptions{Model: m})) })
		})
	}
}

func forms(sentences ...*conllu.Sentence) (all []string) {
	for _, s := range sentences {
		for _, w := range s.Words {
			all = append(all, w.Form)
		}
	}
	return all
}

func texts(sentences []*conllu.Sentence) string {
	var all []string
	for _, s := range sentences {
		all = append(all, s.Text())
	}
	return strings.Join(all, "¦")
}

// Each text is one sentence, in which what is between ⟦ and ⟧ is one word.
func TestWhatStaysWhole(t *testing.T) {
	withAnyModel(t, func(t *testing.T, read func(string) []*conllu.Sentence) {
		for _, marked := range []string{
			"Siehe ⟦https://example.org/a-b?x=1⟧ oder schreib an ⟦kim-lee@example.org⟧ bitte.",
			"See ⟦https://example.org/wiki/Go_(game)⟧⟦.⟧",
			"It is there ⟦(⟧⟦https://example.org/wiki/Go_(game)⟧⟦)⟧, or at ⟦(⟧⟦www.example.org⟧⟦)⟧ now.",
			"Try ⟦<⟧⟦http://example.org:8080/A.B?q=a,b&r=[1]#Top⟧⟦>⟧ or ⟦\"⟧⟦example.com/x⟧⟦\"⟧ or ⟦example.co.uk⟧⟦,⟧ please.",
			"Is it ⟦https://example.org/⟧⟦?⟧",
			"Write to ⟦Kim.O'Neil+news@mail.example.org⟧⟦,⟧ or ⟦иван@пример.рф⟧⟦!⟧",
			"It came by ⟦Example.Com⟧ today.",
			"It has ⟦doi:10.1000/xyz.123⟧ and ⟦https://de.example.org/wiki/Köln⟧ in it.",
			"请看⟦https://example.org/a?b=1⟧然后写信给⟦kim@example.org⟧⟦。⟧",
			"We paid ⟦1,234.50⟧ or ⟦1.234,50⟧ or ⟦1'000⟧ for ⟦3.5⟧ kilos at ⟦12:30⟧⟦,⟧ not ⟦23:59:07⟧⟦.⟧",
			"On ⟦2024-01-15⟧ or ⟦1/2/2024⟧ at ⟦14h30⟧ it was ⟦.5⟧ or ⟦1.5e-5⟧ of that ⟦:-)⟧",
			"他说⟦：⟧⟦“⟧好⟦，⟧我来⟦。⟧⟦”⟧",
			"Il y a ⟦10\u00a0000\u00a0000⟧ habitants.",
			"Ask ⟦@kim_lee⟧⟦,⟧ ⟦@a.b@example.social⟧ and ⟦#tree_bank2⟧ about it.",
			"We are ⟦👨‍👩‍👧‍👦⟧⟦,⟧ from ⟦🇫🇷⟧⟦🇩🇪⟧ and so ⟦glad⟧⟦👍🏽⟧ to be ⟦1️⃣⟧ and ⟦(⟧⟦❤️⟧⟦)⟧ with ⟦🏴󠁧󠁢󠁷󠁬󠁳󠁿⟧⟦!⟧",
			"We ⟦co\u00adoperate⟧ here.",
		} {
			text := strings.NewReplacer("⟦", "", "⟧", "").Replace(marked)
			got := read(text)
			if len(got) != 1 {
				t.Errorf("sentences: %s", texts(got))
			}
			for _, part := range strings.Split(marked, "⟦")[1:] {
				if word, _, _ := strings.Cut(part, "⟧"); !slices.Contains(forms(got...), word) {
					t.Errorf("no %s in %q", word, forms(got...))
				}
			}
		}
	})
}

// A sentence ends at each ¦ and nowhere else.
func TestWhereSentencesEnd(t *testing.T) {
	withAnyModel(t, func(t *testing.T, read func(string) []*conllu.Sentence) {
		for _, want := range []string{
			"Prof. Kim joined us later.",
			"The trip took approx. three hours.",
			"They met at the Dept. of State.",
			"They met Mr. and Mrs. Roe in St. Louis, as Fig. 3 shows.",
			"We read J. R. Roe and others, e.g. Kim.",
			"Er kam am 3. Mai mit Dr. Roe bzw. Frau Kim, z.B. Montag.",
			"Он живёт на ул. Ленина, т.е. Рядом.",
			"It weighs 3 cwt. and more.",
			"se oli 17. elokuuta.",
			"Elle a dit : « Viens demain ! » ¦Il a répondu : « Pourquoi ? » ¦Puis il est parti.",
			"« Je pars. » ¦« Je reste. »",
			"Er sagte: „Komm morgen.“ ¦Sie sagte: »Ich komme.« ¦»Gut.«",
			"He said, \"We are done.\" ¦\"We are not,\" she said.",
			"We left. ¦(It was late.) ¦They stayed.",
			"It was great! 😀 ¦We will come again.",
		} {
			if got := texts(read(strings.ReplaceAll(want, "¦", ""))); got != strings.ReplaceAll(want, " ¦", "¦") {
				t.Errorf("got %s", got)
			}
		}
		// A model of English need not know that Chinese sentences end, but must not misplace the marks.
		for _, s := range read("他说：“我明天来。”她问：「为什么？」（没有人知道。）好。") {
			if text := s.Text(); strings.ContainsAny(string([]rune(text)[:1]), "”」）。") || strings.HasSuffix(text, "（") {
				t.Errorf("a sentence is %s", text)
			}
		}
	})
}

func TestSentencesEndInAnyScript(t *testing.T) {
	withAnyModel(t, func(t *testing.T, read func(string) []*conllu.Sentence) {
		for _, want := range []string{
			"他说：“我明天来。”¦她不信。¦为什么？¦没有人知道。",
			"Πού είσαι\u037e ¦Είμαι εδώ.",
			"Πού είσαι; ¦Είμαι εδώ.",
			"ང་བོད་པ་ཡིན། ¦ཁྱེད་རང་ག་ནས་ཡིན།",
			"ሰላም ነው። ¦ደህና ነኝ።",
			"یہ کتاب ہے۔ ¦وہ قلم ہے۔",
			"यह किताब है। ¦वह कलम है॥ ¦ठीक है।",
			"Ո՞վ է նա։ ¦Նա ուսանող է։",
		} {
			if got := texts(read(strings.ReplaceAll(want, "¦", ""))); got != strings.NewReplacer(" ¦", "¦", "\u037e", ";").Replace(want) {
				t.Errorf("got %s", got)
			}
		}
	})
}

func TestSentencesEndWithNoModel(t *testing.T) {
	for _, want := range []string{
		"他说：“我明天来。”¦她问：「为什么？」¦（没有人知道。）¦好。",
		"¿Vienes hoy? ¦¡Claro que sí!",
		"we went home early. ¦then we slept well.",
	} {
		if got := texts(must(readText(strings.ReplaceAll(want, "¦", ""), parser.TextOptions{}))); got != strings.ReplaceAll(want, " ¦", "¦") {
			t.Errorf("got %s", got)
		}
	}
}

func TestTextIsCleanedAsItComesIn(t *testing.T) {
	withAnyModel(t, func(t *testing.T, read func(string) []*conllu.Sentence) {
		for text, want := range map[string]string{
			"The cafe\u0301 opens":                                  "The café opens",
			"\u200eone \u200b \u200d t\u2060wo\u200f \u00ad \x07":   "one two",
			"\x1b[1;32mgreen\x1b[0m [2m":                            "green [2m",
			"\u200b\n\n\ufe0f":                                      "",
			"cafe\u200e\u0301":                                      "café",
			"می\u200cروم":                                           "می\u200cروم",
			"co\u00ad\noperate":                                     "co\u00adoperate",
			"10\u202f000 or 10\u2009000, not 5\u00a0km or 1\u00a02": "10\u00a0000 or 10\u00a0000, not 5 km or 1 2",
			"图书\r\n  馆看书，\n有\n3本\nbook":                             "图书馆看书，有3本 book",
			"か\u3099\nっこう":                                          "がっこう",
			"ภาษา\nไทย":                                             "ภาษาไทย",
			"한국\n사람":                                                "한국 사람",
		} {
			if got := texts(read(text)); got != want {
				t.Errorf("%q became %q", text, got)
			}
		}
		if got := read("ខ្ញុំ\u200bទៅ\u200bផ្ទះ"); texts(got) != "ខ្ញុំទៅផ្ទះ" || len(forms(got...)) < 3 {
			t.Errorf("Khmer with its word breaks became %q", forms(got...))
		}
	})
}

func TestTheLanguageIsToldOrFound(t *testing.T) {
	const long = "Le chat du voisin est dans la maison, et il ne veut pas sortir. Les enfants sont avec lui pour une heure."
	for _, c := range []struct{ language, text, want string }{
		{"fr", "Je parle du chat.", "Je parle de le chat ."},
		{"fr_CA", "Je parle du chat.", "Je parle de le chat ."},
		{"", "Kommer du snart?", "Kommer du snart ?"},
		{"", long, "Le chat de le voisin"},
		{"zh", "我們是學生。", "我們 是 學生 。"},
	} {
		if got := strings.Join(forms(must(readText(c.text, parser.TextOptions{Language: c.language}))...), " "); !strings.HasPrefix(got, c.want) {
			t.Errorf("%q: got %s", c.language, got)
		}
	}
}

func TestReadMarkdown(t *testing.T) {
	const document = "--- \n" + `title: Notes
---
# A *short* note
It has [a link](https://example.org/x) and **bold**
words, ` + "`a_b`" + ` &amp; \*stars\*.![picture](p.png) See <https://example.org>.[^1]

- [x] one item
- another

` + "```\ncode()\n```" + `

> A quotation<br>goes on

| left | right |
|---|---|
| up | down |

[^1]: The last word.
`
	var got []string
	for _, s := range must(readText(document, parser.TextOptions{Markdown: true})) {
		got = append(got, strings.Fields(outline([]*conllu.Sentence{s}))[0]+" "+s.Text())
	}
	want := []string{
		"4¶ A short note", "5¶ It has a link and bold words, a_b & *stars*.", "6 See https://example.org.", "8¶ one item", "9¶ another",
		"15¶ A quotation goes on", "17¶ left", "17¶ right", "19¶ up", "19¶ down", "21¶ The last word.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
