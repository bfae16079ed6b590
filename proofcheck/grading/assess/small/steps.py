"""Is a step small? A deliberately weak strategy over the same kernel.

A small step is algebra, a sum of earlier lines (each perhaps multiplied by something of known sign), a product whose
factors have known signs, or one standard rule. A step that says as much as the goal is held to more, in `Crux`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import product

from proofcheck.grading.assess.small import functions, rules
from proofcheck.grading.assess.small.forms import (
    PIECEWISE,
    as_one_product,
    follows_as_written,
    outline,
    restates,
    shows_how_to_sum,
    terms_in,
)
from proofcheck.grading.assess.small.lines import Line, facts_for
from proofcheck.grading.assess.small.products import signs_from, with_products, written_signs
from proofcheck.grading.assess.small.rules import RULES, Rule
from proofcheck.grading.assess.small.setting import (
    Finish,
    Setting,
    SignOf,
    factor_signs,
    linearly,
    product_of,
    relation_of,
)
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import gap
from proofcheck.kernel.normal.polynomial import Monomial
from proofcheck.kernel.theorem import RuleError, Theorem, assume
from proofcheck.prove.algebra import induction, recurrences
from proofcheck.prove.algebra.extremes import entry_bounds
from proofcheck.prove.engine.arithmetic import instances
from proofcheck.prove.engine.consequences import with_consequences
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.work import Work
from proofcheck.prove.first_facts import with_first_facts
from proofcheck.prove.notions.norms import show_square
from proofcheck.prove.search import STOPPED, Prover
from proofcheck.prove.shapes import entries, is_equation
from proofcheck.prove.strategy import FULL
from proofcheck.terms import (
    INF,
    ONE,
    ZERO,
    Add,
    And,
    Big,
    Call,
    Claim,
    Derivative,
    Expect,
    Forall,
    Formula,
    Notion,
    Or,
    Pow,
    Rel,
    Sort,
    Tends,
    Term,
    add,
    conjuncts,
    mul,
    num,
    square,
    sub,
    substitute,
    symbol_names,
    variables,
    walk,
)

ENGINE_EFFORT = 30_000
REMEMBERED_STEPS = 500
MAX_RULE_TERMS = 3
"""As in 1 + u <= e^u."""
MAX_FORMS = 8
"""Of one step, the latest first. A chain is seldom longer."""

_INDUCTIONS = (induction.by_induction, recurrences.by_solving)
_NOT_INDUCTING = replace(FULL, costly_tactics=tuple(each for each in FULL.costly_tactics if each not in _INDUCTIONS))
_FROM_LINES: tuple[Rule, ...] = (
    rules.no_rule,
    rules.taking_maxima,
    rules.averaging,
    rules.substituting,
    functions.square_roots,
    functions.increasing_functions,
    rules.multiplying_lines,
)
"""The rules that only carry earlier lines over, and bring no idea of their own."""


def small_step(setting: Setting, step: Formula, lines: Sequence[Line]) -> Theorem | None:
    if isinstance(step, And):
        parts = [small_step(setting, part, lines) for part in conjuncts(step)]
        return linearly(setting, step, list(filter(None, parts))) if all(parts) else None
    proofs = (_apply(rule, setting, step, lines, with_products) for rule in RULES)
    return next(filter(None, proofs), None) or show_square(setting, step)


def by_the_engine(setting: Setting, step: Formula, lines: Sequence[Line], *, inducting: bool = False) -> Theorem | None:
    """The full strategy, for a step whose method the student has named. Only `inducting` may unroll a recurrence."""
    chained = [each.theorem for each in setting.universals if each.recurring_slots and not inducting]
    known = [*(each for each in setting.known if each not in chained), *facts_for(setting, lines, [step])]
    known += instances(setting, [step]) if chained and entries(setting.full.formula(step)) else []
    if all(each.hypotheses == {each.conclusion} for each in known):
        return _from_scratch(tuple(each.conclusion for each in known), step, inducting)
    return _engine(setting.work, known, step, inducting)


@lru_cache(maxsize=REMEMBERED_STEPS)
def _from_scratch(known: tuple[Formula, ...], step: Formula, inducting: bool) -> Theorem | None:
    """It depends on its arguments alone, and a class takes the same long steps over and over."""
    work = Work(ENGINE_EFFORT)
    try:
        return _engine(work, list(map(assume, known)), step, inducting)
    except STOPPED:
        return None
    finally:
        work.release()


@lru_cache(maxsize=REMEMBERED_STEPS)
def as_a_claim(givens: frozenset[Formula], step: Formula) -> Theorem | None:
    """With every variant of the search that a claim gets, but no induction. It rests on the givens alone."""
    claim = Claim(step, tuple(sorted(givens, key=lambda each: each.key)))
    proof = Prover(claim, _NOT_INDUCTING).prove()
    return proof.theorem if proof and proof.theorem.hypotheses <= givens else None


def _engine(work: Work, known: Sequence[Theorem], step: Formula, inducting: bool) -> Theorem | None:
    strategy = FULL if inducting else _NOT_INDUCTING
    if any(isinstance(each.conclusion, Notion) for each in known):
        context = with_first_facts(Context(work, strategy, with_consequences(work.indices, known)), step)
        return context.prove(step, FULL.depth)
    return Context(work, strategy, known).prove(step, FULL.depth)


def _entry_by_entry(setting: Setting, known: Sequence[Theorem], step: Formula) -> Theorem | None:
    """By the engine, which is told that each entry of the step is within the maxima that are known of."""
    if isinstance(step, Forall):
        return setting.introduce(step, partial(_entry_by_entry, setting, known))
    maxima = rules.extremes(*(each.conclusion for each in known))
    bounds = (bound for big in maxima for bound in entry_bounds(setting, big, [step]))
    return _engine(setting.work, [*known, *bounds], step, False)


def _apply(rule: Rule, setting: Setting, step: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    try:
        return rule(setting, step, lines, finish)
    except RuleError:
        return None


class Crux:
    """The goal, as the measure of a step. A step that carries the whole of it must come from the student's own work."""

    def __init__(self, root: Setting, goal: Formula) -> None:
        self.root, self.goal = root, goal

    def _shapes(self, step: Formula) -> Iterator[Formula]:
        """The goal at the step's own index and its neighbours, since an inductive step may be a jump too."""
        yield self.goal
        for index in (each for each in variables(self.goal) if each.sort is Sort.INTEGER):
            for other in (each for each in variables(step) if each.sort is Sort.INTEGER):
                yield from (substitute(self.goal, {index: at}) for at in (other, add(other, ONE), sub(other, ONE)))

    def is_restated_by(self, step: Formula) -> bool:
        return any(restates(self.root, step, shape) for shape in self._shapes(step))

    def is_said_by(self, step: Formula) -> bool:
        """Whether it restates the goal, or is to an equation of vectors what ||u - w|| = 0 is to u = w."""
        if isinstance(step, Or) and step is not self.goal:
            return all(map(self.is_said_by, step.parts))
        is_entrywise = isinstance(self.goal, Forall) and is_equation(self.goal.body) and is_equation(step)
        vanishes = is_entrywise and ZERO in step.children and symbol_names(step) == symbol_names(self.goal)
        return vanishes or step is self.goal or self.is_restated_by(step)

    def is_carried_by(self, step: Formula) -> bool:
        """Whether the step is the goal after algebra, or a multiple of it. An identity can only be restated."""
        if self.is_said_by(step):
            return True
        own = self._factors(step) if is_equation(self.goal) or not is_equation(step) else {}
        return any(_divides(self._factors(shape), own) for shape in (*self._shapes(step), *self._squared) if own)

    @cached_property
    def _squared(self) -> list[Formula]:
        """A goal with a root, or with bars around a side, is also disguised by squaring it."""
        calls = (node for node in walk(self.goal) if isinstance(node, Call))
        if isinstance(self.goal, Rel) and any(
            each.function == "sqrt" or (each.function == "abs" and each in self.goal.children) for each in calls
        ):
            return [Rel(self.goal.op, square(self.goal.lhs), square(self.goal.rhs))]
        return []

    def _factors(self, formula: Formula) -> dict[Term, pl.Rational]:
        if not isinstance(formula, Rel) or not (poly := self.root.gap(formula)):
            return {}
        return {base: power for base, power in self.root.factored(poly)[1] if power > 0}

    def is_half(self, setting: Setting, step: Formula) -> bool:
        """Whether the step is no more than a part of the goal, such as one side of an absolute value."""
        return linearly(setting, step, [assume(self.goal)]) is not None

    def is_about_a_series(self, step: Formula) -> bool:
        """Whether the step sums or bounds a series of numbers, and the goal is about something else."""
        if has_series(self.goal):
            return is_equation(step) and _has_series_of_numbers(step) and not _has_series_of_numbers(self.goal)
        return has_series(step) and not entries(self.root.full.formula(step))

    def allows_textbook_work(self, step: Formula) -> bool:
        """A step about a series, or an identity between sums, derivatives or functions such as exp."""
        nodes = list(walk(step))
        if not isinstance(step, Rel) or any(isinstance(node, Expect) for node in nodes):
            return False
        summed = any(isinstance(node, Big) and node.op in ("sum", "prod", "integral") for node in nodes)
        special = any(
            isinstance(node, Derivative) or (isinstance(node, Call) and node.function not in PIECEWISE)
            for node in nodes
        )
        return (has_series(step) or (step.op == "=" and (summed or special))) and not self._falls_to_the_engine

    @cached_property
    def _falls_to_the_engine(self) -> bool:
        """Whether the engine's rules reach the goal at once, in which case they are the lemma to be proved."""
        return not isinstance(self.goal, Notion | Tends) and by_the_engine(self.root, self.goal, []) is not None

    def step(self, setting: Setting, step: Formula, lines: Sequence[Line], *, told: bool = False) -> Theorem | None:
        """A step that carries the goal: from the student's lines or hypotheses, or by what its written form shows.

        With `told`, the student has said in words how large some factor is, so a plain bound on it needs no line.
        """
        facts = facts_for(setting, lines, [step])
        if plain := linearly(setting, step):
            if self._skips_the_recurrence(step, plain, facts):
                return None
            if not linearly(self.root, step) or follows_as_written(setting, step, facts):
                return plain
        elif proof := linearly(setting, step, facts):
            return proof
        if not isinstance(step, Rel):
            return self._from_one_line(setting, step, facts) if isinstance(step, Forall) else None
        for form in _forms(setting, step, facts):
            stated = not told and form is not step and self.is_restated_by(step)
            if not self.is_restated_by(form) and (proof := _as_written(setting, form, facts, told, stated)):
                return linearly(setting, step, [proof])
        if plain:
            return _apply(functions.square_roots, setting, step, lines, linearly)
        if proof := self._from_one_line(setting, step, facts):
            return proof
        proof = self._multiple_of_hypothesis(setting, step, facts) or _by_written_weights(setting, step, facts)
        proof = proof or _as_a_written_multiple(setting, step, facts) or self._with_one_more_term(setting, step, lines)
        proof = proof or (None if self.is_restated_by(step) else _term_for_term(setting, step, facts))
        return proof or self._bare_rule(setting, step) or _from_lines(setting, step, lines)

    def _with_one_more_term(self, setting: Setting, step: Rel, lines: Sequence[Line]) -> Theorem | None:
        """The sum at the next index, written as what an induction supposes of it plus its last term."""
        written = [outline(setting, side).keys() for side in (step.lhs, step.rhs)]
        for each in setting.assumed - self.root.assumed if not self.is_restated_by(step) else ():
            if isinstance(each, Rel) and any(isinstance(node, Big) for node in walk(each)):
                sides = (outline(setting, side).keys() for side in (each.lhs, each.rhs))
                if any(side < own for side in sides for own in written):
                    supposed = Line(assume(each), setting.assumed)
                    return _apply(rules.summing_up, setting, step, [*lines, supposed], linearly)
        return None

    def _from_one_line(self, setting: Setting, step: Formula, facts: Sequence[Theorem]) -> Theorem | None:
        """As u = w comes of |u - w| <= c |u - w|: one line has done all that the givens about u and w were for."""
        own = symbol_names(self.goal)
        bounds = [each for each in self.root.known if own.isdisjoint(symbol_names(each.conclusion))]
        if not bounds or len(bounds) == len(self.root.known):
            return None
        spoken = own.union(*(symbol_names(each.conclusion) for each in bounds))
        for fact in facts[::-1][:MAX_FORMS]:
            is_new = not any(restates(setting, fact.conclusion, each.conclusion) for each in self.root.known)
            if is_new and own <= symbol_names(fact.conclusion) <= spoken:
                proof = _entry_by_entry(setting, [*bounds, fact], step)
                if proof and not _engine(setting.work, bounds, step, False):
                    return proof
        return None

    def _skips_the_recurrence(self, step: Formula, proof: Theorem, facts: Sequence[Theorem]) -> bool:
        """With constant coefficients, the goal at the next index is a sum of the hypothesis and a given."""
        recurrences = {each.theorem.conclusion for each in self.root.universals if each.recurring_slots}
        if recurrences.isdisjoint(proof.hypotheses) or proof.hypotheses <= self.root.assumed:
            return False
        own = {entry for entry, _ in entries(step)}
        worked = any(entry in own for fact in facts if relation_of(fact) for entry, _ in entries(fact.conclusion))
        return not worked and self.is_restated_by(step)

    def _bare_rule(self, setting: Setting, step: Rel) -> Theorem | None:
        """A textbook rule in the very form in which it is known, from which the goal is still some algebra away."""
        written = outline(setting, gap(step)[1])
        if self.is_restated_by(step) or len(written) > MAX_RULE_TERMS:
            return None
        own = set(walk(self.goal))
        fresh = any(isinstance(node, Call | Pow) and node not in own for node in walk(step))
        standard = [rules.independence, rules.at_most_certain] * (len(written) < MAX_RULE_TERMS) + [
            functions.tangents
        ] * fresh
        return next(filter(None, (_apply(rule, setting, step, [], linearly) for rule in standard)), None)

    def is_beyond(self, step: Formula) -> bool:
        """Whether a step that carries the goal compares two terms, where the goal has more."""
        sizes = [terms_in(self.root, each) for each in (step, self.goal) if isinstance(each, Rel)]
        return len(sizes) == 2 and sizes[0] == 2 < sizes[1]

    def has_fewer_terms_than(self, step: Formula) -> bool:
        sizes = [terms_in(self.root, each) for each in (self.goal, step) if isinstance(each, Rel)]
        return len(sizes) == 2 and sizes[0] < sizes[1]

    def _is_put_in(self, hypothesis: Formula, step: Rel, facts: Sequence[Theorem]) -> bool:
        """Whether the step shows a side of an inductive hypothesis, or a line has the recurrence that it goes into."""
        if not any(each.sort is Sort.INTEGER for each in variables(self.goal)) or not self.is_carried_by(hypothesis):
            return False
        own, supposed = ({entry for entry, _ in entries(each) if entry.free} for each in (step, hypothesis))
        tied = any(own | supposed <= {entry for entry, _ in entries(fact.conclusion)} for fact in facts)
        poly = self.root.full.poly
        sides = [poly(side) for side in hypothesis.children if isinstance(side, Term)]
        return tied or any(poly(node) in sides for node in walk(step) if isinstance(node, Add))

    def _multiple_of_hypothesis(self, setting: Setting, step: Rel, facts: Sequence[Theorem]) -> Theorem | None:
        """An induction supposes the goal, and a contradiction its denial. Either may be multiplied.

        The goal at the next index may also be written with the hypothesis put in, and not yet tidied.
        """
        own, untidy = self._factors(step), bool(entries(step)) and not self.is_restated_by(step)
        supposed = [
            each
            for each in setting.assumed - self.root.assumed
            if _divides(self._factors(each), own) or (untidy and self._is_put_in(each, step, facts))
        ]
        proof = with_products(setting, step, facts) if supposed else None
        return proof if proof and not proof.hypotheses.isdisjoint(supposed) else None


