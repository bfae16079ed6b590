"""The tactic: a goal becomes one about plain numbers, which the moves then take apart."""

from collections.abc import Sequence
from contextlib import suppress
from typing import cast

from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import gap, is_about_infinity
from proofcheck.kernel.rules.real_functions import at_each_outcome
from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.kernel.theorem import Theorem, assume, discharge, modus_ponens
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, by_arithmetic, gather
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.work import OutOfWork
from proofcheck.prove.sampling.floats import FUNCTIONS
from proofcheck.prove.scalar import algebra, bounds, calculus, cases, intervals
from proofcheck.prove.scalar.forms import functions, high_powers, polynomial_of
from proofcheck.prove.scalar.goal import Goal, Move, Search
from proofcheck.prove.scalar.region import Region
from proofcheck.prove.shapes import has_operator, is_call, is_function, is_too_hard, leaves, outermost
from proofcheck.terms import (
    ZERO,
    Add,
    And,
    Call,
    Const,
    Div,
    Formula,
    If,
    Mul,
    Neg,
    Not,
    Num,
    Or,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    add,
    map_children,
    mul,
    num,
    variables,
    walk,
)
from proofcheck.terms.traverse import N

MAX_SUBGOALS = 80
MAX_ATOMS_BESIDE_NORMS = 7
"""A subgoal with more is mostly the inner products that its norms were multiplied out into."""
MAX_SIDE_WORK = 1_500
"""For a goal about events or norms, which other tactics are more likely to prove."""
MAX_VARIABLES = 11
"""With more, few samples meet the facts and z3 is slow."""
LOOKED_INTO = (*(name for name in FUNCTIONS if name not in ("floor", "ceil")), "binom")
"""A rounded number is better seen as an integer variable that lies between two bounds."""


def _ordering(move: Move) -> Move:
    return lambda goal: move(goal) if goal.op in (">", ">=") else None


def _balls_in(*dimensions: int) -> Move:
    return lambda goal: intervals.by_balls(goal) if len(goal.variables) in dimensions else None


CLOSING_MOVES: tuple[Move, ...] = (_balls_in(0), algebra.by_arithmetic)
REDUCING_MOVES: tuple[Move, ...] = (
    cases.by_splitting,
    cases.by_relation,
    *map(
        _ordering,
        (
            algebra.by_factors,
            algebra.by_logarithms,
            bounds.by_a_bound,
            _balls_in(1),
            algebra.by_monotonicity,
            calculus.by_derivative,
            calculus.from_infinity,
            algebra.by_logarithms_where_positive,
            intervals.by_cutting,
            _balls_in(2, 3),
            cases.by_least_value,
        ),
    ),
)


class _Numbers:
    """A plain variable for each entry, sum, expectation or random quantity."""

    def __init__(self) -> None:
        self.names: dict[Term, Sym] = {}

    def plain(self, node: N) -> N:
        if isinstance(node, Num | Const) or (isinstance(node, Sym) and not node.args and not node.random):
            return node
        known = isinstance(node, Add | Neg | Mul | Div | Pow | If | Formula) or is_call(node, *LOOKED_INTO)
        if known or not isinstance(node, Term):
            return map_children(node, self.plain)
        sort = Sort.INTEGER if is_integer(node) else Sort.REAL
        return cast(N, self.names.setdefault(node, Sym(f"\\upsilon_{{{len(self.names) + 1}}}", (), sort)))


def _is_plain_logic(formula: Formula) -> bool:
    if isinstance(formula, And | Or):
        return all(map(_is_plain_logic, formula.parts))
    return isinstance(formula, Rel) and not is_about_infinity(formula)


def _facts(context: Context, term: Term, extra: list[Theorem], numbers: _Numbers) -> list[Theorem]:
    """What is known of the numbers in the term, apart from what a region works out for itself."""
    inside = [*variables(numbers.plain(term)), *numbers.names]
    found = gather(context, [Rel("=", each, ZERO) for each in (term, *inside)], extra, rounds=2)
    atoms = {leaf for fact in found for leaf in leaves(fact.conclusion) if isinstance(leaf, Call | Pow | Const)}
    atoms = {atom for atom in atoms if not isinstance(atom, Call) or atom.function in LOOKED_INTO}
    own = {lemma.conclusion for atom in atoms for lemma in context.lemmas_about(atom)}
    own.difference_update(fact.conclusion for fact in context.facts)
    kept = [fact for fact in found if fact.conclusion not in own and _is_plain_logic(fact.conclusion)]
    return [*kept, *(side for fact in kept for side in _two_sides(context, fact))]


def _two_sides(context: Context, fact: Theorem) -> list[Theorem]:
    """|u| <= c as -c <= u <= c, which gives a variable ends."""
    relation = fact.conclusion
    if (
        not isinstance(relation, Rel)
        or relation.op not in (">", ">=")
        or len(atoms := pl.atoms(polynomial_of(relation.lhs))) != 1
    ):
        return []
    poly, size = polynomial_of(relation.lhs), atoms[0]
    slope = poly.pop(((size, 1),), 0)
    if not isinstance(size, Call) or size.function != "abs" or slope >= 0 or pl.as_constant(poly) is None:
        return []
    sides = (Rel(relation.op, add(pl.to_term(poly), mul(num(sign * slope), *size.args)), ZERO) for sign in (1, -1))
    both = context.work.ask(And(tuple(sides)), [fact], Method.LINEAR, QUICK_LIMIT).theorem
    return context.normalised(both) if both else []


