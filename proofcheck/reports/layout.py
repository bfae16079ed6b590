"""A formula as its author laid it out: in rows and two columns, and cut where each of its steps ends."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from proofcheck.judging.verdicts import Step
from proofcheck.reading.source.markup import LAYOUTS
from proofcheck.reading.source.rows import RELATION, has_relation

_BRACED = r"\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_TOKEN = re.compile(
    rf"(?P<layout>\\begin\{{{LAYOUTS}\}}(?:\[[tbc]\]|(?<=at\}})\{{\d\}}|(?<=at\*\}})\{{\d\}}|\{{[rclC ]{{2,}}\}})?"
    rf"|\\end\{{{LAYOUTS}\}})|(?P<tag>\\(?:tag\*?|label){_BRACED})|(?P<words>\\(?:short)?intertext{_BRACED})"
    r"|(?P<row>\\\\\*?(?:\[-?[\d.]+ ?[a-z]+\])?)|(?P<column>&+)"
    r"|(?P<group>\{|\\(?:left|begin)(?![A-Za-z]))|(?P<ungroup>\}|\\right\s*(?:\\[A-Za-z]+|\\?\S)|\\end\{[^{}]*\})"
    rf"|(?P<pause>{RELATION.pattern}|[,;]|\\(?:q?quad|text\w*|overset|stackrel|underset|land)(?![A-Za-z]))"
    r"|(?P<open>[(\[]|\\\{)|(?P<close>[)\]]|\\\})|\\[A-Za-z]+|\\.",
    re.DOTALL,
)


@dataclass
class Piece:
    latex: str
    steps: list[Step] = field(default_factory=list)
    """Those that end with it."""


@dataclass
class Row:
    left: list[Piece] = field(default_factory=list)
    """What stands before its first ampersand."""
    right: list[Piece] = field(default_factory=list)
    tag: str = ""
    aligned: bool = False


def rows_of(latex: str, ends: Sequence[tuple[int, Step]] = ()) -> list[Row]:
    """`ends` has an offset at or just before the end of each step. A cut falls at the next pause in the formula."""
    tokens = list(_outermost(latex))
    pauses = [token.start() for token in tokens if token.lastgroup != "column" or token[0] == "&&"]
    pauses.append(len(latex))
    ending: dict[int, list[Step]] = {}
    for end, step in ends:
        ending.setdefault(pauses[bisect_left(pauses, min(end, len(latex)))], []).append(step)
    breaks = {token.start(): token for token in tokens if token.lastgroup != "pause"}
    rows, last, held = [Row()], None, ""
    for start, end in pairwise(sorted({0, len(latex), *ending, *breaks})):
        if token := breaks.get(start):
            start = token.end()
            row = rows[-1]
            match token.lastgroup:
                case "row":
                    rows.append(Row())
                case "words":
                    rows += [Row(right=[Piece(rf"\text{token[0][token[0].index('{') :]}")]), Row()]
                case "tag" if not row.tag or token[0].startswith(r"\tag"):  # References show a label as it was typed.
                    row.tag = token[0][token[0].index("{") + 1 : -1]
                case "column" if not row.aligned:
                    row.left, row.right, row.aligned = row.right, [], True
                case "column":
                    held += r" \qquad " if len(token[0]) > 1 else r" \; "
        held += latex[start:end]
        following = breaks.get(end)
        kind = following and following.lastgroup
        if end not in ending and (kind in ("layout", "tag") or (kind == "column" and rows[-1].aligned)):
            continue
        if held.strip():
            rows[-1].right.append(last := Piece(held))
        held = ""
        if end in ending:
            if last is None:
                rows[-1].right.append(last := Piece(""))
            last.steps += ending[end]
    return [_with_remark_joined(row) for row in rows if row.left or row.right]


def _with_remark_joined(row: Row) -> Row:
    """Words or punctuation after a row's last step stay on its line when the evidence opens below."""
    if len(row.right) > 1 and not row.right[-1].steps and not has_relation(row.right[-1].latex):
        row.right[-2].latex += row.right[-1].latex
        del row.right[-1]
    return row


def _outermost(latex: str) -> Iterator[re.Match[str]]:
    """The tokens of layout outside every group, and the pauses that are outside every bracket too."""
    groups = brackets = 0
    for token in _TOKEN.finditer(latex):
        match token.lastgroup:
            case "group" | "ungroup":
                groups = max(0, groups + (1 if token.lastgroup == "group" else -1))
            case _ if groups:
                pass
            case "open" | "close":
                brackets = max(0, brackets + (1 if token.lastgroup == "open" else -1))
            case "pause" if brackets:
                pass
            case str(kind):
                brackets *= kind != "row"
                yield token
