"""Goals that are more than one relation: an equivalence, an existence, and a property such as convexity.

The kernel puts each together. What is asked here is whether the student's own lines did the work.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, permutations

from proofcheck.grading.assess.script.moves import Move, Script, is_range, sides_of_equivalence
from proofcheck.grading.assess.small.forms import restates
from proofcheck.grading.assess.small.lines import Line
from proofcheck.grading.assess.small.setting import Setting
from proofcheck.grading.assess.small.steps import as_a_claim, by_the_engine, small_step
from proofcheck.kernel.definedness import conditions
from proofcheck.kernel.rules.library import definition
from proofcheck.kernel.rules.witnesses import by_witness
from proofcheck.kernel.theorem import RuleError, Theorem, assume, conjoin, discharge, modus_ponens
from proofcheck.prove.shapes import entries
from proofcheck.terms import (
    ALL,
    ZERO,
    Call,
    Derivative,
    Formula,
    Implies,
    Node,
    Notion,
    Rel,
    Relation,
    Sort,
    Sym,
    Tends,
    conjuncts,
    map_children,
    symbol_names,
    walk,
)
from proofcheck.terms.vectors import ShapeError, put_vector

MIN_LINES = 2
"""For one direction of an equivalence. A single line only states it."""


def by_both_directions(
    root: Setting, script: Script, derived: Mapping[Move, Theorem], lines: Sequence[Line]
) -> Theorem | None:
    proofs = []
    for start, end in directions_shown(root, script, derived):
        setting = Setting(root.work, [*root.known, assume(start)])
        if proof := small_step(setting, end, lines) or by_the_engine(setting, end, lines):
            proofs.append(discharge(proof, start))
    return conjoin(*proofs) if len(proofs) == 2 else None


def directions_shown(
    root: Setting, script: Script, derived: Mapping[Move, Theorem]
) -> Iterator[tuple[Formula, Formula]]:
    sides = sides_of_equivalence(script.goal)
    for start, end in (sides, sides[::-1]) if sides else ():
        reached, used = [start], set()
        for formula in reached:
            for move in (move for move in derived if move not in used and move.is_asserted):
                supposed = [each for each in move.hypotheses if not (is_range(each) or root.shows(each))]
                if len(supposed) == 1 and restates(root, supposed[0], formula):
                    used.add(move)
                    reached += filter(None, (move.formula, move.whole))
        if len(used) >= MIN_LINES and any(restates(root, each, end) for each in reached[1:]):
            yield start, end


def by_the_witness(
    root: Setting, script: Script, derived: Mapping[Move, Theorem], lines: Sequence[Line]
) -> Theorem | None:
    """The student's value must be defined, and one of their lines must say that it does what is asked."""
    if not script.witnesses or not all(
        root.shows(each) for value in script.witnesses for each in conditions(value, {})
    ):
        return None
    with suppress(RuleError):
        rules, asked = [], script.goal
        for value in script.witnesses:
            rules.append(by_witness(asked, value))
            assert isinstance(rules[-1].conclusion, Implies)
            asked = rules[-1].conclusion.premise
        parts = conjuncts(asked)
        written = [each for move in derived if move.is_asserted for each in (move.formula, move.whole) if each]
        proofs = [small_step(root, part, lines) for part in parts]
        if all(proofs) and any(_has_the_sides_of(root, each, parts[-1]) for each in written):
            proof = conjoin(*filter(None, proofs))
            for rule in reversed(rules):
                proof = modus_ponens(rule, proof)
            return proof
    return None


def _has_the_sides_of(root: Setting, line: Formula, asked: Formula) -> bool:
    if not isinstance(line, Rel) or not isinstance(asked, Rel):
        return line is asked
    return restates(root, line, asked) or any(side in line.children for side in asked.children if side.children)


def is_a_property(goal: Formula) -> bool:
    return isinstance(goal, Notion | Tends)


def by_a_criterion(
    root: Setting, script: Script, derived: Mapping[Move, Theorem], lines: Sequence[Line]
) -> Theorem | None:
    """A limit must follow from the student's own lines, and a notion needs its definition or its usual test shown."""
    goal = script.goal
    if isinstance(goal, Tends):
        sequences = {entry.name for entry, _ in entries(goal.body)}
        apart = Setting(root.work, [each for each in root.known if sequences.isdisjoint(symbol_names(each.conclusion))])
        facts = [line.closed for line in lines if line.holds_in(root)]
        proof = by_the_engine(Setting(root.work, [*apart.known, *facts]), goal, [], inducting=True)
        return proof if proof and not by_the_engine(apart, goal, []) else None
    if not isinstance(goal, Notion):
        return None
    shown = [each for move in derived if move.is_asserted for each in (move.formula, move.whole) if each]
    tests = (_is_the_second_derivative_test, _is_the_definition)
    if any(test(root, script, goal, each) for each in shown for test in tests):
        return by_the_engine(root, goal, [], inducting=True) or as_a_claim(root.assumed, goal)
    return None


def _is_the_definition(root: Setting, script: Script, goal: Notion, line: Formula) -> bool:
    """In letters of the student's own, which stand for any values."""
    arbitrary, meaning = definition(goal)
    asked = conjuncts(meaning)[-1]
    while isinstance(asked, Implies):
        asked = asked.conclusion
    taken = symbol_names(goal, *script.givens)
    letters = {each.name: each for each in walk(line) if isinstance(each, Sym) and each.name not in taken}
    own = [each for each in letters.values() if each.sort is not Sort.INTEGER and set(each.args) <= {ALL}]
    for values in permutations(own) if len(own) == len(arbitrary) else ():
        with suppress(ShapeError):
            placed = asked
            for variable, value in zip(arbitrary, values, strict=True):
                placed = put_vector(placed, variable, value)
            if restates(root, line, placed) or _regroups(line, placed):
                return True
    return False


def _regroups(one: Formula, other: Formula) -> bool:
    """Whether they differ only in the brackets inside products of matrices."""

    def flat(node: Node) -> Node:
        node = map_children(node, flat)
        if not (isinstance(node, Call) and node.function == "matmul"):
            return node
        parts = (each.args if isinstance(each, Call) and each.function == "matmul" else (each,) for each in node.args)
        return Call("matmul", tuple(chain.from_iterable(parts)))

    return flat(one) is flat(other)


def _is_the_second_derivative_test(root: Setting, script: Script, goal: Notion, line: Formula) -> bool:
    """The sign may be left to words if it is plain to see, and the answer goes on to draw the property."""
    is_drawn = any(move.formula is goal for move in script.moves)
    match line:
        case Rel(op, Derivative(at=Sym(), body=Derivative(body=Sym(name))), bound) if name in symbol_names(goal):
            signs: dict[str, Relation] = {"convex": ">=", "concave": "<="}
            sign = signs.get(goal.phrase)
            is_bounded = sign is not None and (op[0] == sign[0] or (op == "=" and is_drawn))
            return is_bounded and root.shows(Rel(sign or "=", bound, ZERO)) is not None
    return False
