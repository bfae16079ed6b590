"""The kernel trusts each row of the library, so each is held against numbers, and each of its premises is dropped.

The evaluator here shares nothing with `library/language.py` but the syntax. Every value is an array with four axes:
two independent random experiments, then rows and columns.
"""

import ast
import math
import operator
import random
import re
from functools import cache, reduce
from itertools import pairwise, product

import numpy as np
import pytest

from proofcheck.library import laws
from proofcheck.library.language import LISTS
from proofcheck.library.rows import notions

ROWS = {row.name: row for row in notions()}
LENGTH = 2
"""Of every list."""


def number(value):
    return np.full((1, 1, 1, 1), float(value))


def matrix(*rows):
    return np.array(rows, dtype=float)[None, None]


def point(*entries):
    return matrix(*([entry] for entry in entries))


def transposed(value):
    return np.swapaxes(value, 2, 3)


def dot(first, second):
    return np.sum(first * second, axis=(2, 3), keepdims=True)


def norm(value):
    return np.sqrt(dot(value, value))


def _normal(mean, variance):
    z = (np.arange(-104, 104) + 0.5) / 8  # No level that is tried falls on a node.
    return mean + math.sqrt(variance) * z, np.exp(-(z**2) / 2)


def _midpoints(start, end, density, count):
    values = start + (end - start) * (np.arange(count) + 0.5) / count
    return values, density(values)


def _counted(last, mass):
    return np.arange(last + 1.0), np.array([mass(k) for k in range(last + 1)], dtype=float)


DISTRIBUTIONS = {
    "normal": (lambda m, v: v > 0, _normal),
    "exponential": (lambda r: r > 0, lambda r: _midpoints(0, 40, lambda x: np.exp(-r * x), 3200)),
    "uniform": (lambda a, b: a < b, lambda a, b: _midpoints(a, b, np.ones_like, 240)),
    "bernoulli": (lambda p: 0 <= p <= 1, lambda p: _counted(1, lambda k: p if k else 1 - p)),
    "binomial": (
        lambda n, p: n >= 0 and 0 <= p <= 1,
        lambda n, p: _counted(int(n), lambda k: math.comb(int(n), k) * p**k * (1 - p) ** (n - k)),
    ),
    "poisson": (lambda r: r > 0, lambda r: _counted(70, lambda k: r**k / math.factorial(k))),
}
"""For each, which parameters it allows, and its values with weights in proportion to their chances."""


class Map:
    """A function or an operator. Its slope is taken numerically, so it is a subgradient at a kink."""

    def __init__(self, value, differentiable=True):
        self.value, self.differentiable = value, differentiable

    def slope(self, x):
        steps = 1e-5 * np.eye(2)[:, None, None, :, None]
        return np.concatenate([(self.value(x + h) - self.value(x - h)) / 2e-5 for h in steps], axis=2)


class Region:
    def __init__(self, projection, *kinds):
        self.projection, self.kinds = Map(projection), ("subset", *kinds)


def _quadratic(a, b):
    return Map(lambda x: dot(x * point(a, b), x) / 2)


def _affine(rows, shift=(0, 0)):
    return Map(lambda x: matrix(*rows) @ x + point(*shift))


