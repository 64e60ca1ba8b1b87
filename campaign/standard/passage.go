package standard

import (
	"fmt"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/corpus/rewrite"
	"rehang/store"
)

// A Passage is some rewrites, oldest first, for a tree to pass through.
type Passage []*Rewrite

// Apply passes a tree through the rewrites, in place, and returns the words whose
// arcs they had to guess. After an error the tree may be half rewritten.
func (p Passage) Apply(tree *conllu.Sentence) (guessed []int, _ error) {
	for _, rw := range p {
		more, err := rw.apply(tree)
		if err != nil {
			return nil, fmt.Errorf("the project's rewrite %v: %w", rw, err)
		}
		guessed = append(guessed, more...)
	}
	guessed = slices.DeleteFunc(guessed, func(word int) bool { return word > len(tree.Words) })
	slices.Sort(guessed)
	return slices.Compact(guessed), nil
}

func (rw *Rewrite) apply(tree *conllu.Sentence) (guessed []int, _ error) {
	rules, err := rw.compile()
	if err != nil {
		return nil, err
	}
	wasTree := tree.CheckTree() == nil
	if guessed, err = rules.Apply(tree); err == nil && wasTree {
		err = tree.CheckTree()
	}
	return guessed, err
}

// Pass returns a copy of a tree that has passed through the rewrites.
func (p Passage) Pass(tree *conllu.Sentence) (*conllu.Sentence, error) {
	tree = tree.Clone()
	_, err := p.Apply(tree)
	return tree, err
}

// Split divides the rewrites into those up to a moment, and those after it.
func (p Passage) Split(moment store.Seq) (before, after Passage) {
	i := 0
	for i < len(p) && p[i].after < moment {
		i++
	}
	return p[:i:i], p[i:]
}

// SchemeChange returns the last of the rewrites that changed the scheme, or nil.
func (p Passage) SchemeChange() *Rewrite {
	for _, rw := range slices.Backward(p) {
		if rw.From != "" {
			return rw
		}
	}
	return nil
}

func (p Passage) String() string {
	names := make([]string, len(p))
	for i, rw := range p {
		names[i] = rw.String()
	}
	return strings.Join(names, ", ")
}

// Planned returns the passage through rules that a project in some scheme has yet to run.
func Planned(rules *rewrite.Rules, scheme string) (Passage, error) {
	kept, err := Record(rules, false, rules.To, 0)
	if err != nil {
		return nil, err
	}
	step := &store.Step{Name: StepName(rules.Name), Rewrite: kept}
	if rules.To != "" {
		step.Scheme = scheme
	}
	rw, err := rewriteOf(step, 0)
	return Passage{rw}, err
}
