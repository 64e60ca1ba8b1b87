package training

import (
	"context"
	"fmt"

	"rehang/campaign"
	"rehang/campaign/standard"
	"rehang/conllu"
	"rehang/internal/parallel"
	"rehang/parser"
	"rehang/store"
)

// outdated reports whether the standard has changed since a training.
func outdated(t *campaign.Training, std *standard.Standard) bool {
	return max(t.Standard, standard.Beginning) < std.Now()
}

// behind reports whether the standard has changed, and nothing has been trained since.
func behind(p *campaign.Project, trainings []*campaign.Training) bool {
	std, err := p.Standard()
	if err != nil { // whatever needs the standard will say why
		return false
	} else if len(trainings) == 0 {
		return std.Now() > standard.Beginning
	}
	return outdated(trainings[len(trainings)-1], std)
}

// relabelled keeps a model whose hints have the labels of the present standard.
type relabelled struct {
	memo[modelInEdition, parser.Model]
}

type modelInEdition struct {
	model   *parser.Model
	edition string
}

// inPresentStandard returns a model with its labels renamed as rewrites have renamed them. t made it, unless it is built in.
func (r *relabelled) inPresentStandard(p *campaign.Project, model *parser.Model, t *campaign.Training) (*parser.Model, error) {
	edition, err := store.Get(p.Store, standard.Edition)
	if err != nil {
		return nil, err
	}
	return r.get(modelInEdition{model, edition}, func() (*parser.Model, error) {
		std, err := p.Standard()
		if err != nil {
			return nil, err
		}
		const enough = 2000 // sentences, to meet any label that hints would often give
		renames, err := std.ParsesOf(t).Renames(model.Labels(), func() ([]*conllu.Sentence, error) { return p.Sample(context.Background(), enough) })
		if err != nil || len(renames) == 0 {
			return model, err
		}
		return model.Relabelled(renames), nil
	})
}

// readGold returns the gold, and notes the standard that all of it is in.
func (s *session) readGold(ctx context.Context) (gold []*conllu.Sentence, _ error) {
	for {
		now, err := s.p.Standard()
		if err != nil || s.standard != nil && s.standard.Now() == now.Now() {
			return gold, err
		}
		if gold, err = s.p.Gold(ctx); err != nil {
			return nil, err
		}
		s.standard, s.labels = now, now.LabelsOf(gold)
	}
}

// rewriteMixed passes the treebanks that are mixed in through the rewrites, as if they were imported.
func (s *session) rewriteMixed(ctx context.Context) error {
	for i, c := range s.corpora {
		d, err := s.standard.Date()
		if err != nil {
			return err
		}
		for _, tree := range c.Sentences {
			d.Count(tree)
		}
		missed := s.standard.Since(d.Moment(0))
		err = parallel.Each(ctx, c.Sentences, func(_ int, tree *conllu.Sentence) error {
			if _, err := missed.Apply(tree); err != nil {
				return fmt.Errorf("%s:%d: %w", s.p.Settings.Train.Mix[i], tree.Line, err)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