def has_series(formula: Formula) -> bool:
    return any(isinstance(node, Big) and node.upper is INF for node in walk(formula))


def _has_series_of_numbers(formula: Formula) -> bool:
    return any(isinstance(node, Big) and node.upper is INF and not entries(node) for node in walk(formula))


def _divides(factors: dict[Term, pl.Rational], multiple: dict[Term, pl.Rational]) -> bool:
    return bool(factors) and all(multiple.get(base, 0) >= power for base, power in factors.items())


def _from_lines(setting: Setting, step: Formula, lines: Sequence[Line]) -> Theorem | None:
    """By a rule that fails without the student's lines."""
    for rule in _FROM_LINES if lines else ():
        for finish in (with_products, linearly):
            if (proof := _apply(rule, setting, step, lines, finish)) is None:
                break
            if not _apply(rule, setting, step, [], finish):
                return proof
    return None


def _forms(setting: Setting, step: Rel, facts: Sequence[Theorem]) -> list[Rel]:
    """The step, and the step with its sides or their difference in a form that the student has worked out."""
    equations = [relation for fact in facts if (relation := relation_of(fact)) and relation.op == "="]
    written = list(dict.fromkeys(side for equation in equations for side in (equation.lhs, equation.rhs)))

    def forms_of(term: Term) -> list[Term]:
        return [each for each in written if each is not term and setting.full.poly(each) == setting.full.poly(term)]

    op, difference = gap(step)
    sides = product((step.lhs, *forms_of(step.lhs)), (step.rhs, *forms_of(step.rhs)))
    forms = [Rel(step.op, lhs, rhs) for lhs, rhs in sides]
    for each in written if setting.gap(step) else ():
        ratio = pl.signed_content(setting.full.poly(difference)) / pl.signed_content(setting.full.poly(each))
        if pl.scale(setting.full.poly(each), ratio) == setting.gap(step):
            forms.append(Rel(op, mul(num(ratio), each), ZERO))
    return forms[:1] + forms[:0:-1][:MAX_FORMS]


