package campaign

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/parser"
	"rehang/store"
	"rehang/treebank"
)

// A retokeniser has a model cut again the plain text that nobody has touched.
//
// It goes a passage at a time: neighbouring sentences of one paragraph. A sentence
// that has been assigned is a passage of its own, and keeps its bounds, as its
// annotator may have taken it away to work on.
type retokeniser struct {
	ProposeOptions

	passage  []piece
	words    map[treebank.ID]rewording // for the sentences that stay, but have other words
	moved    []regrouping
	replaced map[treebank.ID]bool // the old sentences of those
}

// A rewording is the new words of a sentence, and the text of the proposal that they replace.
type rewording struct {
	tree     *conllu.Sentence
	proposal string
}

// A piece is a sentence of a passage.
type piece struct {
	*store.Record
	at    int // in the corpus
	tree  *conllu.Sentence
	bound bool // it must stay one sentence
}

// A regrouping is neighbouring sentences, and others that have the same text.
type regrouping struct {
	old     []piece
	trees   []*conllu.Sentence
	guesses []guess
}

// ClaimName names the lock that an editor holds while it has a sentence open.
func ClaimName(id treebank.ID) string { return "open-" + strconv.FormatUint(uint64(id), 10) }

// retokenise finds what the model would cut otherwise.
func (pr *proposer) retokenise(ctx context.Context, corpus store.Sentences) (*retokeniser, error) {
	p, t := pr.p, &retokeniser{ProposeOptions: pr.ProposeOptions, words: map[treebank.ID]rewording{}, replaced: map[treebank.ID]bool{}}
	if pr.Model.IsStarter() { // it has no tokeniser of its own
		return t, nil
	}
	notes, err := p.Notes()
	if err != nil {
		return nil, err
	}
	var candidates store.Sentences
	var places []int
	for i, s := range corpus.All() {
		if cutOf(s) != store.Given && untouched(s) && notes[s.ID] == nil {
			candidates, places = append(candidates, corpus[i]), append(places, i)
		}
	}
	for batch := range slices.Chunk(candidates, batchSize) {
		records, err := p.Store.Read(batch, func(_ int, r *store.Record) { r.FillHistory() })
		if err != nil {
			return nil, err
		}
		for i, r := range records {
			if t.due(r) && !p.isOpen(r.ID) {
				t.add(piece{r, places[i], r.TreeOf(layers.Proposal(r)), cutOf(&r.Sentence) == store.Line || len(r.Assigned) > 0})
			}
			if r.Err() != nil {
				return nil, r.Err()
			}
		}
		places = places[len(batch):]
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	t.flush()
	return t, nil
}

// cutOf returns how a sentence was cut. Format 1 did not record that, so its
// plain text is taken to have had a sentence a line.
func cutOf(s *store.Sentence) store.Cut {
	switch {
	case s.Cut != store.Unrecorded:
		return s.Cut
	case len(s.From) == 0 && files.FormatOf(s.File) == files.Text:
		return store.Line
	}
	return store.Given
}

func untouched(s *store.Sentence) bool {
	return !layers.Begun(s) && !s.Retired && len(s.Flags)+len(s.Witnesses)+len(s.Copies) == 0
}

func (p *Project) isOpen(id treebank.ID) bool {
	if _, err := os.Stat(p.Path(filepath.Join(store.LockDir, ClaimName(id)))); err != nil {
		return false
	}
	unlock, err := p.Store.TryLock(ClaimName(id))
	if err == nil {
		unlock()
	}
	return err != nil
}

// due reports whether a sentence is to be parsed, and is still as text and parsers made it.
func (t *retokeniser) due(r *store.Record) bool {
	rev, first := layers.Proposal(r), r.Revision(r.History[0])
	if t.current(rev) || t.spared(rev) || first.Source != layers.ParserSource && r.TreeOf(first).HasHeads() {
		return false
	}
	return !slices.ContainsFunc(r.History, func(seq store.Seq) bool {
		rev := r.Revision(seq)
		return rev.Kind == treebank.Rewritten || rev.Source != layers.ParserSource && rev.Source != first.Source
	})
}

func (t *retokeniser) add(next piece) {
	const longest = 2000 // sentences, which bounds the memory
	if n := len(t.passage); n > 0 {
		last := t.passage[n-1]
		opens := slices.ContainsFunc(next.tree.Comments, func(line string) bool { return !isTextOrID(line) })
		if opens || last.bound || next.bound || last.at+1 != next.at || last.File != next.File || (last.Imported == 0) != (next.Imported == 0) || last.Doc != next.Doc || n == longest {
			t.flush()
		}
	}
	t.passage = append(t.passage, next)
}

func isTextOrID(comment string) bool {
	key, _ := conllu.SplitComment(comment)
	return key == "text" || key == "sent_id"
}

// flush cuts the passage, and pairs the old sentences with the new wherever both end.
func (t *retokeniser) flush() {
	old := t.passage
	t.passage = nil
	trees := t.cut(old)
	for i, j, ahead := 0, 0, 0; j < len(trees) || ahead > 0; {
		if ahead <= 0 {
			ahead, i = ahead+letters(old[i].tree), i+1
		} else {
			ahead, j = ahead-letters(trees[j]), j+1
		}
		if ahead != 0 {
			continue
		}
		if was, is := old[0].tree, trees[0]; i > 1 || j > 1 {
			t.moved = append(t.moved, regrouping{old: old[:i], trees: trees[:j]})
			for _, p := range old[:i] {
				t.replaced[p.ID] = true
			}
		} else if !sameCut(was, is) {
			is.Comments, t.words[old[0].ID] = was.Comments, rewording{is, layers.Proposal(old[0].Record).Text}
		}
		old, trees, i, j = old[i:], trees[j:], 0, 0
	}
}

// cut returns the sentences that the model finds in a passage, or nil unless they
// can be parsed and have all its text.
func (t *retokeniser) cut(passage []piece) (trees []*conllu.Sentence) {
	var text strings.Builder
	left := 0
	for _, p := range passage {
		text.WriteString(p.tree.Spell())
		if spaceAfter(p.tree) {
			text.WriteByte(' ')
		}
		left += letters(p.tree)
	}
	bound := len(passage) == 1 && passage[0].bound
	for s, err := range parser.ReadText(strings.NewReader(text.String()), "", parser.TextOptions{Model: t.Model, Lines: bound}) {
		if err != nil || parser.CheckLength(s) != nil || letters(s) == 0 {
			return nil
		}
		s.Comments = slices.DeleteFunc(s.Comments, func(line string) bool { return !isTextOrID(line) })
		trees, left = append(trees, s), left-letters(s)
	}
	if left != 0 || len(trees) == 0 {
		return nil
	}
	if !spaceAfter(passage[len(passage)-1].tree) {
		_ = lastToken(trees[len(trees)-1]).SetMisc("SpaceAfter", "No") // the pair is well formed
	}
	return trees
}

func lastToken(s *conllu.Sentence) *conllu.Word {
	if n := len(s.Tokens); n > 0 && s.Tokens[n-1].Last == len(s.Words) {
		return &s.Tokens[n-1].Word
	}
	return s.Word(len(s.Words))
}

func spaceAfter(s *conllu.Sentence) bool { return lastToken(s).SpaceAfter() }

// letters counts the characters of a sentence's text, spaces aside.
func letters(s *conllu.Sentence) (n int) {
	for _, r := range s.Spell() {
		if !unicode.IsSpace(r) {
			n++
		}
	}
	return n
}

func sameCut(a, b *conllu.Sentence) bool {
	return a.SameWords(b) && slices.EqualFunc(a.Tokens, b.Tokens, func(x, y conllu.Multiword) bool {
		return x.First == y.First && x.Last == y.Last && x.Form == y.Form
	})
}

// parseParts has the model parse the new sentences of every regrouping.
func (pr *proposer) parseParts(ctx context.Context) error {
	var questions []*question
	for _, g := range pr.cuts.moved {
		for _, tree := range g.trees {
			questions = append(questions, &question{tree: tree, parse: true})
		}
	}
	guesses, err := pr.answer(ctx, questions)
	for i := 0; i < len(pr.cuts.moved) && err == nil; i++ {
		g := &pr.cuts.moved[i]
		g.guesses, guesses = guesses[:len(g.trees)], guesses[len(g.trees):]
	}
	return err
}

// regroup plans to replace the sentences of each regrouping with the new ones,
// unless anyone has had to do with them by the time of the commit.
func (pr *proposer) regroup(in *Intake) {
	if len(pr.cuts.moved) == 0 {
		return
	}
	corpus, names := in.plan.Sentences, map[string]bool{}
	for _, s := range corpus.All() {
		names[strings.Clone(s.SentID)] = true
	}
	for _, g := range pr.cuts.moved {
		ids, last := make([]store.ID, len(g.old)), g.old[len(g.old)-1]
		for i, p := range g.old {
			ids[i] = p.ID
		}
		var next store.Order
		if i := sort.Search(len(corpus), func(i int) bool { return corpus[i].Order > last.Order }); i < len(corpus) {
			next = corpus[i].Order
		}
		orders := append([]store.Order{g.old[0].Order}, store.Between(last.Order, next, len(g.trees)-1)...)
		g.name(names)
		in.EditTogether(ids, func(old []*store.Record) ([]*store.Record, error) {
			for i, r := range old {
				if r.Version != g.old[i].Version || pr.p.isOpen(r.ID) {
					return nil, nil
				}
			}
			changed := slices.Clone(old)
			for i, tree := range g.trees {
				part := layers.PartOf(old)
				part.Order, part.Cut = orders[i], store.Prose
				if err := pr.take(part, &question{tree: tree, parse: true}, g.guesses[i]); err != nil {
					return nil, err
				}
				if old[0].Imported != 0 { // the file would now be read so
					part.Imported = part.Layer(layers.Auto).Latest
				}
				changed = append(changed, part)
			}
			for _, r := range old {
				r.Retired, r.File = true, ""
			}
			pr.result.Sentences += len(g.trees)
			pr.result.Recut += len(g.trees)
			return changed, nil
		})
	}
}

// name gives the new sentences the old ones' ids, as far as those go, and then ones that
// are not taken. The first also gets the comments that open a document or paragraph.
func (g regrouping) name(taken map[string]bool) {
	for i, tree := range g.trees {
		id, text := g.old[min(i, len(g.old)-1)].SentID, tree.Text()
		for n, stem := 2, id; i >= len(g.old) && id != "" && taken[id]; n++ {
			id = stem + "-" + strconv.Itoa(n)
		}
		taken[id] = true
		tree.Comments = nil
		if i == 0 {
			tree.Comments = g.old[0].tree.Comments
		}
		if id != "" {
			tree.SetMeta("sent_id", id)
		}
		tree.SetMeta("text", text)
	}
}
