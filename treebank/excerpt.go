package treebank

import (
	"slices"
	"strings"

	"rehang/conllu"
)

// An Excerpt strings together some sentences of some files so that each stays in
// its document and paragraph. A run whose first sentence is left out is opened on
// the first that is kept, with the document's metadata, and a file that declares
// no documents does not run on into the last document of the file before.
//
// Give it every sentence in order, and Close it. T is whatever the caller needs to
// write a sentence.
type Excerpt[T any] struct {
	// Use takes each sentence that is kept, in order, with the comments to put before its own.
	Use func(item T, opening []string) error

	file      string
	inFile    bool   // this file has declared a document
	declared  bool   // the excerpt has
	undivided bool   // and the last sentence kept was in an undeclared one, of this file,
	stem      string // with this id
	paragraph string // the comment of a paragraph that is still to be opened

	// If a document's first sentence is left out, those that are kept wait for its
	// end, when it is known which of that sentence's comments speak for them all.
	head    []string
	repeats map[string]bool // the keys of its other sentences
	waiting []waiting[T]
}

type waiting[T any] struct {
	item    T
	opening []string
}

// Skip passes over a sentence.
func (e *Excerpt[T]) Skip(file string, s *conllu.Sentence) error {
	begins, err := e.enter(file, s)
	if begins {
		e.head, e.repeats = cloneAll(s.Comments), map[string]bool{}
	}
	if comment := paragraphOf(s); comment != "" {
		e.paragraph = strings.Clone(comment)
	}
	if slices.ContainsFunc(s.Words, opensParagraph) || slices.ContainsFunc(s.Tokens, func(t conllu.Multiword) bool { return opensParagraph(t.Word) }) {
		e.paragraph = "# newpar"
	}
	return err
}

// Keep adds a sentence. Only item is held on to.
func (e *Excerpt[T]) Keep(file string, s *conllu.Sentence, item T) error {
	if _, err := e.enter(file, s); err != nil {
		return err
	}
	var opening []string
	if id := ImpliedDocument(s.ID()); e.inFile {
		e.declared = true
	} else if e.declared && (!e.undivided || id != e.stem) {
		e.undivided, e.stem = true, strings.Clone(id)
		opening = append(opening, strings.TrimSuffix("# newdoc id = "+id, " id = "))
	}
	if e.paragraph != "" && paragraphOf(s) == "" {
		opening = append(opening, e.paragraph)
	}
	e.paragraph = ""
	if e.head != nil {
		e.waiting = append(e.waiting, waiting[T]{item, opening})
		return nil
	}
	return e.Use(item, opening)
}

// enter ends the document before s, if s is not in it.
func (e *Excerpt[T]) enter(file string, s *conllu.Sentence) (begins bool, err error) {
	_, begins = s.NewDoc()
	if begins || file != e.file {
		err = e.Close()
		e.file, e.inFile, e.undivided, e.paragraph = file, begins, false, ""
	}
	for i := 0; e.head != nil && i < len(s.Comments); i++ {
		if key, _ := conllu.SplitComment(s.Comments[i]); !e.repeats[key] {
			e.repeats[strings.Clone(key)] = true
		}
	}
	return begins, err
}

// Close passes on the sentences that are still waiting.
func (e *Excerpt[T]) Close() error {
	head, all := e.head, e.waiting
	e.head, e.waiting = nil, nil
	for i, w := range all {
		if i == 0 {
			w.opening = append(documentComments(head, e.repeats), w.opening...)
		}
		if err := e.Use(w.item, w.opening); err != nil {
			return err
		}
	}
	return nil
}

// documentComments returns those of a first sentence's comments that describe its
// document. One that stood among the sentence's own is marked as the document's.
func documentComments(head []string, repeats map[string]bool) (comments []string) {
	own := false
	for _, comment := range head {
		switch key, value := conllu.SplitComment(comment); {
		case key == "sent_id":
			own = true
		case key == "global.columns":
		case hasPrefix(key, "newdoc", MetaPrefix, "global."):
			comments = append(comments, comment)
		case value == "" || repeats[key] || hasPrefix(key, "newpar", "text", "translit", "parallel_id", "rehang"):
		case own:
			comments = append(comments, "# "+MetaPrefix+key+" = "+value)
		default:
			comments = append(comments, comment)
		}
	}
	return comments
}

func hasPrefix(key string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// paragraphOf returns the comment with which s begins a paragraph, or "".
func paragraphOf(s *conllu.Sentence) string {
	for _, comment := range s.Comments {
		if key, _ := conllu.SplitComment(comment); key == "newpar" || key == "newpar id" || key == "newpar_id" {
			return comment
		}
	}
	return ""
}

func opensParagraph(w conllu.Word) bool { return strings.Contains(w.Misc, "NewPar=Yes") }

// Reopen returns an Excerpt that puts each opening on its sentence before use gets it.
func Reopen(use func(*conllu.Sentence) error) *Excerpt[*conllu.Sentence] {
	return &Excerpt[*conllu.Sentence]{Use: func(s *conllu.Sentence, opening []string) error {
		if len(opening) > 0 {
			s.Comments = slices.Concat(opening, s.Comments)
			if s.Line > len(opening) {
				s.Line -= len(opening) // so that its rows keep their lines
			}
		}
		return use(s)
	}}
}

// MetaPrefix marks the key of a comment that describes a whole document.
const MetaPrefix = "meta::"

// ImpliedDocument returns the document that a sent_id such as "email-04-0012" or
// "talk__7b" implies, or "".
func ImpliedDocument(sentID string) string {
	sentID = strings.TrimRight(sentID, "ab+") // a split adds these
	rest := strings.TrimRight(sentID, "0123456789")
	if stem := strings.TrimRight(rest, "-_.:#/"); rest != sentID && stem != rest {
		return stem
	}
	return ""
}

func cloneAll(lines []string) []string {
	return strings.Split(strings.Clone(strings.Join(lines, "\n")), "\n")
}
