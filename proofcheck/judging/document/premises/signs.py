"""The signs that authors leave unsaid, as of a step size. A proof that uses one is conditional on it."""

import re
from collections.abc import Iterator, Sequence

from proofcheck.judging.document.facts import Fact, Facts, Kind
from proofcheck.judging.document.obstacles import Surroundings, turns_on_signs
from proofcheck.prove.shapes import factors, is_call
from proofcheck.reading.formula import Symbols
from proofcheck.terms import (
    ALL,
    ONE,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    Formula,
    Mul,
    Neg,
    Node,
    Notation,
    Num,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    symbol_names,
    variables,
    walk,
)

A_SCALE = re.compile(r"(\\(var)?(alpha|beta|gamma|delta|epsilon|eta|kappa|lambda|mu|rho|sigma|tau)|[BCDGLMR])(_.*)?")
"""The letters that rates, moduli and bounds are written with."""


def unsaid_signs(around: Surroundings, premises: Sequence[Fact], facts: Facts, symbols: Symbols) -> list[Formula]:
    """What may be meant of the numbers in a step, and of the coefficients in the lines and definitions that it uses."""
    goal = around.goal
    if not turns_on_signs(goal):
        return []
    lines = [goal, *(each for fact in premises if fact.kind is not Kind.HYPOTHESIS for each in fact.formulas)]
    coefficients = [each for each in _coefficients(*lines) if A_SCALE.fullmatch(each.name)]
    open_ = (each for each in coefficients if _is_unbounded(each, facts))
    numbers = dict.fromkeys((*(each for each in variables(goal) if each.name in around.unranged), *open_))
    denials = (fact for fact in facts.about(Kind.UNREAD, symbol_names(*numbers)) if fact.is_denied)
    denied = frozenset().union(*(fact.names for fact in denials))
    scales = [each for each in numbers if each.sort is Sort.REAL and not each.varies and each.name not in denied]
    written = set(walk(*lines))
    rates = (each for each in variables(goal) if A_SCALE.fullmatch(each.name) and not each.varies)
    small = [each for each in (*scales, *rates) if Add((ONE, Neg(each))) in written]
    small = [each for each in small if _is_unbounded(each, facts, above=True)]
    signs: list[Formula] = [*(Rel(">", each, ZERO) for each in scales), *(Rel("<", each, ONE) for each in small)]
    signs += [Rel(">=", rate, ZERO) for rate in _rates(goal) if rate.free <= set(scales)]
    signs += [Rel(">", node, ZERO) for node in _determinants(goal)]
    signs += [each for each in _counts(goal) if not any(map(facts.is_declared, symbol_names(each)))]
    return list(dict.fromkeys(symbols.close(sign) for sign in signs))


def _counts(goal: Formula) -> Iterator[Formula]:
    """A horizon T is at least 1, and so is a letter from which a sum starts."""
    for node in walk(goal):
        if isinstance(node, Big) and node.op != "integral":
            ends = (end for end in (node.lower, node.upper) if end in goal.free)
            yield from (Rel(">=", end, ONE) for end in ends)


def inhabited_ranges(goal: Formula, lines: Sequence[Formula]) -> Iterator[Formula]:
    """A range that starts at an index of the step has a term, which the step may split off."""
    for node in walk(*lines):
        match node:
            case Big("sum" | "prod", _, lower, upper) if lower.free and upper.free and lower.free <= goal.free:
                yield Rel("<=", lower, upper)


def _determinants(goal: Formula) -> Iterator[Term]:
    """Those under a root, a power or a logarithm are of covariance matrices and the like."""
    rooted = (node for node in walk(goal) if is_call(node, "sqrt", "log") or isinstance(node, Pow))
    return (node for node in walk(*rooted) if isinstance(node, Call) and node.function == "det")


def _rates(goal: Formula) -> Iterator[Term]:
    """The `1 - a/b` of a bound such as `(1 - a/b)^t`, which a recurrence gives only if it is not negative."""
    for power in (node for node in walk(goal) if isinstance(node, Pow) and node.exponent.free):
        match power.base:
            case Add((Num(), Neg(Mul() | Div()))) if symbol_names(power.base) == symbol_names(*power.base.free):
                yield power.base


def _coefficients(*formulas: Formula) -> Iterator[Sym]:
    """The letters, and the entries of sequences, that multiply or divide something outside a norm."""
    nodes = list(walk(*formulas))
    vectors = {node.name for node in nodes if isinstance(node, Sym) and ALL in node.args}
    counted = frozenset().union(*(node.meaning.children[:1] for node in nodes if isinstance(node, Notation)))
    free = frozenset().union(*(formula.free for formula in formulas))
    for part in (part for node in nodes for part in _multiplied(node)):
        if isinstance(part, Sym) and part.name not in vectors and (part.args or part in free):
            indices = all(isinstance(arg, Sym) and arg.sort is Sort.INTEGER and not arg.args for arg in part.args)
            if indices and len(part.args) == part.subscripts <= 1 and counted.isdisjoint(part.args):
                yield part


def _multiplied(node: Node) -> tuple[Node, ...]:
    match node:
        case Mul(parts):
            return parts
        case Div(above, below):
            return (*factors(above), *factors(below))
        case Pow(base, exponent) if not isinstance(exponent, Num):
            return (base,)
        case Big("sum" | "prod", body=body):
            return (body,)
    return ()


def _is_unbounded(symbol: Sym, facts: Facts, *, above: bool = False) -> bool:
    """Whether the text neither defines it, nor calls it real, nor bounds it below (or `above`) by a number."""
    if facts.about(Kind.DEFINITION, [symbol.name]):
        return False
    declarations = facts.declarations(symbol.name)
    relations = (node for fact in declarations for node in walk(*fact.formulas) if isinstance(node, Rel))
    pairs = ((each.lhs, each.rhs) if ("<" in each.op) != above else (each.rhs, each.lhs) for each in relations)
    bounded = any(not symbol_names(bound) and isinstance(own, Sym) and own.name == symbol.name for bound, own in pairs)
    return not bounded and all(fact.kind is Kind.HYPOTHESIS for fact in declarations)
