"""One sentence: which of its formulas are supposed, defined or asserted, and what its words declare."""

import re
from dataclasses import replace

from proofcheck.reading.outline import Arrow, RemarkKind, Scope, ScopeKind
from proofcheck.reading.prose import cues, hedges, phrases, weakening
from proofcheck.reading.prose.cues import Cue, Stance
from proofcheck.reading.prose.descriptions import PROPERTY, TOPIC, Description, describe, is_telling
from proofcheck.reading.prose.fragments import may_be_read_apart
from proofcheck.reading.prose.items import Draft, Note, wording
from proofcheck.reading.prose.sample_means import sample_means
from proofcheck.reading.prose.sentences import Sentence
from proofcheck.reading.source.markup import SLOT, Maths, Page
from proofcheck.reading.source.rows import Row, has_relation, split_rows

_SLOT = re.compile(SLOT)
_RESTRICTED_MAP = re.compile(r"\\(?:to|rightarrow)\b(?!\s*\\mathbb\s*\{?R\}?(?:\^\S+)?\s*\Z)")
_NEXT_SLOT = re.compile(rf"[ ,]*({SLOT})")
_SUPPOSING = (Cue.LET, Cue.ASSUME, Cue.FIX, Cue.GRANT)
_QUANTIFIERS = (Cue.IF, Cue.ALL, Cue.SOME)
_STANCES = {
    **dict.fromkeys((*_SUPPOSING, *_QUANTIFIERS), Stance.ASSUME),
    **dict.fromkeys((Cue.SET, Cue.SETTING, Cue.WHERE), Stance.SET),
    **dict.fromkeys((Cue.CONCLUDE, Cue.STATE, Cue.GIVEN_BY, Cue.IMPLIES, Cue.IFF), Stance.ASSERT),
    Cue.DEFINE: Stance.DEFINE,
    Cue.GOAL: Stance.GOAL,
    Cue.EQUALITY: Stance.MENTION,
}


def _starts_anew(words: str, noun: str, *, cued: bool) -> bool:
    """Whether a hypothesis gives way to a clause of its own, as in "let $x > 0$; expanding, ..."."""
    before_noun = words.rstrip().removesuffix(noun)
    if cues.beyond_joining(before_noun.partition(":")[2]):
        return True
    clause = None if cued else phrases.NEW_CLAUSE.search(before_noun)
    return clause is not None and (len(cues.beyond_joining(clause[0]).split()) > 1 or "ing" in clause[0])


def _may_restrict(words: str) -> bool:
    return bool(PROPERTY.search(words) or hedges.SPECIAL_CASE.search(words))


