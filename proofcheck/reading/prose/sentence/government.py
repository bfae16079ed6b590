"""What a clause that is not read does to the relations beside it.

It gives no sure premise about known symbols, and neither does a clause that it may govern: one that follows it, or one
that it follows with no "and" between.
"""

import re

from proofcheck.reading.prose.clauses.grammar import QUALIFYING, SUPPOSING, Clause, Form
from proofcheck.reading.prose.items import Footing
from proofcheck.reading.prose.sentence.progress import Progress
from proofcheck.reading.prose.unread.hedges import (
    counts_something,
    goes_on_a_predicate,
    opens_with_a_circumstance,
    starts_with_a_verb,
)
from proofcheck.reading.prose.words.lexicon import Class, Cue

NAMED_SYMBOL = re.compile(r"a[QSLZUW]*B")
"""A noun phrase, then the symbol that it names, with its range or value."""
_NOUN_PHRASE = re.compile(r"t[QSLZUW]+")
_SATISFIED = re.compile(r"t[QSLZUW]+Y[FB]|t[QSLZUW]*[Wg]F")
"""As "the iterates satisfy ..." and "the normal equations ..." are. If it is supposed, so is its relation."""
_NOTION_OR_LAW = re.compile(r"\\sim\b|\\text\{ is ")
"""In a hypothesis that takes its meaning from the library."""


def govern(state: Progress, clause: Clause) -> None:
    """What a clause that is not read, or an "or", does to the one before it."""
    if Class.OR in clause.joint and not are_alternatives(state, clause):
        state.lower(Footing.POSSIBLE, state.subject or state.guards or state.latest)
        state.note_unread(clause)
        state.offered |= state.before is not None and Cue.GOAL in state.before.cues and not state.subject
    if _may_alter(clause):
        altered = (draft for draft in state.latest if _NOTION_OR_LAW.search(draft.row.text.chars))
        for draft in altered:
            draft.footing = Footing.POSSIBLE
    qualifies = all(cue in (*QUALIFYING, Cue.SUCH) for cue in clause.cues)
    if clause.read or is_supposed_as_it_stands(state, clause):
        return
    if not clause.cues and state.hedged and goes_on_a_predicate(clause, state.before):
        state.lower(Footing.POSSIBLE, [draft for draft in state.latest if draft.worded])
    if not qualifies or any(joint in clause.joint for joint in (Class.AND, ";", ":")):
        return
    stands_alone = clause.joint if clause.form is Form.DESCRIPTION else clause.verb and clause.kinds[0] in "tap"
    if stands_alone and not clause.cues and state.side is None and Class.NEGATION not in clause.kinds:
        return
    after_a_setting = state.before is not None and state.before.cues[-1:] == [Cue.SETTING]
    if after_a_setting and starts_with_a_verb(clause):
        return
    if after_a_setting and clause.kinds[:2] in ("rt", "rp") and state.latest:
        state.lower(Footing.IF_IT_NAMES, state.latest)  # "Writing $k = L / m$ for the condition number"
        return
    introduced = state.before and (state.cue in (*SUPPOSING, Cue.WHERE) or len(state.before.tokens) > 1)
    counted = state.before and (
        counts_something(state.before, clause)
        or (brings_in_a_symbol(state.before) and clause.kinds.startswith(Class.PREPOSITION))
    )
    if counted or (introduced and state.side in (None, Cue.WHERE) and starts_with_a_verb(clause)):
        for draft in state.latest:
            draft.footing = min(draft.footing, state.floor)
        return
    if state.side and not state.subject:
        state.lower(Footing.POSSIBLE, [] if clause.joint else state.latest)
        return
    before = state.before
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
    if comments and not state.side and Class.NEGATION not in clause.kinds:
        return
    remark = (clause.joint == "," or clause.kinds.startswith(Class.BE)) and not state.side
    remark |= state.main in (Cue.SET, Cue.DEFINE) and clause.kinds[:2] in ("rt", "rp")
    kept = Footing.IF_IT_NAMES if opens_with_a_circumstance(clause) else max(state.floor, Footing.IF_IT_NAMES)
    for draft in state.subject if state.side else state.latest:
        draft.footing = min(draft.footing, kept if remark else Footing.POSSIBLE)
        draft.denied |= Class.NEGATION in clause.kinds and (not remark or clause.kinds[0] == Class.PRONOUN)


def _may_alter(clause: Clause) -> bool:
    """As ", truncated at zero" and ", where the second number is the rate" may alter what a name stands for."""
    if clause.joint != Class.COMMA or any(token.maths for token in clause.tokens):
        return False
    if clause.cues:
        return clause.cues == [Cue.WHERE] and Class.ORDINAL in clause.kinds
    opening = clause.tokens[0] if clause.tokens and not clause.read else None
    return opening is not None and (opening.kind is Class.NEGATION or opening.words.endswith("ed"))


def is_supposed_as_it_stands(state: Progress, clause: Clause) -> bool:
    """Whether the words that were not read only say what a supposed relation is about."""
    if state.main not in (Cue.LET, Cue.ASSUME, Cue.FIX, Cue.GRANT) or state.side:
        return False
    leads = clause.cues or clause.joint.endswith(Class.AND)
    related = _SATISFIED.fullmatch(clause.kinds) and (
        Class.SATISFIES in clause.kinds or not {Cue.SUCH, Cue.ASSUME}.isdisjoint(clause.cues)
    )
    return bool(leads and (related or (clause.kinds[-1:] == Class.SETTING and NAMED_SYMBOL.fullmatch(clause.kinds))))


def shares_a_verb(state: Progress, clause: Clause, following: Clause) -> bool:
    """As "the old entry" does in "assume that the old entry and the target obey ..."."""
    named = clause.cues == [Cue.ASSUME] and _NOUN_PHRASE.fullmatch(clause.kinds) and not state.hedged
    return bool(named) and following.joint == Class.AND and following.verb is Class.SATISFIES


def are_alternatives(state: Progress, clause: Clause) -> bool:
    """ "A or B" is one relation, if both are bare and no comma before them lists a third."""
    before = state.before
    if before is None or before.form is not Form.FORMULA or before.joint == "," or len(state.latest) != 1:
        return False
    apart = any(each.maths and (each.maths.display or each.maths.problem) for each in clause.tokens)
    return clause.kinds in ("F", "B") and not apart


def brings_in_a_symbol(clause: Clause) -> bool:
    """As "... from a point $x > 0$" does."""
    return clause.kinds.endswith(Class.SETTING) and NAMED_SYMBOL.search(clause.kinds) is not None
