"""The terms that differ from a given one by one slip of the pen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import cast

from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.terms import (
    ALL,
    INF,
    ONE,
    TWO,
    ZERO,
    Add,
    Big,
    Binder,
    Call,
    Const,
    Derivative,
    Div,
    Expect,
    If,
    Mul,
    Neg,
    Node,
    Notation,
    Num,
    Operator,
    Pow,
    Rel,
    Relation,
    Sym,
    Term,
    add,
    call,
    map_children,
    mul,
    num,
    square,
    sub,
    symbol_names,
    unfold,
    variables,
    variance,
    walk,
)

SMALL_NUMBERS = range(1, 13)
MAX_FACTORS = 6
"""Of those that a term may have lost."""
REVERSED: dict[Relation, Relation] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}

_COMPUTED = ("gradient", "partial", "written", "product")
"""The notations whose meaning was worked out, so that the author wrote none of it."""
_OTHER_OPERATORS: dict[Operator, tuple[Operator, ...]] = {
    "max": ("min", "sum"),
    "min": ("max",),
    "sum": ("prod",),
    "prod": ("sum",),
}


class Editor:
    """It takes what it puts in from the relation itself, but for some further `factors`."""

    def __init__(self, goal: Rel, factors: Sequence[Term] = ()) -> None:
        self._free = goal.free
        nodes = list(walk(unfold(goal)))
        self._symbols = [node for node in nodes if isinstance(node, Sym) and ALL not in node.args]
        self._vectors = [node for node in nodes if isinstance(node, Sym) and ALL in node.args]
        self._letters = [letter for letter in variables(goal) if not letter.random and not is_matrix(letter)]
        indices = symbol_names(*(arg for symbol in self._symbols for arg in symbol.args))
        sizes = {node.upper for node in nodes if isinstance(node, Big)}
        brackets = (
            part
            for node in nodes
            if isinstance(node, Mul | Div)
            for part in node.children
            if isinstance(part, Add) and all(isinstance(x, Num | Neg) or x in self._letters for x in part.terms)
            if part.free <= goal.free and symbol_names(part) <= symbol_names(*self._letters)
        )
        letters = (letter for letter in self._letters if letter in sizes or letter.name not in indices)
        self._complemented = {each for each in self._symbols if sub(ONE, each) in nodes}
        self._factors: list[Term] = list(dict.fromkeys([TWO, *letters, *brackets]))[:MAX_FACTORS]
        self._factors += [factor for factor in factors if factor not in self._factors]

    def edits(self, term: Term, bound: frozenset[Sym] = frozenset(), *, factor: bool = False) -> Iterator[Term]:
        """A `factor` need not be scaled or negated, as the product around it is."""
        yield from self._of_itself(term, bound)
        if not factor and not isinstance(term, Const) and term is not ZERO:
            yield _negated(term)
            yield from (edit for by in self._factors for edit in (mul(by, term), mul(Div(ONE, by), term)))
        match term:
            case Add(parts) | Mul(parts):
                for place, part in enumerate(parts):
                    for edit in self.edits(part, bound, factor=isinstance(term, Mul)):
                        yield type(term)(_put(parts, place, edit))
            case Call(function, args):
                linear = function in ("matmul", "transpose", "trace", "abs", "factorial", "binom", "root")
                for place, arg in enumerate(args):
                    inner = self.edits(arg, bound, factor=linear)
                    yield from (call(function, *_put(args, place, edit)) for edit in inner)
            case Neg(arg):
                yield from map(Neg, self.edits(arg, bound, factor=True))
            case Div(top, bottom):
                yield from (Div(edit, bottom) for edit in self.edits(top, bound, factor=True))
                yield from (Div(top, edit) for edit in self.edits(bottom, bound, factor=True))
            case Pow(base, exponent):
                yield from (Pow(edit, exponent) for edit in self.edits(base, bound, factor=isinstance(base, Notation)))
                powers = (*_shifted(exponent), *self.edits(exponent, bound, factor=isinstance(exponent, Num)))
                yield from (base if edit is ONE else Pow(base, edit) for edit in powers if not is_matrix(base))
            case Expect(body):
                yield from (replace(term, body=edit) for edit in self.edits(body, bound, factor=True))
            case Big(index=index, body=body) | Derivative(index=index, body=body):
                yield from (replace(term, body=edit) for edit in self.edits(body, bound | {index}, factor=True))
            case If(condition, then, otherwise):
                inner = self.edits(then, bound, factor=True) if then is not ONE else iter(())
                yield from (If(condition, edit, otherwise) for edit in inner)
                if isinstance(condition, Rel):
                    yield from (If(edit, then, otherwise) for edit in self._of_event(condition, bound))
            case Notation("variance", (Term() as body, *given)):
                conditions = tuple(each for each in given if isinstance(each, Term))
                yield from (variance(edit, conditions) for edit in self.edits(body, bound))
            case Notation(kind) if kind not in _COMPUTED:
                yield from self._everywhere(term, bound)

    def repeated(self, term: Term) -> Iterator[Term]:
        """With a sign changed in every copy of a bracket, as a slip is copied along with it."""
        for bracket in (node for node in walk(term) if isinstance(node, Add) and _copies(node, term) > 1):
            for place, summand in enumerate(bracket.terms):
                yield _replaced(term, {bracket: Add(_put(bracket.terms, place, _negated(summand)))})

    def exchanges(self, term: Term) -> Iterator[Term]:
        """With two letters or two vectors in each other's places."""
        own = [letter for letter in self._letters if letter in term.free]
        own += [vector for vector in self._vectors if vector in walk(term)]
        for place, first in enumerate(own):
            for second in (each for each in own[:place] if each.sort is first.sort and each.args == first.args):
                yield _replaced(term, {first: second, second: first})

    def swaps(self, term: Term) -> Iterator[Term]:
        """With the coefficients of two summands in each other's places."""
        for whole in (node for node in walk(term) if isinstance(node, Add)):
            products = [(place, each.factors) for place, each in enumerate(whole.terms) if isinstance(each, Mul)]
            for (first, own), (second, other) in combinations(products, 2):
                terms = _put(whole.terms, first, mul(other[0], *own[1:]))
                if not (is_matrix(own[0]) or is_matrix(other[0])):
                    yield _replaced(term, {whole: Add(_put(terms, second, mul(own[0], *other[1:])))})

    def _of_event(self, event: Rel, bound: frozenset[Sym]) -> Iterator[Rel]:
        yield from [replace(event, op=REVERSED[event.op])] if event.op in REVERSED else []
        yield from (replace(event, rhs=edit) for edit in self.edits(event.rhs, bound))

    def _everywhere(self, notation: Notation, bound: frozenset[Sym]) -> Iterator[Term]:
        """What is written once inside a norm stands several times in its meaning, beside numbers that nobody wrote."""
        meaning, written = unfold(notation.meaning), set(walk(*notation.operands))
        bound |= {node.index for node in walk(meaning) if isinstance(node, Binder)}
        limits = {end for node in walk(meaning) if isinstance(node, Big) for end in (node.lower, node.upper)}
        for part in (node for node in walk(meaning) if node not in bound and node not in limits):
            edits: list[Node] = []
            match part:
                case Sym():
                    edits += self._of_itself(part, bound)
                case Num() if part is not ZERO and part in written:
                    edits += [edit for edit in (ONE, num(2 * part.value), num(part.value / 2)) if edit is not part]
                case If(Rel() as event):
                    edits += [replace(part, condition=edit) for edit in self._of_event(event, bound)]
                case Add(terms):
                    for place, summand in enumerate(terms):
                        scaled = (mul(by, summand) for by in (*self._factors, *(Div(ONE, by) for by in self._factors)))
                        others = (_negated(summand), *scaled)
                        edits += [Add(_put(terms, place, other)) for other in others]
            yield from (_replaced(meaning, {part: edit}) for edit in edits)

    def _of_itself(self, term: Term, bound: frozenset[Sym]) -> Iterator[Term]:
        match term:
            case Num(value) if value.denominator == 1:
                others = dict.fromkeys((value + 1, value - 1, 2 * value, value / 2, *map(Fraction, SMALL_NUMBERS)))
                yield from (num(other) for other in others if other > 0 and other != value and other.denominator == 1)
            case Sym():
                yield from self._other_symbols(term, bound)
                yield from [sub(ONE, term)] if term in self._complemented else []
            case Add(parts) if parts[-1] in (ONE, Neg(ONE)):
                yield add(*parts[:-1])
            case Add((first, Neg(second))) if first is ONE:
                yield second
            case Mul(parts):
                for place, part in enumerate(parts):
                    if not is_matrix(part) and (isinstance(part, Num | Div | Sym) or part in self._factors):
                        yield mul(*parts[:place], *parts[place + 1 :])
                        yield from [] if isinstance(part, Num | Div) else [Mul(_put(parts, place, Div(ONE, part)))]
            case Div(top, bottom) if not is_matrix(top):
                yield from (Div(bottom, top), mul(top, bottom), top)
                yield from (Div(top, edit) for edit in _shifted(bottom) if isinstance(bottom, Sym))
            case Pow(Expect(body, given), exponent) if not is_matrix(body):
                yield Expect(Pow(body, exponent), given)
            case Call("sqrt", (arg,)):
                yield from (arg, Div(ONE, term))
            case Call("transpose" | "inverse", (arg,)):
                yield arg
            case Call("matmul", args):
                pairs = ((*args[:at], args[at + 1], args[at], *args[at + 2 :]) for at in range(len(args) - 1))
                yield from (call("matmul", *each) for each in pairs)
            case Call("max" | "min" as function, args):
                yield call("min" if function == "max" else "max", *args)
            case Big(op, _, lower, upper) if op in _OTHER_OPERATORS:
                yield from (replace(term, lower=edit) for edit in _shifted(lower))
                yield from (replace(term, upper=edit) for edit in _shifted(upper) if upper is not INF)
                yield from (replace(term, op=other) for other in _OTHER_OPERATORS[op] if not is_matrix(term))
        if isinstance(term, Sym | Add | Mul | Div | Notation | Big | Expect | Call) and not is_matrix(term):
            yield from (square(term), call("sqrt", term))
        if isinstance(term, Sym | Add | Call) and is_matrix(term):
            yield from (call("transpose", term), call("inverse", term))

    def _other_symbols(self, symbol: Sym, bound: frozenset[Sym]) -> Iterator[Term]:
        visible = bound | self._free
        for other in self._vectors if ALL in symbol.args else self._symbols:
            alike = is_matrix(other) == is_matrix(symbol) and (other in bound) <= is_integer(symbol)
            if other is not symbol and alike and other.free <= visible:
                yield other
        yield from _shifted(symbol) if not symbol.args and is_integer(symbol) else ()
        for place, arg in enumerate(symbol.args):
            if arg is ALL:
                continue
            if is_integer(arg):
                others = [*_shifted(arg), *(each for each in self._symbols if each in visible and is_integer(each))]
            else:
                others = list(self.edits(arg, bound, factor=True))
            yield from (replace(symbol, args=_put(symbol.args, place, edit)) for edit in others if edit is not arg)


def _put(parts: tuple[Term, ...], place: int, part: Term) -> tuple[Term, ...]:
    return (*parts[:place], part, *parts[place + 1 :])


def _negated(term: Term) -> Term:
    return term.arg if isinstance(term, Neg) else Neg(term)


def _copies(part: Node, whole: Node) -> int:
    written = whole.operands if isinstance(whole, Notation) else whole.children
    return 1 if whole is part else sum(_copies(part, child) for child in written)


def _replaced(term: Term, changes: dict[Node, Node]) -> Term:
    def changed(node: Node) -> Node:
        return changes.get(node) or map_children(node, changed)

    return cast(Term, changed(term))


def _shifted(term: Term) -> list[Term]:
    """The term plus one and minus one, as an author would write them."""
    match term:
        case Num(value):
            return [num(other) for other in (value + 1, value - 1) if other >= 0]
        case Add((base, step)) if step in (ONE, Neg(ONE)) and not is_matrix(base):
            return [base, Add((base, TWO if step is ONE else Neg(TWO))), Add((base, Neg(ONE) if step is ONE else ONE))]
        case Sym() | Add() if not is_matrix(term):
            return [add(term, ONE), sub(term, ONE)]
    return []
