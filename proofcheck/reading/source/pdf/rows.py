"""A row of a formula: what stands on its axis, with the scripts of each, spelt as LaTeX."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile

from proofcheck.reading.formula.syntax.vocabulary import ACRONYMS
from proofcheck.reading.source import plain
from proofcheck.reading.source.pdf.nodes import Kind, Node, Unread, box_of

NAMES = frozenset({"Var", "var", "Cov", "cov", "Corr", "tr", "Tr", "sgn", "diag", "erf"})
"""Of operators for which LaTeX has no command, and that are no words of prose."""
FUNCTIONS = frozenset(
    {"exp", "log", "ln", "lg", "sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan", "sinh", "cosh"}
    | {"tanh", "coth", "det", "max", "min", "sup", "inf", "lim", "limsup", "liminf", "arg", "argmax", "argmin", "Pr"}
    | {"dim", "ker", "deg", "gcd", "mod"}
    | NAMES
)
RELATIONS = frozenset("=<>≤≥≠∈∉∼≈∝≡≜≔→←↦⊂⊆⊃⊇⊥≪≫≺≻⪯⪰≲≳⇒⇐⇔≃≅≐≍⊊↔↗↘∋")
ARROWS = frozenset("⇒⇐⇔")
OPERATORS = RELATIONS | frozenset("+−±∓×·÷∪∩∖∘⊗⊕⊙∧∨∗⊔∤")
OPENERS, CLOSERS = frozenset("([{⟨⌊⌈"), frozenset(")]}⟩⌋⌉")

# Distances, as shares of the font's size.
QUAD = 0.8
CELL_GAP = 0.42
"""Wider than the space around any sign, and narrower than that between the columns of a matrix."""
_ON_AXIS, _SCRIPT_GAP, _OVERLAP, _SPACE, _WIDE_SPACE = 0.11, 0.35, 0.4, 0.13, 0.32
_PLACED = "the place of a sign in it is not understood"
_PRIMES = re.compile(r"\^\{((?:\\prime ?)+)(\})?")
_SHORT_SCRIPT = re.compile(r"[_^]\{[-\d]\}\Z")
_BOLD_INDEX = re.compile(r"\\mathbf\{(?:[\dKMNTa-t]|[a-z]{3,}|\\(?!theta|mu)[a-z]+)\}")
"""A script that is bold only because its base is, as in \\mathbf{x_1^T}. Other letters are likely to be vectors."""
_EXPONENT = re.compile(r"(?<=\de) ([-+]) (?=\d)")
"""As in 1e-4, which the reader of formulas knows only when it is typed tight."""
_TYPED_FUNCTION = re.compile(
    r"(?<![A-Za-z])[A-Za-z]{0,2}?(?P<name>(?:log|ln)(?=[A-Za-z]?(?![A-Za-z]))"
    r"|(?:exp|sin|cos|tan|[Vv]ar|[Cc]ov|sup|inf|max|min|det|arg|gcd)(?=[(\[]|[A-Z](?![A-Za-z])))"
)
"""Typed with no backslash, so that the spaces around it are not printed."""
_ABBREVIATION = re.compile(r"(?:\\mathrm\{[a-z]\}\.){2,}")


def built(like: Node, parts: Sequence[Node], latex: Callable[[Callable[[Sequence[Node]], str]], str]) -> Node:
    """A node that stands where `like` does and holds these parts. `latex` is given the means to spell a row."""
    try:
        return like.taking(parts, latex(spelt))
    except Unread as cause:
        return replace(
            like.taking(parts, " ".join(map(in_formula, parts))),
            fault=str(cause),
        )


def spelt(nodes: Sequence[Node]) -> str:
    return joined(with_scripts(nodes))


def on_axis(node: Node, first: Node) -> bool:
    """Whether it stands in the row that the first node opens, and is no script."""
    if "⋱" in (node.text, first.text):
        return abs(node.axis - first.axis) < 0.2 * first.size
    if node.centred or first.centred:
        return abs(node.axis - first.axis) < _ON_AXIS * max(node.size, first.size)
    if abs(node.axis - first.axis) < 0.01 * first.size and {node.text, first.text} & (OPENERS | CLOSERS):
        return True  # A bracket in a script may be taken from the font of full size.
    # An operator of one letter is moved to be centred on the axis.
    operator = node.size == first.size and node.text.isalpha() and abs(node.box.y - first.axis) < 0.02 * first.size
    return operator or abs(node.baseline - first.baseline) < 0.06 * first.size


def with_scripts(nodes: Sequence[Node]) -> list[Node]:
    """The nodes on the axis, each having taken in its scripts. One that cannot take them has a fault."""
    row: list[tuple[Node, list[Node]]] = []
    guide = nodes[0] if nodes else None
    for node in nodes:
        smaller = guide is not None and not guide.centred and not node.centred and node.size < 0.85 * guide.size
        level = guide is not None and on_axis(node, guide)
        if not row or (level and not (smaller and row[-1][1]) and not _is_deep_script(node, row[-1])):
            shrunk = bool(row) and node.size < 0.85 * row[-1][0].size and row[-1][0].text == "/"
            row.append((replace(node, fault="a slanted fraction in it is not read") if shrunk else node, []))
            guide = node if guide is None or guide.centred else guide
        else:
            row[-1][1].append(node)
    return [_scripted(base, scripts) if scripts else base for base, scripts in row]


def _is_deep_script(node: Node, last: tuple[Node, list[Node]]) -> bool:
    """The power of an index may come back to the height of the row."""
    return bool(last[1]) and not node.centred and node.size < 0.85 * last[1][0].size


def _scripted(base: Node, scripts: list[Node]) -> Node:
    for at, node in enumerate(scripts[1:], 1):  # The power of a power, as in {x^*}^2, stands further out and higher.
        if (
            node.size == scripts[0].size > 6
            and node.baseline > max(scripts[0].baseline, base.baseline + 0.15 * base.size) + 0.1 * node.size
            and not (node.centred or scripts[0].centred)
            and node.box.left >= box_of(scripts[:at]).right - 0.1
        ):
            inner = _scripted(base, scripts[:at])
            return _scripted(replace(inner, latex=f"{{{inner.latex}}}"), scripts[at:])

    def latex(spell: Callable[[Sequence[Node]], str]) -> str:
        first = scripts[0]
        raised = first.axis > base.axis
        takes_none = base.text in OPENERS | {"+", "−"} or base.latex.startswith(r"\begin{cases}")
        if takes_none or (base.latex.startswith(r"\frac") and not raised):
            raise Unread(_PLACED)
        starts = (
            at
            for at, node in enumerate(scripts)
            if at and node.box.left < first.box.left + 0.25 * base.size and (node.axis > base.axis) != raised
        )
        cut = next(starts, len(scripts))
        parts = {"^" if raised else "_": scripts[:cut], "_" if raised else "^": scripts[cut:]}
        # After a word or a sign, a script that stands apart belongs in front of the next symbol.
        reach = _SPACE if base.kind is Kind.WORD or base.text in OPERATORS else _SCRIPT_GAP
        for part in filter(None, parts.values()):
            gap = part[0].box.left - base.box.right
            near = (
                base.box.padded(base.size, 0.45 * base.size).meets(box_of(part))
                or abs(part[0].axis - base.axis) < 0.6 * base.size
            )
            small = part[0].size < max(0.9 * base.size, 6.1)
            if not (near and small and -0.7 * base.size < gap < reach * base.size):
                raise Unread(_PLACED)
        marks = "".join(f"{mark}{{{spell(parts[mark])}}}" for mark in "_^" if parts[mark])
        if (base.bold or base.latex.startswith(r"\mathbf")) and _BOLD_INDEX.search(marks):
            marks = re.sub(r"\\mathbf\{(\\?\w+)\}", r" \1", marks).replace("{ ", "{")
        marks = re.sub(r"(?<=\^\{)(-?)\\mathbf\{([\dT])\}(?=\})", r"\1\2", marks)  # No vector is a power.
        marks = marks.replace(r"_{\|}", r"_\parallel ")
        return in_formula(base) + _PRIMES.sub(lambda found: "'" * found[1].count("\\") + "^{" * (not found[2]), marks)

    node = built(base, [base, *scripts], latex)
    return replace(node, kind=base.kind) if _is_footnote_mark(base, scripts) and not node.fault else node


def _is_footnote_mark(base: Node, scripts: list[Node]) -> bool:
    prose = base.kind is Kind.PROSE or (base.kind is Kind.SHARED and base.text in ".,;:")
    word = base.kind is Kind.WORD and len(base.text) > 2 and base.text not in FUNCTIONS
    return (prose or word) and all(node.axis > base.axis and node.text in "0123456789∗*†‡,stndrh" for node in scripts)


def in_formula(node: Node) -> str:
    if node.kind is Kind.ITALIC and node.bold and len(node.text) == 1:
        return rf"\mathbf{{{node.text}}}"
    if node.kind is not Kind.WORD or node.latex.endswith("}"):  # Within a formula, a raised number is no footnote.
        return node.latex
    if node.text in NAMES:
        return rf"\operatorname{{{node.text}}}"
    if node.text in FUNCTIONS:
        return {"argmax": r"\arg\max", "argmin": r"\arg\min"}.get(node.text, rf"\{node.text}")
    if _is_product(node):
        return "".join(rf"\mathbf{{{letter}}}" for letter in node.text)
    return rf"\{'mathbf' if node.bold else 'mathrm'}{{{node.text}}}"


def _is_product(node: Node) -> bool:
    """Bold letters side by side are matrices and vectors, unless they spell a word."""
    letters = node.text
    return (
        node.bold and len(letters) < 6 and letters not in ACRONYMS and (letters.isupper() or plain.is_formula(letters))
    )


def gap(first: Node, second: Node) -> float:
    return (second.box.left - first.box.right) / max(first.size, second.size)


def is_wide(first: Node, second: Node) -> bool:
    """Whether the space between them parts two cells, two formulas, or a formula and its reason."""
    return gap(first, second) >= QUAD


def depths(nodes: Sequence[Node]) -> list[int]:
    """How many brackets are open before each node, and after the last."""
    return list(accumulate(((node.text in OPENERS) - (node.text in CLOSERS) for node in nodes), initial=0))


def is_word(node: Node) -> bool:
    return (
        node.kind is Kind.WORD
        and len(node.text) > 1
        and node.text not in FUNCTIONS
        and not (len(node.text) < 3 and _is_product(node))
    )


def joined(row: Sequence[Node]) -> str:
    """Of nodes that stand on one axis."""
    if not row:
        raise Unread("a part of it is empty")
    if fault := next((node.fault for node in row if node.fault), None):
        raise Unread(fault)
    gaps = [gap(*pair) for pair in pairwise(row)]
    if any(each < -_OVERLAP for each in gaps) or any(node.kind is Kind.RULE for node in row):
        raise Unread("signs or rules in it lie over each other")
    if any(_may_go_on(row[at], row[at + 1 :]) for at, width in enumerate(gaps) if width < _SPACE):
        raise Unread("the digits after a script in it may belong to that script")
    if (vectors := _with_row_vector(row)) is not None:
        return joined(vectors)
    typed = "".join(node.latex if len(node.latex) == 1 else " " for node in row)
    cuts = {end for found in _TYPED_FUNCTION.finditer(typed) for end in found.span("name")}
    latex, in_text = "", False
    for at, node in enumerate(row):
        latex += " " * (at in cuts and typed[at - 1 : at + 1].isalpha())
        before, after = gaps[at - 1] if at else 0, gaps[at] if at < len(gaps) else 0
        text = _is_text(row, at, before, after + node.overhang)
        if in_text and text and before < QUAD:
            latex = f"{latex[:-2]}{' ' * (before > _SPACE)}{node.text} }}"
        elif text:
            latex += rf"{_space(row, at, before, latex)}\text{{ {node.text} }}"
        else:
            latex += _space(row, at, before, latex) + _by_its_spaces(row, at, before, after)
        in_text = text
    latex = _ABBREVIATION.sub(lambda found: rf"\text{{ {re.sub(r'.mathrm|[{}]', '', found[0])} }}", latex)
    return _EXPONENT.sub(r"\1", latex)


def _may_go_on(node: Node, following: Sequence[Node]) -> bool:
    """Without braces, 2^10 raises only its 1. A number with a power of its own is a further factor."""
    if not _SHORT_SCRIPT.search(node.latex) or node.text in FUNCTIONS:
        return False
    digits = list(takewhile(lambda each: each.text.isdigit(), following[following[0].text == "." :]))
    return bool(digits) and all(each.latex == each.text for each in digits)


def _by_its_spaces(row: Sequence[Node], at: int, before: float, after: float) -> str:
    """Only they tell a condition from an absolute value, and a remainder from the modulus of a congruence."""
    node, beside_a_sign = row[at], any(each.text in OPERATORS - {"·"} for each in row[max(0, at - 1) : at + 2])
    if node.latex == "|" and not node.centred and min(before, after) > 0.24 and not beside_a_sign:
        return r"\mid"
    return r"\bmod" if node.text == "mod" and 0.1 < before < 0.31 and after < 0.31 else in_formula(node)


def _with_row_vector(row: Sequence[Node]) -> list[Node] | None:
    """The row with its first matrix of one row made into a node. Read as spaces, its cells would be multiplied."""
    opened: list[list[int]] = []
    """For each open bracket, its place and those at which its cells start."""
    for at, node in enumerate(row):
        if opened and at > opened[-1][0] + 1 and node.text not in CLOSERS and _parts_cells(row, at):
            opened[-1].append(at)
        if node.text in OPENERS:
            opened.append([at])
        elif node.text in CLOSERS and opened:
            start, *cuts = opened.pop()
            name = {"()": "pmatrix", "[]": "bmatrix"}.get(row[start].text + node.text)
            if name and cuts and not any(each.text in RELATIONS or is_word(each) for each in row[start:at]):
                cells = " & ".join(joined(row[left:right]) for left, right in pairwise([start + 1, *cuts, at]))
                latex = rf"\begin{{{name}}} {cells} \end{{{name}}}{node.latex.removeprefix(node.text)}"
                return [*row[:start], replace(row[start], text="").taking(row[start : at + 1], latex), *row[at + 1 :]]
    return None


def _parts_cells(row: Sequence[Node], at: int) -> bool:
    before, node = row[at - 1], row[at]
    signed = node.text == "−" and at + 1 < len(row) and gap(node, row[at + 1]) < 0.19
    marks = OPERATORS | {*",.:;|∑∏∫", "mod"}
    if before.text in marks or (node.text in marks and not signed):
        return False
    terms = all(each.kind is not Kind.WORD and len(each.text) < 2 for each in (before, node))
    return gap(before, node) >= (0.6 if signed or before.centred or node.centred or not terms else CELL_GAP)


def _is_text(row: Sequence[Node], at: int, before: float, after: float) -> bool:
    """Words are set apart by spaces, and a name is followed closely by what it applies to."""
    node = row[at]
    if (
        node.kind is not Kind.WORD
        or node.text in FUNCTIONS
        or node.latex.endswith("}")
        or _is_product(node)
        or (len(node.text) == 1 and node.text != "a")
    ):
        return False
    neighbours = [*row[max(0, at - 1) : at], *row[at + 1 : at + 2]]
    if any(is_word(each) for each in neighbours):
        return True
    if not at and node.text.istitle() and [each.text for each in neighbours] == [","]:
        return True
    beside_a_sign = any(each.text in OPERATORS for each in neighbours) and before < QUAD
    return (
        len(node.text) > 1
        and max(before, after) > 0.24
        and not (at + 1 < len(row) and after < 0.22 and row[at + 1].text not in {*".,!"})
        and not beside_a_sign
    )


def _may_part_thousands(row: Sequence[Node], comma: int) -> bool:
    """TeX prints 46,656 as it prints a list. Typed tight, it is reported as not clear."""
    before, after = ("".join(node.text[:1] or " " for node in part) for part in (row[:comma], row[comma + 1 :]))
    bracketed = sum((sign in OPENERS) - (sign in CLOSERS) for sign in before) > 0
    return before[-1:].isdigit() and re.match(r"0\d\d" if bracketed else r"\d{3}(?!\d)", after) is not None


def _has_angle_bracket(row: Sequence[Node]) -> bool:
    """A < with nothing on its left opens an inner product, so the > that closes it is no part of >=."""
    return any(node.text == "<" and (not at or row[at - 1].text in OPERATORS) for at, node in enumerate(row))


def _is_proportion(row: Sequence[Node]) -> bool:
    """In a : b = c : d the sign of equality stands between two colons, with no comma."""
    return ":=:" in "".join(node.text for node in row if node.text in RELATIONS | {":", ","})


def _space(row: Sequence[Node], at: int, width: float, latex: str) -> str:
    beside = {node.text for node in row[max(0, at - 1) : at + 1]}
    if row[at].text == "∗" and all(node.text in OPERATORS | CLOSERS | {","} for node in row[at + 1 : at + 2]):
        return ""  # With nothing to multiply, it is the star of x*.
    if at and row[at - 1].text == "," and _may_part_thousands(row, at - 1):
        return ""
    if at and row[at - 1].text + row[at].text == ">=" and _has_angle_bracket(row[:at]):
        return " "
    if row[at].text == ":" and width < QUAD and not _is_proportion(row):
        return ""  # TeX spaces every colon as a relation, though most are punctuation.
    if width >= QUAD and not beside & ((RELATIONS | {"mod"}) - ARROWS):
        return r" \quad "
    if width >= _WIDE_SPACE and not beside & (OPERATORS | set(",:;|")):
        return r"\ "
    return " " if width >= _SPACE or re.search(r"\\[A-Za-z]+\Z", latex[-20:]) else ""
