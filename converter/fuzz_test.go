package converter_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rehang/converter"
)

// FuzzLearned varies the header of learned data. Whatever is accepted converts to a tree.
func FuzzLearned(f *testing.F) {
	f.Add(`{"kind":"rehang converter","format":1,"scheme":"ud","lists":{"xcomp-verbs":["give"]},"confusions":{"obj":["obl"]}}`, byte(3))
	tree := parse(f, gaveUp)
	f.Fuzz(func(t *testing.T, header string, weight byte) {
		path := filepath.Join(t.TempDir(), "ud.learned")
		var packed bytes.Buffer
		z, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
		_, err := z.Write(append([]byte(header+"\n"), bytes.Repeat([]byte{weight}, 1<<20)...))
		if err := errors.Join(err, z.Close(), os.WriteFile(path, packed.Bytes(), 0o600)); err != nil {
			t.Fatal(err)
		}
		learned, err := converter.LoadLearned(path)
		if err != nil {
			if !strings.HasPrefix(err.Error(), path+": ") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		c, err := converter.New(converter.Options{Scheme: learned.Scheme(), Learned: learned})
		if err != nil {
			return
		}
		if err := convert(t, c, tree).Sentence.CheckTree(); err != nil {
			t.Error(err)
		}
	})
}
