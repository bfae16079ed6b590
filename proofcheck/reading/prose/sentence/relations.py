"""A clause that ends in a relation: whether that is supposed, set, asserted or only named, and its rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

from proofcheck.reading.outline import Connective
from proofcheck.reading.prose.clauses.descriptions import sorts_named
from proofcheck.reading.prose.clauses.grammar import Clause
from proofcheck.reading.prose.items import Draft, Footing, Stance
from proofcheck.reading.prose.sentence.government import are_alternatives, brings_in_a_symbol, is_supposed_as_it_stands
from proofcheck.reading.prose.sentence.progress import ASSERTING, CONDITIONS, STANCES, Progress
from proofcheck.reading.prose.sentence.ranges import ends_a_range
from proofcheck.reading.prose.unread.hedges import (
    changes_the_measure,
    counts_something,
    follows_a_verb,
    is_worked_out,
    may_be_a_result,
    may_narrow,
    starts_a_predicate,
    starts_with_a_verb,
    verb_among_unknown_words,
)
from proofcheck.reading.prose.words.lexicon import Class, Cue
from proofcheck.reading.prose.words.tokens import Token
from proofcheck.reading.source.annotations import Annotation, reasons_beside, under_braces
from proofcheck.reading.source.rows import RELATION, Row, setting_of, sides, split_rows

_AFTER_ITS_NOUN = re.compile(r"[QSLZU]+F")
_NAMING = re.compile(r"(?:[SLZ]|ftU|HtK)F\Z")
"""A noun, or words such as "of the form", and then the relation that it names."""
_OF_A_VALUE = re.compile(r"a[QU]*Lf[FB]\Z")
"""As "a step size of $h = 1/L$" is. Before a verb it is the subject, and no result."""
_OF_WORK = re.compile(f"[{Class.PART}{Class.BY}{Class.MANIPULATION}]{Class.RELATION}")
"""As in "consider the identity ...", which may assert it."""
_SIDES = {"lhs": "L", "l": "L", "left": "L", "rhs": "R", "r": "R", "right": "R"}


def read_relation(state: Progress, clause: Clause, following: Clause | None) -> None:
    last, counts = following is None, counts_something(clause, following)
    token, footing = clause.relations[-1], state.ceiling
    if state.side is Cue.ALL and token.maths and token.maths.display and _AFTER_ITS_NOUN.fullmatch(clause.kinds):
        state.side = None  # "For every discount factor" is the whole condition, and the display is what holds.
    if last and _is_what_is_asserted(state, clause):
        state.side = None
    stance = STANCES.get(state.cue, Stance.PLAIN) if state.cue else Stance.PLAIN
    supposed = stance in (Stance.ASSUME, Stance.SET, Stance.DEFINE)
    negated = Class.NEGATION in clause.kinds or (
        state.before and Class.NEGATION in state.before.kinds and not clause.joint
    )
    if not clause.read and is_supposed_as_it_stands(state, clause):
        state.note_unread(clause)
    elif not clause.read:
        state.note_unread(clause)
        names = clause.verb is not None or state.main is Cue.DEFINE
        footing = min(footing, Footing.IF_IT_NAMES) if names and not negated else Footing.POSSIBLE
        state.ceiling = footing
    elif state.cue is Cue.FIX and _OF_WORK.search(clause.kinds) and not clause.given:
        footing = min(footing, Footing.IF_IT_NAMES)
    appended = clause.joint == "," and not clause.cues and state.before and state.before.predicate
    if supposed and clause.read and state.unread and (Cue.THAT_IS in clause.cues or appended):
        state.unread[-1].spelt_out = True
    if clause.verb and not negated and not supposed:
        footing = max(footing, Footing.IF_IT_NAMES)
    alone = len(clause.tokens) == 1 and not clause.cues and clause.joint in (",", ":") and not state.subject
    predicated = last and alone and stance is Stance.PLAIN
    if not negated:
        result = (predicated or may_be_a_result(clause)) and r"\in" not in token.latex and not counts
        footing = max(footing, min(state.floor, Footing.IF_IT_NAMES) if result else state.floor)
    acts = Class.MANIPULATION in clause.kinds or Class.BY in clause.kinds
    if stance is Stance.PLAIN and acts and not (counts or brings_in_a_symbol(clause)):
        stance, state.connective = Stance.ASSERT, state.connective or Connective.THEREFORE
    led_by = "" if clause.verb else clause.kinds[-2:-1]
    if _OF_A_VALUE.search(clause.kinds) and following and starts_a_predicate(following) and not negated:
        stance, footing = Stance.SET, max(footing, Footing.IF_IT_NAMES)
    ranges = token.kind is Class.SETTING and led_by in (Class.PREPOSITION, Class.BY)
    ranges &= not counts
    ranges |= led_by == Class.PREPOSITION and ends_a_range(token, state.before)
    if ranges or (token.maths and token.maths.listed):
        stance, footing = Stance.MENTION, Footing.POSSIBLE
    mention_sorts(state, clause)
    drafts = rows_of(state, clause, token, stance, footing)
    joined = clause.kinds == Class.RELATION and clause.joint == Class.AND and not clause.cues and state.latest
    shared = state.latest[-1].verb if joined and state.latest[-1].verb is not Class.IS else None
    worked_out = not (clause.read and supposed) and is_worked_out(clause, state.first or clause)
    reported = _may_be_reported(state, clause, last=last, alone=alone, worked_out=worked_out)
    # "To get ..., take ..." opens with what is wanted.
    wanted = clause is state.first and clause.cues == [Cue.STATE] and state.sentence.text.chars.split()[:1] == ["To"]
    # A notion that is spelt out in another way than the library's may be the author's own.
    glosses = Cue.THAT_IS in clause.cues and state.before is not None and bool(state.before.predicate)
    narrowed = state.narrowed or glosses or may_narrow(clause)
    remeasured = changes_the_measure(state.first or clause)
    for draft in drafts:
        draft.offered = (state.offered or wanted) and not (draft.denied or negated)
        draft.verb, draft.denied = clause.verb, draft.denied or bool(negated) or draft.offered
        draft.bare = clause.read
        draft.predicated, draft.limited = predicated or (last and clause.verb is Class.IS), state.limited
        draft.verb = draft.verb or verb_among_unknown_words(clause) or shared
        draft.doubt = draft.doubt or (draft.lead if narrowed else None)
        draft.remeasured = remeasured
        draft.worked_out, draft.reported = worked_out, reported
    for draft in drafts[:1]:
        # Before the verb of "the density of $Y = g(X)$ is ...", the relation stands for its left side.
        named = _NAMING.search(clause.kinds) or (following and not clause.verb and starts_with_a_verb(following))
        draft.apposed = bool(named) and state.cue not in (*CONDITIONS, Cue.ASSUME)
    if token.chance:
        _as_an_event(state, drafts, token.chance, clause)
    state.quantify([setting_of(token.latex) or ""] if token.kind is Class.SETTING else [])
    state.place(drafts)
    for draft in drafts if stance in (Stance.PLAIN, Stance.ASSERT) else ():
        said = [*under_braces(draft.row.text), *reasons_beside(draft.row, draft.maths.text)]
        at = state.items.index(draft)
        state.items[at:at] = [_annotation(draft, each) for each in said]
    state.insert([state.worded(given, token, Stance.MENTION, Footing.POSSIBLE) for given in _in_margins(drafts)])


def _is_what_is_asserted(state: Progress, clause: Clause) -> bool:
    """In "this leaves us with the bound ...", there is no other formula for the "with" to qualify."""
    named = clause.kinds[-2:] in (Class.PART + Class.RELATION, Class.MANIPULATION + Class.RELATION)
    return named and state.side is Cue.WHERE and state.main in ASSERTING and not (clause.joint or state.subject)


def _annotation(row: Draft, annotation: Annotation) -> Draft:
    """It may hold only on average or for the values of a sum's index, so it is never accused."""
    stance = Stance.MENTION if annotation.names else Stance.ASSERT
    footing = min(row.footing, Footing.POSSIBLE if annotation.names else Footing.IF_NEW)
    aside = replace(row, row=Row(annotation.relation), arrow=None, joint="", aside=True, annotates=True)
    return replace(aside, stance=stance, footing=footing)


