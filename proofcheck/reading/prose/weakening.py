"""Lower-case words that keep a relation from being supposed as it stands. A proof that used it could be wrong."""

import re

from proofcheck.reading.prose.descriptions import PROPERTY
from proofcheck.reading.source.markup import SLOT

OR = re.compile(r"[\s,]*\bor(?: else| that| if)?\s*\Z")
SOME_OF = re.compile(r"\b(?:one|two|some|most|none|neither|either|not (?:all|both)) of (?:the )?(?:\w+ )?\Z")
"""Before a list of symbols: what follows is said of only some of them."""
ONE_OF_A_LIST = re.compile(r"\b(?:one|some|any|none|either) of (?:the|these)\b", re.IGNORECASE)
COLLECTS = re.compile(r"\b(?:set|number|count|fraction|proportion|sum|collection|family|class) of\b")
"""A later "with" or "such that" says what is collected."""
FOR_THE_MOMENT = re.compile(
    r"\b(?:first|to (?:begin|start)|for (?:now|the moment|the time being|simplicity)|temporarily|special case)\b",
    re.IGNORECASE,
)
"""In the words before a hypothesis, which then lapses when the text turns to the general case."""
IN_GENERAL = re.compile(r"\b(?:in general|general case|generally)\b", re.IGNORECASE)
FOR_ALL = re.compile(r"\bfor (?:all|every|each|any|arbitrary|general)\b", re.IGNORECASE)

_BEFORE = re.compile(
    r"(?:\b(?:not|never|no longer|cannot|could|might|without|instead of|rather than)|n['’]t)"
    r"(?: (?:necessarily|always|true|the case|(?:assum|suppos|requir)(?:e|ing)|need|have|know|that))* *\Z"
    r"|\b(?:whether|unless|even (?:if|when)|typically|usually|often|sometimes|possibly|perhaps|neither|nor"
    r"|resp\.|respectively) *\Z"
)
_AN_EXAMPLE = re.compile(r"\b(?:for (?:example|instance)|e\.g\.|such as)[, ]*\Z")
_AFTER = re.compile(
    r"[\s,]*(?:holds )?(?:fails|is false|does not hold|eventually|asymptotically|approximately|on average|w\.h\.p"
    r"|infinitely often|unless|except|iff|if and only if|otherwise|\((?:resp|or)\b|implies\b"
    r"|in (?:expectation|probability|distribution)|with (?:\w+ )?probability(?! (?:one|1)\b)"
    rf"|(?:only )?(?:if|when|whenever) (?:[a-z]|{SLOT} (?:is|are|ha(?:s|ve))\b))"
)
_SOME_PLACES = re.compile(
    r"\s*(?:holds )?(?:on|off|near|from|after|before|until|outside|inside|away|beyond|along|over|up to|only|at(?! all)"
    r"|in(?! (?:this|what|the (?:following|sequel|proof)|addition|general|turn|order|which|each|every|all)\b))\b"
    r"(?! (?:now|here) on)"
)
_QUANTIFIER = re.compile(r"[\s,]*for ([^,;:.]*?)(?=\band\b|\bthen\b|\bwhere\b|\bwith\b|\bwe\b|[,;:.]|\Z)")
_NOT_ALL = re.compile(r"\b(?:but|except|large|small|big|most|many|almost|certain|enough)\b")
_GENERAL = re.compile(r"_\{?[a-z]|[a-zA-Z]\([a-z\\]|^\s*[A-Z]")


def before(gap: str, *, after_another: bool) -> bool:
    """`gap` leads up to the relation. An example weakens it only if it follows another hypothesis."""
    return bool(_BEFORE.search(gap) or (after_another and _AN_EXAMPLE.search(gap)))


def after(latex: str, words: str, start: int) -> bool:
    """The words from `start` follow the relation. One about every entry or outcome can also be limited to some."""
    if _AFTER.match(words, start):
        return True
    if not _GENERAL.search(latex):
        return False
    which = _QUANTIFIER.match(words, start)
    return bool(
        _SOME_PLACES.match(words, start) or (which and (_NOT_ALL.search(which[1]) or PROPERTY.search(which[1])))
    )
