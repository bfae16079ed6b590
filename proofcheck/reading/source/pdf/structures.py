"""What a formula builds in two dimensions: fractions, roots, limits, braces and matrices. Each becomes one node.

The nodes are in the order in which they were drawn, and the parts of a structure are always drawn one after another.
A structure is accepted only where its parts are centred and spaced as a typesetter would put them.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile

from proofcheck.reading.source.pdf import rows
from proofcheck.reading.source.pdf.nodes import Box, Kind, Node, Unread, box_of
from proofcheck.reading.source.pdf.rows import CLOSERS, OPENERS, RELATIONS, built

LONGEST_PART = 200
"""Nodes in a numerator, a radicand, a limit or a matrix."""

_TAKE_LIMITS = frozenset(
    {*"∑∏∫∬∭∮⋃⋂", "max", "min", "sup", "inf", "lim", "limsup", "liminf", "argmax", "argmin", "Pr", "det", "gcd"}
)
_EXPECTATIONS = (r"\mathbb{E}", "𝔼", r"\mathbb{P}", "ℙ")
_BINOMIAL_LEADINGS = (1.363, 0.789)
"""The distance between the rows of a binomial coefficient, in a display and in text, as a share of the font's size."""


def structured(nodes: list[Node]) -> list[Node]:
    """A rule that belongs to nothing is left as it is."""
    nodes = list(nodes)
    rules = [(node, nodes[at - 1]) for at, node in reversed(list(enumerate(nodes))) if node.kind is Kind.RULE]
    for rule, _ in sorted(rules, key=lambda pair: (round(pair[0].box.width, 1), _stands_on(*pair))):
        at = next((at for at, node in enumerate(nodes) if node is rule), None)
        if at is not None and (found := _root(nodes, at) or _fraction(nodes, at) or _overline(nodes, at)):
            nodes[found[0] : found[1]] = [found[2]]
    return _gathered(nodes)


def _stands_on(rule: Node, node: Node) -> bool:
    """The bar of a fraction has its numerator on it, and is read after an overline of the same width."""
    return node.kind is not Kind.RULE and _spans(rule.box, node) and node.box.y > rule.box.y


def _gathered(nodes: Sequence[Node]) -> list[Node]:
    return _with_matrices(_with_limits(list(nodes)))


def _row(nodes: Sequence[Node]) -> str:
    return rows.spelt(_gathered(nodes))


def _run(nodes: list[Node], start: int, step: int, belongs: Callable[[Node], bool]) -> list[Node]:
    """The nodes from `start` on, forwards or backwards, as long as they belong."""
    places = range(start, max(-1, min(len(nodes), start + step * LONGEST_PART)), step)
    return list(takewhile(lambda node: node.kind is not Kind.RULE and belongs(node), (nodes[at] for at in places)))


def _spans(rule: Box, node: Node) -> bool:
    return (
        rule.left - 0.15 * node.size < node.box.left
        and node.box.right < rule.right + 0.25 * node.size
        and node.box.x < rule.right
    )


def _centred(run: list[Node], on: Box, *, backwards: bool = False) -> tuple[list[Node], str] | None:
    """The longest start of the run that is a row centred on the box. The rest belongs to another line."""
    lefts, rights = accumulate((node.box.left for node in run), min), accumulate((node.box.right for node in run), max)
    sizes = accumulate((max(7, node.size) for node in run), max)
    for count, left, right, size in reversed(list(zip(range(1, len(run) + 1), lefts, rights, sizes, strict=True))):
        if abs((left + right) / 2 - on.x) < 0.14 * size:
            part = run[:count][::-1] if backwards else run[:count]
            try:
                return part, _row(part)
            except Unread:
                continue
    return None


def _size(nodes: Iterable[Node]) -> float:
    return max(node.size for node in nodes)


