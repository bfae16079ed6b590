"""The LaTeX that pandoc writes for an equation, brought to what its author would have typed."""

import re

from proofcheck.reading.source.tex.commands import unread
from proofcheck.reading.source.text import group_end
from proofcheck.reading.source.word.package import OBJECT, PICTURE, TEXT_BOX, UNSEEN

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_OPERAND = re.compile(rf"\\(?:sum|prod|i+nt|big[a-z]+|max|min|sup|inf|lim)(?:\\limits)?(?:[_^]{_GROUP})*+\{{")
_STYLED = re.compile(r"\\(math(?:bb|cal|scr|frak|bf))\{([^{}]*)\}")
_SPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"\s+", " "),
        (r"[_^]\{\}", ""),
        (r"\\lbrack\b", "["),
        (r"\\rbrack\b", "]"),
        (
            r"\\left\\\{ ?\\begin\{(matrix|array|aligned)\}(?:\{[rcl]+\})?(.*?)\\end\{\1\} ?\\right\.",
            r"\\begin{cases}\2\\end{cases}",
        ),
        (
            r"\A\\begin\{(matrix|array)\}(?:\{[rcl]+\})?((?:(?!\\end\{\1\}).)*)\\end\{\1\}\Z",
            r"\\begin{aligned}\2\\end{aligned}",
        ),
        (r"\\#(?:\\ | )*(?:\\left)?\( ?([\w.*]+) ?(?:\\right)?\)", r" \\tag{\1}"),
    )
]


def as_typed(latex: str) -> str:
    for pattern, spelling in _SPELLINGS:
        latex = pattern.sub(spelling, latex)
    latex = _STYLED.sub(_styled, _without_operand_braces(latex)).replace("$", "＄").strip()
    if latex.count(r"\parallel") % 2 == 0:
        latex = latex.replace(r"\parallel", r"\|")
    spoilt, count = re.subn(f"[{PICTURE}{OBJECT}{TEXT_BOX}{UNSEEN}]", "", latex)
    return f"{spoilt} {unread('a part of this equation is hidden, struck out or a picture')}" if count else latex


def _without_operand_braces(latex: str) -> str:
    """Word keeps a box for what follows a sum, but does not print it, so a reader cannot tell where it ends."""
    for operator in reversed(list(_OPERAND.finditer(latex))):
        if end := group_end(latex, operator.end() - 1):
            latex = f"{latex[: operator.end() - 1]} {latex[operator.end() : end - 1]} {latex[end:]}"
    return latex


def _styled(run: re.Match[str]) -> str:
    """Word gives the style of a letter to the signs typed beside it too, as in x\\mathbb{\\in R}."""
    if run[2].isalnum():
        return run[0]
    return re.sub(r"(\\[A-Za-z]+)|[A-Za-z]", lambda token: token[1] or rf"\{run[1]}{{{token[0]}}}", run[2]) + " "
