"""A first draft of a context file, made from the symbols that a document leaves undeclared."""

from pathlib import Path

from proofcheck.reading.document.opening import open_document
from proofcheck.reading.document.reader import read_parts
from proofcheck.reading.outline import Remark, RemarkKind, Role, Statement
from proofcheck.terms import Sort, Sym, symbol_names, walk
from proofcheck.terms.latex import to_latex


def draft_context(path: Path) -> str:
    """Markdown that is itself a valid context. It states only how each symbol is read now, so it changes no verdict."""
    entries = [entry for part in read_parts(open_document(path)) for entry in part.read().entries]
    declared: set[str] = set()
    unread: dict[str, int] = {}
    first_use: dict[str, tuple[Sym, int]] = {}
    for entry in entries:
        if isinstance(entry, Remark):
            declared |= entry.names if entry.kind is RemarkKind.DECLARATION else set()
            unread |= {
                name: entry.place.line
                for name in sorted(entry.names)
                if entry.kind is RemarkKind.UNREAD and name not in unread
            }
        elif entry.formula is not None and entry.role is not Role.MENTION:
            declared |= {entry.defines} if entry.defines else entry.names if entry.role is Role.HYPOTHESIS else set()
            _note_symbols(entry, first_use)
    lines = [f"# Context for {path.name.replace('$', '')}", "", _ADVICE, ""]
    for name, (symbol, line) in first_use.items():
        if name in unread or name not in declared:
            note = f"; line {unread[name]} says something of it that was not understood" if name in unread else ""
            lines.append(
                f"- <!-- Let ${to_latex(symbol)}$ be {_kind(symbol)}. -->  <!-- first used on line {line}{note} -->"
            )
    if len(lines) == 4:
        return "\n".join([*lines[:2], "<!-- Every symbol in this document is already declared. -->", ""])
    return "\n".join(
        [
            *lines,
            "",
            "<!-- When nothing more is assumed of some symbols, add: This context is complete for $x$, $y$. -->",
            "",
        ]
    )


_ADVICE = """<!-- Each line below shows how a symbol is read now. Take it out of its comment, correct it, and add
what you know: a range ("Let $0 < p < 1$"), a definition ("Define $m = E[X]$") or a hypothesis. Then run
proofcheck check FILE with this file as its context. -->"""


def _note_symbols(statement: Statement, first_use: dict[str, tuple[Sym, int]]) -> None:
    formulas = statement.givens or [statement.formula]
    for formula in filter(None, formulas):
        names = symbol_names(formula)
        for node in walk(formula):
            if isinstance(node, Sym) and node.name in names:
                first_use.setdefault(node.name, (node, statement.place.line))


def _kind(symbol: Sym) -> str:
    if symbol.sort is Sort.MATRIX:
        return "a random matrix" if symbol.random else "a matrix"
    return "a random variable" if symbol.random else "an integer" if symbol.sort is Sort.INTEGER else "real"
