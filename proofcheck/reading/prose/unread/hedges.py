"""How far a relation can be relied on among words that were not read.

Such words never make a relation about known symbols sure. But a relation that brings in a symbol is all that the text
says of that symbol, so it stands unless a word denies, doubts or limits it.
"""

import re
from functools import cache

from proofcheck.reading.prose.clauses.grammar import Clause
from proofcheck.reading.prose.clauses.reasons import flattened
from proofcheck.reading.prose.items import Footing
from proofcheck.reading.prose.words.lexicon import Class, Cue, Mark, inflections, listed_words

_HEDGING_CLASSES = (Class.ADVERB, Class.ABOUT_HYPOTHESES, Class.OTHER_ARITHMETIC, Class.CHANCE)
_ALTERNATIVES = (Cue.IMPLIES, Cue.IFF, Cue.ONLY_IF, Cue.OTHERWISE, Cue.EQUALITY)
PLACING = (Class.CIRCUMSTANCE, Class.PREPOSITION, Class.BY)
_PURPOSE = re.compile(f"{Class.PREPOSITION}[{Class.UNKNOWN}{Class.MANIPULATION}][{Class.INDEFINITE}{Class.DEFINITE}]")
"""As "to track a drifting mean" is, and "to leading order" is not."""
_AT_A_VALUE = re.compile(f"[{Class.MANIPULATION}{Class.PREPOSITION}][{Class.NUMBER}{Class.TERM}]")
"""As "plug in 1" and "replace $x$ by ..." are."""
_ON_A_SYMBOL = re.compile(
    f"[{Class.PRONOUN}{Class.PREPOSITION}]?{Class.MANIPULATION}[{Class.TERM}{Class.NUMBER}]"
    f"[{Class.BY}{Class.PREPOSITION}{Class.HAS}][{Class.TERM}{Class.NUMBER}]"
)
_ONE_CASE = re.compile(f"{Class.MODAL}{Class.BE}|\\A{Class.PREPOSITION}{Class.DEFINITE}{Class.ORDINAL}")
"""As "it may be that" and "in the first round" are."""
_NAMES = (Class.UNKNOWN, Class.LABEL, Class.NOUN, Class.PART)
_VERBS = (Class.IS, Class.ARE, Class.BE, Class.SATISFIES, Class.HAS)


@cache
def _inflected(topic: str) -> frozenset[str]:
    return frozenset(form.strip() for word in listed_words(topic) for form in (word, *inflections(word)))


def floor_after(clause: Clause) -> Footing:
    """The footing that its words leave to a relation in it or after it, however few of them were read."""
    if Class.OR in clause.joint or any(cue in _ALTERNATIVES for cue in clause.cues):
        return Footing.POSSIBLE
    tokens = list(flattened((*clause.tokens, *(inner for aside in clause.asides for inner in aside.inside))))
    if any(token.kind is Class.NEGATION for token in tokens):
        return Footing.POSSIBLE
    listed = any(
        token.kind in _HEDGING_CLASSES or (not token.maths and token.words in _inflected("hedges")) for token in tokens
    )
    hedged = listed or Mark.PROVISIONAL in clause.marks or Cue.IF in clause.cues
    return Footing.IF_IT_NAMES if hedged else Footing.IF_NEW


def is_hedged(clause: Clause) -> bool:
    return floor_after(clause) < Footing.IF_NEW


def opens_with_a_circumstance(clause: Clause) -> bool:
    """As "for the first ten steps" does. One that names a symbol, as "in round $t$" does, says what the index is."""
    purpose = _PURPOSE.match(clause.kinds) and clause.tokens[0].words == "to"
    placed = clause.kinds.startswith(PLACING) and not purpose
    return placed and not clause.read and not any(token.maths for token in clause.tokens if token.kind is Class.TERM)


def may_narrow(clause: Clause) -> bool:
    """Whether words that the grammar takes may still make what follows an equation to solve, or one case."""
    words = [token.words for token in clause.tokens]
    substitutes = not set(words).isdisjoint(_inflected("substitutions")) and _AT_A_VALUE.search(clause.kinds)
    solves = "equation" in words and Class.REFERENCE not in clause.kinds and Class.MANIPULATION not in clause.kinds
    return bool(substitutes or solves or _ONE_CASE.search(clause.kinds))


