"""Reasons to think that a refuted line was misread, in which case a person must look before anyone is accused."""

from collections.abc import Iterator

from proofcheck.grading import wording
from proofcheck.grading.moves import Script, is_about_indices
from proofcheck.grading.symmetries import symmetries
from proofcheck.reading.document.outline import Document, Remark, RemarkKind, Role, Statement
from proofcheck.terms import TRUE, Rel, Sort, Sym, symbol_names, variables, walk

USUAL_INDICES = ("i",)
"""What stands for any index with no word said."""


def excuses(statement: Statement, script: Script, document: Document) -> Iterator[str]:
    for name in _unexplained(statement, script, document):
        yield f"what ${name}$ stands for was not understood"
    for entry in document.entries[: document.entries.index(statement)]:
        unread = entry if isinstance(entry, Statement) and entry.formula is None else None
        if unread and (unread.role is not Role.CLAIM or wording.SUPPOSING.search(unread.lead)):
            yield f"line {entry.place.line}, which may be its hypothesis, could not be read"
    if _may_be_an_aside(statement):
        yield "may be only a remark"
    if _may_name_a_case(statement, script):
        yield "may name a case"


def _may_name_a_case(statement: Statement, script: Script) -> bool:
    """It only says which is the larger of two things that the problem treats alike."""
    formulas = (move.formula for move in script.moves if move.statement is statement and not statement.before)
    orders = [each for each in formulas if isinstance(each, Rel) and each.op != "="]
    return any(
        rename(each) is Rel(each.op, each.rhs, each.lhs) for each in orders for rename in symmetries(script.goal)
    )


def _unexplained(statement: Statement, script: Script, document: Document) -> Iterator[str]:
    """The letters of a line that the student may have given a meaning, which a counterexample would ignore."""
    stated = symbol_names(script.goal, *script.givens)
    written = symbol_names(*(move.formula for move in script.moves))
    declared = {
        name
        for entry in document.entries
        if isinstance(entry, Remark) and entry.kind is RemarkKind.DECLARATION
        for name in entry.names
    }
    for move in (each for each in script.moves if each.statement is statement):
        known = stated | declared | symbol_names(*move.hypotheses)
        # A line in new letters alone is a lemma about any numbers, unless the whole answer is in them.
        is_lemma = stated.isdisjoint(symbol_names(move.formula)) and not stated.isdisjoint(written)
        for symbol in variables(move.formula):
            may_be_chosen = symbol.name not in USUAL_INDICES and wording.ATTAINING.search(script.text)
            if symbol.name not in known and (may_be_chosen if symbol.sort is Sort.INTEGER else not is_lemma):
                yield symbol.name


def _may_be_an_aside(statement: Statement) -> bool:
    """As in "equality would need x = 0": the line only picks out values, and is not held to be true."""
    picks = [node for node in walk(statement.formula or TRUE) if isinstance(node, Rel)]
    values = all(each.op == "=" and isinstance(each.lhs, Sym) and not each.rhs.children for each in picks)
    remarked = wording.ASIDE.search(statement.lead) and (values or statement.before is None)
    bounds = all(isinstance(each.lhs, Sym) or isinstance(each.rhs, Sym) for each in picks)
    return bool(remarked) or (bounds and is_about_indices(statement.formula or TRUE))
