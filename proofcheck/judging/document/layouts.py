"""Ways of setting out a display in which a relation is not asserted for every value, though it reads so."""

import re
from collections.abc import Iterator
from typing import TypeGuard

from proofcheck.reading.outline import Connective, Document, Statement
from proofcheck.terms import Formula, Rel, Sym, symbol_names

_MARKED_SIGN = re.compile(r"\\(?:overset|stackrel|underset)\s*\{[^{}]*(?:[!?<>=]|\\(?:[lg]eq?|to)\b|\{(?:set|want)\})")
_LISTS_VALUES = re.compile(r"\s*\w\s*=[^=]*,\s*(?:\\[lc]?dots|\.\.\.|…)")
_PERCENTAGE = re.compile(r"\\%|\d\s*%")
_LETTER_AND_DIGIT = re.compile(r"(?<![A-Za-z\\_^])[A-Za-z]\d")
_WEIGHED_BY_INVERSE = re.compile(r"(?s)\A(?=.*\\Sigma\^\{?-1).*_\{?\\Sigma(?!\^\{?-1)")
_NUMBERED = re.compile(r"[a-zA-Z].*\(\d+(?:\.\d+)?\)\Z")
_CONSTANTS = re.compile(r".*\+\s*([Cc])\s*&?=.*\+\s*\1", re.DOTALL)
_GOES_ON = re.compile(r"(?:[\s&]|\\q?quad)*(?:[-+(]|\\(?:times|cdot|left)\b)")


def other_layouts(statement: Statement, document: Document) -> Iterator[str]:
    later = statement.side[statement.side.index(statement) + 1 :] if statement in statement.side else []
    if _MARKED_SIGN.search(statement.source):
        yield "the mark on its sign may impose it, or limit it"
    if statement.misdivided:
        yield "its rows may belong together in another way than they were read"
    if _LISTS_VALUES.match(statement.source):
        yield "it lists the values of an index"
    if _lists_solutions(statement):
        yield 'the values may be alternatives; if they are, write "or" between them'
    if _LETTER_AND_DIGIT.search(statement.source):
        yield "a letter before a digit may be a product"
    if _WEIGHED_BY_INVERSE.search(statement.source):
        yield "a norm that names a covariance may be weighted by its inverse"
    if _PERCENTAGE.search(statement.source):
        yield "its percentage may be rounded"
    if _NUMBERED.search(statement.source):
        yield "the number in brackets may be a label"
    if _CONSTANTS.fullmatch(statement.source) and any(r"\int" in each.source for each in statement.side):
        yield "its two constants of integration may differ"
    if not statement.continued and (rest := _rest_of(statement, document)):
        yield f"${rest}$ may be a part of its right side"
    yield from () if document.answer else _taken_up_again(statement, document)
    if _is_one_of_two_cases(statement, document):
        yield "the row beside it compares the same sides the other way, so each may be one case"
    if statement.arrow and not statement.premises:
        yield "what its arrow starts from was not understood"
    if statement.before and (
        statement.before.scope is not statement.scope or statement.connective is Connective.OTHERWISE
    ):
        yield "its row may be another case of the first one, and no link of a chain"
    yield from (f"${each.source}$ may be a condition" for each in later if not each.before and r"\text" in each.source)
    if (statement.connective is None or not statement.sure) and _is_a_row_to_solve(statement):
        near = _with_neighbours(statement, document)
        if sum(_is_a_row_to_solve(each) and each.names & statement.names != set() for each in near) > 1:
            yield "its rows may be the stages of solving it"


def _with_neighbours(statement: Statement, document: Document) -> list[Statement]:
    at = document.entries.index(statement)
    return [each for each in document.entries[max(at - 1, 0) : at + 2] if isinstance(each, Statement)]


def _is_one_of_two_cases(statement: Statement, document: Document) -> bool:
    this = statement.formula
    if not (statement.reason and isinstance(this, Rel)):
        return False
    near = _with_neighbours(statement, document)
    rows = (each.formula for each in near if each.sentence == statement.sentence and each.reason)
    return any(isinstance(row, Rel) and row.children == this.children and row.op != this.op for row in rows)


def _taken_up_again(statement: Statement, document: Document) -> Iterator[str]:
    """What the next line makes of an equation that no word asserts."""
    this = statement.formula
    if statement.asserted or statement.before or statement.continued or not _is_an_equation(this):
        return
    later = document.entries[document.entries.index(statement) + 1 :]
    following = next((each for each in later if isinstance(each, Statement)), None)
    that = following.formula if following and following.names <= statement.names else None
    if following is None or following.sentence == statement.sentence or not _is_an_equation(that):
        return
    if that.lhs is this.lhs and that.rhs is not this.rhs and not (following.sure or following.continued):
        yield f"line {following.place.line} may correct it"
    elif isinstance(that.lhs, Sym) and all(that.lhs is not side and that.lhs in side.free for side in this.children):
        yield f"it may be an equation that line {following.place.line} solves"


def _is_an_equation(formula: Formula | None) -> TypeGuard[Rel]:
    return isinstance(formula, Rel) and formula.op == "="


def _rest_of(statement: Statement, document: Document) -> str | None:
    line, column = statement.span[2:] if statement.span else (statement.place.line, statement.place.column)
    near = (each for each in document.skipped if (line, column) <= (each.place.line, each.place.column) < (line + 2, 0))
    return next((each.source for each in near if _GOES_ON.match(each.source)), None)


def _lists_solutions(statement: Statement) -> bool:
    relations = [each.formula for each in statement.side if isinstance(each.formula, Rel) and not each.before]
    unknowns = [each.lhs for each in relations if each.op == "=" and isinstance(each.lhs, Sym)]
    return isinstance(statement.formula, Rel) and sum(each is statement.formula.lhs for each in unknowns) > 1


def _is_a_row_to_solve(statement: Statement) -> bool:
    formula = statement.formula
    alone = statement.display and not (statement.before or statement.continued or statement.arrow)
    if not alone or not isinstance(formula, Rel):
        return False
    return bool(left := symbol_names(formula.lhs)) and left.isdisjoint(symbol_names(formula.rhs))
