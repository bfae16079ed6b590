"""Independence, measurability, common moments, and weights that are probabilities."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from proofcheck.judging.document.premises.signs import A_SCALE
from proofcheck.judging.document.premises.unsaid.suggestions import Suggestion
from proofcheck.kernel.normal.measurable import sources
from proofcheck.prove.engine.relevance import mark
from proofcheck.prove.shapes import factors, is_equation, multiplied
from proofcheck.reading.formula.symbols.names import core
from proofcheck.terms import (
    ONE,
    ZERO,
    Add,
    Big,
    Determined,
    Div,
    Expect,
    Formula,
    If,
    Independent,
    IndependentFamily,
    Measure,
    Mul,
    Neg,
    Node,
    Notation,
    Opaque,
    Rel,
    Sym,
    Term,
    square,
    unfold,
    variance,
    walk,
)
from proofcheck.terms.vectors import has_matrix_value, is_closed

_MASSES = ("p", "q", "P", r"\pi", r"\mu", r"\nu")
_WEIGHTS = (*_MASSES, "w", r"\lambda", r"\rho")
"""The letters that probabilities, and other weights, are written with."""


def of_variables(goal: Formula, guessed: frozenset[str]) -> Iterator[Suggestion]:
    plain = unfold(goal)
    yield from (*_constancy(plain, guessed), *_measurability(plain), *_independence(goal))
    yield from (*_common_moments(goal), *_centred(goal), *_markov(goal))


def _about(variable: Term, hypothesis: Formula) -> Suggestion:
    return Suggestion(str(mark(variable)), hypothesis)


def _measurability(goal: Formula) -> Iterator[Suggestion]:
    """What multiplies a conditional mean is known given its conditions."""
    for product in (node for node in walk(goal) if isinstance(node, Mul | Div)):
        parts = multiplied(product)
        for mean in (part for part in parts if isinstance(part, Expect)):
            given = tuple(each for each in mean.given if not isinstance(each, Measure))
            beside = (source for part in parts if not isinstance(part, Expect) for source in sources(part))
            known = (each for each in beside if given and each not in given)
            yield from (_about(each, Determined(each, given)) for each in known)


def _constancy(goal: Formula, guessed: frozenset[str]) -> Iterator[Suggestion]:
    """A rate, or what is only guessed to be random, may be constant if it stands outside means and alone in none."""
    means = (factors(node.body) for node in walk(goal) if isinstance(node, Expect))
    bodies = [{each for part in parts if not isinstance(part, If) for each in sources(part)} for parts in means]
    for each in sources(goal) if bodies else ():
        if isinstance(each, Sym) and (each.name in guessed or A_SCALE.fullmatch(each.name)) and {each} not in bodies:
            yield _about(each, Determined(each, ()))


def _independence(goal: Formula) -> Iterator[Suggestion]:
    """Of variables whose means are multiplied, or whose variances are added."""
    for node in walk(goal) if isinstance(goal, Rel) and is_equation(goal) else ():
        match node:
            case Mul() | Add():
                parts = [_averaged(part, node) for part in node.children]
                members = dict.fromkeys(each for part in parts for each in part)
                if len(members) > 1 and all(len(part) < 2 for part in parts):
                    yield _about(next(iter(members)), Independent(tuple(members)))
            case Big("sum" | "prod", index, lower, upper, body):
                if len(own := _averaged(body, node)) == 1 and index in own[0].free:
                    yield _about(own[0], IndependentFamily(False, index, lower, upper, own[0]))


def _averaged(term: Node, within: Term) -> list[Term]:
    """The variables of a mean that is a factor, or of a variance that is a summand."""
    multiplies = isinstance(within, Mul) or (isinstance(within, Big) and within.op == "prod")
    for part in factors(term) if isinstance(term, Term) else ():
        match part:
            case Expect(body, ()) if multiplies:
                return list(dict.fromkeys(sources(body)))
            case Notation("variance", (Term() as body,)) if not multiplies:
                return list(dict.fromkeys(sources(body)))
    return []


def _common_moments(goal: Formula) -> Iterator[Suggestion]:
    """The terms of a random sum have the mean `\\mu` and the variance `\\sigma^2` that the other side is written in."""
    for own, other in permutations(goal.children) if isinstance(goal, Rel) else ():
        letters = {each.name: each for each in other.free - own.free if not each.varies}
        totals = (node for node in walk(own) if isinstance(node, Big) and node.op == "sum")
        for total, member in ((each, node) for each in totals for node in walk(each.body)):
            if isinstance(member, Sym) and member.random and member.args == (total.index,):
                if mean := letters.get(r"\mu"):
                    yield _about(mean, Rel("=", Expect(member), mean))
                if spread := letters.get(r"\sigma"):
                    yield _about(spread, Rel("=", variance(member), square(spread)))
                if replace(member, args=(total.lower,)) in walk(other):
                    yield _about(member, IndependentFamily(True, total.index, total.lower, total.upper, member))


def _centred(goal: Formula) -> Iterator[Suggestion]:
    """The `\\mu` of `X - \\mu` is the mean of X."""
    for node in walk(goal):
        match node:
            case Add((Sym(random=True) as variable, Neg(Sym(r"\mu", (), random=False) as mean))) if is_closed(variable):
                yield _about(mean, Rel("=", Expect(variable), mean))


def _markov(goal: Formula) -> Iterator[Suggestion]:
    """A variable whose tail is bounded by its mean is not negative."""
    nodes = list(walk(goal)) if not is_equation(goal) else []
    for node in nodes:
        match node:
            case Notation("probability", (Rel(">" | ">=", Sym() as variable, _),)) if Expect(variable) in nodes:
                yield _about(variable, Rel(">=", variable, ZERO))


def of_weights(goal: Formula) -> Iterator[Suggestion]:
    """A factor such as `p_i` or `\\pi(a \\mid s)` under a sum is not negative, and sums to 1 over its outcomes."""
    sums = [node for node in walk(goal) if isinstance(node, Big) and node.op == "sum"]
    for total, weight in ((each, part) for each in sums for part in factors(each.body) if part is not each.body):
        if not (isinstance(weight, Sym | Opaque) and weight.args and is_closed(weight)) or has_matrix_value(weight):
            continue
        letter = core(str(mark(weight)).partition("(")[0])
        if letter in _WEIGHTS:
            yield _about(weight, Rel(">=", weight, ZERO))
        around = [each for each in reversed(sums) if total in walk(each)]
        binders = [next((each for each in around if each.index in arg.free), None) for arg in _outcomes(weight)]
        if letter in _MASSES and binders and all(binders):
            mass: Term = weight
            for binder in filter(None, reversed(binders)):
                mass = replace(binder, body=mass)
            yield _about(weight, Rel("=", mass, ONE))


def _outcomes(mass: Sym | Opaque) -> tuple[Term, ...]:
    """The arguments in brackets before the bar, or else the last."""
    before, bar, _ = str(mark(mass)).partition(r"\mid")
    return mass.args[before.partition("(")[0].count("#") : before.count("#")] if bar else mass.args[-1:]
