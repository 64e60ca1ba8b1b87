package exchange

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"rehang/campaign"
	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/match"
	"rehang/parser"
	"rehang/store"
	"rehang/treebank"
)

// Options says how to take files in.
type Options struct {
	Author string
	From   files.Format // if not that of each file's extension
	Lines  bool         // plain text has a sentence a line

	// As names the annotator whose work the trees are, and Gold makes them gold.
	// Either way they are matched to the project's sentences. With neither, a
	// file goes to the layer that it went to before, and a new one to auto.
	As    string
	Gold  bool
	Add   bool // add those that match none
	Force bool // replace work that may be newer

	Rewrites Rewrites

	// Model, if set, returns the model for a plain text, or nil, and its version.
	Model    func(sample func(n int) ([]*conllu.Sentence, error)) (*parser.Model, string, error)
	Progress func(sentences int)
}

func (o Options) layer() string {
	if o.Gold {
		return layers.Gold
	}
	return cmp.Or(o.As, layers.Auto)
}

// Import takes in the files, all of them or, after an error, none.
func Import(ctx context.Context, p *campaign.Project, paths []string, opts Options) (*Result, error) {
	steps, err := p.Steps()
	if err != nil {
		return nil, err
	}
	texts, err := newTempFile(p.PrivateDir())
	if err != nil {
		return nil, err
	}
	defer texts.close()
	im := &importer{p: p, opts: opts, result: new(Result)}
	r := &reader{p: p, opts: opts, result: im.result, sources: sourcesOf(steps), texts: texts}
	all, err := r.readAll(ctx, paths)
	if err != nil {
		return nil, err
	}
	im.step = &store.Step{Name: stepName(all, opts), Author: opts.Author}
	if err := p.TakeIn(ctx, im.step, func(in *campaign.Intake) error { return im.plan(ctx, in, all) }); err != nil {
		return nil, err
	}
	im.report()
	return im.result, nil
}

func stepName(all []*file, opts Options) string {
	words := []string{"import"}
	if opts.Gold {
		words = append(words, "--gold")
	} else if opts.As != "" {
		words = append(words, "--as", opts.As)
	}
	for _, f := range all[:min(len(all), 3)] {
		words = append(words, f.name)
	}
	if len(all) > 3 {
		words = append(words, fmt.Sprintf("and %d more", len(all)-3))
	}
	return strings.Join(words, " ")
}

// An importer is the state of one import.
type importer struct {
	p      *campaign.Project
	opts   Options
	result *Result
	step   *store.Step

	in      *campaign.Intake
	index   *index
	sources sources
	notes   map[store.ID][]treebank.Note // if any file has flags
	files   []*file                      // those that are not in already
	renamed int                          // how many of the others have a new name
	gone    map[store.ID]*departure
	paired  map[store.ID]bool // the sentences that some file owns now
}

// A departure is a sentence that its file no longer has.
type departure struct {
	sentence store.Packed
	file     *file
	replaced bool // by another text altogether
	removed  bool // from the project too
}

func (im *importer) plan(ctx context.Context, in *campaign.Intake, all []*file) (err error) {
	im.in, im.index, im.sources, im.gone = in, newIndex(in.Sentences), sourcesOf(in.Steps), map[store.ID]*departure{}
	for _, f := range all {
		if im.isKnown(f) {
			im.result.Already = append(im.result.Already, f.name)
		} else {
			im.files = append(im.files, f)
		}
	}
	im.renamed = len(im.step.Files)
	known, err := im.index.knownTo(ctx, im.p, im.files)
	if err != nil {
		return err
	}
	var work []*file // that may be of sentences from elsewhere
	for i, f := range im.files {
		if err := im.pairKnown(f, &known[i]); err != nil {
			return err
		}
		if f.Layer != layers.Auto && (known[i].own == 0 || known[i].own < len(known[i].sentences)) {
			work = append(work, f)
		}
	}
	if err := im.pairWork(ctx, work); err != nil {
		return err
	}
	if err := im.pairMoved(ctx); err != nil {
		return err
	}
	im.nameNew()
	for _, f := range im.files {
		if err := im.date(ctx, f); err != nil {
			return err
		}
	}
	return im.carryOut(ctx, known)
}

