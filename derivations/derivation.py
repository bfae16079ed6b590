"""A derivation: SymPy computes each line from the one before, and the engine judges the link between them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self, TypeAlias

import sympy
from sympy.printing.latex import LatexPrinter

import proofcheck
from proofcheck import Step

Expression: TypeAlias = Any
"""A SymPy expression. The name of a symbol is its LaTeX; in the name of a function, # stands for the argument."""


@dataclass(frozen=True)
class Comparison:
    """What the audited text has in place of a computed line. Formulas are LaTeX."""

    place: str
    printed: str
    difference: str | None
    """The printed line minus the computed one; None if they agree."""


@dataclass
class Line:
    relation: str
    latex: str
    rule: str
    step: Step
    """The engine's verdict on the link from the line before."""
    comparisons: list[Comparison] = field(default_factory=list)


class Chain:
    """An expression, and the lines that follow from it under the givens."""

    def __init__(self, start: Expression, givens: Sequence[str] = ()) -> None:
        self.start = latex(start)
        self.givens = tuple(givens)
        self.lines: list[Line] = []
        self.last = start

    def then(self, rule: str, compute: Callable[[Expression], Expression], relation: Literal["=", "<="] = "=") -> Self:
        before, self.last = self.last, compute(self.last)
        sign = r"\le" if relation == "<=" else "="
        step = proofcheck.check(f"{latex(before)} {sign} {latex(self.last)}", given=self.givens)
        self.lines.append(Line(sign, latex(self.last), rule, step))
        return self

    def compare(self, place: str, printed: Expression, unfold: Callable[[Expression], Expression] = sympy.S) -> Self:
        """Set the last line beside the text's. `unfold` spells out abbreviations that only one of the two uses."""
        difference = sympy.expand(unfold(printed - self.last))
        factored = tidy(difference)
        shown = latex(factored if factored.is_Mul else printed - self.last) if factored != 0 else None
        self.lines[-1].comparisons.append(Comparison(place, latex(printed), shown))
        return self


@dataclass(frozen=True)
class Derivation:
    title: str
    about: str
    """Words, with mathematics between dollar signs."""
    chains: Sequence[Chain]

    def _repr_html_(self) -> str:
        from proofcheck.reports.html import fragment
        from proofcheck.reports.markup import paragraph

        from .derivation_formats import html_blocks

        return fragment([paragraph(self.title), *html_blocks(self)])


def tidy(expression: Expression) -> Expression:
    """Factor it, turning a factor such as (beta - 1) round to (1 - beta)."""
    factors = []
    for factor in sympy.Mul.make_args(sympy.factor(expression)):
        base, exponent = factor.as_base_exp()
        backwards = base.is_Add and base.as_coeff_Add()[0] < 0
        factors += [(-1) ** exponent, (-base) ** exponent] if backwards else [factor]
    return sympy.Mul(*factors)


def latex(expression: Expression) -> str:
    return str(_Printer().doprint(expression))


class _Printer(LatexPrinter):  # type: ignore[misc]
    """Writes in the order that people do, and in notation that the engine reads."""

    def _print_Symbol(self, symbol: Expression) -> str:
        return str(symbol.name)

    def _print_Function(self, call: Expression, exp: str | None = None) -> str:
        written = str(call.func.__name__.replace("#", self._print(call.args[0])))
        return written if exp is None else f"{written}^{{{exp}}}"

    def _print_Sum(self, total: Expression) -> str:
        ((index, lower, upper),) = total.limits
        # A sum from 1 runs over a whole index set, and is written without its limits.
        limits = f"_{index}" if lower == 1 else f"_{{{index}={lower}}}^{{{self._print(upper)}}}"
        return rf"\sum{limits} {self._bracketed(total.function)}"

    def _print_Add(self, total: Expression) -> str:
        terms = list(total.args) if _unevaluated(total) else sorted(total.args, key=_rank)
        if all(symbol.is_integer for symbol in total.free_symbols):
            terms = total.as_ordered_terms()
        terms.insert(0, terms.pop(next((n for n, term in enumerate(terms) if term.as_coeff_Mul()[0] > 0), 0)))
        return " + ".join(map(self._bracketed, terms)).replace("+ -", "- ")

    def _print_Mul(self, product: Expression) -> str:
        # SymPy multiplies a number into a bracket, and would write 2 (1 - beta) as (2 - 2 beta).
        contents = [part.as_content_primitive() if part.is_Add else (1, part) for part in product.args]
        number, rest = sympy.Mul(*(part for _, part in contents)).as_coeff_Mul()
        number *= sympy.Mul(*(content for content, _ in contents))
        if number < 0:
            return f"-{self._print(-product)}"
        top, bottom = sympy.fraction(product)
        if bottom != 1:
            return rf"\frac{{{self._print(top)}}}{{{self._print(bottom)}}}"
        factors = sorted(sympy.Mul.make_args(rest), key=_rank)
        return r" \, ".join(map(self._bracketed, factors if number == 1 else [number, *factors]))

    def _print_Pow(self, power: Expression) -> str:
        if power.exp.is_negative:
            return rf"\frac{{1}}{{{self._print(1 / power)}}}"
        return f"{self._bracketed(power.base)}^{{{self._print(power.exp)}}}"

    def _bracketed(self, part: Expression) -> str:
        return f"({self._print(part)})" if part.is_Add else str(self._print(part))


def _unevaluated(total: Expression) -> bool:
    """Whether it was built term by term, to be shown as it was written."""
    return bool(total.args != sympy.Add(*total.args).args)


def _rank(part: Expression) -> tuple[Any, ...]:
    """Numbers first and sums last, so that the factors of a term and the terms of a line keep their places."""
    symbols = sorted(symbol.name for symbol in part.free_symbols if not symbol.name.startswith("\\"))
    calls = sorted(call.func.__name__ for call in part.atoms(sympy.Function))
    degree = sum(
        factor.as_base_exp()[1].as_coeff_Add()[0] for factor in sympy.Mul.make_args(part) if factor.free_symbols
    )
    return part.has(sympy.Sum), calls, symbols, degree, sympy.default_sort_key(part)
