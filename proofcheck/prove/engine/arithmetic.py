"""Choosing the premises of a goal without binders, and putting it to z3."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial

from proofcheck.kernel.arithmetic.intervals import Ranges
from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.engine.equations import Equations
from proofcheck.prove.engine.knowledge import Knowledge
from proofcheck.prove.engine.relevance import has_stray_product, has_wild_factor, needed
from proofcheck.prove.engine.universals import Binding, Universal, entries_among
from proofcheck.prove.sampling.trials import has_no_proof
from proofcheck.prove.shapes import entries, has_inner_product, has_operator, is_equation, is_linear, leaves
from proofcheck.terms import FALSE, Add, Big, Expect, Formula, Mul, Neg, Node, Num, Rel, Sym, Term, symbol_names, walk

QUICK_LIMIT = 6_000
USUAL_LIMIT = 40_000
LONG_LIMIT = 300_000
"""z3's units of work: for a side condition, a subgoal, and the last try at a claim."""
MAX_PREMISES = 150
MAX_QUICK_ATOMS = 4
UNITS_PER_DECISION = 3


class Premises(Knowledge):
    """All that the premises of a question are chosen from: the facts, and the statements for all values."""

    universals: list[Universal]
    equations: Equations
    instantiating: list[Universal]
    """The statements whose instances are being normalised at this moment."""
    squares: dict[Formula, Theorem]
    """The signs of the squared norms that were met under a root, as they were written."""


def _squares_among(context: Premises, atoms: Collection[Node]) -> list[Theorem]:
    """The signs of the squared norms that are made of these atoms, in normal form."""
    if not context.squares or sum(map(has_inner_product, atoms)) < 2:
        return []
    normal = (
        context.memory.recall(("square", written), partial(context.normalised, sign))
        for written, sign in list(context.squares.items())
    )
    return [sign for signs in normal for sign in signs or () if all(leaf in atoms for leaf in leaves(sign.conclusion))]


def _instance(context: Premises, universal: Universal, binding: Binding) -> list[Theorem]:
    context.instantiating.append(universal)
    try:
        instance = universal.at(context, binding, guarded=True)
        return context.normalised(instance) if instance else []
    finally:
        context.instantiating.pop()


def _is_quick(universal: Universal, targets: Sequence[Node]) -> bool:
    """Whether a side condition is worth an instance: no recurrence, and no operator unless it asks about a like one."""
    if universal.recurring_slots or any(map(has_operator, universal.guards)):
        return False
    own = [symbol_names(leaf) for leaf in leaves(universal.body) if has_operator(leaf)]
    match universal.body:
        case Rel("=", Sym(name), _):
            wanted = any(isinstance(each, Sym) and each.name == name for each in targets)
            return wanted and not (own and universal.body.varies)
    asked = [{entry.name for entry, _ in entries(each)} for each in targets if has_operator(each)] if own else []
    return all(any(names <= held for names in asked if names) for held in own)


def instances(context: Premises, targets: Sequence[Node], *, quick: bool = False) -> list[Theorem]:
    """The statements for all values, at the indices that the targets mention; in normal form.

    Normalising an instance asks for signs, and so for more instances. No statement is used for its own, and a
    quick question uses no recurrence, or that would never end.
    """
    found: list[Theorem] = []
    targets = tuple(targets)
    families = {entry.name for entry, _ in entries_among(targets)}
    for universal in context.universals:
        unmatched = universal.families and families.isdisjoint(universal.families)
        if unmatched or universal.absorbed or universal in context.instantiating:
            continue
        if quick and (universal.theorem in context.equations.applied or not _is_quick(universal, targets)):
            continue
        for binding in universal.bindings(context, targets):
            key = (universal, *map(binding.__getitem__, universal.variables))
            found += context.memory.recall(key, partial(_instance, context, universal, binding)) or []
    return found


def _is_tied(context: Premises, fact: Formula, reached: Collection[Node], quick: bool) -> bool:
    """A definition matters only once its name does. A quick question follows no fact that brings in much."""
    atoms = leaves(fact)
    new = [leaf for leaf in atoms if leaf not in reached]
    if (name := context.names.get(fact)) in atoms and isinstance(name, Sym) and (quick or not name.args):
        return name in reached
    if not quick or not new:
        return True
    if any(map(has_operator, new)):
        return any(has_operator(leaf) for leaf in atoms if leaf in reached)
    return is_linear(fact) or len(atoms) <= MAX_QUICK_ATOMS


def _is_average(atom: Node) -> bool:
    return isinstance(atom, Expect) or (isinstance(atom, Big) and atom.op in ("sum", "integral"))


