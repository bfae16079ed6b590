"""Terms and formulas as frozen trees that keep what the author wrote.

Nodes are interned: equal trees are one object, so `==` and hashing cost nothing at any size.
Hashes are addresses, so the order of a set of nodes differs between runs and must never reach an output.
"""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from operator import attrgetter
from typing import Any, ClassVar, Literal, Self, TypeAlias, TypeVar, dataclass_transform
from weakref import ref

T = TypeVar("T")
_RECENT: deque[Any] = deque(maxlen=5_000)
"""Keeps the latest nodes alive, since a search drops and remakes the same ones all the time."""
_NOTHING: frozenset[Any] = frozenset()
_VARIES = attrgetter("varies")


@dataclass_transform(frozen_default=True, eq_default=False)
def _node(cls: type[T]) -> type[T]:
    """`Node.__new__` fills the fields. A metaclass would do, but makes each `isinstance` and `match` twice as slow."""
    return dataclass(frozen=True, eq=False, init=False)(cls)


class Node:
    """A term or a formula."""

    __match_args__: ClassVar[tuple[str, ...]] = ()
    _living: ClassVar[dict[tuple[Any, ...], ref[Any]]]
    """The nodes of one class, by their fields."""
    fields: tuple[Any, ...]
    children: tuple[Node, ...]
    """Every node directly below, a binder's index included."""
    free: frozenset[Sym]
    """The variables (symbols without arguments) that no binder holds."""
    varies: bool
    """Whether the value depends on the outcome of a random experiment."""

    def __init_subclass__(cls) -> None:
        cls._living = {}

    def __new__(cls, *fields: Any, **named: Any) -> Self:
        living = cls._living.get(fields)
        node: Self | None = living() if living else None
        return node or cls._made(fields, named)

    @classmethod
    def _made(cls, fields: tuple[Any, ...], named: dict[str, Any]) -> Self:
        names = cls.__match_args__
        if len(fields) < len(names):
            rest = [named[name] if name in named else getattr(cls, name) for name in names[len(fields) :]]
            return cls.__new__(cls, *fields, *rest)
        node = object.__new__(cls)
        node.__dict__.update(zip(names, fields, strict=True), fields=fields)
        node._complete()
        cls._living[fields] = ref(node, partial(dict.pop, cls._living, fields))
        _RECENT.append(node)
        return node

    def _complete(self) -> None:
        children: list[Node] = []
        for field in self.fields:
            if type(field) is tuple:
                children += field
            elif isinstance(field, Node):
                children.append(field)
        known = self.__dict__
        known["children"] = tuple(children)
        known["free"], known["varies"] = self._free(), self._varies()

    @cached_property
    def key(self) -> str:
        """A spelling that is the same on every run, for sorting."""
        labels = (str(field) for field in self.fields if not isinstance(field, Node | tuple))
        return f"{type(self).__name__}({','.join((*labels, *(child.key for child in self.children)))})"

    def _free(self) -> frozenset[Sym]:
        free = _NOTHING
        for child in self.children:
            free = child.free if free <= child.free else free | child.free
        return free

    def _varies(self) -> bool:
        return any(map(_VARIES, self.children))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.fields


class Term(Node):
    """Something with a value."""


class Formula(Node):
    """Something true or false. One that varies is asserted almost surely."""


class Binder(Node):
    """A node whose `index` is bound in its `body`, and nowhere else."""

    index: Sym
    body: Node

    def _free(self) -> frozenset[Sym]:
        outside = [child.free for child in self.children[1:-1]]
        return (self.body.free - {self.index}).union(*outside)


class Sort(StrEnum):
    REAL = "real"
    INTEGER = "integer"
    MATRIX = "matrix"


@_node
class Num(Term):
    value: Fraction

    def _complete(self) -> None:
        value = Fraction(self.value)
        self.__dict__.update(value=value, fields=(value,), children=(), free=_NOTHING, varies=False)


