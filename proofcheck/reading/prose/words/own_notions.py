"""The notions that a context file defines: "We say that $f$ is $m$-coercive if $f(x) \\ge m x^2$ for all $x$"."""

import re
from typing import NamedTuple

from proofcheck.reading.prose.words.lexicon import WORD, Class, Entry, Quality
from proofcheck.reading.source.markup import SLOT, Page

_DEFINITION = re.compile(
    rf"\s*We\s+say\s+(?:that\s+)?(?P<subject>{SLOT})\s+is\s+(?P<article>an?\s+)?(?P<phrase>(?:{WORD}|{SLOT}|[-\s*_])+?)"
    rf"\s+if\s+(?P<formula>{SLOT})(?:,?\s+for\s+(?:all|every)\s+(?P<bound>{SLOT}))?[\s.]*"
)
_LETTER = re.compile(r"\\(?:text|operatorname|math[a-z]+)\s*\{[^{}]*\}|\\[A-Za-z]+|[A-Za-z]")
_GREEK = re.compile(
    r"\\(?:var)?(?i:alpha|beta|gamma|delta|epsilon|z?eta|theta|iota|kappa|lambda|[mn]u|xi|p[hs]?i|rho|sigma|tau|chi|omega)"
)
_PARAMETERS = "ab"
"""The holes of a quality that stand for one formula each."""


class OwnNotion(NamedTuple):
    phrase: str
    entry: Entry


def letters_in(latex: str) -> frozenset[str]:
    return frozenset(each for each in _LETTER.findall(latex) if len(each) == 1 or _GREEK.fullmatch(each))


def own_notion(words: str, page: Page) -> OwnNotion | None:
    """None unless the sentence is such a definition, with a single letter for its subject and for each parameter."""
    found = _DEFINITION.fullmatch(words)
    if found is None:
        return None

    def latex(slot: str) -> str:
        return page.maths(slot).text.chars.strip(" .,\n")

    slots = re.findall(SLOT, found["phrase"])
    holes = {latex(slot): f"({{{name}}})" for slot, name in zip(slots, _PARAMETERS, strict=False)}
    holes[latex(found["subject"])] = " {x} "
    if len(holes) != len(slots) + 1 or any(letters_in(letter) != {letter} for letter in holes):
        return None
    formula = (rf"\forall {latex(found['bound'])}: " if found["bound"] else "") + latex(found["formula"])
    # The author's own braces are padded, so that none is taken for a hole.
    means = _LETTER.sub(lambda letter: holes.get(letter[0], letter[0]), re.sub(r"\{(\w+)\}", r"{\1 }", formula))
    names = iter(_PARAMETERS)
    phrase = re.sub(SLOT, lambda _: f"{{{next(names)}}}", found["phrase"])
    quality = Quality((means,), reserved=letters_in(formula) - holes.keys())
    return OwnNotion(phrase, Entry(Class.NOUN if found["article"] else Class.ADJECTIVE, quality=quality))
