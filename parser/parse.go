package parser

import (
	"context"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/tphakala/simd/f32"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/internal/parallel"
	"rehang/parser/internal/hash"
	"rehang/parser/internal/mat"
	"rehang/parser/internal/mst"
	"rehang/parser/internal/network"
)

// ParseOptions are the settings for parsing.
type ParseOptions struct {
	// KeepTags leaves the lemma and tags of a word that has a UPOS as they are,
	// and fills only the unset ones of other words. With no Rules, the tree is the
	// same either way.
	KeepTags bool
	// Fill predicts only what is unset, in keeping with what is set: see [Analysis.Complete].
	Fill bool
	// Rules, if set, limit what is predicted: see [Analysis.Complete].
	Rules Rules
	// Workers limits the goroutines that compute. 0 means GOMAXPROCS.
	Workers int
}

const (
	// batchWords is enough rows for the kernels, and few enough for the cache.
	batchWords = 400
	// chunkWords of a stream are sorted by length and parsed as one task.
	chunkWords = 4000
	// maxRivals close heads mean that the model has no idea, and labels will not help.
	maxRivals = 12
	// maxMemos bounds a worker's memory of forms.
	maxMemos = 30_000
)

// Parse gives each sentence a tree, lemmas and tags, in place. But for
// opts.Fill, nothing is left of an earlier analysis: columns that the model does not predict are unset, and
// DEPS and empty nodes are removed. Comments, multiword tokens and MISC stay.
//
// If a sentence is too long or the encoder cannot be opened, none is changed. If
// ctx ends, some may have been.
func (m *Model) Parse(ctx context.Context, sentences []*conllu.Sentence, opts ParseOptions) error {
	if err := CheckLength(sentences...); err != nil {
		return err
	}
	encoder, err := m.Encoder()
	if err != nil {
		return err
	}
	batches, workers := batchesOf(sentences), make([]*worker, workersOr(opts.Workers))
	return forEach(ctx, len(batches), len(workers), func(id, task int) error {
		if workers[id] == nil {
			workers[id] = m.newWorker(encoder)
		}
		return workers[id].parse(batches[task], opts)
	})
}

// forEach is parallel.For, until a task fails or ctx ends.
func forEach(ctx context.Context, tasks, workers int, do func(worker, task int) error) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	parallel.For(tasks, workers, func(worker, task int) {
		if ctx.Err() != nil {
			return
		}
		if err := do(worker, task); err != nil {
			fail(err)
		}
	})
	return context.Cause(ctx)
}

// ParseStream is Parse for input of any length: it yields the sentences in
// order, and holds only a few thousand words for each worker. An error, whether
// the input's or its own, is the last thing that it yields.
func (m *Model) ParseStream(ctx context.Context, input iter.Seq2[*conllu.Sentence, error], opts ParseOptions) iter.Seq2[*conllu.Sentence, error] {
	return func(yield func(*conllu.Sentence, error) bool) {
		encoder, err := m.Encoder()
		if err != nil {
			yield(nil, err)
			return
		}
		idle, words := make(chan *worker, workersOr(opts.Workers)), chunkWords
		for range cap(idle) {
			idle <- m.newWorker(encoder)
		}
		if encoder != nil {
			words = batchWords // sorting would save next to nothing, and leave cores idle
		}
		parse := func(chunk []*conllu.Sentence) ([]*conllu.Sentence, error) {
			w := <-idle
			defer func() { idle <- w }()
			for _, batch := range batchesOf(chunk) {
				if err := w.parse(batch, opts); err != nil {
					return nil, err
				}
			}
			return chunk, nil
		}
		for chunk, err := range parallel.Map(ctx, chunks(input, words), parse) {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, s := range chunk {
				if !yield(s, nil) {
					return
				}
			}
		}
	}
}

