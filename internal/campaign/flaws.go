package campaign

import (
	"errors"
	"fmt"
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
		return s.LineOf(conllu.NodeID{Word: i + 1}), fmt.Sprintf("word %d %q %s", i+1, s.Words[i].Form, flaw)
	}
	return 0, ""
}

func repeatsAFeature(feats string) bool {
	for feats != "" {
		var item string
		item, feats, _ = strings.Cut(feats, "|")
		name := item[:strings.IndexByte(item, '=')+1]
		if at := strings.Index(feats, name); name != "" && (at == 0 || at > 0 && feats[at-1] == '|') {
			return true
		}
	}
	return false
}
