"""Judge a document from top to bottom, keeping what each scope knows."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from proofcheck.errors import UserError
from proofcheck.judging.claim.judge import judge as engine
from proofcheck.judging.claim.restating import restated
from proofcheck.judging.document.accusing.accusation import ROUNDED
from proofcheck.judging.document.accusing.edits import with_edit
from proofcheck.judging.document.accusing.neighbourhood import standing_out
from proofcheck.judging.document.attempts import NO_PROOF, Attempt
from proofcheck.judging.document.facts import Fact, Kind
from proofcheck.judging.document.outcome import Outcome
from proofcheck.judging.document.premises.lemmas import under
from proofcheck.judging.document.scopes import Scopes
from proofcheck.judging.document.trailing_reasons import later_reasons
from proofcheck.judging.verdicts import (
    ACCUSED,
    HOLDS,
    FileReport,
    Heading,
    Judge,
    Judgement,
    NoEvidence,
    Step,
    Store,
    Unchecked,
    Verdict,
)
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.sequent import conjoin
from proofcheck.reading.document.opening import BadContext, Opened, open_document
from proofcheck.reading.document.reader import read_parts
from proofcheck.reading.document.statements.builder import require_room
from proofcheck.reading.outline import Document, Remark, Role, Scope, ScopeKind, Statement
from proofcheck.terms import Claim, Formula, Rel, all_of
from proofcheck.terms.latex import to_latex

_THE_FILE_ITSELF = ""


def check_document(
    path: Path, context: Path | None = None, *, judge: Judge = engine, within: Path | None = None
) -> FileReport:
    """A fault in the file is the report's `error`; one in the context is raised, as it spoils every file."""
    try:
        return check_opened(path, open_document(path, context, within), judge, Store())
    except BadContext:
        raise
    except UserError as error:
        return FileReport(path=str(path), error=str(error))


class _PartReport(NamedTuple):
    statements: int
    steps: list[Step]
    unchecked: list[Unchecked]
    notes: list[str]


def check_opened(
    path: Path, opened: Opened, judge: Judge, store: Store, on_step: Callable[[Step], None] | None = None
) -> FileReport:
    """All the parts that are not in the `store` are read before any is judged, so that a refusal comes at once."""
    parts: list[tuple[bytes, _PartReport | Document]] = []
    statements = 0
    for part in read_parts(opened):
        key = store.key(part.content)
        found = store.recall(key) or part.read()
        statements += found.statements if isinstance(found, _PartReport) else _own_statements(found)
        require_room(statements)
        parts.append((key, found))
    reports: list[_PartReport] = []
    while parts:  # A part is let go once it is judged, so that a book's readings do not add to its reports.
        key, found = parts.pop(0)
        reports.append(
            store.keep(key, partial(_judge_part, found, judge, on_step)) if isinstance(found, Document) else found
        )
    return FileReport(
        path=str(path),
        steps=tuple(
            replace(step, follows_from_path=str(path)) if step.follows_from_path == _THE_FILE_ITSELF else step
            for report in reports
            for step in report.steps
        ),
        unchecked=tuple(sorted((each for report in reports for each in report.unchecked), key=lambda each: each.line)),
        context_notes=tuple(dict.fromkeys(note for report in reports for note in report.notes)),
    )


def _own_statements(part: Document) -> int:
    return sum(isinstance(entry, Statement) and not (entry.external or entry.carried) for entry in part.entries)


def _judge_part(part: Document, judge: Judge, on_step: Callable[[Step], None] | None) -> _PartReport:
    steps = [step for _, step in judge_document(part, judge=judge, on_step=on_step)]
    unchecked = [Unchecked(skipped.place.line, skipped.source, skipped.reason) for skipped in part.skipped]
    return _PartReport(_own_statements(part), steps, unchecked, part.notes)


