"""The zip of a Word file, rewritten to hold what its pages show. pandoc would print hidden text and drop ink."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.dom.minidom import Document, Element, Node, parseString
from xml.parsers.expat import ExpatError

from proofcheck.errors import UserError

MAX_XML_BYTES = 10_000_000
"""Unpacked, without the pictures. Some 100 pages that are full of equations."""
PICTURE, OBJECT, TEXT_BOX, UNSEEN = "␁", "␂", "␃", "␄"
"""Each stands in the text for what was taken out. `UNSEEN` is hidden, or else struck out of an equation."""

_DAMAGED = "the Word file is damaged; save it again as .docx"
_EMBEDDED = ("mc:AlternateContent", "w:drawing", "w:pict", "w:object", "w:contentPart")
_SMALLEST_HALF_POINTS, _CONTRAST = 6, 35


def as_shown(data: bytes) -> bytes:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError("the Word file is encrypted, or in the old .doc format; save it as .docx without a password")
    try:
        parts = _parts(data)
        styles = _styles(parts.get("word/styles.xml"))
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, xml in parts.items():
                is_text = re.fullmatch(r"word/(?:document\d*|footnotes|endnotes)\.xml", name)
                archive.writestr(name, _rewritten(parseString(xml), styles) if is_text else xml)
    except (zipfile.BadZipFile, zlib.error, ExpatError, OSError, EOFError, ValueError, LookupError, RuntimeError):
        raise UserError(_DAMAGED) from None
    return packed.getvalue()


def _parts(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = [entry for entry in archive.infolist() if entry.filename.endswith((".xml", ".rels"))]
        # zipfile never yields more than an entry's stated size.
        if sum(entry.file_size for entry in entries) > MAX_XML_BYTES:
            raise UserError(f"the Word file unpacks to more than the limit of {MAX_XML_BYTES // 10**6} MB of text")
        parts = {entry.filename: archive.read(entry) for entry in entries}
    # Word declares no entities, and a few of them can expand to any size.
    if any(b"<!DOCTYPE" in xml.replace(b"\0", b"") for xml in parts.values()):
        raise UserError(_DAMAGED)
    return parts


def _children(node: Node | None, *path: str) -> Iterator[Element]:
    for child in node.childNodes if node else ():
        if isinstance(child, Element) and (not path or child.tagName == path[0]):
            yield from _children(child, *path[1:]) if path[1:] else [child]


def _settings(node: Node | None, *path: str) -> dict[str, str]:
    """The properties at this path, such as {"w:color": "FFFFFF"}."""
    found = (setting for holder in _children(node, *path) for setting in _children(holder))
    return {each.tagName: each.getAttribute("w:fill" if each.tagName == "w:shd" else "w:val") for each in found}


def _styles(xml: bytes | None) -> dict[str, dict[str, str]]:
    """What each style sets, with what it inherits."""
    styles = {
        each.getAttribute("w:styleId"): each for each in _children(parseString(xml or "<a/>"), "w:styles", "w:style")
    }

    def settings(name: str, depth: int = 0) -> dict[str, str]:
        bases = [base.getAttribute("w:val") for base in _children(styles.get(name), "w:basedOn")]
        inherited = settings(bases[0], depth + 1) if bases and depth < 20 else {}
        return inherited | _settings(styles.get(name), "w:pPr") | _settings(styles.get(name), "w:rPr")

    return {name: settings(name) for name in styles}


def _rewritten(document: Document, styles: dict[str, dict[str, str]]) -> bytes:
    def visit(node: Element, around: dict[str, str]) -> None:
        own = _settings(node, "w:tcPr") | _settings(node, "w:pPr") | _settings(node, "w:rPr")
        style = own.get("w:rStyle") or own.get("w:pStyle") or ("Normal" if node.tagName == "w:p" else "")
        settings = around | styles.get(style, {}) | own
        if node.tagName in ("w:r", "m:r"):
            _rewrite_run(document, node, settings)
            return
        for child in list(_children(node)):
            if child.tagName in _EMBEDDED and not child.getElementsByTagName("m:oMath"):
                run = document.createElement("w:r")
                node.replaceChild(run, child)
                run.appendChild(_text(document, "w:t", _stand_in(child)))
            else:
                visit(child, settings)

    for root in _children(document):
        visit(root, {})
    return document.toxml("utf-8")


def _rewrite_run(document: Document, run: Element, settings: dict[str, str]) -> None:
    struck = any(_is_on(settings, name) for name in ("w:strike", "w:dstrike"))
    for child in list(_children(run)):
        if child.tagName in _EMBEDDED:
            run.replaceChild(_text(document, "w:t", _stand_in(child)), child)
        elif child.tagName in ("w:t", "m:t", "w:sym") and (struck or not _shows(settings)):
            deleted = struck and run.tagName == "w:r"
            run.replaceChild(_text(document, f"{run.prefix}:t", "" if deleted else UNSEEN), child)


def _text(document: Document, tag: str, text: str) -> Element:
    element = document.createElement(tag)
    element.appendChild(document.createTextNode(text))
    return element


def _stand_in(embedded: Element) -> str:
    if embedded.tagName == "w:object":
        return OBJECT
    return TEXT_BOX if embedded.getElementsByTagName("w:txbxContent") else PICTURE


def _is_on(settings: dict[str, str], name: str) -> bool:
    return settings.get(name, "0") not in ("0", "false", "off")


def _shows(settings: dict[str, str]) -> bool:
    size, colour = settings.get("w:sz", ""), _shade(settings.get("w:color", ""))
    if _is_on(settings, "w:vanish") or (size.isdecimal() and int(size) < _SMALLEST_HALF_POINTS):
        return False
    ground = {"black": 0.0, "white": 255.0}.get(settings.get("w:highlight", ""), _shade(settings.get("w:shd", "")))
    if colour is None:  # Word turns such text white on a dark shading, but not under a highlight.
        return settings.get("w:highlight") != "black"
    return abs(colour - (255 if ground is None else ground)) > _CONTRAST


def _shade(colour: str) -> float | None:
    """From 0 for black to 255 for white. None for "auto"."""
    return sum(bytes.fromhex(colour)) / 3 if re.fullmatch(r"[0-9A-Fa-f]{6}", colour) else None
