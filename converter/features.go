package converter

import "math/bits"

// Learned data is only good for the features that it was learned with: after
// any change to this file, raise learnedFormat and rebuild the built-in data.

// keys are the hashes that features are made of.
type keys struct {
	formKey, tagKey, labelKey uint32
	classKey                  uint32 // the coarse tag, the capital letter and the word lists
	suffixKey                 uint32
	originKey                 uint32 // the rule that made the arc, or the change
	phraseKey, parentKey      uint32 // the category of its phrase, and of the phrase above
	sistersKey                uint32 // the categories on each side of its phrase
	markerKey                 uint32 // its preposition or complementiser; in SD, a preposition's object
	leftKey, rightKey         uint32 // the sets of labels of its dependents

	doubt           [passes]float32
	screened, moved bool
}

// Keys that set the features of one decision apart from those of another.
const (
	swapKey = 0x51 << 20
	keepKey = 0x73 << 20
)

func mix(a, b uint32) uint32 { return (bits.RotateLeft32(a, 13) ^ b) * 0x9E3779B1 }

func mix3(a, b, c uint32) uint32 { return mix(mix(a, b), c) }

func mix4(a, b, c, d uint32) uint32 { return mix(mix3(a, b, c), d) }

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// conjoin appends each of the features, made particular to key.
func conjoin(to, features []uint32, key uint32) []uint32 {
	for _, f := range features {
		to = append(to, mix(f, key))
	}
	return to
}

// number tells apart the templates whose values are f[from:], starting at a number of their own.
func number(f []uint32, from int, first uint32) []uint32 {
	for i := range f[from:] {
		f[from+i] = mix(f[from+i], first+uint32(i))
	}
	return f
}

// describe works out the keys of all words.
func (s *sentence) describe() {
	for w := range s.all() {
		lexical := w.lists &^ (xcompVerbs | xcompObjectVerbs | askingVerbs)
		w.formKey, w.tagKey, w.labelKey = w.key, hash(w.tag), hash(w.label)
		w.classKey = mix4(hash(w.tag[:min(2, len(w.tag))]), w.shape, uint32(lexical), uint32(lexical>>32))
		w.suffixKey = mix(w.endingKey, w.tagKey)
		w.originKey = mix(w.rule.nameKey, w.labelKey)
		if p := w.phrase; p != nil {
			w.phraseKey, w.parentKey = hash(category(p)), hash(category(p.Parent))
			w.sistersKey = mix(hash(category(p.Prev)), hash(category(p.Next)))
		}
		switch h := w.head; w.label {
		case "case", "mark", "pobj":
			h.markerKey = w.formKey
		case "aux":
			if w.tag == "TO" {
				h.markerKey = w.formKey
			}
		}
		if set := uint32(1) << (w.labelKey >> 27); isStructural(w.label) && w.id < w.head.id {
			w.head.leftKey |= set
		} else if isStructural(w.label) {
			w.head.rightKey |= set
		}
	}
}

// isStructural reports whether a dependent with the label says what kind of phrase its head is.
func isStructural(label string) bool {
	switch label {
	case "nsubj", "nsubjpass", "nsubj:pass", "obj", "dobj", "iobj", "pobj", "cop", "det", "case", "mark", "cc", "conj", "expl", "xcomp", "ccomp", "aux:pass", "auxpass":
		return true
	}
	return false
}

// distance is the side and the rough number of words from w to h.
func distance(w, h *word) uint32 {
	if h.id > w.id {
		return 16 + uint32(min(5, bits.Len(uint(h.id-w.id))))
	}
	return uint32(min(5, bits.Len(uint(w.id-h.id))))
}

// coreFeatures is how many of the arc's features, from the first, are about how it was made.
const coreFeatures = 12

// arcFeatures describe the arc of w as it is.
func (s *sentence) arcFeatures(f []uint32, w *word) []uint32 {
	h, o, l := w.head, w.originKey, w.labelKey
	d := distance(w, h)
	side := d >> 4
	before, after := s.at(w.leftmost(), -1), s.at(w.rightmost(), 1)
	prev, next := s.at(w, -1), s.at(w, 1)
	return number(append(f,
		0, o, mix(o, d), mix(o, w.formKey), mix(o, h.formKey), mix4(o, w.tagKey, h.tagKey, side),
		mix3(o, w.phraseKey, w.parentKey), mix(o, w.sistersKey), mix(o, w.markerKey), mix3(o, h.originKey, side),
		mix3(l, w.leftKey, w.rightKey), mix4(l, h.leftKey, h.rightKey, side),

		mix3(w.formKey, h.tagKey, side), mix3(w.formKey, h.formKey, side), mix3(l, w.classKey, side), mix3(l, h.classKey, side),
		mix3(w.classKey, h.classKey, d), mix(l, w.suffixKey), mix3(w.markerKey, h.formKey, side), mix4(w.markerKey, w.tagKey, h.tagKey, side),
		mix(l, before.formKey), mix(l, after.formKey), mix4(l, before.tagKey, after.tagKey, side),
		mix3(w.formKey, prev.tagKey, next.tagKey), mix(w.formKey, next.formKey), mix(prev.formKey, w.formKey),
		mix4(w.tagKey, prev.tagKey, next.tagKey, l), mix4(l, h.labelKey, h.head.tagKey, side),
		mix4(l, w.tagKey, w.parentKey, h.parentKey), mix4(l, w.leftmost().formKey, h.tagKey, side),
		mix3(l, s.echo(w), side), mix3(l, s.echo(h), side),
	), len(f), 1<<8)
}

