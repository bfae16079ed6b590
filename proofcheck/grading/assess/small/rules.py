"""The standard rules, of which a small step may use one. Each is applied only to terms that were written."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import TypeAlias

from proofcheck.grading.assess.small.forms import outline
from proofcheck.grading.assess.small.functions import increasing_functions, indicators, square_roots, tangents
from proofcheck.grading.assess.small.lines import Line, facts_for
from proofcheck.grading.assess.small.products import with_products
from proofcheck.grading.assess.small.setting import Finish, Setting, linearly, product_of, relation_of
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import gap
from proofcheck.kernel.rules import operators
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.algebra.extremes import attained, entry_bounds, is_extreme
from proofcheck.prove.averages.operators import Expectation, Summation, averages_in, bodies
from proofcheck.prove.averages.pointwise import pointwise
from proofcheck.prove.engine.arithmetic import gather
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.universals import Universal
from proofcheck.prove.probability import expectations
from proofcheck.prove.shapes import coefficient_of, entries, factors, has_operator, leaves, outermost
from proofcheck.terms import (
    ONE,
    ZERO,
    Big,
    Call,
    Div,
    Expect,
    Formula,
    If,
    Independent,
    IndependentFamily,
    Mul,
    Neg,
    Node,
    Pow,
    Rel,
    Size,
    Sort,
    Sym,
    Term,
    add,
    call,
    mul,
    sub,
    substitute,
    symbol_names,
    walk,
)

Rule: TypeAlias = Callable[[Setting, Formula, Sequence[Line], Finish], Theorem | None]


def no_rule(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    return finish(setting, goal, facts_for(setting, lines, [goal]))


def multiplying_lines(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    """From a >= c >= 0 and b >= d >= 0 comes ab >= cd, where the step writes the product of a and b, or of c and d."""
    if not isinstance(goal, Rel) or goal.op in ("=", "!="):
        return None
    written = {each for side in (goal.lhs, goal.rhs) if isinstance(side, Mul) for each in side.children}
    facts = facts_for(setting, lines, [goal]) if written else []
    orders = [
        (fact, *((each.lhs, each.rhs) if each.op in (">", ">=") else (each.rhs, each.lhs)))
        for fact in facts
        if (each := relation_of(fact)) and each.op not in ("=", "!=") and not written.isdisjoint(each.children)
    ]
    for (first, _, lesser), (second, greater, _) in combinations(orders, 2):
        signs = [setting.shows(Rel(">=", each, ZERO)) for each in (greater, lesser)]
        products = [[sign, fact] for sign, fact in zip(signs, (first, second), strict=True) if sign]
        if len(products) == 2 and (proof := linearly(setting, goal, products=products)):
            return proof
    return None


def extremes(*nodes: Node) -> list[Big]:
    parts = dict.fromkeys(part for node in nodes for part in outermost(node))
    return [part for part in parts if isinstance(part, Big) and is_extreme(part)]


def entries_below_maxima(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    """An entry that the step names is at most the maximum. An entry that is only the maximum renamed does not count."""
    chosen = [extreme_of(part) for part in walk(goal) if isinstance(part, Big) and part.op in ("argmax", "argmin")]
    renamed = [substitute(big.body, {big.index: operators.witness(big)}) for big in chosen]
    named = [entry for entry, bound in entries(goal) if entry not in renamed and bound.isdisjoint(entry.free)]
    supposed = [each.conclusion for each in setting.known]
    bounds = [bound for big in extremes(goal, *chosen, *supposed) for bound in entry_bounds(setting, big, named)]
    return finish(setting, goal, [*facts_for(setting, lines, [goal]), *bounds]) if bounds else None


def extreme_of(index: Big) -> Big:
    return operators.over(index, index.body, "max" if index.op == "argmax" else "min")


def taking_maxima(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    """What bounds every entry bounds the maximum, be it a constant or one other maximum."""
    for facts, bounds in _at_witnesses(setting, goal, lines):
        if len(bounds) < 2 or finish(setting, goal, [*facts, *bounds]):
            for chosen in [[bound] for bound in bounds] or [[]]:
                if proof := finish(setting, goal, [*facts, *chosen]):
                    return proof
    return None


def maximum_of_a_sum(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    """The triangle inequality for maxima, of absolute values throughout, or nowhere, or of a sum and its parts."""
    maxima = extremes(setting.full.formula(goal))
    insides = [substitute(each.body, {each.index: maxima[0].index}) for each in maxima]
    splits = any(_same(setting, add(body, body), add(*insides)) for body in insides)
    if len(maxima) < 3 or (len({isinstance(body, Call) for body in insides}) > 1 and not splits):
        return None
    proofs = (linearly(setting, goal, [*facts, *bounds]) for facts, bounds in _at_witnesses(setting, goal, []))
    return next(filter(None, proofs), None)


def _at_witnesses(
    setting: Setting, goal: Formula, lines: Sequence[Line]
) -> Iterator[tuple[list[Theorem], list[Theorem]]]:
    """For each maximum that the goal may bound above: the lines where it is attained, and the others' bounds."""
    normal = setting.full.formula(goal)
    maxima = extremes(normal)
    for big in maxima:
        weight = (
            isinstance(normal, Rel)
            and normal.op != "="
            and pl.as_constant(coefficient_of(setting.gap(normal), big) or {})
        )
        if not (weight and weight > 0) and (reached := attained(setting, big)):
            point = operators.witness(big)
            bounds = (
                setting.detach(operators.extreme_bounds_entries(other, point)) for other in maxima if other is not big
            )
            facts = facts_for(setting, lines, [goal, reached.conclusion])
            if _is_between_bars(big, normal):
                facts = [fact for fact in facts if not _is_between_bars(point, fact.conclusion)]
            yield [reached, *facts], list(filter(None, bounds))


