"""Steps that apply a plain property of one thing: that it vanishes, is 1, equals another, or is its own square.

Such a property is often only said in words, and the step is then one edit from an identity without being a slip.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial

from proofcheck.terms import (
    ONE,
    ZERO,
    Add,
    Call,
    Mul,
    Neg,
    Node,
    Notation,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    add,
    map_children,
    mul,
    symbol_names,
    unfold,
    walk,
)
from proofcheck.terms.traverse import REMEMBERED


def does_nothing(step: Rel, edit: Rel) -> bool:
    """Whether the edit leaves two sides that are written alike, so that it undoes all that the step did."""
    notations = [{node.kind for node in walk(side) if isinstance(node, Notation)} for side in (step.lhs, step.rhs)]
    mended = unfold(edit) if notations[0] == notations[1] else edit
    return _difference(mended.lhs, mended.rhs) == (ZERO, ZERO)


def updates_a_kept_term(step: Rel, edit: Rel) -> bool:
    """Whether the edit changes the sign or the number of a summand that the step carries over, and nothing else."""
    left, right = (Counter(_summands(side)) for side in (step.lhs, step.rhs))
    changed = right - Counter(_summands(edit.rhs))
    return bool(changed) and changed <= left and _entries(unfold(step)) == _entries(unfold(edit))


def drops_a_part(step: Rel) -> bool:
    """Whether its sides differ only by a summand or a factor that one of them lacks, or the step writes 0 for one."""
    writes_zero = isinstance(step.rhs, Add) and step.rhs.terms[-1] is ZERO
    return writes_zero or not {ZERO, ONE}.isdisjoint(_difference(step.lhs, step.rhs))


def explains_away(step: Rel, edit: Rel) -> bool:
    """Whether the edit puts one symbol for another only to make a part vanish, which the step may know to vanish."""
    before, after = _entries(unfold(step)), _entries(unfold(edit))
    if not (before - after and after - before):
        return False
    renamed = symbol_names(*(before - after)) != symbol_names(*(after - before))
    if renamed and step.op != "=" and drops_a_part(edit):
        return True  # The step says that two things are close, and the edit leaves only the slack.
    return drops_a_part(step) or bool(_null_differences(edit) - _null_differences(step))


def tells_orders_apart(step: Node) -> bool:
    """Whether it writes one product in two orders, as a text does whose symbols do not commute."""
    products = [Counter(node.factors) for node in walk(step) if isinstance(node, Mul)]
    return any(product in products[:place] for place, product in enumerate(products))


def for_two_valued(step: Rel, tied: frozenset[str]) -> Iterator[Rel]:
    """What the step comes to if its random variables and entries, but for the `tied`, are indicators or signs."""
    step = unfold(step)
    forms = (map_children(step, partial(_two_valued, tied, signs)) for signs in (False, True))
    return (form for form in forms if form is not step)


def _two_valued(tied: frozenset[str], signs: bool, node: Node) -> Node:
    match node:
        case Pow(Sym() as base, Num()) | Call("abs", (Sym() as base,)) if base.random or (
            base.args and base.name not in tied
        ):
            is_odd = isinstance(node, Pow) and isinstance(node.exponent, Num) and node.exponent.value % 2
            return ONE if signs and not is_odd else base
    return map_children(node, partial(_two_valued, tied, signs))


def _difference(left: Term, right: Term) -> tuple[Term, Term]:
    """What is left of two terms without the summands, the factors and the operators that they share."""
    if left is right:
        return ZERO, ZERO
    for parts, joined in ((_summands, add), (_factors, mul)):
        own, other = Counter(parts(left)), Counter(parts(right))
        if own & other:
            return _difference(joined(*(own - other).elements()), joined(*(other - own).elements()))
    pairs = [pair for pair in zip(left.children, right.children, strict=False) if pair[0] is not pair[1]]
    match pairs:
        case [(Term() as old, Term() as new)] if not isinstance(left, Sym):
            if map_children(left, lambda child: new if child is old else child) is right:
                return _difference(old, new)
    return left, right


def _summands(term: Term) -> list[Term]:
    return (
        [each for part in term.terms for each in _summands(part)]
        if isinstance(term, Add)
        else [term] * (term is not ZERO)
    )


def _factors(term: Term) -> list[Term]:
    return (
        [each for part in term.factors for each in _factors(part)]
        if isinstance(term, Mul)
        else [term] * (term is not ONE)
    )


@lru_cache(maxsize=REMEMBERED)
def _entries(node: Node) -> Counter[Node]:
    """How often each letter, and each entry of a family, is written."""
    return Counter([node]) if isinstance(node, Sym) else sum(map(_entries, node.children), Counter())


def _null_differences(step: Rel) -> set[Add]:
    return {node for node in walk(unfold(step)) if isinstance(node, Add) and node.terms[1:] == (Neg(node.terms[0]),)}
