"""An equation whose sides are built alike, from those between the parts in which they differ.

Normal forms show this unaided where each known equation can rewrite one atom. Here the equation between the parts may
need a tactic, or be known only as it is written.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.rules import operators, probability
from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.kernel.theorem import RuleError, Theorem, generalise, modus_ponens
from proofcheck.prove.algebra.summands import opened, sides
from proofcheck.prove.engine.arithmetic import by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.work import OutOfWork
from proofcheck.prove.shapes import apart, labels, multiplied, scaled, summands_of, term_of
from proofcheck.terms import (
    ALL,
    ONE,
    ZERO,
    Big,
    Call,
    Div,
    Expect,
    Formula,
    Implies,
    Mul,
    Neg,
    Opaque,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    add,
    indicator,
    mul,
    num,
    substitute,
    walk,
)

MAX_WORK = 4_000


class _Congruence:
    def __init__(self, context: Context, depth: int) -> None:
        self._context, self._depth = context, depth

    def equal(self, first: Term, second: Term) -> Theorem | None:
        """By what is known as it is written, by taking the terms apart, or else by the other tactics."""
        context, goal = self._context, Rel("=", first, second)
        if known := context.memory.answers.get(Rel("=", second, first)):
            return context.bare.combine(goal, [(num(-1), known)])
        return (
            context.memory.answers.get(goal)
            or self.by_parts(first, second, whole=False)
            or context.prove(goal, self._depth)
        )

    def by_parts(self, first: Term, second: Term, *, whole: bool = True) -> Theorem | None:
        """The `whole` goal is left to the other tactics, unless its sides differ inside a function or an operator."""
        with suppress(RuleError):
            if _are_alike(first, second):
                return self._inside(first, second)
            pairs = list(_differences(first, second, ONE))
            if len(pairs) == 1 and pairs[0][1:] == (first, second):
                return None
            if whole and not any(_are_alike(one, other) for _, one, other in pairs):
                return None
            products = []
            for factor, one, other in pairs:
                if (proof := self.equal(one, other)) is None:
                    return None
                products.append((factor, proof))
            return self._context.bare.combine(Rel("=", first, second), products)
        return None

    def _inside(self, first: Term, second: Term) -> Theorem | None:
        context, goal = self._context, Rel("=", first, second)
        match scaled(first), scaled(second):
            case (a, Big(op, index, lower, upper) as one), (b, Big() as other):
                point = context.fresh_index(lower, upper, goal, like=index)
                terms = term_of(a, one, point), term_of(b, other, point)
                each = _on_the_diagonal(context, Rel("=", *terms), point) or self.equal(*terms)
                lifted = each and operators.termwise(generalise(each, point, lower, upper), op)
                return lifted and context.bare.combine(goal, [(ONE, lifted)])
        if isinstance(first, Expect) and isinstance(second, Expect):
            each = self.equal(first.body, second.body)
            return each and probability.expectation_is_monotone(each, first.given)
        steps, current = [], first
        for place, (old, new) in enumerate(zip(_arguments(first), _arguments(second), strict=True)):
            if old is not new:
                if (proof := self.equal(old, new)) is None:
                    return None
                integers = is_integer(old) and is_integer(new)
                hole = Sym("#hole", (), Sort.MATRIX if is_matrix(old) else Sort.INTEGER if integers else Sort.REAL)
                rule = operators.equal_arguments(_with_argument(current, place, hole), hole, old, new)
                steps.append((ONE, modus_ponens(rule, proof)))
                current = _with_argument(current, place, new)
        return context.bare.combine(goal, steps)


def _arguments(term: Term) -> tuple[Term, ...]:
    match term:
        case Call(args=args) | Sym(args=args) | Opaque(args=args):
            return args
        case Pow(base, exponent):
            return base, exponent
        case Div(above, below) if above is ONE:
            return (below,)
    return ()


def _with_argument(term: Term, place: int, value: Term) -> Term:
    args = tuple(value if at == place else arg for at, arg in enumerate(_arguments(term)))
    if isinstance(term, Call | Sym | Opaque):
        return replace(term, args=args)
    return Pow(*args) if isinstance(term, Pow) else Div(ONE, value)


def _are_alike(first: Term, second: Term) -> bool:
    """Whether they are the same function or operator, so that equal insides make them equal."""
    match scaled(first), scaled(second):
        case (a, Big(op, _, lower, upper)), (b, Big() as other):
            takes_factors = op == "sum" or (op != "integral" and a is b is ONE)
            return takes_factors and (op, lower, upper) == (other.op, other.lower, other.upper)
    if isinstance(first, Expect) and isinstance(second, Expect):
        return first.given == second.given
    own, others = _arguments(first), _arguments(second)
    same = type(first) is type(second) and labels(first) == labels(second) and len(own) == len(others)
    changed = [pair for pair in zip(own, others, strict=False) if pair[0] is not pair[1]]
    # Entries at two indices are rarely equal, and a vector of entries is no value that a hole could stand for.
    plain = not any(all(map(is_integer, pair)) or ALL in walk(*pair) for pair in changed)
    return same and bool(changed) and plain


def _differences(first: Term, second: Term, factor: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Triples (c, a, b) such that factor * (first - second) is the sum of all c * (a - b)."""
    if isinstance(first, Neg) and isinstance(second, Neg):
        yield from _differences(first.arg, second.arg, Neg(factor))
        return
    shared, left, right = apart(summands_of(first), summands_of(second))
    if len(left) == len(right) and (shared or len(left) > 1):
        pairs = [each for one, other in zip(left, right, strict=True) for each in _differences(one, other, factor)]
        if len(pairs) < 2 or all(_are_alike(one, other) for _, one, other in pairs):
            yield from pairs
            return
    if shared:
        yield factor, add(*left), add(*right)
        return
    shared, left, right = apart(multiplied(first), multiplied(second))
    if shared and left and right and isinstance(first, Mul | Div) and not any(map(is_matrix, shared)):
        yield from _differences(mul(*left), mul(*right), mul(factor, *shared))
    else:
        yield factor, first, second


