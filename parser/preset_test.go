package parser

import "testing"

func TestSchedulesScaleWithTheCorpus(t *testing.T) {
	for _, r := range recipes {
		last := r.scheduleFor(1)
		for words := 10.; words <= 1e8; words *= 10 {
			s := r.scheduleFor(words)
			if s.passes < 1 || s.passes > last.passes || s.batch < last.batch || s.batch > 3000 ||
				s.dropout.Outer < 0 || s.dropout.Outer > last.dropout.Outer {
				t.Errorf("%s on %v words: %+v, after %+v on a tenth as many", r.name, words, s, last)
			}
			last = s
		}
	}
}
