package exchange

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/campaign/sitting"
	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

var (
	operations = flag.Int("operations", 600, "how many random operations TestNothingIsLost makes")
	firstSeed  = flag.Uint64("seed", 1, "the seed of its first campaign")
)

const campaignLength = 50 // operations

// TestNothingIsLost drives projects with random operations, each of which writes a
// value that occurs nowhere else. After every one, each value that was finished or
// was in a source file must be in the gold, in that file, in an open dispute or in
// work that waits for others, unless someone who saw it replaced it or it was listed
// as left out. Labels and tags so made break a rule, and may be in the gold only if the
// lead has vouched for them. At the end everything is finished, decided and written
// back, and then each value must be both in the gold and in the file. Practice must never be in either.
func TestNothingIsLost(t *testing.T) {
	var total struct{ campaigns, strict, written, kept, replaced, listed int }
	for seed := *firstSeed; seed < *firstSeed+uint64(max(1, *operations/campaignLength)); seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := newWorld(t, seed)
			for range campaignLength {
				w.step()
			}
			w.conclude()
			total.campaigns++
			if w.strict {
				total.strict++
			}
			total.written, total.kept = total.written+w.values, total.kept+len(w.owed)
			total.replaced, total.listed = total.replaced+len(w.replaced), total.listed+w.listed
		})
	}
	t.Logf("%+v", total)
	if total.listed*10 > total.kept || total.strict*10 < total.campaigns*8 {
		t.Errorf("too many values were left out for the rest to prove much: %+v", total)
	}
}

// A world is a project, its source file and its people.
type world struct {
	fixture
	rng      *rand.Rand
	source   Options // how the file is imported
	story    []string
	values   int
	clauses  int
	owed     map[string]bool // the values that must not be lost
	replaced map[string]bool
	vouched  map[string]bool // by a decision, or in a file of gold
	listed   int
	stranded bool // an import has said that a sentence is not written back
	strict   bool // it ended with nothing of that kind, and every value in both places
	undoable bool // the last operation was a step that brought in nobody's work

	practised []string // the values that must have no say
	backup    *backup
}

const sourceFile = "source.conllu"

var annotators = []string{"ann", "bob"}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{fixture: newFixture(t), rng: rand.New(rand.NewPCG(seed, 0)), owed: map[string]bool{}, replaced: map[string]bool{}, vouched: map[string]bool{}}
	w.source = []Options{{}, {}, {Gold: true}, {As: "cyd", Add: true}}[seed%4]
	w.writeFile(sourceFile, []*conllu.Sentence{w.newSentence(), w.newSentence(), w.newSentence()})
	w.importSource()
	w.undoable = false
	if seed%8 < 2 {
		w.assign(campaign.AssignOptions{Everyone: true}, annotators...)
	}
	if seed%3 == 0 {
		w.requireApproval()
	}
	return w
}

// newSentence returns two clauses, each headed by its first word, which has a capital.
func (w *world) newSentence() *conllu.Sentence {
	s := new(conllu.Sentence)
	for i := range 6 {
		form := []byte("aaaaaa")
		for j := range form {
			form[j] += byte(w.rng.IntN(20))
		}
		word := conllu.Word{Form: string(form), Lemma: "lemma", UPOS: "X", XPOS: "x", Feats: "Case=Nom", Head: i/3*3 + 1, Deprel: "dep"}
		if i%3 == 0 {
			word.Form, word.Head, word.Deprel = "Z"+word.Form, i/3, []string{"root", "parataxis"}[i/3]
		}
		s.Words = append(s.Words, word)
	}
	w.clauses++
	s.SetMeta("sent_id", fmt.Sprint("s", w.clauses))
	s.SetMeta("text", s.Spell())
	return s
}

