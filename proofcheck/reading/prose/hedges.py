"""What words that were not read may do to a relation, a supposition or a convention.

Such words never make a relation about known symbols sure. But a relation that brings in a symbol is all that the text
says of that symbol, so it stands unless a word denies, doubts or limits it.
"""

import re
from collections.abc import Sequence
from functools import cache

from proofcheck.reading.prose.grammar import Clause
from proofcheck.reading.prose.items import Convention, Footing, Reach
from proofcheck.reading.prose.lexicon import Class, Cue, Mark, inflections, listed_words
from proofcheck.reading.prose.reasons import flattened
from proofcheck.reading.prose.tokens import Token
from proofcheck.reading.source.markup import SLOT

_HEDGING_CLASSES = (Class.ADVERB, Class.ABOUT_HYPOTHESES, Class.OTHER_ARITHMETIC, Class.CHANCE)
_ALTERNATIVES = (Cue.IMPLIES, Cue.IFF, Cue.ONLY_IF, Cue.OTHERWISE, Cue.EQUALITY)
_OPENS_A_STATEMENT = (Class.DEFINITE, Class.INDEFINITE, Class.MANIPULATION, Class.BY, Class.RULE, Class.QUANTITY)
_ANOTHER = re.compile(
    f"{Class.ORDINAL}[{Class.LABEL}{Class.NOUN}{Class.UNKNOWN}{Class.TERM}]|{Class.ADJECTIVE}[{Class.LABEL}{Class.TERM}]"
    rf"|\A[{Class.CIRCUMSTANCE}{Class.PREPOSITION}].*{Class.UNKNOWN}"
)
"""As "the other root", "negative values" and "outside the interval" are."""
_REASON = re.compile(f"{Class.RULE}(?:{Class.OF}{Class.DEFINITE})?{Class.ABOUT_HYPOTHESES}")
_USES_A_CONVENTION = re.compile(
    f"{Class.DEFINITE}{Class.QUANTITY}{Class.UNKNOWN}{Class.ADVERB}?|{Class.MANIPULATION}{Class.PART}.*"
)
_BARE = {
    Convention.NORMS: re.compile(r"(?:\\left)?(?:\\\||\\l?Vert|\|\|)[^A-Za-z]*\\cdot(?:\\right|\\r?Vert|[^A-Za-z_])*"),
    Convention.LOGARITHMS: re.compile(r"\\log"),
}
_TWO_NORM = re.compile(r"(?:(?:\\ell|[lL])[_^])?\{?2\}?")
_ALGEBRAIC = re.compile(f"[^{Class.LABEL}]*[{Class.PART}{Class.RULE}{Class.QUANTITY}]")
"""A clause that comes to a part of a formula, or to a rule, before it names any symbol's role."""
_APART = re.compile(f"{Class.DEFINITE}{Class.UNKNOWN}[{Class.IS}{Class.ARE}]{Class.UNKNOWN}")
"""As "the convergence is quadratic" is. It has no word that the lexicon knows for a symbol or a range."""
_PLACING = (Class.CIRCUMSTANCE, Class.PREPOSITION, Class.BY)
_NAMES = (Class.UNKNOWN, Class.LABEL, Class.NOUN, Class.PART)
_VERBS = (Class.IS, Class.ARE, Class.BE, Class.SATISFIES, Class.HAS)


@cache
def _hedges() -> frozenset[str]:
    return frozenset(form.strip() for word in listed_words("hedges") for form in (word, *inflections(word)))


def floor_after(clause: Clause) -> Footing:
    """The footing that its words leave to a relation in it or after it, however few of them were read."""
    if Class.OR in clause.joint or any(cue in _ALTERNATIVES for cue in clause.cues):
        return Footing.POSSIBLE
    tokens = list(flattened((*clause.tokens, *(inner for aside in clause.asides for inner in aside.inside))))
    if any(token.kind is Class.NEGATION for token in tokens):
        return Footing.POSSIBLE
    listed = any(token.kind in _HEDGING_CLASSES or (not token.maths and token.words in _hedges()) for token in tokens)
    hedged = listed or Mark.PROVISIONAL in clause.marks or Cue.IF in clause.cues
    return Footing.IF_IT_NAMES if hedged else Footing.IF_NEW


def is_hedged(clause: Clause) -> bool:
    return floor_after(clause) < Footing.IF_NEW


def may_withdraw(clause: Clause) -> bool:
    """Whether it speaks of hypotheses, other than as the reason for a step: "by the optimality condition"."""
    return Class.ABOUT_HYPOTHESES in clause.kinds and (
        Class.NEGATION in clause.kinds or not _REASON.search(clause.kinds)
    )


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
        _ALGEBRAIC.match(next(clause.kinds for clause in clauses if clause.tokens)) and tokens[0].kind not in _PLACING
    )
    speaks = any(token.kind is Class.PRONOUN and token.words in ("we", "i", "us") for token in tokens)
    apart = len(clauses) == 1 and _APART.fullmatch(clauses[0].kinds) and not _has("referring", words)
    return Reach.ITS_SYMBOLS if (algebraic or apart) and not (speaks or _has("turns", words)) else Reach.HYPOTHESES


def _has(topic: str, words: str) -> bool:
    return _pattern(topic).search(words) is not None


@cache
def _pattern(topic: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)\b(?:{'|'.join(listed_words(topic))})\b".replace(" ", r"\s+"))


def _may_turn(clause: Clause) -> bool:
    ranges = not clause.read and not {Cue.FOR, Cue.ALL}.isdisjoint(clause.cues)
    return ranges or is_hedged(clause) or bool(_ANOTHER.search(clause.kinds))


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


def opens_with_a_circumstance(clause: Clause) -> bool:
    """As "for the first ten steps" does. One that names a symbol, as "in round $t$" does, says what the index is."""
    placed = clause.kinds.startswith(_PLACING)
    return placed and not clause.read and not any(token.maths for token in clause.tokens if token.kind is Class.TERM)


def may_be_a_result(clause: Clause) -> bool:
    """Whether its relation follows a verb or names a formula, as in "the solver ensures ..." and "the bound ..."."""
    return (clause.kinds[-2:-1] in (Class.IS, Class.BE)) or any(
        token.kind in (Class.PART, Class.MANIPULATION)
        or (token.kind is Class.UNKNOWN and token.words.endswith(("s", "ed")))
        for token in clause.tokens[-2:-1]
    )


def counts_something(clause: Clause, following: Clause | None) -> bool:
    """As "$n \\ge 1$ tosses" does: the relation gives the range of a number of things."""
    ranged = clause.kinds.endswith(Class.SETTING) and "=" not in clause.tokens[-1].latex
    words = following.tokens[:2] if following and not (following.joint or following.cues) else []
    return ranged and any(token.words.endswith("s") and token.kind in _NAMES for token in words)


def starts_with_a_verb(clause: Clause) -> bool:
    """As the rest of "taking $m = 2$ balances the two" does. The formula before it is its subject."""
    first = clause.tokens[0] if clause.tokens and not clause.joint and not is_hedged(clause) else None
    return first is not None and (first.kind in _VERBS or (first.kind is Class.UNKNOWN and first.words.endswith("s")))
