package store

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rehang/treebank"
)

func dump(t testing.TB, db *DB) string {
	t.Helper()
	var text strings.Builder
	must(t, db.Dump(t.Context(), &text))
	return text.String()
}

// restore puts a backup in the place of the store at path, and opens it.
func restore(t testing.TB, path, backup string) (*DB, error) {
	r, err := Prepare(t.Context(), path, byLayer, strings.NewReader(backup), "backup")
	if err != nil {
		return nil, err
	}
	defer r.Close()
	must(t, r.Install(filepath.Join(t.TempDir(), "aside")))
	return Open(path, byLayer)
}

func TestRestoringGivesTheSameHistory(t *testing.T) {
	db := worked(t, 2*chunk/3) // with more than a chunk of revisions
	want := dump(t, db)
	var binary strings.Builder
	must(t, db.Backup(&binary))
	for name, backup := range map[string]string{
		"backup":                   binary.String(),
		"dump":                     want,
		"dump as Windows saves it": "\uFEFF" + strings.ReplaceAll(want, "\n", "\r\n"),
	} {
		restored, err := restore(t, filepath.Join(t.TempDir(), "db"), backup)
		must(t, err)
		if dump(t, restored) != want {
			t.Errorf("the %s has another history", name)
		}
	}
}

var dumpChecksum = regexp.MustCompile(`,"checksum":\d+`)

func TestABadBackupIsRefusedAndChangesNothing(t *testing.T) {
	db := worked(t, 3)
	text := dump(t, db)
	lines := strings.SplitAfter(text, "\n")
	var binary strings.Builder
	must(t, db.Backup(&binary))
	for _, c := range []struct{ backup, want string }{
		{"", "backup:1: this is not a file that"},
		{"# sent_id = 1\n", "backup:1: this is not a file that"},
		{"PK\x03\x04\xff", "backup:1: this is not a file that"},
		{strings.Replace(text, "hers", "h\xe9rs", 1), "this is not UTF-8"},
		{text[:len(text)-5], "the line is cut off"},
		{text + lines[1], "goes on after its end"},
		{lines[0] + lines[1], "backup:3: the dump is cut off"},
		{lines[0] + "{\"tree\":1}\n", "backup:2: the line is cut off or cannot be read"},
		{strings.Replace(lines[0], `"format":"2"`, `"format":"3"`, 1) + "{\"tree\":1}\n", "a newer rehang"},
		{strings.Replace(text, "hers", "ours", 1), "the dump has changed"},
		{dumpChecksum.ReplaceAllString(strings.Replace(text, lines[1], "", 1), ""), "revision 1 is missing"},
		{binary.String()[:binary.Len()-1], "it is cut off"},
		{strings.ReplaceAll(binary.String(), "hers", "ours"), "is not as it was written; try another backup"},
	} {
		if _, err := restore(t, db.path, c.backup); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	if left, _ := filepath.Glob(db.path + "?*"); dump(t, db) != text || len(left) > 0 {
		t.Errorf("the store has changed, or %q is left", left)
	}
}

func TestRestoringKeepsPermissionsAndStopsThoseAtWork(t *testing.T) {
	db := worked(t, 3)
	must(t, os.Chmod(db.path, 0o600))
	before, err := os.Stat(db.path)
	must(t, err)
	_, err = restore(t, db.path, dump(t, db))
	must(t, err)
	if after, err := os.Stat(db.path); err != nil || after.Mode() != before.Mode() {
		t.Errorf("the mode was %v; got %v, %v", before.Mode(), after, err)
	}
	if err := edit(db, 1, "ann", "late"); !errors.Is(err, ErrReplaced) || !db.Replaced() {
		t.Errorf("got %v", err)
	}
}

func TestADamagedHeaderCostsAStoreAtMostItsLastSaveAndABackupNothing(t *testing.T) {
	for trial := range 4 {
		db, at := worked(t, 3), trial%2*os.Getpagesize()+pageHead+20
		for range trial / 2 { // so that each header has its turn at being the newer
			must(t, edit(db, 1, "bob", "first"))
		}
		before := dump(t, db)
		must(t, edit(db, 1, "bob", "last"))
		after := dump(t, db)
		var backup bytes.Buffer
		must(t, db.Copy(&backup))
		data, err := os.ReadFile(db.path)
		must(t, err)
		data[at]++
		backup.Bytes()[at]++

		must(t, os.WriteFile(db.path, data, 0o666))
		if _, err := Open(db.path, byLayer); !errors.Is(err, ErrDamaged) {
			t.Errorf("trial %d: got %v", trial, err)
		}
		db, err = restore(t, db.path, string(data))
		must(t, err)
		if got := dump(t, db); got != before && got != after {
			t.Errorf("trial %d: the store has\n%s", trial, got)
		}
		db, err = restore(t, db.path, backup.String())
		must(t, err)
		if got := dump(t, db); got != after {
			t.Errorf("trial %d: the backup has\n%s", trial, got)
		}
	}
}

// A meddler changes a store whenever it is written to.
type meddler struct {
	bytes.Buffer
	meddle func()
}

func (m *meddler) Write(p []byte) (int, error) {
	m.meddle()
	return m.Buffer.Write(p)
}

func TestCopiesAreOfOneMomentAndHoldNobodyUp(t *testing.T) {
	db := worked(t, 3)
	unfinished, err := db.Begin(&Step{Name: "under way"})
	must(t, err)
	defer unfinished.Close()
	records := newRecords(2)
	must(t, unfinished.Stage(records))
	other, err := Open(db.path, byLayer)
	must(t, err)
	other.Patience = 0

	for name, write := range map[string]func(io.Writer) error{
		"backup": db.Backup,
		"dump":   func(w io.Writer) error { return db.Dump(t.Context(), w) },
	} {
		want := dump(t, db)
		out := &meddler{meddle: func() {
			must(t, edit(other, 1, "bob", "meanwhile"))
			must(t, other.Update(func(tx *Tx) error { return tx.AddNote(1, treebank.Note{}) }))
		}}
		must(t, write(out))
		restored, err := restore(t, filepath.Join(t.TempDir(), "db"), out.String())
		must(t, err)
		if got := dump(t, restored); got != want || strings.Contains(got, "under way") {
			t.Errorf("the %s has\n%s\nwant\n%s", name, got, want)
		}
	}
}

// FuzzDump loads what may have been edited by hand. Whatever is accepted can be
// dumped and loaded again.
func FuzzDump(f *testing.F) {
	f.Add(dumpChecksum.ReplaceAllString(dump(f, worked(f, 1)), ""))
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "db")
		db, err := restore(t, path, text)
		if err != nil {
			return
		}
		want := dump(t, db)
		db, err = restore(t, path, want)
		must(t, err)
		if got := dump(t, db); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	})
}
