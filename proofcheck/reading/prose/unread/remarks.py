"""What words that were not read may do to the text around them: to its symbols, hypotheses and conventions."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise, takewhile

from proofcheck.reading.prose.clauses.descriptions import names_a_wider_sort, untyped_in
from proofcheck.reading.prose.clauses.grammar import Clause
from proofcheck.reading.prose.items import Convention, Note, Reach
from proofcheck.reading.prose.unread.hedges import PLACING, is_hedged, replaces_a_symbol
from proofcheck.reading.prose.words.lexicon import Class, Cue, listed_words, notations
from proofcheck.reading.prose.words.tokens import Token
from proofcheck.reading.source.markup import SLOT
from proofcheck.reading.source.rows import setting_of

_OPENS_A_STATEMENT = (Class.DEFINITE, Class.INDEFINITE, Class.MANIPULATION, Class.BY, Class.RULE, Class.QUANTITY)
_ANOTHER = re.compile(
    f"{Class.ORDINAL}[{Class.LABEL}{Class.NOUN}{Class.UNKNOWN}{Class.TERM}]|{Class.ADJECTIVE}[{Class.LABEL}{Class.TERM}]"
    rf"|\A[{Class.CIRCUMSTANCE}{Class.PREPOSITION}].*{Class.UNKNOWN}"
)
"""As "the other root", "negative values" and "outside the interval" are."""
_REASON = re.compile(f"{Class.RULE}(?:{Class.OF}{Class.DEFINITE})?{Class.ABOUT_HYPOTHESES}")
_INSTEAD = re.compile(
    f"{Class.MANIPULATION}[^{Class.ABOUT_HYPOTHESES}{Class.QUANTITY}{Class.LABEL}]*{Class.ABOUT_HYPOTHESES}"
)
"""As "expand around $x$ instead" is. It changes the calculation, and not the setting."""
_ALGEBRAIC = re.compile(f"[^{Class.LABEL}]*[{Class.PART}{Class.RULE}{Class.QUANTITY}]")
"""A clause that comes to a part of a formula, or to a rule, before it names any symbol's role."""
_APART = re.compile(f"{Class.DEFINITE}{Class.UNKNOWN}[{Class.IS}{Class.ARE}]{Class.UNKNOWN}")
"""As "the convergence is quadratic" is. It has no word that the lexicon knows for a symbol or a range."""
_NOUNS = (Class.PART, Class.QUANTITY, Class.LABEL)
_ONE_OBJECT = re.compile(
    f"(?<![{Class.PREPOSITION}{Class.CIRCUMSTANCE}{Class.IS}]){Class.DEFINITE}[{Class.QUANTITY}{Class.LABEL}]?{Class.OTHER_OBJECTS}"
    f"(?![{Class.OF}{Class.NOUN}{Class.LABEL}{Class.UNKNOWN}])"
)
_NORM_OF = re.compile(f"{Class.DEFINITE}{Class.MANIPULATION}?{Class.QUANTITY}{Class.OF}{Class.DEFINITE}")
_DISCLAIMER = re.compile(f"[^{Class.TERM}{Class.ABOUT_HYPOTHESES}]+{Class.NEGATION}{Class.BE}{Class.ADJECTIVE}")
_RANGING = (Class.NUMBER, Class.NEGATION, Class.ABOUT_HYPOTHESES, Class.OTHER_ARITHMETIC)
_THIS_FORMULA = re.compile(f"{Class.DEFINITE}[{Class.PART}{Class.QUANTITY}{Class.MANIPULATION}]")
_ANY_VALUE = ("any", "every", "all", "zero", "one")
_USES_A_CONVENTION = re.compile(
    f"{Class.DEFINITE}{Class.QUANTITY}{Class.UNKNOWN}{Class.ADVERB}?|{Class.MANIPULATION}{Class.PART}.*"
)
_BARE = {
    Convention.NORMS: re.compile(r"(?:\\left)?(?:\\\||\\l?Vert|\|\|)[^A-Za-z]*\\cdot(?:\\right|\\r?Vert|[^A-Za-z_])*"),
    Convention.LOGARITHMS: re.compile(r"\\log"),
}
_SIGN = re.compile(r"(e|E|\\mathbb\s?\{?[EP]\}?|\\Pr|\\cdot|[-+/])|(?:\\left)?(\||\[|\\langle) ?\\cdot.*")
_TWO_NORM = re.compile(r"(?:(?:\\ell|[lL])[_^])?\{?2\}?")
_OBJECT = re.compile(
    rf"(?:\A|{Class.PRONOUN}{Class.MODAL}?)[{Class.UNKNOWN}{Class.MANIPULATION}][^{Class.TERM}{Class.IS}{Class.ARE}]{{0,4}}{Class.TERM}"
)
_PREPOSITIONS = (Class.OF, Class.BY, Class.PREPOSITION, Class.CIRCUMSTANCE)


