// Package campaign is a treebank project: its folder, settings and store, who is
// to work on what, and the changes that are made to many sentences at once. Such a
// change is a step (step.go), which nobody sees until it is whole, and which has one undo.
//
// The rest of the workflow is in the packages under it:
//
//	layers     one sentence: its layers, its gold, and who may see what
//	sitting    one person's work in the editor
//	exchange   import, export and write-back, through an [Intake]
//	training   the project's parser
//	reports    agreement, the log, pace, and lists of sentences
package campaign

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/corpus/scheme"
	"rehang/store"
	"rehang/treebank"
)

// What a project's folder holds.
const (
	settingsFile = "rehang.toml"
	storeFile    = "rehang.db"
	modelsDir    = "models"
	backupsDir   = "backups"
)

// The marks that a project keeps in its store.
const (
	identityMark = "identity"       // tells this project's stamps from another's
	columnsMark  = "columns"        // the annotated columns under which the verdicts were reached
	holdsMark    = "holds"          // tells the settings and scheme under which work was held
	plusMark     = "plus"           // set once any CoNLL-U Plus has been imported
	schemeMark   = "scheme"         // the scheme that the trees are in
	formerMark   = "former schemes" // those, a line each, that the settings have named since a step last changed the scheme
	pendingMark  = "pending"        // set until rehang.toml says so too
)

// ErrNoProject means that there is no project in a folder or above it.
var ErrNoProject = errors.New("there is no project here or in any folder above; make one with 'rehang init'")

// A Project is a folder with settings, a store and models. It holds no file
// open. It is safe for concurrent use, but for the calls that change its settings,
// as a change of scheme does: make those on a Project that is not shared.
type Project struct {
	Dir      string
	Settings Settings
	Scheme   *scheme.Scheme
	Upgraded string // where its old store is, if opening it brought it to a newer format

	// Store is for the packages under this one. Commands and screens go through them.
	Store        *store.DB
	now          func() time.Time
	lineage      *lineage
	settingsRead string // the text that Settings came from
	schemeRead   string // and Scheme, if it is not built in
}

// Find returns the folder of the project that dir is in, as git would.
func Find(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, settingsFile)); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return "", ErrNoProject
		}
		dir = filepath.Dir(dir)
	}
}

// Open opens the project that dir is in. It reads no sentence, unless the
// annotated columns have been changed since the project was last open.
func Open(dir string) (*Project, error) {
	dir, err := Find(dir)
	if err != nil {
		return nil, err
	}
	p := &Project{Dir: dir, now: time.Now}
	p.lineage = &lineage{latest: p}
	if err := p.loadSettings(); err != nil {
		return nil, err
	}
	path := p.Path(storeFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is missing; bring it back with 'rehang restore', or start afresh with 'rehang init'", path)
	}
	if p.Store, err = store.Open(path, layers.Index); err == nil && p.Store.Format() < store.Format {
		err = p.upgrade()
	}
	if err != nil {
		return nil, err
	}
	return p, errors.Join(p.followScheme(), p.followColumns(), p.followHolds())
}

// schemeMarks returns the marks with which a step changes the scheme.
func schemeMarks(name string) map[string]string {
	return map[string]string{schemeMark: name, formerMark: "", pendingMark: "yes"}
}

// followScheme keeps the store and rehang.toml in step. After a change of scheme
// or a restore the store leads, so that a crash between the two leaves nothing
// half done. Otherwise the settings do.
func (p *Project) followScheme() error {
	stored, err := p.mark(schemeMark)
	if err != nil {
		return err
	}
	pending, err := p.mark(pendingMark)
	if err != nil || pending == "" && stored == p.Settings.Scheme {
		return err
	}
	if pending != "" && stored != p.Settings.Scheme {
		if err := p.setScheme(stored); err != nil {
			return err
		}
	}
	return p.Store.Update(func(tx *store.Tx) error {
		former, err := tx.Mark(formerMark)
		if pending == "" && stored != "" {
			tx.SetMark(formerMark, former+stored+"\n")
		}
		tx.SetMark(schemeMark, p.Settings.Scheme)
		tx.SetMark(pendingMark, "")
		return err
	})
}

