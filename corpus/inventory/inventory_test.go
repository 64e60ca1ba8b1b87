package inventory

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rehang/internal/testenv"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// changed returns a copy of the sample folder, with each file as change leaves it.
func changed(t *testing.T, change func(name string, text []byte) []byte) string {
	dir := t.TempDir()
	for _, k := range kinds {
		text := change(k.file, must(os.ReadFile(filepath.Join(testenv.UDData(), k.file))))
		if err := os.WriteFile(filepath.Join(dir, k.file), text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestTheLayoutOfTheJSONDoesNotMatter(t *testing.T) {
	indented := changed(t, func(_ string, text []byte) []byte {
		var out bytes.Buffer
		if err := json.Indent(&out, text, "", "\t"); err != nil {
			t.Fatal(err)
		}
		return bytes.ReplaceAll(out.Bytes(), []byte("\n"), []byte("\r\n"))
	})
	for _, dir := range []string{testenv.UDData(), indented} {
		fi := must(must(Open(dir)).Language("fi"))
		got := slices.Concat(fi.Items("VERB"), fi.Auxiliaries, fi.Copulas)
		if want := strings.Fields("Mood=Ind Number=Sing Person=3 ei olla olla se"); !slices.Equal(got, want) || len(fi.Spaces) != 2 {
			t.Errorf("got %q and %v", got, fi.Spaces)
		}
	}
}

func TestADamagedFileIsNamed(t *testing.T) {
	for want, damage := range map[string]func([]byte) []byte{
		"deprels.json: it is cut short":          func(text []byte) []byte { return text[:len(text)/2] },
		"deprels.json: this is not one of UD's":  func([]byte) []byte { return []byte("<html>Sign in</html>") },
		`deprels.json: the record of "fi": inva`: func(text []byte) []byte { return bytes.ReplaceAll(text, []byte(`"obl:arg":`), []byte("?")) },
	} {
		folder, err := Open(changed(t, func(name string, text []byte) []byte {
			if name == "deprels.json" {
				return damage(text)
			}
			return text
		}))
		if err == nil {
			_, err = folder.Language("fi")
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAllOfUDsListsCanBeRead(t *testing.T) {
	folder := must(Open(testenv.Shared(t, "data/ud-inventories")))
	for code := range folder.records[0] {
		if inv := must(folder.Language(code)); slices.Contains(inv.Spaces, nil) || !inv.HasLabel("root") {
			t.Errorf("%s: %v, and %d labels", code, inv.Spaces, len(inv.Labels))
		}
	}
	if len(folder.records[0]) < 200 {
		t.Errorf("%d languages", len(folder.records[0]))
	}
}

func TestADownloadIsWholeOrNothing(t *testing.T) {
	for want, answer := range map[string]http.HandlerFunc{
		"404 Not Found":   http.NotFound,
		"not one of UD's": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>Sign in</html>")) },
		"the record of":   func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{"expressions": {"fi": []}}`)) },
		"unexpected EOF":  func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99") },
		"over 64 MiB":     func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99000000") },
	} {
		mux := http.NewServeMux()
		mux.Handle("/", http.FileServer(http.Dir(testenv.UDData())))
		mux.Handle("/tospace.json", answer)
		server := httptest.NewServer(mux)
		updates, err := Download(t.Context(), server.URL, t.TempDir())
		server.Close()
		if updates != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %d files and %v, want %s", len(updates), err, want)
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, k := range kinds {
		f.Add(must(os.ReadFile(filepath.Join(testenv.UDData(), k.file))))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, k := range kinds {
			_ = k.check(text)
			// What is sound JSON is divided as the library divides it.
			var whole map[string]json.RawMessage
			var want map[string]json.RawMessage
			got, err := k.divide(text)
			if err != nil || json.Unmarshal(text, &whole) != nil || json.Unmarshal(whole[k.member], &want) != nil || bytes.Count(text, []byte(k.member)) > 1 {
				continue
			}
			if fi := want["fi"]; bytes.HasPrefix(fi, []byte("{")) && !bytes.Contains(text, []byte(`\u006`)) && !bytes.Equal(got["fi"], fi) {
				t.Errorf("got %s, want %s", got["fi"], fi)
			}
		}
	})
}
