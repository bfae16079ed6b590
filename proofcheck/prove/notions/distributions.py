"""Named distributions at the rates and levels that a goal mentions, and the concentration of sums."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.rules.probability import independent_terms
from proofcheck.kernel.sorts import is_finite, is_integer
from proofcheck.kernel.theorem import RuleError, Theorem, generalise, separate
from proofcheck.library.language import Run
from proofcheck.library.rows import notion
from proofcheck.prove.engine.arithmetic import by_arithmetic, instances
from proofcheck.prove.engine.consequences import from_each_notion
from proofcheck.prove.engine.context import Context
from proofcheck.prove.notions.applying import Values, applied, instances_of, law, stated
from proofcheck.prove.shapes import coefficient_of, outermost
from proofcheck.terms import (
    EULER,
    TWO,
    Big,
    Call,
    Determined,
    Distributed,
    Div,
    Expect,
    Formula,
    If,
    IndependentFamily,
    Neg,
    Node,
    Notion,
    Pow,
    Rel,
    Sym,
    Term,
    call,
    mul,
    sub,
    substitute,
    walk,
)


def _linear_in(context: Context, term: Term, variable: Term) -> tuple[Term, Term] | None:
    """c and d, if the term is c X + d with both fixed. Any entry of the family of X stands in for it."""
    poly, own = context.full.poly(term), context.full.poly(variable)
    atoms = [atom for atom in pl.atoms(poly) if atom.varies]
    bases = [atom for atom in pl.atoms(own) if atom.varies]
    if len(atoms) != 1 or len(bases) != 1:
        return None
    alike = atoms == bases or (
        isinstance(atoms[0], Sym) and isinstance(bases[0], Sym) and atoms[0].name == bases[0].name
    )
    above, below = coefficient_of(poly, atoms[0]), coefficient_of(own, bases[0])
    if not (alike and above and below):
        return None
    slope = context.full.term(Div(pl.to_term(above), pl.to_term(below)))
    return slope, context.full.term(sub(term, mul(slope, variable if atoms == bases else atoms[0])))


def _exponents(goal: Formula) -> Iterator[Term]:
    for node in walk(goal):
        match node:
            case Call("exp", (exponent,)) if exponent.varies:
                yield exponent
            case Pow(base, exponent) if base is EULER and exponent.varies:
                yield exponent


def _events(nodes: Iterable[Node]) -> list[Rel]:
    means = (node.body for node in nodes if isinstance(node, Expect) and not node.given and isinstance(node.body, If))
    return [node for node in walk(*(mean.condition for mean in means)) if isinstance(node, Rel) and node.varies]


def _proposals(context: Context, goal: Formula, sort: str, values: Values) -> list[Term]:
    found = []
    if sort == "rate":
        lines = (_linear_in(context, exponent, values["X"]) for exponent in _exponents(goal))
        found = [line[0] for line in lines if line]
    elif sort in ("level", "whole level"):
        lines = (_linear_in(context, sub(event.lhs, event.rhs), values["X"]) for event in _events(walk(goal)))
        found = [context.full.term(Neg(Div(line[1], line[0]))) for line in lines if line]
    return [term for term in dict.fromkeys(found) if sort != "whole level" or is_integer(term)]


def facts_for(context: Context, goal: Formula) -> list[Theorem]:
    """Moment generating functions and probabilities of the variables in the goal, and the tails of their sums."""
    exponents, events = list(_exponents(goal)), _events(outermost(goal))
    squares = [
        node.body.base
        for node in outermost(goal)
        if isinstance(node, Expect) and isinstance(node.body, Pow) and node.body.exponent is TWO
    ]
    if not (exponents or events or squares or (context.has_notions and _events(walk(goal)))) or not _may_concentrate(
        context
    ):
        return []
    proxies = [
        _proxy(context, atom)
        for exponent in exponents
        for atom in _random_atoms(context, exponent)
        if atom.free <= goal.free
    ]
    known = [
        theorem for theorem in context.known if any(isinstance(node, Distributed) for node in walk(theorem.conclusion))
    ]
    derived = partial(_of_a_distribution, context, goal)
    found = [
        each
        for theorem in (*known, *filter(None, proxies))
        for each in from_each_notion(context.work.indices, theorem, derived)
    ]
    found += [bound for event in events for bound in _tails(context, event)]
    found += filter(
        None, (_orthogonality(context, atom) for square in squares for atom in _random_atoms(context, square))
    )
    old = {theorem.conclusion for theorem in context.known}
    return [part for theorem in found for part in separate(theorem) if part.conclusion not in old]


def _may_concentrate(context: Context) -> bool:
    return context.has_notions or any(
        isinstance(fact, Rel) and fact.varies for theorem in context.known for fact in walk(theorem.conclusion)
    )


def _of_a_distribution(context: Context, goal: Formula, theorem: Theorem) -> Iterator[Theorem]:
    if isinstance(theorem.conclusion, Distributed):
        yield from instances_of(context, theorem, [], partial(_proposals, context, goal))


def _random_atoms(context: Context, term: Term) -> list[Term]:
    atoms = [atom for atom in pl.atoms(context.full.poly(term)) if atom.varies]
    return atoms if len(atoms) == 1 else []


def _tails(context: Context, event: Rel) -> Iterator[Theorem]:
    if event.op in ("=", "!="):
        return
    sizes = [
        (own.args[0], other)
        for own, other in ((event.lhs, event.rhs), (event.rhs, event.lhs))
        if isinstance(own, Call) and own.function == "abs"
    ]
    gaps = [sub(event.lhs, event.rhs), sub(event.rhs, event.lhs)]
    for deviation, margin in sizes or [(sub(each, Expect(each)), Neg(Expect(each))) for each in gaps]:
        for atom in _random_atoms(context, deviation):
            line, proxy = _linear_in(context, deviation, atom), _proxy(context, atom)
            if line and proxy and isinstance(shown := separate(proxy)[0].conclusion, Notion):
                informed = context.knowing(*separate(proxy)[1:]) if separate(proxy)[1:] else context
                values = {
                    "X": shown.args[0],
                    "v": shown.args[1],
                    "Z": deviation,
                    "c": line[0],
                    "t": informed.full.term(margin),
                }
                if bound := applied(informed, law("the tails of a sub-Gaussian variable"), values, separate(proxy)):
                    yield from (bound, *separate(proxy)[1:])


def _proxy(context: Context, variable: Term) -> Theorem | None:
    """That the variable is sub-Gaussian with some variance proxy. Further conjuncts may follow."""
    for theorem in stated(context, Distributed, [variable]):
        match theorem.conclusion:
            case Distributed(phrase, (subject, _)) if (
                phrase == notion("variance_proxy").template and subject is variable
            ):
                return theorem
    if listed := _as_a_list(context, variable):
        return _of_independent_terms(context, *listed) or _of_differences(context, *listed)
    ends = _bounds(context, variable)
    return ends and applied(context, law("Hoeffding's lemma"), {"X": variable, "a": ends[0], "b": ends[1]})


def _bounds(context: Context, variable: Term) -> tuple[Term, Term] | None:
    """Fixed ends that the facts put on the variable."""
    size, ends = context.full.term(call("abs", variable)), dict[bool, Term]()
    for fact in (*context.facts, *instances(context, [variable])):
        relation = fact.conclusion
        if isinstance(relation, Rel) and relation.op in (">", ">=") and relation.varies:
            for own in (variable, size):
                line = _linear_in(context, relation.lhs, own)
                if (
                    line
                    and (slope := pl.as_constant(context.full.poly(line[0])))
                    and not line[1].varies
                    and own in walk(relation)
                ):
                    end = context.full.term(Neg(Div(line[1], line[0])))
                    if own is variable:
                        ends.setdefault(slope < 0, end)
                    elif slope < 0:
                        ends = {False: Neg(end), True: end} | ends
    return (ends[False], ends[True]) if len(ends) == 2 else None


def _of_independent_terms(context: Context, run: Run, term: Term) -> Theorem | None:
    for family in stated(context, IndependentFamily, [term]):
        with suppress(RuleError):
            independence = context.detach(independent_terms(family, Big("sum", run.index, run.lower, run.upper, term)))
            own = independence and _proxy(context, term)
            if independence and own and isinstance(own.conclusion, Notion):
                each = generalise(own, run.index, run.lower, run.upper)
                values = {"X": term, "v": own.conclusion.args[1]}
                return applied(
                    context, law("a sum of independent sub-Gaussian variables"), values, [independence, each], run=run
                )
    return None


def _as_a_list(context: Context, total: Term) -> tuple[Run, Term] | None:
    """The range of a finite sum, and its term at a new index."""
    if (
        not (isinstance(total, Big) and total.op == "sum" and is_finite(total))
        or total.lower.varies
        or total.upper.varies
    ):
        return None
    index = context.fresh_index(total.lower, total.upper, total)
    return Run(index, total.lower, total.upper), substitute(total.body, {total.index: index})


def _by_a_filtration(context: Context, name: str, run: Run, values: Values) -> Theorem | None:
    """A law of martingale differences, for a filtration that the terms are adapted to."""
    for theorem in stated(context, Determined, [values["X"]]):
        match theorem.conclusion:
            case Determined(own, (algebra,)) if own is values["X"]:
                if found := applied(context, law(name), {**values, "F": algebra}, run=run):
                    return found
    return None


def _of_differences(context: Context, run: Run, term: Term) -> Theorem | None:
    if (ends := _bounds(context, term)) is None:
        return None
    size = context.full.term(call("max", Neg(ends[0]), ends[1]))
    return _by_a_filtration(context, "the Azuma-Hoeffding inequality", run, {"X": term, "c": size})


def _orthogonality(context: Context, total: Term) -> Theorem | None:
    listed = _as_a_list(context, total)
    return listed and _by_a_filtration(context, "martingale differences are orthogonal", listed[0], {"X": listed[1]})


def by_distributions(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """The same facts for a subgoal, such as one term of a union bound."""
    found = (
        facts_for(context, goal)
        if depth
        and isinstance(goal, Rel)
        and (context.has_notions or len(context.aims) > 1 or depth == context.strategy.depth)
        else []
    )
    return (by_arithmetic(context, goal, found) or context.knowing(*found).prove(goal, depth - 1)) if found else None
