package network

import "math/rand/v2"

// Dropout gives the rates at which training hides things from the network.
// Hiding units of the projections as well was found to do harm.
type Dropout struct {
	Form    float32 // a form, which becomes unknown; a rare one more often
	Feature float32
	Input   float32 // all of a word
	Outer   float32 // a unit of the LSTM's input or output
	Inner   float32 // a unit between its layers

	Vector     float32 // a word's vector from the encoder
	VectorUnit float32
}

// poolSize is the number of different masks in a step.
const poolSize = 1 << 12

// noise is the randomness of one training step. A mask is a window on a shared
// pool, found from its layer and row alone: it costs nothing to make or to find
// again, and does not depend on which goroutine asks.
type noise struct {
	Dropout
	layers                      int
	salt                        uint64
	outer, inner, vector, zeros []float32
	forms                       []Form
}

func newNoise(dropout Dropout, shape *Shape) *noise {
	pool := func() []float32 {
		return make([]float32, poolSize+max(2*shape.Embed, 2*shape.Hidden, len(shape.Scale)))
	}
	n := &noise{Dropout: dropout, layers: shape.Layers, outer: pool(), inner: pool(), zeros: pool()}
	if shape.hasVectors() {
		n.vector = pool()
	}
	return n
}

// draw renews the masks, and swaps the words' forms for damaged copies.
func (n *noise) draw(rng *rand.Rand, words []Word) {
	n.salt = rng.Uint64()
	drawPool(rng, n.outer, n.Outer)
	drawPool(rng, n.inner, n.Inner)
	if n.vector != nil {
		drawPool(rng, n.vector, n.VectorUnit)
	}
	n.forms = append(n.forms[:0], make([]Form, len(words))...)
	for i, w := range words {
		if w.Form == &root {
			continue
		}
		form := &n.forms[i]
		*form, words[i].Form = *w.Form, form
		const rarity = 0.25 // Kiperwasser and Goldberg 2016
		if rng.Float32() < n.Form+rarity/(rarity+float32(form.Count)) {
			form.Row = UnknownRow
		}
		if w.Vector != nil && rng.Float32() < n.Vector {
			words[i].Vector = nil
		}
		for k := range form.Features {
			if rng.Float32() < n.Feature {
				form.Features[k] = None
			}
		}
	}
}

func drawPool(rng *rand.Rand, pool []float32, rate float32) {
	values := [2]float32{0, 1 / (1 - rate)}
	for i := range pool {
		kept := 0 // an index, so that there is no branch to mispredict
		if rng.Float32() >= rate {
			kept = 1
		}
		pool[i] = values[kept]
	}
}

// mask returns the factors by which dropout multiplies a row of a layer's input,
// or of the last one's output.
func (n *noise) mask(layer, row, width int) []float32 {
	h, pool := n.hash(layer, row), n.inner
	switch {
	case layer == 0 && float32(h>>40) < n.Input*(1<<24):
		pool = n.zeros
	case layer == 0 || layer == n.layers:
		pool = n.outer
	}
	return pool[h%poolSize:][:width]
}

// vectorMask is mask for a word's vector.
func (n *noise) vectorMask(row, width int) []float32 {
	return n.vector[n.hash(n.layers+1, row)%poolSize:][:width]
}

func (n *noise) hash(layer, row int) uint64 {
	return rand.NewPCG(n.salt, uint64(layer)<<32+uint64(row)).Uint64()
}
