"""The exact condition under which a refuted step holds.

The gap between the sides is factored, factors of known sign are dropped, and what is left is solved for a variable.
Failing that, a threshold is read off sample points. Sampling guesses the signs too. The kernel then proves the
result in both directions, so a wrong guess costs only the hint.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby, islice, pairwise

from proofcheck.judging.advice.factoring import Polynomial, Ring, TooLarge, power
from proofcheck.prove.search import QUICK_EFFORT, Prover, is_contradictory, proves
from proofcheck.refute.definitions import definitions_among
from proofcheck.refute.exact.errors import NoValue
from proofcheck.refute.exact.functions import apply, compare, insist, negation
from proofcheck.refute.exact.values import Value, as_term
from proofcheck.refute.search.screen import Screen
from proofcheck.terms import (
    ONE,
    ZERO,
    Claim,
    Div,
    Formula,
    Node,
    Notation,
    Or,
    Rel,
    Relation,
    Sort,
    Sym,
    Term,
    all_of,
    mul,
    num,
    sub,
    substitute,
    symbol_names,
    walk,
)

# Advice is an extra, and must not cost much more than the verdict.
ADVICE_EFFORT = QUICK_EFFORT
# A condition with more nodes than this is no easier to read than the step.
MAX_NODES = 40
# Several lines of a page. Trying every edit of a goal takes time that grows as the square of its size.
MAX_GOAL_NODES = 400
_MIRROR: dict[Relation, Relation] = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_SIGNS: tuple[Relation, ...] = (">", "<", ">=", "<=")


@dataclass(frozen=True)
class _Factor:
    polynomial: Polynomial
    multiplicity: int
    below: bool
    """Whether it is a factor of the denominator."""
    sign: Relation | None = None
    """How it seems to compare with zero under the givens."""


def holds_when(claim: Claim) -> Formula | None:
    """A condition on the parameters that, under the givens, is equivalent to the goal.

    A factor that is no parameter, such as a mean square, is left out if it keeps its sign: the condition is then
    that for the step to hold whatever that factor is, and is equivalent to the goal wherever the factor is not zero.
    """
    if not isinstance(goal := claim.goal, Rel) or is_too_long(goal):
        return None
    whole, claim = claim, _near_the_goal(claim)
    screen = Screen(claim)
    for condition, aside in _candidates(claim, goal, screen):
        forwards = replace(claim, givens=(*claim.givens, condition))
        backwards = replace(claim, goal=condition, givens=(*claim.givens, claim.goal, *aside))
        if proves(forwards, ADVICE_EFFORT) and _proves_defined(backwards):
            possible = screen.sees_success and len(claim.givens) == len(whole.givens)
            return condition if possible or not is_contradictory(whole, condition) else None
    return None


def _proves_defined(claim: Claim) -> bool:
    """A condition is not exact if it divides by something that the givens allow to be zero."""
    certificate = Prover(claim).prove(ADVICE_EFFORT)
    return certificate is not None and not certificate.needs


def is_too_long(goal: Node) -> bool:
    """Whether a goal, counting each repeat of a part, is past the size for which advice is sought."""
    pending: list[Node] = [goal]
    for _ in range(MAX_GOAL_NODES):
        if not pending:
            return False
        node = pending.pop()
        pending += node.operands if isinstance(node, Notation) else node.children
    return True


def _near_the_goal(claim: Claim) -> Claim:
    """Without the givens that bring in further families. They are slow, and seldom bear on the parameters."""
    own = symbol_names(claim.goal)
    kept = [given for given in claim.givens if _is_plain(given) or symbol_names(given) <= own]
    return replace(claim, givens=tuple(kept), lemmas=())


def _candidates(claim: Claim, goal: Rel, screen: Screen) -> Iterator[tuple[Formula, tuple[Formula, ...]]]:
    solved = []
    with suppress(TooLarge, NoValue, RecursionError):
        solved = list(_Solver(claim, goal, screen).conditions())
    yield from (candidate for candidate in solved if candidate[0] is not goal)
    if not solved:
        yield from ((threshold, ()) for threshold in islice(screen.thresholds(), 1) if threshold is not goal)


class _Solver:
    def __init__(self, claim: Claim, goal: Rel, screen: Screen) -> None:
        self._claim, self._goal, self._screen = claim, goal, screen
        gap = sub(goal.lhs, goal.rhs)
        definitions = definitions_among(claim.givens, claim.for_some).values()
        meanings = {found.symbol: found.body for found in definitions if not found.parameters and _is_plain(found.body)}
        for _ in meanings:
            if is_too_long(gap := substitute(gap, meanings)):
                raise TooLarge
        self._ring = Ring(gap)
        self._top, self._bottom = self._ring.quotient(gap)

    def conditions(self) -> Iterator[tuple[Formula, tuple[Formula, ...]]]:
        """The condition, if one is found, with the factors set aside as not zero."""
        if not self._top or not any(map(_is_parameter, self._ring.atoms_of(self._top * self._bottom))):
            return
        scale, factors = self._factored(self._top, self._bottom)
        aside = [f for f in factors if f.sign and not all(map(_is_plain, self._ring.atoms_of(f.polynomial)))]
        nonzero = tuple(Rel("!=", self._ring.term(factor.polynomial), ZERO) for factor in aside)
        op = self._goal.op if scale > 0 else _MIRROR[self._goal.op]
        rest = [factor for factor in factors if factor not in aside]
        if not self._screen.sees_failure:
            rest = [replace(factor, sign=None) if len(factor.polynomial) > 1 else factor for factor in rest]
        # With one factor and nothing to drop, anything but a solution for a variable is the goal moved about.
        simplified = len(factors) > 1 or any(factor.multiplicity > 1 for factor in factors)
        curved = self._top.total_degree() > 1 or len(self._ring.atoms) == 1
        for condition in self._solutions([factor for factor in rest if factor.sign != ">"], op):
            relations = [node for node in walk(condition) if isinstance(node, Rel)]
            solved = all(_is_parameter(r.lhs) and r.lhs not in r.rhs.free for r in relations)
            polynomial = all(all(map(_is_parameter, Ring(sub(r.lhs, r.rhs)).atoms)) for r in relations)
            telling = (solved and (curved or simplified)) or (polynomial and simplified)
            if relations and telling and len(list(walk(condition))) <= MAX_NODES:
                yield condition, nonzero
                return

    def _factored(self, top: Polynomial, bottom: Polynomial) -> tuple[Fraction, list[_Factor]]:
        """A constant and factors. One that seems to keep its sign is turned so that this sign is not negative."""
        (above, upper), (below, lower) = self._ring.factored(top), self._ring.factored(bottom)
        factors = [_Factor(p, n, False) for p, n in upper] + [_Factor(p, n, True) for p, n in lower]
        terms = [self._ring.term(factor.polynomial) for factor in factors]
        seen = self._screen.plausible([Rel(op, term, ZERO) for term in terms for op in _SIGNS])
        scale, turned = Fraction(above, below), []
        for factor, term in zip(factors, terms, strict=True):
            sign = next((op for op in _SIGNS if Rel(op, term, ZERO) in seen), None)
            if sign in ("<", "<="):
                scale *= (-1) ** factor.multiplicity
                factor, sign = replace(factor, polynomial=-factor.polynomial), _MIRROR[sign]
            turned.append(replace(factor, sign=sign))
        return scale, turned

    def _solutions(self, factors: list[_Factor], op: Relation) -> Iterator[Formula]:
        """Conditions for the product of the factors to compare with zero as `op` says."""
        atoms = list(dict.fromkeys(atom for factor in factors for atom in self._ring.atoms_of(factor.polynomial)))
        if len(atoms) == 1 and _is_parameter(atoms[0]) and (spans := self._on_a_line(atoms[0], factors, op)):
            yield spans
        if not all(map(_is_plain, atoms)) or not any(map(_is_parameter, atoms)):
            return
        ordering = op not in ("=", "!=")
        changing = [f for f in factors if ordering and f.multiplicity % 2 and f.sign is None]
        zeros = [f.polynomial for f in factors if f not in changing and not f.below]
        main: list[Formula] = []
        if len(changing) == 1:
            main = [self._solved(changing[0].polynomial, op)]
        elif changing:
            main = [Rel(op, mul(*(self._ring.term(factor.polynomial) for factor in changing)), ZERO)]
        if op in ("=", "<=", ">="):
            yield _any_of([*main, *(self._solved(zero, "=") for zero in zeros)])
        elif main or op != "<":
            yield all_of([*main, *(self._solved(zero, "!=") for zero in zeros)])

    def _solved(self, polynomial: Polynomial, op: Relation) -> Formula:
        """polynomial `op` 0, with a variable alone on the left if it is linear in one whose slope keeps its sign."""
        ring = self._ring
        nested = {variable for atom in ring.atoms_of(polynomial) if not _is_parameter(atom) for variable in atom.free}
        lines = [(atom, ring.coefficients(polynomial, atom)) for atom in ring.atoms_of(polynomial)]
        lines = [(atom, line) for atom, line in lines if len(line) == 2 and _is_parameter(atom) and atom not in nested]
        for variable, (offset, slope) in sorted(lines, key=lambda pair: (len(pair[1][1]), pair[1][1].total_degree())):
            scale, factors = self._factored(slope**0, slope)
            if all(factor.sign == ">" for factor in factors):
                below = [power(ring.term(factor.polynomial), factor.multiplicity) for factor in factors]
                common = math.gcd(int(offset.content()), scale.denominator)
                size = scale.denominator // common
                bottom = mul(*([num(size)] if size > 1 else []), *sorted(below, key=lambda term: len(term.key)))
                top = ring.term(offset / common * (-1 if scale > 0 else 1))
                return Rel(
                    op if scale > 0 else _MIRROR[op],
                    variable,
                    top if bottom is ONE or top is ZERO else Div(top, bottom),
                )
        positive = sum((polynomial.context().term(c, e) for e, c in polynomial.terms() if c > 0), polynomial * 0)
        return Rel(op, ring.term(positive), ring.term(positive - polynomial))

    def _on_a_line(self, x: Term, factors: list[_Factor], op: Relation) -> Formula | None:
        """The intervals of the one variable, if no factor is of a degree above 2."""
        lines = [
            [Fraction(int(c.coeffs()[0]) if c else 0) for c in self._ring.coefficients(f.polynomial, x)]
            for f in factors
        ]
        if any(len(line) > 3 for line in lines):
            return None
        roots = sorted((root for line in lines for root in _roots(line)), key=_Ordered)
        between = [(a + b) * Fraction(1, 2) for a, b in pairwise(roots)]
        gaps = [roots[0] - 1, *between, roots[-1] + 1] if roots else []
        points = [point for pair in zip(gaps, [*roots, None], strict=False) for point in pair if point is not None]

        def holds_at(point: Value) -> bool:
            values = [sum((c * math.prod([point] * n) for n, c in enumerate(line)), Fraction(0)) for line in lines]
            defined = all(value != 0 for value, factor in zip(values, factors, strict=True) if factor.below)
            signs = [apply("sign", [value], insist) for value in values]
            product = math.prod(sign for sign, f in zip(signs, factors, strict=True) for _ in range(f.multiplicity))
            return defined and compare(op, product + Fraction(0)) is True

        spans = []
        for good, group in groupby(range(len(points)), key=lambda place: holds_at(points[place])):
            places = list(group)
            if good:
                spans.append(_span(x, points, places[0], places[-1]))
        return self._within_givens(spans)

    def _within_givens(self, spans: list[list[Rel]]) -> Formula | None:
        """The union of the intervals, without those that the givens rule out and the ends that they imply."""
        ends = list(dict.fromkeys(end for span in spans for end in span))
        likely = self._screen.plausible([*ends, *(denial for denial in map(negation, ends) if isinstance(denial, Rel))])
        sure = self._screen.sees_failure
        known = [formula for formula in likely if sure or proves(replace(self._claim, goal=formula), ADVICE_EFFORT)]
        kept = [span for span in spans if not any(negation(end) in known for end in span)]
        match [[end for end in span if end not in known] for span in kept]:
            case [[Rel("<", x, gap)], [Rel(">", _, same)]] if gap is same:
                return Rel("!=", x, gap)
            case trimmed:
                return _any_of([all_of(span) for span in trimmed])


@dataclass(frozen=True)
class _Ordered:
    value: Value

    def __lt__(self, other: "_Ordered") -> bool:
        return compare("<", self.value, other.value) is True


def _roots(coefficients: Sequence[Fraction]) -> list[Value]:
    if len(coefficients) == 2:
        return [-coefficients[0] / coefficients[1]]
    c, b, a = coefficients
    if b * b < 4 * a * c:
        return []
    spread = apply("sqrt", [b * b - 4 * a * c], insist)
    return [(sign * spread - b) * (1 / (2 * a)) for sign in (-1, 1)]


def _span(x: Term, points: list[Value], first: int, last: int) -> list[Rel]:
    """The ends of a run of points, of which the odd places are roots and the even ones stand for the gaps between."""
    if first == last and first % 2:
        return [Rel("=", x, as_term(points[first]))]
    ends: list[tuple[Relation, Value]] = []
    if first > 0:
        ends.append((">=", points[first]) if first % 2 else (">", points[first - 1]))
    if last < len(points) - 1:
        ends.append(("<=", points[last]) if last % 2 else ("<", points[last + 1]))
    if isinstance(x, Sym) and x.sort is Sort.INTEGER:
        ends = [_rounded(op, end) for op, end in ends]
    return [Rel(op, x, as_term(end)) for op, end in ends]


def _rounded(op: Relation, end: Value) -> tuple[Relation, Value]:
    whole = apply("ceil" if op in (">=", "<") else "floor", [end], insist)
    return (">=", whole + (op == ">")) if op[0] == ">" else ("<=", whole - (op == "<"))


def _any_of(parts: Sequence[Formula]) -> Formula:
    return parts[0] if len(parts) == 1 else Or(tuple(parts))


def _is_parameter(term: Term) -> bool:
    return isinstance(term, Sym) and not term.args and not term.random


def _is_plain(term: Node) -> bool:
    """Whether the term is built from parameters alone."""
    return all(_is_parameter(node) for node in walk(term) if isinstance(node, Sym))
