"""How far the givens of a claim reach, where they do not say whether a letter is one value or every value.

Each given has a narrowest and a widest honest reading. A verdict that is the same for both holds for all between.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from proofcheck.reading.formula.meaning.quantifiers import closure
from proofcheck.reading.formula.meaning.quantifiers.closure import Quantified
from proofcheck.reading.formula.symbols.table import Table
from proofcheck.terms import (
    ZERO,
    Big,
    Claim,
    Expect,
    Forall,
    Formula,
    Node,
    Num,
    Rel,
    Size,
    Sort,
    Sym,
    Term,
    conjuncts,
    fresh,
    map_children,
    substitute,
    symbol_names,
    variables,
    walk,
)
from proofcheck.terms.traverse import N


class Given(NamedTuple):
    formula: Formula
    over: Quantified
    prefixed: bool = False
    """Whether a "there exists" opens it. Unlike "for some", that need not name its letter for later use."""


class Extent(NamedTuple):
    narrow: tuple[Formula, ...]
    wide: tuple[Formula, ...]
    some: tuple[Sym, ...]
    letter: Sym | None
    """One on which the two readings differ."""


def extents(table: Table, givens: Sequence[Given], goal: Formula) -> list[Extent]:
    plain = [closure.asserted(table, given.formula, given.over) for given in givens]
    recurring = {letter for given in givens for letter in _recurring(given.formula)}
    found = []
    for place, (given, usual) in enumerate(zip(givens, plain, strict=True)):
        others = [*givens[:place], *givens[place + 1 :]]
        said = [fact for other, facts in enumerate(plain) if other != place for fact in facts]
        formula, over, _ = _apart(given, others, goal)
        beside = [fact for fact in conjuncts(formula) if fact in usual and len(usual) > 1]
        conditions, single = _narrowed(table, formula, over, [*said, *beside], recurring)
        narrowest = over._replace(conditions=(*over.conditions, *conditions))
        narrow = closure.asserted(table, formula, narrowest, [letter.name for letter in single])
        narrow += tuple(fact for fact in beside if fact not in narrow)
        loose = [
            letter for fact in usual for letter in _loose(table, fact, goal, said) if letter not in given.over.some
        ]
        widest = given.over._replace(bound=(*given.over.bound, *loose))
        wide = (*usual, *(closure.asserted(table, given.formula, widest) if loose else ()))
        limited = [letter for letter in variables(*conditions) if letter in formula.free]
        letters = [*loose, *single, *limited, *(old for old in given.over.some if old not in over.some)]
        some = tuple(dict.fromkeys((*given.over.some, *over.some)))
        found.append(Extent(narrow, tuple(dict.fromkeys(wide)), some, letters[0] if letters else None))
    return found


def _apart(given: Given, others: Sequence[Given], goal: Formula) -> Given:
    """With a new name for each "for some" letter that may be bound here, and mean something else elsewhere."""
    formula, over, prefixed = given
    everything = [goal, formula, *(part for other in others for part in (other.formula, *other.over.conditions))]
    names: dict[Sym, Sym] = {}
    for letter in over.some:
        valued = any(isinstance(node, Rel) and node.op == "=" and node.lhs is letter for node in everything[2:])
        elsewhere = prefixed and any(letter in node.free for node in (goal, *everything[2:]))
        if valued or elsewhere or any(letter in other.over.some for other in others):
            # The count of later choices of the letter gives each choice a name of its own.
            mark = sum(letter in other.over.some and other.formula.key < formula.key for other in others)
            names[letter] = fresh(replace(letter, name=f"{{{letter.name}}}^{{({mark + 1})}}"), *everything)
    conditions = tuple(substitute(condition, names) for condition in over.conditions)
    some = tuple(names.get(letter, letter) for letter in over.some)
    return Given(substitute(formula, names), over._replace(conditions=conditions, some=some))


def _recurring(formula: Formula) -> Iterator[Sym]:
    """The letters over which a recurrence runs. A bound on one is about the claim's own index."""
    entries = [node for node in walk(formula) if isinstance(node, Sym) and node.args]
    for entry in entries:
        for other in entries:
            if other.name == entry.name and other is not entry:
                pairs = zip(entry.args, other.args, strict=False)
                yield from (letter for one, two in pairs if one is not two for letter in one.free & two.free)


def _narrowed(
    table: Table, formula: Formula, over: Quantified, said: Sequence[Formula], recurring: set[Sym]
) -> tuple[list[Formula], list[Sym]]:
    """What other givens say of this one's free letters, and the letters that may each be a single value."""
    parameters = [letter for part in conjuncts(formula) for letter in closure.parameters(table, part)]
    indices = closure.free_indices(table, formula)
    letters = [letter for letter in dict.fromkeys((*indices, *parameters)) if letter not in (*over.bound, *over.some)]
    conditions, single = [], []
    for letter in letters:
        facts = [fact for fact in said if letter in fact.free]
        if letter in recurring and letter in indices:
            continue
        if table.shape_of(letter) in table.undescribed or (letter in parameters and not all(map(_is_a_bound, facts))):
            single.append(letter)
        elif not any(letter in condition.free for condition in over.conditions):
            plain = [fact for fact in facts if not any(_is_entry(node, letter) for node in walk(fact))]
            conditions += [fact for fact in plain if letter in parameters or not _is_a_start(fact, letter, formula)]
    if (over.some and isinstance(formula, Rel) and formula.op == "=") or closure.compared(formula):
        single += [letter for letter in letters if not any(letter in condition.free for condition in over.conditions)]
    return conditions, single


