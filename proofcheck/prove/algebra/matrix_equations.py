"""Using a known equation between matrices, such as A^T = A or P V = I, inside a product."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TypeAlias

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.matrices import Word, rank, spelled, split
from proofcheck.kernel.normal.normaliser import Normaliser
from proofcheck.kernel.normal.ring import IDENTITY
from proofcheck.kernel.rules import operators
from proofcheck.kernel.sorts import is_matrix
from proofcheck.kernel.theorem import RuleError, Theorem, modus_ponens
from proofcheck.prove.algebra.summands import sides
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import leaves
from proofcheck.terms import ONE, ZERO, Call, Div, Formula, Rel, Sort, Sym, Term, call, mul, sub, symbol_names, walk

Rules: TypeAlias = list[tuple[Word, Theorem]]
"""Words, each with the theorem that it equals a combination of smaller ones."""

HOLE = Sym("#matrix", (), Sort.MATRIX)
NOTHING = mul(ZERO, IDENTITY)
MAX_CANCELLED = 4


def is_matrix_equation(formula: Formula) -> bool:
    """One that gives a symbol's value is left to `Equations`, which would rewrite it the other way."""
    if not isinstance(formula, Rel) or formula.op != "=":
        return False
    pairs = ((formula.lhs, formula.rhs), (formula.rhs, formula.lhs))
    gives_value = any(isinstance(one, Sym) and one.name not in symbol_names(other) for one, other in pairs)
    return not gives_value and (is_matrix(formula.lhs) or is_matrix(formula.rhs))


class _Solver:
    """Solves equations in turn, each reduced by the definitions and by those before it. It is its own oracle."""

    def __init__(self, context: Context, rules: Rules) -> None:
        self.sign, self.shows, self.spend = context.sign, context.shows, context.work.spend
        self._context, self._rules = context, list(rules)

    def rewrite(self, atom: Term) -> Theorem | None:
        definition = self._context.equations.unfolding(atom)
        return self._context.bare.restate(definition, atom) if definition else _applied(self._rules, atom)

    def solved(self, equations: Iterable[Theorem]) -> Rules:
        for equation in equations:
            if self._add(equation) and all(map(is_matrix, sides(equation))):
                mirror = operators.equal_arguments(call("transpose", HOLE), HOLE, *sides(equation))
                self._add(modus_ponens(mirror, equation))
        return self._rules

    def _add(self, equation: Theorem) -> bool:
        ring = Normaliser(self, self._context.work.indices)
        poly = ring.poly(sub(*sides(equation)))
        leading = max(poly, key=lambda monomial: rank(split(monomial)[1]), default=None)
        if leading is None:
            return False
        scalars, word = split(leading)
        factor = {scalars: poly[leading]}
        if not word or sum(split(other)[1] == word for other in poly) > 1 or not ring.has_sign(factor, "!="):
            return False
        multiplier = Div(ONE, pl.to_term(factor))
        value = ring.term(sub(spelled(word), mul(multiplier, pl.to_term(poly))))
        if value is not ZERO and not is_matrix(value):
            return False
        with suppress(RuleError):
            value = NOTHING if value is ZERO else value
            self._rules.append((word, ring.combine(Rel("=", spelled(word), value), [(multiplier, equation)])))
        return True


def _applied(rules: Rules, atom: Term) -> Theorem | None:
    letters = split(((atom, 1),))[1] if isinstance(atom, Call) and is_matrix(atom) else ()
    for word, rule in rules:
        if word == letters:
            return rule
        for place in range(len(letters) - len(word) + 1):
            if letters[place : place + len(word)] == word:
                around = spelled((*letters[:place], HOLE, *letters[place + len(word) :]))
                return modus_ponens(operators.equal_arguments(around, HOLE, *sides(rule)), rule)
    return None


def known_product(context: Context, atom: Term) -> Theorem | None:
    if not isinstance(atom, Call) or atom.function not in ("matmul", "transpose", "inverse"):
        return None
    ground = [theorem for theorem in context.known if is_matrix_equation(theorem.conclusion)]
    rules = _rules(context, sorted(ground, key=lambda theorem: len(theorem.conclusion.key)), [])
    for each in context.universals:
        if is_matrix_equation(each.body):
            instances = filter(None, (each.at(context, binding) for binding in each.bindings(context, [atom])))
            rules = _rules(context, list(instances), rules)
    return _applied(rules, atom)


def _rules(context: Context, equations: list[Theorem], earlier: Rules) -> Rules:
    """Solved again only when there is a new definition to unfold, or a new determinant that may let words cancel."""
    determinants = sum(
        getattr(leaf, "function", None) == "det" for fact in context.facts for leaf in leaves(fact.conclusion)
    )
    state = (*(each.conclusion for each in equations), len(earlier), len(context.equations.definitions), determinants)
    if equations and state not in context.kept:
        solved = context.memory.recall(state, lambda: _Solver(context, earlier).solved(equations))
        context.kept.update({} if solved is None else {state: solved})
    rules: Rules = context.kept.get(state, earlier)
    return rules


def _regular(context: Context, goal: Formula) -> list[Term]:
    """The matrices whose determinant some statement is about."""
    stated = (theorem.conclusion for theorem in context.known)
    found = (
        node.args[0] for node in walk(goal, *stated) if isinstance(node, Call) and node.function in ("inverse", "det")
    )
    return list(dict.fromkeys(found))


def by_cancelling(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """A = B, because P A = P B or A P = B P for a regular P."""
    if not isinstance(goal, Rel) or goal.op != "=" or not is_matrix(goal.lhs) or depth < 2:
        return None
    difference = sub(goal.lhs, goal.rhs)
    for matrix in _regular(context, goal)[:MAX_CANCELLED]:
        for order in (1, -1):
            product = spelled((matrix, difference)[::order])
            if zero := context.shows(Rel("=", product, NOTHING)):
                undone = operators.equal_arguments(
                    spelled((call("inverse", matrix), HOLE)[::order]), HOLE, product, NOTHING
                )
                with suppress(RuleError):
                    return context.bare.combine(goal, [(ONE, modus_ponens(undone, zero))])
    return None
