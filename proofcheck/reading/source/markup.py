"""Markdown and LaTeX brought to one form: plain prose, in which each formula is a single character."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.reading.source import plain
from proofcheck.reading.source.files import Sources, load, markdown_cells
from proofcheck.reading.source.macros import Expander
from proofcheck.reading.source.text import Text, rewrite_commands

SUFFIXES = frozenset({".md", ".markdown", ".txt", ".tex", ".ipynb"})
MAX_FORMULAS = 60_000
"""Inline ones and lone symbols included. Each needs a private-use character of its own."""
MAX_INCLUDED_FILES = 100
"""Far more than a book has chapters, and reached at once by a file that includes itself."""

FIRST_SLOT = 0xF0000
SLOT = "[\U000f0000-\U0010ffff]"
END_STATEMENT, END_PROOF, BEGIN_STATEMENT = "\x01", "\x02", "\x03"
GAP = "\x04"
"""A paragraph of its own, where text that would be printed could not be read. `Page.gaps` says why."""
BEGIN_ASIDE, END_ASIDE = "\x05", "\x06"
"""Around a footnote, a caption or a margin note."""
END_LIST = "\x07"

LAYOUTS = (
    r"(?:equation|displaymath|math|(?:fl|x)?align(?:at|ed|edat)?|split|eqnarray|IEEEeqnarray"
    r"|gather(?:ed)?|multlined?|dmath)\*?"
)
STATEMENTS = "theorem|lemma|proposition|corollary|claim|fact|conjecture"
_OTHER_BLOCKS = "definition|assumption|hypothesis|example|remark|exercise|problem|question|solution|proof"
_ABBREVIATIONS = {"thm": "theorem", "lem": "lemma", "prop": "proposition", "cor": "corollary", "defn": "definition"}
_LEVELS = {"part": 1, "chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4}

_MARK = re.compile(r"proofcheck:\s*(assume|ignore)", re.IGNORECASE)
_TEX_COMMENT = re.compile(
    r"\\begin\{(verbatim|lstlisting|minted|comment|tikzpicture|algorithmic)\*?\}.*?(?:\\end\{\1\*?\}|\Z)"
    r"|\\iffalse\b.*?(?:\\fi\b|\Z)|\\verb\*?(?P<bar>[^\w\s]).{0,200}?(?P=bar)|\\url\{[^}\n]*\}"
    r"|(?P<keep>\\.)|%[^\n]*\n? *",
    re.DOTALL,
)
_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+) *\n(?=[\w-]+ *[:=]).*?\n(?:\1|\.\.\.) *(?=\n|\Z)", re.DOTALL)
_CODE_OR_COMMENT = re.compile(
    r"^[ >]*(?P<fence>```+|~~~+) *(?P<language>[^\n`]*)\n(?P<block>.*?)(?:^[ >]*(?P=fence)[`~]* *$|\Z)"
    r"|<!--.*?(?:-->|\Z)|<(?P<tag>script|style|pre)\b.*?(?:</(?P=tag)>|\Z)"
    r"|\$`(?P<maths>[^`\n]+)`\$|(?<!`)(?P<ticks>``?)(?P<span>[^`\n]+)(?P=ticks)",
    re.DOTALL | re.MULTILINE,
)
_OPENER = re.compile(rf"\\begin\{{({LAYOUTS})\}}|\\[\[(]|\$\$?|\\.", re.DOTALL)
_INLINE_BODY = re.compile(r"(?:\\(?:text\w*|mbox)\{[^{}]*\}|\\.|(?!\n *\n)[^$\\])++\$", re.DOTALL)
_INCLUDE = re.compile(r"\\(?:input|include|subfile)(?![A-Za-z])\s*(?:\{([^{}]*)\}|([\w./-]+))")


@dataclass(frozen=True)
class Maths:
    text: Text
    display: bool = False
    code: bool = False
    """Set as code, so that it may be a program and no assertion."""
    problem: str | None = None
    listed: bool = False
    """It stands in a table, pseudo-code, a picture or a heading, where nothing is asserted."""


@dataclass
class Page:
    prose: Text
    formulas: list[Maths] = field(default_factory=list)
    marks: list[tuple[int, str]] = field(default_factory=list)
    """The offset of each comment that says "assume" or "ignore", with that word."""
    notes: list[str] = field(default_factory=list)
    """For the user: what was not read, with its place and the cause."""
    gaps: list[str] = field(default_factory=list)
    """The cause of each GAP of the prose, in order."""
    content: str = ""
    """The text of the file, as it was typed."""

    def slot(self, maths: Maths) -> str:
        if len(self.formulas) >= MAX_FORMULAS:
            raise UserError(f"the text is over the limit of {MAX_FORMULAS:,} formulas; split it into several files")
        self.formulas.append(maths)
        return chr(FIRST_SLOT + len(self.formulas) - 1)

    def maths(self, slot: str) -> Maths:
        return self.formulas[ord(slot) - FIRST_SLOT]

    def without(self, text: Text, comment: re.Match[str]) -> str:
        if mark := _MARK.search(comment[0]):
            self.marks.append((text.starts[comment.start()], mark[1].lower()))
        return ""


def open_page(path: Path, sources: Sources, within: Path | None = None) -> Page:
    """`within` is the folder that the user named, which is the project of a file in no repository."""
    return read_page(load(path), path.suffix, path.parent, sources)


def read_page(content: str, suffix: str, folder: Path | None, sources: Sources) -> Page:
    suffix = suffix.lower()
    if suffix not in SUFFIXES:
        raise UserError(f"cannot read {suffix or 'such'} files; the formats are {', '.join(sorted(SUFFIXES))}")
    lines = None
    if suffix == ".ipynb":
        content, lines = markdown_cells(content)
    page = Page(sources.add(content, line_numbers=lines), content=content)
    latex = suffix == ".tex" or re.match(r"\s*\\documentclass", content) is not None
    expander = Expander(sources.place)
    if latex:
        text = _latex_body(expander.expand(_with_inputs(page.prose, page, folder, sources, [])))
    else:
        text = expander.expand(_without_code(page.prose.sub(_FRONT_MATTER, ""), page))
        page.formulas = [Maths(expander.expand(maths.text), maths.display, maths.code) for maths in page.formulas]
    text = _latex_prose(_with_slots(text, page, latex))
    if latex:
        page.prose = text.sub(r"(?<!\\)[{}]", "").sub(r"(?m)^ +", "")
    else:
        page.prose = _with_plain_slots(_markdown_prose(text), page)
    return page


def _uncommented(text: Text, page: Page) -> Text:
    return text.sub(_TEX_COMMENT, lambda found: text.group(found) if found["keep"] else _comment(text, found, page))


def _comment(text: Text, found: re.Match[str], page: Page) -> str:
    """A comment takes its line end with it, but must not join a command to the next line or hide a blank line."""
    page.without(text, found)
    return "\n" if text.chars.startswith("\n", found.end()) else " "


def _with_inputs(text: Text, page: Page, folder: Path | None, sources: Sources, seen: list[Path]) -> Text:
    text = _uncommented(text, page)

    def included(match: re.Match[str]) -> Text:
        name = (match[1] or match[2] or "").strip().strip('"')
        where = f"line {sources.place(text.starts[match.start()]).line}: \\input{{{name}}}"
        if folder is None:
            raise UserError(f"{where} cannot be followed, as the text has no folder")
        try:
            choices = [folder / f"{name}.tex", folder / name]
            if not all(choice.resolve().is_relative_to(folder.resolve()) for choice in choices):
                raise UserError(f"{where} leaves the document's folder, so it is not read")
            path = next((choice for choice in choices if choice.is_file()), None)
        except (OSError, RuntimeError):
            path = None
        if path is None:
            raise UserError(f"{where} is missing: there is no such file in the document's folder")
        seen.append(path)
        if len(seen) > MAX_INCLUDED_FILES:
            raise UserError(f"{where} includes itself, or passes the limit of {MAX_INCLUDED_FILES} included files")
        inner = _with_inputs(sources.add(load(path), str(path)), page, folder, sources, seen)
        return inner.sub(r"\\(?:begin|end)\{document\}", "")

    return text.sub(_INCLUDE, included)


def _latex_body(text: Text) -> Text:
    """The document without its preamble, and with its own names for theorem environments made standard."""
    declared = re.findall(r"\\newtheorem\*?\s*\{([\w*]+)\}\s*(?:\[\w+\])?\s*\{(\w+)", text.chars)
    names = _ABBREVIATIONS | {name: title.lower() for name, title in declared}
    text = text.sub(r"(?s)\A.*?\\begin\{document\}", "").sub(r"(?s)\\end\{document\}.*", "")
    text = text.sub(r"\\newtheorem\*?\s*\{[\w*]+\}(?:\[\w+\])?\{[^{}]*\}(?:\[\w+\])?", "")
    return text.sub(r"(?:(?<=\\begin\{)|(?<=\\end\{))\w+", lambda name: names.get(name[0], name[0]))


def _without_code(text: Text, page: Page) -> Text:
    def replacement(found: re.Match[str]) -> Text | str:
        language = (found["language"] or "").strip("{} ").lower()
        if found["maths"]:
            return page.slot(Maths(text.group(found, "maths")))
        if language == "math":
            return f"\n{page.slot(Maths(_uncommented(text.group(found, 'block'), page), display=True))}\n"
        if found["span"]:
            return _code_slot(text.group(found, "span"), page) or "…"
        if found["fence"] and language in ("", "text", "txt", "plain"):
            return f"\n{_code_slot(text.group(found, 'block'), page, display=True)}\n"
        return page.without(text, found) if found[0].startswith("<!--") else "\n"

    return text.sub(_CODE_OR_COMMENT, replacement)


def _code_slot(code: Text, page: Page, *, display: bool = False) -> str:
    if not all(map(plain.is_formula, code.chars.split("\n"))) or (display and not plain.has_relation(code.chars)):
        return ""
    code = code.sub(r"(?m)\s\([^()\n]*[a-z]{3} [^()\n]*\) *$|#.*", lambda remark: rf" \text{{{remark[0]}}}")
    return page.slot(Maths(plain.to_latex(code.sub("\n", r" \\ ")), display, code=True))


def _with_slots(text: Text, page: Page, latex: bool) -> Text:
    chars, edits, done = text.chars, [], 0
    unclosed: set[str] = set()
    while opener := _OPENER.search(chars, done):
        start = done = opener.end()
        closer = rf"\end{{{opener[1]}}}" if opener[1] else {r"\[": r"\]", r"\(": r"\)", "$$": "$$"}.get(opener[0])
        if opener[0] == "$":
            body = _INLINE_BODY.match(chars, start)
            if body is None or (not latex and _is_money(body, chars)):
                continue
            end, done = body.end() - 1, body.end()
        elif closer is None:
            continue
        elif closer in unclosed or (end := chars.find(closer, start)) < 0:
            unclosed.add(closer)
            problem = f"{opener[0]} is never closed; add {closer}"
            edits.append((*opener.span(), page.slot(Maths(text.group(opener), display=True, problem=problem))))
            continue
        else:
            done = end + len(closer)
        maths = text[opener.start() : done] if opener[1] else text[start:end]
        display = opener[0] not in ("$", r"\(")
        if not latex:
            maths = _uncommented(maths.sub(r"(?<=\d)%|(?<=\d )%(?! *proofcheck)", r"\%"), page)
            quoted = chars[chars.rfind("\n", max(0, start - 500), start) + 1 : start].lstrip().startswith(">")
            maths = maths.sub(r"\n *> ?", "\n") if quoted else maths
        ends_proof = re.fullmatch(r"\s*(?:\\hfill\s*)?\\(?:qed|(?:black)?square|Box)\s*", maths.chars)
        edits.append((opener.start(), done, END_PROOF if ends_proof else page.slot(Maths(maths, display))))
    return text.splice(edits)


def _is_money(body: re.Match[str], chars: str) -> bool:
    """As in "costs $5 or $10", where the second sign stands before a digit or after words."""
    return body[0][0].isdigit() and (
        chars[body.end() : body.end() + 1].isdigit() or re.search(r"(?<![\\{\w])[a-z]{2,},? \$\Z", body[0]) is not None
    )


_HEADING = re.compile(rf"\\({'|'.join(_LEVELS)})\*?(?:\[[^\]]*\])?(?=\s*\{{)")
_STYLE = re.compile(r"\\(?:textcolor\{\w+\}|href\{[^{}]*\}|text(?:rm|sf|tt|sc|sl|up|normal)|mbox|underline)(?=\s*\{)")
_STRESS = re.compile(r"\\(textbf|textit|emph|(?:sub)?paragraph\*?|frametitle)(?=\s*\{)")
_DROPPED = re.compile(
    r"\\(?:[vh]space\*?|cite[pt]?(?:\[[^\]]*\])?|usepackage(?:\[[^\]]*\])?|documentclass(?:\[[^\]]*\])?|color|index"
    r"|includegraphics(?:\[[^\]]*\])?|title|author|date|bibliography(?:style)?|pagestyle)(?=\s*\{)"
)


def _latex_prose(text: Text) -> Text:
    def rewrite(pattern: re.Pattern[str], before: Callable[[re.Match[str]], str], after: str) -> Text:
        def new(match: re.Match[str], inner: Text) -> Text:
            return text.group(match).reworded(before(match)) + inner.sub(r"\s+", " ") + after

        return rewrite_commands(text, pattern, 1, new)

    if "\\" not in text.chars:
        return text
    text = rewrite_commands(text, _DROPPED, 1, lambda *_: "")
    text = rewrite(_HEADING, lambda match: f"\n\n{'#' * _LEVELS[match[1]]} ", "\n\n")
    text = rewrite(_STRESS, lambda match: "\n\n**" if "paragraph" in match[1] else "**", "**")
    text = text.sub(_STYLE, "")
    text = rewrite_commands(
        text, re.compile(r"\\footnote(?=\{)"), 1, lambda _, note: note[:1].reworded(" (") + note + ")"
    )
    blocks = f"{STATEMENTS}|{_OTHER_BLOCKS}"
    opening = rf"\\begin\{{({blocks})\*?\}}(?:\s*\[([^\]\n]*)\])?(?:\s*(\\label\{{[^{{}}]*\}}))?\s*"
    text = text.sub(
        opening, lambda m: f"\n\n{BEGIN_STATEMENT}**{m[1].title()}{f' ({m[2]})' if m[2] else ''}{m[3] or ''}.** "
    )
    text = text.sub(r"\\end\{(?:proof|solution)\}|\\(?:qed|blacksquare|square|Box)\b", f"\n\n{END_PROOF}\n\n")
    text = text.sub(rf"\\end\{{(?:{blocks})\*?\}}", f"\n\n{END_STATEMENT}\n\n")
    text = text.sub(r"\\item\b(?:\s*\[([^\]\n]*)\])?\s*", lambda item: f"\n- **{item[1]}** " if item[1] else "\n- ")
    text = text.sub(r"\\(?:begin|end)\{\w+\*?\}(?:\[[^\]\n]*\])?|\\(?:par|newpage|(?:big|med|small)skip)\b", "\n\n")
    text = text.sub(r"\\\\(?:\[\w+\])?|\\newline\b", "\n")
    return text.sub(
        r"(?<=[\w.])~|\\[ ,;!]|\\(?:noindent|maketitle|hfill|q?quad|centering|bf|it|em|small|[lL]arge)\b", " "
    )


def _markdown_prose(text: Text) -> Text:
    text = text.sub(r"(?m)^(?: *> ?)+(?![=<>])", "").sub(r"&nbsp;|!\[[^\[\]\n]*\]\([^()\n]*\)", " ")
    text = text.unwrap(r"\[([^\[\]]*)\]\([^()\s]*(?:\([^()\s]*\)[^()\s]*)*\)").sub(r"https?://\S+", "…")
    text = text.sub(r"</?(?:b|strong|i|em)>", "**").sub(
        r"</?(?:br|p|div|span|a|center|img|details|summary)(?: [\w-]+=[^<>]*| ?/)?>", " "
    )
    underlined = text
    text = (
        text.sub(
            r"(?m)^([^\n]*\w[^\n]*)\n(?:(=){3,}|-{3,}) *$",
            lambda m: underlined.group(m)[:1].reworded("# " if m[2] else "## ") + underlined.group(m, 1),
        )
        if re.search(r"\n(?:===|---)", text.chars)
        else text
    )
    return text.sub(r"(?m)^ *(?:[-*_=] *){3,}$", "")


_SQUARE_ASIDE = re.compile(r"(?m)(?<=[^\n] )\[((?:as|by|since|because|using|from|[a-z]{4,})\b[^\n]{0,200})\](?= *$)")
_CONTINUES = re.compile(r"\n\s{0,80}(?:=(?![=>])|[≤≥]|[<>]=(?!>))")


def _with_plain_slots(text: Text, page: Page) -> Text:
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
