"""The standard inequalities for sums and expectations, tried at the terms that a goal holds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, product

from proofcheck.kernel import operators
from proofcheck.kernel import polynomial as pl
from proofcheck.kernel.normal import gap
from proofcheck.kernel.polynomial import Monomial
from proofcheck.kernel.theorem import RuleError, Theorem
from proofcheck.prove.arithmetic import QUICK_LIMIT, USUAL_LIMIT, by_arithmetic, gather
from proofcheck.prove.averages import Average, Expectation, Summation, averages_in, bodies
from proofcheck.prove.context import Context
from proofcheck.prove.extremes import extreme_lemmas, is_extreme, points_for
from proofcheck.prove.roots import by_squares, count_roots
from proofcheck.prove.scalar.search import from_lemmas
from proofcheck.prove.shapes import entries, factors, has_operator, leaves, put
from proofcheck.prove.sums import shared_ranges
from proofcheck.terms import (
    INF,
    ONE,
    TWO,
    ZERO,
    Big,
    Call,
    Expect,
    Formula,
    If,
    Mul,
    Neg,
    Pow,
    Rel,
    Size,
    Term,
    call,
    map_children,
    mul,
    square,
    sub,
    substitute,
    symbol_names,
    walk,
)

MAX_SCENES = 3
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

    def inner_sizes(self) -> Iterator[Theorem]:
        """The same for an absolute value of an average that stands inside this one."""
        for body in self.written:
            widened = _bars_inside(body)
            if widened is not body and (proof := self.context.prove(Rel("<=", body, widened), 2)):
                yield self.average.lift(self.context, proof)

    def givens(self) -> Iterator[Theorem]:
        """Pointwise facts averaged: alone, times a weight, and times each other."""
        context, average = self.context, self.average
        targets = [Rel("=", body, ZERO) for body in self.monomials]
        found = gather(context, targets, [fact for fact in context.facts if average.moves(fact.conclusion)])
        facts = [fact for fact in found if _is_ordering(fact) and average.moves(fact.conclusion) and fact.hypotheses]
        facts = [fact for fact in facts if entries(fact.conclusion) or fact.conclusion.varies][: MAX_CANDIDATES // 2]
        yield from (average.lift(context, fact) for fact in facts)
        weighted = [(fact, sign) for fact in facts for sign in self._weights(fact)]
        present = {*self.monomials, ONE}
        for group in islice((*weighted, *combinations(facts, 2), *combinations(facts, 3)), 3 * MAX_CANDIDATES):
            joint = mul(*[gap(fact.conclusion)[1] for fact in group if isinstance(fact.conclusion, Rel)])
            parts = [tuple(f for f in monomial if average.moves(f[0])) for monomial in context.plain.poly(joint)]
            known = (sum(power for _, power in part) <= 1 or pl.monomial_term(part) in present for part in parts)
            if group in weighted or all(known):
                yield average.lift(context, context.full.combine(Rel(">=", joint, ZERO), [group]))

    def _weights(self, fact: Theorem) -> Iterator[Theorem]:
        """Signs of the factors that turn a part of the fact into a body here."""
        parts = [leaf.body if isinstance(leaf, Expect) else leaf for leaf in leaves(fact.conclusion)]
        for body in self.monomials:
            for part in parts:
                if isinstance(part, Term) and self.average.moves(part) and set(leaves(part)) <= set(leaves(body)):
                    for whole, divisor in product(self.context.plain.poly(body), self.context.plain.poly(part)):
                        rest = pl.merge(whole, pl.reciprocal(divisor))
                        if rest and all(power > 0 for _, power in rest):
                            yield from filter(None, [self.context.shows(Rel(">=", pl.monomial_term(rest), ZERO))])

    def comparisons(self) -> Iterator[Theorem]:
        """One body below another, and one term below a sum of non-negative ones."""
        context, average = self.context, self.average
        for first, second in islice(combinations(self.written, 2), MAX_CANDIDATES):
            yield from self.lifted(Rel("<=", first, second), Rel(">=", first, second))
        if isinstance(average, Summation) and average.upper is not INF:
            for extreme in dict.fromkeys(filter(is_extreme, self.outside)):
                if isinstance(extreme, Big) and (extreme.lower, extreme.upper) == (average.lower, average.upper):
                    bound = context.detach(operators.extreme_bounds_entries(extreme, average.index))
                    yield from [average.lift(context, bound)] if bound else []
            for body in self.monomials:
                big = average.of(body)
                points = points_for(context, big, self.outside) if isinstance(big, Big) else []
                if points and (sign := context.shows(Rel(">=", body, ZERO))):
                    for point in points:
                        with suppress(RuleError):
                            yield operators.term_at_most_sum(average.everywhere(sign), point)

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
                pairs += [(body, put(body, variable, level)) for body in self.written if body is not variable]
                for body, height in dict.fromkeys(pairs):
                    if not self.average.moves(height) and (proof := self._dominates(body, mul(height, happened))):
                        yield self.average.lift(self.context, proof)

    def _dominates(self, body: Term, lower: Term) -> Theorem | None:
        return self.context.prove(Rel("<=", lower, body), 0)

    def cauchy_schwarz(self) -> Iterator[Theorem]:
        squared = [
            part.base for body in self.written for part in (body,) if isinstance(part, Pow) and part.exponent is TWO
        ]
        sizes = [body for body in self.written if isinstance(body, Call) and body.function == "abs"]
        triples = [(ONE, size, ONE) for size in sizes]
        triples += [(ONE, *pair) for pair in combinations(dict.fromkeys((*squared, ONE)), 2)]
        present = {*self.monomials, ONE}
        useful = (each for each in (*triples, *self._monomial_triples()) if self._is_about(present, mul(*each)))
        for triple in islice(dict.fromkeys(useful), MAX_CANDIDATES):
            if lemma := self.average.cauchy_schwarz(self.context, *triple):
                yield lemma

    def _is_about(self, present: set[Term], body: Term) -> bool:
        """Whether the average of the body is made of averages that stand here."""
        parts = (tuple(f for f in monomial if self.average.moves(f[0])) for monomial in self.context.plain.poly(body))
        return all(pl.monomial_term(part) in present for part in parts)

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
        own = bodies(self.average, [context.full.formula(context.aims[-1])])
        differences = [sub(a, b) for a, b in combinations(own, 2) if set(factors(a)) & set(factors(b))]
        whole = [body for body in self.written if self._is_about({*own, ONE}, body)]
        bounds = [atom for atom in dict.fromkeys(self.outside) if isinstance(atom, Big) and atom.op == "max"]
        for body in list(dict.fromkeys((*whole, *differences, *own)))[: MAX_CANDIDATES // 2]:
            for bound in bounds[:3]:
                if context.shows(Rel(">=", bound, ZERO)) and (
                    proof := context.prove(Rel("<=", call("abs", self.average.of(body)), bound), 2)
                ):
                    yield proof


def _bars_inside(term: Term) -> Term:
    match term:
        case Call("abs", (Big("sum") as inner,)):
            return operators.over(inner, call("abs", inner.body))
        case Call("abs", (Expect(body, given),)):
            return Expect(call("abs", body), given)
    return map_children(term, _bars_inside) if isinstance(term, Mul) else term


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


def _stated(context: Context, goal: Formula) -> list[Formula]:
    """The goal and the known relations that share a symbol with it, as written, where they hold an operator."""
    names = symbol_names(context.plain.formula(goal), goal)
    relations = [
        goal,
        *([] if goal.varies else context.aims[:1]),
        *(theorem.conclusion for theorem in context.known if isinstance(theorem.conclusion, Rel)),
    ]
    for universal in context.universals:
        if isinstance(universal.body, Rel) and has_operator(universal.body):
            relations += [substitute(universal.body, binding) for binding in universal.bindings(context, [goal])[:2]]
    return [formula for formula in relations if has_operator(formula) and symbol_names(formula) & names]


def scenes(context: Context, goal: Formula, more: Sequence[Formula] = ()) -> list[Scene]:
    """Bodies are taken before equations remove them, as E[X] is by the given E[X] = 0."""
    stated = _stated(context, goal)
    formulas = [*map(context.plain.formula, (*stated, goal)), *more]
    averages = averages_in(context, [*formulas, goal])
    if context.universals:
        ranged = [leaf for leaf in leaves(formulas[len(stated)]) if isinstance(leaf, Big) and is_extreme(leaf)]
        summed = [operators.over(big, big.body, "sum") for big in ranged if not isinstance(big.upper, Size)]
        averages, formulas = averages or averages_in(context, summed), [*formulas, *(Rel("=", s, ZERO) for s in summed)]
    return [Scene(context, average, stated, formulas) for average in averages[:MAX_SCENES]]


def _with_roots(context: Context, lemma: Theorem) -> list[Theorem]:
    """M^2 <= A B as -sqrt(A) sqrt(B) <= M <= sqrt(A) sqrt(B), which is linear in what a norm's square leaves."""
    match lemma.conclusion:
        case Rel(_, Pow(mixed, _), Mul(squares)):
            signs = [context.prove(Rel(">=", part, ZERO), 1) for part in squares]
            size = mul(*[call("sqrt", part) for part in squares])
            if all(signs) and count_roots(context.full.poly(size)) == 1 and len(context.full.poly(size)) == 1:
                return list(
                    filter(None, (by_squares(context, ">=", size, side, lemma) for side in (mixed, Neg(mixed))))
                )
    return [lemma]