def _as_written(setting: Setting, step: Rel, facts: Sequence[Theorem], told: bool, stated: bool) -> Theorem | None:
    """A written factorisation or sum of squares, a factor that is written on both sides, or a telescoping sum.

    With `stated`, the step itself is not written, so a line has to give the sign of that factor.
    """
    if step.op in ("=", "!="):
        return by_the_engine(setting, step, []) if shows_how_to_sum(setting, step) else None
    written = outline(setting, gap(step)[1])
    sign_of = _without_factoring(setting, facts)
    if any(map(_is_compound, written)):
        signs = written_signs(setting, step, sign_of)
        if len(signs) >= sum(map(bool, written)) and (proof := linearly(setting, step, products=signs)):
            return proof
    sides = pl.minus(*(as_one_product(setting, side) for side in (step.rhs, step.lhs)))
    for difference in (written, sides if step.op in ("<", "<=") else pl.scale(sides, -1)):
        common = pl.lowest_powers(difference)
        common_signs = factor_signs(setting, common, sign_of)
        if common_signs and (sign := product_of(setting, common_signs)) and (positive := relation_of(sign)):
            turned = setting.gap(positive) != setting.full.poly(pl.monomial_term(common))
            quotient = pl.multiply(difference, {pl.reciprocal(common): -1 if turned else 1})
            rest = Rel(gap(step)[0], pl.to_term(quotient), ZERO)
            shown = linearly(setting, rest, facts) or (
                _plainly(setting, rest) if told and _is_compound(common) else None
            )
            if shown and (not stated or linearly(setting, Rel(">=", gap(positive)[1], ZERO), facts)):
                return linearly(setting, step, products=[[sign, shown]])
    return None


