"""Which symbols are integers, and what each slot of each family ranges over."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from proofcheck.reading.formula.meaning.algebra.operators import UNNAMED
from proofcheck.reading.formula.meaning.quantifiers.index_uses import Fill, Slot, Uses, integer_parts, linear_form
from proofcheck.reading.formula.symbols import guesses
from proofcheck.reading.formula.symbols.names import core, is_capital
from proofcheck.reading.formula.symbols.survey import CONVENTIONAL_INDICES, COUNTERS
from proofcheck.reading.formula.symbols.table import UNKNOWN_SIZE, Range, Shape, Table, drafted_shape
from proofcheck.terms import (
    ALL,
    INF,
    ONE,
    ZERO,
    Big,
    Call,
    Mul,
    Neg,
    Node,
    Num,
    Opaque,
    Pow,
    Rel,
    Size,
    Sort,
    Sym,
    num,
    symbol_names,
    variables,
    walk,
)

_SET_SIGN = re.compile(r"\\(?:emptyset|varnothing|cap|setminus)\b|\\\{.*(?::|\\mid|\|)|\\\{ *\\\}")
_MEMBERSHIP = re.compile(r"\[ [^=]* \\in \S+ \]$")


class _Classes:
    """Union-find."""

    def __init__(self) -> None:
        self._parents: dict[Hashable, Hashable] = {}

    def find(self, key: Hashable) -> Hashable:
        while (parent := self._parents.setdefault(key, key)) != key:
            self._parents[key] = self._parents[parent]
            key = parent
        return key

    def join(self, first: Hashable, second: Hashable) -> None:
        self._parents[self.find(second)] = self.find(first)


def infer(table: Table, roots: Sequence[tuple[Node, bool]]) -> None:
    _settle_reals(table, [root for root, is_goal in roots if not is_goal])
    table.described_sets.update(_described_sets(table))
    table.described_sets.update(shape.name for shape in table.undescribed if not table.is_a_space(shape.name))
    table.set_names.update(_set_names(table))
    uses = Uses(table, set() if table.document else {*table.traits["integer"], *_negative(table.hypotheses)})
    for uses.root, (root, uses.is_goal) in enumerate(roots):
        uses.visit(root, {})
    _fix_letters(table, uses.fills, roots)
    real = {fill.slot for fill in uses.fills if _is_real(table, uses, fill)}
    fills = [fill for fill in uses.fills if fill.slot not in real]
    classes, finite = _Classes(), set()
    for fill in fills:
        if fill.set_name in uses.letters:
            classes.join(fill.slot, fill.set_name)
        for letter in fill.free if fill.form else ():
            if not table.has(Shape(letter.name), "limit") or Shape(letter.name) in table.running:
                classes.join(fill.slot, letter if table.has(Shape(letter.name), "fixed") else (fill.root, letter))
    for together in uses.together:
        finite.update(together)
        for slot in together:
            classes.join(together[0], slot)
    supposed = {*table.hypotheses, *table.mentions}
    steps = {
        number for number, (root, is_goal) in enumerate(roots) if is_goal or (table.document and root not in supposed)
    }
    named = _join_named_sets(table, classes, fills, steps)
    members: dict[Hashable, list[Fill]] = {}
    for fill in fills:
        members.setdefault(classes.find(fill.slot), []).append(fill)
    sibling = {fill.slot[0] for fill in fills if fill.subscript or _is_discrete(table, fill)}
    # A letter that runs over a slot in one formula does so where it stands free in another.
    summed = {(fill.slot, fill.arg.name) for fill in fills if fill.limits and isinstance(fill.arg, Sym)}
    sibling |= {fill.slot[0] for fill in fills if fill.free and (fill.slot, fill.free[0].name) in summed}
    sibling |= {fill.slot[0] for fill in fills if fill.slot[0].name in table.masses}
    slots: dict[Slot, Range] = {}
    ranges: dict[Hashable, Range] = {}
    for key, group in members.items():
        whole = any(fill.slot in finite for fill in group)
        bare = all(fill.form and fill.form.letter is fill.arg and fill.slot[0] in sibling for fill in group)
        if (
            whole
            or any(fill.subscript or _is_discrete(table, fill) for fill in group)
            or (bare and _unvalued(uses, group))
        ):
            name = next((name for name in named if classes.find(name) == key), None)
            domain, ranges[key] = _settle(table, uses, group, name, whole)
            slots |= dict.fromkeys((fill.slot for fill in group), domain)
    _record(table, uses, slots)
    for name in uses.letters:
        table.letter_ranges[name[1:]] = ranges.get(classes.find(name)) or _unfilled(table, name[1:])
    for name in named:
        if classes.find(name) in ranges:
            table.index_sets[name] = ranges[classes.find(name)]


def _is_a_membership(root: Node) -> bool:
    return isinstance(root, Rel) and isinstance(root.lhs, Opaque) and _MEMBERSHIP.match(root.lhs.template) is not None


def _described_sets(table: Table) -> Iterator[str]:
    """Capitals of which a hypothesis says more than that something is a member. As sets they may be empty."""
    for root in table.hypotheses:
        if not _is_a_membership(root):
            letters = (letter.name for letter in root.free)
            yield from (name for name in letters if not (table.document and _is_curly_or_a_space(table, name)))


def _is_curly_or_a_space(table: Table, name: str) -> bool:
    return name.startswith(r"\mathcal") or (name == r"\Omega" and table.is_a_space(name))


def _set_names(table: Table) -> Iterator[str]:
    """The letters that a hypothesis treats as sets, by a sign of set theory or by their size."""
    for root in table.hypotheses:
        nodes = list(walk(root))
        if any(isinstance(node, Opaque) and _SET_SIGN.search(node.template) for node in nodes) or any(
            isinstance(node, Sym) and node.name in (r"\emptyset", r"\varnothing") for node in nodes
        ):
            yield from (letter.name for letter in root.free)
        elif isinstance(root, Rel) and root.op == "=" and isinstance(root.lhs, Call | Opaque) and root.rhs is ZERO:
            yield from (letter.name for letter in root.lhs.args if isinstance(letter, Sym))


def _negative(stated: Sequence[Node]) -> Iterator[Shape]:
    for root in stated:
        match root:
            case Rel("<" | "<=" | "=", Sym() as letter, Neg(Num())) | Rel("<", Sym() as letter, Num(0)):
                yield drafted_shape(letter)


def _settle_reals(table: Table, stated: Sequence[Node]) -> None:
    """A letter may be real in one part of a document and an integer in another; to be one is then a hypothesis."""
    for letter in (*_fractional(stated), *_roots(() if table.document else table.hypotheses)):
        if not table.has(Shape(letter.name), "integer"):
            table.mark(Shape(letter.name), "real")
    if _is_continuous(table, time := Sym("t"), stated) and table.mark(drafted_shape(time), "real"):
        table.guess(guesses.INTEGER, drafted_shape(time))
    for shape in [shape for shape in table.traits["real"] if table.has(shape, "integer")]:
        del table.traits["integer" if table.document else "real"][shape]


def _is_continuous(table: Table, time: Sym, stated: Sequence[Node]) -> bool:
    """Steps are counted with `t \\ge 1`. A time that is supposed positive and never stepped through may be real."""
    if table.has(drafted_shape(time), "integer") or not {Rel(">", time, ZERO), Rel("<", ZERO, time)} & {
        *table.hypotheses
    }:
        return False
    nodes = list(walk(*stated))
    places = [
        arg for node in nodes if isinstance(node, Sym) for arg in node.args[: node.subscripts] if time in arg.free
    ]
    sums = (node for node in nodes if isinstance(node, Big) and node.op != "integral")
    return set(places) == {time} and not any(time in (node.index, *node.upper.free) for node in sums)


def _fractional(stated: Sequence[Node]) -> Iterator[Sym]:
    """Letters that are set to a fraction, or bounded side by side within a unit, as in `0 < t \\le 1`."""
    for root in stated:
        match root:
            case Rel("=", Sym(args=()) as letter, Num(value)) if value.denominator != 1:
                yield letter
    for first, second in pairwise(map(_ascending, stated)):
        match first, second:
            case Rel(op, Num(low), Sym(args=()) as letter), Rel(other, same, Num(high)) if same is letter:
                counted = op == other == "<=" and letter.name in COUNTERS
                yield from [letter] if 0 < high - low <= 1 and not counted else []


def _roots(supposed: Sequence[Node]) -> Iterator[Sym]:
    """Letters that solve an equation between plain numbers, as in `m^2 = 2`. Nothing says that an integer does."""
    for root in supposed:
        if isinstance(root, Rel) and root.op == "=":
            plain = not any(
                isinstance(node, Big | Opaque) or (isinstance(node, Sym) and node.args) for node in walk(root)
            )
            counted = any(isinstance(side, Sym) and side.name.lower() in CONVENTIONAL_INDICES for side in root.children)
            scaled = (node for node in walk(root) if isinstance(node, Mul | Pow | Call))
            yield from variables(*scaled) if plain and not counted and len(root.free) <= 2 else ()


def _ascending(root: Node) -> Rel | None:
    if not isinstance(root, Rel) or root.op in ("=", "!="):
        return None
    return root if root.op in ("<", "<=") else Rel("<" if root.op == ">" else "<=", root.rhs, root.lhs)


def _unfilled(table: Table, letter: str) -> Range:
    return table.declared_ranges.get(Shape(letter)) or (ONE, Size(letter))


def _fix_letters(table: Table, fills: list[Fill], roots: Sequence[tuple[Node, bool]]) -> None:
    """A limit of a sum in a given, a capital or a starred letter is one number, unless a recurrence runs over it."""
    for fill in fills:
        root = roots[fill.root][0]
        if fill.form and fill.free and not fill.is_goal and isinstance(root, Rel):
            both_sides = fill.free[0] in root.lhs.free and fill.free[0] in root.rhs.free
            defined = root.op == "=" and isinstance(root.lhs, Sym) and fill.arg in root.lhs.args
            if both_sides and (fill.form.shift or (defined and not _is_among_its_terms(root, fill))):
                table.running.add(Shape(fill.free[0].name))
    for shape in [Shape(letter.name) for fill in fills for letter in fill.free]:
        special = is_capital(shape.name) or core(shape.name) != shape.name.rstrip("'")
        single = (special or table.has(shape, "limit")) and shape not in table.running
        if single and table.mark(shape, "fixed") and core(shape.name) == shape.name:
            table.maybe_running.add(shape)


def _is_among_its_terms(equation: Rel, fill: Fill) -> bool:
    """`x_n = \\max_{i \\le n} x_i` says something of one n, and defines nothing."""
    operators = [node for node in walk(equation.rhs) if isinstance(node, Big) and node.upper is fill.arg]
    return fill.slot[0].name in symbol_names(*operators)


def _is_integer(table: Table, letter: Sym) -> bool:
    return letter.sort is Sort.INTEGER or table.has(Shape(letter.name), "integer") or core(letter.name) in "ijk"


def _is_real(table: Table, uses: Uses, fill: Fill) -> bool:
    """Whether this use shows that a slot takes more than indices."""
    if any(table.has(Shape(letter.name), "real") for letter in fill.free):
        return True
    if fill.subscript or fill.arg is ALL:
        return False
    if isinstance(fill.arg, Sym) and fill.arg.args:
        return ALL in fill.arg.args or drafted_shape(fill.arg).brackets > 0
    if fill.form is None or fill.form.letter is None:
        return fill.form is None or fill.form.shift < 0
    letter = fill.form.letter
    if fill.binder is not None or _is_integer(table, letter):
        return fill.binder is not None and letter.sort is Sort.REAL
    shape = Shape(letter.name)
    return letter is not fill.arg or shape in uses.valued or table.has(shape, "scalar") or table.has(shape, "matrix")


def _is_discrete(table: Table, fill: Fill) -> bool:
    declared = any(_is_integer(table, letter) or Shape(letter.name) in table.declared_sets for letter in fill.free)
    return declared or fill.set_name is not None


def _unvalued(uses: Uses, group: list[Fill]) -> bool:
    return not any(Shape(letter.name) in uses.valued for fill in group for letter in fill.free)


def _join_named_sets(table: Table, classes: _Classes, fills: list[Fill], steps: set[int]) -> list[str]:
    """A named set is a slot's whole domain only if nothing else runs over that slot: it may be a subset."""
    touched: dict[str, list[Slot]] = {}
    rivals: dict[Hashable, set[str | None]] = {}
    declared: dict[Hashable, set[str]] = {}
    members = {letter.name for root in table.hypotheses if _is_a_membership(root) for letter in root.free}
    numbered: set[Hashable] = set()
    strays: dict[Hashable, set[str]] = {}
    """The letters in each slot that need not be in any set."""
    for fill in fills:
        key, name = classes.find(fill.slot), fill.set_name
        letter = name[1:] if name and name.startswith(UNNAMED) else fill.free[0].name if fill.free else ""
        own = table.declared_sets.get(Shape(letter))
        if own and (fill.free or table.is_a_space(own)):
            name = own
            declared.setdefault(key, set()).add(own)
        if name and not name.startswith(UNNAMED):
            touched.setdefault(name, []).append(fill.slot)
        if name or fill.limits or fill.arg is ALL:
            rivals.setdefault(key, set()).add(name if name and not name.startswith(UNNAMED) else None)
        if fill.form and not fill.form.letter:
            numbered.add(key)
        elif fill.form and fill.free and fill.root in steps and (fill.form.shift or letter not in members):
            strays.setdefault(key, set()).add(core(letter))

    def is_whole(name: str, key: Hashable) -> bool:
        if key in numbered or name in table.described_sets:
            return False
        if not table.is_a_space(name):
            return rivals[key] == {name} and key not in strays
        own_letters = strays.get(key, set()) <= {name.removesuffix("}")[-1].lower()}
        alone = rivals[key] == {name} or (rivals[key] == {name, None} and name in (r"\Omega", *declared.get(key, ())))
        return alone and (own_letters or (table.document and _is_curly_or_a_space(table, name)))

    whole = [name for name, slots in touched.items() if all(is_whole(name, classes.find(slot)) for slot in slots)]
    for name in whole:
        for slot in touched[name]:
            classes.join(slot, name)
    return whole


