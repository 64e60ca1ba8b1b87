package mat

// A kernelSet holds the routines for one kind of processor.
type kernelSet struct {
	name   string
	floats tiler[float32, float32]
	bytes  tiler[byte, byte]

	round        func(dst []byte, row []float32)
	addBytes     func(dst []float32, weight float32, values []byte)
	cellForward  func(gates, recurrent, before, cell, out []float32)
	cellBackward func(gates, before, cell, dOut, dCell []float32)
	gelu         func(x []float32)
	adam         func(weights, gradient, mean, square []float32, step *AdamStep)
}

// available lists the sets that this processor can run, from the portable one
// to the fastest, which is the active one.
var (
	available = accelerate(portable())
	active    = available[len(available)-1]
)

// Kernels names the instructions in use: "portable", "AVX2", "AVX-VNNI",
// "AVX-512", "AVX-512 VNNI", "NEON" or "NEON SDOT".
// GODEBUG=cpu.avx512f=off,cpu.avxvnni=off holds a processor to AVX2.
func Kernels() string { return active.name }

func portable() kernelSet {
	set := kernelSet{
		name:         "portable",
		round:        roundPortable,
		addBytes:     addBytesPortable,
		cellForward:  cellForwardPortable,
		cellBackward: cellBackwardPortable,
		gelu:         geluPortable,
		adam:         adamPortable,
	}
	for i := range tileRows {
		set.floats.narrow[i] = func(t tile[float32, float32]) { mulPortable(i+1, t) }
		set.bytes.narrow[i] = func(t tile[byte, byte]) { mulBytesPortable(i+1, t) }
	}
	return set
}
