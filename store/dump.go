package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"io"
	"iter"
	"slices"

	"rehang/internal/codec"
	"rehang/internal/parallel"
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
	d := &dumper{survey: s, db: db}
	var rest []line
	for _, step := range s.steps {
		rest = append(rest, line{Step: step})
	}
	for _, model := range s.models {
		rest = append(rest, line{Model: model})
	}
	sum := crc32.NewIEEE()
	out := io.MultiWriter(w, sum)
	if err := writeLines(out, line{Marks: s.marks}); err != nil {
		return err
	}
	err = parallel.Ordered(ctx, d.parts(), d.encode, func(text []byte) error { _, err := out.Write(text); return err })
	if err != nil {
		return err
	}
	if err := writeLines(out, rest...); err != nil {
		return err
	}
	return writeLines(w, line{End: true, Checksum: new(sum.Sum32())})
}

func writeLines(w io.Writer, lines ...line) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	for i := range lines {
		if err := out.Encode(&lines[i]); err != nil {
			return err
		}
	}
	return nil
}

// A dumper writes the records that were there, and visible, at the time of a survey.
type dumper struct {
	*survey
	db *DB
}

// A part is a chunk of a bucket, or the failure to read it.
type part struct {
	bucket  bucket
	records []stored
	err     error
}

func (d *dumper) parts() iter.Seq[part] {
	return func(yield func(part) bool) {
		for _, immutable := range []bucket{logBucket, noteBucket, undoBucket} {
			for records, err := range d.db.chunks(immutable, span{}) {
				if !yield(part{immutable, records, err}) {
					return
				}
			}
		}
		for records := range slices.Chunk(d.sentences, chunk) {
			if !yield(part{sentenceBucket, records, nil}) {
				return
			}
		}
	}
}

func (d *dumper) encode(p part) ([]byte, error) {
	lines, size := make([]line, 0, len(p.records)), 0
	for _, r := range p.records {
		l, visible, ok := d.lineOf(p.bucket, r)
		if !ok {
			return nil, d.db.damaged("record %x in %s cannot be read", r.key, bucketNames[p.bucket])
		} else if visible {
			lines, size = append(lines, l), size+len(r.value)
		}
	}
	text := bytes.NewBuffer(make([]byte, 0, 3*size))
	err := cmp.Or(p.err, d.unpatch(lines), writeLines(text, lines...))
	return text.Bytes(), err
}

// unpatch gives their text to the revisions that are stored as patches.
func (d *dumper) unpatch(lines []line) error {
	patched := slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l.Revision == nil || l.Revision.base == 0 })
	return d.db.inTurns(len(patched), func(tx *Tx, i int) error {
		r, rev := &Record{tx: tx}, patched[i].Revision
		if !r.unpatch(rev) {
			r.fail(rev.Seq, "cannot be read")
		}
		return r.err
	})
}

func (d *dumper) lineOf(b bucket, r stored) (l line, visible, ok bool) {
	n := Seq(lastNumber(r.key))
	switch b {
	case logBucket:
		l.Revision = &Revision{Seq: n}
		ok = codec.Decode(r.value, l.Revision)
		l.Revision.Time = l.Revision.Time.UTC()
		return l, n <= d.version && d.committed[l.Revision.Step], ok
	case noteBucket:
		l.Note, l.Number = new(Note), n
		ok = codec.Decode(r.value, l.Note)
		l.Note.Time = l.Note.Time.UTC()
		return l, n <= d.version, ok
	case undoBucket:
		l.Prior, l.Number = &Sentence{ID: ID(n)}, Seq(lastNumber(r.key[:8]))
		return l, d.committed[int(l.Number)], codec.Decode(r.value, l.Prior)
	}
	l.Sentence = &Sentence{ID: ID(n)}
	return l, true, codec.Decode(r.value, l.Sentence)
}

// IsCopy reports whether r begins as a store does, or a dump of one.
func IsCopy(r io.Reader) bool {
	const boltMagic = 0xED0CDAED // after the header of the first page
	start := make([]byte, 20)
	_, err := io.ReadFull(r, start)
	return err == nil && (binary.NativeEndian.Uint32(start[16:]) == boltMagic || bytes.HasPrefix(start, []byte(`{"marks":`)))
}
