package campaign

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"rehang/agreement"
	"rehang/corpus/rewrite"
	"rehang/store"
	"rehang/treebank"
)

// A delivering adds trees to an annotator's layer, or to the gold.
type delivering struct {
	*bulk
	opts       ImportOptions
	result     *Imported
	deliveries []delivery
	outdated   map[*input]conversion // the inputs that are in the project's old scheme
}

// A conversion is a change of scheme that the project has made.
type conversion struct {
	rules *rewrite.Rules
	step  int
}

// A delivery is a tree that comes in as someone's work, or as gold.
type delivery struct {
	*arrival
	refusal  string // why it was left alone
	updated  bool
	replaced bool // finished work that was there
}

func (w *delivering) layer() string {
	if w.opts.Gold {
		return goldLayer
	}
	return w.opts.As
}

func (w *delivering) deliverAll(ctx context.Context, step *store.Step, inputs []*input) error {
	w.outdated = map[*input]conversion{}
	for _, in := range inputs {
		if rules, step, err := w.p.oldSchemeRules(ctx, in); err != nil {
			return err
		} else if rules != nil {
			w.outdated[in], w.result.Converted = conversion{rules, step}, rules.Name
		}
		w.deliveries = slices.Grow(w.deliveries, len(in.arrivals))
		for _, a := range in.arrivals {
			w.deliveries = append(w.deliveries, delivery{arrival: a})
		}
	}
	matched, bySentence, err := w.address(ctx)
	if err != nil {
		return err
	}
	err = w.change(ctx, matched, each(ctx, func(r *store.Record) (bool, error) { return w.deliver(r, bySentence[r.ID]) }))
	if err != nil {
		return err
	}
	var added []*arrival
	for _, d := range w.deliveries {
		if d.to == 0 {
			added = append(added, d.arrival)
		}
	}
	if len(added) > 0 && !w.opts.Add && len(w.Sentences) > 0 {
		return w.listUnmatched(added)
	}
	for _, in := range inputs {
		step.Work = append(step.Work, in.File)
	}
	for i, order := range w.atEnd(len(added)) {
		added[i].order = order
	}
	w.result.Added = tallyOf(added)
	return add(ctx, w.bulk, added, w.newRecord)
}

func (w *delivering) listUnmatched(arrivals []*arrival) error {
	for _, a := range arrivals {
		tree, err := a.tree()
		if err != nil {
			return err
		}
		w.result.Unmatched = append(w.result.Unmatched, a.warning(fmt.Sprintf("%.60q is not in the project", tree.Text())))
	}
	return nil
}

// address finds the sentence that each delivery is of: by its stamp, or else by
// matching. It returns those that are to get one, and which.
func (w *delivering) address(ctx context.Context) (store.Sentences, map[treebank.ID]*delivery, error) {
	loose, err := w.followStamps()
	if err != nil {
		return nil, nil, err
	}
	if len(loose) > 0 && len(w.Sentences) > 0 {
		ours, err := w.p.keys(ctx, w.Sentences, latestProposal)
		if err != nil {
			return nil, nil, err
		}
		for i, j := range match(keysOf(loose), ours) {
			if j >= 0 {
				loose[i].to = w.Sentences[j].ID
			}
		}
	}
	bySentence := map[treebank.ID]*delivery{}
	for i := range w.deliveries {
		switch d := &w.deliveries[i]; {
		case d.to == 0 || d.refusal != "":
		case bySentence[d.to] != nil:
			d.refusal = fmt.Sprintf("it is also at line %d", bySentence[d.to].line)
		default:
			bySentence[d.to] = d
		}
	}
	return slices.DeleteFunc(slices.Clone(w.Sentences), func(s store.Packed) bool { return bySentence[s.ID] == nil }), bySentence, nil
}

// followStamps addresses the deliveries that have this project's stamp, and returns the rest.
func (w *delivering) followStamps() (loose []*arrival, _ error) {
	identity, err := w.p.mark(identityMark)
	retired := make(map[treebank.ID]bool, len(w.Sentences))
	for _, s := range slices.Concat(w.Sentences, w.Retired) {
		retired[s.ID] = s.Retired
	}
	for i := range w.deliveries {
		d := &w.deliveries[i]
		if d.stamp == nil {
			loose = append(loose, d.arrival)
		} else if gone, known := retired[d.stamp.sentence]; !known || d.stamp.project != identity {
			d.stamp.revision = 0 // of another project, where it means something else
			loose = append(loose, d.arrival)
		} else if d.to = d.stamp.sentence; gone {
			d.refusal = "it has been split, joined or withdrawn since it was exported"
		}
	}
	return loose, err
}

