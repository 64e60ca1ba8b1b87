package converter_test

import (
	"strings"
	"testing"

	"rehang/converter"
)

// Each case gives the lemma, UPOS, features and DEPS of some of a tree's words.
func TestLemmasFeaturesAndMarkedLabels(t *testing.T) {
	c := builtin(t, converter.Options{Enhanced: true})
	for tree, want := range map[string][]string{
		"(S (NP (DT These) (NNS mice)) (VP (VBD were) (VP (VBN caught) (PP (IN in) (NP (JJR bigger) (NNS boxes))))))": {
			"this DET Number=Plur|PronType=Dem 2:det",
			"mouse NOUN Number=Plur 4:nsubj:pass",
			"be AUX Mood=Ind|Number=Plur|Person=3|Tense=Past|VerbForm=Fin 4:aux:pass",
			"catch VERB Tense=Past|VerbForm=Part|Voice=Pass 0:root",
			"big ADJ Degree=Cmp 7:amod",
			"box NOUN Number=Plur 4:obl:in",
		},
		"(S (VP (VB Stop) (NP (PRP it)) (PP (IN because) (IN of) (NP (PRP$ her) (NNS studies)))))": {
			"stop VERB Mood=Imp|Person=2|VerbForm=Fin 0:root",
			"it PRON Case=Acc|Gender=Neut|Number=Sing|Person=3|PronType=Prs 1:obj",
			"because ADP ExtPos=ADP 6:case",
			"study NOUN Number=Plur 1:obl:because_of",
		},
		"(S (NP (PRP He)) (VP (VBZ 's) (VP (VBN lost) (NP (NP (PDT quite) (DT a) (NN sum)) (CC and) (NP (CD 1,000) (NNS sheep))))))": {
			"have AUX Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin 3:aux",
			"quite DET PronType=Ind 6:det:predet",
			"1000 NUM NumForm=Digit|NumType=Card 9:nummod",
			"sheep NOUN Number=Plur 3:obj|6:conj:and",
		},
	} {
		var got strings.Builder
		for _, w := range convert(t, c, parse(t, tree)).Sentence.Words {
			got.WriteString("\n" + strings.Join([]string{w.Lemma, w.UPOS, w.Feats, w.Deps}, " ") + "\n")
		}
		for _, line := range want {
			if !strings.Contains(got.String(), "\n"+line+"\n") {
				t.Errorf("%s: no %q in%s", tree, line, &got)
			}
		}
	}
}
