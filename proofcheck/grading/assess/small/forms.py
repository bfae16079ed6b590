"""Terms as they were written, up to order, grouping and the names of bound indices. Nothing is multiplied out.

Two relations with one outline say the same thing in other words. That the normal forms agree says much less.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, permutations

from proofcheck.grading.assess.small.setting import Setting
from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import gap
from proofcheck.kernel.normal.polynomial import Monomial, Poly
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import Theorem, assume
from proofcheck.prove.engine.arithmetic import USUAL_LIMIT
from proofcheck.prove.shapes import outermost
from proofcheck.terms import (
    ONE,
    Add,
    And,
    Big,
    Binder,
    Call,
    Div,
    Expect,
    Formula,
    Implies,
    Mul,
    Neg,
    Node,
    Not,
    Notation,
    Num,
    Opaque,
    Or,
    Pow,
    Rel,
    Sym,
    Term,
    add,
    map_children,
    sub,
    substitute,
)
from proofcheck.terms.functions import REAL_FUNCTIONS

PIECEWISE = ("abs", "max", "min", "sqrt")
"""The functions that belong to algebra. A law of any other is worth writing down."""
MAX_EXPONENT = 64
"""A number is raised no higher than this, and is left as it was written instead."""


def outline(setting: Setting, term: Term) -> Poly:
    """The term as a sum of products of its written factors."""
    match term:
        case Num(value):
            return pl.constant(value)
        case Add(terms):
            return pl.total(outline(setting, part) for part in terms)
        case Neg(arg):
            return pl.scale(outline(setting, arg), -1)
        case Mul(factors):
            return _product(setting, [(factor, 1) for factor in factors])
        case Div(numerator, denominator):
            return _product(setting, [(numerator, 1), (denominator, -1)])
        case Pow(base, Num(value)) if value.denominator == 1 and abs(value) <= MAX_EXPONENT:
            return _product(setting, [(base, value.numerator)])
        case Expect(Expect(body, _), ()):
            return outline(setting, Expect(body))
        case Expect(body, given):
            number, inside = _unit(outline(setting, body))
            return pl.scale(pl.atom(Expect(pl.to_term(inside), given)), number)
        case Big("sum", index, lower, upper, body):
            lower, upper = (pl.to_term(outline(setting, end)) for end in (lower, upper))
            own = setting.work.indices.pick(lower, upper, term, like=index)
            number, inside = _unit(outline(setting, substitute(body, {index: own})))
            return pl.scale(pl.atom(Big("sum", own, lower, upper, pl.to_term(inside))), number)
        case Call(function, args) if function not in PIECEWISE:
            return pl.atom(Call(function, tuple(map(setting.bare.term, args))))
    normal = term if term.children == () else setting.bare.term(term)
    return pl.atom(normal) if not isinstance(normal, Num | Neg) else outline(setting, normal)


def as_one_product(setting: Setting, term: Term) -> Poly:
    """As `outline`, but a sum is one factor."""
    poly = outline(setting, term)
    if len(poly) < 2:
        return poly
    number, unit = _unit(setting.bare.poly(term))
    return pl.scale(pl.atom(pl.to_term(unit)), number)


def _unit(poly: Poly) -> tuple[Fraction, Poly]:
    number = pl.signed_content(poly)
    return number, pl.scale(poly, 1 / number)


def _product(setting: Setting, factors: Sequence[tuple[Term, int]]) -> Poly:
    outlines = [(factor, outline(setting, factor), power) for factor, power in factors]
    number = Fraction(1)
    monomial: Monomial = ()
    moving = [(poly, power) for _, poly, power in outlines if pl.as_constant(poly) is None]
    alone = len(moving) == 1 and moving[0][1] == 1
    for factor, poly, power in outlines:
        if not poly:
            return {}
        if len(poly) > 1 and alone:
            continue
        ((own, size),) = (poly if len(poly) == 1 else as_one_product(setting, factor)).items()
        number *= Fraction(size) ** power
        monomial = pl.merge(monomial, tuple((base, exponent * power) for base, exponent in own if power))
    return pl.scale(moving[0][0], number) if alone and len(moving[0][0]) > 1 else {monomial: pl.exact(number)}


def restates(setting: Setting, one: Formula, other: Formula) -> bool:
    """Whether two relations differ only in order, in the side on which a term stands, and by a number."""
    if not isinstance(one, Rel) or not isinstance(other, Rel):
        return one is other
    first, second = (_unit(outline(setting, gap(relation)[1]))[1] for relation in (one, other))
    return first == second


def terms_in(setting: Setting, relation: Rel) -> int:
    return len(outline(setting, gap(relation)[1]))


def operators_in(node: Node) -> tuple[str, ...]:
    """The sums, means, variances, logarithms and the like of a term as it was written, each as often as it comes."""
    match node:
        case Notation(name) | Big(name):
            own = [str(name)]
        case Call(function) if function in (*REAL_FUNCTIONS, "factorial", "binom") and function not in PIECEWISE:
            own = [function]
        case _:
            own = [type(node).__name__] * isinstance(node, Binder | Expect)
    inside = (
        each
        for child in (node.operands if isinstance(node, Notation) else node.children)
        for each in operators_in(child)
    )
    return tuple(sorted([*inside, *own]))


def shows_how_to_sum(setting: Setting, step: Formula) -> bool:
    """Whether a sum is written as one of differences, which telescopes, or beside itself reversed or shifted."""
    sums = [node for node in outermost(step) if isinstance(node, Big) and node.op == "sum" and is_finite(node)]

    def meets(one: Term, other: Term, index: Sym, point: Term) -> bool:
        return not setting.full.poly(sub(one, substitute(other, {index: point})))

    for big in sums:
        match big.body:
            case Add((later, Neg(earlier))):
                if any(meets(later, earlier, big.index, moved(big.index, ONE)) for moved in (add, sub)):
                    return True
    terms = outline(setting, gap(step)[1]) if isinstance(step, Rel) and sums else {}
    multiples = [term for term in terms if any(isinstance(base, Big) for base, _ in term)]
    if any(len(one) == 1 and set(one) < set(other) for one, other in permutations(multiples, 2)):
        return True
    return any(
        meets(one.body, other.body, other.index, sub(add(one.lower, one.upper), one.index))
        for one, other in combinations(sums, 2)
    )


def follows_as_written(setting: Setting, goal: Formula, premises: Sequence[Theorem]) -> bool:
    """Whether the goal is a sum of the premises, with no algebra at all. This only chooses; it proves nothing."""
    ways = _skeleton(setting, Or((goal, And(bounds))) if (bounds := bounds_in(goal)) else goal)
    skeletons = [assume(_skeleton(setting, premise.conclusion)) for premise in premises]
    return setting.work.ask(ways, skeletons, Method.LINEAR, USUAL_LIMIT).theorem is not None


def bounds_in(goal: Formula) -> tuple[Formula, ...]:
    """The two that together bound an absolute value, if the goal does that."""
    match goal:
        case Rel("<=" | "<" as op, Call("abs", (inside,)), bound):
            return Rel(op, inside, bound), Rel(op, Neg(inside), bound)
        case Rel(">=" | ">" as op, bound, Call("abs", (inside,))):
            return Rel(op, bound, inside), Rel(op, bound, Neg(inside))
    return ()


def _skeleton(setting: Setting, formula: Formula) -> Formula:
    def hidden(side: Term) -> Term:
        return pl.to_term(
            {
                ((Opaque("#1", (pl.monomial_term(monomial),)), 1),) if monomial else (): number
                for monomial, number in outline(setting, side).items()
            }
        )

    if isinstance(formula, Rel):
        return Rel(formula.op, hidden(formula.lhs), hidden(formula.rhs))
    if isinstance(formula, And | Or | Not | Implies):
        return map_children(formula, lambda part: _skeleton(setting, part))
    return formula
