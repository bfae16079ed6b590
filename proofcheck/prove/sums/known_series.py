"""Recognising the geometric, exponential, logarithmic and Basel series in the terms of an infinite sum."""

from collections.abc import Sequence
from typing import NamedTuple

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.rules import operators, series
from proofcheck.kernel.rules.operators import over
from proofcheck.kernel.theorem import RuleError, Theorem, generalise, separate
from proofcheck.prove.algebra.summands import Summand, in_falling_powers, line, summands
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import put
from proofcheck.terms import ONE, TWO, ZERO, Big, Call, Div, Pow, Rel, Term, add, call, mul, num, sub, substitute, walk


class Known(NamedTuple):
    """A multiple of a series for which `law` states a value, or at least convergence."""

    factor: Term
    law: Theorem
    shift: Term = ZERO

    @property
    def convergence(self) -> Theorem:
        return separate(self.law)[-1]

    @property
    def series(self) -> Big:
        match self.convergence.conclusion:
            case Rel(_, Big() as big, _):
                return big
        raise RuleError("the law is not about a series")


def value_of(law: Theorem) -> Theorem:
    return separate(law)[0]


def ratio_of(part: Summand) -> Term:
    return part.up if part.down is ONE else Div(part.up, part.down)


def recognised(context: Context, big: Big, part: Summand) -> list[Known] | None:
    """Known series whose terms add up to this summand."""
    k = big.index
    if not part.rest:
        return geometric(context, big, part) if part.geometric is not ONE else None
    if part.rest == ((k, -2),) and part.geometric is ONE:
        return [Known(part.outer, series.basel(k))]
    if part.rest == ((k, -1),) and part.geometric is not ONE:
        law = context.detach(series.logarithmic(k, ratio_of(part)))
        return [Known(_scale(context, big, part, ZERO), law)] if law else None
    if part.rest == ((context.bare.term(call("factorial", mul(TWO, k))), -1),) and not part.degree:
        root = context.bare.term(call("sqrt", ratio_of(part)))
        for size in [node for node in walk(root) if isinstance(node, Call) and node.function == "abs"]:
            root = put(root, size, size.args[0])
        return [Known(_scale(context, big, part, ZERO), series.hyperbolic(k, root))]
    return _exponential(context, big, part)


def geometric(context: Context, big: Big, part: Summand) -> list[Known] | None:
    power = mul(part.outer, Pow(big.index, num(part.degree)))
    found = []
    for degree, factor in enumerate(in_falling_powers(context, power, big.index, sub(big.lower, ONE), -1)):
        if (law := context.detach(series.geometric(over(big, part.geometric), ratio_of(part), degree))) is None:
            return None
        found.append(Known(factor, law))
    return found


def _scale(context: Context, big: Big, part: Summand, start: Term) -> Term:
    """c such that the constant and geometric factors are c * ratio^(k - start). It cancels a ratio that may be 0."""
    ring = context.bare
    first = mul(part.outer, substitute(part.geometric, {big.index: big.lower}))
    steps = Pow(ratio_of(part), sub(big.lower, start))
    top, bottom = ring.poly(first), ring.poly(steps)
    if len(bottom) != 1:
        return Div(first, steps)
    ((monomial, value),) = bottom.items()
    return pl.to_term(pl.multiply(top, {pl.reciprocal(monomial): 1 / num(value).value}))


def _exponential(context: Context, big: Big, part: Summand) -> list[Known] | None:
    """For x^k / (k + c)!, whose factorial may have shed its largest factors."""
    k, rest = big.index, dict(part.rest)
    found = [atom for atom in rest if isinstance(atom, Call) and atom.function == "factorial"]
    if len(found) != 1 or any(power != -1 for power in rest.values()):
        return None
    top = found[0].args[0]
    for _ in range(len(rest) - 1):
        if (top := context.bare.term(add(top, ONE))) not in rest:
            return None
    if (straight := line(context, top, k)) is None or pl.as_constant(straight[0]) != 1:
        return None
    start = context.bare.term(sub(k, top))
    power = mul(_scale(context, big, part, start), Pow(k, num(part.degree)))
    factors = in_falling_powers(context, power, k, start, 1)
    return [Known(factor, series.exponential(k, start, ratio_of(part), d)) for d, factor in enumerate(factors)]


def terms_of(big: Big, parts: Sequence[Known]) -> Term:
    return add(*[mul(part.factor, substitute(part.series.body, {part.series.index: big.index})) for part in parts])


def evaluated(context: Context, big: Big) -> Theorem | None:
    """The value of a series that was `opened`, if all its terms are known."""
    parts: list[Known] = []
    for each in summands(context, big):
        if (found := recognised(context, big, each)) is None:
            return None
        parts += found
    same = context.plain.conclude(Rel("=", big.body, terms_of(big, parts)))
    products: list[tuple[Term, Theorem]] = [
        (ONE, operators.termwise(generalise(same, big.index, big.lower, big.upper)))
    ]
    values = []
    for part in parts:
        whole, equation = part.series, value_of(part.law)
        head = Big("sum", whole.index, whole.lower, sub(big.lower, ONE), whole.body)
        if pl.as_constant(context.bare.poly(sub(big.lower, whole.lower))) is None:
            return None  # A tail from an unknown index is simpler as it stands.
        split = context.detach(operators.split_range(whole, head.upper))
        if split is None or not isinstance(equation.conclusion, Rel):
            return None
        products += [(part.factor, equation), (mul(num(-1), part.factor), split)]
        values.append(mul(part.factor, sub(equation.conclusion.rhs, head)))
    return context.bare.combine(Rel("=", big, add(*values)), products)
