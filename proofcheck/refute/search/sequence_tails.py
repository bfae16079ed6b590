"""Guessing how the sequences of a model go on for ever. Nothing here is trusted: each guess is checked."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Literal, TypeAlias, TypeVar

from proofcheck.refute.definitions import define, peel, shift_of
from proofcheck.refute.exact.errors import Rejected
from proofcheck.refute.exact.model import Model
from proofcheck.refute.problem import Problem, mentions, parts
from proofcheck.terms import (
    INF,
    ONE,
    TWO,
    ZERO,
    Call,
    Div,
    Expect,
    Formula,
    IndependentFamily,
    Neg,
    Node,
    Num,
    Rel,
    Relation,
    Sort,
    Sym,
    Term,
    add,
    call,
    map_children,
    mul,
    square,
    sub,
)

Tail: TypeAlias = Literal["held", "copied"] | tuple[Sym, Term]
_SIGNS: tuple[Relation, ...] = (">", ">=")
Result = TypeVar("Result")
Check: TypeAlias = Callable[[Problem, Model], Result]


def with_tails(problem: Problem, prefix: Model, check: Check[Result], attempts: int) -> Result:
    """The result of `check` on the first way to continue `prefix` that it does not reject."""
    entries = [key for key in prefix.values if isinstance(key, Sym) and key.args]
    ruled = {key.name for key in entries if any(arg.free for arg in key.args)}.union(prefix.held, prefix.copied)
    listed = {key.name for key in entries}
    options = {
        name: [tail for tail in _options(problem, entry) if name in listed or not isinstance(tail, str)]
        for name, entry in problem.families.items()
        if name not in ruled and _steps(problem, name)
    }
    queue = [tuple(0 for _ in options)]
    for tried, picks in enumerate(queue, start=1):
        tails = {name: choices[pick] for (name, choices), pick in zip(options.items(), picks, strict=True)}
        try:
            return _with_invariant(problem, _continued(prefix, tails), check)
        except Rejected as rejection:
            blamed = set(mentions(rejection.formula))
            for _ in problem.definitions:
                blamed.update(*[mentions(found.body) for name, found in problem.definitions.items() if name in blamed])
            for i, (name, choices) in enumerate(options.items()):
                following = (*picks[:i], picks[i] + 1, *picks[i + 1 :])
                if name in blamed and following[i] < len(choices) and following not in queue:
                    queue.append(following)
            # Strict givens tend to need every sequence to keep moving, which changing one at a time is slow to reach.
            halving = tuple(
                choices.index(_halving(problem, problem.families[name])) for name, choices in options.items()
            )
            if tried == 2 and halving not in queue:
                queue.insert(tried, halving)
            if tried in (attempts, len(queue)) or (rejection.reason == Rejected.GOAL_HOLDS and not _sums(problem)):
                raise
    raise Rejected("no way to continue the sequences was found", problem.goal)


def _with_invariant(problem: Problem, model: Model, check: Check[Result]) -> Result:
    """A recurrence such as x / (1 + x) may stay defined only because it keeps its sign, which is then shown too."""
    try:
        return check(problem, model)
    except Rejected as rejection:
        unsettled = rejection.formula if rejection.reason == Rejected.UNSETTLED else None
        for definition in (found for found in problem.definitions.values() if found.given is unsettled):
            for op in _SIGNS:
                invariant: Formula = Rel(op, definition.rule[0], ZERO)
                for quantifier in reversed(definition.quantifiers):
                    invariant = replace(quantifier, body=invariant)
                with suppress(Rejected):
                    return check(replace(problem, givens=(*problem.givens, invariant)), model)
        raise


def generic_entry(entry: Sym, sort: Sort = Sort.INTEGER) -> Sym:
    """The entry at distinct variables, which is the key of a rule."""
    return replace(entry, args=tuple(Sym(f"k_{{{slot + 1}}}", sort=sort) for slot in range(len(entry.args))))


def _sums(problem: Problem) -> bool:
    """Whether the goal reads a tail."""
    return INF in parts(problem.goal)


def _steps(problem: Problem, name: str) -> list[int]:
    """The slots of a family that have no last index."""
    return [i for i, slot in enumerate(problem.domains.get(name, ())) if slot is not None and slot[1] is INF]


def _continued(prefix: Model, tails: dict[str, Tail]) -> Model:
    return replace(
        prefix,
        values={**prefix.values, **dict(tail for tail in tails.values() if isinstance(tail, tuple))},
        held=(*prefix.held, *(name for name, tail in tails.items() if tail == "held")),
        copied=(*prefix.copied, *(name for name, tail in tails.items() if tail == "copied")),
    )


def _previous(problem: Problem, entry: Sym) -> Sym:
    generic, slot = generic_entry(entry), _steps(problem, entry.name)[0]
    return replace(generic, args=tuple(sub(k, ONE) if i == slot else k for i, k in enumerate(generic.args)))


def _halving(problem: Problem, entry: Sym) -> Tail:
    return generic_entry(entry), Div(_previous(problem, entry), TWO)


def _options(problem: Problem, entry: Sym) -> list[Tail]:
    generic, slot = generic_entry(entry), _steps(problem, entry.name)[0]
    previous = _previous(problem, entry)
    taken = {definition.given for definition in problem.definitions.values()}
    solved = [found for given in problem.givens if given not in taken for found in _solved_for(entry.name, slot, given)]
    independent = any(
        isinstance(node, IndependentFamily) and node.upper is INF and entry.name in mentions(node.body)
        for node in problem.nodes(IndependentFamily)
    )
    zero: Tail = (generic, ZERO)
    options: list[Tail] = ["copied"] if independent else []
    steady: list[Tail] = [zero, "held"] if _sums(problem) else ["held", zero]
    options += [
        *(rule for equation, rule in solved if equation),
        *steady,
        *(rule for equation, rule in solved if not equation),
        _halving(problem, entry),
        *((generic, body) for body in (ONE, add(previous, ONE), sub(previous, ONE))),
    ]
    return list(dict.fromkeys(options))


@lru_cache(maxsize=1024)
def _solved_for(name: str, slot: int, given: Formula) -> list[tuple[bool, tuple[Sym, Term]]]:
    """Rules that make the two sides of a given equal, each with whether the given is an equation."""
    relation = peel(given)[1]
    entries = [part for part in parts(relation) if isinstance(part, Sym) and part.name == name and part.args]
    shifted = [(shift[1], entry) for entry in entries if (shift := shift_of(entry.args[slot]))]
    if not (isinstance(relation, Rel) and shifted):
        return []
    latest = max(shifted, key=lambda pair: pair[0])[1]
    bodies = _solutions(relation, latest)
    return [(relation.op == "=", found.rule) for body in bodies for found in define(given, latest, body)]


def _solutions(relation: Rel, entry: Sym) -> Iterator[Term]:
    """The entry's value if the relation is an equation: a quadratic, or linear in its absolute value."""
    bare = [entry in parts(_replaced(side, square(entry), ZERO)) for side in (relation.lhs, relation.rhs)]
    if square(entry) in parts(relation) and any(bare):
        below, c, above = (_replaced(sub(relation.lhs, relation.rhs), entry, x) for x in (Neg(ONE), ZERO, ONE))
        twice_a, b = sub(add(above, below), mul(TWO, c)), Div(sub(above, below), TWO)
        yield Div(sub(call("sqrt", sub(square(b), mul(TWO, twice_a, c))), b), twice_a)
        return
    for wrapper in (square(entry), call("abs", entry), entry):
        sides = [[_replaced(side, wrapper, value) for side in (relation.lhs, relation.rhs)] for value in (ZERO, ONE)]
        (lhs, rhs), (lhs_at_one, rhs_at_one) = sides
        if sides[0] == sides[1] or entry in parts(lhs) or entry in parts(rhs):
            continue
        if (lhs, lhs_at_one) == (ZERO, ONE) and rhs is rhs_at_one:
            value = rhs
        elif (rhs, rhs_at_one) == (ZERO, ONE) and lhs is lhs_at_one:
            value = lhs
        else:
            value = Div(Neg(sub(lhs, rhs)), sub(sub(lhs_at_one, rhs_at_one), sub(lhs, rhs)))
        value = call("sqrt", value) if not isinstance(wrapper, Sym | Call) else value
        yield value
        if relation.op in ("<", ">"):
            yield Div(value, Num(Fraction(2)))
            yield add(value, ONE)
        return


def _replaced(term: Term, old: Term, new: Term) -> Term:
    def change(node: Node) -> Node:
        changed = new if node is old else map_children(node, change)
        return changed.body if isinstance(changed, Expect) and not changed.body.varies else changed

    return new if term is old else map_children(Neg(term), change).arg
