"""What a hypothesis or definition contributes, and the ranges that outlast their sentence."""

import re
import sys
from dataclasses import replace

from proofcheck.reading.document.statements.clauses import Clause
from proofcheck.reading.document.statements.lapses import names_a_random_variable
from proofcheck.reading.document.statements.roles import LOCAL, SUPPOSED, indices_in, learn
from proofcheck.reading.document.statements.state import State
from proofcheck.reading.formula import Link
from proofcheck.reading.outline import (
    Lapse,
    Remark,
    RemarkKind,
    Role,
    ScopeKind,
    Statement,
)
from proofcheck.reading.prose.items import Draft, Footing, Note, Stance
from proofcheck.reading.prose.words.lexicon import Class, Cue
from proofcheck.reading.source.rows import setting_of
from proofcheck.terms import (
    Big,
    Distributed,
    Formula,
    Notion,
    Rel,
    Sort,
    Sym,
    symbol_names,
    variables,
    walk,
)

MAX_CONDITIONS = 20
"""Of one sentence."""
_INTEGERS = re.compile(r"\\mathbb\s*\{?[ZN]|[ℤℕ]|dots|…|\\arg|\[\w\]|\\\{|integer|even|odd|\\mathcal|\\in\s*\[1")
"""In a declaration: the sets that the reader of formulas takes for sets of integers."""
_NAMED_SET = re.compile(r"\\in\s*(?![\s\[(]|\\(?:mathbb|left|\{))")


