"""How a draft uses its indices: what fills each slot, and under which binder."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from proofcheck.reading.formula.meaning.algebra.operators import UNNAMED
from proofcheck.reading.formula.symbols import guesses
from proofcheck.reading.formula.symbols.names import core
from proofcheck.reading.formula.symbols.survey import COUNTERS
from proofcheck.reading.formula.symbols.table import Range, Shape, Table, drafted_shape
from proofcheck.reading.formula.syntax.vocabulary import words
from proofcheck.terms import (
    ALL,
    INF,
    ONE,
    ZERO,
    Add,
    Big,
    Binder,
    Call,
    Const,
    Div,
    Mul,
    Neg,
    Node,
    Notation,
    Num,
    Opaque,
    Pow,
    Rel,
    Size,
    Sort,
    Sym,
    Term,
)
from proofcheck.terms.vectors import carriers, open_leaves

Slot: TypeAlias = tuple[Shape, int]

_REAL_LETTERS = {
    *"xyz",
    *(rf"\{name}" for name in words("alpha beta gamma delta epsilon eta theta lambda mu rho sigma")),
}


class Linear(NamedTuple):
    """`factor * letter + shift`, with whole numbers; a constant has no letter."""

    letter: Sym | None
    factor: int
    shift: int


def linear_form(term: Term) -> Linear | None:
    match term:
        case Sym(args=()):
            return Linear(term, 1, 0)
        case Num(value) if value.denominator == 1:
            return Linear(None, 1, int(value))
        case Neg(Num(value)) if value.denominator == 1:
            return Linear(None, 1, -int(value))
        case Mul((Num(value), Sym(args=()) as letter)) if value.denominator == 1 and value > 0:
            return Linear(letter, int(value), 0)
        case Add(terms):
            forms = [form for summand in terms if (form := linear_form(summand))]
            moving = [form for form in forms if form.letter]
            if len(forms) == len(terms) and len(moving) <= 1:
                return (moving or forms)[0]._replace(shift=sum(form.shift for form in forms))
    return None


@dataclass
class Fill:
    slot: Slot
    arg: Term
    form: Linear | None
    binder: Binder | None
    """Of the letter in a linear form, or None if that letter is free."""
    free: list[Sym]
    subscript: bool
    root: int
    is_goal: bool

    @property
    def set_name(self) -> str | None:
        upper = self.binder.upper if isinstance(self.binder, Big) else None
        return upper.name if isinstance(upper, Size) else None

    @property
    def limits(self) -> Range | None:
        if self.binder is None or self.set_name or self.binder.index.sort is not Sort.INTEGER:
            return None
        lower, upper = self.binder.children[1:3]
        return (lower, upper) if isinstance(lower, Term) and isinstance(upper, Term) else None


@dataclass
class Uses:
    """One pass over the draft."""

    table: Table
    declared: set[Shape]
    """Integers whose range is left to the givens, even as the limit of a sum."""
    fills: list[Fill] = field(default_factory=list)
    valued: set[Shape] = field(default_factory=set)
    """Free letters used as numbers, and not only as indices."""
    letters: dict[str, None] = field(default_factory=dict)
    together: list[list[Slot]] = field(default_factory=list)
    """Groups of open slots that have one range, since their vectors are combined entry by entry."""
    root: int = 0
    is_goal: bool = False

    def visit(self, node: Node, scope: dict[Sym, Binder]) -> None:
        match node:
            case Sym(args=()):
                if node not in scope:
                    self.valued.add(Shape(node.name))
            case Sym():
                self.entry(node, scope)
            case Binder():
                self.binder(node, scope)
            case Notation():
                self.combine(node.meaning if node.kind.startswith(("norm", "inner")) else ONE)
                self.visit(node.meaning, scope)
            case Opaque():
                for arg in node.args:
                    if arg.children:
                        self.visit(arg, scope)
            case Rel("=" | "!=", Sym(args=left), Sym(args=right)) if not (left and right):
                for side in node.children:
                    if side.children:
                        self.visit(side, scope)
            case _:
                if isinstance(node, Rel):
                    self.combine(Add((node.lhs, node.rhs)))
                if self.table.document and isinstance(node, Call) and node.function in ("factorial", "binom"):
                    for arg in node.args:
                        self.count(arg, scope)
                if isinstance(node, Pow) and isinstance(node.base, Sym) and node.base.args.count(ALL) == 2:
                    self.count(node.exponent, scope)
                for child in node.children:
                    self.visit(child, scope)

    def combine(self, term: Term) -> None:
        if self.table.tables:
            self._open_ends(term)
        else:
            self._alike([_open_slots(leaf) for leaf in open_leaves(term) if isinstance(leaf, Sym)])

    def _alike(self, opened: list[list[Slot]]) -> list[Slot]:
        count = max(map(len, opened), default=0)
        self.together += [[slots[place] for slots in opened if place < len(slots)] for place in range(count)]
        return max(opened, key=len, default=[])

    def _open_ends(self, term: Node) -> tuple[list[Slot], list[Slot]]:
        """The slots of its rows and of its columns, in a text with tables."""
        table = self.table
        match term:
            case Sym():
                slots = _open_slots(term)
                matrix = next((shape for shape in table.tables if table.wholes[shape] == drafted_shape(term)), None)
                if matrix is None or len(slots) != 2:
                    return self._alike([slots]), []
                rows, columns = table.matrix_sizes.get(matrix, (ONE, ONE))
                self.together += [slots] if rows is columns else [slots[:1], slots[1:]]
                return slots[:1], slots[1:]
            case Call("transpose", (inner,)):
                return self._open_ends(inner)[::-1]
            case Call("abs" | "trace", (inner,)) | Pow(inner, _):
                return self._open_ends(inner)
            case Mul(factors):
                rows_so_far, columns_so_far = list[Slot](), list[Slot]()
                for own_rows, own_columns in filter(any, map(self._open_ends, factors)):
                    if columns_so_far and own_rows:
                        self._alike([columns_so_far, own_rows])
                    else:
                        rows_so_far = self._alike([rows_so_far, own_rows])
                    columns_so_far = own_columns
                return rows_so_far, columns_so_far
        ends = list(map(self._open_ends, carriers(term)))
        return self._alike([rows for rows, _ in ends]), self._alike([columns for _, columns in ends])

    def count(self, term: Term, scope: dict[Sym, Binder]) -> None:
        for symbol in integer_parts(term):
            if symbol not in scope:
                self.table.counts(drafted_shape(symbol))

    def is_a_count(self, limit: Sym, end: Term) -> bool:
        """Not so the x of `\\sum_{n \\le x}`, nor a letter that is set to a quotient, a root or a logarithm."""
        if self.table.has(drafted_shape(limit), "integer"):
            return True
        if core(limit.name).lower() not in (*COUNTERS, "d"):
            horizon = limit.name in ("T", "H") and Rel(">", limit, ZERO) not in self.table.hypotheses
            scaled = isinstance(end, Mul) and len(end.free) > 1
            if not horizon and (scaled or drafted_shape(limit) in self.table.loose_limits):
                return False
        values = [
            root.rhs for root in self.table.hypotheses if isinstance(root, Rel) and root.op == "=" and root.lhs is limit
        ]
        return core(limit.name) not in _REAL_LETTERS and not any(map(_is_fractional, values))

    def binder(self, node: Binder, scope: dict[Sym, Binder]) -> None:
        table = self.table
        for end in node.children[1:-1]:
            self.visit(end, scope)
            if isinstance(end, Size) and end.name.startswith(UNNAMED):
                self.letters[end.name] = None
            elif node.index.sort is Sort.INTEGER and isinstance(end, Term):
                for letter in integer_parts(end):
                    if letter not in scope and not self.is_a_count(letter, end):
                        table.guess(guesses.INTEGER, drafted_shape(letter))
                    else:
                        self.count(letter, scope)
                for letter in () if self.is_goal else integer_parts(end):
                    if letter not in scope:
                        table.mark(drafted_shape(letter), "limit")
        if isinstance(node, Big) and node.op != "integral" and isinstance(node.lower, Num):
            form = linear_form(node.upper)
            if (
                form
                and form.letter
                and form.letter not in scope
                and form.shift <= 0
                and Shape(form.letter.name) not in self.declared
            ):
                table.free_ranges.setdefault(Shape(form.letter.name), (ZERO, INF))
        self.visit(node.body, {**scope, node.index: node})

    def entry(self, node: Sym, scope: dict[Sym, Binder]) -> None:
        shape = drafted_shape(node)
        for place, arg in enumerate(node.args):
            form, subscript = linear_form(arg), place < node.hidden + node.subscripts
            free = [part for part in integer_parts(arg) if not part.args and part not in scope]
            binder = scope.get(form.letter) if form and form.letter else None
            self.fills.append(Fill((shape, place), arg, form, binder, free, subscript, self.root, self.is_goal))
            if subscript:
                self.count(arg, scope)
            if form is None:
                self.combine(arg)
                self.visit(arg, scope)


def _open_slots(leaf: Sym) -> list[Slot]:
    return [(drafted_shape(leaf), place) for place, arg in enumerate(leaf.args) if arg is ALL]


def _is_fractional(term: Node) -> bool:
    if isinstance(term, Call):
        return term.function not in ("floor", "ceil", "factorial", "binom", "abs", "max", "min")
    if isinstance(term, Sym):
        return core(term.name) in _REAL_LETTERS
    fraction = isinstance(term, Div | Const) or (isinstance(term, Num) and term.value.denominator != 1)
    return fraction or (isinstance(term, Add | Neg | Mul | Pow) and any(map(_is_fractional, term.children)))


def integer_parts(term: Term) -> Iterator[Sym]:
    """The symbols that are taken to be integers because the whole term is one."""
    if isinstance(term, Sym):
        yield term
    elif isinstance(term, Add | Neg | Mul | Pow):
        for child in term.children:
            if isinstance(child, Term):
                yield from integer_parts(child)