def judge_document(
    document: Document,
    *,
    judge: Judge = engine,
    standing: Collection[Formula] = (),
    proofs: Mapping[Statement, Certificate] | None = None,
    on_step: Callable[[Step], None] | None = None,
) -> list[tuple[Statement, Step]]:
    """Each statement that is a step, with its verdict, in the order of the text.

    A caller that has its own `proofs` of some statements spares the engine those. They may rest on `standing` givens.
    `on_step` sees each step as soon as it is judged. The steps after it may yet make it suspect, and give it an edit.
    """
    judge = _remembering(judge)
    first = _Pass(document, judge, standing, proofs or {}, on_step)
    steps = first.run()
    ordered = [each for each in document.entries if isinstance(each, Statement) and each in steps and not each.carried]
    odd = () if document.answer else standing_out(first.suspected, ordered, steps)
    if failing := {each for each in odd if judge(first.suspected[each], advise=False).verdict is Verdict.REFUTED}:
        # A slip is no premise, so the steps after it are judged again too.
        steps = _Pass(document, judge, standing, proofs or {}, on_step, failing).run()
    for statement in () if document.answer else ordered:
        steps[statement] = with_edit(statement, steps, document.symbols, judge)
    return [(statement, steps[statement]) for statement in ordered]


def _remembering(judge: Judge) -> Judge:
    known: dict[object, Judgement] = {}

    def judged(claim: Claim, *, refute: bool = True, advise: bool = True, hasty: bool = False) -> Judgement:
        key = claim.identity, refute, advise, hasty
        if key not in known:
            known[key] = judge(claim, refute=refute, advise=advise, hasty=hasty)
        return known[key]

    return judged


