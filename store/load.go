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
	"iter"

	"rehang/internal/files"
	"rehang/internal/parallel"
)

const (
	maxLine   = 128 << 20 // room for the longest sentence and its Penn tree, escaped
	batchSize = 8 << 20   // bytes of a dump to a commit
)

var (
	errNoBackup = errors.New("this is not a file that 'rehang backup' wrote")
	errCutOff   = errors.New("the dump is cut off")
)

// A rawLine is a line of a dump that has not been decoded.
type rawLine struct {
	text   []byte
	number int
	sum    uint32 // of the lines before
	err    error  // why it could not be read
}

// load makes a new store of a dump.
func (db *DB) load(ctx context.Context, src io.Reader) error {
	if err := db.create(); err != nil {
		return err
	}
	read, ended := 0, false
	err := parallel.Ordered(ctx, rawLines(src), db.decodeLines, func(lines []line) error {
		for _, l := range lines {
			read++
			if ended {
				return fmt.Errorf("%s:%d: the dump goes on after its end", db.name, read)
			}
			ended = l.End
		}
		return db.Update(func(tx *Tx) error { return cmp.Or(tx.loadLines(lines), tx.checkFormat()) })
	})
	if err == nil && !ended {
		return fmt.Errorf("%s:%d: %w", db.name, read+1, errCutOff)
	}
	return err
}

// rawLines yields the lines of a dump in batches, less blank ones. The first comes
// alone, as it says whether the others can be read.
func rawLines(src io.Reader) iter.Seq[[]rawLine] {
	return func(yield func([]rawLine) bool) {
		in := bufio.NewScanner(files.Decode(src))
		in.Buffer(nil, maxLine)
		var batch []rawLine
		number, size, sum := 0, 0, crc32.NewIEEE()
		for in.Scan() {
			number++
			if len(in.Bytes()) == 0 {
				continue
			}
			text := append(bytes.Clone(in.Bytes()), '\n')
			batch = append(batch, rawLine{text, number, sum.Sum32(), in.Err()})
			_, _ = sum.Write(text) // a hash never fails
			size += len(text)
			if number == 1 || size > batchSize {
				if !yield(batch) {
					return
				}
				batch, size = nil, 0
			}
		}
		if in.Err() != nil || number == 0 {
			batch = append(batch, rawLine{number: number + 1, err: in.Err()})
		}
		yield(batch)
	}
}

func (db *DB) decodeLines(batch []rawLine) ([]line, error) {
	lines := make([]line, len(batch))
	for i, raw := range batch {
		if err := raw.decode(&lines[i]); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", db.name, raw.number, err)
		}
	}
	return lines, nil
}

func (raw rawLine) decode(l *line) error {
	in := json.NewDecoder(bytes.NewReader(raw.text))
	in.DisallowUnknownFields()
	switch err := in.Decode(l); {
	case raw.number == 1 && raw.err == nil && l.Marks == nil,
		raw.number == 1 && errors.Is(raw.err, files.ErrNotText) && !bytes.HasPrefix(raw.text, []byte("{")):
		return errNoBackup
	case err != nil && raw.err != nil:
		return raw.err
	case err != nil:
		return fmt.Errorf("the line is cut off or cannot be read: %w", err)
	case in.More():
		return errors.New("the line has more than one record")
	case l.Step != nil && l.Step.Staging:
		return errors.New("the step is unfinished")
	case l.Checksum != nil && *l.Checksum != raw.sum:
		return errors.New(`the dump has changed since it was written; if you changed it on purpose, delete "checksum" from this line`)
	}
	return nil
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
