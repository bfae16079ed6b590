"""The first pass over Markdown: code and comments go, and what each dialect adds is spelt as LaTeX."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from markdown_it.token import Token

from proofcheck.errors import UserError
from proofcheck.reading.source import plain
from proofcheck.reading.source.markdown.parser import Parsed, Span
from proofcheck.reading.source.page import Maths, Page
from proofcheck.reading.source.tex.blocks import KIND_OF, kind_in
from proofcheck.reading.source.text import Text

MAX_DIRECTIVE_DEPTH = 20

Edit: TypeAlias = tuple[int, int, Text | str]

_PROGRAMS = re.compile(
    "code|code-block|code-cell|sourcecode|literalinclude|raw|raw-cell|mermaid|graphviz|bibliography|toctree"
    "|tableofcontents|contents|image|index|r|python|julia|ojs|bash|sql|stan|dot|tikz|css|js|=.*"
)
_LISTINGS = {"prf:algorithm": "algorithm", "list-table": "tabbing", "csv-table": "tabbing"}
_OPTIONS = re.compile(r"\s*---\n.*?\n---[ \t]*\n|(?:[ \t]*:[\w-]+:.*?(?:\n|\Z))*", re.DOTALL)
_LABEL = re.compile(r"\b(?:label|name)[ \t]*:[ \t]*(\S+)")
_ROLE = re.compile(r"(?:\{(?P<myst>[\w:-]+)\}|:(?P<rest>[a-z_]+):|(?P<dollar>\$))\Z")
_REFERENCES = ("eq", "eqref", "ref", "numref", "prf:ref")
_UNPRINTED_HTML = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|pre)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)


def block_of(attributes: str) -> tuple[str, str] | None:
    """The kind of block that a class or an identifier such as #thm-main names, and the LaTeX that opens it."""
    title = re.search(r"""\b(?:name|title|text)\s*=\s*(["'])(.*?)\1""", attributes)
    label = re.search(r"""(?:#|\b(?:id|label)\s*=\s*["'])([\w:-]+)""", attributes)
    classes = re.sub(r"""\b(?!class)[\w-]+\s*=\s*(["']).*?\1|#[\w:-]+""", "", attributes)
    names = [*re.findall(r"[A-Za-z]+", classes), *re.findall(r"#([a-z]+)-", attributes)]
    kind = next((KIND_OF[name.lower()] for name in names if name.lower() in KIND_OF), None)
    return (kind, _opening(kind, title[2] if title else "", label[1] if label else "")) if kind else None


def _opening(environment: str, title: str, label: str) -> str:
    return rf"\begin{{{environment}}}" + f"[{{{title}}}]" * bool(title) + rf"\label{{{label}}}" * bool(label)


def code_slot(code: Text, page: Page, *, display: bool = False) -> str:
    """A slot if the code is mathematics, and otherwise nothing."""
    code = code.sub("\t", " ")
    if not all(map(plain.is_formula, code.chars.split("\n"))) or (display and not plain.has_relation(code.chars)):
        return ""
    code = code.sub(r"(?m)\s\([^()\n]*[a-z]{3} [^()\n]*\) *$|#.*", lambda remark: rf" \text{{{remark[0]}}}")
    return page.slot(Maths(plain.to_latex(code.sub("\n", r" \\ ")), display, code=True))


