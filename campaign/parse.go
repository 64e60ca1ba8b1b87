package campaign

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/internal/parallel"
	"rehang/parser"
	"rehang/store"
	"rehang/treebank"
)

// ErrNoModel means that a project has no model that suits it.
var ErrNoModel = errors.New("the project has no model yet: 'rehang train' makes one from its gold, or name one with --model")

// ParseOptions says how to refresh a project's proposals.
type ParseOptions struct {
	Author  string
	Model   *parser.Model // by default the one in use
	Version string        // of Model
	Replace bool          // also take imported and converted trees

	Progress func(done, total int)

	again bool // the version does not identify the model
}

// Parsed says what Parse did.
type Parsed struct {
	Version   string
	Sentences int // given a new proposal
	Current   int // parsed by this model already
	Begun     int // left to the people who have begun them
	Imported  int // left for Replace
	TooLong   int
}

// Parse gives new trees to the sentences that nobody has begun and that are
// treeless or the project's own parses. It writes only the annotated columns,
// and keeps tags that came with the text.
func (p *Project) Parse(ctx context.Context, opts ParseOptions) (*Parsed, error) {
	if opts.again = opts.Model != nil; opts.Model == nil {
		var err error
		if opts.Model, opts.Version, err = p.Model(ctx); err != nil {
			return nil, err
		} else if opts.Model == nil {
			return nil, ErrNoModel
		}
	}
	if err := p.checkLabels(opts.Model); err != nil {
		return nil, err
	}
	result := &Parsed{Version: opts.Version}
	step := &store.Step{Name: "parse with " + opts.Version, Author: opts.Author}
	err := p.inStep(ctx, step, func(b *bulk) error {
		untouched, done := b.Sentences.Where(func(s *store.Sentence) bool { return !begun(s) }), 0
		result.Begun = len(b.Sentences) - len(untouched)
		return b.change(ctx, untouched, func(records []*store.Record) ([]*store.Record, error) {
			changed, err := p.reparse(ctx, records, opts, result)
			if done += len(records); opts.Progress != nil {
				opts.Progress(done, len(untouched))
			}
			return changed, err
		})
	})
	return result, err
}

// checkLabels refuses a model of another scheme.
func (p *Project) checkLabels(model *parser.Model) error {
	labels := model.Labels()
	foreign := slices.DeleteFunc(slices.Clone(labels), p.Scheme.Allows)
	if 4*len(foreign) > len(labels) {
		return fmt.Errorf("this model is not of the project's scheme, %s: it has labels such as %s", p.Scheme.Name, strings.Join(foreign[:min(4, len(foreign))], ", "))
	}
	return nil
}

// reparse parses those of the records that are due, and returns the changed ones.
func (p *Project) reparse(ctx context.Context, records []*store.Record, opts ParseOptions, result *Parsed) ([]*store.Record, error) {
	var due, changed []*store.Record
	var old, parsed []*conllu.Sentence
	for _, r := range records {
		rev := r.Revision(r.Layer(autoLayer).Latest)
		tree := r.TreeOf(rev)
		switch {
		case begun(&r.Sentence):
			continue
		case parser.CheckLength(tree) != nil:
			result.TooLong++
			continue
		case rev.Source == parserSource && rev.Version == opts.Version && !opts.again:
			result.Current++
		case rev.Source != parserSource && !opts.Replace && tree.HasHeads():
			result.Imported++
		default:
			due, old, parsed = append(due, r), append(old, tree), append(parsed, tree.Clone())
			changed = append(changed, r)
			continue
		}
		if p.Settings.Order == uncertainOrder {
			changed = append(changed, r)
		}
	}
	if err := opts.Model.Parse(ctx, parsed, parser.ParseOptions{}); err != nil {
		return nil, err
	}
	for i, r := range due {
		p.takeParse(old[i], parsed[i], givenTags(r))
		rev := p.revision(old[i], opts.Author, treebank.Bulk, "parsed")
		rev.Kind = treebank.Parsed
		rev.Source, rev.Version, rev.Penn = parserSource, opts.Version, r.Revision(r.Layer(autoLayer).Latest).Penn
		propose(r, rev, old[i])
	}
	result.Sentences += len(due)
	if p.Settings.Order != uncertainOrder {
		return changed, nil
	}
	return changed, parallel.Each(ctx, changed, func(_ int, r *store.Record) error {
		analysis, err := opts.Model.Analyze(r.Tree(r.Layer(autoLayer).Latest))
		if err == nil {
			r.Doubt = uint8(255 * analysis.Uncertainty())
		}
		return err
	})
}

// givenTags returns a tree whose set tags are not the parser's guesses, or nil.
func givenTags(r *store.Record) *conllu.Sentence {
	for _, seq := range []store.Seq{r.Layer(autoLayer).Latest, r.Imported} {
		if seq != 0 && r.Revision(seq).Source != parserSource {
			return r.Tree(seq)
		}
	}
	return nil
}

// takeParse copies the annotated columns from a parse into s, but not over the
// tags that given has.
func (p *Project) takeParse(s, parsed, given *conllu.Sentence) {
	for i := range s.Words {
		s.SetArc(i+1, parsed.Words[i].Head, parsed.Words[i].Deprel)
		for _, c := range p.Settings.Columns {
			isTag := c == conllu.Lemma || c == conllu.UPOS || c == conllu.XPOS || c == conllu.Feats
			if isTag && (given == nil || len(given.Words) != len(s.Words) || given.Words[i].Get(c) == "") {
				s.Words[i].Copy(c, &parsed.Words[i])
			}
		}
	}
}
