package transformer

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tphakala/simd/f32"

	"rehang/internal/testenv/hub"
	"rehang/parser/internal/pieces"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// distance returns the length of got - want, as a share of the length of want.
func distance(got, want []float32) float64 {
	return float64(f32.EuclideanDistance(got, want)) / math.Sqrt(float64(f32.SumOfSquares(want)))
}

var views = []View{{1, 3, AllPieces}, {0, 1, LastPiece}}

func TestVectorsDoNotDependOnTheBatch(t *testing.T) {
	r := must(Open(hub.Folder(t, hub.Encoder("bert", 1)), Options{Layers: 3})).NewReader(views)
	long := slices.Repeat(sentence, 30)
	together := must(r.Encode([][]string{long, nil, sentence, awkward}))
	for i, forms := range [][]string{long, nil, sentence, awkward} {
		if alone := must(r.Encode([][]string{forms}))[0]; !slices.Equal(alone, together[i]) || len(alone) != len(forms)*2*r.Hidden {
			t.Errorf("sentence %d has other vectors alone", i)
		}
	}
}

func TestWindowsReadEachWordOnceAndInContext(t *testing.T) {
	const room = 32
	var cut [][]pieces.ID
	for i := range 200 {
		cut = append(cut, make([]pieces.ID, 1+i*i%7))
	}
	for first := 0; first < len(cut); {
		from, end, to := windowAt(cut, first, room)
		if end <= first || to < end || len(slices.Concat(cut[from:to]...)) > room || first > 0 && from == first {
			t.Fatalf("at %d: words %d to %d, for the sake of those up to %d", first, from, to, end)
		}
		first = end
	}
	if from, end, to := windowAt(cut[:5], 0, len(slices.Concat(cut[:5]...))); from != 0 || end != 5 || to != 5 {
		t.Errorf("a sentence that just fits is read as %d, %d, %d", from, end, to)
	}
}

func TestConvertedWeightsAreKeptAndMended(t *testing.T) {
	dir, opts := hub.Folder(t, hub.Encoder("electra", 1)), Options{Layers: 3, Cache: t.TempDir()}
	_, want := statesOf(must(open(dir, opts)))
	path := must(filepath.Glob(filepath.Join(opts.Cache, "*")))[0]
	good := must(os.ReadFile(path))
	for name, data := range map[string][]byte{"whole": good, "cut short": good[:len(good)/2], "changed": slices.Replace(slices.Clone(good), 5000, 5004, 1, 2, 3, 4)} {
		must(0, os.WriteFile(path, data, 0o666))
		if _, got := statesOf(must(open(dir, opts))); !slices.Equal(got, want) || !bytes.Equal(must(os.ReadFile(path)), good) {
			t.Errorf("with the file %s, the vectors or the file differ", name)
		}
	}
	opts.Cache = filepath.Join(path, "cannot be made")
	if _, got := statesOf(must(open(dir, opts))); !slices.Equal(got, want) {
		t.Error("with no place for the file, the vectors differ")
	}
}

func TestOpenSharesWeights(t *testing.T) {
	dir := hub.Folder(t, hub.Encoder("bert", 1))
	first, second := must(Open(dir, Options{Layers: 2})), must(Open(dir, Options{Layers: 2}))
	if first != second {
		t.Error("the weights are held twice")
	}
}

func TestOpenRefuses(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{ConfigFile, `"bert"`, `"distilbert"`, `its architecture is "distilbert"`},
		{ConfigFile, `"gelu"`, `"silu"`, `its activation is "silu"`},
		{ConfigFile, `{`, `{"position_embedding_type":"rotary",`, `its positions are "rotary"`},
		{ConfigFile, `"hidden_size":40`, `"hidden_size":48`, "does not fit config.json"},
		{ConfigFile, `"num_attention_heads":2`, `"num_attention_heads":0`, "sizes that no model can have"},
		{ConfigFile, `}`, ``, "config.json: unexpected end"},
		{WeightsFile, "layer.1.output.dense.weight", "layer.1.output.dense.wEight", "lacks encoder.layer.1.output.dense.weight"},
		{WeightsFile, `"F32"`, `"I32"`, "holds I32 numbers"},
		{WeightsFile, `{"bert`, `{ "bert`, "damaged or cut short"},
		{"vocab.txt", "[CLS]", "[cls]", "the vocabulary lacks [CLS]"},
		{"vocab.txt", "the\n", "the\nextra\n", "does not fit config.json and the tokeniser"},
	} {
		files := hub.Encoder("bert", 1)
		files[c.file] = bytes.Replace(files[c.file], []byte(c.old), []byte(c.new), 1)
		if _, err := Open(hub.Folder(t, files), Options{Layers: 3}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %s: got %v, want %q", c.file, c.new, err, c.want)
		}
	}
}

// FuzzOpen overwrites a part of the configuration or the weights' header.
func FuzzOpen(f *testing.F) {
	f.Add(true, uint(30), []byte("9"))
	f.Add(false, uint(70), []byte("-1"))
	f.Fuzz(func(t *testing.T, config bool, at uint, patch []byte) {
		files := hub.Encoder("electra", 1)
		data := files[WeightsFile][:6000]
		if config {
			data = files[ConfigFile]
		}
		copy(data[at%uint(len(data)):], patch)
		if m, err := open(hub.Folder(t, files), Options{Layers: 3}); err == nil {
			must(m.NewReader(views).Encode([][]string{awkward}))
		}
	})
}
