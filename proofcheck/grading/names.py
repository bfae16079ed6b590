"""A student's own names, replaced by what they stand for.

So a definition can smuggle nothing in: whatever is not of the form "new name = known things" stays a hypothesis, which
the argument has to close.
"""

from proofcheck.kernel.operators import witness
from proofcheck.prove.extremes import is_extreme
from proofcheck.reading.document.outline import Role, Statement
from proofcheck.terms import (
    Big,
    Formula,
    Rel,
    Sort,
    Sym,
    Term,
    conjuncts,
    map_children,
    substitute,
    symbol_names,
    variables,
)
from proofcheck.terms.traverse import N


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
        if len(set(parameters)) < len(head.args) or statement.role is not Role.DEFINITION:
            return None
        hidden = {each.name: self._meanings.pop(each.name) for each in parameters if each.name in self._meanings}
        self._meanings[head.name] = parameters, self.expanded(value)
        self._meanings |= hidden
        return self._meanings[head.name][1]
