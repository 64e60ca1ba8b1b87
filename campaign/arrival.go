package campaign

import (
	"strings"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/store"
	"rehang/treebank"
)

// An input is a file that has been read whole, so that a fault anywhere in it
// is found before anything is stored.
type input struct {
	store.File // Path is relative to the project, and empty for standard input
	name       string
	format     files.Format
	arrivals   []*arrival

	template store.Revision // what its sentences' revisions have in common
	spool    *spool
}

// An arrival is a sentence of an input. Only what it is matched and placed by
// stays in memory; the rest waits in the spool.
type arrival struct {
	agreement.Key
	in      *input
	line    int
	words   int
	doc     string
	columns string
	text    spooled // followed, if it was converted, by its Penn tree and each word's rule, a line each
	stamp   *stamp  // if it came in as someone's work, with a stamp

	isTree  bool
	renamed bool // its ID is not the one in its text

	to    treebank.ID // the sentence that it is of, if the project has it,
	order store.Order // or else the place for a new one
}

func (in *input) newRevision(text, columns string) *store.Revision {
	rev := in.template
	rev.Text, rev.Columns, rev.Action = text, columns, treebank.Bulk
	return &rev
}

// appendFound appends a sentence in the form that the spool has.
func appendFound(buf []byte, f found) []byte {
	buf = f.tree.AppendTo(buf)
	if f.penn == "" {
		return buf
	}
	buf = append(buf, f.penn...)
	for _, rule := range f.rules {
		buf = append(append(buf, '\n'), rule...)
	}
	return buf
}

// revision returns the sentence as a revision that is in no layer yet.
func (a *arrival) revision() (*store.Revision, error) {
	text, err := a.in.spool.get(a.text)
	if err != nil {
		return nil, err
	}
	rev := a.in.newRevision(text, a.columns)
	if a.in.format == files.Penn {
		end := strings.Index(text, "\n\n") + 2
		origin := strings.Split(text[end:], "\n")
		rev.Text, rev.Penn, rev.Rules = text[:end], origin[0], origin[1:]
	}
	if !a.renamed {
		return rev, nil
	}
	tree, err := rev.Tree()
	if err == nil {
		tree.SetMeta("sent_id", a.ID)
		rev.SetTree(tree)
	}
	return rev, err
}

func (a *arrival) tree() (*conllu.Sentence, error) {
	rev, err := a.revision()
	if err != nil {
		return nil, err
	}
	return rev.Tree()
}

// newRecord returns a new sentence of a's file, with rev as its auto layer.
func (a *arrival) newRecord(rev *store.Revision) *store.Record {
	r := &store.Record{Sentence: store.Sentence{Order: a.order, File: a.in.Path, Doc: a.doc, SentID: a.ID, Words: a.words}}
	advance(r, autoLayer, 0, rev)
	return r
}

func (a *arrival) warning(message string) Warning {
	if a.ID != "" {
		message = "sentence " + a.ID + ": " + message
	}
	return Warning{a.in.name, a.line, message}
}

func keysOf(arrivals []*arrival) []agreement.Key {
	keys := make([]agreement.Key, len(arrivals))
	for i, a := range arrivals {
		keys[i] = a.Key
	}
	return keys
}

func tallyOf(arrivals []*arrival) (t store.Tally) {
	for _, a := range arrivals {
		t = t.Plus(store.Tally{Sentences: 1, Words: a.words})
	}
	return t
}
