package tui

import (
	"context"
	"flag"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/editor"
	"rehang/internal/files"
	"rehang/internal/sample"
	"rehang/internal/testenv"
	"rehang/parser"
	"rehang/treebank"
)

var (
	englishModel = flag.String("english", "", "a model to use instead of training the quick preset on EWT")
	latinModel   = flag.String("latin", "", "a model to use instead of training the quick preset on Latin")

	goldFile    = flag.String("gold", "", "for BenchmarkKeys, the gold that there is already, if any")
	correctFile = flag.String("correct", "", "for BenchmarkKeys, the right analyses of the text to correct")
	modelFile   = flag.String("model", "", "for BenchmarkKeys, a model to use instead of training one on the gold")
	annotated   = flag.String("columns", "lemma,upos,feats,head,deprel", "for BenchmarkKeys, the columns to correct")
)

var (
	arcColumns = []conllu.Column{conllu.Head, conllu.Deprel}
	udColumns  = []conllu.Column{conllu.Lemma, conllu.UPOS, conllu.Feats, conllu.Head, conllu.Deprel}
)

// A simulation is a sitting in which an annotator corrects drafts.
type simulation struct {
	gold           []*conllu.Sentence // that there is already
	drafts, wanted []*conllu.Sentence
	model          *parser.Model
	columns        []conllu.Column
	jumps          bool
}

// asProject shows a file as a project would: its first sentences are gold, and so are those that get finished.
type asProject struct {
	editor.Corpus
	gold treebank.ID
}

func (p asProject) Trees(ctx context.Context, since treebank.Version, cached func(treebank.ID, treebank.Version) bool, visit func(treebank.Tree)) (treebank.Version, error) {
	queue, err := p.Queue()
	if err != nil {
		return since, err
	}
	return p.Corpus.Trees(ctx, since, cached, func(t treebank.Tree) {
		t.Gold = t.ID <= p.gold || queue[t.ID-1].State == treebank.Finished
		t.Checked = t.Gold
		visit(t)
	})
}

// run returns the keys that were pressed, and checks the file that they leave.
func (sim simulation) run(tb testing.TB) map[purpose]int {
	var text strings.Builder
	for _, s := range slices.Concat(sim.gold, sim.drafts) {
		s = &conllu.Sentence{Comments: s.Comments, Words: slices.Clone(s.Words), Tokens: s.Tokens}
		for i := range s.Words {
			s.Words[i].Deps = ""
		}
		text.WriteString(s.String())
	}
	d := &driver{TB: tb, path: filepath.Join(tb.TempDir(), "a.conllu"), state: tb.TempDir()}
	d.write(text.String())
	opts := editor.Options{Columns: sim.columns, At: treebank.ID(len(sim.gold) + 1)}
	opts.Model = func() (*parser.Model, string, error) { return sim.model, "model", nil }
	d.openFile(opts, func(c editor.Corpus) editor.Corpus { return asProject{c, opts.At - 1} })
	d.settle()
	d.resize(200, 50)
	a := &annotator{d: d, jumps: sim.jumps, columns: sim.columns, keys: make(map[purpose]int)}
	for _, s := range sim.wanted {
		a.correct(s)
	}
	d.quitAndClose()
	for i, s := range must(files.ReadSentences(d.path))[len(sim.gold):] {
		for _, c := range append([]conllu.Column{conllu.Form}, sim.columns...) {
			if !slices.EqualFunc(s.Words, sim.wanted[i].Words, func(a, b conllu.Word) bool { return a.Get(c) == b.Get(c) }) {
				tb.Fatalf("the annotator left a wrong %s in\n%s", c, s)
			}
		}
	}
	return a.keys
}

// perWrongArc returns the keys for each word with a wrong arc, but for those that finish a sentence.
func (sim simulation) perWrongArc(tb testing.TB) (moves, fixes float64) {
	wrong := 0.
	for i, s := range sim.drafts {
		for j, w := range s.Words {
			if right := sim.wanted[i].Words[j]; w.Head != right.Head || w.Deprel != right.Deprel {
				wrong++
			}
		}
	}
	keys := sim.run(tb)
	return float64(keys[moving]) / wrong, float64(keys[onArcs]) / wrong
}

