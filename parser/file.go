package parser

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"

	"rehang/internal/codec"
	"rehang/internal/files"
	"rehang/parser/internal/network"
	"rehang/parser/internal/segment"
)

// A model file is the magic line; the format number and the CRC-32 of the rest,
// four bytes each; and what Model.code describes.
const (
	magic      = "rehang model\n"
	format     = 2
	headerSize = len(magic) + 8
)

var errNotModel = errors.New("this is not a rehang model: make one with 'rehang train -o MODEL FILE'")

// Load reads a model file.
func Load(path string) (*Model, error) {
	f, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // it was only read
	m, err := Read(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", files.Name(path), err)
	}
	return m, nil
}

// Read reads a model, and refuses one that is damaged or of a newer format.
func Read(r io.Reader) (*Model, error) {
	// The wrong file may be huge, so look before reading it all.
	head, err := io.ReadAll(io.LimitReader(r, int64(len(magic))))
	if err != nil {
		return nil, err
	}
	if string(head) != magic {
		return nil, errNotModel
	}
	data, err := io.ReadAll(io.MultiReader(bytes.NewReader(head), r))
	if err != nil {
		return nil, err
	}
	return decode(data)
}

// decode returns the model in data, which begins with the magic line. It keeps data.
func decode(data []byte) (*Model, error) {
	damaged := func(cause error) (*Model, error) {
		return nil, fmt.Errorf("the model is damaged (%w): copy it again, or train a new one", cause)
	}
	if len(data) < headerSize {
		return damaged(errors.New("it is cut short"))
	}
	version := binary.LittleEndian.Uint32(data[len(magic):])
	if version > format {
		return nil, fmt.Errorf("the model has format %d, and this rehang reads up to %d: upgrade rehang, or train the model again", version, format)
	}
	if version == 0 || binary.LittleEndian.Uint32(data[len(magic)+4:]) != crc32.ChecksumIEEE(data[headerSize:]) {
		return damaged(errors.New("its checksum is wrong"))
	}
	m, c := &Model{segmenter: new(segment.Segmenter)}, codec.NewReader(data[headerSize:])
	m.code(c, version)
	if c.Err != nil {
		return damaged(c.Err)
	}
	return m, nil
}

// Save writes the model to a file, atomically.
func (m *Model) Save(path string) error {
	return files.Write(path, func(w io.Writer) error {
		_, err := m.WriteTo(w)
		return err
	})
}

// WriteTo writes the model as Read expects it.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	var c codec.Codec
	m.code(&c, format)
	n, err := w.Write(seal(c.Data))
	return int64(n), err
}

// seal puts the header before a model's contents.
func seal(contents []byte) []byte {
	header := binary.LittleEndian.AppendUint32([]byte(magic), format)
	return append(binary.LittleEndian.AppendUint32(header, crc32.ChecksumIEEE(contents)), contents...)
}

// code writes or reads the model. Format 1 has no encoder, no guesser of
// lemmas, and whole features.
func (m *Model) code(c *codec.Codec, version uint32) {
	m.classes.code(c)
	codec.Map(c, (*map[uint32]uint32)(&m.lexicon), codec.Number)
	for _, row := range m.lexicon {
		c.Require(int64(row) < int64(m.lexicon.rows()))
	}
	for _, s := range []*float32{&m.sharpness.head, &m.sharpness.label, &m.sharpness.tag} {
		codec.Float(c, s)
		c.Require(0 < *s && *s < math.MaxFloat32)
	}
	codec.List(c, &m.seen, codec.Number)
	m.lemmas.Code(c)
	m.segmenter.Code(c)

	var net network.Network
	if !c.Reading() {
		net = *m.net
	}
	old := &net.Shape
	if version > 1 {
		m.classes.feats.code(c)
		m.lemmas.CodeGuesser(c)
		codec.List(c, &old.Scale, codec.Float)
		codec.List(c, &old.Shift, codec.Float)
	}
	if len(old.Scale) > 0 {
		if c.Reading() {
			m.encoder = new(encoderLink)
		}
		m.encoder.code(c)
	}
	for _, n := range []*int{&old.Layers, &old.Hidden, &old.Embed, &old.Arc, &old.Label} {
		codec.Number(c, n)
	}
	codec.Bytes(c, &net.Data)
	m.segmenter.CodeMore(c)
	if c.Reading() && c.Err == nil {
		shape := m.classes.shape(old.Size, m.lexicon)
		shape.Scale, shape.Shift = old.Scale, old.Shift
		m.net, c.Err = network.New(shape, net.Data)
	}
}

func (v *inventory) code(c *codec.Codec) {
	names := v.names
	codec.List(c, &names, codec.String)
	if c.Reading() {
		v.add(names...)
	}
}

func (cl *classes) code(c *codec.Codec) {
	for _, v := range []*inventory{&cl.tags[uposSet], &cl.tags[xposSet], &cl.tags[featsSet], &cl.deprels} {
		v.code(c)
	}
	codec.List(c, &cl.places, codec.Number)
	c.Require(len(cl.places) == len(cl.deprels.names))
}
