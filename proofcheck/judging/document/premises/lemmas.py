"""How a line is worded outside its hypotheses and for other values, and which such forms a proved line may take."""

from collections.abc import Iterable, Sequence

from proofcheck.judging.claim.restating import restated
from proofcheck.judging.document.facts import Fact, Kind, in_order
from proofcheck.kernel import definedness
from proofcheck.kernel.sequent import Sequent
from proofcheck.reading.formula import Quantified, Symbols
from proofcheck.reading.formula.meaning.quantifiers.closure import is_a_point
from proofcheck.terms import (
    INF,
    NEG_INF,
    Forall,
    Formula,
    Rel,
    Sort,
    Sym,
    provided,
    surely,
    symbol_names,
    unfold,
    variables,
    walk,
)


def under(conditions: Iterable[Formula], conclusion: Formula) -> Formula:
    """The conclusion wherever the conditions are defined and hold.

    A premise asserts that it is defined, so a bare "if 1/x > 2 then ..." would give x != 0. And `Implies` is read
    outcome by outcome, so a random condition is first made one about the whole distribution.
    """
    listed = list(conditions)
    needs = dict.fromkeys(need for condition in listed for need in definedness.conditions(unfold(condition), {}))
    formula = provided(map(surely, listed), conclusion)
    for need in reversed(needs):
        formula = provided([surely(need)], formula)
    return formula


def limited(statement: Formula, conditions: Sequence[Formula], symbols: Symbols) -> tuple[Formula, ...]:
    """A definition or hypothesis that stood under "for x > 0", as holding for every such x."""
    mentioned = frozenset().union(*(condition.free for condition in conditions))
    indices = symbols.free_indices(statement)
    bound = tuple(letter for letter in (*indices, *symbols.arguments([statement])) if letter in mentioned)
    if bound:
        return symbols.asserted(statement, Quantified(tuple(conditions), bound, ()))
    return (under(conditions, symbols.close(statement)),)


def restrictions(line: Formula, support: Iterable[Fact], symbols: Symbols) -> list[Formula]:
    """The hypotheses that say more of a line's free indices than that its entries exist."""
    indices = symbols.free_indices(line)
    ranges = [given for given in symbols.claim(line).givens if isinstance(given, Rel)] if indices else []
    usual = {*ranges, *(Rel("<=", given.rhs, given.lhs) for given in ranges if given.op == ">=")}
    givens = (given for fact in in_order(support) for given in fact.formulas)
    return [given for given in givens if not given.free.isdisjoint(indices) and given not in usual]


def generalised(line: Formula, support: Iterable[Fact], symbols: Symbols) -> Formula:
    """The line for every value of its free indices that meets the hypotheses which mention them."""
    limits = restrictions(line, support, symbols)
    pinned = frozenset().union(*(limit.free for limit in limits if _pins(limit)))
    if not (indices := set(symbols.free_indices(line)) - pinned):
        return line
    whole = under((limit for limit in limits if not limit.free.isdisjoint(indices)), line)
    return symbols.close(whole, keep=[variable.name for variable in whole.free - indices])


def _pins(given: Formula) -> bool:
    """Whether it could be shown of no other value of its indices, as "eta = 1 / sqrt(T)" could of no other T."""
    while isinstance(given, Forall):
        given = given.body
    named = isinstance(given, Rel) and given.op == "=" and isinstance(given.lhs, Sym)
    return named and not any(each.sort is Sort.INTEGER for each in given.children[0].free)


def discharged(line: Formula, local: Sequence[Fact]) -> Formula:
    """The line as it follows from a scope's hypotheses. A definition that nothing mentions adds nothing."""
    needed = [fact for fact in local if fact.kind is not Kind.DEFINITION]
    names = symbol_names(line).union(*(fact.names for fact in needed))
    while more := [fact for fact in local if fact.defines in names and fact not in needed]:
        needed += more
        names = names.union(*(fact.names for fact in more))
    return under((given for fact in in_order(needed) for given in fact.formulas), line)


def for_all_of(formula: Formula, names: frozenset[str], symbols: Symbols) -> Formula:
    """Bind the variables with these names, but none that sets the size of a family in the formula."""
    domains = symbols.claim(formula).domains
    families = {node.name for node in walk(formula) if isinstance(node, Sym) and node.args}
    sizes = symbol_names(*(end for name in families for slot in domains.get(name, ()) if slot for end in slot))
    for variable in reversed(variables(formula)):
        if variable.name in names - sizes:
            ranges = [given for given in symbols.claim(formula).givens if variable in given.free]
            formula = Forall(variable, NEG_INF, INF, provided(ranges, formula))
    return formula


def for_every_vector(formula: Formula, names: frozenset[str], symbols: Symbols) -> list[Formula]:
    """The formula for all values of the named vectors, if a function is applied to one and so shows where to use it."""
    applied = (arg for node in walk(formula) if isinstance(node, Sym) for arg in node.args[-1:] if is_a_point(arg))
    points = [node for node in walk(formula) if isinstance(node, Sym) and is_a_point(node) and not node.random]
    points = [point for point in points if not names.isdisjoint((point.name, f"{{{point.name}}}"))]
    if not points or not set(points) <= set(applied):
        return []
    return [*symbols.asserted(formula, Quantified(vectors=tuple(points)), [each.name for each in formula.free])]


def backed(fact: Fact, proof: Sequent) -> Fact:
    """A lemma keeps those of its forms that the kernel derives from the proof, or else the one that was proved."""
    if fact.kind is Kind.LEMMA:
        forms = (restated(proof, form) for form in dict.fromkeys((fact.line, *fact.formulas)) if form)
        fact.proofs = {each.goal: each for each in forms if each}
        if fact.line not in fact.proofs:
            fact.line, fact.proofs[proof.goal] = proof.goal, proof
        fact.formulas = tuple(form for form in fact.formulas if form in fact.proofs) or (fact.line,)
    return fact