def _may_be_reported(state: Progress, clause: Clause, *, last: bool, alone: bool, worked_out: bool) -> bool:
    """Whether its inline relation stands where a claim would: it is no condition, and no noun names a value."""
    token = clause.relations[-1]
    if token.maths is None or token.maths.display or token.maths.listed or state.aside:
        return False
    # A sentence that opens with "if" ends in its main clause.
    concludes = last and not clause.read and state.first is not None and Cue.IF in state.first.cues
    # "Given that we have ..." may be a reason, if no formula rests on it.
    concludes |= last and token.kind is Class.RELATION and not state.subject and follows_a_verb(clause, state.before)
    if (state.cue in (*CONDITIONS, Cue.SOME, Cue.EQUALITY) and not concludes) or (state.chosen and not alone):
        return False
    compound = token.kind is Class.RELATION or "(" in token.latex
    return compound or alone or worked_out or follows_a_verb(clause, state.before)


def _as_an_event(state: Progress, drafts: list[Draft], chance: Token, clause: Clause) -> None:
    """The statement is about the relation's probability. Later lines may go on as if the relation held."""
    text = drafts[0].row.text.strip(" &\n.,;") if len(drafts) == 1 else None
    sign = RELATION.search(text.chars) if text and sides(text.chars) and "forall" not in text.chars else None
    if not (text and sign and chance.entry.quality):
        state.note_unread(clause)
        state.lower(Footing.POSSIBLE, drafts)
        return
    event = replace(drafts[0], row=Row(text), stance=Stance.MENTION, footing=Footing.POSSIBLE, worded=True)
    before, after = chance.entry.quality.means[0].replace("{a}", chance.holes["a"][0]).split("{event}")
    drafts[0].row.text = text[:1].reworded(before) + text.sub("&", " ") + text.group(sign).reworded(after)
    drafts.append(event)


