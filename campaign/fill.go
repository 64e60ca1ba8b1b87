package campaign

import (
	"context"
	"fmt"
	"slices"

	"rehang/campaign/layers"
	"rehang/campaign/standard"
	"rehang/conllu"
	"rehang/parser"
	"rehang/store"
	"rehang/treebank"
)

// Filled says what Fill did.
type Filled struct {
	Version   string
	Proposals int // untouched sentences that were filled in
	Gold      int // gold sentences that now have a draft to check
	Busy      int // left to the people who are at work on them
}

// Fill predicts what is unset in the annotated columns, in keeping with what is
// set. An untouched sentence gets a new proposal. Gold stays as it is, and gets an
// adjudicator's draft, so that no guess is gold until a person has finished that.
func (p *Project) Fill(ctx context.Context, opts ProposeOptions) (*Filled, error) {
	result, done := &Filled{Version: opts.Version}, 0
	step := &store.Step{Name: "fill in with " + opts.Version, Author: opts.Author}
	return result, p.inStep(ctx, step, func(b *stepPlan) error {
		std, err := p.Standard()
		if err != nil {
			return err
		}
		parses, err := p.ParsesOf(std, opts.Version)
		if err != nil {
			return err
		}
		total := len(b.Sentences)
		return b.changeWith(ctx, b.Sentences, (*store.Record).FillHistory, func(records []*store.Record) ([]*store.Record, error) {
			changed, err := p.fill(ctx, records, opts, parses, result)
			done += len(records)
			if opts.Progress != nil {
				opts.Progress(done, total)
			}
			return changed, err
		})
	})
}

func (p *Project) fill(ctx context.Context, records []*store.Record, opts ProposeOptions, parses standard.Parses, result *Filled) (changed []*store.Record, _ error) {
	var due []*store.Record
	var trees, parsed []*conllu.Sentence
	for _, r := range records {
		tree := r.TreeOf(layers.Latest(r))
		switch begun := layers.Begun(&r.Sentence); {
		case parser.CheckLength(tree) != nil || len(p.gaps(tree)) == 0:
		case begun && (len(r.Gold) == 0 || r.Unsettled() || slices.ContainsFunc(r.Layers, isDraft)):
			result.Busy++
		case begun && wasFilled(r) && slices.Equal(p.gaps(tree), []conllu.Column{conllu.Feats}): // a person found that it has none
		default:
			due, trees, parsed = append(due, r), append(trees, tree), append(parsed, tree.Clone())
		}
	}
	if err := opts.Model.Parse(ctx, parsed, parser.ParseOptions{Fill: true, Rules: p.Scheme}); err != nil {
		return nil, err
	}
	for i, r := range due {
		from, tree := layers.Latest(r), trees[i]
		before, gaps := tree.Clone(), p.gaps(tree)
		fillIn(tree, parsed[i], gaps)
		err := parses.Revise(tree, func(word int, c conllu.Column) bool {
			w := before.Word(word)
			return isTag(c) && slices.Contains(gaps, c) && w.Get(c) == "" || !isTag(c) && w.Deprel == ""
		})
		if err != nil {
			return nil, fmt.Errorf("sentence %s: %w", layers.NameOf(&r.Sentence), err)
		}
		rev := layers.NewRevision(tree, opts.Author, treebank.Bulk, "filled in by the "+opts.Version+" parser")
		if rev.Text == from.Text {
			continue
		}
		changed = append(changed, r)
		if !layers.Begun(&r.Sentence) {
			// An imported tree keeps its source, so that no parse replaces it.
			rev.Source, rev.Version, rev.Penn, rev.Rules = from.Source, from.Version, from.Penn, from.Rules
			if !r.TreeOf(from).HasHeads() {
				rev.Kind, rev.Source, rev.Version = treebank.Parsed, layers.ParserSource, opts.Version
			}
			layers.Propose(r, rev, tree)
			result.Proposals++
			continue
		}
		rev.Kind = treebank.Parsed
		for _, l := range layers.Votes(&r.Sentence) {
			rev.Over = append(rev.Over, l.Finished)
		}
		layers.Advance(r, layers.Gold, layers.Start(r, layers.Gold), rev)
		result.Gold++
	}
	return changed, nil
}

func isDraft(l store.Layer) bool {
	return l.Name != layers.Auto && l.Name != layers.File && layers.StateOf(l) == treebank.Draft
}

// wasFilled reports whether the decision on a sentence was made from a filled draft.
func wasFilled(r *store.Record) bool {
	rev := r.Revision(r.Layer(layers.Gold).Finished)
	for rev != nil && rev.Kind != treebank.Parsed {
		rev = r.Revision(rev.Parent)
	}
	return rev != nil
}

// gaps returns the annotated columns that a model could fill in. A word may have no
// features, so those are missing only from a sentence that has none at all.
func (p *Project) gaps(s *conllu.Sentence) (columns []conllu.Column) {
	for _, c := range p.Settings.Columns {
		unset := 0
		for i := range s.Words {
			if s.Words[i].Get(c) == "" {
				unset++
			}
		}
		if (isTag(c) || c == conllu.Head || c == conllu.Deprel) && unset > 0 && (c != conllu.Feats || unset == len(s.Words)) {
			columns = append(columns, c)
		}
	}
	return columns
}

// fillIn copies some columns from the completion of s.
func fillIn(s, completed *conllu.Sentence, columns []conllu.Column) {
	for i := range s.Words {
		for _, c := range columns {
			if w := &completed.Words[i]; isTag(c) {
				s.Words[i].Copy(c, w)
			} else {
				s.SetArc(i+1, w.Head, w.Deprel)
			}
		}
	}
}
