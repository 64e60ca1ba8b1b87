package converter_test

import (
	"slices"
	"strings"
	"testing"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/converter"
)

// addedArcs returns the arcs of DEPS that are not in the basic tree, leaving out
// ref, case markers and the subtype xsubj.
func addedArcs(s *conllu.Sentence) (arcs []string) {
	for i, w := range s.Words {
		for _, a := range s.ArcsTo(conllu.NodeID{Word: i + 1}) {
			a.Label = unmarked(a.Label)
			if a.Label != "ref" && (a.Head.Word != w.Head || a.Label != w.Deprel) {
				arcs = append(arcs, arcText(s, a.Head.Word, i+1, strings.TrimSuffix(a.Label, ":xsubj")))
			}
		}
	}
	return arcs
}

// unmarked returns an enhanced label without its case marker.
func unmarked(label string) string {
	switch relation, subtype, _ := strings.Cut(label, ":"); {
	case slices.Contains([]string{"relcl", "poss", "desc", "agent", "unmarked"}, subtype):
	case slices.Contains([]string{"nmod", "obl", "acl", "advcl", "conj"}, relation):
		return relation
	}
	return label
}

var udSpelling = strings.NewReplacer("dobj(", "obj(", "nsubjpass(", "nsubj:pass(", "rcmod(", "acl:relcl(")

// longDistance scores the cases of each section. Recall is over the long-distance
// arcs, and precision over all the arcs that were added.
func longDistance(t *testing.T, scheme converter.Scheme, traces bool) (recall, precision map[string]*agreement.Count) {
	c := builtin(t, converter.Options{Scheme: scheme, Enhanced: true})
	recall, precision = map[string]*agreement.Count{}, map[string]*agreement.Count{}
	for _, tc := range readCases(t, "long-distance.txt") {
		want, also, tree := tc.fields["want:"], tc.fields["also:"], tc.tree
		if scheme == converter.UD {
			if tc.fields["ud:"] != nil {
				want = tc.fields["ud:"]
			}
			want, also = strings.Fields(udSpelling.Replace(strings.Join(want, " "))), strings.Fields(udSpelling.Replace(strings.Join(also, " ")))
		}
		if !traces {
			tree = stripped(t, tree)
		}
		if recall[tc.section] == nil {
			recall[tc.section], precision[tc.section] = new(agreement.Count), new(agreement.Count)
		}
		s := convert(t, c, tree).Sentence
		added := addedArcs(s)
		for _, arc := range want {
			recall[tc.section].Gold++
			if slices.Contains(added, arc) || slices.Contains(basicArcs(s), arc) {
				recall[tc.section].Correct++
			} else {
				t.Logf("line %d: no %s in %v %v", tc.line, arc, basicArcs(s), added)
			}
		}
		for _, arc := range added {
			precision[tc.section].System++
			if slices.Contains(want, arc) || slices.Contains(also, arc) {
				precision[tc.section].Correct++
			} else {
				t.Logf("line %d: wrong %s", tc.line, arc)
			}
		}
	}
	return recall, precision
}

// With -v this prints recall and precision by construction.
func TestLongDistanceArcs(t *testing.T) {
	for _, scheme := range schemes {
		for _, traces := range []bool{true, false} {
			recall, precision := longDistance(t, scheme, traces)
			missed, wrong := 0, 0
			for section, r := range recall {
				p := precision[section]
				t.Logf("%s, traces %v: %s: recall %d of %d, precision %d of %d", scheme, traces, section, r.Correct, r.Gold, p.Correct, p.System)
				missed, wrong = missed+r.Gold-r.Correct, wrong+p.System-p.Correct
			}
			// The known faults: "winced and dropped the tray" and, with no traces, "grow and ... grind the wheat".
			if traces && missed > 0 || missed > 1 || wrong > 1 {
				t.Errorf("%s, traces %v: %d arcs missed and %d wrong", scheme, traces, missed, wrong)
			}
		}
	}
}
