"""One sentence: which of its formulas are supposed, defined or asserted, and how surely.

A clause that is not read gives no sure premise about known symbols, and neither does a clause that it may govern: one
that follows it, or one that it follows with no "and" between.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from proofcheck.reading.outline import Arrow, Connective, RemarkKind, Scope, ScopeKind
from proofcheck.reading.prose.descriptions import describe, introduced_in, sorts_named
from proofcheck.reading.prose.grammar import EVERY_ONE, QUALIFYING, SUPPOSING, Clause, Form, clauses_of
from proofcheck.reading.prose.hedges import (
    counts_something,
    floor_after,
    follows_a_verb,
    goes_on_a_predicate,
    interrupts_a_condition,
    is_worked_out,
    may_be_a_result,
    opens_with_a_circumstance,
    starts_with_a_verb,
    verb_among_unknown_words,
)
from proofcheck.reading.prose.items import Draft, Footing, Note, Stance, wording
from proofcheck.reading.prose.lexicon import Class, Cue, Mark
from proofcheck.reading.prose.ranges import ends_a_range, is_outside_the_range, limited_by
from proofcheck.reading.prose.reasons import cited_in, rules_in
from proofcheck.reading.prose.remarks import conventions_named, formulas_in, place_symbols, weigh
from proofcheck.reading.prose.sample_means import sample_means
from proofcheck.reading.prose.sentences import Sentence
from proofcheck.reading.prose.tokens import Token
from proofcheck.reading.source.markup import SLOT, Maths, Page
from proofcheck.reading.source.rows import RELATION, Row, setting_of, sides, split_rows

_ASSERTING = (Cue.THEN, Cue.HENCE, Cue.THAT_IS, Cue.STATE, Cue.BECAUSE, Cue.OTHERWISE)
_GOALS = (Cue.GOAL, Cue.SUFFICES)
_CONDITIONS = (Cue.IF, Cue.FOR, Cue.ALL)
_ARROWS: dict[Cue, Arrow] = {Cue.IMPLIES: "=>", Cue.ONLY_IF: "=>", Cue.STATE: "=>", Cue.IFF: "<=>"}
_STANCES = {
    **dict.fromkeys((*SUPPOSING, *QUALIFYING), Stance.ASSUME),
    **dict.fromkeys((Cue.SET, Cue.SETTING, Cue.WHERE), Stance.SET),
    **dict.fromkeys(_ASSERTING, Stance.ASSERT),
    **dict.fromkeys(_GOALS, Stance.GOAL),
    Cue.DEFINE: Stance.DEFINE,
    Cue.EQUALITY: Stance.MENTION,
}
_CONNECTIVES = {
    **dict.fromkeys((Cue.THEN, Cue.HENCE, Cue.THAT_IS, Cue.IMPLIES), Connective.THEREFORE),
    **dict.fromkeys((Cue.BECAUSE, Cue.WHERE), Connective.BECAUSE),
    **dict.fromkeys((Cue.SUFFICES, Cue.IFF), Connective.SUFFICES),
    Cue.OTHERWISE: Connective.OTHERWISE,
}
_AFTER_ITS_NOUN = re.compile(r"[QSLZU]+F")
_NAMING = re.compile(r"(?:[SLZ]|ftU|HtK)F\Z")
"""A noun, or words such as "of the form", and then the relation that it names."""
_NAMED_SYMBOL = re.compile(r"a[QSLZUW]*B")
"""A noun phrase, then the symbol that it names, with its range or value."""
_SATISFIED = re.compile(r"t[QSLZUW]+Y[FB]|t[QSLZUW]*[Wg]F")
"""As "the iterates satisfy ..." and "the normal equations ..." are. If it is supposed, so is its relation."""
_SIDES = {"lhs": "L", "l": "L", "left": "L", "rhs": "R", "r": "R", "right": "R"}


def _in_margins(drafts: Sequence[Draft]) -> list[str]:
    """The relations in the reasons beside the rows, as in "(since $x > 0$)"."""
    return [latex for each in drafts for latex in re.findall(r"\$([^$]+)\$", each.row.reason) if sides(latex)]


def _keep_the_last_reported(drafts: Sequence[Draft]) -> None:
    """A sentence that has another relation to assert need not assert a doubtful one."""
    last = max(drafts, key=lambda draft: draft.row.text.extent[0], default=None)
    others = (each for each in drafts if last and each.maths is not last.maths)
    if any(each.stance in (Stance.ASSERT, Stance.GOAL) or each.maths.display for each in others):
        last = None
    for draft in drafts:
        draft.reported &= last is not None and draft.maths is last.maths


class SentenceReader:
    """Walks a sentence from clause to clause, carrying the cues that are in force."""

    def __init__(self, sentence: Sentence, page: Page, scope: Scope, opening: Cue | None) -> None:
        self._sentence, self._page, self._home, self._scope = sentence, page, scope, scope
        self._main = opening
        """The cue of the main clause."""
        self._side: Cue | None = None
        """The cue of a clause that qualifies the main one: "if", "for", "where"."""
        self._items: list[Draft | Note] = []
        self._unread: list[Note] = []
        self._subject: list[Draft] = []
        """The rows of the main clause so far, which a trailing clause qualifies."""
        self._latest: list[Draft] = []
        """The rows of the clause before."""
        self._guards: list[Draft] = []
        """Conditions that wait for the hypothesis that they limit."""
        self._bound: list[str] = []
        self._some: list[str] = []
        self._described: list[str] = []
        """The functions and sets of the sentence, of which "its fixed point" speaks."""
        self._ceiling = self._ceiling_at_cue = Footing.SURE
        """The surest footing that the clauses so far leave to the next."""
        self._floor = Footing.IF_NEW
        """The least that they leave to it."""
        self._limited = False
        self._first: Clause | None = None
        self._before: Clause | None = None
        self._arrow: Arrow | None = None
        self._connective: Connective | None = None
        self._awaiting = self._qualified = self._chosen = self._depends = self._aside = False
        """`_awaiting`: a cue has had no formula yet. `_qualified`: the side clause has had one."""

    @property
    def announces(self) -> bool:
        """Whether it ends with its hypotheses still to come, as "Assume the following:" does."""
        return self._awaiting and self._main in SUPPOSING and self._ceiling is Footing.SURE

    def read(self, clauses: Sequence[Clause], *, is_a_reason: bool) -> list[Draft | Note]:
        self._read(clauses)
        marks = frozenset().union(*(clause.marks for clause in clauses))
        spoken_for = not marks.isdisjoint((Mark.THE_CLAIM, Mark.FOR_CONTRADICTION))
        if self._awaiting and self._main is Cue.ASSUME and not spoken_for and not self._ends_in_a_colon:
            self._note_unread(clauses[-1])
        if self._main is Cue.DEFINE and not any(token.maths for clause in clauses for token in clause.tokens):
            for clause in (clause for clause in clauses if clause.read and clause.tokens):
                self._note_unread(clause)  # "Brackets denote the integer part."
        if self._guards and not self._subject:
            self._items += [replace(guard, stance=Stance.MENTION) for guard in self._guards]
        tokens = [token for clause in clauses for token in (*clause.tokens, *clause.asides)]
        items = [*self._unread, *self._items]
        _keep_the_last_reported([item for item in items if isinstance(item, Draft) and not item.worded])
        weigh(self._unread, clauses, self._sentence.text.chars, is_a_reason=is_a_reason)
        for item in items:
            item.marks = marks
            item.rules |= rules_in(tokens)
            item.cites += cited_in(tokens)
            if isinstance(item, Draft):
                item.appeals |= any(token.entry.appeals for token in tokens) or Mark.SIMILARLY in marks
                item.depends = self._depends
        return items

    @property
    def _ends_in_a_colon(self) -> bool:
        return not self._sentence.text.chars.rstrip(" \n*_").endswith(".")

    @property
    def _cue(self) -> Cue | None:
        return self._side or self._main

    def _read(self, clauses: Sequence[Clause]) -> None:
        self._first = clauses[0]
        for place, clause in enumerate(clauses):
            for cue in clause.cues:
                # "Here $n$ is an integer" completes the sentence before, and does not qualify one of its own.
                opens = cue is Cue.WHERE and not (place or self._aside) and all(each.predicate for each in clauses)
                self._take(Cue.FIX if opens else cue, clause)
            if (
                not place
                and clause.kinds == Class.SETTING
                and not self._cue
                and not clause.cues
                and ":" in "".join(each.joint for each in clauses[1:2])
            ):
                self._qualify(Cue.IF, clause)
            if not clause.cues and self._before:
                self._go_on(clause, clauses[place + 1 :])
            if clause.cues == [Cue.WHERE] and not clause.joint and clause.form is Form.ROUTINE and clause.tokens:
                # "A matrix with the rows exchanged" says something in words that are routine elsewhere.
                clause.read &= not (self._before and self._before.form is Form.DESCRIPTION)
            if self._is_alias(clause):
                continue
            afresh = ";" in clause.joint or (
                Cue.WHERE in clause.cues and clause.joint and clause.kinds == Class.SETTING
            )
            self._floor = min(Footing.IF_NEW if afresh else self._floor, floor_after(clause))
            self._limited |= not place and opens_with_a_circumstance(clause)
            self._limited |= interrupts_a_condition(clause, self._before)
            self._govern(clause)
            if Mark.PROVISIONAL in clause.marks and clause.joint and not clause.cues and self._main in SUPPOSING:
                self._ceiling = Footing.POSSIBLE
            if clause.form is Form.DESCRIPTION:
                self._description(clause)
            elif clause.form is Form.FORMULA:
                self._formula(clause, next(iter(clauses[place + 1 :]), None))
            else:
                self._words(clause)
            for aside in clause.asides:
                self._bracket(aside, clause)
            # "For large $t$" may limit all that follows it.
            if self._side in _CONDITIONS and not clause.read:
                self._floor = self._floor if self._qualified else min(self._floor, Footing.IF_IT_NAMES)
                self._limited = True
            self._before = clause

    def _take(self, cue: Cue, clause: Clause) -> None:
        follows = bool(self._latest) and not clause.joint and cue is clause.cues[0]
        pending = not clause.joint and (self._awaiting or (self._side is not None and not self._qualified))
        self._connective = _CONNECTIVES.get(cue, self._connective)
        if cue in _ARROWS and follows and self._side is None and (cue is not Cue.STATE or self._gives(clause)):
            self._arrow = _ARROWS[cue]
            if self._main in SUPPOSING:
                self._lower(Footing.POSSIBLE, self._latest)
        elif self._main is Cue.EQUALITY and cue not in _ASSERTING:
            return
        elif cue in (Cue.IFF, Cue.ONLY_IF):
            self._lower(Footing.POSSIBLE, self._latest)
            self._note_unread(clause)
        elif cue is Cue.SUCH or (
            cue is Cue.WHERE and (self._side or self._main in SUPPOSING) and not self._closes(clause)
        ):
            self._such(cue, clause)
        elif cue in QUALIFYING:
            self._qualify(cue, clause)
        elif cue in SUPPOSING and self._side is Cue.IF and not self._qualified:
            self._side = Cue.SETTING
        elif cue in SUPPOSING:
            self._suppose(cue, clause)
        elif (
            pending
            and cue is not Cue.THEN
            and cue not in _GOALS
            and (self._side or self._main in (*SUPPOSING, *_GOALS))
        ):
            self._side = None if self._qualified else self._side
        elif self._main in (*SUPPOSING, *_GOALS) and (not self._stated or self._glosses(cue)) and self._stays(cue):
            self._side, self._ceiling = None, self._ceiling_at_cue if cue is Cue.THAT_IS else self._ceiling
        else:
            self._assert(cue, clause)

    def _gives(self, clause: Clause) -> bool:
        """ "$x > 2$ gives $x^2 > 4$" is an implication, and "since $x > 2$ we have ..." is none."""
        before = self._before
        return bool(before and before.kinds == Class.SETTING and self._main is not Cue.BECAUSE and not before.verb)

    def _closes(self, clause: Clause) -> bool:
        """Whether "where" starts a clause of its own, after a condition that trails a formula."""
        if not self._subject or self._side is Cue.SOME:
            return False
        if self._main not in SUPPOSING:
            return bool(clause.joint)
        return self._side in (Cue.FOR, Cue.ALL) and is_outside_the_range(clause, self._subject[-1])

    @property
    def _stated(self) -> bool:
        return any(not draft.worded for draft in self._subject)

    def _glosses(self, cue: Cue) -> bool:
        """Whether it spells out a word, as in "suppose $x \\in S$ is feasible, meaning ..."."""
        before = self._before
        return cue is Cue.THAT_IS and before is not None and not before.read and not before.relations

    def _stays(self, cue: Cue) -> bool:
        """Whether an asserting cue is inside a hypothesis or goal, as in "suppose that for all k we have ..."."""
        return cue is Cue.THAT_IS or (cue in (Cue.THEN, Cue.STATE) and self._side is not None and not self._subject)

    def _such(self, cue: Cue, clause: Clause) -> None:
        if self._cue in (*SUPPOSING, *QUALIFYING) and (cue is Cue.WHERE or not (clause.joint and self._stated)):
            self._chosen = True
            if cue is Cue.WHERE and self._before and self._before.form is Form.DESCRIPTION and clause.joint:
                self._ceiling = self._ceiling_at_cue
        elif clause.joint:
            self._assert(Cue.HENCE, clause)
        else:
            self._ceiling = Footing.POSSIBLE
            self._note_unread(clause)

    @property
    def _hedged(self) -> bool:
        return self._floor < Footing.IF_NEW

    def _qualify(self, cue: Cue, clause: Clause) -> None:
        if cue in _CONDITIONS and (Class.AND in clause.joint or ";" in clause.joint or Class.BUT in clause.joint):
            self._start_afresh()
        self._depends |= cue is Cue.SOME and self._side is Cue.ALL
        if cue is Cue.WHERE and clause.joint:
            self._ceiling = Footing.SURE
        self._side, self._qualified, self._chosen = cue, False, False

    def _suppose(self, cue: Cue, clause: Clause) -> None:
        before = self._before
        authors = before and [token.words for token in before.tokens] in (["we"], ["i"]) and not clause.joint
        if authors and before and before.joint not in ("", ",") and not before.cues and self._side is not Cue.IF:
            self._ceiling, self._floor = Footing.SURE, Footing.IF_NEW
        elif self._ceiling < Footing.SURE and before and clause.joint and Class.NEGATION not in before.kinds:
            # A new command after a hypothesis stands alone. After other words it may be what someone else assumes.
            commanded = self._main in SUPPOSING and self._side is None
            self._ceiling = Footing.SURE if commanded else Footing.POSSIBLE if cue is Cue.ASSUME else Footing.IF_NEW
        elif self._ceiling < Footing.SURE and cue is Cue.DEFINE and before and Class.NEGATION not in before.kinds:
            self._ceiling = Footing.IF_IT_NAMES
        if self._main in SUPPOSING and self._subject:
            self._start_afresh()
        self._main, self._side, self._subject, self._awaiting, self._chosen = cue, None, [], True, False
        self._ceiling_at_cue = self._ceiling

    def _assert(self, cue: Cue, clause: Clause) -> None:
        consequence = self._side is not None and not self._subject
        if cue in (Cue.HENCE, Cue.BECAUSE, Cue.THEN) and not consequence and (clause.joint or not self._before):
            self._ceiling = Footing.SURE
        if self._main in SUPPOSING:
            self._guards, self._bound = [], []
        self._main = Cue.HENCE if cue is Cue.IMPLIES else cue
        self._side, self._subject, self._latest, self._awaiting, self._chosen = None, [], [], cue in _GOALS, False
        self._ceiling_at_cue = self._ceiling

    def _start_afresh(self) -> None:
        """The conditions so far are not those of what follows, as in "A if x > 0, and B if x < 0"."""
        self._scope, self._side, self._subject, self._guards, self._bound = self._home, None, [], [], []

    def _go_on(self, clause: Clause, later: Sequence[Clause]) -> None:
        """A clause with no cue may end the one in force."""
        pause = any(mark in clause.joint for mark in ":;") or clause.joint in (",", Class.BUT, f",{Class.BUT}")
        led = clause.form is not Form.DESCRIPTION and clause.kinds not in (Class.RELATION, Class.SETTING)
        display = any(token.maths and token.maths.display for token in clause.relations)
        if self._side and self._subject and self._main not in SUPPOSING:
            qualified_again = any(cue in _CONDITIONS for each in later[:1] for cue in each.cues)
            if (
                Class.RELATION in clause.kinds
                and self._side is not Cue.WHERE
                and (qualified_again or self._side is not Cue.IF)
            ):
                self._start_afresh()
        elif (
            self._side
            and not self._subject
            and self._side is not Cue.WHERE
            and not (self._side is Cue.SOME and self._chosen)
        ):
            if (
                (pause or not clause.joint)
                and (self._qualified or clause.joint)
                and not self._is_a_condition(clause, later)
            ):
                self._side = None
        elif self._side and clause.joint and Class.RELATION in clause.kinds and self._side is not Cue.IF:
            self._start_afresh()
        elif self._main in SUPPOSING and self._subject and not self._side and _goes_on_to_act(clause):
            self._main, self._subject, self._guards = None, [], []
        elif self._main in SUPPOSING and self._main is not Cue.GRANT and pause and not self._side:
            acts = Class.MANIPULATION in clause.kinds or Class.BY in clause.kinds or clause.verb is not None
            claimed = self._before and Mark.THE_CLAIM in self._before.marks and ":" not in clause.joint
            spliced = display and self._subject and ":" not in clause.joint and self._main is not Cue.DEFINE
            if self._spells_out(clause) and self._unread and not claimed:
                self._ceiling, self._unread[-1].spelt_out = self._ceiling_at_cue, True
            elif (led and (acts or display) and not self._awaiting) or claimed or spliced:
                self._main, self._subject, self._guards = None, [], []
            elif ":" in clause.joint and self._subject:
                self._ceiling = min(self._ceiling, Footing.IF_NEW)
        elif (
            self._main in (Cue.BECAUSE, Cue.GOAL) and pause and not self._side and self._before and self._before.tokens
        ) and (self._main is Cue.BECAUSE or (not self._subject and ":" not in clause.joint)):
            self._main, self._subject, self._connective = Cue.HENCE, [], Connective.THEREFORE

    def _spells_out(self, clause: Clause) -> bool:
        """Whether it is the formula of "assume that the estimate is accurate: ...", whatever those words mean."""
        before = self._before
        if before is None or before.read or before.relations or self._hedged or clause.kinds != Class.RELATION:
            return False
        if self._main is Cue.LET:
            return clause.joint == ":" and before.form is Form.DESCRIPTION
        stated = before.cues == [Cue.ASSUME] and before.kinds.startswith((Class.DEFINITE, Class.TERM))
        return stated and not (clause.joint == ";" or self._stated)

    def _is_a_condition(self, clause: Clause, later: Sequence[Clause]) -> bool:
        """In "if $a > 0$, $b > 0$, then ..." the second relation is one, and in "if $a > 0$, $b > 0$." it is not."""
        if ":" in clause.joint or (clause.form is not Form.DESCRIPTION and clause.kinds not in ("F", "B")):
            return False
        for each in later:
            if each.cues:
                closes = each.cues[0] in (Cue.THEN, Cue.STATE, *SUPPOSING) and Class.AND not in each.joint
                return closes and (self._side is Cue.IF or Class.RELATION not in clause.kinds)
            if each.relations and Class.AND not in each.joint and Class.RELATION not in clause.kinds:
                return True
        return False

    def _govern(self, clause: Clause) -> None:
        """What a clause that is not read, or an "or", does to the one before it."""
        if Class.OR in clause.joint and not self._are_alternatives(clause):
            self._lower(Footing.POSSIBLE, self._subject or self._guards or self._latest)
            self._note_unread(clause)
        qualifies = all(cue in (*QUALIFYING, Cue.SUCH) for cue in clause.cues)
        if clause.read or self._is_supposed_as_it_stands(clause):
            return
        if not clause.cues and self._hedged and goes_on_a_predicate(clause, self._before):
            self._lower(Footing.POSSIBLE, [draft for draft in self._latest if draft.worded])
        if not qualifies or any(joint in clause.joint for joint in (Class.AND, ";", ":")):
            return
        stands_alone = clause.joint if clause.form is Form.DESCRIPTION else clause.verb and clause.kinds[0] in "tap"
        if stands_alone and not clause.cues and self._side is None and Class.NEGATION not in clause.kinds:
            return
        if self._before and self._before.cues[-1:] == [Cue.SETTING] and starts_with_a_verb(clause):
            return
        if self._side is Cue.SETTING and clause.kinds[:2] in ("rt", "rp") and self._before and self._before.relations:
            self._lower(Footing.IF_IT_NAMES, self._latest)  # "Writing $k = L / m$ for the condition number"
            return
        introduced = self._before and (self._cue in (*SUPPOSING, Cue.WHERE) or len(self._before.tokens) > 1)
        counted = self._before and (
            counts_something(self._before, clause)
            or (_brings_in_a_symbol(self._before) and clause.kinds.startswith(Class.PREPOSITION))
        )
        if counted or (introduced and self._side in (None, Cue.WHERE) and starts_with_a_verb(clause)):
            for draft in self._latest:
                draft.footing = min(draft.footing, self._floor)
            return
        if self._side and not self._subject:
            self._lower(Footing.POSSIBLE, [] if clause.joint else self._latest)
            return
        before = self._before
        named = (
            before
            and before.predicate
            and before.predicate[-1].kind is Class.NOUN
            and clause.form is not Form.ROUTINE
            and not {Class.CIRCUMSTANCE, Class.UNKNOWN, Class.MANIPULATION} & set(clause.kinds)
        )
        if Cue.WHERE in clause.cues and (clause.joint or named):
            return
        comments = clause.joint == "," and [token.words for token in clause.tokens[:1]] == ["which"]
        if comments and not self._side and Class.NEGATION not in clause.kinds:
            return
        remark = (clause.joint == "," or clause.kinds.startswith(Class.BE)) and not self._side
        remark |= self._main in (Cue.SET, Cue.DEFINE) and clause.kinds[:2] in ("rt", "rp")
        kept = Footing.IF_IT_NAMES if opens_with_a_circumstance(clause) else max(self._floor, Footing.IF_IT_NAMES)
        for draft in self._subject if self._side else self._latest:
            draft.footing = min(draft.footing, kept if remark else Footing.POSSIBLE)
            draft.denied |= Class.NEGATION in clause.kinds and (not remark or clause.kinds[0] == Class.PRONOUN)

    def _is_supposed_as_it_stands(self, clause: Clause) -> bool:
        """Whether the words that were not read only say what a supposed relation is about."""
        if self._main not in (Cue.LET, Cue.ASSUME, Cue.FIX, Cue.GRANT) or self._side:
            return False
        leads = clause.cues or clause.joint.endswith(Class.AND)
        related = _SATISFIED.fullmatch(clause.kinds) and (
            Class.SATISFIES in clause.kinds or not {Cue.SUCH, Cue.ASSUME}.isdisjoint(clause.cues)
        )
        return bool(
            leads and (related or (clause.kinds[-1:] == Class.SETTING and _NAMED_SYMBOL.fullmatch(clause.kinds)))
        )

    def _lower(self, footing: Footing, drafts: Sequence[Draft]) -> None:
        self._ceiling = min(self._ceiling, footing)
        for draft in drafts:
            draft.footing = min(draft.footing, footing)

    def _are_alternatives(self, clause: Clause) -> bool:
        """ "A or B" is one relation, if both are bare and no comma before them lists a third."""
        before = self._before
        if before is None or before.form is not Form.FORMULA or before.joint == "," or len(self._latest) != 1:
            return False
        apart = any(each.maths and (each.maths.display or each.maths.problem) for each in clause.tokens)
        return clause.kinds in ("F", "B") and not apart

    def _is_alias(self, clause: Clause) -> bool:
        """ "Write $x$ for $y$" defines x."""
        before = self._before
        named = before and before.kinds == Class.TERM and self._main in (Cue.SET, Cue.DEFINE)
        if not (before and named and clause.cues == [Cue.FOR] and clause.kinds == Class.TERM and not clause.joint):
            return False
        text = self._sentence.text[before.tokens[0].start : clause.end]
        row = Row(text.reworded(f"{before.tokens[0].latex} := {clause.tokens[0].latex}"))
        self._side = None
        self._place([self._draft(row, clause.tokens[0], Stance.DEFINE, self._ceiling)])
        return True

    def _words(self, clause: Clause) -> None:
        if clause.cues[-1:] == [Cue.ALL] and EVERY_ONE.fullmatch(clause.kinds):
            self._qualified = True
            return
        acts = Class.MANIPULATION in clause.kinds or Class.BY in clause.kinds
        if acts and self._main is None:
            self._main, self._connective = Cue.HENCE, self._connective or Connective.THEREFORE
        supposes = bool(clause.tokens) and (self._side in _CONDITIONS or self._cue in (Cue.LET, Cue.ASSUME))
        introduces = clause.kinds.lstrip("at") in (Class.LABEL, Class.REFERENCE, Class.RULE, "KW") and not self._side
        renames = clause.cues == [Cue.DEFINE] and not clause.joint and self._before and self._before.kinds == Class.TERM
        denotes = self._main is Cue.DEFINE and not self._side and clause.kinds.endswith(Class.BY + Class.TERM)
        if not clause.read or renames or denotes or (supposes and not introduces):
            self._note_unread(clause)
            if self._side in _CONDITIONS and not self._qualified:
                self._lower(Footing.POSSIBLE, self._subject)
            names = self._main is Cue.DEFINE and Class.NEGATION not in clause.kinds
            reason = (
                clause.kinds.startswith(Class.BY) and Class.NEGATION not in clause.kinds and self._main not in SUPPOSING
            )
            self._ceiling = min(
                self._ceiling, Footing.SURE if reason else Footing.IF_IT_NAMES if names else Footing.POSSIBLE
            )
            if clause.verb and self._main not in SUPPOSING:
                self._ceiling = max(self._ceiling, min(self._ceiling_at_cue, Footing.IF_IT_NAMES))
        if not (clause.read or self._hedged or self._side or self._main in (*_ASSERTING, *_GOALS)):
            givens = introduced_in(clause)
            self._items += [self._worded(given, clause.tokens[-1], Stance.ASSUME, Footing.IF_NEW) for given in givens]
        self._mention_sorts(clause)
        self._latest = self._latest if clause.read else []

    def _mention_sorts(self, clause: Clause) -> None:
        terms = [token for token in clause.tokens if token.maths]
        self._items += [
            self._worded(given, terms[0], Stance.MENTION, Footing.POSSIBLE) for given in sorts_named(clause)
        ]

    def _formula(self, clause: Clause, following: Clause | None) -> None:
        last, counts = following is None, counts_something(clause, following)
        token, footing = clause.relations[-1], self._ceiling
        if self._side is Cue.ALL and token.maths and token.maths.display and _AFTER_ITS_NOUN.fullmatch(clause.kinds):
            self._side = None  # "For every discount factor" is the whole condition, and the display is what holds.
        stance = _STANCES.get(self._cue, Stance.PLAIN) if self._cue else Stance.PLAIN
        supposed = stance in (Stance.ASSUME, Stance.SET, Stance.DEFINE)
        negated = Class.NEGATION in clause.kinds or (
            self._before and Class.NEGATION in self._before.kinds and not clause.joint
        )
        if not clause.read and self._is_supposed_as_it_stands(clause):
            self._note_unread(clause)
        elif not clause.read:
            self._note_unread(clause)
            names = clause.verb is not None or self._main is Cue.DEFINE
            footing = min(footing, Footing.IF_IT_NAMES) if names and not negated else Footing.POSSIBLE
            self._ceiling = footing
        appended = clause.joint == "," and not clause.cues and self._before and self._before.predicate
        if supposed and clause.read and self._unread and (Cue.THAT_IS in clause.cues or appended):
            self._unread[-1].spelt_out = True
        if clause.verb and not negated and not supposed:
            footing = max(footing, Footing.IF_IT_NAMES)
        alone = len(clause.tokens) == 1 and not clause.cues and clause.joint in (",", ":") and not self._subject
        predicated = last and alone and stance is Stance.PLAIN
        if not negated:
            result = (predicated or may_be_a_result(clause)) and r"\in" not in token.latex and not counts
            footing = max(footing, min(self._floor, Footing.IF_IT_NAMES) if result else self._floor)
        acts = Class.MANIPULATION in clause.kinds or Class.BY in clause.kinds
        if stance is Stance.PLAIN and acts and not (counts or _brings_in_a_symbol(clause)):
            stance, self._connective = Stance.ASSERT, self._connective or Connective.THEREFORE
        led_by = "" if clause.verb else clause.kinds[-2:-1]
        ranges = token.kind is Class.SETTING and led_by in (Class.PREPOSITION, Class.BY)
        ranges &= not counts
        ranges |= led_by == Class.PREPOSITION and ends_a_range(token, self._before)
        if ranges or (token.maths and token.maths.listed):
            stance, footing = Stance.MENTION, Footing.POSSIBLE
        self._mention_sorts(clause)
        drafts = self._rows(clause, token, stance, footing)
        joined = clause.kinds == Class.RELATION and clause.joint == Class.AND and not clause.cues and self._latest
        shared = self._latest[-1].verb if joined and self._latest[-1].verb is not Class.IS else None
        worked_out = not (clause.read and supposed) and is_worked_out(clause, self._first or clause)
        reported = self._may_be_reported(clause, last=last, alone=alone, worked_out=worked_out)
        for draft in drafts:
            draft.verb, draft.denied = clause.verb, draft.denied or bool(negated)
            draft.bare = clause.read
            draft.predicated, draft.limited = predicated or (last and clause.verb is Class.IS), self._limited
            draft.verb = draft.verb or verb_among_unknown_words(clause) or shared
            draft.worked_out, draft.reported = worked_out, reported
        for draft in drafts[:1]:
            draft.apposed = bool(_NAMING.search(clause.kinds)) and self._cue not in (*_CONDITIONS, Cue.ASSUME)
        if token.chance:
            self._as_an_event(drafts, token.chance, clause)
        self._quantify([setting_of(token.latex) or ""] if token.kind is Class.SETTING else [])
        self._place(drafts)
        self._insert([self._worded(given, token, Stance.MENTION, Footing.POSSIBLE) for given in _in_margins(drafts)])

    def _may_be_reported(self, clause: Clause, *, last: bool, alone: bool, worked_out: bool) -> bool:
        """Whether its inline relation stands where a claim would: it is no condition, and no noun names a value."""
        token = clause.relations[-1]
        if token.maths is None or token.maths.display or token.maths.listed or self._aside:
            return False
        # A sentence that opens with "if" ends in its main clause.
        concludes = last and not clause.read and self._first is not None and Cue.IF in self._first.cues
        if (self._cue in (*_CONDITIONS, Cue.SOME, Cue.EQUALITY) and not concludes) or (self._chosen and not alone):
            return False
        compound = token.kind is Class.RELATION or "(" in token.latex
        return compound or alone or worked_out or follows_a_verb(clause, self._before)

    def _as_an_event(self, drafts: list[Draft], chance: Token, clause: Clause) -> None:
        """The statement is about the relation's probability. Later lines may go on as if the relation held."""
        text = drafts[0].row.text.strip(" &\n.,;") if len(drafts) == 1 else None
        sign = RELATION.search(text.chars) if text and sides(text.chars) and "forall" not in text.chars else None
        if not (text and sign and chance.entry.quality):
            self._note_unread(clause)
            self._lower(Footing.POSSIBLE, drafts)
            return
        event = replace(drafts[0], row=Row(text), stance=Stance.MENTION, footing=Footing.POSSIBLE, worded=True)
        before, after = chance.entry.quality.means[0].replace("{a}", chance.holes["a"][0]).split("{event}")
        drafts[0].row.text = text[:1].reworded(before) + text.sub("&", " ") + text.group(sign).reworded(after)
        drafts.append(event)

    def _rows(self, clause: Clause, token: Token, stance: Stance, footing: Footing) -> list[Draft]:
        maths = token.maths
        assert maths is not None
        rows = [Row(maths.text)] if maths.problem else split_rows(maths.text)
        latest = self._latest[-1] if self._latest and not self._latest[-1].worded else None
        if rows and latest and len(clause.tokens) == 1 and not (clause.cues or maths.problem):
            if Class.OR in clause.joint and self._are_alternatives(clause):
                latest.row.text = latest.row.text + r" \lor " + rows.pop().text
            elif clause.joint in ("", ",") and latest.row.absorb(rows[0]):
                rows = rows[1:]
        after_a_term = clause.kinds[-2:-1] == Class.TERM
        if rows and rows[0].continues and (after_a_term or not maths.display) and len(clause.tokens) > 1:
            footing = min(footing, self._left_side_in_words(rows[0], clause))
        drafts = [self._draft(row, token, stance, footing) for row in rows]
        if drafts:
            drafts[0].arrow, self._arrow = self._arrow, None
            drafts[0].joint = (
                clause.joint
                if latest and len(clause.tokens) == 1 and not clause.cues and not clause.joint.strip(",J")
                else ""
            )
        return drafts

    def _left_side_in_words(self, row: Row, clause: Clause) -> Footing:
        """In "the RHS $= 1$" the words are the left side. It is supplied if they are LHS, RHS or a term."""
        words = [token.words for token in clause.tokens[:-1] if token.kind not in (Class.DEFINITE, Class.IS)]
        if words and words[0] in _SIDES and words[1:] in ([], ["side"]):
            row.text = row.text[:1].reworded(rf"\mathrm{{{_SIDES[words[0]]}HS}} ") + row.text
        elif len(words) == 1 and clause.tokens[-2].maths:
            row.text = clause.tokens[-2].maths.text + " " + row.text
        elif set(clause.kinds[:-1]) - {Class.PRONOUN, Class.DEFINITE, Class.IS}:
            self._note_unread(clause)
            return Footing.POSSIBLE
        return Footing.SURE

    def _description(self, clause: Clause) -> None:
        described = describe(clause, self._described)
        token = clause.subjects[0] if clause.subjects else clause.tokens[0]
        supposed = self._cue in (*SUPPOSING, *QUALIFYING)
        asserted = clause.verb is not None and self._cue in (*_ASSERTING, *_GOALS) and self._cue is not Cue.STATE
        stance = _STANCES[self._cue] if self._cue and (supposed or asserted) else Stance.ASSUME
        footing = self._ceiling if supposed or asserted else min(self._ceiling, Footing.IF_NEW)
        footing = max(footing, self._floor) if supposed else footing
        introduces = bool(clause.modifiers) and Class.NEGATION not in (self._before or clause).kinds
        if introduces and (supposed or clause.kinds[0] == Class.INDEFINITE) and clause.joint + "".join(clause.cues):
            footing = max(footing, Footing.IF_NEW)
        settings = [each for each in clause.subjects if each.kind is Class.SETTING]
        own = footing if clause.read else min(footing, Footing.IF_NEW)
        drafts = [draft for each in settings for draft in self._rows(clause, each, stance, own)]
        means = sample_means(described.subjects, clause.predicate, self._page) if supposed else []
        drafts += [self._worded(mean, token, Stance.DEFINE, footing) for mean in means]
        # "The positive root x" is no hypothesis that x > 0.
        said = footing if supposed or clause.predicate or clause.kinds[0] == Class.INDEFINITE else Footing.POSSIBLE
        worded = Stance.ASSUME if supposed else stance
        drafts += [self._worded(given, token, worded, said) for given in described.sure]
        self._quantify(described.subjects)
        if self._side is Cue.WHERE and any(each.words in ("some", "another") for each in clause.predicate[:1]):
            self._some += described.subjects
        standing = self._side is Cue.FOR and self._main is None and introduces and settings and not self._subject
        self._place(drafts, standing=bool(standing))
        self._items += [self._worded(given, token, Stance.MENTION, Footing.POSSIBLE) for given in described.possible]
        self._described += described.subjects if described.has_parts else []
        whole = described.whole or bool(means)
        if not whole or (supposed and (clause.modifiers or clause.predicate or self._cue is not Cue.SET)):
            note = self._note(
                RemarkKind.DECLARATION if whole and footing > Footing.POSSIBLE else RemarkKind.UNREAD, clause
            )
            note.subjects, note.labelled = described.subjects, described.labelled
            note.only_labelled = described.labelled and not (described.sure or described.possible)
            note.restricts = Cue.SUCH in clause.cues
            note.has_a_sort = described.has_a_sort and footing > Footing.POSSIBLE
            note.scope = self._home if self._side in (Cue.WHERE, Cue.SOME) else self._scope
            self._unread.append(note)
        if not clause.read and described.collects:
            self._ceiling = Footing.POSSIBLE

    def _quantify(self, subjects: Sequence[str]) -> None:
        """ "For all x" binds x in the clause before it or, if there is none, in what follows."""
        if self._side is Cue.SOME and not self._chosen:
            self._some += subjects
        elif self._side is Cue.ALL and not self._chosen:
            for bound in [draft.bound for draft in self._subject] or [self._bound]:
                bound += subjects

    def _bracket(self, aside: Token, clause: Clause) -> None:
        """What stands in brackets is a name for what it follows, a reason for it, or a condition on it."""
        if re.fullmatch("[at]*[LSZ]+", "".join(token.kind for token in aside.inside)):
            return
        reader = SentenceReader(self._sentence, self._page, self._scope, None)
        reader._aside = True
        reader._read(clauses_of(aside.inside))
        self._unread += reader._unread
        for draft in (item for item in reader._items if isinstance(item, Draft)):
            if draft.stance is not Stance.ASSERT:
                draft.footing = min(draft.footing, Footing.IF_IT_NAMES)
                draft.stance = Stance.MENTION if setting_of(draft.row.text.chars) else draft.stance
        opens = self._awaiting and self._cue is Cue.ASSUME and not reader._unread
        for draft in (item for item in reader._items if isinstance(item, Draft) and opens):
            draft.stance, draft.footing, draft.cue, self._awaiting = Stance.ASSUME, self._ceiling, self._cue, False
        conditions = [item for item in reader._items if isinstance(item, Draft) and item.stance is Stance.MENTION]
        self._items += [item for item in reader._items if item not in conditions]
        self._insert(conditions)
        if (reader._unread or conditions) and clause.form is not Form.ROUTINE:
            for draft in self._latest:
                remark = max(self._floor, Footing.IF_IT_NAMES)
                draft.footing = min(draft.footing, Footing.POSSIBLE if conditions else remark)
        elif reader._unread:
            self._ceiling = min(self._ceiling, Footing.IF_IT_NAMES)
        if self._subject:
            words = wording(self._sentence.text[aside.start : aside.end], self._page)
            self._subject[-1].row.reason = f"{self._subject[-1].row.reason} {words}".strip()

    def _note(self, kind: RemarkKind, clause: Clause) -> Note:
        return Note(
            kind=kind,
            scope=self._home,
            paragraph=self._sentence.paragraph,
            text=self._sentence.text,
            cue=self._cue,
            connective=self._connective,
            classes=clause.kinds,
            conventions=conventions_named(clause.tokens),
            mentions=formulas_in(clause),
        )

    def _note_unread(self, clause: Clause) -> None:
        note = self._note(RemarkKind.UNREAD, clause)
        place_symbols(note, clause, None if clause.joint else self._before, in_main_clause=not self._side)
        declarations = (each for each in self._unread if each.kind is RemarkKind.DECLARATION)
        note.declared = tuple(subject for each in declarations for subject in each.subjects)
        self._unread.append(note)

    def _worded(self, given: str, token: Token, stance: Stance, footing: Footing) -> Draft:
        row = Row(self._sentence.text[token.start : token.end].reworded(given))
        return replace(self._draft(row, token, stance, footing), worded=True, row=Row(row.text))

    def _draft(self, row: Row, token: Token, stance: Stance, footing: Footing) -> Draft:
        lead = self._sentence.text.chars[max(0, token.start - 400) : token.start]
        row.labels = row.labels or self._sentence.names
        return Draft(
            row=row,
            maths=token.maths or Maths(row.text),
            stance=Stance.MENTION if row.titled else stance,
            denied=row.titled,
            footing=footing,
            scope=self._scope,
            paragraph=self._sentence.paragraph,
            lead=" ".join(re.sub(SLOT, "…", lead).split()),
            bound=list(self._bound) if self._side is None else [],
            some=self._some,
            chosen=self._chosen,
            supposing=self._main in SUPPOSING,
            cue=self._cue,
            connective=self._connective,
            aside=self._aside and not row.continues,
        )

    def _place(self, drafts: list[Draft], *, standing: bool = False) -> None:
        """File formulas in the order in which they take effect: a trailing condition goes before what it qualifies."""
        self._awaiting, self._qualified = self._awaiting and self._side is not None, self._side is not None
        self._latest = drafts or self._latest
        exists = self._side is Cue.SOME and self._chosen and not self._subject
        if self._side is None or standing or not drafts or exists:
            self._items += drafts
            self._subject += drafts if self._side is None else []
            for draft in drafts:
                draft.guards += self._guards
                draft.footing = min(draft.footing, Footing.IF_NEW if standing else Footing.SURE)
                draft.stance = Stance.ASSERT if exists and self._main not in SUPPOSING else draft.stance
        elif self._side in _CONDITIONS and self._main in SUPPOSING:
            for limited in [draft.guards for draft in limited_by(drafts, self._subject)] or [self._guards]:
                limited += drafts
            self._lower(min(draft.footing for draft in drafts), self._subject)
        else:
            scope = self._home if self._side in (Cue.WHERE, Cue.SOME) else self._supposition()
            for draft in drafts:
                draft.scope, draft.fronted = scope, self._side in (Cue.FOR, Cue.ALL, Cue.SETTING) and not self._subject
            self._insert(drafts)

    def _insert(self, items: Sequence[Draft]) -> None:
        first = next((n for n, item in enumerate(self._items) if self._subject and item is self._subject[0]), None)
        at = len(self._items) if first is None else first
        self._items[at:at] = items

    def _supposition(self) -> Scope:
        if self._main in SUPPOSING:
            return self._home
        if self._scope is self._home:
            self._scope = Scope(ScopeKind.SUPPOSITION, self._home, lingers=self._sentence.paragraph)
            for draft in self._subject:
                draft.scope = self._scope
        return self._scope


def _brings_in_a_symbol(clause: Clause) -> bool:
    """As "... from a point $x > 0$" does."""
    return clause.kinds.endswith(Class.SETTING) and _NAMED_SYMBOL.search(clause.kinds) is not None


def _goes_on_to_act(clause: Clause) -> bool:
    """As "and add" does after "choose $z = q$"."""
    return clause.read and Class.AND in clause.joint and clause.kinds == Class.MANIPULATION
