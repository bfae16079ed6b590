"""What words that were not read may do to the text around them: to its symbols, hypotheses and conventions."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from proofcheck.reading.prose.descriptions import names_a_wider_sort, untyped_in
from proofcheck.reading.prose.grammar import Clause
from proofcheck.reading.prose.hedges import PLACING, is_hedged
from proofcheck.reading.prose.items import Convention, Note, Reach
from proofcheck.reading.prose.lexicon import Class, Cue, listed_words
from proofcheck.reading.prose.tokens import Token
from proofcheck.reading.source.markup import SLOT
from proofcheck.reading.source.rows import setting_of

_OPENS_A_STATEMENT = (Class.DEFINITE, Class.INDEFINITE, Class.MANIPULATION, Class.BY, Class.RULE, Class.QUANTITY)
_ANOTHER = re.compile(
    f"{Class.ORDINAL}[{Class.LABEL}{Class.NOUN}{Class.UNKNOWN}{Class.TERM}]|{Class.ADJECTIVE}[{Class.LABEL}{Class.TERM}]"
    rf"|\A[{Class.CIRCUMSTANCE}{Class.PREPOSITION}].*{Class.UNKNOWN}"
)
"""As "the other root", "negative values" and "outside the interval" are."""
_REASON = re.compile(f"{Class.RULE}(?:{Class.OF}{Class.DEFINITE})?{Class.ABOUT_HYPOTHESES}")
_ALGEBRAIC = re.compile(f"[^{Class.LABEL}]*[{Class.PART}{Class.RULE}{Class.QUANTITY}]")
"""A clause that comes to a part of a formula, or to a rule, before it names any symbol's role."""
_APART = re.compile(f"{Class.DEFINITE}{Class.UNKNOWN}[{Class.IS}{Class.ARE}]{Class.UNKNOWN}")
"""As "the convergence is quadratic" is. It has no word that the lexicon knows for a symbol or a range."""
_USES_A_CONVENTION = re.compile(
    f"{Class.DEFINITE}{Class.QUANTITY}{Class.UNKNOWN}{Class.ADVERB}?|{Class.MANIPULATION}{Class.PART}.*"
)
_BARE = {
    Convention.NORMS: re.compile(r"(?:\\left)?(?:\\\||\\l?Vert|\|\|)[^A-Za-z]*\\cdot(?:\\right|\\r?Vert|[^A-Za-z_])*"),
    Convention.LOGARITHMS: re.compile(r"\\log"),
}
_TWO_NORM = re.compile(r"(?:(?:\\ell|[lL])[_^])?\{?2\}?")
_OBJECT = re.compile(
    rf"(?:\A|{Class.PRONOUN}{Class.MODAL}?)[{Class.UNKNOWN}{Class.MANIPULATION}][^{Class.TERM}{Class.IS}{Class.ARE}]{{0,4}}{Class.TERM}"
)
_PREPOSITIONS = (Class.OF, Class.BY, Class.PREPOSITION, Class.CIRCUMSTANCE)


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
    note.untyped = (*untyped_in(clause), *_in_holes(clause))
    note.reach = Reach.HYPOTHESES if _may_withdraw(clause) else Reach.ITS_SYMBOLS
    note.wider_sort = names_a_wider_sort(clause)


def only_comments(clauses: Sequence[Clause], words: str) -> bool:
    """Whether a sentence states a fact, gives a reason or is about some symbol, and does not turn to another case."""
    first = next((token for clause in clauses for token in clause.tokens), None)
    stated = first is not None and (
        first.kind in (*_OPENS_A_STATEMENT, Class.RELATION, Class.SETTING) or first.words.endswith("ing")
    )
    stated |= any(_ALGEBRAIC.match(clause.kinds) for clause in clauses[:1])
    stated |= any(Class.TERM in clause.kinds for clause in clauses)
    return stated and not _has("turns", words) and not any(map(_may_turn, clauses))


def reach_of(clauses: Sequence[Clause], words: str) -> Reach:
    """A sentence of words alone may change the setting in any way, unless it asks or speaks of the algebra."""
    tokens = [token for clause in clauses for token in clause.tokens]
    if _has("renaming", words):
        return Reach.HYPOTHESES if re.search(SLOT, words) else Reach.DEFINITIONS
    if re.search(SLOT, words) or words.rstrip(" *_\n").endswith("?"):
        return Reach.ITS_SYMBOLS
    if len(tokens) < 2 or any(Cue.GOAL in clause.cues for clause in clauses):
        return Reach.ITS_SYMBOLS
    algebraic = (
        _ALGEBRAIC.match(next(clause.kinds for clause in clauses if clause.tokens)) and tokens[0].kind not in PLACING
    )
    speaks = any(token.kind is Class.PRONOUN and token.words in ("we", "i", "us") for token in tokens)
    apart = len(clauses) == 1 and _APART.fullmatch(clauses[0].kinds) and not _has("referring", words)
    return Reach.ITS_SYMBOLS if (algebraic or apart) and not (speaks or _has("turns", words)) else Reach.HYPOTHESES


def conventions_named(tokens: Sequence[Token]) -> frozenset[Convention]:
    """Those that words which were not read may change. "Taking logarithms" and "the norm grows" change none."""
    kinds, words = "".join(token.kind for token in tokens), {token.words for token in tokens if not token.maths}
    if _USES_A_CONVENTION.fullmatch(kinds):
        return frozenset()
    named = {each for each in Convention if not words.isdisjoint(listed_words(each))}
    named |= {each for each, bare in _BARE.items() for token in tokens if token.maths and bare.fullmatch(token.latex)}
    if any(token.maths for token in tokens):
        named.discard(Convention.NOTATION)
    if "euclidean" in words or any(_TWO_NORM.fullmatch(token.latex) for token in tokens):
        named.discard(Convention.NORMS)
    return frozenset(named)


def _may_withdraw(clause: Clause) -> bool:
    """Whether it speaks of hypotheses, other than as the reason for a step: "by the optimality condition"."""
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


def _in_holes(clause: Clause) -> tuple[str, ...]:
    return tuple(latex for token in clause.tokens for values in token.holes.values() for latex in values)
