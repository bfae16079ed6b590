"""Clauses made into statements: each link with its place, its neighbours and what it contributes."""

from collections.abc import Sequence

from proofcheck.errors import UserError
from proofcheck.reading.document.statements.clauses import Clause, across_dots, clauses_of, lift_theorem_conditions
from proofcheck.reading.document.statements.givens import Givens
from proofcheck.reading.document.statements.meanings import ASSERTED_AS_IT_STANDS
from proofcheck.reading.document.statements.notes import add_remark
from proofcheck.reading.document.statements.roles import SUPPOSED
from proofcheck.reading.document.statements.state import State
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula import Link
from proofcheck.reading.formula.symbols.redefined import Usage
from proofcheck.reading.formula.syntax.vocabulary import COMPARISONS
from proofcheck.reading.outline import (
    Connective,
    Document,
    Remark,
    RemarkKind,
    Role,
    ScopeKind,
    Skipped,
    Statement,
    Written,
)
from proofcheck.reading.prose.clauses.reasons import read_reason
from proofcheck.reading.prose.items import Draft, Footing, Note, Stance
from proofcheck.reading.prose.words.lexicon import Class, Cue, Mark
from proofcheck.reading.source.files import Place, Sources
from proofcheck.reading.source.markup import Maths, Page
from proofcheck.reading.source.rows import RELATION, is_a_map, is_a_statement, may_be_misdivided
from proofcheck.reading.source.text import Text
from proofcheck.terms import (
    Opaque,
    Sym,
    symbol_names,
    walk,
)

MAX_STATEMENTS = 20_000
"""Hypotheses and steps in one document. A whole book of proofs has a few thousand."""

_NAMED = "the text names this relation, and does not surely assert or suppose it"
_NO_STEP = {
    "~": "a statement about a distribution is not checked",
    "approx": "an approximation is not checked",
    "other": "this kind of relation is not checked",
}


def require_room(statements: int) -> None:
    if statements > MAX_STATEMENTS:
        raise UserError(f"the text is over the limit of {MAX_STATEMENTS:,} steps; split it into several files")


