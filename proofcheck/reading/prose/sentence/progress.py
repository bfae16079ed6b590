"""How far a sentence has been read: the cues that are in force, and the rows and notes that it has given."""

import re
from collections.abc import Sequence
from dataclasses import replace

from proofcheck.reading.outline import Arrow, Connective, RemarkKind, Scope, ScopeKind
from proofcheck.reading.prose.clauses.grammar import QUALIFYING, SUPPOSING, Clause
from proofcheck.reading.prose.items import Draft, Footing, Note, Stance
from proofcheck.reading.prose.sentence.ranges import limited_by
from proofcheck.reading.prose.unread.remarks import conventions_named, formulas_in, place_symbols, signs_in
from proofcheck.reading.prose.words.lexicon import Cue
from proofcheck.reading.prose.words.sentences import Sentence
from proofcheck.reading.prose.words.tokens import Token
from proofcheck.reading.source.markup import SLOT, Maths, Page
from proofcheck.reading.source.rows import Row

ASSERTING = (Cue.THEN, Cue.HENCE, Cue.THAT_IS, Cue.STATE, Cue.BECAUSE, Cue.OTHERWISE)
GOALS = (Cue.GOAL, Cue.SUFFICES)
CONDITIONS = (Cue.IF, Cue.FOR, Cue.ALL)
STANCES = {
    **dict.fromkeys((*SUPPOSING, *QUALIFYING), Stance.ASSUME),
    **dict.fromkeys((Cue.SET, Cue.SETTING, Cue.WHERE), Stance.SET),
    **dict.fromkeys(ASSERTING, Stance.ASSERT),
    **dict.fromkeys(GOALS, Stance.GOAL),
    Cue.DEFINE: Stance.DEFINE,
    Cue.EQUALITY: Stance.MENTION,
}


