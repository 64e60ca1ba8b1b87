package pieces

import (
	"math"
	"slices"
	"unicode/utf8"
)

// The models, by their names in tokenizer.json.
const (
	unigramModel   = "Unigram"
	bpeModel       = "BPE"
	wordPieceModel = "WordPiece"
)

// unigram cuts a part into the pieces whose scores have the highest sum (Kudo
// 2018). A run of unknown characters is one piece.
func (t *Tokenizer) unigram() func([]ID, string) []ID {
	const unknownPenalty = 10
	longest, unknownScore := 0, 0.
	for _, piece := range t.spec.Vocab {
		longest = max(longest, len(piece))
	}
	for _, score := range t.spec.Scores {
		unknownScore = min(unknownScore, score-unknownPenalty)
	}
	// A path is the best way to cut the part up to an offset.
	type path struct {
		score   float64
		from    int
		last    ID
		reached bool
	}
	return func(dst []ID, part string) []ID {
		paths := make([]path, len(part)+1)
		offer := func(from, to int, id ID, score float64) {
			score += paths[from].score
			if !paths[to].reached || score > paths[to].score {
				paths[to] = path{score, from, id, true}
			}
		}
		for from := range part {
			for to := from; to < len(part) && (to == from || to-from < longest); {
				_, size := utf8.DecodeRuneInString(part[to:])
				to += size
				if id, ok := t.ids[part[from:to]]; ok && id != t.Open && id != t.Close {
					offer(from, to, id, t.spec.Scores[id])
				} else if to-from == size {
					offer(from, to, t.Unknown, unknownScore)
				}
			}
		}
		first := len(dst)
		for at := len(part); at > 0; at = paths[at].from {
			if id := paths[at].last; id != t.Unknown || len(dst) == first || dst[len(dst)-1] != id {
				dst = append(dst, id)
			}
		}
		slices.Reverse(dst[first:])
		return dst
	}
}

// bpe joins a part's characters pair by pair, in the order of the merges
// (Sennrich, Haddow and Birch 2016).
func (t *Tokenizer) bpe() func([]ID, string) []ID {
	type merge struct {
		rank int
		into ID
	}
	merges := make(map[[2]ID]merge, len(t.spec.Merges))
	for rank, pair := range t.spec.Merges {
		if into, ok := t.ids[pair[0]+pair[1]]; ok {
			merges[[2]ID{t.ids[pair[0]], t.ids[pair[1]]}] = merge{rank, into}
		}
	}
	return func(dst []ID, part string) []ID {
		first := len(dst)
		for _, r := range part {
			id, ok := t.ids[string(r)]
			if !ok {
				id = t.Unknown
			}
			dst = append(dst, id)
		}
		for {
			best, at := merge{rank: math.MaxInt}, -1
			for i := first; i+1 < len(dst); i++ {
				if m, ok := merges[[2]ID(dst[i:])]; ok && m.rank < best.rank {
					best, at = m, i
				}
			}
			if at < 0 {
				return dst
			}
			dst = slices.Replace(dst, at, at+2, best.into)
		}
	}
}

// wordPiece takes the longest known piece again and again. A part that cannot be
// cut so is one unknown piece.
func (t *Tokenizer) wordPiece(dst []ID, part string) []ID {
	const longest = 100 // characters
	first := len(dst)
	if utf8.RuneCountInString(part) > longest {
		return append(dst, t.Unknown)
	}
	for prefix, end := "", len(part); part != ""; {
		if id, ok := t.ids[prefix+part[:end]]; ok {
			dst, part = append(dst, id), part[end:]
			prefix, end = t.spec.Continues, len(part)
			continue
		}
		_, size := utf8.DecodeLastRuneInString(part[:end])
		end -= size
		if end == 0 {
			return append(dst[:first], t.Unknown)
		}
	}
	return dst
}