// attached gives a tree to a sentence that has none.
func attached(s *conllu.Sentence) *conllu.Sentence {
	if s.CheckTree() == nil {
		return s
	}
	clause := 1
	for i := range s.Words {
		w := &s.Words[i]
		w.Head, w.Deprel, w.UPOS = clause, cmp.Or(w.Deprel, "dep"), cmp.Or(w.UPOS, "X")
		if i == 0 {
			w.Head, w.Deprel = 0, "root"
		} else if w.Form[0] == 'Z' {
			w.Head, w.Deprel, clause = 1, "parataxis", i+1
		}
	}
	return s
}

var valuePattern = regexp.MustCompile(`v\d+v`)

func valuesIn(text string) []string { return valuePattern.FindAllString(text, -1) }

// edit writes a new value somewhere in a tree, as someone who sees what it replaces.
func (w *world) edit(s *conllu.Sentence) {
	before := s.String()
	w.values++
	value, id := fmt.Sprintf("v%dv", w.values), 1+w.rng.IntN(len(s.Words))
	word, key := s.Word(id), []string{"A", "B"}[w.rng.IntN(2)]
	withPair := func(pairs, value string) string {
		all := slices.DeleteFunc(strings.Split(pairs, "|"), func(pair string) bool { return pair == "" || strings.HasPrefix(pair, key+"=") })
		return strings.Join(slices.Sorted(slices.Values(append(all, key+"="+value))), "|")
	}
	switch n := w.rng.IntN(14); {
	case n < 3:
		word.Lemma = value
	case n < 4:
		word.XPOS = value
	case n < 6:
		word.Feats = withPair(word.Feats, "V"+value)
	case n < 8:
		word.Misc = withPair(word.Misc, value)
	case n < 10:
		s.SetMeta("note"+key, value)
	case n < 11:
		word.UPOS = value
	case word.Form[0] == 'Z' || word.Head == 0:
		word.Lemma = value
	case n < 13:
		word.Deprel = "dep:" + value
	case len(word.Form) > 4:
		w.must(s.SplitWord(id, 2))
	}
	w.say("  %s: %s", s.ID(), conllu.Diff(must(conllu.Parse(before)), s))
	w.release(before, s.String())
}

// release lets go of the values that someone saw, and left out of what they made.
func (w *world) release(seen, made string) {
	for _, value := range valuesIn(seen) {
		if !strings.Contains(made, value) {
			w.replaced[value] = true
			delete(w.owed, value)
		}
	}
}

func (w *world) owe(text string) {
	for _, value := range valuesIn(text) {
		if !w.replaced[value] {
			w.owed[value] = true
		}
	}
}

func (w *world) say(format string, args ...any) {
	w.story = append(w.story, fmt.Sprintf(format, args...))
}

func (w *world) readFile(name string) []*conllu.Sentence {
	text, _ := os.ReadFile(w.Path(name)) // there may be none yet
	return must(conllu.ReadAll(strings.NewReader(string(text)), name))
}

func (w *world) writeFile(name string, sentences []*conllu.Sentence) {
	var text strings.Builder
	w.must(conllu.WriteAll(&text, sentences))
	w.must(os.WriteFile(w.Path(name), []byte(text.String()), 0o666))
}

func (w *world) sourceText() string { return string(must(os.ReadFile(w.Path(sourceFile)))) }

func (w *world) live() (live store.Sentences) {
	return must(w.Sentences()).Where(func(s *store.Sentence) bool { return !s.Retired })
}

func (w *world) anySentence() store.ID { live := w.live(); return live[w.rng.IntN(len(live))].ID }

