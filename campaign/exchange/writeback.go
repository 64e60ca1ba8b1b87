package exchange

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"rehang/campaign"
	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/campaign/standard"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/match"
	"rehang/store"
	"rehang/treebank"
)

// Written says what [WriteBack] did.
type Written struct {
	Sentences int
	Changed   int
	Rewritten int // of those, the ones that only a rewrite has changed
	Disputed  int // left as the file had them
	Apart     int // likewise, as the project has not taken all that they have
	Drafts    int // sentences with unfinished work, which is not in the file
}

// WriteBack puts the gold into a file that was imported. The file keeps every
// sentence, and only those with newer gold change, and those that a lasting rewrite
// does, so that all of it is in one standard. It refuses a file that has changed
// since it was last imported or written.
func WriteBack(ctx context.Context, p *campaign.Project, path, author string) (Written, error) {
	texts, err := newTempFile(p.PrivateDir())
	if err != nil {
		return Written{}, err
	}
	defer texts.close()
	w := &writer{p: p, path: path, texts: texts}
	w.template = store.Revision{Author: author, Time: time.Now(), Action: treebank.Bulk, Kind: treebank.WrittenBack, Finished: true}
	step := &store.Step{Name: campaign.WriteBackStep + path, Author: author}
	err = p.TakeIn(ctx, step, func(in *campaign.Intake) error {
		w.in, w.index = in, newIndex(in.Sentences)
		if err := w.plan(ctx); err != nil {
			return err
		}
		written, err := w.replace(ctx)
		if written != w.source.File {
			step.Files = []store.File{written}
		}
		return err
	})
	return w.done, err
}

// A writer is the state of one WriteBack.
type writer struct {
	p        *campaign.Project
	in       *campaign.Intake
	index    *index
	path     string
	source   source
	texts    *tempFile
	template store.Revision

	sentences store.Sentences          // that the file is to have, in its order
	kept      map[int][]*sentence      // what stays as it is before each of those, and after the last
	copies    map[store.ID]*sentence   // for those that are not its own, what it has now
	newer     map[store.ID]writtenText // what it gets
	done      Written
}

type writtenText struct {
	text    extent
	columns string
	read    *store.Revision // if it is not the gold: what the file had, less its text
}

func (w *writer) link() link { return link{w.source.Path, w.source.Layer} }

// plan finds the sentences that the file is to have.
func (w *writer) plan(ctx context.Context) error {
	sources, seen := sourcesOf(w.in.Steps), false
	w.source, seen = sources.primary[w.p.Relative(w.path)]
	switch format := files.FormatOf(w.path); {
	case !seen || format == files.Penn || format.IsText():
		return fmt.Errorf("%s: this is not a CoNLL-U file that was imported; use 'rehang export gold -o FILE'", w.path)
	case max(w.source.Standard, standard.Beginning) < w.in.Standard.SchemeMoment():
		return fmt.Errorf("%s: it is in the project's old scheme; replace it with 'rehang export latest -o %[1]s', and import that", w.path)
	case w.source.Layer == severalLayers:
		return fmt.Errorf("%s: it has several people's trees, and the gold would replace them; use 'rehang export gold -o FILE'", w.path)
	case w.source.Partial:
		return w.planByReading(ctx, sources)
	}
	for i, s := range w.index.own[w.source.Path].All() {
		if s.Imported != 0 && !s.Retired {
			w.sentences = append(w.sentences, w.index.own[w.source.Path][i])
		} else if s.Imported != 0 {
			w.forget(s.ID, true)
		}
	}
	return nil
}

// forget notes that the file is about to have the parts of a sentence, and no longer that.
func (w *writer) forget(id store.ID, own bool) {
	w.in.Edit(id, func(r *store.Record) (bool, error) { setLastRead(&r.Sentence, w.link(), own, 0); return true, nil })
}

