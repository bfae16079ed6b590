"""Where scopes begin and end: sections, theorems and proofs, cases, inductions and proofs by contradiction."""

import re
import sys
from dataclasses import dataclass, field, replace

from proofcheck.errors import UserError
from proofcheck.reading.outline import Prose, RemarkKind, Scope, ScopeKind
from proofcheck.reading.prose import cues, hedges, weakening
from proofcheck.reading.prose.cues import Cue, Stance
from proofcheck.reading.prose.items import Draft, Note, wording
from proofcheck.reading.prose.sentence_reader import SentenceReader
from proofcheck.reading.prose.sentences import Sentence, Unit, sentences
from proofcheck.reading.source.markup import SLOT, Page
from proofcheck.reading.source.rows import Row

MAX_SCOPE_DEPTH = 100
"""Scopes within scopes. A proof that a person can follow has fewer than ten."""

_EXAMPLE_LEVEL = 9
_PARTS = (ScopeKind.CASE, ScopeKind.BASE, ScopeKind.INDUCTION)
_ARGUMENTS = (*_PARTS, ScopeKind.CONTRADICTION, ScopeKind.WLOG)
_PREDICATE = re.compile(r"\s*[A-Z]\([a-z]\)[\s.,]*")
_STARTS_A_PROOF = re.compile(
    rf"\s*{SLOT}:|\W*(?:Indeed|(?:It|This) (?:holds|is true|is clear)|(?:We (?:prove|use) .*|By )induction)\b"
)
_POSITS = re.compile(rf"\W*Consider (?:an?|the)\b(?:(?!{SLOT}).)*\b(?:model|process|regression|system|recursion)s?\b")
_TYPING = re.compile(r"\{ are (?!independent|i\.i\.d)")
_REMARKS = {RemarkKind.SIMILARLY: cues.SIMILARLY, RemarkKind.INDUCTION: cues.INDUCTION, RemarkKind.ABSURD: cues.ABSURD}


@dataclass
class _Ahead:
    """What follows a sentence."""

    label: Unit | None = None
    absurd: bool = False
    """A contradiction is reached before anything else is supposed."""


def _looking_ahead(found: list[Sentence]) -> list[_Ahead]:
    result, ahead = [], _Ahead()
    for sentence in reversed(found):
        result.append(ahead)
        if sentence.unit is Unit.SENTENCE:
            words = sentence.text.chars
            ahead = _Ahead(
                ahead.label, not cues.SUPPOSE.search(words) and (ahead.absurd or bool(cues.ABSURD.search(words)))
            )
        elif sentence.unit is not Unit.END_STATEMENT:
            ahead = _Ahead(sentence.unit)
    return result[::-1]


_SLOTS = rf"{SLOT}(?:\s*(?:,|,?\s*and)\s*{SLOT})*"


@dataclass
class Directives:
    """What only a context file may say."""

    hidden: dict[str, str] = field(default_factory=dict)
    """From a symbol to the arguments that the text omits."""
    complete: list[str] = field(default_factory=list)

    def read(self, words: str, page: Page) -> bool:
        def listed(slots: str) -> list[str]:
            return [page.maths(slot).text.chars.strip(" .") for slot in re.findall(SLOT, slots)]

        before = len(self.hidden) + len(self.complete)
        for names, arguments in re.findall(rf"({_SLOTS})\s+(?:also\s+)?(?:depends?\s+)?on\s+({_SLOTS})", words):
            if re.search(r"(?<!not )\bdepends?\b", words):
                self.hidden |= dict.fromkeys(listed(names), ", ".join(slot.strip("()") for slot in listed(arguments)))
        for names in re.findall(rf"(?<!not )\bcomplete\s+for\s+({_SLOTS})", words):
            self.complete += listed(names)
        return len(self.hidden) + len(self.complete) > before


