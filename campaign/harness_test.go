package campaign_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/campaign/sitting"
	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// A fixture is a project under test.
type fixture struct {
	*campaign.Project
	t *testing.T
}

// annotateTreesOnly makes lemmas and features columns that are only carried along.
func (f *fixture) annotateTreesOnly() {
	path := f.Path("rehang.toml")
	text, err := os.ReadFile(path)
	f.must(err)
	f.must(os.WriteFile(path, []byte(strings.Replace(string(text), `"lemma", "upos", "feats",`, `"upos",`, 1)), 0o666))
	f.Project, err = campaign.Open(f.Dir)
	f.must(err)
}

func newFixture(t *testing.T, texts ...string) fixture {
	t.Helper()
	p, err := campaign.Init(t.TempDir(), "ud", "xx")
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{p, t}
	f.annotateTreesOnly()
	t.Cleanup(func() {
		p, err := campaign.Open(f.Dir) // afresh, as a backup may have been restored
		if err == nil {
			err = p.Check(context.WithoutCancel(t.Context()))
		}
		if err != nil {
			t.Error(err)
		}
	})
	if len(texts) > 0 {
		f.load("corpus.conllu", exchange.Options{}, texts...)
	}
	return f
}

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// block writes "s1 Owls/2/nsubj hoot/0/root" as CoNLL-U. A fourth part is a lemma.
func block(short string) string {
	fields := strings.Fields(short)
	text := "# sent_id = " + fields[0] + "\n"
	for i, word := range fields[1:] {
		w := append(strings.Split(word, "/"), "_")
		text += fmt.Sprintf("%d\t%s\t%s\tX\t_\t_\t%s\t%s\t_\t_\n", i+1, w[0], w[3], w[1], w[2])
	}
	return text + "\n"
}

// short is the reverse of block.
func short(s *conllu.Sentence) string {
	if s == nil {
		return "<nil>"
	}
	text := s.ID()
	for _, w := range s.Words {
		text += " " + strings.TrimRight(strings.Join([]string{w.Form, w.Get(conllu.Head), w.Deprel, w.Lemma}, "/"), "/")
	}
	return text
}

const (
	owls      = "s1 Owls/2/nsubj hoot/0/root"
	owlsAsObj = "s1 Owls/2/obj hoot/0/root"
	owlsAsVoc = "s1 Owls/2/vocative hoot/0/root"
	frogs     = "s2 Frogs/2/nsubj croak/0/root"
	bees      = "s3 Bees/2/nsubj hum/0/root"
)

func (f fixture) write(name string, texts ...string) string {
	var all strings.Builder
	for _, text := range texts {
		all.WriteString(block(text))
	}
	path := filepath.Join(f.Dir, name)
	f.must(os.WriteFile(path, []byte(all.String()), 0o666))
	return path
}

func (f fixture) load(name string, opts exchange.Options, texts ...string) {
	f.t.Helper()
	_, err := exchange.Import(f.t.Context(), f.Project, []string{f.write(name, texts...)}, opts)
	f.must(err)
}

func (f fixture) assign(opts campaign.AssignOptions, names ...string) *campaign.Assigned {
	f.t.Helper()
	opts.Names = names
	result, err := f.Assign(f.t.Context(), opts)
	f.must(err)
	return result
}

func (f fixture) id(sentID string) treebank.ID {
	f.t.Helper()
	ids, err := f.Find(sentID)
	f.must(err)
	return ids[0]
}

// A sitter is a session under test. The name "lead" adjudicates.
type sitter struct {
	*sitting.Sitting
	f fixture
}

func (f fixture) sit(name string) sitter {
	role := campaign.Annotator
	if name == "lead" {
		role = campaign.Adjudicator
	}
	s := sitting.Begin(f.Project, name, role)
	f.t.Cleanup(s.Close)
	return sitter{s, f}
}

func (s sitter) open(sentID string) *treebank.Task {
	s.f.t.Helper()
	task, err := s.Open(s.f.id(sentID))
	s.f.must(err)
	return task
}

func (s sitter) try(text string, action treebank.Action, finished bool) error {
	tree, err := conllu.Parse(block(text))
	s.f.must(err)
	return s.Save(treebank.Change{ID: s.f.id(tree.ID()), Sentence: tree, Action: action, Finished: finished})
}

func (s sitter) draft(text string)  { s.f.t.Helper(); s.f.must(s.try(text, treebank.Edit, false)) }
func (s sitter) finish(text string) { s.f.t.Helper(); s.f.must(s.try(text, treebank.Finish, true)) }
func (s sitter) undo(text string)   { s.f.t.Helper(); s.f.must(s.try(text, treebank.Undo, false)) }

func (s sitter) note(sentID string, kind treebank.NoteKind, text string) {
	s.f.t.Helper()
	s.f.must(s.Note(s.f.id(sentID), treebank.Note{Kind: kind, Text: text}))
}

func (f fixture) wantLayer(layer string, want ...string) {
	f.t.Helper()
	export, err := f.Export(f.t.Context(), layer, campaign.Selection{})
	f.must(err)
	trees, err := export.Trees(f.t.Context())
	f.must(err)
	var got []string
	for _, tree := range trees {
		got = append(got, short(tree))
	}
	f.want(layer, strings.Join(got, "\n"), strings.Join(want, "\n"))
}

func (f fixture) wantCounts(gold, disputed, flagged int) {
	f.t.Helper()
	s, err := f.Status()
	f.must(err)
	f.want("gold, disputed, flagged", []int{s.Gold, s.Disputed, s.Flagged}, []int{gold, disputed, flagged})
}

func (f fixture) want(what string, got, want any) {
	f.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		f.t.Errorf("%s: got\n%v\nwant\n%v", what, got, want)
	}
}

const owlsWithLemmas = "s1 Owls/2/nsubj/owl hoot/0/root/hoot"

func (f fixture) exported(layer string) (text string) {
	f.t.Helper()
	export, err := f.Export(f.t.Context(), layer, campaign.Selection{})
	f.must(err)
	f.must(export.Revisions(f.t.Context(), func(rev *store.Revision) error { text += rev.Text; return nil }))
	return text
}
