// Package transformer runs a pretrained encoder of the BERT kind (Devlin et al.
// 2019), from the files in which Hugging Face keeps it, and gives a vector for
// each word of a sentence.
//
// Only the linear maps are in eight bits: see [linear]. Residual links, norms and
// attention stay in float32.
package transformer

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"weak"

	"github.com/tphakala/simd/f32"
	"golang.org/x/sync/errgroup"

	"rehang/parser/internal/mat"
	"rehang/parser/internal/pieces"
)

// A Model is the first layers of an encoder. It is immutable, and safe for
// concurrent use.
type Model struct {
	Config
	// Digest names the weights and the vocabulary.
	Digest string

	tokenizer  *pieces.Tokenizer
	weights    *tensors
	table      tensor     // of pieces
	positions  mat.Matrix // with the embedding of the first segment added
	embedNorm  norm
	projection *linear // nil unless Embed differs from Hidden
	layers     []layer
}

type layer struct {
	attend, merge, widen, narrow *linear
	attendNorm, outNorm          norm
}

type norm struct{ gain, bias []float32 }

// Options are the settings for Open.
type Options struct {
	// Layers is the number of layers to run.
	Layers int
	// Cache is a folder in which to keep the converted weights, if it can be
	// written. They are converted each time without it.
	Cache string
	// Exact computes in float32, at a third of the speed.
	Exact bool
}

// ReadConfig returns the configuration of the model in a folder.
func ReadConfig(dir string) (Config, error) {
	data, err := os.ReadFile(filepath.Join(dir, ConfigFile))
	if err != nil {
		return Config{}, err
	}
	return ParseConfig(data)
}

// inUse holds the models that are open, by their stamps.
var inUse = struct {
	sync.Mutex
	models map[string]weak.Pointer[Model]
}{models: map[string]weak.Pointer[Model]{}}

// Open returns the model in a folder, which it shares with any other user in the
// process. The weights file stays open while the model is in use.
func Open(dir string, opts Options) (*Model, error) {
	inUse.Lock()
	defer inUse.Unlock()
	key := stamp(dir, opts)
	if m := inUse.models[key].Value(); m != nil {
		return m, nil
	}
	m, err := open(dir, opts)
	inUse.models[key] = weak.Make(m)
	return m, err
}

func open(dir string, opts Options) (*Model, error) {
	config, err := ReadConfig(dir)
	if err != nil {
		return nil, err
	}
	if opts.Layers > config.Layers {
		return nil, fmt.Errorf("it has %d layers, not the %d that are needed", config.Layers, opts.Layers)
	}
	file, err := os.Open(filepath.Join(dir, WeightsFile))
	if err != nil {
		return nil, err
	}
	m := &Model{Config: config, layers: make([]layer, opts.Layers)}
	if err := m.load(dir, file, opts); err != nil {
		_ = file.Close() // it was only read
		return nil, err
	}
	return m, nil
}

func (m *Model) load(dir string, file *os.File, opts Options) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if m.weights, err = readTensors(file, info.Size()); err != nil {
		return err
	}
	maps, err := m.assemble()
	if err != nil {
		return err
	}
	cache := ""
	if opts.Cache != "" && !opts.Exact {
		cache = filepath.Join(opts.Cache, stamp(dir, opts)+".encoder")
	}
	c, cached := readConverted(cache, maps)
	if !cached {
		if c, err = describe(dir, io.NewSectionReader(file, 0, info.Size())); err != nil {
			return err
		}
	}
	m.Digest = c.Digest
	if m.tokenizer, err = pieces.New(c.Spec); err != nil {
		return err
	}
	m.table, err = m.weights.find("embeddings.word_embeddings.weight", m.tokenizer.Size(), m.Embed)
	if err != nil || cached {
		return err
	}
	if err := m.convert(opts.Exact); err != nil {
		return err
	}
	c.save(cache, maps)
	return nil
}

