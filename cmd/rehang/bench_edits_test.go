package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"testing"

	bolt "go.etcd.io/bbolt"

	"rehang/agreement"
	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/campaign/sitting"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/testenv"
	"rehang/treebank"
)

// BenchmarkEdits measures what one edit costs the store, each in a commit of its
// own. On EWT the edits are the corrections that its maintainers made to the
// development set after 2018. Elsewhere every tenth word needs its label back,
// so long sentences get the most edits, as they do in life.
func BenchmarkEdits(b *testing.B) {
	for _, c := range []struct{ name, gold, proposed string }{
		{"ewt", "data/ewt/dev.conllu", "data/ewt/dev-2018.conllu"},
		{"hebrew", "data/ud/he_iahltknesset-dev.conllu", ""},
		{"finnish", "data/ud/fi_tdt-dev.conllu", ""},
		{"gum", "data/gum-ud/dev.conllu", ""},
	} {
		b.Run(c.name, func(b *testing.B) {
			w := workplace{tb: b}
			gold, err := files.ReadSentences(testenv.Shared(b, c.gold))
			w.must(err)
			proposed := spoiled(gold)
			if c.proposed != "" {
				proposed, err = files.ReadSentences(testenv.Shared(b, c.proposed))
				w.must(err)
			}
			var edits, growth int
			for b.Loop() {
				w.dir = b.TempDir()
				edits, growth = w.correctAll(proposed, gold)
			}
			b.ReportMetric(float64(edits), "edits")
			b.ReportMetric(float64(growth)/float64(edits), "B/edit")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func spoiled(gold []*conllu.Sentence) (proposed []*conllu.Sentence) {
	words := 0
	for _, s := range gold {
		s = s.Clone()
		for i := range s.Words {
			words++
			if words%10 == 0 && s.Words[i].Head != 0 {
				s.SetArc(i+1, s.Words[i].Head, "dep")
			}
		}
		proposed = append(proposed, s)
	}
	return proposed
}

// correctAll makes a project of the proposals, and has ann correct them. It
// returns how many saves that took, and how many bytes they added.
func (w workplace) correctAll(proposed, gold []*conllu.Sentence) (saves, growth int) {
	ctx, source := w.tb.Context(), filepath.Join(w.dir, "source.conllu")
	p, err := campaign.Init(w.dir, "ud", "xx")
	w.must(err)
	w.must(files.Write(source, func(out io.Writer) error { return conllu.WriteAll(out, proposed) }))
	_, err = exchange.Import(ctx, p, []string{source}, exchange.Options{})
	w.must(err)
	_, err = p.Assign(ctx, campaign.AssignOptions{Names: []string{"ann"}})
	w.must(err)
	before := w.storeSize()

	ann := &corrector{workplace: w, session: sitting.Begin(p, "ann", campaign.Annotator)}
	defer ann.session.Close()
	queue, err := ann.session.Queue()
	w.must(err)
	for i, j := range agreement.Match(proposed, gold) {
		if j >= 0 && proposed[i].SameWords(gold[j]) {
			ann.correct(queue[i].ID, proposed[i], gold[j])
		}
	}
	return ann.saves, w.storeSize() - before
}

// storeSize counts the pages in use. The file's own size would hide what goes
// into those that earlier steps have freed.
func (w workplace) storeSize() (size int) {
	db, err := bolt.Open(filepath.Join(w.dir, "rehang.db"), 0, &bolt.Options{ReadOnly: true, PreLoadFreelist: true})
	w.must(err)
	err = db.View(func(tx *bolt.Tx) error {
		size = int(tx.Size()) - db.Stats().FreePageN*db.Info().PageSize
		return nil
	})
	w.must(errors.Join(err, db.Close()))
	return size
}

// A corrector mends one arc or tag at a time, and now and then undoes and redoes
// that, or flags a word.
type corrector struct {
	workplace
	session *sitting.Sitting
	saves   int
}

func (c *corrector) correct(id treebank.ID, tree, gold *conllu.Sentence) {
	save := func(action treebank.Action, s *conllu.Sentence, summary string) {
		c.must(c.session.Save(treebank.Change{ID: id, Sentence: s, Action: action, Finished: action == treebank.Finish, Summary: summary}))
		c.saves++
	}
	for i, want := range gold.Words {
		if w := tree.Words[i]; w.Head == want.Head && w.Deprel == want.Deprel && w.UPOS == want.UPOS {
			continue
		}
		before, summary := tree, fmt.Sprintf("%q is now %s of word %d", want.Form, want.Deprel, want.Head)
		tree = tree.Clone()
		tree.SetArc(i+1, want.Head, want.Deprel)
		tree.Words[i].UPOS = want.UPOS
		save(treebank.Edit, tree, summary)
		switch c.saves % 20 {
		case 0:
			save(treebank.Undo, before, summary)
			save(treebank.Redo, tree, summary)
		case 10:
			c.must(c.session.Note(id, treebank.Note{Kind: treebank.Flag, Word: i + 1, Text: "is this what the guidelines mean?"}))
			c.saves++
		}
	}
	save(treebank.Finish, tree, "finished")
}
