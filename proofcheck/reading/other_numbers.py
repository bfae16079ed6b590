"""Symbols that a text's words declare to be no real numbers, such as complex numbers or members of a group."""

import re

from proofcheck.reading.formula.symbols.names import core
from proofcheck.reading.formula.symbols.sorts import OtherNumbers

_LETTER = r"(?:\\(?:math\w+|bar|hat|tilde) ?\{?\w\}?|\\[a-zA-Z]+|(?<![\\a-zA-Z_^])[a-zA-Z](?![a-zA-Z]))"
_SYMBOL = rf"{_LETTER}'*(?:_\{{?\w{{1,4}}\}}?)?(?:\([^()]{{1,10}}\))?"
_SUBJECTS = rf"(?P<subjects>{_SYMBOL}(?:[$ ]*(?:,|,? and)[$ ]*(?:\\[lc]?dots[, ]*)?{_SYMBOL}){{0,8}})"
_ARE = r"(?:\$|\\\)| ?\\text ?\{) ?(?:be|is|are|denotes?) (?:an? |two |three |any )?(?:(?!of |the )[\w-]+ ){0,2}?"
_COMPLEX = r"complex(?:[- ]valued| (?:number|scalar|root|eigenvalue|variable|constant|vector|random)|(?= ?[.,}]))"
_IMAGINARY = r"\$ \w+ the imaginary unit"
_UNCOMMUTING = (
    r"quaternion|(?<!expectation )operator|linear (?:map|transformation)|permutation|endomorphism"
    r"|ordinal|sets?\b(?! (?:to|equal))"
    r"|(?:element|member)s? (?:of|in) (?:an? |the |some )?(?:(?!abelian|commutative)[\w-]+ )?"
    r"(?:group|ring|algebra|monoid)"
)
_STRUCTURE = re.compile(
    r"(?:\b(?:group|ring|algebra|monoid) \$(?P<after>[A-Z])\$"
    r"|\$(?P<before>[A-Z])\$ (?:be|is) an? (?:\w+ )?(?:group|ring|algebra|monoid)\b(?! of))"
)
_SIGNS = re.compile(
    r"complex|imaginary|\bsets?\b|ordinal|quaternion|operators?\b"
    r"|linear [mt]|permut|morphism|group|\bring|algebra|monoid"
)
"""Every declaration holds one of these, which are far quicker to look for."""


def other_numbers_in(text: str) -> OtherNumbers:
    if not _SIGNS.search(text):
        return OtherNumbers()
    structures = [found["after"] or found["before"] for found in _STRUCTURE.finditer(text)]
    members = "".join(rf"| ?\\in ?{name}\b" for name in structures)
    return OtherNumbers(
        _declared(text, rf"{_ARE}{_COMPLEX}|{_IMAGINARY}"),
        _declared(text, rf"{_ARE}(?:{_UNCOMMUTING}){members}"),
    )


def _declared(text: str, predicate: str) -> frozenset[str]:
    lists = (found["subjects"] for found in re.finditer(rf"{_SUBJECTS}(?:{predicate})", text))
    symbols = (symbol for listed in lists for symbol in re.findall(_SYMBOL, listed))
    return frozenset(core(re.split(r"['_(]", symbol)[0]) for symbol in symbols)
