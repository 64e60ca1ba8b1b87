package parser_test

import (
	"bytes"
	"testing"

	"rehang/conllu"
	"rehang/internal/sample"
	"rehang/parser"
)

func TestAVariantIsStoredWithoutItsWords(t *testing.T) {
	renamed := edited(func(w *conllu.Word) { w.Deprel = "x" + w.Deprel })
	variant := train(renamed, parser.Options{Start: small(), KeepWords: true})
	stored := bytesOf(variant.Without(small()))
	own := must(parser.Read(bytes.NewReader(stored)))
	if whole := bytesOf(must(own.With(small()))); !bytes.Equal(whole, bytesOf(variant)) || len(stored) >= len(whole) {
		t.Errorf("%d bytes come back as %d, not as the same %d", len(stored), len(whole), len(bytesOf(variant)))
	}
	if _, err := own.With(train(sample.Gold(), parser.Options{Seed: 1})); err == nil {
		t.Error("it takes the words of another model")
	}
}

func TestBuiltInModelsForSD(t *testing.T) {
	for _, m := range []*parser.Model{must(parser.EnglishSD()), must(parser.EnglishLargeSD())} {
		t.Run(m.EncoderName(), func(t *testing.T) {
			if m.EncoderName() != "" {
				fetched(t, m.EncoderName())
			}
			s := words("Owls", "hunt", "at", "night", ".")
			parsed(t, m, []*conllu.Sentence{s}, parser.ParseOptions{})
			if at, night := s.Word(3), s.Word(4); at.Deprel != "prep" || night.Deprel != "pobj" || night.Head != 3 || night.UPOS != "NOUN" || s.Word(1).Lemma != "owl" {
				t.Errorf("got\n%s", s)
			}
			// The gold hangs all punctuation on the root, which costs several points.
			if got := las(t, m, shared(t, "gum-sd/dev")[:100]); got < 70 {
				t.Errorf("LAS %.1f on GUM", got)
			}
		})
	}
}
