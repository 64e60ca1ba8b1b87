package editor

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/treebank"
)

// tree reads "Owls/2/nsubj hoot/0/root". A fourth part is a lemma, and a form alone has no head and no tag.
func tree(words string) *conllu.Sentence {
	s := new(conllu.Sentence)
	for word := range strings.FieldsSeq(words) {
		f := append(strings.Split(word, "/"), "")
		w := conllu.Word{Form: f[0], Head: conllu.NoHead}
		if len(f) > 3 {
			w.Head, _ = strconv.Atoi(f[1])
			w.UPOS, w.Deprel, w.Lemma = "X", f[2], f[3]
		}
		s.Words = append(s.Words, w)
	}
	return s
}

// short is the reverse of tree.
func short(s *conllu.Sentence) string {
	var words []string
	for _, w := range s.Words {
		words = append(words, strings.TrimRight(strings.Join([]string{w.Form, w.Get(conllu.Head), w.Deprel, w.Lemma}, "/"), "/"))
	}
	return strings.Join(words, " ")
}

// A memory is a corpus in memory, in which the nth tree has ID n. It cannot split or join.
type memory struct {
	Corpus
	mu    sync.Mutex
	trees []treebank.Tree
	own   map[treebank.ID][]treebank.Revision
}

// gold returns a corpus of gold trees, all of edition 1.
func gold(trees ...string) *memory {
	m := &memory{own: map[treebank.ID][]treebank.Revision{}}
	for i, words := range trees {
		s := tree(words)
		s.SetMeta("sent_id", "s"+strconv.Itoa(i+1))
		m.trees = append(m.trees, treebank.Tree{ID: treebank.ID(i + 1), Sentence: s, Gold: true, Edition: 1})
	}
	return m
}

func (m *memory) Queue() (queue []treebank.Entry, _ error) {
	for _, t := range m.trees {
		queue = append(queue, treebank.Entry{ID: t.ID})
	}
	return queue, nil
}

func (m *memory) Next(after treebank.ID) (treebank.ID, error) {
	if int(after) == len(m.trees) {
		return 0, treebank.ErrDone
	}
	return after + 1, nil
}

func (m *memory) Open(id treebank.ID) (*treebank.Task, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	start := m.trees[id-1].Sentence
	task := &treebank.Task{ID: id, Start: start, Sentence: start, Own: slices.Clone(m.own[id])}
	for _, r := range task.Own {
		task.Sentence = r.Sentence
	}
	return task, nil
}

func (m *memory) Save(c treebank.Change) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.own[c.ID] = append(m.own[c.ID], treebank.Revision{Sentence: c.Sentence, Action: c.Action, Kind: c.Kind, Word: c.Word, Finished: c.Finished, Summary: c.Summary})
	return nil
}

func (m *memory) Note(treebank.ID, treebank.Note) error { return nil }

func (m *memory) Trees(_ context.Context, since treebank.Version, cached func(treebank.ID, treebank.Version) bool, visit func(treebank.Tree)) (treebank.Version, error) {
	for _, t := range m.trees {
		if since == 0 && !cached(t.ID, t.Edition) {
			visit(t)
		}
	}
	return 1, nil
}

// start begins a session, and waits until it is idle.
func start(t *testing.T, corpus Corpus, opts Options) *Session {
	t.Helper()
	var err error
	if opts.Scheme, err = scheme.Load("open"); err != nil {
		t.Fatal(err)
	}
	s := Start(corpus, opts)
	t.Cleanup(func() {
		if err := s.Close(0); err != nil {
			t.Error(err)
		}
	})
	settle(s)
	return s
}

func settle(s *Session) {
	for s.Await(0, func() bool { return !s.Idle() }) {
		continue
	}
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
