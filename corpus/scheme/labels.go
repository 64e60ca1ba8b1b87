package scheme

import (
	"slices"
	"strings"
)

// A Part is a piece of a label, under the name that Grew gives it.
type Part struct {
	Name string
	Mark byte // what introduces it; 0 for the first part, the relation
}

var (
	udParts  = []Part{{"1", 0}, {"2", ':'}}
	sudParts = []Part{{"1", 0}, {"2", ':'}, {"subsem", '$'}, {"deep", '@'}, {"type", '/'}}
)

// LabelParts returns the parts that a label may have, in the order in which
// they are written. The caller must not change them.
func (sc *Scheme) LabelParts() []Part {
	if sc.Base == SUD {
		return sudParts
	}
	return udParts
}

// Broader returns a label without its last part, or "" if it is a bare relation.
func (sc *Scheme) Broader(label string) string {
	return label[:max(strings.LastIndexAny(label, sc.marks()), 0)]
}

// Relation returns a label's first part: "comp" for SUD's "comp:obj@lvc".
func (sc *Scheme) Relation(label string) string {
	if end := strings.IndexAny(label, sc.marks()); end >= 0 {
		return label[:end]
	}
	return label
}

func (sc *Scheme) marks() string {
	if sc.Base == SUD {
		return ":$@/"
	}
	return ":"
}

// wellFormed reports whether a label is spelled as the scheme's labels are.
func (sc *Scheme) wellFormed(label string) bool {
	if sc.Base != SUD {
		return isDeprel(label)
	}
	for _, part := range slices.Backward(sudParts[1:]) {
		var value string
		var has bool
		if label, value, has = strings.Cut(label, string(part.Mark)); has && !consists(value, isAlnum) {
			return false
		}
	}
	return consists(label, isLower)
}
