"""A sentence as a string of tokens. A formula is one token, and so is a phrase of the lexicon."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from proofcheck.reading.prose.words.lexicon import WORD, Branch, Class, Cue, Entry, lexicon, listed_words
from proofcheck.reading.source.markup import SLOT, Maths
from proofcheck.reading.source.rows import is_a_list, is_a_statement, references, setting_of

MAX_ASIDE_DEPTH = 5

_NUMBERED = r"[A-Z]?\d+(?:\.\d+)*[a-z]?"
_NAMED = (
    r"(?:Lemma|Theorem|Proposition|Corollary|Claim|Assumption|Definition|Exercise|Problem|Eq(?:uation|n)?|Part|Step)"
)
_PIECE = re.compile(
    rf"(?P<slot>{SLOT})"
    rf"|(?P<reference>(?:(?i:{_NAMED})s?\.?[\s~]*)?(?:\(?\\(?:eq|c|C|auto|page)?ref\s*\{{[^{{}}]*\}}\)?"
    rf"|\((?:{_NUMBERED}|[A-Za-z]|[ivx]+|\*+)\))|{_NAMED}s?\.?[\s~]+(?:{_NUMBERED}|[A-Z]\b)|\bH\d+\b)"
    rf"|\\label\s*\{{[^{{}}]*\}}|(?P<number>(?<![\w.])-?\d+(?:\.\d+)?)|(?P<word>\\?{WORD}|[↯⊥⇒⇐])"
    r"|(?P<punctuation>[,:;()\[\]—]|\s[-–]+\s|---)|(?P<other>[^\0-\x08\s*_.!\-–\"“”'`…✓✔])"
)
_LISTED = re.compile(f"{Class.REFERENCE}(?:[,{Class.AND}]+{Class.NUMBER})+")
_NAMED_MEMBER = re.compile(f"a{Class.UNKNOWN}{{1,2}}(?={Class.TERM})")
"""As "a second sample" is before its symbol. Words have no class yet when a list is read."""
_FOR_ALL = re.compile(r"\s*(?:\\forall(?![A-Za-z])|∀)(?:\s|\\[,;: ])*")
_PUNCTUATION = {",": Class.COMMA, ":": Class.COLON, ";": Class.SEMICOLON}
_ARTICLES = ("a", "an", "the")
_NUMERALS = {"zero": "0", "one": "1", "two": "2"}
_VARIABLES = (["random", "variable", "with"], ["random", "variables", "with"])
DISTRIBUTION = "distribution"
"""Among a phrase's holes, it shows that the phrase names a distribution, as "a normal distribution with ..." does."""
RANGES = "ranges"
"""Among a phrase's holes, the relations that fill one and also give it a range, as in "with rate $r > 0$"."""
_HOLES = {
    "set": re.compile(r"(?:\\left)?[\[(].*,|\\(?:math(?:bb|cal)|\{)|[A-Z]\Z|\[\w\]\Z"),
    "space": re.compile(r"\\mathbb\s*\{?R\}?(?:\^\S+)?\Z"),
    "x": re.compile(r"[abi-np-s](?![A-Za-z(]).{0,8}\Z|\\(?:ell|hat|bar|tilde)\b.{0,10}\Z"),
    "law": re.compile(r"(?:N|\\mathcal\s*\{?N\}?|\\(?:text|mathrm|operatorname)\{\w+\})\s*(?:\\left)?\("),
    "variable": re.compile(r"[A-Z]\Z"),
    "size": re.compile(r".+\\times.+"),
    "family": re.compile(r"(?![fgh]\Z)[^(]+\Z|\(.*\)\Z|.*\\cdot\s*\)\Z"),
}
"""What a formula must look like to fill a hole of this name."""


@dataclass(frozen=True)
class Token:
    entry: Entry
    start: int
    end: int
    maths: Maths | None = None
    words: str = ""
    holes: dict[str, list[str]] = field(default_factory=dict)
    """The LaTeX of the formulas that stand in its phrase."""
    inside: tuple[Token, ...] = ()
    """Of an aside."""
    hyphenated: bool = False
    """A hyphen joins it to the next word, as it does the $n$ of "the $n$-step return"."""
    chance: Token | None = None
    """The "with probability ..." that is said of a relation."""

    @property
    def kind(self) -> Class:
        return self.entry.kind

    @property
    def latex(self) -> str:
        return self.maths.text.chars.strip(" .,\n") if self.maths else _NUMERALS.get(self.words, self.words)

    @property
    def labels(self) -> list[str]:
        """What a reference may be looked up by."""
        return references(self.words) or [_singular(re.sub(r"(?i)\Aeq\w*\.?", "", self.words.replace("~", " ")))]


