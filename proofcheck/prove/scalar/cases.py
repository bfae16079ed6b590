"""Splitting a scalar goal where its normal form is stuck."""

from collections.abc import Iterator

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, assume
from proofcheck.prove.scalar.forms import linear_in
from proofcheck.prove.scalar.goal import Goal
from proofcheck.prove.scalar.region import Region
from proofcheck.prove.scalar.samples import has_both_signs
from proofcheck.terms import (
    ZERO,
    Call,
    Div,
    Formula,
    If,
    Neg,
    Not,
    Num,
    Pow,
    Rel,
    Relation,
    Sym,
    Term,
    all_of,
    num,
    sub,
    variables,
    walk,
)

IDENTITY_DEPTH = 2
"""The samples cannot steer where the gap is 0 throughout, so the search is kept short."""


def by_relation(goal: Goal) -> Theorem | None:
    """An equation is two inequalities, and a difference is one."""
    lhs, rhs = goal.relation.lhs, goal.relation.rhs
    if goal.op == "=":
        cost = max(goal.depth - IDENTITY_DEPTH, 0)
        above = goal.then(Rel(">=", lhs, rhs), cost=cost)
        return goal.follows(goal.relation, [above, above and goal.then(Rel("<=", lhs, rhs), cost=cost)])
    if goal.op == "!=":
        return goal.follows(
            goal.relation, [goal.then(Rel(">", lhs, rhs), cost=0) or goal.then(Rel("<", lhs, rhs), cost=0)]
        )
    return None


def fixing(region: Region, case: Formula) -> Region:
    """The region of a case; one that is `variable = value` also replaces the variable."""
    part = region.assuming(case)
    if isinstance(case, Rel) and case.op == "=" and isinstance(case.lhs, Sym):
        fixed = Region(region.work, part.facts, part.variables, part)
        fixed.points, fixed.values[case.lhs] = part.points, assume(case)
        return fixed.renewed()
    return part.renewed()


def _vanishing(region: Region, term: Term) -> Formula:
    """That the term is 0, solved for a variable if that is simple."""
    for variable in variables(term):
        line = linear_in(region.full.poly(term), variable)
        if line and pl.as_constant(line[0]):
            value = region.full.term(Div(Neg(pl.to_term(line[1])), pl.to_term(line[0])))
            if is_integer(value) or not is_integer(variable):
                return Rel("=", variable, value)
    return Rel("=", term, ZERO)


def _may_be_zero(region: Region, term: Term) -> bool:
    """Whether the term is known to be at least 0, and no more."""
    return bool(term.free and not region.shows(Rel(">", term, ZERO)) and region.shows(Rel(">=", term, ZERO)))


def _splits(goal: Goal) -> Iterator[tuple[Formula, ...]]:
    region = goal.region
    for node in sorted(walk(goal.term), key=lambda node: len(node.key)):
        match node:
            case Call("abs", (inner,)):
                yield Rel(">=", inner, ZERO), Rel("<=", inner, ZERO)
            case Call("max" | "min" as function, entries):
                op: Relation = ">=" if function == "max" else "<="
                yield tuple(all_of(Rel(op, best, other) for other in entries if other is not best) for best in entries)
            case Pow(base, Num(power)) if power < 0 and power % 2 == 1 and has_both_signs(region.points, base):
                yield Rel(">", base, ZERO), Rel("<", base, ZERO)
            case Call("sign" | "root", (inner, *_)):
                yield Rel(">", inner, ZERO), Rel("<", inner, ZERO), _vanishing(region, inner)
            case If(condition):
                yield condition, Not(condition)
            case Pow(base, exponent) if not isinstance(exponent, Num) and _may_be_zero(region, base):
                yield Rel(">", base, ZERO), _vanishing(region, base)
            case Pow(base, exponent) if (
                not isinstance(exponent, Num) and not base.free and _may_be_zero(region, exponent)
            ):
                if base is ZERO:
                    yield Rel(">", exponent, ZERO), _vanishing(region, exponent)
            case Call("log" | "factorial", (inner,)) if _may_be_zero(region, inner):
                yield Rel(">", inner, ZERO), _vanishing(region, inner)
            case Call("binom", (n, k)) if not region.shows(Rel(">=", k, ZERO)):
                yield Rel(">=", k, ZERO), Rel("<", k, ZERO)
            case Call("binom", (n, k)):
                yield Rel(">=", sub(n, k), ZERO), Rel("<", sub(n, k), ZERO)


def by_splitting(goal: Goal) -> Theorem | None:
    cases = next((cases for cases in _splits(goal) if cases not in goal.used), None)
    return goal.by_cases(cases, lambda case: fixing(goal.region, case)) if cases else None


def by_least_value(goal: Goal) -> Theorem | None:
    """Take an integer's least value apart: a bound that fails between the first integers may hold after them."""
    region = goal.region
    for variable in filter(is_integer, goal.variables) if region.points.count else ():
        least = num(int(region.points.value(variable).min()))
        cases = (Rel("=", variable, least), Rel(">", variable, least))
        fractions = (region.points.replacing(variable, region.points.value(variable) + step) for step in (0.1, 0.5))
        if any(points.refutes(goal.relation) for points in fractions) and region.shows(Rel(">=", variable, least)):
            return goal.by_cases(cases, lambda case: fixing(region, case), cost=1)
    return None