def _fraction(nodes: list[Node], at: int) -> tuple[int, int, Node] | None:
    """TeX draws the bar between the two parts, and Typst after them."""
    bar = nodes[at].box
    earlier = _run(nodes, at - 1, -1, lambda node: _spans(bar, node) and node.box.y < bar.y)
    later = [] if earlier else _run(nodes, at + 1, 1, lambda node: _spans(bar, node) and node.box.y < bar.y)
    above = _run(nodes, at - 1 - len(earlier), -1, lambda node: _spans(bar, node) and node.box.y > bar.y)
    bottom = _centred(earlier or later, bar, backwards=bool(earlier)) if above else None
    top = _centred(above, bar, backwards=True) if bottom else None
    if not top or not bottom:
        return None
    parts, size = top[0] + bottom[0], _size(top[0] + bottom[0])
    apart = max(box_of(top[0]).bottom - bar.y, bar.y - box_of(bottom[0]).top)
    if apart > 0.95 * size or bar.width - box_of(parts).width > 0.6 * size or len(bottom[0]) < len(earlier):
        return None
    box = Box.around([bar.padded(0.12 * size, 0), box_of(parts)])
    fraction = Node(Kind.MATHS, "", rf"\frac{{{top[1]}}}{{{bottom[1]}}}", box, size, bar.y, centred=True)
    start = at - len(top[0]) - len(earlier)
    # The bar of a fraction keeps clear of a bracket, and the rule between the blocks of a matrix may touch it.
    if start and nodes[start - 1].text == "[" and abs(bar.left - nodes[start - 1].box.right) < 0.02 * size:
        fraction = replace(fraction, fault="a bar in it may part the blocks of a matrix")
    return start, at + 1 + (0 if earlier else len(bottom[0])), fraction


def _beneath(nodes: list[Node], start: int, step: int, bar: Box, floor: float) -> list[Node]:
    run = _run(nodes, start, step, lambda node: _spans(bar, node) and floor < node.box.y < bar.y)
    return run[::step] if run and bar.width - box_of(run).width < 0.45 * _size(run) else []


def _root(nodes: list[Node], at: int) -> tuple[int, int, Node] | None:
    bar, sign = nodes[at].box, nodes[at - 1]
    if (
        not at
        or sign.text != "√"
        or abs(sign.box.right - bar.left) > 0.15 * sign.size
        or abs(sign.box.top - bar.top) > 0.15 * sign.size
    ):
        return None
    inside = _beneath(nodes, at + 1, 1, bar, sign.box.bottom - 0.1 * sign.size)
    if not inside:
        return None

    def is_index(node: Node) -> bool:
        return (
            node.size < 0.75 * sign.size
            and node.box.right > sign.box.left + 0.15 * sign.size
            and sign.box.meets(node.box.padded(0, 0.2 * sign.size))
        )

    index = _run(nodes, at - 2, -1, is_index)[::-1]
    if index:  # A long index starts before the sign does.
        index = _run(nodes, at - 2, -1, lambda node: node.size == index[-1].size and rows.on_axis(node, index[-1]))[
            ::-1
        ]
    like = replace(
        _first_on_axis(inside), text="", size=max(sign.size, _size(inside)) if inside[0].centred else inside[0].size
    )
    root = built(
        like,
        [*index, sign, *inside, nodes[at]],
        lambda _: rf"\sqrt{f'[{_row(index)}]' if index else ''}{{{_row(inside)}}}",
    )
    return at - 1 - len(index), at + 1 + len(inside), root


def _first_on_axis(nodes: list[Node]) -> Node:
    return _gathered(nodes)[0]


def _overline(nodes: list[Node], at: int) -> tuple[int, int, Node] | None:
    bar = nodes[at].box
    for step in (1, -1):
        inside = _beneath(nodes, at + step, step, bar, bar.y - 14)
        if inside and bar.y - box_of(inside).top < 0.3 * _size(inside) and not any(map(rows.is_word, inside)):
            line = _overlined(inside, nodes[at])
            return (at, at + 1 + len(inside), line) if step == 1 else (at - len(inside), at + 1, line)
    return None


def _overlined(inside: list[Node], bar: Node) -> Node:
    return built(replace(_first_on_axis(inside), text=""), [*inside, bar], lambda _: rf"\overline{{{_row(inside)}}}")


# Limits and braces


def _with_limits(nodes: list[Node]) -> list[Node]:
    at = 0
    while at < len(nodes):
        if typed := _typed_operator(nodes[at : at + 7]):
            nodes[at : at + len(typed.text)] = [typed]
        node = nodes[at]
        if node.kind is Kind.WORD and node.text in ("arg", "lim") and (name := _two_words(nodes[at : at + 2])):
            nodes[at : at + 2] = [node := name[0]]
            at = _take_limits(nodes, at, [node.box, name[1]])
        elif node.text in ("⏟", "⏞"):
            at = _take_brace(nodes, at)
        elif node.text in _TAKE_LIMITS or node.text in RELATIONS or node.latex in _EXPECTATIONS or _is_name(nodes, at):
            at = _take_limits(nodes, at, [node.box])
        at += 1
    return nodes


def _typed_operator(nodes: list[Node]) -> Node | None:
    """Variables that spell an operator are one if a limit is drawn under them, as \\underset{x}{max} draws it."""
    letters = list(takewhile(lambda node: node.latex.isalpha() and node.axis == nodes[0].axis, nodes))
    if len(letters) < 3 or (text := "".join(node.text for node in letters)) not in _TAKE_LIMITS:
        return None
    box = box_of(letters)
    limited = len(text) == len(letters) and any(node.box.top < box.bottom for node in nodes[len(letters) :][:1])
    return replace(letters[0], kind=Kind.WORD, text=text, latex=text, box=box) if limited else None


