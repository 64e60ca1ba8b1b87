package main

import (
	"strings"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The element-wise kernels are written as expressions. Each helper returns its
// result in a fresh register; a first operand is a register, and a last one may
// be memory.

type vec = reg.VecVirtual

func (x x86) apply(instruction func(...operand.Op), a vec, b operand.Op) vec {
	result := x.vector()
	instruction(b, a, result)
	return result
}

func (x x86) load(from operand.Op) vec {
	v := x.vector()
	x.VMOVUPS(from, v)
	return v
}

func (x x86) add(a vec, b operand.Op) vec { return x.apply(x.VADDPS, a, b) }
func (x x86) sub(a vec, b operand.Op) vec { return x.apply(x.VSUBPS, a, b) }
func (x x86) mul(a vec, b operand.Op) vec { return x.apply(x.VMULPS, a, b) }
func (x x86) div(a vec, b operand.Op) vec { return x.apply(x.VDIVPS, a, b) }

// fma returns a*b + c.
func (x x86) fma(a operand.Op, b vec, c operand.Op) vec {
	result := x.load(a)
	x.VFMADD213PS(c, b, result)
	return result
}

// less returns c - a*b.
func (x x86) less(c operand.Op, a, b vec) vec {
	result := x.load(c)
	x.VFNMADD231PS(a, b, result)
	return result
}

// tanh is the [7/6] Padé approximant, which is within 1e-4 up to where it reaches 1.
func (x x86) tanh(v vec) vec {
	v = x.apply(x.VMAXPS, x.apply(x.VMINPS, v, x.constant(4.97)), x.constant(-4.97))
	square := x.mul(v, v)
	above := x.fma(x.fma(x.add(square, x.constant(378)), square, x.constant(17325)), square, x.constant(135135))
	below := x.fma(x.fma(x.fma(x.constant(28), square, x.constant(3150)), square, x.constant(62370)), square, x.constant(135135))
	return x.div(x.mul(v, above), below)
}

func (x x86) sigmoid(v vec) vec {
	half := x.constant(0.5)
	return x.fma(half, x.tanh(x.mul(v, half)), half)
}

// function declares and opens an element-wise kernel.
func (x x86) function(name, parameters string) {
	x.out.declare(name+x.name, parameters)
	x.begin(name+x.name, strings.ReplaceAll(parameters, "AdamStep", "byte"))
}

func (x x86) base(slice string) reg.Register   { return x.Load(x.Param(slice).Base(), x.GP64()) }
func (x x86) length(slice string) reg.Register { return x.Load(x.Param(slice).Len(), x.GP64()) }

// sweep emits a loop over the vectors of float32 slices, as far as the length of
// the last. body is given the address of the current vector in each.
func (x x86) sweep(slices string, body func(at []operand.Mem)) {
	names := strings.Fields(slices)
	var at []operand.Mem
	for _, name := range names {
		at = append(at, operand.Mem{Base: x.base(name)})
	}
	x.repeat("next_"+names[0], x.length(names[len(names)-1]), x.width/4, func() {
		body(at)
		for _, m := range at {
			x.ADDQ(operand.U8(x.width), m.Base)
		}
	})
}

func (x x86) addBytes() {
	x.function("addBytes", "dst []float32, weight float32, values []byte")
	weight, values := x.vector(), x.base("values")
	x.VBROADCASTSS(x.Load(x.Param("weight"), x.XMM()), weight)
	x.sweep("dst", func(at []operand.Mem) {
		v := x.vector()
		x.VPMOVSXBD(operand.Mem{Base: values}, v)
		x.VCVTDQ2PS(v, v)
		x.VMOVUPS(x.fma(v, weight, at[0]), at[0])
		x.ADDQ(operand.U8(x.width/4), values)
	})
	x.end()
}

// gate returns the address of the k-th gate of the units at m, among n units.
func gate(m operand.Mem, n reg.Register, k int) operand.Mem {
	if k == 0 {
		return m
	}
	return m.Idx(n, uint8(4*k))
}

// cellForward makes two sweeps, as one would be a chain too long for the
// processor to overlap with the next.
func (x x86) cellForward() {
	x.function("cellForward", "gates, recurrent, before, cell, out []float32")
	n := x.length("out")
	activate := func(at []operand.Mem, k int, f func(vec) vec) vec {
		v := f(x.add(x.load(gate(at[1], n, k)), gate(at[2], n, k)))
		x.VMOVUPS(v, gate(at[1], n, k))
		return v
	}
	x.sweep("before gates recurrent cell", func(at []operand.Mem) {
		forget, candidate := activate(at, 0, x.sigmoid), activate(at, 2, x.tanh)
		x.VMOVUPS(x.fma(x.sub(x.load(at[0]), candidate), forget, candidate), at[3])
	})
	x.sweep("cell gates recurrent out", func(at []operand.Mem) {
		x.VMOVUPS(x.mul(activate(at, 1, x.sigmoid), x.tanh(x.load(at[0]))), at[3])
	})
	x.end()
}

func (x x86) cellBackward() {
	x.function("cellBackward", "gates, before, cell, dOut, dCell []float32")
	n := x.length("dCell")
	x.sweep("gates before cell dOut dCell", func(at []operand.Mem) {
		gates, before, cell, dOut, dCell := at[0], at[1], at[2], at[3], at[4]
		one := x.constant(1)
		forget, output, candidate := x.load(gate(gates, n, 0)), x.load(gate(gates, n, 1)), x.load(gate(gates, n, 2))
		squashed, passed := x.tanh(x.load(cell)), x.mul(output, dOut)
		d := x.fma(x.less(one, squashed, squashed), passed, dCell)
		kept := x.mul(d, forget)
		taken := x.sub(d, kept)
		x.VMOVUPS(x.mul(x.mul(taken, forget), x.sub(x.load(before), candidate)), gate(gates, n, 0))
		x.VMOVUPS(x.mul(x.less(passed, passed, output), squashed), gate(gates, n, 1))
		x.VMOVUPS(x.mul(taken, x.less(one, candidate, candidate)), gate(gates, n, 2))
		x.VMOVUPS(kept, dCell)
	})
	x.end()
}

func (x x86) adam() {
	x.function("adam", "weights, gradient, mean, square []float32, step *AdamStep")
	step, fields := x.Load(x.Param("step"), x.GP64()), x.vectors(1, 5)[0]
	for i, field := range fields {
		x.VBROADCASTSS(operand.Mem{Base: step, Disp: 4 * i}, field)
	}
	beta1, beta2, rate, keep, epsilon := fields[0], fields[1], fields[2], fields[3], fields[4]
	x.sweep("gradient mean square weights", func(at []operand.Mem) {
		g := x.load(at[0])
		average := func(at operand.Mem, beta, v vec) vec {
			v = x.fma(x.sub(x.load(at), v), beta, v)
			x.VMOVUPS(v, at)
			return v
		}
		mean, root := average(at[1], beta1, g), x.vector()
		x.VSQRTPS(average(at[2], beta2, x.mul(g, g)), root)
		x.VMOVUPS(x.less(x.mul(keep, at[3]), rate, x.div(mean, x.add(root, epsilon))), at[3])
	})
	x.end()
}

func (x x86) gelu() {
	const slope, curve = 0.79788456, 0.044715
	x.function("gelu", "x []float32")
	x.sweep("x", func(at []operand.Mem) {
		v := x.load(at[0])
		inner := x.mul(v, x.fma(x.constant(slope*curve), x.mul(v, v), x.constant(slope)))
		half := x.mul(v, x.constant(0.5))
		x.VMOVUPS(x.fma(x.tanh(inner), half, half), at[0])
	})
	x.end()
}

// round is for AVX2 alone: rows are short, and most of the time goes to latency.
func (x x86) round() {
	x.function("round", "dst []byte, row []float32")
	row, largest := x.base("row"), x.load(x.constant(tiny))
	four := func(f func(at operand.Mem) vec) (v [4]vec) {
		for i := range v {
			v[i] = f(operand.Mem{Base: row, Disp: i * x.width})
		}
		x.ADDQ(operand.U32(4*x.width), row)
		return v
	}
	larger := func(a, b vec) vec { return x.apply(x.VMAXPS, a, b) }
	magnitude := x.load(x.bits(0x7fffffff))
	x.repeat("measure", x.length("row"), group, func() {
		v := four(func(at operand.Mem) vec { return x.apply(x.VANDPS, magnitude, at) })
		x.VMAXPS(larger(larger(v[0], v[1]), larger(v[2], v[3])), largest, largest)
	})
	swapped := x.vector()
	x.VPERM2F128(operand.U8(1), largest, largest, swapped)
	largest = larger(largest, swapped)
	for _, order := range []uint8{0b01001110, 0b10110001} {
		x.VPERMILPS(operand.U8(order), largest, swapped)
		largest = larger(largest, swapped)
	}
	scale, dst := x.div(largest, x.constant(zeroPoint-1)), x.base("dst")
	x.VMOVSS(scale.AsX(), operand.Mem{Base: dst})
	inverse := x.div(x.load(x.constant(1)), scale)

	// Packing works within halves of a register; order undoes its shuffle.
	order, indices := x.vector(), x.GP64()
	x.MOVQ(operand.U64(0x0703060205010400), indices)
	x.VMOVQ(indices, order.AsX())
	x.VPMOVZXBD(order.AsX(), order)
	row = x.base("row")
	x.repeat("convert", x.length("row"), group, func() {
		v := four(func(at operand.Mem) vec {
			scaled := x.mul(inverse, at)
			x.VCVTPS2DQ(scaled, scaled)
			return scaled
		})
		packed := x.apply(x.VPACKSSWB, x.apply(x.VPACKSSDW, v[0], v[1]), x.apply(x.VPACKSSDW, v[2], v[3]))
		x.VPERMD(packed, order, packed)
		x.VMOVUPS(x.apply(x.VPADDB, packed, x.bits(zeroPoint*0x01010101)), operand.Mem{Base: dst, Disp: rowHeader})
		x.ADDQ(operand.U8(group), dst)
	})
	x.end()
}