func (w *world) step() {
	name, undoable := annotators[w.rng.IntN(2)], w.undoable
	w.undoable = false
	switch n := w.rng.IntN(134); {
	case n < 22:
		w.annotate(name, w.anySentence(), w.rng.IntN(3), w.rng.IntN(4) > 0)
	case n < 24:
		w.flag(name)
	case n < 27:
		w.resegment(name)
	case n < 35:
		w.adjudicate(w.anySentence(), w.rng.IntN(2))
	case n < 53:
		w.say("a colleague changes the file")
		w.changeFile(sourceFile)
		w.owe(w.sourceText())
	case n < 65:
		w.importSource()
	case n < 74:
		w.writeBack()
	case n < 76:
		w.say("%s is given everything", name)
		_, _ = w.Assign(w.t.Context(), campaign.AssignOptions{Names: []string{name}, Again: true}) // there may be nothing left
	case n < 81:
		w.sendOut(name)
	case n < 89:
		w.say("%s works offline", name)
		w.changeFile(name + ".conllu")
	case n < 95:
		w.takeBack(name)
	case n < 96:
		w.say("rewrite")
		labels := []string{"dep", "obl"}
		i := w.rng.IntN(2)
		_, err := w.Rewrite(w.t.Context(), relabel(labels[i], labels[1-i]))
		w.must(err)
	case n < 98:
		w.importGold()
	case n >= 129:
		w.shareFile()
	case n >= 127:
		w.restore()
	case n >= 124:
		w.backUp()
	case n >= 117:
		live := w.live()
		w.learn(live[w.rng.IntN(len(live))].Unpack())
	case n >= 114:
		w.assignPractice()
	case n >= 112:
		w.requireApproval()
	case n >= 110:
		w.handOn(name)
	case n >= 106:
		w.say("lead approves")
		_, err := w.Approve(w.t.Context(), "lead", nil, campaign.Selection{})
		w.undoable = err == nil // there may be nothing to approve
	case n >= 100:
		w.sendBack()
	case undoable:
		w.say("undo")
		_, err := w.Undo(w.t.Context(), 0, "lead")
		w.must(err)
	}
	w.check()
}

// open calls work with a sentence, if the person may open it.
func (w *world) open(name string, role campaign.Role, id store.ID, work func(*sitting.Sitting, *treebank.Task)) {
	s := sitting.Begin(w.Project, name, role)
	defer s.Close()
	if task, err := s.Open(id); err == nil {
		work(s, task)
	}
}

func (w *world) save(s *sitting.Sitting, id store.ID, tree *conllu.Sentence, finish bool) {
	change := treebank.Change{ID: id, Sentence: tree, Finished: finish}
	if finish {
		change.Action = treebank.Finish
		w.owe(tree.String())
	}
	w.must(s.Save(change))
}

func (w *world) annotate(name string, id store.ID, edits int, finish bool) {
	w.open(name, campaign.Annotator, id, func(s *sitting.Sitting, task *treebank.Task) {
		w.say("%s opens %s; finishes: %v", name, task.Sentence.ID(), finish)
		tree := attached(task.Sentence.Clone())
		for range edits {
			w.edit(tree)
		}
		w.save(s, id, tree, finish)
	})
}

func (w *world) flag(name string) {
	w.open(name, campaign.Annotator, w.anySentence(), func(s *sitting.Sitting, task *treebank.Task) {
		w.say("%s flags %s", name, task.Sentence.ID())
		w.must(s.Note(task.ID, treebank.Note{Kind: treebank.Flag, Text: "unsure"}))
	})
}

func (w *world) requireApproval() {
	names := [][]string{nil, {"ann"}, {campaign.Everyone}, {campaign.Everyone}}[w.rng.IntN(4)]
	w.say("approval is required of %v", names)
	w.must(w.RequireApproval(names))
}

func (w *world) sendBack() {
	w.open("lead", campaign.Adjudicator, w.anySentence(), func(s *sitting.Sitting, task *treebank.Task) {
		for _, a := range task.Annotations {
			if layers.IsPerson(a.Name) && w.rng.IntN(3) > 0 {
				w.say("lead sends %s back to %s", task.Sentence.ID(), a.Name)
				w.must(s.Note(task.ID, treebank.Note{Kind: treebank.SendBack, To: a.Name, Text: "again"}))
			}
		}
	})
}