def _nearest(goal: Rel, facts: dict[Formula, Theorem]) -> dict[Formula, Theorem]:
    """Facts that bring few new variables come first, and are taken while there is room for those."""
    known, left = goal.free, list(facts)
    while left:
        best = min(left, key=lambda fact: (fact.free.isdisjoint(known), len(fact.free - known), not functions(fact)))
        if len(known | best.free) > MAX_VARIABLES:
            break
        known |= best.free
        left.remove(best)
    return {plain: fact for plain, fact in facts.items() if plain not in left}


def _as_written(context: Context, written: Term, normal: Term) -> Term:
    """The author's grouping, which often has the simpler derivative, if it is in the same variables."""
    plain = _Numbers().plain(written) is written and written.free == normal.free
    return written if plain and not any(is_call(node, "binom") for node in walk(written)) else normal


def _written(context: Context, goal: Rel, numbers: _Numbers) -> tuple[Term, ...]:
    calls = (
        node for node in outermost(goal) if isinstance(node, Term) and (is_function(node) or is_call(node, "binom"))
    )
    return tuple(dict.fromkeys(numbers.plain(map_children(node, context.full.term)) for node in calls))


def _needs_analysis(goal: Rel, normal: Formula, facts: Sequence[Formula]) -> bool:
    """A high power counts only as it was written: one that multiplying out made belongs to a plain polynomial."""
    rounded = [leaf.children[0] for leaf in leaves(normal) if is_call(leaf, "floor", "ceil")]
    atoms = (leaf for node in (normal, *rounded, *facts) for leaf in leaves(node))
    return any(is_function(atom) or isinstance(atom, Const) or is_call(atom, "binom") for atom in atoms) or any(
        high_powers(each) or is_too_hard(each) for each in (goal, *facts)
    )


def by_analysis(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if isinstance(goal, Not) and isinstance(normal := context.full.formula(goal), Rel):
        proof = by_analysis(context, normal, depth)
        return proof and context.full.conclude(goal, proof)
    if not isinstance(goal, Rel) or is_about_infinity(goal):
        return None
    guessed = has_operator(goal) or (not depth and len(context.aims) > 1)
    lengths = any(is_call(node, "sqrt") and has_operator(node) for node in outermost(goal))
    if lengths and depth < context.strategy.depth and len(pl.atoms(context.gap(goal))) > MAX_ATOMS_BESIDE_NORMS:
        return None
    if not (lengths or (guessed and any(isinstance(node, If) for node in walk(goal)))):
        return from_lemmas(context, goal, [])
    with suppress(OutOfWork), context.work.at_most(MAX_SIDE_WORK):
        return from_lemmas(context, goal, [])
    return None


def from_lemmas(context: Context, goal: Rel, lemmas: Sequence[Theorem]) -> Theorem | None:
    """The goal from what is known and the lemmas, which need not be in normal form."""
    normal = context.full.formula(goal)
    extra = [part for lemma in lemmas for part in context.normalised(lemma)]
    tied = [fact for fact in (*context.facts, *extra) if fact.conclusion.free & normal.free]
    needed = _needs_analysis(goal, normal, [fact.conclusion for fact in tied])
    return _searched(context, goal, [*extra, *tied]) if needed else None


def by_analysis_of_roots(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """A last try at a claim with roots on which z3 stalled: its derivative may have fewer."""
    if depth < context.strategy.depth or not isinstance(goal, Rel) or is_about_infinity(goal) or has_operator(goal):
        return None
    rooted = any(base.free and power.denominator > 1 for monomial in context.gap(goal) for base, power in monomial)
    return (
        _searched(context, goal, []) if rooted and not _needs_analysis(goal, context.full.formula(goal), []) else None
    )


def _searched(context: Context, goal: Rel, extra: list[Theorem]) -> Theorem | None:
    if is_matrix(goal.lhs):
        return None
    term, numbers = pl.to_term(context.gap(goal)), _Numbers()
    facts = _facts(context, term, extra, numbers)
    relation = Rel(gap(goal)[0], numbers.plain(_as_written(context, gap(goal)[1], term)), ZERO)
    stated = _nearest(relation, {numbers.plain(fact.conclusion): fact for fact in facts})
    names = variables(relation, *stated)
    if len(names) > MAX_VARIABLES:
        return None
    region = Region(
        context.work, [fact if plain is fact.conclusion else assume(plain) for plain, fact in stated.items()], names
    )
    region.sample()
    if region.points.refutes(relation):
        return None
    search = Search(CLOSING_MOVES, REDUCING_MOVES, _written(context, goal, numbers), MAX_SUBGOALS)
    proof = Goal(search, region.renewed() if numbers.names else region, relation).prove()
    if proof and numbers.names:
        assumed = [
            plain for plain, fact in stated.items() if plain is not fact.conclusion and plain in proof.hypotheses
        ]
        for plain in reversed(assumed):
            proof = discharge(proof, plain)
        proof = at_each_outcome(proof, {name: value for value, name in numbers.names.items()})
        for plain in assumed:
            proof = modus_ponens(proof, stated[plain])
    return proof and _concluded(context, goal, proof)


def _concluded(context: Context, goal: Rel, proof: Theorem) -> Theorem | None:
    if goal.op == "!=":
        return by_arithmetic(context, goal, [proof])
    return context.full.combine(goal, [[proof]])