FUNCTIONS = [
    *(_quadratic(a, b) for a, b in ((1, 1), (2, 0.5), (1, 0), (2, -1), (-1, -2))),
    Map(lambda x: dot(point(1, 0), x)),
    Map(lambda x: dot(point(-1, -1), x) / 2),
    Map(lambda x: np.sqrt(1 + dot(x, x)) - 1),
    Map(lambda x: -np.cos(dot(point(1, 0), x))),
    Map(lambda x: norm(x), differentiable=False),
    Map(lambda x: -norm(x), differentiable=False),
    Map(lambda x: dot(x, x) / 2 + np.maximum(x[:, :, :1], 0), differentiable=False),
    Map(lambda x: np.minimum(x[:, :, :1], 0), differentiable=False),
]
REGIONS = [
    Region(lambda x: x / np.maximum(norm(x), 1), "convex_set"),
    Region(lambda x: np.maximum(x, 0), "convex_set"),
    Region(lambda x: point(1, 1) * dot(point(1, 1), x) / 2, "convex_set", "subspace"),
    Region(lambda x: point(1, 0) * np.where(x[:, :, :1] >= 0, 1, -1)),
]
OPERATORS = [
    _affine([[0.5, 0], [0.25, 0.25]]),
    _affine([[0, 0.5], [0.5, 0]], (0.5, 0.5)),
    _affine([[0, -0.5], [0.5, 0]]),
    _affine([[-0.5, 0], [0, -0.5]]),
    _affine([[2, 0], [0, 1]]),
    _affine([[0, -1], [1, 0]]),
    _affine([[2, 0], [0, 2]], (-1, -1)),
    Map(lambda x: np.max(x, axis=2, keepdims=True) * point(0.5, 0.5)),
    *(region.projection for region in REGIONS),
]
POINTS = [point(*pair) for pair in ((0, 0), (1, 0), (0, 1), (1, 1), (-1, -1), (2, -1), (-0.5, 2), (3, 2), (-0.1, 0))]
MATRICES = [
    matrix(*rows)
    for rows in (
        [[1, 0], [0, 1]],
        [[2, 1], [1, 1]],
        [[1, -2], [-2, 5]],
        [[9, 0], [0, 0]],
        [[1, 1], [1, 1]],
        [[1, 0], [0, -2]],
        [[0, 1], [2, 0]],
        [[-1, 0], [0, -1]],
    )
]
NUMBERS = [number(value) for value in (0, 1, 2, 0.5, 0.25, -1, 4, -0.5)]
INTEGERS = [number(value) for value in (0, 1, 2, 3, -1)]
_COINS = (np.array([-1.0, 1.0]), np.ones(2)), (np.array([-1.0, 0.0, 2.0]), np.array([2.0, 1.0, 1.0]))
_SKEWED = np.array([0.0, 1.0]), np.array([0.9, 0.1])


