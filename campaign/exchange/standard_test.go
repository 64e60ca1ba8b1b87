package exchange

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/corpus/rewrite"
	"rehang/treebank"
)

// ring is labels that the rules of rotation turn by one place, so that passing twice, or not at all, shows.
var ring = []string{"vocative", "dislocated", "parataxis"}

const rotation = `rule a { pattern { e: H -[parataxis]-> D } commands { e.label = dep } }
rule b { pattern { e: H -[dislocated]-> D } commands { e.label = parataxis } }
rule c { pattern { e: H -[vocative]-> D } commands { e.label = dislocated } }
rule d { pattern { e: H -[dep]-> D } commands { e.label = vocative } }
strat main { Seq(Onf(a), Onf(b), Onf(c), Onf(d)) }`

var ringPattern = regexp.MustCompile(strings.Join(ring, "|"))

func turned(text string, by int) string {
	return ringPattern.ReplaceAllStringFunc(text, func(label string) string { return ring[(slices.Index(ring, label)+by)%len(ring)] })
}

// rotate runs the rules, and then deletes their file.
func (f fixture) rotate() int {
	f.t.Helper()
	path := f.Path("rotate.grs")
	f.must(os.WriteFile(path, []byte(rotation), 0o666))
	done, err := f.Rewrite(f.t.Context(), campaign.ByRules(must(rewrite.Load(path))))
	f.must(err)
	f.must(os.Remove(path))
	return done.Step
}

func call(id, label string) string { return id + " Owls" + id + "/2/" + label + " hoot/0/root" }

func TestLaterImportsPassThroughARewriteUntilItIsAOneOff(t *testing.T) {
	f := newFixture(t)
	step := f.rotate()
	result := f.load("a.conllu", Options{}, call("a", "vocative"))
	f.want("report", result.Passages[0].Changed, 1)
	f.load("b.conllu", Options{Rewrites: NoRewrites}, call("b", "vocative"))
	f.must(f.SetLasting(step, false, nil))
	f.load("c.conllu", Options{}, call("c", "vocative"))
	f.must(f.SetLasting(step, true, nil))
	f.load("d.conllu", Options{Gold: true, Add: true}, call("d", "vocative"))
	_, err := f.Undo(t.Context(), step, "lead")
	f.must(err)
	f.load("e.conllu", Options{}, call("e", "vocative"))
	f.wantLayer("latest", call("a", "dislocated"), call("b", "vocative"), call("c", "vocative"), call("d", "dislocated"), call("e", "vocative"))
}

func TestAFileThatHasBeenThroughARewriteDoesNotPassAgain(t *testing.T) {
	for name, opts := range map[string]Options{"corpus.conllu": {}, "copy.conllu": {Gold: true}} {
		f := newFixture(t, call("a", "vocative"), call("b", "vocative"), call("c", "vocative"))
		f.sit("ann").finish(call("a", "vocative"))
		f.rotate()
		result := f.load(name, opts, call("a", "dislocated"), call("b", "dislocated"), call("c", "parataxis"))
		f.wantLayer("latest", call("a", "dislocated"), call("b", "dislocated"), call("c", "parataxis"))
		f.want(name+" disputed", result.Disputed, 0)
		f.want(name+" is said to have had it", strings.Contains(result.Passages[0].Had, "rotate.grs"), true)
	}
}

func TestWorkThatWasExportedUnderAnUndoneRewriteSkipsItsRepetition(t *testing.T) {
	f := newFixture(t, call("a", "vocative"))
	f.assign(campaign.AssignOptions{}, "ann")
	step := f.rotate()
	back := strings.Replace(f.offline(), "dislocated", "parataxis", 1)
	must(f.Undo(t.Context(), step, "lead"))
	f.rotate()
	must(f.loadText("back.conllu", back, Options{As: "ann"}))
	f.wantLayer("gold", call("a", "parataxis"))
}

func TestAnUndoBringsBackNoTreeOfAnOldStandard(t *testing.T) {
	f := newFixture(t, call("a", "vocative"))
	changed := f.load("corpus.conllu", Options{}, call("a", "nsubj"))
	f.rotate()
	must(f.Undo(t.Context(), changed.Step, "lead"))
	f.wantLayer("auto", call("a", "dislocated"))
}

// Two projects go through the same campaign, and one of them is rewritten now and then.
// People there use the labels of the standard that they were last shown. After every
// operation the two must differ by just the rewrites, and have the same disputes.
func TestARewrittenCampaignEndsAsAPlainOneWould(t *testing.T) {
	for seed := range uint64(max(1, *operations/100)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			plain, rewritten := newTwin(t, seed), newTwin(t, seed)
			for i := range 30 {
				if i%12 == 3+int(seed%5) {
					rewritten.rotate()
					rewritten.turns++
					rewritten.story = append(rewritten.story, "rewrite")
				}
				plain.step()
				rewritten.step()
				if got, want := rewritten.state(), turned(plain.state(), rewritten.turns); got != want {
					t.Fatalf("after %s\ngot\n%s\nwant\n%s", strings.Join(rewritten.story, "; "), got, want)
				}
			}
		})
	}
}

type twin struct {
	fixture
	rng   *rand.Rand
	turns int            // the rewrites so far
	files map[string]int // those that each file has been through
	added int
	story []string
}

func newTwin(t *testing.T, seed uint64) *twin {
	w := &twin{fixture: newFixture(t), rng: rand.New(rand.NewPCG(seed, 1)), files: map[string]int{}}
	var texts []string
	for i := range 5 {
		texts = append(texts, fmt.Sprintf("s%d Owls%[1]d/2/vocative hoot/0/root bats%[1]d/4/dislocated flit/2/parataxis", i))
	}
	w.load("corpus.conllu", []Options{{}, {}, {Gold: true}}[seed%3], texts...)
	w.assign(campaign.AssignOptions{Everyone: seed%3 < 2, Practice: seed%3 == 2}, "ann", "bob")
	return w
}

