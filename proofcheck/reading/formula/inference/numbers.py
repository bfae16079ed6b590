"""Which symbols are shown to be numbers by what they are added to or compared with."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from proofcheck.reading.formula.symbols.table import Shape, Table, drafted_shape
from proofcheck.terms import Add, Call, If, Mul, Node, Notation, Pow, Sym, walk
from proofcheck.terms.vectors import carriers

_COEFFICIENTS = (r"\alpha", r"\eta", r"\gamma", r"\lambda", "c")


class Numbers:
    """`scalars` grows as the inference goes on, and `is_array` answers from all that it has found so far."""

    def __init__(self, table: Table, scalars: set[Shape], is_array: Callable[[Node], bool]) -> None:
        self._table, self._scalars, self._is_array = table, scalars, is_array
        self.shown: set[Shape] = set()

    def is_one(self, node: Node) -> bool:
        """A plain constant does not count, as it may stand for a multiple of the identity, or for every entry."""
        match node:
            case Sym():
                shape = drafted_shape(node)
                valued = self._table.maps.get(node.name) == "function" and shape.brackets == 1
                return valued or shape in self.shown or self._is_an_entry(node)
            case Notation(kind) if kind.startswith(("norm", "inner", "probability")):
                return True
            case Call("trace" | "det") | If():
                return not self._is_array(node)
            case Call("sqrt" | "log", (inner,)):
                return not any(isinstance(part, Sym) and self._is_array(part) for part in _outside_norms(inner))
            case Pow(base):
                return self.is_one(base)
            case Mul(factors):
                others = [factor for factor in factors if not self.is_one(factor)]
                symbols = (part for part in walk(*others) if isinstance(part, Sym))
                return len(others) < len(factors) and all(map(self._is_a_coefficient, symbols))
        return not is_a_tie(node) and any(map(self.is_one, carriers(node)))

    def _is_an_entry(self, symbol: Sym) -> bool:
        shape = drafted_shape(symbol)
        whole = self._table.has(shape._replace(brackets=0), "vector")
        return bool(shape.brackets) and whole and not any(map(self._is_array, (symbol, *symbol.args)))

    def _is_a_coefficient(self, symbol: Sym) -> bool:
        return is_a_coefficient(symbol) or drafted_shape(symbol) in self._scalars

    def factors(self, number: Node) -> Iterator[Shape]:
        """The symbols that are numbers because this is one. Beside a row or a vector they may be matrices."""
        if isinstance(number, Sym):
            yield from [] if self._is_array(number) else [drafted_shape(number)]
        elif isinstance(number, Mul):
            outside = list(
                takewhile(lambda factor: not any(map(is_transposed, _outside_norms(factor))), number.factors)
            )
            held = any(map(self._is_array, outside))
            yield from (shape for factor in outside if not held for shape in self.factors(factor))
        elif not isinstance(number, Notation) and not is_a_tie(number):
            children = number.children[:1] if isinstance(number, Pow) else carriers(number)
            yield from (shape for child in children for shape in self.factors(child))


def _outside_norms(node: Node) -> Iterator[Node]:
    yield node
    for child in () if isinstance(node, Notation | Sym) else node.children:
        yield from _outside_norms(child)


def is_a_coefficient(node: Node) -> bool:
    return isinstance(node, Sym) and node.name in _COEFFICIENTS


def is_transposed(node: Node) -> bool:
    return isinstance(node, Call) and node.function == "transpose"


def is_a_tie(node: Node) -> bool:
    """Whether it is a sum that a draft makes up, in order to give a map's argument the sort of its point."""
    terms = node.terms if isinstance(node, Add) else ()
    return any(isinstance(term, Sym) and term.name.startswith(r"\bullet") for term in terms)
