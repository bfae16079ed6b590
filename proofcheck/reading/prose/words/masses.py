"""A distribution in words: "takes the value $1$ with probability $p$, and $0$ otherwise"."""

import re
from collections.abc import Iterator, Sequence

from proofcheck.reading.prose.words.lexicon import Class, Entry, Quality
from proofcheck.reading.prose.words.tokens import Token

_SHAPE = re.compile(r"w?k(?:hv)?(?P<values>(?:x,?&?)+c(?P<each>e)|xc(?:,?&?(?:hv)?xc)*(?P<rest>,?&xo)?)")
"""In the letters of `_LETTERS`, with x for a value and c for its chance."""
_LETTERS = {
    **dict.fromkeys(("which", "that"), "w"),
    **dict.fromkeys(("take", "takes", "taking"), "k"),
    **dict.fromkeys(("value", "values"), "v"),
    **dict.fromkeys(("and", "or"), "&"),
    "the": "h",
    ",": ",",
    "each": "e",
    "otherwise": "o",
}


def with_masses(tokens: list[Token]) -> list[Token]:
    """The words become one adjective, which gives the chance of each value."""
    found = _SHAPE.search("".join(map(_letter, tokens))) if any(map(_is_a_chance, tokens)) else None
    if found is None:
        return tokens
    listed = tokens[slice(*found.span("values"))]
    masses = tuple(f"P({{x}} = {value}) = {chance}" for value, chance in _masses(listed, rest=bool(found["rest"])))
    entry = Entry(Class.ADJECTIVE, quality=Quality(masses, "random"))
    start, end = found.span()
    return [*tokens[:start], Token(entry, tokens[start].start, tokens[end - 1].end), *tokens[end:]]


def _is_a_chance(token: Token) -> bool:
    quality = token.entry.quality
    return token.kind is Class.CHANCE and quality is not None and "=" in quality.means[0]


def _letter(token: Token) -> str:
    if token.kind in (Class.TERM, Class.NUMBER):
        return "x"
    return "c" if _is_a_chance(token) else _LETTERS.get(token.words, "?")


def _masses(listed: Sequence[Token], *, rest: bool) -> Iterator[tuple[str, str]]:
    values = [token.latex for token in listed if _letter(token) == "x"]
    chances = [token.holes["a"][0] for token in listed if _is_a_chance(token)]
    if rest:
        chances.append("1" + "".join(f" - ({each})" for each in chances))
    yield from zip(values, chances * (len(values) // len(chances)), strict=True)