class Givens:
    def __init__(self, state: State) -> None:
        self._state, self._document, self._symbols = state, state.document, state.symbols
        self._roles, self._lapses, self._closure, self._sorts = state.roles, state.lapses, state.closure, state.sorts
        self._meanings = state.meanings
        self._fronted: list[tuple[Statement, Draft]] = []

    def front(self, statement: Statement, clause: Clause) -> None:
        """Keep the range of a "for ..." that brings in its symbols."""
        self._fronted.append((statement, clause.draft))
        self._roles.ranging |= self._roles.subjects(clause)

    def carry_ranges(self, item: Draft | Note) -> None:
        """After "For $t > 0$, ..." has brought in t, the rest of its paragraph speaks of that t."""
        while self._fronted and self._fronted[0][1].sentence < item.sentence:
            statement, draft = self._fronted.pop(0)
            home = statement.scope.parent
            if statement.scope.kind is not ScopeKind.SUPPOSITION or not (home and home in item.scope.outwards()):
                continue
            again = replace(statement, scope=home, lapses=[], silent=True)
            if self._sets_the_scene(draft):
                self._state.entries.append(again)
                self._lapses.suppose(again, draft, new=statement.names)
            elif item.paragraph == statement.scope.lingers:
                self._state.entries.append(again)
                self._lapses.carry(again, draft)

    def _sets_the_scene(self, draft: Draft) -> bool:
        """As "for $a \\in [0, 1]$ put $y = a x$" does: the rest of the text can only mean that y, and so that a."""
        recent = (each for each in self._state.entries[-MAX_CONDITIONS:] if isinstance(each, Statement))
        defined = (each.formula for each in recent if each.sentence == draft.sentence and each.defines and each.formula)
        sides = ((each.lhs, each.rhs) for each in walk(*defined) if isinstance(each, Rel) and each.op == "=")
        own = self._roles.heads([setting_of(draft.row.text.chars) or ""])
        return any(own & symbol_names(right) and own.isdisjoint(symbol_names(left)) for left, right in sides)

    def is_under_a_doubtful_range(self, draft: Draft, link: Link) -> bool:
        """Without the "for t < T" that was only mentioned, `r_t = 0` would be said of every t."""
        if draft.scope.kind is not ScopeKind.SUPPOSITION:
            return False
        indices = indices_in(*link.readings)
        beside = (each for each in self._state.entries[-MAX_CONDITIONS:] if each.scope is draft.scope)
        return any(
            isinstance(each, Statement) and each.role is Role.MENTION and each.names & indices for each in beside
        )

    def track(self, statement: Statement, draft: Draft, link: Link, *, new: frozenset[str]) -> None:
        """Keep up with which hypotheses and sorts are sure."""
        self._meanings.meet_naturals(statement, draft.row.text.chars)
        given = statement.givens if draft.cue is Cue.FIX and link.sign == "=" and not statement.defines else ()
        if names_a_random_variable([*given, *map(self._roles.term, draft.bound)], new):
            self._lapses.condition(draft)
        chosen = new and link.sign != "=" and draft.cue not in (Cue.FOR, Cue.ALL)
        ranged = new & self._roles.heads([setting_of(link.source) or ""]) if chosen else frozenset()
        self._sorts.meet(ranged, statement, conditioned=self._lapses.is_conditioned(draft))
        if link.sign == "<-" and link.defines:
            self._lapses.speak_of(frozenset({link.defines.name}), draft)
        if statement.role in (Role.MENTION, Role.CLAIM) and draft.footing is not Footing.SURE and not draft.denied:
            self._lapses.admit(link.formula, draft)
        if statement.role in (Role.CLAIM, Role.GOAL, Role.PREMISE):
            self._lapses.step(statement, draft)
            if goal := statement.formula:
                usual = self._meanings.presumed_by(statement, goal, link.source, remeasured=draft.remeasured)
                sorts = self._sorts.presumed_by(statement, goal, self._document.complete)
                statement.presumes = tuple(dict.fromkeys((*usual, *sorts)))
            self._closure.goals += [statement] if statement.role is Role.GOAL else []
        if statement.role in (Role.HYPOTHESIS, Role.DEFINITION, Role.EXISTS, Role.PREMISE):
            self._lapses.introduce(statement.introduces, draft)
            declares = link.sign in ("in", "is", "~")
            counts = declares and (bool(_INTEGERS.search(link.source)) or statement.defines is not None)
            self._lapses.suppose(statement, draft, new=new, counts=counts)
            distributed = link.sign == "~" or any(isinstance(node, Distributed) for node in walk(*link.readings))
            own = distributed and self._meanings.may_have_own_parameters(link.source, statement.scope)
            worded = link.sign == "is" and self._state.own
            if own or (worded and self._meanings.may_have_own_meaning(link.source, statement.scope)):
                _make_only_possible(statement)
            if isinstance(statement.formula, Rel) and statement.formula.varies and not statement.defines:
                self._draw(statement, draft)
            described = any(isinstance(node, Notion | Big) for node in walk(*link.readings))
            named = None if described else _NAMED_SET.search(link.source)
            sets = self._symbols.names(link.source[named.end() :]) if named else frozenset()
            self._sorts.suppose(statement, types=declares and not named, counts=counts, sets=sets)

    def _draw(self, statement: Statement, draft: Draft) -> None:
        """To pick an index or an order by the outcome changes what is random, and how it is distributed."""
        random = [node for node in walk(*statement.givens) if isinstance(node, Sym) and node.random]
        self._sorts.make_random(self._closure.singled_out_in(draft) & indices_in(*random), statement.scope)
        if statement.scope.kind is ScopeKind.WLOG and len(random) > 1:
            self._meanings.reorder((each.name for each in random), statement.scope)

    def as_given(self, statement: Statement, clause: Clause, link: Link) -> None:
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
        if _is_limited_elsewhere(clause, link):
            clause = replace(clause, guards=[])
            _make_only_possible(statement)
        narrowed = (term for term in map(self._roles.term, draft.narrowed) if isinstance(term, Sym))
        if role is Role.HYPOTHESIS and any(each.sort is Sort.REAL and not each.args for each in narrowed):
            _make_only_possible(statement)
        domain = self._domain_of(link, draft) if role is Role.DEFINITION else []
        statement.givens = self._closure.closed(statement, clause, link, domain)
        if (
            self._state.own
            and role is not Role.GOAL
            and (domain or self._closure.at_one_value(statement, clause, link))
        ):
            # It may be meant of every value after all, and then rescue a step that fails.
            doubt = Remark(
                kind=RemarkKind.UNREAD,
                scope=statement.scope,
                place=statement.place,
                text=f"${statement.source}$",
                names=statement.names,
            )
            self._state.entries.append(doubt)
        statement.silent |= link.sign == "is" and not statement.givens
        if role is not Role.GOAL:
            typed = statement.names if link.sign == "in" and "mathbb" in link.source else frozenset()
            statement.names = (symbol_names(*statement.givens) or statement.names) | typed

    def _domain_of(self, link: Link, draft: Draft) -> list[Formula]:
        """ "Let $x \\ge 0$ and $f(x) = x^2$" says nothing of f(-1)."""
        arguments = {each for each in link.defines.args if isinstance(each, Sym)} if link.defines else set()
        real = {each for each in arguments if each.sort is Sort.REAL and not each.args}
        beside = (each for each in self._state.entries[-MAX_CONDITIONS:] if isinstance(each, Statement))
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
        statement.silent = not self._state.own
        statement.chooses = (
            clause.draft.stance in SUPPOSED and not statement.lasting and clause.draft.cue is not Cue.WHERE
        )
        self._roles.define(name, clause.draft)
        for entry in self._state.entries[-4:]:
            # "Let m be the mean, $m = ...$": the formula says what the words suppose.
            if isinstance(entry, Remark) and entry.kind is RemarkKind.UNREAD and entry.names == {name}:
                entry.supposed = False


def _is_limited_elsewhere(clause: Clause, link: Link) -> bool:
    """In "$f$ is convex for $x > 0$" the range is that of an argument which the words leave out."""
    names = symbol_names(*link.readings)
    ranges = (guard.formula for guard in clause.guards if guard.formula)
    return link.sign == "is" and any(symbol_names(each) and names.isdisjoint(symbol_names(each)) for each in ranges)


def _make_only_possible(statement: Statement) -> None:
    statement.lapses.append(Lapse(statement.sentence, sys.maxsize, statement.scope))