// draft cuts and parses the text of the wanted sentences, with no model if there is none.
func (sim *simulation) draft(tb testing.TB) {
	var text strings.Builder
	for _, s := range sim.wanted {
		text.WriteString(s.Spell() + "\n")
	}
	for s, err := range parser.ReadText(strings.NewReader(text.String()), "text", parser.TextOptions{Model: sim.model, Lines: true, IDPrefix: "draft-"}) {
		sim.drafts = append(sim.drafts, must(s, err))
	}
	if sim.model == nil {
		return
	}
	if err := sim.model.Parse(tb.Context(), sim.drafts, parser.ParseOptions{Rules: must(scheme.Load(scheme.UD))}); err != nil {
		tb.Fatal(err)
	}
}

func TestAnnotatorCorrectsTheSampleWithNoModel(t *testing.T) {
	sim := simulation{drafts: sample.Second(), wanted: sample.Gold(), columns: arcColumns, jumps: true}
	if moves, fixes := sim.perWrongArc(t); fixes < 1 || moves+fixes > 5 {
		t.Errorf("%.2f keys to move and %.2f to fix, for each wrong word", moves, fixes)
	}
}

func TestAnnotatorBuildsEveryColumnFromPlainText(t *testing.T) {
	all := sample.Gold()
	sim := simulation{gold: all[4:], wanted: all[:4], columns: append([]conllu.Column{conllu.XPOS}, udColumns...), jumps: true}
	sim.draft(t)
	if keys := sim.run(t); keys[onFeatures] == 0 || keys[onLemmas] == 0 {
		t.Errorf("it pressed %v", keys)
	}
}

func modelFor(b *testing.B, path, train string, preset parser.Preset) *parser.Model {
	if path != "" {
		return must(parser.Load(path))
	}
	corpus := parser.Corpus{Sentences: must(files.ReadSentences(train))}
	return must(parser.Train(b.Context(), []parser.Corpus{corpus}, parser.Options{Preset: preset}))
}

// BenchmarkAnnotator reports the keys for each wrong arc of a parser's output.
func BenchmarkAnnotator(b *testing.B) {
	for _, c := range []struct{ name, model, train, dev string }{
		{"English", *englishModel, "data/ewt/train.conllu", "data/ewt/dev.conllu"},
		{"Latin", *latinModel, "data/ud/la_circse-train.conllu", "data/ud/la_circse-dev.conllu"},
	} {
		b.Run(c.name, func(b *testing.B) {
			model, dev := modelFor(b, c.model, testenv.Shared(b, c.train), parser.Quick), testenv.Shared(b, c.dev)
			sim := simulation{drafts: must(files.ReadSentences(dev)), wanted: must(files.ReadSentences(dev)), model: model, columns: arcColumns}
			if err := model.Parse(b.Context(), sim.drafts, parser.ParseOptions{Rules: must(scheme.Load(scheme.UD))}); err != nil {
				b.Fatal(err)
			}
			for _, sim.jumps = range []bool{true, false} {
				b.Run(map[bool]string{true: "all keys", false: "without g"}[sim.jumps], func(b *testing.B) {
					for b.Loop() {
						moves, fixes := sim.perWrongArc(b)
						b.ReportMetric(moves+fixes, "keys/wrong")
						b.ReportMetric(moves, "moves/wrong")
					}
				})
			}
		})
	}
}

// BenchmarkKeys reports the keys for each word of a text, from its tokens to Enter, and what they were for.
func BenchmarkKeys(b *testing.B) {
	if *correctFile == "" {
		b.Skip("give -correct FILE, and -gold FILE or -model FILE or both")
	}
	sim := simulation{wanted: must(files.ReadSentences(*correctFile)), jumps: true}
	for name := range strings.SplitSeq(*annotated, ",") {
		var c conllu.Column
		sim.columns = append(sim.columns, *must(&c, c.UnmarshalText([]byte(name))))
	}
	if *goldFile != "" {
		sim.gold = must(files.ReadSentences(*goldFile))
	}
	if *goldFile != "" || *modelFile != "" {
		sim.model = modelFor(b, *modelFile, *goldFile, parser.Standard)
	}
	sim.draft(b)
	words := 0
	for _, s := range sim.wanted {
		words += len(s.Words)
	}
	for b.Loop() {
		all := 0
		for count, n := range sim.run(b) {
			all += n
			b.ReportMetric(float64(n)/float64(words), string(count)+"/word")
		}
		b.ReportMetric(float64(all)/float64(words), "keys/word")
	}
}
