"""A PDF read whole: its pages, without their running heads and without slides that the next one repeats."""

import logging
import re
import threading
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import accumulate, groupby
from operator import itemgetter

import playa
import pypdfium2
from playa.pdftypes import ObjRef, PDFObject

from proofcheck.errors import UserError
from proofcheck.reading.source.files import Converted, Place
from proofcheck.reading.source.pdf.flow import Picture, written
from proofcheck.reading.source.pdf.ink import Fonts, Ink, ink_of
from proofcheck.reading.source.pdf.lines import Line, lines_of
from proofcheck.reading.source.pdf.nodes import Kind
from proofcheck.reading.source.pdf.rows import RELATIONS, is_wide, is_word
from proofcheck.reading.source.pdf.rulings import MAX_RULES
from proofcheck.reading.source.tex.commands import UNSEEN_NOTE, unread

MAX_PAGES = 300
MAX_CONTENT_BYTES = 10_000_000
"""Of one page's drawing commands, unpacked. A dense page of text has 50,000."""

_PDFIUM = threading.Lock()
"""PDFium must never be entered by two threads."""
_FEWEST_CURVES = 6
"""In a drawing. Fewer are the corners of a frame."""
_OCR = re.compile(r"(?i)\bOCR|Tesseract|FineReader|Paper Capture|ClearScan")
"""Such a program may print its guesses in place of the scan."""

logging.getLogger("playa").addHandler(logging.NullHandler())


class _Document(playa.Document):
    def __getitem__(self, objid: int) -> PDFObject:
        """The library would follow for ever an object that only refers to itself."""
        found = super().__getitem__(objid)
        if isinstance(found, ObjRef):
            raise UserError("the PDF is damaged; export it again")
        return found


def convert_pdf(data: bytes, *, crops: bool = False) -> Converted:
    pages: list[list[Line]] = []
    slides: list[set[tuple[str, int, int]] | None] = []
    pictures, hidden = list[Picture](), list[int]()
    for number, ink in enumerate(inks_of(data), 1):
        if slides and _repeats(slides[-1], _marks(ink)):
            pages.pop()
            pictures = [picture for picture in pictures if picture.place.page != number - 1]
        slides.append(_marks(ink))
        lines = lines_of(ink.nodes, ink.strokes, number)
        for figure in ink.figures:
            lines += [replace(line, listed=True) for line in lines_of(figure, [], number)]
        pages.append(lines)
        for line in lines if crops else ():
            if any(node.kind is Kind.MATHS for node in line.nodes):
                line.crop = ink.crop(line.box.padded(3, 2))
        if cause := _why_unread(ink, lines):
            place = Place(0, page=number, box=ink.box, crop=ink.crop(ink.box) if crops else None)
            pictures.append(Picture(place, f"page {number}: {cause}"))
        else:
            curves = [box for box in ink.curves if box.top > _foot(ink)]
            drawn = [*ink.pictures, *(curves if len(curves) >= _FEWEST_CURVES else ())]
            pictures += [Picture(Place(0, page=number, box=box)) for box in sorted(drawn, key=lambda box: -box.y)]
            hidden += [number] * bool(ink.hidden)
    converted = written(list(_without_running_heads(pages)), pictures)
    converted.notes += [(Place(0, page=number), UNSEEN_NOTE) for number in hidden]
    if not any(pages):
        converted.why_empty = next((cause for _, cause in pictures if cause), "it shows no text")
        converted.add("" if pictures else unread("the PDF shows no text"), Place(0, page=1))
    return converted


def _why_unread(ink: Ink, lines: list[Line]) -> str | None:
    if ink.turned > max(30, len(ink.nodes)):
        return "its text is turned on its side, and only upright text is read"
    if _is_scan(ink):
        return "it is a scan, a picture or handwriting, and only typeset text is read"
    prose = [line.box for line in lines if sum(map(is_word, line.nodes)) > 3 and not line.listed]
    small = [box for box in ink.curves[:MAX_RULES] if 2 < box.height < 20 and box.width < 20]
    if sum(any(map(box.meets, prose)) for box in small) >= _FEWEST_CURVES:
        return "signs are drawn or written within its lines, and only typeset text is read"
    return None


def _is_scan(ink: Ink) -> bool:
    """A few typeset words, such as a heading or the stamp of a scanner, do not make it a typeset page."""
    pictured = sum(box.width * box.height for box in ink.pictures) / (ink.box.width * ink.box.height)
    drawn = pictured > 0.4 or (len(ink.curves) > 50 and not ink.figures)
    return (drawn and len(ink.nodes) < 100) or (bool(ink.pictures or ink.curves) and not ink.nodes and not ink.figures)


