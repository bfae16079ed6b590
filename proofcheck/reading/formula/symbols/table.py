"""The symbol table: what is known of each name, and the one place where a symbol is made."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias, TypeVar, cast

from proofcheck.reading.formula.symbols import guesses
from proofcheck.reading.formula.symbols.sorts import OtherNumbers
from proofcheck.reading.formula.syntax.items import Item
from proofcheck.terms import ALL, Column, Extended, Formula, Node, Opaque, Rel, Sort, Sym, Term, map_children
from proofcheck.terms.vectors import ROWS

N = TypeVar("N", bound=Node)
Range: TypeAlias = tuple[Term, Term]
Trait = Literal[
    "integer", "real", "random", "constant", "scalar", "vector", "column", "matrix", "fixed", "function", "limit",
    "unbounded", "extended",
]  # fmt: skip

UNKNOWN_SIZE = Opaque(r"\text{last}", (), Sort.INTEGER)
"""The upper limit of an operator without limits over a sequence that has no end."""
_SPACES = tuple("SAUXYZ")


class Shape(NamedTuple):
    """A name with the number of its subscripts and bracketed arguments. `n`, `n_i` and `n(x)` are three symbols."""

    name: str
    subscripts: int = 0
    brackets: int = 0


class Extreme(NamedTuple):
    """What a maximum or minimum over a set bounds."""

    points: tuple[Sym, ...]
    condition: Formula
    body: Term
    members: Formula
    """The condition, said of the member at the operator's own index."""


class Density(NamedTuple):
    """A function such as `p(x | y)`, which its letters tell from the others of its name."""

    name: str
    variables: tuple[str, ...]
    outcomes: int
    """How many of the variables stand before the bar."""


class Definition(NamedTuple):
    head: Sym
    general: frozenset[Term]
    """Those of its arguments that stand for any value."""
    value: Term
    stated: Formula


ANYTHING = Shape("")
"""Among what a symbol depends on, a variable that goes unnamed, as that of `y'` does."""


def drafted_shape(symbol: Sym) -> Shape:
    return Shape(symbol.name, symbol.subscripts, len(symbol.args) - symbol.subscripts - symbol.hidden)


def letters_in(latex: str) -> set[Shape]:
    """Those of a label, but for the letters of a word."""
    return set(map(Shape, re.findall(r"\\[a-zA-Z]+|[a-zA-Z]", re.sub(r"\\(?:mathrm|text)\{[^{}]*\}", "", latex))))


