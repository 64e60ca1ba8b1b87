package exchange

import (
	"fmt"
	"maps"
	"slices"

	"rehang/campaign/layers"
	"rehang/store"
	"rehang/treebank"
)

// A Result says what an import did.
type Result struct {
	Step      int
	Layers    []string // that the trees went to
	Added     store.Tally
	Updated   int // sentences that got a new revision
	Replaced  int // of those, the ones where it replaced finished work that came in before
	Drafts    int // trees of someone's work that came in unfinished
	Unchanged int
	Passages  []Passage
	Moved     int      // sentences that were followed from one file to another
	Removed   int      // untouched sentences that their file no longer has
	Disputed  int      // sentences whose changes here and in the file clash
	Already   []string // files that were in already
	OnFiles   []string // warnings about whole files
	Model     string   // the model that parsed plain text, if any

	Treeless  []Warning // added or changed, and with no tree
	Flawed    []Warning // kept, though not valid
	Notices   []Warning // done, though it may not be what was meant
	Unmatched []Warning // left out, as they need Add
	LeftAlone []Warning // left out, for the reason given
}

// A Warning is about something that was kept though it is not valid, or that
// was left out.
type Warning struct {
	File    string
	Line    int
	Message string
}

func (w Warning) String() string { return fmt.Sprintf("%s:%d: %s", w.File, w.Line, w.Message) }

// report adds the sentences' outcomes to the result, once they are final.
func (im *importer) report() {
	result, named := im.result, map[string]bool{}
	if !slices.ContainsFunc(im.files, func(f *file) bool { return len(f.sentences) > 0 }) {
		named[im.opts.layer()] = true
	}
	result.Step = im.step.Number
	for _, f := range im.files {
		if im.opts.layer() == layers.Auto && f.Hash == im.sources.primary[f.Path].Hash && !slices.ContainsFunc(f.sentences, (*sentence).eventful) {
			result.Already = append(result.Already, f.name)
			continue
		}
		im.reportPassage(f)
		for _, first := range f.sentences {
			if first.pair == nil && first.outcome.Refusal == "" {
				result.Added = result.Added.Plus(store.Tally{Sentences: 1, Words: first.words})
			}
			for _, s := range first.trees() {
				named[s.layer()] = true
				result.count(s, first.pair)
			}
		}
	}
	result.Layers = slices.Sorted(maps.Keys(named))
	for _, id := range slices.Sorted(maps.Keys(im.gone)) {
		if d := im.gone[id]; d.removed {
			result.Removed++
		} else if !d.replaced {
			message := "sentence " + layers.NameOf(d.sentence.Unpack()) + " is no longer in the file; it stays in the project with the work on it, and is not written back"
			result.Notices = append(result.Notices, Warning{d.file.name, 1, message})
		}
	}
}

// eventful reports whether there is anything to say of a sentence.
func (s *sentence) eventful() bool {
	return slices.ContainsFunc(s.trees(), func(s *sentence) bool { return s.outcome != layers.Outcome{} })
}

func (r *Result) count(s *sentence, p *pair) {
	out := s.outcome
	if out.Notice != "" {
		r.Notices = append(r.Notices, s.warning(out.Notice))
	}
	if s.treeless && out.Changed {
		r.Treeless = append(r.Treeless, Warning{s.file.name, s.line, "no word has a head"})
	}
	if out.Replaced {
		r.Replaced++
	}
	if out.Draft {
		r.Drafts++
		if s.isTree && s.offline != nil && s.offline.state == treebank.Finished {
			r.Notices = append(r.Notices, s.warning("it is finished in the file, but was merged with unfinished work here, and is a draft"))
		}
	}
	if p != nil && p.moved {
		r.Moved++
	}
	switch {
	case out.Refusal == unmatched:
		text := s.Tokens
		if tree, err := s.tree(); err == nil {
			text = tree.Text()
		}
		r.Unmatched = append(r.Unmatched, s.warning(fmt.Sprintf("%.60q is not in the project", text)))
	case out.Refusal != "":
		r.LeftAlone = append(r.LeftAlone, s.warning(out.Refusal))
	case p == nil:
	case out.Disputed:
		r.Disputed++
	case out.Changed:
		r.Updated++
	default:
		r.Unchanged++
	}
}
