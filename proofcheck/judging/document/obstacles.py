"""What keeps a step that fails as read from being called false. Each obstacle names the one thing that is missing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from proofcheck.judging.document.facts import Fact, Facts, Kind
from proofcheck.judging.document.layouts import other_layouts
from proofcheck.judging.document.trailing_reasons import trailing_bounds
from proofcheck.judging.verdicts import Cause
from proofcheck.reading.document.statements.meanings import USUAL_ARITHMETIC, USUAL_NOTATION
from proofcheck.reading.formula.symbols.table import UNKNOWN_SIZE
from proofcheck.reading.outline import Document, Remark, ScopeKind, Statement
from proofcheck.terms import (
    ALL,
    EULER,
    Big,
    Binder,
    Call,
    Expect,
    Forall,
    Formula,
    Measure,
    Node,
    Notation,
    Notion,
    Num,
    Opaque,
    Pow,
    Rel,
    Sort,
    Sym,
    symbol_names,
    unfold,
    walk,
)
from proofcheck.terms.latex import to_latex
from proofcheck.terms.vectors import COLUMN_OF_ONES, ONES, ROWS, letter_of, origin_of

MOST_QUOTED = 3
_INDEXED = re.compile(r"(?<![a-zA-Z\\])[a-z]\[[a-z0-9]\*?\]")
_DIFFERENTIAL = re.compile(r"(?<![a-zA-Z\\])d(?:[a-zA-Z]|\\[a-z]+).*=.*(?<![a-zA-Z\\])d(?:[a-zA-Z]|\\[a-z]+)")


@dataclass(frozen=True)
class Obstacle:
    cause: Cause
    excuses: bool = False
    """The step may not mean what it was read as, so that not even the mark of a slip tells against it."""
    quoted: bool = False
    """The cause is the author's own text, which was not understood."""
    remote: bool = False
    """It may bear on the step, but nothing shows that it does."""


@dataclass(frozen=True)
class Surroundings:
    """A step's symbols, as the text around it leaves them."""

    statement: Statement
    goal: Formula
    tied: Sequence[Fact]
    """The hypotheses and definitions that the step's symbols lead to."""
    cone: frozenset[str]
    """Its symbols, with those of their definitions."""
    undeclared: frozenset[str]
    unranged: frozenset[str]
    """Those as well that only equations speak of, as the s of "variance s^2"."""
    supplied: bool
    """A context or an assignment says all that there is to say of them."""
    has_a_full_context: bool
    """It is supplied, and no student's answer, so the text around the step can add nothing to what is known."""


def surroundings(
    statement: Statement, goal: Formula, tied: Sequence[Fact], facts: Facts, document: Document
) -> Surroundings:
    cone = facts.tied_to(symbol_names(goal), (Kind.DEFINITION,))[1]
    indices = {variable.name for given in statement.ranges for variable in given.free if variable.sort is Sort.INTEGER}
    origins = {origin_of(name) for name in cone if origin_of(name) != name}
    loose = cone - document.complete - indices - origins - {fact.defines for fact in tied}
    # A gradient, an iterate and the point in a definition have names of their own, made from a declared one.
    loose = frozenset(name for name in loose if (plain := letter_of(name)) == name or not _is_known(plain, tied, facts))
    undeclared = frozenset(name for name in loose if not facts.is_declared(name))
    supplied = not loose and (document.answer or not cone.isdisjoint(document.complete))
    unranged = frozenset(name for name in loose if all(map(_is_an_equation, facts.declarations(name))))
    return Surroundings(statement, goal, tied, cone, undeclared, unranged, supplied, supplied and not document.answer)


def _is_known(name: str, tied: Sequence[Fact], facts: Facts) -> bool:
    return any(facts.is_declared(each) or any(each in fact.names for fact in tied) for each in (name, f"{{{name}}}"))


def _is_an_equation(fact: Fact) -> bool:
    origin = fact.origin
    if not isinstance(origin, Statement) or origin.external or origin.defines:
        return False
    return isinstance(origin.formula, Rel) and origin.formula.op == "="


def opaque_in(*nodes: Node) -> Opaque | None:
    """The unstated length of a vector is only an unknown integer, and does not count."""
    return next((node for node in walk(*nodes) if isinstance(node, Opaque) and node is not UNKNOWN_SIZE), None)


def obstacles_to_accusing(around: Surroundings, facts: Facts, document: Document) -> list[Obstacle]:
    """The most telling first."""
    found = [
        *_other_roles(around, document),
        *_unknown_symbols(around, facts, document),
        *_other_meanings(around, facts, document),
        *_lost_in_print(around, document),
        *_unread_words(around, facts, document),
    ]
    return list(dict.fromkeys(found))


