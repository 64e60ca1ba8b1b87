package exchange

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/match"
	"rehang/store"
	"rehang/treebank"
)

// planPairs plans to take in the sentences that the project has.
func (im *importer) planPairs(pairs []*pair, pl *placer) {
	var last *pair
	for _, p := range pairs {
		first := p.sentences[0]
		if len(p.live) > 0 {
			before, _ := im.index.live.Around(p.live[0].Order)
			first.afterGap = last == nil || last.sentences[0].file != first.file || last.live[len(last.live)-1].Order != before
			last = p
		}
		switch {
		case p.simple():
			im.in.Edit(p.live[0].ID, func(r *store.Record) (bool, error) { return im.update(r, first) })
		case !im.index.whole(p):
			p.refuse("it has been withdrawn here, or joined with a sentence that the file does not have")
		default:
			im.planRecut(p, pl)
		}
	}
}

func (p *pair) refuse(reason string) {
	for _, s := range p.sentences {
		s.outcome = layers.Outcome{Refusal: reason}
	}
}

func (s *sentence) link() link { return link{s.file.Path, s.layer()} }

// newRecord returns a new sentence with everyone's tree of it.
func (im *importer) newRecord(s *sentence) (*store.Record, error) {
	f := s.file
	r := &store.Record{Sentence: store.Sentence{Order: s.order, Doc: s.doc, SentID: s.ID, Words: s.words, Cut: s.file.cut}}
	if f.primary {
		r.File = f.Path
	}
	read, err := s.revision()
	if err != nil {
		return nil, err
	}
	var tree *conllu.Sentence
	if f.Layer == severalLayers || len(im.in.Standard.Since(s.moment)) > 0 {
		tree = r.TreeOf(read)
		if err := im.rewrite(s, read, tree); err != nil {
			return nil, err
		}
		r.SentID, r.Words, r.Guessed = tree.ID(), len(tree.Words), s.guessed
	}
	rev := *read
	rev.Standard = 0
	if f.Layer == severalLayers {
		unsign(tree, new(conllu.Sentence))
	}
	if f.Layer == severalLayers || s.rewritten {
		rev.SetTree(tree)
	}
	im.in.Layers.Begin(r, s.layer(), &rev)
	s.outcome = layers.Outcome{Changed: true, Draft: s.layer() != layers.Auto && !rev.Finished}
	read.Finished = rev.Finished
	setLastRead(&r.Sentence, s.link(), f.owns(), layers.Keep(r, *read))
	im.takeFlags(r, s)
	for _, other := range s.others {
		if _, err := im.updateLayer(r, other, &pair{sentences: []*sentence{other}}); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// update takes everyone's tree of a sentence into its record.
func (im *importer) update(r *store.Record, first *sentence) (changed bool, _ error) {
	p := first.pair
	if p.own && (r.File != first.file.Path || r.Doc != first.doc || r.Left != 0) {
		r.File, r.Doc, changed = first.file.Path, first.doc, true
		setLastRead(&r.Sentence, first.link(), true, max(r.Imported, r.Left))
	}
	for _, s := range first.trees() {
		did, err := im.updateLayer(r, s, p)
		if err != nil {
			return false, err
		}
		s.treeless = s.treeless && (!did || !r.TreeOf(layers.Latest(r)).HasHeads())
		changed = changed || did
	}
	return changed, nil
}

func (im *importer) updateLayer(r *store.Record, s *sentence, p *pair) (changed bool, _ error) {
	s.outcome = layers.Outcome{}
	read, err := s.revision()
	if err != nil {
		return false, err
	}
	last := r.Revision(lastRead(&r.Sentence, s.link(), p.own))
	if s.offline == nil && !im.opts.Force && s.sameAs(r, last, read) {
		return false, nil
	}
	if last == nil && im.takeUnparsed(r, s, *read) {
		if s.file.Path != "" || p.own {
			im.noteRead(r, s, *read, nil, p.own)
		}
		return true, nil
	}
	tree := r.TreeOf(read)
	if err := im.rewrite(s, read, tree); err != nil {
		return false, err
	}
	from, err := im.originOf(r, s, p, tree)
	if err != nil {
		return false, err
	}
	if from.stamped && !im.opts.Force && !sameText(s.Tokens, match.Surface(from.tree)) {
		s.outcome.Refusal = fmt.Sprintf("its text is not that of the sentence that its stamp names, %.60q; --force takes it all the same", from.tree.Text())
		return false, nil
	}
	if err := im.take(r, s, *read, tree, from, p.own); err != nil || s.outcome.Refusal != "" {
		return false, err
	}
	same := last != nil && last.Text == read.Text
	if same && len(im.in.Standard.Since(last.Moment())) > len(im.in.Standard.Since(s.moment)) {
		same, read.Standard = false, s.moment // in a later standard the same text may say something else
	}
	if s.offline != nil && !s.outcome.Changed || same || s.file.Path == "" && !p.own {
		return s.outcome.Changed, nil
	}
	im.noteRead(r, s, *read, last, p.own)
	return true, nil
}

// takeUnparsed takes the commonest tree as the text that it is, and reports whether this
// is one: a person's first, with nothing to be rewritten, restored or merged.
func (im *importer) takeUnparsed(r *store.Record, s *sentence, read store.Revision) bool {
	start := layers.PlainStart(r, s.layer())
	if start == nil || s.offline != nil || s.user != "" || start.Columns != read.Columns ||
		len(im.in.Standard.Since(min(s.moment, start.Moment()))) > 0 || !conllu.DropsNothing(read.Text, start.Text) {
		return false
	}
	s.outcome = im.in.Layers.DeliverText(r, s.layer(), read, start)
	return true
}

// noteRead records a sentence's text as what its file has. If that had the gold, it still does.
func (im *importer) noteRead(r *store.Record, s *sentence, read store.Revision, last *store.Revision, own bool) {
	if s.layer() == layers.Auto {
		read.Finished = last != nil && last.Finished && !r.Unsettled()
	}
	setLastRead(&r.Sentence, s.link(), own, layers.Keep(r, read))
}

// sameAs reports whether a file says of a sentence what it said before.
func (s *sentence) sameAs(r *store.Record, last, read *store.Revision) bool {
	switch {
	case last == nil:
		return false
	case s.file.format == files.Penn:
		return read.Penn == last.Penn
	case s.file.format.IsText():
		return r.TreeOf(read).Text() == r.TreeOf(last).Text()
	}
	return read.Text == last.Text
}

func sameText(a, b string) bool { return match.LargelySame(a, b) && match.AboutAsLong(a, b) }

// An origin is what a file's tree was made from.
type origin struct {
	rev     *store.Revision
	tree    *conllu.Sentence
	stamped bool // it is known from a stamp,
	read    bool // or from the last import of the file; otherwise it is a guess

	orphaned bool // the stamp names a revision that is gone, as after a restore
	outdated bool // rev has missed rewrites that change it; tree has passed through them
}

func (im *importer) originOf(r *store.Record, s *sentence, p *pair, tree *conllu.Sentence) (o origin, _ error) {
	var exported store.Seq
	for _, part := range p.sentences {
		for i := 0; part.offline != nil && i < len(part.offline.stamps); i++ {
			st := part.offline.stamps[i]
			if st.project == im.in.Identity && st.sentence == r.ID && st.name == s.layer() && slices.Contains(r.History, st.revision) {
				exported = st.revision
			}
		}
	}
	last := lastRead(&r.Sentence, s.link(), p.own)
	switch {
	case last > exported && (exported != 0 || !im.opts.Force): // the same file has come in before
		o.rev, o.tree = r.Revision(last), r.Tree(last)
		o.stamped = s.offline != nil && cmp.Or(s.offline.whose(), s.layer()) == s.layer() && !p.own
		o.read = !o.stamped
	case exported != 0:
		o.rev, o.tree = im.in.Layers.StartOf(r, s.layer(), exported)
		o.stamped = true
	case s.offline.whose() == s.layer() && s.offline.moment(im.in.Identity) != 0:
		o.rev, o.tree = im.in.Layers.StartOf(r, s.layer(), layers.Ancestor(r, s.layer()))
		o.orphaned = true
	default:
		o.rev, o.tree = im.in.Layers.StartOf(r, s.layer(), layers.Origin(r, s.layer(), tree))
	}
	err := im.catchUp(s, &o)
	return o, err
}

// take hands a tree, which is in the present standard, to its sentence, and notes the outcome.
func (im *importer) take(r *store.Record, s *sentence, read store.Revision, tree *conllu.Sentence, from origin, own bool) error {
	inc := layers.Incoming{Layer: s.layer(), Revision: read, Tree: tree, Guessed: s.guessed, From: from.rev, Base: from.tree}
	if from.outdated && from.read {
		inc.From = from.unstored(from.tree).rev
	}
	if inc.Layer != layers.Auto {
		im.prepare(r, s, &inc, from)
	}
	switch looked := s.offline == nil || s.judgeState(&inc, from); {
	case !looked:
	case from.outdated && from.read && inc.Tree.Equal(inc.Base): // the file has only been rewritten as the project has
	case inc.Layer == layers.Auto && (s.file.format != files.CoNLLU || !own):
		s.outcome = im.in.Layers.Propose(r, inc)
	case from.read:
		s.outcome = im.in.Layers.Follow(r, inc, own)
	case from.stamped, from.orphaned:
		s.outcome = im.in.Layers.Return(r, inc, im.opts.Force)
	default:
		s.outcome = im.in.Layers.Deliver(r, inc, im.opts.Force)
	}
	if s.outcome.Refusal == "" && im.takeFlags(r, s) {
		s.outcome.Changed = true
	}
	return im.restart(r, inc.Layer, from)
}

// unstored returns the origin with another tree, in a revision that is not in the store.
func (o origin) unstored(tree *conllu.Sentence) origin {
	rev := *o.rev
	rev.Seq = 0
	rev.SetTree(tree)
	o.rev, o.tree, o.outdated = &rev, tree, false
	return o
}

// prepare rids someone's work of what is not their doing: what an export or another
// tool added, and what that tool dropped.
func (im *importer) prepare(r *store.Record, s *sentence, inc *layers.Incoming, from origin) {
	here, trees := inc.Base, []*conllu.Sentence{inc.Tree}
	if proposal := layers.Proposal(r); proposal != from.rev {
		here, trees = r.TreeOf(proposal), append(trees, inc.Base)
	}
	for _, tree := range trees {
		unsign(tree, here)
		s.unopen(tree, here, r.Doc)
	}
	if !from.read && !from.stamped && inc.Layer == layers.Gold && len(r.Gold) > 0 {
		inc.Tree = s.file.inventory.Restore(inc.Tree, r.TreeOf(layers.GoldOf(r)))
	}
	inc.Tree = s.file.inventory.Restore(inc.Tree, inc.Base)
}

// unsign takes from a tree the comments that say whose it is and when it was
// saved, or sets them as the project has them. They are nobody's annotation.
func unsign(tree, here *conllu.Sentence) {
	if _, signed := tree.Meta(userKey); !signed {
		return
	}
	for _, key := range []string{userKey, timeKey} {
		if value, ok := here.Meta(key); ok {
			tree.SetMeta(key, value)
		} else {
			tree.DeleteMeta(key)
		}
	}
}

// unopen takes from a tree the comments with which a partial export opened its
// document and paragraph again, and returns them. doc is the document that it is in.
func (s *sentence) unopen(tree, here *conllu.Sentence, doc string) (opening []string) {
	id, opens := tree.NewDoc()
	_, began := here.NewDoc()
	reopened := opens && !began && (id == doc || s.afterGap && (id == "" || doc == "") || doc == "" && strings.HasPrefix(s.ID, id))
	header := tree.ID() != ""
	tree.Comments = slices.DeleteFunc(tree.Comments, func(comment string) bool {
		key, _ := conllu.SplitComment(comment)
		header = header && key != "sent_id"
		restated := reopened && (header || strings.HasPrefix(key, "newdoc") || strings.HasPrefix(key, "meta::"))
		if strings.HasPrefix(key, "newpar") {
			restated = s.afterGap && (reopened || !opens)
		}
		if _, has := here.Meta(key); has || !restated {
			return false
		}
		opening = append(opening, comment)
		return true
	})
	return opening
}

// judgeState says whether offline work is finished, and reports whether anyone has
// looked at it. Other tools leave the state as it was exported, so an untouched
// sentence that someone has changed is finished.
func (s *sentence) judgeState(inc *layers.Incoming, from origin) (looked bool) {
	if s.offline.state == treebank.Finished {
		return true
	}
	if !from.stamped && !from.read && s.offline.stamps != nil {
		return !s.offline.sameRows
	}
	changes := conllu.Diff(inc.Base, inc.Tree)
	recut := s.pair != nil && len(s.pair.sentences) != len(s.pair.known)
	checked := !s.offline.sameRows && recut || slices.ContainsFunc(changes, func(c conllu.Conflict) bool { return s.file.byHand(c, inc.Base) })
	inc.Revision.Finished = inc.Revision.Finished && (checked || from.rev.Finished)
	return checked || slices.ContainsFunc(changes, func(c conllu.Conflict) bool { return c.Name != "text" })
}

// byHand reports whether a change to base is a sign that someone has checked it. Tools
// make others unasked: a graph where there was none, the comments that name and place
// a sentence, the spacing of any comment, and a new one on every sentence of a file.
func (f *file) byHand(c conllu.Conflict, base *conllu.Sentence) bool {
	if !c.IsComment() {
		return c.Column != conllu.Deps || base.HasEnhanced()
	}
	key, _ := conllu.SplitComment(cmp.Or(c.Theirs, c.Ours))
	unspaced := func(comment string) string { return strings.Join(strings.Fields(comment), "") }
	switch {
	case key == "sent_id", key == "text", unspaced(c.Ours) == unspaced(c.Theirs):
		return false
	case slices.ContainsFunc([]string{"newdoc", "newpar", "global.", "meta::"}, func(prefix string) bool { return strings.HasPrefix(key, prefix) }):
		return false
	}
	return c.Ours != "" || !f.inventory.Throughout(c.Theirs)
}

// takeFlags opens and closes the flags of offline work, and reports whether there were any new ones.
func (im *importer) takeFlags(r *store.Record, s *sentence) (changed bool) {
	if s.offline == nil || s.layer() == layers.Auto {
		return false
	}
	ids := append([]store.ID{r.ID}, r.From...)
	for _, n := range s.offline.notes {
		n.Author = cmp.Or(s.offline.whose(), s.layer())
		same := func(old treebank.Note) bool {
			return old.Author == n.Author && old.Kind == n.Kind && slices.Equal(strings.Fields(old.Text), strings.Fields(n.Text))
		}
		isNew := !slices.ContainsFunc(ids, func(id store.ID) bool { return slices.ContainsFunc(im.notes[id], same) })
		if n.Kind == treebank.Withdraw {
			isNew = slices.Contains(r.Flags, n.Author)
		}
		if isNew || changed {
			im.in.Note(r, n)
			changed = true
		}
	}
	return changed
}
