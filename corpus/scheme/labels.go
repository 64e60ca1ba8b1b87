package scheme

import (
	"strings"

	"rehang/corpus/query"
)

var sudParts = []query.Part{{Name: "2", Mark: ':'}, {Name: "subsem", Mark: '$'}, {Name: "deep", Mark: '@'}, {Name: "type", Mark: '/'}}

// GrewParts returns the parts that may follow a label's relation, as requests
// and rules take them. The caller must not change them.
func (sc *Scheme) GrewParts() []query.Part {
	if sc.Base == SUD {
		return sudParts
	}
	return sudParts[:1:1]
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

// wellFormed reports whether a label is spelled as the scheme's labels are. In SUD each part
// comes at most once, and the subrelation first; its treebanks differ on the order of the others.
func (sc *Scheme) wellFormed(label string) bool {
	if sc.Base != SUD {
		return isDeprel(label)
	}
	for broader := sc.Broader(label); broader != ""; label, broader = broader, sc.Broader(broader) {
		mark, value := label[len(broader):][:1], label[len(broader)+1:]
		if !consists(value, isAlnum) || strings.Contains(broader, mark) || mark == ":" && broader != sc.Relation(broader) {
			return false
		}
	}
	return consists(label, isLower)
}
