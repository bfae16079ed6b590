"""The named inequalities of finite distributions and conditional means, at the terms that a goal holds."""

from collections.abc import Callable, Iterator
from itertools import permutations

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.theorem import Theorem
from proofcheck.library.language import Run
from proofcheck.prove.algebra import majorants
from proofcheck.prove.averages.operators import Average, Expectation, Summation, averages_in, bodies
from proofcheck.prove.engine.arithmetic import by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.notions.applying import applied, law
from proofcheck.prove.scalar.search import from_lemmas
from proofcheck.prove.shapes import coefficient_of, factors, has_operator, is_call, is_exponential
from proofcheck.terms import INF, ZERO, Add, Call, Formula, Neg, Node, Rel, Term, call, mul, walk


def _exponent(context: Context, body: Term, moves: Callable[[Node], bool]) -> tuple[Term, Term, Term] | None:
    """w, s and X, if the body is w exp(s X) for one moving quantity X."""
    powers = [part for part in factors(body) if is_exponential(part) and moves(part)]
    if not powers or not context.shows(Rel(">", mul(*powers), ZERO)):
        return None
    poly = context.full.poly(call("log", mul(*powers)))
    match [atom for atom in pl.atoms(poly) if moves(atom)]:
        case [variable] if rate := coefficient_of(poly, variable):
            return mul(*[part for part in factors(body) if part not in powers]), pl.to_term(rate), variable
    return None


def _hoeffding(context: Context, average: Average, body: Term) -> Theorem | None:
    found = _exponent(context, body, average.moves)
    if found is None:
        return None
    weight, rate, variable = found
    ends = [next(majorants.ends(context, variable, average.moves, upper=upper), None) for upper in (False, True)]
    if not (ends[0] and ends[1]):
        return None
    values = {"a": ends[0], "b": ends[1], "s": rate}
    if isinstance(average, Summation):
        run = Run(average.index, average.lower, average.upper)
        name = "Hoeffding's lemma for a finite distribution"
        return applied(context, law(name), {**values, "p": weight, "x": variable}, run=run)
    name = "Hoeffding's lemma for a conditional mean"
    return applied(context, law(name), {**values, "X": variable, "F": average.given[0]})


def _pinsker(context: Context, average: Summation, written: list[Term]) -> Iterator[Theorem | None]:
    if any(is_call(node, "log") for node in walk(*written)):
        run = Run(average.index, average.lower, average.upper)
        for body in written:
            match body:
                case Call("abs", (Add((p, Neg(q))),)):
                    pairs = permutations((p, q))
                    yield from (
                        applied(context, law("Pinsker's inequality"), {"p": a, "q": b}, run=run) for a, b in pairs
                    )


def by_named_inequalities(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth < 2 or not isinstance(goal, Rel) or goal.op in ("=", "!=") or not has_operator(goal):
        return None
    if not any(is_call(node, "log") or is_exponential(node) for node in walk(goal)):
        return None
    found: list[Theorem | None] = []
    for average in averages_in(context, [goal]):
        written = bodies(average, [goal])
        if isinstance(average, Summation) and average.upper is not INF:
            found += [*_pinsker(context, average, written), *(_hoeffding(context, average, body) for body in written)]
        elif isinstance(average, Expectation) and len(average.given) == 1:
            found += [_hoeffding(context, average, body) for body in written]
    lemmas = list(filter(None, found))
    return (by_arithmetic(context, goal, lemmas) or from_lemmas(context, goal, lemmas)) if lemmas else None