@_node
class Const(Term):
    """`inf` is no number: it stands only as a limit of a binder, or in `E[|X|] < inf`. For `all`, see `Expect`."""

    name: Literal["e", "pi", "inf", "all"]


@_node
class Size(Term):
    """The size of a finite, non-empty index set. Its members are numbered from 1 to this size."""

    name: str


@_node
class Sym(Term):
    """A variable or, with arguments, an entry of a family. All uses of a name agree on the fields after `args`.

    `name` is LaTeX, accents and decorations included. Of the arguments, the first `hidden` are not written
    (a context file declared them), the next `subscripts` are subscripts, and the rest stand in brackets.
    """

    name: str
    args: tuple[Term, ...] = ()
    sort: Sort = Sort.REAL
    random: bool = False
    subscripts: int = 0
    hidden: int = 0

    def _free(self) -> frozenset[Sym]:
        return super()._free() if self.args else frozenset({self})

    def _varies(self) -> bool:
        return self.random or super()._varies()


@_node
class Extended(Sym):
    """A symbol that may stand for infinity. It is computed with as a real number, but never taken to be finite.

    If it is random, it is not taken to have moments either.
    """


@_node
class Column(Sym):
    """A matrix that is known to have one column."""


@_node
class Opaque(Term):
    """Notation that was read but not interpreted: an unknown function of `args`, which are all that it depends on.

    `template` is LaTeX in which `#1`, `#2`, ... stand for the arguments.
    """

    template: str
    args: tuple[Term, ...] = ()
    sort: Sort = Sort.REAL
    random: bool = False

    def _varies(self) -> bool:
        return self.random or super()._varies()


@_node
class Measure(Opaque):
    """Among the conditions of an `Expect`, it puts another distribution in the place of the usual one.

    That may itself depend on the outcome, as it does where the mean is over one of several variables.
    """


@_node
class Add(Term):
    terms: tuple[Term, ...]


@_node
class Neg(Term):
    arg: Term


@_node
class Mul(Term):
    """A commuting product: at most one factor is a matrix."""

    factors: tuple[Term, ...]


@_node
class Div(Term):
    numerator: Term
    denominator: Term


@_node
class Pow(Term):
    """Defined for a positive base, for base 0 with exponent >= 0 (0^0 = 1), and for a negative base to an integer."""

    base: Term
    exponent: Term


Function: TypeAlias = Literal[
    "abs", "sign", "floor", "ceil", "max", "min", "sqrt", "root", "exp", "log",
    "sin", "cos", "tan", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh",
    "factorial", "binom", "gamma",
    "matmul", "transpose", "inverse", "trace", "det", "identity",
]  # fmt: skip


@_node
class Call(Term):
    """A known function. `log` is natural. `max`, `min` and `matmul` take two or more arguments, `identity` none.

    `root` takes (x, n), and is defined for x < 0 when n is an odd integer. `factorial` needs an integer >= 0,
    and `gamma` a positive number. `binom` takes integers (n, k) with n >= 0, and is 0 unless 0 <= k <= n.
    """

    function: Function
    args: tuple[Term, ...]


@_node
class If(Term):
    """A definition by cases. The indicator of A is If(A, 1, 0)."""

    condition: Formula
    then: Term
    otherwise: Term


Operator: TypeAlias = Literal["sum", "prod", "max", "min", "argmax", "argmin", "integral"]


@_node
class Big(Term, Binder):
    """An operator over the integers from `lower` to `upper`, both included; for `integral`, over that real interval.

    An empty sum is 0 and an empty product 1. `argmax` and `argmin` give the first index that attains the extreme.
    """

    op: Operator
    index: Sym
    lower: Term
    upper: Term
    body: Term


@_node
class Derivative(Term, Binder):
    """The derivative of `body` in `index`, at the point `at`. Every other symbol in the body is held constant."""

    index: Sym
    at: Term
    body: Term


@_node
class Expect(Term):
    """E[body | given]. An argument `ALL` in a given entry stands for every value of that slot at once."""

    body: Term
    given: tuple[Term, ...] = ()

    def _varies(self) -> bool:
        return any(term.varies for term in self.given)


