"""The other ways to say "let $x$ be ...", and the formula that may stand after the "be"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from proofcheck.reading.prose.words.lexicon import Class, Cue, Entry, Quality
from proofcheck.reading.prose.words.tokens import DISTRIBUTION, Token
from proofcheck.reading.source.rows import is_a_list

_COPULAS = (Class.IS, Class.BE)
_ENDS_A_CLAUSE = (Class.COMMA, Class.AND, Class.SEMICOLON)
_TUPLE = re.compile(r"\s*(\\?[A-Za-z]+)\s*=\s*\(\s*\1_\{?1\}?\s*,\s*\\[lc]?dots\s*,\s*\1_\{?(\w)\}?\s*\)\s*")
_BRACKETED = re.compile(r"\([^()]*\)|\{[^{}]*\}")
_ARITHMETIC = re.compile(r"[-+/]|\\(?:[dt]?frac|sum|prod|sqrt)(?![A-Za-z])")
_NO_VALUE = re.compile(r"\\(?:times|\{|cup|cap|infty|pm|[lc]?dots|mathcal)|(?<![A-Za-z\\])[Oo]\(|\A[-+]\Z|\A[\[(].*,")
"""A size, a set, an order of growth or a list."""
_VERBS = ((Cue.LET, "denote"), (Cue.LET, "equal"), (Cue.DEFINE, "as"))
"""The cue before a name, and the word after it that then stands for "be"."""
_FOLLOWS = ("has", "have", "having", "follow", "follows", "following")
_PARITIES, _COUNTS = ("even", "odd"), tuple("ijkmnN")
"""Said of another letter, they may be properties of a function."""
_EQUAL = Entry(Class.ADJECTIVE, quality=Quality(means=("{x} = {a}",)))


def with_namings(sentence: Sequence[Token]) -> list[Token]:
    tokens = [_in_a_naming(sentence, at) or token for at, token in enumerate(sentence)]
    values = [(start, at) for at in range(len(tokens)) if (start := _start_of_a_value(tokens, at))]
    for start, at in reversed(values):
        tokens[start : at + 1] = [Token(_EQUAL, tokens[start].start, tokens[at].end, holes={"a": [tokens[at].latex]})]
    return tokens


def _in_a_naming(sentence: Sequence[Token], at: int) -> Token | None:
    """With "write ... for", "let ... denote", "define ... as", "denote ... by", or the entries of a vector listed."""
    token, later = sentence[at], sentence[at + 1 : at + 4]
    cues = [each.entry.cue for each in sentence[:at]]
    notion = any(each.entry.quality and each.entry.quality.notion for each in later)
    if token.words == "for" and cues[-2:-1] == [Cue.SET] and sentence[at - 1].kind is Class.TERM and notion:
        return replace(token, entry=Entry(Class.BE))
    if at > 1 and (cues[-2], token.words) in _VERBS and _is_a_name(sentence[at - 1]):
        return replace(token, entry=Entry(Class.BE))
    if token.words in _FOLLOWS and len(later) > 1 and DISTRIBUTION in later[1].holes:
        return replace(token, entry=Entry(Class.BE if sentence[at - 1].kind is Class.TERM else Class.IDLE))
    if token.words in _PARITIES and at > 1 and sentence[at - 1].kind in _COPULAS and sentence[at - 2].latex in _COUNTS:
        return replace(token, entry=Entry(Class.NOUN, quality=Quality(sort=token.words))) if not later else None
    denoted = cues[-3:-2] == [Cue.DEFINE] and sentence[at - 1].kind is Class.NOUN
    if token.words == "by" and denoted and later and later[0].kind in (Class.TERM, Class.SETTING):
        return replace(token, entry=Entry(Class.IDLE))
    listed = _TUPLE.fullmatch(token.latex) if token.maths and notion and later[0].kind in _COPULAS else None
    if token.maths and listed:
        text = token.maths.text.reworded(rf"{listed[1]} \in \mathbb{{R}}^{listed[2]}")
        return replace(token, entry=Entry(Class.SETTING), maths=replace(token.maths, text=text))
    return None


def _start_of_a_value(tokens: Sequence[Token], at: int) -> int | None:
    """Where the words start that give a name the value at this place: "be [equal to] [the error] $y - x$"."""
    ends = at + 1 == len(tokens) or tokens[at + 1].kind in _ENDS_A_CLAUSE
    if not (ends and _is_a_value(tokens[at])):
        return None
    start = at
    two = [each.words for each in tokens[max(at - 2, 0) : at]]
    named = two[:1] == ["the"] and (tokens[at - 1].kind in (Class.LABEL, Class.PART) or two[1:] == ["difference"])
    start -= 2 if named or two == ["equal", "to"] else 0
    if start < 3 or tokens[start - 1].kind not in _COPULAS or not _is_a_name(tokens[start - 2]):
        return None
    return start if tokens[start - 3].entry.cue in (Cue.LET, Cue.DEFINE, Cue.WHERE) else None


def _is_a_name(token: Token) -> bool:
    return token.kind is Class.TERM and is_a_list(token.latex) and "," not in _BRACKETED.sub("", token.latex)


def _is_a_value(token: Token) -> bool:
    """One with no arithmetic outside its brackets may name a kind, as $N(0, 1)$ does."""
    outside = _BRACKETED.sub("", token.latex)
    return token.kind is Class.TERM and bool(_ARITHMETIC.search(outside)) and not _NO_VALUE.search(token.latex)
