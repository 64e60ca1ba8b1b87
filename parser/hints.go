package parser

import (
	"slices"

	"rehang/parser/internal/hash"
	"rehang/parser/internal/network"
)

// A hint is a tag read off the tree, which the network learns beside the tree
// itself. It tells each word of its neighbours there, and costs parsing nothing.
// Each kind returns a key for every word, or 0 where the annotation does not say.
var hintKinds = [network.HintSets]func(network.Sentence) []hash.Key{roles, valencies}

// roles gives each word's label, the side that its head is on, and the head's UPOS.
func roles(s network.Sentence) []hash.Key {
	keys := make([]hash.Key, len(s))
	for i, w := range s {
		if w.Deprel == network.None {
			continue
		}
		keys[i] = hash.Key(1).Add(uint64(w.Deprel))
		if head := int(w.Head) - 1; head >= 0 {
			keys[i] = keys[i].Add(uint64(min(max(head-i, 0), 1))).Add(uint64(s[head].Tags[uposSet]))
		}
	}
	return keys
}

// valencies gives the set of labels that each word's dependents have (Shi and Lee 2018).
func valencies(s network.Sentence) []hash.Key {
	keys, labels := make([]hash.Key, len(s)), make([][]int16, 1+len(s))
	for _, w := range s {
		if w.Deprel == network.None {
			return keys
		}
		labels[w.Head] = append(labels[w.Head], w.Deprel)
	}
	for i, set := range labels[1:] {
		slices.Sort(set)
		keys[i] = 1
		for _, label := range slices.Compact(set) {
			keys[i] = keys[i].Add(uint64(label))
		}
	}
	return keys
}

// addHints gives the examples' words their hints, if these are among the
// commonest of their kind.
func addHints(examples []example, classes int) {
	for set, kind := range hintKinds {
		keys, counts := make([][]hash.Key, len(examples)), map[hash.Key]int{}
		for i, x := range examples {
			keys[i] = kind(x.Sentence)
			for _, key := range keys[i] {
				counts[key]++
			}
		}
		delete(counts, 0)
		common := commonest(counts, classes)
		for i, x := range examples {
			for j, key := range keys[i] {
				x.Sentence[j].Hints[set] = int16(slices.Index(common, key)) // None if it is not there
			}
		}
	}
}