class SentenceReader:
    """Walks a sentence from formula to formula, carrying the cue that is in force."""

    def __init__(self, sentence: Sentence, page: Page, scope: Scope, opening: Cue | None) -> None:
        self._sentence, self._page, self._home = sentence, page, scope
        self._words = re.sub(r"[*_\n]", " ", "".join(char.lower()[0] for char in sentence.text.chars))
        self._scope = scope
        self._main = opening
        """The cue of the main clause."""
        self._side: Cue | None = None
        """The cue of a clause that qualifies the main one: "if", "for", "where"."""
        self._items: list[Draft | Note] = []
        self._subject: list[Draft] = []
        """The rows of the latest main formula, which a trailing clause qualifies."""
        self._latest: list[Draft] = []
        """The rows of the latest formula of the current clause, main or not."""
        self._bound: list[str] = []
        self._some: list[str] = []
        self._guards: list[Draft] = []
        """Conditions that wait for the hypothesis that they limit."""
        self._outside: list[tuple[Cue | None, Cue | None, list[Draft], int]] = []
        self._unread = ""
        self._hedged = self._conditions = False
        self._arrow: Arrow | None = None

    def read(self) -> list[Draft | Note]:
        self._words = phrases.NAMES_A_STATEMENT.sub(lambda named: "we claim".rjust(len(named[0])), self._words)
        self._words = phrases.TAKE_ONE.sub("pick", self._words)
        self._words = phrases.SO_THAT.sub(r"\1s.t.   ", self._words)
        self._name_extremes()
        done = 0
        while slot := _SLOT.search(self._words, done):
            noun = self._follow_cues(done, slot.start())
            done = (
                self._formula(slot.start(), done, noun)
                if self._relates(slot.start())
                else self._names(slot.start(), noun)
            )
        self._follow_cues(done, len(self._words))
        self._weigh_unread_words()
        return self._items

    def _name_extremes(self) -> None:
        """ "Say the maximum of $v$ is attained at $p$" defines p. The words that say so are then spent."""
        forms = (*phrases.ATTAINED, phrases.RESPECTIVELY) if phrases.CHOOSING.match(self._words) else ()
        for found in [each for form in (*forms, phrases.MAXIMISER) for each in form.finditer(self._words)]:
            pairs = [pair for pair in (("point", "of"), ("second", "other")) if pair[0] in found.groupdict()]
            if any(self._relates(found.start(group)) for pair in pairs for group in pair):
                continue
            if not phrases.INDEX.fullmatch(self._latex(found["point"])) or re.match(
                r"[fgh]\Z|.*\(", self._latex(found["of"])
            ):
                continue
            extreme = "max" if found["op"] in ("max", "larg") else "min"
            for place, of in pairs:
                point = self._latex(found[place])
                family = re.sub(rf"_\{{?{re.escape(point)}\}}?\Z", "", self._latex(found[of]))
                self._declare(
                    [rf"{point} \in \arg\{extreme} {family}"], Stance.ASSUME, found.start(place), beside_formula=False
                )
            self._subject = []
            self._words = self._words[: found.start()] + " " * len(found[0]) + self._words[found.end() :]

    def _maths(self, at: int) -> Maths:
        return self._page.maths(self._words[at])

    def _latex(self, slot: str) -> str:
        return self._page.maths(slot).text.chars.strip(" .,")

    def _relates(self, at: int) -> bool:
        maths = self._maths(at)
        return maths.display or has_relation(maths.text.chars)

    @property
    def _cue(self) -> Cue | None:
        return self._side or self._main

    @property
    def _stated(self) -> bool:
        return any(not draft.worded for draft in self._subject)

    @property
    def _is_yet_to_be_spelt_out(self) -> bool:
        """An inductive hypothesis that has been given only in words."""
        return self._main is Cue.ASSUME and not self._stated and self._home.kind is ScopeKind.INDUCTION

    def _follow_cues(self, start: int, end: int) -> str:
        """Update the cue from the words between two formulas, and return the noun phrase that ends them."""
        gap, last = self._words[start:end], 0
        closing = end == len(self._words)
        found = cues.cues_in(
            gap, opening=start == 0, before="end" if closing else "display" if self._maths(end).display else "inline"
        )
        spelling = False
        brackets = [(bracket[0], bracket.end()) for bracket in re.finditer("[()]", gap)]
        events: list[tuple[Cue | str, int]] = [*found, *brackets]
        for cue, stop in sorted(events, key=lambda event: event[1]):
            if isinstance(cue, str):
                self._bracket(cue, start + stop)
                continue
            self._note_unread(gap[last:stop], start)
            if phrases.IN_OTHER_WORDS.search(gap[:stop]) and self._is_yet_to_be_spelt_out:
                self._side, self._guards, last, spelling = None, [], stop, True
                continue
            if cue in (Cue.IF, Cue.ALL) and re.search(r"(?:\band|;)\W*\w+(?: \w+)?\Z", gap[:stop]):
                self._subject, self._latest = [], []
            self._take(cue, after_comma="," in gap[:stop])
            last = stop
        rest = gap[last:]
        phrase = phrases.NOUN_PHRASE.search(rest[-200:])
        noun = "" if closing or phrase is None or self._maths(end).display else phrase[1].strip()
        if (
            self._main in _SUPPOSING
            and self._subject
            and _starts_anew(rest, noun, cued=bool(found) or self._main is Cue.GRANT)
        ):
            self._main, self._subject = None, []
        if self._main is Cue.ASSUME and re.search(r", +the [^,]* (?:is|are) ", rest):
            self._main, self._subject = None, []
        goes_on = "," in gap and ":" not in gap and not spelling
        if self._main is Cue.ASSUME and goes_on and cues.THE_CLAIM.search(self._words, 0, end):
            self._main, self._side, self._guards = None, None, []
        names_a_display = not closing and self._maths(end).display and not is_telling(rest) and not TOPIC.search(rest)
        self._note_unread(rest, start, but=rest if names_a_display and self._side is None else noun)
        if self._side and not closing and self._relates(end) and self._side_clause_ends(rest, end, bool(found)):
            self._side = None
        return noun

    def _bracket(self, bracket: str, at: int) -> None:
        """What stands in brackets is an aside: a reason for the formula before it, whose cues end with it."""
        if bracket == "(":
            self._outside.append((self._main, self._side, self._subject, at))
        elif self._outside:
            inside = [
                item for item in self._items[-1:] if isinstance(item, Draft) and self._outside[-1][0] in _SUPPOSING
            ]
            self._main, self._side, self._subject, start = self._outside.pop()
            self._subject = self._subject or inside
            if (
                self._subject
                and self._subject is not inside
                and (aside := wording(self._sentence.text[start - 1 : at], self._page))
            ):
                self._subject[-1].row.reason = f"{self._subject[-1].row.reason} {aside}".strip()

    def _take(self, cue: Cue, *, after_comma: bool) -> None:
        self._latest = self._latest if cue is Cue.ALL else []
        self._conditions = False
        if cue is Cue.CONCLUDE and self._side is Cue.IF and self._guards and not self._subject:
            self._side = None
        elif cue is Cue.SUCH:
            if self._cue not in (*_SUPPOSING, *_QUANTIFIERS, Cue.SET, Cue.WHERE) or (
                after_comma and (self._main not in _SUPPOSING if self._side else self._subject)
            ):
                self._main, self._side = Cue.CONCLUDE, None
        elif cue in (*_QUANTIFIERS, Cue.SETTING) or (cue is Cue.WHERE and self._main not in _SUPPOSING):
            self._side = Cue.SOME if cue is Cue.WHERE and self._side is Cue.SOME else cue
        elif cue is Cue.GIVEN_BY and (self._side is Cue.WHERE or (self._main in _SUPPOSING and not self._stated)):
            return
        elif cue is Cue.STATE and self._main in (*_SUPPOSING, Cue.GOAL) and not (after_comma and self._subject):
            self._side = None
        elif cue in (Cue.IMPLIES, Cue.IFF) and self._subject and not after_comma:
            self._arrow = "=>" if cue is Cue.IMPLIES else "<=>"
        elif cue is not Cue.WHERE:
            self._main, self._side, self._subject = cue, None, []

    def _side_clause_ends(self, words: str, at: int, cued: bool) -> bool:
        """Whether the next formula is the main one, as the second is in "for $k > 1$, $a_k < 1$"."""
        if self._maths(at).display and self._side in (Cue.IF, Cue.ALL) and cues.beyond_joining(words):
            return True
        if self._subject or (cued and "," not in words):
            return False
        if self._maths(at).display or cues.beyond_joining(words):
            return not re.fullmatch(r"\s*(?:and|or)\s*", words)
        later = self._words[at + 1 :]
        last = not _SLOT.search(later) or phrases.GOES_ON.match(later) is not None
        return ":" in words or (not re.search(r"\b(?:and|or)\b", words) and (last or not self._conditions))

    def _note_unread(self, words: str, start: int, but: str = "") -> None:
        self._unread += words
        if self._cue not in (Cue.LET, Cue.ASSUME, Cue.IF):
            return
        rest = cues.beyond_joining(words.rstrip().removesuffix(but.rstrip()) if but else words)
        rest = re.sub(r"\b(?:eq)?ref\b.*|\b\w?\d+\b", "", rest).strip()
        if rest and self._cue in (Cue.LET, Cue.ASSUME) and not cues.THE_CLAIM.search(self._words):
            if not self._subject or is_telling(rest):
                self._note_unread_hypothesis()
        elif rest and self._side is Cue.IF and not self._items and not _SLOT.search(self._words, 0, start):
            self._hedged = True

    def _formula(self, at: int, since: int, noun: str) -> int:
        maths, gap = self._maths(at), self._words[since:at]
        aside = bool(self._outside)
        rows = [Row(maths.text)] if maths.problem else split_rows(maths.text)
        latest = next((item for item in self._items[::-1] if isinstance(item, Draft)), None)
        if rows and latest and not latest.worded:
            if not gap.strip(" ,") and latest is self._items[-1] and latest.row.absorb(rows[0]):
                rows = rows[1:]
            elif weakening.OR.fullmatch(gap) and not maths.display:
                latest.row.text = latest.row.text + r" \lor " + rows.pop().text
                # In "A, B or C" the first is no surer than the others.
                if re.search(rf"{SLOT}, *{SLOT}\Z", self._words[:since]):
                    self._withdraw(self._supposed()[-2:])
                return at + 1
        alternative = self._offers_a_choice(at)
        stray = bool(rows) and rows[0].continues and not maths.display and self._names_a_side(rows[0], gap)
        if not self._cue and not self._words[:at].strip() and phrases.LONE_SIDE.match(maths.text.chars):
            self._side = Cue.IF if re.match(r"\s*:", self._words[at + 1 :]) else None
        stance = _STANCES.get(self._cue, Stance.PLAIN) if self._cue else Stance.PLAIN
        if stance in (Stance.PLAIN, Stance.ASSERT) and not maths.display and phrases.LONE_SIDE.match(maths.text.chars):
            named = cues.beyond_joining(noun) and re.search(r"\b(?:the|an?|current|next|each)\b", noun)
            named = None if re.search(r"\b(?:shows|proves|says|means|reads)\Z", noun) else named
            stance = Stance.MENTION if named or (aside and stance is Stance.PLAIN) else stance
        listed = aside and cues.beyond_joining(noun) and self._cue is self._outside[-1][0]
        if listed or (not maths.display and phrases.EVENT.search(self._words[max(0, at - 40) : at])):
            stance = Stance.MENTION
        lone = stance is Stance.PLAIN and not maths.display and phrases.LONE_SIDE.match(maths.text.chars)
        supposed = stance in (Stance.ASSUME, Stance.SET) or (lone and weakening.before(gap, after_another=False))
        if supposed and (alternative or self._is_weakened(gap, at)):
            stance, self._arrow = Stance.MENTION, None
            self._note_unread_hypothesis()
        drafts = [self._draft(row, maths, stance, at) for row in rows]
        for draft in drafts:
            draft.aside = aside and not draft.row.continues
            draft.unasserted = self.wording if stray else draft.unasserted
            draft.hedge = self.wording if self._ends_in_a_unit(draft.row, at) else None
        if drafts and self._arrow:
            drafts[0].arrow, self._arrow = self._arrow, None
        self._place(drafts)
        self._latest = self._latest if self._side is Cue.ALL else drafts
        self._conditions = self._side is not None
        subject = phrases.SUBJECT.fullmatch(maths.text.chars[:300])
        if maths.display or subject is None:
            return at + 1
        if self._side in (Cue.ALL, Cue.SOME) and phrases.LONE_SIDE.match(f"{subject[1].split(',')[0]}="):
            self._quantify([subject[1]])
        if re.match(r"\s*:?=", maths.text.chars[subject.end(1) :]):
            noun = ""
        return self._described([subject[1]], at, at + 1, noun, typed=True)

    def _offers_a_choice(self, at: int) -> bool:
        """After an "or" that joins no two plain formulas, neither what precedes nor what follows can be supposed."""
        if not (self._items and weakening.OR.search(self._words, max(at - 20, 0), at)):
            return False
        self._withdraw(self._supposed()[-2:])
        return True

    def _supposed(self) -> list[Draft]:
        drafts = (item for item in self._items if isinstance(item, Draft))
        return [draft for draft in drafts if draft.stance is Stance.ASSUME and draft.cue is self._cue]

    def _withdraw(self, drafts: list[Draft]) -> None:
        for draft in drafts:
            draft.stance = Stance.MENTION
        if drafts:
            self._note_unread_hypothesis()

    def _note_unread_hypothesis(self) -> None:
        self._items.append(Note(kind=RemarkKind.UNREAD, scope=self._scope, text=self._sentence.text, cue=self._cue))

    def _is_weakened(self, gap: str, at: int) -> bool:
        collected = re.search(r"\b(?:with|such that|satisfying|for which)\s*\Z", gap)
        return (
            weakening.before(gap, after_another=bool(self._items))
            or weakening.after(self._maths(at).text.chars, self._words, at + 1)
            or bool(collected and weakening.COLLECTS.search(self._words, max(at - 60, 0), at))
            or bool((aside := _NEXT_SLOT.match(self._words, at + 1)) and self._latex(aside[1]).startswith("("))
            or bool(self._arrow and self._cue in _SUPPOSING)
        )

    def _ends_in_a_unit(self, row: Row, at: int) -> bool:
        number = re.search(r"=\s*[\d.]+\s*(\\?%)?\s*\Z", row.text.chars[-40:])
        return bool(number and (number[1] or hedges.UNIT.match(self._words, at + 1)))

    @staticmethod
    def _names_a_side(row: Row, gap: str) -> bool:
        """In "the RHS $= 1$" words are the left side. Supply it if they are LHS or RHS; else report the doubt."""
        if side := phrases.SIDE.search(gap):
            row.text = row.text[:1].reworded(rf"\mathrm{{{side[1][0].upper()}HS}} ") + row.text
            return False
        return bool(cues.beyond_joining(re.sub(r"\(.*\)|\b(?:which|this|turn)\b", "", gap.rpartition(",")[2])))

    def _draft(self, row: Row, maths: Maths, stance: Stance, at: int) -> Draft:
        lead = self._sentence.text.chars[max(0, at - 400) : at]
        if not row.labels and self._sentence.names:
            row.labels = self._sentence.names
        return Draft(
            row=row,
            maths=maths,
            stance=Stance.MENTION if row.titled else stance,
            scope=self._scope,
            paragraph=self._sentence.paragraph,
            lead=" ".join(_SLOT.sub("…", lead).split()),
            cites=phrases.citations(f"{self._sentence.text.chars[max(0, at - 400) : at + 200]} {row.reason}"),
            unasserted=self.wording if self._is_unasserted(at) else None,
            bound=list(self._bound) if self._side is None else [],
            some=self._some,
            cue=self._cue,
        )

    def _is_unasserted(self, at: int) -> bool:
        return bool(
            cues.UNASSERTED.search(self._words[max(0, at - 300) : at]) or cues.DENIED.match(self._words, at + 1)
        )

    def _place(self, drafts: list[Draft]) -> None:
        """File formulas in the order in which they take effect: a trailing condition goes before what it qualifies."""
        if self._side is None or not drafts:
            self._items += drafts
            self._subject = [draft for draft in drafts if not draft.aside] or self._subject
            for draft in drafts:
                draft.guards += self._guards
            return
        lasting = self._side in (Cue.WHERE, Cue.SOME)
        if self._side in (Cue.IF, Cue.ALL) and self._main in (*_SUPPOSING, Cue.DEFINE, Cue.SET):
            for limited in [draft.guards for draft in self._subject] or [self._guards]:
                limited += drafts
            return
        scope = self._home if lasting else self._supposition()
        for draft in drafts:
            draft.scope = scope
        self._insert(list(drafts))

    def _insert(self, items: list[Draft | Note]) -> None:
        first = next(
            (n for n, item in enumerate(self._items) if self._subject and item is self._subject[0]), len(self._items)
        )
        self._items[first:first] = items

    def _supposition(self) -> Scope:
        if self._main in _SUPPOSING:
            return self._home
        if self._scope is self._home:
            self._scope = Scope(ScopeKind.SUPPOSITION, self._home, lingers=self._sentence.paragraph)
            for draft in self._subject:
                draft.scope = self._scope
        return self._scope

    def _quantify(self, subjects: list[str]) -> None:
        """ "For all x" binds x in the formula before it or, if it opens a hypothesis, in the one after it."""
        if self._side is Cue.SOME:
            self._some += subjects
        elif self._latest:
            for draft in self._latest:
                draft.bound += subjects
        elif self._main in (*_SUPPOSING, Cue.DEFINE, Cue.SET):
            self._bound += subjects

    def _names(self, at: int, noun: str) -> int:
        subjects, end = [self._latex(self._words[at])], at + 1
        while (
            (joint := phrases.LIST_JOINT.match(self._words, end))
            and _SLOT.match(self._words, joint.end())
            and not self._relates(joint.end())
        ):
            subjects.append(self._latex(self._words[joint.end()]))
            end = joint.end() + 1
        if self._side in (Cue.ALL, Cue.SOME) and not phrases.VERB.match(self._words, end):
            self._quantify(subjects)
        if self._side in _QUANTIFIERS and (members := phrases.IN_A_SET.match(self._words, end)):
            membership = rf"{', '.join(subjects)} \in {self._latex(members[1])}"
            self._declare([membership], Stance.ASSUME, at, beside_formula=False)
            self._conditions, end = True, members.end()
        alias = phrases.ALIAS.match(self._words, end)
        if alias and len(subjects) == 1 and re.search(r"\b(?:writ|us)(?:e|ing)\b", self._words[:at]):
            row = Row(self._sentence.text[at : alias.end()].reworded(f"{subjects[0]} := {self._latex(alias[1])}"))
            self._items.append(self._draft(row, self._maths(at), Stance.DEFINE, at))
            return alias.end()
        return self._described(subjects, at, end, noun, typed=False)

    def _described(self, subjects: list[str], at: int, end: int, noun: str, *, typed: bool) -> int:
        """Read what the words before and after symbols say of them, and return where those words end."""
        supposed = self._cue in (*_SUPPOSING, *_QUANTIFIERS, Cue.WHERE, Cue.SET, Cue.DEFINE)
        verb = phrases.VERB.match(self._words, end) or (
            phrases.APPOSITION.match(self._words, end) if self._main in (*_SUPPOSING, Cue.DEFINE) else None
        )
        stop = self._clause_end(verb.end()) if verb else end
        predicate = self._words[verb.end() : stop] if verb else ""
        if phrases.LEADS_TO_FORMULA.match(predicate):
            predicate, stop = "", end
        if self._side is Cue.WHERE and phrases.SOME_CONSTANT.match(predicate):
            self._some += subjects
        introduced = not typed and self._cue in (Cue.LET, Cue.FIX, Cue.ALL, Cue.SOME, Cue.DEFINE)
        if not (predicate or introduced or cues.beyond_joining(noun)):
            return stop
        words = f"{noun if supposed or not predicate else ''} {predicate}"
        if supposed and (means := sample_means(subjects, words, self._page)):
            rows = [Row(self._maths(at).text.reworded(mean)) for mean in means]
            self._place([replace(self._draft(row, self._maths(at), Stance.DEFINE, at), worded=True) for row in rows])
            return stop
        description = describe(subjects, words, self._latex, typed=typed)
        if weakening.SOME_OF.search(self._words, max(at - 40, 0), at) or (
            predicate and not typed and self._offers_a_choice(at)
        ):
            description = Description((), understood=False)
        understood = description.understood and not any(map(_RESTRICTED_MAP.search, subjects))
        understood &= self._cue is not Cue.DEFINE or typed or bool(description.givens)
        in_passing = (verb and verb.groupdict().get("which")) or self._cue in (Cue.CONCLUDE, Cue.STATE, Cue.GOAL)
        stance = (
            Stance.MENTION
            if in_passing or not (predicate or supposed)
            else Stance.ASSUME
            if supposed
            else Stance.DESCRIBE
        )
        # "The random variable X" says what X is. "The positive root x" is no hypothesis that x > 0.
        givens = [given for given in description.givens if predicate or supposed or "{ are random" in given]
        self._declare(givens, stance, at, beside_formula=typed)
        if not understood:
            self._unread += predicate
        elif supposed or not typed or description.givens:
            self._unread = self._unread.rstrip().removesuffix(noun) + " "
        if stance is Stance.ASSUME or (not understood and (is_telling(words) or predicate.lstrip().startswith("the "))):
            tied = [self._latex(slot) for slot in _SLOT.findall(predicate)] if PROPERTY.search(predicate) else []
            note = Note(
                kind=RemarkKind.DECLARATION if understood else RemarkKind.UNREAD,
                scope=self._home if self._side in (Cue.WHERE, Cue.SOME) else self._scope,
                text=self._sentence.text,
                subjects=(*subjects, *tied),
                cue=self._cue,
                if_new=stance is not Stance.ASSUME,
            )
            (self._insert if self._side else self._items.extend)([note])
        return stop

    def _declare(self, givens: list[str], stance: Stance, at: int, *, beside_formula: bool) -> None:
        maths, earlier = self._maths(at), self._subject
        drafts = [self._draft(Row(maths.text.reworded(given)), maths, stance, at) for given in givens]
        self._place([replace(draft, worded=True, row=Row(draft.row.text)) for draft in drafts])
        if stance is not Stance.ASSUME:
            self._subject = earlier
        elif beside_formula and self._subject is not earlier:
            self._subject = earlier + self._subject

    def _clause_end(self, start: int) -> int:
        found = phrases.CLAUSE_END.search(self._words, start)
        stop = found.start() if found else len(self._words)
        for slot in _SLOT.finditer(self._words, start, stop):
            if self._relates(slot.start()):
                joint = re.search(r"(?:,|\band|\bwith)?\s*\Z", self._words[start : slot.start()])
                return start + (joint.start() if joint else 0)
        return stop

    def _weigh_unread_words(self) -> None:
        """Words that no rule has read may still restrict this sentence's formulas, or all that follow."""
        text, drafts = self._sentence.text, [item for item in self._items if isinstance(item, Draft)]
        restricted = bool(drafts) and (_may_restrict(self._unread) or may_be_read_apart(self._words, self._page))
        for draft in drafts:
            if restricted or _may_restrict(draft.row.reason) or "[^" in text.chars:
                draft.hedge = f"{self.wording} {draft.row.reason}".strip()
            asked = self._words.rstrip().endswith("?") or "{?}" in draft.row.text.chars
            if self._hedged or asked or "~~" in text.chars:
                draft.unasserted = self.wording
        stated = phrases.STATED_PROPERTY.search(self._unread)
        if stated and not cues.SIMILARLY.search(self._unread):
            self._items.append(Note(kind=RemarkKind.UNREAD, scope=self._home, text=text, if_new=False))
        elif TOPIC.search(self._unread) or PROPERTY.search(self._unread):
            self._items.insert(0, Note(kind=RemarkKind.TOPIC, scope=self._home, text=text))

    @property
    def says_more(self) -> bool:
        return hedges.says_more(self._unread) or self._words.rstrip().endswith("?")

    @property
    def misses_a_property(self) -> bool:
        return PROPERTY.search(self._unread) is not None

    @property
    def wording(self) -> str:
        return wording(self._sentence.text, self._page)
