package store

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"testing"
)

// FuzzFile writes over part of a store. It must then read as it did, or be called damaged.
func FuzzFile(f *testing.F) {
	db := worked(f, 20)
	want, err := scanned(db, sentenceBucket, span{})
	must(f, err)
	whole, err := os.ReadFile(db.path)
	must(f, err)
	headers := 2 * os.Getpagesize() // damage there may cost the last save
	used := len(bytes.TrimRight(whole, "\x00")) - headers
	f.Add(uint(8), []byte{0xff, 0xff, 0xff, 0xff})
	f.Add(uint(used-20), []byte{1})
	f.Fuzz(func(t *testing.T, at uint, with []byte) {
		data := slices.Clone(whole)
		copy(data[headers+int(at%uint(used)):], with)
		must(t, os.WriteFile(db.path, data, 0o666))
		got, err := scanned(db, sentenceBucket, span{})
		if err == nil && !slices.Equal(got, want) {
			t.Error("it is misread")
		}
		for _, err := range []error{err, check(db)} {
			if err != nil && !errors.Is(err, ErrDamaged) {
				t.Error(err)
			}
		}
	})
}
