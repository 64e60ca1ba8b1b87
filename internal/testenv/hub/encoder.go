// Package hub gives tests tiny encoders with random weights, and a stand-in for the
// Hugging Face Hub on this machine.
package hub

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The sizes of a tiny encoder suit no kernel, so that all padding is tried.
const (
	hidden, heads, inner = 40, 2, 52
	layers, positions    = 3, 34
)

// Encoder returns the files of a tiny encoder, by name. It cuts words into Latin
// letters. family is its model_type, and seed fixes its weights.
func Encoder(family string, seed uint64) map[string][]byte {
	vocab := strings.Fields("[PAD] [UNK] [CLS] [SEP] . , the ##ing")
	for r := 'a'; r <= 'z'; r++ {
		vocab = append(vocab, string(r), "##"+string(r))
	}
	embed := hidden
	w := weights{rng: rand.New(rand.NewPCG(seed, 0)), header: map[string]any{}, family: strings.TrimPrefix(family, "xlm-")}
	if family == "electra" {
		embed = 24
		w.linear("embeddings_project", embed, hidden)
	}
	w.add("embeddings.word_embeddings.weight", 0, 1, len(vocab), embed)
	w.add("embeddings.position_embeddings.weight", 0, 0.3, positions, embed)
	w.add("embeddings.token_type_embeddings.weight", 0, 0.3, 2, embed)
	w.norm("embeddings", embed)
	for i := range layers {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		for _, part := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			w.linear(name+"attention."+part, hidden, hidden)
		}
		w.linear(name+"intermediate.dense", hidden, inner)
		w.linear(name+"output.dense", inner, hidden)
		w.norm(name+"attention.output", hidden)
		w.norm(name+"output", hidden)
	}
	header := mustJSON(w.header)
	return map[string][]byte{
		"config.json": mustJSON(map[string]any{
			"model_type": family, "hidden_size": hidden, "embedding_size": embed, "intermediate_size": inner,
			"num_hidden_layers": layers, "num_attention_heads": heads, "max_position_embeddings": positions,
			"vocab_size": len(vocab), "type_vocab_size": 2, "pad_token_id": 0, "hidden_act": "gelu", "layer_norm_eps": 1e-5,
		}),
		"vocab.txt":         []byte(strings.Join(vocab, "\n") + "\n"),
		"model.safetensors": append(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...), w.data...),
	}
}

// Folder writes files into a new folder, and returns its path.
func Folder(tb testing.TB, files map[string][]byte) string {
	tb.Helper()
	dir := tb.TempDir()
	if err := Write(dir, files); err != nil {
		tb.Fatal(err)
	}
	return dir
}

// Write writes files into a folder, which it makes.
func Write(dir string, files map[string][]byte) error {
	err := os.MkdirAll(dir, 0o777)
	for name, data := range files {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), data, 0o666)
		}
	}
	return err
}

func mustJSON(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// weights are a safetensors file in the making.
type weights struct {
	rng    *rand.Rand
	family string
	header map[string]any
	data   []byte
}

func (w *weights) add(name string, mean, deviation float64, shape ...int) {
	values := make([]float32, shape[0]*append(shape, 1)[1])
	for i := range values {
		values[i] = float32(mean + deviation*w.rng.NormFloat64())
	}
	first := len(w.data)
	w.data, _ = binary.Append(w.data, binary.LittleEndian, values) // floats have a fixed size
	w.header[w.family+"."+name] = map[string]any{"dtype": "F32", "shape": shape, "data_offsets": []int{first, len(w.data)}}
}

func (w *weights) linear(name string, in, out int) {
	w.add(name+".weight", 0, 0.12, out, in)
	w.add(name+".bias", 0, 0.1, out)
}

func (w *weights) norm(name string, width int) {
	w.add(name+".LayerNorm.weight", 1, 0.2, width)
	w.add(name+".LayerNorm.bias", 0, 0.1, width)
}
