package campaign

import (
	"path"
	"slices"

	"rehang/campaign/layers"
	"rehang/store"
)

// An oldSource is a file that format 1 took in as gold or as someone's work. It
// noted the file in the step, but not which sentences had come from it.
type oldSource struct {
	file    store.File
	steps   []int       // that read it
	last    *store.Step // of those
	primary bool        // it never went to the auto layer
	owns    bool        // and the sentences that it added are all still whole
}

// oldSources are those by step, and by the name that their revisions give.
type oldSources map[int]map[string]*oldSource

func findOldSources(steps []*store.Step, retired store.Sentences) oldSources {
	inAuto, recut := map[string]bool{"": true}, map[int]bool{}
	for _, s := range retired.All() {
		recut[s.Step] = true
	}
	for _, step := range steps {
		for _, f := range step.Files {
			inAuto[f.Path] = true
		}
	}
	all, byPath := oldSources{}, map[string]*oldSource{}
	for _, step := range steps {
		all[step.Number] = map[string]*oldSource{}
		for _, f := range step.Work {
			if byPath[f.Path] == nil {
				byPath[f.Path] = &oldSource{primary: !inAuto[f.Path], owns: !inAuto[f.Path]}
			}
			src, name := byPath[f.Path], path.Base(f.Path)
			src.file, src.last, src.steps, src.owns = f, step, append(src.steps, step.Number), src.owns && !recut[step.Number]
			if _, twice := all[step.Number][name]; twice || f.Path == "" {
				src = nil // its revisions cannot be told from another file's
			}
			all[step.Number][name] = src
		}
	}
	return all
}

// link notes in a sentence, which has its whole history, what each file last had of it.
func (all oldSources) link(r *store.Record) {
	for _, seq := range r.History {
		rev := r.Revision(seq)
		src := all[rev.Step][rev.Source]
		if src == nil || rev.Layer == layers.Auto || src.file.Layer != "" && src.file.Layer != rev.Layer {
			continue
		}
		src.file.Layer = rev.Layer
		if src.owns && slices.Contains(src.steps, r.Step) {
			r.File, r.Imported = src.file.Path, seq
			continue
		}
		r.Copies = slices.DeleteFunc(r.Copies, func(c store.Copy) bool { return c.File == src.file.Path })
		r.Copies = append(r.Copies, store.Copy{File: src.file.Path, Layer: rev.Layer, Seq: seq})
	}
}

// record makes sources of the files, in the steps that last read them.
func (all oldSources) record(tx *store.Tx, steps []*store.Step) error {
	for _, step := range steps {
		for _, f := range step.Work {
			if src := all[step.Number][path.Base(f.Path)]; src != nil && src.last == step && src.primary && src.file.Layer != "" {
				src.file.Partial = true // it may have had sentences that changed nothing, or were left out
				step.Files = append(step.Files, src.file)
			}
		}
		if len(step.Work) > 0 {
			if err := tx.AmendStep(step); err != nil {
				return err
			}
		}
	}
	return nil
}
