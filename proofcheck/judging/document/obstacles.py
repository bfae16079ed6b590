"""Whether a step that fails as read may be called false, and what an undecided step lacks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from proofcheck.judging.document.facts import Fact, Facts, Kind
from proofcheck.judging.document.layouts import other_layouts
from proofcheck.judging.document.trailing_reasons import trailing_bounds
from proofcheck.reading.outline import Document, Remark, Role, Statement
from proofcheck.reading.prose import hedges
from proofcheck.reading.source.rows import RELATION
from proofcheck.terms import (
    ALL,
    EULER,
    Add,
    Big,
    Binder,
    Call,
    Expect,
    Formula,
    If,
    Mul,
    Neg,
    Node,
    Notation,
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

MOST_QUOTED = 3
_APPEAL = re.compile(r"\b(?:assumption|hypothes[ie]s|given|recursion|recurrence|IH)\b", re.IGNORECASE)
_STATIVE = re.compile(r"\b(?:is|are|being)\b")
_CITATION = re.compile(r"\b(?:Lemma|Theorem|Proposition|Corollary|Exercise|Problem)[ ~]*\d")
_INDEXED = re.compile(r"(?<![a-zA-Z\\])[a-z]\[[a-z0-9]\*?\]")
_DIFFERENTIAL = re.compile(r"(?<![a-zA-Z\\])d(?:[a-zA-Z]|\\[a-z]+).*=.*(?<![a-zA-Z\\])d(?:[a-zA-Z]|\\[a-z]+)")


@dataclass(frozen=True)
class Obstacles:
    """How well the text around a step was understood."""

    context: tuple[str, ...]
    """Text that might rescue the step. While there is any, it is not refuted."""
    lacks: str | None
    """Why it can be neither refuted nor suspected: it needs something that the text does not give."""
    balanced: bool
    """Both sides hold the same symbols, as those of an identity do."""
    closed: bool
    """A context or an assignment says all that there is to say of its symbols."""
    only_prose: bool
    """It is algebra in declared symbols, and `context` is only unexplained prose, which cannot excuse a near miss."""

    @property
    def settled(self) -> bool:
        return not self.context and self.lacks is None


def opaque_in(*nodes: Node) -> Opaque | None:
    return next((node for node in walk(*nodes) if isinstance(node, Opaque)), None)


def obstacles_to_accusing(
    statement: Statement, goal: Formula, tied: list[Fact], facts: Facts, document: Document
) -> Obstacles:
    """`tied` are the hypotheses and definitions that the step's symbols lead to."""
    _, cone, _ = facts.tied_to(symbol_names(goal), (Kind.DEFINITION,))
    indices = {variable.name for given in statement.ranges for variable in given.free if variable.sort is Sort.INTEGER}
    defined = {fact.defines for fact in tied}
    loose = frozenset(cone - document.complete - indices)
    undeclared = frozenset(name for name in loose - defined if not facts.is_declared(name))
    untyped = [name for name in loose - defined if all(map(_is_equation, facts.declarations(name)))]
    closed = not loose - defined
    supplied = closed and (document.answer or not cone.isdisjoint(document.complete))
    reached = cone.union(*(fact.names for fact in tied))
    unread = [fact for fact in facts.about(Kind.UNREAD, [None, *reached]) if _bears(fact, reached, closed, document)]
    unread += [fact for fact in tied if opaque_in(*fact.formulas)]
    unread += facts.about(Kind.TOPIC, [None], 1) if untyped else []
    context = [_quoted(fact) for fact in unread[-MOST_QUOTED:]]
    context += filter(None, [statement.unasserted, None if supplied else statement.hedge])
    context += _other_meanings(statement, goal, tied, facts, document)
    context += other_layouts(statement, document)
    if guessed := sorted(cone & document.symbols.guessed):
        context.append(f"the text does not say whether {_listed(guessed)} is random, constant, an integer or a matrix")
    nodes = list(walk(unfold(goal)))
    limits = symbol_names(*(node.upper for node in nodes if isinstance(node, Big)))
    if not context and (unbounded := sorted(undeclared - limits)) and _turns_on_signs(goal):
        context.append(f"the text does not give the range of {_listed(unbounded)}")
    averaged = walk(*(node for node in nodes if isinstance(node, Expect)))
    random = {node.name for node in averaged if isinstance(node, Sym) and node.random}
    if not context and (unknown := sorted(undeclared & random)):
        context.append(f"the text does not say what is known of the distribution of {_listed(unknown)}")

    left, right = _sides(statement, goal, facts)
    balanced = left == right
    plain = balanced and not undeclared
    fewer, more = sorted(({name for name, _ in side} for side in (left, right)), key=len)
    linked = bool(statement.before or statement.continued)
    related = fewer == more or ((linked or bool(fewer)) and fewer < more)
    algebra = related and not undeclared and (linked or statement.display) and not statement.arrow
    words = _unexplained(statement, goal, declared=not undeclared, algebra=algebra, linked=linked)
    words = words or _unmet_reason(statement, goal, tied, facts)
    if not (words or plain or statement.before):
        suspects = [fact for fact in facts.about(Kind.DOUBT, cone) if _is_claimed(fact)]
        words = _quoted(suspects[-1]) if suspects else None
    only_prose = False
    if words and not (context or supplied or document.answer):
        context, balanced = [words], linked or fewer == more
        # An equation in one unknown that is in no chain may be one to solve.
        only_prose = algebra and len(cone - defined) > (0 if linked or limits else 1)
    lacks = None
    shared = symbol_names(goal.lhs) & symbol_names(goal.rhs) if isinstance(goal, Rel) else frozenset()
    if opaque := opaque_in(goal, *(given for fact in tied if fact.defines in cone - shared for given in fact.formulas)):
        lacks = f"${to_latex(opaque)}$ is not interpreted, so only the algebra around it can be checked"
    elif not document.answer and hedges.INEXACT.search(statement.lead):
        lacks = "the text does not say that it holds exactly"
    elif statement in trailing_bounds(statement):
        lacks = 'it may be a condition on the formula before it; if it is, write "for" before it'
    elif one_sided := sorted({name for name, _ in left ^ right} & undeclared):
        lacks = f"{_listed(one_sided)} {'is' if len(one_sided) == 1 else 'are'} not defined here"
    elif not closed and (name := _distributed(goal, unread)):
        lacks = f"it may depend on the distribution of {_listed([name])}, which is not interpreted"
    elif name := _named_value(goal, loose - defined, tied):
        lacks = f'this may define {_listed([name])}; if it does, write "Define" before it'
    elif not closed and isinstance(goal, Rel) and goal.op == "!=" and symbol_names(goal.lhs) and symbol_names(goal.rhs):
        lacks = "the two sides may be meant to differ only in general"
    elif not closed and not tied and not statement.premises and _is_bare_condition(goal):
        lacks = "it reads as a condition, and nothing is assumed of its symbol"
    return Obstacles(tuple(dict.fromkeys(context)), lacks, balanced, closed, only_prose)


