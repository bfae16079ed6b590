"""What the spelling of a name shows."""

import re
from functools import cache
from typing import NamedTuple

from proofcheck.reading.formula.syntax.items import Items

FUNCTION_LETTERS = frozenset({*"fghFG", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Gamma", r"\zeta"})
CALLIGRAPHIC = (r"\mathcal", r"\mathscr")
_DECORATION = re.compile(r"\\(?:hat|tilde|bar|dot|ddot|check|breve|vec|underline|mathbf)(?=\{)|[_^].*|['{}]")


class Head(NamedTuple):
    """A letter with its scripts sorted out. Where `name` has a `#`, an index stands among labels."""

    name: str
    indices: tuple[Items, ...]
    power: Items | None


@cache
def core(name: str) -> str:
    """The letter under the accents and labels: `p` for `\\hat{p}_{0}`."""
    return name if name.startswith((r"\mathrm", *CALLIGRAPHIC, r"\mathbb")) else _DECORATION.sub("", name)


def is_capital(name: str) -> bool:
    letter = core(name)
    return "{" not in letter and letter.lstrip("\\")[:1].isupper()


def is_bold(name: str) -> bool:
    return r"\mathbf" in name or name.startswith(r"\vec")


def is_counted(name: str) -> bool:
    """Whether it has a superscript in brackets, as an iterate or a derivative has."""
    return "^{(" in name or "^{[" in name


def is_upright(name: str) -> bool:
    return name.startswith((r"\mathrm", *CALLIGRAPHIC, r"\mathsf", r"\mathtt"))
