package training

import (
	"math"
	"os"
	"testing"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/conllu"
	"rehang/corpus/rewrite"
	"rehang/parser"
)

// shift runs rules that would take nsubj on to dislocated if they were run twice.
func (f fixture) shift() int {
	const text = `rule a { pattern { e: H -[vocative]-> D } commands { e.label = dislocated } }
rule b { pattern { e: H -[nsubj]-> D } commands { e.label = vocative } }
strat main { Seq(Onf(a), Onf(b)) }`
	rules, err := rewrite.Grammar{Name: "shift", Files: []rewrite.File{{Name: "shift", Text: text}}}.Compile()
	f.must(err)
	done, err := f.Rewrite(f.t.Context(), campaign.ByRules(rules))
	f.must(err)
	return done.Step
}

// parsed returns the label that the model in use proposes for the first word of a new sentence.
func (f fixture) parsed(n int) string {
	bare := clauses(n, n+1, "")
	bare[0].SetArc(1, conllu.NoHead, "")
	bare[0].SetArc(2, conllu.NoHead, "")
	f.load(bare[0].ID()+".conllu", false, bare)
	_, err := Parse(f.t.Context(), f.Project, campaign.ProposeOptions{})
	f.must(err)
	return f.lastProposal()
}

func (f fixture) lastProposal() string {
	all, err := f.Sample(f.t.Context(), 1000)
	f.must(err)
	return all[len(all)-1].Words[0].Deprel
}

func TestParsesPassThroughARewriteUntilTheModelHasLearnedIt(t *testing.T) {
	f := newFixture(t, "ud", "xx")
	f.load("gold.conllu", true, clauses(0, 30, "nsubj"))
	f.train(quick)
	look := retrainWhenDue(f.Project)
	f.must(look(t.Context()))
	step := f.shift()
	f.want("with the old model", f.parsed(100), "vocative")

	f.must(os.WriteFile(f.Path("text.txt"), []byte("owl7 hoots\n"), 0o666))
	_, err := exchange.Import(t.Context(), f.Project, []string{f.Path("text.txt")}, exchange.Options{Lines: true,
		Model: func(func(int) ([]*conllu.Sentence, error)) (*parser.Model, string, error) {
			model, version := f.inUse()
			return model, version, nil
		}})
	f.must(err)
	f.want("plain text", f.lastProposal(), "vocative")

	f.must(look(t.Context()))
	_, version := f.inUse()
	f.want("with no new gold, the model", version, "v2")
	f.want("with the new model", f.parsed(101), "vocative")
	f.must(look(t.Context()))
	trainings, err := f.Trainings()
	f.must(err)
	f.want("trainings", len(trainings), 2)

	_, err = f.Undo(t.Context(), step, "lead")
	f.must(err)
	f.must(look(t.Context()))
	f.want("after the undo", f.parsed(102), "nsubj")
}

func TestAMixedTreebankPassesThroughTheRewrites(t *testing.T) {
	f := newFixture(t, "ud", "xx")
	f.write("other.conllu", clauses(0, 30, "nsubj"))
	f.Settings.Train.Mix = []string{"other.conllu"}
	f.shift()
	f.train(quick)
	f.want("label", f.parsed(100), "vocative")
}

func TestHintsFollowAMergeOfLabelsButNoRuleWithACondition(t *testing.T) {
	f := newFixture(t, "sd", "en")
	tree := &conllu.Sentence{Words: []conllu.Word{
		{Form: "We", Head: 2, Deprel: "nsubj"}, {Form: "left", Deprel: "root"}, {Form: "yesterday", Head: 2, Deprel: "tmod"},
	}}
	f.load("text.conllu", false, []*conllu.Sentence{tree})
	follow := Follow(f.Project)
	analyze := func() *parser.Analysis {
		model, _, err := follow()
		f.must(err)
		a, err := model.Analyze(tree)
		f.must(err)
		return a
	}
	before := analyze()
	const text = `rule a { pattern { e: H -[tmod]-> D } commands { e.label = npadvmod } }
rule b { pattern { e: H -[nsubj]-> D } without { D [form="We"] } commands { e.label = dep } }`
	rules, err := rewrite.Grammar{Name: "merge", Files: []rewrite.File{{Name: "merge", Text: text}}}.Compile()
	f.must(err)
	done, err := f.Rewrite(t.Context(), campaign.ByRules(rules))
	f.must(err)
	after := analyze()
	f.want("the labels", []string{after.Labels(1, 2)[0].Name, after.Labels(3, 2)[0].Name}, []string{"nsubj", "npadvmod"})
	if got, want := after.Prob(3, 2, "npadvmod"), before.Prob(3, 2, "tmod")+before.Prob(3, 2, "npadvmod"); math.Abs(got-want) > 1e-5 || after.Prob(3, 2, "tmod") > 0 {
		t.Errorf("npadvmod has %v, want %v and none left for tmod", got, want)
	}
	_, err = f.Undo(t.Context(), done.Step, "lead")
	f.must(err)
	f.want("after the undo", analyze().Prob(3, 2, "tmod"), before.Prob(3, 2, "tmod"))
}
