package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/conllu"
	"rehang/editor"
	"rehang/editor/sound"
	"rehang/internal/files"
	"rehang/internal/sample"
	"rehang/parser"
)

// tagged writes a sentence briefly: each word is form/lemma/UPOS/features, or as much of that as it has. The first heads the rest.
func tagged(id, words string) string {
	s := new(conllu.Sentence)
	for word := range strings.FieldsSeq(words) {
		f := append(strings.Split(word, "/"), "", "", "")
		s.Words = append(s.Words, conllu.Word{Form: f[0], Lemma: f[1], UPOS: f[2], Feats: f[3], Head: 1, Deprel: "dep"})
	}
	s.SetArc(1, 0, "root")
	s.SetMeta("sent_id", id)
	s.SetMeta("text", s.Spell())
	return s.String()
}

var finnish = tagged("known", "talossa/talo/NOUN/Case=Ine|Number=Sing talot/talo/NOUN/Case=Nom|Number=Plur "+
	"autotallin/auto#talli/NOUN/Case=Gen|Number=Sing asuu/asua/VERB/Mood=Ind|Number=Sing|Person=3")

func editMorphology(t *testing.T, words string, more ...string) *driver {
	return editText(t, tagged("open", words)+strings.Join(more, "")+finnish, editor.Options{Columns: udColumns})
}

// word checks the word under the cursor.
func (d *driver) word(want string) {
	d.Helper()
	if w := d.Buffer.Node(); strings.Join([]string{w.Form, w.Lemma, w.UPOS, w.Feats}, "/") != want {
		d.Fatalf("the word is %v\nwant %s\n%s", w, want, d.screen())
	}
}

func TestAnUnknownFormIsAnalysedLikeOneThatEndsSo(t *testing.T) {
	d := editMorphology(t, "kylässä kadussa")
	d.sees("FORM UPOS DEPREL HEAD LEMMA FEATS", "kadussa _ dep 1 _ _")
	d.keys("jR")
	d.word("kadussa/kadu/NOUN/Case=Ine|Number=Sing")
	d.keys("e<bs><bs>tu<enter>")
	d.word("kadussa/katu/NOUN/Case=Ine|Number=Sing")
}

func TestAFeatureIsSetChangedAndRemovedByItsLetter(t *testing.T) {
	d := editMorphology(t, "kadun/katu/NOUN/Case=Nom on")
	d.keys("z")
	d.sees("Case g Gen i Ine n Nom", "Number p Plur s Sing")
	d.lacks("Mood")
	d.keys("gs")
	d.word("kadun/katu/NOUN/Case=Gen|Number=Sing")
	d.keys("g=Typo=Yes<enter>")
	d.word("kadun/katu/NOUN/Number=Sing|Typo=Yes")
	d.keys("j") // it closes the table, and moves
	d.word("on///")
	d.keys("kz<enter>")
	d.lacks("finished", "Features of")
}

func TestANewTagBringsItsFeaturesAndDropsOthers(t *testing.T) {
	d := editMorphology(t, "puhuu/puhua/NOUN/Case=Ill|Number=Plur|Typo=Yes")
	d.keys("pVERB<enter>")
	d.word("puhuu/puhua/VERB/Mood=Ind|Number=Plur|Person=3|Typo=Yes")

	d = editText(t, tagged("open", "puhuu/puhua/NOUN/Case=Ill")+finnish, editor.Options{})
	d.keys("pVERB<enter>") // features are not annotated here
	d.word("puhuu/puhua/VERB/Case=Ill")
}

func TestTheMarkOfACompoundIsTypedLast(t *testing.T) {
	d := editMorphology(t, "kerrostalo/kerrostalo/NOUN")
	d.keys("e#1<enter>")
	d.lacks("finished")
	d.word("kerrostalo/kerros#talo/NOUN/")
}

func TestWhatWasFinishedIsTheFirstOffer(t *testing.T) {
	d := editMorphology(t, "talot/Talot/PROPN/Case=Nom", tagged("next", "talot/talo/NOUN/Case=Gen"))
	d.keys("<enter>R")
	d.word("talot/Talot/PROPN/Case=Nom")
	d.keys("u<left>u<right>R") // and not once that is undone
	d.word("talot/talo/NOUN/Case=Nom|Number=Plur")
}

func TestTabVisitsADoubtfulLemma(t *testing.T) {
	d := editMorphology(t, "asuu/asua/VERB/Mood=Ind|Number=Sing|Person=3 ja/ja/CCONJ talossa/talos/NOUN/Case=Ine|Number=Sing")
	d.keys("<tab>")
	if b := d.Buffer; b.Word() != 3 || b.MarkAt(3, conllu.Lemma) != editor.Unsure || b.MarkAt(3, conllu.Feats) != editor.Unmarked {
		t.Fatalf("the lemma is not marked:\n%s", d.screen())
	}
}