def signs_in(clause: Clause) -> tuple[str, ...]:
    """Patterns for the notation that it holds on its own, as "$E$ is ..." does, and so speaks of."""
    signs = (_SIGN.fullmatch(latex) for latex in formulas_in(clause))
    return tuple(rf"(?<![A-Za-z\\]){re.escape(sign[sign.lastindex or 0])}(?![A-Za-z])" for sign in signs if sign)


def formulas_in(clause: Clause) -> tuple[str, ...]:
    """Those that stand among its words."""
    return (*(token.latex for token in clause.tokens if token.maths and not token.maths.display), *_in_holes(clause))


def place_symbols(note: Note, clause: Clause, before: Clause | None, *, in_main_clause: bool) -> None:
    """Record what part each symbol may play in a clause. `before` is the clause that runs straight into it."""
    last = before.tokens[-1] if before and before.tokens else None
    if last and last.kind is Class.SETTING and clause.kinds.startswith((Class.IS, Class.ARE)):
        note.subjects, note.has_a_sort = (setting_of(last.latex) or last.latex,), True
    subject = before.tokens if before and before.kinds == Class.TERM else []
    alone = (each for each in (*subject, *clause.tokens) if each.kind is Class.TERM and not each.hyphenated)
    acted_on = _OBJECT.finditer(clause.kinds) if in_main_clause and Class.NEGATION not in clause.kinds else ()
    note.letters = tuple(each.latex for each in alone)
    note.objects = tuple(clause.tokens[found.end() - 1].latex for found in acted_on)
    note.complements = tuple(each.latex for first, each in pairwise(clause.tokens) if first.kind in _PREPOSITIONS)
    if replaces_a_symbol(clause):
        note.objects, note.complements = note.letters, ()
    constants = _constants(clause)
    note.untyped = tuple(each for each in (*untyped_in(clause), *_in_holes(clause)) if each not in constants)
    note.reach = Reach.HYPOTHESES if _may_withdraw(clause) else Reach.ITS_SYMBOLS
    note.notations += _notations_in(clause, in_general=not note.mentions)
    note.notations += signs_in(before) if before and subject else ()
    note.other_objects = names_a_wider_sort(clause) or _names_other_objects(clause.tokens)


def weigh(notes: Sequence[Note], clauses: Sequence[Clause], words: str, *, is_a_reason: bool) -> None:
    """Record in the notes on a sentence what it may do as a whole. It `is_a_reason` if the next one draws on it."""
    if notes:
        comments, argues = _only_comments(clauses, words), _goes_on_arguing(clauses, words)
        reach = _reach_of(clauses, words, is_a_reason=is_a_reason)
        disclaimed = _disclaimed(clauses, words)
        defined = _defined_words(clauses, words, in_a_definition=any(note.cue is Cue.DEFINE for note in notes))
        for note in notes:
            note.defines = defined
            note.disclaims, reach = disclaimed, min(reach, Reach.USED) if disclaimed else reach
            note.comments, note.argues, note.reach = comments, argues, max(note.reach, reach)


def _disclaimed(clauses: Sequence[Clause], words: str) -> str:
    quality = clauses[0].tokens[-1].entry.quality if len(clauses) == 1 and clauses[0].tokens else None
    if not (quality and _DISCLAIMER.fullmatch(clauses[0].kinds)) or _has("turns", words):
        return ""
    return clauses[0].tokens[-1].words if quality.notion or r"\text" in "".join(quality.means) else ""


def holds_a_bare_norm(clause: Clause) -> bool:
    return any(_BARE[Convention.NORMS].fullmatch(latex) for latex in formulas_in(clause))


