package parser_test

import (
	"testing"

	"rehang/internal/sample"
	"rehang/parser"
)

// The built-in model goes stale, with no error, if features or hashes change
// and it is not trained again.
func TestEnglishStillFitsTheCode(t *testing.T) {
	m := must(parser.English())
	if got := las(t, m, sample.Gold()); got < 80 {
		t.Errorf("LAS %.1f on the sample", got)
	}
	if size := len(bytesOf(m)); size > 10e6 {
		t.Errorf("it takes %d bytes", size)
	}
}

func TestEnglishOnEWT(t *testing.T) {
	m, dev := must(parser.English()), shared(t, "ewt/dev")
	if j := judge(t, m, dev); j.las < 87 || j.calibration > 2.5 || j.doubted < 68 {
		t.Errorf("from words: %+v", j)
	}
	for breaks, sentences := range map[string]float64{paragraphs: 90, documents: 82} {
		if e := fromRawText(t, m, dev, breaks); e.LAS.F1() < 83 || e.Segments.F1() < 98.8 || e.Sentences.F1() < sentences {
			t.Errorf("from text broken at %q: LAS %.2f, words %.2f, sentences %.2f", breaks, e.LAS.F1(), e.Segments.F1(), e.Sentences.F1())
		}
	}
}

func TestBuiltInModelsBringTheirEncoders(t *testing.T) {
	for _, c := range []struct {
		model         *parser.Model
		encoder, gold string
		las           float64
	}{
		{must(parser.EnglishLarge()), parser.EnglishEncoder, "ewt/dev", 90},
		{must(parser.Multilingual()), parser.MultilingualEncoder, "new/hy_armtdp-check", 68},
	} {
		t.Run(c.encoder, func(t *testing.T) {
			if size := len(bytesOf(c.model)); size > 12e6 || c.model.EncoderName() != c.encoder {
				t.Errorf("it takes %d bytes, and names the encoder %q", size, c.model.EncoderName())
			}
			fetched(t, c.encoder)
			if las := must(c.model.Score(t.Context(), sample.Gold())).LAS.F1(); las < 80 {
				t.Errorf("LAS on the sample is %.1f", las)
			}
			if las := must(c.model.Score(t.Context(), shared(t, c.gold)[:100])).LAS.F1(); las < c.las {
				t.Errorf("LAS on %s is %.1f", c.gold, las)
			}
		})
	}
}