class Progress:
    def __init__(self, sentence: Sentence, page: Page, scope: Scope, opening: Cue | None) -> None:
        self.sentence, self.page, self.home, self.scope = sentence, page, scope, scope
        self.main = opening
        """The cue of the main clause."""
        self.side: Cue | None = None
        """The cue of a clause that qualifies the main one: "if", "for", "where"."""
        self.items: list[Draft | Note] = []
        self.unread: list[Note] = []
        self.subject: list[Draft] = []
        """The rows of the main clause so far, which a trailing clause qualifies."""
        self.latest: list[Draft] = []
        """The rows of the clause before."""
        self.guards: list[Draft] = []
        """Conditions that wait for the hypothesis that they limit."""
        self.bound: list[str] = []
        self.some: list[str] = []
        self.described: list[str] = []
        """The functions and sets of the sentence, of which "its fixed point" speaks."""
        self.ceiling = self.ceiling_at_cue = Footing.SURE
        """The surest footing that the clauses so far leave to the next."""
        self.floor = Footing.IF_NEW
        """The least that they leave to it."""
        self.limited = False
        self.narrowed = False
        """Words that were read may limit its formulas to one case."""
        self.offered = False
        """Its formulas may be false, as after "prove or give a counterexample"."""
        self.first: Clause | None = None
        self.before: Clause | None = None
        self.arrow: Arrow | None = None
        self.connective: Connective | None = None
        self.awaiting = self.qualified = self.chosen = self.depends = self.aside = False
        """`awaiting`: a cue has had no formula yet. `qualified`: the side clause has had one."""

    @property
    def announces(self) -> bool:
        """Whether it ends with its hypotheses still to come, as "Assume the following:" does."""
        return self.awaiting and self.main in SUPPOSING and self.ceiling is Footing.SURE

    @property
    def cue(self) -> Cue | None:
        return self.side or self.main

    @property
    def stated(self) -> bool:
        return any(not draft.worded for draft in self.subject)

    @property
    def hedged(self) -> bool:
        return self.floor < Footing.IF_NEW

    def start_afresh(self) -> None:
        """The conditions so far are not those of what follows, as in "A if x > 0, and B if x < 0"."""
        self.scope, self.side, self.subject, self.guards, self.bound = self.home, None, [], [], []

    def lower(self, footing: Footing, drafts: Sequence[Draft]) -> None:
        self.ceiling = min(self.ceiling, footing)
        for draft in drafts:
            draft.footing = min(draft.footing, footing)

    def quantify(self, subjects: Sequence[str], *, generic: bool = False) -> None:
        """ "For all x" binds x in the clause before it or else in what follows. So does a `generic` "for real x"."""
        if self.side is Cue.SOME and not self.chosen:
            self.some += subjects
        elif (self.side is Cue.ALL or (generic and self.side is Cue.FOR)) and not self.chosen:
            for bound in [draft.bound for draft in self.subject] or [self.bound]:
                bound += subjects

    def note(self, kind: RemarkKind, clause: Clause) -> Note:
        return Note(
            kind=kind,
            scope=self.home,
            paragraph=self.sentence.paragraph,
            text=self.sentence.text,
            cue=self.cue,
            connective=self.connective,
            classes=clause.kinds,
            conventions=conventions_named(clause.tokens),
            mentions=formulas_in(clause),
            notations=signs_in(clause),
        )

    def note_unread(self, clause: Clause) -> None:
        note = self.note(RemarkKind.UNREAD, clause)
        place_symbols(note, clause, None if clause.joint else self.before, in_main_clause=not self.side)
        declarations = (each for each in self.unread if each.kind is RemarkKind.DECLARATION)
        note.declared = tuple(subject for each in declarations for subject in each.subjects)
        self.unread.append(note)

    def worded(self, given: str, token: Token, stance: Stance, footing: Footing) -> Draft:
        row = Row(self.sentence.text[token.start : token.end].reworded(given))
        return replace(self.draft(row, token, stance, footing), worded=True, row=Row(row.text))

    def draft(self, row: Row, token: Token, stance: Stance, footing: Footing) -> Draft:
        lead = self.sentence.text.chars[max(0, token.start - 400) : token.start]
        row.labels = row.labels or self.sentence.names
        return Draft(
            row=row,
            maths=token.maths or Maths(row.text),
            stance=Stance.MENTION if row.titled else stance,
            denied=row.titled,
            footing=footing,
            scope=self.scope,
            paragraph=self.sentence.paragraph,
            lead=" ".join(re.sub(SLOT, "…", lead).split()),
            bound=list(self.bound) if self.side is None else [],
            some=self.some,
            chosen=self.chosen,
            supposing=self.main in SUPPOSING,
            cue=self.cue,
            connective=self.connective,
            aside=self.aside and not row.continues,
        )

    def place(self, drafts: list[Draft], *, standing: bool = False) -> None:
        """File formulas in the order in which they take effect: a trailing condition goes before what it qualifies."""
        self.awaiting, self.qualified = self.awaiting and self.side is not None, self.side is not None
        self.latest = drafts or self.latest
        exists = self.side is Cue.SOME and self.chosen and not self.subject
        if self.side is None or standing or not drafts or exists:
            self.items += drafts
            self.subject += drafts if self.side is None else []
            for draft in drafts:
                draft.guards += self.guards
                draft.footing = min(draft.footing, Footing.IF_NEW if standing else Footing.SURE)
                draft.stance = Stance.ASSERT if exists and self.main not in SUPPOSING else draft.stance
        elif self.side in CONDITIONS and self.main in SUPPOSING:
            for limited in [draft.guards for draft in limited_by(drafts, self.subject)] or [self.guards]:
                limited += drafts
            self.lower(min(draft.footing for draft in drafts), self.subject)
        else:
            scope = self.home if self.side in (Cue.WHERE, Cue.SOME) else self.supposition()
            for draft in drafts:
                draft.scope, draft.fronted = scope, self.side in (Cue.FOR, Cue.ALL, Cue.SETTING) and not self.subject
            self.insert(drafts)

    def insert(self, items: Sequence[Draft]) -> None:
        first = next((n for n, item in enumerate(self.items) if self.subject and item is self.subject[0]), None)
        at = len(self.items) if first is None else first
        self.items[at:at] = items

    def supposition(self) -> Scope:
        if self.main in SUPPOSING:
            return self.home
        if self.scope is self.home:
            self.scope = Scope(ScopeKind.SUPPOSITION, self.home, lingers=self.sentence.paragraph)
            for draft in self.subject:
                draft.scope = self.scope
        return self.scope
