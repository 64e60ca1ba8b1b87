package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rehang/campaign/layers"
	"rehang/campaign/standard"
	"rehang/conllu"
	"rehang/corpus/rewrite"
	"rehang/internal/files"
	"rehang/internal/report"
	"rehang/store"
	"rehang/treebank"
)

// A file's trees pass through the project's rewrites on their way in, and so does the
// base that they are merged with. What is kept as the file's own text does not: it has
// the file's moment instead (see package standard).

// Rewrites says which of the project's lasting rewrites the trees of CoNLL files pass through.
type Rewrites string

// The choices. The zero value is Missed.
const (
	Missed      Rewrites = "missed" // those that they do not seem to have been through
	AllRewrites Rewrites = "all"
	NoRewrites  Rewrites = "none"
)

func (r *Rewrites) String() string { return string(*r) }

// Type implements pflag.Value.
func (*Rewrites) Type() string { return "WHICH" }

// Set implements pflag.Value.
func (r *Rewrites) Set(name string) error {
	if *r = Rewrites(name); *r != Missed && *r != AllRewrites && *r != NoRewrites {
		return errors.New("it is missed, all or none")
	}
	return nil
}

// A Passage says what the project's rewrites did to the files that had missed the same ones.
type Passage struct {
	Files   []string
	Through string // the rewrites that they passed through, if any
	Changed int    // sentences
	Had     string // those that they were judged to have been through already, if any
}

func (p Passage) String() string {
	name, lines := p.Files[0], []string(nil)
	if len(p.Files) > 1 {
		name += " and " + report.Count(len(p.Files)-1, "other file")
	}
	if p.Had != "" {
		lines = append(lines, fmt.Sprintf("%s: the trees seem to have been through %s already. If not, undo this, and import with --rewrites all.", name, p.Had))
	}
	if p.Changed > 0 {
		lines = append(lines, fmt.Sprintf("%s: the trees passed through %s, which changed %s.", name, p.Through, report.Count(p.Changed, "sentence")))
	}
	return strings.Join(lines, "\n")
}

// dated is what a file has to do with the project's standard.
type dated struct {
	parses *standard.Parses // if it is plain text
	had    standard.Passage // what it was found to have been through, against the presumption
}

// date finds the moment of each of a file's sentences, once they are paired.
func (im *importer) date(ctx context.Context, f *file) (err error) {
	std, moment := im.in.Standard, standard.Beginning
	var stamped func(*sentence) store.Seq
	switch {
	case f.format == files.Penn:
	case f.format.IsText():
		parses, err := im.p.ParsesOf(std, f.template.Version)
		if moment, f.parses = std.SchemeMoment(), &parses; err != nil {
			return err
		}
	case im.opts.Rewrites == NoRewrites:
		moment = std.Now()
	case len(std.Since(moment)) == 0:
		moment = cmp.Or(im.lastMoment(f), std.SchemeMoment())
	default:
		if moment, stamped, err = im.judge(ctx, f); err != nil {
			return err
		}
	}
	if moment != standard.Beginning {
		f.Standard = moment
	}
	for _, first := range f.sentences {
		for _, s := range first.trees() {
			if s.moment = moment; stamped != nil {
				s.moment = cmp.Or(stamped(s), moment)
			}
		}
	}
	return nil
}

// lastMoment returns that of a file when it was last read or written, or 0 if it is new.
func (im *importer) lastMoment(f *file) store.Seq {
	was, seen := im.sources.primary[f.Path]
	if other, also := im.sources.others[link{f.Path, f.Layer}]; also && other.step > was.step {
		was, seen = other, true
	}
	if !seen || !slices.ContainsFunc(f.sentences, func(s *sentence) bool { return s.pair != nil }) {
		return 0
	}
	return max(was.Standard, standard.Beginning)
}

// judge returns the moment of a CoNLL file, and a function that gives that of a sentence with a stamp, or 0.
func (im *importer) judge(ctx context.Context, f *file) (moment store.Seq, stamped func(*sentence) store.Seq, _ error) {
	std := im.in.Standard
	d, err := std.Date()
	for i := 0; err == nil && d.WantsLabels() && i < len(f.sentences); i++ {
		var tree *conllu.Sentence
		if tree, err = f.sentences[i].tree(); err == nil {
			d.Count(tree)
			err = ctx.Err()
		}
	}
	if err != nil {
		return 0, nil, err
	}
	if im.opts.Rewrites == AllRewrites { // but no tree can be converted from a scheme that it is not in
		return d.Moment(standard.Beginning), nil, nil
	}
	stamped = func(s *sentence) store.Seq { return s.offline.moment(im.in.Identity) }
	unstamped := slices.DeleteFunc(slices.Clone(f.sentences), func(s *sentence) bool { return stamped(s) != 0 })
	byStamp := map[store.Seq]store.Seq{0: 0} // settled before any tree is compared, as only labels overrule a stamp
	for _, first := range f.sentences {
		for _, s := range first.trees() {
			if _, known := byStamp[stamped(s)]; !known {
				byStamp[stamped(s)] = d.Moment(stamped(s))
			}
		}
	}
	last := im.lastMoment(f)
	presumed := d.Moment(last)
	for i := 0; i < len(unstamped) && d.WantsTrees(); i++ {
		if err := cmp.Or(ctx.Err(), im.compare(d, unstamped[i])); err != nil {
			return 0, nil, err
		}
	}
	moment = d.Moment(last)
	if len(unstamped) == 0 && len(f.sentences) > 0 {
		moment = byStamp[stamped(f.sentences[0])]
	} else {
		f.had, _ = std.Since(presumed).Split(moment)
	}
	return moment, func(s *sentence) store.Seq { return byStamp[s.offline.moment(im.in.Identity)] }, nil
}

