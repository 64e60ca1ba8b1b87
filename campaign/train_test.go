package campaign

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"rehang/conllu"
	"rehang/internal/sample"
	"rehang/parser"
)

func (f fixture) loadTrees(name string, opts ImportOptions, trees []*conllu.Sentence) {
	var text strings.Builder
	f.must(conllu.WriteAll(&text, trees))
	_, err := f.loadText(name, text.String(), opts)
	f.must(err)
}

var quick = TrainOptions{Options: parser.Options{Preset: parser.Quick}}

func TestBuiltInModelServesOnlyEnglishInUD(t *testing.T) {
	const english, german = "The soup was good and the staff were kind.", "Die Suppe schmeckte gut und das Personal wirkte freundlich."
	for _, c := range []struct{ scheme, language, text, want string }{
		{"ud", "en-GB", english, BuiltIn},
		{"ud", "", english, BuiltIn},
		{"ud", "", german, ""},
		{"ud", "sco", english, ""},
		{"sd", "en", english, ""},
		{"open", "", english, ""},
	} {
		p, err := Init(t.TempDir(), c.scheme, c.language)
		f := fixture{p, t}
		f.must(err)
		result, err := f.loadText("notes.txt", c.text, ImportOptions{})
		f.must(err)
		_, version, err := p.Model(t.Context())
		f.must(err)
		f.want(c.scheme+" "+c.language+" "+c.text, []any{result.Model, version, len(result.Treeless) == 0}, []any{c.want, c.want, c.want != ""})
		if strings.Contains(f.exported("auto"), "Number=") {
			t.Error("the parser wrote a column that the project does not annotate")
		}
	}
}

func TestWorseModelIsNotAdoptedAndBarredSentencesAreNotLearned(t *testing.T) {
	f, gold := newFixture(t), sample.Gold()
	f.loadTrees("gold.conllu", ImportOptions{Gold: true}, gold)
	f.must(os.WriteFile(f.path("test.conllu"), []byte(gold[1].String()), 0o666))
	f.Settings.Train.Never = []string{"test.conllu"}
	first, err := f.Train(t.Context(), quick)
	f.must(err)
	model, _, err := f.OwnModel()
	f.must(err)
	seen := 0
	for _, s := range gold {
		if model.Saw(s) {
			seen++
		}
	}
	f.want("learned from", []any{model.Saw(gold[1]), seen}, []any{false, len(gold) - first.HeldOut.Sentences - 1})

	// Wrong trees, weighted far above the gold, make a worse model.
	for _, s := range gold {
		for i := range s.Words {
			s.SetArc(i+1, i, "dep")
		}
	}
	var wrong strings.Builder
	f.must(conllu.WriteAll(&wrong, gold))
	f.must(os.WriteFile(f.path("wrong.conllu"), []byte(wrong.String()), 0o666))
	f.Settings.Train.Mix = []string{"wrong.conllu:8"}
	second, err := f.Train(t.Context(), quick)
	f.must(err)
	_, version, err := f.OwnModel()
	f.must(err)
	f.want("second training", []any{second.Start, second.Adopted, second.HeldOut, version}, []any{"v1", false, first.HeldOut, "v1"})
}

func TestInterruptedTrainingAndDamagedModelHarmNothing(t *testing.T) {
	f := newFixture(t)
	f.load("gold.conllu", ImportOptions{Gold: true}, owls, frogs)
	ctx, stop := context.WithCancel(t.Context())
	interrupted := quick
	interrupted.Progress = func(int, int) {
		if _, err := f.Train(t.Context(), quick); !errors.Is(err, ErrTraining) {
			t.Errorf("a second trainer: got %v", err)
		}
		stop()
	}
	if _, err := f.Train(ctx, interrupted); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	training, err := f.Train(t.Context(), quick)
	f.must(err)
	f.want("number", training.Number, 1)

	f.must(os.Truncate(f.path(modelFile(training)), 100))
	_, err = f.Parse(t.Context(), ParseOptions{})
	f.wantError(err, "rehang train --fresh")
	fresh := quick
	fresh.Fresh = true
	_, err = f.Train(t.Context(), fresh)
	f.must(err)
}

func TestTendingRetrainsAndRefreshesOnlyUntouchedSentences(t *testing.T) {
	f := newFixture(t, owls, "s2 Frogs/_/_ hoot/_/_", "s3 Bees/_/_ hoot/_/_", "s4 Cats/2/obj hoot/0/root")
	f.Settings.Train.Every, f.Settings.Train.Preset = 1, parser.Quick
	ann := f.sit("ann")
	ann.draft("s3 Bees/_/_ hoot/0/root")
	tending := f.newTending()
	f.must(tending.look(t.Context()))
	f.want("backups before any change", len(Backups(f.Dir)), 0)

	ann.finish(owls)
	f.must(tending.look(t.Context()))
	f.wantLayer("auto", owls, "s2 Frogs/2/nsubj hoot/0/root", "s3 Bees hoot", "s4 Cats/2/obj hoot/0/root")
	f.want("backups while work goes on", len(Backups(f.Dir)), 0)
	f.must(tending.look(t.Context())) // sees the refresh
	f.must(tending.look(t.Context()))
	f.want("backups after a pause", len(Backups(f.Dir)), 1)
}

func TestBackupsRotate(t *testing.T) {
	f, now := newFixture(t, owls), time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)
	f.now = func() time.Time { return now }
	for range 10 * 4 { // four a day for ten days
		f.must(f.rotateBackups())
		now = now.Add(6 * time.Hour)
	}
	all := Backups(f.Dir)
	f.want("kept, and the oldest", []any{len(all), backupTime(all[0]).Format(time.DateOnly)}, []any{keptDays + keptLatest - 1, "2030-01-05"})
}

func TestHeldOutShareIsAsSet(t *testing.T) {
	held := 0
	for i := range 10_000 {
		if fingerprint(&conllu.Sentence{Words: []conllu.Word{{Form: strconv.Itoa(i)}, {Form: "owls"}, {Form: "."}}})%100 < 10 {
			held++
		}
	}
	if held < 900 || held > 1100 {
		t.Errorf("%d of 10,000 sentences are held out at 10%%", held)
	}
}
