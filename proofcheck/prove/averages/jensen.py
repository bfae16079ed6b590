"""Jensen's inequality: a tangent line at the mean, or a chord, averaged over a sum or an expectation.

With the logarithm it gives Gibbs's inequality, the log-sum inequality and the bound on entropy.
"""

from collections.abc import Iterator
from itertools import islice, permutations

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import gap
from proofcheck.kernel.normal.polynomial import Poly
from proofcheck.kernel.rules import elementary, operators
from proofcheck.kernel.theorem import Theorem, separate
from proofcheck.prove.averages.operators import Average, Summation, averages_in, bodies
from proofcheck.prove.engine.arithmetic import by_arithmetic, gather
from proofcheck.prove.engine.context import Context
from proofcheck.prove.scalar.forms import grouped, linear_in
from proofcheck.prove.scalar.search import from_lemmas
from proofcheck.prove.shapes import factors, has_operator, is_call, is_exponential, is_function, leaves, outermost
from proofcheck.terms import (
    EULER,
    ONE,
    TWO,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    Expect,
    Formula,
    Neg,
    Node,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    add,
    call,
    map_children,
    mul,
    sub,
    substitute,
    walk,
)
from proofcheck.terms.derivatives import differentiate

MAX_TRIED = 6
HOLE = Sym("#argument")


class _Means:
    """What one sum or expectation is taken of, in a goal and in the facts about it."""

    def __init__(self, context: Context, average: Average, goal: Rel, stated: list[Formula]) -> None:
        self.context, self.average = context, average
        normal = list(map(context.plain.formula, stated))
        self.bodies = list(dict.fromkeys((*bodies(average, stated), *bodies(average, normal))))
        self._present = {node for formula in (*normal, context.full.formula(goal)) for node in outermost(formula)}
        opened = [
            mul(pl.to_term({pl.merge(monomial, ((base, -1),)): value}), body)
            for monomial, value in context.plain.poly(gap(goal)[1]).items()
            for base, power in monomial
            if power == 1 and (body := average.body(base)) is not None
        ]
        self.integrand = context.plain.term(add(*opened))

    def mean(self, weight: Term, value: Term) -> Term | None:
        """The weighted mean, if it is written in sums and expectations that the goal and the facts have."""
        context = self.context
        mass, total = (context.full.term(self.average.of(body)) for body in (weight, mul(weight, value)))
        if not self._present.issuperset(leaf for leaf in leaves(add(mass, total)) if isinstance(leaf, Big | Expect)):
            return None
        usable = context.shows(Rel(">=", weight, ZERO)) and context.shows(Rel(">", mass, ZERO))
        return context.full.term(Div(total, mass)) if usable else None

    def averaged(self, weight: Term, pointwise: Theorem | None) -> Iterator[Theorem]:
        sign = self.context.shows(Rel(">=", weight, ZERO))
        if pointwise and sign and isinstance(relation := pointwise.conclusion, Rel):
            weighted = Rel(relation.op, mul(weight, relation.lhs), mul(weight, relation.rhs))
            yield self.average.lift(self.context, self.context.full.combine(weighted, [[sign, pointwise]]))

    def _by_weight(self, poly: Poly) -> Iterator[tuple[Term, Term]]:
        """(w, L) such that w L is a part of the polynomial and L holds its logarithms."""
        moves = self.average.moves
        parts = grouped(poly, lambda atom: moves(atom) and not is_call(atom, "log"))
        for key, coefficient in parts.items():
            if any(is_call(atom, "log") and moves(atom) for atom in pl.atoms(coefficient)):
                inverse = pl.reciprocal(key)
                whole = {
                    pl.merge(monomial, inverse): value for monomial, value in poly.items() if set(key) <= set(monomial)
                }
                for chosen in (coefficient, whole) if whole != coefficient else (coefficient,):
                    unit = next(iter(grouped(coefficient, moves).values()))
                    yield pl.monomial_term(key), Div(pl.to_term(chosen), pl.to_term(unit))

    def logarithms(self) -> Iterator[Theorem]:
        polys = map(self.context.plain.poly, (self.integrand, *self.bodies))
        written = [
            (mul(*others), last)
            for *others, last in map(factors, self.bodies)
            if is_call(last, "log") and isinstance(last.children[0], Div)
        ]
        for weight, logs in dict.fromkeys((*written, *(pair for poly in polys for pair in self._by_weight(poly)))):
            for exponent in (logs, Neg(logs)):
                mean = self.mean(weight, call("exp", exponent))
                if mean and self.context.shows(Rel(">", mean, ZERO)):
                    yield from self.averaged(weight, elementary.exp_above_tangent(sub(exponent, call("log", mean))))

    def exponentials(self) -> Iterator[Theorem]:
        for body in self.bodies:
            groups = grouped(self.context.plain.poly(body), is_exponential)
            if len(groups) == 1 and self.average.moves(power := pl.monomial_term(next(iter(groups)))):
                weight, exponent = pl.to_term(*groups.values()), call("log", power)
                if self.context.shows(Rel(">", power, ZERO)) and (mean := self.mean(weight, exponent)):
                    yield from self.averaged(weight, elementary.exp_above_tangent(sub(exponent, mean)))

    def powers(self) -> Iterator[Theorem]:
        """Between two powers of one base under the same weight."""
        seen: dict[tuple[Term, Term], dict[Term, None]] = {}
        for body in self.bodies:
            parts = factors(body)
            for place, part in enumerate(parts):
                if isinstance(part, Pow) and self.average.moves(part.base) and not self.average.moves(part.exponent):
                    base, weight = part.base, mul(*parts[:place], *parts[place + 1 :])
                    for each in (
                        (base, call("abs", base))
                        if isinstance(part.exponent, Num) and part.exponent.value % 2 == 0
                        else (base,)
                    ):
                        seen.setdefault((weight, each), {ONE: None})[part.exponent] = None
        for (weight, base), exponents in seen.items():
            for inner, outer in permutations(exponents, 2):
                value, ratio = Pow(base, inner), self.context.full.term(Div(outer, inner))
                if mean := self.mean(weight, value):
                    laws = map(self.context.detach, separate(elementary.bernoulli(value, mean, ratio)))
                    yield from self.averaged(weight, next(filter(None, laws), None))

    def _functions(self) -> Iterator[tuple[Term, Term]]:
        """(f, X) for each body that is a curved function of one quantity, with `HOLE` in its place."""
        for body in dict.fromkeys((self.integrand, *self.bodies)):
            inner = [node for node in walk(body) if isinstance(node, Sym) and self.average.moves(node)]
            if len(inner := [node for node in inner if node.args or node.random]) == 1 and _is_curved(body):
                template = _hollow(body, inner[0])
                if not self.average.moves(template):
                    yield template, inner[0]

    def tangents(self) -> Iterator[Theorem]:
        for template, value in self._functions():
            if mean := self.mean(ONE, value):
                line = add(template, mul(differentiate(template, HOLE), sub(value, HOLE)))
                yield from self._either_side(substitute(template, {HOLE: value}), substitute(line, {HOLE: mean}))

    def chords(self) -> Iterator[Theorem]:
        for template, value in self._functions():
            ends = []
            for fact in gather(self.context, [Rel("=", value, ZERO)]):
                if isinstance(fact.conclusion, Rel) and (
                    line := linear_in(self.context.plain.poly(_hollow(fact.conclusion.lhs, value)), HOLE)
                ):
                    ends.append(self.context.full.term(Div(Neg(pl.to_term(line[1])), pl.to_term(line[0]))))
            if len(ends) == 2 and not any(map(self.average.moves, ends)) and self.mean(ONE, value):
                first, last = (substitute(template, {HOLE: end}) for end in ends)
                chord = add(first, mul(sub(last, first), Div(sub(value, ends[0]), sub(ends[1], ends[0]))))
                yield from self._either_side(substitute(template, {HOLE: value}), chord)

    def _either_side(self, curve: Term, line: Term) -> Iterator[Theorem]:
        proof = self.context.prove(Rel(">=", curve, line), 0) or self.context.prove(Rel("<=", curve, line), 0)
        yield from self.averaged(ONE, proof)