def _defined_words(clauses: Sequence[Clause], words: str, *, in_a_definition: bool) -> frozenset[str]:
    """Those to which "we call a matrix stochastic if ..." may give a meaning of its own."""
    tokens = [token for clause in clauses for token in clause.tokens]
    named = list(takewhile(lambda clause: Cue.IF not in clause.cues and Cue.IFF not in clause.cues, clauses))
    of_a_kind = any(token.kind is Class.INDEFINITE for token in tokens[:1]) and not re.search(SLOT, words)
    tested = len(named) < len(clauses) and (in_a_definition or of_a_kind)
    if not (tested or _has("defining", words)):
        return frozenset()
    definable = (token for clause in named for token in clause.tokens if _may_be_a_notion(token))
    spelt = (re.findall("[a-z]{5,}", words[token.start : token.end].lower()) for token in definable)
    return frozenset(word for each in spelt for word in each).difference(listed_words("kinds"))


def _may_be_a_notion(token: Token) -> bool:
    quality = token.entry.quality
    return token.kind in (Class.ADJECTIVE, Class.UNKNOWN) or (quality is not None and quality.notion is not None)


def _only_comments(clauses: Sequence[Clause], words: str) -> bool:
    """Whether a sentence states a fact, gives a reason or is about some symbol, and does not turn to another case."""
    first = next((token for clause in clauses for token in clause.tokens), None)
    stated = first is not None and (
        first.kind in (*_OPENS_A_STATEMENT, Class.RELATION, Class.SETTING) or first.words.endswith("ing")
    )
    stated |= any(_ALGEBRAIC.match(clause.kinds) for clause in clauses[:1])
    stated |= any(Class.TERM in clause.kinds for clause in clauses)
    return stated and not _has("turns", words) and not _has("contrasts", words) and not any(map(_may_turn, clauses))


def _goes_on_arguing(clauses: Sequence[Clause], words: str) -> bool:
    turns = _has("turns", words) or _has("renaming", words) or any(map(_may_withdraw, clauses))
    return any(clause.relations for clause in clauses) and not turns


def _reach_of(clauses: Sequence[Clause], words: str, *, is_a_reason: bool) -> Reach:
    """A sentence of words alone may change the setting in any way, unless it asks or speaks of the algebra."""
    tokens = [token for clause in clauses for token in clause.tokens]
    if _has("renaming", words):
        return Reach.HYPOTHESES if re.search(SLOT, words) else Reach.DEFINITIONS
    if re.search(SLOT, words) or words.rstrip(" *_\n").endswith("?"):
        return Reach.ITS_SYMBOLS
    if len(tokens) < 2 or any(Cue.GOAL in clause.cues for clause in clauses):
        return Reach.ITS_SYMBOLS
    speaks = any(token.kind is Class.PRONOUN and token.words in ("we", "i", "us") for token in tokens)
    if _has("turns", words):
        return Reach.HYPOTHESES
    kinds = next(clause.kinds for clause in clauses if clause.tokens)
    algebraic = _ALGEBRAIC.match(kinds) and tokens[0].kind not in PLACING
    apart = len(clauses) == 1 and _APART.fullmatch(kinds) and not _has("referring", words)
    if (algebraic or apart) and not (speaks or _has("contrasts", words)):
        return Reach.ITS_SYMBOLS
    if (
        is_a_reason
        or Cue.HENCE in clauses[0].cues
        or (tokens[0].words in ("a", "an") and not _speaks_of_ranges(tokens[1:], ""))
    ):
        return Reach.ITS_SYMBOLS  # It gives a reason, draws a conclusion, or states a general truth.
    if _speaks_of_ranges(tokens, words) or any(token.words in ("was", "were", "may", "can") for token in tokens):
        return Reach.HYPOTHESES
    return Reach.ITS_SYMBOLS if any(token.kind is Class.MANIPULATION for token in tokens) else Reach.USED


def _speaks_of_ranges(tokens: Sequence[Token], words: str) -> bool:
    """Whether it has a word for a value, a sign, a kind of number or all values, or points back at something."""
    ranging = (
        token.kind in _RANGING
        or token.words in _ANY_VALUE
        or (token.entry.quality is not None and token.entry.quality.notion is None)
        for token in tokens
    )
    of_the_algebra = _THIS_FORMULA.search("".join(token.kind for token in tokens))
    return any(ranging) or (_has("referring", words) and not of_the_algebra)