func (w *world) handOn(from string) {
	to := annotators[1-slices.Index(annotators, from)]
	w.say("%s takes over from %s", to, from)
	_, err := w.Assign(w.t.Context(), campaign.AssignOptions{Names: []string{to}, From: from})
	w.undoable = err == nil // there may be nothing left
}

func (w *world) vouch(text string) {
	for _, value := range valuesIn(text) {
		w.vouched[value] = true
	}
}

// secondClause returns the word with which it begins, or 0.
func secondClause(s *conllu.Sentence) int {
	if i := slices.IndexFunc(s.Words[1:], func(w conllu.Word) bool { return w.Form[0] == 'Z' }); i >= 0 {
		return i + 2
	}
	return 0
}

func (w *world) resegment(name string) {
	w.open(name, campaign.Annotator, w.anySentence(), func(s *sitting.Sitting, task *treebank.Task) {
		var err error
		if at := secondClause(task.Sentence); at > 0 && w.rng.IntN(3) > 0 {
			w.say("%s splits %s", name, task.Sentence.ID())
			_, err = s.Split(task.ID, at)
		} else if task.After != 0 {
			w.say("%s joins %s", name, task.Sentence.ID())
			_, err = s.Join(task.ID)
		}
		w.must(err)
	})
}

// adjudicate decides a sentence. Of the others' values it sees only those in dispute.
func (w *world) adjudicate(id store.ID, edits int) {
	w.open("lead", campaign.Adjudicator, id, func(s *sitting.Sitting, task *treebank.Task) {
		w.say("lead decides %s over %v", task.Sentence.ID(), task.Disputes)
		tree, seen := attached(task.Sentence.Clone()), fmt.Sprint(task.Disputes)
		for _, d := range task.Disputes {
			for _, reading := range task.Annotations {
				if d.Column == conllu.ID && !d.IsComment() { // the screen sets the words side by side
					seen += reading.Sentence.String()
				}
			}
		}
		for range edits {
			w.edit(tree)
		}
		w.release(seen, tree.String())
		w.vouch(tree.String())
		w.save(s, id, tree, true)
	})
}

// changeFile edits a file as one would with any tool.
func (w *world) changeFile(name string) {
	all := w.readFile(name)
	if len(all) == 0 {
		return
	}
	i := w.rng.IntN(len(all))
	attached(all[i])
	changed := all[i : i+1]
	switch n, at := w.rng.IntN(20), secondClause(all[i]); {
	case n == 0 && at > 0:
		w.say("  splits %s", all[i].ID())
		first, second, err := conllu.Split(all[i], at-1)
		w.must(err)
		changed = []*conllu.Sentence{first, second}
		all = slices.Replace(all, i, i+1, changed...)
	case n == 1 && i+1 < len(all):
		w.say("  joins %s", all[i].ID())
		changed = []*conllu.Sentence{must(conllu.Join(all[i], all[i+1]))}
		all = slices.Replace(all, i, i+2, changed...)
	case n == 2 && name == sourceFile:
		w.say("  adds a sentence")
		all = append(all, w.newSentence())
	default:
		w.edit(all[i])
	}
	for _, s := range changed {
		if name != sourceFile {
			treebank.SetState(s, []treebank.State{treebank.Draft, treebank.Finished, treebank.Finished}[w.rng.IntN(3)])
		}
	}
	w.writeFile(name, all)
}

func (w *world) importFile(name string, opts Options) *Result {
	if opts.Gold || name == sourceFile && w.source.Gold {
		w.vouch(string(must(os.ReadFile(w.Path(name)))))
	}
	result, err := Import(w.t.Context(), w.Project, []string{w.Path(name)}, opts)
	w.must(err)
	w.say("  updated %d, disputed %d, added %d, %v %v %v", result.Updated, result.Disputed, result.Added.Sentences, result.LeftAlone, result.Notices, result.Unmatched)
	return result
}