class _Pass:
    def __init__(
        self,
        document: Document,
        judge: Judge,
        standing: Collection[Formula],
        proofs: Mapping[Statement, Certificate],
        on_step: Callable[[Step], None] | None,
        odd: Collection[Statement] = (),
    ) -> None:
        """`odd` are the steps that fail where those around them are proved."""
        self._on_step, self._odd = on_step, odd
        self.suspected: dict[Statement, Claim] = {}
        self._document, self._judge, self._proofs = document, judge, proofs
        self._scopes = Scopes(document.symbols)
        self._scopes.facts.standing.update(standing)
        self._reasons = later_reasons(document.entries)
        self._steps: dict[Statement, Step] = {}
        self._open: list[Scope] = []
        self._goals: dict[Scope, list[tuple[Statement, list[Fact], int]]] = {}
        """Each with the suppositions of its own sentence, and the number of the last fact known when it was set."""
        self._stated: dict[Scope | None, list[tuple[Statement, list[Fact], int]]] = {}
        """The goals of each theorem that has ended, for a proof that stands apart from it."""

    def run(self) -> dict[Statement, Step]:
        for entry in self._document.entries:
            self._enter(list(entry.scope.outwards())[::-1])
            self._introduce(entry)
            if isinstance(entry, Remark):
                self._scopes.note(entry)
            else:
                self._statement(entry)
        self._enter([])
        return self._steps

    def _enter(self, path: list[Scope]) -> None:
        while self._open != path[: len(self._open)]:
            scope = self._open.pop()
            if scope.kind is ScopeKind.THEOREM:
                self._stated[scope] = [(goal, own, self._scopes.latest) for goal, own, _ in self._goals.get(scope, [])]
            self._settle_goals(scope)
            for goal, supposed, latest in self._stated.get(scope.proves, []):
                self._settle_again(goal, supposed, latest, scope)
            self._scopes.close(scope)
        for scope in path[len(self._open) :]:
            if scope.proves:
                self._scopes.resume(scope.proves, scope)
        self._open = path

    def _introduce(self, entry: Statement | Remark) -> None:
        names = entry.introduces - self._document.complete
        if isinstance(entry, Statement) and entry.role is Role.HYPOTHESIS:
            names = frozenset(name for name in names if not self._scopes.is_being_set_up(name))
        if names and self._scopes.is_reused(names, entry.scope):
            if entry.scope.kind is not ScopeKind.THEOREM:
                self._settle_goals(entry.scope)
            self._scopes.forget(names, entry.scope, chosen=isinstance(entry, Statement) and bool(entry.defines))

    def _statement(self, statement: Statement) -> None:
        self._scopes.choose_again(statement.chosen_again)
        match statement.role:
            case Role.MENTION:
                self._scopes.doubt(statement)
            case Role.GOAL:
                home = next(scope for scope in statement.scope.outwards() if scope.kind is not ScopeKind.SUPPOSITION)
                supposed = self._scopes.facts.of_scope(statement.scope) if home is not statement.scope else []
                self._goals.setdefault(home, []).append((statement, supposed, self._scopes.latest))
            case Role.CLAIM:
                with self._scopes.allowing_for(self._reasons.get(statement, [])):
                    self._claim(statement)
            case Role.PREMISE:
                self._premise(statement)
            case _:
                self._assume(statement)

    def _assume(self, statement: Statement) -> None:
        self._scopes.assume(statement, conservative=self._is_conservative(statement))
        if statement.formula is None and statement.role is not Role.CITED:
            if not statement.silent:
                self._record(statement, Judgement(evidence=NoEvidence.UNREADABLE, reason=statement.placed_problem))
        elif not statement.silent and statement.role is Role.EXISTS:
            self._record(statement, Judgement(reason=_SOME_CONSTANT))
        elif not statement.silent:
            self._record(statement, Judgement(evidence=NoEvidence.ASSUMED, reason=_ASSUMED[statement.role]))

    def _is_conservative(self, statement: Statement) -> bool:
        """A proof's "let y = 1/x" supposes that x is not 0, and its "let x = 2" may narrow the theorem to one case."""
        goals = [goal for scope in self._open for goal, _, _ in self._goals.get(scope, [])]
        goals += [goal for scope in self._open for goal, _, _ in self._stated.get(scope.proves, [])]
        formula = statement.formula
        if statement.role is not Role.DEFINITION or not isinstance(formula, Rel) or not goals:
            return True
        if any(statement.defines in goal.names for goal in goals):
            names_it = statement.lasting or any(_is_about(goal, statement) for goal in goals)
            facts, name = self._scopes.facts, statement.defines or ""
            unbound = not (facts.is_declared(name) or facts.about(Kind.HYPOTHESIS, [name]))
            return unbound and (names_it or (bool(formula.rhs.free) and not statement.introduces))
        if not self._scopes.is_partial(formula):
            return True
        return self._attempt(statement, Rel("=", formula.rhs, formula.rhs)).verdict is Verdict.PROVED

    def _premise(self, statement: Statement) -> None:
        if statement.formula is not None and not (statement.readings or statement.external or statement.carried):
            outcome = self._tries(statement, statement.formula).quickly()
            if outcome.verdict is Verdict.PROVED:
                self._conclude(statement, outcome)
                return
        self._assume(statement)

    def _settle_goals(self, scope: Scope) -> None:
        for goal, supposed, latest in self._goals.pop(scope, []):
            later = [
                fact
                for fact in self._scopes.facts.of_scope(scope)
                if fact.kind is Kind.HYPOTHESIS and fact.serial > latest
            ]
            self._scopes.reopen(supposed)
            self._claim(goal, without=frozenset(() if scope.kind is ScopeKind.THEOREM else later))
            if goal.scope is not scope:
                self._scopes.close(goal.scope, into=scope)

    def _settle_again(self, goal: Statement, supposed: list[Fact], latest: int, proof: Scope) -> None:
        """Judge a theorem from its proof, without whatever has been supposed since it was stated."""
        step, facts = self._steps.get(goal), self._scopes.facts
        if step is None or step.verdict not in (Verdict.UNPROVED, Verdict.CONDITIONAL) or goal.formula is None:
            return
        if goal.arrow or goal.for_some or goal.denied or goal.readings:
            return
        since = [fact for scope in proof.outwards() for fact in facts.of_scope(scope) if fact.serial > latest]
        without = frozenset(
            fact
            for fact in since
            if fact.kind is Kind.HYPOTHESIS or (fact.kind is Kind.DEFINITION and fact.scope is not proof)
        )
        reopened = [fact for fact in supposed if not facts.holds(fact)]
        self._scopes.reopen(reopened)
        outcome = self._tries(goal, goal.formula, without=without).outcome()
        for fact in reopened:
            facts.remove(fact)
        better = outcome.verdict is Verdict.PROVED or (outcome.verdict in HOLDS and step.verdict not in HOLDS)
        if better and goal.place.line not in self._beneath(outcome.used):
            self._report(goal, outcome, outcome.used)

    def _beneath(self, used: list[Fact]) -> set[int]:
        """The lines that the facts rest on, and those that these rest on in turn."""
        lines = {line for fact in used for line in fact.rests_on}
        while more := {line for step in self._steps.values() if step.line in lines for line in step.rests_on} - lines:
            lines |= more
        return lines

    def _tries(
        self,
        statement: Statement,
        goal: Formula,
        supposing: tuple[Formula, ...] = (),
        without: frozenset[Fact] = frozenset(),
    ) -> Attempt:
        facts, known = self._scopes.facts, self._proofs.get(statement)
        return Attempt(
            statement,
            goal,
            facts,
            self._document,
            self._judge,
            supposing=supposing,
            without=without,
            known=known,
            stands_out=statement in self._odd,
        )

    def _attempt(
        self,
        statement: Statement,
        goal: Formula,
        supposing: tuple[Formula, ...] = (),
        without: frozenset[Fact] = frozenset(),
    ) -> Outcome:
        while True:
            outcome = self._tries(statement, goal, supposing, without).outcome()
            if outcome.verdict is not Verdict.VACUOUS:
                return outcome
            if not self._scopes.supersede(outcome.used):
                break
        at = statement.place.line, statement.place.column
        trailing = any(
            fact.scope.kind is ScopeKind.SUPPOSITION and (fact.origin.place.line, fact.origin.place.column) > at
            for fact in outcome.used
        )
        if outcome.context or supposing or trailing:
            reason = "its hypotheses contradict each other as read, but some of the text around them was not understood"
            return replace(outcome, judgement=Judgement(reason=reason))
        return outcome

    def _claim(self, statement: Statement, without: frozenset[Fact] = frozenset()) -> None:
        if statement.formula is None:
            self._record(statement, Judgement(evidence=NoEvidence.UNREADABLE, reason=statement.placed_problem))
        elif statement.carried:
            self._scopes.recall(statement)
        elif statement.arrow in ("<=", "<=>"):
            self._reversible(statement, statement.formula, without)
        elif statement.for_some:
            self._record(statement, Judgement(reason=_SOME_CONSTANT))
        elif statement.denied:
            self._record(statement, Judgement(reason="the words around it may say that it does not hold"))
        else:
            outcomes = [
                self._attempt(statement, goal, without=without) for goal in statement.readings or [statement.formula]
            ]
            if len({outcome.verdict for outcome in outcomes}) > 1:
                self._record(statement, Judgement(evidence=NoEvidence.UNREADABLE, reason=statement.placed_problem))
            else:
                self._conclude(statement, outcomes[0])

    def _reversible(self, statement: Statement, row: Formula, without: frozenset[Fact]) -> None:
        """The step is that its whole side gives the one before; for "iff", the other way round as well."""
        before = [premise.formula for premise in statement.premises if premise.formula and not premise.readings]
        side = [each.formula for each in statement.side if each.formula and not each.readings]
        if not before or len(before) < len(statement.premises) or len(side) < len(statement.side):
            reason = statement.placed_problem or "the row on the other side of the arrow was not understood"
            self._record(statement, Judgement(evidence=NoEvidence.UNREADABLE, reason=reason))
            return
        scope = self._scopes.facts.of_scope(statement.scope)
        without |= {
            fact
            for fact in scope
            if isinstance(fact.origin, Statement) and fact.origin.role is Role.PREMISE and fact.kind is Kind.HYPOTHESIS
        }
        directions = [(all_of(side), all_of(before)), *([(all_of(before), row)] if statement.arrow == "<=>" else [])]
        outcomes = [self._attempt(statement, goal, (start,), without) for start, goal in directions]
        failed = [outcome for outcome in outcomes if outcome.verdict is not Verdict.PROVED]
        failed.sort(key=lambda outcome: (outcome.verdict is not Verdict.REFUTED, outcome.verdict in HOLDS))
        if not failed:
            self._scopes.connect(statement, directions, outcomes)
        holding = all(outcome.verdict in HOLDS for outcome in outcomes)
        reported = _both_ways(directions, outcomes) if holding else failed[0]
        self._report(statement, reported, [fact for outcome in outcomes for fact in outcome.used])

    def _conclude(self, statement: Statement, outcome: Outcome) -> None:
        self._report(statement, outcome, outcome.used)
        if outcome.judgement.reason != ROUNDED and not statement.readings:
            self._scopes.conclude(statement, outcome)

    def _report(self, statement: Statement, outcome: Outcome, used: list[Fact]) -> None:
        used = used if outcome.verdict in HOLDS else []
        self.suspected |= {statement: outcome.suspected} if outcome.suspected else {}
        slips = (
            step
            for step in reversed(self._steps.values())
            if step.line == outcome.follows_from and step.verdict in ACCUSED
        )
        slip = next(slips, None) if outcome.follows_from else None
        self._record(
            statement,
            outcome.judgement,
            claim=outcome.claim,
            uses_lines=tuple(sorted({line for fact in used for line in fact.lines})),
            rests_on=tuple(sorted({line for fact in used for line in fact.rests_on})),
            follows_from=outcome.follows_from,
            follows_from_path=slip.path or _THE_FILE_ITSELF if slip and slip.path != statement.place.path else None,
            context=outcome.context if outcome.verdict not in HOLDS else (),
            cause=outcome.cause,
        )

    def _record(self, statement: Statement, judgement: Judgement, **found: Any) -> None:
        theorem = next(
            (
                scope.proves or scope
                for scope in statement.scope.outwards()
                if scope.proves or scope.kind is ScopeKind.THEOREM
            ),
            None,
        )
        self._steps[statement] = judgement.as_step(
            **found,
            source=statement.source,
            line=statement.place.line,
            column=statement.place.column,
            span=statement.span,
            path=statement.place.path,
            id=statement.labels[0] if statement.labels else None,
            reading=_reading(statement),
            cell=statement.place.cell,
            page=statement.place.page,
            box=statement.place.box,
            paragraph=statement.place.paragraph,
            theorem=Heading(theorem.title, theorem.place.line, theorem.place.path)
            if theorem and theorem.place
            else None,
            states_theorem=statement.role is Role.GOAL
            and not any(scope.kind is ScopeKind.PROOF for scope in statement.scope.outwards())
            and theorem is not None,
        )
        if self._on_step:
            self._on_step(self._steps[statement])