def inks_of(data: bytes) -> Iterator[Ink]:
    with _PDFIUM, closing(_opened(data)) as drawn:
        if len(drawn) > MAX_PAGES:
            raise UserError(f"the PDF is over the limit of {MAX_PAGES} pages")
        if _OCR.search(f"{drawn.get_metadata_value('Producer')} {drawn.get_metadata_value('Creator')}"):
            raise UserError("the PDF is a scan, and the text that OCR guessed for it is not trusted")
        try:
            with _Document(data, space="default") as document:
                fonts = Fonts()
                for number, page in zip(range(len(drawn)), document.pages, strict=True):
                    _check_size(page)
                    with closing(drawn[number]) as shown:
                        yield ink_of(page, shown, fonts)
        except UserError:
            raise
        except MemoryError:
            raise UserError("the PDF unpacks to more than there is memory for") from None
        except Exception as error:  # The parser has no one error for a malformed file.
            raise UserError(f"the PDF is damaged or encrypted ({type(error).__name__}); export it again") from error


def _check_size(page: playa.Page) -> None:
    """Before either library unpacks it whole. A stream with other filters is left to the worker's limit on memory."""
    room = MAX_CONTENT_BYTES
    for stream in page.streams:
        with suppress(zlib.error):
            room -= len(zlib.decompressobj().decompress(stream.rawdata or b"", room + 1))
        if room < 0:
            raise UserError(f"a page of the PDF unpacks to more than the limit of {MAX_CONTENT_BYTES // 10**6} MB")


def _opened(data: bytes) -> pypdfium2.PdfDocument:
    if b"%%EOF" not in data[-2048:]:
        raise UserError("the PDF is cut short, or is no PDF; export it again")
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower() or "security" in str(error).lower()
        raise UserError(
            "the PDF is encrypted; save it without a password" if locked else "the PDF is damaged; export it again"
        ) from None


def _foot(ink: Ink) -> float:
    """Below it a slide has its number and its buttons."""
    return ink.box.bottom + 0.07 * ink.box.height


def _marks(ink: Ink) -> set[tuple[str, int, int]] | None:
    """What a slide shows above its foot. None for an upright page."""
    if ink.box.width < ink.box.height:
        return None
    foot = _foot(ink)
    return {(node.text, round(node.box.left), round(node.axis)) for node in ink.nodes if node.axis > foot}


def _repeats(slide: set[tuple[str, int, int]] | None, following: set[tuple[str, int, int]] | None) -> bool:
    return bool(slide and following and slide <= following)


def _without_running_heads(pages: list[list[Line]]) -> Iterator[Line]:
    """The highest or lowest line of a page goes if it is a bare number, or stands on other pages too."""

    def key(line: Line) -> tuple[str, int]:
        """The same from page to page. A number that changes is the page's only if it stands apart, or says so."""
        cells = groupby(
            zip(line.nodes, accumulate([0, *map(is_wide, line.nodes, line.nodes[1:])]), strict=True), itemgetter(1)
        )
        texts = ("".join(node.text for node, _ in cell) for _, cell in cells)
        return "".join(
            re.sub(r"(?i)^\d+(?:/\d+)?$|(?:page|[–—-]|p\.)\d+(?:(?:of|/)\d+)?$", "", text) for text in texts
        ), round(line.axis / 3)

    def at_edges(lines: list[Line]) -> list[Line]:
        heights = [line.axis for line in lines]
        edges = (line for line in lines if line.axis > max(heights) - 3 or line.axis < min(heights) + 3)
        return [line for line in edges if not any(node.text in RELATIONS or node.centred for node in line.nodes)]

    seen = Counter(each for lines in pages for each in {key(line) for line in at_edges(lines)})
    for lines in pages:
        heads = [
            line
            for line in at_edges(lines)
            if _is_apart(line, lines) and (seen[key(line)] > min(2, len(pages) - 1) > 0 or _is_folio(line))
        ]
        yield from (line for line in lines if not any(line is head for head in heads))


def _is_apart(line: Line, lines: list[Line]) -> bool:
    return not any(3 < abs(other.axis - line.axis) < 1.6 * line.size for other in lines)


def _is_folio(line: Line) -> bool:
    typeset = not any(node.kind is Kind.MATHS and not node.text.isdigit() for node in line.nodes)
    return typeset and re.fullmatch(r"(?i)(?:page )?(?:\d+(?:-\d+)?|[ivx]+)(?: ?(?:of|/) ?\d+)?", line.text) is not None
