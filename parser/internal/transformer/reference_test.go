package transformer

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rehang/internal/files"
	"rehang/internal/testenv"
	stub "rehang/internal/testenv/hub"
	"rehang/parser/internal/hub"
	"rehang/parser/internal/mat"
	"rehang/parser/internal/pieces"
)

var python = flag.String("python", "", "compare with the `interpreter`'s tokenizers and transformers, and renew testdata/reference.json")

var (
	tinyFamilies = []string{"bert", "roberta", "xlm-roberta", "electra"}
	realModels   = []string{
		"FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
		"FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b",
		"google-bert/bert-base-multilingual-cased",
		"sentence-transformers/all-MiniLM-L6-v2",
	}
	awkward = strings.Split("Cynhaliwyd|n't|'s|don't|İstanbul|ΟΔΟΣ|ﬁnal|Ａ１|e\u0301te\u0301|10 000|a  b|a\u00a0b|\u200b|zero\u00adwidth|"+
		"किताबों|ⲛⲧⲁϥⲥⲱⲧⲙ|東京都|한국어|ئۇيغۇر|👩‍👩‍👧|x²|…|[SEP]|a_b-c$d|http://example.org/?q=1|▁a|"+strings.Repeat("ab", 60), "|")
	sentence = strings.Fields("Mae 'r gath yn eistedd , the cat .")
)

// folderOf returns a tiny model, or a real one that has been fetched.
func folderOf(t *testing.T, name string) string {
	if slices.Contains(tinyFamilies, name) {
		return stub.Folder(t, stub.Encoder(name, 1))
	}
	dir, _ := must(hub.Parse(name)).Snapshot()
	if dir == "" || testing.Short() {
		t.Skipf("needs 'rehang fetch %s', and no -short", name)
	}
	return dir
}

func ask[Answer any](t *testing.T, job, dir string, question any) (answer Answer) {
	cmd := exec.Command(*python, filepath.Join("testdata", "reference.py"), job, dir)
	cmd.Stdin = bytes.NewReader(must(json.Marshal(question)))
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, err.(*exec.ExitError).Stderr) //nolint:errorlint // it ran
	}
	if err := json.Unmarshal(out, &answer); err != nil {
		t.Fatal(err)
	}
	return answer
}

// statesOf returns the pieces of the test's sentence, and the last layer's output.
func statesOf(m *Model) (ids []pieces.ID, states []float32) {
	r := m.NewReader(nil)
	r.ids = slices.Concat([]pieces.ID{m.tokenizer.Open}, slices.Concat(r.cut(sentence)...), []pieces.ID{m.tokenizer.Close})
	r.starts = []int{0, len(r.ids)}
	err := r.run(func(_ int, layer mat.Matrix) {
		states = nil
		for i := range layer.Rows {
			states = append(states, layer.Row(i)...)
		}
	})
	return must(r.ids, err), states
}

// spaced takes a hundred values from all over.
func spaced(values []float32) (taken []float32) {
	for i := range 100 {
		taken = append(taken, values[i*(len(values)-1)/99])
	}
	return taken
}

// TestMatchesReference compares with what Hugging Face's libraries answered.
func TestMatchesReference(t *testing.T) {
	type answer struct {
		Pieces [][]pieces.ID `json:",omitempty"`
		States []float32
	}
	path, answers := filepath.Join("testdata", "reference.json"), map[string]answer{}
	if err := json.Unmarshal(must(os.ReadFile(path)), &answers); err != nil {
		t.Fatal(err)
	}
	for _, name := range slices.Concat(tinyFamilies, realModels) {
		t.Run(name, func(t *testing.T) {
			dir := folderOf(t, name)
			layers := min(must(ReadConfig(dir)).Layers, 8)
			exact := must(Open(dir, Options{Layers: layers, Exact: true}))
			ids, states := statesOf(exact)
			if *python != "" {
				all := slices.Concat(ask[[][]float32](t, "vectors", dir, map[string]any{"IDs": ids, "Layer": layers})...)
				t.Logf("in all %d values, float32 is %.5f from the reference", len(all), distance(states, all))
				renewed := answer{States: spaced(all)}
				if !slices.Contains(tinyFamilies, name) {
					renewed.Pieces = ask[[][]pieces.ID](t, "pieces", dir, awkward)
				}
				answers[name] = renewed
				must(0, os.WriteFile(path, append(must(json.Marshal(answers)), '\n'), 0o666))
			}
			want := answers[name]
			for i, ids := range want.Pieces {
				if got := exact.tokenizer.Append(nil, awkward[i], true); !slices.Equal(got, ids) {
					t.Errorf("%q is cut into %v, want %v", awkward[i], got, ids)
				}
			}
			if d := distance(spaced(states), want.States); !(d < 0.01) {
				t.Errorf("in float32 the vectors are %.4f from the reference's", d)
			}
			_, rounded := statesOf(must(Open(dir, Options{Layers: layers})))
			if d := distance(rounded, states); !(0 < d && d < 0.1) {
				t.Errorf("in eight bits the vectors are %.4f from those in float32", d)
			}
		})
	}
}

func TestPiecesMatchReferenceOnAllData(t *testing.T) {
	if *python == "" {
		t.Skip("needs -python")
	}
	forms := map[string]bool{}
	must(0, filepath.WalkDir(testenv.Shared(t, "data"), func(path string, _ fs.DirEntry, err error) error {
		if strings.Contains(path, ".conll") {
			for _, s := range must(files.ReadSentences(path)) {
				for _, w := range s.Words {
					forms[w.Form] = true
				}
			}
		}
		return err
	}))
	words := slices.Sorted(maps.Keys(forms))
	for _, name := range realModels {
		t.Run(name, func(t *testing.T) {
			dir := folderOf(t, name)
			tokenizer := must(pieces.New(must(pieces.Read(os.DirFS(dir)))))
			for i, want := range ask[[][]pieces.ID](t, "pieces", dir, words) {
				if got := tokenizer.Append(nil, words[i], true); !slices.Equal(got, want) {
					t.Errorf("%+q is cut into %v, want %v", words[i], got, want)
				}
			}
			t.Logf("%d distinct forms", len(words))
		})
	}
}