def _settle(table: Table, uses: Uses, group: list[Fill], name: str | None, whole: bool) -> tuple[Range, Range]:
    """The domain of a class of slots, and what an operator without limits runs over there."""
    for fill in group:
        for part in integer_parts(fill.arg):
            if part.sort is Sort.REAL:
                table.counts(drafted_shape(part))
    sizes = set()
    for fill in group:
        shape, place = fill.slot
        last = len(table.hidden.get(shape.name, ())) + shape.subscripts - 1 + shape.brackets * (not shape.subscripts)
        if place == last and (size := table.dimensions.get(shape)):
            sizes.add(size)
        matrices = (each for each in table.tables if table.wholes[each] == shape and each in table.matrix_sizes)
        sizes.update(table.matrix_sizes[each][0] for each in matrices if place == last - 1)
    if sizes:
        size = sizes.pop() if len(sizes) == 1 else UNKNOWN_SIZE
        return (ONE, size), (ONE, size)
    letters = [fill.set_name[1:] for fill in group if fill.set_name and fill.set_name.startswith(UNNAMED)]
    letters += [fill.free[0].name for fill in group if fill.free]
    declared = [table.declared_ranges[Shape(letter)] for letter in letters if Shape(letter) in table.declared_ranges]
    spans = list(dict.fromkeys([*(fill.limits for fill in group if fill.limits), *declared]))
    constants = [fill.form.shift for fill in group if fill.form and not fill.form.letter]
    moved = any(
        not isinstance(fill.arg, Sym) and fill.arg is not ALL and not (fill.form and not fill.form.letter)
        for fill in group
    )
    limitless = whole or name is not None or any(fill.set_name for fill in group)
    span = spans[0] if len(spans) == 1 and not moved and _is_settled(table, spans[0]) else None
    if span:
        for fill in group:
            table.spans[fill.slot] = span
        if limitless and not isinstance(span[1], Num) and span[1] is not INF:
            table.least_sizes[span[1]] = Rel(">=", span[1], span[0])
        fixed = any(
            table.has(Shape(letter.name), "limit") or letter in span[1].free for fill in group for letter in fill.free
        )
        inside = (
            isinstance(span[0], Num)
            and isinstance(span[1], Num)
            and all(span[0].value <= n <= span[1].value for n in constants)
        )
        if not fixed and (inside or not constants):
            return span, span
    if (
        not spans
        and not moved
        and min(constants, default=1) >= 1
        and (limitless or (not constants and _unvalued(uses, group)))
    ):
        size = Size(name or (letters[0] if letters else group[0].slot[0].name))
        if max(constants, default=1) > 1:
            table.least_sizes[size] = Rel(">=", size, num(max(constants)))
        return (ONE, size), (ONE, size)
    start = num(_start(group, declared))
    return (start, INF), span or (start, UNKNOWN_SIZE)