// followStep follows a step that was just made or undone, if it changed the scheme.
// Otherwise the settings that p holds may be older than the store's, and must not lead.
func (p *Project) followStep(step *store.Step) error {
	if step.Scheme == "" {
		return nil
	}
	return p.followScheme()
}

// CheckScheme fails if the trees have been put into another scheme since the project was
// opened. Naming another in the settings, as one does to add a label, changes no tree.
func (p *Project) CheckScheme(tx *store.Tx) error {
	now, err := tx.Mark(schemeMark)
	if err != nil || now == p.Settings.Scheme {
		return err
	}
	former, err := tx.Mark(formerMark)
	if err != nil || slices.Contains(strings.Split(former, "\n"), p.Settings.Scheme) {
		return err
	}
	return fmt.Errorf("the project's scheme is now %s; quit, and open it again", now)
}

// SchemeNames returns the name of the scheme, and those that the settings gave it earlier, as
// before a label was added: no tree has been converted since, and they extend the same one.
func (p *Project) SchemeNames() ([]string, error) {
	former, err := p.mark(formerMark)
	names := []string{p.Settings.Scheme}
	for name := range strings.Lines(former) {
		name = strings.TrimSuffix(name, "\n")
		base := name
		if !scheme.IsBuiltIn(name) {
			sc, unreadable := scheme.Load(p.Path(name))
			if unreadable != nil {
				continue
			}
			base = sc.Base
		}
		if base == p.Scheme.Base {
			names = append(names, name)
		}
	}
	return names, err
}

// followColumns reaches every verdict again if the annotated columns, which
// decide disputes, are not those under which they were reached.
func (p *Project) followColumns() error {
	want := fmt.Sprint(p.Settings.Columns)
	if have, err := p.mark(columnsMark); err != nil || have == want {
		return err
	}
	snap, err := p.Store.Snapshot()
	if err != nil {
		return err
	}
	var overturned []treebank.ID
	compared := snap.Sentences.Where(func(s *store.Sentence) bool { return len(s.Layers) > 2 })
	err = stream.Records(context.Background(), p.Store, compared, func(r *store.Record) (id treebank.ID) {
		if p.Rules().Overturns(r) {
			id = r.ID
		}
		return id
	}, stream.AppendTo(&overturned))
	if err != nil {
		return err
	}
	return p.settleAgain(slices.DeleteFunc(overturned, func(id treebank.ID) bool { return id == 0 }), columnsMark, want)
}

// settleAgain reaches some sentences' verdicts again, and then sets a mark. Should
// it stop half way, whoever opens the project next goes on.
func (p *Project) settleAgain(ids []treebank.ID, mark, value string) error {
	for batch := range slices.Chunk(ids, batchSize) {
		if err := p.Store.Update(func(tx *store.Tx) error { return p.settleAll(tx, batch) }); err != nil {
			return err
		}
	}
	return p.Store.Update(func(tx *store.Tx) error { tx.SetMark(mark, value); return nil })
}

func (p *Project) settleAll(tx *store.Tx, ids []treebank.ID) error {
	for _, id := range ids {
		r, err := tx.Record(id)
		if err == nil && p.Rules().Overturns(r) {
			err = tx.Save(r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Project) mark(name string) (string, error) {
	return store.Get(p.Store, func(tx *store.Tx) (string, error) { return tx.Mark(name) })
}

// Path returns where a name that is relative to the project points.
func (p *Project) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Dir, filepath.FromSlash(name))
}

// relative names a file from dir, the same way however it was spelled.
func relative(dir, path string) string {
	resolve := func(path string) string {
		if abs, err := filepath.Abs(path); err == nil {
			path = abs
		}
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		return path
	}
	if rel, err := filepath.Rel(resolve(dir), resolve(path)); err == nil {
		return filepath.ToSlash(rel)
	}
	return resolve(path)
}

// PrivateDir returns the project's folder for locks and keys.
func (p *Project) PrivateDir() string { return p.Path(store.LockDir) }

// Rules returns the rules for a sentence's layers, under the project's settings.
func (p *Project) Rules() layers.Rules {
	return layers.Rules{Columns: p.Settings.Columns, Scheme: p.Scheme, Approval: p.Settings.Approval}
}