def _singular(reference: str) -> str:
    return re.sub(rf"\A({_NAMED})s\b", r"\1", reference.strip(" ()"))


def tokens_of(words: str, maths: Callable[[str], Maths], own: Branch | None = None) -> list[Token]:
    """`own` holds the phrases that a context defines. They go before those of the lexicon."""
    roots = [own, lexicon()] if own and (own.words or own.holes) else [lexicon()]
    pieces = list(_pieces(words.replace("’", "'"), maths))
    found, at = [], 0
    while at < len(pieces):
        matches = (match for root in roots for match in _phrases(root, pieces, at, {}))
        end, entry, holes = max(matches, key=lambda match: match[0], default=(at, None, {}))
        if entry is None:
            found.append(pieces[at])
        else:
            found.append(Token(entry, pieces[at].start, pieces[end - 1].end, words=pieces[at].words, holes=holes))
        at = max(end, at + 1)
    return _nested(_with_named_results(_with_listed_references(found), words))


def _with_listed_references(tokens: list[Token]) -> list[Token]:
    """The 2 of "Lemmas 1 and 2" is a reference, as it is in print."""
    for found in _LISTED.finditer("".join(token.kind for token in tokens)):
        if plural := re.match(rf"({_NAMED})s", tokens[found.start()].words):
            for at in (at for at in range(*found.span()) if tokens[at].kind is Class.NUMBER):
                tokens[at] = replace(tokens[at], entry=Entry(Class.REFERENCE), words=f"{plural[1]} {tokens[at].words}")
    return tokens


def _with_named_results(tokens: list[Token], words: str) -> list[Token]:
    """In "the Polyak-Łojasiewicz inequality" the capitalised words only name a result, which may rest on anything."""
    named = False
    for at, token in reversed(list(enumerate(tokens))):
        capital = words[token.start].isupper() and (at > 0 or token.words.endswith("'s"))
        if named and capital and token.kind is Class.UNKNOWN:
            tokens[at] = replace(token, entry=Entry(Class.RULE, rule="named", appeals=True))
        else:
            named = token.words in listed_words("results")
    return tokens


def _pieces(words: str, maths: Callable[[str], Maths]) -> Iterator[Token]:
    for piece in _PIECE.finditer(words):
        text, formula = piece[0], None
        match piece.lastgroup:
            case "slot" if bound := _quantified(maths(text)):
                yield Token(Entry(Class.CUE, Cue.ALL), *piece.span(), words="∀")
                kind = _formula_class(formula := bound)
            case "slot":
                kind = _formula_class(formula := maths(text))
            case "reference":
                kind = Class.REFERENCE
            case "number":
                kind = Class.NUMBER
            case "word":
                text = text.lower()
                kind = Class.ADVERB if text.endswith("ly") else Class.UNKNOWN
            case "punctuation":
                kind = Class.ASIDE if text in "()[]" else _PUNCTUATION.get(text, Class.COMMA)
            case "other":
                kind = (
                    Class.NEGATION if text in "?~" and words[piece.start() :].startswith(("?", "~~")) else Class.UNKNOWN
                )
            case _:
                continue
        yield Token(Entry(kind), *piece.span(), formula, text, hyphenated=words.startswith("-", piece.end()))


def _quantified(maths: Maths) -> Maths | None:
    """What follows the sign in a formula that is only a quantifier, and so stands for the words "for all"."""
    sign = None if maths.display or maths.problem else _FOR_ALL.match(maths.text.chars)
    rest = maths.text[sign.end() :] if sign else None
    if rest and "forall" not in rest.chars and (setting_of(rest.chars.rstrip(" .,:")) or is_a_list(rest.chars)):
        return replace(maths, text=rest.strip(" :"))
    return None


def _formula_class(maths: Maths) -> Class:
    latex = maths.text.chars
    if re.fullmatch(r"\s*\(?\\(?:Long)?(?:[Rr]ight|[Ll]eft)arrow\)?\s*|\s*\\impl\w+\s*", latex):
        return Class.IDLE
    if maths.problem:  # Its characters may not be the author's, so no phrase may take it in.
        return Class.RELATION if maths.display or is_a_statement(latex) else Class.UNKNOWN
    if not maths.display and setting_of(latex):
        return Class.SETTING
    return Class.RELATION if maths.display or is_a_statement(latex) else Class.TERM


