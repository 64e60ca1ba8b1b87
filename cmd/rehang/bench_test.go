package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"rehang/campaign"
	"rehang/campaign/sitting"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/testenv"
	"rehang/treebank"
)

var keep = flag.String("keep", "", "keep the benchmarks' inputs and projects in this `folder`, and use those that are there")

// A corpus is a size of input: some copies of a treebank, of Penn trees, and of
// gold for those.
type corpus struct {
	name, conllu, penn, pennGold string
	copies                       int
}

var corpora = []corpus{
	{"hebrew", "data/ud/he_iahltknesset-dev.conllu", "data/gum-ud/dev.ptb", "data/gum-ud/dev.conllu", 1},
	{"ewt", "data/ewt/train.conllu", "data/gum-ud/train.ptb", "data/gum-ud/train.conllu", 1},
	{"ewt10", "data/ewt/train.conllu", "data/gum-ud/train.ptb", "data/gum-ud/train.conllu", 10},
}

// A bench has the real program, a corpus's files, and projects made of them.
type bench struct {
	workplace
	corpus
	g time.Duration
}

func newBench(b *testing.B, c corpus) *bench {
	dir := b.TempDir()
	be := &bench{workplace{b, dir, filepath.Join(dir, "rehang")}, c, testenv.Yardstick(b)}
	if out, err := exec.Command("go", "build", "-o", be.program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	if *keep != "" {
		be.dir = filepath.Join(*keep, c.name)
		be.must(os.MkdirAll(be.dir, 0o777))
	}
	be.copyTreebank("a.conllu", c.conllu, func(int, *conllu.Sentence) {})
	be.copyTreebank("b.conllu", c.conllu, func(i int, s *conllu.Sentence) {
		if i%3 == 0 {
			mislabel(s)
		}
	})
	return be
}

func (w workplace) must(err error) {
	w.tb.Helper()
	if err != nil {
		w.tb.Fatal(err)
	}
}

// write makes a file of some copies of something, unless it is there.
func (be *bench) write(name string, copies int, one func(w io.Writer, n int) error) {
	path := filepath.Join(be.dir, name)
	if _, err := os.Stat(path); err == nil {
		return
	}
	be.must(files.Write(path, func(w io.Writer) (err error) {
		for n := 0; n < copies && err == nil; n++ {
			err = one(w, n)
		}
		return err
	}))
}

// copyTreebank writes the copies of a shared treebank, each with ids of its own.
func (be *bench) copyTreebank(name, source string, change func(i int, s *conllu.Sentence)) {
	i := 0
	be.write(name, be.copies, func(w io.Writer, n int) error {
		out := conllu.NewWriter(w)
		for s, err := range files.Sentences(testenv.Shared(be.tb, source)) {
			if err != nil {
				return err
			}
			for _, key := range []string{"sent_id", "newdoc id"} {
				if value, ok := s.Meta(key); ok && n > 0 {
					s.SetMeta(key, fmt.Sprint(value, ".", n))
				}
			}
			change(i, s)
			i++
			if out.Write(s) != nil {
				break
			}
		}
		return out.Flush()
	})
}

// mislabel changes the label of a word that is not the root, if there is one.
func mislabel(s *conllu.Sentence) {
	for i := range s.Words {
		if head := s.Words[i].Head; head != 0 {
			s.SetArc(i+1, head, "dep")
			return
		}
	}
}

// A stage is a project that benchmarks start from, made by going on from another.
type stage struct {
	from     string
	first    func(workplace)
	commands []string
}

var stages = map[string]stage{
	"empty":     {"", nil, []string{"init"}},
	"imported":  {"empty", func(w workplace) { w.takeSource("a.conllu") }, []string{"import source.conllu"}},
	"begun":     {"imported", nil, []string{"assign ann bob --double 100", "import --as ann ../a.conllu"}},
	"worked":    {"begun", workplace.annotateAll, nil},
	"waiting":   {"imported", workplace.requireApproval, []string{"import --as ann ../b.conllu"}},
	"converted": {"empty", nil, []string{"import ../a.ptb"}},
	"corrected": {"converted", nil, []string{"import --gold ../penn-gold.conllu"}},
}

// takeSource gives a project its own link to an input, to be replaced at will.
func (w workplace) takeSource(name string) {
	source := filepath.Join(w.dir, "source.conllu")
	w.must(errors.Join(os.RemoveAll(source), os.Link(filepath.Join(w.dir, "..", name), source)))
}

func (w workplace) requireApproval() {
	writeFile(w.tb, filepath.Join(w.dir, "rehang.toml"), []byte(`approval = "everyone"`))
}

// stage returns the project at a stage, which must not be changed.
func (be *bench) stage(b *testing.B, name string) workplace {
	w := workplace{b, filepath.Join(be.dir, name), be.program}
	if _, err := os.Stat(w.dir); err == nil {
		return w
	}
	making := be.copyOf(b, stages[name].from, name+".tmp")
	if first := stages[name].first; first != nil {
		first(making)
	}
	for _, line := range stages[name].commands {
		making.run(line)
	}
	w.must(errors.Join(os.RemoveAll(filepath.Join(making.dir, "backups")), os.Rename(making.dir, w.dir)))
	return w
}

// project returns a fresh copy of the project at a stage, or for "" an empty folder.
func (be *bench) project(b *testing.B, stage string) workplace { return be.copyOf(b, stage, "project") }

func (be *bench) copyOf(b *testing.B, stage, name string) workplace {
	w := workplace{b, filepath.Join(be.dir, name), be.program}
	if stage == "" {
		w.must(errors.Join(os.RemoveAll(w.dir), os.Mkdir(w.dir, 0o777)))
		return w
	}
	from := be.stage(b, stage)
	w.must(errors.Join(os.RemoveAll(w.dir), os.CopyFS(w.dir, os.DirFS(from.dir))))
	// The copy must be on disk, or the first commit would be timed writing it.
	db, err := os.Open(filepath.Join(w.dir, "rehang.db"))
	w.must(err)
	w.must(errors.Join(db.Sync(), db.Close()))
	return w
}

// What bob does to six sentences running: ten revisions, so over 200,000 in ten
// times EWT. A third of the sentences end up disputed, and the rest gold.
var habits = [][]treebank.Action{
	{treebank.Edit, treebank.Finish}, {treebank.Finish}, {treebank.Edit, treebank.Undo, treebank.Finish},
	{treebank.Edit, treebank.Finish}, {treebank.Finish}, {treebank.Finish},
}

// annotateAll has bob go through the corpus, saving each edit as the editor
// does. He has many sentences open, so that saves share commits as on a server.
func (w workplace) annotateAll() {
	p, err := campaign.Open(w.dir)
	w.must(err)
	session := sitting.Begin(p, "bob", campaign.Annotator)
	defer session.Close()
	var saving sync.WaitGroup
	open, n := make(chan struct{}, 512), 0
	err = treebank.Each(w.tb.Context(), p.Source("bob"), func(at treebank.Place, start *conllu.Sentence) error {
		actions := habits[n%len(habits)]
		n++
		open <- struct{}{}
		saving.Go(func() {
			if err := act(session, at.ID, start, actions); err != nil {
				w.tb.Error(err)
			}
			<-open
		})
		return nil
	})
	saving.Wait()
	w.must(err)
}

func act(session *sitting.Sitting, id treebank.ID, start *conllu.Sentence, actions []treebank.Action) error {
	change := treebank.Change{ID: id, Sentence: start}
	for _, change.Action = range actions {
		switch change.Action {
		case treebank.Edit:
			change.Sentence, change.Summary = start.Clone(), "a word is now dep of its head"
			mislabel(change.Sentence)
		case treebank.Undo:
			change.Sentence = start
		default:
			change.Finished, change.Summary = true, ""
		}
		if err := session.Save(change); err != nil {
			return err
		}
	}
	return nil
}
