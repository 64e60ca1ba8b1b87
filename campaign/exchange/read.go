package exchange

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"rehang/campaign"
	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/converter"
	"rehang/internal/files"
	"rehang/internal/match"
	"rehang/internal/parallel"
	"rehang/store"
	"rehang/treebank"
)

// A file is one that has been read whole, so that a fault anywhere in it is found
// before anything is stored.
type file struct {
	store.File // Path is relative to the project, and empty for standard input
	name       string
	given      string // its path, as that was typed
	format     files.Format
	cut        store.Cut
	sentences  []*sentence
	inventory  conllu.Inventory // if it is anyone's work
	template   store.Revision   // what its sentences' revisions have in common
	texts      *tempFile

	primary bool // it is going to the layer that it first went to
	dated
}

// A sentence is one of a file. Only what it is paired and placed by stays in memory.
type sentence struct {
	match.Key
	file     *file
	line     int
	words    int
	doc      string
	columns  string
	text     extent // followed, if it was converted, by its Penn tree and each word's rule, a line each
	isTree   bool
	treeless bool // no word has a head, in the file or else in the project
	renamed  bool // its ID is not the one in its text

	offline *offline    // if it went out to be worked on
	user    string      // whose tree it says it is
	others  []*sentence // other people's trees of it

	pair     *pair       // if the project has it,
	order    store.Order // or else its place
	afterGap bool        // the one before it in the file is not the one before it in the project
	outcome  layers.Outcome

	moment    store.Seq // whose standard it is in
	rewritten bool      // the rewrites since then change it,
	guessed   []int     // and have to guess these arcs
}

// layer returns the layer that s goes to.
func (s *sentence) layer() string {
	switch {
	case s.file.Layer != severalLayers:
		return s.file.Layer
	case s.user == "":
		return layers.Auto
	case s.user == "validated": // ArboratorGrew's name for the gold
		return layers.Gold
	}
	return s.user
}

// revision returns the sentence as a revision that is in no layer yet.
func (s *sentence) revision() (*store.Revision, error) {
	text, err := s.file.texts.get(s.text)
	if err != nil {
		return nil, err
	}
	rev := s.file.template
	rev.Text, rev.Columns = text, s.columns
	if layer := s.layer(); layer != layers.Auto {
		rev.Finished = s.isTree && (s.offline == nil || s.offline.state != treebank.Draft)
		if layer != layers.Gold {
			rev.Author = layer
		}
	}
	if s.file.format == files.Penn {
		end := strings.Index(text, "\n\n") + 2
		origin := strings.Split(text[end:], "\n")
		rev.Text, rev.Penn, rev.Rules = text[:end], origin[0], origin[1:]
	}
	if !s.renamed {
		return &rev, nil
	}
	tree, err := rev.Tree()
	if err == nil {
		tree.SetMeta("sent_id", s.ID)
		rev.SetTree(tree)
	}
	return &rev, err
}

func (s *sentence) tree() (*conllu.Sentence, error) {
	rev, err := s.revision()
	if err != nil {
		return nil, err
	}
	return rev.Tree()
}

func (s *sentence) warning(message string) Warning {
	if s.ID != "" {
		message = "sentence " + s.ID + ": " + message
	}
	return Warning{s.file.name, s.line, message}
}

func keysOf(sentences []*sentence) []match.Key {
	keys := make([]match.Key, len(sentences))
	for i, s := range sentences {
		keys[i] = s.Key
	}
	return keys
}

// A reader reads the files of one import, and adds its warnings to result.
type reader struct {
	p         *campaign.Project
	opts      Options
	result    *Result
	sources   sources
	texts     *tempFile
	prefixes  converter.Prefixes
	converter func() (*converter.Converter, error)
	sentences int // so far
}

