package exchange

import (
	"fmt"
	"strings"
	"testing"
)

// Two annotators and a colleague in git each leave a mark in every one of 300
// sentences, and in every tenth two of them clash.
func TestEveryMarkIsKeptOrDisputed(t *testing.T) {
	f := newFixture(t)
	version := func(mark func(i int, lemmas []string)) (texts []string) {
		for i := range 300 {
			lemmas := []string{"_", "_", "_"}
			mark(i, lemmas)
			texts = append(texts, fmt.Sprintf("s%d Koira%[1]d/2/nsubj/%s söi/0/root/%s luun/2/obj/%s", i, lemmas[0], lemmas[1], lemmas[2]))
		}
		return texts
	}
	f.load("a", Options{}, version(func(int, []string) {})...)
	f.load("ann", Options{As: "ann"}, version(func(_ int, l []string) { l[0] = "ANN" })...)
	f.load("bob", Options{As: "bob"}, version(func(i int, l []string) {
		l[1] = "BOB"
		if i%20 == 0 {
			l[0] = "CLASH"
		}
	})...)
	f.load("a", Options{}, version(func(i int, l []string) {
		l[2] = "GIT"
		if i%20 == 10 {
			l[1] = "CLASH"
		}
	})...)
	text := must(f.writeBack("a"))
	f.want("disputed", must(f.Status()).Disputed, 30)
	f.want("marks in the file", []int{strings.Count(text, "ANN"), strings.Count(text, "BOB"), strings.Count(text, "GIT")}, []int{270, 270, 300})
	f.want("marks in the layers", []int{strings.Count(f.exported("ann"), "ANN"), strings.Count(f.exported("bob"), "BOB")}, []int{300, 300})
}
