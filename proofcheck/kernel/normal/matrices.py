"""Normal forms of products, transposes, inverses, traces and determinants of matrices.

A matrix is a combination, with scalar coefficients, of words: products of letters that never commute. The empty word
is the identity. Sizes are not tracked, so only laws that hold for all sizes that fit together are used.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Monomial, Poly
from proofcheck.kernel.normal.ring import IDENTITY, Ring
from proofcheck.kernel.sorts import is_finite, is_matrix
from proofcheck.terms import (
    ONE,
    Add,
    Big,
    Call,
    Div,
    Expect,
    Mul,
    Neg,
    Opaque,
    Pow,
    Sort,
    Term,
    call,
    fresh,
    substitute,
)
from proofcheck.terms.vectors import side

Word: TypeAlias = tuple[Term, ...]
FUNCTIONS = ("matmul", "transpose", "inverse", "identity", "trace", "det")


def spelled(word: Word) -> Term:
    return Call("matmul", word) if len(word) > 1 else word[0] if word else IDENTITY


def split(monomial: Monomial) -> tuple[Monomial, Word]:
    """The scalar factors and the word. A number among matrices may be a vector in disguise, so it is a letter."""
    found = tuple(factor for factor in monomial if is_matrix(factor[0]))
    if len(found) != 1 or found[0][1] != 1:
        return (), (Opaque("#1", (pl.monomial_term(monomial),), Sort.MATRIX),)
    atom = found[0][0]
    word = atom.args if isinstance(atom, Call) and atom.function in ("matmul", "identity") else (atom,)
    return pl.merge(monomial, ((atom, -1),)), word


def rank(word: Word) -> tuple[int, int, list[str]]:
    """The order in which equations turn words into simpler ones."""
    return len(word), sum(len(letter.key) for letter in word), [letter.key for letter in word]


def _linear(ring: Ring, poly: Poly, of_word: Callable[[Word], Poly]) -> Poly:
    parts = ((split(monomial), value) for monomial, value in pl.ordered(poly))
    return pl.total(ring.times({scalars: value}, of_word(word)) for (scalars, word), value in parts)


def normal_form(ring: Ring, term: Call) -> Poly:
    match term:
        case Call("matmul", (*front, last)):
            left, right = ring.poly(spelled(tuple(front))), ring.poly(last)
            return _linear(ring, left, lambda first: _linear(ring, right, lambda second: _word(ring, first + second)))
        case Call("transpose", (arg,)):
            return _linear(ring, ring.poly(arg), lambda word: _transposed(ring, word))
        case Call("trace", (arg,)):
            return _linear(ring, ring.poly(arg), lambda word: _trace(ring, word) if word else _order(ring, arg))
        case Call("inverse", (arg,)):
            return _inverse(ring, ring.poly(arg))
        case Call("det", (arg,)):
            return _determinant(ring, arg)
    return pl.atom(IDENTITY)


def _word(ring: Ring, word: Word) -> Poly:
    ring.oracle.spend(len(word))
    if len(word) < 2:
        return pl.atom(spelled(word))
    if (span := _number_in(word)) is not None:
        rest = word[: span.start] + word[span.stop :]
        return ring.poly(Mul((call("trace", spelled(word[span])), spelled(rest))))
    for place, letter in enumerate(word):
        before, after = word[:place], word[place + 1 :]
        if isinstance(letter, Call) and letter.function == "inverse":
            if (shorter := _cancelled(ring, before, letter, after)) is not None:
                return shorter
        elif isinstance(letter, Big) and letter.op == "sum" and is_finite(letter):
            return _inside(ring, letter, word, partial(_between, before, after))
    return ring.atom(spelled(word))


def _number_in(word: Word) -> slice | None:
    """A part from a row to the next column is a number. It commutes with the column before it, or the row after it."""
    for start in (place for place, letter in enumerate(word) if _is_row(letter)):
        stop = next((place + 1 for place in range(start, len(word)) if side(word[place]) == "column"), None)
        if stop and stop - start < len(word):
            return slice(start, stop)
    return None


def _between(before: Word, after: Word, middle: Term) -> Term:
    return spelled((*before, middle, *after))


def _inside(ring: Ring, big: Big, beside: Word, change: Callable[[Term], Term]) -> Poly:
    """A linear map of a finite sum is the sum of the map."""
    index = fresh(big.index, *beside)
    return ring.poly(Big("sum", index, big.lower, big.upper, change(substitute(big.body, {big.index: index}))))


def _is_regular(ring: Ring, matrix: Term) -> bool:
    return ring.has_sign(ring.poly(call("det", matrix)), "!=")


def _cancelled(ring: Ring, before: Word, inverse: Call, after: Word) -> Poly | None:
    """With P = c w + rest, where w is its largest word: P^-1 w = (I - P^-1 rest) / c, and likewise on the left."""
    whole = ring.poly(inverse.args[0])
    if not whole:
        return None
    leading = max(whole, key=lambda monomial: rank(split(monomial)[1]))
    scalars, word = split(leading)
    follows, precedes = after[: len(word)] == word, before[len(before) - len(word) :] == word
    if not word or not (follows or precedes) or sum(split(other)[1] == word for other in whole) > 1:
        return None
    factor, rest = {scalars: whole[leading]}, pl.to_term(pl.minus(whole, {leading: whole[leading]}))
    if not (ring.has_sign(factor, "!=") and _is_regular(ring, inverse.args[0])):
        return None
    before, after = (before, after[len(word) :]) if follows else (before[: -len(word)], after)
    remainder = spelled((*before, *((inverse, rest) if follows else (rest, inverse)), *after))
    return ring.poly(Div(Add((spelled(before + after), Neg(remainder))), pl.to_term(factor)))


def _transposed(ring: Ring, word: Word) -> Poly:
    if len(word) != 1:
        return ring.poly(spelled(tuple(call("transpose", letter) for letter in reversed(word))))
    match letter := word[0]:
        case Call("transpose", (inner,)):
            return ring.poly(inner)
        case Call("inverse", (inner,)):
            return ring.poly(call("inverse", call("transpose", inner)))
        case Big("sum") if is_finite(letter):
            return _inside(ring, letter, word, lambda body: call("transpose", body))
        case Expect(body) if ring.term(call("transpose", body)) is body:
            return pl.atom(letter)
    return ring.atom(call("transpose", letter))


def _order(ring: Ring, square: Term) -> Poly:
    """The number of rows: that of a sized identity in the matrix as written, or else an unknown of its own."""
    pending = [square]
    while pending:
        match part := pending.pop():
            case Call("identity", (size,)):
                return ring.poly(size)
            case Add() | Neg() | Mul() | Call("transpose" | "inverse"):
                pending += [child for child in part.children if isinstance(child, Term) and is_matrix(child)]
    return pl.atom(Opaque(r"\dim(#1)", (square,), Sort.INTEGER))


def _trace(ring: Ring, word: Word) -> Poly:
    """The least of the word's rotations and of its transpose's, unless one of them can be simplified."""
    match word:
        case (Big("sum") as big,) if is_finite(big):
            return _inside(ring, big, word, lambda body: call("trace", body))
        case (Expect(body, given),):
            return ring.poly(Expect(call("trace", body), given))
    # A row before a column is a number, so a word with two outer products in it is a product of two traces.
    cuts = [place for place, letter in enumerate(word) if side(word[place - 1]) == "column" and _is_row(letter)]
    if len(cuts) > 1:
        first, second = word[cuts[0] : cuts[1]], word[cuts[1] :] + word[: cuts[0]]
        return ring.poly(Mul((call("trace", spelled(first)), call("trace", spelled(second)))))
    variants = [word]
    mirrored = _transposed(ring, word)
    if all(0 < len(split(monomial)[1]) < len(word) for monomial in mirrored):
        return ring.poly(call("trace", pl.to_term(mirrored))) if mirrored else {}
    if list(mirrored.values()) == [1] and not (parts := split(next(iter(mirrored))))[0] and len(parts[1]) == len(word):
        variants.append(parts[1])
    rotations = [each[place:] + each[:place] for each in variants for place in range(len(word))]
    for rotation in sorted(rotations, key=rank):
        if _word(ring, rotation) != pl.atom(spelled(rotation)):
            return ring.poly(call("trace", spelled(rotation)))
    return ring.atom(call("trace", spelled(min(rotations, key=rank))))


def _is_row(letter: Term) -> bool:
    return isinstance(letter, Call) and letter.function == "transpose" and side(letter) == "row"


def _scaled(ring: Ring, poly: Poly) -> tuple[Term, Poly]:
    """The matrix as a number that is not 0 times another matrix, which is the same for all its multiples."""
    scalars = pl.total({split(monomial)[0]: 1} for monomial in poly)
    shared = tuple(factor for factor in pl.lowest_powers(scalars) if ring.base_has_sign(factor[0], "!="))
    rest = ring.times(poly, {pl.reciprocal(shared): 1})
    unit: Fraction = pl.signed_content(rest)
    return pl.to_term({shared: unit}), pl.scale(rest, 1 / unit)


def _only_word(poly: Poly) -> Word | None:
    scalars, word = split(next(iter(poly))) if list(poly.values()) == [1] else ((), None)
    return None if scalars else word


def _inverse(ring: Ring, poly: Poly) -> Poly:
    """The inverse of a matrix that has none is 0."""
    factor, rest = _scaled(ring, poly)
    match word := _only_word(rest):
        case _ if factor is not ONE:
            return ring.poly(Div(call("inverse", pl.to_term(rest)), factor))
        case ():
            return rest
        case (Call("inverse", (inner,)),) if _is_regular(ring, inner):
            return ring.poly(inner)
        case (_, _, *_) if all(_is_regular(ring, letter) for letter in word):
            return ring.poly(spelled(tuple(call("inverse", letter) for letter in reversed(word))))
    return ring.atom(call("inverse", pl.to_term(rest)))


def _determinant(ring: Ring, matrix: Term) -> Poly:
    """The determinant of a matrix that is not square is 0, so a regular factor at either end makes the rest square."""
    factor, rest = _scaled(ring, ring.poly(matrix))
    match word := _only_word(rest):
        case _ if factor is not ONE:
            return ring.poly(Mul((Pow(factor, pl.to_term(_order(ring, matrix))), call("det", pl.to_term(rest)))))
        case ():
            return pl.constant(1)
        case (Call("inverse", (inner,)),):
            return ring.poly(Div(ONE, call("det", inner)))
        case (first, *_, last) if _is_regular(ring, first) or _is_regular(ring, last):
            cut = 1 if _is_regular(ring, first) else -1
            return ring.poly(Mul(tuple(call("det", spelled(part)) for part in (word[:cut], word[cut:]))))
    forms = (pl.to_term(rest), ring.term(call("transpose", pl.to_term(rest))))
    return ring.atom(call("det", min(forms, key=lambda form: (len(form.key), form.key))))


def mean(ring: Ring, atom: Call, given: tuple[Term, ...]) -> Poly | None:
    """The expectation of a word or of its trace, if fixed letters or a transposition can be taken out of it."""
    traced = atom.function == "trace"
    if not traced and not is_matrix(atom):
        return None
    word = split(((atom.args[0] if traced else atom, 1),))[1]
    if traced:
        # Start at a random letter that follows a fixed one, so that the fixed ones come last.
        place = next((at for at, letter in enumerate(word) if letter.varies and not word[at - 1].varies), None)
        return None if place is None else ring.poly(call("trace", Expect(spelled(word[place:] + word[:place]), given)))
    random = [place for place, letter in enumerate(word) if letter.varies]
    first, last = random[0], random[-1] + 1
    if last - first < len(word):
        return ring.poly(spelled((*word[:first], Expect(spelled(word[first:last]), given), *word[last:])))
    mirrored = _only_word(_transposed(ring, word))
    if mirrored and rank(mirrored) < rank(word):
        return ring.poly(call("transpose", Expect(spelled(mirrored), given)))
    return None
