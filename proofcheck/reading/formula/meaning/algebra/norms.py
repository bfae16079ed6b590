"""What stands between bars or angle brackets: absolute values, determinants, norms and inner products."""

import re
from dataclasses import replace
from typing import Literal

from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.algebra.linear import (
    apply,
    axes,
    entry,
    fresh_indices,
    inner_product,
    is_array,
    is_table,
    is_vector,
    multiply,
    over_entries,
    transpose,
)
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.names import CALLIGRAPHIC, is_capital
from proofcheck.reading.formula.symbols.number_sets import is_cardinal
from proofcheck.reading.formula.symbols.redefined import brackets_of
from proofcheck.reading.formula.symbols.table import Shape
from proofcheck.reading.formula.syntax.items import Item, Items, has, lone, spell
from proofcheck.terms import (
    ONE,
    Add,
    Big,
    Call,
    Node,
    Notation,
    Opaque,
    Rel,
    Sort,
    Sym,
    Term,
    mul,
    walk,
)
from proofcheck.terms.vectors import (
    ENTRYWISE_ABS,
    Space,
    carriers,
    has_matrix_value,
    side,
)

Norm = Literal["norm1", "norm2", "norminf"]
_NORMS: dict[str, Norm] = {"1": "norm1", "2": "norm2", r"\infty": "norminf"}
_MAYBE_NO_NORM = re.compile(r"0|[pqrL]\b|\d / |L_|\\(?:frac|psi|alpha|ell|mathcal\{L)")
"""Subscripts under which it may fail the triangle inequality, or be a mean."""
_FUNCTIONALS = Opaque(r"N_{\ell}", (), Sort.INTEGER)
_WHICH_NORM = r"it is not clear which norm this is: write \|x\|_1, \|x\|_2 or \|x\|_\infty"


def enclosed(parser: Parser, group: Item) -> Term:
    """An absolute value, determinant, size of a set, norm or inner product."""
    inside, table = group.inside, parser.table
    if brackets_of(group) in parser.survey.redefined:
        return parser.raised(opaque.uninterpreted(parser, [replace(group, sup=None)], Sort.REAL), group.sup, group)
    if group.text == r"\langle":
        if has(inside, "comma") and group.sub is None and len(args := parser.arguments(group)) == 2:
            return parser.raised(inner_product(parser, *args), group.sup, group)
        return parser.raised(opaque.uninterpreted(parser, [replace(group, sup=None)], Sort.REAL), group.sup, group)
    if group.text == "|" and len(inside) == 1 and (name := spell(inside)) in table.index_sets:
        lower, upper = table.index_sets[name]
        return parser.scripted(upper if lower is ONE else Opaque(f"|{name}|"), group)
    if is_cardinal(group):
        return opaque.uninterpreted(parser, [group], Sort.MATRIX)
    term = parser.term(inside, group)
    if group.text == "|" and group.sub is None:
        column = side(term) == "column"
        if inside[0].text.startswith(CALLIGRAPHIC) or ((column or is_vector(parser, term)) and not _by_entries(parser)):
            return parser.scripted(Opaque("|#1|", (term,)), group)
        if column:
            return parser.scripted(Opaque(ENTRYWISE_ABS, (term,), Sort.MATRIX), group)
        if not (is_array(parser, term) and has_matrix_value(term)):
            return parser.scripted(Call("abs", (term,)), group)
        if not is_vector(parser, term) and _may_be_square(parser, term):
            return parser.scripted(apply(parser, "det", term), group)
        return opaque.uninterpreted(parser, [group], Sort.MATRIX)
    if group.text == r"\|" and group.sub and (weighted := _weighted_norm(parser, term, group.sub, group)):
        return parser.raised(weighted, group.sup, group)
    kind = _NORMS.get(spell(group.sub)) if group.sub is not None else _unnamed_norm(parser, term)
    norm = _norm(parser, kind, term) if kind else _other_norm(parser, term, replace(group, sup=None))
    return parser.raised(norm, group.sup, group)


def _by_entries(parser: Parser) -> bool:
    """Whether bars around a vector are surely no length, as beside stochastic matrices and operators."""
    return parser.entrywise or parser.table.entrywise or "operator" in parser.table.maps.values()


def _weighted_norm(parser: Parser, term: Term, subscript: Items, group: Item) -> Term | None:
    """The Frobenius norm, and `\\|x\\|_A` for a matrix A."""
    table = parser.table
    if spell(subscript) in ("F", r"\mathrm{F}") and not table.has(Shape("F"), "matrix"):
        if table.draft:
            return Call("trace", (term,))
        whole = has_matrix_value(term) and not is_vector(parser, term)
        return Call("sqrt", (Call("trace", (Call("matmul", (Call("transpose", (term,)), term)),)),)) if whole else None
    letter = lone(subscript, "letter")
    head = letter and parser.survey.head(letter)
    if not head or not table.has(Shape(head.name, len(head.indices)), "matrix"):
        return None
    weight = parser.term(subscript, group)
    if not table.draft and (side(term) != "column" or side(weight) or not has_matrix_value(weight)):
        return None
    return Call("sqrt", (multiply(parser, [transpose(parser, term), weight, term]),))