@_node
class Notation(Term):
    """A way of writing `meaning`, kept for display. The engine sees only the meaning (see `unfold`).

    The operands of a norm or inner product have `ALL` in the slots that it runs over. Those of `variance`,
    `covariance` and `probability` are the one or two arguments (for `probability`, a formula), then the conditions.
    Those of `dots` are the terms written before the dots, then the last term. Those of `gradient` and `partial` are the
    variable (twice, for a Hessian) and the function. A `product` is that of a matrix and a vector with known entries.
    What is `written` has one operand, an `Opaque` that is only there to be shown.
    """

    kind: Literal[
        "norm1",
        "norm2",
        "norminf",
        "inner",
        "variance",
        "covariance",
        "probability",
        "dots",
        "gradient",
        "partial",
        "product",
        "written",
    ]
    operands: tuple[Node, ...]
    meaning: Term

    def _free(self) -> frozenset[Sym]:
        return self.meaning.free

    def _varies(self) -> bool:
        return self.meaning.varies


Relation: TypeAlias = Literal["=", "!=", "<", "<=", ">", ">="]


NEGATED: dict[Relation, Relation] = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@_node
class Rel(Formula):
    op: Relation
    lhs: Term
    rhs: Term


@_node
class And(Formula):
    parts: tuple[Formula, ...]


@_node
class Or(Formula):
    parts: tuple[Formula, ...]


@_node
class Not(Formula):
    arg: Formula


@_node
class Implies(Formula):
    premise: Formula
    conclusion: Formula


@_node
class Forall(Formula, Binder):
    """The body holds for every value of the index's sort from `lower` to `upper`, both included."""

    index: Sym
    lower: Term
    upper: Term
    body: Formula


@_node
class IsInteger(Formula):
    arg: Term


class Distributional(Formula):
    """A statement about a joint distribution, and so the same at every outcome."""

    def _varies(self) -> bool:
        return False


@_node
class Independent(Distributional):
    """The members are mutually independent and, if `identical`, share one distribution. `ALL` is as in `Expect`."""

    members: tuple[Term, ...]
    identical: bool = False


@_node
class IndependentFamily(Distributional, Binder):
    """As `Independent`, with one member `body` for each index from `lower` to `upper`."""

    identical: bool
    index: Sym
    lower: Term
    upper: Term
    body: Term


@_node
class Determined(Distributional):
    """`term` is a function of (is measurable with respect to) `by`. `ALL` is as in `Expect`."""

    term: Term
    by: tuple[Term, ...]


@_node
class Notion(Formula):
    """What a row of the library says of `args[0]`. In `phrase`, `#2` stands for the second argument, and so on.

    Its points have a slot for each pair of `ends`, or are `columns`.
    """

    phrase: str
    args: tuple[Term, ...]
    ends: tuple[Term, ...] = ()
    columns: bool = False


@_node
class Distributed(Distributional, Notion):
    """A notion about the distribution of its subject."""


@_node
class Tends(Formula, Binder):
    """The body tends to `value` as the index tends to `target`. Either may be infinite.

    For `O` and `o` the body is a quotient, which stays bounded or tends to 0, and the value is 0.
    """

    kind: Literal["limit", "O", "o"]
    index: Sym
    target: Term
    value: Term
    body: Term


@_node
class ForVectors(Formula):
    """The body holds whatever vectors the `points` are. Their names are used nowhere else."""

    points: tuple[Sym, ...]
    body: Formula

    def _free(self) -> frozenset[Sym]:
        return self.body.free.difference(self.points)


@lru_cache(maxsize=4096)
def num(value: int | Fraction) -> Num:
    return Num(Fraction(value))


ZERO, ONE, TWO = num(0), num(1), num(2)
EULER, PI, INF, ALL = Const("e"), Const("pi"), Const("inf"), Const("all")
NEG_INF = Neg(INF)
TRUE, FALSE = And(()), Or(())
