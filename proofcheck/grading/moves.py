"""An answer as a list of assertions, each with the hypotheses that are open where it stands.

A student's own names are replaced by what they stand for. So a definition can smuggle nothing in: whatever is not of
the form "new name = known things" stays a hypothesis, which the argument has to close.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, permutations

from proofcheck.judging.lemmas import chained
from proofcheck.kernel.certificate import assumptions
from proofcheck.kernel.definedness import conditions
from proofcheck.kernel.operators import witness
from proofcheck.prove.extremes import is_extreme
from proofcheck.reading.document.outline import Document, Role, ScopeKind, Statement
from proofcheck.terms import (
    TRUE,
    Big,
    Claim,
    Formula,
    Neg,
    Node,
    Rel,
    Sort,
    Sym,
    Term,
    conjuncts,
    map_children,
    substitute,
    symbol_names,
    unfold,
    variables,
    walk,
)
from proofcheck.terms.traverse import N

MAX_PERMUTED = 3
"""Symbols whose every order "without loss of generality" may stand for. More have too many orders to check."""


@dataclass(frozen=True, eq=False)
class Supposition:
    statement: Statement
    formula: Formula


@dataclass(frozen=True, eq=False)
class Move:
    statement: Statement
    formula: Formula
    hypotheses: tuple[Formula, ...]
    ranges: tuple[Formula, ...]
    """What its indices must meet for it to be defined, and conditions that are written beside it."""
    unsaid: tuple[Formula, ...]
    """Those of the ranges that only follow from what is written, as k >= 2 does from a_{k-2}."""
    whole: Formula | None
    """What its chain says from the first side up to this link, if it is not the first."""

    def renamed(self, rename: Callable[[Formula], Formula]) -> "Move":
        return replace(
            self,
            formula=rename(self.formula),
            hypotheses=tuple(map(rename, self.hypotheses)),
            ranges=tuple(map(rename, self.ranges)),
            unsaid=tuple(map(rename, self.unsaid)),
            whole=self.whole and rename(self.whole),
        )


@dataclass
class Script:
    givens: tuple[Formula, ...]
    goal: Formula
    milestones: tuple[Formula, ...]
    moves: list[Move] = field(default_factory=list)
    suppositions: list[Supposition] = field(default_factory=list)
    defined: list[Term] = field(default_factory=list)
    """What the student's own names stand for."""


def script_of(document: Document, targets: Sequence[Formula]) -> Script:
    statements = [entry for entry in document.entries if isinstance(entry, Statement) and entry.formula]
    given = [each for each in statements if each.external and (not each.defines or each.defines in document.complete)]
    stated = Claim(TRUE, tuple(formula for statement in given for formula in statement.givens))
    goal, *milestones = map(unfold, targets)
    givens = dict.fromkeys(part for formula in assumptions(stated) for part in conjuncts(formula))
    script = Script(tuple(givens), goal, tuple(milestones))
    names = _Names(symbol_names(*givens, goal))
    supposing = {premise for each in statements if each.arrow == "=>" for premise in each.premises}
    wholes: dict[Statement | None, Formula | None] = {}
    for statement in (each for each in statements if each not in given):
        written = unfold(statement.formula or TRUE)
        if statement.role in (Role.DEFINITION, Role.HYPOTHESIS) and (value := names.define(statement, written)):
            script.defined.append(value)
            wholes[statement] = names.expanded(written)
            continue
        if statement.role not in (Role.DEFINITION, Role.HYPOTHESIS):
            earlier, formula = wholes.get(statement.before), names.expanded(written)
            whole = chained(earlier, formula) if earlier else None
            wholes[statement] = whole or formula
            open_scopes = list(statement.scope.outwards())
            held = [each for each in script.suppositions if each.statement.scope in open_scopes]
            said = tuple(names.expanded(unfold(each)) for each in statement.ranges)
            unsaid = tuple(
                need for need in conditions(formula, document.domains) if is_range(need) and need not in said
            )
            hypotheses = tuple(each.formula for each in held)
            move = Move(statement, formula, hypotheses, (*said, *unsaid), unsaid, whole)
            script.moves.append(_at_chosen_values(move, held))
        if statement.role in (Role.DEFINITION, Role.HYPOTHESIS) or (
            statement.role is Role.PREMISE and statement in supposing
        ):
            parts = (part for each in statement.givens for part in conjuncts(names.expanded(unfold(each))))
            script.suppositions += [Supposition(statement, part) for part in parts]
    return script


def is_range(formula: Formula) -> bool:
    """Whether it only compares integer variables with each other and with numbers."""
    plain = all(isinstance(node, Sym) <= (node in node.free) and not isinstance(node, Big) for node in walk(formula))
    integers = bool(formula.free) and all(variable.sort is Sort.INTEGER for variable in formula.free)
    return isinstance(formula, Rel) and formula.op != "=" and plain and integers


