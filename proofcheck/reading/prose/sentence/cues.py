"""What each cue, and each clause that has none, does to the cues that are in force."""

from collections.abc import Sequence

from proofcheck.reading.outline import Arrow, Connective
from proofcheck.reading.prose.clauses.grammar import QUALIFYING, SUPPOSING, Clause, Form
from proofcheck.reading.prose.items import Footing
from proofcheck.reading.prose.sentence.progress import ASSERTING, CONDITIONS, GOALS, Progress
from proofcheck.reading.prose.sentence.ranges import is_outside_the_range
from proofcheck.reading.prose.words.lexicon import Class, Cue, Mark

_ARROWS: dict[Cue, Arrow] = {Cue.IMPLIES: "=>", Cue.ONLY_IF: "=>", Cue.STATE: "=>", Cue.IFF: "<=>"}
_CONNECTIVES = {
    **dict.fromkeys((Cue.THEN, Cue.HENCE, Cue.THAT_IS, Cue.IMPLIES), Connective.THEREFORE),
    **dict.fromkeys((Cue.BECAUSE, Cue.WHERE), Connective.BECAUSE),
    **dict.fromkeys((Cue.SUFFICES, Cue.IFF), Connective.SUFFICES),
    Cue.OTHERWISE: Connective.OTHERWISE,
}


def take(state: Progress, cue: Cue, clause: Clause) -> None:
    follows = bool(state.latest) and not clause.joint and cue is clause.cues[0]
    pending = not clause.joint and (state.awaiting or (state.side is not None and not state.qualified))
    state.connective = _CONNECTIVES.get(cue, state.connective)
    if cue in _ARROWS and follows and state.side is None and (cue is not Cue.STATE or _gives(state, clause)):
        state.arrow = _ARROWS[cue]
        if state.main in SUPPOSING:
            state.lower(Footing.POSSIBLE, state.latest)
    elif state.main is Cue.EQUALITY and cue not in ASSERTING:
        return
    elif cue in (Cue.IFF, Cue.ONLY_IF):
        state.lower(Footing.POSSIBLE, state.latest)
        state.note_unread(clause)
        state.offered |= not state.latest  # What follows is a condition for a statement in words.
    elif cue is Cue.SUCH or (
        cue is Cue.WHERE and (state.side or state.main in SUPPOSING) and not _closes(state, clause)
    ):
        _such(state, cue, clause)
    elif cue in QUALIFYING:
        qualify(state, cue, clause)
    elif cue in SUPPOSING and state.side is Cue.IF and not state.qualified:
        state.side = Cue.SETTING
    elif cue in SUPPOSING:
        _suppose(state, cue, clause)
    elif pending and cue is not Cue.THEN and cue not in GOALS and (state.side or state.main in (*SUPPOSING, *GOALS)):
        state.side = None if state.qualified else state.side
    elif state.main in (*SUPPOSING, *GOALS) and (not state.stated or _glosses(state, cue)) and _stays(state, cue):
        state.side, state.ceiling = None, state.ceiling_at_cue if cue is Cue.THAT_IS else state.ceiling
    else:
        _assert(state, cue, clause)


def _gives(state: Progress, clause: Clause) -> bool:
    """ "$x > 2$ gives $x^2 > 4$" is an implication, and "since $x > 2$ we have ..." is none."""
    before = state.before
    return bool(before and before.kinds == Class.SETTING and state.main is not Cue.BECAUSE and not before.verb)


def _closes(state: Progress, clause: Clause) -> bool:
    """Whether "where" starts a clause of its own, after a condition that trails a formula."""
    if not state.subject or state.side is Cue.SOME:
        return False
    if state.main not in SUPPOSING:
        return bool(clause.joint)
    return state.side in (Cue.FOR, Cue.ALL) and is_outside_the_range(clause, state.subject[-1])


def _glosses(state: Progress, cue: Cue) -> bool:
    """Whether it spells out a word, as in "suppose $x \\in S$ is feasible, meaning ..."."""
    before = state.before
    return cue is Cue.THAT_IS and before is not None and not before.read and not before.relations