func TestAKnownSplitIsMadeInOneKey(t *testing.T) {
	const known = `# text = du l'eau
1-2	du	_	_	_	_	_	_	_	_
1	de	de	ADP	_	_	4	case	_	_
2	le	le	DET	_	Definite=Def	4	det	_	_
3	l'	le	DET	_	Definite=Def	4	det	_	SpaceAfter=No
4	eau	eau	NOUN	_	_	0	root	_	_

`
	d := editMorphology(t, "l'air Du", known)
	d.keys("j")
	d.sees("Elsewhere it is De + le", "R split: De + le")
	d.keys("Rj")
	d.word("le/le/DET/Definite=Def")
	d.keys("<home>")
	d.sees("split: l' + air")
	d.keys(string("RTYUIO"[len(d.Buffer.Analyses())-1]))
	d.word("l'/le/DET/Definite=Def")
	d.arcs("l'/2/det air/0/root De/")
	if file := d.file(); !strings.Contains(file, "# text = l'air Du\n") || !strings.Contains(file, "\n3-4\tDu\t") {
		t.Errorf("the file is\n%s", file)
	}
}

func TestSuggestionsAfterGoeswithAreOneTreeAndThenClear(t *testing.T) {
	model, s := must(parser.English()), sample.Gold()[0]
	if err := model.Parse(t.Context(), []*conllu.Sentence{s}, parser.ParseOptions{}); err != nil {
		t.Fatal(err)
	}
	d := editText(t, s.String(), editor.Options{Columns: udColumns, Model: func() (*parser.Model, string, error) { return model, "English", nil }})
	d.keys("jjjjjjjGka")
	d.arcs("soup/9/nsubj was/9/cop rea/9/advmod lly/7/goeswith")
	if d.Buffer.Count(editor.Suggested) > 0 {
		t.Errorf("a mark stays:\n%s", d.screen())
	}
	for _, pick := range "123456789" {
		d.keys(string(pick) + "a")
		if b := d.Buffer; b.Sentence().CheckTree() != nil || b.Count(editor.Suggested) > b.Count(editor.Broken) {
			t.Fatalf("after %c and a:\n%s", pick, d.screen())
		}
	}
}

func TestCountsFromAFewSentencesAreModest(t *testing.T) {
	d := editText(t, strings.Repeat(cats, 9), editor.Options{})
	for _, keys := range []string{"l", "<esc>h", "<esc>p"} {
		d.keys(keys)
		d.sees("%")
		d.lacks("99%")
	}
}

const spoken = `# sound_url = one.wav
# text = waaw kay
1	waaw	waaw	INTJ	_	_	0	root	_	AlignBegin=2500|AlignEnd=2800|Gloss=yes
2	kay	kay	PART	_	_	1	discourse	_	AlignBegin=2800|AlignEnd=3000|Gloss=indeed

`

func TestAGlossIsAColumnOrALine(t *testing.T) {
	d := editText(t, spoken, editor.Options{})
	d.keys("VGloss<enter>")
	d.sees("HEAD Gloss", "discourse 1 indeed")
	d.keys("v")
	d.sees("root discourse yes indeed")
}

func TestSoundIsPlayedByOnesOwnPlayerAndFetchedOnlyAfterAsking(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the player is a shell script")
	}
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	log, player := filepath.Join(dir, "log"), filepath.Join(dir, "player")
	for path, text := range map[string]string{filepath.Join(dir, "one.wav"): "RIFF\x00\x00\x00\x00WAVE", player: "#!/bin/sh\necho \"$@\" >>" + log} {
		if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	played := func(want string) {
		t.Helper()
		for limit := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
			if got, _ := os.ReadFile(log); string(got) == want {
				return
			} else if time.Now().After(limit) {
				t.Fatalf("it played %q, want %q", got, want)
			}
		}
	}
	text := spoken + strings.Replace(spoken, "one.wav", "https://recordings.example/one.wav", 1)
	d := editText(t, text, editor.Options{})
	d.keys(".")
	d.sees("only on your own machine")

	own := func() (sound.Player, error) { return sound.Player{player, "{start}-{end}", "{file}"}, nil }
	p, imported := must(campaign.Init(t.TempDir(), "ud", "xx")), filepath.Join(dir, "text.conllu") // beside the recording
	if err := os.WriteFile(imported, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	must(exchange.Import(t.Context(), p, []string{imported}, exchange.Options{From: files.CoNLLU}))
	d = &driver{TB: t}
	d.take(must((&Screens{Project: p, Player: own}).Editor(editor.Options{Name: "ann"})))
	d.settle()
	d.keys("j,")
	local := "2.8-3 " + filepath.Join(dir, "one.wav") + "\n"
	played(local)
	d.keys("<right>j,")
	d.sees("yes, from recordings.example")
	d.keys("<enter>.2")
	played(local + "2.5-3 https://recordings.example/one.wav\n")
}

