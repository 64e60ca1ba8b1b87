package campaign

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/campaign/standard"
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
	Recut     int // of those, cut otherwise than before
	Current   int // parsed by this model already
	Spared    int // parsed by the better model
	Begun     int // left to the people who have begun them
	Imported  int // left for Replace
	TooLong   int
}

// Propose gives new trees to the sentences that nobody has begun and that are
// treeless or the project's own parses. It writes only the annotated columns,
// and keeps tags that came with the text. What came as plain text is first cut
// into words and sentences again.
func (p *Project) Propose(ctx context.Context, opts ProposeOptions) (*Proposed, error) {
	pr := &proposer{p: p, ProposeOptions: opts, result: &Proposed{Version: opts.Version}}
	snap, err := p.Store.Snapshot()
	if err != nil {
		return nil, err
	}
	if pr.cuts, err = pr.retokenise(ctx, snap.Sentences); err != nil {
		return nil, err
	}
	if err := pr.parseParts(ctx); err != nil {
		return nil, err
	}
	if opts.Model.EncoderName() != "" {
		if err := pr.guessAhead(ctx, snap.Sentences.Where(pr.waits)); err != nil {
			return nil, err
		}
	}
	step := &store.Step{Name: "parse with " + opts.Version, Author: opts.Author}
	err = p.TakeIn(ctx, step, func(in *Intake) error {
		if pr.parses, err = p.ParsesOf(in.Standard, opts.Version); err != nil {
			return err
		}
		pr.regroup(in)
		waiting, done := in.plan.Sentences.Where(pr.waits), 0
		pr.result.Begun = len(in.plan.Sentences.Where(layers.Begun))
		return in.plan.change(ctx, waiting, func(records []*store.Record) ([]*store.Record, error) {
			changed, err := pr.reparse(ctx, records)
			done += len(records)
			if pr.Progress != nil && pr.ahead == nil {
				pr.Progress(done, len(waiting))
			}
			return changed, err
		})
	})
	return pr.result, err
}

// waits reports whether nobody has begun a sentence, and it is to stay one.
func (pr *proposer) waits(s *store.Sentence) bool { return !layers.Begun(s) && !pr.cuts.replaced[s.ID] }

// current reports whether a proposal is the model's own already.
func (o ProposeOptions) current(rev *store.Revision) bool {
	return rev.Source == layers.ParserSource && rev.Version == o.Version && !o.Again
}

// spared reports whether a proposal is the better model's.
func (o ProposeOptions) spared(rev *store.Revision) bool {
	return rev.Source == layers.ParserSource && rev.Version == o.Spare && o.Spare != ""
}

type proposer struct {
	ProposeOptions
	p      *Project
	result *Proposed
	cuts   *retokeniser
	parses standard.Parses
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
	given *conllu.Sentence // see givenTags
	penn  string
}

// ask returns the question about a record's proposal, if there is one, and counts it.
func (pr *proposer) ask(r *store.Record, count *Proposed) *question {
	seq := r.Layer(layers.Auto).Latest
	rev, tree := r.Revision(seq), r.Tree(seq)
	switch words := pr.cuts.words[r.ID]; {
	case layers.Begun(&r.Sentence):
		return nil
	case parser.CheckLength(tree) != nil:
		count.TooLong++
		return nil
	case pr.current(rev):
		count.Current++
	case pr.spared(rev):
		count.Spared++
	case rev.Source != layers.ParserSource && !pr.Replace && tree.HasHeads():
		count.Imported++
	case words.tree != nil && words.proposal == rev.Text && untouched(&r.Sentence):
		count.Sentences++
		count.Recut++
		return &question{seq: seq, tree: words.tree.Clone(), parse: true}
	default:
		count.Sentences++
		return &question{seq, tree, true, givenTags(r), rev.Penn}
	}
	if pr.p.Settings.Order != UncertainOrder {
		return nil
	}
	return &question{seq: seq, tree: tree}
}

