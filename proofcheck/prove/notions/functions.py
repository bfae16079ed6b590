"""Goals about the values of functions and operators, from what their notions say at the points in sight."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.rules.library import continuous_is_integrable
from proofcheck.kernel.theorem import RuleError, Theorem, separate
from proofcheck.library.language import MAPS, Run, space_of
from proofcheck.library.rows import notion as row_of
from proofcheck.prove.algebra.elimination import Elimination
from proofcheck.prove.algebra.extremes import entry_bounds, is_extreme
from proofcheck.prove.algebra.roots import count_roots, squared_bounds
from proofcheck.prove.averages.operators import Expectation
from proofcheck.prove.averages.pointwise import as_written
from proofcheck.prove.engine.arithmetic import QUICK_LIMIT, by_arithmetic, gather
from proofcheck.prove.engine.context import Context
from proofcheck.prove.notions.applying import Values, among, applied, instances_of, law, normal_vector, stated
from proofcheck.prove.notions.norms import by_combination, by_lengths, vectors_in
from proofcheck.prove.shapes import coefficient_of, entries, factors, has_operator, leaves, outermost
from proofcheck.terms import (
    ALL,
    INF,
    ONE,
    TRUE,
    ZERO,
    Big,
    Derivative,
    Div,
    Expect,
    Forall,
    Formula,
    Node,
    Notion,
    Rel,
    Sym,
    Term,
    mul,
    sub,
    symbol_names,
    walk,
)
from proofcheck.terms.vectors import Space, has_matrix_value, is_closed, value_at

MAX_POINTS = 5
MAX_AVERAGED = 4


class Sights:
    """The points at which one function, its gradient or its iterates are written."""

    def __init__(self, context: Context, function: Sym, nodes: Sequence[Node]) -> None:
        self._context = context
        space = Space(((ONE, ONE),))
        plain = (function.name, space.image(function, ZERO).name)
        slope, iterate = (
            found.name
            for found in (space.gradient(function, ZERO), space.iterate(function, ONE, ZERO))
            if isinstance(found, Sym)
        )
        self.names = {*plain, slope, iterate}
        written = [
            entry
            for node in nodes
            for entry, bound in entries(node)
            if entry.name in self.names and not bound & entry.args[-1].free
        ]
        slopes = [
            node.at
            for node in walk(*nodes)
            if isinstance(node, Derivative) and function.name in symbol_names(node.body)
        ]
        self.slopes = self.distinct([*(entry.args[-1] for entry in written if entry.name == slope), *slopes])
        self.points = self.distinct([*(entry.args[-1] for entry in written if entry.name != iterate), *slopes])
        self.starts = self.distinct([*(entry.args[-1] for entry in written if entry.name == iterate), *self.points])
        self.inner: list[Term] = []
        """The points at which a subgradient is supposed, though none is written."""
        self.counts = self.distinct(entry.args[0] for entry in written if entry.name == iterate)
        means = (node.body for node in walk(*nodes) if isinstance(node, Expect) and not node.given)
        self.random = self.distinct(
            node.args[-1] for node in walk(*means) if isinstance(node, Sym) and node.name == function.name
        )

    def distinct(self, terms: Iterable[Term]) -> list[Term]:
        normal = (self._context.bare.term(term) for term in terms if term is not ALL)
        return list(dict.fromkeys(normal))[:MAX_POINTS]

    def propose(self, sort: str, values: Values) -> Iterable[Term]:
        taken = [values[name] for name in ("x", "y") if name in values]
        if sort == "weight":
            return self._weights(*taken)
        found = {
            "point": self.points,
            "slope point": self.slopes,
            "inner point": self.inner,
            "start": self.starts,
            "count": self.counts,
            "random point": self.random,
        }
        return (term for term in dict.fromkeys(found.get(sort, ())) if term not in taken)

    def _weights(self, first: Term, second: Term) -> Iterator[Term]:
        """Each t at which t first + (1 - t) second is another of the points."""
        bare = self._context.bare
        way = bare.poly(sub(first, second))
        for point in (point for point in self.points if point not in (first, second) and first.key < second.key):
            part = bare.poly(sub(point, second))
            for atom in pl.atoms(way):
                if (above := coefficient_of(part, atom)) and (below := coefficient_of(way, atom)):
                    weight = bare.term(Div(pl.to_term(above), pl.to_term(below)))
                    if (
                        is_closed(weight)
                        and not has_matrix_value(weight)
                        and not bare.poly(sub(sub(point, second), mul(weight, sub(first, second))))
                    ):
                        yield weight
                        break


def _subject(notion: Formula) -> Sym | None:
    """The function or operator that a notion is about."""
    pairs = zip(notion.args, row_of(notion.phrase).of.values(), strict=True) if isinstance(notion, Notion) else ()
    return next((arg for arg, sort in pairs if sort in MAPS and isinstance(arg, Sym)), None)


def _spelt_out(context: Context, point: Term, space: Space) -> Term:
    """The average that a vector such as `\\bar{x}` is defined to be."""
    if len(space.axes) != 1 or not isinstance(point, Sym):
        return context.full.term(point)
    value = normal_vector(context, point, space)
    return value if has_operator(value) else point


def _jensen(context: Context, theorem: Theorem, sights: Sights) -> Iterator[Theorem]:
    notion = theorem.conclusion
    if not isinstance(notion, Notion) or notion.phrase not in ("convex", "concave"):
        return
    inequality = law(f"Jensen's inequality for a {notion.phrase} function")
    for named in sights.points:
        point = _spelt_out(context, named, space_of(notion))
        if point is not named:
            same = {"f": notion.args[0], "x": named, "y": point}
            yield from filter(
                None, [applied(context, law("equal points give equal values"), same, space=space_of(notion))]
            )
        parts = factors(point)
        for total in (part for part in parts if isinstance(part, Big) and part.op == "sum"):
            inside = factors(total.body)
            for item in (item for item in inside if total.index in item.free):
                weight = mul(*(part for part in (*parts, *inside) if part not in (total, item)))
                values = {"f": notion.args[0], "p": weight, "x": item}
                run = Run(total.index, total.lower, total.upper)
                yield from filter(None, [applied(context, inequality, values, [theorem], space_of(notion), run)])


def _plain_facts(context: Context) -> list[Formula]:
    """Their points matter, though normalising has used up an equation, and a gradient shares no atom with a value."""
    known = [theorem.conclusion for theorem in context.known]
    own = (fact for fact in known if isinstance(fact, Rel))
    return [*filter(_is_an_equation, known), *own]


def _stationary(about: Sequence[Theorem]) -> list[Term]:
    phrases = [row_of(name).template for name in ("minimiser", "maximiser")]
    notions = (theorem.conclusion for theorem in about)
    return [notion.args[0] for notion in notions if isinstance(notion, Notion) and notion.phrase in phrases]


def _is_smooth(theorem: Theorem) -> bool:
    return isinstance(theorem.conclusion, Notion) and theorem.conclusion.phrase == row_of("smooth").template


def _is_monotone(theorem: Theorem) -> bool:
    said = theorem.conclusion
    return isinstance(said, Notion) and any(
        "<=" in text for text in row_of(said.phrase).where[:1] if "entrywise" in text
    )


def _anchors(about: Sequence[Theorem]) -> list[Term]:
    """The points at which subgradients are taken."""
    notions = (theorem.conclusion for theorem in about)
    return [
        each.args[-1] for each in notions if isinstance(each, Notion) and each.phrase == row_of("subgradient").template
    ]


def _facts(context: Context, goal: Formula, *, supported: bool = False) -> tuple[list[Theorem], set[str]]:
    """The instances of laws that bear on the goal, and the names of the values that they speak of."""
    normal = context.full.formula(goal)
    tied = [fact.conclusion for fact in gather(context, [normal], rounds=1) if not isinstance(fact.conclusion, Notion)]
    notions = stated(context, Notion, [goal, normal])
    found: list[Theorem] = []
    names: set[str] = set()
    for function in dict.fromkeys(filter(None, (_subject(theorem.conclusion) for theorem in notions))):
        about = [theorem for theorem in notions if _subject(theorem.conclusion) is function]
        sights = Sights(context, function, [goal, normal, *tied, *_plain_facts(context)])
        sights.slopes += _stationary(about) if sights.slopes or any(map(_is_smooth, about)) else []
        sights.points = sights.distinct([*sights.points, *sights.slopes, *_anchors(about), *_stationary(about)])
        sights.inner = sights.points if supported else []
        names |= sights.names
        if supported and (sights.slopes or len(sights.points) < 3):
            continue
        for theorem in about if sights.points or sights.starts else ():
            found += instances_of(context, theorem, notions, sights.propose)
            found += _jensen(context, theorem, sights)
    return [part for theorem in found for part in separate(theorem)], names


def by_laws(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth < 2 or not isinstance(goal, Rel) or not context.has_notions or context.kept.get(by_laws):
        return None
    facts, names = _facts(context, goal)
    if facts and all(any(isinstance(node, Expect) for node in outermost(side)) for side in (goal.lhs, goal.rhs)):
        with suppress(RuleError):
            if proof := as_written(context, goal, depth):
                return proof
    known = {theorem.conclusion for theorem in context.known}
    if not (facts := [fact for fact in facts if fact.conclusion not in known]):
        return None
    # Equations, such as that a gradient vanishes, must take part in normalising the rest.
    if equations := [fact for fact in facts if _is_an_equation(fact.conclusion) and not _is_of_sums(fact.conclusion)]:
        context = context.knowing(*equations)
        if context.full.formula(goal) is TRUE:
            return context.full.conclude(goal)
    bounds = [fact for fact in facts if fact not in equations]
    if not count_roots(context.gap(goal)):
        bounds += list(squared_bounds(context, bounds))
    for mean in islice(_averaged(context, goal, list(bounds), names), MAX_AVERAGED):
        if proof := by_arithmetic(context, goal, [mean], limit=QUICK_LIMIT):
            return proof
        bounds.append(mean)
    sizes = (leaf for fact in bounds for leaf in leaves(context.full.formula(fact.conclusion)))
    peaks = (
        [] if has_operator(goal) else dict.fromkeys(big for big in sizes if isinstance(big, Big) and is_extreme(big))
    )
    below = [bound for big in peaks for bound in entry_bounds(context, big, [goal])]
    if proof := by_arithmetic(context, goal, [*bounds, *below], limit=QUICK_LIMIT) or by_lengths(
        context, goal, depth, bounds
    ):
        return proof
    if any(map(is_extreme, outermost(goal))) and (proof := by_combination(context, goal, depth, bounds)):
        return proof
    if proof := Elimination(context, bounds, names).prove(goal) or by_arithmetic(context, goal, [*bounds, *below]):
        return proof
    informed = context.knowing(*bounds)
    # The premise of a monotone function is an order between its points, which these bounds may only now give.
    informed.kept[by_laws] = depth < context.strategy.depth or not any(map(_is_monotone, context.known))
    return informed.prove(goal, depth - 1)


def _averaged(context: Context, goal: Rel, bounds: Sequence[Theorem], names: set[str]) -> Iterator[Theorem]:
    """The means of the inequalities that bound, from the right side, a value whose mean the goal takes.

    Showing that a mean exists is dear, so those with the fewest other values come first.
    """
    poly = context.gap(goal)
    for mean in pl.atoms(poly):
        if isinstance(mean, Expect) and isinstance(mean.body, Sym) and mean.body.name in names:
            wanted, fitting = coefficient_of(poly, mean) or {}, dict[Term, Theorem]()
            for fact in (
                fact for fact in bounds if any(entry.name == mean.body.name for entry, _ in entries(fact.conclusion))
            ):
                own = context.gap(fact.conclusion) if isinstance(fact.conclusion, Rel) else {}
                if (share := coefficient_of(own, mean.body)) and -1 not in context.signs(
                    context.full.times(wanted, share)
                ):
                    fitting.setdefault(pl.to_term(own), fact)
            written = {entry.args[-1] for entry, _ in entries(pl.to_term(poly))}
            for gap in sorted(
                fitting,
                key=lambda gap: len({entry.args[-1] for entry, _ in entries(gap) if entry.name in names} - written),
            ):
                yield Expectation(mean.given).lift(context, fitting[gap])


def by_supporting_lines(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Among three or more values of a convex function, from its subgradients at one of their points."""
    if depth < context.strategy.depth - 1 or not isinstance(goal, Rel) or not context.has_notions:
        return None
    groups: dict[Term, list[Theorem]] = {}
    for fact in _facts(context, goal, supported=True)[0]:
        slopes = (entry for entry, _ in entries(fact.conclusion) if entry.name.startswith(r"\partial"))
        if slope := next(slopes, None):
            groups.setdefault(slope.args[-1], []).append(fact)
    return next(filter(None, (by_arithmetic(context, goal, facts) for facts in groups.values())), None)


