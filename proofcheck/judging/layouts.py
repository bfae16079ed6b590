"""Ways of setting out a display in which a relation is not asserted for every value, though it reads so."""

import re
from collections.abc import Iterator

from proofcheck.reading.document.outline import Document, Statement
from proofcheck.terms import Rel, Sym, symbol_names

_MARKED_SIGN = re.compile(r"\\(?:overset|stackrel|underset)\s*\{[^{}]*(?:[!<>=]|\\[lg]eq?\b|\{(?:set|want)\})")
_LISTS_VALUES = re.compile(r"\s*\w\s*=[^=]*,\s*(?:\\[lc]?dots|\.\.\.|…)")
_OTHERWISE = re.compile(r"\b(?:otherwise|else)\b")


def other_layouts(statement: Statement, document: Document) -> Iterator[str]:
    later = statement.side[statement.side.index(statement) + 1 :] if statement in statement.side else []
    if _MARKED_SIGN.search(statement.source):
        yield "the mark on its sign may impose it, or limit it"
    if _LISTS_VALUES.match(statement.source):
        yield "it lists the values of an index"
    if _lists_solutions(statement):
        yield 'the values may be alternatives; if they are, write "or" between them'
    if statement.arrow and not statement.premises:
        yield "what its arrow starts from was not understood"
    if statement.before and (statement.before.scope is not statement.scope or _OTHERWISE.search(statement.reason)):
        yield "its row may be another case of the first one, and no link of a chain"
    yield from (f"${each.source}$ may be a condition" for each in later if not each.before and r"\text" in each.source)
    if not statement.lead and _is_a_row_to_solve(statement):
        at = document.entries.index(statement)
        near = (each for each in document.entries[max(at - 1, 0) : at + 2] if isinstance(each, Statement))
        if sum(_is_a_row_to_solve(each) and each.names & statement.names != set() for each in near) > 1:
            yield "its rows may be the stages of solving it"


def _lists_solutions(statement: Statement) -> bool:
    relations = [each.formula for each in statement.side if isinstance(each.formula, Rel) and not each.before]
    unknowns = [each.lhs for each in relations if each.op == "=" and isinstance(each.lhs, Sym)]
    return isinstance(statement.formula, Rel) and sum(each is statement.formula.lhs for each in unknowns) > 1


def _is_a_row_to_solve(statement: Statement) -> bool:
    formula = statement.formula
    alone = statement.display and not (statement.before or statement.continued or statement.arrow)
    return alone and isinstance(formula, Rel) and bool(symbol_names(formula.lhs)) and not symbol_names(formula.rhs)
