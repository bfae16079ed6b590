"""markdown-it, set up to say where in the source each block and each inline element stands."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

from proofcheck.reading.source.text import Text

_DIV = re.compile(r":{3,}(?!:|\s*\{[A-Za-z][\w:-]*\})\s*(.*?)[\s:]*\Z")
_INLINE_RULES = {
    "backticks": rules_inline.backtick,
    "link": rules_inline.link,
    "image": rules_inline.image,
    "autolink": rules_inline.autolink,
    "html_inline": rules_inline.html_inline,
    "entity": rules_inline.entity,
}


@dataclass(frozen=True)
class Span:
    """An inline element, by the name of the rule that read it."""

    rule: str
    start: int
    end: int
    label_end: int
    """The place of the bracket that ends the words of a link."""


def _recorded(name: str, rule: Callable[[StateInline, bool], bool]) -> Callable[[StateInline, bool], bool]:
    def recording(state: StateInline, silent: bool) -> bool:
        start = state.pos
        if not rule(state, silent):
            return False
        if not silent and state.src is state.env["source"]:
            label_end = state.md.helpers.parseLinkLabel(state, start, True) if name == "link" else 0
            state.env["spans"].append(Span(name, start, state.pos, label_end))
        return True

    return recording


def _div(state: StateBlock, line: int, _: int, silent: bool) -> bool:
    """A line of colons that opens or closes one of Pandoc's divs. They nest, so the caller pairs them."""
    found = _DIV.match(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    if found and not silent:
        token = state.push("div", "", 0)
        token.info, token.map, state.line = found[1], [line, line + 1], line + 1
    return found is not None


@cache
def _parser(myst: bool, indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"inline_definitions": True}).enable("table").disable("inline")
    parser.use(colon_fence_plugin).use(admon_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    parser.block.ruler.before("colon_fence", "div", _div, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    for name, rule in _INLINE_RULES.items():
        parser.inline.ruler.at(name, _recorded(name, rule))
    parser.inline.ruler.disable("footnote_ref")
    if myst:
        parser.use(myst_block_plugin)
    return parser if indented_code else parser.disable("code")


class Parsed:
    def __init__(self, text: Text, references: dict[str, Any], *, myst: bool = False, code: bool = False) -> None:
        """`references` collects the targets of links, which may be defined anywhere."""
        self.text = text
        self._parser, self._references = _parser(myst, code), references
        self.tokens = self._parser.parse(text.chars, {"references": references})
        self._starts = [0, *accumulate(len(line) + 1 for line in text.chars.split("\n"))]

    def line(self, number: int) -> tuple[int, int]:
        """Without its line end."""
        return self._starts[number], self._starts[number + 1] - 1

    def extent(self, token: Token) -> tuple[int, int]:
        first, past = token.map or (0, 1)
        return self._starts[first], self._starts[min(max(past, first + 1), len(self._starts) - 1)] - 1

    def content(self, token: Token, first: int) -> Text:
        """The lines of a block of code from line `first`, without the marks and indents of what it stands in."""
        lines = []
        for number, line in enumerate(token.content.removesuffix("\n").split("\n") if token.content else [], first):
            start, end = self.line(number)
            lines.append(self.text[max(start, end - len(line)) : end + 1])
        return Text.join(lines)

    def spans(self, start: int, end: int) -> list[Span]:
        """The inline elements of this stretch. Those in the words of a link come before the link."""
        source, spans = self.text.chars[start:end], list[Span]()
        if re.search(r"[`<\[&]", source):
            environment = {"references": self._references, "source": source, "spans": spans}
            self._parser.inline.parse(source, self._parser, environment, [])
        return [Span(each.rule, start + each.start, start + each.end, start + each.label_end) for each in spans]