def gather(
    context: Premises,
    targets: Sequence[Formula],
    extra: Iterable[Theorem] = (),
    rounds: int = 1,
    *,
    quick: bool = False,
) -> list[Theorem]:
    """Facts, lemmas and instances that are tied to the targets through shared atoms. `extra` is in normal form."""
    chosen = {theorem.conclusion: theorem for theorem in extra}
    pending = [leaf for formula in (*targets, *chosen) for leaf in leaves(formula)]
    reached: dict[Node, None] = {}
    pool = context.facts
    # The sign of a sum is costly to find, and next to never helps with an equation.
    identity = bool(context.aims) and is_equation(context.aims[-1]) and not quick
    for turn in range(rounds + 1):
        while pending and len(chosen) < MAX_PREMISES:
            new = [leaf for leaf in dict.fromkeys(pending) if leaf not in reached]
            reached.update(dict.fromkeys(new))
            apart = reached.keys().isdisjoint
            near = [fact for fact in pool if fact.conclusion not in chosen and not apart(leaves(fact.conclusion))]
            tied = [fact for fact in near if _is_tied(context, fact.conclusion, reached, quick)]
            signed = [leaf for leaf in new if not (identity and _is_average(leaf))]
            tied += [lemma for leaf in signed for lemma in context.lemmas_about(leaf)]
            added = {fact.conclusion: fact for fact in tied if fact.conclusion not in chosen}
            chosen.update(added)
            pending = [leaf for formula in added for leaf in leaves(formula)]
        if turn == rounds or not context.universals or not (more := instances(context, list(reached), quick=quick)):
            break
        pool, pending = [*pool, *more], list(reached)
    chosen.update((sign.conclusion, sign) for sign in _squares_among(context, reached))
    return [*chosen.values(), *(fact for fact in context.facts if fact.conclusion is FALSE)]


def is_box(goal: Formula, premises: Sequence[Theorem]) -> bool:
    """Whether the goal is linear and each premise bounds one atom, so that z3 adds nothing to interval arithmetic."""
    formulas = (goal, *(premise.conclusion for premise in premises))
    return all(isinstance(each, Rel) and each.op in (">", ">=") and is_linear(each) for each in formulas) and all(
        isinstance(node, Rel | Add | Neg | Mul | Num | Sym) and (each is goal or len(leaves(each)) == 1)
        for each in formulas
        for node in walk(each)
    )


def decide(
    context: Premises, goal: Formula, premises: Sequence[Theorem], limit: int, *, hint: bool = False
) -> Theorem | None:
    """The goal by arithmetic alone, cheapest method first. With `hint`, a point where it fails is kept."""
    for premise in premises:
        if premise.conclusion is goal:
            return premise
    context.work.spend(UNITS_PER_DECISION + len(premises))
    relevant = needed(goal, premises)
    if not hint and (relevant is None or (limit <= QUICK_LIMIT and has_wild_factor(goal, relevant))):
        return None
    premises = premises if relevant is None else relevant
    if has_no_proof(goal, (premise.conclusion for premise in premises)):
        return None
    if (proof := Ranges(premises).show(goal)) or (not hint and is_box(goal, premises)):
        return proof
    ask = context.work.ask
    if not has_stray_product(goal, premises):
        proof = ask(goal, premises, Method.LINEAR, limit).theorem
        if proof or (not hint and is_linear(goal) and all(is_linear(fact.conclusion) for fact in premises)):
            return proof
    own = set(leaves(goal))
    near = [fact for fact in premises if own.issuperset(leaves(fact.conclusion))]
    if limit > QUICK_LIMIT and len(near) < len(premises):
        signs = [context.sign(leaf) for leaf in leaves(goal) if isinstance(leaf, Term)]
        near = list(dict.fromkeys((*near, *filter(None, signs))))
        if near and (proof := ask(goal, near, Method.CELLS, USUAL_LIMIT).theorem):
            return proof
    plan = [(Method.CELLS, min(limit, USUAL_LIMIT))]
    if limit > QUICK_LIMIT:
        plan += [(Method.INCREMENTAL, USUAL_LIMIT // 2), (Method.SHUFFLED, USUAL_LIMIT)]
    if limit > USUAL_LIMIT:
        plan.append((Method.CELLS, limit))
    for method, allowed in plan:
        answer = ask(goal, premises, method, allowed, hint=hint)
        if answer.theorem or answer.satisfiable:
            break
    if answer.point:
        context.work.hints.append(dict(answer.point))
    return answer.theorem


def by_arithmetic(
    context: Premises, goal: Formula, lemmas: Iterable[Theorem] = (), *, limit: int = USUAL_LIMIT, rounds: int = 2
) -> Theorem | None:
    """The goal from the lemmas and whatever is known about the atoms in them. Nothing need be in normal form."""
    normal = context.full.formula(goal)
    extra = [part for lemma in lemmas for part in context.normalised(lemma)]
    proof = decide(context, normal, gather(context, [normal], extra, rounds), limit)
    return proof and context.full.conclude(goal, proof)
