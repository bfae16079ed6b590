"""Beamer's overlays within one formula. Parts that replace each other must not be read side by side."""

import re

from proofcheck.reading.source.tex.stream import NOTHING, Stream, joined
from proofcheck.reading.source.text import MAX_ARGUMENT, Text

_SHOWING = (r"\only", r"\uncover", r"\visible", r"\onslide")
_OVERLAYS = (*_SHOWING, r"\invisible", r"\alt", r"\alert", r"\action", r"\pause")
_ANY = re.compile(rf"(?:{'|'.join(map(re.escape, _OVERLAYS))})(?![A-Za-z])\s*(<[^<>]*>)?|\\color<")


def on_last_slide(maths: Text) -> tuple[Text, Text]:
    """The formula as the last slide that it names shows it, and what only the earlier ones show."""
    named = _ANY.findall(maths.chars)
    if not named:
        return maths, NOTHING
    last = max(map(int, re.findall(r"\d{1,4}", " ".join(named))), default=1)
    stream, hidden = Stream(maths.sub(r"(?<=\\color)<[^<>]*>", "")), []
    while stream.work < 10 * MAX_ARGUMENT and (command := stream.copy_until(_OVERLAYS.__contains__)):
        slides = stream.bracketed("<", ">")
        shown = slides is None or _shows(slides.chars, last)
        if command.chars == r"\pause" or (command.chars == r"\onslide" and stream.peek() != "{" and shown):
            continue
        if shown is None and command.chars not in (r"\alert", r"\action"):
            stream.output.append(command)  # The formula reader will say that it does not know this command.
        first, second = stream.argument(), stream.argument() if command.chars == r"\alt" else NOTHING
        if shown == (command.chars == r"\invisible") and command.chars not in (r"\alert", r"\action"):
            first, second = second, first
        stream.push(first)
        hidden.append(second)
    stream.copy_until(lambda _: False)
    return joined(stream.output), Text.join(hidden)


def _shows(slides: str, slide: int) -> bool | None:
    """None for slides that are counted from the pauses before them, unless they run on to the end."""
    ranges = re.sub(r"\|.*|\w+:|\s", "", slides).split(",")
    if any(each.endswith("-") for each in ranges):
        return True
    ends = [re.fullmatch(r"(?:(\d{0,4})-)?(\d{1,4})", each) for each in ranges]
    if not all(ends):
        return None
    return any(int(end[2] if end[1] is None else end[1] or 1) <= slide <= int(end[2]) for end in ends if end)
