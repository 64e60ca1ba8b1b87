package parser

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rehang/conllu"
	"rehang/internal/codec"
	"rehang/parser/internal/hash"
	"rehang/parser/internal/hub"
	"rehang/parser/internal/pieces"
	"rehang/parser/internal/transformer"
)

// The encoders that have names of their own. Any other is named by its id on the
// Hugging Face Hub, with @REVISION if need be, or by its folder.
const (
	MultilingualEncoder = "multilingual" // FacebookAI/xlm-roberta-base, 1.1 GB
	EnglishEncoder      = "english"      // FacebookAI/roberta-base, 0.5 GB
)

// hubNames fixes the revisions, since the built-in models need these very weights.
var hubNames = map[string]string{
	MultilingualEncoder: "FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
	EnglishEncoder:      "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b",
}

// ErrOtherEncoder is the error when a model meets other weights than it was trained on.
var ErrOtherEncoder = errors.New("its weights are not those that the model was trained on")

// A NotFetchedError is about an encoder that is on the Hub and not on this machine.
type NotFetchedError struct {
	// Name is what to give to [FindEncoder].
	Name string
}

func (e *NotFetchedError) Error() string {
	return fmt.Sprintf("the encoder %s is not on this machine: 'rehang fetch %[1]s' downloads it", e.Name)
}

// An Encoder is a pretrained model of the BERT, RoBERTa, XLM-R or ELECTRA family,
// which gives the parser a vector for each word and is not itself trained. It is
// immutable, and safe for concurrent use. However often it is opened, a process
// holds its weights once.
type Encoder struct {
	name   string
	views  []transformer.View
	model  *transformer.Model
	memory map[hash.Key]vectors
}

// OpenEncoder opens an encoder that is on this machine, and never uses the
// network. The first time, it takes a few seconds to convert the weights, and
// keeps the result in the user's cache folder.
func OpenEncoder(name string) (*Encoder, error) { return openEncoder(name, nil) }

// openEncoder takes the usual views if none are given.
func openEncoder(name string, views []transformer.View) (*Encoder, error) {
	dir, name, err := locate(name)
	if err != nil {
		return nil, err
	}
	e := &Encoder{name: name, views: views}
	if err := e.load(dir); err != nil {
		return nil, fmt.Errorf("the encoder %s: %w", name, err)
	}
	return e, nil
}

func (e *Encoder) load(dir string) error {
	config, err := transformer.ReadConfig(dir)
	if err != nil {
		return err
	}
	if e.views == nil {
		e.views = viewsOf(config.Layers)
	}
	var opts transformer.Options
	for _, view := range e.views {
		opts.Layers = max(opts.Layers, view.Last)
	}
	if cache, err := os.UserCacheDir(); err == nil {
		opts.Cache = filepath.Join(cache, "rehang")
	}
	e.model, err = transformer.Open(dir, opts)
	return err
}

// viewsOf returns three runs of layers: of twelve, 2-4, 5-7 and 8-10. The last two
// add nothing to a parser, and neither does telling a word's pieces apart.
func viewsOf(layers int) (views []transformer.View) {
	for _, twelfths := range [][2]int{{2, 4}, {5, 7}, {8, 10}} {
		views = append(views, transformer.View{First: (twelfths[0]*layers + 6) / 12, Last: (twelfths[1]*layers + 6) / 12})
	}
	return views
}

// isFolder reports whether a name is meant as a folder's, and not as the Hub's.
func isFolder(name string) bool {
	if _, named := hubNames[name]; named {
		return false
	}
	_, err := os.Stat(name)
	_, notID := hub.Parse(name)
	return err == nil || notID != nil
}

func repoOf(name string) (hub.Repo, error) {
	if id, ok := hubNames[name]; ok {
		name = id
	}
	return hub.Parse(name)
}

// locate returns an encoder's folder, and a name that will find the same again.
func locate(name string) (dir, lasting string, err error) {
	if isFolder(name) {
		if info, err := os.Stat(name); err != nil || !info.IsDir() {
			return "", "", fmt.Errorf("the encoder %s is not a folder, a Hub id, %s or %s", name, MultilingualEncoder, EnglishEncoder)
		}
		dir, err = filepath.Abs(name)
		return dir, dir, err
	}
	repo, err := repoOf(name)
	if err != nil {
		return "", "", err
	}
	dir, commit := repo.Snapshot()
	if dir == "" || !isWhole(os.DirFS(dir)) {
		return "", "", &NotFetchedError{name}
	}
	if _, named := hubNames[name]; !named {
		name = repo.ID + "@" + commit
	}
	return dir, name, nil
}

// isWhole reports whether a folder has all the files of an encoder.
func isWhole(dir fs.FS) bool {
	has := func(names ...string) bool {
		return !slices.ContainsFunc(names, func(name string) bool {
			_, err := fs.Stat(dir, name)
			return err != nil
		})
	}
	return has(transformer.ConfigFile, transformer.WeightsFile) && slices.ContainsFunc(pieces.Layouts, func(names []string) bool { return has(names...) })
}

// Name returns a name by which [OpenEncoder] finds the same weights again.
func (e *Encoder) Name() string { return e.name }

// Digest returns a hash of the encoder's weights and vocabulary.
func (e *Encoder) Digest() string { return e.model.Digest }

// Coverage returns the share of the words in sentences whose characters the encoder
// knows, from 0 to 1. Numbers and punctuation are not counted.
func (e *Encoder) Coverage(sentences []*conllu.Sentence) float64 {
	return coverage(sentences, e.model.Knows)
}

