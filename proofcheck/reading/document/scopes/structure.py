"""Where scopes begin and end: sections, theorems and proofs, cases, inductions and proofs by contradiction."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace

from proofcheck.errors import UserError
from proofcheck.reading.document.scopes.directives import Directives
from proofcheck.reading.document.scopes.signposts import Signposts, signposts_in
from proofcheck.reading.outline import RemarkKind, Scope, ScopeKind
from proofcheck.reading.prose.clauses.grammar import SUPPOSING, Clause, clauses_of
from proofcheck.reading.prose.clauses.reasons import rules_in
from proofcheck.reading.prose.items import Convention, Draft, Footing, Note, Reach, Stance, wording
from proofcheck.reading.prose.sentence.progress import Progress
from proofcheck.reading.prose.sentence.reader import read_sentence
from proofcheck.reading.prose.unread.remarks import conventions_named
from proofcheck.reading.prose.words.lexicon import WORD, Class, Cue, Mark, listed_words
from proofcheck.reading.prose.words.sentences import Sentence, Unit
from proofcheck.reading.source.markup import Maths, Page
from proofcheck.reading.source.rows import Row

MAX_SCOPE_DEPTH = 100
"""Scopes within scopes. A proof that a person can follow has fewer than ten."""

_EXAMPLE_LEVEL = 9
_PARTS = (ScopeKind.CASE, ScopeKind.BASE, ScopeKind.INDUCTION)
_ARGUMENTS = (*_PARTS, ScopeKind.CONTRADICTION, ScopeKind.WLOG)
_RELATIONS = (Class.RELATION, Class.SETTING)
_PREDICATE = re.compile(r"[A-Z]\([a-z]\)")
_SUBCASE = re.compile(r"(?i)subcase|case \d+(?:\.\d|[a-z])")
_REMARKS = {
    Mark.SIMILARLY: RemarkKind.SIMILARLY,
    Mark.INDUCTION: RemarkKind.INDUCTION,
    Mark.ABSURD: RemarkKind.ABSURD,
    Mark.BASE: RemarkKind.BASE,
    Mark.REVERSIBLE: RemarkKind.REVERSIBLE,
    Mark.DONE: RemarkKind.DONE,
}


class Structure:
    """Reads a page's sentences in order, keeping the scope that is open."""

    def __init__(self, page: Page, root: Scope, directives: Directives, *, supposing: bool = False) -> None:
        """With `supposing`, as in a context file, every formula is a hypothesis and no scope ends."""
        self._page, self._scope, self._supposing = page, root, supposing
        self._levels: dict[Scope, int] = {}
        self._theorems: dict[str, Scope] = {}
        self._items: list[Draft | Note] = []
        self._label: Sentence | None = None
        """The label whose own text is being read."""
        self._opening: Cue | None = None
        self._standing = self._stating = self._listing = self._inducting = self._hypotheses_follow = False
        self._introduction: list[Note] = []
        """What was not read of the sentence that introduces a list."""
        self._recent: list[Draft] = []
        """The formulas that a remark may still be about: those of its paragraph, or else of the sentence before."""
        self._conditions: list[Draft] = []
        """Those of the latest "if" or case."""
        self._works = self._asking = False
        self._narrowing: str | None = None
        """The sentence before, if it has no formula and may give a letter another value."""
        self._directives = directives

    def read(self) -> list[Draft | Note]:
        for number, words in enumerate(signposts_in(self._page, self._directives.notions)):
            sentence, known = words.sentence, len(self._items)
            if self._supposing and self._directives.read(sentence.text.chars, self._page):
                continue
            if sentence.unit is Unit.SENTENCE:
                self._sentence(words)
            elif sentence.unit is Unit.GAP:
                self._gap(sentence)
            elif self._supposing:
                self._label = sentence
            else:
                self._boundary(words)
            for item in self._items[known:]:
                item.sentence, item.listed = -1 if self._supposing else number, sentence.item
                item.marks |= {Mark.THROUGHOUT} if self._standing else set()
        return self._items

    def _open(self, kind: ScopeKind, sentence: Sentence, *, lingers: int = -1, delimited: bool = True) -> None:
        if sum(1 for _ in self._scope.outwards()) > MAX_SCOPE_DEPTH:
            raise UserError(f"proofs and cases nest past the limit of {MAX_SCOPE_DEPTH} scopes")
        title = re.sub(r"\\label\{[^{}]*\}", "", wording(sentence.text, self._page)).strip(" .:*")
        start = sentence.text.strip().extent[0] if sentence.text.chars.strip() else 0
        self._scope = Scope(kind, self._scope, title, sentence.names, lingers, delimited=delimited, start=start)

    def _innermost(self, *kinds: ScopeKind, within: tuple[ScopeKind, ...] | None = None) -> Scope | None:
        for scope in self._scope.outwards():
            if scope.kind in kinds:
                return scope
            if within is not None and scope.kind not in within:
                break
        return None

    def _close(self, scope: Scope | None) -> None:
        if scope is not None and scope.parent is not None:
            self._scope = scope.parent

    def _note(self, kind: RemarkKind, sentence: Sentence) -> Note:
        self._items.append(note := Note(kind=kind, scope=self._scope, paragraph=sentence.paragraph, text=sentence.text))
        return note

    def _gap(self, sentence: Sentence) -> None:
        self._note(RemarkKind.UNREAD, sentence)
        maths = Maths(sentence.text, display=True, problem=self._page.gaps_in(sentence.text)[0][1])
        row, stance = Row(sentence.text), Stance.ASSERT
        self._items.append(Draft(row=row, maths=maths, stance=stance, scope=self._scope, paragraph=sentence.paragraph))

    def _boundary(self, words: Signposts) -> None:
        label = words.sentence
        if label.unit is Unit.ASIDE:
            self._open(ScopeKind.ASIDE, label, lingers=label.paragraph)
            return
        if label.unit is Unit.END_ASIDE:
            self._close(self._innermost(ScopeKind.ASIDE))
            return
        self._listing, self._introduction = False, []
        if label.unit is Unit.END_LIST:
            return
        self._label, self._opening, self._recent = label, None, []
        stating, self._stating = self._stating, False
        match label.unit:
            case Unit.HEADING | Unit.EXAMPLE:
                self._section(words)
            case Unit.THEOREM:
                self._theorem(label)
            case Unit.PROOF:
                self._proof(words)
            case Unit.END_PROOF:
                if label.text.chars.startswith("Q"):
                    self._note(RemarkKind.DONE, label)
                proof = self._innermost(ScopeKind.PROOF, ScopeKind.THEOREM)
                attached = (
                    proof and proof.parent and proof.parent.kind is ScopeKind.THEOREM and proof.kind is ScopeKind.PROOF
                )
                self._close(proof.parent if proof and attached else proof)
            case Unit.END_STATEMENT if words.label is not Unit.PROOF:
                if stating or self._levels.get(self._scope) == _EXAMPLE_LEVEL:
                    self._close(self._scope)
            case Unit.DEFINITION | Unit.ASSUMPTION:
                self._stating = stating and not label.delimited and label.unit is Unit.ASSUMPTION
                if not self._stating and not label.delimited and label.unit is Unit.DEFINITION:
                    self._close(self._innermost(ScopeKind.THEOREM))
            case Unit.CASE | Unit.BASE | Unit.INDUCTION:
                self._part(words)

    def _section(self, words: Signposts) -> None:
        label = words.sentence
        remark = label.unit is Unit.EXAMPLE and label.names[0].lower().startswith("remark")
        if remark and self._innermost(ScopeKind.PROOF):
            return
        level = label.level or _EXAMPLE_LEVEL
        while self._scope.parent is not None and self._levels.get(self._scope, level) >= level:
            self._scope = self._scope.parent
        title = set(re.findall(WORD, re.sub(r"\\label\{[^{}]*\}", "", label.text.chars).lower()))
        self._standing = False
        self._inducting, self._hypotheses_follow = False, not title.isdisjoint(listed_words("hypotheses"))
        standing = {*listed_words("standing"), *listed_words("hypotheses")}
        if label.unit is Unit.HEADING and title and title <= standing and title != {"problem"}:
            self._standing = True
            return
        self._open(ScopeKind.SECTION, label, lingers=sys.maxsize if label.level else -1)
        self._levels[self._scope] = level
        if label.unit is Unit.HEADING and not all(
            clause.read and not clause.relations for clause in clauses_of(words.tokens)
        ):
            note = self._note(RemarkKind.UNREAD, label)
            note.conventions = conventions_named(words.tokens) - {Convention.NOTATION}
            note.classes, note.heading = "".join(token.kind for token in words.tokens), True
            note.other_objects = Class.OTHER_OBJECTS in note.classes
            self._items += [
                Draft(
                    row=Row(maths.text), maths=maths, stance=Stance.MENTION, scope=note.scope, paragraph=note.paragraph
                )
                for maths in (token.maths for token in words.tokens if token.kind in _RELATIONS and token.maths)
            ]

    def _theorem(self, label: Sentence) -> None:
        if label.level:
            self._items[-1:] = [item for item in self._items[-1:] if item.scope is not self._scope]
            self._close(self._scope if self._scope.kind is ScopeKind.SECTION else None)
        elif not label.delimited:
            inner, outer = self._innermost(ScopeKind.THEOREM), label.names[0].lower().startswith("claim")
            while inner and (not outer or inner.title.lower().startswith("claim")):
                self._close(inner)
                inner = self._innermost(ScopeKind.THEOREM)
            if self._levels.get(self._scope) == _EXAMPLE_LEVEL and not outer:
                self._close(self._scope)
        while self._scope.kind in _ARGUMENTS and not self._scope.delimited:
            self._close(self._scope)
        self._open(ScopeKind.THEOREM, label)
        self._theorems |= dict.fromkeys(label.names, self._scope)
        self._stating, self._inducting = True, False

    def _proof(self, words: Signposts) -> None:
        label = words.sentence
        cited = [name for token in words.tokens for each in (token, *token.inside) for name in each.labels]
        theorem = next((self._theorems[name] for name in cited if name in self._theorems), None)
        if self._scope.kind is ScopeKind.PROOF and not label.delimited:
            self._close(self._scope)
        elsewhere = self._scope.kind is not ScopeKind.THEOREM or theorem not in (None, self._scope)
        self._open(ScopeKind.PROOF, label)
        self._inducting = Mark.INDUCTION in words.marks
        self._scope.proves = theorem if elsewhere else None
        of_another = any(token.kind is Class.OF for token in words.tokens)
        if (
            elsewhere
            and theorem is None
            and (self._theorems or of_another)
            and label.names[0].lower().startswith("proof")
        ):
            self._note(RemarkKind.UNREAD, label)

    def _part(self, words: Signposts) -> None:
        label = words.sentence
        kind = ScopeKind(label.unit.value)
        if kind is ScopeKind.CASE:
            nested = _SUBCASE.match(label.names[0])
            while (case := self._innermost(kind, within=_ARGUMENTS)) and (not nested or _SUBCASE.match(case.title)):
                self._close(case)
        elif kind is ScopeKind.INDUCTION and self._innermost(kind, within=_ARGUMENTS):
            return
        else:
            self._close(self._innermost(*_PARTS, within=_ARGUMENTS))
        self._open(kind, label, delimited=words.label in (Unit.CASE, Unit.INDUCTION))
        self._inducting |= kind is not ScopeKind.CASE
        if kind is ScopeKind.CASE or "induction-hypothesis" in rules_in(words.tokens):
            self._opening = Cue.ASSUME

    def _sentence(self, words: Signposts) -> None:
        sentence = words.sentence
        labelled = self._label and (self._label.delimited or not sentence.first or self._label.level)
        label = self._label if labelled else None
        if not self._supposing:
            self._close_before(words)
            self._open_before(words)
        self._listing &= sentence.item
        opening = self._opening or (Cue.ASSUME if self._listing and sentence.first else None)
        opening = opening or self._standing_cue(label, words)
        clauses = clauses_of(words.tokens, opening)
        progress = Progress(sentence, self._page, self._scope, opening)
        items = read_sentence(progress, clauses, is_a_reason=words.is_a_reason or self._describes_a_result(words))
        if words.denies_the_claim and self._scope.kind is ScopeKind.CONTRADICTION and len(clauses) == 1:
            items = []
        drafts = [item for item in items if isinstance(item, Draft)]
        unread = [item for item in items if isinstance(item, Note) and item.kind is RemarkKind.UNREAD]
        if words.asks_for_a_solution and not drafts:
            for note in unread:
                note.reach = Reach.ITS_SYMBOLS
        self._adjust(drafts, label)
        self._carry_work(progress, clauses, drafts)
        self._offer_options(words, drafts)
        self._weigh_introduction(sentence, drafts, unread, announces=progress.announces)
        self._keep_doubt(words, drafts, unread)
        if conditions := [
            each for each in drafts if each.cue is Cue.IF or (opening is Cue.ASSUME and each.cue is opening)
        ]:
            # Only a condition that was read in full can be denied.
            self._conditions = (
                [] if unread else [draft for draft in conditions if r"\text{" not in draft.row.text.chars]
            )
        for mark in (mark for mark in _REMARKS if mark in words.marks):
            self._note(_REMARKS[mark], sentence)
        if not drafts and (rules := rules_in(words.tokens)):
            self._note(RemarkKind.REASON, sentence).rules = rules
        if self._supposes_the_goal(words, drafts):
            self._note(RemarkKind.THE_GOAL, sentence)
        self._items += items
        self._opening, self._label = None, label if label and (label.unit is not Unit.BASE or not drafts) else None
        self._inducting |= any(
            token.words.startswith("induct") or "induction" in sentence.text.chars[token.start : token.end]
            for token in words.tokens
        )
        if Mark.ABSURD in words.marks and Mark.FOR_CONTRADICTION not in words.marks:
            self._close(self._innermost(ScopeKind.CONTRADICTION, within=(ScopeKind.WLOG,)))

    def _carry_work(self, progress: Progress, clauses: Sequence[Clause], drafts: Sequence[Draft]) -> None:
        """A sentence such as "Subtract the mean." is about the formulas of the next one."""
        works = any(Class.MANIPULATION in clause.kinds for clause in clauses)
        for draft in drafts:
            draft.reworked = works or self._works
            draft.doubt = draft.doubt or self._narrowing
        self._works = works and not drafts
        narrows = progress.narrowed and self._works
        self._narrowing = wording(progress.sentence.text, self._page) if narrows else None

    def _describes_a_result(self, words: Signposts) -> bool:
        """As "it has mean zero" does after a step."""
        tokens = [token for token in words.tokens if token.kind not in (Class.IDLE, Class.COMMA, Class.MARK)]
        last = next((item for item in reversed(self._items) if isinstance(item, Draft)), None)
        shown = last is not None and last.paragraph == words.sentence.paragraph and last.maths.display
        about_it = any(token.words == "it" for token in tokens[:2])
        return shown and about_it and all(token.kind is not Class.MODAL for token in tokens)

    def _supposes_the_goal(self, words: Signposts, drafts: Sequence[Draft]) -> bool:
        if words.supposes_it_at_an_index:
            return self._scope.kind is ScopeKind.INDUCTION
        arguing = self._scope.kind in (ScopeKind.INDUCTION, ScopeKind.CONTRADICTION) and words.supposes
        spelt_out = any(draft.stance is Stance.ASSUME and draft.cue in (Cue.ASSUME, Cue.LET) for draft in drafts)
        named = any(token.kind is Class.TERM and _PREDICATE.fullmatch(token.latex) for token in words.tokens)
        return arguing and not spelt_out and (named or Mark.THE_CLAIM in words.marks or words.denies_the_claim)

    def _weigh_introduction(
        self, sentence: Sentence, drafts: Sequence[Draft], unread: list[Note], *, announces: bool
    ) -> None:
        """Words that introduce a list govern its items, as "one of these holds:" does."""
        if not sentence.item:
            self._listing = announces
            self._introduction = unread if not drafts and sentence.text.chars.rstrip(" \n*").endswith(":") else []
        for draft in drafts if sentence.item and self._introduction else []:
            draft.footing = min(draft.footing, Footing.IF_IT_NAMES)
            if self._introduction[-1].cue in SUPPOSING and draft.stance in (Stance.PLAIN, Stance.GOAL):
                draft.stance = Stance.ASSUME

    def _offer_options(self, words: Signposts, drafts: Sequence[Draft]) -> None:
        """The items of a list that follows a question, or "one of these", need not all be true."""
        sentence = words.sentence
        if not sentence.item:
            self._asking = (self._asking and not sentence.first) or words.asks_for_a_choice
        for draft in drafts if sentence.item and self._asking else ():
            draft.optional = not draft.lead.strip("[]()xXABCDE ")

    def _keep_doubt(self, words: Signposts, drafts: list[Draft], unread: Sequence[Note]) -> None:
        """Words after a step may take it back, or give the reason why it holds."""
        sentence = words.sentence
        for draft in self._recent if unread and words.points_out_an_error else []:
            draft.denied |= draft.maths is self._recent[-1].maths and draft.stance in (Stance.PLAIN, Stance.ASSERT)
        for draft in self._recent if unread else []:
            draft.doubt = draft.doubt or wording(sentence.text, self._page)
        same = [draft for draft in self._recent if draft.paragraph == sentence.paragraph and not unread]
        self._recent = [*same, *drafts]

    def _standing_cue(self, label: Sentence | None, words: Signposts) -> Cue | None:
        if label and label.unit is Unit.DEFINITION:
            return Cue.DEFINE
        listed = self._hypotheses_follow and bool(words.tokens) and words.tokens[0].maths is not None
        return Cue.GRANT if self._supposing or listed or (label and label.unit is Unit.ASSUMPTION) else None

    def _adjust(self, drafts: list[Draft], label: Sentence | None) -> None:
        """What a formula is for may follow from where it stands."""
        first = next((draft for draft in drafts if not draft.worded), None)
        if (
            label
            and label.unit is Unit.BASE
            and first
            and re.fullmatch(r"\s*[a-zA-Z]\s*=\s*\d+\s*", first.row.text.chars)
        ):
            first.stance, first.cue, first.footing = Stance.ASSUME, Cue.ASSUME, Footing.SURE
            for draft in drafts:
                draft.scope = self._scope
        for draft in drafts:
            asserted = draft.stance in (Stance.PLAIN, Stance.ASSERT, Stance.GOAL)
            if self._supposing:
                draft.stance, draft.footing = Stance.ASSUME if asserted else draft.stance, Footing.SURE
            elif self._stating and asserted and self._scope.kind is not ScopeKind.ASIDE:
                draft.stance = Stance.GOAL
            if (
                label
                and label.unit is Unit.ASSUMPTION
                and not draft.row.labels
                and draft.cue in (Cue.GRANT, Cue.ASSUME)
            ):
                draft.row.labels = label.names

    def _close_before(self, words: Signposts) -> None:
        sentence, new = words.sentence, words.sentence.first and self._label is None
        if self._stating and words.label is not Unit.PROOF and self._has_goal():
            self._end_statement(words)
        concludes = sentence.first and words.opens_with is Cue.HENCE and words.label not in (Unit.CASE, Unit.INDUCTION)
        general = Mark.GENERAL in words.marks
        by_induction = Mark.INDUCTION in words.marks and any(token.words == "by" for token in words.tokens)
        for_all = Cue.ALL in words.cues and not any(token.kind is Class.RELATION for token in words.tokens)
        case = self._innermost(ScopeKind.CASE, within=_ARGUMENTS)
        if case and (general or concludes):
            case.lingers = -1 if general else sentence.paragraph
            self._close(case)
        elif (
            by_induction or for_all or (Mark.DONE in words.marks and not any(t.maths for t in words.tokens))
        ) and not words.supposes:
            if part := self._innermost(ScopeKind.INDUCTION, ScopeKind.BASE, within=_ARGUMENTS):
                part.lingers = sentence.paragraph
                self._close(part)
        elif (
            new
            and self._scope.kind is ScopeKind.BASE
            and not self._scope.delimited
            and words.opens_with is not Cue.HENCE
        ):
            self._scope.lingers = sentence.paragraph
            self._close(self._scope)

    def _end_statement(self, words: Signposts) -> None:
        """With no "Proof." to mark it, a statement ends where its argument starts, or else with its paragraph."""
        label, first = self._label, words.tokens[0] if words.tokens else None
        case = (
            first is not None
            and first.kind is Class.SETTING
            and words.tokens[1:2]
            and words.tokens[1].kind is Class.COLON
        )
        inducts = words.supposes_it_at_an_index or not words.marks.isdisjoint((Mark.INDUCTION, Mark.THE_CLAIM))
        if case or inducts or words.opens_with is Cue.BECAUSE:
            self._stating = False
        headed = label is not None and label.unit is Unit.THEOREM and (label.level or label.delimited)
        goes_on = words.opens_with in (Cue.THEN, Cue.ASSUME) or (first is not None and first.entry.mark is Mark.FURTHER)
        if self._stating and words.sentence.first and not (headed or goes_on or words.sentence.item):
            self._stating = False
            self._close(self._innermost(ScopeKind.THEOREM))

    def _has_goal(self) -> bool:
        return any(
            isinstance(item, Draft) and item.stance is Stance.GOAL and self._scope in item.scope.outwards()
            for item in self._items[-50:]
        )

    def _otherwise(self, sentence: Sentence) -> None:
        self._close(self._innermost(ScopeKind.CASE, within=_ARGUMENTS))
        self._open(ScopeKind.CASE, sentence, delimited=False)
        if not self._conditions:
            self._note(RemarkKind.UNREAD, sentence).cue = Cue.ASSUME
            return
        denied = r" \land ".join(draft.row.text.chars for draft in self._conditions)
        row = Row(sentence.text.strip()[:1].reworded(rf"\neg ({denied})"))
        self._items.append(replace(self._conditions[0], row=row, scope=self._scope, worded=True, cue=Cue.ASSUME))

    def _open_before(self, words: Signposts) -> None:
        sentence, supposes = words.sentence, words.supposes and not self._stating
        refutes = not words.marks.isdisjoint((Mark.FOR_CONTRADICTION, Mark.ABSURD)) or words.denies_the_claim
        renames = any(
            token.words in ("name", "label", "relabel", "order", "rename") and token.entry.cue for token in words.tokens
        )
        steps = (supposes and self._inducting) or (words.supposes_it_at_an_index and not self._stating)
        if words.opens_with is Cue.OTHERWISE:
            self._otherwise(sentence)
        elif (
            Mark.WLOG in words.marks
            or renames
            or (supposes and Mark.SIMILARLY in words.marks and "symmetry" in sentence.text.chars)
        ):
            self._open(ScopeKind.WLOG, sentence, delimited=False)
            self._opening = self._opening or (None if supposes else Cue.ASSUME)
        elif supposes and (refutes or words.absurd):
            self._open(ScopeKind.CONTRADICTION, sentence, delimited=words.absurd or Mark.ABSURD in words.marks)
        elif steps and not self._innermost(ScopeKind.INDUCTION, within=_ARGUMENTS):
            self._close(self._innermost(ScopeKind.BASE, within=_ARGUMENTS))
            self._open(ScopeKind.INDUCTION, sentence, delimited=False)