def _hides_factors(setting: Setting, poly: pl.Poly) -> bool:
    return sum(power for base, power in setting.factored(poly)[1] if isinstance(base, Add) and power > 0) > 1


def _plainly(setting: Setting, bound: Rel) -> Theorem | None:
    return None if _hides_factors(setting, setting.gap(bound)) else setting.shows(bound)


def _without_factoring(setting: Setting, facts: Sequence[Theorem]) -> SignOf:
    """A sum that would have to be factored for its sign to show has none, unless the lines give it."""
    sign_of = signs_from(setting, facts)

    def sign(term: Term) -> Theorem | None:
        if not _hides_factors(setting, setting.full.poly(term)):
            return sign_of(term)
        return linearly(setting, Rel(">=", term, ZERO), facts) or linearly(setting, Rel("<=", term, ZERO), facts)

    return sign


def _by_written_weights(setting: Setting, step: Rel, facts: Sequence[Theorem]) -> Theorem | None:
    """Lines times factors that the step shows. A mere product of givens is padding, unless it bounds a bracket."""
    written = outline(setting, gap(step)[1])
    parts = [
        part for each in written for at in range(len(each)) for part in (each[at : at + 1], each[:at] + each[at + 1 :])
    ]
    weights = [signs for part in dict.fromkeys(parts) if (signs := factor_signs(setting, part, setting.sign))]
    brackets = [
        setting.full.poly(base) for each in written if len(each) > 1 for base, _ in each if isinstance(base, Add)
    ]

    def is_earned(line: Rel) -> bool:
        bounded = [side for side in (line.lhs, line.rhs) if len(outline(setting, side)) > 1 and len(side.free) > 1]
        return any(setting.full.poly(side) in brackets for side in bounded) or not _is_padding(setting, line)

    earned = [fact for fact in facts if weights and (relation := relation_of(fact)) and is_earned(relation)]
    return linearly(setting, step, facts, [[*signs, fact] for fact in earned for signs in weights]) if earned else None