def _hollow(term: Term, value: Term) -> Term:
    if isinstance(term, Expect | Big):
        return term
    return HOLE if term is value else map_children(term, lambda child: _hollow(child, value))


def _is_curved(node: Node) -> bool:
    """Whether it has a function other than a square, for which Cauchy-Schwarz is the tool."""
    return any(
        is_function(part) or (isinstance(part, Pow) and isinstance(part.exponent, Num) and part.exponent is not TWO)
        for part in walk(node)
    )


def by_jensen(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth < 2 or not isinstance(goal, Rel) or goal.op in ("=", "!=") or not has_operator(goal):
        return None
    normal = context.plain.formula(goal)
    if not any(
        isinstance(node, Big | Expect) and _is_curved(node.body) for side in (normal, goal) for node in outermost(side)
    ):
        return None
    facts = [theorem.conclusion for theorem in context.known if isinstance(theorem.conclusion, Rel)]
    stated: list[Formula] = [goal, *filter(has_operator, facts)]
    views = [_Means(context, average, goal, stated) for average in averages_in(context, [normal, *stated])[:2]]
    kinds = (_Means.logarithms, _Means.exponentials, _Means.powers, _Means.tangents, _Means.chords)
    for lemma in islice((lemma for kind in kinds for view in views for lemma in kind(view)), MAX_TRIED):
        if proof := by_arithmetic(context, goal, [lemma]) or from_lemmas(context, goal, [lemma]):
            return proof
    return None


def positive_mean(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """A weighted sum of positive numbers is positive even if some weights are 0, since it is above their least."""
    normal = context.full.formula(goal)
    if not isinstance(normal, Rel) or normal.op not in (">", "!=") or not isinstance(normal.lhs, Big):
        return None
    for average in averages_in(context, [normal]):
        parts = factors(average.body(normal.lhs) or ONE)
        for place, weight in enumerate(parts) if isinstance(average, Summation) else ():
            value = mul(*parts[:place], *parts[place + 1 :])
            needs = (Rel(">=", weight, ZERO), Rel(">", value, ZERO), Rel(">", average.of(weight), ZERO))
            if len(parts) > 1 and isinstance(summed := average.of(value), Big) and all(map(context.shows, needs)):
                least = operators.over(summed, value, "min")
                bound = context.detach(operators.extreme_bounds_entries(least, summed.index))
                return by_arithmetic(context, goal, list(_Means(context, average, normal, []).averaged(weight, bound)))
    return None


def by_tangent(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Jensen's inequality for a few terms that are written out: log or exp at each, against its tangent at the mean."""
    if depth < 2 or not isinstance(goal, Rel) or goal.op in ("=", "!="):
        return None
    for function in ("log", "exp"):
        points = list(dict.fromkeys(filter(None, (_argument(node, function) for node in outermost(goal)))))
        for mean in (point for point in points if isinstance(point, Add) and 2 < len(points) <= MAX_TRIED):
            rises = [sub(point, mean) if function == "exp" else call("log", Div(point, mean)) for point in points]
            if proof := by_arithmetic(context, goal, map(elementary.exp_above_tangent, rises)):
                return proof
    return None


def _argument(node: Node, function: str) -> Term | None:
    if isinstance(node, Pow) and node.base is EULER and function == "exp":
        return node.exponent
    return node.args[0] if isinstance(node, Call) and node.function == function else None
