// Package network is the neural network that scores tags, heads and labels,
// and its training. It knows numbers only: package parser turns words into rows
// of the embedding table, and tags and labels into classes.
//
//	embedding of the form ‖ sum of the embeddings of its affixes and shape
//	  + a linear map of the word's vector from a pretrained encoder, if there is one
//	  → bidirectional LSTM layers, each with a residual link and layer norm
//	  → one projection, cut into: dependent ‖ head ‖ label dependent ‖ label head ‖ tags ‖ feats ‖ hints
//
// Heads are scored biaffinely (Dozat and Manning 2017), with a term for the
// distance. A label is read from the label projections of a word and its head.
//
// A [Trainer] holds float32 weights; a [Network] holds them in eight bits. Both
// run the same forward pass, in which every matrix has a row for each word of a
// batch, sentence after sentence, with a row for the root before each.
package network

import (
	"github.com/tphakala/simd/f16"

	"rehang/parser/internal/mat"
)

const (
	// Features is the number of embeddings summed beside that of the form.
	Features = 12
	// TagSets is the number of tags predicted for a word.
	TagSets = 3
	// HintSets is the number of further tags that are learned only so that the
	// LSTM learns what they say. A Network has no weights for them.
	HintSets = 2

	// None marks a feature that is absent, or an answer that is not known.
	None = -1

	// maxDistance is where the distance from a word to its head is clipped.
	maxDistance = 15
	// distances counts the classes of distance: each signed one, and the root.
	distances = 2*maxDistance + 2
)

// The first rows of the embedding table.
const (
	UnknownRow = iota
	rootRow
	ReservedRows
)

// A Form is how the network sees a word: rows of the embedding table.
type Form struct {
	Row      int32
	Features [Features]int32
	Count    int32 // in the training data, where rare forms often stand in for unknown ones
}

var root = Form{Row: rootRow, Features: [Features]int32{None, None, None, None, None, None, None, None, None, None, None, None}}

// A Word is a form with the answers to be learned, any of which may be None.
type Word struct {
	Form         *Form
	Vector       []f16.Float16
	Tags         [TagSets]int16
	Feats        []int16 // the values that it has; nil if they are not known
	Hints        [HintSets]int16
	Head, Deprel int16
}

var rootWord = Word{Form: &root, Tags: [...]int16{None, None, None}, Hints: [...]int16{None, None}, Head: None, Deprel: None}

// A Sentence has no entry for the root, so word i is at i-1.
type Sentence []Word

// Size is the part of a network's shape that does not depend on the data. Its
// widths are multiples of mat.Group.
type Size struct {
	Layers int
	Hidden int // units of an LSTM, each way
	Embed  int
	Arc    int // width of the projections that score heads
	Label  int // and of those that score labels
}

// A Shape fixes the dimensions of all weights.
type Shape struct {
	Size
	Rows    int          // of the embedding table
	Tags    [TagSets]int // classes in each
	Deprels int
	Hints   int // classes in each
	// Feats gives, for each morphological feature, the end of its run of values.
	// A word has at most one of each run, and having none scores 0.
	Feats []int
	// Scale and Shift standardise a word's vector. Their length is a multiple of
	// mat.Group, and 0 with no encoder.
	Scale, Shift []float32
}

// values returns the number of the features' values.
func (s *Shape) values() int {
	if len(s.Feats) == 0 {
		return 0
	}
	return s.Feats[len(s.Feats)-1]
}

func (s *Shape) hasVectors() bool { return len(s.Scale) > 0 }

// The network's linear maps are numbered: three for each LSTM layer, then the
// projection, the bilinear map of heads, the labeller, and any map of vectors.
func inputMap(layer int) int                { return 3 * layer }
func recurrentMap(layer, direction int) int { return 3*layer + 1 + direction }
func (s *Shape) projectionMap() int         { return 3 * s.Layers }
func (s *Shape) bilinearMap() int           { return 3*s.Layers + 1 }
func (s *Shape) labelMap() int              { return 3*s.Layers + 2 }
func (s *Shape) vectorMap() int             { return 3*s.Layers + 3 }

// dims is the shape of a linear map.
type dims struct{ in, out int }

// maps returns the shapes of the linear maps.
func (s *Shape) maps() []dims {
	var maps []dims
	for l := range s.Layers {
		recurrent := dims{s.Hidden, mat.Gates * s.Hidden}
		maps = append(maps, dims{s.width(l), 2 * recurrent.out}, recurrent, recurrent)
	}
	maps = append(maps,
		dims{s.width(s.Layers), s.projectionWidth()},
		dims{s.Arc, s.Arc + distances},
		dims{2 * s.Label, mat.Pad(s.Deprels)})
	if s.hasVectors() {
		maps = append(maps, dims{len(s.Scale), s.width(0)})
	}
	return maps
}

// width returns the width of a layer's input, or of the last one's output.
func (s *Shape) width(layer int) int {
	if layer == 0 {
		return 2 * s.Embed
	}
	return 2 * s.Hidden
}

// tagColumn returns the column of the projection at which a tag set begins.
func (s *Shape) tagColumn(set int) int {
	column := 2*s.Arc + 2*s.Label
	for _, classes := range s.Tags[:set] {
		column += classes
	}
	return column
}

func (s *Shape) projectionWidth() int {
	return mat.Pad(s.tagColumn(TagSets) + s.values() + HintSets*s.Hints)
}

// The parts of the projection, or of its gradient.
func (s *Shape) arcPart(m mat.Matrix) mat.Matrix   { return m.Columns(0, 2*s.Arc) }
func (s *Shape) labelPart(m mat.Matrix) mat.Matrix { return m.Columns(2*s.Arc, 2*s.Label) }
func (s *Shape) tagPart(m mat.Matrix, set int) mat.Matrix {
	return m.Columns(s.tagColumn(set), s.Tags[set])
}

func (s *Shape) featsPart(m mat.Matrix) mat.Matrix {
	return m.Columns(s.tagColumn(TagSets), s.values())
}

func (s *Shape) hintPart(m mat.Matrix, set int) mat.Matrix {
	return m.Columns(s.tagColumn(TagSets)+s.values()+set*s.Hints, s.Hints)
}

// distance returns the class of the distance from a word to a head.
func distance(word, head int) int {
	if head == 0 {
		return distances - 1
	}
	return min(max(head-word, -maxDistance), maxDistance) + maxDistance
}
