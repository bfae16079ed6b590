"""What a description says of its symbols ("a positive integer", "has mean m"), put into the notation of givens."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from proofcheck.reading.prose.clauses.grammar import Clause
from proofcheck.reading.prose.words.lexicon import Class, Entry
from proofcheck.reading.prose.words.own_notions import letters_in
from proofcheck.reading.prose.words.tokens import RANGES, Token
from proofcheck.reading.source.rows import setting_of

_QUALITIES = (Class.ADJECTIVE, Class.NOUN, Class.POSSESSED, Class.DESCRIPTION)
_NOUNS = (Class.NOUN, Class.LABEL, Class.QUANTITY)
_ENDS_THE_HEAD = (Class.PREPOSITION, Class.OF, Class.CIRCUMSTANCE, Class.HAS, Class.BY, Class.IS, Class.ARE)
_FOREIGN = (Class.OTHER_OBJECTS, Class.OTHER_ARITHMETIC)
_WIDER_SORTS = ("random", "vector", "matrix", "symmetric matrix", "function", "event")
"""To take a symbol for one of these proves no more than to take it for a number."""
_CALLED = re.compile(r"T[ECA][at][LZ]f")
"""As "$q$ be the values of ..." starts."""
_INTRODUCED = re.compile(f"{Class.INDEFINITE}{Class.ADJECTIVE}*{Class.LABEL}?{Class.NOUN}{Class.TERM}\\Z")
_OF_SOMETHING = re.compile(r"(?:[fP][at]*[QUoSLZ]*[SLZUx]T?)+")
"""As "of the latent variable $z$" is. It tells where the subject lives, and takes nothing back."""
_OF_A_QUANTITY = re.compile(f"{Class.ADJECTIVE}{Class.QUANTITY}+{Class.NOUN}")
"""In "a positive mean random variable" it is the mean that is positive."""
_HOLE = re.compile(r"(?<![A-Za-z])\{(\w+)\}")


@dataclass(frozen=True)
class Description:
    subjects: tuple[str, ...]
    sure: tuple[str, ...] = ()
    possible: tuple[str, ...] = ()
    """Givens that words which were not read may limit or undo."""
    whole: bool = True
    """The givens hold all that the words say."""
    has_a_sort: bool = True
    """The words tell what kind of thing the subjects are, if not all that is known of them."""
    labelled: bool = False
    """The subjects are called something, such as a width, which may be positive without a word being said."""
    has_parts: bool = False
    """The subjects are functions or sets, which "its fixed point" may later speak of."""
    collects: bool = False
    """A "with" after it may say what is collected or counted, as in "the set of all $x$ with ..."."""


def describe(clause: Clause, earlier: Sequence[str]) -> Description:
    """`earlier` are the functions and sets that the sentence has described."""
    tokens = [_with_object(token, earlier) for token in (*clause.modifiers, *clause.predicate)]
    clause = replace(clause, modifiers=tokens[: len(clause.modifiers)], predicate=tokens[len(clause.modifiers) :])
    kinds = {token.kind for token in clause.predicate}
    return replace(
        _described(clause),
        has_parts=any(token.entry.quality and token.entry.quality.notion for token in tokens),
        collects=bool(clause.predicate)
        and (clause.predicate[0].kind is not Class.INDEFINITE or not kinds.isdisjoint((Class.TERM, Class.NEGATION))),
    )


def _with_object(token: Token, earlier: Sequence[str]) -> Token:
    """ "A minimiser" is one of the sentence's only function. If it has none or several, the word is not known."""
    notion = token.entry.quality.notion if token.entry.quality else None
    missing = [name for name in _HOLE.findall(notion or "") if name not in token.holes]
    if not missing:
        return token
    return (
        replace(token, holes={missing[0]: [earlier[0]]})
        if len(set(earlier)) == 1
        else replace(token, entry=Entry(Class.UNKNOWN))
    )


def _described(clause: Clause) -> Description:
    tokens = [*clause.modifiers, *clause.predicate]
    subjects = tuple(
        (setting_of(token.latex) or token.latex) if token.kind is Class.SETTING else token.latex
        for token in clause.subjects
    ) or tuple(tokens[0].holes.get("x") or tokens[0].holes["subject"])
    kinds = [token.kind for token in tokens]
    labelled = Class.LABEL in kinds or Class.QUANTITY in kinds
    restricted = any(token.entry.quality and token.entry.quality.restricting for token in tokens)
    # "The negative loss" is minus the loss.
    definite = labelled and Class.DEFINITE in [each.kind for each in clause.predicate[:2]] and Class.ADJECTIVE in kinds
    definite |= _OF_A_QUANTITY.search("".join(kinds)) is not None
    if (
        clause.read
        and Class.UNKNOWN not in kinds
        and not definite
        and (givens := _givens(subjects, tokens)) is not None
    ):
        whole = not restricted and {Class.QUANTITY, Class.PART}.isdisjoint(kinds)
        return Description(subjects, givens, whole=whole, labelled=labelled)
    head = [*clause.modifiers, *takewhile(lambda token: token.kind not in _ENDS_THE_HEAD, clause.predicate)]
    after = tokens[len(head) :]
    if any(token.kind is Class.NEGATION for token in head) or not head:
        return Description(subjects, whole=False, has_a_sort=False)
    said = _givens(subjects, [token for token in head if token.kind is not Class.POSSESSED]) or ()
    known = all(token.kind in (*_QUALITIES, *_NOUNS, Class.INDEFINITE, Class.DEFINITE, Class.TERM) for token in head)
    # "With its last row deleted" takes back what the head says.
    adds = (
        after and after[0].kind is Class.HAS and not {Class.UNKNOWN, Class.MANIPULATION} & {each.kind for each in after}
    )
    lives = _OF_SOMETHING.fullmatch("".join(token.kind for token in after)) and after[0].words in ("of", "on", "over")
    lives = lives and not any(token.holes for token in head)  # A minimiser over a set is none of the whole function.
    notion = head[-1].entry.quality is not None and head[-1].entry.quality.notion is not None
    if known and not definite and ((adds and notion) or ((adds or lives) and head[-1].kind is Class.NOUN)):
        return Description(subjects, said, whole=False, labelled=labelled)
    sorts = [token for token in head if token.entry.quality and token.entry.quality.sort in _WIDER_SORTS]
    measured = head[-1].kind is Class.QUANTITY and after and after[-1].words == "set"  # "The diameter of a set"
    foreign = any(token.kind in _FOREIGN for token in (tokens[:-1] if measured else tokens))
    named = any(token.kind is Class.NOUN for token in sorts) or head[-1].kind in (Class.LABEL, Class.QUANTITY)
    sure = _givens(subjects, [token for token in sorts if token.kind is Class.NOUN]) or ()
    possible = tuple(given for given in said if given not in sure)
    # A kernel or a policy is no number, and the notion that says so was not read.
    has_a_sort = not foreign and (named or (known and head[-1].kind in _NOUNS and not notion))
    return Description(subjects, sure, possible, whole=False, has_a_sort=has_a_sort, labelled=labelled)


