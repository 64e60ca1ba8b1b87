package parser

import (
	"embed"
	"sync"
)

//go:embed english multilingual
var builtInFiles embed.FS

// builtIn returns a function that decodes a model on its first call.
func builtIn(path string) func() (*Model, error) {
	return sync.OnceValues(func() (*Model, error) {
		data, err := builtInFiles.ReadFile(path)
		if err != nil {
			return nil, err
		}
		return decode(data)
	})
}

var (
	english      = builtIn("english/ewt.model")
	englishLarge = builtIn("english/large.model")
	multilingual = builtIn("multilingual/starter.model")
)

// English returns the built-in model for English in Universal Dependencies, which
// needs no encoder. It was trained on the English Web Treebank and, like that, is
// licensed under CC BY-SA 4.0: english/README.md has the credit.
func English() (*Model, error) { return english() }

// EnglishLarge is like [English], but more accurate and slower. It needs [EnglishEncoder].
func EnglishLarge() (*Model, error) { return englishLarge() }

// Multilingual returns the built-in starter for any language in Universal
// Dependencies, which needs [MultilingualEncoder]. It is licensed under CC BY-SA
// 4.0: multilingual/README.md credits its treebanks.
func Multilingual() (*Model, error) { return multilingual() }
