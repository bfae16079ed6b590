"""Deriving a proved line in the form in which later steps use it. Every move is one of the kernel's rules."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

from proofcheck.kernel import sequent as rules
from proofcheck.kernel.sequent import Sequent
from proofcheck.kernel.theorem import RuleError
from proofcheck.prove.search import QUICK_EFFORT, Prover
from proofcheck.terms import And, Claim, Forall, Formula, Implies, Rel, Sym, conjuncts, surely, symbol_names, within


def restated(proof: Sequent, target: Formula) -> Sequent | None:
    """The target, if it is the proved goal under premises and quantifiers that the kernel allows."""
    with suppress(RuleError):
        return _restated(proof, target, (), frozenset())
    return None


def _restated(proof: Sequent, target: Formula, supposed: tuple[Formula, ...], bound: frozenset[Sym]) -> Sequent:
    """The result mentions the `bound` variables only in hypotheses that are `supposed`, if that can be done."""
    match target:
        case _ if target is proof.goal:
            found = proof
        case _ if target in conjuncts(proof.goal):
            found = rules.conjunct(proof, target)
        case And(parts):
            found = rules.conjoin(*(_restated(proof, part, supposed, bound) for part in parts))
        case Implies(premise, conclusion):
            found = rules.discharge(_restated(proof, conclusion, (*supposed, *conjuncts(premise)), bound), premise)
        case Forall(index, lower, upper, body):
            inside = _restated(proof, body, (*supposed, *within(index, lower, upper)), bound | {index})
            found = rules.generalise(inside, index, lower, upper)
        case _:
            raise RuleError("the target is no form of the goal")
    known = (*supposed, *(each for each in found.hypotheses if bound.isdisjoint(each.free)))
    open_ = [each for each in found.hypotheses if not set(map(surely, conjuncts(each))) <= set(known)]
    shown = (implied(each, known) for each in open_ if each not in known and surely(each) not in known)
    return rules.cut(found, *filter(None, shown))


def without_definitions(proof: Sequent, definitions: Sequence[Formula]) -> Sequent:
    """Drop those that the goal does not mention, the latest first, since it may mention the earlier ones."""
    for definition in reversed(definitions):
        if definition in proof.hypotheses:
            with suppress(RuleError):
                proof = rules.eliminate_definition(proof, definition)
    return proof


def at_chosen_value(proof: Sequent, choice: Formula, known: Iterable[Formula]) -> Sequent | None:
    """The proof without its hypothesis `u = t`, if the goal is not about u and t meets all else that is asked of u."""
    equation = choice
    while isinstance(equation, Forall):
        equation = equation.body
    if not (isinstance(equation, Rel) and equation.op == "=" and isinstance(equation.lhs, Sym)):
        return None
    name = equation.lhs.name
    if name in symbol_names(proof.goal):
        return None
    grounds = [choice, *(each for each in known if name not in symbol_names(each))]
    for asked in [each for each in proof.hypotheses if each is not choice and name in symbol_names(each)]:
        if (shown := _implied(asked, tuple(dict.fromkeys(grounds)))) is None:
            return None
        proof = rules.cut(proof, shown)
    with suppress(RuleError):
        return rules.eliminate_definition(proof, choice)
    return None


def implied(formula: Formula, known: Iterable[Formula]) -> Sequent | None:
    """A side condition, such as the range of an index, from the known formulas that are about its symbols alone."""
    names = symbol_names(formula)
    near = [each for each in dict.fromkeys(known) if not names.isdisjoint(symbol_names(each))]
    own = [each for each in near if symbol_names(each) <= names]
    return _implied(formula, tuple(own)) or _implied(formula, tuple(near))


@lru_cache(maxsize=1024)
def _implied(formula: Formula, known: tuple[Formula, ...]) -> Sequent | None:
    proof = Prover(Claim(formula, known), hasty=True).prove(QUICK_EFFORT)
    return proof.sequent if proof and not proof.needs else None
