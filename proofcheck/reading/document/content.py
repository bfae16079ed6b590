"""All that a part of a text says, as plain data: two parts with the same content get the same verdicts.

Offsets and the numbers of formulas are replaced by what they stand for, since an edit elsewhere moves them all.
"""

import re
from dataclasses import is_dataclass

from proofcheck.reading.outline import Scope
from proofcheck.reading.source.files import Sources
from proofcheck.reading.source.markup import SLOT, Page
from proofcheck.reading.source.text import Text

_SLOT = re.compile(SLOT)
_PLAIN = frozenset({str, int, bool, type(None)})


def content_of(value: object, page: Page | None = None, sources: Sources | None = None) -> object:
    """Without a page and its sources, offsets are kept as they are."""
    seen: dict[int, int] = {}

    def content(each: object) -> object:
        if isinstance(each, list | tuple):
            return [content(member) for member in each]
        if isinstance(each, set | frozenset):
            return sorted(map(repr, each))
        if not is_dataclass(each):
            return each
        if id(each) in seen:  # It matters whether two items have one scope, or two that are alike.
            return (seen[id(each)],)
        seen[id(each)] = len(seen)
        if isinstance(each, Text):
            return _text(each, page, sources) if page and sources else each
        own = vars(each)
        if sources and isinstance(each, Scope):
            own = own | {"start": str(sources.between(each.start, each.start))}
        return type(each).__name__, [part if type(part) in _PLAIN else content(part) for part in own.values()]

    return content(value)


def _text(text: Text, page: Page, sources: Sources) -> object:
    first, end = text.extent
    formulas = [(maths.text.chars, maths.display) for maths in map(page.maths, _SLOT.findall(text.chars))]
    offsets = [offset - first for offset in (*text.starts, *text.ends)]
    return _SLOT.split(text.chars), formulas, offsets, sources.between(first, end)
