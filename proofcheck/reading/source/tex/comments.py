"""What TeX drops, or copies without reading, before it expands anything."""

import re

from proofcheck.reading.source.page import Page
from proofcheck.reading.source.text import Text

_UNREAD = re.compile(
    r"\\begin\{(?P<name>[BL]?[Vv]erbatim|lstlisting|minted|filecontents)\*?\}(?!\s*\}).*?(?:\\end\{(?P=name)\*?\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<bar>[^\w\s\[{}\\]).{0,200}?(?P=bar)"
    r"|(?P<address>\\(?:url|href)\{)[^{}\n#]*(?:#(?!\d\})[^{}\n#]*)*(?=\})"
    r"|(?P<escape>\\.)|%[^\n]*\n? *",
    re.DOTALL,
)


def uncommented(text: Text, page: Page) -> Text:
    """Without comments, code listings and web addresses."""
    edits: list[tuple[int, int, Text | str]] = []
    for found in _UNREAD.finditer(text.chars):
        if found["address"]:
            edits.append((found.end("address"), found.end(), ""))
        elif not found["escape"]:
            page.read_mark(text.group(found))
            # A comment takes its line end with it, but must not join a command to the next line or hide a blank line.
            edits.append(
                (*found.span(), "\n\n" if text.chars.startswith("\n", found.end()) and found[0][0] == "%" else " ")
            )
    return text.splice(edits)