// relabelled changes one label of a text, whatever its standard.
func (w *twin) relabelled(text string) string {
	places := ringPattern.FindAllStringIndex(text, -1)
	if places == nil {
		return text
	}
	at := places[w.rng.IntN(len(places))]
	return text[:at[0]] + turned(text[at[0]:at[1]], 1+w.rng.IntN(2)) + text[at[1]:]
}

func (w *twin) step() {
	name := []string{"ann", "bob"}[w.rng.IntN(2)]
	away := name + ".conllu"
	_, out := w.files[away]
	did := func(what string, err error) { w.story = append(w.story, fmt.Sprint(what, " ", err)) }
	change := func(file string, opts Options) {
		_, err := w.loadText(file, w.relabelled(string(must(os.ReadFile(w.Path(file))))), opts)
		did("import "+file, err)
	}
	switch n := w.rng.IntN(12); {
	case n < 3 && !out || n == 3:
		export, text := must(ExportAssigned(w.t.Context(), w.Project, name, campaign.Selection{})), new(strings.Builder)
		w.must(Export(w.t.Context(), text, export))
		w.files[away] = w.turns
		did("export "+away, os.WriteFile(w.Path(away), []byte(text.String()), 0o666))
	case n < 3:
		change(away, Options{As: name})
	case n < 6:
		change("corpus.conllu", Options{})
	case n == 6:
		_, err := w.writeBack("corpus.conllu")
		did("write back", err)
	case n == 7:
		w.added++
		w.load(fmt.Sprint("more", w.added, ".conllu"), Options{}, call(fmt.Sprint("m", w.added), "vocative"))
		did("add", nil)
	default:
		w.annotate([]string{name, name, "lead"}[w.rng.IntN(3)], n == 8)
	}
}

func (w *twin) annotate(name string, split bool) {
	trees := must(must(w.Export(w.t.Context(), "latest", campaign.Selection{})).Trees(w.t.Context()))
	id, s := trees[w.rng.IntN(len(trees))].ID(), w.sit(name)
	defer s.Close()
	task := s.open(id)
	if !task.Sentence.HasHeads() { // under gold the proposal is bare
		return
	}
	if split && len(task.Sentence.Words) == 4 {
		_, _ = s.Split(task.ID, 3) // practice cannot be split, in either project
	} else if text := short(task.Sentence); w.rng.IntN(2) == 0 {
		s.finish(w.relabelled(text))
	} else {
		s.finish(text)
	}
	w.story = append(w.story, fmt.Sprint(name, " ", id, " split ", split))
}

func (w *twin) state() string {
	status := must(w.Status())
	text := fmt.Sprintln("gold", status.Gold, "disputed", status.Disputed)
	for _, layer := range []string{"auto", "ann", "bob", "gold"} {
		export, err := w.Export(w.t.Context(), layer, campaign.Selection{})
		if err != nil { // it has nothing yet
			continue
		}
		for _, tree := range must(export.Trees(w.t.Context())) {
			text += fmt.Sprintln(layer, short(tree))
		}
	}
	return text
}

func TestARewriteThatWasUndoneDoesNotComeBackFromAFileItWasWrittenTo(t *testing.T) {
	f := newFixture(t)
	f.load("gold.conllu", Options{Gold: true}, call("a", "vocative"), call("b", "nsubj"))
	step := f.rotate()
	must(WriteBack(t.Context(), f.Project, f.Path("gold.conllu"), "lead"))
	f.want("the files to write again", must(f.Undo(t.Context(), step, "lead")).Written, []string{"gold.conllu"})
	f.load("gold.conllu", Options{}, call("a", "dislocated"), call("b", "obj")) // a colleague has changed the other sentence
	f.wantLayer("gold", call("a", "vocative"), call("b", "obj"))
	f.want("written again", must(WriteBack(t.Context(), f.Project, f.Path("gold.conllu"), "lead")).Changed, 1)
}

func TestFlagsAndGuessesStayOnTheirWordWhenRulesAddOne(t *testing.T) {
	f := newFixture(t, call("a", "vocative"))
	f.assign(campaign.AssignOptions{}, "ann")
	ann := f.sit("ann")
	ann.finish(call("a", "vocative"))
	run := func(text string) int {
		rules := must(rewrite.Grammar{Name: "rules", Files: []rewrite.File{{Name: "rules", Text: text}}}.Compile())
		return must(f.Rewrite(t.Context(), campaign.ByRules(rules))).Step
	}
	words := func() (ids []int) {
		for _, n := range ann.open("a").Notes {
			ids = append(ids, n.Word)
		}
		return append(ids, must(f.Flags("ann"))[f.id("a")][0].Word)
	}
	run(`rule guess_a { pattern { e: H -[vocative]-> D } commands { e.label = dep } }`)
	f.must(ann.Note(f.id("a"), treebank.Note{Kind: treebank.Flag, Word: 2, Text: "A verb?"}))
	step := run(`rule b { pattern { H -[dep]-> D } without { D -[det]-> A } commands { add_node A :< D; A.form = "the"; add_edge D -[det]-> A } }`)
	f.want("the flag, the guess and the flag that goes offline", words(), []int{3, 2, 3})
	must(f.Undo(t.Context(), step, "lead"))
	f.want("after the undo", words(), []int{2, 1, 2})
}
