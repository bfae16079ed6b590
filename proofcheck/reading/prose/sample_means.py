"""The definition that "$\\bar{x}$ is the sample mean" stands for."""

import re
from collections.abc import Sequence

from proofcheck.reading.source.markup import Page

_SAMPLE_MEAN = re.compile(r"\s*(?:the |their )?(?:sample|arithmetic|empirical) (?:mean|average)s?\s*")
_BARRED = re.compile(r"\\(?:bar|overline) ?\{?([A-Za-z])\}?")
_SUM = re.compile(r"\\(?:sum|prod)(?:\\limits)?(?:_\{\s*[a-z]\s*=\s*1\s*\}\^\{?([A-Za-z])(?:\}|(?<!\{[A-Za-z])))?")


def sample_means(subjects: Sequence[str], words: str, page: Page) -> list[str]:
    """Nothing, unless every sum in the text runs from 1 to the same size and no formula defines the means."""
    barred = [found for subject in subjects if (found := _BARRED.fullmatch(subject))]
    if len(barred) < len(subjects) or not _SAMPLE_MEAN.fullmatch(words):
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
