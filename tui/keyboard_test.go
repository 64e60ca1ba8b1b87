package tui

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	"rehang/corpus/scheme"
	"rehang/editor"
)

func TestCommandsHaveTheirPlacesInTheUsualLayouts(t *testing.T) {
	// Each is: j, l, "voc" and Enter; g and f; the help, closed with q; and q.
	for name, keys := range map[string][4]string{
		"Russian": {"одмщс<enter>", "па", ",", "й"},
		"Greek":   {"ξλωοψ<enter>", "γφ", "?", ";"},
		"Hebrew":  {"חךהםב<enter>", "עכ", "?", "/"},
		"Arabic":  {"تمرخؤ<enter>", "لب", "؟", "ض"},
		"Persian": {"یتمرخز<enter>", "لب", "؟", "ض"},
	} {
		t.Run(name, func(t *testing.T) {
			d := editText(t, soup, editor.Options{})
			d.keys(keys[0])
			d.fileIs(vocative)
			d.keys(keys[1])
			if d.Buffer.Word() == 2 || d.asking.mode != nil {
				t.Fatalf("the hint letter did nothing:\n%s", d.screen())
			}
			d.keys(keys[2])
			d.sees("Keys to begin with")
			d.keys(keys[3])
			if d.page != nil || d.leaving {
				t.Fatalf("the help is not closed:\n%s", d.screen())
			}
			if d.keys(keys[3]); !d.leaving {
				t.Error("it has not quit")
			}
		})
	}
}

func TestAPlaceThatTheTerminalTellsWins(t *testing.T) {
	d := editText(t, soup, editor.Options{})
	if d.top.View().KeyboardEnhancements != (tea.KeyboardEnhancements{}) {
		t.Error("it asks for places before any are needed")
	}
	d.keys("յ") // Armenian, which has no usual layout here
	d.sees("The key յ does nothing here; try a Latin layout")
	if !d.top.View().KeyboardEnhancements.ReportAlternateKeys {
		t.Error("it does not ask for places")
	}
	d.keys("\x1b[1397::106;;1397u") // the same key, at j's place
	d.keys("\x1b[1081::106;;1081u") // й, where a phonetic layout has it; in the usual one it would quit
	d.sees("▸3")
	d.keys("\x1b[57441;2u") // Shift by itself
	d.lacks("does nothing")
	d.keys("\x1b[1093:1061:104;2;1061u")
	d.sees("Restore")
	d.keys("<esc>\x1b[98::110;;98u") // Dvorak's b is at n's place, and is b
	d.lacks("search first")
}

func TestAnswersKeepTheirOwnLetters(t *testing.T) {
	d := editText(t, cats, editor.Options{Keys: map[string][]string{"last": {"о"}}})
	d.keys("e<ctrl+u>кот,\x1b[1383::49;;1383u<enter>/")
	d.sees("Search:") // the layout was changed only to type the lemma
	if got := d.Buffer.Node().Lemma; got != "кот,է" {
		t.Errorf("the lemma is %q", got)
	}
	d.keys("<esc>о")
	d.sees("▸3")
	d.keys("l١")
	if d.asking.mode != nil {
		t.Errorf("an Arabic digit takes no row:\n%s", d.screen())
	}
}

func TestAnUnknownKeySaysSo(t *testing.T) {
	d := editText(t, soup, editor.Options{})
	for _, c := range [][2]string{{";", "The key ; does"}, {"ö", "The key ö does"}, {"ж", "The key ж (;) does"}, {"?x", "The key x does"}, {"<esc>hö", "The key ö does"}, {"<esc>w\x18", "The key ctrl+x does"}} {
		d.keys(c[0])
		d.sees(c[1])
	}
	d.fileIs(soup)
}

func TestBackspaceTakesOneSignOfASyllable(t *testing.T) {
	for form, want := range map[string]string{
		"किताबें": "किताबे", "नमस्त": "नमस्", "பூனை": "பூன", "น้ำ": "น้", "שָׁלוֹ": "שָׁלו", "كَتَبَ": "كَتَب",
		"cafe\u0301": "caf", "a👩‍👩‍👧": "a", "a🇫🇮": "a", "a1\ufe0f\u20e3": "a", "a葛\U000e0100": "a", "한글": "한",
	} {
		d := editText(t, tree("s", form+"/X/0/root"), editor.Options{})
		if d.keys("w<bs><enter>"); d.Buffer.Node().Form != want {
			t.Errorf("%+q became %+q", form, d.Buffer.Node().Form)
		}
	}
}

func TestSearchKnowsTheDotlessIAndBothUnicodeForms(t *testing.T) {
	d := editText(t, tagged("a", "Işık sınır")+tagged("b", "ışık sinir")+tagged("c", "İyi gu\u0308n"), editor.Options{})
	for typed, want := range map[string]string{"ışık": "2 found", "IŞIK SINIR": "2 found", "sinir": "1 found", "iyi g\u00fcn": "1 found", "gu\u0308": "1 found"} {
		d.keys("/" + typed)
		d.sees(want)
		d.keys("<esc>")
	}
}

func TestWhatIsTypedIsKeptInNFC(t *testing.T) {
	d := editText(t, cats, editor.Options{})
	d.keys("fwhy cafe\u0301?<enter>")
	if got := d.Buffer.Notes[0].Text; got != "why caf\u00e9?" {
		t.Errorf("the note is %+q", got)
	}
	d.keys("w<ctrl+u>\u0628\u0651\u064e<bs><enter>") // NFC would put the fatha before the shadda
	if got := d.Buffer.Node().Form; got != "\u0628\u0651" {
		t.Errorf("the form is %+q", got)
	}
}

func TestALabelsColonIsTypedInAnyLayout(t *testing.T) {
	for _, keys := range []string{"дnmod:poss", "дтьщвЖзщыы", "дтьщв:зщыы", "λnmod:poss", "λνμοδ:ποσσ", "ךמצםג:פםדד", "مىةخي:حخسس"} {
		d := editText(t, cats, editor.Options{})
		d.keys(keys + "<enter>")
		d.arcs("Cats/2/nmod:poss")
	}
	d := editText(t, cats, editor.Options{Scheme: must(scheme.Load(scheme.SUD))})
	d.keys("ךmod/m") // where Hebrew has its slash, q is
	d.sees("Cats: mod/m")
}

func TestAShiftedDigitHasItsPlaceWhereTheTerminalTellsPlaces(t *testing.T) {
	d := editText(t, soup, editor.Options{})
	d.keys("о\x1b[1086::106;;1086u") // Russian о, as it is sent before and after places are asked for
	d.keys("\x1b[54:58;2;58u")       // Shift and 6, whose place is not told, being the key itself
	d.sees("▸2")
}