// excuse lets go of the values that an import named as left out or overruled.
// Where it names a split word, or counts the rest, that stands for what was held before.
func (w *world) excuse(result *Result, before string) {
	for _, warning := range slices.Concat(result.LeftAlone, result.Notices) {
		named := warning.Message
		if strings.Contains(named, ": words: ") || strings.Contains(named, " more)") {
			named += before
		}
		for _, value := range valuesIn(named) {
			if w.owed[value] && !strings.Contains(w.held(), value) {
				w.listed++
				w.release(value, "")
			}
		}
	}
}

func (w *world) importSource() {
	w.say("import %+v", w.source.layer())
	opts := w.source
	if len(w.story) > 1 && w.rng.IntN(2) == 0 {
		opts = Options{}
	}
	result := w.importFile(sourceFile, opts)
	w.undoable = result.Step != 0
	w.stranded = w.stranded || strings.Contains(fmt.Sprint(result.Notices), "not written back")
}

func (w *world) writeBack() {
	w.say("write back")
	if _, err := WriteBack(w.t.Context(), w.Project, w.Path(sourceFile), "lead"); err != nil && !strings.Contains(err.Error(), "has changed since") {
		w.t.Fatal(err)
	}
}

// sendOut gives someone a new file for offline work, once any that they have is back.
func (w *world) sendOut(name string) {
	w.takeBack(name)
	export, err := ExportAssigned(w.t.Context(), w.Project, name, campaign.Selection{})
	if err != nil {
		return // they have nothing yet
	}
	w.say("%s gets a file", name)
	var text strings.Builder
	w.must(Export(w.t.Context(), &text, export))
	w.must(os.WriteFile(w.Path(name+".conllu"), []byte(text.String()), 0o666))
}

func (w *world) takeBack(name string) {
	all := w.readFile(name + ".conllu")
	if len(all) == 0 {
		return
	}
	w.say("%s's file comes back", name)
	if w.rng.IntN(4) == 0 {
		w.say("  through a tool that drops XPOS")
		for _, s := range all {
			for i := range s.Words {
				s.Words[i].XPOS = ""
			}
		}
		w.writeFile(name+".conllu", all)
	}
	before := w.held()
	result := w.importFile(name+".conllu", Options{As: name})
	w.excuse(result, before)
	for _, s := range all {
		here := func(warning Warning) bool { return warning.Line == s.Line }
		demoted := func(warning Warning) bool { return here(warning) && strings.HasSuffix(warning.Message, "is a draft") }
		leftAlone := slices.ContainsFunc(result.LeftAlone, here)
		for _, value := range valuesIn(s.String()) {
			if slices.ContainsFunc(result.Notices, demoted) && !w.owed[value] && !w.replaced[value] {
				w.listed++
				w.release(value, "")
			}
		}
		if treebank.StateOf(s) == treebank.Finished && s.CheckTree() == nil && !leftAlone {
			w.owe(s.String())
		}
	}
}

// importGold edits one sentence of the gold in a file of its own.
func (w *world) importGold() {
	trees := must(must(w.Export(w.t.Context(), "gold", campaign.Selection{})).Trees(w.t.Context()))
	if len(trees) == 0 {
		return
	}
	w.say("lead mends the gold in a file")
	tree, name := trees[w.rng.IntN(len(trees))], fmt.Sprintf("gold%d.conllu", w.values)
	w.edit(tree)
	w.writeFile(name, []*conllu.Sentence{tree})
	before := w.held()
	result := w.importFile(name, Options{Gold: true})
	w.excuse(result, before)
	if len(result.LeftAlone)+len(result.Unmatched) == 0 {
		w.owe(tree.String())
	}
}

