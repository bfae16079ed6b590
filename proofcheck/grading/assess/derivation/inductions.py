"""Closing an induction that a student has written out, and allowing for a recurrence that they only unroll."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

from proofcheck.grading.assess.script.moves import (
    CLOSABLE,
    Move,
    Script,
    Supposition,
    in_the_index_of,
    indices_of,
    is_about_indices,
    is_range,
    sides_of,
)
from proofcheck.grading.assess.small.forms import outline, restates
from proofcheck.grading.assess.small.lines import Line, facts_for
from proofcheck.grading.assess.small.rules import summing_up
from proofcheck.grading.assess.small.setting import Setting, linearly
from proofcheck.grading.assess.small.steps import by_the_engine, small_step
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import Theorem, assume, generalise, induction, instantiate, separate
from proofcheck.prove.shapes import entries
from proofcheck.reading.outline import Remark, RemarkKind, Role, ScopeKind, Statement, Weight
from proofcheck.terms import (
    ALL,
    INF,
    ONE,
    TWO,
    ZERO,
    And,
    Big,
    Forall,
    Formula,
    Mul,
    Node,
    Notation,
    Num,
    Rel,
    Sym,
    Term,
    add,
    num,
    sub,
    substitute,
    symbol_names,
    walk,
)

_Stepper: TypeAlias = Callable[[Setting, Formula, Sequence[Line]], Theorem | None]


def written_hypotheses(script: Script) -> list[Formula]:
    """What is supposed of one value of an index, whatever the words around it."""

    def found() -> Iterator[Formula]:
        for supposition in script.suppositions:
            formula, scope = supposition.formula, supposition.statement.scope
            kind = scope.parent.kind if scope.kind is ScopeKind.SUPPOSITION and scope.parent else scope.kind
            meant = kind is ScopeKind.INDUCTION or (kind not in CLOSABLE and len(symbol_names(formula)) > 1)
            meant = meant or (kind not in CLOSABLE and (script.unrolls or script.says(RemarkKind.BASE)))
            if meant and isinstance(formula, Rel) and indices_of(formula) and not is_about_indices(formula):
                yield formula

    return list(dict.fromkeys(found()))


def claims_to_induct_on(script: Script, written: Sequence[Formula]) -> list[Formula]:
    """What a step may lean on, wherever its words leave off: the last hypothesis or claim announced, and the goal."""
    said = ScopeKind.INDUCTION in script.scopes or "induction-hypothesis" in script.rules
    has_a_base = _claims_a_base_case(script) or any(_first_indices(script)) or _writes_a_first_case(script)
    if not (said or (indices_of(script.goal) and has_a_base)):
        return []
    announced = [move.formula for move in script.moves if move.statement.role is Role.GOAL]
    meant = [each for each in (script.goal, *announced) if indices_of(each)]
    meant = [each for each in meant if not _is_a_step_ahead(each)] or meant
    return [each for each in dict.fromkeys((*written[-1:], script.goal, *meant[-1:])) if len(indices_of(each)) == 1]


def _writes_a_first_case(script: Script) -> bool:
    cases = {substitute(script.goal, {index: at}) for index in indices_of(script.goal) for at in (ZERO, ONE)}
    return any(move.formula in cases for move in script.moves)


def hypotheses_for(step: Formula, claim: Formula, order: int) -> Iterator[tuple[Formula, ...]]:
    """The claim at the indices that come before the step's, which may be called k + 1 or k, or k + 2."""
    (own,) = indices_of(claim)
    for index in indices_of(step)[:1] or [own]:
        for last in (0, -1, 1)[: order + 1]:
            points = (_shifted(index, last - back) for back in range(order))
            yield tuple(substitute(claim, {own: point}) for point in points)


def _shifted(index: Term, by: int) -> Term:
    return index if by == 0 else add(index, num(by)) if by > 0 else sub(index, num(-by))