// isKnown reports whether the project has a file just as it is. If it had it
// under another name, it plans to follow it.
func (im *importer) isKnown(f *file) bool {
	plain := im.opts.layer() == layers.Auto
	was, seen := im.sources.primary[f.Path]
	f.primary = !seen || was.Layer == f.Layer || plain
	if seen {
		return plain && was.Hash == f.Hash && !was.Partial
	}
	for _, was := range im.sources.byHash[f.Hash] {
		if _, err := os.Stat(im.p.Path(was.Path)); !plain || was.Path != "" && f.Path != "" && err == nil {
			continue
		}
		if f.Path != "" {
			im.step.Files = append(im.step.Files, store.File{Path: f.Path, Hash: f.Hash, Layer: was.Layer, Partial: was.Partial, Standard: was.Standard})
			im.rename(was, f.Path)
		}
		return true
	}
	return false
}

// rename makes a source's sentences those of another path.
func (im *importer) rename(was source, path string) {
	for _, s := range slices.Concat(im.index.own[was.Path], im.index.copies[was.Path]).All() {
		if was.Path == "" && (s.Step != was.step || s.Retired) { // all from standard input have the same path
			continue
		}
		im.in.Edit(s.ID, func(r *store.Record) (bool, error) {
			if r.File == was.Path {
				r.File = path
			}
			for i, c := range r.Copies {
				if c.File == was.Path {
					r.Copies[i].File = path
				}
			}
			return true, nil
		})
	}
}

// pairKnown pairs a file's sentences by their stamps, or with those that it had.
// If it is now another text altogether, it leaves no candidates.
func (im *importer) pairKnown(f *file, known *candidates) error {
	if slices.ContainsFunc(f.sentences, func(s *sentence) bool { return len(im.index.stamped(s, im.in.Identity)) > 0 }) && known.own == 0 {
		im.index.pairByStamps(f, *known, im.in.Identity)
		*known = candidates{}
		return nil
	}
	if len(known.sentences) == 0 {
		return nil
	}
	partner := match.Edited(keysOf(f.sentences), known.keys)
	im.index.pairUp(f.sentences, *known, partner)
	paired, has := 0, map[store.ID]bool{}
	for _, s := range f.sentences {
		if s.pair == nil {
			continue
		}
		if paired++; s.pair.recutAtWill() {
			s.pair = nil
			continue
		}
		for _, k := range s.pair.known {
			has[k.ID] = true
		}
	}
	replaced := paired == 0 || 4*paired < min(len(f.sentences), len(known.keys))
	for j, s := range known.sentences {
		switch {
		case has[s.ID] && !replaced:
		case j < known.own:
			im.gone[s.ID] = &departure{sentence: s, file: f, replaced: replaced}
		default:
			to := link{f.Path, f.Layer}
			im.in.Edit(s.ID, func(r *store.Record) (bool, error) { setLastRead(&r.Sentence, to, false, 0); return true, nil })
		}
	}
	if replaced {
		for _, s := range f.sentences {
			s.pair = nil
		}
		if f.Layer != severalLayers {
			f.Layer = im.opts.layer()
		}
		*known = candidates{}
	} else if f.format != files.CoNLLU {
		keepIDs(f.sentences, partner, known.sentences)
	}
	return nil
}

// pairWork pairs what is left of some files of work with the project's other sentences.
func (im *importer) pairWork(ctx context.Context, work []*file) (err error) {
	loose, taken := map[string][]*sentence{}, map[string]map[store.ID]bool{}
	for _, f := range work {
		if taken[f.Layer] == nil {
			taken[f.Layer] = map[store.ID]bool{}
		}
		for _, s := range f.sentences {
			if s.pair == nil {
				loose[f.Layer] = append(loose[f.Layer], s)
				continue
			}
			for _, k := range s.pair.known {
				for _, l := range im.index.now(k.ID) {
					taken[f.Layer][l.ID] = true
				}
			}
		}
	}
	all := candidates{sentences: im.index.live}
	if len(loose) == 0 || len(all.sentences) == 0 {
		return nil
	}
	all.keys, err = keys(ctx, im.p, all.sentences, layers.Proposal)
	for layer, sentences := range loose {
		if err == nil {
			im.index.pairLoose(sentences, all, im.in.Identity, taken[layer])
		}
	}
	return err
}

// pairMoved looks for the sentences that are new to their CoNLL-U files among those
// that have left one, now or earlier: by sent_id, and largely the same text.
func (im *importer) pairMoved(ctx context.Context) error {
	gone := slices.Clone(im.index.left)
	for _, d := range im.gone {
		if !d.sentence.Retired {
			gone = append(gone, d.sentence)
		}
	}
	gone.Sort()
	found, err := keys(ctx, im.p, gone, func(r *store.Record) *store.Revision { return r.Revision(max(r.Imported, r.Left)) })
	if err != nil || len(gone) == 0 {
		return err
	}
	free := match.NewNamesakes(found, func(int) bool { return true })
	for _, f := range im.files {
		for _, s := range f.sentences {
			if s.pair != nil || !f.owns() || f.format != files.CoNLLU || f.Path == "" {
				continue
			}
			if j := free.Take(s.Key); j >= 0 {
				s.pair = &pair{sentences: []*sentence{s}, known: gone[j : j+1], own: true, moved: true}
				delete(im.gone, gone[j].ID)
			}
		}
	}
	return nil
}

