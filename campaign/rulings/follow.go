package rulings

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"rehang/campaign/layers"
	"rehang/campaign/standard"
	"rehang/conllu"
	"rehang/corpus/ruling"
	"rehang/store"
	"rehang/treebank"
)

// present returns a ruling with its example, in the present standard.
func present(tx *store.Tx, std *standard.Standard, stored *store.Ruling) (treebank.Ruling, error) {
	r := stored.Ruling
	if r.Sentence != 0 {
		record, err := tx.Record(r.Sentence)
		if err != nil {
			return r, err
		}
		r.Example = record.Tree(stored.Revision)
		if err := record.Err(); err != nil {
			return r, err
		}
		worded, _ := std.Since(stored.Revision).Split(stored.Standard)
		r.Example, r.Word = carry(r.Example, r.Word, worded)
	}
	return Follow(r, std.Since(stored.Standard)), nil
}

// Follow returns what some rewrites make of a ruling. It is filed under the label
// that its own becomes. If that is another, if its pattern no longer fits its
// example or names a label that has changed, or if the scheme has changed, it is to be reviewed.
func Follow(r treebank.Ruling, through standard.Passage) treebank.Ruling {
	if len(through) == 0 {
		return r
	}
	was := r
	r.Example, r.Word = carry(r.Example, r.Word, through)
	if r.Label != "" {
		tree, word := r.Example, r.Word
		if labelAt(was.Example, was.Word) != r.Label || word == 0 {
			tree, word = carry(specimen(r), 2, through)
		}
		r.Label = cmp.Or(labelAt(tree, word), r.Label)
	}
	switch change := through.SchemeChange(); {
	case change != nil && r.Label != was.Label:
		r.Review = fmt.Sprintf("the scheme has changed from %s to %s, and its label from %s", change.From, change.To, was.Label)
	case change != nil:
		r.Review = fmt.Sprintf("the scheme has changed from %s to %s", change.From, change.To)
	case r.Label != was.Label:
		r.Review = fmt.Sprintf("its label was %s before %v", was.Label, through)
	case !ruling.MissesExample(was) && ruling.MissesExample(r):
		r.Review = fmt.Sprintf("it no longer covers the word that prompted it, after %v", through)
	default:
		if label := outdatedLabel(r, through); label != "" {
			r.Review = fmt.Sprintf("its pattern has the label %s, which was changed by %v", label, through)
		}
	}
	return r
}

// labelLike finds what may be a label in a request.
var labelLike = regexp.MustCompile(`\pL[\pL\pN:@]*`)

// outdatedLabel returns a label in a ruling's requests that some rewrites change, or "".
// Such a request would go on finding nothing, as if the gold obeyed the ruling.
func outdatedLabel(r treebank.Ruling, through standard.Passage) string {
	for _, label := range labelLike.FindAllString(r.Pattern+" "+r.Against, -1) {
		if labelAt(carry(specimen(treebank.Ruling{Label: label, Form: r.Form}), 2, through)) != label {
			return label
		}
	}
	return ""
}

// specimen returns the least tree with a ruling's label, which its second word has.
func specimen(r treebank.Ruling) *conllu.Sentence {
	return &conllu.Sentence{Words: []conllu.Word{{Form: "x", Deprel: "root"}, {Form: cmp.Or(r.Form, "y"), Head: 1, Deprel: r.Label}}}
}

func labelAt(tree *conllu.Sentence, word int) string {
	if tree == nil || word < 1 || word > len(tree.Words) {
		return ""
	}
	return tree.Word(word).Deprel
}

// carry passes a tree, which may be nil, through some rewrites, and finds a word of
// it again. Rules that fail on it leave it as it is: no ruling is lost for that.
func carry(tree *conllu.Sentence, word int, through standard.Passage) (*conllu.Sentence, int) {
	if tree == nil {
		return nil, 0
	}
	after, err := through.Pass(tree)
	if err != nil {
		after = tree
	}
	return after, layers.SameWord(tree, word, after)
}

// Refile follows a decision that has just been saved. The rulings that its sentence
// prompted while it was undecided, and those among recent, take it as their example,
// and are filed under the label that it gives their word.
func Refile(tx *store.Tx, decided *store.Record, recent []int) error {
	all, err := tx.Rulings()
	if err != nil {
		return err
	}
	decision := decided.Revision(decided.Layer(layers.Gold).Finished)
	for _, r := range all {
		if r.Sentence != decided.ID || !r.Pending && !slices.Contains(recent, r.Number) {
			continue
		}
		tree := decided.TreeOf(decision)
		r.Word = layers.SameWord(decided.Tree(r.Revision), r.Word, tree)
		r.Revision, r.Pending = decision.Seq, false
		if label := labelAt(tree, r.Word); r.Label != "" && label != "" && label != r.Label {
			r.Label, r.Changed = label, decision.Time
		}
		if err := cmp.Or(decided.Err(), put(tx, r)); err != nil {
			return err
		}
	}
	return nil
}