// planByReading is plan for a file that has sentences which the project lacks, or
// has from elsewhere, so that only the file knows their order.
func (w *writer) planByReading(ctx context.Context, sources sources) error {
	all, err := (&reader{p: w.p, opts: Options{From: files.CoNLLU}, result: new(Result), sources: sources, texts: w.texts}).readAll(ctx, []string{w.path})
	if err != nil {
		return err
	}
	f := all[0]
	f.primary = true
	if slices.ContainsFunc(f.sentences, func(s *sentence) bool { return s.offline != nil }) {
		return fmt.Errorf("%s: this is someone's offline work; send them a new one with 'rehang export assigned'", w.path)
	}
	known, err := w.index.knownTo(ctx, w.p, all)
	if err != nil {
		return err
	}
	w.index.pairUp(f.sentences, known[0], match.Edited(keysOf(f.sentences), known[0].keys))
	replaceable, err := w.replaceable(ctx, w.index.pairsOf(f))
	if err != nil {
		return err
	}
	w.kept, w.copies = map[int][]*sentence{}, map[store.ID]*sentence{}
	for _, s := range f.sentences {
		p := s.pair
		if !replaceable[p] {
			w.kept[len(w.sentences)] = append(w.kept[len(w.sentences)], s)
			w.done.Apart++
			continue
		} else if s != p.sentences[0] {
			continue
		}
		w.sentences = append(w.sentences, p.live...)
		for i := 0; i < len(p.live) && !p.own; i++ {
			w.copies[p.live[i].ID], s = s, nil
		}
		for i := 0; i < len(p.known) && !p.simple(); i++ {
			w.forget(p.known[i].ID, p.own)
		}
	}
	return nil
}

// replaceable finds the pairs of which the project has all that the file has, and something to write.
func (w *writer) replaceable(ctx context.Context, pairs []*pair) (map[*pair]bool, error) {
	ok, texts := map[*pair]bool{}, map[store.ID]*sentence{}
	var known store.Sentences
	for _, p := range pairs {
		noGold := len(p.live.Where(func(s *store.Sentence) bool { return !layers.Ripe(s) })) > 0
		if len(p.sentences) == len(p.known) && w.index.whole(p) && (p.own || p.simple() || !noGold) {
			ok[p], known = true, append(known, p.known...)
			for i, k := range p.known {
				texts[k.ID] = p.sentences[i]
			}
		}
	}
	last := func(r *store.Record) *store.Revision {
		return r.Revision(lastRead(&r.Sentence, w.link(), texts[r.ID].pair.own))
	}
	return ok, stream.Chosen(ctx, w.p.Store, known, last, func(r *store.Record, last *store.Revision) (*pair, error) {
		read, err := texts[r.ID].revision()
		if err != nil || read.Text == last.Text {
			return nil, err
		}
		return texts[r.ID].pair, nil
	}, func(changed *pair) error { delete(ok, changed); return nil })
}

// An outgoing is one sentence on its way into the file.
type outgoing struct {
	id      store.ID
	rev     *store.Revision
	changed bool
	notGold bool // it is what the file had, rewritten
}

// each gives the revisions that the file is to have, and notes the newer ones.
func (w *writer) each(ctx context.Context, use func(*store.Revision) error) error {
	w.newer, w.done.Sentences, w.done.Rewritten, w.done.Changed = map[store.ID]writtenText{}, 0, 0, 0
	next := 0
	useKept := func() error {
		for _, s := range w.kept[next] {
			rev, err := s.revision()
			if err != nil {
				return err
			}
			now, err := updated(w.in.Standard, rev, w.source.Standard)
			if err = cmp.Or(err, use(cmp.Or(now, rev))); err != nil {
				return err
			} else if now != nil {
				w.done.Changed, w.done.Rewritten = w.done.Changed+1, w.done.Rewritten+1
			}
			w.done.Sentences++
		}
		next++
		return nil
	}
	fill := func(r *store.Record) *store.Revision { r.Fill(); return nil }
	err := stream.Chosen(ctx, w.p.Store, w.sentences, fill, w.choose, func(out outgoing) error {
		if err := useKept(); err != nil {
			return err
		}
		if out.changed {
			text, err := w.texts.put([]byte(out.rev.Text))
			if err != nil {
				return err
			}
			newer := writtenText{text: text, columns: out.rev.Columns}
			if out.notGold {
				newer.read = &store.Revision{Author: out.rev.Author, Kind: out.rev.Kind, Source: out.rev.Source, Finished: out.rev.Finished}
				w.done.Rewritten++
			}
			w.newer[out.id] = newer
			w.done.Changed++
		}
		w.done.Sentences++
		return use(out.rev)
	})
	if err != nil {
		return err
	}
	return useKept()
}

