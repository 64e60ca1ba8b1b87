package editor

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"rehang/conllu"
	"rehang/editor/advice"
	"rehang/internal/files"
	"rehang/internal/match"
	"rehang/internal/report"
	"rehang/treebank"
)

// A rescuer keeps the work that a person could not save, and finds it again.
// It writes two files: the sentences as CoNLL-U, for people, and beside them
// what is needed to put the work back, under a name that says whose it is.
type rescuer struct {
	dirs  []string // in the order to try them: one may be on a disk with room
	owner string   // stands for the corpus, the person and the layer
}

// A rescue is the second of those files.
type rescue struct {
	Sentences []unsaved
	path      string
}

// unsaved is the work on one sentence.
type unsaved struct {
	ID         treebank.ID
	Base, Mine string // as CoNLL-U; Mine is empty if there are only notes
	Finished   bool
	Notes      []treebank.Note
}

func (s *Session) rescuer() rescuer {
	dir, _ := filepath.Abs(s.RescueDir)
	home, _ := os.UserHomeDir()
	owner := sha256.Sum256(fmt.Appendf(nil, "%q %q %t", dir, s.Name, s.Role == Adjudicating))
	return rescuer{slices.Compact([]string{dir, cmp.Or(home, os.TempDir()), os.TempDir()}), fmt.Sprintf(".%x.json", owner[:8])}
}

// readable returns the path of the CoNLL-U file that goes with a rescue's.
func (r rescuer) readable(path string) string { return strings.TrimSuffix(path, r.owner) + ".conllu" }

// keep writes the work of the jobs that are left undone, and returns an error that says where.
func (r rescuer) keep(jobs []job, cause error) error {
	var work rescue
	var sentences []*conllu.Sentence
	for _, j := range jobs {
		if j.change == nil && j.note == nil {
			continue
		}
		at := slices.IndexFunc(work.Sentences, func(u unsaved) bool { return u.ID == j.id })
		if at < 0 {
			at, work.Sentences, sentences = len(sentences), append(work.Sentences, unsaved{ID: j.id, Base: j.before.String()}), append(sentences, j.before)
		}
		if u := &work.Sentences[at]; j.change != nil {
			u.Mine, u.Finished, sentences[at] = j.change.Sentence.String(), j.change.Finished, j.change.Sentence
		} else {
			u.Notes = append(u.Notes, *j.note)
		}
	}
	if len(sentences) == 0 {
		return nil
	}
	var text strings.Builder
	for i, u := range work.Sentences {
		for _, n := range u.Notes {
			text.WriteString("# unsaved_note = " + n.Text + "\n")
		}
		text.WriteString(sentences[i].String())
	}
	name := "unsaved-" + time.Now().Format("20060102-150405.000000") + r.owner
	var failure error
	for _, dir := range r.dirs {
		path := filepath.Join(dir, name)
		err := files.WriteMode(r.readable(path), 0o600, func(w io.Writer) error { _, err := io.WriteString(w, text.String()); return err })
		if err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		offered := ", and you will be offered them next time"
		if files.WriteMode(path, 0o600, func(w io.Writer) error { return json.NewEncoder(w).Encode(work) }) != nil {
			offered = ""
		}
		return fmt.Errorf("%s: this file holds the edits that could not be saved%s: %w", r.readable(path), offered, cause)
	}
	return fmt.Errorf("some edits could not be saved (%w), nor kept in a file (%w); here they are, with two spaces for each tab:\n\n%s",
		cause, failure, strings.ReplaceAll(text.String(), "\t", "  "))
}

// find returns the person's rescues, the oldest in each folder first. One that
// cannot be read is passed over, and so is one that someone else could have left in the temporary folder.
func (r rescuer) find() (found []rescue) {
	for _, dir := range r.dirs {
		names, _ := fs.Glob(os.DirFS(dir), "unsaved-*"+r.owner)
		for _, name := range names {
			work := rescue{path: filepath.Join(dir, name)}
			if info, err := os.Lstat(work.path); err != nil || dir == os.TempDir() && runtime.GOOS != "windows" && info.Mode() != 0o600 {
				continue
			}
			data, err := os.ReadFile(work.path)
			seen := slices.ContainsFunc(found, func(other rescue) bool { return other.path == work.path })
			if err == nil && !seen && json.Unmarshal(data, &work) == nil {
				found = append(found, work)
			}
		}
	}
	return found
}