_SOME_CONSTANT = "a statement about some constant is not decided; prove it with an explicit constant"
_ASSUMED = {
    Role.HYPOTHESIS: "a hypothesis",
    Role.DEFINITION: "a definition",
    Role.PREMISE: "supposed by its arrow, or a definition of notation",
    Role.CITED: "taken on trust",
}
_ARROWS = {"=>": r"\implies", "<=": r"\impliedby", "<=>": r"\iff"}


def _both_ways(directions: Sequence[tuple[Formula, Formula]], outcomes: Sequence[Outcome]) -> Outcome:
    """One outcome for an arrow, all of whose directions hold."""
    pairs = zip(directions, outcomes, strict=True)
    closed = [restated(outcome.certificate.sequent, under([start], goal)) for (start, goal), outcome in pairs]
    last = outcomes[-1]
    if None in closed:
        return Outcome(Judgement(reason=NO_PROOF), last.claim)
    sequent = conjoin(*filter(None, closed))
    starts = [start for start, _ in directions]
    givens = (given for outcome in outcomes for given in outcome.certificate.claim.givens)
    in_force = tuple(given for given in dict.fromkeys(givens) if given not in starts)
    claim = replace(last.claim, goal=sequent.goal, givens=in_force, lemmas=())
    joined = last.certified_by(Certificate(claim, sequent))
    used = tuple(dict.fromkeys(given for outcome in outcomes for given in outcome.judgement.used))
    return replace(joined, judgement=replace(joined.judgement, used=used))


def _is_about(goal: Statement, definition: Statement) -> bool:
    return (
        isinstance(goal.formula, Rel)
        and isinstance(definition.formula, Rel)
        and goal.formula.lhs is definition.formula.lhs
    )


def _reading(statement: Statement) -> str | None:
    if statement.formula is None:
        return None
    before = [premise.formula for premise in statement.premises if premise.formula]
    side = [each.formula for each in statement.side if each.formula]
    if before and len(side) > 1 and statement.arrow in ("<=", "<=>"):
        start, whole, own = map(to_latex, (all_of(before), all_of(side), statement.formula))
        backwards = rf"{start} \impliedby {whole}"
        return backwards if statement.arrow == "<=" else rf"({backwards}) \land ({start} \implies {own})"
    arrow = f"{to_latex(all_of(before))} {_ARROWS[statement.arrow]} " if statement.arrow and before else ""
    return arrow + to_latex(statement.formula)