def _other_roles(around: Surroundings, document: Document) -> Iterator[Obstacle]:
    """Signs that the relation is not asserted for every value."""
    statement, goal = around.statement, around.goal
    reasons = list(other_layouts(statement, document))
    if statement.may_be_supposed:
        reasons.append('the words before it may suppose it; write "Assume" or "Then" just before it')
    if statement in trailing_bounds(statement):
        reasons.append('it may be a condition on the formula before it; if it is, write "for" before it')
    if name := _named_value(around, document):
        reasons.append(f'this may define {_listed([name])}; if it does, write "Define" before it')
    if isinstance(goal, Rel) and not around.supplied:
        if goal.op == "!=" and symbol_names(goal.lhs) and symbol_names(goal.rhs):
            reasons.append("the two sides may be meant to differ only in general")
        if isinstance(goal.lhs, Sym) and not (symbol_names(goal.rhs) or around.tied or statement.premises):
            reasons.append("it reads as a condition, and nothing is assumed of its symbol")
    yield from (Obstacle(Cause(reason), excuses=True) for reason in reasons)


def _what_is_known_of(opaque: Opaque) -> str:
    if opaque in (ROWS[1], ONES, COLUMN_OF_ONES):
        return "it is about the entries of vectors of unknown length, and no proof was found"
    if isinstance(opaque, Measure):
        return "it names a distribution of its own, so only the laws of every expectation can be used"
    return f"${to_latex(opaque)}$ is not interpreted, so only the algebra around it can be checked"


def _unknown_symbols(around: Surroundings, facts: Facts, document: Document) -> Iterator[Obstacle]:
    goal, undeclared = around.goal, around.undeclared
    left, right = sides_of(around, facts)
    shared = symbol_names(goal.lhs) & symbol_names(goal.rhs) if isinstance(goal, Rel) else frozenset()
    unfolded = (given for fact in around.tied if fact.defines in around.cone - shared for given in fact.formulas)
    if opaque := opaque_in(goal, *unfolded):
        yield Obstacle(Cause(_what_is_known_of(opaque)))
    for name in sorted((left ^ right) & undeclared)[:1]:
        yield Obstacle(Cause(f"{_listed([name])} is not defined here", f"Define ${_written(name, goal)} = \\ldots$."))
    for name in sorted(undeclared & _at_other_arguments(goal))[:1]:
        yield Obstacle(Cause(f"{_listed([name])} is not defined here", f"Define ${_written(name, goal)} = \\ldots$."))
    described = symbol_names(
        *(each for fact in around.tied for each in walk(*fact.formulas) if isinstance(each, Notion))
    )
    for name in sorted(around.cone & document.symbols.guessed - described)[:1]:
        question, remedy = document.symbols.guesses[name]
        missing = f"the text does not say {question.format(_listed([name]))}"
        yield Obstacle(Cause(missing, remedy.format(f"${_written(name, goal)}$")), remote=name not in undeclared)
    nodes = list(walk(unfold(goal)))
    limits = symbol_names(*(node.upper for node in nodes if isinstance(node, Big)))
    vectors = {node.name for node in walk(goal) if isinstance(node, Sym) and ALL in node.args}
    unranged = sorted(around.unranged - limits, key=lambda name: (name in vectors, name))
    for name in unranged[:1] if turns_on_signs(goal) else ():
        missing = f"the text does not give the range of {_listed([name])}"
        within = r"\in \mathbb{R}^d" if name in vectors else "> 0"
        yield Obstacle(Cause(missing, f"Let ${_written(name, goal)} {within}$."), remote=True)
    if UNKNOWN_SIZE in nodes:
        entries = (node for node in nodes if isinstance(node, Sym) and node.args and node.sort is Sort.REAL)
        example = next((rf"Let ${to_latex(Sym(each.name))} \in \mathbb{{R}}^d$." for each in entries), None)
        yield Obstacle(Cause("the text does not give the dimension of its vectors", example), remote=True)
    averaged = walk(*(node for node in nodes if isinstance(node, Expect)))
    for name in sorted(undeclared & {node.name for node in averaged if isinstance(node, Sym) and node.random})[:1]:
        missing = f"the text does not say what is known of the distribution of {_listed([name])}"
        yield Obstacle(Cause(missing, f"Let ${_written(name, goal)}$ be a random variable."))