@dataclass
class Directives:
    page: Page
    include: Callable[[Text, str], Text]
    """Gives what stands for a call that includes the file of this name."""
    myst: bool
    chunks: bool
    """Whether a name in braces after a fence is a language, as in R Markdown and Quarto."""
    references: dict[str, Any] = field(default_factory=dict)

    def resolved(self, text: Text, depth: int = 0) -> Text:
        if depth > MAX_DIRECTIVE_DEPTH:
            raise UserError(f"directives are nested past the limit of {MAX_DIRECTIVE_DEPTH}")
        parsed = Parsed(text, self.references, myst=self.myst)
        edits, done = [], 0
        for edit in self._edits(parsed, depth):
            if edit[0] >= done:
                edits.append(edit)
                done = edit[1]
        return text.splice(edits)

    def _edits(self, parsed: Parsed, depth: int) -> Iterator[Edit]:
        text, endings, line = parsed.text, [], -1
        for token in parsed.tokens:
            start, end = parsed.extent(token)
            if token.type in ("fence", "colon_fence"):
                start = text.chars.find(token.markup, start)
                body = parsed.content(token, (token.map or [0])[0] + 1)
                yield start, end, self._fence(token, text[start:end], body, depth)
            elif token.type == "div" and token.info:
                block = block_of(token.info)
                endings.append(rf"\end{{{block[0]}}}" if block else "")
                title = re.compile(r"\s*#+ +(.*)").match(text.chars, end) if block else None
                if block and title:
                    block, end = block_of(f'{token.info} name="{title[1]}"'), title.end()
                yield text.chars.find(":::", start), end, block[1] if block else ""
            elif token.type == "div":
                yield text.chars.find(":::", start), end, endings.pop() if endings else ""
            elif token.type in ("definition", "myst_line_comment", "myst_block_break", "myst_target"):
                self.page.read_mark(text[start:end])
                yield start, end, ""
            elif token.type in ("inline", "html_block") and token.map and token.map[0] > line:
                line = token.map[0]  # The cells of a table's row share their line.
                yield from self._inline(parsed, start, end)

    def _inline(self, parsed: Parsed, start: int, end: int) -> Iterator[Edit]:
        text = parsed.text
        code = [span for span in parsed.spans(start, end) if span.rule == "backticks"]
        edits = [edit for span in code if (edit := self._code(text, span))]
        # A comment that opens in one block may run on into the next.
        for opener in re.compile(r"<(?:!--|script|style|pre)", re.IGNORECASE).finditer(text.chars, start, end):
            hidden = _UNPRINTED_HTML.match(text.chars, opener.start())
            if hidden and not any(span.start < opener.start() < span.end for span in code):
                self.page.read_mark(text.group(hidden))
                edits.append((*hidden.span(), self._unprinted(text.group(hidden))))
        yield from sorted(edits, key=lambda edit: edit[0])

    def _unprinted(self, html: Text) -> Text | str:
        if not html.chars.endswith(">"):
            return self.page.gap(
                html, f"{html.chars.split()[0][:7]} is never closed, so the rest of the text is hidden"
            )
        return ""

    def _code(self, text: Text, span: Span) -> Edit | None:
        code = text[span.start : span.end].strip("`")
        if not code:
            return None
        role = _ROLE.search(text.chars, max(0, span.start - 40), span.start)
        if role and role["dollar"] and text.chars.startswith("$", span.end):
            return span.start, span.end, code
        if role is None or role["dollar"]:
            return span.start, span.end, code_slot(code, self.page) or "…"
        name, target = role["myst"] or role["rest"], re.sub(r".*<(.*)>", r"\1", code.chars)
        if name == "math":
            return role.start(), span.end, code[:1].reworded(r"\(") + code + r"\)"
        if name in _REFERENCES or name == "eqlabel":
            return role.start(), span.end, rf"\{'label' if name == 'eqlabel' else 'ref'}{{{target}}}"
        return role.start(), span.end, "" if re.match("cite|label|width|(?:begin|end)_tab", name) else code

    def _fence(self, token: Token, whole: Text, body: Text, depth: int) -> Text | str:
        info = token.info.strip()
        directive = re.fullmatch(r"\{([A-Za-z=][\w:-]*)([^{}]*)\}\s*(.*)", info)
        name = (directive[1] if directive else info.split(" ")[0]).lower()
        if name in ("", "text", "txt", "plain"):
            return code_slot(body, self.page, display=True)
        if name in ("=latex", "=tex"):
            return body
        if name == "math" and not directive:
            return whole[:1].reworded(r"\[") + body + r"\]"
        if directive and (child := re.search(r"""\bchild\s*=\s*["']([^"']*)""", directive[2])):
            return self.include(whole, child[1])
        block = block_of(f".{name.removeprefix('prf:')} {directive[2]}") if directive else None
        if not directive or _PROGRAMS.fullmatch(name) or (self.chunks and not block):
            return ""
        options = _OPTIONS.match(body.chars)
        label, body = _LABEL.search(options[0] if options else ""), body[options.end() if options else 0 :]
        at = whole.chars.find(directive[3], whole.chars.find("}")) if directive[3] else 0
        argument = whole[at : at + len(directive[3])]
        return self._directive(name, whole, argument, label[1] if label else "", body, depth, block)

    def _directive(
        self, name: str, whole: Text, argument: Text, label: str, body: Text, depth: int, block: tuple[str, str] | None
    ) -> Text:
        if name == "math":
            rows = (argument + " " + body).strip().sub(r"(?<!\\\\)\n\s*\n", r" \\ ")
            return whole[:1].reworded(r"\[") + rows + rf"\label{{{label}}}" * bool(label) + r"\]"
        if name == "include":
            return self.include(whole, argument.chars)
        if name == "eval-rst":
            unread = re.search(r"math::|:math:", body.chars)
            return self.page.gap(whole, "reStructuredText is not read") if unread else whole[:0]
        kind = block[0] if block else kind_in(argument.chars.split(" ")[0]) or _LISTINGS.get(name)
        if kind is None:
            title = argument[: 0 if name == "figure" else None]
            return whole[:1].reworded("\n\n") + title + "\n\n" + self.resolved(body, depth + 1) + "\n\n"
        opening = block[1] if block and not (argument or label) else _opening(kind, argument.chars, label)
        closing = whole[-1:].reworded(rf"\end{{{kind}}}")
        return whole[:1].reworded(f"{opening}\n") + self.resolved(body, depth + 1) + "\n\n" + closing
