"""Hypothesis strategies for values that meet givens written in LaTeX."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from hypothesis import strategies as st

from proofcheck.errors import UserError
from proofcheck.prove.search import proves
from proofcheck.reading.claims import read_claim
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula import Symbols
from proofcheck.refute.problem import Problem, split
from proofcheck.refute.search.instances import Source, sources
from proofcheck.terms import FALSE, Binder, Claim, Rel, Sort, Sym, symbol_names, unfold, walk

# The first alternative is the one that a failing example is shrunk towards.
_NUMBERS = st.one_of(
    st.integers(-3, 3),
    st.fractions(0, 1, max_denominator=100),
    st.fractions(-20, 20, max_denominator=100),
    st.integers(-10_000, 10_000),
).map(float)
_DEPTHS = st.sampled_from([0, *(p / q for q in (2, 3, 4, 5, 10) for p in range(1, q)), 1 / 100, 99 / 100])


def strategy_for(given: Sequence[str] | str) -> st.SearchStrategy[dict[str, Any]]:
    """Dictionaries from each symbol, in LaTeX, to a value, which together meet every given exactly.

    A number is an `int` or a `Fraction`, or a `float` if an equation makes it irrational. A vector is a tuple, a
    table is nested tuples, and a sequence is a tuple of its first entries. A random variable is a tuple of its
    value at each outcome, and the key "probability" then holds the outcomes' probabilities.
    """
    claim = _read([given] if isinstance(given, str) else list(given))
    problem = Problem(FALSE, tuple(part for fact in claim.givens for part in split(unfold(fact))), claim.domains)
    if not problem.interpreted:
        raise UserError("the givens hold a matrix, or notation that is not interpreted, for which no values are drawn")
    found = sources(problem, proves)
    if not found:
        raise UserError("no values were found that meet the givens; they may contradict each other")
    return st.one_of([_instances(source) for source in found])


def _instances(source: Source) -> st.SearchStrategy[Any]:
    wanted, depths = (st.lists(numbers, min_size=source.size, max_size=source.size) for numbers in (_NUMBERS, _DEPTHS))
    drawn = st.builds(source.instance, wanted, depths, st.integers(0, source.spares - 1))
    return drawn.filter(lambda instance: instance is not None)


def _read(texts: list[str]) -> Claim:
    """The givens, with a true one added for each symbol that is only declared and would otherwise get no value."""
    try:
        claim = read_claim("0 = 0", texts)[0].claim
    except Unreadable as error:
        raise UserError(f"a given was not read: {error.reason}") from None
    symbols, declared = Symbols(texts), []
    declarations = [text for text in texts if any(part.kind == "declaration" for part in symbols.read(text))]
    indices = {node.index.name for node in walk(*claim.givens) if isinstance(node, Binder)}
    for name in sorted(frozenset().union(*map(symbols.names, declarations)) - symbol_names(*claim.givens) - indices):
        with suppress(Unreadable):
            declared += [symbol] if isinstance(symbol := symbols.term(name), Sym) else []
    vectors = [rf"\|{symbol.name}\|_1 \ge 0" for symbol in declared if symbol.args or symbol.sort is Sort.MATRIX]
    claim = read_claim("0 = 0", [*texts, *vectors])[0].claim if vectors else claim
    numbers = [Rel("=", symbol, symbol) for symbol in declared if not symbol.args and symbol.sort is not Sort.MATRIX]
    return Claim(FALSE, (*claim.givens, *numbers), claim.domains)
