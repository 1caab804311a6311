// Command lanczos generates the tridiagonal kernel of package lanczos.
package main

import (
	"github.com/gossipcalc/gossipcalc/internal/kernel/gen/emit"
	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	b.ConstraintExpr("!purego")
	emit.Function("stepAVX2", "func(prev, x, alpha, beta *float64, n int, keep, momentum, step float64) float64")
	b.Doc("stepAVX2 is Step on n rows, a multiple of 8, that have a row above and below them.")
	i, n := b.GP64(), emit.Argument("n")
	vector := func(name string) operand.Mem {
		return operand.Mem{Base: emit.Argument(name), Index: i, Scale: 8}
	}
	prev, x, alpha, beta := vector("prev"), vector("x"), vector("alpha"), vector("beta")
	keep, momentum, step := emit.Scalar("keep"), emit.Scalar("momentum"), emit.Scalar("step")
	squares := [2]reg.VecVirtual{emit.Zero(), emit.Zero()}
	b.XORQ(i, i)
	b.Label("next")
	for half, sum := range squares {
		at, product, out := 32*half, b.YMM(), b.YMM()
		own := emit.Load(x.Offset(at))
		b.VMULPD(alpha.Offset(at), own, product)
		b.VFMADD231PD(beta.Offset(at-8), emit.Load(x.Offset(at-8)), product)
		b.VFMADD231PD(beta.Offset(at), emit.Load(x.Offset(at+8)), product)
		b.VSUBPD(prev.Offset(at), own, out)
		b.VMULPD(momentum, out, out)
		b.VFNMADD231PD(step, product, out)
		b.VFMADD231PD(keep, own, out)
		b.VMOVUPD(out, prev.Offset(at))
		b.VFMADD231PD(out, out, sum)
	}
	b.ADDQ(operand.U8(8), i)
	b.CMPQ(i, n)
	b.JL(operand.LabelRef("next"))
	total := b.XMM()
	b.VADDPD(squares[0], squares[1], squares[0])
	b.VEXTRACTF128(operand.U8(1), squares[0], total)
	b.VADDPD(squares[0].AsX(), total, total)
	b.VHADDPD(total, total, total)
	b.VZEROUPPER()
	b.Store(total, b.ReturnIndex(0))
	b.RET()
	b.Generate()
}