def order_of(root: Setting) -> int:
    """How many earlier values the step needs: 2 if a given ties three entries of one sequence, as Fibonacci's does."""
    for given in (each for each in root.universals if each.recurring_slots):
        names = [entry.name for entry in {entry for entry, _ in entries(given.body) if entry.free}]
        if any(names.count(name) > 2 for name in names):
            return 2
    return 1


def is_the_goal(root: Setting, claim: Formula, goal: Formula) -> bool:
    """But for its letter, and for how its sum is written. Two true equations with one side in common are one."""
    own = in_the_index_of(goal, claim)
    if not isinstance(own, Rel) or not isinstance(goal, Rel) or own.op != goal.op:
        return False
    pairs = ((own.lhs, goal.lhs, own.rhs, goal.rhs), (own.rhs, goal.rhs, own.lhs, goal.lhs))
    return restates(root, own, goal) or any(
        one.free and not root.full.poly(sub(one, other)) and _has_a_sum(total) and _has_a_sum(whole)
        for one, other, total, whole in pairs
    )


def _has_a_sum(node: Node) -> bool:
    return any(isinstance(each, Big) and each.op in ("sum", "prod") and is_finite(each) for each in walk(node))


def empty_start(root: Setting, goal: Formula) -> Formula | None:
    """The condition n >= 1, if the goal at n = 0 is about a sum of no terms. An induction may then start at 1."""
    for big in (each for each in walk(goal) if isinstance(each, Big) and each.op in ("sum", "prod")):
        if big.upper in indices_of(goal) and big.lower is ONE and root.shows(Rel(">=", big.upper, ZERO)):
            return Rel(">=", big.upper, ONE)
    return None


def _is_a_step_ahead(formula: Formula) -> bool:
    """As "we want a_{k+1} <= ..." is: the aim of the inductive step, and not its hypothesis."""
    reached = {entry.args for entry, _ in entries(formula)} | {
        (each.upper,) for each in walk(formula) if isinstance(each, Big)
    }
    return any((add(index, ONE),) in reached for index in indices_of(formula))


def closed(
    root: Setting, hypothesis: Formula, lines: Sequence[Line], written: Sequence[Formula], script: Script
) -> Theorem | None:
    """The step must be the student's own lines added up. The base case must be small, and at least mentioned."""
    if not _brings_in_the_recurrence(root, hypothesis, written):
        return None
    limits = [node for given in script.givens if is_range(given) for node in walk(given) if isinstance(node, Num)]
    chosen = list(_first_indices(script))
    usual = list(dict.fromkeys((ZERO, ONE, TWO, *limits)))
    dotted = any(has_dots(move.statement.formula) for move in script.moves if move.formula in written)
    used = (line.theorem for line in lines if hypothesis in line.theorem.hypotheses)
    splits = dotted or any(set(each.conclusion.children).isdisjoint(hypothesis.children) for each in used)
    sides = [side for move in script.moves if move.statement.role is Role.CLAIM for side in sides_of(move.formula)]
    step_by = partial(_with_the_last_term, sides) if splits else _added_up
    for index in indices_of(hypothesis):
        shown = [at for at in usual if any(_same(root, each, substitute(hypothesis, {index: at})) for each in written)]
        # A hypothesis about k - 1 starts one later than the claim does.
        shifted = [num(each.value + 1) for each in chosen] if _looks_back(hypothesis, index) else []
        mentioned = _claims_a_base_case(script) or script.sequences
        for start in dict.fromkeys((*chosen, *shifted, *shown)) or (usual if mentioned else ()):
            if proof := _induction(root, hypothesis, index, start, lines, step_by):
                return proof
            both = {start, num(start.value + 1)} <= {*chosen, *shown}
            if both and order_of(root) == 2 and (proof := _two_at_a_time(root, hypothesis, index, start, lines)):
                return proof
    return None


def _is_disclaimed(said: Statement | Remark, script: Script) -> bool:
    """Whether words in its sentence, or under its "Base case", may say that the case is left out."""
    beside = (
        each
        for each in script.remarks
        if each.sentence == said.sentence or ScopeKind.BASE is each.scope.kind is said.scope.kind
    )
    return any(each.kind is RemarkKind.UNREAD and each.weight > Weight.SUPPOSING for each in beside)