def _unmet_reason(statement: Statement, goal: Formula, tied: list[Fact], facts: Facts) -> str | None:
    """A reason beside the step that appeals to something which is not among its premises."""
    reason, own = statement.reason, symbol_names(goal)
    supposed = [symbol_names(*fact.formulas) & own for fact in tied]
    families = {node.name for node in walk(goal) if isinstance(node, Sym) and node.args}
    appeals = _APPEAL.search(reason) and not any(len(names) > 1 or names & families for names in supposed)
    named = {name for name in own if re.search(rf"(?<![a-zA-Z\\]){re.escape(to_latex(Sym(name)))}(?![a-zA-Z])", reason)}
    restricts = (RELATION.search(reason) or _STATIVE.search(reason)) and named.difference(*supposed)
    unfound = _CITATION.search(reason) and not facts.labelled(statement.cites)
    return reason if appeals or restricts or unfound else None


def _is_claimed(fact: Fact) -> bool:
    return isinstance(fact.origin, Statement) and fact.origin.role is Role.CLAIM


def _is_equation(fact: Fact) -> bool:
    """Such a hypothesis ties symbols together, and does not say what they are."""
    origin = fact.origin
    if not isinstance(origin, Statement) or origin.external or origin.role is Role.DEFINITION:
        return False
    return isinstance(origin.formula, Rel) and origin.formula.op == "=" and len(origin.names) > 1


def _turns_on_signs(goal: Formula) -> bool:
    """Whether the step may be true of the positive or small numbers that an author has in mind, and not of all."""
    return any(
        (isinstance(node, Rel) and node.op != "=")
        or (isinstance(node, Call) and node.function in ("sqrt", "root", "abs", "max", "min", "floor", "ceil"))
        or (isinstance(node, Pow) and not (isinstance(node.exponent, Num) and node.exponent.value.denominator == 1))
        for node in walk(goal)
    )


def _unexplained(statement: Statement, goal: Formula, *, declared: bool, algebra: bool, linked: bool) -> str | None:
    """Words that may be why a step holds. None can change a sum of numerals."""
    if all(isinstance(node, Rel | Add | Mul | Neg | Pow | Num) for node in walk(goal)):
        return None
    prose = statement.prose
    if not algebra:
        return prose.own or prose.in_scope or (None if declared else prose.earlier)
    # A chain is nearly always algebra, while one equation alone is as often a law or a special case.
    if linked or prose.condition:
        return prose.condition
    own = None if hedges.only_rewrites(prose.own or "") else prose.own
    return own or (None if hedges.only_mentions(prose.in_scope or "") else prose.in_scope)


