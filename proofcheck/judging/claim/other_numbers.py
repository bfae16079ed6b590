"""The kernel knows only real numbers, so a proof about anything else stands only where it cannot tell them apart."""

from collections.abc import Iterable

from proofcheck.judging.verdicts import HOLDS, Judge, Judgement, Verdict
from proofcheck.reading.formula.symbols.survey import core
from proofcheck.reading.other_numbers import OtherNumbers
from proofcheck.terms import Add, Big, Call, Claim, Div, Mul, Neg, Node, Num, Opaque, Pow, Rel, Sort, Sym, unfold, walk


def allowing_for(others: OtherNumbers, judge: Judge) -> Judge:
    if others == OtherNumbers():
        return judge

    def wary(claim: Claim, *, refute: bool = True, advise: bool = True, hasty: bool = False) -> Judgement:
        judgement = judge(claim, refute=refute, advise=advise, hasty=hasty)
        statements = [unfold(claim.goal), *map(unfold, judgement.used), *(line.statement for line in judgement.proof)]
        name = _among(others.uncommuting, _operands(*statements[: 1 + len(judgement.used)]))
        if name is None and judgement.verdict in (*HOLDS, Verdict.VACUOUS):
            ordered = judgement.verdict not in HOLDS or any(line.rule == "real arithmetic" for line in judgement.proof)
            parts = (node for node in walk(*statements) if ordered or _needs_reals(node))
            name = _among(others.complex, walk(*parts))
        if name is None or judgement.verdict is Verdict.UNPROVED:
            return judgement
        return Judgement(reason=f"${name}$ is not a real number, and only those are known")

    return wary


def _operands(*formulas: Node) -> list[Sym]:
    """What is added, multiplied or ordered. Applied to an argument, an operator is a function like any other."""
    arithmetic = (
        node for node in walk(*formulas) if isinstance(node, Add | Neg | Mul | Div | Pow) or _is_ordering(node)
    )
    operands = (child for node in arithmetic for child in node.children if isinstance(child, Sym))
    return [operand for operand in operands if len(operand.args) == operand.subscripts]


def _is_ordering(node: Node) -> bool:
    return isinstance(node, Rel) and node.op not in ("=", "!=")


def _among(letters: frozenset[str], nodes: Iterable[Node]) -> str | None:
    """A declared matrix is never commuted, so it needs no such care."""
    symbols = (node for node in nodes if isinstance(node, Sym))
    named = (each for each in symbols if each.name in letters or core(each.name) in letters)
    return next((each.name for each in named if each.sort is not Sort.MATRIX), None)


def _needs_reals(node: Node) -> bool:
    """Whether its laws are other than those of every field."""
    match node:
        case Pow(_, Num(value)):
            return value.denominator != 1
        case Pow(_, exponent):
            return not all(each.sort is Sort.INTEGER for each in walk(exponent) if isinstance(each, Sym | Opaque))
        case Big(op):
            return op not in ("sum", "prod")
    return _is_ordering(node) or (isinstance(node, Call) and node.function != "exp")
