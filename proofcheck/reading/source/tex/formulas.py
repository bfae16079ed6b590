"""Cutting the formulas out of a text whose macros have been expanded."""

import re
from dataclasses import dataclass

from proofcheck.reading.source.files import Sources
from proofcheck.reading.source.page import END_PROOF, GAP, LAYOUTS, Maths, Page
from proofcheck.reading.source.rows import SYSTEM, is_a_statement
from proofcheck.reading.source.tex.commands import BEGIN_UNDECIDED, END_UNDECIDED
from proofcheck.reading.source.tex.comments import uncommented
from proofcheck.reading.source.tex.overlays import on_last_slide
from proofcheck.reading.source.tex.stream import Stream, joined
from proofcheck.reading.source.text import MAX_ARGUMENT, Text, group_end

_CLOSERS = {r"\[": r"\]", r"\(": r"\)", "$$": "$$", r"\\[": r"\\]", r"\\(": r"\\)"}
_OPENER = rf"\\begin\{{(?P<layout>{LAYOUTS})\}}|\\ensuremath\s*\{{|\\[\[(]|\$\$?|\\."
_IN_LATEX = re.compile(_OPENER, re.DOTALL)
_IN_MARKDOWN = re.compile(rf"\\\\[\[(](?![-\d.]+ ?[a-z]{{2}}\])|{_OPENER}", re.DOTALL)
_INLINE_TOKEN = re.compile(rf"\\.|[{{}}$]|\n\n{GAP}\n\n|\n[ \t]*\n", re.DOTALL)
_TOMBSTONE = re.compile(r"\s*(?:\\(?:hfill|q?quad)\s*)*\\(?:qed|(?:black)?square|Box)\s*")
_LABEL_AFTER = re.compile(
    r"[ \t]*(?:\((?P<myst>[a-z]\w*[-:_][\w:.-]+)\)(?=[ \t]*(?:\n|\Z))|\s*\{#(?P<quarto>[\w:.-]+)[^{}\n]*\})"
    r"|\s*\\label\{(?P<role>[^{}]*)\}"
)
_EMPHASIS = re.compile(
    r"\s*(?:\\color\s*\{\w+\}\s*|\\(?:displaystyle|textstyle|small|[lL]arge|footnotesize)\s*)*"
    r"(?:\\(?:boxed|underline|mathbf|boldsymbol|bm|pmb)\s*)?\{"
)
_ROWS = re.compile(rf"\s*(?:\\displaystyle\s*)?\\begin\{{{LAYOUTS}\}}|{SYSTEM.pattern}", re.DOTALL)
"""Rows are a display, whichever dollar signs hold them."""
_BRACKETED = re.compile(r"\s*\(([^()]*)\)\s*")
_INTERTEXT = (r"\intertext", r"\shortintertext")
_WRAPPERS = {r"\ensuremath": 0, r"\textcolor": 1, r"\mathcolor": 1, r"\lefteqn": 0}
"""Commands that change only how their last argument looks, with the number of arguments before it."""


