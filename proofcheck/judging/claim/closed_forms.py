"""Refuting a claim about a limit or a distribution with infinitely many values, by a closed form that is proved."""

from dataclasses import replace

from proofcheck.library.language import Scope
from proofcheck.library.rows import notion
from proofcheck.prove.search import QUICK_EFFORT, Prover
from proofcheck.terms import (
    FALSE,
    INF,
    NEG_INF,
    Big,
    Claim,
    Distributed,
    Distributional,
    Expect,
    Forall,
    Formula,
    Independent,
    IndependentFamily,
    Node,
    Notion,
    Rel,
    Sym,
    Tends,
    Term,
    all_of,
    conjuncts,
    of_partial_sums,
    symbol_names,
    unfold,
    walk,
)


def in_closed_form(claim: Claim, prover: Prover) -> Claim | None:
    """A claim about the parameters alone, which fails only where this one does.

    Variables with given distributions exist for all parameters that the notions allow, and may be taken independent.
    """
    goal, givens = unfold(claim.goal), [part for given in claim.givens for part in conjuncts(unfold(given))]
    if isinstance(goal, Tends):
        return _of_a_limit(claim, goal, prover.limit())
    match goal:
        case Rel("<", Big("sum", upper=upper) as series, end) if upper is INF and end is INF and not series.varies:
            diverges = Prover(replace(claim, goal=of_partial_sums(series, INF))).prove(QUICK_EFFORT)
            return replace(claim, goal=FALSE, lemmas=()) if diverges and not diverges.needs else None
        case Distributed():
            return _of_a_distribution(claim, goal, prover)
    return _of_moments(claim, goal, givens, prover)


def _of_a_distribution(claim: Claim, goal: Distributed, prover: Prover) -> Claim | None:
    """A variable has not the distribution if it has another mean or second moment."""
    row = notion(goal.phrase)
    implied = map(Scope(row.of, dict(zip(row.of, goal.args, strict=True))).formula, row.implies)
    moments = [each for each in implied if isinstance(each, Rel) and isinstance(each.lhs, Expect)][:2]
    givens = [part for given in claim.givens for part in conjuncts(unfold(given))]
    found = [each for moment in moments if (each := _of_moments(claim, moment, givens, prover))]
    return replace(found[0], goal=all_of(each.goal for each in found)) if found else None


def _of_moments(claim: Claim, goal: Formula, givens: list[Formula], prover: Prover) -> Claim | None:
    laws = [given for given in givens if isinstance(_innermost(given), Distributed)]
    subjects = [_innermost(law).children[0] for law in laws]
    if not laws or not isinstance(goal, Rel) or goal.varies or claim.for_some:
        return None
    if not all(map(_is_a_name, subjects)) or len(symbol_names(*map(_bare, subjects))) < len(subjects):
        return None
    others = [given for given in givens if given not in laws and not _only_separates(given)]
    if any(node.varies or isinstance(node, Expect | Distributional) for node in walk(*others)):
        return None
    sides = prover.closed_forms(goal.lhs, goal.rhs)
    if sides is None or any(node.varies or isinstance(node, Expect) for node in walk(*sides)):
        return None
    parameters = list(map(_allowed, laws))
    return replace(claim, goal=Rel(goal.op, *sides), givens=(*others, *parameters), lemmas=())


def _of_a_limit(claim: Claim, goal: Tends, value: Term | None) -> Claim | None:
    if value is None:
        return None
    if value in (INF, NEG_INF) or goal.value in (INF, NEG_INF):
        return None if value is goal.value else replace(claim, goal=FALSE, lemmas=())
    return None if goal.kind == "O" else replace(claim, goal=Rel("=", value, goal.value), lemmas=())


def _innermost(formula: Formula) -> Formula:
    return _innermost(formula.body) if isinstance(formula, Forall) else formula


def _is_a_name(term: Node) -> bool:
    return isinstance(term, Sym) and term.random and not any(arg.varies for arg in term.args)


def _bare(term: Node) -> Node:
    return replace(term, args=()) if isinstance(term, Sym) else term


def _only_separates(given: Formula) -> bool:
    match _innermost(given):
        case Independent(members, False):
            return all(map(_is_a_name, members)) and len(set(map(_bare, members))) == len(members)
        case IndependentFamily(False, index, _, _, body):
            return _is_a_name(body) and index in body.children
    return False


def _allowed(law: Formula) -> Formula:
    if isinstance(law, Forall):
        fills = law.index in _innermost(law).children[0].children
        return replace(law, body=_allowed(law.body)) if fills else FALSE
    if not isinstance(law, Notion):
        return FALSE
    row = notion(law.phrase)
    return all_of(map(Scope(row.of, dict(zip(row.of, law.args, strict=True))).formula, row.requires))
