package campaign

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"

	"rehang/internal/files"
	"rehang/store"
	"rehang/treebank"
)

// WrittenBack says what WriteBack did.
type WrittenBack struct {
	Sentences int
	Changed   int
	Disputed  int // left as the file had them
}

// WriteBack puts the gold into the file that its sentences came from. The file
// keeps every sentence, and only those with newer gold change. It refuses a file
// that has changed since it was last imported or written.
func (p *Project) WriteBack(ctx context.Context, path, author string) (WrittenBack, error) {
	var done WrittenBack
	name := relative(p.Dir, path)
	step := &store.Step{Name: "write back " + path, Author: author}
	err := p.inStep(ctx, step, func(b *bulk) error {
		known, err := p.writable(path, name)
		if err != nil {
			return err
		}
		fromFile := func(s *store.Sentence) bool { return s.File == name && s.Imported != 0 }
		sentences := b.Sentences.Where(fromFile)
		done.Sentences, done.Disputed = len(sentences), len(sentences.Where(func(s *store.Sentence) bool { return s.Disputed }))
		if err := b.noteWritten(ctx, sentences, author); err != nil {
			return err
		}
		done.Changed = b.planned
		// The file is about to have the parts, and no longer what they were cut from.
		err = b.change(ctx, b.Retired.Where(fromFile), each(ctx, func(r *store.Record) (bool, error) {
			r.File = ""
			return true, nil
		}))
		if err != nil {
			return err
		}
		hash, err := p.replaceFile(ctx, path, known.Hash, sentences)
		step.Files = []store.File{{Path: name, Hash: hash}}
		return err
	})
	return done, err
}

// noteWritten plans to record the newer gold of sentences as what their file has.
func (b *bulk) noteWritten(ctx context.Context, sentences store.Sentences, author string) error {
	asItWas := slices.Clone(sentences)
	asItWas.SortByID()
	return b.change(ctx, sentences, each(ctx, func(r *store.Record) (bool, error) {
		// One that has been saved since is written as it was all the same.
		was, _ := asItWas.Find(r.ID)
		now := r.Sentence
		r.Sentence = *was.Unpack()
		newer := forFile(r)
		r.Sentence = now
		if newer.Text == r.Revision(r.Imported).Text {
			return false, nil
		}
		r.Imported = r.Append(&store.Revision{
			Layer: fileLayer, Author: author, Time: b.p.now(), Action: treebank.Bulk, Summary: "written to " + r.File,
			Text: newer.Text, Columns: newer.Columns, Finished: true, // as the file now has gold
		})
		return true, nil
	}))
}

// replaceFile writes the sentences over a file whose hash should be known, and
// returns the new one.
func (p *Project) replaceFile(ctx context.Context, path, known string, sentences store.Sentences) (hash string, _ error) {
	err := files.Write(path, func(w io.Writer) error {
		sum := sha256.New()
		if err := p.writeChosen(ctx, io.MultiWriter(w, sum), sentences, forFile); err != nil {
			return err
		}
		hash = shortHash(sum.Sum(nil))
		// It is what would be written if the last attempt got no further than that.
		if now, err := hashOf(path); err != nil || now == known || now == hash {
			return err
		}
		return fmt.Errorf("%s: it has changed since it was imported; run 'rehang import %[1]s' to merge those changes first", path)
	})
	return hash, err
}

func shortHash(sum []byte) string { return hex.EncodeToString(sum[:16]) }

func hashOf(path string) (string, error) {
	f, err := files.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close() //nolint:errcheck // only read
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return shortHash(hash.Sum(nil)), err
}

// writable returns what is known of a file, if gold can be written back to it.
func (p *Project) writable(path, name string) (knownFile, error) {
	steps, err := store.Get(p.db, standing)
	if err != nil {
		return knownFile{}, err
	}
	known := knownFiles(steps)
	i := slices.IndexFunc(known, func(f knownFile) bool { return f.Path == name })
	if format := files.FormatOf(path); i < 0 || format == files.Penn || format == files.Text {
		return knownFile{}, fmt.Errorf("%s: this is not a CoNLL-U file that was imported; use 'rehang export gold -o FILE'", path)
	}
	if known[i].oldScheme {
		return knownFile{}, fmt.Errorf("%s: it is in the project's old scheme; replace it with 'rehang export latest -o %[1]s', and import that", path)
	}
	return known[i], nil
}

// forFile returns a sentence as its file should have it.
func forFile(r *store.Record) *store.Revision {
	inFile := r.Revision(r.Imported)
	if len(r.Gold) == 0 || r.Disputed {
		return inFile
	}
	rev := gold(r)
	fromElsewhere := func(l store.Layer) bool {
		return l.Name != fileLayer && l.Finished != 0 && r.Revision(l.Finished).Source != ""
	}
	if rev.Text == inFile.Text || !slices.ContainsFunc(r.Layers, fromElsewhere) {
		return rev
	}
	tree, whole := r.TreeOf(rev), new(store.Revision)
	undrop(tree, r.TreeOf(inFile))
	whole.SetTree(tree)
	return whole
}
