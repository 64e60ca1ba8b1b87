package tui

import (
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/editor"
	"rehang/treebank"
)

func TestOnlyTheFeaturesThatDifferAreShown(t *testing.T) {
	const shared = "Animacy=Anim|Definite=Ind|Degree=Pos|Gender=Masc|Number=Plur|"
	with := func(feats string) *conllu.Sentence {
		return must(conllu.Parse(strings.Replace(cats, "NOUN\t_\t_", "NOUN\t_\t"+shared+feats, 1)))
	}
	opts := editor.Options{Role: editor.Adjudicating, Columns: []conllu.Column{conllu.Feats, conllu.Head, conllu.Deprel}}
	d := editAltered(t, cats, opts, func(task *treebank.Task) {
		task.Sentence = nil
		task.Readings = []treebank.Annotation{{Name: "ann", Sentence: with("Person[psor]=1|Typo=Yes")}, {Name: "bob", Sentence: with("Person[psor]=3")}}
	})
	d.sees("≠ FEATS", "Person[psor]=1 Typo=Yes", "Person[psor]=3 no Typo")
	d.keys("2")
	d.fileIs(with("Person[psor]=3").String())
}
