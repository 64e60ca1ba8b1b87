package main

import (
	"bytes"
	"fmt"
	"log"
	"math"
	"regexp"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// An x86 writes kernels for one width of vector.
type x86 struct {
	*build.Context
	out       *output
	name      string
	width     int // in bytes
	constants map[uint32]operand.Mem
}

func amd64(out *output) ([]byte, error) {
	context, constants := build.NewContext(), map[uint32]operand.Mem{}
	avx2 := x86{context, out, "AVX2", 32, constants}
	avx512 := x86{context, out, "AVX512", 64, constants}
	for _, x := range []x86{avx2, avx512} {
		out.tiler("floats"+x.name, "float32", x.width == panelBytes, x.floatKernel)
		x.addBytes()
		x.cellForward()
		x.cellBackward()
		x.adam()
		x.gelu()
	}
	out.tiler("bytesAVX2", "byte", false, avx2.byteKernelAVX2)
	out.tiler("bytesAVXVNNI", "byte", false, avx2.byteKernelVNNI)
	out.tiler("bytesAVX512", "byte", true, avx512.byteKernelVNNI)
	avx2.round()

	file, err := context.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	text, err := printer.NewGoAsm(printer.Config{}).Print(file)
	_, text, _ = bytes.Cut(text, []byte("\n\n")) // avo's own header names this machine's command line
	return narrowDot.ReplaceAllFunc(text, encodeWithVEX), err
}

var narrowDot = regexp.MustCompile(`VPDPBUSD +Y(\d+), Y(\d+), Y(\d+)`)

// encodeWithVEX writes an instruction as AVX-VNNI has it, for laptops without
// AVX-512. Go's assembler knows only AVX-512's encoding.
func encodeWithVEX(instruction []byte) []byte {
	var signed, unsigned, sum int
	_, err := fmt.Sscanf(string(narrowDot.ReplaceAll(instruction, []byte("$1 $2 $3"))), "%d %d %d", &signed, &unsigned, &sum)
	if err != nil || max(signed, unsigned, sum) > 15 {
		log.Fatalf("%s has no VEX encoding", instruction)
	}
	// VEX.256.66.0F38.W0 50 /r
	head := 0xc4 | (0xe2^sum>>3<<7^signed>>3<<5)<<8 | (0x7d^unsigned<<3)<<16 | 0x50<<24
	return fmt.Appendf(nil, "LONG $0x%08x; BYTE $0x%02x // {vex} %s", head, 0xc0|sum&7<<3|signed&7, instruction)
}

// vector returns a fresh vector register.
func (x x86) vector() reg.VecVirtual {
	if x.width == 32 {
		return x.YMM()
	}
	return x.ZMM()
}

// vectors returns a grid of fresh vector registers.
func (x x86) vectors(rows, cols int) [][]reg.VecVirtual {
	grid := make([][]reg.VecVirtual, rows)
	for i := range grid {
		for range cols {
			grid[i] = append(grid[i], x.vector())
		}
	}
	return grid
}

// bits returns the address of a vector that repeats the given 32 bits.
func (x x86) bits(v uint32) operand.Mem {
	if _, ok := x.constants[v]; !ok {
		x.constants[v] = x.StaticGlobal(fmt.Sprintf("repeat%08x", v))
		x.DataAttributes(build.RODATA | build.NOPTR)
		for range 8 {
			x.AppendDatum(operand.U64(uint64(v)<<32 | uint64(v)))
		}
	}
	return x.constants[v]
}

// constant returns the address of a vector that repeats v.
func (x x86) constant(v float32) operand.Mem { return x.bits(math.Float32bits(v)) }

// begin opens a function.
func (x x86) begin(name, parameters string) {
	x.Function(name)
	x.Attributes(build.NOSPLIT)
	x.SignatureExpr("func(" + parameters + ")")
}

// end closes a function.
func (x x86) end() {
	x.VZEROUPPER()
	x.RET()
}

// repeat emits a loop that runs body, takes step from counter, and goes on
// while anything is left.
func (x x86) repeat(label string, counter reg.Register, step int, body func()) {
	x.Label(label)
	body()
	x.SUBQ(operand.U8(step), counter)
	x.JG(operand.LabelRef(label))
}
