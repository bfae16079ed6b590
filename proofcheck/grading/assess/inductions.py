"""Closing an induction that a student has written out, and allowing for a recurrence that they only unroll."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from proofcheck.grading.assess.moves import (
    CLOSABLE,
    Move,
    Script,
    Supposition,
    in_the_index_of,
    indices_of,
    is_about_indices,
    is_range,
)
from proofcheck.grading.assess.small.forms import outline, restates
from proofcheck.grading.assess.small.lines import Line, facts_for
from proofcheck.grading.assess.small.rules import summing_up
from proofcheck.grading.assess.small.setting import Setting, linearly
from proofcheck.grading.assess.small.steps import by_the_engine, small_step
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import Theorem, assume, induction, instantiate
from proofcheck.prove.shapes import entries
from proofcheck.reading.outline import Remark, RemarkKind, Role, ScopeKind, Statement, Weight
from proofcheck.terms import (
    INF,
    ONE,
    TWO,
    ZERO,
    Big,
    Forall,
    Formula,
    Mul,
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
            meant = meant or (kind not in CLOSABLE and script.unrolls)
            if meant and isinstance(formula, Rel) and indices_of(formula) and not is_about_indices(formula):
                yield formula

    return list(dict.fromkeys(found()))


def unwritten_hypotheses(script: Script) -> list[Formula]:
    """What "by the induction hypothesis" refers to when none is written: the last claim announced, or the goal."""
    announced = [move.formula for move in script.moves if move.statement.role is Role.GOAL]
    meant = [each for each in (script.goal, *announced) if indices_of(each)]
    meant = [each for each in meant if not _is_a_step_ahead(each)] or meant
    said = ScopeKind.INDUCTION in script.scopes or "induction-hypothesis" in script.rules
    return [_in_the_steps_letter(each, script) for each in meant[-1:] if said]


def _in_the_steps_letter(claim: Formula, script: Script) -> Formula:
    worked = (move.formula for move in script.moves if _is_a_step_ahead(move.formula))
    return in_the_index_of(next(worked, claim), claim)


def _is_a_step_ahead(formula: Formula) -> bool:
    """As "we want a_{k+1} <= ..." is: the aim of the inductive step, and not its hypothesis."""
    return any(entry.args == (add(index, ONE),) for entry, _ in entries(formula) for index in indices_of(formula))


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
    for index in indices_of(hypothesis):
        shown = [at for at in usual if any(_same(root, each, substitute(hypothesis, {index: at})) for each in written)]
        # A hypothesis about k - 1 starts one later than the claim does.
        shifted = [num(each.value + 1) for each in chosen] if _looks_back(hypothesis, index) else []
        mentioned = _claims_a_base_case(script) or script.sequences
        for start in dict.fromkeys((*chosen, *shifted, *shown)) or (usual if mentioned else ()):
            if proof := _induction(root, hypothesis, index, start, lines, _with_dots if dotted else _added_up):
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
    alike = symbol_names(one) == symbol_names(other) and root.full.formula(one) is root.full.formula(other)
    return alike or restates(root, one, other)


def _added_up(setting: Setting, step: Formula, lines: Sequence[Line]) -> Theorem | None:
    return linearly(setting, step, facts_for(setting, lines, [step, setting.known[-1].conclusion]))


def has_dots(formula: Formula | None) -> bool:
    return formula is not None and any(isinstance(node, Notation) and node.kind == "dots" for node in walk(formula))


def _with_dots(setting: Setting, step: Formula, lines: Sequence[Line]) -> Theorem | None:
    """Dots show a sum with its last term split off, so that needs no line. The other side must be written."""
    sides = [side for line in lines for side in line.theorem.conclusion.children if isinstance(side, Term)]
    written = isinstance(step, Rel) and any(
        outline(setting, side) in [outline(setting, own) for own in (step.lhs, step.rhs)] for side in sides
    )
    return _added_up(setting, step, lines) or (summing_up(setting, step, lines, linearly) if written else None)


def _induction(
    setting: Setting, formula: Formula, index: Sym, start: Term, lines: Sequence[Line], step_by: _Stepper
) -> Theorem | None:
    own = setting.fresh_index(start, INF, formula)
    statement = Forall(own, start, INF, substitute(formula, {index: own}))
    first, following = (substitute(statement.body, {own: at}) for at in (start, add(own, ONE)))
    base = small_step(setting, first, lines)
    step = base and step_by(Setting(setting.work, [*setting.known, assume(statement.body)]), following, lines)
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

    summed = any(isinstance(node, Big) and node.op in ("sum", "prod") and is_finite(node) for node in walk(formula))
    return bool(sequences) and (summed or any(map(is_first_step, earlier)))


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
    first = last
    while first.before:
        first = first.before
    match first.formula, last.formula:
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