// owns reports whether the sentences that a file adds will belong to it.
func (f *file) owns() bool {
	return f.Layer == layers.Auto || f.primary && f.Path != "" && f.Layer != severalLayers
}

// carryOut plans every change, once the sentences are paired.
func (im *importer) carryOut(ctx context.Context, known []candidates) (err error) {
	pl := newPlacer(im.index.live)
	var added []*sentence
	var atEnd []slot
	pairs := im.listPairs()
	for i, f := range im.files {
		adds := f.Layer == layers.Auto || im.opts.Add || len(im.index.live) == 0 || known[i].own > 0 ||
			f.Layer == severalLayers && im.opts.layer() == layers.Auto
		for _, s := range f.sentences {
			if s.columns != "" {
				im.in.AllowExtraColumns()
			}
			if s.offline != nil && s.offline.notes != nil && im.notes == nil {
				if im.notes, err = im.p.Notes(); err != nil {
					return err
				}
			}
			switch {
			case s.pair != nil || s.outcome.Refusal != "":
			case adds:
				added = append(added, s)
			default:
				s.outcome.Refusal = unmatched
			}
		}
		if slots := pl.slotsOf(f); known[i].own > 0 {
			pl.arrange(slots, im.index.own[f.Path], im.paired)
		} else {
			atEnd = append(atEnd, slots...)
		}
	}
	im.planPairs(pairs, pl)
	pl.placeAtEnd(atEnd)
	for _, d := range im.gone {
		im.planDeparture(d)
	}
	for id, order := range pl.orders {
		im.in.Edit(id, func(r *store.Record) (moved bool, _ error) {
			moved, r.Order = r.Order != *order, *order
			return moved, nil
		})
	}
	if err := im.in.Stage(ctx); err != nil {
		return err
	}
	im.in.BeforeCommit = im.recordFiles
	im.recordFiles()
	return im.in.Add(ctx, len(added), func(i int) (*store.Record, error) { return im.newRecord(added[i]) })
}

const unmatched = "it is not in the project"

// listPairs returns the pairs of all the files.
func (im *importer) listPairs() (pairs []*pair) {
	for _, f := range im.files {
		pairs = append(pairs, im.index.pairsOf(f)...)
	}
	im.paired = map[store.ID]bool{}
	for _, p := range pairs {
		for i := 0; p.own && i < len(p.live); i++ {
			im.paired[p.live[i].ID] = true
		}
	}
	return pairs
}

// planDeparture removes a sentence that its file no longer has, unless anyone has
// done anything to it.
func (im *importer) planDeparture(d *departure) {
	leave := func(r *store.Record) (bool, error) {
		switch {
		case r.Retired:
			r.File = ""
		case d.replaced:
			r.File, r.Imported, r.Left = "", 0, r.Imported
		case layers.Untouched(r, d.file.Layer):
			r.Imported, r.Retired, d.removed = 0, true, true
		default:
			r.Imported, r.Left, d.removed = 0, max(r.Imported, r.Left), false
		}
		return true, nil
	}
	im.in.Edit(d.sentence.ID, leave)
	for _, part := range im.index.now(d.sentence.ID) {
		if part.ID != d.sentence.ID && !im.paired[part.ID] {
			im.in.Edit(part.ID, leave)
		}
	}
}

// recordFiles puts the files in the step, but for those that tell nothing new.
func (im *importer) recordFiles() {
	im.step.Files, im.step.Work = im.step.Files[:im.renamed], nil
	for _, f := range im.files {
		f.Partial = false
		for _, s := range f.sentences {
			f.Partial = f.Partial || s.outcome.Refusal != "" || s.pair != nil && (!s.pair.own || s.pair.apart) || s.pair == nil && !f.owns()
		}
		changed := slices.ContainsFunc(f.sentences, func(s *sentence) bool { return s.outcome.Changed || s.outcome.Refusal == "" && s.offline == nil })
		switch {
		case !changed && im.sources.primary[f.Path].Hash == "" && f.Layer != layers.Auto:
		case f.primary:
			if im.sources.primary[f.Path].File != f.File {
				im.step.Files = append(im.step.Files, f.File)
			}
		case im.sources.others[link{f.Path, f.Layer}].File != f.File:
			im.step.Work = append(im.step.Work, f.File)
		}
	}
}
