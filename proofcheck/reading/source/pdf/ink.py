"""The glyphs and rules of a page in the order in which they are drawn, and all other ink.

playa gives each glyph's name and place, FreeType its outline's extent, and PDFium what a reader sees.
"""

import io
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import freetype
import numpy as np
import playa
from PIL import Image
from playa.content import ContentObject, GlyphObject, ImageObject, PathObject, TextObject, XObjectObject
from playa.encodingdb import name2unicode
from playa.font import CIDFont, Font, SimpleFont, TrueTypeFont, Type3Font
from playa.pdftypes import stream_value

from proofcheck.errors import UserError
from proofcheck.reading.source.pdf import glyphs
from proofcheck.reading.source.pdf.nodes import AXIS, Box, Kind, Node

MAX_OBJECTS = 100_000
"""Glyphs and strokes on one page. A dense page of text has 7,000."""
MAX_FORM_DEPTH = 10
SMALLEST_TEXT = 3.0
"""Points. Anything smaller is no more legible than white on white."""
PIXELS = 1_600
"""Along the longer side of a page, when it is drawn to see which glyphs show."""

_CONTRAST = 30
_THICKEST_RULE = 1.6
_BRACKETS = frozenset("()[]{}|‖⟨⟩⌊⌋⌈⌉/")
_OPERATORS = frozenset("∑∏∫∬∭∮⋃⋂")
_NOT_INK = ("Link", "Popup", "Widget")


@dataclass
class Ink:
    box: Box
    pixels: Any
    """The page in shades of grey, as a reader sees it."""
    nodes: list[Node] = field(default_factory=list)
    strokes: list[Box] = field(default_factory=list)
    """Whatever is drawn and is neither a glyph nor a level rule."""
    curves: list[Box] = field(default_factory=list)
    """Those strokes that are neither level nor upright, as in a drawing or in handwriting."""
    pictures: list[Box] = field(default_factory=list)
    figures: list[list[Node]] = field(default_factory=list)
    """The glyphs of each included graphic."""
    turned: int = 0
    """Glyphs that do not stand upright."""
    hidden: int = 0
    """Glyphs on the page that a reader does not see."""

    def patch(self, box: Box) -> Any:
        page, scale = self.box, self.pixels.shape[0] / self.box.height
        left, right = (max(0, int((each - page.left) * scale)) for each in (box.left, box.right))
        top, bottom = (max(0, int((page.top - each) * scale)) for each in (box.top, box.bottom))
        return self.pixels[max(0, top - 1) : bottom + 2, max(0, left - 1) : right + 2]

    def crop(self, box: Box) -> bytes:
        """A PNG in 16 shades, which is all that print needs."""
        picture, png = Image.fromarray(self.patch(box) >> 4), io.BytesIO()
        picture.putpalette([17 * shade for shade in range(16) for _ in "rgb"])
        picture.save(png, "PNG", bits=4)
        return png.getvalue()


@dataclass(frozen=True)
class _Shape:
    kind: Kind
    text: str
    latex: str
    ink: Box | None
    """In units of the font's size, from the glyph's origin."""


class Fonts:
    """Each glyph of a document is looked up once."""

    def __init__(self) -> None:
        self._shapes: dict[tuple[Font, int], _Shape] = {}
        self._programs: dict[Font, Any] = {}

    def shape(self, glyph: GlyphObject) -> _Shape:
        key = (glyph.font, glyph.cid)
        if key not in self._shapes:
            self._shapes[key] = self._looked_up(glyph.font, glyph.cid)
        return self._shapes[key]

    def _looked_up(self, font: Font, code: int) -> _Shape:
        face = glyphs.face(font.basefont)
        if isinstance(font, Type3Font):
            return _bitmap_glyph(font, code)
        if font not in self._programs:
            self._programs[font] = _program(font)
        name = font.encoding.get(code) or _own_name(self._programs[font], code) if isinstance(font, SimpleFont) else ""
        text = _mapped(font, code)
        if name and not (text and isinstance(font, TrueTypeFont)):
            own, plain = glyphs.named(name, face)
            text = own or _by_name(plain) or text
        kind, text, latex = glyphs.meaning(text, face)
        return _Shape(kind, text, latex, self._outline(font, code, name))

    def _outline(self, font: Font, code: int, name: str) -> Box | None:
        if (program := self._programs[font]) is None:
            return None
        if isinstance(font, CIDFont):
            indices = font.cid2gid if "FontFile2" in font.descriptor else None
            index = code if indices is None else indices.get(code, 0)
        else:
            index = program.get_name_index(name.encode("ascii", "replace"))
        try:
            program.load_glyph(index, freetype.FT_LOAD_NO_SCALE)
        except freetype.FT_Exception:
            return None
        extent = program.glyph.outline.get_bbox()
        scale = program.units_per_EM or 1000
        return Box(*(each / scale for each in (extent.xMin, extent.yMin, extent.xMax, extent.yMax))) if index else None


