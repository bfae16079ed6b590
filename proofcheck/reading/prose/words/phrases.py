"""Phrases whose class or meaning depends on their neighbours, settled before a sentence is cut into clauses."""

import re
from collections.abc import Sequence
from dataclasses import replace

from proofcheck.reading.prose.words.lexicon import Class, Cue, Entry, Mark, Quality
from proofcheck.reading.prose.words.masses import with_masses
from proofcheck.reading.prose.words.namings import with_namings
from proofcheck.reading.prose.words.tokens import Token

_DOMAIN = re.compile(
    f"(?<={Class.NOUN}){Class.PREPOSITION}(?:[{Class.INDEFINITE}{Class.DEFINITE}]{Class.ADJECTIVE}{Class.LABEL}?"
    f"[{Class.OTHER_OBJECTS}{Class.UNKNOWN}](?:{Class.OF}{Class.LABEL})?|{Class.DEFINITE}?{Class.LABEL}){Class.TERM}?"
)
_INSERTION = re.compile(
    f"(?<={Class.TERM})(,[{Class.HAS}{Class.CUE}]?{Class.SETTING}),[{Class.BE}{Class.ARE}{Class.IS}][^,;:{Class.CUE}]+"
)
_INTERVAL = re.compile(r"[\[(][^,]+,[^,]+[\])]")
_OF_ONE_LETTER = re.compile(r"\\?[A-Za-z]+\((\\?[A-Za-z]+)\)\s*:?=")
_FIRST_NUMBERS = re.compile(r"\\\{\s*1\s*,\s*\\[lc]?dots\s*,\s*([A-Za-z])\s*\\\}")
_SQUARE = re.compile(r"\^\{\s*(\w)\s*\\times\s*\1\s*\}")
_COLLECTIONS = ("space", "alphabet")
_DETERMINERS = (Class.INDEFINITE, Class.DEFINITE)
_NOUNS = (Class.ORDINAL, Class.PART, Class.QUANTITY, Class.LABEL, Class.NOUN, Class.RULE)
_NUMBERING = ("first", "second", "third", "last")
_RELATIONS = (Class.RELATION, Class.SETTING)


def settled(sentence: Sequence[Token]) -> list[Token]:
    tokens = [_by_its_neighbours(sentence, at) for at in range(len(sentence))]
    tokens = with_masses(with_namings(tokens))
    return _with_chances(_without_domains(_without_disclaimers(_with_insertions_last(tokens))))


def _by_its_neighbours(sentence: Sequence[Token], at: int) -> Token:
    token = sentence[at]
    before, after = (sentence[n].kind if 0 <= n < len(sentence) else None for n in (at - 1, at + 1))
    if token.kind is Class.ORDINAL and token.words in _NUMBERING and before not in _DETERMINERS and after not in _NOUNS:
        # "First let ..." starts with a special case.
        return replace(
            token, entry=Entry(Class.MARK, mark=Mark.PROVISIONAL) if token.words == "first" else Entry(Class.IDLE)
        )
    if token.kind is Class.TERM and before in _DETERMINERS and token.hyphenated:
        return replace(token, entry=Entry(Class.UNKNOWN))
    if token.words == "longer" and (at == 0 or sentence[at - 1].words not in ("no", "any")):
        return replace(token, entry=Entry(Class.UNKNOWN))
    if token.words == "set" and token.entry.cue and before in (*_DETERMINERS, Class.ADJECTIVE):
        return replace(token, entry=Entry(Class.OTHER_OBJECTS))
    if (
        token.words == "that"
        and token.entry.cue is Cue.THAT_IS
        and before is not Class.COMMA
        and after is Class.ADJECTIVE
    ):
        return replace(token, entry=Entry(Class.AND))
    if token.words == "there" and token.entry.cue is Cue.SOME and before in _NOUNS and after is Class.RELATION:
        return replace(token, entry=Entry(Class.IS))
    if token.words == "there" and token.entry.cue is Cue.SOME and at == 0 and _counts(sentence[1:5]):
        return replace(token, entry=Entry(Class.CUE, Cue.LET))  # It sets the scene, and claims nothing.
    if token.words == "symmetric" and token.kind is Class.UNKNOWN and any(map(_shows_a_matrix, sentence)):
        return replace(token, entry=Entry(Class.ADJECTIVE, quality=Quality(sort="symmetric matrix")))
    return _in_a_domain(sentence, at) or token


def _counts(tokens: Sequence[Token]) -> bool:
    """As "$k$ arms, with" does."""
    counted = len(tokens) > 2 and tokens[0].maths is not None and tokens[1].kind is Class.LABEL
    return counted and any(each.words == "with" for each in tokens[2:])


def _shows_a_matrix(token: Token) -> bool:
    quality = token.entry.quality
    return _SQUARE.search(token.latex) is not None or bool(quality and "definite" in (quality.notion or ""))