def conventions_named(tokens: Sequence[Token]) -> frozenset[Convention]:
    """Those that words which were not read may change. "Taking logarithms" and "the norm grows" change none."""
    kinds, words = "".join(token.kind for token in tokens), {token.words for token in tokens if not token.maths}
    if _USES_A_CONVENTION.fullmatch(kinds):
        return frozenset()
    named = {each for each in Convention if not words.isdisjoint(listed_words(each))}
    named |= {each for each, bare in _BARE.items() for token in tokens if token.maths and bare.fullmatch(token.latex)}
    if any(token.maths for token in tokens):
        named.discard(Convention.NOTATION)
    if words.isdisjoint(listed_words("measures")) or Class.MANIPULATION in kinds:
        named.discard(Convention.MEANS)
    measured = all(
        any(found.start() < at < found.end() for found in _NORM_OF.finditer(kinds))
        for at, token in enumerate(tokens)
        if token.words in listed_words(Convention.NORMS)
    )
    if measured and words & {"norm"} and not {Class.IS, Class.BE} & set(kinds):
        named.discard(Convention.NORMS)  # "... by the squared norm of the gradient" only uses it.
    if "euclidean" in words or any(_TWO_NORM.fullmatch(token.latex) for token in tokens):
        named.discard(Convention.NORMS)
    return frozenset(named)


def _notations_in(clause: Clause, *, in_general: bool) -> tuple[str, ...]:
    """With no "the", a noun speaks of all its kind: "square brackets denote ...", but "the brackets cancel"."""
    opening = takewhile(lambda token: token.kind not in (Class.DEFINITE, Class.MANIPULATION), clause.tokens[:2])
    used = (token for token, following in pairwise(clause.tokens) if following.words == "for")
    indefinite = (token for first, token in pairwise(clause.tokens) if first.kind is not Class.DEFINITE)
    marks = (token for token in indefinite if token.words in listed_words("marks"))
    nouns = (*opening, *used, *marks) if in_general else marks
    return tuple(notations()[token.words] for token in nouns if token.words in notations())


def _may_withdraw(clause: Clause) -> bool:
    """Whether it speaks of hypotheses, other than as the reason for a step: "by the optimality condition"."""
    if _INSTEAD.fullmatch(clause.kinds) and clause.tokens[-1].words == "instead":
        return False
    return Class.ABOUT_HYPOTHESES in clause.kinds and (
        Class.NEGATION in clause.kinds or not _REASON.search(clause.kinds)
    )


def _may_turn(clause: Clause) -> bool:
    ranges = not clause.read and not {Cue.FOR, Cue.ALL}.isdisjoint(clause.cues)
    return ranges or is_hedged(clause) or bool(_ANOTHER.search(clause.kinds))


def _has(topic: str, words: str) -> bool:
    return _pattern(topic).search(words) is not None


@cache
def _pattern(topic: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)\b(?:{'|'.join(listed_words(topic))})\b".replace(" ", r"\s+"))


def _names_other_objects(tokens: Sequence[Token]) -> bool:
    """ "We work in a ring" may be said of every symbol. "This operator" and "an infinite sum" are one thing each."""
    kinds = "".join(token.kind for token in tokens)
    heads = (found.end() - 1 for found in _ONE_OBJECT.finditer(kinds))
    single = {at for at in heads if not tokens[at].words.endswith("s")}
    for at, (token, noun) in enumerate(pairwise(tokens)):
        single |= {at} if token.words == "infinite" and noun.kind in _NOUNS and not noun.entry.plural else set()
    return any(kind == Class.OTHER_OBJECTS and at not in single for at, kind in enumerate(kinds))


def _constants(clause: Clause) -> set[str]:
    """As the $L$ of "$L$-smooth" and of "$L$-smoothness" is."""
    qualities = ((token.holes, token.entry.quality) for token in clause.tokens if token.entry.quality)
    filled = {each for holes, quality in qualities for name in quality.numbers for each in holes.get(name, ())}
    return filled | {each.latex for each, word in pairwise(clause.tokens) if each.hyphenated and word.entry.appeals}


def _in_holes(clause: Clause) -> tuple[str, ...]:
    return tuple(latex for token in clause.tokens for values in token.holes.values() for latex in values)