class World:
    """Two independent experiments, and a stock of values for each sort."""

    def __init__(self, *experiments):
        shapes = (-1, 1, 1, 1), (1, -1, 1, 1)
        first, second = (values.reshape(shape) for (values, _), shape in zip(experiments, shapes, strict=True))
        self.weights = [(w / w.sum()).reshape(shape) for (_, w), shape in zip(experiments, shapes, strict=True)]
        self.exact = first.size < 5
        variables = [first, second, 2 * first + 1, -first]
        steps = [[first, second], [first, first], [second, first], [first, 2 * first + 1]]
        steps += [[first, first * second], [first / 2, first * first * second]] if self.exact else []
        lists = [list(pair) for pair in product(NUMBERS[:6], repeat=LENGTH)]
        self._stock = {
            "function": FUNCTIONS,
            "operator": OPERATORS,
            "set": REGIONS,
            "matrix": MATRICES,
            **dict.fromkeys(("variable", "deviation", "bounded variable"), variables),
            **dict.fromkeys(("number", "scale", "rate", "level", "margin", "floor", "ceiling", "weight"), NUMBERS),
            **dict.fromkeys(("integer", "count", "whole level"), INTEGERS),
            "random point": [point(1, 0) * first + point(0, 1) * second, point(1, 2) * first + 1],
            "points": [list(pair) for pair in product(POINTS[:6], repeat=LENGTH)],
            "weights": [
                [number(a), number(b)]
                for a, b in ((0.5, 0.5), (0.9, 0.1), (0.2, 0.8), (1, 0), (2, -1), (1, 2), (0.1, 0.1))
            ],
            "variables": steps,
            # An algebra is the set of the experiments that it knows. The last in a list is the one before the first.
            "algebras": [[{0}, {0, 1}, set()], [set(), set(), set()], [{0}, {1}, {1}], [{0, 1}, {0, 1}, set()]],
            **dict.fromkeys(("proxies", "bounds"), lists),
        }
        self._known = {}

    def stock(self, sort):
        return self._stock.get(sort, POINTS)

    def mean(self, value, known=()):
        for axis in {0, 1}.difference(known):
            value = np.sum(value * self.weights[axis], axis=axis, keepdims=True) if value.shape[axis] > 1 else value
        return value

    def has(self, name, args):
        """Whether the notion holds of these values: by its definition at all that are in stock, where it has one."""
        key = (
            name,
            *(arg.tobytes() + bytes(str(arg.shape), "ascii") if isinstance(arg, np.ndarray) else arg for arg in args),
        )
        if key not in self._known:
            self._known[key] = self._has(name, args)
        return self._known[key]

    def _has(self, name, args):
        row = ROWS[name]
        if name in DISTRIBUTIONS:
            allowed, weighted = DISTRIBUTIONS[name]
            parameters = [arg.item() for arg in args[1:]]
            return allowed(*parameters) and self._is_distributed(args[0], *weighted(*parameters))
        if not row.means:
            return _by_construction(name, *args)
        values = dict(zip(row.of, args, strict=True))
        if not all(Formulas(self, row.of, values).holds(text) for text in row.requires):
            return False
        stocks = [self._trials(sort, row, args) for sort in row.for_all.values()]
        cases = (values | dict(zip(row.for_all, each, strict=True)) for each in product(*stocks))
        scopes = (Formulas(self, {**row.of, **row.for_all}, case) for case in cases)
        return all(all(map(each.holds, row.means)) for each in scopes if all(map(each.holds, row.where)))

    def _trials(self, sort, row, args):
        """A statement about all single points is also tried far out, and close to the points that it names."""
        if sort == "point" and len(row.for_all) == 1:
            named = [arg for arg, own in zip(args, row.of.values(), strict=True) if own == "point"]
            steps = [sign * step for sign in (1, -1) for step in (point(1, 0), point(0, 1), point(1, -1))]
            return [*POINTS, *(40 * step for step in steps), *(at + step / 100 for at in named for step in steps)]
        extra = {"point": [point(40, 0), point(0, -40), point(0.1, 0)], "rate": [number(0.05), number(-0.05)]}
        return NUMBERS[3:4] if sort == "weight" else [*self.stock(sort), *extra.get(sort, ())]

    def _is_distributed(self, variable, values, weights):
        """Whether the two have the same characteristic function, at a few frequencies."""
        waves = (np.exp(1j * t * variable) for t in (0.3, 1.0))
        wanted = (np.average(np.exp(1j * t * values), weights=weights) for t in (0.3, 1.0))
        return all(abs(self.mean(wave).item() - other) < 1e-3 for wave, other in zip(waves, wanted, strict=True))


def _by_construction(name, subject, *others):
    match name:
        case "differentiable":
            return subject.differentiable
        case "member":
            return np.allclose(others[0].projection.value(subject), subject)
        case "projection":
            return subject is others[0].projection
    return name in subject.kinds if isinstance(subject, Region) else name in ("function", "continuous", "operator")


STANDARD = {
    "normal": (0, 1),
    "exponential": (2,),
    "uniform": (-1, 2),
    "bernoulli": (0.25,),
    "binomial": (3, 0.25),
    "poisson": (0.5,),
}


@cache
def worlds(name=None):
    """Small finite ones or, for a named distribution, one whose first experiment has it."""
    if name is None:
        return World(*_COINS), World(_COINS[0], _COINS[0]), World(_SKEWED, _COINS[0])
    experiment = DISTRIBUTIONS[name][1](*STANDARD[name])
    return (World(experiment, experiment if name in ("normal", "poisson") else _COINS[0]),)


@cache
def _parsed(text):
    return ast.parse(text, mode="eval").body


