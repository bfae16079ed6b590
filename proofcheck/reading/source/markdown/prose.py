"""The second pass over Markdown, once its formulas are cut out: blocks and inline markup become a `Page`'s marks."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from markdown_it.token import Token

from proofcheck.reading.source import plain
from proofcheck.reading.source.files import Sources
from proofcheck.reading.source.markdown.directives import Edit, block_of, code_slot
from proofcheck.reading.source.markdown.parser import Parsed
from proofcheck.reading.source.page import BEGIN_ASIDE, END_ASIDE, END_LIST, SLOT, Maths, Page
from proofcheck.reading.source.tex.blocks import kind_in
from proofcheck.reading.source.text import Text, group_end

_QUOTE = re.compile(r"(?:[ \t]*> ?)+(?![=<>])")
_INDENT = re.compile(r"[ \t]*")
_LETTERED_ITEM = re.compile(r" *(?:\(?(?:[A-Za-z]|[ivx]+)[.)]|\(\d+\)) ")
"""Pandoc reads this as an item of a list. What is indented under it is no code to its author, whatever the renderer."""
_ATTRIBUTES = re.compile(r"\{(?::|[ \t]*[#.][A-Za-z])[^{}\n]*\}")
_TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9]*)(.*)>", re.DOTALL)
_TAGS = {
    **dict.fromkeys(("b", "strong", "i", "em"), ("**", "**")),
    **dict.fromkeys(
        ("p", "div", "section", "blockquote", "details", "summary", "hr", "figure", "tr"), ("\n\n", "\n\n")
    ),
    **dict.fromkeys(
        ("br", "span", "a", "center", "img", "font", "u", "small", "td", "th", "tbody", "thead"), (" ", " ")
    ),
    **dict.fromkeys(("iframe", "video", "source", "mark", "code"), (" ", " ")),
    **dict.fromkeys(("ul", "ol"), (r"\begin{itemize}", r"\end{itemize}")),
    **{f"h{level}": (f"\n\n{'#' * level} ", "\n\n") for level in range(1, 7)},
    **dict.fromkeys(("del", "s", "strike"), (r"\sout{", "}")),
    "li": (r"\item ", ""),
    "sub": ("_{", "}"),
    "sup": ("^{", "}"),
    "table": (r"\begin{tabbing}", r"\end{tabbing}"),
    "figcaption": (BEGIN_ASIDE, END_ASIDE),
}
_STRUCK = re.compile(r"(?<!~)~~(?![~\s])(?:[^~\n]|\n(?!\n))+(?<!\s)~~(?!~)")
_CITATION = re.compile(r"\\@ref\(([\w:/-]+)\)|(?<![\w@])@((?:eq|thm|lem|cor|prp|cnj|def|exm|exr|sec|fig|tbl)-[\w-]+)")


@dataclass
class Prose:
    page: Page
    sources: Sources
    references: dict[str, Any]
    indented_code: bool

    def of(self, text: Text) -> Text:
        parsed = Parsed(text, self.references, code=self.indented_code)
        text = _with_footnotes(_spliced(text, self._blocks(parsed)))
        parsed = Parsed(text, self.references)
        text = _spliced(text, self._inline(parsed))
        text = _spliced(text, (edit for found in _STRUCK.finditer(text.chars) for edit in _struck(*found.span())))
        text = text.sub(_CITATION, lambda cited: rf"\ref{{{cited[1] or cited[2]}}}").sub(r"\[-?@[^\[\]]*\]", "")
        return text.sub(r"https?://\S+", "…").sub(_ATTRIBUTES, "").sub("\t", " ")

    def _blocks(self, parsed: Parsed) -> Iterator[Edit]:
        text, lists, quotes = parsed.text, list[Token](), 0
        lettered = False
        for token, following in zip_longest(parsed.tokens, parsed.tokens[1:]):
            start, end = parsed.extent(token)
            match token.type:
                case "blockquote_open" | "blockquote_close":
                    quotes += token.nesting
                    if token.nesting == quotes == 1:
                        yield from _labelled(parsed, token)
                        marks = (_QUOTE.match(text.chars, parsed.line(line)[0]) for line in range(*token.map or [0]))
                        yield from ((*mark.span(), "") for mark in marks if mark)
                case "bullet_list_open" | "ordered_list_open":
                    lists.append(token)
                case "bullet_list_close" | "ordered_list_close":
                    end = parsed.extent(lists.pop())[1]
                    if not lists and end <= len(text):
                        yield end, end, text[end - 1 : end].reworded(f"\n\n{END_LIST}\n")
                case "list_item_open":
                    at = mark.end() if quotes and (mark := _QUOTE.match(text.chars, start)) else start
                    if indent := _INDENT.match(text.chars, at):
                        yield *indent.span(), "  " * (len(lists) - 1)
                case "paragraph_open" if not quotes:
                    lettered = _LETTERED_ITEM.match(text.chars, start) is not None
                    yield from _labelled(parsed, token)
                case "heading_open" if following:
                    yield from self._heading(parsed, token, following.content)
                case "hr":
                    yield start, end, ""
                case "table_open":
                    self.page.list_formulas(text.chars[start:end])
                case "admonition_open":
                    yield from _admonition(parsed, token)
                case "code_block" if not lettered:
                    yield start, end, self._code(parsed.content(token, (token.map or [0])[0]))

    def _heading(self, parsed: Parsed, token: Token, title: str) -> Iterator[Edit]:
        """Dashes under several lines, or under a formula, were meant as a rule, whatever the renderer makes of them."""
        start, end = parsed.extent(token)
        if token.markup in "=-":
            if "\n" not in title and re.search(r"\w", title) and not re.search(SLOT, title):
                at = parsed.text.chars.find(title, start)
                yield at, at, "# " if token.markup == "=" else "## "
            yield parsed.text.chars.rfind("\n", start, end) + 1, end, ""
        else:
            self.page.list_formulas(title)

    def _code(self, code: Text) -> str:
        if re.search(SLOT, code.chars):
            cause = "this is indented by four spaces, so it is printed as code and its formulas are not checked"
            self.page.note(self.sources.place(code.starts[0]), cause)
            return ""
        return code_slot(code, self.page, display=True)

    def _inline(self, parsed: Parsed) -> Iterator[Edit]:
        text, endings = parsed.text, list[str]()
        for start, end in dict.fromkeys(
            parsed.extent(each) for each in parsed.tokens if each.type in ("inline", "html_block") and each.map
        ):
            for span in parsed.spans(start, end):
                written = text.chars[span.start : span.end]
                if span.rule == "link" and not plain.is_formula(written):
                    yield span.start, span.start + 1, ""
                    yield span.label_end, span.end, ""
                elif span.rule in ("image", "autolink"):
                    slots = " ".join(re.findall(SLOT, written))
                    self.page.list_formulas(slots)
                    yield span.start, span.end, f"{BEGIN_ASIDE}{slots}{END_ASIDE}" if slots else " "
                elif span.rule == "entity":
                    yield span.start, span.end, "".join(c if c.isprintable() else " " for c in html.unescape(written))
                elif span.rule == "html_inline" and (printed := _html(written, endings)) is not None:
                    yield span.start, span.end, printed


def _struck(start: int, end: int) -> tuple[Edit, Edit]:
    opening, closing = _TAGS["del"]
    return (start, start + 2, opening), (end - 2, end, closing)


def _html(written: str, endings: list[str]) -> str | None:
    """None for what only looks like a tag, as in "a<b and c>d". `endings` holds what each open div prints last."""
    tag = _TAG.fullmatch(written)
    if tag is None or tag[2].lower() not in _TAGS or (len(tag[2]) == 1 and tag[3].strip(" /") and "=" not in tag[3]):
        return None
    if tag[2].lower() != "div":
        return _TAGS[tag[2].lower()][bool(tag[1])]
    if tag[1]:
        return endings.pop() if endings else "\n\n"
    block = block_of(tag[3])
    endings.append(rf"\end{{{block[0]}}}" if block else "\n\n")
    return block[1] if block else "\n\n"


def _labelled(parsed: Parsed, token: Token) -> Iterator[Edit]:
    """Kramdown gives a block its class on the line before or after it: {: .theorem}."""
    start, end = parsed.extent(token)
    first, past = token.map or (0, 1)
    lines = [first - 1] * (first > 0 and token.type == "blockquote_open") + [first, past - 1]
    for line in lines:
        written = parsed.text.chars[slice(*parsed.line(line))].strip()
        block = block_of(written) if written.startswith("{:") and _ATTRIBUTES.fullmatch(written) else None
        if block and _ATTRIBUTES.sub("", parsed.text.chars[start:end]).strip():
            yield start, start, f"{block[1]} "
            yield end, end, parsed.text[end - 1 : end].reworded(rf"\end{{{block[0]}}}")
            return


def _admonition(parsed: Parsed, token: Token) -> Iterator[Edit]:
    start, end = parsed.extent(token)
    kind = kind_in(f"{token.meta['tag']} {token.content.split(' ')[0]}")
    yield (
        start,
        parsed.line((token.map or [0])[0])[1],
        rf"\begin{{{kind}}}[{{{token.content}}}]" if kind else token.content,
    )
    yield end, end, parsed.text[end - 1 : end].reworded(rf"\end{{{kind}}}" if kind else "\n")


def _spliced(text: Text, edits: Iterator[Edit]) -> Text:
    """Of two edits that overlap, the later gives up its start."""
    kept, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        if end >= done:
            kept.append((max(start, done), end, new))
            done = end
    return text.splice(kept)


def _with_footnotes(text: Text) -> Text:
    """Each moves to where it is first cited."""
    edits: list[Edit] = []
    for opener in re.finditer(r"(?<=[A-Za-z.,;:)]{2})\^\[(?=[^\]]* )", text.chars):
        if end := group_end(text.chars, opener.end() - 1):
            edits += [(*opener.span(), BEGIN_ASIDE), (end - 1, end, END_ASIDE)]
    if "[^" in text.chars:
        parsed = Parsed(text, {})
        cited = {found[1]: found for found in reversed(list(re.finditer(r"\[\^([^\s\]]+)\](?!:)", text.chars)))}
        for token in parsed.tokens:
            if token.type == "footnote_reference_open":
                start, end = parsed.extent(token)
                note = text[text.chars.find("]:", start) + 2 : end].sub(r"\s+", " ").strip()
                aside = text[start : start + 1].reworded(BEGIN_ASIDE) + note + END_ASIDE
                citation = cited.get(token.meta["label"])
                moves = citation is not None and not start <= citation.start() < end
                edits += [(*citation.span(), aside), (start, end, "")] if citation and moves else [(start, end, aside)]
    return _spliced(text, iter(edits)).sub(r"\[\^[^\s\]]+\]", "")


_SQUARE_ASIDE = re.compile(r"(?m)(?<=[^\n] )\[((?:as|by|since|because|using|from|[a-z]{4,})\b[^\n]{0,200})\](?= *$)")
_CONTINUES = re.compile(r"\n\s{0,80}(?:=(?![=>])|[≤≥]|[<>]=(?!>))")


def with_plain_slots(text: Text, page: Page) -> Text:
    """Cut out the formulas that are typed with no dollars."""
    edits = []
    text = text.sub(
        _SQUARE_ASIDE, lambda aside: text[aside.start() : aside.start() + 1].reworded("(") + text.group(aside, 1) + ")"
    )
    for line in re.finditer(r"(?m)^ *(?:[-*+•] +(?=\S)|\d+[.)] +)?([^#\n][^\n]*)", text.chars):
        row = re.fullmatch(r" *\|.*\| *", line[0]) and not plain.is_formula(line[0])
        continued = _CONTINUES.match(text.chars, line.end()) is not None
        for start, end in () if row else plain.formulas_in(line[1], continued=continued):
            found = text[line.start(1) + start : line.start(1) + end]
            alone = found.chars == line[0].strip(" .,")
            edits.append((line.start(1) + start, line.start(1) + end, page.slot(Maths(plain.to_latex(found), alone))))
    return text.splice(edits)
