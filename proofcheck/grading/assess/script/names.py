"""A student's own names, replaced by what they stand for.

So a definition can smuggle nothing in: whatever is not of the form "new name = known things" stays a hypothesis, which
the argument has to close.
"""

from collections.abc import Sequence

from proofcheck.kernel.rules.operators import witness
from proofcheck.prove.algebra.extremes import is_extreme
from proofcheck.reading.outline import Role, Statement
from proofcheck.terms import (
    ONE,
    ZERO,
    Big,
    Formula,
    Rel,
    Sort,
    Sym,
    Term,
    add,
    conjuncts,
    map_children,
    substitute,
    symbol_names,
    variables,
    walk,
)
from proofcheck.terms.traverse import N


def recursions(statements: Sequence[Statement], reserved: frozenset[str]) -> list[Statement]:
    """The pairs "b_0 = ..." and "b_{k+1} = f(b_k)" that define a new sequence. One exists, so they assume nothing."""
    by_name: dict[str, list[Statement]] = {}
    for each in statements:
        if each.role is Role.DEFINITION and each.defines and each.defines not in reserved:
            by_name.setdefault(each.defines, []).append(each)

    def is_recursion(start: Formula | None, step: Formula | None) -> bool:
        match start, step:
            case Rel("=", Sym(args=(origin,)), first), Rel("=", Sym(name=name, args=(at,)), value) if origin is ZERO:
                indices = variables(at)
                own = {node.args for node in walk(value) if isinstance(node, Sym) and node.name == name}
                closed = symbol_names(first, value) <= {*reserved, name, *(each.name for each in indices)}
                follows = len(indices) == 1 and at is add(indices[0], ONE) and own == {(indices[0],)}
                return follows and closed and name not in symbol_names(first) and indices[0] not in first.free
        return False

    pairs = (pair for pair in by_name.values() if len(pair) == 2)
    return [
        each
        for one, other in pairs
        if any(is_recursion(a.formula, b.formula) for a, b in ((one, other), (other, one)))
        for each in (one, other)
    ]


class Names:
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
                    if found := self._chosen_index(head, self.expanded(value)) or self._new_name(
                        statement, head, value
                    ):
                        return found
        return None

    def count_by(self, hypothesis: Formula, goal: Formula) -> None:
        """In "suppose that 2^k > k", for a goal in n, the new letter is an integer although nothing says so."""
        new = [each for each in variables(hypothesis) if self._is_new(each.name) and each.sort is Sort.REAL]
        indices = [each for each in variables(goal) if each.sort is Sort.INTEGER and each not in hypothesis.free]
        if len(new) == len(indices) == 1:
            self._meanings[new[0].name] = (), indices[0]

    def _is_new(self, name: str, statement: Statement | None = None) -> bool:
        return name not in self._reserved and (
            name not in self._meanings or bool(statement and statement.defines == name)
        )

    def _chosen_index(self, entry: Term, extreme: Term) -> Term | None:
        """ "Choose j such that v_j = max v"."""
        if isinstance(extreme, Big) and is_extreme(extreme):
            for index in variables(entry):
                if index.name not in self._reserved and substitute(extreme.body, {extreme.index: index}) is entry:
                    self._meanings[index.name] = (), witness(extreme)
                    return self._meanings[index.name][1]
        return None

    def _new_name(self, statement: Statement, head: Term, value: Term) -> Term | None:
        if not isinstance(head, Sym) or not self._is_new(head.name, statement) or head.name in symbol_names(value):
            return None
        parameters = tuple(arg for arg in head.args if isinstance(arg, Sym) and not arg.args)
        chosen = statement.role is Role.DEFINITION or any(each.sort is Sort.REAL for each in parameters)
        if len(set(parameters)) < len(head.args) or not chosen:
            return None
        hidden = {each.name: self._meanings.pop(each.name) for each in parameters if each.name in self._meanings}
        self._meanings[head.name] = parameters, self.expanded(value)
        self._meanings |= hidden
        return self._meanings[head.name][1]
