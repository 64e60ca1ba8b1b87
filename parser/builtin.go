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

// variantOf returns a function that decodes a variant of a built-in model on its first call.
func variantOf(base func() (*Model, error), path string) func() (*Model, error) {
	return sync.OnceValues(func() (*Model, error) {
		shared, err := base()
		if err != nil {
			return nil, err
		}
		own, err := builtIn(path)()
		if err != nil {
			return nil, err
		}
		return own.With(shared)
	})
}

var (
	english      = builtIn("english/ewt.model")
	englishLarge = builtIn("english/large.model")
	multilingual = builtIn("multilingual/starter.model")

	englishSD      = variantOf(english, "english/ewt-sd.variant")
	englishLargeSD = variantOf(englishLarge, "english/large-sd.variant")
)

// English returns the built-in model for English in Universal Dependencies, which
// needs no encoder. It was trained on the English Web Treebank and, like that, is
// licensed under CC BY-SA 4.0: english/README.md has the credit.
func English() (*Model, error) { return english() }

// EnglishLarge is like [English], but more accurate and slower. It needs [EnglishEncoder].
func EnglishLarge() (*Model, error) { return englishLarge() }

// EnglishSD is [English] for Stanford Dependencies. It has learned from GUM too.
func EnglishSD() (*Model, error) { return englishSD() }

// EnglishLargeSD is [EnglishLarge] for Stanford Dependencies.
func EnglishLargeSD() (*Model, error) { return englishLargeSD() }

// Multilingual returns the built-in starter for any language in Universal
// Dependencies, which needs [MultilingualEncoder]. It is licensed under CC BY-SA
// 4.0: multilingual/README.md credits its treebanks.
func Multilingual() (*Model, error) { return multilingual() }
