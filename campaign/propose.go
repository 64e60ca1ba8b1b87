package campaign

import (
	"context"

	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/internal/parallel"
	"rehang/parser"
	"rehang/store"
	"rehang/treebank"
)

// ProposeOptions says how to refresh a project's proposals.
type ProposeOptions struct {
	Author  string
	Model   *parser.Model
	Version string // of Model
	Spare   string // a better model's version, whose parses stay
	Again   bool   // also take what a model of that Version has parsed
	Replace bool   // also take imported and converted trees

	Progress func(done, total int)
}

// Proposed says what Propose did.
type Proposed struct {
	Version   string
	Sentences int // given a new proposal
	Current   int // parsed by this model already
	Spared    int // parsed by the better model
	Begun     int // left to the people who have begun them
	Imported  int // left for Replace
	TooLong   int
}

// Propose gives new trees to the sentences that nobody has begun and that are
// treeless or the project's own parses. It writes only the annotated columns,
// and keeps tags that came with the text.
func (p *Project) Propose(ctx context.Context, opts ProposeOptions) (*Proposed, error) {
	result := &Proposed{Version: opts.Version}
	step := &store.Step{Name: "parse with " + opts.Version, Author: opts.Author}
	err := p.inStep(ctx, step, func(b *stepPlan) error {
		untouched, done := b.Sentences.Where(func(s *store.Sentence) bool { return !layers.Begun(s) }), 0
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

// reparse parses those of the records that are due, and returns the changed ones.
func (p *Project) reparse(ctx context.Context, records []*store.Record, opts ProposeOptions, result *Proposed) ([]*store.Record, error) {
	var due, changed []*store.Record
	var old, parsed []*conllu.Sentence
	for _, r := range records {
		rev := r.Revision(r.Layer(layers.Auto).Latest)
		tree := r.TreeOf(rev)
		switch {
		case layers.Begun(&r.Sentence):
			continue
		case parser.CheckLength(tree) != nil:
			result.TooLong++
			continue
		case rev.Source == layers.ParserSource && rev.Version == opts.Version && !opts.Again:
			result.Current++
		case rev.Source == layers.ParserSource && rev.Version == opts.Spare && opts.Spare != "":
			result.Spared++
		case rev.Source != layers.ParserSource && !opts.Replace && tree.HasHeads():
			result.Imported++
		default:
			due, old, parsed = append(due, r), append(old, tree), append(parsed, tree.Clone())
			changed = append(changed, r)
			continue
		}
		if p.Settings.Order == UncertainOrder {
			changed = append(changed, r)
		}
	}
	if p.Settings.Order == UncertainOrder { // they are analysed too
		var err error
		if opts.Model, err = remembering(ctx, opts.Model, parsed); err != nil {
			return nil, err
		}
	}
	if err := opts.Model.Parse(ctx, parsed, parser.ParseOptions{}); err != nil {
		return nil, err
	}
	for i, r := range due {
		p.takeParse(old[i], parsed[i], givenTags(r))
		rev := layers.NewRevision(old[i], opts.Author, treebank.Bulk, "parsed")
		rev.Kind = treebank.Parsed
		rev.Source, rev.Version, rev.Penn = layers.ParserSource, opts.Version, r.Revision(r.Layer(layers.Auto).Latest).Penn
		layers.Propose(r, rev, old[i])
	}
	result.Sentences += len(due)
	if p.Settings.Order != UncertainOrder {
		return changed, nil
	}
	return changed, parallel.Each(ctx, changed, func(_ int, r *store.Record) error {
		analysis, err := opts.Model.Analyze(r.Tree(r.Layer(layers.Auto).Latest))
		if err == nil {
			r.Doubt = uint8(255 * analysis.Uncertainty())
		}
		return err
	})
}

// remembering returns a model whose encoder, if it has one, has read the sentences.
func remembering(ctx context.Context, model *parser.Model, sentences []*conllu.Sentence) (*parser.Model, error) {
	encoder, err := model.Encoder()
	if encoder == nil {
		return model, err
	}
	if encoder, err = encoder.Remember(ctx, sentences, parser.MemoryOptions{}); err != nil {
		return nil, err
	}
	return model.WithEncoder(encoder)
}

// givenTags returns a tree whose set tags are not the parser's guesses, or nil.
func givenTags(r *store.Record) *conllu.Sentence {
	for _, seq := range []store.Seq{r.Layer(layers.Auto).Latest, r.Imported} {
		if seq != 0 && r.Revision(seq).Source != layers.ParserSource {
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