def _on_the_diagonal(context: Context, goal: Rel, row: Sym) -> Theorem | None:
    """One row of a double sum is its term on the diagonal, if the others vanish, as those of uncorrelated pairs do."""
    scale, total = scaled(goal.lhs)
    if not (
        isinstance(total, Big) and total.op == "sum" and (total.lower, total.upper) == context.work.indices.ranges[row]
    ):
        return None
    big = opened(context, operators.over(total, add(total.body, row)))
    term, same = substitute(total.body, {total.index: big.index}), Rel("=", big.index, row)
    elsewhere = context.prove(Implies(Rel("!=", big.index, row), Rel("=", term, ZERO)), 0)
    each = elsewhere and by_arithmetic(context, Rel("=", term, mul(indicator(same), term)), [elsewhere])
    one = each and context.detach(operators.single_term(operators.over(big, term), row))
    if not (each and one):
        return None
    summed = operators.termwise(generalise(each, big.index, big.lower, big.upper))
    whole = context.bare.combine(Rel("=", total, sides(one)[1]), [[ONE, summed], [ONE, one]])
    rest = context.prove(Rel("=", mul(scale, sides(one)[1]), goal.rhs), 1)
    return rest and context.full.combine(goal, [[scale, whole], [ONE, rest]])


def _pairs(context: Context, goal: Rel) -> Iterator[tuple[Term, Term]]:
    """The sides as they are written, and as they are once the names in them are unfolded."""
    yield goal.lhs, goal.rhs
    if len(poly := context.gap(goal)) == 2:
        one, other = ({monomial: value} for monomial, value in pl.ordered(poly))
        yield pl.to_term(one), pl.to_term(pl.scale(other, -1))


def by_congruence(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Laws apply to a term at a free index, and not under its sum."""
    if depth < context.strategy.depth or not isinstance(goal, Rel) or goal.op != "=":
        return None
    with suppress(OutOfWork), context.work.at_most(MAX_WORK):
        for first, second in _pairs(context, goal):
            if proof := _Congruence(context, depth - 1).by_parts(first, second):
                if proof.conclusion is goal:
                    return proof
                sign = ONE if context.gap(goal) == context.gap(Rel("=", first, second)) else num(-1)
                return context.full.combine(goal, [(sign, proof)])
    return None