def _first_indices(script: Script) -> Iterator[Num]:
    """The 0 of "for k = 0 this is clear"."""
    mentioned = (move for move in script.moves if move.statement.role is Role.MENTION)
    said: list[Move | Supposition] = [*script.suppositions, *mentioned]
    for each in said:
        match each.statement.formula if isinstance(each, Move) else each.formula:
            case Rel("=", _, Num() as start) as formula if is_about_indices(formula):
                yield from [] if _is_disclaimed(each.statement, script) else [start]


def mentions_a_base_case(script: Script) -> bool:
    """By any formula that is at one index, or by any unread words, unless the claim is supposed for every index."""
    formulas = [each.formula for each in script.moves] + [each.formula for each in script.suppositions]
    is_written = any(not (indices_of(each) or isinstance(each, Forall) or each in script.givens) for each in formulas)
    may_be_said = script.says(RemarkKind.UNREAD) and not any(each.statement.bound for each in script.suppositions)
    return is_written or may_be_said or _claims_a_base_case(script) or any(_first_indices(script))


def _claims_a_base_case(script: Script) -> bool:
    said = [each for each in script.remarks if each.kind is RemarkKind.BASE or each.scope.kind is ScopeKind.BASE]
    if said:
        return not all(_is_disclaimed(each, script) for each in said)
    return ScopeKind.BASE in script.scopes


def _brings_in_the_recurrence(root: Setting, hypothesis: Formula, written: Sequence[Formula]) -> bool:
    """By another entry, or by one of its sides. With constant coefficients the checker would add it in unasked."""
    recurrences = [given for given in root.universals if given.recurring_slots]
    sequences = {name for given in recurrences for name, _ in given.recurring_slots}
    supposed = {entry for entry, _ in entries(hypothesis) if entry.name in sequences}
    reached = {entry for each in written for entry, _ in entries(each) if entry.name in sequences}
    if not supposed or any(not isinstance(at, Num) for entry in reached - supposed for at in entry.args):
        return True
    instances = (
        substitute(given.body, {given.variables[0]: at}) for given in recurrences for at in indices_of(hypothesis)
    )
    stated, own = (
        [root.full.poly(side) for each in group if isinstance(each, Rel) for side in (each.lhs, each.rhs)]
        for group in (instances, written)
    )
    return any(side in own for side in stated)


def _looks_back(hypothesis: Formula, index: Sym) -> bool:
    return sub(index, ONE) in walk(hypothesis)


def _same(root: Setting, one: Formula, other: Formula) -> bool:
    first, second = (
        {root.bare.term(at) for entry, _ in entries(each) for at in entry.args if at is not ALL and not at.free}
        for each in (one, other)
    )
    alike = (
        symbol_names(one) == symbol_names(other)
        and first == second
        and root.full.formula(one) is root.full.formula(other)
    )
    return alike or restates(root, one, other)


def _added_up(setting: Setting, step: Formula, lines: Sequence[Line]) -> Theorem | None:
    return linearly(setting, step, facts_for(setting, lines, [step, setting.known[-1].conclusion]))


def _at_the_step(setting: Setting, index: Sym, lines: Sequence[Line]) -> list[Line]:
    """The student's letter may stand for the index of the hypothesis, or for the next one."""
    points = (index, add(index, ONE))
    facts = (fact for line in lines for point in points for fact in line.at(setting, point))
    return [*lines, *(Line(fact, fact.hypotheses) for fact in facts)]


def has_dots(formula: Formula | None) -> bool:
    return formula is not None and any(isinstance(node, Notation) and node.kind == "dots" for node in walk(formula))


