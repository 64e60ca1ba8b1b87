package exchange

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"rehang/campaign"
	"rehang/campaign/layers"
	"rehang/campaign/sitting"
	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// These are TestNothingIsLost's operations of practice, backups and files of several people's trees.

const learner = "dan"

func (w *world) assignPractice() {
	w.say("%s is to practise", learner)
	_, err := w.Assign(w.t.Context(), campaign.AssignOptions{Names: []string{learner}, Practice: true})
	w.undoable = err == nil // there may be no gold
}

// learn has the learner finish a sentence: as practice if it is that, and else in earnest.
func (w *world) learn(s *store.Sentence) {
	if !layers.Practises(s, learner) {
		w.annotate(learner, s.ID, 1, true)
		return
	}
	w.open(learner, campaign.Annotator, s.ID, func(sat *sitting.Sitting, task *treebank.Task) {
		w.values++
		tree, value := attached(task.Sentence.Clone()), fmt.Sprintf("v%dv", w.values)
		w.say("%s practises on %s: %s", learner, tree.ID(), value)
		tree.SetMeta("practice"+value, "yes")
		w.practised = append(w.practised, value)
		w.must(sat.Save(treebank.Change{ID: s.ID, Sentence: tree, Action: treebank.Finish, Finished: true}))
	})
}

// A backup is a copy of the store, and what was owed of it when it was made.
type backup struct {
	data []byte
	owed map[string]bool
}

func (w *world) backUp() {
	w.say("backup")
	var data bytes.Buffer
	w.must([]func() error{
		func() error { return w.Backup(w.t.Context(), &data) },
		func() error { return w.Dump(w.t.Context(), &data) },
	}[w.rng.IntN(2)]())
	w.backup = &backup{data.Bytes(), maps.Clone(w.owed)}
}

// restore goes back to the backup, while the files stay as they are. Only what
// has been done in the project since is let go of.
func (w *world) restore() {
	if w.backup == nil {
		w.backUp()
	}
	w.say("restore")
	w.must(os.WriteFile(w.Path("backup"), w.backup.data, 0o666))
	must(campaign.Restore(w.t.Context(), w.Dir, w.Path("backup")))
	w.Project = must(campaign.Open(w.Dir))
	maps.DeleteFunc(w.owed, func(value string, _ bool) bool { return !w.backup.owed[value] })
	w.owe(w.sourceText())
	w.backup = nil
}

// shareFile has the annotators' finished trees of a sentence come back, edited, in
// one file, as from ArboratorGrew.
func (w *world) shareFile() {
	id := w.anySentence()
	r := must(store.Get(w.Store, func(tx *store.Tx) (*store.Record, error) { return tx.Record(id) }))
	var trees []*conllu.Sentence
	for _, name := range annotators {
		own := r.Layer(name)
		if own.Latest != own.Finished {
			return
		}
		tree := attached(w.Rules().OwnTree(r, layers.Viewer{Name: name, Annotating: true}))
		w.say("%s has %s in a shared file", name, tree.ID())
		tree.SetMeta(userKey, name)
		trees = append(trees, tree)
	}
	before, name := w.held(), fmt.Sprintf("shared%d.conllu", w.values)
	seen := make([]string, len(trees))
	replaced, owed := maps.Clone(w.replaced), maps.Clone(w.owed)
	for i, tree := range trees {
		seen[i] = tree.String()
		w.edit(tree)
	}
	w.replaced, w.owed = replaced, owed // a tree that is left out replaces nothing
	w.writeFile(name, trees)
	result := w.importFile(name, Options{})
	w.excuse(result, before)
	for i, tree := range w.readFile(name) {
		if !slices.ContainsFunc(slices.Concat(result.LeftAlone, result.Unmatched), func(warning Warning) bool { return warning.Line == tree.Line }) {
			w.release(seen[i], tree.String())
			w.owe(tree.String())
		}
	}
}

// checkPractice makes sure that practice has had no say.
func (w *world) checkPractice(gold string) {
	for _, value := range w.practised {
		if strings.Contains(gold+w.sourceText(), value) {
			w.say("%s", w.dump())
			w.t.Fatalf("%s was practice, and has reached the gold or the file, after:\n%s", value, strings.Join(w.story, "\n"))
		}
	}
}