_ARITHMETIC = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: operator.pow, ast.MatMult: operator.matmul,
}  # fmt: skip
_CALLS = {
    "abs": np.abs, "exp": np.exp, "log": np.log, "sqrt": np.sqrt, "dot": dot, "norm": norm, "transpose": transposed,
    "square": lambda x: dot(x, x),
    "sup_norm": lambda x: np.max(np.abs(x), axis=2, keepdims=True),
    "grad": Map.slope, "subgrad": Map.slope,
    "iterate": lambda T, k, x: reduce(lambda y, _: T.value(y), range(int(k.item())), x) * (1 if k >= 0 else math.nan),
    "inverse": lambda A: np.linalg.inv(A) if np.linalg.det(A) else 0 * A,
    "det": lambda A: np.linalg.det(A)[:, :, None, None],
    "trace": lambda A: np.trace(A, axis1=2, axis2=3)[:, :, None, None],
    "identity": lambda: MATRICES[0],
    "operator_norm": lambda A: number(np.linalg.norm(A[0, 0], 2)),
    "power": lambda A, k: np.linalg.matrix_power(A, int(k.item())) if k >= 0 else A * math.nan,
    "factorial": lambda k: number(math.factorial(int(k.item())) if k >= 0 else math.nan),
    "binom": lambda n, k: number(math.comb(int(n.item()), int(k.item())) if min(n, k) >= 0 else math.nan),
}  # fmt: skip
_OVER_THE_LIST = {"sum": np.add, "product": np.multiply, "largest": np.maximum, "smallest": np.minimum}


class Formulas:
    """The formulas of one row, at values for its variables."""

    def __init__(self, world, sorts, values, place=0):
        self._world, self._sorts, self._values, self._place = world, sorts, values, place

    def _at(self, place, **values):
        return Formulas(self._world, self._sorts, self._values | values, place)

    def holds(self, text):
        return bool(np.all(self._value(_parsed(text))))

    def term(self, text):
        return self._value(_parsed(text))

    def _compared(self, op, left, right, *, exactly=False):
        slack = 0 if exactly else (1e-6 if self._world.exact else 4e-3) * (1 + np.minimum(abs(left), abs(right)))
        gap = left - right
        outcomes = {
            ast.Eq: abs(gap) <= slack,
            ast.NotEq: abs(gap) > slack,
            ast.LtE: gap <= slack,
            ast.GtE: gap >= -slack,
        }
        return outcomes.get(type(op), gap < 0 if isinstance(op, ast.Lt) else gap > 0)

    def _value(self, node, exactly=False):
        match node:
            case ast.Constant(value):
                return number(value)
            case ast.Name(name):
                return self._values[name][self._place] if self._sorts.get(name) in LISTS else self._values[name]
            case ast.UnaryOp(op, inner):
                return -self._value(inner) if isinstance(op, ast.USub) else not np.all(self._value(inner))
            case ast.BinOp(left, op, right):
                return _ARITHMETIC[type(op)](self._value(left), self._value(right))
            case ast.BoolOp(op, parts):
                return reduce(operator.and_ if isinstance(op, ast.And) else operator.or_, map(self._value, parts))
            case ast.Compare(first, ops, others):
                sides = zip(ops, pairwise(map(self._value, (first, *others))), strict=True)
                return reduce(operator.and_, (self._compared(op, *pair, exactly=exactly) for op, pair in sides))
        return self._call(node.func.id, node.args)

    def _call(self, name, args):
        world, places = self._world, [self._at(place) for place in range(LENGTH)]
        match name, args:
            case "each", [body]:
                return all(np.all(each._value(body)) for each in places)
            case _, [body] if name in _OVER_THE_LIST:
                return reduce(_OVER_THE_LIST[name], (each._value(body) for each in places))
            case "preceding", [body]:
                return self._at(self._place - 1)._value(body)
            case "integral", [body]:
                nodes, weights = np.polynomial.legendre.leggauss(24)
                values = (self._at(self._place, t=number((t + 1) / 2))._value(body) for t in nodes)
                return sum(map(operator.mul, weights / 2, values))
            case "P", [event]:
                return world.mean(self._value(event, exactly=True).astype(float))
            case "independent", _:
                terms = [each._value(args[0]) for each in places] if len(args) == 1 else map(self._value, args)
                first, second = terms
                return all(min(first.shape[axis], second.shape[axis]) == 1 for axis in (0, 1))
        values = list(map(self._value, args))
        if self._sorts.get(name) in ("function", "operator"):
            return self._values[name].value(*values)
        match name, values:
            case "entrywise", [truth]:
                return truth
            case "finite", [value]:
                return np.isfinite(value)
            case "fixed", [value]:
                return isinstance(value, Map) or value.shape[:2] == (1, 1)
            case "determined", [value, known]:
                return value <= known if isinstance(value, set) else np.allclose(world.mean(value, known), value)
            case "E", _:
                return world.mean(*values)
        return _CALLS[name](*values) if name in _CALLS else world.has(name, values)


