"""Real arithmetic without binders, decided by z3.

Whatever z3 cannot express (a sum, a logarithm, a family's entry) becomes a variable. That only loses facts, so
`unsat` is a proof, while `sat` is no more than a hint.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from math import lcm

from z3 import Context, Z3_eval_smtlib2_string, Z3Exception, get_param, set_param

from proofcheck.kernel.normal.normaliser import is_about_infinity
from proofcheck.kernel.sorts import is_integer
from proofcheck.kernel.theorem import Theorem, derive
from proofcheck.terms import (
    Add,
    And,
    Call,
    Div,
    Formula,
    If,
    Implies,
    Mul,
    Neg,
    Node,
    Not,
    Num,
    Or,
    Pow,
    Rel,
    Sym,
    Term,
    mul,
    num,
    walk,
)

MAX_DEGREE = 36
"""A higher power becomes a variable: z3 would not finish with it."""
MAX_NUMERAL_BITS = 14_000
"""A longer number becomes a variable, since Python refuses to print more than 4,300 digits."""
MAX_SECONDS = 5
"""The last resort, for the rare query on which z3 stops counting its work."""


class Method(Enum):
    """LINEAR sees each product as one variable. CELLS is complete. INCREMENTAL is not, but bears many variables.

    WHOLE alone is told which variables are integers.
    """

    LINEAR = "(then simplify smt)"
    CELLS = "qfnra-nlsat"
    INCREMENTAL = "(then simplify propagate-values solve-eqs smt)"
    WHOLE = "(then simplify propagate-values smt)"
    SHUFFLED = "(using-params qfnra-nlsat :shuffle_vars true :seed 7)"


@dataclass(frozen=True)
class Answer:
    theorem: Theorem | None
    work: int
    satisfiable: bool = False
    timed_out: bool = False
    point: tuple[tuple[Sym, Fraction], ...] = ()


class Solver:
    """One z3 context. A new one for each claim keeps a verdict from depending on the claims before it."""

    def __init__(self) -> None:
        self._context = Context()
        self._spent = 0
        self._run("(set-option :produce-unsat-cores true)")

    def _run(self, script: str) -> str:
        try:
            return str(Z3_eval_smtlib2_string(self._context.ref(), script))
        except Z3Exception as error:
            return f"failed: {error}"

    def _limit_work(self, limit: int) -> None:
        """z3 takes this limit only as an option, which it also sets for the whole process. That part is undone."""
        of_process = get_param("rlimit")
        try:
            self._run(f"(set-option :rlimit {limit})")
        finally:
            set_param("rlimit", of_process)

    def arithmetic(
        self, goal: Formula, premises: Sequence[Theorem], method: Method, limit: int, *, hint: bool = False
    ) -> Answer:
        """The goal as a theorem, if z3 finds within `limit` units of work that the premises force it.

        With `hint`, a point at which it fails is read from z3, which takes as long as finding it did.
        """
        encoding = _Encoding([goal, *(premise.conclusion for premise in premises)], method)
        named = [f"(assert (! {encoding.formula(fact.conclusion)} :named p{at}))" for at, fact in enumerate(premises)]
        denied = f"(assert (not {encoding.formula(goal)}))"
        try:
            self._run("".join(("(push)", *encoding.lines, *named, denied)))
            self._limit_work(limit)
            reply = self._run(f"(check-sat-using {method.value} :timeout {MAX_SECONDS * 1000})").strip()
            self._limit_work(0)
            before, self._spent = self._spent, int(re.sub(r"\D", "", self._run("(get-info :rlimit)")) or self._spent)
            work = self._spent - before
            if reply == "unsat":
                core = self._run("(get-unsat-core)")
                needed = sorted(map(int, re.findall(r"p(\d+)", core))) if core[0] == "(" else range(len(premises))
                rule = "linear arithmetic" if method is Method.LINEAR else "real arithmetic"
                return Answer(derive(rule, goal, [premises[at] for at in needed]), work)
            if reply == "sat":
                point = encoding.point(self._run("(get-model)")) if hint else ()
                return Answer(None, work, satisfiable=True, point=point)
            # z3 says "canceled" of either limit.
            stopped = re.search("timeout|canceled", self._run("(get-info :reason-unknown)"))
            return Answer(None, work, timed_out=bool(stopped) and work < limit)
        finally:
            self._run("(pop)")


def _is_too_long(value: Fraction) -> bool:
    return max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_NUMERAL_BITS


def _number(value: Fraction) -> str:
    size = (
        f"{abs(value.numerator)}.0" if value.denominator == 1 else f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    )
    return f"(- {size})" if value < 0 else size


class _Encoding:
    """SMT-LIB text in which every name is ours, so that nothing a user wrote reaches the solver."""

    def __init__(self, formulas: Sequence[Formula], method: Method) -> None:
        self.lines: list[str] = []
        self._linear, self._whole = method is Method.LINEAR, method is Method.WHOLE
        self._names: dict[object, str] = {}
        self._texts: dict[Node, str] = {}
        self._roots: dict[Term, int] = {}
        for node in () if self._linear else walk(*formulas):
            if isinstance(node, Pow) and isinstance(node.exponent, Num):
                self._roots[node.base] = lcm(self._roots.get(node.base, 1), node.exponent.value.denominator)

    def _variable(self, meaning: object, definition: str = "", sort: str = "Real") -> str:
        """The variable for a meaning. In its definition, @ stands for the variable."""
        if meaning not in self._names:
            name = self._names[meaning] = f"v{len(self._names)}"
            self.lines.append(f"(declare-const {name} {sort})")
            if definition:
                self.lines.append(f"(assert {definition.replace('@', name)})")
        return self._names[meaning]

    def formula(self, formula: Formula) -> str:
        match formula:
            case Rel(op, lhs, rhs) if not is_about_infinity(formula):
                left, right = self.term(lhs), self.term(rhs)
                if is_integer(lhs) and is_integer(rhs):
                    apart = f"(or (= {left} {right}) (>= {left} (+ {right} 1.0)) (<= {left} (- {right} 1.0)))"
                    self.lines.append(f"(assert {apart})")
                return f"({'distinct' if op == '!=' else op} {left} {right})"
            case And(parts):
                return f"(and true {' '.join(map(self.formula, parts))})"
            case Or(parts):
                return f"(or false {' '.join(map(self.formula, parts))})"
            case Not(arg):
                return f"(not {self.formula(arg)})"
            case Implies(premise, conclusion):
                return f"(=> {self.formula(premise)} {self.formula(conclusion)})"
        return self._variable(formula, sort="Bool")

    def term(self, term: Term) -> str:
        if term not in self._texts:
            self._texts[term] = self._term(term)
        return self._texts[term]

    def _term(self, term: Term) -> str:
        match term:
            case Num(value) | Mul((Num(value), *_)) if _is_too_long(value):
                return self._variable(term)
            case Num(value):
                return _number(value)
            case Add(terms):
                return f"(+ 0.0 {' '.join(map(self.term, terms))})"
            case Neg(arg):
                return f"(- {self.term(arg)})"
            case Mul((Num(value), *rest)):
                return f"(* {_number(value)} {self.term(mul(*rest))})"
            case Call("abs", (arg,)):
                inner = self.term(arg)
                return self._variable(term, f"(and (>= @ 0.0) (or (= @ {inner}) (= @ (- {inner}))))")
            case Call("max" | "min" as function, args):
                entries, side = list(map(self.term, args)), ">=" if function == "max" else "<="
                bounds, ties = (" ".join(f"({op} @ {entry})" for entry in entries) for op in (side, "="))
                return self._variable(term, f"(and {bounds} (or false {ties}))")
            case If(condition, then, otherwise):
                cases = f"{self.formula(condition)} (= @ {self.term(then)}) (= @ {self.term(otherwise)})"
                return self._variable(term, f"(ite {cases})")
            case _ if self._linear:
                return self._variable(term)
            case Mul(factors):
                return f"(* 1.0 {' '.join(map(self.term, factors))})"
            case Div(numerator, denominator):
                return f"(* {self.term(numerator)} {self.term(Pow(denominator, num(-1)))})"
            case Pow(base, Num(value)):
                return self._power(term, base, value)
        return self._variable(term, "(is_int @)" if self._whole and is_integer(term) else "")

    def _power(self, term: Term, base: Term, exponent: Fraction) -> str:
        order = 1 if exponent.denominator == 1 else self._roots[base]
        count = int(abs(exponent) * order)
        if max(count, order) > MAX_DEGREE:
            return self._variable(term)
        unit = self.term(base)
        if order > 1:
            unit = self._variable((base, order), f"(and (>= @ 0.0) (or (< {unit} 0.0) (= (*{' @' * order}) {unit})))")
        if exponent < 0:
            unit = self._variable((base, -order), f"(or (= {unit} 0.0) (= (* @ {unit}) 1.0))")
        value = f"(* 1.0{f' {unit}' * count})"
        if order > 1 and exponent.denominator % 2:
            # A given may mean the negative cube root of a negative number, so nothing is said of that case.
            return self._variable(term, f"(or (< {self.term(base)} 0.0) (= @ {value}))")
        return value

    def point(self, model: str) -> tuple[tuple[Sym, Fraction], ...]:
        """The rational values that a model gives to plain variables."""
        pattern = r"\(define-fun (v\d+) \(\) Real\s+(\(- )?(?:\(/ )?(\d{1,300})\.0(?: (\d{1,300})\.0)?"
        values = {
            name: Fraction(int(top), int(bottom or 1)) * (-1 if minus else 1)
            for name, minus, top, bottom in re.findall(pattern, model)
        }
        return tuple(
            (sym, values[name]) for sym, name in self._names.items() if isinstance(sym, Sym) and name in values
        )
