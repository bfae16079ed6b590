"""Sampling the variants of a goal, also where its claim speaks of notions, matrices or every entry of a vector."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar, cast

from proofcheck.judging.advice.free_values import among_numbers, has_no_numbers
from proofcheck.prove.engine.relevance import idle_equations
from proofcheck.prove.search import proves
from proofcheck.refute import models
from proofcheck.refute.confirm import of_instance
from proofcheck.refute.counterexample import Counterexample
from proofcheck.refute.definitions import peel
from proofcheck.refute.problem import limits
from proofcheck.refute.search.schedule import Effort, search
from proofcheck.refute.search.screen import Screen
from proofcheck.terms import (
    NEG_INF,
    ONE,
    Claim,
    Column,
    Derivative,
    Expect,
    Forall,
    Formula,
    Implies,
    IsInteger,
    Node,
    Notion,
    Rel,
    Sort,
    Sym,
    map_children,
    substitute,
    symbol_names,
    unfold,
    walk,
    within,
)
from proofcheck.terms.derivatives import differentiate
from proofcheck.terms.traverse import REMEMBERED
from proofcheck.terms.vectors import ShapeError, origin_of

N = TypeVar("N", bound=Node)
F = TypeVar("F", bound=Formula)
T = TypeVar("T")

KEPT_SIEVES = 1_000
"""Enough for the undecided steps of a long chapter. Their points are not kept."""
FEW_GOALS = 8
_KEPT: dict[Hashable, "Sieve"] = {}


class Sighting(NamedTuple):
    """What the points show of the claim's own goal. The fields are those of `Screen`."""

    has_points: bool
    sees_failure: bool
    mean_gap: float


@dataclass(frozen=True)
class Sieve:
    """Its floats only nominate: a variant that passes has yet to be proved, and a failure to be confirmed."""

    claim: Claim
    is_whole: bool
    """Whether the points meet every given of the claim that was asked for."""
    _instance: models.Instance
    _answers: dict[tuple[Hashable, ...], Any] = field(default_factory=dict)
    """By the questions up to the one answered. Copies share them, so a recheck need not draw the points again."""
    _asked: list[Hashable] = field(default_factory=list, init=False)
    _skipped: list[Callable[["Sieve"], object]] = field(default_factory=list, init=False)

    @cached_property
    def _points(self) -> Screen:
        claim = self._instance.claim
        idle = idle_equations(claim.goal, claim.givens)
        claim = replace(
            claim, givens=tuple(given for given in claim.givens if given not in idle and not _is_vast(given))
        )
        with suppress(ShapeError):
            claim = replace(claim, goal=self._narrowed(self.claim.goal)) if _has_derivative(self.claim.goal) else claim
        return Screen(claim, typical=True)

    @property
    def screen(self) -> Sighting:
        if () not in self._answers:
            self._answers[()] = Sighting(self._points.has_points, self._points.sees_failure, self._points.mean_gap)
        return cast(Sighting, self._answers[()])

    def _answer(self, question: Hashable, work: Callable[["Sieve"], T]) -> T:
        """Each question leaves cells on the tape, so the remembered ones are worked out again before a new one is."""
        self._asked.append(question)
        self._skipped.append(work)
        if (key := tuple(self._asked)) not in self._answers:
            self._answers[key] = [each(self) for each in self._skipped][-1]
            self._skipped.clear()
        return cast(T, self._answers[key])

    def _narrowed(self, goal: Formula) -> Formula:
        return self._instance.narrowed(_differentiated(goal))

    def plausible(self, goals: Sequence[F]) -> Mapping[F, float]:
        """The goals that hold at every point, each with its mean relative slack. Too many are not worth keeping."""
        return self._answer(tuple(goals) if len(goals) <= FEW_GOALS else object(), lambda own: own._slack(goals))

    def plausible_among(self, source: Callable[..., Sequence[F]], *arguments: Hashable) -> Mapping[F, float]:
        """As `plausible`, for the goals that `source` makes from the arguments and from nothing else."""
        return self._answer((source, *arguments), lambda own: own._slack(source(*arguments)))

    def _slack(self, goals: Sequence[F]) -> dict[F, float]:
        narrowed = {}
        for goal in goals if self.screen.has_points else ():
            with suppress(ShapeError):
                narrowed[goal] = self._narrowed(goal)
        slack = self._points.plausible(list(narrowed.values())) if narrowed else {}
        return {goal: slack[own] for goal, own in narrowed.items() if own in slack}

    def overshoot(self, goal: Formula) -> float:
        return self._answer(goal, lambda own: own._points.overshoot(own._narrowed(goal)))

    def counterexample(self) -> Counterexample | None:
        return self._answer(Counterexample, Sieve._searched)

    def _searched(self) -> Counterexample | None:
        for effort in Effort if self.screen.sees_failure else ():
            if found := search(self._instance.claim, effort=effort, proves=proves).counterexample:
                return of_instance(self._instance, found)
        return None


def sieve_for(*claims: Claim, narrowing: bool = True) -> Sieve:
    """For the first claim at whose givens points are found. Failing that, some givens are left out."""
    key = narrowing, *(claim.identity for claim in claims)
    kept = _KEPT.pop(key, None)
    sieve = replace(kept) if kept else _first_with_points(claims, narrowing=narrowing)
    _KEPT[key] = replace(sieve)
    if len(_KEPT) > KEPT_SIEVES:
        del _KEPT[next(iter(_KEPT))]
    return sieve