// held returns the gold, and the work that is in dispute or on its way to the gold.
func (w *world) held() string {
	var text strings.Builder
	fill := func(r *store.Record) *store.Revision { r.Fill(); return nil }
	w.must(stream.Chosen(context.Background(), w.Store, w.live(), fill, func(r *store.Record, _ *store.Revision) (string, error) {
		seqs := slices.Clone(r.Gold)
		for _, l := range r.Layers {
			if l.Name != layers.Auto && (r.Unsettled() || len(r.Gold) == 0) {
				seqs = append(seqs, l.Finished, l.Latest)
			} else if l.Finished == 0 && l.Name != layers.Auto || len(r.Gold) == 0 {
				seqs = append(seqs, l.Latest) // a split or a join has made a draft of it
			}
		}
		var held string
		for _, seq := range seqs {
			if seq != 0 {
				held += r.Revision(seq).Text
			}
		}
		return held, nil
	}, func(held string) error { text.WriteString(held); return nil }))
	return text.String()
}

// dump shows the values in each layer, for the story of a failure.
func (w *world) dump() (text string) {
	fill := func(r *store.Record) *store.Revision { r.Fill(); return nil }
	w.must(stream.Chosen(context.Background(), w.Store, w.live(), fill, func(r *store.Record, _ *store.Revision) (string, error) {
		in := func(seq store.Seq) any {
			if seq == 0 {
				return "-"
			}
			return valuesIn(r.Revision(seq).Text)
		}
		line := fmt.Sprintln(r.SentID, "disputed", r.Disputed, "held", r.Held, "file", in(r.Imported), "gold", in(append(r.Gold, 0)[0]))
		for _, l := range r.Layers {
			line += fmt.Sprintln("   ", l.Name, "start", in(l.Start), "settled", in(l.Settled), "finished", in(l.Finished), "latest", in(l.Latest))
		}
		return line, nil
	}, func(line string) error { text += line; return nil }))
	return text
}

var breachPattern = regexp.MustCompile(`(?m)(?:^(?:[^\t\n]*\t){3}|\tdep:)(v\d+v)`)

func (w *world) check() {
	w.wantIn("the project or the file", w.held()+w.sourceText())
	gold := w.exported("gold")
	w.checkPractice(gold)
	for _, breach := range breachPattern.FindAllStringSubmatch(gold, -1) {
		if !w.vouched[breach[1]] {
			w.say("%s", w.dump())
			w.t.Fatalf("%s breaks a rule, and is gold unseen, after:\n%s", breach[1], strings.Join(w.story, "\n"))
		}
	}
}

func (w *world) wantIn(where, text string) {
	for _, value := range slices.Sorted(maps.Keys(w.owed)) {
		if !strings.Contains(text, value) {
			w.say("%s", w.dump())
			w.t.Fatalf("%s is not in %s, after:\n%s", value, where, strings.Join(w.story, "\n"))
		}
	}
}

// conclude finishes and decides everything, and writes it back.
func (w *world) conclude() {
	w.say("the end")
	w.importSource()
	for _, s := range w.live().All() {
		for _, name := range []string{"ann", "bob", "cyd"} {
			if _, assigned := s.Assignment(name); assigned && s.Layer(name).Latest == 0 || s.Layer(name).Latest != s.Layer(name).Finished {
				w.annotate(name, s.ID, 0, true)
			}
		}
		if own := s.Layer(learner); own.Latest != own.Finished && !layers.Practises(s, learner) {
			w.annotate(learner, s.ID, 0, true)
		}
	}
	for _, s := range w.live().All() {
		if len(s.Gold) == 0 || s.Unsettled() || layers.HasDraft(s) {
			w.adjudicate(s.ID, 0)
		}
	}
	last := w.importFile(sourceFile, w.source)
	w.writeBack()
	if len(last.LeftAlone) > 0 || w.stranded {
		w.wantIn("the gold or the file", w.exported("gold")+w.sourceText())
		return
	}
	if last.Updated+last.Disputed == 0 {
		w.wantIn("the gold", w.exported("gold"))
		w.wantIn("the file", w.sourceText())
		w.strict = true
	}
	w.check()
}
