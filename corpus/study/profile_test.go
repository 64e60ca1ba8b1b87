package study

import (
	"fmt"
	"math"
	"testing"

	"rehang/converter/penn"
)

func TestContrastOfPennTrees(t *testing.T) {
	profile := func(text string) *Profile {
		tree, err := penn.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		p := new(Profile)
		p.addTree(tree)
		return p
	}
	r := Contrast(
		profile("( (S-IMP (NP-VOC-1 (NNP Jo)) (NP-SBJ (-NONE- *-1)) (VP (VB eat) (NP=2 (NN soup)))))"),
		profile("(ROOT (S (NP-SBJ (NNP Jo)) (VP (MD will) (VP (VB eat)))))"),
	)
	list := func(kind string) (s string) {
		for _, f := range r.Labels[kind] {
			s += fmt.Sprintf("%s%v%.1f ", f.Label, f.Counts, f.Ratio)
		}
		return s
	}
	if got, want := list("categories"), "VP*[1 2]0.4 NP*[3 1]2.4 S*[1 1]0.8 "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := list("constituents"), "VP[1 2]0.4 NP-SBJ[1 1]0.8 S[0 1]NaN NP[1 0]NaN NP-VOC[1 0]NaN S-IMP[1 0]NaN "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if r.Corpora[0].Words != 3 || r.Labels["upos"] != nil {
		t.Errorf("%d words, UPOS %v", r.Corpora[0].Words, r.Labels["upos"])
	}
}

func TestG2(t *testing.T) {
	// 2 (10 ln .5 + 90 ln 9/8 + 30 ln 1.5 + 70 ln 7/8)
	if g2 := newFrequency("x", []int{10, 30}, []int{100, 100}).G2; math.Abs(g2-12.9715) > 1e-3 {
		t.Errorf("G² is %v", g2)
	}
}