def names_a_wider_sort(clause: Clause) -> bool:
    return any(token.entry.quality and token.entry.quality.sort.endswith("matrix") for token in clause.tokens)


def untyped_in(clause: Clause) -> list[str]:
    """The symbols that no known noun names, and that count nothing, as the $T$ of "$T$ rounds" does."""
    tokens, found = clause.tokens, []
    for at, token in enumerate(tokens):
        named = at > 0 and tokens[at - 1].kind in _NOUNS
        counts = any(each.kind is Class.LABEL and each.entry.plural for each in tokens[at + 1 : at + 2])
        found += [token.latex] if token.kind is Class.TERM and not (named or counts) else []
    return found[bool(_CALLED.match(clause.kinds)) :]


def introduced_in(clause: Clause) -> tuple[str, ...]:
    """What "... has a stochastic matrix $P$" says of the symbol with which it ends."""
    found = _INTRODUCED.search(clause.kinds)
    return (_givens([clause.tokens[-1].latex], clause.tokens[found.start() : -1]) or ()) if found else ()


def sorts_named(clause: Clause) -> Iterator[str]:
    """ "The random variable $X$" says what X is, in whatever clause it stands."""
    for noun, symbol in zip(clause.tokens, clause.tokens[1:], strict=False):
        quality = noun.entry.quality
        if noun.kind is Class.NOUN and symbol.kind is Class.TERM and quality and quality.sort in _WIDER_SORTS:
            yield from _givens([symbol.latex], [noun]) or ()


def _givens(subjects: Sequence[str], tokens: Sequence[Token]) -> tuple[str, ...] | None:
    """None if a list of values does not pair off with the subjects, or a letter would be captured."""
    qualities = [(token.entry.quality, token.holes) for token in tokens if token.entry.quality]
    listed, members = ", ".join(subjects), [member for subject in subjects for member in _members(subject)]
    sorts = " ".join(dict.fromkeys(quality.sort for quality, _ in qualities if quality.sort))
    givens = [rf"{listed} \text{{ are {sorts}}}"] if sorts else []
    for quality, holes in qualities:
        said_of = " ".join((*subjects, *(value for each in holes.values() for value in each)))
        if quality.reserved and not quality.reserved.isdisjoint(letters_in(said_of)):
            return None
        givens += holes.get(RANGES, ())
        values = {name: ", ".join(each) for name, each in holes.items()} | {"all": listed}
        if re.search("[-+]", values.get("family", "")):
            values["family"] = f"({values['family']})"
        paired = [member for value in holes.get("list", ()) for member in _members(value)]
        for template in (*quality.means, *([_as_given(quality.notion)] if quality.notion else [])):
            if "{x}" not in template:
                givens.append(_filled(template, values))
            elif "{a}" in template and "a" not in values:
                if len(paired) != len(members):
                    return None
                givens += [_filled(template, values | {"x": x, "a": a}) for x, a in zip(members, paired, strict=True)]
            else:
                givens += [_filled(template, values | {"x": member}) for member in members]
    return tuple(dict.fromkeys(givens))


def _as_given(notion: str) -> str:
    words = _HOLE.sub(r"} {\1} \\text{", notion)
    return rf"{{x}} \text{{ is {words}}}".removesuffix(r" \text{}")


def _filled(template: str, values: dict[str, str]) -> str:
    return _HOLE.sub(lambda hole: values.get(hole[1], hole[0]), template)


def _members(subject: str) -> list[str]:
    """`a, b` is two symbols, and `x_1, \\ldots, x_n` is every entry of one family."""
    if family := re.fullmatch(r"\s*(.+?)_(?:\d|\{(\w+,)?\s*\d\})\s*,.*(?:dots|…).*", subject, re.DOTALL):
        index = "j" if "i" in re.sub(r"\\\w+", "", subject.replace(family[1], "")) else "i"
        return [f"{family[1]}_{{{family[2] or ''}{index}}}"]
    if sequence := re.fullmatch(r"(?:\(|\\\{)\s*([^,]+_\w|[^,]+_\{\w\})\s*(?:\)|\\\})(?:[_^].*)?", subject):
        return [sequence[1]]
    return [subject] if re.search(r"[({][^)}]*,", subject) else [name.strip() for name in subject.split(",")]
