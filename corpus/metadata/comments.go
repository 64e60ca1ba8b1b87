package metadata

import (
	"strings"

	"rehang/conllu"
)

// CommentsOf returns all that this package looks at in s: a sentence with a copy
// of its comments, and no words. A corpus of these takes little memory.
func CommentsOf(s *conllu.Sentence) *conllu.Sentence {
	comments := make([]string, len(s.Comments))
	for i, line := range s.Comments {
		comments[i] = strings.Clone(line)
	}
	return &conllu.Sentence{Comments: comments}
}