def _other_meanings(around: Surroundings, facts: Facts, document: Document) -> Iterator[Obstacle]:
    """Notation that may not have its usual meaning."""
    statement, goal, reasons = around.statement, around.goal, []
    names = {variable.name for variable in goal.free} & around.undeclared
    if "d" in names and _DIFFERENTIAL.search(statement.source):
        reasons.append("$d$ may mark a differential")
    indexed = any(isinstance(node, Sym) and node.args and "i" in symbol_names(*node.args) for node in walk(goal))
    if "i" in names and not indexed and any(isinstance(node, Call) or node is EULER for node in walk(goal)):
        reasons.append("$i$ may be the imaginary unit")
    chances = (node for node in walk(goal) if isinstance(node, Notation) and node.kind == "probability")
    if any(not event.varies for chance in chances for event in chance.operands):
        reasons.append("the text does not say what is random in its probabilities")
    worded = not symbol_names(goal) and statement.reason and statement.reason == statement.doubt
    if worded or statement.has_unit:
        reasons.append("the word after its number may be a unit")
    if statement.unread_condition:
        reasons.append("a condition in its display was not understood")
    if USUAL_NOTATION in statement.presumes and not around.supplied:
        reasons.append("earlier words may give its notation a meaning of its own")
    if _INDEXED.search(statement.source) and not document.answer:
        reasons.append("the square brackets may mark an entry")
    yield from (Obstacle(Cause(reason), excuses=True) for reason in reasons)
    used = {_operator(node) for node in walk(goal, *(formula for fact in around.tied for formula in fact.formulas))}
    for fact in (*around.tied, *facts.redefinitions):
        line = fact.origin.formula if isinstance(fact.origin, Statement) else None
        redefines = fact in facts.redefinitions and isinstance(line, Rel) and _operator(line.lhs) in used
        if redefines or (fact.defines and _is_of_a_distribution(fact)):
            yield _quoted(fact.origin)
    for need in statement.presumes[:1]:
        yield Obstacle(Cause(f"it is read as if ${to_latex(need)}$"), excuses=need is USUAL_ARITHMETIC, remote=True)


def _lost_in_print(around: Surroundings, document: Document) -> Iterator[Obstacle]:
    """The source of a PDF may justify the step by a formula that could not be rebuilt, or by a line under one."""
    step, own = around.statement, set(map(letter_of, around.cone))
    if not step.place.page or around.supplied:
        return
    earlier = [each for each in document.entries if isinstance(each, Statement) and each.sentence <= step.sentence]
    related = {each for each in earlier if not own.isdisjoint(map(letter_of, each.names))}
    scopes = {scope for each in related for scope in each.scope.outwards() if scope.kind is ScopeKind.SUPPOSITION}
    lost = [
        each for each in earlier if each.formula is None and each.problem and (each in related or each.scope in scopes)
    ]
    if lost:
        yield Obstacle(Cause(f"it may need a formula on {lost[-1].place} that was not read"), excuses=True)


def _unread_words(around: Surroundings, facts: Facts, document: Document) -> Iterator[Obstacle]:
    """Any words that were not read may state a special case, unless a context or an assignment speaks for them."""
    statement, free = around.statement, not (around.supplied or document.answer)
    reached = around.cone.union(*(fact.names for fact in around.tied))
    unread = [fact for fact in facts.about(Kind.UNREAD, reached) if _bears(fact, reached, around, document)]
    unread += [fact for fact in around.tied if any(map(_is_uninterpreted, fact.formulas))]
    unread += [fact for fact in facts.about(Kind.UNREAD, [None]) if free or (document.answer and _is_supposed(fact))]
    if free and not unread and (around.undeclared or not around.cone):
        unread = facts.about(Kind.DISTANT, [None], 1)
    complete = (
        f"This context is complete for {_listed(sorted(set(map(letter_of, around.cone))))}." if around.cone else None
    )
    if statement.doubt and not around.supplied:
        yield Obstacle(Cause(statement.doubt, complete), quoted=True, remote=True)
    for fact in sorted(unread, key=lambda fact: (_is_remote(fact, reached), -fact.serial))[:MOST_QUOTED]:
        yield Obstacle(
            replace(_quoted(fact.origin).cause, declaration=complete), quoted=True, remote=_is_remote(fact, reached)
        )
    if free and statement.appeals:
        yield Obstacle(
            Cause("the reason that is given for it may be one that the text has not stated"), remote=bool(around.tied)
        )
    if free and (unfound := [label for label in statement.cites if not facts.labelled([label])]):
        yield Obstacle(Cause(f"it cites {unfound[0]}, which is not among the lines that were read"))


def _is_uninterpreted(given: Formula) -> bool:
    """The name of a set is opaque, but a notion that is said of it has models."""
    named = {arg for node in walk(given) if isinstance(node, Notion) for arg in node.args}
    return any(isinstance(node, Opaque) and node is not UNKNOWN_SIZE and node not in named for node in walk(given))


