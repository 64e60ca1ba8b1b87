package exchange

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"rehang/campaign"
	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/match"
	"rehang/store"
	"rehang/treebank"
)

// imported returns the name by which a project knows a file, under any spelling or
// link, or "" if it has not imported it.
func imported(p *campaign.Project, path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", nil //nolint:nilerr // there is no file
	}
	steps, err := p.Steps()
	seen := map[string]bool{"": true}
	for _, step := range slices.Backward(steps) {
		for _, f := range slices.Concat(step.Files, step.Work) {
			if seen[f.Path] {
				continue
			}
			seen[f.Path] = true
			if other, err := os.Stat(p.Path(f.Path)); err == nil && os.SameFile(info, other) {
				return f.Path, nil
			}
		}
	}
	return "", err
}

// Protects reports whether a project has imported a file, or sent it out for offline work.
func Protects(p *campaign.Project, path string) (bool, error) {
	name, err := imported(p, path)
	if name != "" || err != nil {
		return name != "", err
	}
	identity, err := p.Identity()
	first, _ := files.Peek(path, func(r io.Reader) (*conllu.Sentence, error) { return conllu.NewReader(r, path).Read() })
	if first == nil {
		return false, err
	}
	stamp, _ := first.Meta(stampKey)
	return strings.HasPrefix(stamp, identity+" "), err
}

// CheckReplacement refuses to have a source, or a file of offline work, replaced
// unless all that it has now is in the replacement, or has been superseded in the
// project by what is there. It is given the sentences of both.
func CheckReplacement(ctx context.Context, p *campaign.Project, path string, old, replacement []*conllu.Sentence) error {
	return checkReplacement(ctx, p, path, old, replacement, false)
}

// CheckCorrections is [CheckReplacement] for a file that people correct by hand. There, a
// value or comment that has been deleted is work too, and is not simply filled in again.
func CheckCorrections(ctx context.Context, p *campaign.Project, path string, old, replacement []*conllu.Sentence) error {
	return checkReplacement(ctx, p, path, old, replacement, true)
}

func checkReplacement(ctx context.Context, p *campaign.Project, path string, old, replacement []*conllu.Sentence, byHand bool) error {
	name, err := imported(p, path)
	if err != nil {
		return err
	}
	c := &replacing{p: p, name: name, rows: map[string][]*conllu.Sentence{}}
	for _, s := range replacement {
		s = s.Clone()
		if _, err := takeStamps(s, nil); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		c.rows[rowsOf(s)] = append(c.rows[rowsOf(s)], s)
	}
	if err := c.survey(ctx); err != nil {
		return err
	}
	for i, j := range match.Edited(match.Keys(old), match.Keys(replacement)) {
		s := old[i].Clone()
		offline, _ := takeStamps(s, p.Settings.Columns) // a damaged one stays, and so is not in the replacement
		status, taken := c.texts[s.String()]
		switch {
		case byHand && !taken && !slices.ContainsFunc(c.rows[rowsOf(s)], s.Equal):
			return fmt.Errorf("%s:%d: the project does not have this sentence as it is here, so it would be lost; take it in with 'rehang import --gold %[1]s'", path, s.Line)
		case c.has(s), status == superseded, offline != nil && (taken || offline.sameRows && c.isCopy(s, offline)):
		case j >= 0 && keeps(s, replacement[j], status == proposed):
		case !taken:
			return fmt.Errorf("%s:%d: this is not in the project yet, and would be lost; import the file first, or name another", path, s.Line)
		default:
			lost := "sentences, such as this one"
			if j >= 0 {
				lost = "values that this sentence has"
			}
			return fmt.Errorf("%s:%d: the file was imported, and would lose %s; name another, or update it with 'rehang export gold --write-back %[1]s'", path, s.Line, lost)
		}
	}
	return nil
}