_T1_LIGATURES = {16: "“", 17: "”", 21: "–", 22: "—", 27: "ff", 28: "fi", 29: "fl", 30: "ffi", 31: "ffl", 136: "•"}


def _bitmap_glyph(font: Type3Font, code: int) -> _Shape:
    """A bitmap font has no name, so it is trusted to spell prose and nothing else."""
    if [each for each, width in font.widths.items() if width] == [ord("1")]:
        return _Shape(Kind.MATHS, "1", r"\mathbb{1}", None)  # The indicator of the bbm package has no other form.
    text = _T1_LIGATURES.get(code) or (chr(code) if 32 < code < 127 or code > 191 else "")
    if text.isalpha():
        return _Shape(Kind.WORD, text, "", None)
    return _Shape(
        Kind.MATHS if text in "=<>+" else Kind.SHARED if text.isdigit() or text in "().,:;" else Kind.PROSE,
        text,
        "",
        None,
    )


def _program(font: Font) -> Any:
    for key in ("FontFile", "FontFile2", "FontFile3"):
        if key in font.descriptor:
            try:
                return freetype.Face(io.BytesIO(stream_value(font.descriptor[key]).buffer))
            except freetype.FT_Exception:
                return None
    return None


def _own_name(program: Any, code: int) -> str:
    """A PostScript font may carry its own encoding, which the PDF then need not repeat."""
    for charmap in program.charmaps if program and program.has_glyph_names else ():
        if charmap.encoding in (freetype.FT_ENCODING_ADOBE_CUSTOM, freetype.FT_ENCODING_ADOBE_STANDARD):
            program.set_charmap(charmap)
            index = program.get_char_index(code)
            return str(program.get_glyph_name(index).decode("latin-1")) if index else ""
    return ""


def _mapped(font: Font, code: int) -> str:
    """Only what the font's Unicode map states. The library would take an unmapped code for a character."""
    table = font.tounicode.bytes2unicode if isinstance(font, SimpleFont | CIDFont) and font.tounicode else {}
    return table.get(code.to_bytes(2, "big")) or table.get(bytes([code % 256]) if code < 256 else b"", "")


def _by_name(name: str) -> str:
    try:
        return name2unicode(name)
    except (KeyError, ValueError):
        return ""


def ink_of(page: playa.Page, drawn: Any, fonts: Fonts) -> Ink:
    """`drawn` is the same page in PDFium."""
    reader = _PageReader(Box(*drawn.get_bbox()), drawn, fonts)
    reader.read(page, 0)
    reader.ink.nodes = _with_bitmap_signs(reader.ink.nodes, reader.bitmaps)
    annotations = [Box(*each.rect) for each in page.annotations if each.type not in _NOT_INK]
    reader.ink.strokes += annotations
    reader.ink.pictures += annotations
    return reader.ink


def _with_bitmap_signs(nodes: list[Node], bitmaps: dict[Node, Font]) -> list[Node]:
    """A bitmap font that stands within formulas and spells no word holds signs, and its codes say nothing of them."""
    within, spelling = set(), set()
    for three in zip(nodes, nodes[1:], nodes[2:], strict=False) if bitmaps else ():
        before, font, after = map(bitmaps.get, three)
        if before is font is after and all(node.kind is Kind.WORD for node in three):
            spelling.add(font)
        elif before is after is None and all(node.kind in (Kind.MATHS, Kind.SHARED) for node in three[::2]):
            within.add(font)
    signs = within - spelling - {None}
    unknown = "a sign in it is from a bitmap font, whose glyphs have no names"
    return [replace(n, kind=Kind.MATHS, text="", fault=unknown) if bitmaps.get(n) in signs else n for n in nodes]


