package exchange

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"rehang/conllu"
)

// firstFlaw returns the first thing in a sentence that is readable but not valid
// in any scheme, and its line, or "". An import keeps it, and says so; "rehang
// validate" does the rest. treeErr is what CheckTree said.
func firstFlaw(s *conllu.Sentence, treeErr error) (line int, flaw string) {
	if fault, ok := errors.AsType[*conllu.TreeError](treeErr); ok && s.HasHeads() {
		return s.LineOf(conllu.NodeID{Word: fault.Word}), "not a tree: " + fault.Error()
	}
	for i := range s.Words {
		switch w := &s.Words[i]; {
		case !norm.NFC.IsNormalString(w.Form):
			flaw = "is not in Unicode's normal form NFC"
		case repeatsAFeature(w.Feats):
			flaw = "has a feature twice"
		default:
			continue
		}
		return s.LineOf(conllu.NodeID{Word: i + 1}), fmt.Sprintf("word %d %.40q %s", i+1, s.Words[i].Form, flaw)
	}
	return 0, ""
}

func repeatsAFeature(feats string) bool {
	if !strings.Contains(feats, "|") {
		return false
	}
	names := make([]string, 0, 16)
	for item := range strings.SplitSeq(feats, "|") {
		if name, _, named := strings.Cut(item, "="); named {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return len(slices.Compact(names)) < len(names)
}