def _is_of_sums(formula: Formula) -> bool:
    """Such an equation, as a rule, would rewrite one inner product into others that are no simpler."""
    return isinstance(formula, Rel) and isinstance(formula.lhs, Big)


def _is_an_equation(formula: Formula) -> bool:
    return (
        _is_an_equation(formula.body) if isinstance(formula, Forall) else isinstance(formula, Rel) and formula.op == "="
    )


def show_derivative(context: Context, condition: Formula) -> Theorem | None:
    match condition:
        case Rel("<", Derivative(index, point, Sym(args=(*_, last)) as value), end) if (
            end is INF and last is index and context.has_notions
        ):
            values = {"f": value_at(value, ALL), "x": point}
            found = applied(
                context, law("a differentiable function has a derivative"), values, stated(context, Notion, [value])
            )
            return found and context.bare.conclude(condition, context.bare.simplify(found))
    return None


def means_for(context: Context, goal: Formula) -> list[Theorem]:
    """That the values and gradients of a smooth or Lipschitz function have means, at the random points in the goal."""
    bodies = [node.body for node in walk(goal) if isinstance(node, Expect)]
    notions = stated(context, Notion, [goal]) if bodies else []
    found: list[Theorem] = []
    for theorem in notions:
        function, said = _subject(theorem.conclusion), theorem.conclusion
        if function and isinstance(said, Notion):
            space = space_of(said)
            written = [
                entry.args[-1]
                for body in bodies
                for entry, bound in entries(body)
                if function.name in (entry.name, entry.name.removeprefix(r"\nabla "))
                and not bound & entry.args[-1].free
            ]
            points = [
                each for point in written for each in (point, normal_vector(context, point, space)) if each.varies
            ]
            others = [
                vector for node in walk(*bodies) for own, vector in vectors_in(node) if own == space and vector.varies
            ]
            choices = {
                "square-integrable point": dict.fromkeys(points),
                "square-integrable vector": dict.fromkeys(others),
            }
            found += instances_of(context, theorem, notions, among(choices))
    return [part for theorem in found for part in separate(theorem)]


def show_integral(context: Context, condition: Formula) -> Theorem | None:
    match condition:
        case Rel("<", Big("integral") as integral, end) if end is INF and context.has_notions:
            with suppress(RuleError):
                return continuous_is_integrable(integral, list(filter(_is_smooth, stated(context, Notion, [integral]))))
    return None


def along_a_segment(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """A difference of two values of a smooth function, as the integral of its gradient between their points."""
    if not context.has_notions or not any(isinstance(node, Big) and node.op == "integral" for node in outermost(goal)):
        return None
    notions, found = stated(context, Notion, [goal]), list[Theorem]()
    for theorem in filter(_is_smooth, notions):
        if function := _subject(theorem.conclusion):
            found += instances_of(context, theorem, [], among({"end": Sights(context, function, [goal]).points}))
    return by_arithmetic(context, goal, found) if found else None
