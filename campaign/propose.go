package campaign

import (
	"context"
	"slices"

	"rehang/campaign/internal/stream"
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
	pr := &proposer{p: p, ProposeOptions: opts, result: &Proposed{Version: opts.Version}}
	if opts.Model.EncoderName() != "" {
		if err := pr.guessAhead(ctx); err != nil {
			return nil, err
		}
	}
	step := &store.Step{Name: "parse with " + opts.Version, Author: opts.Author}
	err := p.inStep(ctx, step, func(b *stepPlan) error {
		untouched, done := b.Sentences.Where(isUntouched), 0
		pr.result.Begun = len(b.Sentences) - len(untouched)
		return b.change(ctx, untouched, func(records []*store.Record) ([]*store.Record, error) {
			changed, err := pr.reparse(ctx, records)
			done += len(records)
			if pr.Progress != nil && pr.ahead == nil {
				pr.Progress(done, len(untouched))
			}
			return changed, err
		})
	})
	return pr.result, err
}

func isUntouched(s *store.Sentence) bool { return !layers.Begun(s) }

type proposer struct {
	ProposeOptions
	p      *Project
	result *Proposed
	ahead  map[store.Seq]guess // by the proposal that was read
}

// A guess is what the model makes of a proposal.
type guess struct {
	parsed *conllu.Sentence // nil if the proposal stays
	doubt  uint8
}

// A question is a proposal to be parsed, or in the uncertain order to be doubted.
type question struct {
	seq   store.Seq
	tree  *conllu.Sentence
	parse bool
}

// ask returns the question about a record's proposal, if there is one, and counts it.
func (pr *proposer) ask(r *store.Record, count *Proposed) *question {
	seq := r.Layer(layers.Auto).Latest
	rev, tree := r.Revision(seq), r.Tree(seq)
	switch own := rev.Source == layers.ParserSource; {
	case layers.Begun(&r.Sentence):
		return nil
	case parser.CheckLength(tree) != nil:
		count.TooLong++
		return nil
	case own && rev.Version == pr.Version && !pr.Again:
		count.Current++
	case own && rev.Version == pr.Spare && pr.Spare != "":
		count.Spared++
	case !own && !pr.Replace && tree.HasHeads():
		count.Imported++
	default:
		count.Sentences++
		return &question{seq, tree, true}
	}
	if pr.p.Settings.Order != UncertainOrder {
		return nil
	}
	return &question{seq, tree, false}
}

// guessAhead does the model's work before the step begins. With an encoder that
// can take minutes, for which every import and assignment would have to wait.
func (pr *proposer) guessAhead(ctx context.Context) error {
	snap, err := pr.p.Store.Snapshot()
	if err != nil {
		return err
	}
	questions, err := stream.Gather(ctx, pr.p.Store, snap.Sentences.Where(isUntouched), func(r *store.Record) *question { return pr.ask(r, new(Proposed)) })
	if err != nil {
		return err
	}
	questions = slices.DeleteFunc(questions, func(q *question) bool { return q == nil })
	pr.ahead = map[store.Seq]guess{}
	for batch := range slices.Chunk(questions, 64*parallel.Cores()) {
		guesses, err := pr.answer(ctx, batch)
		if err != nil {
			return err
		}
		for i, q := range batch {
			pr.ahead[q.seq], batch[i] = guesses[i], nil
		}
		if pr.Progress != nil {
			pr.Progress(len(pr.ahead), len(questions))
		}
	}
	return nil
}

// answer returns a guess for each question.
func (pr *proposer) answer(ctx context.Context, questions []*question) ([]guess, error) {
	guesses := make([]guess, len(questions))
	var open []int
	var trees, parsed []*conllu.Sentence
	for i, q := range questions {
		// A restore meanwhile may have given the number to another sentence.
		if g, known := pr.ahead[q.seq]; known && (!q.parse || g.parsed != nil && g.parsed.SameWords(q.tree)) {
			guesses[i] = g
			continue
		}
		open, trees = append(open, i), append(trees, q.tree)
		if q.parse {
			guesses[i].parsed = q.tree.Clone()
			parsed = append(parsed, guesses[i].parsed)
		}
	}
	if pr.p.Settings.Order != UncertainOrder {
		return guesses, pr.Model.Parse(ctx, parsed, parser.ParseOptions{})
	}
	model, err := remembering(ctx, pr.Model, trees)
	if err == nil {
		err = model.Parse(ctx, parsed, parser.ParseOptions{})
	}
	if err != nil {
		return nil, err
	}
	return guesses, parallel.Each(ctx, trees, func(k int, tree *conllu.Sentence) error {
		analysis, err := model.Analyze(tree)
		if err == nil {
			guesses[open[k]].doubt = uint8(255 * analysis.Uncertainty())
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

// reparse parses those of the records that are due, and returns the changed ones.
func (pr *proposer) reparse(ctx context.Context, records []*store.Record) (changed []*store.Record, _ error) {
	var questions []*question
	for _, r := range records {
		if q := pr.ask(r, pr.result); q != nil {
			changed, questions = append(changed, r), append(questions, q)
		}
	}
	guesses, err := pr.answer(ctx, questions)
	if err != nil {
		return nil, err
	}
	for i, r := range changed {
		if pr.p.Settings.Order == UncertainOrder {
			r.Doubt = guesses[i].doubt
		}
		if q := questions[i]; q.parse {
			pr.p.takeParse(q.tree, guesses[i].parsed, givenTags(r))
			rev := layers.NewRevision(q.tree, pr.Author, treebank.Bulk, "parsed")
			rev.Kind = treebank.Parsed
			rev.Source, rev.Version, rev.Penn = layers.ParserSource, pr.Version, r.Revision(q.seq).Penn
			layers.Propose(r, rev, q.tree)
		}
	}
	return changed, nil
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