def _in_a_domain(sentence: Sequence[Token], at: int) -> Token | None:
    """In "let $f(x) = x^2$ on $[0, 1]$" the last words are "for $x \\in [0, 1]$"."""
    token = sentence[at]
    first = at - 1 if token.words == "on" else at - 2
    three = sentence[first : first + 3] if first >= 0 else ()
    if len(three) < 3 or three[1].words != "on" or not _INTERVAL.fullmatch(three[2].latex):
        return None
    if three[0].kind is not Class.RELATION or not (argument := _OF_ONE_LETTER.match(three[0].latex)):
        return None
    if token.maths is None:
        return replace(token, entry=Entry(Class.CUE, Cue.FOR))
    text = token.maths.text[:1].reworded(rf"{argument[1]} \in ") + token.maths.text
    return replace(token, entry=Entry(Class.SETTING), maths=replace(token.maths, text=text))


def _with_insertions_last(tokens: list[Token]) -> list[Token]:
    """In "let $x_1, \\ldots, x_n$, with $n \\ge 2$, be positive" the range is read after the clause around it."""
    found = _INSERTION.search("".join(token.kind for token in tokens))
    if found is None or any(token.entry.cue not in (None, Cue.WHERE) for token in tokens[slice(*found.span(1))]):
        return tokens
    (start, end), stop = found.span(1), found.end()
    return [*tokens[:start], *tokens[end + 1 : stop], *tokens[start:end], *tokens[stop:]]


def _without_disclaimers(tokens: list[Token]) -> list[Token]:
    """ "Not necessarily independent" supposes nothing. But the library takes a definite matrix to be symmetric."""
    for at in reversed(range(len(tokens) - 2)):
        first, second, quality = tokens[at : at + 3] if at + 3 <= len(tokens) else [tokens[-1]] * 3
        disclaims = (first.words, second.words, quality.kind) == ("not", "necessarily", Class.ADJECTIVE)
        if disclaims and not (quality.words == "symmetric" and any(each.words == "positive" for each in tokens[:at])):
            del tokens[at - (at > 0 and tokens[at - 1].kind is Class.COMMA) : at + 3]
    return tokens


def _without_domains(tokens: list[Token]) -> list[Token]:
    """In "a policy over a finite set of actions" the last words say only what every index is taken to run over."""
    for at in reversed(range(len(tokens) - 2)):
        noun, on, numbers = tokens[at : at + 3] if at + 3 <= len(tokens) else [tokens[-1]] * 3
        masses = noun.entry.quality and "probability" in (noun.entry.quality.notion or "")
        if masses and on.words == "on" and (size := _FIRST_NUMBERS.fullmatch(numbers.latex)):
            sized = Entry(Class.ADJECTIVE, quality=Quality((rf"{{all}} \in \mathbb{{R}}^{size[1]}",)))
            tokens[at + 1 : at + 3] = [Token(sized, on.start, numbers.end)]
    kinds = "".join(token.kind for token in tokens)
    for found in reversed(list(_DOMAIN.finditer(kinds))):
        start, end = found.span()
        first, phrase = tokens[start], tokens[start + 1 : end]
        plain = all(each.words in _COLLECTIONS for each in phrase if each.kind is Class.UNKNOWN)
        finite = any(each.words == "finite" for each in phrase) or any(each.entry.plural for each in phrase[:2])
        if first.words in ("on", "over") and plain and finite:
            tokens[start:end] = [Token(Entry(Class.ADJECTIVE, quality=Quality()), first.start, tokens[end - 1].end)]
    return tokens


def _with_chances(tokens: list[Token]) -> list[Token]:
    """ "With probability at least p" goes to the one relation beside it. A quantifier could stand inside or outside."""
    quantified = any(token.entry.cue in (Cue.ALL, Cue.FOR, Cue.SOME) for token in tokens[_first_chance(tokens) :])
    for at, token in enumerate(tokens):
        if token.kind is Class.CHANCE:
            event = None if quantified else _event_of(tokens, at)
            tokens[at] = replace(token, entry=Entry(Class.UNKNOWN if event is None else Class.IDLE))
            if event is not None:
                tokens[event] = replace(tokens[event], entry=Entry(Class.RELATION), chance=token)
    return tokens


def _first_chance(tokens: Sequence[Token]) -> int:
    return next((at for at, token in enumerate(tokens) if token.kind is Class.CHANCE), 0)


def _event_of(tokens: Sequence[Token], at: int) -> int | None:
    def is_filler(token: Token) -> bool:
        return token.kind in (Class.COMMA, Class.COLON, Class.IDLE) or token.entry.cue is Cue.STATE

    before = [n for n in range(at) if tokens[n].kind is not Class.IDLE]
    if before and tokens[before[-1]].kind in _RELATIONS:
        listed = len(before) > 2 and tokens[before[-2]].kind is Class.AND and tokens[before[-3]].kind in _RELATIONS
        return None if listed and tokens[before[-3]].chance is None else before[-1]
    after = [n for n in range(at + 1, len(tokens)) if not is_filler(tokens[n])]
    alone = after and (len(after) == 1 or tokens[after[1]].entry.cue is Cue.WHERE)
    return after[0] if alone and tokens[after[0]].kind in _RELATIONS else None
