package tui

import (
	"errors"
	"os"
	"testing"

	"rehang/campaign"
	"rehang/conllu"
	"rehang/editor"
)

func TestARulingIsFiledUnderTheLabelThatWasDecided(t *testing.T) {
	for name, keys := range map[string]string{
		"before the decision": "r<tab>Prey is oblique.<enter>2<enter>",
		"after it":            "2r<tab>Prey is oblique.<enter><enter>",
	} {
		t.Run(name, func(t *testing.T) {
			d, p := adjudicate(t, editor.Options{}, cats+dogs, replace(cats+dogs, "\tobj", "\tobl"))
			d.keys(keys)
			d.sit(p, editor.Options{Name: "ann"})
			d.keys("!")
			d.sees("1 obl Prey is oblique.")
		})
	}
}

func TestARulingIsOnTheWordThatWasJustDecided(t *testing.T) {
	d, _ := adjudicate(t, editor.Options{}, cats, replace(replace(cats, "\tobj", "\tobl"), "nsubj", "vocative"))
	d.keys("2r<tab>")
	d.sees("with a ruling on vocative")
	d.keys("<tab><tab><tab>")
	d.sees("with a ruling on the label decided here")
}

func TestRulingsAreEditedCheckedAndWithdrawn(t *testing.T) {
	d, p := adjudicate(t, editor.Options{}, cats+dogs, replace(cats+dogs, "\tobj", "\tobl"))
	d.keys("1r<tab>Prey is an object.<enter><enter>2<enter>")
	d.sit(p, editor.Options{Name: "lead", Role: editor.Adjudicating, At: must(p.Find("cats"))[0]})
	d.keys("!<enter>Attach<enter>pattern {<enter>")
	d.sees("Its pattern: column")
	d.keys(" H -> D; H << D; H [upos=VERB]; D [upos=NOUN] }<enter>")
	d.sees("Ruling 1 is changed.")
	d.keys("!<enter>Find<enter>")
	d.sees("1 found")
	d.keys("<enter>")
	d.sees("dogs", "against ruling 1: Prey")
	d.keys("!<enter>Withdraw<enter>!")
	d.sees("There are no rulings yet")
}

func TestTheReviewOfAChangeOfSchemeOpensOnTheGuessedWord(t *testing.T) {
	d, p := adjudicate(t, editor.Options{}, cats, replace(cats, "\tobj", "\tobl"))
	d.keys("<home>bAn object?<enter>") // at another word, which is no longer the one to look at
	d.finish(p, "ann", "")
	d.sit(p, editor.Options{Name: "lead", Role: editor.Adjudicating})
	d.keys("1<enter>")
	guess := func(s *conllu.Sentence) ([]int, error) { s.Word(3).Deprel = "dobj"; return []int{3}, nil }
	p = must(campaign.Open(p.Dir)) // the editors still read the other
	must(p.Rewrite(t.Context(), campaign.Rewrite{Name: "to-sd", Scheme: "sd", Apply: guess}))
	d.sit(p, editor.Options{Name: "lead", Role: editor.Adjudicating})
	d.sees("▸3", "which was obj")
}

func TestALabelAddedToTheSchemeServesInAnOpenEditor(t *testing.T) {
	d, p := adjudicate(t, editor.Options{}, cats, replace(cats, "\tobj", "\tobl"))
	d.keys("lprey<enter>")
	d.sees("nothing like")
	settings := replace(string(must(os.ReadFile(p.Path("rehang.toml")))), `scheme = "ud"`, `scheme = "house.toml"`)
	err := errors.Join(os.WriteFile(p.Path("house.toml"), []byte("extends = 'ud'\nlabels = ['prey']\n"), 0o666),
		os.WriteFile(p.Path("rehang.toml"), []byte(settings), 0o666))
	if err != nil {
		t.Fatal(err)
	}
	d.until(func() bool { return d.Scheme.Allows("prey") })
	d.keys("<esc>lprey<enter><enter>")
	if gold := goldOf(t, p); gold != replace(cats, "\tobj", "\tprey") {
		t.Errorf("the gold is\n%s\n%s", gold, d.screen())
	}
}
