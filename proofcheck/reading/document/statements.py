"""Clauses made into statements: each link gets its role, and each hypothesis the indices that it holds for."""

from collections.abc import Sequence
from dataclasses import replace

from proofcheck.errors import UserError
from proofcheck.reading.document.clauses import Clause, clauses_of
from proofcheck.reading.document.cues import Cue, Stance
from proofcheck.reading.document.markup import Page
from proofcheck.reading.document.outline import Document, Remark, RemarkKind, Role, Scope, ScopeKind, Skipped, Statement
from proofcheck.reading.document.prose import Draft, Note, wording
from proofcheck.reading.document.rows import RELATION
from proofcheck.reading.document.sources import Sources
from proofcheck.reading.document.text import Text
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula import Link
from proofcheck.reading.formula.relations import Quantified
from proofcheck.terms import (
    INF,
    NEG_INF,
    Forall,
    Formula,
    Not,
    Opaque,
    Rel,
    Size,
    Sort,
    Sym,
    Term,
    all_of,
    provided,
    symbol_names,
    variables,
    walk,
)

MAX_STATEMENTS = 20_000
"""Hypotheses and steps in one document. A whole book of proofs has a few thousand."""

_NO_STEP = {
    "~": "a statement about a distribution is not checked",
    "approx": "an approximation is not checked",
    "other": "this kind of relation is not checked",
}
_LOCAL = (ScopeKind.CASE, ScopeKind.CONTRADICTION, ScopeKind.WLOG, ScopeKind.BASE, ScopeKind.INDUCTION, ScopeKind.SUPPOSITION)
_SUPPOSED = (Stance.ASSUME, Stance.DEFINE, Stance.SET)


