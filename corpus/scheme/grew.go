package scheme

import "rehang/corpus/query"

// GrewParts returns the parts of a label after the first, as requests and rules take them.
func (sc *Scheme) GrewParts() (parts []query.Part) {
	for _, part := range sc.LabelParts()[1:] {
		parts = append(parts, query.Part(part))
	}
	return parts
}
