"""Problems that ask for values: one to be found, or some that break a false statement."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from operator import is_not
from typing import TypeAlias

from proofcheck.grading.assess.derivation.argument import Argument
from proofcheck.grading.assess.script.moves import is_range, sides_of
from proofcheck.judging.verdicts import Judge, Judgement, Step, Verdict
from proofcheck.kernel.definedness import conditions
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.outline import Document, Statement
from proofcheck.terms import (
    TRUE,
    Add,
    Call,
    Const,
    Div,
    Formula,
    Mul,
    Neg,
    Node,
    Not,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    all_of,
    conjuncts,
    sub,
    symbol_names,
    unfold,
    walk,
)
from proofcheck.terms.latex import to_latex

Bare: TypeAlias = Sequence[tuple[int, str]]

_ARITHMETIC = (Num, Const, Sym, Add, Neg, Mul, Div, Pow, Call)


@dataclass(frozen=True)
class Value:
    """What an answer gives for the quantity asked for, and whether that equals the right value."""

    line: int
    judgement: Judgement
    statement: Statement | None
    """None for a bare term, which is all that the answer has."""
    rounded: bool


def value_found(document: Document, argument: Argument, bare: Bare, judge: Judge) -> Value | None:
    """`bare` has the line and the source of each formula of the answer, if it may be no more than its result."""
    goal = argument.script.goal
    if not isinstance(goal, Rel):
        return None
    for line, source, term, statement in reversed(list(_results(document, argument, goal.lhs, bare))):
        if _is_worked_out(term, goal.rhs):
            claim = document.symbols.claim(Rel("=", term, goal.rhs), (*argument.script.givens, *conditions(goal, {})))
            return Value(line, judge(claim, advise=False), statement, re.search(r"\d\.\d", source) is not None)
    return None


def _results(
    document: Document, argument: Argument, asked: Term, bare: Bare
) -> Iterator[tuple[int, str, Term, Statement | None]]:
    """The terms that the answer equates with what is asked for, or else its only formula."""
    moves = argument.script.moves
    if len(bare) == 1 and not moves:
        with suppress(Unreadable):
            yield *bare[0], unfold(document.symbols.term(bare[0][1])), None
    for move in moves:
        whole, own = move.whole or move.formula, move.statement
        if isinstance(whole, Rel) and whole.op == "=" and all(map(is_range, move.hypotheses)):
            links = takewhile(partial(is_not, move), (each for each in moves if each.statement in own.chain))
            between = [(side, whole.rhs) for each in links for side in sides_of(each.formula)[1:]]
            for side, other in ((whole.rhs, whole.lhs), (whole.lhs, whole.rhs), *between):
                if side is asked or not argument.root.full.poly(sub(side, asked)):
                    yield own.place.line, own.source, other, own


def _is_worked_out(term: Term, right: Term) -> bool:
    """Whether it has no letter and no operator, such as a sum, that the right value does without."""

    def operators(node: Node) -> set[type]:
        return {type(each) for each in walk(node) if not isinstance(each, _ARITHMETIC)}

    return symbol_names(term) <= symbol_names(right) and operators(term) <= operators(right)


@dataclass(frozen=True)
class Example:
    """An answer's values, and what becomes of the problem at them."""

    line: int
    breaks: Judgement
    """That they meet the givens, and that the statement fails."""
    failure: str | None
    """Why they surely are no counterexample."""
    others: Sequence[tuple[Statement, Step]]
    """The answer's other lines, judged at these values."""


def example_given(document: Document, argument: Argument, judge: Judge) -> Example | None:
    script = argument.script
    own = [each for each in document.own_statements() if each.formula]
    picks = [each for each in own if _picks(each, symbol_names(script.goal, *script.givens))]
    if not picks:
        return None
    values = [given for each in picks for given in each.givens or conjuncts(each.formula or TRUE)]
    picked = symbol_names(*values)
    tested = [given for given in script.givens if not picked.isdisjoint(symbol_names(given))]
    standing = [*values, *(given for given in script.givens if given not in tested)]
    statement = document.targets[0].formula if len(document.targets) == 1 else None

    def judged(formula: Formula) -> Judgement:
        return judge(document.symbols.claim(formula, standing), advise=False)

    breaks, failure = judged(all_of([*tested, Not(statement or script.goal)])), None
    if breaks.verdict is not Verdict.PROVED and judged(statement or script.goal).verdict is Verdict.PROVED:
        failure = "the statement holds at them"
    elif breaks.verdict is not Verdict.PROVED and tested and judged(Not(all_of(tested))).verdict is Verdict.PROVED:
        failure = "they do not meet the givens"
    others = []
    for each in own:
        # The statement itself is quoted in order to be denied.
        if each.formula and each not in picks and not argument.crux.is_restated_by(unfold(each.formula)):
            claim, at = document.symbols.claim(each.formula, standing), each.place
            where = {"source": each.source, "line": at.line, "column": at.column, "path": at.path, "span": each.span}
            others.append(
                (each, judge(claim, advise=False).as_step(claim=claim, reading=to_latex(each.formula), **where))
            )
    return Example(picks[0].place.line, breaks, failure, others)


def _picks(statement: Statement, names: frozenset[str]) -> bool:
    """Whether it only gives values to the problem's symbols. It does so whatever the words around it."""

    def gives_a_value(part: Formula) -> bool:
        match part:
            case Rel("=", Sym(name=name, args=args), value) if name in names:
                return isinstance(value, Sym) or symbol_names(value) <= symbol_names(*args)
        return False

    parts = conjuncts(statement.formula or TRUE)
    sized = (part for part in parts if isinstance(part, Rel) and not symbol_names(part))
    return any(map(gives_a_value, parts)) and set(parts) <= {*filter(gives_a_value, parts), *sized}