INSTANCES = 12
MAX_DRAWS = 400
UNSEEN = re.compile(r"(entrywise\(|each\()?(finite|fixed|function|operator)\(|sum\(1\)")
"""Premises that every value here meets: each mean is finite, no map is random, and no list is empty."""
NOT_SHOWN_NECESSARY = {
    # These follow from the other premises where a list is not empty, or only keep a quotient defined.
    "a sum of independent normal variables is normal": ["sum(v) > 0"],
    "the tails of a sub-Gaussian variable": ["c**2 * v > 0"],
    # These matter only in a list of three or more.
    "Hoeffding's lemma for a finite distribution": ["each(p >= 0)"],
    "the Azuma-Hoeffding inequality": ["each(determined(preceding(F), F))"],
    "martingale differences are orthogonal": ["each(determined(preceding(F), F))"],
}


def _worlds(law):
    named = [name for name in DISTRIBUTIONS if any(f"{name}(" in text for text in law.given)]
    return worlds(*named[:1])


def _draws(law, dropped=None):
    """Values that meet all the premises, or else all but the one that is dropped."""
    rng = random.Random(law.name)
    kept = [text for text in law.given if text != dropped]
    for _ in range(MAX_DRAWS):
        world, values = rng.choice(_worlds(law)), {}
        scope, waiting = Formulas(world, law.for_all, values), list(kept)
        for name, sort in law.for_all.items():
            due = [text for text in waiting if set(re.findall(r"\b\w\b", text)) & set(law.for_all) <= {*values, name}]
            defining = (text[5:] for text in due if text.startswith(f"{name} == "))
            for value in [*map(scope.term, defining), *rng.sample(stock := world.stock(sort), len(stock))]:
                values[name] = value
                if all(map(scope.holds, due)):
                    break
            else:
                break
            waiting = [text for text in waiting if text not in due]
        else:
            yield scope, values


@pytest.mark.parametrize("law", laws(), ids=lambda law: law.name)
def test_a_law_holds_wherever_its_premises_do(law):
    with np.errstate(all="ignore"):
        cases = [case for case, _ in zip(_draws(law), range(INSTANCES * len(law.for_all)), strict=False)]
        assert cases
        for scope, values in cases:
            assert [text for text in law.gives if not scope.holds(text)] == [], values


@pytest.mark.parametrize(
    "law",
    [law for law in laws() if ": " not in law.name and not law.gives[0].startswith("finite(")],
    ids=lambda law: law.name,
)
def test_a_law_fails_without_any_one_of_its_premises(law):
    premises = [text for text in law.given if not UNSEEN.match(text)]
    with np.errstate(all="ignore"):
        idle = [text for text in premises if all(all(map(scope.holds, law.gives)) for scope, _ in _draws(law, text))]
    assert idle == NOT_SHOWN_NECESSARY.get(law.name, [])


@pytest.mark.parametrize("row", [row for row in ROWS.values() if row.density or row.mass], ids=lambda row: row.name)
def test_a_density_is_that_of_its_distribution(row):
    (world,) = worlds(row.name)
    parameters = dict(zip(list(row.of)[1:], map(number, STANDARD[row.name]), strict=True))
    values, weights = DISTRIBUTIONS[row.name][1](*STANDARD[row.name])
    scopes = [Formulas(world, row.of, {**parameters, "x": number(x), "pi": number(np.pi)}) for x in values]
    stated = np.array([scope.term(row.density or row.mass).item() for scope in scopes])
    assert np.allclose(stated * (values[1] - values[0]), weights / weights.sum(), rtol=1e-3)
    for end, reached in ((row.least, values[0]), (row.greatest, values[-1])):
        assert scopes[0].term(end).item() == pytest.approx(reached, abs=0.02) if end else abs(reached) > 10
