"""A claim and its givens, as typed on the command line or in a claim list."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product

from proofcheck.reading.constancy import maybe_random, moving_with_an_index
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula import Link as FormulaLink
from proofcheck.reading.formula import Quantified, Statement, Symbols
from proofcheck.reading.formula.meaning.assertions import relations
from proofcheck.reading.formula.meaning.assertions.relations import Part
from proofcheck.reading.formula.meaning.quantifiers.extent import Extent, Given
from proofcheck.reading.formula.symbols.sorts import OtherNumbers
from proofcheck.reading.formula.syntax.clauses import SURELY, is_citation, may_be_citation
from proofcheck.terms import TRUE, Claim, Expect, Formula, Rel, Sort, Sym, all_of, conjuncts, symbol_names, unfold, walk
from proofcheck.terms.latex import to_latex

MAX_READINGS = 16
"""Of a step together with its givens. Each is judged in full."""

MAX_MAYBE_RANDOM = 2
"""Each such symbol doubles the readings."""

_FOR = re.compile(r"[^{]*\{\W*for\b")


@dataclass(frozen=True, kw_only=True)
class Link:
    """One step of a claim. Offsets index the claim's text, and `at` is that of the sign."""

    source: str
    at: int
    start: int
    end: int
    claims: tuple[Claim, ...] = ()
    """One for each reading, the usual one first. None if the step is unreadable."""
    widest: tuple[Claim, ...] = ()
    """The same with the most that the givens might say. A proof has no need of them, but a refutation has."""
    ambiguity: str | None = None
    error: Unreadable | None = None
    unread: tuple[str, ...] = ()
    """Why givens were left out, or are only partly understood. Any of them might rescue a step that fails."""
    other_numbers: OtherNumbers = field(default_factory=OtherNumbers)

    @property
    def claim(self) -> Claim:
        if self.error:
            raise self.error
        return self.claims[0]


@dataclass(frozen=True)
class _Given:
    source: str
    readings: list[Given]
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
    givens, unread = _givens(symbols, latex, given)
    if unread:
        # What was not read may say that its subject is random, or that it changes with another symbol.
        symbols = Symbols(given, goals=[latex], undescribed=unread)
        givens, unread = _givens(symbols, latex, given)
    links = _links(symbols, latex, givens, list(unread.values()))
    for name in list(dict.fromkeys(_maybe_random(symbols, givens, links)))[:MAX_MAYBE_RANDOM]:
        declared = [*given, rf"{name} \text{{ is a random variable}}"]
        other = Symbols(declared, goals=[latex], undescribed=unread)
        again = _links(other, latex, _givens(other, latex, declared)[0], [])
        doubt = rf"{name} may be random: say that it is, or give {name} \text{{ is a constant}}"
        links = [
            replace(link, claims=(*link.claims, *more.claims), ambiguity=link.ambiguity or doubt)
            if link.claims
            else link
            for link, more in zip(links, again, strict=True)
        ]
    return links


def _maybe_random(symbols: Symbols, givens: Sequence[_Given], links: Sequence[Link]) -> Iterator[str]:
    goals = [claim.goal for link in links for claim in link.claims]
    if not any(isinstance(node, Expect) for node in walk(*map(unfold, goals))):
        return
    # Nobody adds "is a constant" to "s > 0".
    plain = (given.readings[0].formula for given in givens if not SURELY.search(given.source))
    scales = {symbol for formula in plain if not formula.varies for symbol in formula.free}
    for given in givens:
        found = maybe_random(given.readings[0].formula, goals, surely=bool(SURELY.search(given.source)))
        yield from (each.name for each in found if not symbols.is_constant(each) and each not in scales)


