package editor

import (
	"slices"

	"rehang/conllu"
	"rehang/treebank"
)

// A Compared is an annotation that is shown beside the open sentence.
type Compared struct {
	treebank.Annotation
	to, from []int // from the open sentence's word IDs to its own, and back
}

// alignTo matches the annotation's words with those of the open sentence.
func (c *Compared) alignTo(open *conllu.Sentence) {
	c.to, c.from = align(open, c.Sentence), slices.Repeat([]int{conllu.NoHead}, len(c.Sentence.Words)+1)
	for ours, theirs := range c.to {
		if theirs != conllu.NoHead {
			c.from[theirs] = ours
		}
	}
}

// Word returns the annotation's version of a word of the open sentence, with its head
// as an ID of the open sentence, or NoHead if the open sentence has no such word. It returns
// false if the annotation divides the text otherwise there.
func (c *Compared) Word(id int) (conllu.Word, bool) {
	if c.to[id] == conllu.NoHead {
		return conllu.Word{Head: conllu.NoHead}, false
	}
	w := *c.Sentence.Word(c.to[id])
	if w.Head != conllu.NoHead {
		w.Head = c.from[w.Head]
	}
	return w, true
}

// Words returns the annotation's forms for the stretch of text at a word of
// the open sentence, and whether they are not simply that word.
func (c *Compared) Words(id int) (forms []string, differ bool) {
	first, last := id-1, id
	for c.to[first] == conllu.NoHead {
		first--
	}
	for last < len(c.to) && c.to[last] == conllu.NoHead {
		last++
	}
	end := len(c.Sentence.Words)
	if last == id && id < len(c.to)-1 {
		end = c.to[id]
	} else if last > id && last < len(c.to) {
		end = c.to[last] - 1
	}
	start := c.to[first]
	if last == id && first < id-1 { // what lies before belongs to the unmatched words there
		start = c.to[id] - 1
	}
	for _, w := range c.Sentence.Words[start:end] {
		forms = append(forms, w.Form)
	}
	return forms, last > id || len(forms) != 1
}

// wordsSettled reports whether the stretch around a word that the annotation divides otherwise has been decided.
func (c *Compared) wordsSettled(settled []settlement, word int) bool {
	for _, by := range []int{-1, 1} {
		for id := word; id >= 1 && id <= len(settled) && (id == word || c.to[id] == conllu.NoHead); id += by {
			if settled[id-1]&settledWords != 0 {
				return true
			}
		}
	}
	return false
}

// align maps the word IDs of a, and 0, to those of b; NoHead where b has no such
// word. Words match if they are spelled alike, and come in the same order.
func align(a, b *conllu.Sentence) []int {
	to := make([]int, len(a.Words)+1)
	if a.SameWords(b) {
		for i := range to {
			to[i] = i
		}
		return to
	}
	i, j := 0, 0
	for i < len(a.Words) {
		di, dj := resync(a.Words[i:], b.Words[j:])
		for ; di > 0; di-- {
			i++
			to[i] = conllu.NoHead
		}
		j += dj
		if i < len(a.Words) {
			i, j = i+1, j+1
			to[i] = j
		}
	}
	return to
}

// resync returns the fewest words to skip in a and b for them to begin alike.
func resync(a, b []conllu.Word) (skipA, skipB int) {
	for total := range len(a) + len(b) - 1 {
		for i := max(0, total-len(b)+1); i <= min(total, len(a)-1); i++ {
			if a[i].Form == b[total-i].Form {
				return i, total - i
			}
		}
	}
	return len(a), len(b)
}