class _PageReader:
    def __init__(self, box: Box, drawn: Any, fonts: Fonts) -> None:
        drawn.set_rotation(0)
        bitmap = drawn.render(scale=PIXELS / max(box.width, box.height), grayscale=True)
        self.ink = Ink(box, np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width))
        self._fonts, self._count = fonts, 0
        self.bitmaps: dict[Node, Font] = {}
        """The glyphs that were named by their code alone."""

    def read(self, objects: Iterable[ContentObject], depth: int) -> None:
        for each in _counted(objects, self):
            if isinstance(each, TextObject):
                for glyph in _counted(each, self):
                    self._glyph(glyph)
            elif isinstance(each, PathObject):
                self._path(each)
            elif isinstance(each, ImageObject):
                self._image(Box(*each.bbox or (0, 0, 0, 0)))
            elif isinstance(each, XObjectObject):
                self._form(each, depth)

    def count(self) -> None:
        self._count += 1
        if self._count > MAX_OBJECTS:
            raise UserError(f"it is over the limit of {MAX_OBJECTS:,} glyphs and strokes on one page")

    def _form(self, form: XObjectObject, depth: int) -> None:
        """An included graphic is a figure, unless it is a whole page or a frame around the text."""
        box, outer = Box(*form.bbox), self.ink.nodes
        if depth >= MAX_FORM_DEPTH:
            self.ink.pictures.append(box)
            return
        self.ink.nodes = []
        self.read(form, depth + 1)
        inner, self.ink.nodes = self.ink.nodes, outer
        if not inner and max(box.width, box.height) < 15 and self._is_seen(box):
            self.ink.strokes.append(box)  # Beamer shades the ball of an item, and a shading is no path.
        elif box.width * box.height > 0.6 * self.ink.box.width * self.ink.box.height or box.height < 30:
            outer += inner
        elif inner:
            self.ink.figures.append(inner)

    def _glyph(self, glyph: GlyphObject) -> None:
        shape, (a, b, c, d, x, y) = self._fonts.shape(glyph), glyph.matrix
        # The microtype package stretches glyphs across, each by its own amount, so only the height gives the size.
        wide, size = (glyph.size,) * 2 if isinstance(glyph.font, Type3Font) else (math.hypot(a, b), math.hypot(c, d))
        blank = shape.ink is not None and not shape.ink.height
        if blank or (shape.text.isspace() and shape.ink is None) or not size * wide:
            return
        advance = a * glyph.font.hdisp(glyph.cid)  # Ghostscript prints a space as extra room after a glyph.
        unit = shape.ink or Box(0, 0 if shape.text not in ",;" else -0.2, advance / wide, 0.7)
        ink = Box(x + unit.left * wide, y + unit.bottom * size, x + unit.right * wide, y + unit.top * size)
        if abs(b) > 0.01 * size or a < 0 or (d < 0 and not isinstance(glyph.font, Type3Font)):
            self.ink.strokes.append(Box(*glyph.bbox))
            self.ink.turned += 1
        elif not self.ink.box.meets(ink):
            self.ink.strokes.append(ink)  # A formula that runs off the page must not be read without its end.
        elif size < SMALLEST_TEXT or not self._shows(ink, glyph):
            self.ink.hidden += 1
            self.ink.strokes.append(ink)  # If it is only faint, a formula would be misread without it.
        else:
            self.ink.nodes.append(_node(shape, glyphs.face(glyph.font.basefont), ink, (x, y), advance, size))
            if isinstance(glyph.font, Type3Font) and not shape.latex and shape.text != "•":
                self.bitmaps[self.ink.nodes[-1]] = glyph.font

    def _shows(self, ink: Box, glyph: GlyphObject) -> bool:
        """Its place must not be of one shade, and the glyph's own shade must differ from the ground."""
        state, patch = glyph.gstate, self.ink.patch(ink)
        if state.render_mode in (3, 7) or state.nalpha < 0.1 or not patch.size:
            return False
        white_on_white = _shade(state.ncolor.values) > 220 and np.median(patch) > 200
        return bool(patch.max() - patch.min() > _CONTRAST and not white_on_white)

    def _path(self, path: PathObject) -> None:
        thickness = path.gstate.linewidth * math.hypot(*path.ctm[:2]) if path.stroke else 0
        points = [point for segment in path.segments for point in segment.points]
        if not points or not (path.stroke or path.fill):
            return
        box = Box.around(Box(x, y, x, y) for x, y in points)
        straight = all(segment.operator in "mlh" for segment in path.raw_segments)
        square = straight and all(x in (box.left, box.right) and y in (box.bottom, box.top) for x, y in points)
        if square and box.height + thickness < min(_THICKEST_RULE, box.width) and (path.fill or box.height < 0.01):
            self._rule(box.padded(0, thickness / 2))
        elif path.fill and not path.stroke and box.height > 6 and box.width > 12 and len(points) < 40:
            self._cover(box, opaque=square and path.gstate.nalpha > 0.9 and str(path.gstate.blend_mode) == "/'Normal'")
        elif square and len(set(points)) == 4 and not path.fill:
            left, bottom, right, top = box
            sides = (
                (left, bottom, left, top),
                (right, bottom, right, top),
                (left, top, right, top),
                (left, bottom, right, bottom),
            )
            self.ink.strokes += [Box(*side).padded(0.2, 0.2) for side in sides]
        elif self._is_seen(box):
            self.ink.strokes.append(box.padded(thickness / 2, thickness / 2))
            self.ink.curves += [box] * (not square)

    def _is_seen(self, box: Box) -> bool:
        patch = self.ink.patch(box)
        return bool(self.ink.box.meets(box.padded(0.1, 0.1)) and patch.size and patch.max() - patch.min() > _CONTRAST)

    def _rule(self, box: Box) -> None:
        if self._is_seen(box):
            self.ink.nodes.append(Node(Kind.RULE, "", "", box, 0, box.y))

    def _image(self, box: Box) -> None:
        """Ghostscript draws a rule as a picture of one pixel."""
        if box.height < min(_THICKEST_RULE, box.width):
            self._rule(box)
        else:
            self._cover(box, opaque=True)
            self.ink.pictures += [box] * (box.width > 20)
            self.ink.strokes += [box] * (box.height < 60)

    def _cover(self, box: Box, *, opaque: bool) -> None:
        """A shaded ground is no ink. Drawn over glyphs it hides them, as a scan hides the text of its OCR."""
        covered = {node for node in self.ink.nodes if box.meets(node.box.padded(-0.5, -0.5))}
        if covered and opaque:
            self.ink.nodes[:] = [node for node in self.ink.nodes if node not in covered or not box.holds(node.box)]
            self.ink.hidden += sum(box.holds(node.box) for node in covered)
        if covered:
            self.ink.strokes.append(box)


