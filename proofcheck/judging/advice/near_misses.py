"""The mark of a slip: an equation that is one small edit away from an identity.

An author who applies an unstated special case drops or merges terms, which no such edit undoes.
"""

from collections.abc import Callable, Container, Iterator
from fractions import Fraction
from itertools import islice

from proofcheck.judging.advice.regions import is_too_long
from proofcheck.refute.search.screen import Screen
from proofcheck.terms import (
    ONE,
    TWO,
    Add,
    Big,
    Call,
    Claim,
    Derivative,
    Div,
    Expect,
    Formula,
    Mul,
    Neg,
    Node,
    Num,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    add,
    call,
    map_children,
    mul,
    num,
    square,
    sub,
    substitute,
    symbol_names,
    variables,
    walk,
)
from proofcheck.terms.derivatives import differentiate

MAX_EDITS = 1_200
"""Enough for every edit of a step that fills two lines."""
MAX_PROOFS = 2
"""Of the edits that survive sampling. Nearly always the first is an identity."""
SMALL_NUMBERS = range(1, 13)


def is_near_miss(claim: Claim, defined: Container[str | None], proves: Callable[[Formula], bool]) -> bool:
    """`claim` has been refuted, the symbols in `defined` have definitions, and `proves` works under its givens."""
    goal = claim.goal
    # Many edits mend an inequality, and an equation for a lone symbol may give it a new value.
    if not isinstance(goal, Rel) or goal.op != "=" or isinstance(goal.lhs, Sym) or is_too_long(goal):
        return False
    # Sampling takes a derivative as a difference, which is too coarse to tell an identity.
    goal = map_children(goal, _differentiated)
    symbols = [node for node in walk(goal) if isinstance(node, Sym)]
    if any(symbol.sort is Sort.MATRIX for symbol in symbols):
        return False
    # Where a defined symbol is replaced by its value, a number may be a change of scale: "now double the rate".
    replaced = any(name in defined for name in symbol_names(goal.lhs) ^ symbol_names(goal.rhs))
    left, right = (_Editor(symbols, _factors(goal), rescales=not replaced, shortens=side) for side in (False, True))
    sides = [(goal.lhs, edit) for edit in islice(right.edits(goal.rhs), MAX_EDITS // 2)]
    sides += [(edit, goal.rhs) for edit in islice(left.edits(goal.lhs), MAX_EDITS // 2)]
    # Sides that differ only by the edit, as in `x^2 = x`, state a property and rewrite nothing.
    if any(lhs is rhs for lhs, rhs in sides):
        return False
    if (flat := map_children(goal, _without_powers)) is not goal and proves(flat):
        return False
    edited = [edit for pair in dict.fromkeys(sides) if _keeps_its_symbols(goal, edit := Rel("=", *pair))]
    screen = Screen(claim)
    return screen.sees_failure and any(map(proves, islice(screen.plausible(edited), MAX_PROOFS)))


def _keeps_its_symbols(goal: Rel, edit: Rel) -> bool:
    """An edit that removes a symbol, or makes one cancel that only its side holds, may say that two are equal."""
    changed, other = (goal.rhs, goal.lhs) if edit.lhs is goal.lhs else (goal.lhs, goal.rhs)
    richer = symbol_names(changed) > symbol_names(other)
    return not richer and edit.free == goal.free and symbol_names(edit) == symbol_names(goal)


def _differentiated(node: Node) -> Node:
    node = map_children(node, _differentiated)
    if isinstance(node, Derivative):
        return substitute(differentiate(node.body, node.index), {node.index: node.at})
    return node


def _factors(goal: Rel) -> list[Term]:
    """What may have been lost from a term. A symbol that one side lacks may instead be a unit that is set to 1."""
    sizes = {node.upper for node in walk(goal) if isinstance(node, Big)}
    shared = goal.lhs.free & goal.rhs.free
    return [letter for letter in variables(goal) if not letter.random and letter in shared | sizes]


def _without_powers(node: Node) -> Node:
    """A random variable or an entry may be an indicator, and then a power of it is rightly dropped."""
    match node:
        case Pow(Sym() as base, Num()) if base.random or base.args:
            return base
    return map_children(node, _without_powers)


class _Editor:
    def __init__(self, symbols: list[Sym], factors: list[Term], *, rescales: bool, shortens: bool) -> None:
        """Only a right side `shortens` `n + 1` to `n`: to do so on the left would undo a common approximation."""
        self._symbols, self._rescales, self._shortens = symbols, rescales, shortens
        self._factors = [TWO, *factors] if rescales else factors

    def edits(self, term: Term, *, factor: bool = False) -> Iterator[Term]:
        """A `factor` need not be scaled or negated, as the product around it is."""
        if self._rescales or not isinstance(term, Num):
            yield from self._of_itself(term)
        if not factor:
            yield term.arg if isinstance(term, Neg) else Neg(term)
            yield from (edit for by in self._factors for edit in (mul(by, term), Div(term, by)))
        match term:
            case Add(parts) | Mul(parts):
                for place, part in enumerate(parts):
                    for edit in self.edits(part, factor=isinstance(term, Mul)):
                        yield type(term)((*parts[:place], edit, *parts[place + 1 :]))
            case Call(function, (arg,)) if function != "factorial":
                yield from (call(function, edit) for edit in self.edits(arg))
            case Neg(arg):
                yield from map(Neg, self.edits(arg, factor=True))
            case Div(top, bottom):
                yield from (Div(edit, bottom) for edit in self.edits(top, factor=True))
                yield from (Div(top, edit) for edit in self.edits(bottom, factor=True))
            case Pow(base, exponent):
                yield from (Pow(edit, exponent) for edit in self.edits(base))
                powers = (*self._of_itself(exponent), *self.edits(exponent))
                yield from (base if edit is ONE else Pow(base, edit) for edit in powers)
            case Expect(body, given):
                yield from (Expect(edit, given) for edit in self.edits(body, factor=True))
            case Big(op, index, lower, upper, body):
                yield from (Big(op, index, lower, upper, edit) for edit in self.edits(body, factor=True))

    def _of_itself(self, term: Term) -> Iterator[Term]:
        match term:
            case Num(value):
                others = (*map(Fraction, SMALL_NUMBERS), value + 1, value - 1) if value.denominator == 1 else ()
                yield from (num(other) for other in others if other > 0 and other != value)
            case Sym():
                yield from (other for other in self._symbols if other is not term)
                yield from (square(term), call("sqrt", term))
            case Add(parts):
                yield from (square(term), call("sqrt", term))
                yield from [add(*parts[:-1])] if self._shortens and parts[-1] in (ONE, Neg(ONE)) else []
            case Mul():
                yield call("sqrt", term)
            case Div(top, bottom):
                yield Div(bottom, top)
            case Call("sqrt", (arg,)):
                yield arg
            case Big("sum" | "prod" as op, index, lower, upper, body):
                yield from (Big(op, index, edit, upper, body) for edit in _shifted(lower))
                yield from (Big(op, index, lower, edit, body) for edit in _shifted(upper))


def _shifted(term: Term) -> list[Term]:
    return [add(term, ONE), sub(term, ONE)] if isinstance(term, Sym | Num | Add) else []
