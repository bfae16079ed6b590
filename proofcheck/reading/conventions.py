"""Notation with a customary meaning, in a claim whose givens do not supply it. Such a claim is never refuted."""

import re
from collections.abc import Iterator, Sequence

from proofcheck.reading.formula.symbols.names import core
from proofcheck.terms import (
    TWO,
    Add,
    Big,
    Claim,
    Expect,
    Formula,
    Mul,
    Node,
    Num,
    Opaque,
    Pow,
    Rel,
    Size,
    Sym,
    symbol_names,
    unfold,
    walk,
)
from proofcheck.terms.glyphs import GREEK
from proofcheck.terms.latex import to_latex

_BY_NAME = {
    r"\\(?:bar|overline)\{(?P<of>.+)\}": "a mean or a conjugate",
    r"\\d?dot\{(?P<of>.+)\}": "a derivative",
    r"\\(?:vec|mathbf|boldsymbol)\{.+\}": "a vector",
    r".+_\{?(?:\\min|\\max|\\mathrm\{m(?:in|ax)\}|[+-]|\(.+\))\}?": "an extreme or a part of something",
}
_USUALLY_COMPLEX = ("z", "w", r"\omega", r"\zeta")
_UNIT = re.compile(r"(?:(?:[kcdmnMG]|\\mu)?(?:[mglLsWJNVAFB]|Hz|Wh|Pa|\\Omega)|h|hr|min|ft|yd|mi|lb|oz)(?:\^[23])?")
_MARKED = re.compile(r"['^]|_\{?[a-z\\]|\\d?dot")
_CONJUGATE = re.compile(r"\^\*$")
_OF_A_DISTRIBUTION = (r"\sigma", r"\rho", r"\mu", "V", "D", "H", "I", "M")


def customary_meanings(claim: Claim) -> Iterator[str]:
    goal, givens = unfold(claim.goal), [unfold(given) for given in claim.givens]
    described = symbol_names(*givens)
    if _compares_measurements(goal) and not described:
        yield "its letters are read as variables, and may be units: write each as in 5 \\text{ km}"
    for symbol in (node for node in walk(goal) if isinstance(node, Sym) and node.name not in described):
        if meaning := _meaning(symbol, goal, givens):
            name = to_latex(symbol)
            yield f"${name}$ is read as unrelated to anything else, and may mean {meaning}: define it in a given"
    for power in (node for node in walk(goal) if isinstance(node, Pow)):
        if isinstance(letter := power.base, Sym) and letter.name == "T" and _only_acts(letter, [goal, *givens]):
            yield "T may be an operator that is applied again: write T(T(x))"


def _only_acts(letter: Sym, formulas: Sequence[Formula]) -> bool:
    """Whether the letter, or its power, stands only at the head of products, as the T of `Tx` and `T^2 x` does."""
    heads = (letter, *(node for node in walk(*formulas) if isinstance(node, Pow) and node.base is letter))
    uses = [(node, child) for node in walk(*formulas) if node not in heads for child in node.children if child in heads]
    return len(uses) > 1 and all(isinstance(node, Mul) and node.factors[0] is child for node, child in uses)


def may_have_complex_solutions(clashing: Sequence[Formula]) -> bool:
    """Whether givens that no reals meet are equations of higher degree in a letter such as z."""
    equations = all(isinstance(given, Rel) and given.op in ("=", "!=") for given in clashing)
    raised = (node.base for node in walk(*clashing) if isinstance(node, Pow))
    return equations and not symbol_names(*raised).isdisjoint(_USUALLY_COMPLEX)


def _meaning(symbol: Sym, goal: Node, givens: list[Formula]) -> str | None:
    name, names = symbol.name, symbol_names(goal, *givens)
    for pattern, meaning in _BY_NAME.items():
        if (found := re.fullmatch(pattern, name)) and {*found.groupdict().values()} <= names:
            return meaning
    equations = (node for node in walk(*givens) if isinstance(node, Rel) and node.op == "=")
    defined = {equation.lhs.name for equation in equations if isinstance(equation.lhs, Sym)}
    averaged = symbol_names(*(node for node in walk(goal) if isinstance(node, Expect)))
    if name != core(name) and core(name) in defined and (symbol.args or _MARKED.search(name)):
        return f"a derivative of {core(name)}, or something else made from it"
    unread = symbol_names(*(node for node in walk(*givens) if isinstance(node, Opaque)))
    if "_" in name and core(name) in defined | unread:
        return f"an entry of {core(name)}"
    if _CONJUGATE.search(name) and _multiplies(goal, name, core(name)):
        return "a conjugate"
    if name.endswith(r"^{\circ}"):
        return "an angle in degrees"
    if name[1:] in GREEK and len(symbol.args) > symbol.subscripts:
        return "a special function"
    if name == "E" and len(symbol.args) > symbol.subscripts:
        return "an expectation"
    if core(name) in ("A", "C", "P") and _is_raised_and_lowered(symbol, goal):
        return "a number of choices"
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
    if core(name) in ("I", "i") and symbol in goal.free and Pow(symbol, TWO) in walk(goal):
        return "the imaginary unit"
    if name.startswith((r"\mathcal", r"\mathscr")) and len({each for each in walk(goal) if _is_entry(each, name)}) > 1:
        return "a filtration"
    return None


def _is_entry(node: Node, family: str) -> bool:
    return isinstance(node, Sym) and node.name == family


def _multiplies(goal: Node, *names: str) -> bool:
    products = (node for node in walk(goal) if isinstance(node, Mul))
    return any({each.name for each in product.factors if isinstance(each, Sym)} >= {*names} for product in products)


def _is_raised_and_lowered(symbol: Sym, goal: Node) -> bool:
    """As the `C_n^k` of a binomial coefficient is."""
    lowered = bool(symbol.subscripts) or "_" in symbol.name
    return lowered and any(isinstance(node, Pow) and node.base is symbol for node in walk(goal))


def _compares_measurements(goal: Node) -> bool:
    """Whether all its letters stand after numbers and spell units, more than one, as in `1 km = 1000 m`."""
    summands = [term for side in goal.children for term in (side.terms if isinstance(side, Add) else [side])]
    if not all(isinstance(term, Mul) and isinstance(term.factors[0], Num) for term in summands):
        return False
    units = {"".join(map(to_latex, term.children[1:])) for term in summands}
    return len(units) > 1 and all(map(_UNIT.fullmatch, units))


def _is_summed_over_values(variable: Sym, goal: Node) -> bool:
    sums = (node for node in walk(goal) if isinstance(node, Big) and isinstance(node.upper, Size))
    return any(Rel("=", variable, big.index) in walk(big.body) for big in sums)
