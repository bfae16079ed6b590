"""Looking at terms the way the search needs to."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import filterfalse
from typing import cast

from proofcheck.kernel.arithmetic.solver import MAX_DEGREE
from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.normaliser import is_about_infinity
from proofcheck.kernel.normal.polynomial import Poly
from proofcheck.terms import (
    EULER,
    ONE,
    Add,
    And,
    Big,
    Binder,
    Call,
    Div,
    Expect,
    If,
    Implies,
    Mul,
    Neg,
    Node,
    Not,
    Num,
    Or,
    Pow,
    Rel,
    Sym,
    Term,
    map_children,
    mul,
    substitute,
    walk,
)
from proofcheck.terms.traverse import REMEMBERED, N

FUNCTIONS = ("exp", "log", "sin", "cos", "arcsin", "arctan", "factorial")
MAX_DEGREE_BY_ATOMS = {1: 40, 2: 20}
MAX_TOTAL_DEGREE = 14
"""Past these, with that many atoms or with more, z3's nonlinear methods can stop heeding every limit."""


def _is_arithmetic(node: Node) -> bool:
    match node:
        case Pow(_, exponent):
            return isinstance(exponent, Num)
        case Call(function):
            return function in ("abs", "max", "min")
        case Rel() if is_about_infinity(node):
            return False
    return isinstance(node, Num | Add | Neg | Mul | Div | If | Rel | And | Or | Not | Implies)


@lru_cache(maxsize=REMEMBERED)
def leaves(node: Node) -> tuple[Node, ...]:
    """The parts that z3 sees as variables."""
    if not _is_arithmetic(node):
        return (node,)
    return tuple(dict.fromkeys(leaf for child in node.children for leaf in leaves(child)))


@lru_cache(maxsize=REMEMBERED)
def is_linear(node: Node) -> bool:
    match node:
        case Mul((Num(), rest)):
            return is_linear(rest)
        case Mul() | Div() | Pow(_, Num()):
            return False
    return not _is_arithmetic(node) or all(map(is_linear, node.children))


@lru_cache(maxsize=REMEMBERED)
def entries(node: Node) -> tuple[tuple[Sym, frozenset[Sym]], ...]:
    """Each entry of a family, with the indices that are bound around it. Witness indices are not entered."""
    if isinstance(node, Big) and node.op in ("argmax", "argmin"):
        return ()
    found = [pair for child in node.children for pair in entries(child)]
    if isinstance(node, Binder):
        found = [(entry, bound | {node.index}) for entry, bound in found]
    if isinstance(node, Sym) and node.args:
        found.insert(0, (node, frozenset()))
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=REMEMBERED)
def _degree(node: Node) -> int:
    match node:
        case Pow(base, Num(power)):
            height = max(abs(power.numerator), power.denominator)
            return height * _degree(base) if height <= MAX_DEGREE else 1
        case Mul(factors):
            return sum(map(_degree, factors))
    return 1 if leaves(node) == (node,) else max(map(_degree, node.children), default=0)


def is_too_hard(formula: Node) -> bool:
    return _degree(formula) > MAX_DEGREE_BY_ATOMS.get(len(leaves(formula)), MAX_TOTAL_DEGREE)


def outermost(node: Node) -> Iterator[Node]:
    """Every subterm that lies under no binder and no expectation."""
    return iter(_outermost(node))


@lru_cache(maxsize=REMEMBERED)
def _outermost(node: Node) -> tuple[Node, ...]:
    return (node,) if isinstance(node, Binder | Expect) else sum(map(_outermost, node.children), (node,))


@lru_cache(maxsize=REMEMBERED)
def has_operator(node: Node) -> bool:
    """Whether a sum, maximum, expectation or the like stands anywhere outside the indices of an entry."""
    return isinstance(node, Big | Expect) or (not isinstance(node, Sym) and any(map(has_operator, node.children)))


def has_inner_product(atom: Node) -> bool:
    """Whether the atom may be one of those that a squared norm or a variance is multiplied out into."""
    return isinstance(atom, Big | Expect) or (isinstance(atom, Call) and atom.function == "trace")


def is_function(atom: Node) -> bool:
    """Whether the atom is one that arithmetic alone knows nothing about."""
    return (isinstance(atom, Call) and atom.function in FUNCTIONS) or (
        isinstance(atom, Pow) and not isinstance(atom.exponent, Num)
    )


def is_exponential(atom: Node) -> bool:
    return atom is EULER or (is_function(atom) and (not isinstance(atom, Call) or atom.function == "exp"))


def is_call(atom: Node, *functions: str) -> bool:
    return isinstance(atom, Call) and atom.function in functions


def is_ordering(formula: Node) -> bool:
    return isinstance(formula, Rel) and formula.op != "!="


def is_equation(formula: Node) -> bool:
    return isinstance(formula, Rel) and formula.op == "="


def contains(whole: Node, part: Node) -> bool:
    return part in walk(whole)


def put(node: N, old: Node, new: Term) -> N:
    """The node with one subterm for another. It may capture an index, so the result is only a guess."""
    return cast(N, new) if node is old else map_children(node, lambda child: put(child, old, new))


def factors(term: Term) -> tuple[Term, ...]:
    return tuple(part for factor in term.factors for part in factors(factor)) if isinstance(term, Mul) else (term,)


def apart(left: list[Term], right: list[Term]) -> tuple[list[Term], list[Term], list[Term]]:
    """What both lists hold, and what is left of each."""
    shared, own, others = [], [], list(right)
    for part in left:
        if part in others:
            shared.append(others.pop(others.index(part)))
        else:
            own.append(part)
    return shared, own, others


def multiplied(term: Term) -> list[Term]:
    """The factors, among which a quotient has the inverse of its denominator."""
    match term:
        case Mul(parts):
            return [factor for part in parts for factor in multiplied(part)]
        case Div(above, below):
            return [Div(ONE, below), *multiplied(above)]
    return [] if term is ONE else [term]


def scaled(term: Term) -> tuple[Term, Term]:
    """The term as a factor without operators times the rest."""
    parts = multiplied(term)
    return mul(*filterfalse(has_operator, parts)), mul(*filter(has_operator, parts))


def term_of(scale: Term, big: Big, index: Sym) -> Term:
    return mul(*multiplied(scale), substitute(big.body, {big.index: index}))


def summands_of(term: Term) -> list[Term]:
    return list(term.terms) if isinstance(term, Add) else [term]


def labels(node: Node) -> list[object]:
    """The fields that are no children."""
    return [field for field in node.fields if not isinstance(field, Node | tuple)]


def coefficient_of(poly: Poly, atom: Term, degree: int = 1) -> Poly | None:
    """C, if the polynomial is C * atom^degree + rest and neither C nor the rest has the atom as a factor."""
    found: Poly = {}
    for monomial, value in poly.items():
        power = dict(monomial).get(atom, 0)
        if power not in (0, degree):
            return None
        if power:
            found[pl.merge(monomial, ((atom, -degree),))] = value
    return found or None