// chunks gathers a stream into runs of about so many words.
func chunks(input iter.Seq2[*conllu.Sentence, error], size int) iter.Seq2[[]*conllu.Sentence, error] {
	return func(yield func([]*conllu.Sentence, error) bool) {
		var chunk []*conllu.Sentence
		words := 0
		for s, err := range input {
			if err == nil {
				err = CheckLength(s)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			chunk, words = append(chunk, s), words+1+len(s.Words)
			if words >= size {
				if !yield(chunk, nil) {
					return
				}
				chunk, words = nil, 0
			}
		}
		yield(chunk, nil)
	}
}

func batchesOf(sentences []*conllu.Sentence) [][]*conllu.Sentence {
	return network.Batches(slices.Clone(sentences), func(s *conllu.Sentence) int { return 1 + len(s.Words) }, batchWords)
}

// A worker is one goroutine's memory for parsing.
type worker struct {
	*Model
	reader   *vectorReader // nil with no encoder
	pass     *network.Pass
	labeller network.Labeller
	decoder  mst.Decoder
	memos    map[string]*memo

	words     []network.Word
	sentences []network.Sentence
	heads     []int
	arcs      []network.Arc
}

func (m *Model) newWorker(encoder *Encoder) *worker {
	return &worker{Model: m, reader: encoder.newReader(), pass: m.net.NewPass(), memos: map[string]*memo{}}
}

// A memo is what a worker remembers of a form.
type memo struct {
	network.Form
	tags  hash.Key // that it had last
	lemma string   // for those tags
}

func (w *worker) memo(form string) *memo {
	m, ok := w.memos[form]
	if !ok {
		if len(w.memos) >= maxMemos {
			clear(w.memos)
		}
		m = &memo{Form: w.lexicon.lookUp(form)}
		w.memos[strings.Clone(form)] = m // form may be part of a large buffer
	}
	return m
}

func (w *worker) view(form string) *network.Form { return &w.memo(form).Form }

// read runs the network over sentences, the longest first.
func (w *worker) read(sentences ...*conllu.Sentence) error {
	w.words, w.sentences = w.words[:0], w.sentences[:0]
	for _, s := range sentences {
		first := len(w.words)
		for i := range s.Words {
			w.words = append(w.words, network.Word{Form: w.view(s.Words[i].Form)})
		}
		w.sentences = append(w.sentences, w.words[first:])
	}
	if err := w.reader.fill(w.sentences, sentences); err != nil {
		return err
	}
	w.pass.Run(w.sentences)
	return nil
}

func (w *worker) parse(batch []*conllu.Sentence, opts ParseOptions) error {
	if err := w.read(batch...); err != nil {
		return err
	}
	for i, s := range batch {
		if opts.Fill {
			w.analysis(s, i).Complete(s, Given(s), opts.Rules)
			continue
		}
		settled := Settled(func(int, conllu.Column) bool { return false })
		if opts.KeepTags && opts.Rules != nil {
			settled = keptTags(s)
		}
		w.replace(s, i, opts.KeepTags)
		if opts.Rules != nil && (!permitsAll(opts.Rules, s) || len(opts.Rules.Breaches(s)) > 0) {
			completion{w.analysis(s, i), s, settled, opts.Rules}.keepRules()
		}
	}
	return nil
}

// keptTags returns the cells of s that KeepTags leaves.
func keptTags(s *conllu.Sentence) Settled {
	given := Given(s)
	return func(word int, column conllu.Column) bool {
		return column != conllu.Head && column != conllu.Deprel && (given(word, conllu.UPOS) || given(word, column))
	}
}

// replace gives one of the sentences just read a new analysis.
func (w *worker) replace(s *conllu.Sentence, sentence int, keepTags bool) {
	s.DropEnhanced()
	w.heads = w.decoder.Decode(w.heads[:0], w.favourClearLabels(w.pass.Heads(sentence), sentence))
	w.arcs = arcsOf(w.arcs[:0], w.heads)
	labels := w.labelScores(&w.labeller, w.pass, sentence, w.arcs...)
	for i, arc := range w.arcs {
		word := &s.Words[i]
		word.Head, word.Deprel = arc.Head, w.classes.deprels.names[best(labels.Row(i))]
		if !keepTags {
			word.Lemma, word.UPOS, word.XPOS, word.Feats = "", "", "", ""
		}
		if word.UPOS == "" {
			w.tag(word, w.pass, sentence, arc.Word)
			w.lemmatize(word)
		}
	}
}

// favourClearLabels turns a sentence's scores for heads into scores for labelled
// arcs: of two close heads, the one for which a label stands out is likelier
// to be right in both. It changes scores, and returns them.
func (w *worker) favourClearLabels(scores mat.Matrix, sentence int) mat.Matrix {
	// A head is close if it is this much less likely than the best, as a logarithm.
	// No label makes up for more.
	const reach = 1.6
	w.arcs = w.arcs[:0]
	for word := 1; word < scores.Rows; word++ {
		first, row := len(w.arcs), scores.Row(word)
		least := f32.Max(row) - reach/w.sharpness.head
		for head, score := range row {
			if score > least && len(w.arcs)-first < maxRivals {
				w.arcs = append(w.arcs, network.Arc{Word: word, Head: head})
			}
		}
		if n := len(w.arcs) - first; n == 1 || n == maxRivals {
			w.arcs = w.arcs[:first]
		}
	}
	labels := w.labelScores(&w.labeller, w.pass, sentence, w.arcs...)
	for i, arc := range w.arcs {
		mat.Softmax(labels.Row(i), w.sharpness.label)
		clarity := float32(math.Log(float64(f32.Max(labels.Row(i)))))
		scores.Row(arc.Word)[arc.Head] += max(clarity+reach, 0) / w.sharpness.head
	}
	return scores
}

// tag fills in a word's unset tags.
func (m *Model) tag(word *conllu.Word, pass *network.Pass, sentence, id int) {
	for set, tag := range tagsOf(word) {
		if names := m.classes.tags[set].names; *tag == "" && len(names) > 0 {
			*tag = names[best(pass.Tags(sentence, set).Row(id))]
		}
	}
	if word.Feats == "" {
		word.Feats = m.classes.feats.choose(word.UPOS, pass.Feats(sentence).Row(id))
	}
}

// lemmatize fills in a word's lemma, if it is unset.
func (w *worker) lemmatize(word *conllu.Word) {
	if word.Lemma == "" {
		m := w.memo(word.Form)
		if tags := hash.Key(0).Text(word.UPOS).Text(word.XPOS).Text(word.Feats); m.tags != tags {
			m.tags, m.lemma = tags, strings.Clone(w.lemmas.Lemma(word))
		}
		word.Lemma = m.lemma
	}
}

// best returns the index of the highest score.
func best(scores []float32) int { return max(slices.Index(scores, f32.Max(scores)), 0) }

// arcsOf appends the arcs of a decoded tree.
func arcsOf(arcs []network.Arc, heads []int) []network.Arc {
	for i, head := range heads[1:] {
		arcs = append(arcs, network.Arc{Word: i + 1, Head: head})
	}
	return arcs
}

// labelScores returns a row of scores for each arc of one of a pass's sentences.
func (m *Model) labelScores(l *network.Labeller, pass *network.Pass, sentence int, arcs ...network.Arc) mat.Matrix {
	scores := l.Labels(pass, sentence, arcs)
	for i, arc := range arcs {
		m.classes.forbid(scores.Row(i), arc.Head, float32(math.Inf(-1)))
	}
	return scores
}

// Score parses copies of gold sentences, and compares the results with them.
func (m *Model) Score(ctx context.Context, gold []*conllu.Sentence) (agreement.Tally, error) {
	return m.ScoreWith(ctx, gold, ParseOptions{})
}

// ScoreWith is Score for the parses that some options give.
func (m *Model) ScoreWith(ctx context.Context, gold []*conllu.Sentence, opts ParseOptions) (agreement.Tally, error) {
	var tally agreement.Tally
	parsed := make([]*conllu.Sentence, len(gold))
	for i, s := range gold {
		parsed[i] = s.Clone()
	}
	if err := m.Parse(ctx, parsed, opts); err != nil {
		return tally, err
	}
	for i, s := range gold {
		tally.Add(s, parsed[i])
	}
	return tally, nil
}
