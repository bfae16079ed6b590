"""Sequents: what is proved of statements as they are written, and the rules by which a document's lines are joined.

A sequent says: wherever every hypothesis is defined and holds, the goal is defined and holds. `assumptions` spells out
what that asserts. Unlike a theorem, a sequent thus owes nothing to the value that an undefined term is given.
`from_theorems` is the only way to start one from the laws of mathematics; the other rules close chains, scopes and
needs.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import cast

from proofcheck.kernel.definedness import conditions, guarded
from proofcheck.kernel.finiteness import begs_the_question, granted
from proofcheck.kernel.moments import has_all_moments
from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.kernel.theorem import RuleError, Sealed, Theorem, require, require_arbitrary
from proofcheck.terms import (
    FALSE,
    INF,
    NEG_INF,
    Add,
    And,
    Big,
    Call,
    Claim,
    Div,
    Expect,
    Forall,
    Formula,
    Implies,
    Mul,
    Neg,
    Node,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    chained,
    conjuncts,
    map_children,
    surely,
    symbol_names,
    unfold,
    walk,
    within,
)
from proofcheck.terms.traverse import N


@dataclass(frozen=True, init=False)
class Sequent(Sealed):
    goal: Formula
    hypotheses: tuple[Formula, ...]


def _sequent(goal: Formula, hypotheses: Iterable[Formula]) -> Sequent:
    made = object.__new__(Sequent)
    made.__dict__.update(goal=goal, hypotheses=tuple(dict.fromkeys(hypotheses)))
    return made


def _defined(*nodes: Node) -> list[Formula]:
    return [condition for node in nodes for condition in conditions(unfold(node), {})]


def assumptions(claim: Claim) -> dict[Formula, Formula]:
    """Each formula that a proof may assume, with the given or lemma that asserts it by being true and defined."""
    found: dict[Formula, Formula] = {}
    for stated in (*claim.givens, *claim.lemmas):
        plain = guarded(unfold(stated))
        for formula in (*granted(plain, unfold(claim.goal)), plain):
            found.setdefault(formula, stated)
    return found


def from_theorems(
    claim: Claim, theorem: Theorem, defined: Sequence[Theorem] = (), assumed: Sequence[Formula] = ()
) -> Sequent:
    """The claim's goal, from a theorem that states it and others that state its conditions of being defined.

    The hypotheses are the givens that they rest on, the conditions that they do not show, and what is `assumed`.
    """
    goal = unfold(claim.goal)
    require(theorem.conclusion is goal, "the theorem is not the goal")
    require(not begs_the_question(goal, theorem, *defined), "the proof presumes the finiteness that is claimed")
    shown = {proof.conclusion for proof in defined}
    needs = (*(condition for condition in conditions(goal, claim.domains) if condition not in shown), *assumed)
    allowed = assumptions(claim)
    rested_on = theorem.hypotheses.union(*(proof.hypotheses for proof in defined))
    require(rested_on <= {*allowed, *needs}, "the proof assumes something that was not given")
    origins = {allowed[formula] for formula in rested_on if formula in allowed}
    return _sequent(claim.goal, (*(stated for stated in (*claim.givens, *claim.lemmas) if stated in origins), *needs))


def assume(formula: Formula) -> Sequent:
    return _sequent(formula, [formula])


def weaken(sequent: Sequent, *hypotheses: Formula) -> Sequent:
    return _sequent(sequent.goal, (*sequent.hypotheses, *hypotheses))


def cut(sequent: Sequent, *lemmas: Sequent) -> Sequent:
    """Replace each hypothesis that one of the lemmas proves by the hypotheses of that lemma."""
    proofs = {lemma.goal: lemma.hypotheses for lemma in lemmas}
    return _sequent(sequent.goal, (new for old in sequent.hypotheses for new in proofs.get(old, (old,))))


def conjoin(*parts: Sequent) -> Sequent:
    return _sequent(And(tuple(part.goal for part in parts)), (each for part in parts for each in part.hypotheses))


def conjunct(sequent: Sequent, part: Formula) -> Sequent:
    require(part in conjuncts(sequent.goal), "the formula is no conjunct of the goal")
    return _sequent(part, sequent.hypotheses)


def fold(sequent: Sequent, written: Formula) -> Sequent:
    """The goal in other notation with the same meaning."""
    require(unfold(written) is unfold(sequent.goal), "the formulas differ in meaning")
    return _sequent(written, sequent.hypotheses)


def transitivity(first: Sequent, second: Sequent) -> Sequent:
    """From `a <= b` and `b < c`, `a < c`, and likewise for the other relations that join."""
    whole = chained(first.goal, second.goal)
    if whole is None or first.goal.children[-1] in (INF, NEG_INF):
        raise RuleError("the links do not join")
    return _sequent(whole, (*first.hypotheses, *second.hypotheses))


def detach(implication: Sequent, premise: Sequent) -> Sequent:
    if not (isinstance(implication.goal, Implies) and implication.goal.premise is premise.goal):
        raise RuleError("the second sequent is not the premise of the first")
    return _sequent(implication.goal.conclusion, (*implication.hypotheses, *premise.hypotheses))


def replaced(node: N, old: Term, new: Term) -> N:
    """The node with one term for another, at the places where only its value under the usual distribution matters."""
    if node is old:
        sized = any(isinstance(part, Call) and part.function == "identity" for part in walk(old, new))
        return node if sized or is_matrix(old) != is_matrix(new) else cast(N, new)
    match node:
        case Rel(_, lhs, rhs) if not {lhs, rhs}.isdisjoint((INF, NEG_INF)):
            return node
        case Big(index=index) if index in old.free | new.free:
            return node
        case Big(body=body) | Expect(body, ()):
            return replace(node, body=replaced(body, old, new))
        case Rel() | Add() | Neg() | Mul() | Div() | Pow() | Call():
            return map_children(node, lambda child: replaced(child, old, new))
    return node


def replacement(sequent: Sequent, equation: Sequent, goal: Formula) -> Sequent:
    """From `a = b`, and a relation with one of these written for the other, that relation."""
    match unfold(equation.goal):
        case Rel("=", a, b) if {a, b}.isdisjoint((INF, NEG_INF)):
            if unfold(sequent.goal) in (replaced(unfold(goal), a, b), replaced(unfold(goal), b, a)):
                return _sequent(goal, (*sequent.hypotheses, *equation.hypotheses))
    raise RuleError("the equation does not turn the one relation into the other")


def from_contradiction(sequent: Sequent, goal: Formula) -> Sequent:
    require(sequent.goal is FALSE, "the sequent is no contradiction")
    return _sequent(goal, sequent.hypotheses)


def discharge(sequent: Sequent, premise: Formula) -> Sequent:
    """From B under hypotheses that A states, A implies B wherever A is defined."""
    require(not premise.varies, "an implication holds outcome by outcome, so a random premise cannot be closed")
    stated = set(conjuncts(premise))

    def is_stated(formula: Formula) -> bool:
        return surely(formula) in stated or stated.issuperset(map(surely, conjuncts(formula)))

    left = [hypothesis for hypothesis in sequent.hypotheses if not is_stated(hypothesis)]
    return _sequent(Implies(premise, sequent.goal), (*_defined(premise), *left))


def generalise(sequent: Sequent, index: Sym, lower: Term, upper: Term) -> Sequent:
    """From a statement about an index of which nothing is assumed but its range, the statement for the whole range."""
    left = [hypothesis for hypothesis in sequent.hypotheses if hypothesis not in within(index, lower, upper)]
    require_arbitrary(index, (lower, upper), left)
    return _sequent(Forall(index, lower, upper, sequent.goal), (*_defined(lower, upper), *left))


def eliminate_definition(sequent: Sequent, definition: Formula) -> Sequent:
    """Drop `f(x) = t` if nothing else mentions f, since some f meets it wherever t is defined."""
    left = [hypothesis for hypothesis in sequent.hypotheses if hypothesis is not definition]
    equation, bound, others = unfold(definition), set(), list[Node]()
    while isinstance(equation, Forall | Implies):
        if isinstance(equation, Forall):
            bound.add(equation.index)
        others += equation.children[:-1]
        equation = equation.body if isinstance(equation, Forall) else equation.conclusion
    if not (isinstance(equation, Rel) and equation.op == "=" and isinstance(equation.lhs, Sym)):
        raise RuleError("the hypothesis is no definition")
    head, value = equation.lhs, equation.rhs
    elsewhere = symbol_names(sequent.goal, *left, *others, *head.args, value)
    require(head.name not in elsewhere, "the name is in use")
    require((value.free & bound) <= set(head.args), "the value is not fixed by the arguments")
    require(not any(variable.random for variable in bound), "an argument is random")
    require(head.sort is not Sort.INTEGER or is_integer(value), "the name is an integer, and the value may not be")
    require(is_matrix(head) == is_matrix(value), "only one of name and value is a matrix")
    require(not value.varies or (head.random and has_all_moments(value)), "a symbol cannot stand for this random value")
    return _sequent(sequent.goal, (*_defined(definition), *left))
