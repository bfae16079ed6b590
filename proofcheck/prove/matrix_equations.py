"""Using a known equation between matrices, such as A^T = A or P V = I, inside a product."""

from collections.abc import Iterator

from proofcheck.kernel import operators
from proofcheck.kernel import polynomial as pl
from proofcheck.kernel.matrices import Word, rank, spelled, split
from proofcheck.kernel.ring import NONZERO
from proofcheck.kernel.sorts import is_matrix
from proofcheck.kernel.theorem import Theorem, modus_ponens
from proofcheck.prove.context import Context
from proofcheck.terms import ONE, Call, Div, Rel, Sort, Sym, Term, mul, sub

HOLE = Sym("#matrix", (), Sort.MATRIX)


def _equations(context: Context, atom: Term) -> Iterator[Theorem]:
    yield from context.known
    for universal in context.universals:
        if isinstance(universal.body, Rel) and is_matrix(universal.body.lhs):
            yield from filter(None, (universal.at(context, binding) for binding in universal.bindings(context, [atom])))


def _solved(context: Context, equation: Theorem) -> Iterator[tuple[Word, Theorem]]:
    """The equation solved for its largest word: as it stands, and with definitions unfolded."""
    stated = equation.conclusion
    if not isinstance(stated, Rel) or stated.op != "=" or not (is_matrix(stated.lhs) or is_matrix(stated.rhs)):
        return
    transposed = (
        operators.equal_arguments(Call("transpose", (HOLE,)), HOLE, stated.lhs, stated.rhs)
        if is_matrix(stated.lhs) and is_matrix(stated.rhs)
        else None
    )
    for theorem in (equation, *([modus_ponens(transposed, equation)] if transposed else [])):
        if not isinstance(theorem.conclusion, Rel):
            continue
        poly = context.bare.poly(sub(theorem.conclusion.lhs, theorem.conclusion.rhs))
        leading = max(poly, key=lambda monomial: rank(split(monomial)[1]), default=None)
        if leading is None:
            continue
        scalars, word = split(leading)
        factor = {scalars: poly[leading]}
        if word and sum(split(other)[1] == word for other in poly) == 1 and context.bare.signs(factor) <= NONZERO:
            multiplier = Div(ONE, pl.to_term(factor))
            value = context.bare.term(sub(spelled(word), mul(multiplier, pl.to_term(poly))))
            yield word, context.bare.combine(Rel("=", spelled(word), value), [(multiplier, theorem)])


def known_product(context: Context, atom: Term) -> Theorem | None:
    if not isinstance(atom, Call) or atom.function not in ("matmul", "transpose", "inverse"):
        return None
    letters = split(((atom, 1),))[1]
    for equation in _equations(context, atom):
        stated = equation.conclusion
        if isinstance(stated, Rel) and isinstance(stated.lhs, Sym) and context.equations.eliminates(stated.lhs):
            continue
        for word, rule in _solved(context, equation):
            if word == letters:
                return rule
            for place in range(len(letters) - len(word) + 1) if isinstance(rule.conclusion, Rel) else ():
                if letters[place : place + len(word)] == word:
                    around = spelled((*letters[:place], HOLE, *letters[place + len(word) :]))
                    value = rule.conclusion.rhs
                    return modus_ponens(operators.equal_arguments(around, HOLE, spelled(word), value), rule)
    return None