def _givens(symbols: Symbols, latex: str, given: Sequence[str]) -> tuple[list[_Given], dict[str, str]]:
    """Those that can be read, and for each of the others the reason why not."""
    bounds = _idle_bounds(symbols, latex, given)
    givens, unread = [], {}
    for text in given:
        try:
            givens.append(_given(symbols, text, bounds))
        except Unreadable as error:
            unread[text] = f"the given {text[:200]} was not read (column {error.offset + 1}: {error.reason})"
    return givens, unread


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
        return _Given(text, [Given(TRUE, Quantified())])
    _check_remarks([remark for part in parts for remark in part.clause.remarks], parts[0].clause.start)
    found, ambiguity = symbols.sentence(parts)
    last = parts[-1].clause
    if len(parts) > 1 and last.joiner == "where" and not _FOR.match(text, last.joiner_at):
        if _may_select(symbols, found[0][0]):
            ambiguity = ambiguity or f'the last part of {text} may state a fact or a condition: write "and" or "if"'
            found += symbols.sentence([*parts[:-1], Part(replace(last, joiner="if"), parts[-1].quantifiers)])[0]
    elif len(parts) > 1 and last.joiner == "where":
        ambiguity = (
            ambiguity or f'"for" in {text} may state a fact, a condition or a range: write "where", "if" or "for all"'
        )
        found += symbols.sentence([*parts[:-1], Part(replace(last, joiner="if"), parts[-1].quantifiers)])[0]
        ranged = [Part(part.clause, [*part.quantifiers, replace(last, joiner="forall")]) for part in parts[:-1]]
        found += symbols.sentence(ranged)[0]
    for place, (formula, over) in enumerate(found):
        loose = [letter for letter in symbols.free_indices(formula) if letter not in over.bound]
        limits = [bound for letter, bound in bounds if letter in loose]
        found[place] = formula, over._replace(conditions=(*over.conditions, *limits))
    prefixed = any(
        clause.joiner == "exists" and clause.start <= parts[0].clause.start for clause in parts[0].quantifiers
    )
    return _Given(text, [Given(formula, over, prefixed) for formula, over in found], ambiguity)


def _may_select(symbols: Symbols, stated: Formula) -> bool:
    """Whether the last conjunct may pick the entries of which the others hold, as in `x_i = 0` where `y_i > 0`."""
    *others, last = conjuncts(stated) or [TRUE]
    rest = all_of(others)
    if isinstance(last, Rel) and last.op == "=" and isinstance(last.lhs, Sym) and last.rhs.free:
        return last.lhs.name not in symbol_names(rest) and not rest.free.isdisjoint(last.lhs.free)
    return not rest.free.isdisjoint((*symbols.free_indices(last), *symbols.arguments([last])))


def _check_remarks(remarks: Sequence[str], offset: int, harmless: Callable[[str], bool] = is_citation) -> None:
    for remark in remarks:
        if not harmless(remark):
            raise Unreadable(f"the words '{remark[:60]}' are not understood: state a condition as a given", offset)


def _links(symbols: Symbols, latex: str, givens: list[_Given], unread: list[str]) -> list[Link]:
    try:
        statements = symbols.read(latex)
        if not statements:
            raise Unreadable("there is no formula here")
        remarks = [remark for statement in statements for remark in statement.remarks]
        _check_remarks(remarks, statements[0].start, may_be_citation)
        unread = [*unread, *(f"the words '{words[:60]}' were not read" for words in remarks if not is_citation(words))]
        if bare := next((statement for statement in statements if statement.kind == "term"), None):
            # It may be a part of its neighbour, which then must not be judged without it.
            raise bare.error or Unreadable(r"there is no relation here, such as = or \le", bare.start)
        if any(statement.some for statement in statements):
            goals = [_existence(symbols, latex)]
        elif (
            any(statement.joiner in relations.LOGICAL[:4] for statement in statements[1:])
            or statements[0].joiner == "if"
        ):
            goals = [_implication(symbols, latex, statements)]
        else:
            premises = [statement for statement in statements[1:] if statement.joiner in ("where", "if")]
            givens = [*givens, *(_premise(latex, premise, statements[0].bound) for premise in premises)]
            goals = [goal for statement in statements if statement not in premises for goal in _goals(statement)]
    except Unreadable as error:
        return [Link(source=latex, at=error.offset, start=0, end=len(latex), error=error)]
    return [_link(symbols, goal, over, givens, unread) for goal, over in goals]


def _premise(latex: str, statement: Statement, outer: tuple[Sym, ...]) -> _Given:
    """It speaks of the value that the claim's own quantifier has picked for a number in `outer`."""
    bound = tuple(letter for letter in statement.bound if letter not in outer)
    given = Given(statement.meaning(), Quantified(statement.conditions, bound, statement.some))
    return _Given(latex[statement.start : statement.end], [given])


def _goals(statement: Statement) -> list[tuple[FormulaLink, Quantified]]:
    return [(link, Quantified(statement.conditions, statement.bound)) for link in statement.links]


def _implication(symbols: Symbols, latex: str, statements: list[Statement]) -> tuple[FormulaLink, Quantified]:
    found, ambiguity = symbols.sentence(symbols.parts(latex))
    at = next((statement.joiner_at for statement in statements if statement.joiner in relations.LOGICAL), 0)
    readings = tuple(formula for formula, _ in found)
    link = FormulaLink(
        sign="other", at=at, start=0, end=len(latex), source=latex, readings=readings, ambiguity=ambiguity
    )
    return link, found[0][1]