def _is_between_bars(term: Term, formula: Formula) -> bool:
    """Bars around both a maximum and an entry have two signs, so a line about one would settle the other too."""
    bars = (node for node in outermost(formula) if isinstance(node, Call) and node.function == "abs")
    return any(term in walk(each) for each in bars)


def averaging(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    """Sum a line over its index, or take its expectation. An expectation written inside another falls away."""
    facts, lifted = facts_for(setting, lines, [goal]), []
    for average in averages_in(setting, [goal]):
        inside = [Rel("=", body, ZERO) for body in bodies(average, [goal])]
        if isinstance(average, Expectation):
            moving = [*facts_for(setting, lines, inside), *setting.facts]
        else:
            moving = [fact for line in lines for fact in line.at(setting, average.index)]
            moving += [*facts_for(setting, lines, inside), *gather(setting, inside)]
        distinct = {fact.conclusion: fact for fact in moving if relation_of(fact) and average.moves(fact.conclusion)}
        lifted += [average.lift(setting, fact) for fact in distinct.values()]
    statements = [goal, *(fact.conclusion for fact in lifted)]
    if any(isinstance(node, Expect) and node.given for node in walk(*statements)):
        setting = setting.under(rewriters=(_written_tower,))
    elif not lifted:
        return None
    return finish(setting, goal, [*facts, *lifted, *_common_ranges(setting, statements)])


def _written_tower(context: Context, atom: Term) -> Theorem | None:
    """E[K E[X | G]] is E[K X]. The other direction would find the conditioning that the student has to find."""
    if isinstance(atom, Expect) and any(isinstance(leaf, Expect) for leaf in leaves(atom.body)):
        equation = expectations.iterated(context, atom)
        if equation and isinstance(equation.conclusion, Rel) and len(equation.conclusion.rhs.key) < len(atom.key):
            return equation
    return None


def substituting(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    """Put one side of a known equation for the other, inside a sum, an expectation or a function."""
    leaves_of_goal = leaves(setting.full.formula(goal))
    inner = {_kind(part) for leaf in leaves_of_goal if not isinstance(leaf, Sym) for part in walk(*leaf.children)}

    def applies(theorem: Theorem) -> bool:
        equations = (node for node in walk(theorem.conclusion) if isinstance(node, Rel) and node.op == "=")
        return any(_kind(leaf) in inner for equation in equations for leaf in leaves(equation))

    facts = facts_for(setting, lines, [goal]) if inner else []
    general = (line.universal.theorem for line in lines if line.universal and line.holds_in(setting))
    equations = [each for each in (*facts, *general) if applies(each) and not _is_identity(setting, each)]
    strategy = replace(setting.strategy, rewriters=(_written_tower,), uses_equations=True)
    proof = None
    if any(map(applies, setting.known)):
        proof = finish(setting.under(rewriters=strategy.rewriters, uses_equations=True), goal, facts)
    if equations and not proof:
        proof = finish(Setting(setting.work, [*setting.known, *equations], strategy), goal, facts)
    return proof


def _kind(node: Node) -> tuple[object, ...]:
    """Equal for an atom and its instances. An index is no atom to put anything for."""
    names = frozenset(part.name for part in walk(node) if isinstance(part, Sym) and part.sort is not Sort.INTEGER)
    return (type(node), names) if names and not isinstance(node, Pow) else (node,)


def _is_identity(setting: Setting, theorem: Theorem) -> bool:
    body = Universal(theorem).body
    return not isinstance(body, Rel) or body.op != "=" or not setting.gap(body)


def independence(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    stated = walk(*(theorem.conclusion for theorem in setting.known))
    if not any(isinstance(node, Independent | IndependentFamily) for node in stated):
        return None
    rewriters = (expectations.independent_parts, expectations.first_member)
    setting = setting.under(rewriters=rewriters, uses_equations=True)
    return finish(setting, goal, facts_for(setting, lines, [goal]))


def term_by_term(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    """Sums or expectations compare because what is inside them does, by a step with no sum of its own."""

    def inside(_: Context, subgoal: Formula, depth: int) -> Theorem | None:
        rules = (
            no_rule,
            entries_below_maxima,
            triangle_inequality,
            tangents,
            indicators,
            *([term_by_term] if depth else []),
        )
        return next(filter(None, (rule(setting, subgoal, lines, with_products) for rule in rules)), None)

    if not isinstance(goal, Rel) or goal.op == "!=" or not averages_in(setting, [setting.full.formula(goal)]):
        return None
    # As written first: normal forms may number the terms of two sums differently.
    written = outline(setting, gap(goal)[1])
    for average in averages_in(setting, pl.atoms(written)):
        parts = [
            mul(pl.to_term({pl.merge(monomial, ((base, -1),)): number}), body)
            for monomial, number in written.items()
            for base, power in monomial
            if power == 1 and (body := average.body(base)) is not None
        ]
        each = Rel("=" if goal.op == "=" else ">=", add(*parts), ZERO)
        if len(parts) == len(written) and (proof := inside(setting, each, 0)):
            return linearly(setting, goal, [average.lift(setting, proof)])
    own = Setting(setting.work, setting.known, replace(setting.strategy, tactics=(inside,)))
    return pointwise(own, goal, 1)


def weighted_mean(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    """A sum of entries, with weights that are not negative, is at most the largest times the total weight."""
    lemmas = []
    sums = [each for each in averages_in(setting, [goal]) if isinstance(each, Summation)]
    for big, average in product(extremes(goal), sums):
        for body in bodies(average, [goal]):
            own = symbol_names(big.body)
            weight = mul(*(each for each in factors(body) if own.isdisjoint(symbol_names(each))))
            bound = setting.detach(operators.extreme_bounds_entries(big, average.index))
            sign = setting.shows(Rel(">=", weight, ZERO)) if average.index in weight.free else None
            if bound and sign and (weighted := product_of(setting, [sign, bound])):
                lemmas.append(average.lift(setting, weighted))
    if not lemmas:
        return None
    summed = setting.under(uses_equations=True)
    return finish(summed, goal, [*facts_for(summed, lines, [goal]), *lemmas])


def triangle_inequality(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    """The absolute value of a sum or an expectation is at most that of the absolute values."""
    lemmas = []
    for size in (node for node in outermost(goal) if isinstance(node, Call) and node.function == "abs"):
        averaged = averages_in(setting, [size])
        for average, body in ((each, body) for each in averaged for body in bodies(each, [size])):
            for signed in (body, Neg(body)):
                bound = Rel("<=", signed, call("abs", body))
                if proof := with_products(setting, bound, []):
                    lemmas.append(average.lift(setting, proof))
    return finish(setting, goal, [*facts_for(setting, lines, [goal]), *lemmas]) if lemmas else None


def at_most_certain(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    """A probability is at most 1."""
    lemmas = [
        average.lift(setting, proof)
        for average in averages_in(setting, [goal])
        for body in bodies(average, [goal])
        if isinstance(average, Expectation) and isinstance(body, If)
        if (proof := indicators(setting, Rel("<=", body, ONE), [], linearly))
    ]
    return finish(setting, goal, [*facts_for(setting, lines, [goal]), *lemmas]) if lemmas else None


def summing_up(setting: Setting, goal: Formula, lines: Sequence[Line], finish: Finish) -> Theorem | None:
    """Split a sum where another ends, which also telescopes; or put a geometric sum in closed form."""
    facts = facts_for(setting, lines, [goal])
    statements = [goal, *(fact.conclusion for fact in facts if has_operator(fact.conclusion))]
    lemmas = [*_common_ranges(setting, statements), *_geometric_sums(setting, statements)]
    return finish(setting, goal, [*facts, *lemmas]) if lemmas else None


def _sums(setting: Setting, statements: Sequence[Formula]) -> list[Big]:
    found = dict.fromkeys(leaf for statement in statements for leaf in leaves(setting.full.formula(statement)))
    ranged = (leaf for leaf in found if isinstance(leaf, Big) and leaf.op in ("sum", "prod"))
    return [big for big in ranged if is_finite(big) and not isinstance(big.upper, Size)]


def _common_ranges(setting: Setting, statements: Sequence[Formula]) -> Iterator[Theorem]:
    """Two sums of one body, each as a part of the sum over both their ranges."""
    for one, other in combinations(_sums(setting, statements), 2):
        if one.op != other.op or not _same(setting, one.body, substitute(other.body, {other.index: one.index})):
            continue
        lower = one.lower if setting.shows(Rel("<=", one.lower, other.lower)) else other.lower
        upper = one.upper if setting.shows(Rel(">=", one.upper, other.upper)) else other.upper
        for big in (one, other):
            cuts = ((lower, upper, big.upper), (lower, big.upper, sub(big.lower, ONE)))
            for start, end, last in cuts:
                yield operators.split_range(Big(one.op, one.index, start, end, one.body), last)


def _same(setting: Setting, first: Term, second: Term) -> bool:
    return not setting.full.poly(sub(first, second))


def _geometric_sums(setting: Setting, statements: Sequence[Formula]) -> Iterator[Theorem]:
    for big in _sums(setting, statements):
        ratio = setting.full.term(Div(substitute(big.body, {big.index: add(big.index, ONE)}), big.body))
        if big.op == "sum" and big.index not in ratio.free and setting.shows(Rel("!=", ratio, ONE)):
            equation = setting.detach(operators.telescope(operators.over(big, Div(big.body, sub(ratio, ONE)))))
            if equation and isinstance(equation.conclusion, Rel):
                yield setting.full.combine(Rel("=", big, equation.conclusion.rhs), [[equation]])


RULES: tuple[Rule, ...] = (
    no_rule,
    entries_below_maxima,
    taking_maxima,
    maximum_of_a_sum,
    independence,
    averaging,
    summing_up,
    substituting,
    triangle_inequality,
    term_by_term,
    weighted_mean,
    square_roots,
    increasing_functions,
    tangents,
    indicators,
    at_most_certain,
    multiplying_lines,
)
"""Independence comes before the other rules for expectations, so that a step which leans on it is seen to."""
