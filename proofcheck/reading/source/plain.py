"""Mathematics typed without dollar signs, in Unicode or ASCII: finding it in a line, and spelling it as LaTeX."""

import re
from collections.abc import Iterator

from proofcheck.reading.source.text import Text, group_end

MAX_TRIMMED, MAX_TOKENS = 10, 200
"""Punctuation taken off a run, and how far along it an aside is looked for. Both keep the time for a line linear."""

_GREEK = (
    "alpha|beta|gamma|delta|epsilon|varepsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi|chi|psi|omega"
    "|Gamma|Delta|Theta|Lambda|Sigma|Phi|Psi|Omega"
)
_FUNCTIONS = "max|min|sup|inf|sum|prod|exp|log|ln|sin|cos|tan|sqrt"
_NAMED = re.compile(rf"(?<![A-Za-z\\{{])({_GREEK}|{_FUNCTIONS}|eps|argmax|argmin|Var|Cov|LHS|RHS)(?![A-Za-z])")
_SPELLINGS = {"eps": r"\epsilon", "argmax": r"\arg\max", "argmin": r"\arg\min"} | {
    name: rf"\mathrm{{{name}}}" for name in ("Var", "Cov", "LHS", "RHS")
}
_SHORT_WORDS = frozenset(
    [
        "am",
        "an",
        "as",
        "at",
        "be",
        "by",
        "do",
        "eg",
        "go",
        "he",
        "ie",
        "if",
        "ih",
        "in",
        "is",
        "it",
        "me",
        "my",
        "no",
        "of",
        "ok",
        "on",
        "or",
        "so",
        "to",
        "up",
        "us",
        "vs",
        "we",
    ]
)
_SIGN = re.compile(r"[=<>≤≥≠⩽⩾≦≧∈≔⇒⇔⇐⟹⟺⟸]|\\(?:leq?|geq?|neq?|in)\b")
_OPERATOR = re.compile(r"[-−+*·×/^_=<>≤≥|]")
_LETTERS = re.compile(r"\\[A-Za-z]+|[A-Za-zÀ-ÖØ-öø-ÿĀ-ž]+(?:['’][a-z]+)?|[Ѐ-\u1cff\u3000-\ud7ff]+")
_CITED = re.compile(r"(?:Lemma|Theorem|Proposition|Corollary|Claim|Assumption|Case|Part|Step|Appendix) +\Z")
_TOKEN = re.compile(r"\S+")
_NAME = re.compile(rf"(?:[^\W\d_]|\\?(?:{_GREEK}))(?:_\w|_\{{\w+\}}|\^?\*|['′₀-₉])*")
_NOUN = re.compile(r"[- ](?!(?:is|be|of|in|and|that|with|for)\b)[a-z]{3}")
_NOT_MATHS = re.compile(
    r"[\x00-\x08\U000f0000-\U0010ffff#@\"“”`$✓✔∎□■]|\*\*[A-Za-z]{2}|^\*\*\S|^(?:[iI]\.e|e\.g|i\.i\.d|a\.s|s\.t)\."
)


def _is_maths(token: str) -> bool:
    if _NOT_MATHS.search(token) or re.fullmatch(r"\((?:[ivx]+|[A-Z]\d+)\)[,.:]?", token):
        return False
    for word in _LETTERS.findall(_NAMED.sub(" ", token)):
        if word.startswith("\\") or word == "abs" or (len(word) == 1 and word.isascii()):
            continue
        product = len(word) <= 3 and word.isascii()
        if not product or (not _OPERATOR.search(token.replace("-", "")) and _is_word(word)):
            return False
    return True


def _is_word(letters: str) -> bool:
    if len(letters) == 2:
        return letters.lower() in _SHORT_WORDS
    return letters.lower() not in ("abc", "xyz") and re.search("[aeiouy]", letters.lower()) is not None


def _trimmed(line: str, tokens: list[re.Match[str]]) -> tuple[int, int]:
    """The run without the articles, punctuation and half-brackets that belong to the sentence around it."""
    while len(tokens) > 1 and tokens[0][0] in ("a", "A", "I") and tokens[0].start() and tokens[1][0][0].isupper():
        tokens = tokens[1:]
    for n, token in enumerate(tokens[:MAX_TOKENS]):
        closed = group_end(line[: tokens[-1].end()], token.start()) if token[0][0] == "(" else True
        if n and not closed:
            tokens = tokens[:n]
            break
    start, end = tokens[0].start(), tokens[-1].end()
    for _ in range(min(end - start, MAX_TRIMMED)):
        run = line[start:end]
        if run[-1] in ".,;:?" or re.search(r"[.:]\*+\Z", run) or (run[-1] == ")" and run.count(")") > run.count("(")):
            end -= 1
        elif run[0] in ".,;: " or (run[0] == "(" and run.count("(") > run.count(")")):
            start += 1
        else:
            break
    return start, end


