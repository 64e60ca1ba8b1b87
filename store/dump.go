package store

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"rehang/internal/files"
)

// A line is one line of a dump. Exactly one of its records is set.
type line struct {
	Marks    map[string]string `json:"marks,omitempty"` // the first line
	Revision *Revision         `json:"revision,omitempty"`
	Sentence *Sentence         `json:"sentence,omitempty"`
	Note     *Note             `json:"note,omitempty"`
	Prior    *Sentence         `json:"prior,omitempty"`
	Step     *Step             `json:"step,omitempty"`
	Model    *Model            `json:"model,omitempty"`
	End      bool              `json:"end,omitempty"`

	Number   Seq     `json:"number,omitempty"`   // a note's place in the sequence, or the step of a prior
	Checksum *uint32 `json:"checksum,omitempty"` // at the end, the CRC-32 of the lines before
}

// Dump writes all that the store holds at one moment, less what is derived, as
// JSON Lines. Prepare reads it. Nobody waits for w.
func (db *DB) Dump(ctx context.Context, w io.Writer) error {
	s, err := Get(db, (*Tx).survey)
	if err != nil {
		return err
	}
	sum := crc32.NewIEEE()
	d := &dumper{survey: s, db: db, out: json.NewEncoder(io.MultiWriter(w, sum)), committed: map[int]bool{0: true}}
	d.out.SetEscapeHTML(false)
	for _, step := range s.steps {
		d.committed[step.Number] = true
	}
	d.write(line{Marks: s.marks})
	d.immutable(ctx, logBucket)
	d.records(sentenceBucket, s.sentences)
	d.immutable(ctx, noteBucket)
	d.immutable(ctx, undoBucket)
	for _, step := range s.steps {
		d.write(line{Step: step})
	}
	for _, model := range s.models {
		d.write(line{Model: model})
	}
	d.write(line{End: true, Checksum: new(sum.Sum32())})
	return d.err
}

// A dumper writes lines until the first error.
type dumper struct {
	*survey
	db        *DB
	committed map[int]bool // the steps of the survey, and 0
	out       *json.Encoder
	err       error
}

func (d *dumper) write(l line) {
	if d.err == nil {
		d.err = d.out.Encode(l)
	}
}

// immutable writes a bucket a chunk at a time.
func (d *dumper) immutable(ctx context.Context, b bucket) {
	for part, err := range d.db.chunks(b, span{}) {
		if d.err = cmp.Or(d.err, ctx.Err(), err); d.err != nil {
			return
		}
		d.records(b, part)
	}
}

// records writes those that were there, and visible, at the time of the survey.
func (d *dumper) records(b bucket, all []stored) {
	for _, r := range all {
		var l line
		var ok, visible bool
		switch n := Seq(lastNumber(r.key)); b {
		case logBucket:
			l.Revision = &Revision{Seq: n}
			ok = decode(r.value, l.Revision)
			l.Revision.Time, visible = l.Revision.Time.UTC(), n <= d.version && d.committed[l.Revision.Step]
		case noteBucket:
			l.Note, l.Number = new(Note), n
			ok = decode(r.value, l.Note)
			l.Note.Time, visible = l.Note.Time.UTC(), n <= d.version
		case undoBucket:
			l.Prior, l.Number = &Sentence{ID: ID(n)}, Seq(lastNumber(r.key[:8]))
			ok, visible = decode(r.value, l.Prior), d.committed[int(l.Number)]
		default:
			l.Sentence = &Sentence{ID: ID(n)}
			ok, visible = decode(r.value, l.Sentence), true
		}
		if !ok {
			d.err = cmp.Or(d.err, d.db.damaged("record %x in %s cannot be read", r.key, bucketNames[b]))
		} else if visible {
			d.write(l)
		}
	}
}

// maxLine is room for the longest sentence and its Penn tree, escaped.
const maxLine = 256 << 20

// A dumpReader reads the lines of a dump.
type dumpReader struct {
	in     *bufio.Scanner
	number int
	sum    uint32
}

// load makes a new store of a dump.
func (db *DB) load(ctx context.Context, src io.Reader) error {
	if err := db.create(); err != nil {
		return err
	}
	r := &dumpReader{in: bufio.NewScanner(files.Decode(src))}
	r.in.Buffer(nil, maxLine)
	// The first line goes in alone, as a newer format may have other lines.
	for size, ended := 1, false; !ended; size = 8 * chunk {
		var lines []line
		for len(lines) < size && !ended {
			l, err := r.next()
			if err != nil {
				return fmt.Errorf("%s:%d: %w", db.name, r.number, err)
			}
			lines, ended = append(lines, l), l.End
		}
		err := db.Update(func(tx *Tx) error { return cmp.Or(tx.loadLines(lines), tx.checkFormat()) })
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

var (
	errNoBackup = errors.New("this is not a file that 'rehang backup' wrote")
	errCutOff   = errors.New("the dump is cut off")
)

func (r *dumpReader) next() (l line, err error) {
	r.number++
	more := r.in.Scan()
	switch err := r.in.Err(); {
	case errors.Is(err, files.ErrNotText) && r.number == 1 && !bytes.HasPrefix(r.in.Bytes(), []byte("{")):
		return l, errNoBackup
	case err != nil:
		return l, err
	case !more && r.number > 1:
		return l, errCutOff
	}
	in := json.NewDecoder(bytes.NewReader(r.in.Bytes()))
	in.DisallowUnknownFields()
	switch err := in.Decode(&l); {
	case r.number == 1 && (err != nil || l.Marks == nil):
		return l, errNoBackup
	case errors.Is(err, io.ErrUnexpectedEOF):
		return l, errCutOff
	case err != nil:
		return l, fmt.Errorf("the line cannot be read: %w", err)
	case l.Step != nil && l.Step.Staging:
		return l, errors.New("the step is unfinished")
	case l.Checksum != nil && *l.Checksum != r.sum:
		return l, errors.New(`the dump has changed since it was written; if you changed it on purpose, delete "checksum" from this line`)
	}
	r.sum = crc32.Update(crc32.Update(r.sum, crc32.IEEETable, r.in.Bytes()), crc32.IEEETable, []byte("\n"))
	return l, nil
}

func (tx *Tx) loadLines(lines []line) (err error) {
	for _, l := range lines {
		for name, value := range l.Marks {
			tx.SetMark(name, value)
		}
		switch {
		case l.Revision != nil:
			tx.put(logBucket, key(l.Revision.Seq), encode(l.Revision))
		case l.Sentence != nil:
			tx.put(sentenceBucket, key(l.Sentence.ID), encode(l.Sentence))
			tx.index(l.Sentence)
		case l.Note != nil:
			tx.put(noteBucket, key(Seq(l.Note.Sentence), l.Number), encode(l.Note))
		case l.Prior != nil:
			tx.put(undoBucket, key(l.Number, Seq(l.Prior.ID)), encode(l.Prior))
		case l.Step != nil:
			err = putJSON(tx, stepBucket, &l.Step.Number, l.Step)
		case l.Model != nil:
			err = tx.PutModel(l.Model)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
