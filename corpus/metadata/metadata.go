// Package metadata finds what is known about each sentence of a corpus: its
// document, and its value for a key such as genre or speaker_sex.
//
// A value comes from the first of these that has one:
//
//  1. a column of a spreadsheet, joined by id;
//  2. a pattern over the document id;
//  3. a "# key = value" or "# meta::key = value" comment on the sentence;
//  4. such a comment on the first sentence of its document, if it is the only
//     one in the document or has the meta:: prefix;
//  5. for the key "doc", the document id, and for "genre", where no sentence
//     declares one, the first part of the document id that varies.
package metadata

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/internal/report"
	"rehang/treebank"
)

// The keys that need no comment.
const (
	Doc   = "doc"
	Genre = "genre"
)

const metaPrefix = treebank.MetaPrefix

// A Document is a run of sentences: corpus[Start:End].
type Document struct {
	ID         string
	Start, End int
}

// Documents divides a corpus at its "# newdoc" comments. Before the first of
// those, sentences whose ids differ only in a final number are one document,
// and any other sentence is a document of its own.
func Documents(corpus []*conllu.Sentence) []Document {
	var docs []Document
	declared := false
	for i, s := range corpus {
		id, begins := s.NewDoc()
		declared = declared || begins
		if !declared || begins && id == "" {
			id = treebank.ImpliedDocument(s.ID())
		}
		if begins || !declared && (i == 0 || id == "" || id != docs[len(docs)-1].ID) {
			docs = append(docs, Document{ID: id, Start: i})
		}
		docs[len(docs)-1].End = i + 1
	}
	return docs
}

// A Supplement adds to what the comments of a corpus say. The zero value adds nothing.
type Supplement struct {
	Sheets   []*Sheet
	Patterns map[string]*regexp.Regexp // by key; the value is the first group, or the whole match
}

// AddPattern reads a pattern written as KEY=REGEXP.
func (more *Supplement) AddPattern(text string) error {
	key, pattern, ok := strings.Cut(text, "=")
	if !ok || key == "" {
		return fmt.Errorf("%q is not KEY=REGEXP, such as 'genre=^([a-z]+)-'", text)
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	if more.Patterns == nil {
		more.Patterns = make(map[string]*regexp.Regexp)
	}
	more.Patterns[key] = re
	return nil
}

// Values is Optional for a key that some sentence must have.
func (more Supplement) Values(corpus []*conllu.Sentence, key string) ([]string, error) {
	values, err := more.Optional(corpus, key)
	switch {
	case err != nil || slices.ContainsFunc(values, isSet):
		return values, err
	case len(more.Sheets) > 0:
		return nil, fmt.Errorf("%s: it has no values in a column called %q, and the corpus's comments have only %.300s", more.Sheets[0].Name, key, report.Safe(strings.Join(keys(corpus), ", ")))
	}
	return nil, fmt.Errorf("no sentence has a value for %q; the comments have %.300s, and --meta or --pattern can add others", key, report.Safe(strings.Join(keys(corpus), ", ")))
}

// Optional returns each sentence's value for key, or "" where it has none.
// Only a sheet can make it fail.
func (more Supplement) Optional(corpus []*conllu.Sentence, key string) ([]string, error) {
	key = strings.TrimPrefix(key, metaPrefix)
	docs := Documents(corpus)
	values := declared(corpus, docs, key)
	switch re := more.Patterns[key]; {
	case re != nil:
		fill(values, docs, func(id string) string {
			m := append(re.FindStringSubmatch(id), "")
			return m[min(re.NumSubexp(), 1, len(m)-1)]
		})
	case slices.ContainsFunc(values, isSet):
	case key == Doc:
		fill(values, docs, func(id string) string { return id })
	case key == Genre:
		fill(values, docs, genreOf(docs))
	}
	for _, sheet := range more.Sheets {
		if err := sheet.join(values, corpus, docs, key); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Set gives the sentences a value for key in place of any that they had, or
// with "" none. If they are a whole document, only the first gets a comment.
func Set(sentences []*conllu.Sentence, wholeDocument bool, key, value string) {
	key = strings.TrimPrefix(key, metaPrefix)
	for i, s := range sentences {
		s.DeleteMeta(key)
		s.DeleteMeta(metaPrefix + key)
		switch {
		case value != "" && !wholeDocument:
			s.SetMeta(key, value)
		case value != "" && i == 0:
			s.SetMeta(metaPrefix+key, value)
		}
	}
}

func isSet(value string) bool { return value != "" }

// fill gives each document's sentences the value of its id, if that has one.
func fill(values []string, docs []Document, value func(id string) string) {
	for _, d := range docs {
		v := value(d.ID)
		for i := d.Start; i < d.End; i++ {
			values[i] = cmp.Or(v, values[i])
		}
	}
}

// declared returns the values that comments give.
func declared(corpus []*conllu.Sentence, docs []Document, key string) []string {
	values := make([]string, len(corpus))
	long := metaPrefix + key
	for _, d := range docs {
		for i := d.Start; i < d.End; i++ {
			if values[i], _ = corpus[i].Meta(key); values[i] == "" {
				values[i], _ = corpus[i].Meta(long)
			}
		}
		_, begins := corpus[d.Start].NewDoc()
		_, forAll := corpus[d.Start].Meta(long)
		if forAll || begins && !slices.ContainsFunc(values[d.Start+1:d.End], isSet) {
			for i := d.Start + 1; i < d.End; i++ {
				values[i] = cmp.Or(values[i], values[d.Start])
			}
		}
	}
	return values
}

// genreOf returns a function from a document id to its first part that is not
// the same in all: "email" of "email-enronsent04", "news" of "GUM_news_iodine".
// Where most documents would be a genre of their own, there are no genres.
func genreOf(docs []Document) func(id string) string {
	part := func(id string, n int) string {
		parts := strings.FieldsFunc(id, func(r rune) bool { return strings.ContainsRune("-_./:", r) })
		if n >= len(parts)-1 { // the last part is the document's own name
			return ""
		}
		return parts[n]
	}
	for n := range 2 {
		seen := make(map[string]bool)
		for _, d := range docs {
			seen[part(d.ID, n)] = true
		}
		if len(seen) > 1 && len(seen) <= max(len(docs)/2, 20) {
			return func(id string) string { return part(id, n) }
		}
		if len(seen) != 1 {
			break
		}
	}
	return func(string) string { return "" }
}

// keys lists the keys that the comments of a corpus have.
func keys(corpus []*conllu.Sentence) []string {
	found := map[string]bool{Doc: true}
	for _, s := range corpus {
		for _, c := range s.Comments {
			if key, value := conllu.SplitComment(c); value != "" && !strings.ContainsRune(key, ' ') {
				found[strings.TrimPrefix(key, metaPrefix)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}