// A replacing is the state of one CheckReplacement.
type replacing struct {
	p     *campaign.Project
	name  string
	rows  map[string][]*conllu.Sentence // the replacement
	texts map[string]status             // what the project last read from the file
}

// A status says what may take the place of a sentence in its file.
type status uint8

const (
	needed     status = iota // only what has all that it has
	proposed                 // any other proposal that is as full: it is nobody's work
	superseded               // the replacement has the project's later version
)

func rowsOf(s *conllu.Sentence) string {
	rows := *s
	rows.Comments = nil
	return rows.String()
}

// has reports whether the replacement has a sentence, if with more comments.
func (c *replacing) has(s *conllu.Sentence) bool {
	return slices.ContainsFunc(c.rows[rowsOf(s)], func(other *conllu.Sentence) bool {
		return !slices.ContainsFunc(s.Comments, func(comment string) bool { return !slices.Contains(other.Comments, comment) })
	})
}

// isCopy reports whether offline work with the rows that it was exported with holds nothing else of its own.
func (c *replacing) isCopy(s *conllu.Sentence, o *offline) bool {
	st := o.stamps[0]
	exported, state, err := c.p.Exported(st.sentence, st.revision)
	if err != nil || o.state == treebank.Finished && state != treebank.Finished || len(o.notes) > 0 && state == treebank.Untouched {
		return false
	}
	(&sentence{afterGap: true}).unopen(s, exported, docOf(s))
	return countSet(conllu.Diff(exported, s)) == 0
}

func docOf(s *conllu.Sentence) string {
	id, _ := s.NewDoc()
	return id
}

// keeps reports whether a tree has every value that an old one has or, if any
// will do, some value wherever that has one.
func keeps(old, tree *conllu.Sentence, anyValue bool) bool {
	return !slices.ContainsFunc(conllu.Diff(old, tree), func(c conllu.Conflict) bool {
		optional := c.Column == conllu.Feats && slices.ContainsFunc(tree.Words, func(w conllu.Word) bool { return w.Feats != "" })
		return c.Ours != "" && (!anyValue || c.Theirs == "" && !optional)
	})
}

// survey finds the status of each text that the project has from the file.
func (c *replacing) survey(ctx context.Context) error {
	c.texts = map[string]status{}
	all, err := c.p.Sentences()
	if c.name == "" || err != nil {
		return err
	}
	x := newIndex(all)
	known := union(x.own[c.name], x.copies[c.name])
	var live store.Sentences
	for _, s := range known {
		live = append(live, x.now(s.ID)...)
	}
	type verdict struct {
		id     store.ID
		status status
		texts  []string
	}
	verdicts := map[store.ID]verdict{}
	fill := func(r *store.Record) *store.Revision { r.Fill(); return nil }
	err = stream.Chosen(ctx, c.p.Store, union(known, live), fill, func(r *store.Record, _ *store.Revision) (verdict, error) {
		v, last := verdict{id: r.ID}, r.Revision(r.Imported)
		if r.File == c.name && last != nil {
			v.texts = append(v.texts, strings.Clone(last.Text))
		}
		for _, copy := range r.Copies {
			if copy.File == c.name {
				last = r.Revision(copy.Seq)
				v.texts = append(v.texts, strings.Clone(last.Text))
			}
		}
		if slices.ContainsFunc(layers.Successors(r, last), func(rev *store.Revision) bool { return c.has(r.TreeOf(rev)) }) {
			v.status = superseded
		} else if layers.Untouched(r, layers.Auto) {
			v.status = proposed
		}
		return v, nil
	}, func(v verdict) error { verdicts[v.id] = v; return nil })
	for _, s := range known {
		least := superseded
		for _, part := range x.now(s.ID) {
			least = min(least, verdicts[part.ID].status)
		}
		for _, text := range verdicts[s.ID].texts {
			if other, twice := c.texts[text]; !twice || least < other {
				c.texts[text] = least
			}
		}
	}
	return err
}