class Builder:
    """Keeps, from one clause to the next, which symbols the open scopes already know."""

    def __init__(self, document: Document) -> None:
        self._document, self._symbols = document, document.symbols
        self._used: dict[str, Scope] = {}
        """Where each symbol first stood in a formula that was no goal."""
        self._declared: dict[str, Scope] = {}
        self._fixed: dict[str, Scope] = {}
        self._definitions: dict[str, list[Term]] = {}
        self._links: dict[Clause, list[Statement]] = {}
        self._last_side: dict[Clause, Text] = {}
        self._free_in: dict[Scope, set[str]] = {}
        self._entries: list[Statement | Remark] = []
        self._sources, self._own = Sources(), False

    def build(
        self, items: Sequence[Draft | Note], sources: Sources, page: Page | None, *, own: bool = False
    ) -> list[Statement | Remark]:
        """`own` is set for the document's text, and not for its context, givens or targets."""
        self._sources, self._own, self._entries = sources, own, []
        clauses = clauses_of(items, self._symbols, answer=self._document.answer)
        _lift_theorem_conditions(clauses)
        for clause in clauses:
            if isinstance(clause, Clause) and clause.draft.stance not in _SUPPOSED and not clause.premise and clause.parsed.formula:
                self._free_in.setdefault(clause.draft.scope, set()).update(v.name for v in clause.parsed.formula.free)
        for clause in clauses:
            if isinstance(clause, Note):
                self._note(clause, wording(clause.text, page) if page else "")
            else:
                self._clause(clause)
            if len(self._entries) > MAX_STATEMENTS:
                raise UserError(f"the text is over the limit of {MAX_STATEMENTS:,} steps; split it into several files")
        return self._entries

    def _note(self, note: Note, words: str) -> None:
        names = self._heads(note.subjects)
        if not names and not note.if_new or any(isinstance(self._term(subject), Opaque) for subject in note.subjects):
            names = names.union(*map(self._symbols.names, note.subjects))
        if note.if_new:
            names = frozenset(name for name in names if not _known(self._declared, name, note.scope))
        if note.subjects and not names:
            return
        place = self._sources.place(note.text.strip().extent[0])
        supposed = note.cue in (Cue.LET, Cue.ASSUME, Cue.FIX) and not note.if_new
        remark = Remark(kind=note.kind, scope=note.scope, place=place, text=words, names=names, supposed=supposed)
        remark.external = not self._own
        if note.cue is Cue.LET and not note.if_new:
            remark.introduces = self._heads(note.subjects)
        self._entries.append(remark)
        if note.kind is RemarkKind.DECLARATION:
            _learn(self._declared, names, note.scope)
        if note.cue is Cue.FIX:
            _learn(self._fixed, names, note.scope)
        if note.kind is RemarkKind.THE_GOAL:
            self._suppose_goal(remark)

    def _heads(self, subjects: Sequence[str]) -> frozenset[str]:
        """The symbols that are named, without the indices and sizes that their names hold."""
        parts = [part for subject in subjects for part in ([subject] if self._term(subject) else subject.split(","))]
        return frozenset(term.name for term in map(self._term, parts) if isinstance(term, Sym))

    def _term(self, latex: str) -> Term | None:
        try:
            return self._symbols.term(latex)
        except Unreadable:
            return None

    def _suppose_goal(self, remark: Remark) -> None:
        open_scopes = list(remark.scope.outwards())
        goals = [e for e in self._entries[-500:] if isinstance(e, Statement) and e.role is Role.GOAL and e.scope in open_scopes]
        goals = [goal for goal in goals if goal.scope is goals[-1].scope] or self._document.targets[:1]
        formulas = [goal.formula for goal in goals if goal.formula]
        if not goals or len(formulas) < len(goals):
            self._entries.append(replace(remark, kind=RemarkKind.UNREAD, supposed=True))
            return
        formula = Not(all_of(formulas)) if remark.scope.kind is ScopeKind.CONTRADICTION else all_of(formulas)
        supposition = Statement(role=Role.HYPOTHESIS, scope=remark.scope, place=remark.place, span=None, source=remark.text)
        names = symbol_names(formula)
        self._entries.append(replace(supposition, formula=formula, givens=(formula,), names=names, silent=True))

    def _clause(self, clause: Clause) -> None:
        draft, parsed = clause.draft, clause.parsed
        text = draft.row.text[parsed.start : parsed.end]
        self._links[clause], self._last_side[clause] = [], text
        if draft.maths.problem or (not parsed.links and parsed.error and RELATION.search(text.chars)):
            whole = self._statement(clause, draft.row.text, draft.row.text, Role.HYPOTHESIS if draft.stance in _SUPPOSED else Role.CLAIM)
            whole.problem = draft.maths.problem or self._explained(parsed.error, draft)
            self._entries.append(whole)
        elif clause.continued and not parsed.links:
            return
        elif not parsed.links and draft.stance in _SUPPOSED and draft.cue is not Cue.SET:
            self._unread(clause, text, "an expression that is set equal to nothing")
        elif not parsed.links:
            self._skip(clause, text, "an expression that is set equal to nothing")
        for number, link in enumerate(parsed.links):
            self._link(clause, link, first=number == 0)

    def _skip(self, clause: Clause, text: Text, reason: str) -> None:
        if self._own and text and not clause.draft.worded:
            place, source = self._sources.place(text.strip().extent[0]), self._sources.as_written(text)
            self._document.skipped.append(Skipped(place, source, reason))

    def _unread(self, clause: Clause, text: Text, reason: str) -> None:
        self._skip(clause, text, reason)
        draft, place = clause.draft, self._sources.place(text.extent[0])
        names, source = self._symbols.names(text.chars), self._sources.as_written(text)
        if names:
            supposed = draft.stance in _SUPPOSED or clause.premise
            remark = Remark(kind=RemarkKind.UNREAD, scope=draft.scope, place=place, text=f"${source}$", names=names, supposed=supposed)
            self._entries.append(remark)

    def _explained(self, error: Unreadable | None, draft: Draft) -> str:
        if error is None:
            return "this formula was not understood"
        at = min(max(error.offset, 0), len(draft.row.text) - 1)
        place = self._sources.place(draft.row.text.starts[at])
        return f"line {place.line}, column {place.column}: {error.reason}"

    def _statement(self, clause: Clause, text: Text, sign: Text, role: Role) -> Statement:
        draft, text = clause.draft, text.strip(" &\n,.;")
        return Statement(
            role=role,
            scope=draft.scope,
            place=self._sources.place(sign.starts[0] if sign else text.extent[0]),
            span=self._sources.span(text),
            source=text.chars if draft.worded else self._sources.as_written(text),
            names=self._symbols.names(text.chars),
            labels=draft.row.labels,
            paragraph=draft.paragraph,
            hedge=draft.hedge,
            unasserted=draft.unasserted or ("it is set as code" if draft.maths.code and not self._document.answer else None),
            lead=draft.lead,
            reason=" ".join([draft.row.reason, *clause.parsed.remarks]).strip(),
            cites=draft.cites,
            silent=draft.worded or not self._own,
            external=not self._own,
        )

    def _link(self, clause: Clause, link: Link, *, first: bool) -> None:
        draft, row = clause.draft, clause.draft.row.text
        text, sign = row[link.start : link.end], row[link.at : link.at + 1]
        borrowed = [self._last_side[clause.before]] if first and clause.continues and clause.before else []
        written = RELATION.search(row.chars, link.at, link.end)
        self._last_side[clause] = row[written.end() if written else link.at : link.end].strip(" &}\n") or text
        if link.sign in _NO_STEP:
            (self._skip if link.sign == "approx" and draft.stance not in _SUPPOSED else self._unread)(clause, text, _NO_STEP[link.sign])
            return
        earlier = self._links[clause] or (self._links.get(clause.before, []) if clause.continues and clause.before else [])
        role = self._role(clause, link, earlier[-1] if earlier else None)
        statement = self._statement(clause, Text.join([*(side + " " for side in borrowed), text]), sign, role)
        if borrowed:
            statement.source = " ".join(self._sources.as_written(part.strip(" &\n")) for part in (*borrowed, text))
        statement.before = earlier[-1] if earlier else None
        statement.after_dots = clause.after_dots and first
        if clause.arrow and clause.before:
            statement.arrow, statement.premises = clause.arrow, tuple(self._links.get(clause.before, ()))
        statement.formula, statement.ranges = link.formula, tuple(clause.parsed.conditions)
        if link.formula is None:
            statement.problem = self._explained(link.error, draft)
        else:
            statement.names = symbol_names(*link.readings, *statement.ranges)
            if len(link.readings) > 1:
                statement.readings, statement.problem = link.readings, link.ambiguity
        if role in (Role.CLAIM, Role.GOAL) and link.formula:
            statement.ranges = self._symbols.claim(link.formula, statement.ranges).givens
        if role is not Role.CLAIM:
            self._as_given(statement, clause, link)
        if role is Role.MENTION:
            self._skip(clause, text, "the text names this relation and does not assert it")
        elif role is not Role.GOAL:
            _learn(self._used, statement.names, statement.scope)
        self._links[clause].append(statement)
        self._entries.append(statement)

    def _role(self, clause: Clause, link: Link, before: Statement | None) -> Role:
        draft, stance = clause.draft, clause.draft.stance
        name = link.defines.name if link.defines and link.sign in ("=", ":=", "<-") else None
        chosen = link.sign == "in" and "arg" in link.source
        if clause.premise:
            return Role.PREMISE
        if stance is Stance.MENTION:
            return Role.MENTION
        if before and before.role in (Role.DEFINITION, Role.CLAIM, Role.GOAL) and stance is not Stance.GOAL:
            return Role.GOAL if before.role is Role.GOAL else Role.CLAIM
        if stance is Stance.DESCRIBE:
            inside_proof = any(scope.kind is ScopeKind.PROOF for scope in draft.scope.outwards())
            new = not all(_known(self._used, found, draft.scope) for found in self._symbols.names(link.source))
            return Role.HYPOTHESIS if new or not (inside_proof or self._document.answer) else Role.MENTION
        if (chosen and stance in _SUPPOSED) or (name and before is None and self._is_definition(clause, link, name)):
            return Role.DEFINITION
        if link.sign == "<-":
            return Role.MENTION if clause.parsed.links[-1] is link else Role.DEFINITION
        if stance is Stance.SET and link.sign == "=" and not name and draft.cue is not Cue.WHERE and draft.maths.display:
            return Role.CLAIM
        declares = link.sign in ("is", "in") and stance is Stance.PLAIN and not any(_known(self._used, n, draft.scope) for n in self._symbols.names(link.source))
        if stance in _SUPPOSED or declares:
            return Role.HYPOTHESIS
        if stance is Stance.GOAL:
            return Role.GOAL
        some = self._some(clause) & symbol_names(*link.readings)
        return Role.CITED if some else Role.CLAIM

    def _is_definition(self, clause: Clause, link: Link, name: str) -> bool:
        draft, subject = clause.draft, link.defines
        if link.rhs is not None and subject in walk(link.rhs):
            return False
        if draft.stance is Stance.GOAL:
            return link.sign == ":="
        new = not _known(self._used, name, draft.scope) and name not in self._document.complete
        if draft.scope.kind in _LOCAL and draft.cue in (Cue.IF, Cue.ALL, Cue.ASSUME):
            return False
        if new:
            return draft.stance in _SUPPOSED or (clause.arrow is None and not _known(self._declared, name, draft.scope))
        sides = self._definitions.get(name, [])
        if subject and subject.args and sides and subject not in sides and draft.stance in _SUPPOSED:
            return True
        given = self._document.answer and name in self._document.complete
        explicit = draft.stance is Stance.DEFINE or link.sign == ":=" or draft.cue is Cue.LET
        return not given and (explicit or (draft.stance in _SUPPOSED and not sides and draft.cue in (Cue.WHERE, Cue.GRANT)))

    def _some(self, clause: Clause) -> frozenset[str]:
        return self._heads(clause.draft.some) | {symbol.name for symbol in clause.parsed.some}

    def _as_given(self, statement: Statement, clause: Clause, link: Link) -> None:
        draft, role = clause.draft, statement.role
        if role is Role.DEFINITION:
            self._define(statement, clause, link)
        elif role is Role.HYPOTHESIS:
            discharged = any(scope.kind in (*_LOCAL, ScopeKind.THEOREM) for scope in statement.scope.outwards())
            statement.silent |= link.sign in ("in", "is") or (discharged and not draft.row.labels) or draft.cue is Cue.SOME
            subject = [side for side in (link.lhs, link.rhs) if isinstance(side, Sym)]
            names = frozenset(side.name for side in subject) if link.sign not in ("in", "is") else statement.names
            _learn(self._declared, names, statement.scope)
            if draft.cue is Cue.LET and subject and (subject[0] is link.lhs or not symbol_names(*filter(None, [link.lhs]))):
                statement.introduces = frozenset({subject[0].name})
            if draft.cue is Cue.FIX:
                _learn(self._fixed, names, statement.scope)
        if statement.formula is None:
            return
        if statement.readings and role is not Role.GOAL:
            statement.formula = None
            return
        some = self._some(clause)
        if statement.scope.kind not in _LOCAL:
            statement.for_some = tuple(v for v in variables(statement.formula) if v.name in some and v.sort is not Sort.INTEGER)
        statement.givens = self._closed(statement, clause, link)
        if role is not Role.GOAL:
            statement.names = symbol_names(*statement.givens) or statement.names

    def _define(self, statement: Statement, clause: Clause, link: Link) -> None:
        subject = link.defines or link.lhs
        if not isinstance(subject, Sym) or link.sign == "<-":
            statement.role = Role.MENTION if link.sign == "<-" else Role.HYPOTHESIS
            return
        if clause.draft.cue is Cue.SETTING and statement.scope.kind is ScopeKind.SUPPOSITION and statement.scope.parent:
            statement.scope = statement.scope.parent
        name = statement.defines = subject.name
        sides = self._definitions.setdefault(name, [])
        if subject in sides or not subject.args and clause.draft.cue is Cue.LET:
            statement.introduces = frozenset({name})
            sides.clear()
        sides.append(subject)
        statement.lasting = clause.draft.stance is Stance.DEFINE or link.sign == ":="
        statement.silent = not self._own
        _learn(self._declared, {name}, statement.scope)
        for entry in self._entries[-3:]:
            # "Let m be the mean, $m = ...$": the formula says what the words meant.
            if isinstance(entry, Remark) and entry.kind is RemarkKind.UNREAD and entry.names == {name}:
                entry.kind = RemarkKind.DECLARATION

    def _closed(self, statement: Statement, clause: Clause, link: Link) -> tuple[Formula, ...]:
        """The hypothesis for every value of the symbols that it does not fix."""
        parsed, formula = clause.parsed, link.formula
        guards = [guard.formula for guard in clause.guards]
        if formula is None or None in guards:
            statement.formula, statement.problem = None, "the condition that limits it was not understood"
            return ()
        bound = self._heads(clause.draft.bound) | {symbol.name for symbol in parsed.bound}
        conditions = [*filter(None, guards), *parsed.conditions]
        arguments = {v.name for node in walk(formula) if isinstance(node, Sym) for arg in node.args for v in arg.free}
        bound |= arguments & {v.name for condition in conditions for v in condition.free}
        letters = tuple(v for v in variables(formula, *conditions) if v.name in bound and v.name != statement.defines)
        over = Quantified(tuple(conditions), letters, parsed.some)
        return self._symbols.asserted(formula, over, self._kept(statement, formula) - bound)

    def _kept(self, statement: Statement, formula: Formula) -> frozenset[str]:
        """The indices that stand for one value: the k of "suppose that it holds for k", or of "if a_k > 0, then ..."."""
        free, scope = frozenset(v.name for v in formula.free), statement.scope
        if statement.role is Role.DEFINITION:
            return frozenset()
        if scope.kind is ScopeKind.SUPPOSITION:
            return free & self._free_in.get(scope, set())
        if scope.kind is ScopeKind.INDUCTION:
            ranges = self._symbols.claim(formula).givens
            finite = {v.name for r in ranges if isinstance(r, Rel) and any(isinstance(n, Size) for n in walk(r)) for v in r.free}
            return free - finite
        return free if scope.kind in _LOCAL else frozenset(name for name in free if _known(self._fixed, name, scope))