// echo says how soon the word, or the first of its phrase, comes again: speakers repeat what they repair.
func (s *sentence) echo(w *word) uint32 {
	for i := 1; i <= 4; i++ {
		if s.at(w, i).formKey == w.formKey {
			return uint32(i)
		}
	}
	if after := s.at(w.rightmost(), 1); after.label == "punct" {
		return 5 + bit(s.at(after, 1).formKey == w.leftmost().formKey) + 2*bit(after.tag == ":")
	}
	return 0
}

// swapFeatures add what bears on w and its head changing places.
func (s *sentence) swapFeatures(f []uint32, w *word) []uint32 {
	h, l := w.head, mix(w.labelKey, distance(w, w.head)>>4)
	return number(append(f,
		mix(l, s.at(h, -1).formKey), mix(l, s.at(h, 1).formKey), mix3(l, s.at(h, -1).tagKey, s.at(h, 1).tagKey),
		mix(l, h.leftmost().formKey), mix(l, h.suffixKey), mix3(l, h.phraseKey, h.sistersKey), mix3(l, h.markerKey, h.labelKey),
		mix4(l, w.leftKey, h.leftKey, h.rightKey), mix3(l, w.tagKey, h.head.formKey), mix3(l, w.formKey, h.labelKey),
	), len(f), 2<<8)
}

// pairFeatures describe h as a head for w, whether or not it is that now.
func (s *sentence) pairFeatures(f []uint32, w, h *word) []uint32 {
	d := distance(w, h)
	l := mix(w.labelKey, d>>4)
	// What is attached: for a prepositional phrase in either scheme, the preposition and the noun.
	function, content := w.markerKey, w.formKey
	if w.label == "prep" {
		function, content = content, function
	}
	alike := bit(w.tagKey == h.tagKey) + 2*bit(w.classKey == h.classKey) + 4*bit(w.formKey == h.formKey) +
		8*bit(w.markerKey == h.markerKey) + 16*bit(w.leftKey == h.leftKey)
	return number(append(f,
		mix3(l, h.tagKey, d), mix3(l, h.formKey, function), mix3(l, h.tagKey, function), mix3(l, h.classKey, function),
		mix3(l, h.suffixKey, function), mix3(h.formKey, content, d>>4), mix4(l, w.tagKey, h.tagKey, h.labelKey), mix3(l, content, h.tagKey),
		mix4(w.formKey, h.labelKey, h.tagKey, d), mix3(l, h.leftKey, h.rightKey), mix3(l, alike, w.tagKey), mix(l, h.formKey),
		mix4(l, w.classKey, h.classKey, function), mix4(l, h.tagKey, s.at(h, -1).tagKey, s.at(h, 1).tagKey),
		mix3(l, s.between(w, h), h.tagKey),
	), len(f), 3<<8)
}

// between says what kinds of word lie between the phrase of w and h.
func (s *sentence) between(w, h *word) (kinds uint32) {
	from, to := h.id+1, w.leftmost().id
	if h.id > w.id {
		from, to = w.rightmost().id+1, h.id
	}
	for i := from; i < min(to, from+12); i++ {
		switch b := &s.words[i]; {
		case b.label == "punct":
			kinds |= 1
		case b.isVerb():
			kinds |= 2
		case b.label == "cc":
			kinds |= 4
		default:
			kinds |= 8
		}
	}
	return kinds
}

// moveFeatures describe the move of w from its head to h.
func (s *sentence) moveFeatures(f []uint32, w, h *word) []uint32 {
	old := w.head
	var kin uint32
	switch {
	case old.head == h:
		kin = 1
	case h.head == old:
		kin = 2
	case h.dominates(old):
		kin = 3
	case h.head.head == old:
		kin = 4
	case h.head == old.head:
		kin = 5
	}
	// The label on the way: that of the head which is left, or of the sister which is joined.
	via := h.labelKey
	if kin == 1 || kin == 3 {
		via = old.labelKey
	}
	way := mix3(kin, distance(w, h)>>4, distance(w, old)>>4)
	l := mix(w.labelKey, way)
	return number(append(f,
		way, mix3(way, bit(h.moved), bit(old.moved)), mix4(l, via, bit(h.moved), bit(old.moved)),
		mix3(w.originKey, way, h.originKey), mix3(w.originKey, way, old.originKey),
		mix4(l, h.tagKey, old.tagKey, w.tagKey), mix3(l, w.formKey, via), mix3(l, w.markerKey, via), mix3(l, old.formKey, via),
		mix4(l, distance(w, h), distance(w, old), via), mix4(l, w.parentKey, w.sistersKey, via), mix3(l, old.classKey, h.classKey),
		mix4(l, s.at(w.leftmost(), -1).tagKey, s.at(w.rightmost(), 1).tagKey, via),
	), len(f), 4<<8)
}

// labelFeatures add what bears on the label of w, whatever the rules said.
func (s *sentence) labelFeatures(f []uint32, w *word) []uint32 {
	h, side := w.head, distance(w, w.head)>>4
	return number(append(f,
		mix(w.formKey, side), mix(h.formKey, side), mix3(w.tagKey, h.tagKey, side), mix3(w.tagKey, w.leftKey, side),
		mix4(h.tagKey, h.leftKey, bit(w.markerKey == 0), side), mix4(h.formKey, w.tagKey, w.leftKey, side),
		mix3(w.formKey, h.labelKey, side), mix4(w.tagKey, h.labelKey, w.leftKey, side), mix3(w.markerKey, w.classKey, h.classKey),
	), len(f), 5<<8)
}
