"""Two formulas that print as one chain, as `1 + 1 = 2` and `2 + 2 = 4` do when the break between them is lost."""

import re
from collections.abc import Callable, Iterator

from proofcheck.reading.formula import Symbols
from proofcheck.reading.outline import Statement
from proofcheck.reading.source.rows import sides
from proofcheck.terms import Formula

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_NO_END = re.compile(r"[-+*/^_.,&]|\\(?:cdot|times|div|pm|[bp]?mod|[dt]?frac|sqrt|left|[ ,;])")
_NO_START = re.compile(r"[-+*/^_.,!'{]|\\(?:cdot|times|div|pm|[bp]?mod)")
_MOST_CUTS = 8
"""Each costs a reading and a trial, so only those that are nearest to the middle of a side are tried."""


def is_run_together(statement: Statement, symbols: Symbols, holds: Callable[[Formula], bool]) -> bool:
    """Whether a side that it shares with a neighbouring link can be cut in two, so that both links hold."""

    def is_true(latex: str) -> bool:
        try:
            found = [reading for each in symbols.read(latex) for link in each.links for reading in link.readings]
        except LookupError:  # The table of symbols has not met this use of a letter.
            return False
        return len(found) == 1 and holds(found[0])

    for later in statement.side:
        earlier = later.before
        if earlier is None or statement not in (earlier, later):
            continue
        first, second = sides(earlier.source), sides(later.source)
        if not (first and second) or first[1].strip(" &") != second[0].strip(" &"):
            continue
        # With three rows or more, the outer sides are run together too.
        lefts = [first[0], *(tail for _, tail in _cuts(first[0]) if earlier.before)]
        rights = [second[1], *(head for head, _ in _cuts(second[1]) if later.continued)]
        for head, tail in _cuts(first[1]):
            ends = any(is_true(f"{left} {_sign(earlier, first)} {head}") for left in lefts)
            if ends and any(is_true(f"{tail} {_sign(later, second)} {right}") for right in rights):
                return True
    return False


def _sign(link: Statement, both: tuple[str, str]) -> str:
    return link.source.removeprefix(both[0]).removesuffix(both[1])


def _cuts(side: str) -> Iterator[tuple[str, str]]:
    """Outside all brackets, wherever one term may end and another may start."""
    places, depth, before = [], 0, "+"
    for token in _TOKEN.finditer(side):
        if not (depth or _NO_END.fullmatch(before) or _NO_START.fullmatch(token[0])):
            places.append(token.start())
        before = token[0]
        depth += (before in ("(", "[", "{", r"\{")) - (before in (")", "]", "}", r"\}"))
    for at in sorted(places, key=lambda at: abs(2 * at - len(side)))[:_MOST_CUTS]:
        yield side[:at], side[at:]
