"""A derivation as terminal text, a LaTeX document, Markdown, or part of a page."""

import re
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from proofcheck.reports import markup
from proofcheck.reports.evidence import MARKS, pieces
from proofcheck.reports.terminal import plain

from .derivation import Chain, Comparison, Derivation, Line
from .wrapping import break_formula, flowing, wrap

TEXT_WIDTH = 80
# Printed characters of mathematics that fit on a line of the LaTeX document.
PAGE_WIDTH = 70

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2.5cm]{geometry}
\usepackage{amsmath,amssymb}
\allowdisplaybreaks
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\begin{document}"""
_TEX_SIGNS = str.maketrans({sign: "\\" + sign for sign in "#%&_{}"})


def as_text(derivations: Sequence[Derivation]) -> str:
    lines: list[str] = []
    for derivation in derivations:
        lines += [derivation.title, "=" * len(derivation.title), *wrap(flowing(derivation.about), TEXT_WIDTH), ""]
        for chain in derivation.chains:
            lines += wrap(plain(f"${chain.start}$"), TEXT_WIDTH, "    ", "        ")
            for line in chain.lines:
                formula = break_formula(plain(f"${line.latex}$"), TEXT_WIDTH - 6)
                lines.append(("  = " if line.relation == "=" else "  ≤ ") + "\n      ".join(formula))
                lines += wrap(plain(f"{MARKS[line.step.verdict]} {_reason(line)}"), TEXT_WIDTH, " " * 8, " " * 10)
                lines += (text for comparison in line.comparisons for text in _compared(comparison))
            lines.append("")
    return "\n".join(lines[:-1])


def as_latex(derivations: Sequence[Derivation]) -> str:
    blocks = [_PREAMBLE]
    for derivation in derivations:
        blocks += [rf"\section*{{{_tex(derivation.title)}}}", _tex(derivation.about)]
        for chain in derivation.chains:
            blocks.append("\\begin{align*}\n" + _rows(chain) + "\n\\end{align*}")
            items = "".join(f"\\item[({number})] {_tex(note)}\n" for number, note in _notes(chain))
            blocks.append("\\begin{itemize}\\raggedright\n" + items + "\\end{itemize}")
    return "\n\n".join([*blocks, r"\end{document}"])


def as_markdown(derivations: Sequence[Derivation]) -> str:
    blocks = []
    for derivation in derivations:
        blocks += [f"## {derivation.title}", derivation.about]
        for chain in derivation.chains:
            blocks.append("$$\n\\begin{aligned}\n" + _rows(chain) + "\n\\end{aligned}\n$$")
            blocks.append("\n".join(f"{number}. {note}" for number, note in _notes(chain)))
    return "\n\n".join(blocks)


def html_blocks(derivation: Derivation) -> list[Markup]:
    blocks = [markup.paragraph(derivation.about)]
    for chain in derivation.chains:
        rows = [("", f"${chain.start}$", "")]
        for line, (_, note) in zip(chain.lines, _notes(chain), strict=True):
            rows.append(("=" if line.relation == "=" else "≤", f"${line.latex}$", f"{MARKS[line.step.verdict]} {note}"))
        blocks.append(markup.table(("", "Line", "Rule and verdict"), rows))
    return blocks


FORMATS = {"text": as_text, "latex": as_latex, "markdown": as_markdown}


def _reason(line: Line) -> str:
    return f"{line.rule} ({line.step.verdict})"


def _compared(comparison: Comparison) -> Iterator[str]:
    agrees = comparison.difference is None
    heading = f"· Agrees with {comparison.place}" if agrees else f"≠ Differs from {comparison.place}"
    yield from wrap(plain(heading), TEXT_WIDTH, " " * 8, " " * 10)
    for label, latex in () if agrees else (("theirs", comparison.printed), ("theirs − ours", comparison.difference)):
        parts = break_formula(plain(f"${latex}$"), TEXT_WIDTH - 26)
        yield f"{'':10}{label + ':':16}" + f"\n{'':26}".join(parts)


def _remark(comparison: Comparison) -> str:
    if comparison.difference is None:
        return f"Agrees with {comparison.place}."
    return f"Differs from {comparison.place}: ${comparison.printed}$. That minus ours is ${comparison.difference}$."


def _notes(chain: Chain) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(chain.lines, 1):
        yield number, " ".join([f"{_reason(line)}.", *map(_remark, line.comparisons)])


def _rows(chain: Chain) -> str:
    """The chain as rows of an alignment, each line numbered as its note is."""
    rows = [rf"& {chain.start}"]
    for number, line in enumerate(chain.lines, 1):
        first, *rest = break_formula(line.latex, PAGE_WIDTH, _printed_width)
        rows += [rf"& {line.relation} {first}", *(rf"& \qquad {part}" for part in rest)]
        rows[-1] += f" && ({number})"
    return " \\\\\n".join(rows)


def _printed_width(latex: str) -> int:
    return len(re.sub(r"[{}^_ ]|\\,", "", re.sub(r"\\[a-zA-Z]+", "x", latex))) + 2 * len(re.findall(r" [-+] ", latex))


def _tex(text: str) -> str:
    return "".join(f"${piece}$" if kind == "math" else piece.translate(_TEX_SIGNS) for kind, piece in pieces(text))
