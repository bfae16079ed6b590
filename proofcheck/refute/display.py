"""Writing a confirmed model the way a reader would check it: only the symbols that matter, in their own names."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from proofcheck.refute.definitions import peel
from proofcheck.refute.exact.balls import enclose
from proofcheck.refute.exact.errors import NoValue
from proofcheck.refute.exact.evaluator import Evaluator
from proofcheck.refute.exact.model import Number
from proofcheck.refute.exact.tables import Family
from proofcheck.refute.exact.values import Value, as_term, constant_part, total
from proofcheck.refute.problem import Problem, Slots, label, mentions
from proofcheck.terms import (
    INF,
    ONE,
    ZERO,
    Add,
    And,
    Formula,
    Implies,
    Mul,
    Neg,
    Node,
    Num,
    Or,
    Rel,
    Sort,
    Sym,
    Term,
    add,
    map_children,
    mul,
    num,
    substitute,
    variables,
)
from proofcheck.terms.latex import to_latex

# Past this many characters an exact side is no help to a reader, and its decimal value is shown alone.
MAX_SIDE_LENGTH = 60
# More entries than this of a defined family are left to its definition.
MAX_COMPUTED_ENTRIES = 12
# A number with more trailing zeros than this is written with a power of ten.
MAX_ZEROS = 12
DIGITS = (6, 12, 24, 48, 96)
_INDEX_NAMES = "kmnltsijuvw"

Row: TypeAlias = dict[str, str]
Entries: TypeAlias = dict[tuple[Value, ...], list[Value]]
"""For each index of a family, the value at each outcome."""


def name_of(term: Term) -> str:
    """LaTeX in which any arguments that the text omits are written out."""

    def reveal(node: Node) -> Node:
        if not (isinstance(node, Sym) and node.hidden):
            return map_children(node, reveal)
        if node.subscripts and node.hidden + node.subscripts == len(node.args):
            return replace(node, args=node.args[node.hidden :] + node.args[: node.hidden], hidden=0)
        return replace(node, subscripts=node.subscripts + node.hidden, hidden=0)

    return to_latex(reveal(term))


def exact(value: Value) -> str:
    if not isinstance(value, Fraction):
        return to_latex(value.term)
    places = next((n for n in range(4, 31) if 10**n % value.denominator == 0), 0) if value.denominator > 1000 else 0
    if places:
        return f"{Decimal(f'{value * 10**places}e-{places}'):f}"
    above, below = (len(str(n)) - len(str(n).rstrip("0")) for n in value.as_integer_ratio())
    if value and max(above, below) > MAX_ZEROS:
        leading = value / Fraction(10) ** (above - below)
        scale = f"10^{{{above - below}}}"
        return "-" * (value < 0) + scale if abs(leading) == 1 else rf"{leading} \cdot {scale}"
    return str(value)


def shown(problem: Problem) -> frozenset[str]:
    """All the symbols, unless the goal is about plain numbers that the givens on families merely make use of."""
    structured = {*problem.families, *(s.name for s in problem.scalars if isinstance(s, Sym) and s.random)}
    everything = frozenset([*structured, *map(label, problem.scalars)])
    names = mentions(problem.goal)
    for _ in problem.givens:
        plain = [mentions(given) for given in problem.givens if structured.isdisjoint(mentions(given))]
        names = names.union(*(others for others in plain if others & names))
    relations = [peel(given)[1] for given in problem.givens if not structured.isdisjoint(mentions(given))]
    halves = [mentions(side) for found in relations if isinstance(found, Rel) for side in (found.lhs, found.rhs)]
    return everything if names & structured or any(len(half) == 1 and half <= names for half in halves) else names


def assignments(problem: Problem, evaluator: Evaluator) -> tuple[Row, tuple[Row, ...]]:
    """The values that are the same at every outcome, and a table of those that are not."""
    names, read = shown(problem), evaluator.entries_read()
    values: Row = {}
    columns: dict[str, list[Value]] = {}

    def show(name: str, by_outcome: list[Value]) -> None:
        if len(set(by_outcome)) == 1:
            values[name] = exact(by_outcome[0])
        else:
            columns[name] = by_outcome

    for scalar in problem.scalars:
        if isinstance(scalar, Sym) and scalar.name in names and scalar not in problem.for_some:
            show(name_of(scalar), [evaluator.value(scalar, {}, at) for at in evaluator.outcomes(scalar)])
    for name, entry in problem.families.items():
        if name not in names or name not in evaluator.families:
            continue
        family, slots = evaluator.families[name], problem.domains.get(name, ())
        computed = read.get(name, ()) if name in problem.definitions else ()
        rows = sorted({*family.table, *(args for args in computed if _plain(args))})
        if len(rows) > max(len(family.table), MAX_COMPUTED_ENTRIES):
            rows = sorted(family.table)
        found = {row: [evaluator.entry(entry, row, at) for at in evaluator.outcomes(entry)] for row in rows}
        found = found if name in problem.definitions else _trimmed(found, family, _steps(slots), evaluator)
        if _is_vector(found, slots, evaluator):
            listed = ", ".join(exact(by_outcome[0]) for by_outcome in found.values())
            values[name_of(replace(entry, args=(), subscripts=0, hidden=0))] = f"({listed})"
            continue
        for row, by_outcome in found.items():
            show(name_of(replace(entry, args=tuple(map(as_term, row)))), by_outcome)
        values.update(_tail(problem, evaluator, family, list(found)))
    return values, _table(columns, list(evaluator.weights.values()))


def in_own_symbols(
    functions: Mapping[str, Term], matrices: Mapping[str, list[list[Term]]], values: Mapping[str, str]
) -> Row:
    """With each function as a formula and each matrix as a whole, in place of their parameters and entries."""
    rest, found = dict(values), {}
    for written, formula in functions.items():
        parameters = {
            each: text
            for each in variables(formula)
            if re.fullmatch(r"-?[\d./]+", text := rest.get(name_of(each), "")) and each.name != "x"
        }
        for each in parameters:
            del rest[name_of(each)]
        found[written] = to_latex(
            _tidied(substitute(formula, {each: num(Fraction(text)) for each, text in parameters.items()}))
        )
    for name, rows in matrices.items():
        if all(name_of(cell) in rest for row in rows for cell in row):
            lines = r" \\ ".join(" & ".join(rest.pop(name_of(cell)) for cell in row) for row in rows)
            found[name] = rf"\begin{{pmatrix}} {lines} \end{{pmatrix}}"
    return found | rest


def _tidied(term: Term) -> Term:
    """Without its summands 0 and its factors 1."""
    match term := map_children(term, _tidied):
        case Add(terms):
            return add(*(each for each in terms if each is not ZERO))
        case Mul((Num(value), *others)) if value < 0:
            return Neg(_tidied(mul(num(-value), *others)))
        case Mul(factors):
            return ZERO if ZERO in factors else mul(*(each for each in factors if each is not ONE))
        case Neg(Num(value)):
            return num(-value)
    return term


def sides(goal: Formula, evaluator: Evaluator) -> tuple[str, str]:
    """The two sides of the first relation of the goal that fails, at an outcome where it does."""
    for outcome in evaluator.outcomes(goal):
        if evaluator.truth(goal, {}, outcome) is not True:
            for relation in _failures(goal, evaluator, outcome):
                lhs, rhs = (evaluator.value(side, {}, outcome) for side in (relation.lhs, relation.rhs))
                digits = next((n for n in DIGITS if _decimal(lhs, n) != _decimal(rhs, n)), DIGITS[0])
                return _side(lhs, digits), _side(rhs, digits)
    return "", ""


def _plain(args: tuple[Value, ...]) -> bool:
    return all(isinstance(arg, Fraction) for arg in args)


def _steps(slots: Slots) -> list[int]:
    return [i for i, slot in enumerate(slots) if slot is not None and slot[1] is INF]


def _end(rows: Iterable[tuple[Value, ...]], slot: int) -> Fraction:
    return max(constant_part(row[slot]) for row in rows)


def _trimmed(found: Entries, family: Family, steps: list[int], evaluator: Evaluator) -> Entries:
    """Without the last entries of a sequence, as far as its tail gives them anyway."""

    def from_tail(row: tuple[Value, ...]) -> list[Value] | None:
        if family.symbol.name in evaluator.model.held:
            return found.get(tuple(index - (place in steps) for place, index in enumerate(row)))
        with suppress(NoValue):
            if isinstance(family.rule, Term):
                scope = dict(zip(family.parameters, row, strict=True))
                return [evaluator.value(family.rule, scope, at) for at in evaluator.outcomes(family.symbol)]
        return None

    while found and len(steps) == 1:
        last = [row for row in found if row[steps[0]] == _end(found, steps[0])]
        if any(from_tail(row) != found[row] for row in last):
            break
        found = {row: by_outcome for row, by_outcome in found.items() if row not in last}
    return found


def _is_vector(found: Entries, slots: Slots, evaluator: Evaluator) -> bool:
    """Whether these are all the entries, none random, of a family numbered from 1 to some n."""
    match slots:
        case ((first, last),) if first is ONE and last is not INF and len(found) == evaluator.value(last, {}, None):
            return all(len(set(by_outcome)) == 1 for by_outcome in found.values())
    return False


def _tail(problem: Problem, evaluator: Evaluator, family: Family, rows: list[tuple[Value, ...]]) -> Row:
    """What the entries past those shown are."""
    entry, model = family.symbol, evaluator.model
    slots = problem.domains.get(entry.name, ())
    definition = problem.definitions.get(entry.name)
    by_definition = definition is not None and definition.rule[1] is family.rule
    if (by_definition and not family.recursive) or (
        family.rule is None and entry.name not in model.held + model.copied
    ):
        return {}
    taken = {*problem.families, *map(label, problem.scalars)}
    letters = [letter for letter in ("xyzw" if None in slots else "") + _INDEX_NAMES if letter not in taken]
    indices = [Sym(letter, sort=Sort.INTEGER) for letter in letters + [f"k_{{{i}}}" for i in range(len(entry.args))]]
    generic = replace(entry, args=tuple(indices[: len(entry.args)]))
    ends = {i: _end(rows, i) for i in _steps(slots) if rows}
    last = replace(entry, args=tuple(as_term(ends[i]) if i in ends else k for i, k in enumerate(generic.args)))
    if by_definition:
        text = r"\text{by the recurrence}"
    elif entry.name in model.copied:
        text = rf"\text{{an independent copy of }} {name_of(last)}"
    elif entry.name in model.held:
        plain = len(slots) == 1 and not entry.random and family.table
        text = exact(evaluator.value(last, {}, None)) if plain else name_of(last)
    else:
        rules = family.rule if isinstance(family.rule, tuple) else (family.rule,)
        renamed = dict(zip(family.parameters, generic.args, strict=True))
        text = r" \text{ or } ".join(_rule(rule, renamed) for rule in rules if rule is not None)
    where = r" \text{ or } ".join(f"{indices[i].name} > {end}" for i, end in ends.items())
    otherwise = r" \text{ otherwise}" if rows else ""
    return {name_of(generic): rf"{text} \text{{ for }} {where}" if where else text + otherwise}


def _rule(rule: Number, renamed: dict[Sym, Term]) -> str:
    if isinstance(rule, Term):
        return name_of(substitute(rule, renamed))
    return exact(Fraction(rule) if isinstance(rule, int) else rule)


def _table(columns: dict[str, list[Value]], weights: list[Value]) -> tuple[Row, ...]:
    if not columns:
        return ()
    rows = [tuple(map(exact, row)) for row in zip(*columns.values(), strict=True)]
    return tuple(
        {
            "probability": exact(total(weight for weight, other in zip(weights, rows, strict=True) if other == row)),
            **dict(zip(columns, row, strict=True)),
        }
        for row in sorted(set(rows), key=lambda row: [(len(cell.lstrip("-")), cell) for cell in row])
    )


def _failures(goal: Formula, evaluator: Evaluator, outcome: int | None) -> Iterator[Rel]:
    if evaluator.truth(goal, {}, outcome) is not True:
        match goal:
            case Rel() if goal.rhs is not INF:
                yield goal
            case And(members) | Or(members):
                yield from (found for member in members for found in _failures(member, evaluator, outcome))
            case Implies(_, conclusion):
                yield from _failures(conclusion, evaluator, outcome)


def _decimal(value: Value, digits: int) -> str | None:
    term = as_term(value)
    if term.free or not (ball := enclose(term, 8 * digits + 200)).is_finite():
        return None
    mantissa, _, exponent = ball.str(digits, radius=False).partition("e")
    return rf"{mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else str(mantissa)


def _side(value: Value, digits: int) -> str:
    text = exact(value)
    if (isinstance(value, Fraction) and len(text) <= MAX_SIDE_LENGTH) or not (decimal := _decimal(value, digits)):
        return text
    return rf"{text} \approx {decimal}" if len(text) <= MAX_SIDE_LENGTH else rf"\approx {decimal}"