// guessAhead does the model's work before the step begins. With an encoder that
// can take minutes, for which every import and assignment would have to wait.
func (pr *proposer) guessAhead(ctx context.Context, waiting store.Sentences) error {
	questions, err := stream.Gather(ctx, pr.p.Store, waiting, func(r *store.Record) *question { return pr.ask(r, new(Proposed)) })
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
func (pr *proposer) answer(ctx context.Context, questions []*question) (guesses []guess, err error) {
	guesses = make([]guess, len(questions))
	var open []int
	var trees, bare, tagged []*conllu.Sentence
	for i, q := range questions {
		// A restore meanwhile may have given the number to another sentence.
		if g, known := pr.ahead[q.seq]; known && (!q.parse || g.parsed != nil && g.parsed.SameWords(q.tree)) {
			guesses[i] = g
			continue
		}
		open, trees = append(open, i), append(trees, q.tree)
		if q.parse {
			s, hasTags := q.words()
			guesses[i].parsed = s
			if hasTags {
				tagged = append(tagged, s)
			} else {
				bare = append(bare, s)
			}
		}
	}
	model := pr.Model
	if pr.p.Settings.Order == UncertainOrder {
		if model, err = remembering(ctx, model, trees); err != nil {
			return nil, err
		}
	}
	rules := pr.p.Scheme
	err = cmp.Or(model.Parse(ctx, bare, parser.ParseOptions{Rules: rules}), model.Parse(ctx, tagged, parser.ParseOptions{Rules: rules, Fill: true}))
	if err != nil || pr.p.Settings.Order != UncertainOrder {
		return guesses, err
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
		if err := pr.take(r, questions[i], guesses[i]); err != nil {
			return nil, err
		}
	}
	return changed, nil
}

// take gives a record the answer to its question.
func (pr *proposer) take(r *store.Record, q *question, g guess) error {
	if pr.p.Settings.Order == UncertainOrder {
		r.Doubt = g.doubt
	}
	if q.parse {
		pr.p.takeParse(q.tree, g.parsed, q.given)
		err := pr.parses.Revise(q.tree, func(word int, c conllu.Column) bool {
			return !isTag(c) || slices.Contains(pr.p.Settings.Columns, c) && !isGiven(q.given, q.tree, word-1, c)
		})
		if err != nil {
			return fmt.Errorf("sentence %s: %w", cmp.Or(q.tree.ID(), layers.NumberOf(r.ID)), err)
		}
		rev := layers.NewRevision(q.tree, pr.Author, treebank.Bulk, "parsed")
		rev.Kind, rev.Source, rev.Version, rev.Penn = treebank.Parsed, layers.ParserSource, pr.Version, q.penn
		layers.Propose(r, rev, q.tree)
	}
	return nil
}

// ParsesOf returns what brings the parses of a model, by its version, to the present standard.
func (p *Project) ParsesOf(std *standard.Standard, version string) (standard.Parses, error) {
	trainings, err := p.Trainings()
	for _, t := range trainings {
		if fmt.Sprint("v", t.Number) == version {
			return std.ParsesOf(t), err
		}
	}
	return std.ParsesOf(nil), err
}

// words returns the question's words with only the tags that are to stay, which the
// tree must suit, and whether there are any.
func (q *question) words() (s *conllu.Sentence, hasTags bool) {
	s = &conllu.Sentence{Words: make([]conllu.Word, len(q.tree.Words)), Tokens: q.tree.Tokens}
	for i := range s.Words {
		w := &q.tree.Words[i]
		s.Words[i] = conllu.Word{Form: w.Form, Misc: w.Misc, Head: conllu.NoHead}
		for _, c := range tagColumns {
			if isGiven(q.given, q.tree, i, c) {
				s.Words[i].Copy(c, w)
				hasTags = true
			}
		}
	}
	return s, hasTags
}

var tagColumns = []conllu.Column{conllu.Lemma, conllu.UPOS, conllu.XPOS, conllu.Feats}

func isTag(c conllu.Column) bool { return slices.Contains(tagColumns, c) }

// isGiven reports whether word i of s has a column from given, which may be nil.
func isGiven(given, s *conllu.Sentence, i int, c conllu.Column) bool {
	return given != nil && len(given.Words) == len(s.Words) && given.Words[i].Get(c) != ""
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
			if isTag(c) && !isGiven(given, s, i, c) {
				s.Words[i].Copy(c, &parsed.Words[i])
			}
		}
	}
}
