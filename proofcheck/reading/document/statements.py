"""Clauses made into statements: each link with its place, its neighbours and what it contributes."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace

from proofcheck.errors import UserError
from proofcheck.reading.document.clauses import Clause, across_dots, clauses_of, lift_theorem_conditions
from proofcheck.reading.document.closure import Closure
from proofcheck.reading.document.lapses import Lapses
from proofcheck.reading.document.roles import LOCAL, SUPPOSED, Roles, indices_in, learn
from proofcheck.reading.document.sorts import ASSERTED_AS_IT_STANDS, Sorts
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula import Link
from proofcheck.reading.formula.symbols.redefined import Usage
from proofcheck.reading.outline import (
    Connective,
    Document,
    Lapse,
    Remark,
    RemarkKind,
    Role,
    ScopeKind,
    Skipped,
    Statement,
    Weight,
    Written,
)
from proofcheck.reading.prose.gist import weight_of
from proofcheck.reading.prose.grammar import SUPPOSING
from proofcheck.reading.prose.items import Draft, Footing, Note, Reach, Stance, wording
from proofcheck.reading.prose.lexicon import Class, Cue, Mark
from proofcheck.reading.prose.reasons import read_reason
from proofcheck.reading.source.files import Place, Sources
from proofcheck.reading.source.markup import Maths, Page
from proofcheck.reading.source.rows import RELATION, is_a_map, may_be_misdivided, setting_of
from proofcheck.reading.source.text import Text
from proofcheck.terms import (
    Add,
    Big,
    Distributed,
    Div,
    Formula,
    Mul,
    Not,
    Notion,
    Opaque,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    all_of,
    symbol_names,
    variables,
    walk,
)

MAX_CONDITIONS = 20
"""Of one sentence."""
MAX_STATEMENTS = 20_000
"""Hypotheses and steps in one document. A whole book of proofs has a few thousand."""

_NAMED = "the text names this relation, and does not surely assert or suppose it"
_INTEGERS = re.compile(r"\\mathbb\s*\{?[ZN]|[ℤℕ]|dots|…|\\arg|\[\w\]|\\\{|integer|even|odd|\\mathcal|\\in\s*\[1")
"""In a declaration: the sets that the reader of formulas takes for sets of integers."""
_NAMED_SET = re.compile(r"\\in\s*(?![\s\[(]|\\(?:mathbb|left|\{))")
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
        self._document, self._symbols = document, document.symbols
        self._roles, self._lapses = Roles(document), Lapses(answer=document.answer)
        self._closure, self._sorts = Closure(document, self._roles), Sorts(usage)
        self._links: dict[Clause, list[Statement]] = {}
        self._last_side: dict[Clause, Text] = {}
        self._entries: list[Statement | Remark] = []
        self._sources, self._own = Sources(), False
        self._spoilt: tuple[Maths, Statement] | None = None
        """The latest formula that is unreadable as a whole, and so one step however many clauses it seems to have."""
        self._fronted: list[tuple[Statement, Draft]] = []

    def build(
        self, items: Sequence[Draft | Note], sources: Sources, page: Page | None, *, own: bool = False
    ) -> list[Statement | Remark]:
        """`own` is set for the document's text, and not for its context, givens or targets."""
        self._sources, self._own, self._entries = sources, own, []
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
            self._carry_ranges(item)
            self._lapses.enter(item)
            for scope in (scope for scope in item.scope.outwards() if scope.kind is ScopeKind.THEOREM):
                scope.place = scope.place or sources.place(scope.start)
            if isinstance(clause, Note):
                self._note(clause, page)
            else:
                self._clause(clause)
            self._count += 0 if isinstance(clause, Note) or item.carried else max(1, len(self._links[clause]))
            require_room(self._count)
        self._list_idle_conditions()
        return self._entries

    def _carry_ranges(self, item: Draft | Note) -> None:
        """After "For $t > 0$, ..." has brought in t, the rest of its paragraph speaks of that t."""
        while self._fronted and self._fronted[0][1].sentence < item.sentence:
            statement, draft = self._fronted.pop(0)
            home = statement.scope.parent
            if not (home and home in item.scope.outwards()):
                continue
            again = replace(statement, scope=home, lapses=[], silent=True)
            if self._sets_the_scene(draft):
                self._entries.append(again)
                self._lapses.suppose(again, draft, new=True)
            elif item.paragraph == statement.scope.lingers:
                self._entries.append(again)
                self._lapses.carry(again, draft)

    def _sets_the_scene(self, draft: Draft) -> bool:
        """As "for $a \\in [0, 1]$ put $y = a x$" does: the rest of the text can only mean that y, and so that a."""
        recent = (each for each in self._entries[-MAX_CONDITIONS:] if isinstance(each, Statement))
        defined = (each.formula for each in recent if each.sentence == draft.sentence and each.defines and each.formula)
        sides = ((each.lhs, each.rhs) for each in walk(*defined) if isinstance(each, Rel) and each.op == "=")
        own = self._roles.heads([setting_of(draft.row.text.chars) or ""])
        return any(own & symbol_names(right) and own.isdisjoint(symbol_names(left)) for left, right in sides)

    def _list_idle_conditions(self) -> None:
        """ "It is least when $x = 1$" supposes something and concludes only in words."""
        statements = [entry for entry in self._entries if isinstance(entry, Statement)]
        concluding = {entry.scope for entry in statements if not entry.silent}
        for entry in statements if self._own else []:
            if (
                entry.scope.kind is ScopeKind.SUPPOSITION
                and entry.scope not in concluding
                and not entry.carried
                and r"\text{" not in entry.source
            ):
                self._document.skipped.append(Skipped(entry.place, entry.source, "a condition on a statement in words"))

    def _note(self, note: Note, page: Page | None) -> None:
        roles, unread = self._roles, note.kind is RemarkKind.UNREAD
        subjects = roles.heads(note.subjects)
        mentioned = (
            frozenset().union(*map(self._symbols.names, (*note.subjects, *note.mentions))) if unread else subjects
        )
        supposed = note.cue in SUPPOSING and note.cue not in (Cue.GRANT, Cue.DEFINE, Cue.SET)
        remark = Remark(
            kind=note.kind,
            scope=note.scope,
            place=self._sources.place(note.text.strip().extent[0] if note.text.chars.strip() else note.text.extent[0]),
            text=wording(note.text, page) if page else "",
            names=(subjects or mentioned) if note.subjects else mentioned,
            supposed=supposed and not note.spelt_out,
            describes=(bool(note.subjects) or note.cue in SUPPOSING)
            and not note.spelt_out
            and Class.UNKNOWN in note.classes,
            labelled=note.labelled,
            heading=note.heading,
            sentence=note.sentence,
            weight=weight_of(note, page) if page and unread and self._document.answer else Weight.ANY,
            connective=note.connective,
            rules=note.rules,
            external=not self._own,
        )
        afresh = note.cue is Cue.LET or (
            note.cue is Cue.FIX and note.scope.kind is not ScopeKind.PROOF and note.labelled
        )
        remark.introduces = subjects if afresh and not note.restricts else frozenset()
        self._entries.append(remark)
        self._lapses.introduce(remark.introduces, note)
        new = frozenset(name for name in subjects if roles.is_new(name, note))
        self._sorts.describe(new | remark.introduces, note, has_a_sort=note.has_a_sort or not unread)
        if unread:
            brought_in = roles.heads(note.untyped).difference(*map(self._symbols.names, note.declared))
            untyped = frozenset(name for name in brought_in if roles.is_new(name, note))
            self._sorts.describe(untyped, note, has_a_sort=False)
            self._sorts.doubt(note, subjects)
            operations = [term for term in map(roles.term, note.subjects) if term and _is_an_operation(term)]
            if operations and note.cue in (Cue.SET, Cue.DEFINE):
                self._sorts.doubt_the_arithmetic(note.scope)
            elif Class.UNKNOWN in note.classes:
                self._sorts.doubt_operations(operations, note.scope)
            self._set_aside(note, mentioned)
            roles.meet(roles.mentioned, subjects | roles.heads(note.mentions), note)
        elif note.kind is RemarkKind.DECLARATION:
            roles.meet(roles.declared, subjects, note)
        if note.cue is Cue.FIX or (note.cue is Cue.LET and (unread or Class.LABEL in note.classes)):
            learn(self._closure.fixed, subjects, note.scope)
        if note.kind is RemarkKind.THE_GOAL:
            self._suppose_goal(remark)

    def _set_aside(self, note: Note, mentioned: frozenset[str]) -> None:
        """The hypotheses that words which were not read may end."""
        roles, lapses = self._roles, self._lapses
        related = any(kind in note.classes for kind in (Class.RELATION, Class.SETTING))
        denies = related and (Class.NEGATION in note.classes or note.cue is Cue.ASSUME)
        lapses.doubt(note, mentioned if denies else frozenset(), mentioned)
        if note.reach is Reach.DEFINITIONS:
            lapses.speak_of(frozenset(roles.definitions), note)
        if (note.comments and note.cue in (Cue.THEN, Cue.HENCE, Cue.BECAUSE)) or note.cue is Cue.GOAL:
            return  # A consequence, a reason or an aim speaks of its letters as they were.
        lapses.cite(note.cites if Class.REFERENCE in note.classes and not note.comments else (), note)
        spared = {each for each in (*note.letters, *note.objects) if each in note.complements or "(" in each}
        spared = spared if note.comments or note.argues else set()
        spared |= {*note.letters} - {*note.objects} if note.argues and not note.subjects else set()
        lapses.act_on(roles.heads([each for each in note.objects if each not in spared]), note)
        letters = [each for each in note.letters if each not in spared]
        lapses.speak_of(roles.letters(letters) | roles.letters(note.subjects, whole=True), note)

    def _suppose_goal(self, remark: Remark) -> None:
        open_scopes = list(remark.scope.outwards())
        # An answer's "Claim:" is proved by what follows it, with no "Proof." to keep it open.
        anywhere = self._document.answer and remark.scope.kind is ScopeKind.INDUCTION
        goals = [
            e
            for e in self._entries[-500:]
            if isinstance(e, Statement) and e.role is Role.GOAL and (anywhere or e.scope in open_scopes)
        ]
        goals = [goal for goal in goals if goal.scope is goals[-1].scope] or self._document.targets[:1]
        formulas = [goal.formula for goal in goals if goal.formula]
        if not goals or len(formulas) < len(goals):
            self._entries.append(replace(remark, kind=RemarkKind.UNREAD, supposed=True))
            return
        formula = Not(all_of(formulas)) if remark.scope.kind is ScopeKind.CONTRADICTION else all_of(formulas)
        supposition = Statement(
            role=Role.HYPOTHESIS, scope=remark.scope, place=remark.place, span=None, source=remark.text
        )
        names = symbol_names(formula)
        self._entries.append(replace(supposition, formula=formula, givens=(formula,), names=names, silent=True))

    def _clause(self, clause: Clause) -> None:
        draft, parsed = clause.draft, clause.parsed
        text = draft.row.text[parsed.start : parsed.end]
        self._links[clause], self._last_side[clause] = [], text
        unreadable = not parsed.links and parsed.error and RELATION.search(text.chars)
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
                self._entries.append(whole)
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
        if self._own and text and not (clause.draft.worded or clause.draft.carried):
            place, source = self._sources.place(text.strip().extent[0]), self._sources.as_written(text)
            self._document.skipped.append(Skipped(place, source, reason))

    def _unread(self, clause: Clause, text: Text, reason: str) -> None:
        self._skip(clause, text, reason)
        draft, place = clause.draft, self._sources.place(text.extent[0])
        names, source = self._symbols.names(text.chars), self._sources.as_written(text)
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
            self._entries.append(remark)
            self._roles.meet(self._roles.mentioned, names, draft)

    def _explained(self, error: Unreadable | None, draft: Draft) -> tuple[str, Place | None]:
        if error is None:
            return "this formula was not understood", None
        at = min(max(error.offset, 0), len(draft.row.text) - 1)
        return error.reason, self._sources.place(draft.row.text.starts[at])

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
            place=self._sources.place(sign.starts[0] if sign else text.extent[0]),
            span=self._sources.span(text),
            source=text.chars if draft.worded else self._sources.as_written(text),
            labels=draft.row.labels,
            paragraph=draft.paragraph,
            display=draft.maths.display,
            sentence=draft.sentence,
            asserted=draft.stance in (Stance.ASSERT, Stance.GOAL) or Mark.INDUCTION in draft.marks,
            sure=draft.footing is Footing.SURE and draft.stance not in SUPPOSED,
            doubt=next(filter(None, [draft.doubt, *(each.doubt for each in remarks), code, condition]), None),
            denied=draft.denied,
            misdivided=may_be_misdivided(draft.maths.text.chars),
            connective=Connective.OTHERWISE if any(each.otherwise for each in remarks) else draft.connective,
            conjoined=Class.AND in draft.joint,
            rules=draft.rules.union(*(each.rules for each in remarks)),
            appeals=draft.appeals or any(each.appeals for each in remarks),
            lead=draft.lead,
            reason=" ".join([draft.row.reason, *clause.parsed.remarks]).strip(),
            cites=(*draft.cites, *(label for each in remarks for label in each.cites)),
            silent=(draft.worded and role not in (Role.CLAIM, Role.GOAL)) or not self._own,
            external=not self._own,
            carried=draft.carried,
        )

    def _link(self, clause: Clause, link: Link, *, first: bool, after_dots: bool) -> None:
        draft, row = clause.draft, clause.draft.row.text
        text, sign = row[link.start : link.end], row[link.at : link.at + 1]
        borrowed = [self._last_side[clause.before]] if first and clause.continues and clause.before else []
        written = RELATION.search(row.chars, link.at, link.end)
        self._last_side[clause] = row[written.end() if written else link.at : link.end].sub(r"\A[\s&}]+", "") or text
        interpreted = link.formula is not None and not any(isinstance(node, Opaque) for node in walk(link.formula))
        asserted = draft.cue in (Cue.THEN, Cue.HENCE) and draft.bare and draft.footing is Footing.SURE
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
        if role in (Role.DEFINITION, Role.HYPOTHESIS) and self._is_under_a_doubtful_range(draft, link):
            role = Role.MENTION
        in_doubt = role is Role.MENTION or (before is not None and before.may_be_supposed)
        undecided = in_doubt and self._own and self._roles.may_be_asserted(clause, link)
        role = Role.CLAIM if undecided else role
        statement = self._statement(clause, Text.join([*(side + " " for side in borrowed), text]), sign, role)
        if borrowed:
            statement.source = " ".join(self._sources.as_written(part.strip(" &\n")) for part in (*borrowed, text))
        if written and not draft.worded:
            left, right = (borrowed or [row[link.start : written.start()]])[0], self._last_side[clause]
            statement.written = Written(left.strip(" &\n"), row.group(written), right.strip(" &\n,.;"), self._sources)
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
        new = any(self._roles.is_new(name, draft) for name in statement.names)
        ranges = draft.fronted and role is Role.HYPOTHESIS and self._own and self._roles.brings_in(clause, link)
        if role is not Role.CLAIM:
            self._as_given(statement, clause, link)
        if ranges and statement.givens and not (self._document.answer or draft.carried):
            self._fronted.append((statement, draft))
            self._roles.ranging |= self._roles.subjects(clause)
        self._track(statement, draft, link, new=new)
        statement.may_be_supposed = undecided and bool(
            draft.chosen or draft.denied or draft.reported or draft.cue not in (Cue.SET, Cue.WHERE)
        )
        if undecided and (draft.denied or draft.cue in (Cue.ASSUME, Cue.LET, Cue.FIX, Cue.IF)):
            statement.presumes = (ASSERTED_AS_IT_STANDS, *statement.presumes)
        if self._own and role not in (Role.GOAL, Role.MENTION):
            statement.chosen_again = self._roles.chosen_again(clause)
        if statement.role is Role.MENTION:
            self._skip(clause, text, _NAMED)
            self._roles.meet(self._roles.mentioned, statement.names if draft.stance in SUPPOSED else (), draft)
        elif role is not Role.GOAL:
            self._roles.meet(self._roles.used, statement.names, draft)
        for node in (node for node in walk(*link.readings) if isinstance(node, Sym)):
            self._roles.entries.setdefault(node.name, set()).add(node)
        self._links[clause].append(statement)
        self._entries.append(statement)

    def _is_under_a_doubtful_range(self, draft: Draft, link: Link) -> bool:
        """Without the "for t < T" that was only mentioned, `r_t = 0` would be said of every t."""
        if draft.scope.kind is not ScopeKind.SUPPOSITION:
            return False
        indices = indices_in(*link.readings)
        beside = (each for each in self._entries[-MAX_CONDITIONS:] if each.scope is draft.scope)
        return any(
            isinstance(each, Statement) and each.role is Role.MENTION and each.names & indices for each in beside
        )

    def _track(self, statement: Statement, draft: Draft, link: Link, *, new: bool) -> None:
        """Keep up with which hypotheses and sorts are sure."""
        self._sorts.meet_naturals(statement, draft.row.text.chars)
        if link.sign == "<-" and link.defines:
            self._lapses.speak_of(frozenset({link.defines.name}), draft)
        if statement.role in (Role.MENTION, Role.CLAIM) and draft.footing is not Footing.SURE and not draft.denied:
            self._lapses.admit(link.formula, draft)
        if statement.role in (Role.CLAIM, Role.GOAL, Role.PREMISE):
            self._lapses.step(statement, draft)
            statement.presumes = self._sorts.presumed_by(statement, link.source, self._document.complete)
            statement.unconventional = self._sorts.may_have_own_notation(link.source, statement.scope)
            self._closure.goals += [statement] if statement.role is Role.GOAL else []
        if statement.role in (Role.HYPOTHESIS, Role.DEFINITION, Role.EXISTS, Role.PREMISE):
            self._lapses.introduce(statement.introduces, draft)
            self._lapses.suppose(statement, draft, new=new)
            distributed = link.sign == "~" or any(isinstance(node, Distributed) for node in walk(*link.readings))
            if distributed and self._sorts.may_have_own_parameters(link.source, statement.scope):
                statement.lapses.append(Lapse(draft.sentence, sys.maxsize, statement.scope))
            declares = link.sign in ("in", "is", "~")
            counts = declares and (bool(_INTEGERS.search(link.source)) or statement.defines is not None)
            described = any(isinstance(node, Notion | Big) for node in walk(*link.readings))
            named = None if described else _NAMED_SET.search(link.source)
            sets = self._symbols.names(link.source[named.end() :]) if named else frozenset()
            self._sorts.suppose(statement, types=declares and not named, counts=counts, sets=sets)

    def _as_given(self, statement: Statement, clause: Clause, link: Link) -> None:
        draft, role = clause.draft, statement.role
        if role is Role.DEFINITION:
            self._define(statement, clause, link)
        elif role is Role.EXISTS:
            statement.silent |= draft.cue is Cue.SOME and not draft.chosen
        elif role is Role.PREMISE:
            plain = link.lhs is None or link.rhs is None or symbol_names(link.lhs) <= symbol_names(link.rhs)
            statement.redefines = draft.stance is Stance.DEFINE and plain
        elif role is Role.HYPOTHESIS:
            discharged = any(scope.kind in (*LOCAL, ScopeKind.THEOREM) for scope in statement.scope.outwards())
            statement.silent |= (
                (link.sign == "in" and not draft.row.labels)
                or (discharged and not draft.row.labels)
                or draft.cue is Cue.SOME
            )
            statement.lasting = draft.cue in (Cue.LET, Cue.ASSUME) and statement.scope.kind is ScopeKind.SUPPOSITION
            subject = [side for side in (link.lhs, link.rhs) if isinstance(side, Sym)]
            names = frozenset(side.name for side in subject) if link.sign not in ("in", "is") else statement.names
            self._roles.meet(self._roles.declared, names, draft)
            if (
                draft.cue is Cue.LET
                and subject
                and (subject[0] is link.lhs or not symbol_names(*filter(None, [link.lhs])))
            ):
                statement.introduces = frozenset({subject[0].name})
            if draft.cue is Cue.FIX:
                learn(self._closure.fixed, names, statement.scope)
        if statement.formula is None or draft.maths.listed or (role is Role.MENTION and draft.denied):
            return
        # A problem is checked in its usual reading before it is set, and staff are told of the other.
        if statement.readings and role is not Role.GOAL and not (statement.external and self._document.answer):
            statement.formula = None
            return
        some = self._roles.some(clause)
        if statement.scope.kind not in LOCAL:
            statement.for_some = tuple(
                v for v in variables(statement.formula) if v.name in some and v.sort is not Sort.INTEGER
            )
        if link.sign in ("in", "is"):
            statement.names |= self._symbols.names(link.source)
        domain = self._domain_of(link, draft) if role is Role.DEFINITION else []
        statement.givens = self._closure.closed(statement, clause, link, domain)
        if self._own and role is not Role.GOAL and (domain or self._closure.at_one_value(statement, clause, link)):
            # It may be meant of every value after all, and then rescue a step that fails.
            doubt = Remark(
                kind=RemarkKind.UNREAD,
                scope=statement.scope,
                place=statement.place,
                text=f"${statement.source}$",
                names=statement.names,
            )
            self._entries.append(doubt)
        statement.silent |= link.sign == "is" and not statement.givens
        if role is not Role.GOAL:
            typed = statement.names if link.sign == "in" and "mathbb" in link.source else frozenset()
            statement.names = (symbol_names(*statement.givens) or statement.names) | typed

    def _domain_of(self, link: Link, draft: Draft) -> list[Formula]:
        """ "Let $x \\ge 0$ and $f(x) = x^2$" says nothing of f(-1)."""
        arguments = {each for each in link.defines.args if isinstance(each, Sym)} if link.defines else set()
        real = {each for each in arguments if each.sort is Sort.REAL and not each.args}
        beside = (each for each in self._entries[-MAX_CONDITIONS:] if isinstance(each, Statement))
        said = (
            each.formula
            for each in beside
            if each.sentence == draft.sentence >= 0
            and each.role is Role.HYPOTHESIS
            and each.scope.kind is not ScopeKind.SUPPOSITION
        )
        return [each for each in said if isinstance(each, Rel) and each.op != "=" and each.free and each.free <= real]

    def _define(self, statement: Statement, clause: Clause, link: Link) -> None:
        subject = link.defines or link.lhs
        if not isinstance(subject, Sym) or link.sign == "<-":
            statement.role = Role.MENTION if link.sign == "<-" else Role.HYPOTHESIS
            return
        if clause.draft.cue is Cue.SETTING and statement.scope.kind is ScopeKind.SUPPOSITION and statement.scope.parent:
            statement.scope = statement.scope.parent
        name = statement.defines = subject.name
        sides = self._roles.definitions.setdefault(name, [])
        if subject in sides or (not subject.args and (clause.draft.cue is Cue.LET or name in self._roles.ranging)):
            statement.introduces = frozenset({name})
            sides.clear()
        sides.append(subject)
        statement.lasting = (
            clause.draft.stance is Stance.DEFINE or link.sign == ":=" or clause.draft.verb is Class.DEFINED_BY
        )
        statement.silent = not self._own
        statement.chooses = (
            clause.draft.stance in SUPPOSED and not statement.lasting and clause.draft.cue is not Cue.WHERE
        )
        self._roles.meet(self._roles.declared, {name}, clause.draft)
        for entry in self._entries[-4:]:
            # "Let m be the mean, $m = ...$": the formula says what the words suppose.
            if isinstance(entry, Remark) and entry.kind is RemarkKind.UNREAD and entry.names == {name}:
                entry.supposed = False


def _is_an_operation(term: Term) -> bool:
    """As `a/b` is in "write $a/b$ for ...", which gives the sign a meaning of its own."""
    return isinstance(term, Add | Mul | Div | Pow) and all(isinstance(each, Sym) for each in term.children)
