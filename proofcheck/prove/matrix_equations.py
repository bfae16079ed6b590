"""Using a known equation between matrices, such as A^T = A or P V = I, inside a product."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from proofcheck.kernel import operators
from proofcheck.kernel import polynomial as pl
from proofcheck.kernel.matrices import IDENTITY, Word, rank, spelled, split
from proofcheck.kernel.ring import NONZERO
from proofcheck.kernel.sorts import is_matrix
from proofcheck.kernel.theorem import RuleError, Theorem, modus_ponens
from proofcheck.prove.context import Context
from proofcheck.prove.summands import sides
from proofcheck.terms import ONE, ZERO, Call, Div, Formula, Rel, Sort, Sym, Term, call, mul, sub, walk

HOLE = Sym("#matrix", (), Sort.MATRIX)
NOTHING = mul(ZERO, IDENTITY)
MAX_CANCELLED = 4


def _equations(context: Context, atom: Term) -> Iterator[Theorem]:
    yield from context.known
    for universal in context.universals:
        if isinstance(universal.body, Rel) and is_matrix(universal.body.lhs):
            yield from filter(None, (universal.at(context, binding) for binding in universal.bindings(context, [atom])))


def _rules(context: Context, equation: Theorem) -> list[tuple[Word, Theorem]]:
    """The equation and its transpose, each solved for its largest word."""
    forms = [equation]
    if all(map(is_matrix, sides(equation))):
        forms.append(modus_ponens(operators.equal_arguments(call("transpose", HOLE), HOLE, *sides(equation)), equation))
    return [rule for form in forms if (rule := _solved(context, form))]


def _solved(context: Context, equation: Theorem) -> tuple[Word, Theorem] | None:
    poly = context.bare.poly(sub(*sides(equation)))
    leading = max(poly, key=lambda monomial: rank(split(monomial)[1]), default=None)
    if leading is None:
        return None
    scalars, word = split(leading)
    factor = {scalars: poly[leading]}
    if not word or sum(split(other)[1] == word for other in poly) > 1 or not context.bare.signs(factor) <= NONZERO:
        return None
    multiplier = Div(ONE, pl.to_term(factor))
    value = context.bare.term(sub(spelled(word), mul(multiplier, pl.to_term(poly))))
    return word, context.bare.combine(Rel("=", spelled(word), value), [(multiplier, equation)])


def known_product(context: Context, atom: Term) -> Theorem | None:
    if not isinstance(atom, Call) or atom.function not in ("matmul", "transpose", "inverse"):
        return None
    letters = split(((atom, 1),))[1]
    for equation in _equations(context, atom):
        stated = equation.conclusion
        if not isinstance(stated, Rel) or stated.op != "=" or not (is_matrix(stated.lhs) or is_matrix(stated.rhs)):
            continue
        if isinstance(stated.lhs, Sym) and stated.lhs.name in context.equations.definitions:
            continue
        for word, rule in context.memory.recall(("words", equation), partial(_rules, context, equation)) or ():
            if word == letters:
                return rule
            for place in range(len(letters) - len(word) + 1) if isinstance(rule.conclusion, Rel) else ():
                if letters[place : place + len(word)] == word:
                    around = spelled((*letters[:place], HOLE, *letters[place + len(word) :]))
                    value = rule.conclusion.rhs
                    return modus_ponens(operators.equal_arguments(around, HOLE, spelled(word), value), rule)
    return None


def _regular(context: Context, goal: Formula) -> list[Term]:
    """The matrices whose determinant some statement is about."""
    stated = (theorem.conclusion for theorem in context.known)
    found = (node.args[0] for node in walk(goal, *stated) if isinstance(node, Call) and node.function in ("inverse", "det"))
    return list(dict.fromkeys(found))


def by_cancelling(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """A = B, because P A = P B or A P = B P for a regular P."""
    if not isinstance(goal, Rel) or goal.op != "=" or not is_matrix(goal.lhs) or depth < 2:
        return None
    difference = sub(goal.lhs, goal.rhs)
    for matrix in _regular(context, goal)[:MAX_CANCELLED]:
        for order in (1, -1):
            product = spelled((matrix, difference)[::order])
            if zero := context.shows(Rel("=", product, NOTHING)):
                undone = operators.equal_arguments(spelled((call("inverse", matrix), HOLE)[::order]), HOLE, product, NOTHING)
                with suppress(RuleError):
                    return context.bare.combine(goal, [(ONE, modus_ponens(undone, zero))])
    return None
