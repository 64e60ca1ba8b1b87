package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/corpus/metadata"
	"rehang/corpus/query"
	"rehang/treebank"
)

// An inheriting is a source whose sentences also have the metadata of their
// documents, in comments that [query.Inherited] marks.
type inheriting struct {
	treebank.Source
	keys []string
}

// withDocuments returns src with whatever metadata the pattern and its keys ask for.
func (s *Search) withDocuments(src treebank.Source) treebank.Source {
	keys := slices.DeleteFunc(s.Pattern.MetaKeys(), func(key string) bool {
		return key == "sent_id" || strings.HasPrefix(key, "text") || strings.HasPrefix(key, "new")
	})
	if len(keys) == 0 {
		return src
	}
	return inheriting{src, keys}
}

// Walk holds the corpus as text, since only its end tells what a document's comments mean.
func (src inheriting) Walk(ctx context.Context, visit treebank.Visitor) error {
	type held struct {
		at      treebank.Place
		text    string
		columns *conllu.Columns
	}
	var all []held
	var comments []*conllu.Sentence
	excerpt := treebank.Reopen(func(s *conllu.Sentence) error { comments = append(comments, s); return nil })
	err := src.Source.Walk(ctx, func(at treebank.Place, s *conllu.Sentence) (func() error, error) {
		at.SentID = strings.Clone(at.SentID)
		h, own := held{at, strings.Clone(s.String()), s.Layout()}, metadata.CommentsOf(s)
		return func() error { all = append(all, h); return excerpt.Keep(at.File, own, own) }, nil
	})
	if err != nil {
		return err
	}
	values := make([][]string, len(src.keys))
	for k, key := range src.keys {
		values[k], _ = metadata.Supplement{}.Optional(comments, key) // comments cannot fail
	}
	for i, h := range all {
		s, err := h.columns.Parse(h.text)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for k, key := range src.keys {
			if values[k][i] != "" {
				s.SetMeta(query.Inherited+key, values[k][i])
			}
		}
		then, err := visit.Visit(h.at, s)
		if then != nil {
			err = then()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// disinherit takes those comments away again.
func disinherit(s *conllu.Sentence) {
	s.Comments = slices.DeleteFunc(s.Comments, func(comment string) bool { return strings.HasPrefix(comment, "# "+query.Inherited) })
}
