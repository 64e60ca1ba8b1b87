package plain

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"rehang/treebank"
)

func TestLocateGoesByLineAndThenBySentID(t *testing.T) {
	const row = "1\tx\t_\t_\t_\t_\t0\troot\t_\t_\r\n"
	dir := t.TempDir()
	a, b := filepath.Join(dir, "a.conllu"), filepath.Join(dir, "b.conllu")
	for path, text := range map[string]string{a: "\r\n" + row + "\r\n\r\n" + row, b: "# sent_id = new\r\n" + row + "\r\n# sent_id = old\r\n" + row} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	c := must(Open([]string{a, b}, "", "ann"))
	defer c.Close() //nolint:errcheck // nothing was edited
	ids := must(c.Locate([]treebank.Place{{File: a, Line: 2}, {File: a, Line: 4}, {File: a, Line: 5}, {File: b, Line: 2}, {File: b, Line: 1, SentID: "old"}}))
	if want := []treebank.ID{1, 1, 2, 3, 4}; !slices.Equal(ids, want) {
		t.Errorf("got %v, want %v", ids, want)
	}
	if _, err := c.Locate([]treebank.Place{{File: b, Line: 1, SentID: "gone"}}); err == nil {
		t.Error("a sentence that has gone was found")
	}
}