def _known(where: dict[str, Scope], name: str, scope: Scope) -> bool:
    """Only the end of a theorem or section makes a symbol new again."""
    home = where.get(name)
    while home is not None and home.kind not in (ScopeKind.THEOREM, ScopeKind.SECTION) and home.parent:
        home = home.parent
    return home is not None and home in scope.outwards()


def _learn(where: dict[str, Scope], names: frozenset[str] | set[str], scope: Scope) -> None:
    where.update((name, scope) for name in names if not _known(where, name, scope))


def _lift_theorem_conditions(clauses: Sequence[Clause | Note]) -> None:
    """When a theorem is one "if ..., then ...", its proof may use the condition."""
    homes: dict[Scope, set[Scope]] = {}
    for clause in clauses:
        if isinstance(clause, Clause) and clause.draft.stance is Stance.GOAL and clause.arrow in (None, "=>"):
            scope = clause.draft.scope
            theorem = next((outer for outer in scope.outwards() if outer.kind is not ScopeKind.SUPPOSITION), scope)
            if theorem.kind is ScopeKind.THEOREM:
                homes.setdefault(theorem, set()).add(scope)
    lifted = {scope: theorem for theorem, scopes in homes.items() if len(scopes) == 1 for scope in scopes}
    for theorem, scopes in homes.items():
        for scope in scopes - lifted.keys():
            scope.lingers = 2**62
    for clause in clauses:
        if isinstance(clause, Note):
            clause.scope = lifted.get(clause.scope, clause.scope)
        elif clause.draft.scope in lifted:
            stance = Stance.ASSUME if clause.premise else clause.draft.stance
            clause.draft, clause.premise = replace(clause.draft, scope=lifted[clause.draft.scope], stance=stance), False
