package files

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func writeString(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := Write(path, func(w io.Writer) error { _, err := io.WriteString(w, text); return err }); err != nil {
		t.Fatal(err)
	}
}

func readString(path string) (string, error) {
	f, err := Open(path)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(f)
	return string(text), errors.Join(err, f.Close())
}

func TestFailedWriteLeavesTheOldFileAndNoOther(t *testing.T) {
	dir, failure := t.TempDir(), errors.New("failure")
	path := filepath.Join(dir, "a.conllu")
	writeString(t, path, "old")
	err := Write(path, func(w io.Writer) error { _, _ = w.Write(make([]byte, 1<<20)); return failure })
	text, _ := readString(path)
	if entries, _ := os.ReadDir(dir); !errors.Is(err, failure) || text != "old" || len(entries) != 1 {
		t.Errorf("got %v, %.10q, %v", err, text, entries)
	}
}

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links and permissions")
	}
	dir := t.TempDir()
	path, link := filepath.Join(dir, "a"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Symlink("a", link)); err != nil {
		t.Fatal(err)
	}
	writeString(t, link, "new")
	text, _ := readString(path)
	if info, _ := os.Stat(path); text != "new" || info.Mode().Perm() != 0o600 {
		t.Errorf("got %q, mode %v", text, info.Mode())
	}
}

func TestWriteIsNeverMoreOpenThanItsTarget(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix permissions")
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	private := func(io.Writer) error {
		temps, _ := filepath.Glob(filepath.Join(dir, tempPattern))
		if info, err := os.Stat(temps[0]); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("while it is written: %v, %v", info.Mode(), err)
		}
		return nil
	}
	if err := errors.Join(WriteMode(path, 0o600, private), Write(path, private), os.Chmod(path, 0o400)); err != nil {
		t.Fatal(err)
	}
	if err := Write(path, private); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a read-only file: got %v", err)
	}
}

func TestWriteSweepsWhatKilledWritesLeft(t *testing.T) {
	dir, then := t.TempDir(), time.Now().Add(-48*time.Hour)
	old, recent := filepath.Join(dir, ".rehang-old.tmp"), filepath.Join(dir, ".rehang-new.tmp")
	if err := errors.Join(os.WriteFile(old, nil, 0o600), os.WriteFile(recent, nil, 0o600), os.Chtimes(old, then, then)); err != nil {
		t.Fatal(err)
	}
	writeString(t, filepath.Join(dir, "a"), "")
	if left, _ := filepath.Glob(filepath.Join(dir, tempPattern)); !slices.Equal(left, []string{recent}) {
		t.Errorf("left %q", left)
	}
}

func TestGzip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.conllu.gz")
	writeString(t, path, strings.Repeat("\n", harmlessSize+1))
	if _, err := Open(path); !errors.Is(err, errBomb) {
		t.Errorf("a bomb: got %v", err)
	}
	var noise strings.Builder
	for noise.Len() < 200<<10 {
		noise.WriteString(rand.Text())
	}
	writeString(t, path, noise.String()+strings.Repeat("\n", 3*harmlessSize))
	if text, err := readString(path); !strings.HasPrefix(text, noise.String()) || !errors.Is(err, errBomb) {
		t.Errorf("a bomb after other text: got %v", err)
	}
	writeString(t, path, "some text")
	data, _ := os.ReadFile(path)
	zipped := string(data)
	for content, want := range map[string]string{
		zipped:                          "some text",
		zipped + zipped:                 "some textsome text",
		zipped[:20]:                     "cut off",
		zipped[:len(zipped)-1] + "\xff": "damaged",
		"unpacked by a browser":         "take .gz off",
		"":                              "is empty",
	} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if text, err := readString(path); err == nil && text != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q, %v; want %q", content, text, err, want)
		}
	}
}

func TestReadTextAsPeopleSaveIt(t *testing.T) {
	t.Chdir(t.TempDir())
	const clean = "# rules\ncafé\n"
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, mark).NewEncoder().String("# rules\r\ncafé\r\n")
		return text
	}
	for content, want := range map[string]string{
		"\ufeff" + clean:  clean,
		"# rules\rcafé\r": clean,
		utf16(unicode.LittleEndian, unicode.UseBOM):    clean,
		utf16(unicode.BigEndian, unicode.UseBOM):       clean,
		utf16(unicode.LittleEndian, unicode.IgnoreBOM): "f:1: this is not UTF-8",
		"# \ufffd\r\ncaf\xe9\r\n":                      "f:2: this is not UTF-8",
		"\ufeff# rules\ncaf\xe9":                       "f:2: this is not UTF-8",
		strings.Repeat("a", maxText+1):                 "f: at over 16 MiB",
	} {
		writeString(t, "f", content)
		if text, err := ReadText("f"); err == nil && text != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %.40q, %v; want %q", content, text, err, want)
		}
	}
}

func TestMistakesInTOMLAreToldInPlainWords(t *testing.T) {
	for text, want := range map[string]string{
		"\ntitle = 'a'":          `f:2: there is no setting "title"`,
		"\nname = “a”":           `f:2: '“' (U+201C) can stand only between straight quotes`,
		"name\u00a0= 'a'":        `f:1: '\u00a0' (U+00A0) can stand only`,
		`every = "10"`:           "f:1: this value should be a whole number",
		`mix = "é"`:              "f:1: this value should be a list",
		"name = 1":               "f:1: this value should be text in quotes",
		"name = 'a\n":            "f:1: ",
		"name = 'a'\nname = 'b'": "f:2: ",
	} {
		var v struct {
			Name  string
			Every int
			Mix   []string
		}
		if err := DecodeTOML("f", text, &v); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAFolderStandsForItsTreebanks(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"d/b.CONLLU", "d/a/x.conll.gz", "d/README.txt", "d/._b.conllu", "d/.git/c.conllu", "d/t.mrg"} {
		writeString(t, name, "")
	}
	got, err := Expand([]string{"d", "named.txt"}, CoNLLU)
	if want := []string{filepath.FromSlash("d/a/x.conll.gz"), filepath.FromSlash("d/b.CONLLU"), "named.txt"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
