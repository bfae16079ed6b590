"""A claim about notions or matrices, narrowed to a claim about numbers. What breaks the latter breaks the former."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import count, islice, product
from typing import TypeVar, cast

from proofcheck.library import Member, members
from proofcheck.library.language import MAPS, POINTS, Scope, space_of
from proofcheck.library.rows import notion
from proofcheck.refute.definitions import peel
from proofcheck.terms import (
    ALL,
    FALSE,
    INF,
    NEG_INF,
    NEGATED,
    ONE,
    ZERO,
    And,
    Claim,
    Column,
    Forall,
    Formula,
    ForVectors,
    Implies,
    Node,
    Not,
    Notion,
    Num,
    Opaque,
    Or,
    Rel,
    Sort,
    Sym,
    Tends,
    Term,
    add,
    all_of,
    conjuncts,
    fresh,
    map_children,
    num,
    provided,
    substitute,
    symbol_names,
    unfold,
    walk,
    within,
)
from proofcheck.terms.coordinates import MAX_ORDER, Coordinates, Grid, definiteness, written_out
from proofcheck.terms.gradients import gradient, hessian
from proofcheck.terms.latex import to_latex
from proofcheck.terms.vectors import ShapeError, Space, entry, has_matrix_value, is_closed, is_derived, put_vector

N = TypeVar("N", bound=Node)

MAX_CHOICES = 4
"""Of families for the functions of one claim."""
ORDERS = (1, 2)
"""The sizes that are tried for matrices."""

_POINT = Sym("x")


@dataclass(frozen=True)
class Instance:
    claim: Claim
    functions: Mapping[str, Term] = field(default_factory=dict)
    """The formula of each function, by how its value at x is written, and of each set."""
    matrices: Mapping[str, Grid] = field(default_factory=dict)
    narrowed: Callable[[Formula], Formula] = unfold
    """What another goal in the same symbols comes to."""


def needs_a_model(claim: Claim) -> bool:
    nodes = walk(claim.goal, *claim.givens)
    return any(
        isinstance(node, Notion | ForVectors | Tends)
        or _is_existential(node)
        or (isinstance(node, Sym) and node.sort is Sort.MATRIX)
        for node in nodes
    )


def _is_existential(node: Node) -> bool:
    return isinstance(node, Not) and isinstance(node.arg, Forall) and isinstance(node.arg.body, Not)


def instances(claim: Claim, *, literally: bool = False) -> Iterator[Instance]:
    """The simplest first. Unless it is taken `literally`, there are none if a symbol might mean more than is said."""
    for part in _ways_to_fail(claim):
        yield from _instances(part, literally)


def _ways_to_fail(claim: Claim) -> Iterator[Claim]:
    """A value fails to exist if all values fail, and a sequence misses its limit if it stays at something else."""
    match claim.goal:
        case And(parts) if any(map(_is_existential, walk(claim.goal))):
            yield from (found for part in parts for found in _ways_to_fail(replace(claim, goal=part)))
        case Forall(index, lower, upper, body) if any(map(_is_existential, walk(body))):
            point = fresh(index, claim.goal, *claim.givens)
            yield from _ways_to_fail(
                replace(claim, goal=provided(within(point, lower, upper), substitute(body, {index: point})))
            )
        case Implies(premise, conclusion) if any(map(_is_existential, walk(conclusion))) and not premise.varies:
            yield from _ways_to_fail(replace(claim, goal=conclusion, givens=(*claim.givens, premise)))
        case Not(Forall(body=Not(inner)) as everywhere):
            yield replace(claim, goal=FALSE, givens=(*claim.givens, replace(everywhere, body=_denied(inner))))
        case Tends("limit", index, target, value, body) if (
            target is INF and index.sort is Sort.INTEGER and value not in (INF, NEG_INF)
        ):
            first = substitute(body, {index: ONE})
            constant = Forall(index, ONE, INF, Rel("=", substitute(body, {index: add(index, ONE)}), body))
            yield replace(claim, goal=Rel("=", first, value), givens=(*claim.givens, constant))
        case _:
            yield claim


def _denied(formula: Formula) -> Formula:
    *conditions, last = conjuncts(formula) or [formula]
    return provided(conditions, replace(last, op=NEGATED[last.op]) if isinstance(last, Rel) else Not(last))


def _instances(claim: Claim, literally: bool) -> Iterator[Instance]:
    try:
        claim, put_in = with_definitions_put_in(_opened(claim))
        claim = _relevant(claim)
        maps = _maps(claim)
    except ShapeError:
        return
    families = [[each for each in members() if _may_be(each, name, claim, maps[name][1])] for name in maps]
    for chosen in islice(product(*families), MAX_CHOICES):
        for order in ORDERS if claim.sizes and not maps else (1,):
            with suppress(ShapeError):
                narrowing = _Narrowing(claim, maps, dict(zip(maps, chosen, strict=True)), order)
                if not literally:
                    narrowing.require_plain_symbols()
                yield replace(narrowing.instance(), narrowed=partial(narrowing.other_goal, put_in))


def _may_be(member: Member, name: str, claim: Claim, sort: str) -> bool:
    stated = (node for given in claim.givens for node in conjuncts(given) if isinstance(node, Notion))
    own = (notion(each.phrase).name for each in stated if _owner(each) == name)
    return member.sort == sort and all(row in member.meets for row in own)


def _owner(stated: Notion) -> str | None:
    """The function or operator that a notion describes."""
    pairs = zip(notion(stated.phrase).of.values(), stated.args, strict=True)
    return next((arg.name for sort, arg in pairs if sort in MAPS and isinstance(arg, Sym)), None)


def _opened(claim: Claim) -> Claim:
    """A notion that is claimed gives way to its definition, at points that a counterexample may choose."""
    goal = claim.goal
    if not isinstance(goal, Notion) or goal.columns or not (row := notion(goal.phrase)).means:
        return claim
    space, taken = space_of(goal), symbol_names(goal, *claim.givens)
    values, domains = dict(zip(row.of, goal.args, strict=True)), dict(claim.domains)
    for name, sort in row.for_all.items():
        slots = space.axes if sort in POINTS else ()
        own = next(own for primes in count() if (own := name + "'" * primes) not in taken)
        values[name] = Sym(own, (ALL,) * len(slots), subscripts=len(slots))
        domains |= {own: slots} if slots else {}
    scope = Scope({**row.of, **row.for_all}, values, space)
    meaning = provided(map(scope.formula, row.where), all_of(map(scope.formula, row.means)))
    return replace(claim, goal=meaning, domains=domains)


def _relevant(claim: Claim) -> Claim:
    """With only the sizes of matrices that it mentions. A constant that may not be chosen leaves no instance."""
    if claim.for_some:
        raise ShapeError("a constant may depend on the function")
    names = symbol_names(claim.goal, *claim.givens)
    return replace(claim, lemmas=(), sizes={name: size for name, size in claim.sizes.items() if name in names})


def with_definitions_put_in(claim: Claim) -> tuple[Claim, Callable[[Formula], Formula]]:
    """A function of a vector that nothing but its definition describes gives way to it, here and in other goals."""
    given = next(filter(_definition_in, claim.givens), None)
    if given is None or (definition := _definition_in(given)) is None:
        return claim, lambda goal: goal
    kept = (each for each in claim.givens if each is not given and not _is_a_signature(each, definition.name))
    put = definition.put_in
    claim, others = with_definitions_put_in(replace(claim, goal=put(claim.goal), givens=tuple(map(put, kept))))
    return claim, lambda goal: others(put(goal))


def _definition_in(given: Formula) -> "_Definition | None":
    """A function that meets its definition always meets it under a condition too."""
    if isinstance(given, Implies):
        return _definition_in(given.conclusion)
    if not isinstance(given, ForVectors):
        return None
    quantifiers, equation = peel(given.body)
    indices = [quantifier.index for quantifier in quantifiers]
    match equation:
        case Rel("=", Sym(name, (*slots, point)), value) if (
            (point,) == given.points and slots == indices and name not in symbol_names(value)
        ):
            return _Definition(name, indices, given.points[0], value)
    return None


def _is_a_signature(given: Formula, name: str) -> bool:
    bare = isinstance(given, Notion) and notion(given.phrase).name in MAPS
    return bare and any(own in (name, name[1:-3]) for own in symbol_names(given))


@dataclass(frozen=True)
class _Definition:
    name: str
    indices: list[Sym]
    point: Sym
    value: Term

    def put_in(self, node: N) -> N:
        node = map_children(node, self.put_in)
        if isinstance(node, Sym) and node.name == rf"\nabla {self.name}":
            slope = put_vector(gradient(self.value, self.point), self.point, node.args[-1])
            if ALL in node.args:
                raise ShapeError("the gradient is itself a point")
            return cast(N, entry(slope, node.args[:-1]))
        if isinstance(node, Sym) and node.name == rf"\nabla^2 {self.name}" and isinstance(self.point, Column):
            return cast(N, put_vector(hessian(self.value, self.point), self.point, node.args[-1]))
        if isinstance(node, Sym) and node.name in (self.name, self.name[1:-3]):
            if node.name != self.name or node.args[-1] is ALL:
                raise ShapeError("the function is described in other ways too")
            placed = substitute(self.value, dict(zip(self.indices, node.args, strict=False)))
            if ALL in node.args and entry(placed, self.indices) is not self.value:
                raise ShapeError("its value is no plain vector")
            return cast(N, put_vector(placed, self.point, node.args[-1]))
        return node


def _maps(claim: Claim) -> dict[str, tuple[Sym, str, Space]]:
    """Each function or operator that a notion describes, with its sort and its space."""
    found = {}
    for stated in (node for node in walk(claim.goal, *claim.givens) if isinstance(node, Notion)):
        for arg, sort in zip(stated.args, notion(stated.phrase).of.values(), strict=True):
            if sort in MAPS and isinstance(arg, Sym):
                found[arg.name] = arg, sort, space_of(stated)
    return found


def _letter(name: str) -> str:
    return re.sub(r"\\(?:nabla|hat|bar|tilde|dot)\b|[_^].*|[{}' ]", "", name)


class _Narrowing:
    def __init__(
        self, claim: Claim, maps: Mapping[str, tuple[Sym, str, Space]], chosen: Mapping[str, Member], order: int
    ) -> None:
        self._claim, self._maps, self._chosen, self._order = claim, maps, chosen, order
        self._matrices: dict[str, Grid] = {}
        self._coordinates = Coordinates(self._entries)
        # The variants of a goal share most of their terms.
        self._values = cache(self._in_the_families)
        self._sets: dict[str, Sym] = {}
        self._roles = {}
        for name, (subject, sort, space) in maps.items():
            self._roles[name if sort == "function" else space.image(subject, ZERO).name] = name, "value"
            self._roles[rf"\nabla {name}" if sort == "function" else space.iterate(subject, ONE, ZERO).name] = (
                name,
                "gradient" if sort == "function" else "iterate",
            )

    def instance(self) -> Instance:
        claim = self._claim
        goal = self._formula(claim.goal, wanted=False)
        givens = [self._formula(given, wanted=True) for given in claim.givens]
        lines = [Rel("=", upper, lower) for _, _, space in self._maps.values() for lower, upper in space.axes]
        lines += [
            Rel("=", end, num(self._order)) for size in claim.sizes.values() for end in size if not isinstance(end, Num)
        ]
        described = self._maps.keys() | self._sets.keys()
        if any(isinstance(node, Sym) and (node.name in described or is_derived(node)) for node in walk(goal, *givens)):
            raise ShapeError("a function or a set is described in notation that is not interpreted")
        domains = {
            name: slots for name, slots in claim.domains.items() if name not in self._roles and name not in self._maps
        }
        for name in claim.sizes.keys() & claim.domains.keys():
            domains |= {
                cell.name: claim.domains[name]
                for row in self._matrices.get(name, ())
                for cell in row
                if isinstance(cell, Sym)
            }
        functions = {
            to_latex(replace(subject, args=(*subject.args[:-1], _POINT))): self._scope(name, x=_POINT).term(
                self._chosen[name].value
            )
            for name, (subject, _, _) in self._maps.items()
        }
        functions |= {name: Opaque(r"[#1, \infty)", (start,)) for name, start in self._sets.items()}
        facts = dict.fromkeys(part for given in (*givens, *lines) for part in conjuncts(given))
        return Instance(Claim(goal, tuple(facts), domains), functions, self._matrices)

    def other_goal(self, put_in: Callable[[Formula], Formula], goal: Formula) -> Formula:
        return self._formula(put_in(unfold(goal)), wanted=False)

    def require_plain_symbols(self) -> None:
        """`f^*` and an undescribed `x^*` are tied to f by custom, and a given about `f(x)` may be meant of every x."""
        claim, letters = self._claim, set(map(_letter, self._maps))
        described = symbol_names(
            *(given for given in claim.givens if isinstance(given, Notion) or self._roles.keys() & symbol_names(given))
        )
        for name in (
            symbol_names(claim.goal, *claim.givens) - self._roles.keys() - self._maps.keys() if self._maps else ()
        ):
            if _letter(name) in letters or (re.search(r"\*|star|ast", name) and name not in described):
                raise ShapeError(f"{name} may have a customary meaning")
        for given in claim.givens:
            relation = next((node for node in walk(given) if isinstance(node, Rel)), None)
            values = [
                node
                for node in walk(given)
                if isinstance(node, Sym) and node.name in self._roles and node.args[-1] is not ALL
            ]
            loose = [
                value
                for value in values
                if isinstance(point := value.args[-1], Sym)
                and set(point.args) <= {ALL}
                and _letter(point.name) == point.name.strip("{}")
            ]
            named = (
                relation
                and relation.op == "="
                and any(isinstance(side, Sym) and side.name not in self._roles for side in relation.children)
            )
            if loose and not named:
                raise ShapeError("the given may be meant of every point")

    def _scope(self, name: str, **values: Term) -> Scope:
        member = self._chosen[name]
        own = {letter: Sym(rf"{letter}_{{\mathrm{{of}}\,{name}}}") for letter in member.parameters}
        return Scope({}, {**values, **own})

    def _formula(self, formula: Formula, *, wanted: bool) -> Formula:
        """A formula that implies it, if it is `wanted`, and otherwise one that it implies."""
        match formula:
            case And(parts) | Or(parts):
                return type(formula)(tuple(self._formula(part, wanted=wanted) for part in parts))
            case Not(inner):
                return Not(self._formula(inner, wanted=not wanted))
            case Implies(premise, conclusion):
                return Implies(self._formula(premise, wanted=not wanted), self._formula(conclusion, wanted=wanted))
            case Forall(index, lower, upper, body) if index.sort is not Sort.MATRIX:
                return Forall(index, lower, upper, self._formula(body, wanted=wanted))
            case Notion():
                return self._notion(formula, wanted)
            case Rel("=" | "!=" as op, lhs, rhs) if has_matrix_value(lhs) or has_matrix_value(rhs):
                rows = zip(*self._coordinates.alike([self._values(lhs), self._values(rhs)]), strict=True)
                equal = all_of(Rel("=", *pair) for both in rows for pair in zip(*both, strict=True))
                return equal if op == "=" else Not(equal)
            case ForVectors() | Forall() | Tends():
                raise ShapeError("a statement for all vectors has no finite check")
        return map_children(formula, self._number)

    def _number(self, term: Term) -> Term:
        return self._coordinates.number(self._values(term))

    def _notion(self, stated: Notion, wanted: bool) -> Formula:
        row, space = notion(stated.phrase), space_of(stated)
        if row.name in ("definite", "semidefinite"):
            return definiteness(self._coordinates.grid(self._values(stated.args[0])), strict=row.name == "definite")
        if not wanted:
            raise ShapeError("the notion cannot be shown to fail")
        pairs = list(zip(row.of.items(), stated.args, strict=True))
        values = {
            name: self._coordinate(arg, space) if sort in POINTS else arg
            for (name, sort), arg in pairs
            if sort not in MAPS
        }
        for (name, sort), arg in pairs:
            if sort == "set":
                values[name] = self._start_of(arg)
        owner = _owner(stated)
        fitting = [self._chosen[owner]] if owner else [member for member in members() if row.name in member.meets]
        if not fitting or row.name not in fitting[0].meets:
            raise ShapeError("no family is known to meet the notion")
        scope = self._scope(owner, **values) if owner else Scope({}, values)
        return all_of(self._formula(scope.formula(text), wanted=True) for text in fitting[0].meets[row.name])

    def _start_of(self, subset: Term) -> Sym:
        """A set of which nothing is known but its letter is a half-line."""
        name = subset.name[1:-1] if isinstance(subset, Sym) and subset.name[0] == "{" else to_latex(subset)
        if isinstance(subset, Opaque) and list(map(to_latex, subset.args)) != [name]:
            raise ShapeError("the set is no plain name")
        return self._sets.setdefault(name, Sym(rf"c_{{\mathrm{{of}}\,{name}}}"))

    def _coordinate(self, point: Term, space: Space) -> Term:
        """The one entry of a point of the line."""
        point = self._values(point)
        if space.columns:
            ((value, *wider), *longer) = self._coordinates.grid(point)
            if wider or longer:
                raise ShapeError("the space is no line")
            return value
        if not is_closed(value := entry(point, [lower for lower, _ in space.axes])):
            raise ShapeError("the point lies in another space")
        return value

    def _in_the_families(self, term: Term) -> Term:
        """With the formula of its family for each value of a function."""
        term = map_children(term, self._values)
        if not (isinstance(term, Sym) and term.name in self._roles) or term.args[-1] is ALL:
            return term
        name, role = self._roles[term.name]
        space, text = self._maps[name][2], getattr(self._chosen[name], role)
        value = self._scope(name, x=self._coordinate(term.args[-1], space), k=term.args[0]).term(text)
        return written_out([[value]]) if term.sort is Sort.MATRIX else value

    def _entries(self, matrix: Sym) -> Grid:
        if matrix.name not in self._claim.sizes or not all(
            isinstance(end, Num | Sym) for end in self._claim.sizes[matrix.name]
        ):
            raise ShapeError("the size of a matrix is not declared")
        height, width = (
            int(end.value) if isinstance(end, Num) else self._order for end in self._claim.sizes[matrix.name]
        )
        if max(height, width) > MAX_ORDER or ALL in matrix.args:
            raise ShapeError("the matrix is too large")
        rows: Grid = [
            [
                Sym(
                    f"[{matrix.name}]_{{{i + 1}{j + 1}}}",
                    matrix.args,
                    Sort.REAL,
                    matrix.random,
                    matrix.subscripts,
                    matrix.hidden,
                )
                for j in range(width)
            ]
            for i in range(height)
        ]
        self._matrices[matrix.name] = rows
        return rows
