"""The mark of a slip: a relation that fails, and that one small edit makes true.

An author who applies an unstated special case drops or merges terms, which no such edit undoes.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from proofcheck.judging.advice.regions import is_too_long
from proofcheck.judging.advice.repairs import MAX_LOOSENESS
from proofcheck.judging.advice.sieve import Sieve
from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.terms import (
    ALL,
    ONE,
    TWO,
    ZERO,
    Add,
    Big,
    Binder,
    Call,
    Claim,
    Const,
    Div,
    Expect,
    Formula,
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
    walk,
)

MAX_EDITS = 800
"""Enough for every edit of a step that fills two lines."""
MAX_PROOFS = 3
"""Of the edits that survive sampling, the tightest first."""
EXACT = 1e-6
"""The relative slack below which an inequality is taken for an identity."""
SMALL_NUMBERS = range(1, 13)

_REVERSED: dict[Relation, Relation] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OTHER_OPERATORS: dict[Operator, Operator] = {"max": "min", "min": "max", "sum": "prod", "prod": "sum"}


def near_miss(claim: Claim, sieve: Sieve, proves: Callable[[Formula], bool], *, exact: bool = False) -> Rel | None:
    """The goal after such an edit. `sieve` and `proves` work under the claim's givens.

    Many edits mend an inequality, so it must be left tight or, with `exact`, an identity.
    """
    goal = claim.goal
    if not isinstance(goal, Rel) or goal.op == "!=" or is_too_long(goal):
        return None
    screen = sieve.screen
    if not screen.sees_failure:
        return None
    editor = _Editor(goal)
    edits = [replace(goal, rhs=edit) for edit in islice(editor.edits(goal.rhs), MAX_EDITS // 2)]
    # The left side of an inequality is what is to be bounded, and a lone symbol may be given a new value.
    lefts = editor.edits(goal.lhs) if not isinstance(goal.lhs, Sym) else ()
    edits += [replace(goal, lhs=edit) for edit in islice(lefts, MAX_EDITS // 2)]
    edits += [replace(goal, rhs=ZERO)] if isinstance(goal.rhs, Num) else []
    # Sides that differ only by the edit, as in `x^2 = x`, state a property and rewrite nothing.
    if any(edit.lhs is edit.rhs for edit in edits):
        edits = []
    equated = symbol_names(*(node for node in walk(*claim.givens) if isinstance(node, Rel) and node.op == "="))
    edits = [edit for edit in dict.fromkeys(edits) if _keeps_its_symbols(goal, edit, equated)]
    turned = [replace(goal, op=_REVERSED[goal.op])] if goal.op in _REVERSED else []
    slack = sieve.plausible([*turned, *edits])
    if not slack or ((flat := map_children(goal, _without_powers)) is not goal and proves(flat)):
        return None
    loosest = MAX_LOOSENESS * screen.mean_gap
    whole = {replace(goal, rhs=Neg(goal.rhs)), replace(goal, lhs=Neg(goal.lhs))}

    def is_apt(edit: Rel) -> bool:
        bounds_the_same = edit.lhs is goal.lhs and edit not in whole
        return goal.op == "=" or slack[edit] < EXACT or (not exact and bounds_the_same and slack[edit] <= loosest)

    apt = sorted((edit for edit in edits if edit in slack and is_apt(edit)), key=slack.__getitem__)
    ranked = [*(edit for edit in turned if edit in slack), *apt]
    return next((edit for edit in ranked[:MAX_PROOFS] if proves(edit)), None)


def _keeps_its_symbols(goal: Rel, edit: Rel, equated: frozenset[str]) -> bool:
    """An edit that removes a symbol, or makes one cancel that only its side holds, may say that two are equal."""
    changed, other = (goal.rhs, goal.lhs) if edit.lhs is goal.lhs else (goal.lhs, goal.rhs)
    richer = symbol_names(changed) - equated > symbol_names(other) - equated and goal.op == "="
    return not richer and edit.free == goal.free and symbol_names(edit) == symbol_names(goal)


def _without_powers(node: Node) -> Node:
    """A random variable or an entry may be an indicator, and then a power of it is rightly dropped."""
    match node:
        case Pow(Sym() as base, Num()) if base.random or base.args:
            return base
    return map_children(node, _without_powers)


def _replaced(node: Node, old: Node, new: Node) -> Node:
    return new if node is old else map_children(node, lambda child: _replaced(child, old, new))


class _Editor:
    def __init__(self, goal: Rel) -> None:
        self._free = goal.free
        self._symbols = [node for node in walk(unfold(goal)) if isinstance(node, Sym) and ALL not in node.args]
        letters = [letter for letter in variables(goal) if not letter.random and not is_matrix(letter)]
        indices = symbol_names(*(arg for symbol in self._symbols for arg in symbol.args))
        sizes = {node.upper for node in walk(goal) if isinstance(node, Big)}
        # What may have been lost from a term. A symbol that one side lacks may instead be a unit that is set to 1.
        shared = [x for x in letters if x in sizes or (x in goal.lhs.free & goal.rhs.free and x.name not in indices)]
        self._factors: list[Term] = [TWO, *shared]

    def edits(self, term: Term, bound: frozenset[Sym] = frozenset(), *, factor: bool = False) -> Iterator[Term]:
        """A `factor` need not be scaled or negated, as the product around it is."""
        yield from self._of_itself(term, bound)
        if not factor and not isinstance(term, Const) and term is not ZERO:
            yield term.arg if isinstance(term, Neg) else Neg(term)
            yield from (edit for by in self._factors for edit in (mul(by, term), mul(Div(ONE, by), term)))
        match term:
            case Add(parts) | Mul(parts):
                for place, part in enumerate(parts):
                    for edit in self.edits(part, bound, factor=isinstance(term, Mul)):
                        yield type(term)((*parts[:place], edit, *parts[place + 1 :]))
            case Call(function, args) if function not in ("factorial", "binom", "root"):
                for place, arg in enumerate(args):
                    inner = self.edits(arg, bound, factor=function in ("matmul", "transpose", "trace"))
                    yield from (call(function, *args[:place], edit, *args[place + 1 :]) for edit in inner)
            case Neg(arg):
                yield from map(Neg, self.edits(arg, bound, factor=True))
            case Div(top, bottom):
                yield from (Div(edit, bottom) for edit in self.edits(top, bound, factor=True))
                yield from (Div(top, edit) for edit in self.edits(bottom, bound, factor=True))
            case Pow(base, exponent):
                yield from (Pow(edit, exponent) for edit in self.edits(base, bound, factor=isinstance(base, Notation)))
                powers = (*_shifted(exponent), *self.edits(exponent, bound))
                yield from (base if edit is ONE else Pow(base, edit) for edit in powers if not is_matrix(base))
            case Expect(body):
                yield from (replace(term, body=edit) for edit in self.edits(body, bound, factor=True))
            case Big(_, index, _, _, body):
                yield from (replace(term, body=edit) for edit in self.edits(body, bound | {index}, factor=True))
            case Notation(meaning=meaning):
                yield from self._everywhere(meaning, bound)

    def _everywhere(self, meaning: Term, bound: frozenset[Sym]) -> Iterator[Term]:
        """What is written once inside a norm or a variance stands several times in its meaning."""
        bound |= {node.index for node in walk(meaning) if isinstance(node, Binder)}
        for part in (node for node in walk(meaning) if isinstance(node, Add | Sym) and node not in bound):
            edits = [*self._of_itself(part, bound)] if isinstance(part, Sym) else []
            summands = part.terms if isinstance(part, Add) else ()
            for place, summand in enumerate(summands):
                others = (summand.arg if isinstance(summand, Neg) else Neg(summand), mul(TWO, summand))
                edits += [Add((*summands[:place], other, *summands[place + 1 :])) for other in others]
            yield from (edited for edit in edits if isinstance(edited := _replaced(meaning, part, edit), Term))

    def _of_itself(self, term: Term, bound: frozenset[Sym]) -> Iterator[Term]:
        match term:
            case Num(value) if value.denominator == 1:
                others = dict.fromkeys((*map(Fraction, SMALL_NUMBERS), value + 1, value - 1, 2 * value, value / 2))
                yield from (num(other) for other in others if other > 0 and other != value and other.denominator == 1)
            case Sym():
                yield from self._other_symbols(term, bound)
            case Add(parts) if parts[-1] in (ONE, Neg(ONE)):
                yield add(*parts[:-1])
            case Mul(parts):
                lost = (
                    place
                    for place, part in enumerate(parts)
                    if isinstance(part, Num | Div) or (isinstance(part, Sym) and not part.args)
                )
                yield from (mul(*parts[:place], *parts[place + 1 :]) for place in lost if not is_matrix(parts[place]))
            case Div(top, bottom) if not is_matrix(top):
                yield from (Div(bottom, top), mul(top, bottom), top)
            case Call("sqrt", (arg,)):
                yield arg
            case Call("max" | "min" as function, args):
                yield call("min" if function == "max" else "max", *args)
            case Big(op, _, lower, upper) if op in _OTHER_OPERATORS:
                yield from (replace(term, lower=edit) for edit in _shifted(lower))
                yield from (replace(term, upper=edit) for edit in _shifted(upper))
                yield from [] if is_matrix(term) else [replace(term, op=_OTHER_OPERATORS[op])]
        if isinstance(term, Sym | Add | Mul | Notation) and not is_matrix(term):
            yield from (square(term), call("sqrt", term))

    def _other_symbols(self, symbol: Sym, bound: frozenset[Sym]) -> Iterator[Term]:
        visible = bound | self._free
        for other in self._symbols:
            if other is not symbol and is_matrix(other) == is_matrix(symbol) and other.free <= visible:
                yield other
        yield from _shifted(symbol) if not symbol.args and is_integer(symbol) else ()
        for place, arg in enumerate(symbol.args):
            for edit in _shifted(arg) if is_integer(arg) else ():
                yield replace(symbol, args=(*symbol.args[:place], edit, *symbol.args[place + 1 :]))


def _shifted(term: Term) -> list[Term]:
    """The term plus one and minus one."""
    match term:
        case Num(value):
            return [num(other) for other in (value + 1, value - 1) if other >= 0]
        case Sym() | Add() if not is_matrix(term):
            return [add(term, ONE), sub(term, ONE)]
    return []