def _existence(symbols: Symbols, latex: str) -> tuple[FormulaLink, Quantified]:
    found, ambiguity = symbols.existence(symbols.parts(latex))
    link = FormulaLink(
        sign="other", at=0, start=0, end=len(latex), source=latex, readings=tuple(found), ambiguity=ambiguity
    )
    return link, Quantified()


def _link(symbols: Symbols, goal: FormulaLink, over: Quantified, givens: list[_Given], unread: list[str]) -> Link:
    link = Link(source=goal.source, at=goal.at, start=goal.start, end=goal.end, error=goal.error)
    ambiguity = goal.ambiguity or next((given.ambiguity for given in givens if given.ambiguity), None)
    choices = list(islice(product(*(given.readings for given in givens)), MAX_READINGS + 1))
    if len(choices) * len(goal.readings) > MAX_READINGS:
        return replace(link, error=Unreadable(f"more than {MAX_READINGS} readings, the limit: {ambiguity}", goal.at))
    if goal.error:
        return link
    claims, widest, doubts = [], [], [ambiguity]
    for reading, choice in product(goal.readings, choices):
        extents = symbols.extents(choice, reading)
        some = dict.fromkeys(symbol for extent in extents for symbol in extent.some)
        narrow = dict.fromkeys(fact for extent in extents for fact in extent.narrow)
        wide = dict.fromkeys(fact for extent in extents for fact in extent.wide)
        lengths = symbols.reached(reading, narrow) if narrow else []
        wide |= dict.fromkeys(lengths)
        claims.append(symbols.claim(reading, dict.fromkeys([*narrow, *over.conditions]), for_some=some))
        if ends := [fact for fact in claims[-1].givens if _is_an_unstated_end(fact, over) and fact not in narrow]:
            claims.append(replace(claims[-1], givens=tuple(fact for fact in claims[-1].givens if fact not in ends)))
            doubts.append("the claim may be meant beyond the end of the list: state where its index stops")
        if limited := [letter for letter in over.bound if any(letter in fact.free for fact in narrow)]:
            apart = [fact for fact in narrow if fact.free.isdisjoint(limited)]
            claims.append(symbols.claim(reading, dict.fromkeys([*apart, *over.conditions]), for_some=some))
            doubts.append(
                f'the givens may or may not limit "for all {limited[0].name}": drop it, or use another letter'
            )
        if narrow.keys() != wide.keys():
            widest.append(symbols.claim(reading, dict.fromkeys([*wide, *over.conditions]), for_some=some))
            doubts += map(_how_far, givens, extents)
            doubts += (f"the list may be too short: give {to_latex(length)}" for length in lengths)
    for symbol, index in moving_with_an_index(claims[0]):
        if not symbols.is_constant(symbol):
            name = symbol.name
            reason = (
                f"{name} may change with the {index} that is bound here: write {name}({index}), or rename one {index}"
            )
            return replace(link, error=Unreadable(reason, goal.at))
    if emptied := symbols.with_empty_sets(claims[0]):
        claims.append(emptied)
        doubts.append(r"a set may be empty: sum from 1 to n, and give n \ge 1")
    nodes = list(walk(claims[0].goal, *claims[0].givens))
    guessed = sorted(symbols.guessed & {node.name for node in nodes if isinstance(node, Sym)})
    guesses = [f"the claim does not say {symbols.guesses[name].question.format(name)}: declare it" for name in guessed]
    ambiguity = next(filter(None, doubts), None)
    link = replace(link, other_numbers=symbols.other_numbers)
    return replace(link, claims=tuple(claims), widest=tuple(widest), ambiguity=ambiguity, unread=(*unread, *guesses))


def _is_an_unstated_end(fact: Formula, over: Quantified) -> bool:
    """As `i \\le n` is of a claim "for all i >= 1"."""
    if not isinstance(fact, Rel) or fact.op != "<=" or fact.lhs not in over.bound or not fact.rhs.free:
        return False
    ranges = [condition for condition in over.conditions if fact.lhs in condition.free]
    return bool(ranges) and all(condition.free.isdisjoint(fact.rhs.free) for condition in ranges)


def _how_far(given: _Given, extent: Extent) -> str | None:
    if extent.letter is None or set(extent.narrow) == set(extent.wide):
        return None
    name = extent.letter.name
    if extent.letter in extent.some:
        return f"the {name} of {given.source} may not be the {name} elsewhere: use another letter"
    return rf"{given.source} may hold for one {name} or for all: add \forall {name}, or {name} \text{{ is fixed}}"
