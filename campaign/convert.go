package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"slices"
	"sync"

	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/campaign/standard"
	"rehang/conllu"
	"rehang/converter"
	"rehang/converter/penn"
	"rehang/corpus/scheme"
	"rehang/internal/parallel"
	"rehang/store"
	"rehang/treebank"
)

// converterOptions returns the project's rule overrides, and the scheme that it began
// in: converted trees pass through all its rewrites, as the first ones did. rules, if
// given, is a path that stands in for the one in the settings.
func (p *Project) converterOptions(rules string) (o converter.Options, err error) {
	std, err := p.Standard()
	if err != nil {
		return o, err
	}
	first, err := std.FirstScheme()
	if err != nil {
		return o, err
	}
	o.Scheme = converter.UD
	if cmp.Or(first, p.Scheme.Base) == scheme.SD {
		o.Scheme = converter.SD
	}
	if rules == "" && p.Settings.Converter.Rules != "" {
		rules = p.Path(p.Settings.Converter.Rules)
	}
	if rules != "" {
		o.Rules, err = converter.ReadRules(rules)
	}
	return o, err
}

func (p *Project) learnedFile(o converter.Options) string {
	return p.Path(fmt.Sprintf("%s/converter-%s.learned", modelsDir, o.Scheme))
}

// Converter returns the project's converter. Its trees have yet to pass through the project's rewrites.
func (p *Project) Converter() (*converter.Converter, error) { return p.converter("") }

// converter returns the project's converter, with what it has relearned.
func (p *Project) converter(rules string) (*converter.Converter, error) {
	o, err := p.converterOptions(rules)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(p.learnedFile(o)); !errors.Is(err, fs.ErrNotExist) {
		if o.Learned, err = converter.LoadLearned(p.learnedFile(o)); err != nil {
			return nil, fmt.Errorf("%w; 'rehang relearn' makes it anew", err)
		}
	}
	return converter.New(o)
}

// pennOf returns the Penn tree of a whole sentence, or nil.
func pennOf(r *store.Record, rev *store.Revision) *penn.Tree {
	if rev.Penn == "" || len(r.From) > 0 {
		return nil
	}
	tree, _ := penn.Parse(rev.Penn) // it was written by the same package
	return tree
}

// Reconverted says what Reconvert did.
type Reconverted struct {
	Version   string // the converter's
	Sentences int
	OneOffs   int    // of those, the ones that a one-off rewrite had changed
	Through   string // the lasting rewrites, if any
}

// Reconvert converts again, with the present rules, the sentences that nobody has
// begun, and passes them through the project's lasting rewrites.
func (p *Project) Reconvert(ctx context.Context, author string) (done Reconverted, _ error) {
	c, err := p.converter("")
	if err != nil {
		return done, err
	}
	var oneOffs sync.Map
	step := &store.Step{Name: "reconvert with " + c.Version(), Author: author}
	err = p.inStep(ctx, step, func(b *stepPlan) error {
		std, err := p.Standard()
		if err != nil {
			return err
		}
		passage := std.Since(standard.Beginning)
		done.Through = passage.String()
		untouched := b.Sentences.Where(func(s *store.Sentence) bool { return !layers.Begun(s) })
		return b.changeWith(ctx, untouched, (*store.Record).FillHistory, each(ctx, func(r *store.Record) (bool, error) {
			old := layers.Proposal(r)
			changed, err := reconvert(r, c, passage, author)
			if changed && std.HasOneOff(r, old) {
				oneOffs.Store(r.ID, true)
			}
			return changed, err
		}))
	})
	for range oneOffs.Range {
		done.OneOffs++
	}
	done.Version, done.Sentences = c.Version(), step.Sentences
	return done, err
}

func reconvert(r *store.Record, c *converter.Converter, passage standard.Passage, author string) (changed bool, _ error) {
	old := layers.Proposal(r)
	if layers.Begun(&r.Sentence) || old.Source != layers.ConverterSource {
		return false, nil
	}
	tree := pennOf(r, old)
	if tree == nil {
		return false, nil
	}
	result, err := c.Convert(tree)
	comments := r.TreeOf(old).Comments // the rules may look at them, but have had their way with them
	if err == nil {
		result.Sentence.Comments = slices.Clone(comments)
		_, err = passage.Apply(result.Sentence)
	}
	if err != nil {
		return false, fmt.Errorf("sentence %s: %w", layers.NameOf(&r.Sentence), err)
	}
	result.Sentence.Comments = comments
	rev := layers.NewRevision(result.Sentence, author, treebank.Bulk, "")
	rev.Source, rev.Version, rev.Penn, rev.Rules = layers.ConverterSource, c.Version(), old.Penn, result.Rules
	layers.Propose(r, rev, result.Sentence)
	return rev.Text != old.Text, nil
}