// describe reads what is slow to read of a model, but for its linear maps.
func describe(dir string, weights io.Reader) (*converted, error) {
	var (
		c    converted
		jobs errgroup.Group
		sum  = sha256.New()
	)
	jobs.Go(func() error {
		_, err := io.Copy(sum, weights)
		return err
	})
	jobs.Go(func() (err error) {
		c.Spec, err = pieces.Read(os.DirFS(dir))
		return err
	})
	if err := jobs.Wait(); err != nil {
		return nil, err
	}
	fmt.Fprintln(sum, c.Spec.Vocab)
	c.Digest = hex.EncodeToString(sum.Sum(nil))
	return &c, nil
}

// assemble reads the small tensors, and returns the linear maps, which have yet
// to be given their weights.
func (m *Model) assemble() (maps []*linear, err error) {
	matrix := func(name string, rows, cols int) mat.Matrix {
		values, failure := m.weights.matrix(name, rows, cols)
		err = cmp.Or(err, failure)
		return values
	}
	readNorm := func(name string, width int) norm {
		return norm{matrix(name+".LayerNorm.weight", 1, width).Data, matrix(name+".LayerNorm.bias", 1, width).Data}
	}
	// join makes one map of several that have the same input.
	join := func(in, out axis, names ...string) *linear {
		l := &linear{in: in.width(), out: len(names) * out.width()}
		for _, name := range names {
			// A missing tensor should not be found only after seconds of work.
			_, failure := m.weights.find(name+".weight", out.size(), in.size())
			err = cmp.Or(err, failure)
			bias := make([]float32, out.width())
			out.spread(bias, matrix(name+".bias", 1, out.size()).Data)
			l.Bias = append(l.Bias, bias...)
		}
		l.transposed = func() (mat.Matrix, error) { return m.weights.stack(in, out, names) }
		maps = append(maps, l)
		return l
	}
	hidden, inner, embed := whole(m.Hidden), whole(m.Inner), whole(m.Embed)
	heads := axis{m.Heads, m.Hidden / m.Heads, m.headWidth()}

	m.embedNorm = readNorm("embeddings", m.Embed)
	m.positions = matrix("embeddings.position_embeddings.weight", m.firstPosition()+m.window()+2, m.Embed)
	segment := matrix("embeddings.token_type_embeddings.weight", 1, m.Embed)
	if m.Embed != m.Hidden {
		m.projection = join(embed, hidden, "embeddings_project")
	}
	for i := range m.layers {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		m.layers[i] = layer{
			attend:     join(hidden, heads, name+"attention.self.query", name+"attention.self.key", name+"attention.self.value"),
			merge:      join(heads, hidden, name+"attention.output.dense"),
			widen:      join(hidden, inner, name+"intermediate.dense"),
			narrow:     join(inner, hidden, name+"output.dense"),
			attendNorm: readNorm(name+"attention.output", m.Hidden),
			outNorm:    readNorm(name+"output", m.Hidden),
		}
	}
	if err != nil {
		return nil, err
	}
	for i := range m.positions.Rows {
		f32.Add(m.positions.Row(i), m.positions.Row(i), segment.Data)
	}
	return maps, nil
}

// An axis says how a tensor's channels lie in our matrices: in runs that begin a
// step apart, with zeros between them and after.
type axis struct{ runs, run, step int }

func whole(size int) axis { return axis{1, size, size} }

func (a axis) size() int       { return a.runs * a.run }
func (a axis) width() int      { return padded(a.runs * a.step) }
func (a axis) place(i int) int { return i/a.run*a.step + i%a.run }

func (a axis) spread(dst, src []float32) {
	for i := 0; i < len(src); i += a.run {
		copy(dst[a.place(i):], src[i:i+a.run])
	}
}

// stack returns the weights of some linear maps, one below another.
func (t *tensors) stack(in, out axis, names []string) (mat.Matrix, error) {
	var stacked mat.Matrix
	for k, name := range names {
		weights, err := t.matrix(name+".weight", out.size(), in.size())
		if err != nil {
			return stacked, err
		}
		if k == 0 {
			stacked = mat.New(len(names)*out.width(), in.width())
		}
		for i := range weights.Rows {
			in.spread(stacked.Row(k*out.width()+out.place(i)), weights.Row(i))
		}
	}
	return stacked, nil
}
