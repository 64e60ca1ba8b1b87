package plain

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"rehang/internal/files"
	"rehang/internal/parallel"
	"rehang/internal/patch"
	"rehang/treebank"
)

// journalFormat is the version of the records. It is the name's last part too,
// so that no version of the program misreads another's.
const journalFormat = 1

// A record is a line of a journal. The records with one key are the life of
// one sentence; the first has its whole text, and later ones only the change.
type record struct {
	Key   int `json:",omitempty"`
	Place int `json:",omitempty"` // the sentence's index in the file, to tell it from its twins

	// The new text is the first Keep bytes of the old, Text, and the old's last Tail bytes.
	Keep, Tail int    `json:",omitempty"`
	Text       string `json:",omitempty"`

	Author string          `json:",omitempty"`
	Time   time.Time       `json:",omitzero"`
	Action treebank.Action `json:",omitempty"`
	// Kind is nil in the records of release 1, which have it and Word only in Summary.
	Kind     *treebank.Kind `json:",omitempty"`
	Word     int            `json:",omitempty"`
	Finished bool           `json:",omitempty"`
	Summary  string         `json:",omitempty"`

	Segment *segment  `json:",omitempty"` // in a first record
	Missed  time.Time `json:",omitzero"`  // in a last one: since when the file has lacked the sentence

	// A record with one of these has no text.
	Note    *treebank.Note   `json:",omitempty"`
	Undone  *treebank.Undone `json:",omitempty"`
	Written bool             `json:",omitempty"` // the file now holds all that came before; it has no key
}

func (r *record) kind() (kind treebank.Kind, word int) {
	if r.Kind == nil {
		return treebank.KindOfRelease1(r.Summary)
	}
	return *r.Kind, r.Word
}

func (r *record) isRevision() bool { return r.Note == nil && r.Undone == nil && !r.Written }

// A segment says that a sentence is one of the Parts that a split or join made of Was.
type segment struct {
	Was, Parts []string
	Part       int
}

// setText records the change from old to text.
func (r *record) setText(old, text string) {
	s := patch.Between(old, text)
	r.Keep, r.Text, r.Tail = s.Keep, s.Insert, len(old)-s.Keep-s.Drop
}

// A life is what a journal holds of one sentence.
type life struct {
	key, place int
	revisions  []record // each with its whole text
	written    int      // how many of them have reached the file
	notes      []treebank.Note
	undone     *treebank.Undone
	missed     time.Time
	owner      *sentence // the last that had it, in this sitting
}

// textsInFile returns the texts that the file may have: the last that is known to have reached it, and those since.
func (l *life) textsInFile() (texts []string) {
	for _, r := range l.revisions[l.written-1:] {
		texts = append(texts, r.Text)
	}
	return texts
}

func (l *life) text() string {
	if len(l.revisions) == 0 {
		return ""
	}
	return l.revisions[len(l.revisions)-1].Text
}

// take adds a record, and reports whether it fits.
func (l *life) take(r record) bool {
	old := l.text()
	l.missed = r.Missed
	switch {
	case r.Note != nil:
		l.notes = append(l.notes, *r.Note)
	case r.Undone != nil:
		l.undone = r.Undone
	default:
		text, fits := patch.Patch{{Keep: r.Keep, Drop: len(old) - r.Keep - r.Tail, Insert: r.Text}}.Apply(old)
		if !fits {
			return false
		}
		r.Text = text
		l.revisions, l.place = append(l.revisions, r), r.Place
	}
	return true
}

// A journal is the log of a file's edits. It lies outside the file's folder,
// and is locked while the file is open. The nil journal records nothing.
type journal struct {
	file   *os.File
	lock   *flock.Flock
	size   int64 // of its whole records
	marked bool  // they say that the file has every revision
}

var errInUse = errors.New("it is open in another rehang edit")

// journalPath returns where in dir the journal of a file is, by whatever name it is reached.
func journalPath(dir, path string) (string, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	sum := sha256.Sum256([]byte(path))
	return filepath.Join(dir, fmt.Sprintf("%.40s-%x.%d", filepath.Base(path), sum[:8], journalFormat)), err
}

// openJournal returns the journal in dir of a file, and the lives in it.
func openJournal(dir, path string) (*journal, []*life, error) {
	name, err := journalPath(dir, path)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, nil, err
	}
	j := &journal{lock: flock.New(name + ".lock")}
	if locked, err := j.lock.TryLock(); err != nil {
		return nil, nil, err
	} else if !locked {
		return nil, nil, errInUse
	}
	data, err := os.ReadFile(name)
	if err == nil || errors.Is(err, os.ErrNotExist) {
		j.file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o600)
	}
	if err != nil {
		return nil, nil, errors.Join(err, j.lock.Close())
	}
	var lives []*life
	lives, j.size = replay(data)
	j.marked = !slices.ContainsFunc(lives, func(l *life) bool { return l.written < len(l.revisions) })
	return j, lives, j.file.Truncate(j.size)
}

// replay reads records up to the first that a crash has cut short, and returns their size too.
func replay(data []byte) (lives []*life, size int64) {
	lines := slices.Collect(bytes.Lines(data))
	records := make([]*record, len(lines))
	_ = parallel.Each(context.Background(), lines, func(i int, line []byte) error { // nothing in it fails
		if r := new(record); bytes.HasSuffix(line, []byte("\n")) && json.Unmarshal(line, r) == nil {
			records[i] = r
		}
		return nil
	})
	var unwritten []*life
	for i, r := range records {
		if r == nil {
			break
		}
		if r.Key == len(lives)+1 && r.isRevision() && r.Keep == 0 && r.Tail == 0 {
			lives = append(lives, &life{key: r.Key, written: 1})
		}
		switch {
		case r.Written:
			for _, l := range unwritten {
				l.written = len(l.revisions)
			}
			unwritten = nil
		case r.Key < 1 || r.Key > len(lives) || !lives[r.Key-1].take(*r):
			return lives, size
		default:
			unwritten = append(unwritten, lives[r.Key-1])
		}
		size += int64(len(lines[i]))
	}
	return lives, size
}

func encode(records []record) ([]byte, error) {
	var data bytes.Buffer
	for _, r := range records {
		if err := json.NewEncoder(&data).Encode(r); err != nil {
			return nil, err
		}
	}
	return data.Bytes(), nil
}

// append adds records, all or none, and returns once they are on disk.
func (j *journal) append(records ...record) error {
	if j == nil {
		return nil
	}
	data, err := encode(records)
	if err == nil {
		_, err = j.file.WriteAt(data, j.size)
	}
	if err == nil && !records[0].Written { // recovery does not depend on that mark
		err = j.file.Sync()
	}
	if err != nil {
		return errors.Join(err, j.file.Truncate(j.size))
	}
	j.size, j.marked = j.size+int64(len(data)), records[0].Written
	return nil
}

// markWritten records that the file now has every revision.
func (j *journal) markWritten() error {
	if j == nil || j.marked {
		return nil
	}
	return j.append(record{Written: true})
}

// replace makes records the whole journal, atomically. Nothing can be appended afterwards.
func (j *journal) replace(records []record) error {
	if j == nil {
		return nil
	}
	name := j.file.Name()
	_ = j.file.Close() // what it holds is on disk, and Windows cannot replace an open file
	if len(records) == 0 {
		return os.Remove(name)
	}
	data, err := encode(records)
	if old, _ := os.ReadFile(name); err != nil || bytes.Equal(old, data) {
		return err
	}
	return files.Write(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func (j *journal) close() error {
	if j == nil {
		return nil
	}
	_ = j.file.Close() // replace may have
	return j.lock.Close()
}