def _as_a_written_multiple(setting: Setting, step: Rel, facts: Sequence[Theorem]) -> Theorem | None:
    """A line multiplied through by plain letters of known sign, with nothing multiplied out or cancelled."""
    written = outline(setting, gap(step)[1])
    for fact in facts:
        line = relation_of(fact)
        own = outline(setting, gap(line)[1]) if line else {}
        if len(own) == len(written) > 1:
            factor = pl.merge(pl.lowest_powers(written), pl.reciprocal(pl.lowest_powers(own)))
            signs = None if _is_compound(factor) else factor_signs(setting, factor, setting.sign)
            if signs and (proof := linearly(setting, step, products=[[*signs, fact]])):
                return proof
    return None


def _term_for_term(setting: Setting, step: Rel, facts: Sequence[Theorem]) -> Theorem | None:
    """Each term on the left is compared with the one in its place on the right, by a line or a multiple of one."""
    if not (isinstance(step.lhs, Add) and isinstance(step.rhs, Add) and len(step.lhs.terms) == len(step.rhs.terms)):
        return None
    pairs = (Rel(step.op, *pair) for pair in zip(step.lhs.terms, step.rhs.terms, strict=True))
    shown = [
        linearly(setting, each, facts) or (with_products(setting, each, facts) if facts else None) for each in pairs
    ]
    return linearly(setting, step, list(filter(None, shown))) if all(shown) else None


def _is_padding(setting: Setting, line: Rel) -> bool:
    number, factors = setting.factored(setting.gap(line))
    squared = any(isinstance(base, Add) and power % 2 == 0 and not setting.sign(base) for base, power in factors)
    return not number or (not squared and setting.shows(line) is not None)


def _is_compound(monomial: Monomial) -> bool:
    return any(isinstance(base, Add) or base.children for base, _ in monomial)
