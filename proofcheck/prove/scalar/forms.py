"""Polynomials in exponentials, logarithms and the like, taken apart by those atoms."""

from collections.abc import Callable
from functools import lru_cache, reduce

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Monomial, Poly
from proofcheck.prove.shapes import is_call, is_exponential, is_function, leaves
from proofcheck.terms import Add, Mul, Neg, Node, Num, Pow, Sym, Term, walk
from proofcheck.terms.traverse import REMEMBERED

HIGH_DEGREE = 20
"""From here on a power is better known by its monotonicity than as a polynomial."""


@lru_cache(maxsize=REMEMBERED)
def functions(node: Node) -> tuple[Term, ...]:
    """The outermost such atoms that hold a variable."""
    return tuple(leaf for leaf in leaves(node) if isinstance(leaf, Term) and leaf.free and is_function(leaf))


def polynomial_of(term: Term) -> Poly:
    """The polynomial of a term that is in normal form, for which no sign need be asked."""
    match term:
        case Num(value):
            return pl.constant(value)
        case Add(terms):
            return pl.total(map(polynomial_of, terms))
        case Neg(arg):
            return pl.scale(polynomial_of(arg), -1)
        case Mul(factors):
            return reduce(pl.multiply, map(polynomial_of, factors))
        case Pow(base, Num(power)):
            return pl.atom(base, power)
    return pl.atom(term)


def grouped(poly: Poly, selects: Callable[[Term], bool]) -> dict[Monomial, Poly]:
    """The coefficient of each product of selected atoms."""
    groups: dict[Monomial, Poly] = {}
    for monomial, value in pl.ordered(poly):
        key = tuple(factor for factor in monomial if selects(factor[0]))
        groups.setdefault(key, {})[tuple(factor for factor in monomial if factor not in key)] = value
    return groups


def by_variable(poly: Poly, variable: Sym) -> dict[Monomial, Poly]:
    return grouped(poly, lambda atom: variable in atom.free)


def linear_in(poly: Poly, variable: Sym) -> tuple[Poly, Poly] | None:
    """(a, b), if the polynomial is a * variable + b."""
    groups = by_variable(poly, variable)
    slope, rest = groups.pop(((variable, 1),), None), groups.pop((), {})
    return (slope, rest) if slope and not groups else None


@lru_cache(maxsize=REMEMBERED)
def high_powers(node: Node) -> tuple[Pow, ...]:
    powers = (part for part in walk(node) if isinstance(part, Pow) and part.base.free)
    return tuple(part for part in powers if isinstance(part.exponent, Num) and abs(part.exponent.value) >= HIGH_DEGREE)


@lru_cache(maxsize=REMEMBERED)
def kinds(term: Node, x: Sym) -> frozenset[str]:
    """The ways in which the term depends on x: bare, or through which sort of function."""
    if x not in term.free:
        return frozenset()
    inner = frozenset().union(*(kinds(child, x) for child in term.children))
    if term is x or not is_function(term):
        return inner or frozenset({"bare"})
    own = "exp" if is_exponential(term) else "wave" if is_call(term, "sin", "cos") else "log"
    return frozenset({own}) | (inner - {"bare"})