def by_cauchy_schwarz(context: Context, goal: Formula, depth: int) -> Theorem | None:
    normal = context.full.formula(goal)
    if depth == 0 or not has_operator(normal):
        return None
    views = scenes(context, goal)
    squares = [lemma for view in views for lemma in view.cauchy_schwarz()]
    signs = [lemma for view in views for lemma in view.signs()] if squares else []
    premises = [normal, *(fact.conclusion for fact in gather(context, [normal], rounds=0))]
    rooted = any(isinstance(each, Rel) and count_roots(context.gap(each)) for each in premises)
    choices = [[*signs, *(_with_roots(context, lemma) if rooted else [lemma])] for lemma in squares]
    for limit in (QUICK_LIMIT, USUAL_LIMIT):
        for lemmas in choices:
            if proof := by_arithmetic(context, goal, lemmas, limit=limit, rounds=1):
                return proof
    return None


def by_standard_inequalities(context: Context, goal: Formula, depth: int) -> Theorem | None:
    normal = context.full.formula(goal)
    if depth == 0 or not (has_operator(normal) or _stated(context, goal)):
        return None
    witnessed = next(extreme_lemmas(context, [normal]), [])
    views = scenes(context, goal, [lemma.conclusion for lemma in witnessed])
    lemmas: list[Theorem] = []
    for kind in (Scene.signs, Scene.tails, Scene.comparisons, Scene.givens, Scene.inner_sizes):
        if more := [lemma for view in views for lemma in kind(view)]:
            lemmas += more
            if proof := by_arithmetic(context, goal, [*lemmas, *witnessed, *shared_ranges(context, lemmas, goal)]):
                return proof
    squares = [lemma for view in views for lemma in view.cauchy_schwarz()] if lemmas else []
    if squares and (proof := by_arithmetic(context, goal, [*lemmas, *witnessed, *squares])):
        return proof
    if (lemmas or witnessed) and isinstance(goal, Rel) and (proof := from_lemmas(context, goal, [*lemmas, *witnessed])):
        return proof
    return None


def by_bounded_means(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Where a weighted sum is squared or multiplied, bound it on its own first."""
    if depth < 2 or _is_linear_in_operators(context, goal):
        return None
    normal = context.full.formula(goal)
    if not any(map(is_extreme, leaves(normal))):
        return None
    *_, entry_bounds = [], *extreme_lemmas(context, [normal], attaining=False)
    for lemma in (lemma for view in scenes(context, goal) for lemma in view.bounded_means()):
        if proof := by_arithmetic(context, goal, [lemma, *entry_bounds]):
            return proof
    return None


def _is_linear_in_operators(context: Context, goal: Formula) -> bool:
    if not isinstance(goal, Rel):
        return True
    return all(sum(power for base, power in monomial if has_operator(base)) <= 1 for monomial in context.gap(goal))