def _is_remote(unread: Fact, reached: frozenset[str]) -> bool:
    """Words that are no hypothesis, description or statement of a theorem, or that are one of other symbols only."""
    words = unread.origin
    elsewhere = bool(words.names) and words.names.isdisjoint(reached)
    stated = words.scope.kind is ScopeKind.THEOREM
    return isinstance(words, Remark) and (elsewhere or not (words.supposed or words.describes or stated))


def _bears(fact: Fact, reached: frozenset[str], around: Surroundings, document: Document) -> bool:
    """A context replaces the prose about its symbols; an assignment does not undo what a student supposes."""
    if document.answer and _is_supposed(fact):
        return True
    return bool(fact.reach & reached - document.complete) and (_is_supposed(fact) or not around.supplied)


def _is_supposed(fact: Fact) -> bool:
    return fact.origin.supposed if isinstance(fact.origin, Remark) else not fact.is_denied


def _at_other_arguments(goal: Formula) -> frozenset[str]:
    """The families of which one side has an entry that the other lacks. Entries under a sum count as alike."""
    bound = {node.index for node in walk(goal) if isinstance(node, Binder)}

    def entries(side: Node) -> set[Sym]:
        found = (node for node in walk(side) if isinstance(node, Sym) and node.args)
        return {entry for entry in found if entry.free.isdisjoint(bound) and ALL not in entry.args}

    return (
        frozenset(entry.name for entry in entries(goal.lhs) ^ entries(goal.rhs))
        if isinstance(goal, Rel)
        else frozenset()
    )


def turns_on_signs(goal: Formula) -> bool:
    """Whether the step may be true of the positive or small numbers that an author has in mind, and not of all."""
    return any(
        (isinstance(node, Rel) and node.op != "=")
        or (isinstance(node, Call) and node.function in ("sqrt", "root", "abs", "max", "min", "floor", "ceil", "log"))
        or (isinstance(node, Pow) and not (isinstance(node.exponent, Num) and node.exponent.value.denominator == 1))
        for node in walk(goal)
    )


def _is_of_a_distribution(definition: Fact) -> bool:
    """`m(Z) = E[Z^2]` is read as one equation about Z, though it is meant of every random variable."""
    formula = definition.origin.formula if isinstance(definition.origin, Statement) else None
    if not isinstance(formula, Rel) or not isinstance(formula.lhs, Sym):
        return False
    averaged = symbol_names(*(node.body for node in walk(unfold(formula.rhs)) if isinstance(node, Expect)))
    return any(isinstance(each, Sym) and each.random and each.name in averaged for each in formula.lhs.args)


def _operator(node: Node) -> object:
    return node.function if isinstance(node, Call) else node.kind if isinstance(node, Notation) else type(node)


def _quoted(origin: Statement | Remark) -> Obstacle:
    words = origin.text if isinstance(origin, Remark) else f"${origin.source}$"
    return Obstacle(Cause(f"line {origin.place.line}: {words}"), quoted=True)


def _listed(names: list[str]) -> str:
    return ", ".join(f"${to_latex(Sym(name))}$" for name in names)


def _written(name: str, goal: Formula) -> str:
    return to_latex(next((node for node in walk(goal) if isinstance(node, Sym) and node.name == name), Sym(name)))


def sides_of(around: Surroundings, facts: Facts) -> tuple[frozenset[str], frozenset[str]]:
    """The symbols of each side, with definitions unfolded. After an arrow, the sides are the row and the one before."""

    def made_of(*nodes: Node) -> frozenset[str]:
        definitions, names, _ = facts.tied_to(symbol_names(*nodes), (Kind.DEFINITION,))
        return names - {fact.defines for fact in definitions}

    goal = around.goal
    if before := [premise.formula for premise in around.statement.premises if premise.formula]:
        return made_of(*before) & made_of(goal), made_of(goal)
    return (made_of(goal.lhs), made_of(goal.rhs)) if isinstance(goal, Rel) else (made_of(goal), frozenset())


def _named_value(around: Surroundings, document: Document) -> str | None:
    """The `d` of `d = |x - y|`, when no equation has said what d is."""
    goal = around.goal
    while isinstance(goal, Forall):  # An equation between vectors holds for each of their entries.
        goal = goal.body
    if not isinstance(goal, Rel) or goal.op != "=" or not isinstance(goal.lhs, Sym):
        return None
    name = goal.lhs.name
    relations = (node for fact in around.tied for node in walk(*fact.formulas) if isinstance(node, Rel))
    equated = any(node.op == "=" and {name, origin_of(name)} & symbol_names(node) for node in relations)
    return None if equated or name in document.complete or goal.lhs in walk(goal.rhs) else name
