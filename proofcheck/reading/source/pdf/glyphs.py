"""What a glyph is, from its font and its name."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from proofcheck.reading.source.pdf.nodes import Kind
from proofcheck.terms.glyphs import GREEK, SIGNS

_ALPHABETS = {
    "mathbb": r"MSBM|(?:tx|px)syb|dsrom|dsss|bbold|Blackboard|bbm|mathbb|Kp--M-Syb",
    "mathscr": r"rsfs|math-?scr",
    "mathfrak": r"EUF[MB]|(?:tx|px)mia|Frak",
    "mathcal": r"CMB?SY|MathSymbols|(?:tx|px)b?sys?$|EUS[MB]|Math-Symbols|MTSY|mathcal|Kp--M-Sy-|MathDesign.*-Symbol-"
    r"|Math-?Cal|Calligraph",
    "mathbf": r"CMMIB|MathItalic\d*-Bold|(?:tx|px)bmi|New[TP]XBMI|EURB|Math.*BoldItalic"
    r"|Kp--M-(?:Medium|Bold)Italic|MathBMI",
    "": r"CMMI|MathItalic|(?:tx|px)mi|New[TP]XMI|MathMI|Math-Letters|EURM|MTMI|Math.*Italic|Kp--M-Italic",
}
_EXTENSION = re.compile(r"CMEX|Math.*Extension|Kp--M-Ex|(?:tx|px)ex|EUEX|MTEX|esint", re.IGNORECASE)
_MATHS = re.compile(r"Math|Kp--M|MSAM|Symbol|StandardSym|(?:tx|px)sy|stmary|wasy|lasy", re.IGNORECASE)
_ITALIC = re.compile(r"Ital|Obli|Slant|^(?:CM|SF)(?:BX)?(?:TI|SL|SSI|SI|SO|BI)|-(?:Bold|Semibold)?It$|Libertine\w*I$")
_BOLD = re.compile(r"Bold|bold|^(?:CM|SF)(?:BX|B\d|SSBX|SX|BI|SO)|Medi|Demi|Libertine[TO][BZ]")
_TYPEWRITER = re.compile(r"^(?:CM|SF)(?:I|SL)?TT|Mono|NimbusMon|Courier|Consol|txtt|Inconsolata", re.IGNORECASE)
_FOREIGN = {
    "Word or a program like it": r"Cambria ?Math|OpenSymbol|MT.?Extra",
    "a browser": r"KaTeX|MathJax|MJX",
}
"""Their fonts name glyphs wrongly, or draw some signs as pictures."""

_NAMES = {
    "epsilon1": "ε", "epsilon": "ϵ", "theta1": "ϑ", "phi": "φ", "phi1": "ϕ", "rho1": "ϱ", "pi1": "ϖ", "sigma1": "ς",
    "Delta": "Δ", "Omega": "Ω", "mu": "μ", "lscript": "ℓ", "planckover2pi1": "ℏ", "vector": "\u20d7", "prime": "′",
    "bardbl": "‖", "negationslash": "\u0338", "mapsto": "↦", "latticetop": "⊤", "owner": "∋", "star": "⋆",
    "angbracketleft": "⟨", "angbracketright": "⟩", "floorleft": "⌊", "floorright": "⌋", "ceilingleft": "⌈",
    "ceilingright": "⌉", "lessorequalslant": "≤", "greaterorequalslant": "≥", "lessdblequal": "≤",
    "greaterdblequal": "≥", "lessorsimilar": "≲", "greaterorsimilar": "≳", "lessmuch": "≪", "greatermuch": "≫",
    "precedesequal": "⪯", "followsequal": "⪰", "follows": "≻", "precedesorcurly": "⪯", "followsorcurly": "⪰",
    "notbar": "∤",
    "slash.right": "∖", "subsetnoteql": "⊊", "nequal": "≠", "nelement": "∉", "colonequal": "≔", "equalcolon": "≕",
    "similarequal": "≃", "defines": "≜", "circledot": "⊙", "openbullet": "∘", "square": "□", "squaresolid": "■",
    "interCal": "⊤", "intercal": "⊤", "arrowdblboth": "⇔", "minusplus": "∓", "triangleright": "▶",
    "trianglerightsld": "▶",
    "vextendsingle": "|", "vextenddouble": "‖", "hatwide": "\u0302", "tildewide": "\u0303", "summation": "∑",
    "product": "∏", "integral": "∫", "contintegral": "∮", "radicalvertex": "√", "radical": "√",
    "equivasymptotic": "≍", "radicallow": "√", "geqslant": "≥", "leqslant": "≤", "Zbbb": "ℤ", "Rbbb": "ℝ",
    "Nbbb": "ℕ",
    "Ebbb": "𝔼", "Pbbb": "ℙ",
    "braceex": "⎪",
    "bracehtipupleft": "⏟", "bracehtipupright": "⏟", "bracehtipdownleft": "⏞", "bracehtipdownright": "⏞",
}  # fmt: skip
"""TeX's names for glyphs, where Adobe's list has none or another."""
_SIZE_IN_NAME = re.compile(
    r"(?:[Bb]ig+|BIG+|display|text|tp|bt|mid|(?<!brace)(?<!vert)ex|(?<=wide)(?:r|st))(?:\d|A|\.\d)?$"
)
_LARGE = {"∪": "⋃", "∩": "⋂"}
_PIECES = {"(": "⎛⎜⎝", ")": "⎞⎟⎠", "[": "⎡⎢⎣", "]": "⎤⎥⎦", "{": "⎧⎨⎩", "}": "⎫⎬⎭", "√": "⎷"}
_VARIANTS = {piece: whole for whole, pieces in _PIECES.items() for piece in pieces} | {
    **dict.fromkeys("⋅∙", "·"), **dict.fromkeys("⩽≦", "≤"), **dict.fromkeys("⩾≧", "≥"), "∥": "‖", "∣": "|", "∆": "Δ",
    "µ": "μ", "Ω": "Ω", "◦": "∘", "〈": "⟨", "〉": "⟩", "⟹": "⇒", "⟸": "⇐", "⟺": "⇔", "⟶": "→", "≽": "⪰", "≼": "⪯",
    "⧵": "∖", "⁄": "/", "∶": ":", "ı": "i",
}  # fmt: skip

_ACCENTS = {
    "hat": "\u0302ˆ", "tilde": "\u0303˜", "bar": "\u0304\u0305¯ˉ", "dot": "\u0307˙", "ddot": "\u0308¨",
    "check": "\u030cˇ", "breve": "\u0306˘", "vec": "\u20d7", "acute": "\u0301´", "grave": "\u0300`",
}  # fmt: skip
_LATEX = {glyph: rf"\{name}" for name, glyph in (GREEK | SIGNS).items()} | {
    "−": "-", "{": r"\{", "}": r"\}", "∗": "*", "′": r"\prime", "″": r"\prime\prime", "%": r"\%",
    "≍": r"\asymp", "⊊": r"\subsetneq", "∤": r"\nmid", "↗": r"\nearrow", "↘": r"\searrow", "∋": r"\ni",
    "⊔": r"\sqcup", "≕": "=:", "#": r"\#", "&": r"\&", "√": r"\surd", "↑": r"\uparrow", "↓": r"\downarrow",
}  # fmt: skip
_SHARED = frozenset("0123456789()[].,;:!/%")
_SIGNS_IN_TEXT_FONTS = frozenset("+=<>|")


@dataclass(frozen=True)
class Face:
    name: str
    alphabet: str | None
    """The command for its letters, if they are a formula's. It is empty for plain variables."""
    maths: bool
    extension: bool
    """It holds TeX's big operators and brackets."""
    italic: bool
    bold: bool
    typewriter: bool
    foreign: str | None
    """The program that sets formulas in it, if they cannot be trusted."""