func TestALabelJustChosenSurvivesANewHead(t *testing.T) {
	d := editText(t, soup+cats+dogs, editor.Options{})
	d.keys("jlvocative<enter>h7<enter>")
	d.arcs("Maria/7/vocative")
}

func TestTheReadingJustLeftIsListedFirst(t *testing.T) {
	for _, opts := range []editor.Options{{}, withModel()} {
		d := editText(t, soup+cats+dogs, opts)
		d.keys("jlvocative<enter>1")
		d.fileIs(soup + cats + dogs)
	}
}

func TestAFeatureHasOneLetterWithEveryTag(t *testing.T) {
	all := []string{"Number=Sing", "Tense=Pres", "Number=Plur", "Case=Par", "Tense=Past"}
	noun := lettersFor(all, []string{"Number=Plur", "Case=Par", "Derivation=Ton"}, nil)
	verb := lettersFor(all, []string{"Tense=Pres", "Tense=Past", "Number=Plur"}, nil)
	if got := fmt.Sprint(noun, verb); got != "map[Case=Par:a Derivation=Ton:t Number=Plur:P] map[Number=Plur:P Tense=Past:t Tense=Pres:p]" {
		t.Error(got)
	}
}

func TestALemmaIsCompletedFromTheGold(t *testing.T) {
	d := editMorphology(t, "hevostalleissa/x/NOUN")
	d.keys("<right><enter><left>e<ctrl+u>hevos#tall<tab><enter>")
	d.word("hevostalleissa/hevos#talli/NOUN/")
}

func TestUpReachesTheLastWayToSplitAWord(t *testing.T) {
	d := editMorphology(t, "perustettaisiinko")
	d.keys("s<up><up><enter>")
	d.arcs("perustettaisiin/0/root ko/1/dep")
}

func TestAPickGoesOnToTheLikeliestError(t *testing.T) {
	s := sample.Gold()[1] // We booked a table by the window on Friday.
	s.SetArc(1, 2, "obj")
	s.SetArc(7, 9, "compound")
	d := editText(t, s.String(), withModel())
	d.keys("1")
	d.sees(`"We" is now nsubj of booked`, "▸ 7")
	d.keys("u")
	d.sees("▸ 1")
	d.keys("g7<enter><home>1")
	if d.Buffer.Word() == 7 {
		t.Error("it went back to a word that was passed")
	}

	d = editText(t, s.String(), withModel())
	d.keys(">1")
	d.sees("▸ 1")
	d.arcs("We/2/nsubj")
}

func TestAModelFromAFewSentencesIsModest(t *testing.T) {
	all := sample.Gold()
	model := must(parser.Train(t.Context(), []parser.Corpus{{Sentences: all[:9]}}, parser.Options{}))
	for _, s := range all[9:15] {
		d := editText(t, s.String(), editor.Options{Columns: udColumns, Model: func() (*parser.Model, string, error) { return model, "v1", nil }})
		for range s.Words {
			for _, keys := range []string{"l", "<esc>h", "<esc>p", "<esc>j"} {
				d.keys(keys)
				d.sees("%")
				d.lacks("99%")
			}
		}
	}
}

func TestAFewFinishedWordsAreNoAnalogyBesideALargeModel(t *testing.T) {
	model := must(parser.English())
	d := editText(t, tagged("done", "They/they/PRON/Number=Plur")+tagged("open", "Tuesday/Tuesday/PROPN/Number=Sing"),
		editor.Options{Columns: udColumns, Model: func() (*parser.Model, string, error) { return model, "English", nil }})
	d.keys("<enter><enter>")
	d.word("Tuesday/Tuesday/PROPN/Number=Sing")
	for _, a := range d.Buffer.Analyses() {
		if a.UPOS == "PRON" && a.Prob > 0.01 {
			t.Errorf("it offers %v", a.Tagging)
		}
	}
}

func TestThePanelMakesWayForLemmasAndFeatures(t *testing.T) {
	d := editMorphology(t, "on perunatärkkelysmarkkinoilla/peruna#tärkkelys/NOUN/Case=Ade|Derivation=Minen|Number=Plur|Person[psor]=3|Clitic=Kin")
	for _, width := range []int{110, 120, 140, 160} {
		d.resize(width, 36)
		d.sees("peruna#tärkkelys Ade Minen Plur 3[psor] Kin")
	}
}

func TestAWideWindowShowsACompoundWhole(t *testing.T) {
	d := editMorphology(t, "on perunatärkkelysmarkkinoilla/peruna#tärkkelys#markkinat/NOUN")
	d.resize(120, 36)
	d.sees("perunatärkkelysmarkkinoilla NOUN dep 1 peruna#tärkkelys#markkinat")
}