def _is_quantified(line: str, token: re.Match[str]) -> bool:
    """The i of "for every i, v_i < 1" is no part of the formula. The x of "for all x, y > 0" is."""
    letter = re.fullmatch(r"([a-z]),", token[0])
    before, after = line[max(0, token.start() - 20) : token.start()], line[token.end() : token.end() + 40]
    if letter is None or not re.search(r"\b(?:all|any|each|every|index|fixed) +\Z", before):
        return False
    return re.match(rf" *[^ ,]*[_({{]{letter[1]}\b", after) is not None


def _runs(line: str) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    for token in _TOKEN.finditer(line):
        maths = _is_maths(token[0])
        aside = bool(run) and token[0][0] == "(" and token.start() - run[-1].end() > 1 and run[-1][0][-1].isalnum()
        if run and (aside or not maths):
            yield run
            run = []
        if maths:
            run.append(token)
            if re.search(r"[^.][.:]\**\Z", token[0]) or (len(run) == 1 and _is_quantified(line, token)):
                yield run
                run = []
    if run:
        yield run


def formulas_in(line: str, *, continued: bool = False) -> Iterator[tuple[int, int]]:
    """Where the line holds a relation, a continued row, or a symbol on its own; or a side, if it is `continued`."""
    for run in _runs(line):
        start, end = _trimmed(line, run)
        found = line[start:end]
        alone = found == line.strip(" .,")
        if _SIGN.search(found):
            if alone or re.search(r"\w", found):
                yield start, end
        elif continued and not line[end:].strip() and (alone or _OPERATOR.search(found)):
            yield start, end
        elif _CITED.search(line, max(0, start - 12), start) or _is_a_word(line, start, end):
            continue
        elif found in ("a", "A", "I"):
            if re.match(r" +(?:be|is|for|and)\b", line[end:]):
                yield start, end
        elif all(map(_NAME.fullmatch, re.split(r", *", found))) or (alone and re.match(r"\+ *\S|⋮", found)):
            yield start, end


def _is_a_word(line: str, start: int, end: int) -> bool:
    """As the Greek letter of "the beta function" is."""
    spelt = line[start:end].isalpha() and line[start:end].isascii() and end - start > 1
    after_an_article = re.search(r"\b(?:[Tt]he|[Aa]n?) +\[?\Z", line[max(0, start - 8) : start])
    return bool(spelt and after_an_article and _NOUN.match(line, end))


def is_formula(line: str) -> bool:
    """Whether a line of a code block is mathematics, with at most a remark after it."""
    tokens = re.sub(r"\s(?:\([^()]*[a-z]{3}[^()]*\)|#.*)\s*$", "", line).split()
    return all(map(_is_maths, tokens)) and not re.search(r"[-+*/]=|==(?!>)|;\s*$|\w\.[A-Za-z]", line)


def has_relation(text: str) -> bool:
    return _SIGN.search(text) is not None


def to_latex(text: Text) -> Text:
    text = text.sub(r"\*\*", "^").sub(r"\.\.\.", r"\dots ")
    text = text.sub(_NAMED, lambda name: _SPELLINGS.get(name[0], "\\" + name[0]) + " ")
    edits: list[tuple[int, int, Text | str]] = []
    for match in re.finditer(r"(\^|_|\\sqrt |√|\babs)\(", text.chars):
        if end := group_end(text.chars, match.end() - 1):
            if match[1] == "abs":
                edits += [(*match.span(), r"\left|"), (end - 1, end, r"\right|")]
            else:
                edits += [(match.end() - 1, match.end(), "{"), (end - 1, end, "}")]
    text = text.splice(sorted(edits, key=lambda edit: edit[0]))
    return text.sub(
        r"(?<=[\^_])(?:-?\d+(?:\.\d+)?(?<!\^\d)|-[A-Za-z]|(?<=_)[ijkmn]{2})", lambda script: f"{{{script[0]}}}"
    )