def _is_name(nodes: list[Node], at: int) -> bool:
    """An author's own operator, such as prox or minimize, is known by the variable that is drawn under it."""
    word, following = nodes[at], nodes[at + 1 : at + 2]
    return rows.is_word(word) and any(each.kind is Kind.MATHS and each.box.top < word.box.bottom for each in following)


def _two_words(pair: list[Node]) -> tuple[Node, Box] | None:
    """The limit of "arg max" is centred under both words, or under the second."""
    text = "".join(node.text for node in pair)
    if len(pair) == 2 and text in _TAKE_LIMITS and rows.gap(*pair) < 0.3 and rows.on_axis(*pair):
        return replace(pair[0], text=text, box=box_of(pair)), pair[1].box
    return None


def _limit(
    nodes: list[Node], start: int, step: int, base: Node, centres: list[Box], *, over: bool
) -> tuple[int, str] | None:
    """How many nodes form a limit, and its LaTeX. It may have two rows."""

    def belongs(node: Node) -> bool:
        distance = node.box.y - base.box.top if over else base.box.bottom - node.box.y
        return node.size < 0.9 * base.size and 0 < distance < 1.9 * base.size

    def nearest(run: list[Node]) -> tuple[list[Node], str] | None:
        return next(filter(None, (_centred(run, centre, backwards=step < 0) for centre in centres)), None)

    if base.text == "∫":  # Its slant moves the upper limit to the right, and the lower one to the left.
        slant = (0.21 if over else -0.21) * base.box.width
        centres = [*centres, base.box._replace(left=base.box.left + slant, right=base.box.right + slant)]
    run = _run(nodes, start, step, belongs)
    found = nearest(run)
    if not found or not base.box.padded(0, 0.6 * base.size).meets(box_of(found[0])):
        return None
    more = None if over else nearest(run[len(found[0]) :])
    if more and box_of(more[0]).y < box_of(found[0]).bottom:
        return len(found[0]) + len(more[0]), rf"\substack{{{found[1]} \\ {more[1]}}}"
    return len(found[0]), found[1]


def _take_limits(nodes: list[Node], at: int, centres: list[Box]) -> int:
    """TeX draws the upper limit before its sign, and Typst after it."""
    base = nodes[at]
    before = _limit(nodes, at - 1, -1, base, centres, over=True)
    after = None if before else _limit(nodes, at + 1, 1, base, centres, over=True)
    lower = _limit(nodes, at + 1 + (after[0] if after else 0), 1, base, centres, over=False)
    upper, latex = before or after, rows.in_formula(base)
    if not (upper or lower):
        return at
    for part, mark, command in ((lower, "_", "underset"), (upper, "^", "overset")):
        if part and base.text in RELATIONS:
            latex = rf"\{command}{{{part[1]}}}{{{latex}}}"
        elif part:
            latex += f"{mark}{{{part[1]}}}"
    start, stop = at - (before[0] if before else 0), at + 1 + sum(part[0] for part in (after, lower) if part)
    if base.latex in _EXPECTATIONS:
        base = replace(base, axis=(base.axis + base.box.y) / 2, centred=True)  # It may have been moved onto the axis.
    nodes[start:stop] = [base.taking(nodes[start:stop], latex)]
    return start


def _take_brace(nodes: list[Node], at: int) -> int:
    """What a brace spans is drawn on one side of it, and its label on the other."""
    brace = nodes[at]
    under = brace.text == "⏟"
    step = -1 if under else 1
    inside = _run(
        nodes,
        at + step,
        step,
        lambda node: _spans(brace.box.padded(0.3 * brace.size, 0), node) and (node.box.y > brace.box.y) == under,
    )[::step]
    label = _limit(nodes, at - step, -step, brace, [brace.box], over=not under)
    if not inside or not label or abs(box_of(inside).x - brace.box.x) > 0.2 * brace.size:
        nodes[at] = replace(brace, text="", fault="a brace in it is not understood")
        return at
    start = at - (len(inside) if under else label[0])
    stop = start + len(inside) + 1 + label[0]
    command, mark = ("underbrace", "_") if under else ("overbrace", "^")
    like = replace(_first_on_axis(inside), text="")
    nodes[start:stop] = [built(like, nodes[start:stop], lambda _: rf"\{command}{{{_row(inside)}}}{mark}{{{label[1]}}}")]
    return start


# Matrices