def _at_chosen_values(move: Move, held: Sequence[Supposition]) -> Move:
    """ "For k = 0, ..." and "take x = 1/2" are about that value alone. In a case, the equation stays a hypothesis."""
    values = {
        formula.lhs: formula.rhs
        for each in held
        if isinstance(formula := each.formula, Rel) and formula.op == "=" and not formula.rhs.free
        if isinstance(formula.lhs, Sym)
        and not formula.lhs.args
        and not formula.varies
        and not symbol_names(formula.rhs)
        if each.statement.scope.kind not in (ScopeKind.CASE, ScopeKind.CONTRADICTION)
    }
    if not values:
        return move
    kept = tuple(each for each in move.hypotheses if not (isinstance(each, Rel) and values.get(each.lhs) is each.rhs))  # type: ignore[call-overload]
    return replace(move, hypotheses=kept).renamed(lambda formula: substitute(formula, values))


class _Names:
    def __init__(self, reserved: frozenset[str]) -> None:
        self._reserved = reserved
        self._meanings: dict[str, tuple[tuple[Sym, ...], Term]] = {}

    def expanded(self, node: N) -> N:
        plain = {each: self._meanings[each.name][1] for each in variables(node) if self._has(each)}
        return self._applied(substitute(node, plain))

    def _has(self, symbol: Sym) -> bool:
        return symbol.name in self._meanings and len(self._meanings[symbol.name][0]) == len(symbol.args)

    def _applied(self, node: N) -> N:
        node = map_children(node, self._applied)
        if isinstance(node, Sym) and node.args and self._has(node):
            parameters, value = self._meanings[node.name]
            return substitute(value, dict(zip(parameters, node.args, strict=True)))  # type: ignore[return-value]
        return node

    def define(self, statement: Statement, formula: Formula) -> Term | None:
        """Take the statement as a definition if it is one, and return what its name stands for."""
        for part in conjuncts(formula):
            if isinstance(part, Rel) and part.op == "=":
                for head, value in ((part.lhs, part.rhs), (part.rhs, part.lhs)):
                    if found := self._chosen_index(head, value) or self._new_name(statement, head, value):
                        return found
        return None

    def _is_new(self, name: str, statement: Statement | None = None) -> bool:
        return name not in self._reserved and (
            name not in self._meanings or bool(statement and statement.defines == name)
        )

    def _chosen_index(self, entry: Term, extreme: Term) -> Term | None:
        """ "Choose j such that v_j = max v"."""
        if isinstance(extreme, Big) and is_extreme(extreme):
            for index in variables(entry):
                if index.name not in self._reserved and substitute(extreme.body, {extreme.index: index}) is entry:
                    self._meanings.pop(index.name, None)
                    self._meanings[index.name] = (), self.expanded(witness(extreme))
                    return self._meanings[index.name][1]
        return None

    def _new_name(self, statement: Statement, head: Term, value: Term) -> Term | None:
        if not isinstance(head, Sym) or not self._is_new(head.name, statement) or head.name in symbol_names(value):
            return None
        parameters = tuple(arg for arg in head.args if isinstance(arg, Sym) and not arg.args)
        if len(set(parameters)) < len(head.args) or statement.role is not Role.DEFINITION:
            return None
        hidden = {each.name: self._meanings.pop(each.name) for each in parameters if each.name in self._meanings}
        self._meanings[head.name] = parameters, self.expanded(value)
        self._meanings |= hidden
        return self._meanings[head.name][1]


def symmetries(script: Script) -> Iterator[Callable[[Formula], Formula]]:
    """Renamings that "similarly" might mean. None is trusted: each renamed line is checked afresh."""
    alike: dict[tuple[object, ...], dict[str, None]] = {}
    for node in walk(script.goal):
        if isinstance(node, Sym) and (node.args or node in script.goal.free):
            alike.setdefault((len(node.args), node.sort, node.random), {})[node.name] = None
    for names in map(list, alike.values()):
        orders = permutations(names) if len(names) <= MAX_PERMUTED else ()
        swaps = ({a: b, b: a} for a, b in combinations(names, 2) if len(names) > MAX_PERMUTED)
        for mapping in (*(dict(zip(names, order, strict=True)) for order in list(orders)[1:]), *swaps):
            yield _renaming(mapping, frozenset())
    reals = [name for (_, sort, _), names in alike.items() if sort is Sort.REAL for name in names]
    for negated in dict.fromkeys((frozenset(reals), *(frozenset({name}) for name in reals))):
        yield _renaming({}, negated)


def _renaming(mapping: dict[str, str], negated: frozenset[str]) -> Callable[[Formula], Formula]:
    def rename(node: Node) -> Node:
        node = map_children(node, rename)
        if isinstance(node, Sym) and node.name in negated:
            return Neg(node)
        return replace(node, name=mapping[node.name]) if isinstance(node, Sym) and node.name in mapping else node

    return lambda formula: map_children(formula, rename)
