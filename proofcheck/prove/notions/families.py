"""That a combination of independent variables stays in their family: the normal one, or the sub-Gaussian."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.rules import probability
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import RuleError, Theorem, generalise, separate
from proofcheck.library.language import Run
from proofcheck.library.rows import notion
from proofcheck.prove.engine.context import Context
from proofcheck.prove.notions.applying import applied, law, stated
from proofcheck.prove.shapes import coefficient_of
from proofcheck.terms import (
    ONE,
    ZERO,
    Big,
    Distributed,
    Independent,
    IndependentFamily,
    Sym,
    Term,
    substitute,
    walk,
)


@dataclass(frozen=True)
class Family:
    """The names of the laws under which it is closed."""

    notion: str
    affine: str
    pair: str
    many: str
    same: str


NORMAL = Family(
    "normal",
    "an affine function of a normal variable is normal",
    "a sum of two independent normal variables is normal",
    "a sum of independent normal variables is normal",
    "equal variables have the same normal distribution",
)
SUB_GAUSSIAN = Family(
    "variance_proxy",
    "an affine function of a sub-Gaussian variable",
    "a sum of two independent sub-Gaussian variables",
    "a sum of independent sub-Gaussian variables",
    "a variance proxy may be enlarged",
)


def _arguments(theorem: Theorem) -> tuple[Term, ...]:
    return theorem.conclusion.args if isinstance(theorem.conclusion, Distributed) else ()


def _by(
    context: Context, name: str, values: tuple[Term, ...], *at_hand: Theorem, run: Run | None = None
) -> Theorem | None:
    """The law, with the values in the order of its variables."""
    return applied(context, law(name), dict(zip(law(name).for_all, values, strict=True)), at_hand, run=run)


def listed(context: Context, total: Term) -> tuple[Run, Term] | None:
    """The range of a finite sum, and its term at a new index."""
    if (
        not (isinstance(total, Big) and total.op == "sum" and is_finite(total))
        or total.lower.varies
        or total.upper.varies
    ):
        return None
    index = context.fresh_index(total.lower, total.upper, total)
    return Run(index, total.lower, total.upper), substitute(total.body, {total.index: index})


class Closure:
    """Works out the parameters of a term from those of its parts."""

    def __init__(self, context: Context, family: Family) -> None:
        self._context, self._family = context, family
        self.phrase = notion(family.notion).template

    def of_part(self, part: Term) -> Theorem | None:
        """Of a variable that is stated to be in the family, or of a sum of independent ones."""
        context = self._context
        for theorem in stated(context, Distributed, [part]):
            if (
                isinstance(said := theorem.conclusion, Distributed)
                and said.phrase == self.phrase
                and said.args[0] is part
            ):
                return theorem
        if (terms := listed(context, part)) is None:
            return None
        run, term = terms
        for members in stated(context, IndependentFamily, [term]):
            with suppress(RuleError):
                apart = context.detach(
                    probability.independent_terms(members, Big("sum", run.index, run.lower, run.upper, term))
                )
                own = apart and self.of(term)
                if apart and own and (own := self.restated(own, (term, *_arguments(own)[1:]))):
                    each = generalise(own, run.index, run.lower, run.upper)
                    return _by(context, self._family.many, _arguments(own), apart, each, run=run)
        return None

    def of(self, term: Term) -> Theorem | None:
        """A statement about some term that equals this one."""
        context, family = self._context, self._family
        poly = context.full.poly(term)
        atoms = [atom for atom in pl.atoms(poly) if atom.varies]
        shift = pl.to_term(
            {monomial: value for monomial, value in poly.items() if not pl.monomial_term(monomial).varies}
        )
        total: Theorem | None = None
        for atom in atoms:
            own, scale = self.of_part(atom), pl.to_term(coefficient_of(poly, atom) or {})
            if own is None or scale is ZERO or scale.varies:
                return None
            own = separate(own)[0]
            if scale is not ONE or shift is not ZERO:
                own, shift = _by(context, family.affine, (*_arguments(own), scale, shift), own), ZERO
            total = own if total is None or own is None else self._added(total, own)
            if total is None:
                return None
        return total

    def _added(self, first: Theorem, second: Theorem) -> Theorem | None:
        apart = next(self._independence(_arguments(first)[0], _arguments(second)[0]), None)
        return apart and _by(
            self._context, self._family.pair, (*_arguments(first), *_arguments(second)), first, second, apart
        )

    def _independence(self, first: Term, second: Term) -> Iterator[Theorem]:
        groups = [[node for node in walk(term) if isinstance(node, Sym) and node.random] for term in (first, second)]
        for theorem in self._context.known:
            if isinstance(theorem.conclusion, Independent | IndependentFamily):
                family = isinstance(theorem.conclusion, IndependentFamily)
                chosen = [
                    [arg for member in group for arg in (member.args[-1:] if family else [member])] for group in groups
                ]
                with suppress(RuleError):
                    yield from filter(
                        None, [self._context.detach(probability.independent_pair(theorem, chosen, first, second))]
                    )

    def restated(self, theorem: Theorem, wanted: tuple[Term, ...]) -> Theorem | None:
        own = _arguments(theorem)
        return theorem if own == wanted else _by(self._context, self._family.same, (*own, *wanted), theorem)
