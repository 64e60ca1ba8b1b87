package campaign

import (
	"bytes"
	"context"
	"io"
	"iter"
	"slices"

	"rehang/conllu"
	"rehang/parser"
)

// readText divides plain text into sentences and words, and parses it if the
// project has a model for it.
func (r *reader) readText(ctx context.Context, in *input, src io.Reader, prefix string) (iter.Seq[part], error) {
	split := func(text io.Reader, model *parser.Model) iter.Seq2[*conllu.Sentence, error] {
		return parser.ReadText(text, in.name, parser.TextOptions{Model: model, Lines: r.opts.Lines, IDPrefix: prefix})
	}
	var sampled bytes.Buffer
	if r.opts.Model == nil {
		return inParts(split(src, nil), func(s *conllu.Sentence) (found, error) { return found{tree: s}, nil }), nil
	}
	model, version, err := r.opts.Model(func(n int) ([]*conllu.Sentence, error) {
		var sample []*conllu.Sentence
		for s, err := range split(io.TeeReader(src, &sampled), nil) {
			if err != nil {
				return nil, err
			}
			if sample = append(sample, s); len(sample) == n {
				break
			}
		}
		return sample, nil
	})
	if err != nil {
		return nil, err
	}
	sentences := split(io.MultiReader(&sampled, src), model)
	if model != nil {
		r.result.Model, in.template.Source, in.template.Version = version, ParserSource, version
		sentences = model.ParseStream(ctx, sentences, parser.ParseOptions{})
	}
	return inParts(sentences, func(s *conllu.Sentence) (found, error) {
		r.keepAnnotated(s)
		return found{tree: s}, nil
	}), nil
}

// keepAnnotated unsets the tags that the project does not annotate, so that no
// guess which nobody sees can become gold.
func (p *Project) keepAnnotated(s *conllu.Sentence) {
	for _, c := range []conllu.Column{conllu.Lemma, conllu.UPOS, conllu.XPOS, conllu.Feats} {
		for i := 0; i < len(s.Words) && !slices.Contains(p.Settings.Columns, c); i++ {
			s.Words[i].Copy(c, new(conllu.Word))
		}
	}
}
