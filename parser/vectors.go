package parser

import (
	"bufio"
	"context"
	"encoding/gob"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"sync"

	"github.com/tphakala/simd/f16"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/parser/internal/hash"
	"rehang/parser/internal/mat"
	"rehang/parser/internal/network"
	"rehang/parser/internal/transformer"
)

// vectors are those of a sentence's words, one after another.
type vectors = []f16.Float16

// formsKey names a sentence by all that its vectors depend on.
func formsKey(s *conllu.Sentence) hash.Key {
	var key hash.Key
	for i := range s.Words {
		key = key.Text(s.Words[i].Form)
	}
	return key
}

// MemoryOptions are the settings for Remember.
type MemoryOptions struct {
	// File, if set, keeps the vectors from one run to the next. It only saves time:
	// one that is missing, damaged or cannot be written is no error.
	File string
	// Workers limits the goroutines that compute. 0 means GOMAXPROCS.
	Workers int
	// Progress, if set, is called with the share of the encoding that is done.
	Progress func(share float64)
}

// Remember returns an encoder that has encoded the sentences, for all the trainings
// and parses that it then serves. That takes up to 5 KB a word.
func (e *Encoder) Remember(ctx context.Context, sentences []*conllu.Sentence, opts MemoryOptions) (*Encoder, error) {
	e = e.recall(opts.File, sentences)
	grown, err := e.remember(ctx, sentences, workersOr(opts.Workers), opts.Progress)
	if err == nil && opts.File != "" && len(grown.memory) > len(e.memory) {
		_ = files.Write(opts.File, grown.writeMemory)
	}
	return grown, err
}

// withMemory returns a copy of e whose memory may be added to.
func (e *Encoder) withMemory() *Encoder {
	grown := *e
	grown.memory = map[hash.Key]vectors{}
	maps.Copy(grown.memory, e.memory)
	return &grown
}

// lacking returns the sentences that e has yet to encode, each once.
func (e *Encoder) lacking(sentences []*conllu.Sentence) (lacking []*conllu.Sentence) {
	if e == nil {
		return nil
	}
	listed := map[hash.Key]bool{}
	for _, s := range sentences {
		if key := formsKey(s); e.memory[key] == nil && !listed[key] {
			listed[key], lacking = true, append(lacking, s)
		}
	}
	return lacking
}

func (e *Encoder) remember(ctx context.Context, sentences []*conllu.Sentence, workers int, progress func(float64)) (*Encoder, error) {
	var (
		grown   = e.withMemory()
		batches = batchesOf(e.lacking(sentences))
		readers = make([]*vectorReader, workers)
		mu      sync.Mutex
		done    int
	)
	err := forEach(ctx, len(batches), workers, func(id, task int) error {
		if readers[id] == nil {
			readers[id] = e.newReader()
		}
		encoded, err := readers[id].read(batches[task])
		mu.Lock()
		defer mu.Unlock()
		for i, v := range encoded {
			grown.memory[formsKey(batches[task][i])] = v
		}
		done++
		if progress != nil {
			progress(float64(done) / float64(len(batches)))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return grown, nil
}

// A file of vectors is a gob stream: the encoder's signature, then records.
type record struct {
	Key     hash.Key
	Vectors []byte
	Sum     uint32
}

func (e *Encoder) signature() string { return fmt.Sprint(transformer.Version, e.model.Digest, e.views) }

func (e *Encoder) writeMemory(w io.Writer) error {
	out := gob.NewEncoder(w)
	err := out.Encode(e.signature())
	for key, v := range e.memory {
		if err == nil {
			err = out.Encode(record{key, mat.AsBytes(v), crc32.ChecksumIEEE(mat.AsBytes(v))})
		}
	}
	return err
}

// recall returns e with the vectors that a file has for sentences.
func (e *Encoder) recall(path string, sentences []*conllu.Sentence) *Encoder {
	file, err := os.Open(path)
	if err != nil {
		return e
	}
	defer file.Close() //nolint:errcheck // it was only read
	in, signature := gob.NewDecoder(bufio.NewReader(file)), ""
	if in.Decode(&signature) != nil || signature != e.signature() {
		return e
	}
	sizes := map[hash.Key]int{}
	for _, s := range e.lacking(sentences) {
		sizes[formsKey(s)] = len(s.Words) * e.width()
	}
	grown := e.withMemory()
	for r := (record{}); in.Decode(&r) == nil; r = (record{Vectors: r.Vectors[:0]}) {
		if size := sizes[r.Key]; size > 0 && 2*size == len(r.Vectors) && r.Sum == crc32.ChecksumIEEE(r.Vectors) {
			grown.memory[r.Key] = make(vectors, size)
			copy(mat.AsBytes(grown.memory[r.Key]), r.Vectors)
		}
	}
	return grown
}

// A vectorReader is one goroutine's way to an encoder. A nil one gives no vectors.
type vectorReader struct {
	encoder *Encoder
	reader  *transformer.Reader
}

func (e *Encoder) newReader() *vectorReader {
	if e == nil {
		return nil
	}
	return &vectorReader{e, e.model.NewReader(e.views)}
}

// read returns the vectors of sentences, from memory where it has them.
func (r *vectorReader) read(sentences []*conllu.Sentence) ([]vectors, error) {
	all, forms := make([]vectors, len(sentences)), make([][]string, len(sentences))
	for i, s := range sentences {
		if all[i] = r.encoder.memory[formsKey(s)]; all[i] == nil {
			forms[i] = formsOf(s)
		}
	}
	encoded, err := r.reader.Encode(forms)
	if err != nil {
		return nil, fmt.Errorf("the encoder %s: %w", r.encoder.name, err)
	}
	for i, v := range encoded {
		if all[i] == nil {
			all[i] = v
		}
	}
	return all, nil
}

// fill gives the words in dst the vectors of the same words in sentences.
func (r *vectorReader) fill(dst []network.Sentence, sentences []*conllu.Sentence) error {
	if r == nil {
		return nil
	}
	all, err := r.read(sentences)
	for i, v := range all {
		for j := range dst[i] {
			dst[i][j].Vector = v[j*r.encoder.width():][:r.encoder.width()]
		}
	}
	return err
}

// standardize returns what centres each channel of the examples' vectors and gives
// it the same spread, at which their linear map is about as large as an embedding.
func standardize(examples []example, width int) (scale, shift []float32) {
	const most, length = 5000, 3 // words, from all over the corpus; and of a scaled vector
	var sample []vectors
	for _, x := range examples {
		for _, w := range x.Sentence {
			sample = append(sample, w.Vector)
		}
	}
	step := len(sample)/most + 1
	m := mat.New((len(sample)+step-1)/step, (width+mat.Group-1)/mat.Group*mat.Group)
	for i := range m.Rows {
		f16.ToFloat32Slice(m.Row(i), sample[i*step])
	}
	shift, scale = mat.Moments(m)
	floor := slices.Sorted(slices.Values(scale[:width]))[width/2]/4 + 1e-4 // for a sample of a few words
	for k := range scale {
		scale[k] = float32(length/math.Sqrt(float64(width))) / max(scale[k], floor)
		shift[k] *= -scale[k]
	}
	return scale, shift
}