def _other_meanings(
    statement: Statement, goal: Formula, tied: list[Fact], facts: Facts, document: Document
) -> Iterator[str]:
    """Where the text gives the step's notation a meaning of its own. A usual definition is proved, not supposed."""
    written = [statement.source, *(fact.origin.source for fact in tied if isinstance(fact.origin, Statement))]
    for convention in document.conventions:
        if any(map(convention.notation.search, written)):
            yield f"line {convention.line}: {convention.text}"
    names = {variable.name for variable in goal.free if not facts.is_declared(variable.name)} - document.complete
    if "d" in names and _DIFFERENTIAL.search(statement.source):
        yield "$d$ may mark a differential"
    indexed = any(isinstance(node, Sym) and node.args and "i" in symbol_names(*node.args) for node in walk(goal))
    if "i" in names and not indexed and any(isinstance(node, Call) or node is EULER for node in walk(goal)):
        yield "$i$ may be the imaginary unit"
    if _INDEXED.search(statement.source) and not document.answer:
        yield "the square brackets may mark an entry"
    yield from (_quoted(fact) for fact in tied if fact.defines and _is_of_a_distribution(fact))
    for definition in document.redefinitions:
        supposed = facts.about(Kind.HYPOTHESIS, [None, *definition.names], None)
        fact = next((fact for fact in supposed if fact.origin is definition), None)
        used = walk(goal, *(formula for each in tied for formula in each.formulas))
        if fact and isinstance(definition.formula, Rel) and _operator(definition.formula.lhs) in map(_operator, used):
            yield _quoted(fact)


def _is_of_a_distribution(definition: Fact) -> bool:
    """`m(Z) = E[Z^2]` is read as one equation about Z, though it is meant of every random variable."""
    formula = definition.origin.formula if isinstance(definition.origin, Statement) else None
    if not isinstance(formula, Rel) or not isinstance(formula.lhs, Sym):
        return False
    averaged = symbol_names(*(node.body for node in walk(unfold(formula.rhs)) if isinstance(node, Expect)))
    return any(isinstance(each, Sym) and each.random and each.name in averaged for each in formula.lhs.args)


def _operator(node: Node) -> object:
    return node.function if isinstance(node, Call) else node.kind if isinstance(node, Notation) else type(node)


def _bears(fact: Fact, reached: frozenset[str], closed: bool, document: Document) -> bool:
    """A context replaces the prose about its symbols; an assignment does not undo what a student supposes."""
    if document.answer and (not isinstance(fact.origin, Remark) or fact.origin.supposed):
        return True
    return bool(fact.reach & reached - document.complete) if fact.names else not closed


def _quoted(fact: Fact) -> str:
    origin = fact.origin
    return f"line {origin.place.line}: {origin.text if isinstance(origin, Remark) else f'${origin.source}$'}"


def _listed(names: list[str]) -> str:
    return ", ".join(f"${to_latex(Sym(name))}$" for name in names)


Ingredient = tuple[str, tuple[Node, ...]]


def _sides(statement: Statement, goal: Formula, facts: Facts) -> tuple[set[Ingredient], set[Ingredient]]:
    """What each side is made of. For a row after an arrow, the sides are that row and the one before."""
    before = [premise.formula for premise in statement.premises if premise.formula]
    if before:
        left, right = _ingredients(facts, *before), _ingredients(facts, goal)
        return left & right, right
    if isinstance(goal, Rel):
        left, right = _ingredients(facts, goal.lhs), _ingredients(facts, goal.rhs)
        return left, right
    return _ingredients(facts, goal), set()


def _ingredients(facts: Facts, *nodes: Node) -> set[Ingredient]:
    """Variables and entries, with definitions unfolded. `f(x)` and `f(y)` differ; entries under a sum do not."""
    definitions, names, _ = facts.tied_to(symbol_names(*nodes), (Kind.DEFINITION,))
    bound = {node.index for node in walk(*nodes) if isinstance(node, Binder)}
    entries = [node for node in walk(*nodes) if isinstance(node, Sym) and node.args]
    found: set[Ingredient] = {
        (entry.name, entry.args if entry.free.isdisjoint(bound) and ALL not in entry.args else ()) for entry in entries
    }
    found |= {(name, ()) for name in names - {entry.name for entry in entries}}
    defined = {fact.defines for fact in definitions}
    return {ingredient for ingredient in found if ingredient[0] not in defined}


def _distributed(goal: Formula, unread: list[Fact]) -> str | None:
    """A symbol whose probabilities the step uses, and of which something was said that was not understood."""
    events = [node.condition for node in walk(goal) if isinstance(node, If) and node.varies]
    named = frozenset().union(*(fact.names for fact in unread))
    return next(
        (node.name for node in walk(*events) if isinstance(node, Sym) and node.random and node.name in named), None
    )


def _is_bare_condition(goal: Formula) -> bool:
    return isinstance(goal, Rel) and isinstance(goal.lhs, Sym) and not symbol_names(goal.rhs)


def _named_value(goal: Formula, free: frozenset[str], tied: list[Fact]) -> str | None:
    """The `d` of `d = |x - y|`, when no equation has said what d is."""
    if not isinstance(goal, Rel) or goal.op != "=" or not isinstance(goal.lhs, Sym):
        return None
    name = goal.lhs.name
    equated = any(
        isinstance(node, Rel) and node.op == "=" and name in symbol_names(node)
        for fact in tied
        for node in walk(*fact.formulas)
    )
    return name if name in free and name not in symbol_names(goal.rhs) and not equated else None
