"""Terms and formulas as LaTeX that the reader reads back. The other printers render this LaTeX."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from itertools import accumulate

from proofcheck.terms.nodes import (
    ALL,
    INF,
    NEG_INF,
    ONE,
    ZERO,
    Add,
    And,
    Big,
    Call,
    Const,
    Derivative,
    Determined,
    Div,
    Expect,
    Forall,
    Formula,
    ForVectors,
    If,
    Implies,
    Independent,
    IndependentFamily,
    IsInteger,
    Measure,
    Mul,
    Neg,
    Node,
    Not,
    Notation,
    Notion,
    Num,
    Opaque,
    Or,
    Pow,
    Rel,
    Size,
    Sort,
    Sym,
    Tends,
    Term,
)


class _Binding(IntEnum):
    """How tightly a printed term holds together."""

    SUM = 0
    SIGNED = 1
    OPEN = 2
    """A product that ends in an operator, and so would swallow any further factor."""
    PRODUCT = 3
    FACTOR = 4
    ATOM = 5


_CONSTANTS = {"e": "e", "pi": r"\pi", "inf": r"\infty", "all": r"\cdot"}
_RELATIONS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
_FUNCTIONS = {"sign": r"\operatorname{sign}", "trace": r"\operatorname{tr}", "gamma": r"\Gamma"}
_OPERATORS = {"argmax": r"\arg\max", "argmin": r"\arg\min", "integral": r"\int"}
_NORMS = {"norm1": "1", "norm2": "2", "norminf": r"\infty"}
_TALL = re.compile(r"\\(?:frac|sum|prod|int|binom|begin)(?![a-z])")
_OPEN_ENDED = re.compile(r"\\(?:sum|prod|int|max|min|sup|inf|lim|nabla|partial)")
_MAY_BE_FUNCTION = re.compile(r"(?<![\\a-z])[fghA-Z]|\\(?:math|phi|varphi|psi|zeta|Gamma|Phi)|\)$")
_PLACEHOLDER = re.compile(r"(?<!\\)#(\d+)")


def to_latex(node: Node) -> str:
    if isinstance(node, Term):
        return _term(node)[0]
    if isinstance(node, Formula):
        return _formula(node)
    raise TypeError(f"{type(node).__name__} is neither a term nor a formula")


def _fenced(left: str, text: str, right: str) -> str:
    if _TALL.search(text) or (left.endswith("|") and "|" in text):
        return rf"\left{left} {text} \right{right}"
    return f"{left} {text} {right}" if left[-1].isalpha() else f"{left}{text}{right}"


def _operand(term: Term, least: _Binding) -> str:
    text, binding = _term(term)
    return text if binding >= least else _fenced("(", text, ")")


def _listed(nodes: Iterable[Node]) -> str:
    return ", ".join(map(to_latex, nodes))


def _script(text: str) -> str:
    return text if len(text) == 1 or re.fullmatch(r"\\(?:infty|top)", text) else f"{{{text}}}"


def _term(term: Term) -> tuple[str, _Binding]:
    match term:
        case Num(value):
            return _number(value)
        case Const(name):
            return _CONSTANTS[name], _Binding.ATOM
        case Size(name):
            return f"|{name}|" if _is_set(name) else rf"\mathrm{{size}}({name})", _Binding.ATOM
        case Sym():
            return _symbol(term), _Binding.ATOM
        case Opaque(template, args):
            template = template.removesuffix(f"_{{#{len(args)}}}") if args[-1:] == (ALL,) else template
            text = _PLACEHOLDER.sub(lambda slot: to_latex(args[int(slot[1]) - 1]), template)
            return text, _Binding.OPEN if _OPEN_ENDED.search(template) else _Binding.FACTOR
        case Add(terms) if terms:
            return " ".join([_operand(terms[0], _Binding.SIGNED), *map(_summand, terms[1:])]), _Binding.SUM
        case Mul(factors) | Call("matmul", factors) if factors:
            return _product(factors)
        case Add() | Mul():
            return "0" if isinstance(term, Add) else "1", _Binding.ATOM
        case Neg(arg):
            return f"-{_operand(arg, _Binding.OPEN)}", _Binding.SIGNED
        case Div(numerator, denominator):
            return rf"\frac{{{to_latex(numerator)}}}{{{to_latex(denominator)}}}", _Binding.FACTOR
        case Pow(Call("log" | "sin" | "cos" | "tan" as name, args), Num(value)) if value in (2, 3, 4):
            return rf"\{name}^{value}{_fenced('(', _listed(args), ')')}", _Binding.FACTOR
        case Pow(base, exponent):
            return _raised(base, to_latex(exponent)), _Binding.FACTOR
        case Call():
            return _call(term)
        case If(condition, then, otherwise) if then is ONE and otherwise is ZERO:
            return r"\mathbb{1}" + _fenced("(", to_latex(condition), ")"), _Binding.FACTOR
        case If():
            return _cases(term), _Binding.OPEN
        case Big():
            return _big(term), _Binding.OPEN
        case Derivative(index, at, body):
            text = rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}}{to_latex(index)}}} {_fenced('(', to_latex(body), ')')}"
            return (
                text if at is index else rf"\left. {text} \right|_{{{to_latex(index)} = {to_latex(at)}}}",
                _Binding.OPEN,
            )
        case Expect(body, given):
            return _conditioned(r"\mathbb{E}", "[]", [body], given), _Binding.ATOM
        case Notation():
            return _notation(term)
    raise TypeError(f"cannot print {type(term).__name__}")


def _number(value: Fraction) -> tuple[str, _Binding]:
    if value < 0:
        return f"-{_number(-value)[0]}", _Binding.SIGNED
    # Through Decimal, since str() refuses integers of more than 4,300 digits.
    numerator, denominator = f"{Decimal(value.numerator):f}", f"{Decimal(value.denominator):f}"
    if value.denominator == 1:
        return numerator, _Binding.ATOM
    if value.denominator % 5 == 0 and 10**40 % value.denominator == 0:
        digits = f"{Decimal(int(value * 10**40)):f}".zfill(41)
        return f"{digits[:-40]}.{digits[-40:].rstrip('0')}", _Binding.ATOM
    return rf"\frac{{{numerator}}}{{{denominator}}}", _Binding.FACTOR


def _is_set(name: str) -> bool:
    return name.startswith(r"\math") or name[:1].isupper()


def _plain_name(name: str) -> str:
    """Without the outer braces that keep apart two symbols with one letter."""
    while name[:1] + name[-1:] == "{}" and all(accumulate((char == "{") - (char == "}") for char in name[:-1])):
        name = name[1:-1]
    return name


def _slots(args: tuple[Term, ...]) -> list[str]:
    """Open slots at the end are left out: `Q_k` for all its entries."""
    count = max((place + 1 for place, arg in enumerate(args) if arg is not ALL), default=0)
    return [to_latex(arg) for arg in args[:count]]


def _symbol(symbol: Sym) -> str:
    text, cut = _plain_name(symbol.name), symbol.hidden + symbol.subscripts
    subscripts = symbol.args[symbol.hidden : cut]
    if 0 < (inline := text.count("#")) <= len(subscripts):
        remaining, subscripts = iter(subscripts), subscripts[inline:]
        text = re.sub("#", lambda _: to_latex(next(remaining)), text)
    if slots := _slots(subscripts):
        tight = all(len(slot) == 1 and slot.isalpha() for slot in slots)
        text = f"{{{text}}}" if "_" in text else text
        text += "_" + _script(
            ("" if tight else ",").join(slot.replace(" + ", "+").replace(" - ", "-") for slot in slots)
        )
    hidden = symbol.args[: symbol.hidden]
    if not all(arg is ALL or (isinstance(arg, Sym) and not arg.args) for arg in hidden):
        text += f"[{_listed(hidden)}]"
    if _slots(symbol.args[cut:]):
        text += _fenced("(", _listed(symbol.args[cut:]), ")")
    return text


def _summand(term: Term) -> str:
    if isinstance(term, Neg):
        return f"- {_operand(term.arg, _Binding.OPEN)}"
    if isinstance(term, Num) and term.value < 0:
        return f"- {_number(-term.value)[0]}"
    return f"+ {_operand(term, _Binding.OPEN)}"


def _product(factors: tuple[Term, ...]) -> tuple[str, _Binding]:
    text, previous, binding = "", "", _Binding.PRODUCT
    for place, factor in enumerate(factors):
        part, binding = _term(factor)
        ends_open = place == len(factors) - 1 and binding is _Binding.OPEN and not isinstance(factor, Mul)
        chained = isinstance(factor, Call) and factor.function == "matmul" and place == len(factors) - 1
        if binding < _Binding.FACTOR and not ends_open and not chained:
            part, binding = _fenced("(", part, ")"), _Binding.ATOM
        applied = part.startswith(("(", r"\left(")) and isinstance(_base(factors[place - 1]), Sym | Opaque)
        numeric = part[0].isdigit() or (part.startswith(r"\frac") and previous[-1:].isdigit())
        dotted = numeric or (applied and _MAY_BE_FUNCTION.search(previous)) or previous in ("d", "E", "P")
        text += (r" \cdot " if dotted else " ") + part if place else part
        previous = part
    return text, _Binding.OPEN if binding is _Binding.OPEN else _Binding.PRODUCT


def _base(term: Term) -> Term:
    return term.base if isinstance(term, Pow) else term


def _raised(base: Term, exponent: str) -> str:
    text = _operand(base, _Binding.ATOM)
    decorated = isinstance(base, Sym) and re.search(r"[\^']", text) and not text.endswith(")")
    return f"{{{text}}}^{_script(exponent)}" if decorated else f"{text}^{_script(exponent)}"


def _call(call: Call) -> tuple[str, _Binding]:
    args = [to_latex(arg) for arg in call.args] if call.function not in ("factorial", "transpose", "inverse") else []
    match call.function:
        case "abs":
            return _fenced("|", args[0], "|"), _Binding.ATOM
        case "floor" | "ceil":
            return _fenced(rf"\l{call.function}", args[0], rf"\r{call.function}"), _Binding.ATOM
        case "sqrt":
            return rf"\sqrt{{{args[0]}}}", _Binding.FACTOR
        case "root":
            return rf"\sqrt[{args[1]}]{{{args[0]}}}", _Binding.FACTOR
        case "binom":
            return rf"\binom{{{args[0]}}}{{{args[1]}}}", _Binding.ATOM
        case "factorial":
            return f"{_operand(call.args[0], _Binding.ATOM)}!", _Binding.FACTOR
        case "transpose" | "inverse":
            return _raised(call.args[0], r"\top" if call.function == "transpose" else "-1"), _Binding.FACTOR
        case "identity":
            return f"I_{_script(args[0])}" if args else "I", _Binding.ATOM
    name = _FUNCTIONS.get(call.function, f"\\{call.function}")
    return name + _fenced("(", ", ".join(args), ")"), _Binding.FACTOR


def _cases(term: Term) -> str:
    rows = []
    while isinstance(term, If):
        rows.append(rf"{to_latex(term.then)} & \text{{if }} {to_latex(term.condition)}")
        term = term.otherwise
    rows.append(rf"{to_latex(term)} & \text{{otherwise}}")
    return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


def _big(big: Big) -> str:
    sign, index = _OPERATORS.get(big.op, f"\\{big.op}"), to_latex(big.index)
    lower, upper = to_latex(big.lower), to_latex(big.upper)
    if big.op == "integral":
        unknown = isinstance(big.lower, Opaque) and big.lower.template.startswith(r"\inf ")
        region = lower.removeprefix(r"\inf ")
        limits = f"_{_script(lower)}^{_script(upper)}" if not unknown else "" if region == index else f"_{{{region}}}"
        return rf"{sign}{limits} {_operand(big.body, _Binding.PRODUCT)} \, \mathrm{{d}}{index}"
    if isinstance(big.upper, Size) and big.lower is ONE:
        limits = (
            rf"_{{{index} \in {big.upper.name}}}"
            if _is_set(big.upper.name) and big.upper.name != index
            else f"_{_script(index)}"
        )
    elif big.op in ("sum", "prod") or index not in "ijklmnt":
        limits = f"_{{{index}={lower}}}^{_script(upper)}"
    else:
        limits = rf"_{{{lower} \le {index} \le {upper}}}"
    single = big.op == "prod" and not isinstance(big.body, Big)
    body = _operand(big.body, _Binding.FACTOR if single else _Binding.OPEN)
    return f"{sign}{limits} {body}"


def _conditioned(name: str, brackets: str, nodes: Iterable[Node], given: Sequence[Node]) -> str:
    scripts = [part for part in given if isinstance(part, Measure) and part.template.startswith(("_", "^"))]
    conditions = _listed(part for part in given if part not in scripts)
    inside = _listed(nodes) + (rf" \mid {conditions}" if conditions else "")
    return name + "".join(map(to_latex, scripts)) + _fenced(brackets[0], inside, brackets[1])


def _notation(notation: Notation) -> tuple[str, _Binding]:
    operands = notation.operands
    match notation.kind:
        case "inner":
            return _fenced(r"\langle", _listed(operands), r"\rangle"), _Binding.ATOM
        case "variance" | "covariance" | "probability":
            name = {"variance": r"\operatorname{Var}", "covariance": r"\operatorname{Cov}"}.get(
                notation.kind, r"\mathbb{P}"
            )
            count = 2 if notation.kind == "covariance" else 1
            return _conditioned(name, "()", operands[:count], operands[count:]), _Binding.ATOM
        case "gradient":
            order = "^2" if len(operands) > 2 else ""
            return rf"\nabla_{_script(to_latex(operands[0]))}{order} " + _fenced(
                "(", to_latex(operands[-1]), ")"
            ), _Binding.OPEN
        case "partial":
            sign = rf"\frac{{\partial}}{{\partial {to_latex(operands[0])}}} "
            return sign + _fenced("(", to_latex(operands[1]), ")"), _Binding.OPEN
        case "written":
            return to_latex(operands[0]), _Binding.OPEN if _OPEN_ENDED.match(to_latex(operands[0])) else _Binding.ATOM
        case "product":
            return _product(tuple(operand for operand in operands if isinstance(operand, Term)))
        case "dots":
            terms = [operand for operand in operands if isinstance(operand, Term)]
            if isinstance(notation.meaning, Big) and notation.meaning.op == "prod":
                return (
                    rf"{_product(tuple(terms[:-1]))[0]} \cdots {_operand(terms[-1], _Binding.FACTOR)}",
                    _Binding.PRODUCT,
                )
            return rf"{to_latex(Add(tuple(terms[:-1])))} + \cdots {_summand(terms[-1])}", _Binding.SUM
    return _fenced(r"\|", _listed(operands), r"\|") + f"_{_NORMS[notation.kind]}", _Binding.ATOM


def _clause(formula: Formula, *bare: type[Formula]) -> str:
    compound = isinstance(formula, Implies | Forall | ForVectors | IndependentFamily) or (
        isinstance(formula, And | Or) and formula.parts
    )
    return _fenced("(", _formula(formula), ")") if compound and not isinstance(formula, bare) else _formula(formula)


def _range(index: Sym, lower: Term, upper: Term) -> str:
    name = to_latex(index)
    if (lower is NEG_INF and upper is INF) or (lower is ONE and isinstance(upper, Size)):
        return name
    if upper is INF or lower is NEG_INF:
        return rf"{name} \ge {to_latex(lower)}" if upper is INF else rf"{name} \le {to_latex(upper)}"
    if index.sort is Sort.REAL:
        return rf"{name} \in [{to_latex(lower)}, {to_latex(upper)}]"
    return rf"{name} \in \{{{to_latex(lower)}, \ldots, {to_latex(upper)}\}}"


def _formula(formula: Formula) -> str:
    match formula:
        case Rel("=", Opaque(template) as truth, value) if value is ONE and template[0] + template[-1] == "[]":
            return to_latex(truth)[1:-1].strip()
        case Rel(op, lhs, rhs):
            return f"{to_latex(lhs)} {_RELATIONS[op]} {to_latex(rhs)}"
        case And((Rel("<" | "<=") as first, Rel("<" | "<=" as op, middle, last))) if first.rhs is middle:
            return f"{_formula(first)} {_RELATIONS[op]} {to_latex(last)}"
        case And(parts):
            return r" \land ".join(map(_clause, parts)) or "0 = 0"
        case Or(parts):
            return r" \lor ".join(map(_clause, parts)) or r"0 \ne 0"
        case Not(Forall(index, lower, upper, Not(body))):
            return _fenced("(", rf"\exists {_range(index, lower, upper)}: {_formula(body)}", ")")
        case Tends("O" | "o" as kind, _, _, _, Div(size, order)):
            return f"{to_latex(size)} = {kind}" + _fenced("(", to_latex(order), ")")
        case Tends(_, index, target, value, body):
            sign = rf"\lim_{{{to_latex(index)} \to {to_latex(target)}}}"
            return f"{sign} {_operand(body, _Binding.OPEN)} = {to_latex(value)}"
        case Not(arg):
            return r"\neg " + _fenced("(", _formula(arg), ")")
        case Implies(premise, conclusion):
            return rf"{_clause(premise, And, Or)} \implies {_clause(conclusion, And, Or)}"
        case Forall(index, lower, upper, body):
            return rf"\forall {_range(index, lower, upper)}: {_formula(body)}"
        case ForVectors(points, body):
            return rf"\forall {_listed(points)}: {_formula(body)}"
        case Notion(phrase, args):
            pieces = _PLACEHOLDER.split(f" is {phrase}")
            words = [rf"\text{{{piece}}}" if piece else "" for piece in pieces[::2]]
            terms = [to_latex(args[0]), *(to_latex(args[int(number) - 1]) for number in pieces[1::2])]
            return " ".join(part for pair in zip(terms, words, strict=True) for part in pair if part)
        case IsInteger(arg):
            return rf"{to_latex(arg)} \in \mathbb{{Z}}"
        case Independent(members, identical):
            return _listed(members) + _independent(identical)
        case IndependentFamily(identical, index, lower, upper, body):
            limits = "" if upper is INF or isinstance(upper, Size) else rf", \; {_range(index, lower, upper)}"
            return to_latex(body) + _independent(identical) + limits
        case Determined(term, by):
            return to_latex(term) + (
                rf" \text{{ is determined by }} {_listed(by)}" if by else r" \text{ is a constant}"
            )
    raise TypeError(f"cannot print {type(formula).__name__}")


def _independent(identical: bool) -> str:
    return r" \text{ are i.i.d.}" if identical else r" \text{ are independent}"