class Structure:
    """Reads a page's sentences in order, keeping the scope that is open."""

    def __init__(self, page: Page, root: Scope, *, supposing: bool = False) -> None:
        """With `supposing`, as in a context file, every formula is a hypothesis and no scope ends."""
        self._page, self._scope, self._supposing = page, root, supposing
        self._levels: dict[Scope, int] = {}
        self._items: list[Draft | Note] = []
        self._label: Sentence | None = None
        """The label whose own text is being read."""
        self._opening: Cue | None = None
        self._stating = self._listing = self._inducting = self._any_theorem = self._hypotheses_follow = False
        self._hedge: str | None = None
        self._unexplained: dict[Scope, str] = {}
        """For each scope, its latest sentence with words that are neither read nor routine. The latest is last."""
        self._circumstances: dict[Scope, str] = {}
        """The same, of those that may state a condition."""
        self._latest: str | None = None
        """The sentence before, if it has no formula and is not routine."""
        self._stated: list[Draft] = []
        """The formulas of the sentence before."""
        self._conditions: list[Draft] = []
        """Those of the latest "if" or case."""
        self.directives = Directives()

    def read(self) -> list[Draft | Note]:
        found = sentences(self._page)
        for sentence, ahead in zip(found, _looking_ahead(found), strict=True):
            if self._supposing and self.directives.read(sentence.text.chars, self._page):
                continue
            if sentence.unit is Unit.SENTENCE:
                self._sentence(sentence, ahead)
            elif self._supposing:
                self._label = sentence
            else:
                self._boundary(sentence, ahead)
        return self._items

    def _open(self, kind: ScopeKind, sentence: Sentence, lingers: int = -1) -> None:
        if sum(1 for _ in self._scope.outwards()) > MAX_SCOPE_DEPTH:
            raise UserError(f"proofs and cases nest past the limit of {MAX_SCOPE_DEPTH} scopes")
        self._scope = Scope(
            kind, self._scope, wording(sentence.text, self._page).strip(" .:*\x03"), sentence.names, lingers
        )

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

    def _close_sections(self, level: int) -> None:
        self._scope = next(
            scope for scope in self._scope.outwards() if scope.parent is None or self._levels.get(scope, level) < level
        )

    def _boundary(self, label: Sentence, ahead: _Ahead) -> None:
        self._label, self._opening, self._hedge = label, None, None
        stating, self._stating = self._stating, False
        match label.unit:
            case Unit.HEADING | Unit.EXAMPLE:
                self._section(label)
            case Unit.THEOREM:
                self._theorem(label)
            case Unit.PROOF:
                self._proof(label)
            case Unit.END_PROOF:
                self._close(self._innermost(ScopeKind.THEOREM) or self._innermost(ScopeKind.PROOF))
            case Unit.END_STATEMENT if ahead.label is not Unit.PROOF:
                if stating or self._levels.get(self._scope) == _EXAMPLE_LEVEL:
                    self._close(self._scope)
            case Unit.DEFINITION | Unit.ASSUMPTION:
                self._stating = stating and not label.delimited and label.unit is Unit.ASSUMPTION
                if not self._stating and not label.delimited and label.unit is Unit.DEFINITION:
                    self._close(self._innermost(ScopeKind.THEOREM))
            case Unit.CASE | Unit.BASE | Unit.INDUCTION:
                self._part(label)

    def _section(self, label: Sentence) -> None:
        if (
            label.unit is Unit.EXAMPLE
            and self._innermost(ScopeKind.PROOF)
            and label.names[0].lower().startswith("remark")
        ):
            return
        level = label.level or _EXAMPLE_LEVEL
        self._close_sections(level)
        self._inducting = False
        self._hypotheses_follow = re.search(r"(?i)\b(?:hypotheses|assumptions)\W*$", label.text.chars) is not None
        if not cues.LASTING.search(label.text.chars) or label.unit is Unit.EXAMPLE:
            self._open(ScopeKind.SECTION, label, lingers=sys.maxsize if label.level else -1)
            self._levels[self._scope] = level

    def _theorem(self, label: Sentence) -> None:
        if label.level:
            self._close(self._scope if self._scope.kind is ScopeKind.SECTION else None)
        elif not label.delimited:
            inner, outer = self._innermost(ScopeKind.THEOREM), label.names[0].lower().startswith("claim")
            while inner and (not outer or inner.title.lower().startswith("claim")):
                self._close(inner)
                inner = self._innermost(ScopeKind.THEOREM)
            if self._levels.get(self._scope) == _EXAMPLE_LEVEL and not outer:
                self._close(self._scope)
        self._open(ScopeKind.THEOREM, label)
        self._stating = self._any_theorem = True
        self._inducting = False

    def _proof(self, label: Sentence) -> None:
        title = label.text.chars.lower()
        elsewhere = self._scope.kind is not ScopeKind.THEOREM and (self._any_theorem or " of " in title)
        if self._scope.kind is ScopeKind.PROOF and not label.delimited:
            self._close(self._scope)
        self._open(ScopeKind.PROOF, label)
        self._inducting = "induction" in title
        if elsewhere and "proof" in title:
            self._items.append(Note(kind=RemarkKind.UNREAD, scope=self._scope, text=label.text))

    def _part(self, label: Sentence) -> None:
        kind = ScopeKind(label.unit.value)
        current = self._innermost(*_PARTS, within=_ARGUMENTS)
        if kind is ScopeKind.CASE:
            nested = re.match(r"(?i)subcase|case \d+(?:\.\d|[a-z])", label.names[0])
            current = self._innermost(ScopeKind.CASE, within=_ARGUMENTS)
            while current and (not nested or re.match(r"(?i)subcase|case \d+(?:\.\d|[a-z])", current.title)):
                self._close(current)
                current = self._innermost(ScopeKind.CASE, within=_ARGUMENTS)
        elif kind is ScopeKind.INDUCTION and self._innermost(kind, within=_ARGUMENTS):
            return
        else:
            self._close(current)
        self._open(kind, label)
        self._inducting |= kind is not ScopeKind.CASE
        if kind is ScopeKind.CASE or re.search(r"(?i)hypothesis|assumption|ih", label.names[0]):
            self._opening = Cue.ASSUME

    def _sentence(self, sentence: Sentence, ahead: _Ahead) -> None:
        words = sentence.text.chars
        label = (
            self._label if self._label and (self._label.delimited or not sentence.first or self._label.level) else None
        )
        if not self._supposing:
            self._close_before(sentence, ahead)
            self._open_before(sentence, ahead)
        self._listing &= sentence.item
        opening = (
            self._opening
            or (Cue.ASSUME if self._listing and sentence.first else None)
            or self._standing_cue(label, words)
        )
        reader = SentenceReader(sentence, self._page, self._scope, opening)
        items = reader.read()
        drafts = [item for item in items if isinstance(item, Draft)]
        self._listing |= bool(cues.ANNOUNCES_HYPOTHESES.search(words) and not weakening.ONE_OF_A_LIST.search(words))
        self._adjust(drafts, label)
        for draft in self._stated if hedges.TAKES_BACK.match(words) else []:
            draft.hedge = reader.wording
        self._quote(reader, [draft for draft in drafts if not draft.worded])
        conditions = [
            draft for draft in drafts if draft.cue is Cue.IF or (opening is Cue.ASSUME and draft.cue is opening)
        ]
        if conditions:
            # Only a condition that was read in full can be denied.
            partly = any(isinstance(item, Note) and item.kind is RemarkKind.UNREAD for item in items)
            stated = [draft for draft in conditions if not (draft.worded and _TYPING.search(draft.row.text.chars))]
            self._conditions = [] if partly else stated
        self._items += [
            Note(kind=kind, scope=self._scope, text=sentence.text)
            for kind, cue in _REMARKS.items()
            if cue.search(words)
        ]
        in_words = self._label is not None and all(draft.stance is Stance.GOAL for draft in drafts)
        for item in items if self._stating else []:
            # What a theorem says in words alone, its proof may rely on.
            if isinstance(item, Note) and item.kind is RemarkKind.TOPIC and (reader.misses_a_property or in_words):
                item.kind = RemarkKind.UNREAD
        spelt_out = any(draft.stance is Stance.ASSUME and draft.cue in (Cue.ASSUME, Cue.LET) for draft in drafts)
        arguing = self._scope.kind in (ScopeKind.INDUCTION, ScopeKind.CONTRADICTION) and cues.SUPPOSE.search(words)
        named = any(_PREDICATE.fullmatch(self._page.maths(slot).text.chars) for slot in re.findall(SLOT, words))
        if arguing and not spelt_out and (named or cues.THE_CLAIM.search(words)):
            self._items.append(Note(kind=RemarkKind.THE_GOAL, scope=self._scope, text=sentence.text))
        self._items += items
        if not (self._hedge and sentence.item and weakening.ONE_OF_A_LIST.search(self._hedge)):
            unsure = cues.UNASSERTED.search(f"{words}.") or weakening.ONE_OF_A_LIST.search(words)
            self._hedge = reader.wording if not drafts and unsure else None
        self._opening, self._label = None, label if label and (label.unit is not Unit.BASE or not drafts) else None
        self._inducting |= "induction" in words.lower()
        if cues.ABSURD.search(words) and not cues.FOR_CONTRADICTION.search(words):
            self._close(self._innermost(ScopeKind.CONTRADICTION, within=(ScopeKind.WLOG,)))

    def _quote(self, reader: SentenceReader, stated: list[Draft]) -> None:
        """Keep with each formula the words around it that no rule accounts for."""
        wording = reader.wording if reader.says_more else None
        if self._latest and cues.CONCLUSION.match(reader.wording):
            self._circumstances[self._scope] = self._latest
        self._latest = None if stated else wording
        if wording and not hedges.only_rewrites(wording):
            self._unexplained.pop(self._scope, None)
            self._unexplained[self._scope] = wording
            condition = wording if hedges.may_be_a_condition(wording) else None
            self._circumstances |= {self._scope: condition} if condition else {}
            for draft in [] if stated else self._stated:
                prose = draft.prose
                draft.prose = prose._replace(in_scope=prose.in_scope or wording, condition=prose.condition or condition)
        in_scope, condition = (
            next(filter(None, map(said.get, self._scope.outwards())), None)
            for said in (self._unexplained, self._circumstances)
        )
        for draft in stated:
            draft.prose = Prose(wording, in_scope, next(reversed(self._unexplained.values()), None), condition)
        self._stated = stated

    def _standing_cue(self, label: Sentence | None, words: str) -> Cue | None:
        if label and label.unit is Unit.DEFINITION:
            return Cue.DEFINE
        listed = self._hypotheses_follow and not cues.beyond_joining(re.split(SLOT, words)[0].lower())
        if self._supposing or listed or (label and label.unit is Unit.ASSUMPTION):
            return Cue.GRANT
        return Cue.LET if self._stating and _POSITS.match(words) else None

    def _adjust(self, drafts: list[Draft], label: Sentence | None) -> None:
        """What a formula is for may follow from where it stands."""
        stated = [draft for draft in drafts if not draft.worded]
        if (
            label
            and label.unit is Unit.BASE
            and stated
            and re.fullmatch(r"\s*[a-zA-Z]\s*=\s*\d+\s*", stated[0].row.text.chars)
        ):
            stated[0].stance, stated[0].cue = Stance.ASSUME, Cue.ASSUME
            for draft in drafts:
                draft.scope = self._scope
        for draft in drafts:
            draft.unasserted = draft.unasserted or self._hedge
            asserted = draft.stance in (Stance.PLAIN, Stance.ASSERT, Stance.GOAL)
            if self._supposing and (asserted or draft.stance in (Stance.MENTION, Stance.DESCRIBE)):
                draft.stance = Stance.ASSUME
            elif self._stating and asserted:
                draft.stance = Stance.GOAL
            if (
                label
                and label.unit is Unit.ASSUMPTION
                and not draft.row.labels
                and draft.cue in (Cue.GRANT, Cue.ASSUME)
            ):
                draft.row.labels = label.names

    def _close_before(self, sentence: Sentence, ahead: _Ahead) -> None:
        words, new = sentence.text.chars, sentence.first and self._label is None
        if self._stating and ahead.label is not Unit.PROOF and _STARTS_A_PROOF.match(words) and self._has_goal():
            self._stating = False
        headed = (
            self._label is not None
            and self._label.unit is Unit.THEOREM
            and (self._label.level or self._label.delimited)
        )
        if (
            self._stating
            and sentence.first
            and not headed
            and ahead.label is not Unit.PROOF
            and (
                not re.match(r"\W*(?:Then|Moreover|Further|Assume|Suppose)\b", words)
                and not sentence.names
                and self._has_goal()
            )
        ):
            self._stating = False
            self._close(self._innermost(ScopeKind.THEOREM))
        concludes = cues.CONCLUSION.match(words) and sentence.first and ahead.label not in (Unit.CASE, Unit.INDUCTION)
        case = self._innermost(ScopeKind.CASE, within=_ARGUMENTS)
        if case and (cues.CASES_END.search(words) or concludes):
            case.lingers = -1 if cues.CASES_END.search(words) else sentence.paragraph
            self._close(case)
        elif cues.INDUCTION_ENDS.search(words) and not cues.SUPPOSE.search(words):
            if part := self._innermost(ScopeKind.INDUCTION, ScopeKind.BASE, within=_ARGUMENTS):
                part.lingers = sentence.paragraph
                self._close(part)
        elif (
            new
            and self._scope.kind is ScopeKind.BASE
            and ahead.label is not Unit.INDUCTION
            and not cues.CONCLUSION.match(words)
        ):
            self._scope.lingers = sentence.paragraph
            self._close(self._scope)

    def _has_goal(self) -> bool:
        return any(
            isinstance(item, Draft) and item.stance is Stance.GOAL and self._scope in item.scope.outwards()
            for item in self._items[-50:]
        )

    def _otherwise(self, sentence: Sentence) -> None:
        self._close(self._innermost(ScopeKind.CASE, within=_ARGUMENTS))
        self._open(ScopeKind.CASE, sentence)
        if not self._conditions:
            self._items.append(Note(kind=RemarkKind.UNREAD, scope=self._scope, text=sentence.text, cue=Cue.ASSUME))
            return
        denied = r" \land ".join(draft.row.text.chars for draft in self._conditions)
        row = Row(sentence.text.strip()[:1].reworded(rf"\neg ({denied})"))
        self._items.append(replace(self._conditions[0], row=row, scope=self._scope, worded=True, cue=Cue.ASSUME))

    def _open_before(self, sentence: Sentence, ahead: _Ahead) -> None:
        words = sentence.text.chars
        supposes = cues.SUPPOSE.search(words) and not self._stating
        if re.match(r"\W*(?:Otherwise|If not|Else)\b", words):
            self._otherwise(sentence)
        elif cues.WLOG.search(words):
            self._open(ScopeKind.WLOG, sentence)
        elif supposes and (cues.FOR_CONTRADICTION.search(words) or ahead.absurd or cues.ABSURD.search(words)):
            self._open(ScopeKind.CONTRADICTION, sentence)
        elif supposes and self._inducting and not self._innermost(ScopeKind.INDUCTION, within=_ARGUMENTS):
            self._close(self._innermost(ScopeKind.BASE, within=_ARGUMENTS))
            self._open(ScopeKind.INDUCTION, sentence)
