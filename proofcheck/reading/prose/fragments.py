"""Signs that one statement is spread over formulas or rows which are read one by one."""

import re

from proofcheck.reading.source.markup import SLOT, Page

_ALTERNATIVE = re.compile(rf"(?:\A|{SLOT})[\s,(]*or +{SLOT}")
_JOINED_ROW = r"\\\\[\s&]*(?:\\q?quad\s*)?\\text\{ *(?:or|and) *\}"
_TWO_CHAINS_SIDE_BY_SIDE = r"\\\\\s*&\s*(?:[=<>]|\\[lg]e)[^&]*&\s*&\s*(?:[=<>]|\\[lg]e)"
_INTERVAL_OR_LIMIT = r"\A\s*(?:\\left)?[\[(][^,]*,.*[\])][\s.,]*\Z|\\(?:to|rightarrow)\b"
_SIGNS = [
    (re.compile(rf"{words}({SLOT})"), re.compile(formula))
    for words, formula in (
        (r"\b(?:on|over|throughout|as)(?: the(?: \w+){1,2})? +", _INTERVAL_OR_LIMIT),
        (rf"(?<={SLOT})\s*", r"\A\s*\+"),
        ("", f"{_JOINED_ROW}|{_TWO_CHAINS_SIDE_BY_SIDE}"),
    )
]
"""The words before a formula, and what it then holds."""


def may_be_read_apart(words: str, page: Page) -> bool:
    """`words` are a sentence in lower case."""
    return bool(_ALTERNATIVE.search(words)) or any(
        formula.search(page.maths(slot).text.chars) for before, formula in _SIGNS for slot in before.findall(words)
    )
