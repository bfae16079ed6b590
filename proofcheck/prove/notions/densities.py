"""Working out the mean of a function of one random variable, from its two values or from its density."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce

from proofcheck.kernel.arithmetic.solver import Method
from proofcheck.kernel.normal.measurable import sources
from proofcheck.kernel.rules import densities, operators, probability
from proofcheck.kernel.rules.real_functions import at_each_outcome
from proofcheck.kernel.theorem import RuleError, Theorem, modus_ponens, separate
from proofcheck.library.rows import notion
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.notions.applying import by_rewriting, stated
from proofcheck.prove.probability.random_indices import value_by_value
from proofcheck.prove.shapes import has_operator, outermost, put
from proofcheck.terms import (
    INF,
    ZERO,
    Add,
    And,
    Big,
    Call,
    Distributed,
    Div,
    Expect,
    Formula,
    If,
    Implies,
    Node,
    Or,
    Rel,
    Sym,
    Term,
    add,
    indicator,
    mul,
    sub,
    substitute,
)


def _variables(body: Term) -> list[Sym]:
    return [source for source in dict.fromkeys(sources(body)) if isinstance(source, Sym)]


def _two_values(context: Context, variable: Sym) -> Iterator[tuple[Theorem, Term, Term]]:
    for theorem in stated(context, Or, [variable]):
        match theorem.conclusion:
            case Or((Rel("=", one, first), Rel("=", other, second))) if one is variable is other:
                yield from [] if first.varies or second.varies else [(theorem, first, second)]


def on_two_values(context: Context, atom: Term) -> Theorem | None:
    """Every function of a variable that takes two values agrees with a straight line."""
    if not isinstance(atom, Expect) or (isinstance(atom.body, Sym) and atom.body.random) or has_operator(atom.body):
        return None
    for variable in _variables(atom.body):
        for cases, first, second in _two_values(context, variable):
            plain = {each: Sym(f"#{place}", (), each.sort) for place, each in enumerate(_variables(atom.body))}
            x, curve = plain[variable], reduce(lambda term, each: put(term, each, plain[each]), plain, atom.body)
            start, end = (substitute(curve, {x: value}) for value in (first, second))
            line = add(start, mul(sub(end, start), Div(sub(x, first), sub(second, first))))
            if not context.bare.poly(sub(curve, line)):
                continue
            if general := _in_both_cases(context, Rel("=", curve, line), x, (first, second)):
                each = at_each_outcome(general, {name: each for each, name in plain.items()})
                return probability.expectation_is_monotone(modus_ponens(each, cases), atom.given)
    return None


def _in_both_cases(context: Context, equation: Rel, x: Sym, values: tuple[Term, Term]) -> Theorem | None:
    difference, premises = sub(equation.lhs, equation.rhs), list[Theorem]()
    for value in values:
        if (there := context.shows(Rel("=", substitute(difference, {x: value}), ZERO))) is None:
            return None
        premises += [there, operators.equal_arguments(difference, x, x, value)]
    either = Or(tuple(Rel("=", x, value) for value in values))
    return context.work.ask(Implies(either, equation), premises, Method.LINEAR, QUICK_LIMIT).theorem


def _by_masses(context: Context, body: Term) -> Theorem | None:
    """The mean of a function of one variable, if the givens list the chances of all its values."""
    if len(own := _variables(body)) != 1 or has_operator(body):
        return None
    said = [each.conclusion for each in context.known if isinstance(each.conclusion, Rel)]
    said += [each.body for each in context.universals if isinstance(each.body, Rel) and own[0].name in each.families]
    values = []
    for side in (side for each in said if each.op == "=" for side in each.children):
        match side:
            case Expect(If(Rel("=", Sym(name), value)), ()) if name == own[0].name and not value.varies:
                values.append(value)
    with suppress(RuleError):
        law = len(values) > 1 and context.detach(densities.mean_by_masses(own[0], [*dict.fromkeys(values)], body))
        return law if law and isinstance(law.conclusion, And) else None
    return None


def on_listed_values(context: Context, atom: Term) -> Theorem | None:
    if not isinstance(atom, Expect) or atom.given or (isinstance(atom.body, If) and _is_a_value(atom.body.condition)):
        return None
    return (law := _by_masses(context, atom.body)) and separate(law)[0]


def _is_a_value(event: Formula) -> bool:
    return isinstance(event, Rel) and event.op in ("=", "!=")


def _distribution(context: Context, body: Term) -> Theorem | None:
    """The named distribution of the one variable in the body."""
    own = _variables(body) if context.has_notions else []
    for theorem in stated(context, Distributed, own) if len(own) == 1 else ():
        said = theorem.conclusion
        if (
            isinstance(said, Distributed)
            and said.args[0] is own[0]
            and ((row := notion(said.phrase)).density or row.mass)
        ):
            return theorem
    return None


def _integrated(context: Context, body: Term) -> Theorem | None:
    with suppress(RuleError):
        return (theorem := _distribution(context, body)) and context.detach(densities.mean_by_density(theorem, body))
    return None


def show_mean(context: Context, condition: Formula) -> Theorem | None:
    """That a mean exists, because its integral does, or the other way round."""
    match condition:
        case Rel("<", Expect(Call("abs", (body,)), ()), end) if end is INF:
            return (law := _integrated(context, body) or _by_masses(context, body)) and separate(law)[-1]
        case Rel("<", Big("integral") as integral, end) if end is INF:
            return (law := _tail_integral(context, integral)) and separate(law)[-1]
    return None


def _values(context: Context, mean: Expect) -> Iterator[Theorem]:
    match mean.body:
        case If(Rel("=", Add((one, other)), total)):
            if (first := _distribution(context, one)) and (second := _distribution(context, other)):
                yield densities.convolution(first, second, total)
        case If(Rel(_, lhs, rhs) as event) if mean.body is indicator(event):
            theorem, level = _distribution(context, mean.body), rhs if lhs.varies else lhs
            with suppress(RuleError):
                law = theorem and context.detach(densities.chance_by_density(theorem, level))
                yield from separate(law) if law else ()
        case body if law := _integrated(context, body):
            yield separate(law)[0]


def by_densities(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth < 2 or not context.has_notions or not isinstance(goal, Rel):
        return None
    means = [node for node in dict.fromkeys(outermost(goal)) if isinstance(node, Expect) and not node.given]
    integrates = any(isinstance(node, Big) for node in outermost(goal))
    unknown = (
        mean
        for mean in means
        if integrates or (not isinstance(mean.body, If) and has_operator(context.full.term(mean)))
    )
    if not (values := [value for mean in unknown for value in _values(context, mean)]):
        return None
    return by_arithmetic(context, goal, values) or by_rewriting(context, goal, values, depth)


def by_values(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """A mean over a random index with finitely many values, value by value."""
    if depth < context.strategy.depth or not isinstance(goal, Rel):
        return None
    written = (node for whole in (goal, context.full.formula(goal)) for node in outermost(whole))
    means = [node for node in dict.fromkeys(written) if isinstance(node, Expect) and not isinstance(node.body, If)]
    if not (values := list(filter(None, (value_by_value(context, mean) for mean in means)))):
        return None
    return by_arithmetic(context, goal, values) or by_rewriting(context, goal, values, depth)


def _tail_integral(context: Context, integral: Node) -> Theorem | None:
    """That an integral of tail probabilities is a mean, and that it exists."""
    match integral:
        case Big("integral", index, start, end, Expect(If(Rel(">" | ">=" as op, variable, level)), ())) if (
            start is ZERO and end is INF and level is index and index not in variable.free
        ):
            return context.detach(densities.mean_by_tails(variable, index, op))
    return None


def by_tails(context: Context, goal: Formula, depth: int) -> Theorem | None:
    laws = [law for node in outermost(goal) if depth > 1 and (law := _tail_integral(context, node))]
    return by_arithmetic(context, goal, laws) if laws else None
