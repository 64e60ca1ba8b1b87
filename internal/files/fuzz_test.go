package files

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzReadText(f *testing.F) {
	var packed bytes.Buffer
	if err := zipped(func(w io.Writer) error { _, err := io.WriteString(w, "a\r\nb"); return err })(&packed); err != nil {
		f.Fatal(err)
	}
	f.Add(packed.Bytes(), true)
	f.Add([]byte("\xff\xfea\x00\r\x00\n\x00"), false)
	f.Fuzz(func(t *testing.T, data []byte, compressed bool) {
		path := filepath.Join(t.TempDir(), "a")
		if compressed {
			path += ".gz"
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		text, err := ReadText(path)
		if err != nil && !strings.HasPrefix(err.Error(), path+":") || !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") {
			t.Errorf("got %q and %v", text, err)
		}
	})
}