// compare shows a dating one sentence beside the project's trees of it.
func (im *importer) compare(d *standard.Dating, s *sentence) error {
	if s.pair == nil || !s.pair.simple() {
		return nil
	}
	tree, err := s.tree()
	if err != nil {
		return err
	}
	return d.Compare(tree, func() ([]*conllu.Sentence, error) {
		records, err := im.p.Store.Read(s.pair.known, func(_ int, r *store.Record) { r.Fill() })
		if err != nil {
			return nil, err
		}
		r := records[0]
		seqs := slices.Clone(r.Gold)
		for _, l := range r.Layers {
			seqs = append(seqs, l.Start, l.Latest)
		}
		var known []*conllu.Sentence
		for _, seq := range slices.Compact(slices.Sorted(slices.Values(seqs))) {
			if seq != 0 {
				known = append(known, r.Tree(seq))
			}
		}
		if last := r.Revision(lastRead(&r.Sentence, s.link(), s.pair.own)); last != nil {
			if base, err := im.in.Standard.Since(last.Moment()).Pass(r.TreeOf(last)); err == nil {
				known = append(known, base)
			}
		}
		return known, r.Err()
	})
}

// rewrite brings a sentence's tree to the present standard. read is its revision, which
// stays the file's own text if that is CoNLL, and otherwise follows.
func (im *importer) rewrite(s *sentence, read *store.Revision, tree *conllu.Sentence) (err error) {
	missed := im.in.Standard.Since(s.moment)
	if len(missed) == 0 {
		return nil
	}
	before := tree.Clone()
	if s.file.parses != nil {
		err = s.file.parses.Apply(tree)
	} else {
		s.guessed, err = missed.Apply(tree)
	}
	if err != nil {
		return errors.New(s.warning(err.Error()).String())
	}
	if s.layer() == layers.Auto { // whoever annotates it checks every arc
		s.guessed = nil
	}
	if s.rewritten = !rewrite.Same(before, tree); s.rewritten && s.file.format == files.CoNLLU {
		read.Standard = s.moment
	} else if s.rewritten {
		read.SetTree(tree)
	}
	return nil
}

// catchUp brings an origin's tree to the present standard.
func (im *importer) catchUp(s *sentence, o *origin) error {
	missed := im.in.Standard.Since(o.rev.Moment())
	if len(missed) == 0 {
		return nil
	}
	now, err := missed.Pass(o.tree)
	if err != nil {
		return errors.New(s.warning("what it was made from: " + err.Error()).String())
	}
	o.tree, o.outdated = now, !rewrite.Same(o.tree, now)
	return nil
}

// restart has work that began from an outdated revision begin from what the rewrites make
// of that, as all other work does. Otherwise their changes would seem to be its author's.
func (im *importer) restart(r *store.Record, layer string, from origin) error {
	l := r.Layer(layer)
	if !from.outdated || from.read || l.Start == 0 {
		return nil
	}
	tree, err := im.in.Standard.Since(from.rev.Moment()).Pass(r.TreeOf(from.rev))
	rev := layers.NewRevision(tree, im.opts.Author, treebank.Bulk, "brought to the present standard")
	if start := r.Revision(l.Start); start.Seq != from.rev.Seq && (start.Layer != layers.File || start.Text != rev.Text) {
		return err
	}
	rev.Layer, rev.Parent, rev.Kind = from.rev.Layer, from.rev.Seq, treebank.Rewritten
	rev.Source, rev.Version, rev.Penn = from.rev.Source, from.rev.Version, from.rev.Penn
	l.Start = r.Append(rev)
	r.SetLayer(l)
	return err
}

// reportPassage adds to the result what the rewrites did to a file.
func (im *importer) reportPassage(f *file) {
	p, earliest := Passage{Had: f.had.String()}, im.in.Standard.Now()
	for _, s := range f.sentences {
		if slices.ContainsFunc(s.trees(), func(s *sentence) bool { return s.rewritten && s.outcome.Changed }) {
			p.Changed, earliest = p.Changed+1, min(earliest, s.moment)
		}
	}
	if p.Changed == 0 && p.Had == "" {
		return
	}
	if p.Through = im.in.Standard.Since(earliest).String(); f.parses != nil {
		p.Through = cmp.Or(f.parses.Missed().String(), p.Through)
	}
	all := &im.result.Passages
	i := slices.IndexFunc(*all, func(other Passage) bool { return other.Through == p.Through && other.Had == p.Had })
	if i < 0 {
		i, *all = len(*all), append(*all, Passage{Through: p.Through, Had: p.Had})
	}
	(*all)[i].Files, (*all)[i].Changed = append((*all)[i].Files, f.name), (*all)[i].Changed+p.Changed
}

// updated returns a file's text of a sentence in the present standard, or nil if it is in that.
func updated(std *standard.Standard, text *store.Revision, moment store.Seq) (*store.Revision, error) {
	missed := std.Since(moment)
	if len(missed) == 0 {
		return nil, nil
	}
	tree, err := text.Tree()
	if err != nil {
		return nil, err
	}
	now, err := missed.Pass(tree)
	if err != nil || rewrite.Same(tree, now) {
		return nil, err
	}
	rev := *text
	rev.SetTree(now)
	return &rev, nil
}