// choose returns a sentence as the file should have it.
func (w *writer) choose(r *store.Record, _ *store.Revision) (outgoing, error) {
	first, isCopy := w.copies[r.ID]
	has := r.Revision(lastRead(&r.Sentence, w.link(), !isCopy))
	var now *store.Revision
	if has != nil {
		var err error
		if now, err = updated(w.in.Standard, has, has.Moment()); err != nil {
			return outgoing{}, fmt.Errorf("sentence %s: %w", layers.NameOf(&r.Sentence), err)
		}
	}
	stays := outgoing{r.ID, cmp.Or(now, has), now != nil, true}
	if !layers.Ripe(&r.Sentence) {
		return stays, nil
	}
	gold := *layers.GoldOf(r)
	if first != nil { // it may be where the file opens a document again
		tree, err := first.tree()
		if err != nil {
			return outgoing{}, err
		}
		first.afterGap = true
		if opening := first.unopen(tree, r.TreeOf(&gold), r.Doc); opening != nil {
			gold.Text = strings.Join(opening, "\n") + "\n" + gold.Text
		}
	}
	if has != nil && (gold.Text == stays.rev.Text || onlyRespelled(r, stays.rev, &gold)) {
		return stays, nil
	}
	return outgoing{id: r.ID, rev: &gold, changed: true}, nil
}

// onlyRespelled reports whether two texts differ in nothing but the order of their comments or attributes.
func onlyRespelled(r *store.Record, a, b *store.Revision) bool {
	if len(a.Text) != len(b.Text) {
		return false
	}
	return len(conllu.Diff(r.TreeOf(a), r.TreeOf(b))) == 0
}

// replace writes the file, and plans to record what it has now.
func (w *writer) replace(ctx context.Context) (written store.File, _ error) {
	written = w.source.File
	if now := w.in.Standard.Now(); now > standard.Beginning {
		written.Standard = now
	}
	err := files.Write(w.path, func(out io.Writer) error {
		sum := sha256.New()
		if err := write(io.MultiWriter(out, sum), w.p, func(use func(*store.Revision) error) error { return w.each(ctx, use) }); err != nil {
			return err
		}
		written.Hash = shortHash(sum.Sum(nil))
		for id, newer := range w.newer {
			w.in.Edit(id, func(r *store.Record) (bool, error) { return true, w.noteWritten(r, newer) })
		}
		if err := w.in.Stage(ctx); err != nil {
			return err
		}
		// It is what would be written if the last attempt got no further than that.
		if now, err := hashOf(w.path); err != nil || now == w.source.Hash || now == written.Hash {
			return err
		}
		return fmt.Errorf("%s: it has changed since it was imported; run 'rehang import %[1]s' to merge those changes first", w.path)
	})
	for _, s := range w.sentences.All() {
		if s.Disputed || len(s.Gold) > 0 && s.Unsettled() {
			w.done.Disputed++
		}
		if layers.HasDraft(s) {
			w.done.Drafts++
		}
	}
	return written, err
}

func (w *writer) noteWritten(r *store.Record, newer writtenText) (err error) {
	rev := w.template
	if read := newer.read; read != nil {
		rev.Author, rev.Kind, rev.Source, rev.Finished = read.Author, read.Kind, read.Source, read.Finished
	}
	rev.Summary, rev.Columns = "written to "+w.source.Path, newer.columns
	rev.Text, err = w.texts.get(newer.text)
	_, isCopy := w.copies[r.ID]
	setLastRead(&r.Sentence, w.link(), !isCopy, layers.Keep(r, rev))
	return err
}

func hashOf(path string) (string, error) {
	f, err := files.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close() //nolint:errcheck // only read
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return shortHash(hash.Sum(nil)), err
}