// overGold yields what work makes, on all cores, of each gold sentence that has a Penn tree
// and that name may see, unless that is nil. start is the revision that work on it began from.
func overGold[T any](ctx context.Context, p *Project, std *standard.Standard, name string,
	work func(r *store.Record, start *store.Revision, tree *penn.Tree) (*T, error),
) iter.Seq2[T, error] {
	choose := func(r *store.Record) *store.Revision {
		start := r.Revision(layers.Start(r, ""))
		std.Original(r, start)
		std.Original(r, layers.GoldOf(r))
		return start
	}
	return parallel.Seq(func(use func(T) error) error {
		settled, err := p.Sighted(name, func(s *store.Sentence) bool { return len(s.Gold) > 0 && !s.Unsettled() })
		if err != nil {
			return err
		}
		none := errors.New("no sentence that came from a Penn tree has gold yet")
		err = stream.Chosen(ctx, p.Store, settled, choose, func(r *store.Record, start *store.Revision) (*T, error) {
			if tree := pennOf(r, start); tree != nil {
				return work(r, start, tree)
			}
			return nil, nil
		}, func(made *T) error {
			if made == nil {
				return nil
			}
			none = nil
			return use(*made)
		})
		return cmp.Or(err, none)
	})
}

// Feedback says what people corrected in the converter's trees, and how the project's
// rules, or those at another path, would do now. What a rewrite changed is no correction.
func (p *Project) Feedback(ctx context.Context, name, rules string) (*converter.Feedback, error) {
	std, err := p.Standard()
	if err != nil {
		return nil, err
	}
	c, err := p.converter(rules)
	if err != nil {
		return nil, err
	}
	return c.Feedback(ctx, overGold(ctx, p, std, name, func(r *store.Record, start *store.Revision, tree *penn.Tree) (*converter.Correction, error) {
		if start.Source != layers.ConverterSource {
			return nil, nil
		}
		original := std.Original(r, start)
		co := &converter.Correction{Tree: tree, Auto: r.TreeOf(start), Gold: r.TreeOf(layers.GoldOf(r)), Rules: original.Rules}
		then := co.Auto
		if original != start {
			then = r.TreeOf(original)
		}
		co.Rewrite = func(fresh *conllu.Sentence) error { return std.AsIfThen(fresh, then, original.Seq, co.Auto) }
		return co, nil
	}))
}

// Relearn learns the converter's xcomp verbs and corrector from the project's gold,
// for use in later conversions. The converter works ahead of the lasting rewrites, so it
// learns from the trees that those make into the gold. Where none is found, the sentence is left out.
func (p *Project) Relearn(ctx context.Context) (_ *converter.Learned, leftOut int, _ error) {
	o, err := p.converterOptions("")
	if err != nil {
		return nil, 0, err
	}
	examples, err := p.examples(ctx, o)
	if err != nil {
		return nil, 0, err
	}
	found := len(examples)
	examples = slices.DeleteFunc(examples, func(e converter.Example) bool { return e.Gold == nil })
	learned, err := converter.Learn(ctx, o, examples)
	if err != nil {
		return nil, 0, err
	}
	if err := os.MkdirAll(p.Path(modelsDir), 0o777); err != nil {
		return nil, 0, err
	}
	return learned, found - len(examples), learned.Save(p.learnedFile(o))
}

// examples returns the gold as the converter would have to give it. Some may have no Gold.
func (p *Project) examples(ctx context.Context, o converter.Options) (examples []converter.Example, _ error) {
	std, err := p.Standard()
	if err != nil {
		return nil, err
	}
	c, err := converter.New(o)
	if err != nil {
		return nil, err
	}
	first, err := scheme.Load(fmt.Sprint(o.Scheme))
	if err != nil {
		return nil, err
	}
	passage := std.Since(standard.Beginning)
	example := func(r *store.Record, _ *store.Revision, tree *penn.Tree) (*converter.Example, error) {
		gold := layers.GoldOf(r)
		e := &converter.Example{Tree: tree, Gold: r.TreeOf(gold)}
		if len(passage) == 0 {
			return e, nil
		}
		converted, err := c.Convert(tree)
		if err == nil {
			converted.Sentence.Comments = e.Gold.Comments
			e.Gold = passage.Preimage(e.Gold, first.Labels(), converted.Sentence, r.TreeOf(std.Original(r, gold)))
		}
		return e, err
	}
	for e, err := range overGold(ctx, p, std, "", example) {
		if err != nil {
			return nil, err
		}
		examples = append(examples, e)
	}
	return examples, nil
}
