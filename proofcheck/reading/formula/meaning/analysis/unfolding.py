"""Definitions put in under a derivative, where a symbol such as `\\pi_a` or `h(x)` hides what it changes with."""

from collections.abc import Collection, Iterable, Iterator

from proofcheck.reading.formula.symbols.table import Definition, Shape, Table
from proofcheck.terms import ALL, Formula, Notation, Sym, Term, map_children, substitute, symbol_names, unfold, walk
from proofcheck.terms.vectors import ShapeError, put_vector

MAX_DEPTH = 4
"""Of definitions that use each other. It also ends a circle among them."""


def unfolded(table: Table, body: Term, variable: str) -> Term | None:
    """None if the body shows all its dependence as it stands, or if the definitions do not reveal it."""
    symbols = [node for node in walk(body) if isinstance(node, Sym) and _moves(table, node, {variable})]
    if not any(len(symbol.args) - symbol.subscripts > 1 or _hides(table, symbol, variable) for symbol in symbols):
        return None
    try:
        return _put_in(table, unfold(body), {variable}, MAX_DEPTH)
    except ShapeError:
        return None


def _hides(table: Table, symbol: Sym, variable: str) -> bool:
    """Whether its arguments do not show the variable, or its definition has another such symbol."""
    inner = (node for node in walk(table.definitions[symbol.name].value) if isinstance(node, Sym))
    return variable not in _letters(table, *symbol.args) or any(
        _moves(table, node, {variable}) and variable not in _letters(table, *node.args) for node in inner
    )


def _letters(table: Table, *terms: Term) -> set[str]:
    return {table.shape_of(node).name for node in walk(*terms) if isinstance(node, Sym)}


def _moves(table: Table, symbol: Sym, letters: Collection[str]) -> bool:
    shape = table.shape_of(symbol)
    if symbol.name not in table.definitions or shape.name in letters:
        return False
    depends = {each.name for each in table.depends.get(shape, set[Shape]())}
    return not (depends | _letters(table, *symbol.args)).isdisjoint(letters)


def _put_in(table: Table, term: Term, letters: set[str], depth: int) -> Term:
    moves = isinstance(term, Sym) and _moves(table, term, letters)
    term = map_children(term, lambda child: _put_in(table, child, letters, depth))
    if not (moves and isinstance(term, Sym)):
        return term
    if depth == 0 or ALL in term.args:
        raise ShapeError("its definition cannot be put in")
    head, general, value, _ = table.definitions[term.name]
    pairs = [(old, new) for old, new in zip(head.args, term.args, strict=True) if old is not new]
    changed = {old: new for old, new in pairs if isinstance(old, Sym) and old in general}
    if len(changed) < len(pairs):
        raise ShapeError("it is defined only at other arguments")
    value = _put_in(table, unfold(value), letters | _letters(table, *changed), depth - 1)
    vectors = [old for old in changed if old.args]
    if vectors and len(changed) > 1:
        raise ShapeError("one argument would be put into another")
    return put_vector(value, vectors[0], changed[vectors[0]]) if vectors else substitute(value, changed)


def definitions_behind(table: Table, formulas: Iterable[Formula]) -> Iterator[Formula]:
    """Those that were put in under a derivative of these formulas, and so must be in force."""
    for node in walk(*formulas):
        if isinstance(node, Notation) and node.kind in ("gradient", "partial"):
            gone = symbol_names(node.operands[-1]) - symbol_names(node.meaning)
            yield from (each.stated for each in _reached(table, gone, symbol_names(node.meaning), MAX_DEPTH))


def _reached(table: Table, names: frozenset[str], kept: frozenset[str], depth: int) -> Iterator[Definition]:
    for name in sorted(names - kept) if depth else ():
        if definition := table.definitions.get(name):
            yield definition
            yield from _reached(table, symbol_names(definition.value), kept, depth - 1)