def _with_the_last_term(
    sides: Sequence[Term], setting: Setting, step: Formula, lines: Sequence[Line]
) -> Theorem | None:
    """Dots, or a term added to the hypothesis, show the sum split. The other side must be among the written `sides`."""
    ends = [outline(setting, side) for side in sides_of(step)]
    written = any(outline(setting, in_the_index_of(step, side)) in ends for side in sides)
    return _added_up(setting, step, lines) or (summing_up(setting, step, lines, linearly) if written else None)


def _two_at_a_time(root: Setting, claim: Formula, index: Sym, start: Term, lines: Sequence[Line]) -> Theorem | None:
    """By induction on the claim at an index and at the next."""

    def step_by(setting: Setting, step: Formula, lines: Sequence[Line]) -> Theorem | None:
        return setting.introduce(step, lambda part: _added_up(setting, part, lines))

    both = And((claim, substitute(claim, {index: add(index, ONE)})))
    if (proof := _induction(root, both, index, start, lines, step_by)) is None:
        return None
    own = root.fresh_index(start, INF, both)
    instance = root.detach(instantiate(proof, own))
    return instance and generalise(separate(instance)[0], own, start, INF)


def _induction(
    setting: Setting, formula: Formula, index: Sym, start: Term, lines: Sequence[Line], step_by: _Stepper
) -> Theorem | None:
    own = setting.fresh_index(start, INF, formula)
    statement = Forall(own, start, INF, substitute(formula, {index: own}))
    first, following = (substitute(statement.body, {own: at}) for at in (start, add(own, ONE)))
    base = small_step(setting, first, lines)
    inside = Setting(setting.work, [*setting.known, assume(statement.body)])
    step = base and (step_by(inside, following, lines) or step_by(inside, following, _at_the_step(inside, own, lines)))
    return base and step and induction(statement, base, step)


def shows_unrolling(root: Setting, formula: Formula, earlier: Sequence[Formula]) -> bool:
    """Whether the formula is about a recurrence, and shows the finite sum that comes of it or follows a first step."""
    sequences = {name for given in root.universals for name, _ in given.recurring_slots} & symbol_names(formula)

    def is_first_step(line: Formula) -> bool:
        instances = (
            substitute(given.body, {given.variables[0]: at}) for given in root.universals for at in indices_of(line)
        )
        ties_two = sum(entry.name in sequences for entry, _ in entries(line)) > 1
        return ties_two and not any(restates(root, line, instance) for instance in instances)

    return bool(sequences) and (_has_a_sum(formula) or any(map(is_first_step, earlier)))


def unrolls_a_contraction(move: Move, derived: Iterable[Move], script: Script) -> bool:
    """As u_n <= 2^n u_0 does after u_{n+1} <= 2 u_n. It may be the goal in disguise, but finding u was the work."""
    written = move.statement.formula
    if not isinstance(written, Rel) or len(indices := indices_of(written)) != 1:
        return False
    term = written.lhs
    if isinstance(term, Sym) and term.name in symbol_names(script.goal, *script.givens):
        return False
    start, following = (substitute(term, {indices[0]: at}) for at in (ZERO, add(indices[0], ONE)))
    return _bounds_by_a_multiple(move.statement, term, start) and any(
        _bounds_by_a_multiple(each.statement, following, term) for each in derived
    )


def _bounds_by_a_multiple(last: Statement, term: Term, factor: Term) -> bool:
    """Whether a chain, as written, leads from the term to a multiple of the factor."""
    match last.chain[0].formula, last.formula:
        case Rel(_, start, _), Rel(_, _, bound) if start is term and term is not factor:
            return factor in (bound.children if isinstance(bound, Mul) else (bound,))
    return False


def unrolled(setting: Setting, formula: Formula, lines: Sequence[Line]) -> Theorem | None:
    """Without a sum, an induction from 0 with a small step is nearly always enough, and is far quicker."""
    summed = any(isinstance(node, Big) for node in walk(formula))
    for index in () if summed else indices_of(formula)[:1]:
        general = _induction(setting, formula, index, ZERO, lines, small_step)
        if general and (proof := setting.detach(instantiate(general, index))):
            return proof
    return by_the_engine(setting, formula, [], inducting=True)
