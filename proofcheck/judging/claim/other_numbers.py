"""The kernel knows only real numbers, so a proof about anything else stands only where it cannot tell them apart."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from proofcheck.judging.verdicts import HOLDS, Judge, Judgement, Verdict
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.sequent import weaken
from proofcheck.kernel.sorts import is_integer
from proofcheck.reading.formula.symbols.names import core
from proofcheck.reading.formula.symbols.sorts import OtherNumbers
from proofcheck.terms import (
    ONE,
    Big,
    Call,
    Claim,
    Expect,
    Formula,
    Mul,
    Neg,
    Node,
    Notation,
    Num,
    Opaque,
    Pow,
    Rel,
    Sort,
    Sym,
    unfold,
    walk,
)
from proofcheck.terms.latex import to_latex


def allowing_for(
    others: OtherNumbers, judge: Judge, *, kept: Collection[Verdict] = (), presuming: bool = False
) -> Judge:
    """Verdicts in `kept` are passed on as they are, for a caller that weakens them itself.

    With `presuming`, a step that itself treats its symbols as real, by an order or a norm, is conditional on that.
    So is one that only adds up the values of a map.
    """
    if others == OtherNumbers():
        return judge

    def wary(claim: Claim, *, refute: bool = True, advise: bool = True, hasty: bool = False) -> Judgement:
        judgement = judge(claim, refute=refute, advise=advise, hasty=hasty)
        if judgement.verdict in (Verdict.UNPROVED, *kept):
            return judgement
        written = [claim.goal, *judgement.used]
        statements = list(map(unfold, written))
        name = _unknown_in(statements, others)
        if name and presuming and judgement.verdict in HOLDS and not _among(others.complex, walk(*statements)):
            unknown = [each for each in _operands(*statements) if _is_unknown(each, others)]
            if any(map(_needs_reals, walk(claim.goal))) or _are_only_added(unknown, claim.goal):
                return _if_real(judgement, unknown)
        if name is None and judgement.verdict in (*HOLDS, Verdict.VACUOUS):
            rules = {line.rule for line in judgement.proof}
            ordered = judgement.verdict not in HOLDS or "real arithmetic" in rules or not rules
            lines = (line.statement for line in judgement.proof)
            parts = (node for node in walk(*written, *statements, *lines) if ordered or _needs_reals(node))
            name = _among(others.complex, walk(*parts))
        if name is None:
            return judgement
        reason = rf"${name}$ is not known to be a real number: if it is one, say so, as in ${name} \in \mathbb{{R}}$"
        return Judgement(reason=reason)

    return wary


def _are_only_added(unknown: Collection[Sym], goal: Formula) -> bool:
    """Whether they are entries or values, as those of a loss are, and no two of them are multiplied."""
    products = (node.factors for node in walk(goal) if isinstance(node, Mul))
    apart = all(sum(any(part in unknown for part in _operands(Neg(each))) for each in own) < 2 for own in products)
    return apart and all(each.args for each in unknown)


def _if_real(judgement: Judgement, symbols: Iterable[Sym]) -> Judgement:
    if (found := judgement.certificate) is None:
        return judgement
    names = dict.fromkeys(symbol.name for symbol in symbols)
    needs = [Rel("=", Opaque(r"[#1 \text{ is real-valued}]", (Sym(name),)), ONE) for name in names]
    weaker = Certificate(found.claim, weaken(found.sequent, *needs))
    return replace(judgement, evidence=weaker, needs=(*judgement.needs, *map(to_latex, needs)))


def other_number_in(formulas: Sequence[Formula], others: OtherNumbers) -> str | None:
    """A symbol that may be no real, for a caller whose own proof of these formulas took every symbol for one."""
    statements = list(map(unfold, formulas))
    return _unknown_in(statements, others) or _among(others.complex, walk(*statements))


def _unknown_in(formulas: Sequence[Formula], others: OtherNumbers) -> str | None:
    return next((symbol.name for symbol in _operands(*formulas) if _is_unknown(symbol, others)), None)


def _operands(*formulas: Node) -> Iterator[Sym]:
    """What is calculated with. Anything at all may be an argument, be conditioned on, or equal another symbol."""
    for node in walk(*formulas):
        children = (node.body,) if isinstance(node, Expect) else node.children
        counted = isinstance(node, Rel) and (
            _is_ordering(node) or (not node.varies and any(isinstance(side, Num) for side in children))
        )
        if counted or not isinstance(node, Formula | Sym | Opaque):
            yield from (child for child in children if isinstance(child, Sym))


def _is_unknown(symbol: Sym, others: OtherNumbers) -> bool:
    """An index is an integer by its use, and a matrix is never commuted, so neither needs this care."""
    letter = core(symbol.name)
    if len(symbol.args) > symbol.subscripts + symbol.hidden:
        return symbol.sort is Sort.REAL and letter in others.maps
    return symbol.sort is Sort.REAL and (letter in others.unknown or (not symbol.args and others.is_whole(symbol.name)))


def _is_ordering(node: Node) -> bool:
    return isinstance(node, Rel) and node.op not in ("=", "!=")


def _among(letters: frozenset[str], nodes: Iterable[Node]) -> str | None:
    symbols = (node for node in nodes if isinstance(node, Sym) and node.sort is not Sort.INTEGER)
    return next((symbol.name for symbol in symbols if core(symbol.name) in letters), None)


def _needs_reals(node: Node) -> bool:
    """Whether its laws are other than those of every field."""
    match node:
        case Pow(_, Num(value)):
            return value.denominator != 1
        case Pow(_, exponent):
            return not is_integer(exponent)
        case Big(op):
            return op not in ("sum", "prod")
        case Notation(kind):
            return kind != "dots"
        case Call(function):
            return function not in ("exp", "matmul", "transpose", "inverse", "identity", "trace", "det")
    return _is_ordering(node)
