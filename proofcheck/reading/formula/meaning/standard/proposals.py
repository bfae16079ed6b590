"""The standard meanings that bear on a formula, each for every value of the letters that are bound around it."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.meaning.standard import (
    decisions,
    densities,
    families,
    information,
    inverses,
    laws,
    matrices,
    paths,
    projections,
    special_functions,
    statistics,
)
from proofcheck.reading.formula.meaning.standard.meanings import StandardMeaning, as_noted
from proofcheck.terms import Big, Binder, Forall, Formula, Node, Notation, Rel, Sym

_SOURCES = (
    statistics.at_the_median,
    statistics.of_a_variable,
    statistics.moment,
    statistics.centre,
    statistics.over_its_variable,
    statistics.of_a_vector,
    statistics.of_a_sample,
    statistics.of_a_group,
    statistics.sample_correlation,
    statistics.weighted_mean,
    statistics.by_entries,
    densities.conditional,
    densities.positive,
    densities.marginal,
    densities.simplex,
    information.information,
    inverses.inverse,
    matrices.symmetric_root,
    decisions.one_step,
    decisions.discounted_return,
    decisions.transition_matrix,
    decisions.bellman_operator,
    paths.along_a_path,
    projections.projection,
    special_functions.error_function,
    as_noted,
)
_BY_THE_WHOLE_FORMULA = (
    laws.density,
    laws.likelihood,
    laws.mean,
    families.of_numbers,
    families.of_arrays,
    families.order,
    statistics.joint_density,
    inverses.solved_event,
    matrices.symmetric,
)
"""What these take a term for depends on what stands beside it."""


def meanings_in(parser: Parser, formula: Formula) -> tuple[StandardMeaning, ...]:
    """A symbol that the text defines has the text's meaning alone."""
    equations = (root for root in parser.table.hypotheses if isinstance(root, Rel) and root.op == "=")
    heads = (root.lhs for root in equations if isinstance(root.lhs, Sym))
    defined = {
        head.name
        for head in heads
        if not any(isinstance(arg, Sym) and arg.subscripts < len(arg.args) for arg in head.args)
    }
    seen: dict[Node, list[StandardMeaning]] = {}

    def within(node: Node) -> list[StandardMeaning]:
        if node not in seen:
            inner = (node.meaning,) if isinstance(node, Notation) else node.children
            found = dict.fromkeys(each for child in inner for each in within(child))
            own = [each for source in _BY_THE_WHOLE_FORMULA for each in source(parser, formula, node)]
            own += [each for source in _SOURCES for each in source(parser, node)]
            seen[node] = []
            # What a term stands for may have a standard meaning in its turn, as the densities in a divergence do.
            own += [each for found in own if isinstance(found.fact, Rel) for each in within(found.fact.rhs)]
            seen[node] = [*(closed for each in found for closed in _outside(node, each)), *filter(is_open, own)]
        return seen[node]

    def is_open(found: StandardMeaning) -> bool:
        subject = found.fact.children[0]
        return (
            not isinstance(subject, Sym)
            or parser.table.shape_of(subject).name not in defined
            or (subject.name in parser.table.densities)
        )

    return tuple(dict.fromkeys(within(formula)))


def _outside(node: Node, found: StandardMeaning) -> Iterator[StandardMeaning]:
    if not isinstance(node, Binder) or node.index not in found.fact.free:
        yield found
    elif isinstance(node, Big | Forall):
        yield found._replace(fact=Forall(node.index, node.lower, node.upper, found.fact))
