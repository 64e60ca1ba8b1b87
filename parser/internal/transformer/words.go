package transformer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tphakala/simd/f16"
	"github.com/tphakala/simd/f32"

	"rehang/parser/internal/mat"
	"rehang/parser/internal/pieces"
)

// A View is one part of a word's vector: the mean over a run of layers, from 0
// for the embeddings, of some of its pieces.
type View struct {
	First, Last int
	Pieces      Pooling
}

// A Pooling chooses among a word's pieces.
type Pooling int

// The poolings. Their numbers are stored in models.
const (
	AllPieces Pooling = iota
	FirstPiece
	LastPiece
)

const (
	// batchPieces is enough rows to hide the fetching of weights from memory, and
	// few enough for the cache.
	batchPieces = 160
	// longestWord, in bytes, and mostPieces bound what one word can cost. Its middle is left out.
	longestWord, mostPieces = 400, 24
	// maxMemos bounds a Reader's memory of words.
	maxMemos = 50_000
)

// A Reader is one goroutine's memory for encoding sentences.
type Reader struct {
	pass
	views []View
	memos map[spelling][]pieces.ID
	words []word // of the windows in the pass
	sums  mat.Matrix
}

type spelling struct {
	form   string
	spaced bool
}

// A word is some rows of a pass, and the place for their vector.
type word struct {
	first, end int
	vector     []f16.Float16
}

// NewReader returns a Reader whose vectors are the given views, side by side.
func (m *Model) NewReader(views []View) *Reader {
	return &Reader{pass: pass{Model: m, prepare: func(*linear, mat.Matrix) {}}, views: views, memos: map[spelling][]pieces.ID{}}
}

// Encode returns for each sentence the vectors of its words, one after another.
// They do not depend on the other sentences.
func (r *Reader) Encode(sentences [][]string) ([][]f16.Float16, error) {
	r.ids, r.starts, r.words = r.ids[:0], r.starts[:0], r.words[:0]
	width, encoded := len(r.views)*r.Hidden, make([][]f16.Float16, len(sentences))
	for i, forms := range sentences {
		encoded[i] = make([]f16.Float16, len(forms)*width)
		cut := r.cut(forms)
		for first := 0; first < len(forms); {
			from, end, to := windowAt(cut, first, r.window())
			r.starts, r.ids = append(r.starts, len(r.ids)), append(r.ids, r.tokenizer.Open)
			for j := from; j < to; j++ {
				if first <= j && j < end {
					r.words = append(r.words, word{len(r.ids), len(r.ids) + len(cut[j]), encoded[i][j*width:][:width]})
				}
				r.ids = append(r.ids, cut[j]...)
			}
			r.ids, first = append(r.ids, r.tokenizer.Close), end
			if len(r.ids) >= batchPieces {
				if err := r.flush(); err != nil {
					return nil, err
				}
			}
		}
	}
	return encoded, r.flush()
}

// piecesOf returns at least one piece, and few enough for a window.
func (m *Model) piecesOf(s spelling) []pieces.ID {
	if len(s.form) > longestWord {
		s.form = strings.ToValidUTF8(s.form[:longestWord/2]+s.form[len(s.form)-longestWord/2:], "")
	}
	ids, most := m.tokenizer.Append(nil, s.form, s.spaced), min(mostPieces, m.window()/2)
	switch {
	case len(ids) == 0:
		return append(ids, m.tokenizer.Unknown)
	case len(ids) > most:
		return slices.Delete(ids, most/2, most/2+len(ids)-most)
	}
	return ids
}

// Knows reports whether the vocabulary can spell a word.
func (m *Model) Knows(form string) bool {
	return !slices.Contains(m.piecesOf(spelling{form, true}), m.tokenizer.Unknown)
}

// cut returns the pieces of each word.
func (r *Reader) cut(forms []string) [][]pieces.ID {
	cut := make([][]pieces.ID, len(forms))
	for i, form := range forms {
		s := spelling{form, i == 0 || spaceBetween(forms[i-1], form)}
		ids, ok := r.memos[s]
		if !ok {
			ids = r.piecesOf(s)
			if len(r.memos) >= maxMemos {
				clear(r.memos)
			}
			r.memos[spelling{strings.Clone(s.form), s.spaced}] = ids
		}
		cut[i] = ids
	}
	return cut
}

// spaceBetween guesses how two words were written, since an encoder knows text
// best as people write it.
func spaceBetween(before, word string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(word)
	unspaced := func(r rune) bool {
		return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer)
	}
	switch {
	case unicode.Is(unicode.Ps, last) && len(before) == 1, unspaced(last) && unspaced(first):
		return false
	case !strings.ContainsFunc(word, func(r rune) bool { return !unicode.In(r, unicode.Terminal_Punctuation, unicode.Pe) }):
		return false
	}
	return !slices.Contains(clitics, strings.ReplaceAll(word, "’", "'"))
}

var clitics = []string{"'s", "'m", "'d", "'re", "'ve", "'ll", "n't"}

// windowAt returns the words from up to to that are read together, for the sake
// of those from first up to end. Where a sentence does not fit, a quarter of the
// room on each side is only context.
func windowAt(cut [][]pieces.ID, first, room int) (from, end, to int) {
	used, margin := 0, room/4
	for from = first; from > 0 && used+len(cut[from-1]) <= margin; from-- {
		used += len(cut[from-1])
	}
	for to = first; to < len(cut) && used+len(cut[to]) <= room; to++ {
		used += len(cut[to])
		if used <= room-margin || to == first {
			end = to + 1
		}
	}
	if to == len(cut) {
		end = to
	}
	return from, end, to
}

// flush runs the windows that are waiting, and writes their words' vectors.
func (r *Reader) flush() error {
	if len(r.ids) == 0 {
		return nil
	}
	r.starts = append(r.starts, len(r.ids))
	r.sums.Resize(len(r.words), len(r.views)*r.Hidden)
	r.sums.Clear()
	err := r.run(func(layer int, states mat.Matrix) {
		for v, view := range r.views {
			if view.First <= layer && layer <= view.Last {
				r.pool(r.sums.Columns(v*r.Hidden, r.Hidden), states, view)
			}
		}
	})
	for i, w := range r.words {
		f16.FromFloat32Slice(w.vector, r.sums.Row(i))
	}
	r.ids, r.starts, r.words = r.ids[:0], r.starts[:0], r.words[:0]
	return err
}

// pool adds one layer's share of a view to each word's row of sums.
func (r *Reader) pool(sums, states mat.Matrix, view View) {
	for i, w := range r.words {
		switch view.Pieces {
		case FirstPiece:
			w.end = w.first + 1
		case LastPiece:
			w.first = w.end - 1
		}
		weight := 1 / float32((w.end-w.first)*(view.Last-view.First+1))
		for row := w.first; row < w.end; row++ {
			f32.AddScaled(sums.Row(i), weight, states.Row(row))
		}
	}
}
