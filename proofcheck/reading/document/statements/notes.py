"""Words made into remarks, with what they do to the hypotheses and sorts before them."""

from dataclasses import replace

from proofcheck.reading.document.statements.lapses import names_a_random_variable
from proofcheck.reading.document.statements.roles import learn
from proofcheck.reading.document.statements.state import State
from proofcheck.reading.outline import (
    Remark,
    RemarkKind,
    Role,
    ScopeKind,
    Statement,
    Weight,
)
from proofcheck.reading.prose.clauses.grammar import SUPPOSING
from proofcheck.reading.prose.items import Note, Reach, wording
from proofcheck.reading.prose.unread.gist import weight_of
from proofcheck.reading.prose.words.lexicon import Class, Cue
from proofcheck.reading.source.markup import Page
from proofcheck.terms import (
    Add,
    Div,
    Mul,
    Not,
    Pow,
    Sym,
    Term,
    all_of,
    symbol_names,
)


def add_remark(state: State, note: Note, page: Page | None) -> None:
    roles, unread = state.roles, note.kind is RemarkKind.UNREAD
    subjects = roles.heads(note.subjects)
    mentioned = frozenset().union(*map(state.symbols.names, (*note.subjects, *note.mentions))) if unread else subjects
    supposed = note.cue in SUPPOSING and note.cue not in (Cue.GRANT, Cue.DEFINE, Cue.SET)
    remark = Remark(
        kind=note.kind,
        scope=note.scope,
        place=state.sources.place(note.text.strip().extent[0] if note.text.chars.strip() else note.text.extent[0]),
        text=wording(note.text, page) if page else "",
        names=(subjects or mentioned) if note.subjects else mentioned,
        supposed=supposed and not note.spelt_out,
        describes=(bool(note.subjects) or note.cue in SUPPOSING)
        and not note.spelt_out
        and Class.UNKNOWN in note.classes,
        labelled=note.labelled,
        heading=note.heading,
        sentence=note.sentence,
        weight=weight_of(note, page) if page and unread and state.document.answer else Weight.ANY,
        connective=note.connective,
        rules=note.rules,
        external=not state.own,
    )
    afresh = note.cue is Cue.LET or (note.cue is Cue.FIX and note.scope.kind is not ScopeKind.PROOF and note.labelled)
    remark.introduces = subjects if afresh and not note.restricts else frozenset()
    state.entries.append(remark)
    state.lapses.introduce(remark.introduces, note)
    new = frozenset(name for name in subjects if roles.is_new(name, note))
    state.sorts.describe(new | remark.introduces, note, has_a_sort=note.has_a_sort or not unread)
    if unread:
        brought_in = roles.heads(note.untyped).difference(*map(state.symbols.names, note.declared))
        untyped = frozenset(name for name in brought_in if roles.is_new(name, note))
        state.sorts.describe(untyped, note, has_a_sort=False)
        state.sorts.doubt(note, subjects)
        state.meanings.doubt(note)
        state.sorts.name_together(roles.heads(note.mentions))
        state.sorts.bring_in({name for name in roles.heads(note.mentions) if roles.is_new(name, note)}, note.scope)
        operations = [term for term in map(roles.term, note.subjects) if term and _is_an_operation(term)]
        if operations and note.cue in (Cue.SET, Cue.DEFINE):
            state.meanings.doubt_the_arithmetic(note.scope)
        elif Class.UNKNOWN in note.classes:
            for operation in operations:
                state.meanings.doubt_the_arithmetic(note.scope, operation)
        _set_aside(state, note, mentioned)
        roles.meet(roles.mentioned, subjects | roles.heads(note.mentions), note)
    elif note.kind is RemarkKind.DECLARATION:
        roles.meet(roles.declared, subjects, note)
    state.closure.single_out(note, subjects)
    if note.cue in (Cue.FIX, Cue.ALL) and names_a_random_variable(map(roles.term, note.subjects), new):
        state.lapses.condition(note)
    if note.cue is Cue.FIX or (note.cue is Cue.LET and (unread or Class.LABEL in note.classes)):
        learn(state.closure.fixed, subjects, note.scope)
    if note.kind is RemarkKind.THE_GOAL:
        _suppose_goal(state, remark)


def _set_aside(state: State, note: Note, mentioned: frozenset[str]) -> None:
    """The hypotheses that words which were not read may end."""
    roles, lapses = state.roles, state.lapses
    related = any(kind in note.classes for kind in (Class.RELATION, Class.SETTING))
    denies = related and (Class.NEGATION in note.classes or note.cue is Cue.ASSUME)
    lapses.doubt(note, mentioned if denies else frozenset(), mentioned)
    if note.reach is Reach.DEFINITIONS:
        lapses.speak_of(frozenset(roles.definitions), note)
    if (note.comments and note.cue in (Cue.THEN, Cue.HENCE, Cue.BECAUSE)) or note.cue is Cue.GOAL:
        return  # A consequence, a reason or an aim speaks of its letters as they were.
    lapses.cite(note.cites if Class.REFERENCE in note.classes and not note.comments else (), note)
    spared = {each for each in (*note.letters, *note.objects) if each in note.complements or "(" in each}
    spared = spared if note.comments or note.argues else set()
    spared |= {*note.letters} - {*note.objects} if note.argues and not note.subjects else set()
    lapses.act_on(roles.heads([each for each in note.objects if each not in spared]), note)
    letters = [each for each in note.letters if each not in spared]
    lapses.speak_of(roles.letters(letters) | roles.letters(note.subjects, whole=True), note)


def _suppose_goal(state: State, remark: Remark) -> None:
    open_scopes = list(remark.scope.outwards())
    # An answer's "Claim:" is proved by what follows it, with no "Proof." to keep it open.
    anywhere = state.document.answer and remark.scope.kind is ScopeKind.INDUCTION
    goals = [
        e
        for e in state.entries[-500:]
        if isinstance(e, Statement) and e.role is Role.GOAL and (anywhere or e.scope in open_scopes)
    ]
    goals = [goal for goal in goals if goal.scope is goals[-1].scope] or state.document.targets[:1]
    formulas = [goal.formula for goal in goals if goal.formula]
    if not goals or len(formulas) < len(goals):
        state.entries.append(replace(remark, kind=RemarkKind.UNREAD, supposed=True))
        return
    formula = Not(all_of(formulas)) if remark.scope.kind is ScopeKind.CONTRADICTION else all_of(formulas)
    supposition = Statement(role=Role.HYPOTHESIS, scope=remark.scope, place=remark.place, span=None, source=remark.text)
    names = symbol_names(formula)
    state.entries.append(replace(supposition, formula=formula, givens=(formula,), names=names, silent=True))


def _is_an_operation(term: Term) -> bool:
    """As `a/b` is in "write $a/b$ for ...", which gives the sign a meaning of its own."""
    return isinstance(term, Add | Mul | Div | Pow) and all(isinstance(each, Sym) for each in term.children)
