"""What goes unsaid of a matrix: that of a quadratic form is symmetric, and so is a square root."""

from collections.abc import Iterator

from proofcheck.reading.formula.meaning.algebra.linear import POWER
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.meaning.standard.meanings import StandardMeaning, needing
from proofcheck.terms import ONE, TWO, Call, Div, Formula, Neg, Node, Opaque, Rel, Sort, Sym, Term, call
from proofcheck.terms.vectors import side

_HALF = Div(ONE, TWO)


def symmetric_root(_: Parser, node: Node) -> Iterator[StandardMeaning]:
    """Others mean by it a Cholesky factor, or the root of each entry."""
    match node:
        case Opaque(template, (Sym(sort=Sort.MATRIX) as matrix, exponent)) if template == POWER and not side(matrix):
            if exponent not in (_HALF, Neg(_HALF)):
                return
            root, other = (Opaque(POWER, (matrix, each), Sort.MATRIX) for each in (_HALF, Neg(_HALF)))
            inverse, identity = call("inverse", matrix), call("identity")
            products: list[tuple[Term, Term, Term]] = [
                (root, root, matrix),
                (other, other, inverse),
                (root, other, identity),
            ]
            products += [(other, matrix, root), (root, inverse, other)]
            facts = [Rel("=", call("matmul", *pair), value) for a, b, value in products for pair in ((a, b), (b, a))]
            facts += [Rel("=", call("transpose", each), each) for each in (root, other)]
            words = "is the symmetric root of a positive definite matrix"
            yield from (needing(f"{{{matrix.name}}}^{{1/2}}", words, fact) for fact in facts)


def symmetric(_: Parser, formula: Formula, node: Node) -> Iterator[StandardMeaning]:
    """The M of `u^T M u` or of `u^T M^{-1} u`, in an equation."""
    if not (isinstance(node, Call) and node.function == "matmul" and isinstance(formula, Rel) and formula.op == "="):
        return
    for row, middle, column in zip(node.args, node.args[1:], node.args[2:], strict=False):
        matrix = middle.args[0] if isinstance(middle, Call) and middle.function == "inverse" else middle
        if row is call("transpose", column) and isinstance(matrix, Sym) and not side(matrix) and not matrix.args:
            yield needing(matrix.name, "is symmetric", Rel("=", call("transpose", matrix), matrix))
