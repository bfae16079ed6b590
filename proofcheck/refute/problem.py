"""A claim, arranged for refuting: its givens taken apart and sorted by whether they bear on the goal."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from typing import TypeAlias

from proofcheck.refute.definitions import Definition, definitions_among, peel, shift_of
from proofcheck.terms import (
    FALSE,
    INF,
    And,
    Claim,
    Derivative,
    Domains,
    Forall,
    Formula,
    ForVectors,
    Implies,
    IndependentFamily,
    Node,
    Notion,
    Num,
    Opaque,
    Or,
    Rel,
    Size,
    Sort,
    Sym,
    Tends,
    Term,
    conjuncts,
    fresh,
    provided,
    substitute,
    walk,
    within,
)

Scalar: TypeAlias = Sym | Size
Slots: TypeAlias = tuple[tuple[Term, Term] | None, ...]


@dataclass(frozen=True)
class Problem:
    """A model that meets the givens and breaks the goal does the same for the claim that the problem came from."""

    goal: Formula
    givens: tuple[Formula, ...]
    domains: Domains
    for_some: tuple[Sym, ...] = ()
    apart: tuple["Problem", ...] = ()
    """Groups of givens that share no symbol with the goal or with each other. Their goal is false."""

    @cached_property
    def roots(self) -> tuple[Node, ...]:
        return (self.goal, *self.givens, *limits(self.domains.values()))

    @cached_property
    def scalars(self) -> list[Scalar]:
        """The free variables and sizes, in order of appearance."""
        return list(dict.fromkeys(leaf for root in self.roots for leaf in _leaves(root) if not _is_entry(leaf)))

    @cached_property
    def families(self) -> dict[str, Sym]:
        """An entry of each family."""
        return {leaf.name: leaf for root in self.roots for leaf in _leaves(root) if isinstance(leaf, Sym) and leaf.args}

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        return definitions_among(self.givens, self.for_some)

    @cached_property
    def leads(self) -> dict[str, int]:
        """How far a sequence runs ahead of another that it constrains, as f does of g in f_{k+1} <= f_k - g_k."""
        found: dict[str, int] = {}
        definitions = {definition.given for definition in self.definitions.values()}
        for given in (given for given in self.givens if isinstance(given, Forall) and given not in definitions):
            steps = {quantifier.index for quantifier in peel(given)[0] if quantifier.upper is INF}
            latest: dict[str, int] = {}
            for entry in (leaf for leaf in _leaves(given) if isinstance(leaf, Sym)) if steps else ():
                for _, offset in (shift for shift in map(shift_of, entry.args) if shift and shift[0] in steps):
                    latest[entry.name] = max(offset, latest.get(entry.name, offset))
            for name, offset in latest.items():
                found[name] = max(found.get(name, 0), offset - min(latest.values()))
        return found

    @cached_property
    def own_givens(self) -> list[Formula]:
        """The givens about the "for some" constants alone."""
        names = {c.name for c in self.for_some}
        return [given for given in self.givens if mentions(given) and mentions(given) <= names]

    @cached_property
    def interpreted(self) -> bool:
        """Whether every part has a meaning that a model can give it."""
        return all(map(_interpreted, self.roots)) and not any(map(self._hides_dependence, self.nodes(Derivative)))

    def nodes(self, kind: type[Node]) -> list[Node]:
        return [node for root in self.roots for node in parts(root) if isinstance(node, kind)]

    def _hides_dependence(self, derivative: Node) -> bool:
        """Whether a symbol that is held constant is tied to the variable by equations among the givens."""
        if not isinstance(derivative, Derivative):
            return False
        variable, held = mentions(derivative.at), mentions(derivative.body) - {derivative.index.name}
        equations = [mentions(given) for given in self.givens if isinstance(given, Rel) and given.op == "="]
        for _ in equations:
            variable = variable.union(*(names for names in equations if names & variable))
        return not held.isdisjoint(variable - mentions(derivative.at))


def prepare(claim: Claim) -> Problem:
    goal, givens = claim.goal, list(claim.givens)
    taken: list[Node] = [goal, *givens, *limits(claim.domains.values())]
    goal = _opened(goal, taken)
    while isinstance(goal, Implies):
        givens.append(goal.premise)
        goal = goal.conclusion
    loose = list(dict.fromkeys(part for given in givens for part in split(given)))
    loose += _long_enough(goal, loose)
    stated = set(loose)
    loose = list(dict.fromkeys(part for given in loose for part in split(_detached(given, stated))))

    def group(seed: Formula) -> Problem:
        known, chosen = _linked(seed, claim.domains), set()
        while found := [given for given in loose if given not in chosen and known & _linked(given, claim.domains)]:
            chosen.update(found)
            known = known.union(*(_linked(given, claim.domains) for given in found))
        members = tuple(given for given in loose if given in chosen)
        loose[:] = [given for given in loose if given not in chosen]
        domains = {name: slots for name, slots in claim.domains.items() if name in known}
        return Problem(seed, members, domains, tuple(c for c in claim.for_some if c.name in known))

    main, apart = group(goal), []
    while loose:
        other = group(loose.pop(0))
        apart.append(replace(other, goal=FALSE, givens=(other.goal, *other.givens)))
    return replace(main, apart=tuple(apart))


def _long_enough(goal: Formula, givens: list[Formula]) -> list[Formula]:
    """Whoever lists `w_1, ..., w_n` and then speaks of `w_2` takes n to be at least 2."""
    named = [leaf for leaf in _leaves(goal) if isinstance(leaf, Sym) and Num in map(type, leaf.args)]
    binders = (node for given in givens if named for node in parts(given))
    return [
        Rel(">=", listed.upper, position)
        for listed in binders
        if isinstance(listed, Forall | IndependentFamily) and isinstance(listed.upper, Sym | Size)
        if listed.upper.free <= frozenset().union(*(given.free for given in givens))
        for member, entry in product(_leaves(listed.body), named)
        if isinstance(member, Sym) and member.name == entry.name
        for slot, position in zip(member.args, entry.args, strict=False)
        if slot is listed.index and isinstance(position, Num)
    ]


def _detached(given: Formula, stated: set[Formula]) -> Formula:
    """Without a premise that is itself given, since an equation can be solved only where it stands alone."""
    return given.conclusion if isinstance(given, Implies) and stated.issuperset(split(given.premise)) else given


def split(given: Formula) -> list[Formula]:
    """Formulas that say together what the given says, none of them a conjunction under its quantifiers."""
    if isinstance(given, Forall):
        return [Forall(given.index, given.lower, given.upper, part) for part in split(given.body)]
    return [piece for part in conjuncts(given) for piece in split(part)] if isinstance(given, And) else [given]


def limits(domains: Iterable[Slots]) -> list[Term]:
    return [end for slots in domains for slot in slots if slot is not None for end in slot]


@lru_cache(maxsize=4096)
def parts(root: Node) -> tuple[Node, ...]:
    return tuple(walk(root))


@lru_cache(maxsize=4096)
def mentions(root: Node) -> frozenset[str]:
    """The names of the free variables, families and sizes."""
    return frozenset(map(label, _leaves(root)))


def label(leaf: Scalar) -> str:
    return f"|{leaf.name}|" if isinstance(leaf, Size) else leaf.name


@lru_cache(maxsize=4096)
def _leaves(root: Node) -> tuple[Scalar, ...]:
    symbols = (node for node in parts(root) if isinstance(node, Sym | Size))
    return tuple(leaf for leaf in symbols if isinstance(leaf, Size) or leaf.args or leaf in root.free)


def _is_entry(leaf: Scalar) -> bool:
    return isinstance(leaf, Sym) and bool(leaf.args)


@lru_cache(maxsize=4096)
def _interpreted(root: Node) -> bool:
    return not any(
        isinstance(n, Opaque | Notion | ForVectors | Tends) or (isinstance(n, Sym) and n.sort is Sort.MATRIX)
        for n in parts(root)
    )


def _linked(formula: Formula, domains: Domains) -> frozenset[str]:
    own = mentions(formula)
    return own.union(*map(mentions, limits(domains[name] for name in own if name in domains)))


def _opened(goal: Formula, taken: list[Node]) -> Formula:
    """The goal with a new free variable for each index that it asserts something of: one bad index breaks it."""
    match goal:
        case Forall(index, lower, upper, body):
            chosen = fresh(index, *taken)
            taken.append(chosen)
            return provided(within(chosen, lower, upper), _opened(substitute(body, {index: chosen}), taken))
        case Implies(premise, conclusion):
            return Implies(premise, _opened(conclusion, taken))
        case And(members) | Or(members):
            return type(goal)(tuple(_opened(member, taken) for member in members))
    return goal
