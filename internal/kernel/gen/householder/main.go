// Command householder generates the kernels of package householder. Each has a twin in Go that says what it does.
package main

import (
	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const vectorBytes = 32

func main() {
	b.ConstraintExpr("!purego")
	kernel("multiplyAVX2", "func(dst, a *float64, stride, n int, x *float64)", func() { multiply("n", false) })
	kernel("multiplyBothAVX2", "func(dst, a *float64, stride, rows, n int, x, z, w *float64)", func() { multiply("rows", true) })
	kernel("reflectRowsAVX2", "func(x, y, z *float64, n int, u *float64)", reflectRows)
	kernel("multiplyTransposedAVX2", "func(dst, a *float64, stride, n int, x *float64)", multiplyTransposed)
	kernel("subtractTwoAVX2", "func(a *float64, stride, n int, p, u, v, q *float64)", subtractTwo)
	kernel("countBelowAVX2", "func(counts *int64, t *float64, groups int, x *float64)", countBelow)
	b.Generate()
}

func kernel(name, signature string, body func()) {
	b.TEXT(name, b.NOSPLIT, signature)
	b.Pragma("noescape")
	body()
	b.VZEROUPPER()
	b.RET()
}

func load(name string) reg.Register { return b.Load(b.Param(name), b.GP64()) }

func at(base, index reg.Register) operand.Mem { return operand.Mem{Base: base, Index: index, Scale: 8} }

// loop runs body at least once, for an index that rises from 0 to n.
func loop(label string, n reg.Register, step uint8, body func(index reg.Register)) {
	index := b.GP64()
	b.XORQ(index, index)
	b.Label(label)
	body(index)
	b.ADDQ(operand.U8(step), index)
	b.CMPQ(index, n)
	b.JL(operand.LabelRef(label))
}

func zeros(count int) (vectors []reg.VecVirtual) {
	for range count {
		vector := b.YMM()
		b.VXORPD(vector, vector, vector)
		vectors = append(vectors, vector)
	}
	return vectors
}

func fetch(from operand.Mem) reg.VecVirtual {
	vector := b.YMM()
	b.VMOVUPD(from, vector)
	return vector
}

func broadcast(from operand.Op) reg.VecVirtual {
	vector := b.YMM()
	b.VBROADCASTSD(from, vector)
	return vector
}

func address(of operand.Mem) reg.Register {
	pointer := b.GP64()
	b.LEAQ(of, pointer)
	return pointer
}

// multiply takes four rows at a time. With both set, it also adds them to z in the proportions w.
func multiply(height string, both bool) {
	dst, a, stride, n, x := load("dst"), load("a"), load("stride"), load("n"), load("x")
	loop("rows", load(height), 4, func(i reg.Register) {
		rows, sums := []reg.Register{a}, zeros(4)
		for k := range 3 {
			rows = append(rows, address(at(rows[k], stride)))
		}
		var z reg.Register
		var scales []reg.VecVirtual
		if both {
			w := load("w")
			for k := range rows {
				scales = append(scales, broadcast(at(w, i).Offset(8*k)))
			}
			z = load("z")
		}
		loop("columns", n, 4, func(j reg.Register) {
			ofX, total := fetch(at(x, j)), b.YMM()
			if both {
				b.VMOVUPD(at(z, j), total)
			}
			for k, row := range rows {
				entries := fetch(at(row, j))
				if b.VFMADD231PD(entries, ofX, sums[k]); both {
					b.VFMADD231PD(entries, scales[k], total)
				}
			}
			if both {
				b.VMOVUPD(total, at(z, j))
			}
		})
		b.VHADDPD(sums[1], sums[0], sums[0])
		b.VHADDPD(sums[3], sums[2], sums[2])
		b.VPERM2F128(operand.U8(0x21), sums[2], sums[0], sums[1])
		b.VBLENDPD(operand.U8(0b1100), sums[2], sums[0], sums[0])
		b.VADDPD(sums[1], sums[0], sums[0])
		b.VMOVUPD(sums[0], at(dst, i))
		b.LEAQ(at(rows[3], stride), a)
	})
}

// multiplyTransposed takes eight columns at a time.
func multiplyTransposed() {
	dst, a, stride, n, x := load("dst"), load("a"), load("stride"), load("n"), load("x")
	loop("columns", n, 8, func(j reg.Register) {
		row, sums := address(at(a, j)), zeros(8)
		loop("rows", n, 4, func(i reg.Register) {
			for k := range 4 {
				scale := broadcast(at(x, i).Offset(8 * k))
				for half := range 2 {
					b.VFMADD231PD(operand.Mem{Base: row, Disp: half * vectorBytes}, scale, sums[4*half+k])
				}
				b.LEAQ(at(row, stride), row)
			}
		})
		for half := range 2 {
			s := sums[4*half:]
			b.VADDPD(s[1], s[0], s[0])
			b.VADDPD(s[3], s[2], s[2])
			b.VADDPD(s[2], s[0], s[0])
			b.VMOVUPD(s[0], at(dst, j).Offset(half*vectorBytes))
		}
	})
}

// subtractTwo takes two rows at a time.
func subtractTwo() {
	a, stride, n, p, u, v, q := load("a"), load("stride"), load("n"), load("p"), load("u"), load("v"), load("q")
	loop("rows", n, 2, func(i reg.Register) {
		rows := []reg.Register{a, address(at(a, stride))}
		var ofP, ofV [2]reg.VecVirtual
		for k := range rows {
			ofP[k], ofV[k] = broadcast(at(p, i).Offset(8*k)), broadcast(at(v, i).Offset(8*k))
		}
		loop("columns", n, 8, func(j reg.Register) {
			for _, offset := range []int{0, vectorBytes} {
				ofU, ofQ := fetch(at(u, j).Offset(offset)), fetch(at(q, j).Offset(offset))
				for k, row := range rows {
					first, second, entries := b.YMM(), b.YMM(), fetch(at(row, j).Offset(offset))
					b.VMULPD(ofP[k], ofU, first)
					b.VMULPD(ofV[k], ofQ, second)
					b.VADDPD(second, first, first)
					b.VSUBPD(first, entries, entries)
					b.VMOVUPD(entries, at(row, j).Offset(offset))
				}
			}
		})
		b.LEAQ(at(rows[1], stride), a)
	})
}

// reflectRows stores y after z, which it may be.
func reflectRows() {
	rows, u := []reg.Register{load("x"), load("y"), load("z")}, load("u")
	var scales []reg.VecVirtual
	for k := range rows {
		scales = append(scales, broadcast(operand.Mem{Base: u, Disp: 8 * k}))
	}
	loop("columns", load("n"), 4, func(j reg.Register) {
		entries, share := []reg.VecVirtual{fetch(at(rows[0], j)), fetch(at(rows[1], j)), fetch(at(rows[2], j))}, b.YMM()
		b.VMULPD(entries[0], scales[0], share)
		b.VFMADD231PD(entries[1], scales[1], share)
		b.VFMADD231PD(entries[2], scales[2], share)
		for k := 2; k >= 0; k-- {
			b.VFNMADD231PD(share, scales[k], entries[k])
			b.VMOVUPD(entries[k], at(rows[k], j))
		}
	})
}

func repeated(bits uint64) reg.VecVirtual {
	word, low := b.GP64(), b.XMM()
	b.MOVQ(operand.U64(bits), word)
	b.VMOVQ(word, low)
	return broadcast(low)
}

// countBelow follows four vectors of shifts, which hides the latency of the recurrence.
func countBelow() {
	const vectors, rescaleEvery = 4, 8
	t, x := load("t"), operand.Mem{Base: load("x")}
	var minors []reg.VecVirtual
	for range vectors {
		minors = append(minors, repeated(0x3ff<<52))
	}
	before, changes := zeros(vectors), zeros(vectors)
	loop("groups", load("groups"), 1, func(reg.Register) {
		for row := range rescaleEvery {
			diagonal, squared := broadcast(operand.Mem{Base: t, Disp: 16 * row}), broadcast(operand.Mem{Base: t, Disp: 16*row + 8})
			for k := range vectors {
				term := b.YMM()
				b.VSUBPD(x.Offset(k*vectorBytes), diagonal, term)
				b.VMULPD(squared, before[k], before[k])
				b.VFMSUB231PD(term, minors[k], before[k])
				b.VPXOR(before[k], minors[k], term)
				b.VPSRLQ(operand.U8(63), term, term)
				b.VPADDQ(term, changes[k], changes[k])
			}
			minors, before = before, minors
		}
		exponent, inverse := repeated(0x7ff<<52), repeated(0x7fe<<52)
		for k := range vectors {
			scale, other := b.YMM(), b.YMM()
			b.VPAND(exponent, minors[k], scale)
			b.VPAND(exponent, before[k], other)
			b.VMAXPD(other, scale, scale)
			b.VPSUBQ(scale, inverse, scale)
			b.VMULPD(scale, minors[k], minors[k])
			b.VMULPD(scale, before[k], before[k])
		}
		b.ADDQ(operand.U32(16*rescaleEvery), t)
	})
	counts := load("counts")
	for k, count := range changes {
		b.VMOVDQU(count, operand.Mem{Base: counts, Disp: k * vectorBytes})
	}
}
