"""What the words of each sentence show of the structure of the argument, before any clause is parsed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from proofcheck.reading.prose.words.lexicon import Branch, Class, Cue, Mark, listed_words
from proofcheck.reading.prose.words.own_notions import OwnNotion
from proofcheck.reading.prose.words.sentences import Sentence, Unit, sentences
from proofcheck.reading.prose.words.tokens import Token, tokens_of
from proofcheck.reading.source.markup import Page


@dataclass
class Signposts:
    """Of one sentence, with what follows it."""

    sentence: Sentence
    tokens: list[Token]
    cues: list[Cue] = field(default_factory=list)
    marks: set[Mark] = field(default_factory=set)
    label: Unit | None = None
    """The next label."""
    asks_for_a_solution: bool = False
    """It stands just before the label "Solution", and so sets the task."""
    is_a_reason: bool = False
    """The next sentence of its paragraph draws a conclusion from it."""
    absurd: bool = False
    """A contradiction is reached before anything else is supposed."""

    def __post_init__(self) -> None:
        self.cues = [token.entry.cue for token in self.tokens if token.entry.cue and token.kind is Class.CUE]
        self.marks = {token.entry.mark for token in self.tokens if token.entry.mark}
        if any(token.kind is Class.NEGATION for token in self.tokens) and Mark.BASE in self.marks:
            self.marks.remove(Mark.BASE)
        pairs = zip(self.tokens, self.tokens[1:], strict=False)
        if any(first.kind is Class.NEGATION and second.entry.mark is Mark.ABSURD for first, second in pairs):
            self.marks.remove(Mark.ABSURD)

    @property
    def supposes(self) -> bool:
        return Cue.ASSUME in self.cues or any(token.words in ("assuming", "supposing") for token in self.tokens)

    @property
    def supposes_it_at_an_index(self) -> bool:
        """ "Assume that it is true for $k$", "if it holds for $n$": an induction, although no word names one."""
        tokens = [token for token in self.tokens if token.kind is not Class.IDLE][:4]
        if [token.kind for token in tokens[2:]] != [Class.CIRCUMSTANCE, Class.TERM]:
            return False
        cue, claim, _, index = tokens
        is_the_claim = claim.entry.mark is Mark.THE_CLAIM or (claim.entry.cue is Cue.STATE and claim.words == "it")
        return cue.entry.cue in (Cue.ASSUME, Cue.IF) and is_the_claim and index.latex in list("ijkmnt")

    @property
    def opens_with(self) -> Cue | None:
        return self.tokens[0].entry.cue if self.tokens and self.tokens[0].kind is Class.CUE else None

    @property
    def concludes(self) -> bool:
        """It opens with "therefore", "indeed" or work on a formula, such as "adding the two"."""
        first = self.tokens[0] if self.tokens else None
        works = first is not None and first.kind is Class.MANIPULATION and first.words.endswith("ing")
        return works or self.opens_with in (Cue.HENCE, Cue.BECAUSE)

    @property
    def points_out_an_error(self) -> bool:
        """As "this is a misprint" does, before it comes to any formula of its own."""
        words = [token.words for token in takewhile(lambda token: not token.maths, self.tokens)]
        return words[:1] in (["this"], ["that"], ["it"]) and not set(words).isdisjoint(listed_words("errors"))

    @property
    def asks_for_a_choice(self) -> bool:
        words = [token.words for token in self.tokens]
        return ("one", "of") in pairwise(words) or self.sentence.text.chars.rstrip(" *_\n").endswith("?")

    @property
    def denies_the_claim(self) -> bool:
        """ "Suppose not", "suppose otherwise"."""
        return [token.words for token in self.tokens if token.kind is not Class.IDLE][1:2] in (["not"], ["otherwise"])


def signposts_in(page: Page, notions: Sequence[OwnNotion]) -> list[Signposts]:
    own = Branch()
    for notion in notions:
        own.add(*notion)
    found = [Signposts(sentence, tokens_of(sentence.text.chars, page.maths, own)) for sentence in sentences(page)]
    for words, following in pairwise(found):
        words.asks_for_a_solution = "".join(following.sentence.names[:1]).lower().startswith("solution")
        words.is_a_reason = following.concludes and not following.sentence.first
    label, absurd = None, False
    for words in reversed(found):
        words.label, words.absurd = label, absurd
        if words.sentence.unit is Unit.SENTENCE:
            absurd = not words.supposes and (absurd or Mark.ABSURD in words.marks)
        elif words.sentence.unit not in (Unit.END_STATEMENT, Unit.ASIDE, Unit.END_ASIDE, Unit.END_LIST):
            label, absurd = words.sentence.unit, False
    return found
