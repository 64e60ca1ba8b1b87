package plain

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/treebank"
)

func TestRewriteChangesAllTheFilesOrNone(t *testing.T) {
	const text = "# sent_id = s\n1\tkoirat\tkoiro\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	paths := []string{filepath.Join(dir, "a.conllu"), filepath.Join(dir, "b.conllu")}
	var places []treebank.Place
	for _, path := range paths {
		check(os.WriteFile(path, []byte(text), 0o666))
		places = append(places, treebank.Place{File: path, Line: 1})
	}
	filesHave := func(want string) {
		t.Helper()
		for _, path := range paths {
			if got, err := os.ReadFile(path); err != nil || string(got) != want {
				t.Errorf("%s has %q, %v", path, got, err)
			}
		}
	}
	c, err := Open(paths, t.TempDir(), "ann")
	check(err)
	task, err := c.Open(1)
	check(err)
	check(c.Save(treebank.Change{ID: 1, Sentence: task.Sentence, Action: treebank.Finish, Finished: true}))
	mend := func(s *conllu.Sentence) { s.Word(1).Lemma = "koira" }

	check(os.Chmod(paths[1], 0o444))
	if _, err := c.Rewrite(places, "mended", mend); err == nil {
		t.Error("a read-only file was rewritten")
	}
	filesHave(text)

	check(os.Chmod(paths[1], 0o666))
	if n, err := c.Rewrite(places, "mended", mend); n != 2 || err != nil {
		t.Errorf("rewrote %d, %v", n, err)
	}
	filesHave(strings.Replace(text, "koiro", "koira", 1))
	if queue, err := c.Queue(); err != nil || queue[0].State != treebank.Finished || queue[1].State != treebank.Untouched {
		t.Errorf("the queue is %v, %v", queue, err)
	}
	check(c.Close())
}
