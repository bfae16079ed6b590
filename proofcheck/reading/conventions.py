"""Notation with a customary meaning, in a claim whose givens do not supply it. Such a claim is never refuted."""

import re
from collections.abc import Iterator

from proofcheck.terms import (
    EULER,
    Big,
    Call,
    Claim,
    Expect,
    Formula,
    Node,
    Pow,
    Rel,
    Size,
    Sym,
    symbol_names,
    unfold,
    walk,
)

_BY_NAME = {
    r"\\(?:bar|overline)\{(?P<of>.+)\}": "a mean or a conjugate",
    r"\\d?dot\{(?P<of>.+)\}": "a derivative",
    r"\\(?:vec|mathbf|boldsymbol)\{.+\}": "a vector",
    r".+_\{?(?:\\min|\\max|\\mathrm\{m(?:in|ax)\}|[+-]|\(.+\))\}?": "an extreme or a part of something",
}
_OF_A_DISTRIBUTION = (r"\sigma", r"\rho", r"\mu", "V", "D", "H", "I", "M")


def customary_meanings(claim: Claim) -> Iterator[str]:
    goal, givens = unfold(claim.goal), [unfold(given) for given in claim.givens]
    described = symbol_names(*givens)
    for symbol in (node for node in walk(goal) if isinstance(node, Sym) and node.name not in described):
        if meaning := _meaning(symbol, goal, givens):
            yield f"{symbol.name} is read as unrelated to anything else, and may mean {meaning}: define it in a given"


def _meaning(symbol: Sym, goal: Node, givens: list[Formula]) -> str | None:
    name, names = symbol.name, symbol_names(goal, *givens)
    for pattern, meaning in _BY_NAME.items():
        if (found := re.fullmatch(pattern, name)) and {*found.groupdict().values()} <= names:
            return meaning
    defined = {
        given.lhs.name for given in givens if isinstance(given, Rel) and given.op == "=" and isinstance(given.lhs, Sym)
    }
    averaged = symbol_names(*(node for node in walk(goal) if isinstance(node, Expect)))
    if name.endswith("'") and name.rstrip("'") in defined:
        return "a derivative"
    if name.endswith("'") and symbol.random and name.rstrip("'") in names:
        return "a complement"
    if symbol.random and _is_summed_over_values(symbol, goal):
        return "a variable whose values are those of the sum"
    if name == r"\delta" and len(symbol.args) == 2:
        return "Kronecker's delta"
    if name in ("C", "P") and len(symbol.args) == 2 and "n" in symbol_names(symbol.args[0]):
        return "a number of choices"
    if name == "P" and symbol.args and any(map(str.isupper, symbol_names(*symbol.args))):
        return "a probability"
    if name in _OF_A_DISTRIBUTION and name not in averaged and names & {"X", "Y"}:
        return "a quantity of a distribution"
    if name == "I" and names & {"A", "B", "M", "P", "Q", "U"}:
        return "the identity matrix"
    if name.startswith((r"\mathcal", r"\mathscr")) and len({each for each in walk(goal) if _is_entry(each, name)}) > 1:
        return "a filtration"
    if name == "i" and _stands_in_a_phase(symbol, goal):
        return "the imaginary unit"
    return None


def _is_entry(node: Node, family: str) -> bool:
    return isinstance(node, Sym) and node.name == family


def _stands_in_a_phase(letter: Sym, goal: Node) -> bool:
    """Whether it is in an exponent of e, and is no index."""
    nodes = list(walk(goal))
    powers = (node for node in nodes if isinstance(node, Pow) and node.base is EULER)
    exponentials = (node for node in nodes if isinstance(node, Call) and node.function == "exp")
    indexes = any(isinstance(node, Sym) and node.args and letter in node.free for node in nodes)
    return letter in goal.free and not indexes and any(letter in node.free for node in (*powers, *exponentials))


def _is_summed_over_values(variable: Sym, goal: Node) -> bool:
    sums = (node for node in walk(goal) if isinstance(node, Big) and isinstance(node.upper, Size))
    return any(Rel("=", variable, big.index) in walk(big.body) for big in sums)