def _stays(state: Progress, cue: Cue) -> bool:
    """Whether an asserting cue is inside a hypothesis or goal, as in "suppose that for all k we have ..."."""
    return cue is Cue.THAT_IS or (cue in (Cue.THEN, Cue.STATE) and state.side is not None and not state.subject)


def _such(state: Progress, cue: Cue, clause: Clause) -> None:
    if state.cue in (*SUPPOSING, *QUALIFYING) and (cue is Cue.WHERE or not (clause.joint and state.stated)):
        state.chosen = True
        if cue is Cue.WHERE and state.before and state.before.form is Form.DESCRIPTION and clause.joint:
            state.ceiling = state.ceiling_at_cue
    elif clause.joint:
        _assert(state, Cue.HENCE, clause)
    else:
        state.ceiling = Footing.POSSIBLE
        state.note_unread(clause)


def qualify(state: Progress, cue: Cue, clause: Clause) -> None:
    if cue in CONDITIONS and (Class.AND in clause.joint or ";" in clause.joint or Class.BUT in clause.joint):
        state.start_afresh()
    state.depends |= cue is Cue.SOME and state.side is Cue.ALL
    if cue is Cue.WHERE and clause.joint:
        state.ceiling = Footing.SURE
    state.side, state.qualified, state.chosen = cue, False, False


def _suppose(state: Progress, cue: Cue, clause: Clause) -> None:
    before = state.before
    if clause.given and clause.joint in ("", ",") and state.subject:
        # "They are independent, given $S$" says less than that they are independent.
        state.lower(Footing.POSSIBLE, state.subject)
        state.note_unread(clause)
    authors = before and [token.words for token in before.tokens] in (["we"], ["i"]) and not clause.joint
    if authors and before and before.joint not in ("", ",") and not before.cues and state.side is not Cue.IF:
        state.ceiling, state.floor = Footing.SURE, Footing.IF_NEW
    elif state.ceiling < Footing.SURE and before and clause.joint and Class.NEGATION not in before.kinds:
        # A new command after a hypothesis stands alone. After other words it may be what someone else assumes.
        commanded = state.main in SUPPOSING and state.side is None
        state.ceiling = Footing.SURE if commanded else Footing.POSSIBLE if cue is Cue.ASSUME else Footing.IF_NEW
    elif state.ceiling < Footing.SURE and cue is Cue.DEFINE and before and Class.NEGATION not in before.kinds:
        state.ceiling = Footing.IF_IT_NAMES
    if state.main in SUPPOSING and state.subject:
        state.start_afresh()
    state.main, state.side, state.subject, state.awaiting, state.chosen = cue, None, [], True, False
    state.ceiling_at_cue = state.ceiling


def _assert(state: Progress, cue: Cue, clause: Clause) -> None:
    consequence = state.side is not None and not state.subject
    if cue in (Cue.HENCE, Cue.BECAUSE, Cue.THEN) and not consequence and (clause.joint or not state.before):
        state.ceiling = Footing.SURE
    if state.main in SUPPOSING:
        state.guards, state.bound = [], []
    state.main = Cue.HENCE if cue is Cue.IMPLIES else cue
    state.side, state.subject, state.latest, state.awaiting, state.chosen = None, [], [], cue in GOALS, False
    state.ceiling_at_cue = state.ceiling


