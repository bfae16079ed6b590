"""A claim and its givens, as typed on the command line or in a claim list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula import Link as FormulaLink
from proofcheck.reading.formula import Statement, Symbols
from proofcheck.reading.formula.meaning import relations
from proofcheck.terms import Claim, Formula, Rel, Sort, Sym, conjuncts, walk

MAX_READINGS = 16
"""Of a step together with its givens. Each is judged in full."""

_HARMLESS_REMARK = re.compile(r"[(\[]?(?:by|using|from|see|eq)\b.*|[(\[]?[-\w' ]*[A-Z][-\w' ]*[)\]]?|\( \w+ \)")
_CONDITION = re.compile(r"\b(?:if|for|when|where|assum\w*|unless|provided|given|not|false)\b", re.I)


@dataclass(frozen=True, kw_only=True)
class Link:
    """One step of a claim. Offsets index the claim's text, and `at` is that of the sign."""

    source: str
    at: int
    start: int
    end: int
    claims: tuple[Claim, ...] = ()
    """One for each reading, the usual one first. None if the step is unreadable."""
    ambiguity: str | None = None
    error: Unreadable | None = None
    unread: tuple[str, ...] = ()
    """Why givens were left out, or are only partly understood. Any of them might rescue a step that fails."""

    @property
    def claim(self) -> Claim:
        if self.error:
            raise self.error
        return self.claims[0]


@dataclass(frozen=True)
class _Given:
    readings: list[tuple[Formula, ...]]
    some: tuple[Sym, ...] = ()
    ambiguity: str | None = None


def read_claim(latex: str, given: Sequence[str] = ()) -> list[Link]:
    """The links of a relation or chain. Raises `Unreadable` if one of them, or a given, cannot be read."""
    symbols = Symbols(given, goals=[latex])
    bounds = _idle_bounds(symbols, latex, given)
    links = _links(symbols, latex, [_given(symbols, text, bounds) for text in given], [])
    for link in links:
        if link.error:
            raise link.error
    return links


def read_links(latex: str, given: Sequence[str] = ()) -> list[Link]:
    """As `read_claim`, but what cannot be read is recorded in the links, of which there is at least one."""
    symbols = Symbols(given, goals=[latex])
    bounds = _idle_bounds(symbols, latex, given)
    givens, unread = [], []
    for text in given:
        try:
            givens.append(_given(symbols, text, bounds))
        except Unreadable as error:
            unread.append(f"the given {text[:200]} was not read (column {error.offset + 1}: {error.reason})")
    return _links(symbols, latex, givens, unread)


def _idle_bounds(symbols: Symbols, latex: str, given: Sequence[str]) -> list[tuple[Sym, Formula]]:
    """Bounds on an integer that the claim does not hold. They can only say where the other givens apply."""
    stated = [statement.formula for text in given for statement in symbols.read(text) if statement.formula]
    bounds = [part for formula in stated for part in conjuncts(formula) if isinstance(part, Rel) and part.op != "="]
    limited = [
        (side, bound)
        for bound in bounds
        if not symbols.free_indices(bound)
        for side in (bound.lhs, bound.rhs)
        if isinstance(side, Sym) and not side.args and side.sort is Sort.INTEGER
    ]
    if not limited:
        return []
    # Reading settles the sorts of the claim's bound letters, which naming them first would take for free ones.
    symbols.read(latex)
    own = symbols.names(latex)
    return [(letter, bound) for letter, bound in limited if letter.name not in own]


def _given(symbols: Symbols, text: str, bounds: Sequence[tuple[Sym, Formula]]) -> _Given:
    parts = symbols.parts(text)
    if not parts and text.strip():
        raise Unreadable("there is no formula here")
    if not parts:
        return _Given([()])
    _check_remarks([remark for part in parts for remark in part.clause.remarks], parts[0].clause.start)
    found, ambiguity = symbols.sentence(parts)
    for place, (formula, over) in enumerate(found):
        loose = [letter for letter in symbols.free_indices(formula) if letter not in over.bound]
        limits = [bound for letter, bound in bounds if letter in loose]
        found[place] = formula, over._replace(conditions=(*over.conditions, *limits))
    readings = [symbols.asserted(formula, over) for formula, over in found]
    formula, over = found[0]
    if letters := [letter for letter in symbols.arguments(readings[0]) if letter not in over.some]:
        readings.append(symbols.asserted(formula, over._replace(bound=(*over.bound, *letters))))
        name = letters[0].name
        ambiguity = (
            ambiguity or rf"{text} may hold for one {name} or for all: add \forall {name}, or {name} \text{{ is fixed}}"
        )
    return _Given(readings, over.some, ambiguity)