// readAll reads each file once. Its error has the faults of them all.
func (r *reader) readAll(ctx context.Context, paths []string) ([]*file, error) {
	wanted := []files.Format{files.CoNLLU, files.Penn}
	if r.opts.From != "" {
		wanted = []files.Format{r.opts.From}
	}
	paths, err := files.Expand(paths, wanted...)
	if err != nil {
		return nil, err
	}
	r.converter = sync.OnceValues(r.p.Converter)
	var all []*file
	var errs []error
	seen := map[string]bool{}
	for _, path := range paths {
		f := r.newFile(path)
		if seen[f.Path] {
			continue
		}
		seen[f.Path] = true
		all, errs = append(all, f), append(errs, r.read(ctx, f, path))
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return all, errors.Join(errs...)
}

func (r *reader) newFile(path string) *file {
	f := &file{name: files.Name(path), given: path, format: cmp.Or(r.opts.From, files.FormatOf(path), files.CoNLLU), texts: r.texts}
	if path != files.Stdin {
		f.Path = r.p.Relative(path)
	}
	switch {
	case f.format.IsText() && r.opts.Lines:
		f.cut = store.Line
	case f.format.IsText():
		f.cut = store.Prose
	case files.FormatOf(path) == files.Text:
		f.cut = store.Given
	}
	f.Layer = r.opts.layer()
	if layer := r.sources.primary[f.Path].Layer; f.Layer == layers.Auto && layer != "" && layer != severalLayers && !f.format.IsText() {
		f.Layer = layer
	}
	f.template = store.Revision{
		Author: r.opts.Author, Time: time.Now(), Source: filepath.Base(f.name), Action: treebank.Bulk, Kind: treebank.Imported,
	}
	return f
}

// read reads a file in its format.
func (r *reader) read(ctx context.Context, f *file, path string) error {
	if f.format.IsText() && f.Layer != layers.Auto {
		return fmt.Errorf("%s: plain text has no trees to be anyone's work; import it without --as or --gold", f.name)
	}
	in, err := files.Open(path)
	if err != nil {
		return err
	}
	defer in.Close() //nolint:errcheck // only read
	hash := sha256.New()
	src := io.TeeReader(in, hash)
	var parts iter.Seq[part]
	var converted conversion
	switch f.format {
	case files.Penn:
		parts, err = r.readPenn(f, src, r.prefixes.For(path), &converted)
	case files.Text, files.Markdown:
		parts, err = r.readText(ctx, f, src, r.prefixes.For(path))
	default:
		parts = readCoNLL(src, f.name)
	}
	if err != nil {
		return err
	}
	state := &fileReader{reader: r, file: f, first: map[string]*sentence{}}
	err = parallel.Ordered(ctx, parts, state.summarise, state.keep)
	if len(state.refused) > 0 {
		return state.refused
	} else if err != nil {
		return err
	}
	if warning := converted.Warning(); warning != "" {
		r.result.OnFiles = append(r.result.OnFiles, f.name+": "+warning)
	}
	f.Hash = shortHash(hash.Sum(nil))
	return state.checkPeople()
}

func shortHash(sum []byte) string { return hex.EncodeToString(sum[:16]) }

// A fileReader is the state of one file's reading.
type fileReader struct {
	*reader
	file    *file
	doc     string
	first   map[string]*sentence // by sent_id
	shared  bool                 // it has several people's trees of some sentence
	refused conllu.Problems
}

// A summary is what a part of a file held.
type summary struct {
	sentences []*sentence
	flaws     []Warning // one for each sentence, with no message if it has none
	text      []byte
	inventory conllu.Inventory
	refused   conllu.Problems
}

// summarise does all for a part's sentences that does not depend on those before.
func (r *fileReader) summarise(trees part) (*summary, error) {
	sum := new(summary)
	for read, err := range trees {
		if problems, ok := errors.AsType[conllu.Problems](err); ok {
			return &summary{refused: problems}, nil
		} else if err != nil {
			return nil, err
		}
		tree := read.tree
		treeErr := tree.CheckTree()
		s := &sentence{Key: match.KeyOf(tree), file: r.file, line: tree.Line, words: len(tree.Words), isTree: treeErr == nil}
		if id, ok := tree.NewDoc(); ok {
			s.doc = strings.Clone(cmp.Or(id, "document at line "+strconv.Itoa(tree.Line)))
		}
		if layout := tree.Layout(); layout != nil {
			s.columns = layout.String()
		}
		s.treeless = !tree.HasHeads()
		line, flaw := firstFlaw(tree, treeErr)
		if user, ok := tree.Meta(userKey); ok {
			s.user = strings.Clone(user)
		}
		if r.file.Layer != layers.Auto || s.user != "" {
			if s.offline, err = takeStamps(tree, r.p.Settings.Columns); err != nil {
				return nil, errors.New(s.warning(err.Error()).String())
			}
			sum.inventory.Add(tree)
		}
		if len(sum.sentences) == 16 { // this is no tiny file
			sum.text = slices.Grow(sum.text, partSize+partSize/4)
		}
		start := len(sum.text)
		sum.text = read.appendTo(sum.text)
		s.text = extent{int64(start), len(sum.text) - start}
		sum.sentences, sum.flaws = append(sum.sentences, s), append(sum.flaws, Warning{r.file.name, line, flaw})
	}
	return sum, nil
}

// mostRefusals is how many refused sentences are listed before reading stops.
const mostRefusals = 20

// keep adds a part's sentences to the file.
func (r *fileReader) keep(sum *summary) error {
	r.refused = append(r.refused, sum.refused...)
	if len(r.refused) >= mostRefusals {
		r.refused = slices.Clip(r.refused[:mostRefusals])
		return r.refused
	} else if len(r.refused) > 0 {
		return nil
	}
	place, err := r.texts.put(sum.text)
	for i, s := range sum.sentences {
		r.doc = cmp.Or(s.doc, r.doc)
		s.doc, s.text.at = r.doc, place.at+s.text.at
		r.add(s, sum.flaws[i])
	}
	r.file.inventory.Include(&sum.inventory)
	r.sentences += len(sum.sentences)
	if r.opts.Progress != nil {
		r.opts.Progress(r.sentences)
	}
	return err
}

// add adds a sentence, or another person's tree of one, and lists its repeated
// sent_id or else its first flaw.
func (r *fileReader) add(s *sentence, flaw Warning) {
	first := r.first[s.ID]
	sameUser := func(other *sentence) bool { return other.user == s.user }
	if first != nil && !slices.ContainsFunc(first.trees(), sameUser) && match.LargelySame(first.Tokens, s.Tokens) {
		first.others, r.shared = append(first.others, s), true
	} else {
		r.file.sentences = append(r.file.sentences, s)
		if first != nil {
			flaw = Warning{r.file.name, s.line, fmt.Sprintf("sent_id %s is also at line %d", s.ID, first.line)}
		} else if s.ID != "" {
			r.first[s.ID] = s
		}
	}
	if flaw.Message != "" && r.file.format == files.CoNLLU {
		r.result.Flawed = append(r.result.Flawed, flaw)
	}
}

// trees returns everyone's tree of the sentence.
func (s *sentence) trees() []*sentence { return append([]*sentence{s}, s.others...) }

// checkPeople makes sure that each tree is going to the person whose work it is.
func (r *fileReader) checkPeople() error {
	f := r.file
	if r.shared || r.sources.primary[f.Path].Layer == severalLayers && r.opts.layer() == layers.Auto {
		f.Layer = severalLayers
	}
	admitted := map[string]bool{layers.Auto: true, layers.Gold: true}
	for _, s := range f.sentences {
		if f.Layer != severalLayers {
			if name := s.offline.whose(); name != "" && name != f.Layer && !admitted[f.Layer] && !r.opts.Force {
				return errors.New(s.warning(fmt.Sprintf("it was exported for %s, not %s; --force takes it all the same", name, f.Layer)).String())
			}
			continue
		}
		for _, s := range s.trees() {
			if name := s.layer(); !admitted[name] {
				if err := r.p.Admit(name, true); err != nil {
					return errors.New(s.warning(userKey + ": " + err.Error()).String())
				}
				admitted[name] = true
			}
		}
	}
	return nil
}