// locate returns the work as an edit of the sentence that it was done on, or false if that is not here.
// A project's IDs last; in files a sentence may have moved, or the files may be others.
func (u unsaved) locate(index *advice.Index, inFiles bool) (edit, bool) {
	base, baseErr := conllu.Parse(u.Base)
	mine, mineErr := conllu.Parse(cmp.Or(u.Mine, u.Base))
	if baseErr != nil || mineErr != nil {
		return edit{}, false
	}
	e := edit{u.ID, base, mine, u.Finished}
	if !inFiles {
		return e, true
	}
	for _, e.id = range []treebank.ID{u.ID, index.Named(base.ID())} {
		if now := index.Peek(e.id); now != nil && now.ID() == base.ID() && match.LargelySame(match.Spelling(now), match.Spelling(base)) {
			return e, true
		}
	}
	return edit{}, false
}

// findRescued, in the background, looks for work on this corpus that an earlier sitting could not save.
func (s *Session) findRescued() []rescue {
	return slices.DeleteFunc(s.rescuer().find(), func(r rescue) bool {
		return !slices.ContainsFunc(r.Sentences, func(u unsaved) bool { _, here := u.locate(s.Searcher.Index, s.Files); return here })
	})
}

// Rescued returns the number of sentences with work that an earlier sitting could
// not save. It stays on offer until PutBack or Decline is called.
func (s *Session) Rescued() (sentences int) {
	for _, r := range s.rescued {
		sentences += len(r.Sentences)
	}
	return sentences
}

// Decline ends the offer for good. The CoNLL-U files stay.
func (s *Session) Decline() {
	var paths []string
	var errs []error
	for _, r := range s.rescued {
		paths, errs = append(paths, s.rescuer().readable(r.path)), append(errs, os.Remove(r.path))
	}
	s.rescued = nil
	s.Say("Those edits will not be offered again. They are still in %s.", strings.Join(paths, " and "))
	s.Fail(errors.Join(errs...))
}

// PutBack merges the rescued work with the sentences as they now are, and visits them.
// A rescue's files are removed once all of it is saved.
func (s *Session) PutBack() {
	rescuer, rescued := s.rescuer(), s.rescued
	s.rescued = nil
	var hits []treebank.Hit
	var failures []error
	clashes := 0
	for _, r := range rescued {
		var left []unsaved
		for _, u := range r.Sentences {
			s.Saver.await(func() (func(), error) {
				id, n, err := s.putBack(&u)
				clashes += n
				switch {
				case errors.Is(err, treebank.ErrBusy):
					return nil, err
				case err != nil:
					left, failures = append(left, u), append(failures, fmt.Errorf("%s still holds work that could not be put back: %w", rescuer.readable(r.path), err))
				default:
					hits = append(hits, treebank.Hit{ID: id})
				}
				return func() {}, nil
			})
		}
		s.Saver.await(func() (func(), error) {
			if len(left) == 0 {
				return func() {}, errors.Join(os.Remove(r.path), os.Remove(rescuer.readable(r.path)))
			}
			return func() {}, files.WriteMode(r.path, 0o600, func(w io.Writer) error { return json.NewEncoder(w).Encode(rescue{Sentences: left}) })
		})
	}
	s.Saver.await(func() (func(), error) {
		if len(hits) == 0 {
			return func() {}, cmp.Or(failures...)
		}
		return func() {
			s.startWalk("edits put back", hits, 0, func() {
				s.Say("Your work on %s is back.%s", report.Count(len(hits), "sentence"), clashNotice(clashes))
				s.Fail(cmp.Or(failures...))
			})
		}, nil
	})
}

// putBack, on the worker, saves the work on one sentence. What is saved is taken out of u.
func (s *Session) putBack(u *unsaved) (id treebank.ID, clashes int, err error) {
	e, here := u.locate(s.Searcher.Index, s.Files)
	if !here {
		return 0, 0, errors.New("its sentence is not in these files")
	}
	if u.Mine != "" {
		if clashes, err = s.merge(e, "put back after it could not be saved"); err != nil {
			return 0, 0, err
		}
		u.Mine = ""
	}
	for ; len(u.Notes) > 0; u.Notes = u.Notes[1:] {
		if err := s.corpus.Note(e.id, u.Notes[0]); err != nil {
			return 0, clashes, err
		}
	}
	return e.id, clashes, nil
}
