"""Words that change what ordinary notation means, such as "logarithms are to base 2". They hold for the whole text."""

import re
from itertools import islice

from proofcheck.reading.formula.symbols.redefined import Usage

_BRACKETS = {"|": "|", r"\lvert": "|", r"\vert": "|", "[": "[", r"\{": r"\{", r"\lbrace": r"\{", r"\lfloor": r"\lfloor"}
_AROUND_A_LETTER = (
    rf"(?:\\left)?(?P<opener>{'|'.join(map(re.escape, _BRACKETS))})(?:\\,| )*(?P<letter>[a-zA-Z]|\\[a-z]+)(?:\\,| )*"
    r"(?:\\right)?(?:[|\]]|\\(?:r?vert|\}|rbrace|rfloor))"
)
_NAMED_BRACKETS = re.compile(
    rf"(?:\$|\\\() ?{_AROUND_A_LETTER} ?(?:(?P<sign>:?=|\\coloneqq)(?P<value>[^$]{{1,80}})"
    r"|(?:\$|\\\))\s+(?P<verb>for|to \w+|denotes?|stands? for|means?|is|be)\s"
    r"(?=(?P<words>[^.$]{0,60}(?:\$[^$]{1,60})?)))"
)
_INTRODUCES = re.compile(
    r"\b(?:writ(?:e|ing)|defin(?:e|ing)|denote by|let|put|set|use|where|here)[\s,]+\Z", re.IGNORECASE
)
_USUAL_MEANING = re.compile(
    r"absolute|modulus|magnitude|determinant|cardinality|size|number of|length|norm|floor|(?:greatest|largest) integer"
    r"|\\(?:det|sqrt|begin|max\W+(?:left\W+)?(\w+), ?-\1)"
)
_LOG_BASE = re.compile(
    r"log(?:arithm)?s\s+(?:here\s+)?(?:are|will be)\s+(?:taken\s+)?"
    r"(?:(?:to|in|with)\s+)?(?:the\s+)?base[- ~$]*(2|10)\b"
    r"|log\$ (?:means|denotes|stands for) \$\\log_\{?(2|10)\b"
)
_NORM = re.compile(
    r"(?:[Nn]orms\s+(?:here\s+)?(?:are|will be)|\\cdot ?\\(?:\||r?Vert) ?\$\s+(?:is|denotes|means|stands for))"
    r"\s+(?:the\s+)?(?:(?P<sup>sup(?:remum)?|max(?:imum)?|infinity|\$(?:\\ell_\{?)?\\infty\}?\$)"
    r"|Euclidean|\$?(?:\\ell_\{?)?(?P<p>[12])\}?\$?)"
    r"(?:[- ]norms?\b|(?<=Euclidean))"
)
_GENERIC = re.compile(
    r"from\s+(?:one\s+)?(?:line|place|occurrence)\s+to\s|generic\s+(?:\w+\s+)?constant|(?:each|every)\s+(?:occurrence"
    r"|appearance)|not\s+(?:necessarily|always)\s+the\s+same"
)
_COMPLEX = re.compile(r"[Cc]omplex\s+(?:number|plane|conjugate)|[Ii]maginary|\\mathbb\s?\{?C|\bi\^\{?2\}? ?= ?-1")
_ZERO_AND_NATURALS = re.compile(
    r"(?:[Nn]atural(?:\s+number)?s|(?<!in )\\mathbb\s?\{?N\b)(?:[^.$]|\$(?=[\s0])){0,60}?"
    r"(?:\bzero\b|(?<![_^{\d])0|\\\{0)"
    r"|(?:\b[Zz]ero\b|\b0\$)[^.$]{0,40}\bnatural\b|\b0\s?\\in\s?\\mathbb\s?\{?N\b"
)
"""Whatever such words say, they may settle where the natural numbers start. Finding them only weakens a verdict."""
_CONGRUENCE = re.compile(r"mod(?:ulo)?\b|[Cc]ongruen")
_MOST_GENERIC = 20
"""Sentences that declare generic constants. A text needs one."""
_CONSTANT_LETTER = r"(?<![\w\\])(?:[cCKM]|\\kappa)(?![A-Za-z])"
_NAMES = re.compile(r"(?:\$|\\\()([^$]{1,40}?)(?:\$|\\\))")


def usage_in(text: str) -> Usage:
    brackets = {(_BRACKETS[found["opener"]], "") for found in _NAMED_BRACKETS.finditer(text) if _redefines(found)}
    bases = {int(found[1] or found[2]) for found in _LOG_BASE.finditer(text)}
    only = len(bases) == 1 and not re.search(r"natural log|base[- ~$]*e\b|\bnats\b", text)
    base = bases.pop() if only else None
    arithmetic = bool(_COMPLEX.search(text)), bool(_CONGRUENCE.search(text))
    norms = {r"\infty" if found["sup"] else found["p"] or "2" for found in _NORM.finditer(text)}
    norm = norms.pop() if len(norms) == 1 else None
    zero = bool(_ZERO_AND_NATURALS.search(text))
    return Usage(frozenset(brackets), base, _generic_constants(text), *arithmetic, norm=norm, zero_may_be_natural=zero)


def _generic_constants(text: str) -> frozenset[str]:
    sentences = (_around(text.replace("\n", " "), found) for found in islice(_GENERIC.finditer(text), _MOST_GENERIC))
    named = (names for sentence in sentences if "constant" in sentence for names in _NAMES.findall(sentence))
    return frozenset(letter for names in named for letter in re.findall(_CONSTANT_LETTER, names))


def _redefines(found: re.Match[str]) -> bool:
    """As "write $|x|$ for the positive part" does, and neither "let $|x| = 1$" nor "$|x|$ is the modulus"."""
    meaning = found["value"] or found["words"]
    introduced = _INTRODUCES.search(found.string[max(found.start() - 20, 0) : found.start()])
    if _USUAL_MEANING.search(meaning) and found["opener"] not in ("[", r"\{"):
        return False
    if found["value"]:
        of_its_letter = re.search(rf"(?<![a-zA-Z\\]){re.escape(found['letter'])}(?![a-zA-Z])", meaning)
        declared = introduced is not None and introduced[0].lower().startswith(("writ", "defin"))
        return bool(of_its_letter) and (declared or found["sign"] != "=")
    if found["verb"] in ("is", "be"):
        return bool(introduced) and meaning.startswith("the ")
    listed = found["verb"] == "for" and found.string.endswith("and ", 0, found.start())
    return bool(introduced) or listed or found["verb"].startswith(("denote", "stand", "mean"))


def _around(text: str, found: re.Match[str]) -> str:
    """The rest of the sentence, as far as it stands on the same line."""
    before, after = text[max(found.start() - 200, 0) : found.start()], text[found.end() : found.end() + 200]
    return (re.split(r"\. |\n", before)[-1] + found[0] + re.split(r"\.\s|\n", after)[0]).strip()