// width returns the length of a word's vector.
func (e *Encoder) width() int { return len(e.views) * e.model.Hidden }

// A Download is what this machine lacks of an encoder.
type Download struct {
	// ID is the encoder's on the Hub.
	ID string
	// Bytes are still to come.
	Bytes int64

	plan *hub.Plan
}

// FindEncoder asks the Hugging Face Hub for the size of an encoder, and refuses
// one that rehang cannot run. If the encoder is a folder or has been fetched, it
// asks nothing and returns nil. Only the name leaves the machine.
func FindEncoder(ctx context.Context, name string) (*Download, error) {
	_, _, err := locate(name)
	if !errors.As(err, new(*NotFetchedError)) {
		return nil, err
	}
	repo, err := repoOf(name)
	if err != nil {
		return nil, err
	}
	plan, err := planDownload(ctx, repo)
	if err != nil {
		return nil, fmt.Errorf("the encoder %s cannot be fetched: %w", repo.ID, err)
	}
	return &Download{repo.ID, plan.Bytes(), plan}, nil
}

func planDownload(ctx context.Context, repo hub.Repo) (*hub.Plan, error) {
	plan, err := repo.Plan(ctx, transformer.ConfigFile)
	if err != nil {
		return nil, err
	}
	if err := plan.Fetch(ctx, nil); err != nil {
		return nil, err
	}
	if _, err := transformer.ReadConfig(plan.Dir()); err != nil {
		return nil, err
	}
	if err := plan.Add(ctx, pieces.Settings); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var lacking []string
	for _, layout := range pieces.Layouts {
		if err = plan.Add(ctx, layout...); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		lacking = append(lacking, layout[0])
	}
	if len(lacking) == len(pieces.Layouts) {
		return nil, fmt.Errorf("it has none of %s", strings.Join(lacking, ", "))
	}
	if err != nil {
		return nil, err
	}
	return plan, plan.Add(ctx, transformer.WeightsFile)
}

// Fetch downloads the encoder into the Hub's usual cache, and checks its checksums.
// If it fails, the next goes on from where it stopped. progress may be nil.
func (d *Download) Fetch(ctx context.Context, progress func(done, total int64)) error {
	if err := d.plan.Fetch(ctx, progress); err != nil {
		return fmt.Errorf("the encoder %s was not fetched: %w", d.ID, err)
	}
	return nil
}

// An encoderLink is how a model names its encoder, which is opened when it is
// first needed.
type encoderLink struct {
	name, digest string
	views        []transformer.View

	mu     sync.Mutex
	opened *Encoder
}

func (e *Encoder) link() *encoderLink {
	if e == nil {
		return nil
	}
	return &encoderLink{name: e.name, digest: e.model.Digest, views: e.views, opened: e}
}

func (l *encoderLink) code(c *codec.Codec) {
	codec.String(c, &l.name)
	codec.String(c, &l.digest)
	codec.List(c, &l.views, func(c *codec.Codec, v *transformer.View) {
		codec.Number(c, &v.First)
		codec.Number(c, &v.Last)
		codec.Number(c, &v.Pieces)
		c.Require(v.First <= v.Last && v.Pieces <= transformer.LastPiece)
	})
	c.Require(len(l.views) > 0)
}

// EncoderName returns the name of the model's encoder, or "" if it has none.
func (m *Model) EncoderName() string {
	if m.encoder == nil {
		return ""
	}
	return m.encoder.name
}

// Encoder opens the model's encoder, as parsing does when it first needs to. It
// returns nil if the model has none, and a *NotFetchedError or ErrOtherEncoder if
// this machine lacks the right weights.
func (m *Model) Encoder() (*Encoder, error) {
	l := m.encoder
	if l == nil {
		return nil, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.opened != nil {
		return l.opened, nil
	}
	e, err := openEncoder(l.name, l.views)
	if err == nil {
		l.opened, err = m.fit(e)
	}
	return l.opened, err
}

// WithEncoder returns the model as it runs on e, which must have the weights of
// its own encoder. They may have moved, or e may remember sentences.
func (m *Model) WithEncoder(e *Encoder) (*Model, error) {
	e, err := m.fit(e)
	if err != nil {
		return nil, err
	}
	moved := *m
	moved.encoder = e.link()
	return &moved, nil
}

// fit returns e as the model reads it, if it has the right weights.
func (m *Model) fit(e *Encoder) (_ *Encoder, err error) {
	if m.encoder == nil {
		return nil, errors.New("the model was trained with no encoder")
	}
	if e.model.Digest == m.encoder.digest && !slices.Equal(e.views, m.encoder.views) {
		if e, err = openEncoder(e.name, m.encoder.views); err != nil {
			return nil, err
		}
	}
	if e.model.Digest != m.encoder.digest || e.width() > len(m.net.Shape.Scale) {
		return nil, fmt.Errorf("the encoder %s: %w; use those, or train the model afresh", e.name, ErrOtherEncoder)
	}
	return e, nil
}

// encoderToGoOnWith returns the encoder for a training that starts from m, given
// the one that was asked for, if any.
func (m *Model) encoderToGoOnWith(asked *Encoder) (*Encoder, error) {
	switch {
	case m.encoder == nil:
		return asked, nil
	case asked == nil:
		return m.Encoder()
	}
	return m.fit(asked)
}
