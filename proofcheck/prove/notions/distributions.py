"""Named distributions at the rates and levels that a goal mentions, and the concentration of sums."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.rules.operators import termwise
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import RuleError, Theorem, generalise, separate
from proofcheck.library.language import Run
from proofcheck.prove.engine.arithmetic import by_arithmetic, instances
from proofcheck.prove.engine.consequences import from_each_notion
from proofcheck.prove.engine.context import Context, flattened
from proofcheck.prove.notions.applying import Values, among, applied, instances_of, law, stated
from proofcheck.prove.notions.families import NORMAL, SUB_GAUSSIAN, Closure, listed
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
    Independent,
    Neg,
    Node,
    Notion,
    Pow,
    Rel,
    Sym,
    Term,
    call,
    map_children,
    mul,
    sub,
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


def _at_an_entry(term: Term) -> Term:
    """The term with each maximum replaced by its entry, whose mean bounds that of the whole."""
    return term.body if isinstance(term, Big) and term.op == "max" else map_children(term, _at_an_entry)


def _events(nodes: Iterable[Node]) -> list[Rel]:
    means = (node.body for node in nodes if isinstance(node, Expect) and not node.given and isinstance(node.body, If))
    return [node for node in walk(*(mean.condition for mean in means)) if isinstance(node, Rel) and node.varies]


def _proposals(context: Context, goal: Formula, sort: str, values: Values) -> list[Term]:
    found = []
    if sort == "rate":
        exponents = (_at_an_entry(context.full.term(exponent)) for exponent in _exponents(goal))
        lines = (_linear_in(context, exponent, values["X"]) for exponent in exponents)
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
    if not (exponents or events or squares or _events(walk(goal))) or not _may_concentrate(context):
        return []
    proxies = [
        _proxy(context, atom)
        for exponent in exponents
        for atom in _random_atoms(context, exponent)
        if atom.free.isdisjoint(exponent.free - goal.free)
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
    found += [bound for total in outermost(goal) if isinstance(total, Big) for bound in summed_tails(context, total)]
    found += filter(
        None, (_orthogonality(context, atom) for square in squares for atom in _random_atoms(context, square))
    )
    old = {theorem.conclusion for theorem in context.known}
    return [part for theorem in found for part in flattened(context, theorem) if part.conclusion not in old]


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


def summed_tails(context: Context, total: Big) -> Iterator[Theorem]:
    """For a sum of probabilities, the sum of a bound on each."""
    terms = listed(context, total) if _events(outermost(total.body)) else None
    if terms is None:
        return
    run, term = terms
    chance = context.full.term(term)
    for bound in (
        part for event in _events(outermost(term)) for tail in _tails(context, event) for part in separate(tail)
    ):
        if (
            isinstance(bound.conclusion, Rel)
            and bound.conclusion.op == "<="
            and context.full.term(bound.conclusion.lhs) is chance
        ):
            with suppress(RuleError):
                each = context.full.combine(Rel("<=", term, bound.conclusion.rhs), [[bound]])
                yield termwise(generalise(each, run.index, run.lower, run.upper))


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


class _Proxies(Closure):
    """Bounded variables and sums of martingale differences are sub-Gaussian too."""

    def of_part(self, part: Term) -> Theorem | None:
        context = self._context
        if found := super().of_part(part):
            return found
        if terms := listed(context, part):
            return _of_differences(context, *terms)
        ends = _bounds(context, part)
        return ends and applied(context, law("Hoeffding's lemma"), {"X": part, "a": ends[0], "b": ends[1]})


def _proxy(context: Context, variable: Term) -> Theorem | None:
    """That the variable is sub-Gaussian with some variance proxy. Further conjuncts may follow."""
    return _Proxies(context, SUB_GAUSSIAN).of_part(variable)


def by_closure(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if not isinstance(goal, Distributed):
        return None
    for closure in (Closure(context, NORMAL), _Proxies(context, SUB_GAUSSIAN)):
        if goal.phrase == closure.phrase and (found := closure.of(goal.args[0])):
            return closure.restated(found, goal.args)
    known = stated(context, Distributed, [goal])
    independent = [theorem for theorem in context.known if isinstance(theorem.conclusion, Independent)]
    sums = (found for theorem in known for found in instances_of(context, theorem, [*known, *independent], among({})))
    return next((found for found in sums if found.conclusion is goal), None)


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
    terms = listed(context, total)
    return terms and _by_a_filtration(context, "martingale differences are orthogonal", terms[0], {"X": terms[1]})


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