def _check_remarks(remarks: Sequence[str], offset: int) -> None:
    for remark in remarks:
        if _CONDITION.search(remark) or not _HARMLESS_REMARK.fullmatch(remark):
            raise Unreadable(f"the words '{remark[:60]}' are not understood: state a condition as a given", offset)


def _links(symbols: Symbols, latex: str, givens: list[_Given], unread: list[str]) -> list[Link]:
    try:
        statements = symbols.read(latex)
        if not statements:
            raise Unreadable("there is no formula here")
        _check_remarks([remark for statement in statements for remark in statement.remarks], statements[0].start)
        if any(statement.some for statement in statements):
            raise Unreadable(r"a claim cannot say that a value exists: give c > 0 \text{ for some } c as a given")
        if (
            any(statement.joiner in relations.LOGICAL[:4] for statement in statements[1:])
            or statements[0].joiner == "if"
        ):
            goals = [_implication(symbols, latex, statements)]
        else:
            premises = [statement for statement in statements[1:] if statement.joiner in ("where", "if")]
            givens = [*givens, *(_Given([symbols.given(premise)]) for premise in premises)]
            goals = [goal for statement in statements if statement not in premises for goal in _goals(latex, statement)]
    except Unreadable as error:
        return [Link(source=latex, at=error.offset, start=0, end=len(latex), error=error)]
    return [_link(symbols, goal, conditions, givens, unread) for goal, conditions in goals]


def _goals(latex: str, statement: Statement) -> list[tuple[FormulaLink, tuple[Formula, ...]]]:
    error = statement.error or Unreadable(r"there is no relation here, such as = or \le", statement.start)
    start, end = statement.start, statement.end
    bare = FormulaLink(sign="other", at=start, start=start, end=end, source=latex[start:end], error=error)
    return [(link, statement.conditions) for link in statement.links or (bare,)]


def _implication(symbols: Symbols, latex: str, statements: list[Statement]) -> tuple[FormulaLink, tuple[Formula, ...]]:
    found, ambiguity = symbols.sentence(symbols.parts(latex))
    at = next((statement.joiner_at for statement in statements if statement.joiner in relations.LOGICAL), 0)
    readings = tuple(formula for formula, _ in found)
    link = FormulaLink(
        sign="other", at=at, start=0, end=len(latex), source=latex, readings=readings, ambiguity=ambiguity
    )
    return link, found[0][1].conditions


def _link(
    symbols: Symbols, goal: FormulaLink, conditions: tuple[Formula, ...], givens: list[_Given], unread: list[str]
) -> Link:
    link = Link(source=goal.source, at=goal.at, start=goal.start, end=goal.end, error=goal.error)
    ambiguity = goal.ambiguity or next((given.ambiguity for given in givens if given.ambiguity), None)
    choices = list(islice(product(*(given.readings for given in givens)), MAX_READINGS + 1))
    if len(choices) * len(goal.readings) > MAX_READINGS:
        return replace(link, error=Unreadable(f"more than {MAX_READINGS} readings, the limit: {ambiguity}", goal.at))
    if goal.error:
        return link
    some = dict.fromkeys(symbol for given in givens for symbol in given.some)
    claims = tuple(
        symbols.claim(
            reading, dict.fromkeys([*(fact for facts in choice for fact in facts), *conditions]), for_some=some
        )
        for reading in goal.readings
        for choice in choices
    )
    nodes = list(walk(claims[0].goal, *claims[0].givens))
    guessed = sorted(symbols.guessed & {node.name for node in nodes if isinstance(node, Sym)})
    doubts = [f"{name} may be random, or a matrix whose entries are not known: declare it" for name in guessed]
    return replace(link, claims=claims, ambiguity=ambiguity, unread=(*unread, *doubts))
