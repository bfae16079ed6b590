"""The only door to "refuted": a model is shown, exactly, to meet every given and to break the goal."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from proofcheck.refute import display
from proofcheck.refute.counterexample import Counterexample
from proofcheck.refute.exact.all_indices import Proves, Sweep, blaming, meet, settle
from proofcheck.refute.exact.errors import NoValue, Rejected
from proofcheck.refute.exact.evaluator import Evaluator, holds
from proofcheck.refute.exact.functions import negation
from proofcheck.refute.exact.model import Model
from proofcheck.refute.exact.tables import literal, names_in
from proofcheck.refute.exact.values import ANY_SIGN, NONNEGATIVE, POSITIVE, Signs, Value, atom
from proofcheck.refute.models import Instance
from proofcheck.refute.problem import Problem, mentions, parts
from proofcheck.terms import Formula, Rel, Sort, Sym

__all__ = ["Rejected", "admit", "confirm", "of_instance"]

# Tried in turn to show that a "for some" constant can take any value at all.
_SAMPLE_CONSTANTS = (1, 2, Fraction(1, 2), 0, -1, 10, Fraction(1, 100), 10**6)


def confirm(problem: Problem, model: Model, proves: Proves) -> Counterexample:
    """Raises `Rejected`. The groups of givens in `problem.apart` are the caller's to `admit`."""
    if not problem.interpreted:
        raise Rejected("part of the claim has no known meaning", problem.goal)
    constants = _symbolic_constants(problem)
    with blaming(problem.goal):
        evaluator = Evaluator(model, problem.domains, constants)
        truth = evaluator.surely(problem.goal, {})
    if truth is True:
        raise Rejected(Rejected.GOAL_HOLDS, problem.goal)
    admit(problem, model, proves)
    facts = _allowed_by_givens(problem, model, proves)
    for condition in [*evaluator.conditions, negation(truth)]:
        settle(condition, facts, proves, problem.goal)
    with blaming(problem.goal):
        values, distribution = display.assignments(problem, evaluator)
        lhs, rhs = display.sides(problem.goal, evaluator)
    for_every = tuple(display.name_of(c) for c in problem.for_some if c.name in display.shown(problem))
    return Counterexample(values=values, lhs=lhs, rhs=rhs, for_every=for_every, distribution=distribution)


def of_instance(instance: Instance, found: Counterexample) -> Counterexample:
    """A counterexample to an instance of a claim, in the claim's own symbols."""
    return replace(found, values=display.in_own_symbols(instance.functions, instance.matrices, found.values))


def admit(problem: Problem, model: Model, proves: Proves) -> None:
    """Raise `Rejected` unless the model meets every given: for some constants or, if it is built from them, for all."""
    if _built_from_constants(problem, model):
        own = problem.own_givens
        meet(own, _with_sample_constants(problem, model), problem.domains, proves)
        others = [given for given in problem.givens if given not in own]
        meet(others, model, problem.domains, proves, _symbolic_constants(problem), own)
    else:
        meet(problem.givens, _with_sample_constants(problem, model), problem.domains, proves)


def _allowed_by_givens(problem: Problem, model: Model, proves: Proves) -> list[Formula]:
    """What may be assumed of the constants in showing the violation.

    An inequality such as `x <= c y` narrows them down. An equation would choose them, so it must hold for all.
    """
    own, constants = problem.own_givens, _symbolic_constants(problem)
    if not constants or _built_from_constants(problem, model):
        return own
    tied = {c.name for c in constants}
    for _ in problem.definitions:
        tied |= {name for name, definition in problem.definitions.items() if mentions(definition.body) & tied}
    mixed = [given for given in problem.givens if mentions(given) & tied and given not in own]
    equations = [given for given in mixed if any(isinstance(part, Rel) and part.op == "=" for part in parts(given))]
    with blaming(problem.goal):
        sweep = Sweep(model, problem.domains, constants, [g for g in mixed if g not in equations], "refused")
    facts = [*own, *(condition for _, condition in sweep.left_open(None))]
    meet(equations, model, problem.domains, proves, constants, facts)
    return facts


def _built_from_constants(problem: Problem, model: Model) -> bool:
    """Whether a value depends on a constant, other than as a given defines it."""
    if not problem.for_some:
        return False
    defined = [definition.rule for definition in problem.definitions.values()]
    chosen = [*model.probabilities, *(value for key, value in model.values.items() if (key, value) not in defined)]
    return any(c.name in names_in(value) for value in chosen for c in problem.for_some)


def _with_sample_constants(problem: Problem, model: Model) -> Model:
    missing = [c for c in problem.for_some if c not in model.values]
    for sample in _SAMPLE_CONSTANTS if missing else ():
        filled = replace(model, values={**model.values, **dict.fromkeys(missing, sample)})
        with suppress(NoValue):
            if all(holds(given, filled) for given in problem.own_givens):
                return filled
    return model


def _symbolic_constants(problem: Problem) -> Mapping[Sym, Value]:
    return {c: atom(c, _stated_signs(c, problem.givens), integer=c.sort is Sort.INTEGER) for c in problem.for_some}


def _stated_signs(constant: Sym, givens: Sequence[Formula]) -> Signs:
    known = ANY_SIGN
    for given in givens:
        match given:
            case Rel("<" | "<=" as op, low, high) | Rel(">" | ">=" as op, high, low) if high is constant:
                if (bound := literal(low)) is not None and bound >= 0:
                    known &= POSITIVE if bound > 0 or op in ("<", ">") else NONNEGATIVE
    return known
