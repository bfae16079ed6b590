"""One sentence, clause by clause: which of its formulas are supposed, defined or asserted, and how surely."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from proofcheck.reading.outline import Connective, RemarkKind
from proofcheck.reading.prose.clauses.descriptions import describe, introduced_in
from proofcheck.reading.prose.clauses.grammar import EVERY_ONE, QUALIFYING, SUPPOSING, Clause, Form, clauses_of
from proofcheck.reading.prose.clauses.reasons import cited_in, rules_in
from proofcheck.reading.prose.clauses.sample_means import sample_means
from proofcheck.reading.prose.items import Draft, Footing, Note, Stance, wording
from proofcheck.reading.prose.sentence.cues import go_on, qualify, take
from proofcheck.reading.prose.sentence.government import govern, shares_a_verb
from proofcheck.reading.prose.sentence.progress import ASSERTING, CONDITIONS, GOALS, STANCES, Progress
from proofcheck.reading.prose.sentence.relations import mention_sorts, read_relation, rows_of
from proofcheck.reading.prose.unread.hedges import (
    PLACING,
    floor_after,
    interrupts_a_condition,
    may_narrow,
    opens_with_a_circumstance,
    replaces_a_symbol,
)
from proofcheck.reading.prose.unread.remarks import holds_a_bare_norm, weigh
from proofcheck.reading.prose.words.lexicon import Class, Cue, Mark
from proofcheck.reading.prose.words.tokens import Token
from proofcheck.reading.source.rows import Row, is_a_list, setting_of

_DENOTED = Class.TERM + Class.BY + Class.TERM


def read_sentence(state: Progress, clauses: Sequence[Clause], *, is_a_reason: bool) -> list[Draft | Note]:
    _read_clauses(state, clauses)
    marks = frozenset().union(*(clause.marks for clause in clauses))
    spoken_for = not marks.isdisjoint((Mark.THE_CLAIM, Mark.FOR_CONTRADICTION))
    if state.awaiting and state.main is Cue.ASSUME and not spoken_for and not _ends_in_a_colon(state):
        state.note_unread(clauses[-1])
    for subject, verb in pairwise(clauses):
        if verb.cues == [Cue.DEFINE] and not verb.joint and subject.read and subject.kinds.endswith(Class.PART):
            state.note_unread(subject)  # "Square brackets denote the integer part."
    if state.guards and not state.subject:
        state.items += [replace(guard, stance=Stance.MENTION) for guard in state.guards]
    tokens = [token for clause in clauses for token in (*clause.tokens, *clause.asides)]
    items = [*state.unread, *state.items]
    _keep_the_last_reported([item for item in items if isinstance(item, Draft) and not item.worded])
    weigh(state.unread, clauses, state.sentence.text.chars, is_a_reason=is_a_reason)
    for item in items:
        item.marks = marks
        item.rules |= rules_in(tokens)
        item.cites += cited_in(tokens)
        if isinstance(item, Draft):
            item.appeals |= any(token.entry.appeals for token in tokens) or Mark.SIMILARLY in marks
            item.depends = state.depends
    return items


def _ends_in_a_colon(state: Progress) -> bool:
    return not state.sentence.text.chars.rstrip(" \n*_").endswith(".")


def _read_clauses(state: Progress, clauses: Sequence[Clause]) -> None:
    state.first = clauses[0]
    for place, clause in enumerate(clauses):
        if _is_a_comment(state, clause):
            clause.cues.append(Cue.HENCE)
        for cue in clause.cues:
            # "Here $n$ is an integer" completes the sentence before, and does not qualify one of its own.
            opens = cue is Cue.WHERE and not (place or state.aside) and all(each.predicate for each in clauses)
            take(state, Cue.FIX if opens else cue, clause)
        if (
            not place
            and clause.kinds == Class.SETTING
            and not state.cue
            and not clause.cues
            and ":" in "".join(each.joint for each in clauses[1:2])
        ):
            qualify(state, Cue.IF, clause)
        clause.read &= not _is_no_routine(state, clause, last=clause is clauses[-1])
        if not clause.cues and state.before:
            go_on(state, clause, clauses[place + 1 :])
        if clause.cues == [Cue.WHERE] and not clause.joint and clause.form is Form.ROUTINE and clause.tokens:
            # "A matrix with the rows exchanged" says something in words that are routine elsewhere.
            clause.read &= not (state.before and state.before.form is Form.DESCRIPTION)
        if _is_alias(state, clause):
            continue
        afresh = ";" in clause.joint or (Cue.WHERE in clause.cues and clause.joint and clause.kinds == Class.SETTING)
        state.floor = min(Footing.IF_NEW if afresh else state.floor, floor_after(clause))
        state.limited |= not place and opens_with_a_circumstance(clause)
        state.limited |= interrupts_a_condition(clause, state.before)
        govern(state, clause)
        if Mark.PROVISIONAL in clause.marks and clause.joint and not clause.cues and state.main in SUPPOSING:
            state.ceiling = Footing.POSSIBLE
        following = next(iter(clauses[place + 1 :]), None)
        if clause.form is Form.DESCRIPTION:
            _description(state, clause)
        elif clause.form is Form.FORMULA:
            read_relation(state, clause, following)
        else:
            _words(state, clause, following)
        for aside in clause.asides:
            _bracket(state, aside, clause)
        # "For large $t$" may limit all that follows it.
        if state.side in CONDITIONS and not clause.read:
            state.floor = state.floor if state.qualified else min(state.floor, Footing.IF_IT_NAMES)
            state.limited = True
        state.narrowed |= may_narrow(clause)
        state.before = clause


def _is_no_routine(state: Progress, clause: Clause, *, last: bool) -> bool:
    """Words for work on a formula say nothing beside a step, but "after squaring" may limit a hypothesis."""
    if clause.form is not Form.ROUTINE or not clause.tokens:
        return False
    if clause.cues[-1:] == [Cue.STATE] and clause.kinds == Class.PRONOUN:
        return True  # "We observe it" states no formula.
    if replaces_a_symbol(clause):
        return True
    trails = last and state.main in (Cue.LET, Cue.ASSUME) and bool(state.subject) and clause.joint in ("", ",")
    acts = Class.MANIPULATION in clause.kinds or Class.BY in clause.kinds
    if state.cue is Cue.FIX and acts and not (clause.given or state.subject):
        return True  # "We choose to expand" picks no value.
    if not trails or {Class.RULE, Class.REFERENCE}.intersection(clause.kinds):
        return False
    ranges = clause.cues == [Cue.FOR] and Class.ORDINAL in clause.kinds
    return ranges or (not clause.cues and clause.kinds.startswith(PLACING))


def _is_a_comment(state: Progress, clause: Clause) -> bool:
    """A "which" narrows nothing after a comma, or after a definition, which is of one thing already."""
    defined = state.main is Cue.DEFINE and state.before is not None and state.before.kinds.endswith(Class.RELATION)
    relative = not clause.cues and bool(clause.relations) and clause.tokens[0].words == "which"
    return relative and (defined or (clause.joint == "," and state.main in SUPPOSING))


def _is_alias(state: Progress, clause: Clause) -> bool:
    """ "Write $x$ for $y$" and "denote $y$ by $x$" define x."""
    before, naming = state.before, state.main in (Cue.SET, Cue.DEFINE)
    if (
        naming
        and before
        and before.kinds == clause.kinds == Class.TERM
        and clause.cues == [Cue.FOR]
        and not clause.joint
    ):
        first, name, value = before.tokens[0], before.tokens[0], clause.tokens[0]
    elif clause.cues == [Cue.DEFINE] and clause.kinds == _DENOTED and is_a_list(clause.tokens[2].latex):
        first, name, value = clause.tokens[0], clause.tokens[2], clause.tokens[0]
    else:
        return False
    row = Row(state.sentence.text[first.start : clause.end].reworded(f"{name.latex} := {value.latex}"))
    state.side = None
    state.place([state.draft(row, clause.tokens[0], Stance.DEFINE, state.ceiling)])
    return True


def _words(state: Progress, clause: Clause, following: Clause | None) -> None:
    if following and shares_a_verb(state, clause, following):
        state.note_unread(clause)
        return
    if clause.cues[-1:] == [Cue.ALL] and EVERY_ONE.fullmatch(clause.kinds):
        state.qualified = True
        return
    acts = Class.MANIPULATION in clause.kinds or Class.BY in clause.kinds
    if acts and state.main is None and not replaces_a_symbol(clause):
        state.main, state.connective = Cue.HENCE, state.connective or Connective.THEREFORE
    supposes = bool(clause.tokens) and (state.side in CONDITIONS or state.cue in (Cue.LET, Cue.ASSUME))
    introduces = clause.kinds.lstrip("at") in (Class.LABEL, Class.REFERENCE, Class.RULE, "KW") and not state.side
    renames = clause.cues == [Cue.DEFINE] and not clause.joint and state.before and state.before.kinds == Class.TERM
    denotes = state.main is Cue.DEFINE and not state.side and clause.kinds.endswith(Class.BY + Class.TERM)
    if not clause.read or renames or denotes or holds_a_bare_norm(clause) or (supposes and not introduces):
        state.note_unread(clause)
        if state.side in CONDITIONS and not state.qualified:
            state.lower(Footing.POSSIBLE, state.subject)
        names = state.main is Cue.DEFINE and Class.NEGATION not in clause.kinds
        reason = (
            clause.kinds.startswith(Class.BY) and Class.NEGATION not in clause.kinds and state.main not in SUPPOSING
        )
        state.ceiling = min(
            state.ceiling, Footing.SURE if reason else Footing.IF_IT_NAMES if names else Footing.POSSIBLE
        )
        if clause.verb and state.main not in SUPPOSING:
            state.ceiling = max(state.ceiling, min(state.ceiling_at_cue, Footing.IF_IT_NAMES))
    if not (clause.read or state.hedged or state.side or state.main in (*ASSERTING, *GOALS)):
        givens = introduced_in(clause)
        state.items += [state.worded(given, clause.tokens[-1], Stance.ASSUME, Footing.IF_NEW) for given in givens]
    mention_sorts(state, clause)
    state.latest = state.latest if clause.read else []


def _description(state: Progress, clause: Clause) -> None:
    described = describe(clause, state.described)
    token = clause.subjects[0] if clause.subjects else clause.tokens[0]
    supposed = state.cue in (*SUPPOSING, *QUALIFYING)
    asserted = clause.verb is not None and state.cue in (*ASSERTING, *GOALS) and state.cue is not Cue.STATE
    stance = STANCES[state.cue] if state.cue and (supposed or asserted) else Stance.ASSUME
    footing = state.ceiling if supposed or asserted else min(state.ceiling, Footing.IF_NEW)
    footing = max(footing, state.floor) if supposed else footing
    introduces = bool(clause.modifiers) and Class.NEGATION not in (state.before or clause).kinds
    if introduces and (supposed or clause.kinds[0] == Class.INDEFINITE) and clause.joint + "".join(clause.cues):
        footing = max(footing, Footing.IF_NEW)
    settings = [each for each in clause.subjects if each.kind is Class.SETTING]
    own = footing if clause.read else min(footing, Footing.IF_NEW)
    own = max(own, state.floor) if clause.modifiers and not asserted else own
    drafts = [draft for each in settings for draft in rows_of(state, clause, each, stance, own)]
    means = sample_means(described.subjects, clause.predicate, state.page) if supposed else []
    drafts += [state.worded(mean, token, Stance.DEFINE, footing) for mean in means]
    # "The positive root x" is no hypothesis that x > 0.
    said = footing if supposed or clause.predicate or clause.kinds[0] == Class.INDEFINITE else Footing.POSSIBLE
    worded = Stance.ASSUME if supposed else stance
    drafts += [state.worded(given, token, worded, said) for given in described.sure]
    kinds = [token.kind for token in clause.modifiers]
    of_a_kind = bool(kinds) and kinds[0] in (Class.ADJECTIVE, Class.NOUN) and state.main not in SUPPOSING
    state.quantify(described.subjects, generic=of_a_kind)
    if state.side is Cue.ALL and state.main in SUPPOSING:
        # "For all these $x$" and "for every step size $x$" may be said of fewer than all real numbers.
        for draft in state.subject:
            draft.narrowed += described.subjects if described.labelled or Class.DEFINITE in kinds else ()
    if state.side is Cue.WHERE and any(each.words in ("some", "another") for each in clause.predicate[:1]):
        state.some += described.subjects
    standing = state.side is Cue.FOR and state.main is None and introduces and settings and not state.subject
    state.place(drafts, standing=bool(standing))
    state.items += [state.worded(given, token, Stance.MENTION, Footing.POSSIBLE) for given in described.possible]
    state.described += described.subjects if described.has_parts else []
    whole = described.whole or bool(means)
    if not whole or (supposed and (clause.modifiers or clause.predicate or state.cue is not Cue.SET)):
        note = state.note(RemarkKind.DECLARATION if whole and footing > Footing.POSSIBLE else RemarkKind.UNREAD, clause)
        note.subjects, note.labelled = described.subjects, described.labelled
        note.only_labelled = described.labelled and not (described.sure or described.possible)
        note.restricts, note.other_objects = Cue.SUCH in clause.cues, Class.OTHER_OBJECTS in clause.kinds
        note.has_a_sort = described.has_a_sort and footing > Footing.POSSIBLE
        note.scope = state.home if state.side in (Cue.WHERE, Cue.SOME) else state.scope
        state.unread.append(note)
    if not clause.read and described.collects:
        state.ceiling = Footing.POSSIBLE


def _bracket(state: Progress, aside: Token, clause: Clause) -> None:
    """What stands in brackets is a name for what it follows, a reason for it, or a condition on it."""
    if re.fullmatch("[at]*[LSZ]+", "".join(token.kind for token in aside.inside)):
        return
    reader = Progress(state.sentence, state.page, state.scope, None)
    reader.aside = True
    _read_clauses(reader, clauses_of(aside.inside))
    state.unread += reader.unread
    for draft in (item for item in reader.items if isinstance(item, Draft)):
        if draft.stance is not Stance.ASSERT:
            draft.footing = min(draft.footing, Footing.IF_IT_NAMES)
            draft.stance = Stance.MENTION if setting_of(draft.row.text.chars) else draft.stance
    opens = state.awaiting and state.cue is Cue.ASSUME and not reader.unread
    for draft in (item for item in reader.items if isinstance(item, Draft) and opens):
        draft.stance, draft.footing, draft.cue, state.awaiting = Stance.ASSUME, state.ceiling, state.cue, False
    conditions = [item for item in reader.items if isinstance(item, Draft) and item.stance is Stance.MENTION]
    state.items += [item for item in reader.items if item not in conditions]
    state.insert(conditions)
    if (reader.unread or conditions) and clause.form is not Form.ROUTINE:
        for draft in state.latest:
            remark = max(state.floor, Footing.IF_IT_NAMES)
            draft.footing = min(draft.footing, Footing.POSSIBLE if conditions else remark)
    elif reader.unread:
        state.ceiling = min(state.ceiling, Footing.IF_IT_NAMES)
    if state.subject:
        words = wording(state.sentence.text[aside.start : aside.end], state.page)
        state.subject[-1].row.reason = f"{state.subject[-1].row.reason} {words}".strip()


def _keep_the_last_reported(drafts: Sequence[Draft]) -> None:
    """A sentence that has another relation to assert need not assert a doubtful one."""
    last = max(drafts, key=lambda draft: draft.row.text.extent[0], default=None)
    others = (each for each in drafts if last and each.maths is not last.maths)
    if any(each.stance in (Stance.ASSERT, Stance.GOAL) or each.maths.display for each in others):
        last = None
    for draft in drafts:
        draft.reported &= last is not None and draft.maths is last.maths