@dataclass
class Cutter:
    page: Page
    sources: Sources
    markdown: bool = False
    kramdown: bool = False
    """Double dollars within a line of text are inline there."""

    def with_slots(self, text: Text) -> Text:
        chars, done = text.chars, 0
        edits: list[tuple[int, int, Text | str]] = []
        unclosed: set[str] = set()
        while opener := (_IN_MARKDOWN if self.markdown else _IN_LATEX).search(chars, done):
            start = done = opener.end()
            closer = rf"\end{{{opener['layout']}}}" if opener["layout"] else _CLOSERS.get(opener[0])
            if opener[0] == "$" or opener[0].startswith(r"\ensuremath"):
                past = self._inline_end(chars, start) if opener[0] == "$" else group_end(chars, start - 1)
                if past is None:
                    continue
                end, done = past - 1, past
            elif closer is None:
                continue
            elif closer in unclosed or (end := chars.find(closer, start)) < 0:
                unclosed.add(closer)
                if not opener[0].startswith("\\\\"):
                    problem = f"{opener[0]} is never closed; add {closer}"
                    edits.append((*opener.span(), self.page.slot(Maths(text.group(opener), True, problem=problem))))
                continue
            else:
                done = end + len(closer)
            maths = text[opener.start() : done] if opener["layout"] else text[start:end]
            display = closer not in (None, r"\)", r"\\)", r"\end{math}")
            if self.markdown:
                line = chars[chars.rfind("\n", max(0, start - 500), opener.start()) + 1 : opener.start()]
                maths = self._out_of_markdown(maths, quoted=line.lstrip(" \t-*").startswith(">"))
                if self.kramdown and opener[0] == "$$" and line.strip(" \t>") and r"\begin" not in maths.chars:
                    display = False
                if display and (label := _LABEL_AFTER.match(chars, done)):
                    maths, done = maths + rf" \label{{{label[label.lastgroup or 0]}}}", label.end()
            edits.append((opener.start(), done, self._slots(maths, display, text[opener.start() : done])))
        return text.splice(edits)

    def _inline_end(self, chars: str, start: int) -> int | None:
        """Past the closing dollar. One inside braces belongs to a \\text, unless the braces never close."""
        depth, first, end = 0, None, None
        for token in _INLINE_TOKEN.finditer(chars, start, start + MAX_ARGUMENT):
            depth += (token[0] == "{") - (token[0] == "}")
            if token[0] == "$":
                first = first or token.end()
                if depth <= 0 or not re.search(r"\\(?:text|[mh]box|tag)", chars[start:first]):
                    end = token.end()
                    break
            elif token[0].isspace():
                break
        end = end or first
        return None if end is None or (self.markdown and _is_price(chars, start, end)) else end

    def _out_of_markdown(self, maths: Text, *, quoted: bool) -> Text:
        """Outside LaTeX a per cent sign after a number is no comment. Bookdown writes a label as (\\#eq:name)."""
        maths = maths.sub(r"\n[ \t]*> ?", "\n") if quoted else maths
        maths = maths.sub(r"(?<=\d)%|(?<=\d )%(?! *proofcheck)", r"\%").sub("\t", " ")
        return uncommented(maths, self.page).sub(r"\(\\#([\w:/-]+)\)", lambda label: rf"\label{{{label[1]}}}")

    def _slots(self, maths: Text, display: bool, whole: Text) -> Text:
        """One slot, unless words stand between its rows."""
        if _TOMBSTONE.fullmatch(maths.chars):
            return whole.reworded(END_PROOF)
        if not display and (aside := _BRACKETED.fullmatch(maths.chars)) and is_a_statement(aside[1]):
            return whole.reworded(f"({self._slot(maths.group(aside, 1), display)})")
        if "intertext" not in maths.chars:
            return whole.reworded(self._slot(maths, display))
        stream, parts = Stream(maths), []
        while True:
            rows, command = stream.take_until(_INTERTEXT.__contains__)
            parts.append((rows or whole).reworded(f"{self._slot(rows, display)}\n"))
            if command is None:
                return Text.join(parts)
            parts.append(self.with_slots(stream.argument().sub("intertext", "")) + "\n")

    def _slot(self, maths: Text, display: bool) -> str:
        problem = next((cause for _, cause in self.page.gaps_in(maths)), None)
        if BEGIN_UNDECIDED in maths.chars or END_UNDECIDED in maths.chars:
            problem = "only running TeX could tell which branch of its conditional is printed"
        maths, hidden = on_last_slide(_unwrapped(maths.sub(f"\n\n{GAP}\n\n", " ")))
        if hidden:
            cause = "this formula changes from slide to slide, and is read as the last one shows it"
            self.page.note(self.sources.place(hidden.starts[0]), cause)
        maths = _without_emphasis(maths)
        return self.page.slot(Maths(maths, display or bool(_ROWS.match(maths.chars)), problem=problem))


def _without_emphasis(maths: Text) -> Text:
    """A box, a colour or a font around a whole relation is no part of it."""
    while found := _EMPHASIS.match(maths.chars):
        end = group_end(maths.chars, found.end() - 1)
        if end is None or maths.chars[end:].strip(" \n.,;") or not is_a_statement(maths.chars[found.end() : end - 1]):
            break
        maths = maths[found.end() : end - 1] + maths[end:]
    return maths


def _unwrapped(maths: Text) -> Text:
    """Braces that TeX does not print must not group: x \\textcolor{red}{+ 1} is a sum."""
    if not any(wrapper in maths.chars for wrapper in _WRAPPERS):
        return maths
    stream = Stream(maths)
    while stream.work < 10 * MAX_ARGUMENT and (command := stream.copy_until(_WRAPPERS.__contains__)):
        script = joined(stream.output[-2:]).chars.rstrip().endswith(("^", "_"))
        stream.bracketed("[", "]")
        *_, inner = (stream.argument() for _ in range(_WRAPPERS[command.chars] + 1))
        whole = script or stream.peek() in ("^", "_")
        inner = command.reworded("{") + inner + "}" if whole else inner.strip()
        stream.push(inner.widened(command.starts[0], stream.end))
    stream.copy_until(lambda _: False)
    return joined(stream.output)


def _is_price(chars: str, start: int, end: int) -> bool:
    """As in "costs $5 or $10" and "5$ a day": the sign that would close the formula opens something else."""
    body, after = chars[start : end - 1], chars[end : end + 1]
    if chars[max(0, start - 2) : start - 1].isdigit() and re.match(r"[\s.,;)/]", body):
        return True
    opens = body[-1:] in " \t\n(" and (after.isalnum() or after in ("\\", "(", "|", "$"))
    worded = re.search(r"(?<![\\{\w])[a-z]{2,}[,:]? \Z", body) is not None
    return body[:1].isdigit() and (after.isdigit() or opens or worded)