def replaces_a_symbol(clause: Clause) -> bool:
    """As "replace $x$ by $-x$" and "subtract 5 from $x$" do, and "divide both sides by $x$" does not."""
    changes = any(token.words in _inflected("changes") for token in clause.tokens)
    return changes and _ON_A_SYMBOL.fullmatch(clause.kinds) is not None


def changes_the_measure(opening: Clause) -> bool:
    """As "under the tilted law" and "conditionally on the past" may, and "under these assumptions" does not."""
    appeals = {Class.ABOUT_HYPOTHESES, Class.REFERENCE, Class.RULE}.intersection(opening.kinds)
    return not appeals and any(token.words in listed_words("measures") for token in opening.tokens[:1])


def interrupts_a_condition(clause: Clause, before: Clause | None) -> bool:
    """As "along a subsequence" does in "such that, along a subsequence, ..."."""
    pending = before is not None and Cue.SUCH in before.cues and not before.tokens
    return (pending or Cue.SUCH in clause.cues) and not (clause.read or clause.relations)


def may_be_a_result(clause: Clause) -> bool:
    """Whether its relation follows a verb or names a formula, as in "the solver ensures ..." and "the bound ..."."""
    return (clause.kinds[-2:-1] in (Class.IS, Class.BE)) or any(
        token.kind in (Class.PART, Class.MANIPULATION)
        or (token.kind is Class.UNKNOWN and token.words.endswith(("s", "ed")))
        for token in clause.tokens[-2:-1]
    )


def follows_a_verb(clause: Clause, before: Clause | None) -> bool:
    """As the relation of "this requires $p = 1$" does, and that of "for the choice $p = 1$" does not."""
    words = [*(before.tokens if before and not (clause.joint or clause.cues) else []), *clause.tokens[:-1]]
    if not words:
        return False
    last = words[-1]
    inflected = last.kind is Class.UNKNOWN and last.words.endswith("s") and Class.PREPOSITION not in clause.kinds
    impersonal = clause.kinds.startswith(Class.PRONOUN + Class.IS)  # "It is necessary that ..."
    return inflected or impersonal or last.kind in (Class.IS, Class.BE) or last.words in ("has", "have")


def is_worked_out(clause: Clause, opening: Clause) -> bool:
    """Whether its relation is what something comes to, or what it is after the work that opens the sentence."""
    *_, verb, _ = None, *clause.tokens
    if verb is None:
        return False
    if verb.words == "is":
        return opening is not clause and any(each.words.endswith("ing") for each in opening.tokens[:1])
    passive = not {Class.IS, Class.ARE}.isdisjoint(clause.kinds[:-2])
    return verb.words in ("to", "comes") and not passive and "from" not in (each.words for each in clause.tokens)


def counts_something(clause: Clause, following: Clause | None) -> bool:
    """As "$n \\ge 1$ tosses" does: the relation gives the range of a number of things."""
    ranged = clause.kinds.endswith(Class.SETTING) and "=" not in clause.tokens[-1].latex
    words = following.tokens[:2] if following and not (following.joint or following.cues) else []
    return ranged and any(token.words.endswith("s") and token.kind in _NAMES for token in words)


def starts_with_a_verb(clause: Clause) -> bool:
    """As the rest of "taking $m = 2$ balances the two" does. The formula before it is its subject."""
    first = clause.tokens[0] if clause.tokens and not clause.joint and not is_hedged(clause) else None
    return first is not None and (first.kind in _VERBS or (first.kind is Class.UNKNOWN and first.words.endswith("s")))


def starts_a_predicate(clause: Clause) -> bool:
    return starts_with_a_verb(clause) or (not clause.joint and clause.cues[:1] == [Cue.STATE])


def verb_among_unknown_words(clause: Clause) -> Class | None:
    verbs = (kind for kind in (Class.SATISFIES, Class.DEFINED_BY) if kind in clause.kinds[1:])
    return None if clause.read else next(verbs, None)


def goes_on_a_predicate(clause: Clause, before: Clause | None) -> bool:
    """As "and negative respectively" does after "let $a$ and $b$ be positive"."""
    return bool(before and before.predicate) and clause.kinds.startswith(Class.ADJECTIVE) and Class.AND in clause.joint
