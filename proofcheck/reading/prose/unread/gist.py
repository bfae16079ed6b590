"""What can be told of an answer's words without parsing them: how much they may say, and what argument they hint at."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

from proofcheck.reading.outline import Hint, Weight
from proofcheck.reading.prose.clauses.grammar import QUALIFYING, SUPPOSING
from proofcheck.reading.prose.clauses.reasons import flattened, tokens_in
from proofcheck.reading.prose.items import Note
from proofcheck.reading.prose.words.lexicon import WORD, Class, Cue, Mark, Quality, inflections, phrases
from proofcheck.reading.prose.words.sentences import sentences
from proofcheck.reading.prose.words.tokens import Token, tokens_of
from proofcheck.reading.source.markup import Page

_NARROWING = (*SUPPOSING, *QUALIFYING, Cue.SUCH, Cue.EQUALITY, Cue.OTHERWISE, Cue.ONLY_IF)
_SUPPOSING_MARKS = (Mark.WLOG, Mark.FOR_CONTRADICTION, Mark.PROVISIONAL, Mark.THROUGHOUT)
_WORDS = (Class.UNKNOWN, Class.ADVERB, Class.OTHER_OBJECTS)
_QUALITIES = (Class.ADJECTIVE, Class.POSSESSED, Class.DESCRIPTION)
_MATHEMATICAL = (Class.QUANTITY, Class.LABEL, Class.NOUN, Class.RULE, Class.TERM, Class.NUMBER, Class.ORDINAL)
_UNSAFE = (Class.NEGATION, Class.ABOUT_HYPOTHESES, Class.OTHER_ARITHMETIC, Class.OR, Class.BUT)


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("proofcheck.library").joinpath("gist.toml").read_text(encoding="utf-8"))


@cache
def _listed(name: str) -> frozenset[str]:
    words = phrases(_table()["weights"][name])
    return frozenset(form.strip() for word in words for form in (word, *inflections(word)))


@cache
def _hint(hint: Hint) -> re.Pattern[str]:
    listed = (" ".join(re.findall(WORD, phrase)) for phrase in phrases(_table()["hints"][hint]))
    return re.compile(rf"\b(?:{'|'.join(listed)})\b")


def _hints(words: str, tokens: Sequence[Token]) -> Iterator[Hint]:
    spaced = " ".join(re.findall(WORD, words.lower().replace("’", "'")))
    denies = any(token.kind is Class.NEGATION for token in flattened(tokens))
    return (hint for hint in Hint if (hint is Hint.GIVING_UP or not denies) and _hint(hint).search(spaced))


def hints_in(page: Page) -> dict[Hint, set[int]]:
    """The numbers of the sentences that give each."""
    found: dict[Hint, set[int]] = {}
    for number, sentence in enumerate(sentences(page)):
        for hint in _hints(sentence.text.chars, tokens_of(sentence.text.chars, page.maths)):
            found.setdefault(hint, set()).add(number)
    return found


def weight_of(note: Note, page: Page) -> Weight:
    """Of a clause that was not read. Its whole sentence counts, since the clause may govern the rest."""
    tokens = tokens_of(note.text.chars, page.maths)
    if _only_gives_up(note.text.chars, tokens):
        return Weight.GIVING_UP
    return max(_weight(tokens), Weight.SUPPOSING if note.cue in _NARROWING else Weight.IDLE)


def weight_of_reason(words: str) -> Weight:
    tokens = tokens_in(words)
    narrows = any(token.kind is Class.CUE and token.entry.cue in _NARROWING for token in flattened(tokens))
    return Weight.ANY if narrows else _weight(tokens)


def _only_gives_up(words: str, tokens: Sequence[Token]) -> bool:
    """After "but", the student may go on to find the way."""
    return Hint.GIVING_UP in _hints(words, tokens) and all(each.kind is not Class.BUT for each in flattened(tokens))


def _weight(nested: Sequence[Token]) -> Weight:
    tokens = list(flattened(nested))
    states = any(token.kind in (Class.IS, Class.ARE) for token in tokens)
    pairs = zip(tokens, [*tokens[1:], None], strict=False)
    return max((_weight_of_word(*pair, states=states) for pair in pairs), default=Weight.IDLE)


def _weight_of_word(token: Token, following: Token | None, *, states: bool) -> Weight:
    kind, entry = token.kind, token.entry
    if kind is Class.ABOUT_HYPOTHESES and token.words in _listed("plain"):
        return Weight.PLAIN
    if token.words in _listed("doubting") or kind in _UNSAFE:
        return Weight.ANY
    if entry.mark in _SUPPOSING_MARKS and token.words != "first":
        return Weight.ANY
    if kind is Class.MODAL:  # "We can combine them" does something, where "we can take ..." supposes it.
        acts = following and following.kind is Class.MANIPULATION and following.entry.cue is None
        return Weight.PLAIN if acts else Weight.ANY
    if entry.quality == Quality():  # "Finite" and "fixed" say nothing that a line could need.
        return Weight.PLAIN
    if kind in _QUALITIES or (kind in _WORDS and token.words in _listed("predicative")):
        return Weight.PLAIN if states else Weight.ANY
    if kind in _WORDS and token.words not in _listed("idle"):
        is_a_letter = len(token.words) == 1 and token.words.isalnum()
        return Weight.PLAIN if token.words in _listed("plain") or is_a_letter else Weight.ANY
    return Weight.PLAIN if kind in _MATHEMATICAL or entry.mark is Mark.SIMILARLY else Weight.IDLE
