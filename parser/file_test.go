package parser_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/internal/sample"
	"rehang/parser"
)

// Where things are in a model file.
const (
	formatAt   = len("rehang model\n")
	checksumAt = formatAt + 4
	contentsAt = checksumAt + 4
)

func TestModelSurvivesSaving(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m")
	if err := small().Save(path); err != nil {
		t.Fatal(err)
	}
	m := must(parser.Load(path))
	if !bytes.Equal(bytesOf(m), bytesOf(small())) {
		t.Error("it is written differently once loaded")
	}
	if got, want := must(m.Analyze(unseen())).Tree(nil), must(small().Analyze(unseen())).Tree(nil); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestReadRefuses(t *testing.T) {
	good := bytesOf(small())
	changed := func(at int, to byte) []byte { return slices.Replace(slices.Clone(good), at, at+1, to) }
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "not a rehang model"},
		{[]byte(sample.Gold()[0].String()), "not a rehang model"},
		{good[:formatAt+2], "damaged (it is cut short)"},
		{good[:len(good)-1], "damaged (its checksum is wrong)"},
		{changed(len(good)/2, ^good[len(good)/2]), "damaged (its checksum is wrong)"},
		{changed(formatAt, 9), "has format 9, and this rehang reads up to 2"},
	} {
		if _, err := parser.Read(bytes.NewReader(c.data)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// FuzzRead overwrites part of a model and mends its checksum. What is then
// accepted may be nonsense, but must be safe to use.
func FuzzRead(f *testing.F) {
	good := bytesOf(train(sample.Gold()[:1], parser.Options{}))
	for at := uint(0); at < 20_000; at = at*5/4 + 1 {
		f.Add(at, []byte{0xff, 0xff, 0x7f})
		f.Add(at, []byte{0})
	}
	f.Fuzz(func(t *testing.T, at uint, patch []byte) {
		data := slices.Clone(good)
		contents := data[contentsAt:]
		copy(contents[at%uint(len(contents)):], patch)
		binary.LittleEndian.PutUint32(data[checksumAt:], crc32.ChecksumIEEE(contents))
		m, err := parser.Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		for _, s := range must(readText("It wasn't good. So?", parser.TextOptions{Model: m})) {
			if err := m.Parse(t.Context(), []*conllu.Sentence{s}, parser.ParseOptions{}); err != nil {
				t.Fatal(err)
			}
		}
	})
}