def _phrases(
    branch: Branch, pieces: Sequence[Token], at: int, holes: dict[str, list[str]]
) -> Iterator[tuple[int, Entry | None, dict[str, list[str]]]]:
    """Each phrase that goes on from this branch, with where it ends."""
    if branch.entry and (branch.entry.quality or RANGES not in holes):
        yield at, branch.entry, holes
    if at == len(pieces):
        return
    piece = pieces[at]
    if piece.maths is None and (following := branch.words.get(piece.words)):
        yield from _phrases(following, pieces, at + 1, holes)
    if branch is not lexicon() and piece.words in _ARTICLES and _is_an_apposition(pieces[at + 1 : at + 3]):
        yield from _phrases(Branch(holes=branch.holes), pieces, at + 2, holes)
    if branch is not lexicon() and [each.words for each in pieces[at : at + 3]] in _VARIABLES:
        yield from _phrases(Branch(words=branch.words), pieces, at + 2, holes)
    if branch is not lexicon() and [each.words for each in pieces[at : at + 2]] == [DISTRIBUTION, "with"]:
        yield from _phrases(Branch(words=branch.words), pieces, at + 1, holes | {DISTRIBUTION: []})
    if (
        branch is not lexicon()
        and piece.kind is Class.SETTING
        and "," not in (symbol := setting_of(piece.latex) or ",")
    ):
        for name in (name for name in branch.holes if name not in (*_HOLES, "list")):
            ranged = holes | {name: [symbol], RANGES: [*holes.get(RANGES, ()), piece.latex]}
            yield from _phrases(branch.holes[name], pieces, at + 1, ranged)
    if piece.kind is Class.TERM or piece.kind is Class.NUMBER or piece.words in _NUMERALS:
        for name, following in branch.holes.items():
            if name not in _HOLES or (piece.maths and _HOLES[name].match(piece.latex)):
                end, values = _listed(pieces, at) if name == "list" else (at + 1, [piece.latex])
                yield from (
                    _phrases(following, pieces, end, holes | {name: values}) if piece.maths or name != "list" else ()
                )


def _is_an_apposition(pieces: Sequence[Token]) -> bool:
    """In "with respect to a filtration $F$" the noun only says again what the phrase takes F for."""
    noun = lexicon().words.get(pieces[0].words) if len(pieces) == 2 and pieces[1].kind is Class.TERM else None
    return bool(noun and noun.entry and noun.entry.kind in (Class.NOUN, Class.LABEL))


def _listed(pieces: Sequence[Token], at: int) -> tuple[int, list[str]]:
    """ "$a$, $b$ and $c$", short of a last symbol that starts a clause of its own."""
    values, end = [pieces[at].latex], at + 1
    while True:
        after = end + sum(1 for word in (",", "and") if word in [piece.words for piece in pieces[end : end + 2]])
        if after == end or pieces[end].words not in (",", "and") or after >= len(pieces):
            return end, values
        named = _NAMED_MEMBER.match(
            "".join("a" if each.words in _ARTICLES else each.kind for each in pieces[after : after + 4])
        )
        after += named.end() if named else 0
        verb = after + 1 < len(pieces) and pieces[after + 1].words in ("is", "are", "be", "has", "have")
        if pieces[after].kind is not Class.TERM or verb:
            return end, values
        values, end = [*values, pieces[after].latex], after + 1


def _nested(tokens: Sequence[Token]) -> list[Token]:
    """Brackets with what they hold become one token. One that is never closed holds the rest of the sentence."""
    levels: list[tuple[Token | None, list[Token]]] = [(None, [])]

    def close(end: int) -> None:
        opener, inside = levels.pop()
        if opener:
            levels[-1][1].append(replace(opener, end=end, inside=tuple(inside)))

    for token in tokens:
        if token.kind is not Class.ASIDE:
            levels[-1][1].append(token)
        elif token.words in "([" and len(levels) <= MAX_ASIDE_DEPTH:
            levels.append((token, []))
        elif token.words in ")]" and len(levels) > 1:
            close(token.end)
    while len(levels) > 1:
        close(tokens[-1].end)
    return levels[0][1]
