package treebank

import (
	"strings"

	"rehang/conllu"
)

// Translation returns the first comment that translates a sentence, such as "# text_en = …", or "".
func Translation(s *conllu.Sentence) string {
	for _, comment := range s.Comments {
		key, _ := conllu.SplitComment(comment)
		language, found := strings.CutPrefix(strings.Replace(strings.TrimSuffix(key, "]"), "[", "_", 1), "text_")
		if found && len(language) <= 3 || strings.HasPrefix(key, "translation") {
			return comment
		}
	}
	return ""
}
