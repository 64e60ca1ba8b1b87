package converter

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"rehang/internal/files"
)

// Learned is what [Learn] took from gold trees: more words for some lists, such
// as the verbs that take an xcomp, and the weights of the corrector. It is immutable.
type Learned struct {
	header  learnedHeader
	weights [weightCount]int8
}

// A file of learned data is gzip of a header, as a line of JSON, and the weights.
type learnedHeader struct {
	Kind      string `json:"kind"`
	Format    int    `json:"format"`
	Scheme    Scheme `json:"scheme"`
	Sentences int    `json:"sentences"`
	// Lists has more items for lists of words.rules.
	Lists map[string][]string `json:"lists"`
	// Confusions has, for each label, the others that gold had in its place.
	Confusions map[string][]string `json:"confusions"`
}

const (
	learnedKind   = "rehang converter"
	learnedFormat = 1

	weightBits  = 20
	weightCount = 1 << weightBits
	weightUnit  = 1.0 / 40 // of the log of odds
)

// The screen has the last quarter of the weights, in rows of four; the passes share the rest.
func screenIndex(feature uint32) uint32 { return weightCount/4*3 | feature>>(32-weightBits+2)&^3 }
func weightIndex(feature uint32) uint32 { return (feature >> (32 - weightBits) * 3) >> 2 }

// Scheme returns the scheme of the gold trees.
func (l *Learned) Scheme() Scheme { return l.header.Scheme }

// Sentences returns how many gold trees it was learned from, not counting what it started from.
func (l *Learned) Sentences() int { return l.header.Sentences }

func (l *Learned) encode(w io.Writer) error {
	if err := json.NewEncoder(w).Encode(l.header); err != nil {
		return err
	}
	raw := make([]byte, weightCount)
	for i, weight := range &l.weights {
		raw[i] = byte(weight)
	}
	_, err := w.Write(raw)
	return err
}

func (l *Learned) digest() []byte {
	h := sha256.New()
	_ = l.encode(h) // a hash takes any write
	return h.Sum(nil)
}

// Save writes l to a file, atomically.
func (l *Learned) Save(path string) error {
	if filepath.Ext(path) == ".gz" {
		return files.Write(path, l.encode) // which compresses such a file by itself
	}
	return files.Write(path, func(w io.Writer) error {
		z := gzip.NewWriter(w)
		return errors.Join(l.encode(z), z.Close())
	})
}

// LoadLearned reads a file that [Learned.Save] wrote.
func LoadLearned(path string) (*Learned, error) {
	f, err := files.OpenRaw(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	l, err := decodeLearned(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return l, nil
}

var errNotLearned = errors.New("not a converter's learned data, or damaged: learn it again")

func decodeLearned(r io.Reader) (*Learned, error) {
	const maxSize = 16 * weightCount
	z, err := gzip.NewReader(r)
	if err != nil {
		return nil, errNotLearned
	}
	raw := bytes.NewBuffer(make([]byte, 0, weightCount+1<<16))
	if _, err := raw.ReadFrom(io.LimitReader(z, maxSize)); err != nil {
		return nil, errNotLearned
	}
	line, weights, _ := bytes.Cut(raw.Bytes(), []byte("\n"))
	l := new(Learned)
	switch err := json.Unmarshal(line, &l.header); {
	case l.header.Kind == learnedKind && l.header.Format != learnedFormat:
		return nil, fmt.Errorf("learned data of format %d, and this rehang reads format %d: learn it again, or use the rehang that wrote it", l.header.Format, learnedFormat)
	case err != nil || l.header.Kind != learnedKind || len(weights) != weightCount:
		return nil, errNotLearned
	}
	for _, labels := range l.header.Confusions {
		if slices.ContainsFunc(labels, func(label string) bool { return !isLabel(label) }) {
			return nil, errNotLearned
		}
	}
	for i, b := range weights {
		l.weights[i] = int8(b)
	}
	return l, nil
}

//go:embed learned/*.learned
var embeddedLearned embed.FS

var builtinLearned = map[Scheme]func() (*Learned, error){SD: embedded(SD), UD: embedded(UD)}

func embedded(scheme Scheme) func() (*Learned, error) {
	return sync.OnceValues(func() (*Learned, error) {
		data, err := embeddedLearned.ReadFile("learned/" + string(scheme) + ".learned")
		if err != nil {
			return nil, err
		}
		return decodeLearned(bytes.NewReader(data))
	})
}
