"""The lines that an argument has established, and the forms in which a later step may use them."""

from collections.abc import Iterator, Sequence
from itertools import islice

from proofcheck.grading.assess.small.setting import Setting
from proofcheck.kernel.theorem import RuleError, Theorem, discharge, generalise, separate
from proofcheck.prove.algebra.lemmas import matches
from proofcheck.prove.engine.universals import Binding, Universal
from proofcheck.terms import Call, Forall, Formula, Mul, Node, Pow, Sort, Sym, Term, walk

MAX_APPLICATIONS = 4
"""Of one line about any real number, in one step."""


class Line:
    """A theorem under whatever hypotheses were open, which holds for all values of `variables`."""

    def __init__(self, theorem: Theorem, givens: frozenset[Formula], variables: Sequence[Sym] = ()) -> None:
        self.theorem = closed = theorem
        self._open = theorem.hypotheses - givens
        local = [each for each in theorem.hypotheses if each not in givens or not each.free.isdisjoint(variables)]
        for hypothesis in sorted(local, key=lambda each: each.key, reverse=True):
            if not hypothesis.varies:
                closed = discharge(closed, hypothesis)
        self._closed, self._unclosed = closed, closed.hypotheses - givens
        for variable in variables:
            if all(variable not in hypothesis.free for hypothesis in closed.hypotheses):
                closed = generalise(closed, variable)
        self.closed = closed
        self.universal = Universal(closed) if isinstance(closed.conclusion, Forall) else None

    def holds_in(self, setting: Setting) -> bool:
        """A hypothesis about a random outcome cannot be closed, so what rests on one is of no use outside it."""
        return self._unclosed <= setting.assumed

    def uses(self, setting: Setting, targets: Sequence[Node]) -> Iterator[Theorem]:
        """The line as it stands, and at the indices and terms in the targets. An unmet hypothesis is a condition."""
        if not self.holds_in(setting):
            return
        if self._open <= setting.assumed:
            yield from separate(self.theorem) if not isinstance(self.theorem.conclusion, Forall) else ()
        elif self.universal is None or any(
            not target.free.isdisjoint(self._closed.conclusion.free) for target in targets
        ):
            yield from separate(setting.detach(self._closed) or self._closed)
        if self.universal:
            for binding in _bindings(setting, self.universal, targets):
                yield from self._at(setting, binding)

    def at(self, setting: Setting, point: Term) -> Iterator[Theorem]:
        """The line at this value of its one variable."""
        if self.universal and len(self.universal.variables) == 1 and self.holds_in(setting):
            yield from self._at(setting, {self.universal.variables[0]: point})

    def _at(self, setting: Setting, binding: Binding) -> Iterator[Theorem]:
        try:
            instance = self.universal and self.universal.at(setting, binding, guarded=True)
        except RuleError:
            return
        yield from separate(instance) if instance else ()


def facts_for(setting: Setting, lines: Sequence[Line], targets: Sequence[Node]) -> list[Theorem]:
    return list({fact.conclusion: fact for line in lines for fact in line.uses(setting, targets)}.values())


def _bindings(setting: Setting, universal: Universal, targets: Sequence[Node]) -> Sequence[Binding]:
    unknowns = universal.variables
    if all(variable.sort is Sort.INTEGER for variable in unknowns):
        return universal.bindings(setting, targets)
    compound = (part for part in walk(universal.body) if isinstance(part, Call | Pow | Mul | Sym) and part.children)
    patterns = [part for part in compound if part.free >= set(unknowns)]
    found = (
        binding for pattern in patterns for part in walk(*targets) for binding in matches(pattern, part, unknowns, {})
    )
    return list(islice(found, MAX_APPLICATIONS))