def _first_with_points(claims: Sequence[Claim], *, narrowing: bool) -> Sieve:
    entries = list({claim.givens: at_one_entry(claim) for claim in claims}.values())
    for sieve in _attempts(entries) if narrowing else _faithful(entries[0], is_whole=True):
        if sieve.screen.has_points:
            return sieve
    return Sieve(entries[0], False, models.Instance(entries[0]))


def barely(claim: Claim) -> Sieve:
    """With only the bounds on the goal's own symbols."""
    return _plain(_with_own_givens(at_one_entry(claim)), is_whole=False)


def _attempts(claims: list[Claim]) -> Iterator[Sieve]:
    close = list({each.givens: each for each in map(_with_close_givens, claims)}.values())
    close = [each for each in close if all(each.givens != claim.givens for claim in claims)]
    for group in (claims, close):
        yield from (sieve for claim in group for sieve in _faithful(claim, is_whole=group is claims))
    yield from (_plain(claim, is_whole=False) for claim in close or claims if any(map(has_no_numbers, claim.givens)))
    yield barely(claims[-1])


def _faithful(claim: Claim, *, is_whole: bool) -> Iterator[Sieve]:
    """In the first family of models in which the goal fails, or else in one that has points."""
    unfolded = replace(claim, goal=unfold(claim.goal), givens=tuple(map(unfold, claim.givens)), for_some=())
    found = list(models.instances(_sized(unfolded), literally=True)) if models.needs_a_model(unfolded) else []
    is_whole, holding = is_whole and not claim.for_some, []
    # Of matrices the largest come last, and only they tell a product from its reverse.
    for instance in found[::-1] if claim.sizes else found:
        holding.append(sieve := Sieve(claim, is_whole, instance))
        yield from [sieve] if sieve.screen.sees_failure else []
    yield from holding
    if not found and not any(map(has_no_numbers, claim.givens)):
        yield _plain(claim, is_whole=is_whole)


def _plain(claim: Claim, *, is_whole: bool) -> Sieve:
    plain, narrowed = among_numbers(replace(claim, for_some=()))
    return Sieve(claim, is_whole, models.Instance(plain, narrowed=narrowed))


def _sized(claim: Claim) -> Claim:
    """A column takes the size that is tried. If the size of another matrix is not declared, all are 1 by 1."""
    matrices = [node for node in walk(claim.goal, *claim.givens) if isinstance(node, Sym) and node.sort is Sort.MATRIX]
    unsized = [matrix for matrix in matrices if matrix.name not in claim.sizes]
    rows = next((rows for rows, _ in claim.sizes.values()), ONE)
    if all(isinstance(matrix, Column) for matrix in unsized):
        return replace(claim, sizes={**{matrix.name: (rows, ONE) for matrix in unsized}, **claim.sizes})
    return replace(claim, sizes={matrix.name: (ONE, ONE) for matrix in matrices})


def _is_vast(given: Formula) -> bool:
    """A line about all values of several letters is sampled on a grid, at great cost. Confirming still meets it."""
    everywhere = sum(isinstance(node, Forall) and node.lower is NEG_INF for node in walk(given))
    return everywhere > 1 and _subject(given) is None


def _names(*nodes: Node) -> frozenset[str]:
    return frozenset(map(origin_of, symbol_names(*nodes)))


def _with_close_givens(claim: Claim) -> Claim:
    """The definitions and notions that the goal's symbols lead to, and what is said of those symbols alone."""
    names = _names(claim.goal)
    while (wider := names | _names(*(given for given in claim.givens if _subject(given) in names))) != names:
        names = wider
    return _about(claim, names, claim.givens)


def _with_own_givens(claim: Claim) -> Claim:
    """The bounds on the goal's own symbols, and what is said to be an integer."""
    bounds = (
        given
        for given in claim.givens
        if isinstance(bound := peel(given)[1], Rel) and bound.op != "="
        if any(isinstance(side, Sym) for side in bound.children)
        if not any(isinstance(node, Expect) for node in walk(unfold(bound)))
    )
    integers = (given for given in claim.givens if isinstance(peel(given)[1], IsInteger))
    return _about(claim, _names(claim.goal), (*bounds, *integers))


def _about(claim: Claim, names: frozenset[str], givens: Iterable[Formula]) -> Claim:
    domains = {name: slots for name, slots in claim.domains.items() if origin_of(name) in names}
    names |= _names(*limits(domains.values()))
    kept = tuple(given for given in givens if _names(given) <= names)
    for_some = tuple(each for each in claim.for_some if each.name in names)
    return replace(claim, givens=kept, domains=domains, lemmas=(), for_some=for_some)


def _subject(given: Formula) -> str | None:
    match peel(given)[1]:
        case Rel("=", Sym(name), _) | Implies(_, Rel("=", Sym(name), _)) | Notion(_, (Sym(name), *_)):
            return origin_of(name)
    return None


def at_one_entry(claim: Claim) -> Claim:
    """A relation between vectors, as one between their entries at a free index."""
    while isinstance(goal := claim.goal, Forall):
        claim = replace(claim, goal=goal.body, givens=(*claim.givens, *within(goal.index, goal.lower, goal.upper)))
    return claim


def _differentiated(node: N) -> N:
    """Sampling takes a derivative as a difference, which is too coarse to tell an identity."""
    if not _has_derivative(node):
        return node
    node = map_children(node, _differentiated)
    if isinstance(node, Derivative):
        return cast(N, substitute(differentiate(node.body, node.index), {node.index: node.at}))
    return node


@lru_cache(maxsize=REMEMBERED)
def _has_derivative(node: Node) -> bool:
    return isinstance(node, Derivative) or any(map(_has_derivative, node.children))