def _counted(objects: Iterable[Any], reader: _PageReader) -> Iterator[Any]:
    for each in objects:
        reader.count()
        yield each


def _shade(colour: tuple[float, ...]) -> float:
    """From 0 for black to 255 for white. Four values are inks, and fewer are lights."""
    if len(colour) == 4:
        return 255 * (1 - sum(colour[:3]) / 3) * (1 - colour[3])
    return 255 * sum(colour) / max(1, len(colour))


def _node(shape: _Shape, face: glyphs.Face, ink: Box, origin: tuple[float, float], advance: float, size: float) -> Node:
    x, y = origin
    tall = ink.height > 1.1 * size or face.extension or abs(ink.y - y - AXIS * size) > 0.15 * size
    centred = shape.text in _OPERATORS or (shape.text in _BRACKETS and shape.ink is not None and tall)
    box = ink if shape.kind is Kind.ACCENT or advance <= 0 else Box(x, ink.bottom, max(x + advance, ink.right), ink.top)
    fault = (
        None if shape.latex else f"the sign {shape.text or 'in it'} of the font {face.name} is not known in a formula"
    )
    if shape.ink is None and advance <= 0:
        fault = "a font of it is missing from the PDF"
    if face.foreign:
        fault = f"it was set by {face.foreign}, whose layout is not read; use the file that the PDF was made from"
    axis = ink.y if centred else y + AXIS * size
    kind, overhang = Kind.MATHS if centred or face.foreign else shape.kind, (box.right - x - advance) / size
    return Node(kind, shape.text, shape.latex, box, size, axis, centred, face.bold, face.name, fault, overhang)
