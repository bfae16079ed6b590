"""The definition that "$\\bar{x}$ is the sample mean" stands for."""

import re
from collections.abc import Sequence

from proofcheck.reading.prose.words.lexicon import Class
from proofcheck.reading.prose.words.tokens import Token
from proofcheck.reading.source.markup import Page

_SAMPLE_MEAN = ("sample", "arithmetic", "empirical")
"""The first words of the lexicon's nouns for it."""
_BARRED = re.compile(r"\\(?:bar|overline) ?\{?([A-Za-z])\}?")
_SUM = re.compile(r"\\(?:sum|prod)(?:\\limits)?(?:_\{\s*[a-z]\s*=\s*1\s*\}\^\{?([A-Za-z])(?:\}|(?<!\{[A-Za-z])))?")


def sample_means(subjects: Sequence[str], predicate: Sequence[Token], page: Page) -> list[str]:
    """Nothing, unless every sum in the text runs from 1 to the same size and no formula defines the means."""
    barred = [found for subject in subjects if (found := _BARRED.fullmatch(subject))]
    nouns = [token for token in predicate if token.kind is not Class.DEFINITE]
    if len(barred) < len(subjects) or [(token.kind, token.words in _SAMPLE_MEAN) for token in nouns] != [
        (Class.NOUN, True)
    ]:
        return []
    maths = "\n".join(formula.text.chars for formula in page.formulas)
    sizes = set(_SUM.findall(maths))
    if len(sizes) != 1 or not (size := sizes.pop()):
        return []
    for mean in barred:
        defined = re.search(rf"(?:^|[,;]|quad)[\s&]*{re.escape(mean[0])}[\s&]*:?=", maths, re.MULTILINE)
        if defined or not re.search(rf"(?<![A-Za-z]){mean[1]}_(?:i|\{{i\}})", maths):
            return []
    return [rf"{mean[0]} := \frac{{1}}{{{size}}} \sum_{{i=1}}^{{{size}}} {mean[1]}_i" for mean in barred]