@cache
def face(name: str) -> Face:
    name = name.rpartition("+")[2]
    alphabet = next((each for each, fonts in _ALPHABETS.items() if re.search(fonts, name, re.IGNORECASE)), None)
    extension = bool(_EXTENSION.search(name))
    maths = alphabet is not None or extension or bool(_MATHS.search(name))
    italic, bold, typewriter = (bool(each.search(name)) for each in (_ITALIC, _BOLD, _TYPEWRITER))
    foreign = next((program for program, fonts in _FOREIGN.items() if re.search(fonts, name)), None)
    return Face(name, alphabet, maths, extension, italic, bold, typewriter, foreign)


def named(name: str, font: Face) -> tuple[str | None, str]:
    """The character of a name that is TeX's own, and the name without the size of a bracket or an operator."""
    name = _SIZE_IN_NAME.sub("", name) if font.extension else name
    return "ε" if name == "epsilon" and font.alphabet is None else _NAMES.get(name), name


def meaning(text: str, font: Face) -> tuple[Kind, str, str]:
    """Its kind, its characters in prose, and its LaTeX. That is empty if no formula can be trusted to hold it."""
    text = _VARIANTS.get(text, text)
    text = _LARGE.get(text, text) if font.extension else "∖" if text == "\\" and font.maths else text
    plain = unicodedata.normalize("NFKC", text)
    if len(text) > 1 and font.maths and not text.isascii():
        return Kind.MATHS, text, ""  # One glyph of a formula is one sign.
    if accent := next((name for name, marks in _ACCENTS.items() if text and text in marks), None):
        return Kind.ACCENT, _ACCENTS[accent][0], rf"\{accent}"
    if not text.isprintable() or not text or (font.typewriter and not font.maths and not text.isalpha()):
        return Kind.PROSE if text.isprintable() and text else Kind.MATHS, plain if text.isprintable() else "", ""
    if text not in _LATEX and re.search(
        r"^MATHEMATICAL (?!\w+ (?:ANGLE|WHITE))|^PLANCK|^DOUBLE-STRUCK CAP|^SCRIPT CAP", unicodedata.name(text[0], "")
    ):
        italic = re.match(r"MATHEMATICAL ITALIC|PLANCK", unicodedata.name(text[0]))
        letter = "ϕ" if "SMALL PHI" in unicodedata.name(text[0]) else _variant(text, plain)
        return Kind.MATHS, text, _LATEX.get(letter, letter) if italic else _styled(text, _LATEX.get(letter, letter))
    if (
        text.isascii()
        and text.isalnum()
        and font.alphabet is not None
        and (text.isalpha() or font.alphabet == "mathbb")
    ):
        return Kind.MATHS, text, rf"\{font.alphabet}{{{text}}}" if font.alphabet else text
    if plain.isalpha() and unicodedata.name(text[0], "").startswith(("LATIN", "CYRILLIC", "CJK")):
        return Kind.ITALIC if font.italic else Kind.WORD, plain, "" if font.extension else plain
    latex = _LATEX.get(text, text)
    if (font.bold or font.alphabet == "mathbf") and (text.isdigit() or text in GREEK.values()):
        latex = rf"\mathbf{{{latex}}}"
    if text in _SHARED and not font.maths:
        return Kind.SHARED, text, latex
    is_sign = text in _SIGNS_IN_TEXT_FONTS or (
        not text.isascii() and unicodedata.category(text[0]) in ("Sm", "Lu", "Ll")
    )
    return (Kind.MATHS, text, latex) if font.maths or is_sign else (Kind.PROSE, text, "")


def _styled(letter: str, plain: str) -> str:
    styles = {
        "DOUBLE-STRUCK": "mathbb",
        "SCRIPT": "mathcal",
        "FRAKTUR": "mathfrak",
        "SANS-SERIF": "mathsf",
        "BOLD": "mathbf",
    }
    return next(
        (rf"\{font}{{{plain}}}" for style, font in styles.items() if style in unicodedata.name(letter[0])), letter
    )


def _variant(letter: str, plain: str) -> str:
    """Normalising loses the difference between two shapes of one Greek letter, which may be two variables."""
    shape = re.search(r"(EPSILON|THETA|RHO|PI|PHI) SYMBOL", unicodedata.name(letter[0]))
    return {"EPSILON": "ε", "THETA": "ϑ", "RHO": "ϱ", "PI": "ϖ", "PHI": "φ"}[shape[1]] if shape else plain