def _is_a_start(fact: Formula, index: Sym, formula: Formula) -> bool:
    """Beside `a_k > 0`, a given `k \\ge 2` says where the claim starts, and not where the signs are known."""
    match fact:
        case Rel(">=" | ">", letter, Num(least)) | Rel("<=" | "<", Num(least), letter) if letter is index:
            return least <= 1 or not (isinstance(formula, Rel) and formula.op == "=")
    return False


def _is_a_bound(fact: Formula) -> bool:
    return (
        isinstance(fact, Rel)
        and fact.op != "="
        and not any(_is_entry(node) or isinstance(node, Expect) for node in walk(fact))
    )


def _is_entry(node: Node, letter: Sym | None = None) -> bool:
    return isinstance(node, Sym) and bool(node.args) and (letter is None or letter in node.free)


def _loose(table: Table, fact: Formula, goal: Formula, said: Sequence[Formula]) -> list[Sym]:
    """The letters that stay one value in the usual reading, and may be meant as all."""
    known = goal.free.union(*(other.free for other in said if not _is_a_bound(other)))
    inner = [letter for letter in variables(*filter(_is_entry, walk(fact))) if letter.sort is Sort.REAL]
    unknown = [letter for letter in (*inner, *thresholds(fact)) if letter in fact.free - known and not letter.random]
    summed_to = symbol_names(*(node.upper for node in walk(goal) if isinstance(node, Big)))
    counts = [letter for letter in counted_to(fact) if letter.name not in summed_to]
    limits = [
        letter
        for letter in closure.limits(table, fact)
        if letter not in goal.free or table.has(table.shape_of(letter), "limit")
    ]
    return [
        letter
        for letter in (*closure.arguments(table, fact), *unknown, *limits, *counts)
        if table.shape_of(letter) in table.maybe_running or not table.has(table.shape_of(letter), "fixed")
    ]


def thresholds(fact: Formula) -> list[Sym]:
    """Letters that stand both within an expectation and outside it, as the t of `P(X > t) = e^{-t}` does."""
    averaged = {letter for node in walk(fact) if isinstance(node, Expect) for letter in node.free}
    return [letter for letter in dict.fromkeys(closure.outside(fact)) if letter in averaged and not letter.random]


def counted_to(fact: Formula) -> list[Sym]:
    """The n of `\\sum_{i=1}^n a_i = n^2`. One number that is set equal to such a sum shows n to be one number too."""
    ends = [
        end
        for node in walk(fact)
        if isinstance(node, Big) and node.op != "integral"
        for end in (node.lower, node.upper)
    ]
    if not ends or not isinstance(fact, Rel) or any(side in fact.free and side not in ends for side in fact.children):
        return []
    letters = [letter for letter in variables(*ends) if letter in fact.free and not letter.random]
    return [letter for letter in letters if letter.name in ("k", "t") or letter in _without_limits(fact).free]


def _without_limits(node: Node) -> Node:
    return replace(node, lower=ZERO, upper=ZERO) if isinstance(node, Big) else map_children(node, _without_limits)


def reached(table: Table, goal: Formula, givens: Iterable[Formula]) -> list[Formula]:
    """That a list is as long as the goal takes it to be: to write `a_2` of `a_1, ..., a_n` may suppose `n \\ge 2`."""
    entries = [node for node in walk(goal) if isinstance(node, Sym) and node.args]
    spans = [
        (arg, table.spans.get((table.shape_of(entry), place)))
        for entry in entries
        for place, arg in enumerate(entry.args)
    ]
    for given in (each for each in givens if isinstance(each, Forall)):
        listed = {node.name for node in walk(given.body) if isinstance(node, Sym) and node.args == (given.index,)}
        spans += [(entry.args[0], (given.lower, given.upper)) for entry in entries if entry.name in listed]
    return [
        Rel(">=", span[1], arg)
        for arg, span in spans
        if span and span[1].free and not span[1].varies and isinstance(arg, Num)
    ]


def with_empty_sets(table: Table, claim: Claim) -> Claim | None:
    """The claim where the named sets that it only sums or multiplies over may have no member, if it has any."""
    operators = [node for node in walk(claim.goal, *claim.givens) if isinstance(node, Big)]
    needed = {node.upper for node in operators if node.op not in ("sum", "prod")}
    counts: dict[Node, Term] = {
        size: Sym(f"|{name}|", (), Sort.INTEGER)
        for name in table.index_sets
        if (size := Size(name)) in {node.upper for node in operators} - needed and not table.is_a_space(name)
    }

    def counted(node: N) -> N:
        return cast(N, counts.get(node) or map_children(node, counted))

    if not counts:
        return None
    givens = (*map(counted, claim.givens), *(Rel(">=", count, ZERO) for count in counts.values()))
    domains = {
        name: tuple(slot and (slot[0], counted(slot[1])) for slot in slots) for name, slots in claim.domains.items()
    }
    return replace(claim, goal=counted(claim.goal), givens=givens, domains=domains)
