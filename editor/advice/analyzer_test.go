package advice

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"rehang/conllu"
	"rehang/parser"
)

// A slowModel finishes with a sentence when it is told to, by the first word.
type slowModel struct {
	Model
	begun  chan string
	finish map[string]chan struct{}
}

func (slowModel) IsStarter() bool { return false }

func (m slowModel) Analyze(s *conllu.Sentence) (*parser.Analysis, error) {
	m.begun <- s.Word(1).Form
	<-m.finish[s.Word(1).Form]
	return nil, errors.New("nothing to say")
}

func TestTheOpenSentenceIsAnalysedFirstAndOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := slowModel{nil, make(chan string, 9), map[string]chan struct{}{}}
		for _, form := range "abcde" {
			m.finish[string(form)] = make(chan struct{})
		}
		results, arrivals := make(chan func(), 9), 0
		z := NewAnalyzer(m, nil, NewIndex(nil), func(f func()) { results <- f }, func() { arrivals++ })
		check := func(begun string, arrived int) {
			t.Helper()
			time.Sleep(afterFrame)
			synctest.Wait()
			got := ""
			for len(m.begun) > 0 {
				got += <-m.begun
			}
			want(t, "begun and arrived", fmt.Sprint(got, arrivals), fmt.Sprint(begun, arrived))
		}
		finish := func(form string) {
			close(m.finish[form])
			(<-results)()
		}
		z.Want(tree("a"), tree("b"), tree("c"))
		check("a", 0)
		finish("a")
		check("b", 1)

		z.Want(tree("d")) // it does not wait for the one ahead
		check("d", 1)
		z.Want(tree("e"), tree("a/0/root"), tree("b"))
		check("", 1)
		finish("d") // which is no longer open
		check("e", 1)
		finish("e")
		finish("b")
		check("", 2)
		want(t, "kept, by its forms alone", z.Get(tree("a/0/dep")) != nil && z.Get(tree("c")) == nil && !z.Busy(), true)
	})
}