class Builder:
    """Builds the entries of a context and then of its document, which share their symbols."""

    def __init__(self, document: Document, usage: Usage) -> None:
        self._count = 0
        self._state = state = State(document, usage)
        self._document, self._symbols, self._givens = document, document.symbols, Givens(state)
        self._roles, self._lapses, self._closure = state.roles, state.lapses, state.closure
        self._links: dict[Clause, list[Statement]] = {}
        self._last_side: dict[Clause, Text] = {}
        self._related: set[str] = set()
        """The symbols that have stood in an equation or an inequality."""
        self._spoilt: tuple[Maths, Statement] | None = None
        """The latest formula that is unreadable as a whole, and so one step however many clauses it seems to have."""

    def build(
        self, items: Sequence[Draft | Note], sources: Sources, page: Page | None, *, own: bool = False
    ) -> list[Statement | Remark]:
        """`own` is set for the document's text, and not for its context, givens or targets."""
        self._state.sources, self._state.own, self._state.entries = sources, own, []
        clauses = clauses_of(items, self._symbols, answer=self._document.answer)
        lift_theorem_conditions(clauses)
        for clause in clauses:
            if (
                isinstance(clause, Clause)
                and clause.draft.stance not in SUPPOSED
                and not clause.premise
                and clause.parsed.formula
            ):
                self._closure.free_in.setdefault(clause.draft.scope, set()).update(
                    v.name for v in clause.parsed.formula.free
                )
        for clause in clauses:
            item = clause if isinstance(clause, Note) else clause.draft
            self._givens.carry_ranges(item)
            self._lapses.enter(item)
            for scope in (scope for scope in item.scope.outwards() if scope.kind is ScopeKind.THEOREM):
                scope.place = scope.place or sources.place(scope.start)
            if isinstance(clause, Note):
                add_remark(self._state, clause, page)
            else:
                self._clause(clause)
            self._count += 0 if isinstance(clause, Note) or item.carried else max(1, len(self._links[clause]))
            require_room(self._count)
        self._list_idle_conditions()
        self._mark_unread_conditions(clauses)
        return self._state.entries

    def _mark_unread_conditions(self, clauses: Sequence[Clause | Note]) -> None:
        rows = [clause for clause in clauses if isinstance(clause, Clause) and clause.draft.maths.display]
        limited = {id(clause.draft.maths) for clause in rows if clause.is_a_condition and not clause.is_interpreted}
        for clause in (clause for clause in rows if id(clause.draft.maths) in limited):
            for statement in self._links[clause]:
                statement.unread_condition = True

    def _list_idle_conditions(self) -> None:
        """ "It is least when $x = 1$" supposes something and concludes only in words."""
        statements = [entry for entry in self._state.entries if isinstance(entry, Statement)]
        concluding = {entry.scope for entry in statements if not entry.silent}
        for entry in statements if self._state.own else []:
            if (
                entry.scope.kind is ScopeKind.SUPPOSITION
                and entry.scope not in concluding
                and not entry.carried
                and r"\text{" not in entry.source
            ):
                self._document.skipped.append(Skipped(entry.place, entry.source, "a condition on a statement in words"))

    def _clause(self, clause: Clause) -> None:
        draft, parsed = clause.draft, clause.parsed
        text = draft.row.text[parsed.start : parsed.end]
        self._links[clause], self._last_side[clause] = [], text
        unreadable = not parsed.links and parsed.error and (RELATION.search(text.chars) or is_a_statement(text.chars))
        named = draft.stance is Stance.MENTION or (draft.footing is not Footing.SURE and draft.stance in SUPPOSED)
        if not clause.problem and (unreadable or not parsed.links) and (named or draft.worded):
            self._unread(clause, text, _NAMED)
        elif clause.problem or unreadable:
            whole = self._statement(
                clause, draft.row.text, draft.row.text, Role.HYPOTHESIS if draft.stance in SUPPOSED else Role.CLAIM
            )
            whole.names = self._symbols.names(draft.row.text.chars)
            whole.problem, whole.problem_at = (
                (clause.problem, None) if clause.problem else self._explained(parsed.error, draft)
            )
            if draft.maths.problem and self._spoilt and draft.maths is self._spoilt[0]:
                self._spoilt[1].names |= whole.names
            else:
                self._state.entries.append(whole)
                self._spoilt = draft.maths, whole
            return
        elif clause.continued and not parsed.links:
            return
        elif not parsed.links and draft.stance in SUPPOSED and draft.cue is not Cue.SET:
            self._unread(clause, text, "an expression that is set equal to nothing")
        elif not parsed.links:
            self._skip(clause, text, "an expression that is set equal to nothing")
        links = [(link, False) for link in parsed.links] if draft.stance in SUPPOSED else across_dots(parsed.links)
        for number, (link, after_dots) in enumerate(links):
            self._link(clause, link, first=number == 0, after_dots=after_dots or (number == 0 and clause.after_dots))

    def _skip(self, clause: Clause, text: Text, reason: str) -> None:
        if self._state.own and text and not (clause.draft.worded or clause.draft.carried):
            place, source = self._state.sources.place(text.strip().extent[0]), self._state.sources.as_written(text)
            self._document.skipped.append(Skipped(place, source, reason))

    def _unread(self, clause: Clause, text: Text, reason: str) -> None:
        self._skip(clause, text, reason)
        draft, place = clause.draft, self._state.sources.place(text.extent[0])
        names, source = self._symbols.names(text.chars), self._state.sources.as_written(text)
        if names:
            supposed = draft.stance in SUPPOSED or clause.premise
            remark = Remark(
                kind=RemarkKind.UNREAD,
                scope=draft.scope,
                place=place,
                text=f"${source}$",
                names=names,
                supposed=supposed,
            )
            self._state.entries.append(remark)
            self._roles.meet(self._roles.mentioned, names, draft)

    def _explained(self, error: Unreadable | None, draft: Draft) -> tuple[str, Place | None]:
        if error is None:
            return "this formula was not understood", None
        at = min(max(error.offset, 0), len(draft.row.text) - 1)
        return error.reason, self._state.sources.place(draft.row.text.starts[at])

    def _statement(self, clause: Clause, text: Text, sign: Text, role: Role) -> Statement:
        draft, text = clause.draft, text.strip(" &\n,.;")
        remarks = [read_reason(words) for words in (draft.row.reason, *clause.parsed.remarks) if words]
        code = "it is set as code" if draft.maths.code and not self._document.answer else None
        condition = (
            "the words before it may suppose it"
            if draft.stance in SUPPOSED and role is Role.CLAIM and not clause.parsed.links[1:]
            else None
        )
        return Statement(
            role=role,
            scope=draft.scope,
            place=self._state.sources.place(sign.starts[0] if sign else text.extent[0]),
            span=self._state.sources.span(text),
            source=text.chars if draft.worded or draft.annotates else self._state.sources.as_written(text),
            labels=draft.row.labels,
            paragraph=draft.paragraph,
            display=draft.maths.display,
            sentence=draft.sentence,
            asserted=draft.stance in (Stance.ASSERT, Stance.GOAL) or Mark.INDUCTION in draft.marks,
            sure=draft.footing is Footing.SURE and draft.stance not in SUPPOSED and not draft.optional,
            doubt=next(filter(None, [draft.doubt, *(each.doubt for each in remarks), code, condition]), None),
            # A student may rely on such a line, so it is judged. It is still never accused.
            denied=draft.denied and not (draft.offered and self._document.answer),
            offered=draft.offered or draft.optional,
            misdivided=may_be_misdivided(draft.maths.text.chars),
            connective=Connective.OTHERWISE if any(each.otherwise for each in remarks) else draft.connective,
            conjoined=Class.AND in draft.joint,
            rules=draft.rules.union(*(each.rules for each in remarks)),
            appeals=draft.appeals or any(each.appeals for each in remarks),
            lead=draft.lead,
            reason=" ".join([draft.row.reason, *clause.parsed.remarks]).strip(),
            cites=(*draft.cites, *(label for each in remarks for label in each.cites)),
            silent=(draft.worded and role not in (Role.CLAIM, Role.GOAL)) or not self._state.own,
            external=not self._state.own,
            carried=draft.carried,
        )

    def _is_a_condition(self, link: Link) -> bool:
        """With no earlier relation to work on, "after reordering, $a < b$" works on the symbols themselves."""
        left, right = (symbol_names(*filter(None, [side])) for side in (link.lhs, link.rhs))
        return bool(left | right) and left.isdisjoint(right) and self._related.isdisjoint(left | right)

    def _link(self, clause: Clause, link: Link, *, first: bool, after_dots: bool) -> None:
        draft, row, sources = clause.draft, clause.draft.row.text, self._state.sources
        text, sign = row[link.start : link.end], row[link.at : link.at + 1]
        borrowed = [self._last_side[clause.before]] if first and clause.continues and clause.before else []
        written = RELATION.search(row.chars, link.at, link.end)
        self._last_side[clause] = row[written.end() if written else link.at : link.end].sub(r"\A[\s&}]+", "") or text
        interpreted = link.formula is not None and not any(isinstance(node, Opaque) for node in walk(link.formula))
        asserted = draft.cue in (Cue.THEN, Cue.HENCE) and draft.bare and draft.footing is Footing.SURE
        asserted |= link.sign == "other" and draft.maths.display and draft.stance not in (*SUPPOSED, Stance.MENTION)
        asserted &= link.formula is not None and not is_a_map(link.source)
        if link.sign in _NO_STEP and (link.sign == "approx" or not (interpreted or asserted)):
            (self._skip if link.sign == "approx" and draft.stance not in SUPPOSED else self._unread)(
                clause, text, _NO_STEP[link.sign]
            )
            return
        earlier = self._links[clause] or (
            self._links.get(clause.before, []) if clause.continues and clause.before else []
        )
        before = earlier[-1] if earlier else None
        role = self._roles.role(clause, link, before)
        if role in (Role.DEFINITION, Role.HYPOTHESIS) and self._givens.is_under_a_doubtful_range(draft, link):
            role = Role.MENTION
        in_doubt = role is Role.MENTION or (before is not None and before.may_be_supposed)
        undecided = in_doubt and self._state.own and self._roles.may_be_asserted(clause, link)
        role = Role.CLAIM if undecided else role
        statement = self._statement(clause, Text.join([*(side + " " for side in borrowed), text]), sign, role)
        if borrowed:
            statement.source = " ".join(sources.as_written(part.strip(" &\n")) for part in (*borrowed, text))
        if written and not draft.worded:
            left, right = (borrowed or [row[link.start : written.start()]])[0], self._last_side[clause]
            statement.written = Written(left.strip(" &\n"), row.group(written), right.strip(" &\n,.;"), sources)
        statement.before = before
        statement.after_dots, statement.has_unit = after_dots, link.has_unit
        statement.sure &= statement.asserted or not self._roles.subjects(clause)  # A bare range may be on offer only.
        if statement.before:
            statement.before.continued = True
        if clause.arrow and clause.before:
            statement.arrow = clause.arrow
            conjuncts = clause.before.conjuncts
            premises = tuple(link for each in conjuncts for link in self._links.get(each, ()))
            spoilt = any(each.problem or (each.parsed.error and not each.parsed.links) for each in conjuncts)
            statement.premises = () if spoilt or not all(each.formula for each in premises) else premises
        beside = earlier or (self._links.get(clause.joined, []) if clause.joined else [])
        statement.side = beside[-1].side if beside else []
        statement.side.append(statement)
        statement.formula, statement.ranges = link.formula, tuple(clause.parsed.conditions)
        statement.bound = self._roles.heads(draft.bound) | {symbol.name for symbol in clause.parsed.bound}
        if link.formula is None:
            statement.problem, statement.problem_at = self._explained(link.error, draft)
            statement.names = self._symbols.names(link.source)
        else:
            # A declaration such as "x is real" reads as a formula with no symbol in it.
            statement.names = symbol_names(*link.readings, *statement.ranges) or self._symbols.names(link.source)
            if len(link.readings) > 1:
                statement.readings, statement.problem = link.readings, link.ambiguity
        if role in (Role.CLAIM, Role.GOAL) and link.formula:
            statement.ranges = self._symbols.claim(link.formula, statement.ranges).givens
        if draft.reworked and role is Role.CLAIM and not (before or clause.arrow) and self._is_a_condition(link):
            statement.doubt = statement.doubt or draft.lead or "the words before it may change its symbols"
        self._related |= statement.names if link.sign in COMPARISONS and not draft.worded else set()
        new = frozenset(name for name in statement.names if self._roles.is_new(name, draft))
        ranges = draft.fronted and role is Role.HYPOTHESIS and self._state.own and self._roles.brings_in(clause, link)
        if role is not Role.CLAIM:
            self._givens.as_given(statement, clause, link)
        if ranges and statement.givens and not (self._document.answer or draft.carried):
            self._givens.front(statement, clause)
        self._givens.track(statement, draft, link, new=new)
        statement.may_be_supposed = undecided and bool(
            draft.chosen or draft.denied or draft.reported or draft.cue not in (Cue.SET, Cue.WHERE)
        )
        statement.may_be_supposed |= draft.annotates or draft.optional or (draft.offered and self._document.answer)
        governed = draft.footing is not Footing.SURE and draft.cue in (Cue.ASSUME, Cue.LET, Cue.FIX, Cue.IF)
        if undecided and (draft.denied or governed):
            statement.presumes = (ASSERTED_AS_IT_STANDS, *statement.presumes)
        if self._state.own and role not in (Role.GOAL, Role.MENTION):
            statement.chosen_again = self._roles.chosen_again(clause)
        if statement.role is Role.MENTION:
            self._skip(clause, text, _NAMED)
            self._roles.meet(self._roles.mentioned, statement.names if draft.stance in SUPPOSED else (), draft)
        elif role is not Role.GOAL:
            self._roles.meet(self._roles.used, statement.names, draft)
        for node in (node for node in walk(*link.readings) if isinstance(node, Sym)):
            self._roles.entries.setdefault(node.name, set()).add(node)
        self._links[clause].append(statement)
        self._state.entries.append(statement)
