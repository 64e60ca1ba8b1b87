package scheme

import "rehang/conllu"

// A Requirement is one of a scheme's own rules, as a manual gives it.
type Requirement struct {
	Name, Message string
	Severity      Severity
}

// Requirements returns the rules of the scheme's file, and of the one that it extends, less those that it ignores.
func (sc *Scheme) Requirements() (all []Requirement) {
	for _, r := range sc.rules {
		if !sc.ignored[r.name] {
			all = append(all, Requirement{r.name, r.message, r.severity})
		}
	}
	return all
}

// ConstructionsIn returns the constructions that a sentence seems to have.
func (sc *Scheme) ConstructionsIn(s *conllu.Sentence) (found []Label) {
	for _, c := range sc.constructions {
		if c.pattern == nil {
			continue
		}
		for range c.pattern.Matches(s) {
			found = append(found, c.Label)
			break
		}
	}
	return found
}
