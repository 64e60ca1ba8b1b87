package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"

	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/converter"
	"rehang/converter/penn"
	"rehang/corpus/scheme"
	"rehang/internal/parallel"
	"rehang/store"
	"rehang/treebank"
)

// converterOptions returns the project's scheme and rule overrides. rules, if
// given, is a path that stands in for the one in the settings.
func (p *Project) converterOptions(rules string) (o converter.Options, err error) {
	o.Scheme = converter.UD
	if p.Scheme.Base == scheme.SD {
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

// Converter returns the project's converter.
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

// Reconvert converts again, with the present rules, the sentences that nobody
// has begun. It returns how many trees changed, and the converter's version.
func (p *Project) Reconvert(ctx context.Context, author string) (changed int, version string, err error) {
	c, err := p.converter("")
	if err != nil {
		return 0, "", err
	}
	step := &store.Step{Name: "reconvert with " + c.Version(), Author: author}
	err = p.inStep(ctx, step, func(b *stepPlan) error {
		return b.change(ctx, b.Sentences, each(ctx, func(r *store.Record) (bool, error) {
			old := r.Revision(r.Layer(layers.Auto).Latest)
			if layers.Begun(&r.Sentence) || old.Source != layers.ConverterSource {
				return false, nil
			}
			tree := pennOf(r, old)
			if tree == nil {
				return false, nil
			}
			result, err := c.Convert(tree)
			if err != nil {
				return false, fmt.Errorf("sentence %s: %w", layers.NameOf(&r.Sentence), err)
			}
			result.Sentence.Comments = r.TreeOf(old).Comments
			rev := layers.NewRevision(result.Sentence, author, treebank.Bulk, "")
			rev.Source, rev.Version, rev.Penn, rev.Rules = layers.ConverterSource, c.Version(), old.Penn, result.Rules
			layers.Propose(r, rev, result.Sentence)
			return rev.Text != old.Text, nil
		}))
	})
	return step.Sentences, c.Version(), err
}

// corrections yields the gold sentences that have a Penn tree and that name may
// see. With converted it yields only those that started as the converter's, and
// with that start.
func (p *Project) corrections(ctx context.Context, name string, converted bool) iter.Seq2[converter.Correction, error] {
	correctionOf := func(r *store.Record) (c converter.Correction) {
		start := r.Revision(layers.Start(r, ""))
		if converted && start.Source != layers.ConverterSource {
			return c
		}
		if c.Tree = pennOf(r, start); c.Tree != nil {
			c.Gold = r.TreeOf(layers.GoldOf(r))
			if converted {
				c.Auto, c.Rules = r.TreeOf(start), start.Rules
			}
		}
		return c
	}
	return parallel.Seq(func(use func(converter.Correction) error) error {
		settled, err := p.Sighted(name, func(s *store.Sentence) bool { return len(s.Gold) > 0 && !s.Unsettled() })
		if err != nil {
			return err
		}
		none := errors.New("no sentence that came from a Penn tree has gold yet")
		err = stream.Records(ctx, p.Store, settled, correctionOf, func(c converter.Correction) error {
			if c.Tree == nil {
				return nil
			}
			none = nil
			return use(c)
		})
		return cmp.Or(err, none)
	})
}

// Feedback says what people corrected in the converter's trees, and how the
// project's rules, or those at another path, would do now.
func (p *Project) Feedback(ctx context.Context, name, rules string) (*converter.Feedback, error) {
	c, err := p.converter(rules)
	if err != nil {
		return nil, err
	}
	return c.Feedback(ctx, p.corrections(ctx, name, true))
}

// Relearn learns the converter's xcomp verbs and corrector from the project's
// gold, for use in later conversions.
func (p *Project) Relearn(ctx context.Context) (*converter.Learned, error) {
	o, err := p.converterOptions("")
	if err != nil {
		return nil, err
	}
	var examples []converter.Example
	for c, err := range p.corrections(ctx, "", false) {
		if err != nil {
			return nil, err
		}
		examples = append(examples, converter.Example{Tree: c.Tree, Gold: c.Gold})
	}
	learned, err := converter.Learn(ctx, o, examples)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(p.Path(modelsDir), 0o777); err != nil {
		return nil, err
	}
	return learned, learned.Save(p.learnedFile(o))
}
