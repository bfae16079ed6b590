"""Means that an answer spells out as integrals against a density, or as sums against a mass function."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofcheck.reading.outline import Document
from proofcheck.terms import (
    INF,
    NEG_INF,
    Big,
    Expect,
    Independent,
    Mul,
    Node,
    Notation,
    Opaque,
    Rel,
    Size,
    Sym,
    Term,
    conjuncts,
    map_children,
    mul,
    substitute,
    walk,
)
from proofcheck.terms.latex import to_latex
from proofcheck.terms.traverse import N


def read_as_means(document: Document) -> bool:
    """Read the integral of g(x) f(x) as E[g(X)], where the problem has X and no f. True if there is one.

    What is left is in the problem's terms alone, so a wrong guess cannot make a proof.
    """
    stated = list(walk(*document.problem_formulas()))
    symbols = [each for each in stated if isinstance(each, Sym)]
    variables = {each.name.lower(): each for each in symbols if each.random and not each.args}
    law = _Law(variables, {each.name for each in symbols}, any(isinstance(each, Independent) for each in stated))
    found = False
    for each in document.own_statements() if variables else ():
        if each.formula and (formula := law.with_means(each.formula)) is not each.formula:
            each.formula, each.givens, found = formula, tuple(map(law.with_means, each.givens)), True
    return found


@dataclass(frozen=True)
class _Law:
    variables: dict[str, Sym]
    """The problem's random variables, by the small letters that stand for their values."""
    taken: set[str]
    is_a_product: bool
    """Whether the joint density may be written as a product."""

    def with_means(self, node: N) -> N:
        def read(each: Node) -> Node:
            return (isinstance(each, Big) and self._mean(each)) or map_children(each, read)

        return map_children(node, read)

    def _mean(self, total: Big) -> Term | None:
        indices: list[Sym] = []
        factors = list(_factors(total, indices))
        values = {each: self.variables[name] for each in indices if (name := each.name.strip("{}")) in self.variables}
        weights = [each for each in factors if self._weighs(each, values)]
        weighed = [index for each in weights for index in values if index in each.free]
        if not indices or len(weighed) != len(indices) or set(weighed) != set(indices):
            return None
        if len(weights) > 1 and not self.is_a_product:
            return None
        body = substitute(_without_listings(mul(*(each for each in factors if each not in weights))), dict(values))
        # It stays a form of its own, so that a chain through it shows its stages.
        return Notation("written", (Opaque(to_latex(total).replace("#", "")),), Expect(body))

    def _weighs(self, factor: Term, values: dict[Sym, Sym]) -> bool:
        match _without_listings(factor):
            case Sym(name, args) if args and name[0] in "fpP" and name not in self.taken:
                named = {letter for letter in name[1:] if letter.isupper()}
                return all(each in values for each in args) and named in (set(), {values[x].name for x in _syms(args)})
            case Notation("probability", (event,)):
                tests = {Rel("=", variable, value) for value, variable in values.items()}
                return any(isinstance(each, Rel) for each in walk(event)) and set(conjuncts(event)) <= tests  # type: ignore[arg-type]
        return False


def _syms(terms: Sequence[Term]) -> Iterator[Sym]:
    return (each for each in terms if isinstance(each, Sym))


def _factors(term: Term, indices: list[Sym]) -> Iterator[Term]:
    """Those under all the sums and integrals over every value, whose indices are added to the list."""
    match term:
        case Big("sum" | "integral", index, lower, upper, body) if index not in indices and (
            isinstance(upper, Opaque | Size) or (lower, upper) == (NEG_INF, INF)
        ):
            indices.append(index)
            yield from _factors(body, indices)
        case Mul(factors):
            yield from (part for each in factors for part in _factors(each, indices))
        case _:
            yield term


def _without_listings(node: N) -> N:
    """A sum over the values x is read with an index that lists them."""

    def plain(each: Node) -> Node:
        is_listed = isinstance(each, Opaque) and each.template.endswith("[#1]") and len(each.args) == 1
        return each.children[0] if is_listed else map_children(each, plain)

    return plain(node)  # type: ignore[return-value]
