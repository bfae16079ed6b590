"""The standard inequalities for sums and expectations, tried at the terms that a goal holds."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice

from proofcheck.kernel import operators
from proofcheck.kernel import polynomial as pl
from proofcheck.kernel.normal import gap
from proofcheck.kernel.polynomial import Monomial
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.arithmetic import by_arithmetic, gather, instances
from proofcheck.prove.averages import Average, Expectation, Summation, averages_in, bodies
from proofcheck.prove.context import Context
from proofcheck.prove.extremes import extreme_lemmas, points_for
from proofcheck.prove.shapes import factors, has_operator, leaves
from proofcheck.terms import (
    INF,
    ONE,
    TWO,
    ZERO,
    Big,
    Call,
    Formula,
    If,
    Neg,
    Pow,
    Rel,
    Term,
    call,
    map_children,
    mul,
    square,
    sub,
    symbol_names,
    walk,
)

MAX_CANDIDATES = 12
"""Of each kind of inequality, for one sum or expectation."""


def _is_ordering(theorem: Theorem | None) -> bool:
    return theorem is not None and isinstance(theorem.conclusion, Rel) and theorem.conclusion.op != "!="


class Scene:
    """The bodies under one sum or expectation in a goal and in the facts tied to it."""

    def __init__(self, context: Context, average: Average, stated: list[Formula], normal: list[Formula]) -> None:
        self.context, self.average = context, average
        self.written = bodies(average, stated)
        self.monomials = bodies(average, normal)
        self.outside = [leaf for formula in normal for leaf in leaves(formula) if isinstance(leaf, Term)]

    def lifted(self, *candidates: Formula) -> Iterator[Theorem]:
        """Those of the pointwise relations that are quick to show, averaged."""
        for candidate in candidates:
            if proof := self.context.shows(candidate):
                yield self.average.lift(self.context, proof)

    def signs(self) -> Iterator[Theorem]:
        """The average of a body as written has its sign, and |average of f| <= average of |f|."""
        for body in self.written:
            if (sign := self.context.sign(body)) and _is_ordering(sign):
                yield self.average.lift(self.context, sign)
        for body in dict.fromkeys((*self.written, *self.monomials)):
            parts = factors(body)
            signed = mul(
                *[part.args[0] if isinstance(part, Call) and part.function == "abs" else part for part in parts]
            )
            if signed is not mul(*parts):
                yield from self.lifted(Rel("<=", signed, body), Rel("<=", Neg(signed), body))

    def givens(self) -> Iterator[Theorem]:
        """Pointwise facts averaged: alone, times a weight, and times each other."""
        context, average = self.context, self.average
        targets = [Rel("=", body, ZERO) for body in self.monomials]
        facts = [fact for fact in gather(context, targets) if _is_ordering(fact) and average.moves(fact.conclusion)]
        facts = [fact for fact in facts if fact.hypotheses and not has_operator(fact.conclusion)][: MAX_CANDIDATES // 2]
        yield from (average.lift(context, fact) for fact in facts)
        present = {*self.monomials, ONE}
        for group in islice((*combinations(facts, 2), *combinations(facts, 3)), 3 * MAX_CANDIDATES):
            product = mul(*[gap(fact.conclusion)[1] for fact in group if isinstance(fact.conclusion, Rel)])
            parts = (tuple(f for f in monomial if average.moves(f[0])) for monomial in context.plain.poly(product))
            if all(
                (len(part) <= 1 and all(p == 1 for _, p in part)) or pl.monomial_term(part) in present for part in parts
            ):
                yield average.lift(context, context.full.combine(Rel(">=", product, ZERO), [group]))

    def comparisons(self) -> Iterator[Theorem]:
        """One body below another, and one term below a sum of non-negative ones."""
        context, average = self.context, self.average
        for first, second in islice(combinations(self.written, 2), MAX_CANDIDATES):
            yield from self.lifted(Rel("<=", first, second), Rel(">=", first, second))
        if isinstance(average, Summation) and average.upper is not INF:
            for body in self.monomials:
                big = average.of(body)
                points = points_for(context, big, self.outside) if isinstance(big, Big) else []
                if points and (sign := context.shows(Rel(">=", body, ZERO))):
                    yield from (operators.term_at_most_sum(average.everywhere(sign), point) for point in points)

    def tails(self) -> Iterator[Theorem]:
        """Markov's inequality, for a variable, its square (Chebyshev) or another increasing function of it."""
        for event in (node.condition for node in walk(*self.written) if isinstance(node, If)):
            if not isinstance(event, Rel) or event.op in ("=", "!="):
                continue
            large, small = (event.lhs, event.rhs) if event.op in (">", ">=") else (event.rhs, event.lhs)
            for variable, level, happened in (
                (large, small, If(event, ONE, ZERO)),
                (small, large, If(event, ZERO, ONE)),
            ):
                if self.average.moves(level):
                    continue
                pairs = [(variable, level), (square(variable), square(level))]
                pairs += [(body, _put(body, variable, level)) for body in self.written if body is not variable]
                for body, height in dict.fromkeys(pairs):
                    if not self.average.moves(height) and (proof := self._dominates(body, mul(height, happened))):
                        yield self.average.lift(self.context, proof)

    def _dominates(self, body: Term, lower: Term) -> Theorem | None:
        return self.context.prove(Rel("<=", lower, body), 0)

    def cauchy_schwarz(self) -> Iterator[Theorem]:
        triples = list(self._monomial_triples())
        squared = [
            part.base for body in self.written for part in (body,) if isinstance(part, Pow) and part.exponent is TWO
        ]
        sizes = [body for body in self.written if isinstance(body, Call) and body.function == "abs"]
        triples += [(ONE, size, ONE) for size in sizes]
        triples += [(ONE, *pair) for pair in combinations(dict.fromkeys((*squared, ONE)), 2)]
        for triple in list(dict.fromkeys(triples))[:MAX_CANDIDATES]:
            if lemma := self.average.cauchy_schwarz(self.context, *triple):
                yield lemma

    def _monomial_triples(self) -> Iterator[tuple[Term, Term, Term]]:
        """(w, a, b) such that w a^2, w b^2 and w a b are all bodies here, the last up to absolute values."""
        present = [
            next(iter(poly)) for body in (*self.monomials, ONE) if len(poly := self.context.plain.poly(body)) == 1
        ]
        present += [
            part
            for monomial in present
            for part in [monomial[:1], monomial[1:]]
            if isinstance(self.average, Summation)
            and part
            and not has_operator(self.context.full.term(self.average.of(pl.monomial_term(part))))
        ]
        present = list(dict.fromkeys(present))[:MAX_CANDIDATES]
        for left, right in combinations(present, 2):
            weight, first, second = _halves(left, right)
            for sized in (False, True):
                a, b = (call("abs", term) if sized else term for term in (first, second))
                mixed = self.context.plain.poly(mul(weight, a, b))
                if len(mixed) == 1 and next(iter(mixed)) in present:
                    yield weight, a, b

    def bounded_means(self) -> Iterator[Theorem]:
        """|weighted sum| <= B for a bound B that stands elsewhere in the goal, if it is only squared or multiplied."""
        if isinstance(self.average, Expectation):
            return
        context = self.context
        differences = [sub(a, b) for a, b in combinations(self.monomials, 2) if set(factors(a)) & set(factors(b))]
        bounds = [atom for atom in dict.fromkeys(self.outside) if isinstance(atom, Big) and atom.op == "max"]
        for body in list(dict.fromkeys((*self.written, *differences)))[:4]:
            for bound in bounds[:3]:
                if context.shows(Rel(">=", bound, ZERO)) and (
                    proof := context.prove(Rel("<=", call("abs", self.average.of(body)), bound), 2)
                ):
                    yield proof


