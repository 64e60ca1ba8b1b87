// Package publish prepares a project's gold as a Universal Dependencies repository.
//
// A sentence never changes its part. The store remembers the part of each sentence that has
// been released, under its identity, so that holds whatever becomes of its words, its sent_id
// or the folder. The store also has a digest of each text that was written, which tells
// what a release left in a file from what a person has changed there since.
package publish

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"rehang/campaign"
	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/corpus/release"
	"rehang/corpus/scheme"
	"rehang/internal/parallel"
	"rehang/store"
	"rehang/treebank"
)

// Options say how a release is made.
type Options struct {
	Name    string // of the treebank, such as cy_ccg; "" to find it out
	Resplit bool   // forget the parts of earlier releases, but not those of imported files
}

// A Release is what is to be written, and what there is to say about it. Nothing has been written yet.
type Release struct {
	Files     []File // the three parts, some of which may be empty
	Papers    []release.Paper
	Obstacles []string // what UD would refuse
	Remarks   []string // what is worth a look

	p       *campaign.Project
	repo    *release.Repository
	all     []*sentence // in corpus order, retired ones too
	live    []release.Sentence
	ids     []store.ID      // of live
	written map[uint64]bool // the digests of all that releases have written
	resplit bool
}

// A File is one part.
type File struct {
	Path      string
	Part      release.Part
	Sentences []*conllu.Sentence
	Words     int
	New       int // how many of the sentences had no part before

	ids []store.ID
}

// A sentence is one of the project's, with its gold or else its latest tree.
type sentence struct {
	store.Sentence
	tree *conllu.Sentence
	part release.Part
}

// Prepare works out the release of a project's gold into a folder.
func Prepare(ctx context.Context, p *campaign.Project, dir string, opts Options) (*Release, error) {
	if p.Scheme.Base != scheme.UD {
		return nil, fmt.Errorf("a release is of Universal Dependencies, and this project's scheme is %s; 'rehang rewrite' can convert it, and 'rehang export gold --split' writes any", p.Scheme.Name)
	}
	repo, err := release.Open(dir)
	if err != nil {
		return nil, err
	}
	r := &Release{p: p, repo: repo, resplit: opts.Resplit}
	if err := r.read(ctx); err != nil {
		return nil, err
	}
	var sources []string
	for _, s := range r.all {
		sources = append(sources, s.File)
	}
	if err := repo.Christen(opts.Name, p.Scheme.Language, slices.Compact(sources)); err != nil {
		return nil, err
	}
	if err := r.recall(); err != nil {
		return nil, err
	}
	r.gather()
	if !slices.ContainsFunc(r.live, func(s release.Sentence) bool { return s.Gold }) {
		return nil, errors.New("there is no gold to release yet")
	}
	r.split()
	return r, r.inspect(ctx)
}

func (r *Release) read(ctx context.Context) error {
	all, err := r.p.Sentences()
	if err != nil {
		return err
	}
	best := func(rec *store.Record) *store.Revision { return cmp.Or(layers.GoldOf(rec), layers.Latest(rec)) }
	trees, err := stream.GatherChosen(ctx, r.p.Store, all, best, (*store.Record).TreeOf)
	for i, tree := range trees {
		r.all = append(r.all, &sentence{Sentence: *all[i].Unpack(), tree: standard(tree)})
	}
	return err
}

// standard leaves a tree only the ten columns of CoNLL-U.
func standard(s *conllu.Sentence) *conllu.Sentence {
	if s.Columns.String() != (*conllu.Columns)(nil).String() { // some treebanks declare just those
		s.Columns = nil
		s.DeleteMeta("global.columns")
		for _, w := range s.Rows() {
			w.Extra = nil
		}
	}
	return s
}

// split gives the new sentences their parts, and fills the files.
func (r *Release) split() {
	before := slices.Clone(r.live)
	if cut := release.Split(r.live); cut != nil {
		r.remark("UD's sizes could be met only by cutting a document between two parts: %s.", some(cut))
	}
	for _, part := range release.Parts {
		f := File{Path: r.repo.Path(part), Part: part}
		excerpt := treebank.Reopen(stream.AppendTo(&f.Sentences))
		for i, s := range r.live {
			if !s.Gold || s.Part != part {
				_ = excerpt.Skip(s.File, s.Sentence) // appending never fails
				continue
			}
			kept := *s.Sentence // which is to get comments of its own
			_ = excerpt.Keep(s.File, &kept, &kept)
			f.Words, f.ids = f.Words+len(s.Words), append(f.ids, r.ids[i])
			if before[i].Part == "" {
				f.New++
			}
		}
		_ = excerpt.Close()
		r.Files = append(r.Files, f)
	}
}

func digest(s *conllu.Sentence) uint64 {
	sum := sha256.Sum256([]byte(s.String()))
	return binary.BigEndian.Uint64(sum[:])
}

func digests(sentences []*conllu.Sentence) []uint64 {
	all := make([]uint64, len(sentences))
	parallel.For(len(all), parallel.Cores(), func(_, i int) { all[i] = digest(sentences[i]) })
	return all
}

// Wrote reports whether a sentence of a file is just as some release of this project wrote it.
func (r *Release) Wrote(s *conllu.Sentence) bool { return r.written[digest(s)] }

// Record notes each sentence's part and text in the store. It is to be called before the files are written.
func (r *Release) Record() error {
	byID, written := r.byID(), make([][]uint64, len(r.Files))
	for n, f := range r.Files {
		written[n] = digests(f.Sentences)
	}
	return r.p.Store.Update(func(tx *store.Tx) error {
		all, err := tx.Releases()
		if err != nil {
			return err
		}
		for id, was := range all {
			if r.resplit {
				all[id] = store.Release{Digests: was.Digests}
			}
		}
		for n, f := range r.Files {
			for i, id := range f.ids {
				texts := all[id].Digests
				if d := written[n][i]; !slices.Contains(texts, d) {
					texts = append(texts, d)
				}
				all[id] = store.Release{Part: string(f.Part), Digests: texts}
				// Undoing a split or a join brings back what it was made from.
				for _, ancestor := range ancestors(byID, id) {
					all[ancestor.ID] = store.Release{Part: cmp.Or(all[ancestor.ID].Part, string(f.Part)), Digests: all[ancestor.ID].Digests}
				}
			}
		}
		return tx.PutReleases(all)
	})
}