def _is_settled(table: Table, span: Range) -> bool:
    """Whether the limits are the same throughout the text."""
    letters = span[0].free | span[1].free
    return all(letter.sort is Sort.REAL and Shape(letter.name) not in table.running for letter in letters)


def _start(group: list[Fill], declared: list[Range]) -> int:
    """Sequences start at 0, unless all that the text says of one starts at 1."""
    reached = [int(lower.value) if isinstance(lower, Num) else 0 for lower, _ in declared]
    initial = []
    for fill in group:
        lower = linear_form(fill.limits[0]) if fill.limits else None
        if fill.form is None:
            reached += [] if fill.arg is ALL or isinstance(fill.arg, Sym) else [0]
        elif fill.form.letter is None:
            reached.append(fill.form.shift if not fill.is_goal else max(fill.form.shift, 0))
            initial += [] if fill.is_goal else [fill.form.shift]
        elif fill.limits:
            first = lower.shift if lower and not lower.letter else 0
            reached.append(max(first + fill.form.shift, min(first, 0)))
    recurrent = any(fill.form and fill.free and fill.form.shift and not fill.is_goal for fill in group)
    least = min(reached, default=0)
    return min(least, 1) if not recurrent or 1 in initial or least < 0 else 0


def _record(table: Table, uses: Uses, slots: dict[Slot, Range]) -> None:
    for fill in uses.fills:
        shape = fill.slot[0]
        if shape not in table.domains:
            count = len(table.hidden.get(shape.name, ())) + shape.subscripts + shape.brackets
            table.domains[shape] = tuple(slots.get((shape, place)) for place in range(count))
        if fill.slot in slots and fill.form and fill.free:
            letter, domain = Shape(fill.free[0].name), slots[fill.slot]
            finite = isinstance(domain[1], Size) and not table.has(letter, "limit")
            table.free_ranges.setdefault(letter, domain if finite else (ZERO, INF))