def _other_norm(parser: Parser, term: Term, group: Item) -> Term:
    """A norm that is named by a subscript, such as a dual or a weighted one."""
    table, subscript, unknown = parser.table, group.sub or (), opaque.uninterpreted(parser, [group], Sort.REAL)
    if group.text != r"\|" or not subscript or _MAYBE_NO_NORM.match(spell(subscript)):
        return unknown
    if table.draft:
        small = not any(is_capital(node.name) for node in walk(term) if isinstance(node, Sym))
        return Add((unknown, Notation("norm2", (term,), term))) if small else unknown
    name = opaque.uninterpreted(parser, subscript)
    # The norm of something random may be a mean, out of which a random factor cannot be taken.
    pointwise = not term.varies or spell(subscript) == "*" or name.sort is Sort.MATRIX
    return (pointwise and _some_norm(parser, term, name)) or unknown


def _some_norm(parser: Parser, term: Term, name: Opaque) -> Term | None:
    """Any norm is the largest of some linear functionals, and at the vectors of one proof finitely many will do."""
    if is_table(parser, term) or not is_array(parser, term) or (is_vector(parser, term) and has_matrix_value(term)):
        return None
    index, *places = fresh_indices(parser, 1 + (len(axes(parser, term)) if is_vector(parser, term) else 0), term, name)
    label = name.template.replace("#", "")
    args = (*name.args, index, *places)
    functional = Sym(rf"\ell^{{{label}}}", args, Sort.REAL if places else Sort.MATRIX, subscripts=len(args))
    value = mul(functional, entry(term, places)) if places else inner_product(parser, functional, term)
    for place, limits in zip(places, axes(parser, term) if places else (), strict=True):
        value = Big("sum", place, *limits, value)
    parser.table.least_sizes[_FUNCTIONALS] = Rel(">=", _FUNCTIONALS, ONE)
    shown = Opaque(rf"\|#{len(name.args) + 1}\|_{{{name.template}}}", (*name.args, term))
    return Notation("written", (shown,), Big("max", index, ONE, _FUNCTIONALS, Call("abs", (value,))))


def _unnamed_norm(parser: Parser, term: Term) -> Norm:
    """Beside inner products, gradients or convexity it is the Euclidean norm, unless the text says which it is."""
    if parser.survey.norm and (is_vector(parser, term) or side(term) == "column"):
        return _NORMS[parser.survey.norm]
    if (
        not is_vector(parser, term)
        or "inner product" in parser.survey.marks
        or "function" in parser.table.maps.values()
        or parser.table.point_sets
    ):
        return "norm2"
    return "norminf" if parser.doubt(_WHICH_NORM) == (len(axes(parser, term)) == 1) else "norm2"


def _norm(parser: Parser, kind: Norm, term: Term) -> Term:
    if parser.table.draft:
        return Notation(kind, (term,), term)
    if kind == "norm2" and side(term) == "column":
        return Notation(kind, (term,), Call("sqrt", (multiply(parser, [transpose(parser, term), term]),)))
    if kind == "norminf" and side(term) == "column":
        return Notation(kind, (term,), Space(columns=True).sup_norm(term))
    if has_matrix_value(term) or not is_vector(parser, term) or is_table(parser, term):
        leaves = [node for node in walk(term) if isinstance(node, Sym | Opaque)]
        if all(isinstance(leaf, Sym) and parser.table.has(parser.table.shape_of(leaf), "scalar") for leaf in leaves):
            return Call("abs", (term,))
        subscript = next(text for text, norm in _NORMS.items() if norm == kind)
        written = Opaque(rf"\|#1\|_{{{subscript}}}", (term,))
        return (kind != "norm2" and _some_norm(parser, term, Opaque(subscript))) or Call("abs", (written,))
    if kind == "norm2":
        return Notation(kind, (term,), Call("sqrt", (over_entries(parser, "sum", [term, term]),)))
    return Notation(kind, (term,), over_entries(parser, "sum" if kind == "norm1" else "max", [term], "abs"))


def _may_be_square(parser: Parser, matrix: Node) -> bool:
    """A summand that ends in a small letter of unknown size is most likely a vector, which has no determinant."""
    if isinstance(matrix, Sym):
        return is_capital(matrix.name) or parser.table.shape_of(matrix) in parser.table.matrix_sizes
    parts = matrix.args[-1:] if isinstance(matrix, Call) and matrix.function == "matmul" else carriers(matrix)
    arrays = (part for part in parts if isinstance(part, Term) and has_matrix_value(part))
    return all(_may_be_square(parser, part) for part in arrays if side(part) != "row")
