"""The state of one reading, and the calls by which the reader of one notation has its operands read.

Notations nest in each other in any order. Each depends on this class alone, and `expressions` joins them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from proofcheck.reading.formula.symbols.survey import Survey
from proofcheck.reading.formula.symbols.table import Range, Table, Trait
from proofcheck.reading.formula.syntax.items import Cursor, Item, Items
from proofcheck.terms import ALL, Formula, Sym, Term


@dataclass
class Index:
    name: str
    variable: Sym
    limits: Range | None = None
    members: str | None = None
    """The set that it runs over, if that is named."""
    excluded: Term | None = None
    may_be_real: bool = False
    """Whether only a use as a subscript shows that a maximum over it is one over integers."""
    like: str | None = None
    """The letter whose set it shares, as j does that of i in `\\sum_i \\sum_{j \\ne i}`."""


class Parser(ABC):
    """One reading of some items. Each kind of doubt is settled the usual way, unless it is among the `flips`."""

    def __init__(
        self,
        survey: Survey,
        table: Table,
        flips: frozenset[str] = frozenset(),
    ) -> None:
        self.survey = survey
        self.table = table
        self.flips = flips
        self.doubts: dict[str, None] = {}
        self.bound: dict[str, Sym] = {}
        self.indices: dict[Term, Index] = {}
        """What each index of an enclosing operator runs over."""
        self.declaring = False
        """Whether what is read is asserted outright, so that in a draft it may fill the table."""
        self.entrywise = False
        """Whether bars around a vector mean the absolute value of each entry."""
        self.relation: tuple[Items, Items] | None = None
        """The sides of the comparison that is being read, if it has a `\\pm` or `\\mp`."""

    def doubt(self, message: str) -> bool:
        """Record an ambiguity, and say whether this reading takes the less usual side of it."""
        self.doubts[message] = None
        return message in self.flips

    @contextmanager
    def binding(self, variables: Mapping[str, Sym]) -> Iterator[None]:
        outer = self.bound
        self.bound = {**outer, **variables}
        try:
            yield
        finally:
            self.bound = outer

    @abstractmethod
    def formula(self, items: Items) -> Formula:
        """The items as one statement."""

    @abstractmethod
    def term(self, items: Items, at: Item) -> Term:
        """The whole of `items` as one expression. `at` is blamed if there is nothing."""

    @abstractmethod
    def side(self, items: Items, at: Item) -> Term:
        """As `term`, but read only once where two links of a chain share it."""

    @abstractmethod
    def arguments(self, group: Item, *, places: bool = False) -> tuple[Term, ...]:
        """The terms between the commas of a bracket. If they are the `places` of a family, a dot is an open one."""

    @abstractmethod
    def signed(self, cursor: Cursor, operand: Callable[[Cursor], Term]) -> Term:
        """An operand, under the signs that stand before it."""

    @abstractmethod
    def product(self, cursor: Cursor) -> Term:
        """The product of the `factors`."""

    @abstractmethod
    def factors(self, cursor: Cursor) -> list[Term]:
        """The factors up to the next `+` or `-` outside brackets."""

    @abstractmethod
    def factor(self, cursor: Cursor) -> Term:
        """The next factor, with its scripts and any factorial sign."""

    @abstractmethod
    def divide(self, numerator: Term, denominator: Term) -> Term:
        """A quotient, which is not interpreted if its denominator is a vector or a matrix."""

    @abstractmethod
    def scripted(self, term: Term, item: Item) -> Term:
        """The term under the scripts that its last item carries."""

    @abstractmethod
    def raised(self, base: Term, power: Items | None, at: Item) -> Term:
        """The base under a superscript: a power, a transpose or a positive part."""


def declare(parser: Parser, term: Term, *traits: Trait) -> bool:
    """Record what a symbol is. False if the term is no symbol, or only some entries of a family."""
    if not isinstance(term, Sym) or not all(isinstance(arg, Sym) or arg is ALL for arg in term.args):
        return False
    if parser.table.draft and parser.declaring:
        for trait in traits:
            parser.table.mark(parser.table.shape_of(term), trait)
    return True