def _with_matrices(nodes: list[Node]) -> list[Node]:
    """From the last bracket to the first, so that an inner matrix goes before the one that holds it."""
    for at in range(len(nodes) - 1, -1, -1):
        opener = nodes[at]
        if not (opener.centred and opener.text in OPENERS | {"|"}):
            continue

        def within(node: Node, opener: Node = opener) -> bool:
            partner = node.centred and node.text in CLOSERS | {"|"} and abs(node.box.height - opener.box.height) < 0.5
            return node.box.left > opener.box.x and opener.box.bottom < node.box.y < opener.box.top and not partner

        inside = _run(nodes, at + 1, 1, within)
        if opener.text == "|" and inside and inside[0].size < 0.85 * opener.size and rows.gap(opener, inside[0]) < 0.05:
            continue  # These are the ends between which a primitive is evaluated.
        closer = next(iter(nodes[at + 1 + len(inside) :][:1]), None)
        closed = (
            closer is not None and closer.centred and closer.text in CLOSERS | {"|"} and rows.on_axis(closer, opener)
        )
        if not closed and opener.text == "{":  # What follows the last case is back on the axis.
            while len(inside) > 1 and rows.on_axis(inside[-1], opener) and inside[-1].size > 0.85 * opener.size:
                inside.pop()
        if (
            inside
            and (closed or opener.text == "{")
            and len(lines := _lines(inside)) > 1
            and not rows.on_axis(inside[0], opener)
        ):
            parts = nodes[at : at + 1 + len(inside) + closed]
            table = built(replace(opener, text=""), parts, lambda _: _table(opener, lines, closer if closed else None))  # noqa: B023
            nodes[at : at + len(parts)] = [table]
    return nodes


def _lines(nodes: list[Node]) -> list[list[Node]]:
    """A new one starts with a node of full size that stands clearly lower. Typst draws a matrix column by column."""
    lines = [line := [nodes[0]]]
    for node in nodes[1:]:
        first = line[0]
        if (
            node.axis - first.axis > 0.7 * first.size
            and rows.on_axis(node, lines[0][0])
            and node.size == lines[0][0].size
            and node.box.left > max(each[-1].box.right for each in lines)
        ):
            (line := lines[0]).append(node)
        elif first.axis - node.axis > 0.7 * min(first.size, node.size) and (
            node.centred or node.size > 0.9 * first.size
        ):
            line = next((each for each in lines if rows.on_axis(node, each[0])), [])
            lines += [line] * (not line)
            line.append(node)
        else:
            line.append(node)
    return lines


def _table(opener: Node, lines: list[list[Node]], closer: Node | None) -> str:
    scripted = [rows.with_scripts(line) for line in lines]
    size = _size(node for line in scripted for node in line)
    spans = sorted((node.box.left, node.box.right) for line in scripted for node in line)
    cuts, reach = [], spans[0][1]
    for left, right in spans:
        cuts += [(reach + left) / 2] * (left - reach > (rows.CELL_GAP if closer else rows.QUAD) * size)
        reach = max(reach, right)
    edges = list(pairwise([spans[0][0] - 1, *cuts, reach + 1]))
    cells = [[[node for node in line if left < node.box.x < right] for left, right in edges] for line in scripted]
    body = r" \\ ".join(" & ".join(rows.joined(cell) if cell else "" for cell in line) for line in cells)
    if closer is None:
        return rf"\begin{{cases}} {body} \end{{cases}}"
    if not all(cell for line in cells for cell in line) or r"\quad" in body:
        raise Unread("the columns of a matrix in it are not clear")
    if opener.text == "(" and len(lines) == 2 and not cuts and _is_binomial(opener, scripted, size):
        return rf"\binom{{{rows.joined(scripted[0])}}}{{{rows.joined(scripted[1])}}}"
    name = {"()": "pmatrix", "[]": "bmatrix", "||": "vmatrix"}.get(opener.text + closer.text)
    if name is None:
        raise Unread("rows between these brackets are not understood")
    return rf"\begin{{{name}}} {body} \end{{{name}}}"


def _is_binomial(opener: Node, lines: list[list[Node]], size: float) -> bool:
    """Only its spacing tells it from a column of two entries."""
    leading, small = (lines[0][0].axis - lines[1][0].axis) / opener.size, size < 0.85 * opener.size
    is_tall = any(node.latex.startswith(r"\frac") for line in lines for node in line)  # Then any distance may occur.
    if abs(leading - _BINOMIAL_LEADINGS[small]) < 0.025 and not is_tall:
        return True
    if 1.15 < leading < 1.27 and not small:
        return False
    raise Unread("it may hold a binomial coefficient or a column vector")
