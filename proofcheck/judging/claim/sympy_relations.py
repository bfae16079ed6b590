"""Verdicts for SymPy relations. They are printed as LaTeX, so that they mix with it and mean what it would."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from proofcheck.errors import UserError
from proofcheck.judging.claim.typed import judge_claim
from proofcheck.judging.verdicts import Judge, NoEvidence, Step
from proofcheck.terms import FALSE, ONE, TRUE, ZERO, Formula, Node, Rel, Sort, Sym, symbol_names, walk
from proofcheck.terms.latex import to_latex
from proofcheck.terms.sympy_bridge import Bridge

# SymPy settles some relations as they are built, and then only its answer arrives.
_SETTLED: dict[Node, Formula] = {TRUE: Rel("=", ZERO, ZERO), FALSE: Rel("=", ZERO, ONE)}


def judge_relations(statements: Sequence[Any], *, judge: Judge) -> list[Step]:
    """The claim comes first and its givens after. Each is a SymPy relation or LaTeX."""
    bridge = Bridge()
    relations = [statement for statement in statements if not isinstance(statement, str)]
    read = [statement if isinstance(statement, str) else _formula(bridge, statement) for statement in statements]
    formulas = [formula for formula in read if isinstance(formula, Formula)]
    claim, *given = [text if isinstance(text, str) else to_latex(text) for text in read]
    given += [*map(to_latex, bridge.assumptions(*relations)), *_declarations(formulas)]
    steps = judge_claim(claim, given, judge=judge)
    claims = [step.claim for step in steps if step.claim]
    understood = symbol_names(*(formula for each in claims for formula in (each.goal, *each.givens)))
    if len(claims) == len(steps) and (lost := sorted(symbol_names(*formulas) - understood)):
        reason = f"the name `{lost[0]}` is used twice, or means something else in LaTeX: rename the symbol"
        return [Step(evidence=NoEvidence.UNREADABLE, source=claim, reason=reason)]
    if read[0] in _SETTLED.values():
        reason = f"SymPy had already made this claim {statements[0]}: build it with evaluate=False to have it checked"
        return [replace(step, reason=reason) for step in steps]
    return steps


def _formula(bridge: Bridge, relation: Any) -> Formula:
    if isinstance(relation, bool):
        raise UserError(f"a claim or given is the Python value {relation}; write an equation as sympy.Eq(a, b)")
    try:
        node = bridge.from_sympy(relation)
    except ValueError as error:
        raise UserError(str(error)) from error
    if not isinstance(node, Formula):
        raise UserError(f"{relation} is not a relation, such as x > 0 or Eq(x, 1)")
    return _SETTLED.get(node, node)


def _declarations(formulas: Sequence[Formula]) -> list[str]:
    """What SymPy knows of a symbol and its LaTeX does not show."""
    free = frozenset().union(*(formula.free for formula in formulas))
    found = []
    for node in walk(*formulas):
        if isinstance(node, Sym) and (node.args or node in free):
            if node.sort is Sort.INTEGER:
                found.append(rf"{to_latex(node)} \in \mathbb{{Z}}")
            if len(node.args) > node.subscripts:
                found.append(rf"{node.name} \text{{ is a function}}")
    return list(dict.fromkeys(found))
