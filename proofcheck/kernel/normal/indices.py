"""Index variables whose name tells their range, so that binders which differ only in a name become one term."""

from itertools import count

from proofcheck.terms import Node, Sort, Sym, Term


class Indices:
    """Hands out index variables. No rule relies on their being new: closing a binder checks that."""

    def __init__(self) -> None:
        self.ranges: dict[Sym, tuple[Term, Term]] = {}
        self.bound: set[Sym] = set()
        """The variables that stand in normal forms' binders, as opposed to those that a proof introduces."""
        self._by_range: dict[tuple[object, ...], Sym] = {}

    def pick(self, lower: Term, upper: Term, *avoid: Node, like: Sym | None = None, bound: bool = False) -> Sym:
        """The first variable of this range that is free in none of `avoid`; an integer unless `like` is not."""
        sort, random = (like.sort, like.random) if like else (Sort.INTEGER, False)
        for level in count():
            place = (lower, upper, sort, random, bound, level)
            if place not in self._by_range:
                index = Sym(f"\\iota_{{{len(self.ranges)}}}", (), sort, random)
                self._by_range[place], self.ranges[index] = index, (lower, upper)
                if bound:
                    self.bound.add(index)
            if all(self._by_range[place] not in node.free for node in avoid):
                break
        return self._by_range[place]

    def reachable(self, *nodes: Node) -> list[Sym]:
        """Our variables that are free in the nodes, or in the ranges of those, in a fixed order."""
        found: set[Sym] = set()
        pending = list(nodes)
        while pending:
            for index in pending.pop().free:
                if index in self.ranges and index not in found:
                    found.add(index)
                    pending.extend(self.ranges[index])
        return sorted(found, key=lambda index: index.name)