@dataclass
class Table:
    """A text is read twice. In the `draft` every symbol is real, and inference fills the table from those terms."""

    document: bool
    hidden: Mapping[str, tuple[str, ...]]
    hidden_from: Mapping[str, Shape]
    """For each name with `hidden` arguments, its shape when they are omitted."""
    draft: bool = True
    traits: dict[Trait, dict[Shape, None]] = field(default_factory=lambda: defaultdict(dict))
    """Ordered sets. A `vector` is read entry by entry; a `column` is a `matrix` with one column.

    A `real` letter is declared to run over more than integers, so no use of it makes it an `integer`.
    An `unbounded` one is declared in a way that allows infinity, and an `extended` one is not taken to be finite.
    """
    guessed: dict[Shape, guesses.Guess] = field(default_factory=dict)
    other_numbers: OtherNumbers = field(default_factory=OtherNumbers)
    seen: dict[Shape, None] = field(default_factory=dict)
    numbers: set[Shape] = field(default_factory=set)
    """In a text with vectors, the symbols that are declared or shown to be none."""
    presumed_constant: set[Shape] = field(default_factory=set)
    """Rates and horizons inside a mean, of which a document does not say whether they are random."""
    dimensions: dict[Shape, Term] = field(default_factory=dict)
    sizes: set[tuple[str, str]] = field(default_factory=set)
    """The letter of each declared vector or matrix, with its size as written."""
    matrix_sizes: dict[Shape, Range] = field(default_factory=dict)
    maps: dict[str, Literal["function", "operator"]] = field(default_factory=dict)
    """The names of the functions and operators that take one point."""
    bellman_operators: set[str] = field(default_factory=set)
    """Those that are written as the operators of a decision process are."""
    partial_maps: set[str] = field(default_factory=set)
    """Those that are declared on a set which is not known to be a whole space."""
    extended_maps: set[tuple[str, str]] = field(default_factory=set)
    """The phrase of a notion and the name of a partial map, of which it is read as if on the whole space."""
    signatures: set[str] = field(default_factory=set)
    """As they are spelt where they are declared."""
    tables: set[Shape] = field(default_factory=set)
    """Matrices that are read entry by entry, as vectors with two slots."""
    stochastic: set[Shape] = field(default_factory=set)
    """The matrices that are said to be stochastic."""
    entrywise: bool = False
    """Whether the text orders vectors, takes their sup norm, or has tables. Bars around a vector are then no length."""
    whole_matrices: bool = False
    """Whether it says something of a matrix, such as that it is definite, which its entries do not show."""
    entries_of_products: bool = False
    """Whether it writes something like `(AB)_{ij}`."""
    operands: set[str] = field(default_factory=set)
    """The letters that an operator is applied to. Brackets after one hold the place of an entry."""
    point_sets: set[str] = field(default_factory=set)
    masses: set[str] = field(default_factory=set)
    """The names of the mass functions."""
    densities: dict[str | Term, Density] = field(default_factory=dict)
    """By the name of a family, or by the last argument of an opaque term."""
    likely: dict[Opaque, tuple[str, str, Term]] = field(default_factory=dict)
    """For an opaque term: a subject, what must be true of it, and the value that the term then has."""
    differentiated_in: dict[str, None] = field(default_factory=dict)
    """The letters in which gradients are taken."""
    events: set[Shape] = field(default_factory=set)
    declared_ranges: dict[Shape, Range] = field(default_factory=dict)
    declared_sets: dict[Shape, str] = field(default_factory=dict)
    mentions: list[Node] = field(default_factory=list)
    """Draft terms of declarations, which leave no formula but show how indices are used."""
    hypotheses: list[Node] = field(default_factory=list)
    """The draft terms of what the text supposes, as opposed to what it derives."""
    choices: list[tuple[Sym, Node]] = field(default_factory=list)
    """Draft symbols that are picked from a set which is not interpreted, each with that set."""
    undescribed: set[Shape] = field(default_factory=set)
    """Symbols that are introduced by words which were not understood."""
    existential: set[Shape] = field(default_factory=set)
    """The letters after "for some"."""
    wholes: dict[Shape, Shape] = field(default_factory=dict)
    """For a name written without some of its slots, the family that it stands for."""
    domains: dict[Shape, tuple[Range | None, ...]] = field(default_factory=dict)
    spans: dict[tuple[Shape, int], Range] = field(default_factory=dict)
    """For a slot that is always summed between the same limits, those limits."""
    letter_ranges: dict[str, Range] = field(default_factory=dict)
    """What a letter runs over when an operator gives it no limits."""
    free_ranges: dict[Shape, Range] = field(default_factory=dict)
    index_sets: dict[str, Range] = field(default_factory=dict)
    """The named sets that are all that their slots range over."""
    described_sets: set[str] = field(default_factory=set)
    """Names of which a hypothesis says something. As sets they are not just any finite set with a member."""
    set_names: set[str] = field(default_factory=set)
    """Those that are sets for certain, and may be empty. A sum over the small letter may run over such a set."""
    loose_limits: set[Shape] = field(default_factory=set)
    """Letters that bound an index in an inequality, as in `\\sum_{1 \\le n \\le r}`, and so need not be integers."""
    least_sizes: dict[Term, Formula] = field(default_factory=dict)
    """For the upper end of a set of indices, the fact that the set is large enough for how it is used."""
    running: set[Shape] = field(default_factory=set)
    """Letters that some statement uses as a recurrence or a definition uses its index."""
    maybe_running: set[Shape] = field(default_factory=set)
    """Letters that are `fixed` only for being a capital or the limit of a sum."""
    depends: dict[Shape, set[Shape]] = field(default_factory=lambda: defaultdict(set))
    ingredients: dict[Shape, set[Shape]] = field(default_factory=lambda: defaultdict(set))
    """Of a letter that a hypothesis defines. It cannot change while they all stay as they are."""
    members: dict[Formula, tuple[Sym, Formula]] = field(default_factory=dict)
    """By the equation that defines a set: its bound letter, and what holds if that is a member."""
    extremes: dict[Term, Extreme] = field(default_factory=dict)
    definitions: dict[str, Definition] = field(default_factory=dict)
    """By name. They are only looked for in a text with derivatives."""
    powers: dict[str, tuple[Sym, tuple[Formula, ...]]] = field(default_factory=dict)
    """For each family of the powers of a table: that table, and what defines its powers."""
    powered: set[Shape] = field(default_factory=set)
    """The tables that are raised to a power."""
    has_suprema: bool = False
    in_distributions: set[Shape] = field(default_factory=set)
    """Letters on which the distribution of something random may depend."""
    sides: dict[tuple[Item, Item], Term] = field(default_factory=dict)
    """Unambiguous sides of links, by their first and last items."""
    names: dict[Shape, str] = field(default_factory=dict)
    shapes: dict[str, Shape] = field(default_factory=dict)

    def has(self, shape: Shape, trait: Trait) -> bool:
        return shape in self.traits[trait]

    def mark(self, shape: Shape, trait: Trait) -> bool:
        """Whether this is news."""
        known = self.has(shape, trait)
        self.traits[trait][shape] = None
        return not known

    def counts(self, shape: Shape) -> None:
        """Record a use as an integer. A document may mean another letter of that name, and then proves less."""
        if not self.has(shape, "real"):
            self.mark(shape, "integer")
        elif self.document:
            self.guess(guesses.INTEGER, shape)

    def guess(self, guess: guesses.Guess, *shapes: Shape) -> None:
        for shape in shapes:
            self.guessed.setdefault(shape, guess)

    def is_a_space(self, name: str) -> bool:
        """By custom a set of states, actions or values has a member, and holds all that its letter stands for."""
        if name in _SPACES:
            return Shape(name.lower()) in self.seen
        if name == r"\Omega":
            return bool(self.masses)
        return name in (rf"\mathcal{{{letter}}}" for letter in _SPACES)

    def shape_of(self, symbol: Sym) -> Shape:
        return drafted_shape(symbol) if self.draft else self.shapes.get(symbol.name, Shape(symbol.name))

    def name(self, shape: Shape) -> str:
        """Braces, which print as nothing, keep apart the shapes of one letter."""
        shape = self.wholes.get(shape, shape)
        if (name := self.names.get(shape)) is None:
            name = shape.name
            while name in self.shapes:
                name = f"{{{name}}}"
            self.names[shape], self.shapes[name] = name, shape
        return name

    def symbol(self, name: str, subscripts: tuple[Term, ...] = (), brackets: tuple[Term, ...] = (),
               hidden: tuple[Term, ...] = ()) -> Sym:  # fmt: skip
        shape = Shape(name, len(subscripts), len(brackets))
        if self.draft:
            self.seen[shape] = None
            return Sym(name, hidden + subscripts + brackets, Sort.REAL, False, len(subscripts), len(hidden))
        if full := self.wholes.get(shape):
            subscripts += (ALL,) * (full.subscripts - shape.subscripts)
            brackets += (ALL,) * (full.brackets - shape.brackets)
            shape = full
        traits = self.traits
        sort = Sort.MATRIX if shape in traits["matrix"] else Sort.INTEGER if shape in traits["integer"] else Sort.REAL
        args = hidden + subscripts + brackets
        kind = (
            Column
            if shape in traits["column"] and sort is Sort.MATRIX
            else Extended
            if shape in traits["extended"]
            else Sym
        )
        return kind(self.name(shape), args, sort, shape in traits["random"], len(subscripts), len(hidden))

    def bound(self, name: str, sort: Sort) -> Sym:
        """A binder's own variable, named apart from a free use of the letter that is of another kind."""
        if self.draft:
            return Sym(name, (), sort, False, 0, 0)
        shape = Shape(name)
        if shape in self.seen or shape in self.names:
            free = self.symbol(name)
            if free.args or free.random or free.sort is not sort or isinstance(free, Extended):
                return Sym(self.name(Shape(f"{{{name}}}", 0, -1 - (sort is Sort.REAL))), (), sort, False, 0, 0)
        elif sort is Sort.INTEGER:
            self.mark(shape, "integer")
        return Sym(self.name(shape), (), sort, False, 0, 0)

    def finish(self) -> None:
        """End the draft: name the symbols, the simplest shape of a letter first, and restate the ranges with them."""
        self.draft = False
        self.sides.clear()
        for shape in sorted(self.seen, key=lambda shape: shape.subscripts + shape.brackets):
            self.name(shape)
        self.domains = {
            shape: tuple(slot and self._range(slot) for slot in slots) for shape, slots in self.domains.items()
        }
        self.spans = {slot: self._range(limits) for slot, limits in self.spans.items()}
        self.free_ranges = {shape: self._range(limits) for shape, limits in self.free_ranges.items()}
        self.letter_ranges = {name: self._range(limits) for name, limits in self.letter_ranges.items()}
        self.index_sets = {name: self._range(limits) for name, limits in self.index_sets.items()}
        self.least_sizes[ROWS[1]] = Rel(">=", *ROWS[::-1])
        self.least_sizes = {self.settled(end): self.settled(fact) for end, fact in self.least_sizes.items()}

    def _range(self, limits: Range) -> Range:
        return self.settled(limits[0]), self.settled(limits[1])

    def settled(self, node: N) -> N:
        """A draft term with its symbols as they now stand."""
        node = map_children(node, self.settled)
        if not isinstance(node, Sym):
            return node
        written = node.args[node.hidden :]
        parts = written[: node.subscripts], written[node.subscripts :], node.args[: node.hidden]
        return cast(N, self.symbol(node.name, *parts))

    def domain(self, symbol: Sym) -> tuple[Range | None, ...]:
        return self.domains.get(self.shape_of(symbol)) or (None,) * len(symbol.args)