def go_on(state: Progress, clause: Clause, later: Sequence[Clause]) -> None:
    """A clause with no cue may end the one in force."""
    pause = any(mark in clause.joint for mark in ":;") or clause.joint in (",", Class.BUT, f",{Class.BUT}")
    led = clause.form is not Form.DESCRIPTION and clause.kinds not in (Class.RELATION, Class.SETTING)
    display = any(token.maths and token.maths.display for token in clause.relations)
    if state.main is Cue.BECAUSE and state.side is Cue.WHERE and _ends_the_sentence(clause, later):
        _assert(state, Cue.HENCE, clause)  # "Using A with $u = 1/x$, B" has had no main clause yet.
    elif state.side is Cue.WHERE and not state.qualified and clause.joint == "," and clause.kinds.startswith(Class.IS):
        state.side = None  # "Which, with these values, becomes ..." takes up its main clause again.
    elif state.side and state.subject and state.main not in SUPPOSING:
        qualified_again = any(cue in CONDITIONS for each in later[:1] for cue in each.cues)
        if (
            Class.RELATION in clause.kinds
            and state.side is not Cue.WHERE
            and (qualified_again or state.side is not Cue.IF)
        ):
            state.start_afresh()
    elif (
        state.side
        and not state.subject
        and state.side is not Cue.WHERE
        and not (state.side is Cue.SOME and state.chosen)
    ):
        if (
            (pause or not clause.joint)
            and (state.qualified or clause.joint)
            and not _is_a_condition(state, clause, later)
        ):
            state.side = None
    elif state.side and clause.joint and Class.RELATION in clause.kinds and state.side is not Cue.IF:
        state.start_afresh()
    elif state.main in SUPPOSING and state.subject and not state.side and _goes_on_to_act(clause):
        state.main, state.subject, state.guards = None, [], []
    elif state.main in SUPPOSING and state.main is not Cue.GRANT and pause and not state.side:
        acts = Class.MANIPULATION in clause.kinds or Class.BY in clause.kinds or clause.verb is not None
        claimed = state.before and Mark.THE_CLAIM in state.before.marks and ":" not in clause.joint
        spliced = display and state.subject and ":" not in clause.joint and state.main is not Cue.DEFINE
        if _spells_out(state, clause) and state.unread and not claimed:
            state.ceiling, state.unread[-1].spelt_out = state.ceiling_at_cue, True
        elif (led and (acts or display) and not state.awaiting) or claimed or spliced:
            state.main, state.subject, state.guards = None, [], []
        elif ":" in clause.joint and state.subject:
            state.ceiling = min(state.ceiling, Footing.IF_NEW)
    elif (
        state.main in (Cue.BECAUSE, Cue.GOAL) and pause and not state.side and state.before and state.before.tokens
    ) and (state.main is Cue.BECAUSE or (not state.subject and ":" not in clause.joint)):
        state.main, state.subject, state.connective = Cue.HENCE, [], Connective.THEREFORE


def _ends_the_sentence(clause: Clause, later: Sequence[Clause]) -> bool:
    return clause.joint == "," and clause.kinds == Class.RELATION and not any(each.relations for each in later)


def _spells_out(state: Progress, clause: Clause) -> bool:
    """Whether it is the formula of "assume that the estimate is accurate: ...", whatever those words mean."""
    before = state.before
    if before is None or before.read or before.relations or state.hedged or clause.kinds != Class.RELATION:
        return False
    if state.main is Cue.LET:
        return clause.joint == ":" and (before.form is Form.DESCRIPTION or before.kinds == Class.UNKNOWN)
    stated = before.cues == [Cue.ASSUME] and before.kinds.startswith((Class.DEFINITE, Class.TERM))
    return stated and not (clause.joint == ";" or state.stated)


def _is_a_condition(state: Progress, clause: Clause, later: Sequence[Clause]) -> bool:
    """In "if $a > 0$, $b > 0$, then ..." the second relation is one, and in "if $a > 0$, $b > 0$." it is not."""
    if ":" in clause.joint or (clause.form is not Form.DESCRIPTION and clause.kinds not in ("F", "B")):
        return False
    for each in later:
        if each.cues:
            closes = each.cues[0] in (Cue.THEN, Cue.STATE, *SUPPOSING) and Class.AND not in each.joint
            return closes and (state.side is Cue.IF or Class.RELATION not in clause.kinds)
        if each.relations and Class.AND not in each.joint and Class.RELATION not in clause.kinds:
            return True
    return False


def _goes_on_to_act(clause: Clause) -> bool:
    """As "and add" does after "choose $z = q$"."""
    return clause.read and Class.AND in clause.joint and clause.kinds == Class.MANIPULATION