// revision returns a delivered tree, in the project's present scheme, with the
// arcs that had to be guessed for that.
func (w *delivering) revision(a *arrival) (rev *store.Revision, guessed []int, err error) {
	if rev, err = a.revision(); err != nil {
		return nil, nil, err
	}
	rev.Summary, rev.Finished = "imported from "+rev.Source, a.isTree
	if !w.opts.Gold {
		rev.Author = w.opts.As
	}
	if old, ok := w.outdated[a.in]; ok {
		tree, err := rev.Tree()
		if err == nil {
			guessed, err = old.rules.Apply(tree)
		}
		if err != nil {
			return nil, nil, errors.New(a.warning(err.Error()).String())
		}
		rev.SetTree(tree)
		rev.Finished = tree.CheckTree() == nil
	}
	return rev, guessed, nil
}

// newRecord returns a new sentence with the delivered tree in its layer. Its
// auto layer is bare, or whoever annotated it next would start from the answer.
func (w *delivering) newRecord(a *arrival) (*store.Record, error) {
	rev, guessed, err := w.revision(a)
	if err != nil {
		return nil, err
	}
	if w.opts.Gold && !rev.Finished {
		return a.newRecord(rev), nil
	}
	bare, err := rev.Tree()
	if err != nil {
		return nil, err
	}
	w.p.strip(bare)
	auto := w.p.revision(bare, w.opts.Author, treebank.Bulk, "")
	auto.Source, auto.Penn = rev.Source, rev.Penn
	r := a.newRecord(auto)
	r.File = "" // the file is someone's work, and not a source to merge with
	w.advance(r, rev, guessed)
	return r, nil
}

func (w *delivering) advance(r *store.Record, rev *store.Revision, guessed []int) {
	rev.Version, rev.Penn, rev.Rules = "", "", nil // those explain a proposal
	if advance(r, w.layer(), proposal(r, w.layer()), rev); len(guessed) > 0 {
		r.Guessed = guessed
	}
}

// deliver adds a delivered tree to its sentence, unless it says nothing new or
// there is a reason not to.
func (w *delivering) deliver(r *store.Record, d *delivery) (bool, error) {
	*d = delivery{arrival: d.arrival}
	rev, guessed, err := w.revision(d.arrival)
	if err != nil {
		return false, err
	}
	own := r.Layer(w.layer())
	switch now := r.Revision(own.Latest); {
	case w.opts.Gold && !rev.Finished:
		d.refusal = "it is not a tree, and cannot be gold"
		return false, nil
	case d.stamp != nil && d.stamp.untouched && (d.stamp.state != stateNames[treebank.Finished] || now != nil && now.Finished):
		return false, nil // not looked at, or only a copy of what was finished here
	case now != nil && now.Text == rev.Text && now.Finished == rev.Finished && (!w.opts.Gold || !r.Disputed):
		return false, nil
	}
	if refusal := w.mayBeOlder(r, d); refusal != "" && !w.opts.Force {
		d.refusal = refusal + "; --force takes it all the same"
		return false, nil
	}
	w.advance(r, rev, guessed)
	d.updated, d.replaced = true, own.Finished != 0 && !d.stamp.ours()
	return true, nil
}

// mayBeOlder says why a delivery should not replace what its layer has, or returns "".
func (w *delivering) mayBeOlder(r *store.Record, d *delivery) string {
	now := r.Revision(r.Layer(w.layer()).Latest)
	if !d.stamp.ours() || d.stamp.name != w.layer() {
		if now != nil && now.Source == "" {
			return now.Author + " edited it here, which may be newer"
		}
		return ""
	}
	begun := now != nil
	if !begun {
		now = r.Revision(proposal(r, w.layer()))
	}
	here, converted := r.TreeOf(now), w.outdated[d.in].step
	switch text := agreement.KeyOf(here).Tokens; {
	case !largelySame(d.Tokens, text) || !aboutAsLong(d.Tokens, text):
		return fmt.Sprintf("its text is not that of the sentence that its stamp names, %.60q", here.Text())
	case now.Seq == d.stamp.revision,
		!begun && now.Kind == treebank.Parsed,
		converted != 0 && now.Step == converted && now.Parent == d.stamp.revision:
		return ""
	}
	return "it has changed here since it was exported"
}

// report adds the deliveries' outcomes to the result, once they are final.
func (w *delivering) report() {
	for _, d := range w.deliveries {
		switch {
		case d.refusal != "":
			w.result.LeftAlone = append(w.result.LeftAlone, d.warning(d.refusal))
		case d.updated:
			if w.result.Updated++; d.replaced {
				w.result.Replaced++
			}
		case d.to != 0:
			w.result.Unchanged++
		}
	}
}