def _put(body: Term, old: Term, new: Term) -> Term:
    return new if body is old else map_children(body, lambda child: _put(child, old, new))


def _halves(left: Monomial, right: Monomial) -> tuple[Term, Term, Term]:
    """(w, a, b) with left = w a^2 and right = w b^2."""
    weight, first, second = [], [], []
    for base in dict.fromkeys(base for base, _ in (*left, *right)):
        one, other = dict(left).get(base, 0), dict(right).get(base, 0)
        shared = one % 2 if (one - other) % 2 == 0 else 0
        weight.append((base, shared))
        first.append((base, Fraction(one - shared) / 2))
        second.append((base, Fraction(other - shared) / 2))
    w, a, b = (pl.monomial_term(tuple(item for item in part if item[1])) for part in (weight, first, second))
    return w, a, b


def scenes(context: Context, goal: Formula) -> list[Scene]:
    """Bodies are taken before equations remove them, as E[X] is by the given E[X] = 0."""
    normal = context.plain.formula(goal)
    stated = [goal, *(theorem.conclusion for theorem in context.known if isinstance(theorem.conclusion, Rel))]
    names = symbol_names(normal, goal)
    stated = [formula for formula in stated if has_operator(formula) and symbol_names(formula) & names]
    formulas = [*map(context.plain.formula, stated), normal]
    formulas += [fact.conclusion for fact in instances(context, [normal]) if has_operator(fact.conclusion)]
    return [Scene(context, average, stated, formulas) for average in averages_in(context, [*formulas, goal])][:3]


def by_standard_inequalities(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth == 0 or (
        not has_operator(goal)
        and not has_operator(context.full.formula(goal))
        and not any(has_operator(fact.conclusion) for fact in gather(context, [context.full.formula(goal)]))
    ):
        return None
    views = scenes(context, goal)
    lemmas: list[Theorem] = []
    for kind in (Scene.signs, Scene.tails, Scene.comparisons, Scene.givens):
        more = [lemma for view in views for lemma in kind(view)]
        lemmas += more
        if more and (proof := by_arithmetic(context, goal, lemmas)):
            return proof
    squares = [lemma for view in views for lemma in view.cauchy_schwarz()]
    for chosen in (*([lemma] for lemma in squares), *([squares] if len(squares) > 1 else [])):
        if proof := by_arithmetic(context, goal, [*lemmas, *chosen]):
            return proof
    if depth >= 2 and not is_linear_in_operators(context, goal):
        for lemma in (lemma for view in views for lemma in view.bounded_means()):
            lemmas.append(lemma)
            for extra in islice(extreme_lemmas(context, [context.full.formula(goal)], attaining=False), 2):
                if proof := by_arithmetic(context, goal, [*lemmas, *extra]):
                    return proof
            if proof := by_arithmetic(context, goal, lemmas):
                return proof
    return None


def is_linear_in_operators(context: Context, goal: Formula) -> bool:
    if not isinstance(goal, Rel):
        return True
    return all(sum(power for base, power in monomial if has_operator(base)) <= 1 for monomial in context.gap(goal))