def rows_of(state: Progress, clause: Clause, token: Token, stance: Stance, footing: Footing) -> list[Draft]:
    maths = token.maths
    assert maths is not None
    rows = [Row(maths.text)] if maths.problem else split_rows(maths.text)
    latest = state.latest[-1] if state.latest and not state.latest[-1].worded else None
    if rows and latest and len(clause.tokens) == 1 and not (clause.cues or maths.problem):
        if Class.OR in clause.joint and are_alternatives(state, clause):
            latest.row.text = latest.row.text + r" \lor " + rows.pop().text
        elif clause.joint in ("", ",") and latest.row.absorb(rows[0]):
            rows = rows[1:]
    after_a_term = clause.kinds[-2:-1] == Class.TERM
    if rows and rows[0].continues and (after_a_term or not maths.display) and len(clause.tokens) > 1:
        footing = min(footing, _left_side_in_words(state, rows[0], clause))
    drafts = [state.draft(row, token, stance, footing) for row in rows]
    if drafts:
        drafts[0].arrow, state.arrow = state.arrow, None
        drafts[0].joint = (
            clause.joint
            if latest and len(clause.tokens) == 1 and not clause.cues and not clause.joint.strip(",J")
            else ""
        )
    return drafts


def _left_side_in_words(state: Progress, row: Row, clause: Clause) -> Footing:
    """In "the RHS $= 1$" the words are the left side. It is supplied if they are LHS, RHS or a term."""
    words = [token.words for token in clause.tokens[:-1] if token.kind not in (Class.DEFINITE, Class.IS)]
    if words and words[0] in _SIDES and words[1:] in ([], ["side"]):
        row.text = row.text[:1].reworded(rf"\mathrm{{{_SIDES[words[0]]}HS}} ") + row.text
    elif len(words) == 1 and clause.tokens[-2].maths:
        row.text = clause.tokens[-2].maths.text + " " + row.text
    elif set(clause.kinds[:-1]) - {Class.PRONOUN, Class.DEFINITE, Class.IS}:
        state.note_unread(clause)
        return Footing.POSSIBLE
    return Footing.SURE


def mention_sorts(state: Progress, clause: Clause) -> None:
    terms = [token for token in clause.tokens if token.maths]
    state.items += [state.worded(given, terms[0], Stance.MENTION, Footing.POSSIBLE) for given in sorts_named(clause)]


def _in_margins(drafts: Sequence[Draft]) -> list[str]:
    """The relations in the reasons beside the rows, as in "(since $x > 0$)"."""
    return [latex for each in drafts for latex in re.findall(r"\$([^$]+)\$", each.row.reason) if sides(latex)]
