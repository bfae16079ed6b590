"""Conventions that an author may have in mind without saying so, under which a refuted step would be another one."""

import re
from collections.abc import Callable, Iterator

from proofcheck.terms import PI, Call, Div, Formula, Node, Num, Term, call, map_children, mul, num, walk

_BARE_LOGARITHM = re.compile(r"log(?![_a-z])")


def other_readings(goal: Formula, source: str) -> Iterator[tuple[str, Formula]]:
    """Each with the convention in words."""
    for base in (2, 10) if _BARE_LOGARITHM.search(source) else ():
        yield f"logarithms are to base {base}", _with_calls(goal, ("log",), _to_base(base))
    angles = [node.args[0] for node in walk(goal) if isinstance(node, Call) and node.function in ("sin", "cos", "tan")]
    if any(isinstance(node, Num) and node.value >= 15 for node in walk(*angles)):
        yield "angles are in degrees", _with_calls(goal, ("sin", "cos", "tan"), _in_degrees)


def _to_base(base: int) -> Callable[[Call], Term]:
    return lambda logarithm: Div(logarithm, call("log", num(base)))


def _in_degrees(function: Call) -> Term:
    return call(function.function, Div(mul(function.args[0], PI), num(180)))


def _with_calls(goal: Formula, functions: tuple[str, ...], change: Callable[[Call], Term]) -> Formula:
    def changed(node: Node) -> Node:
        node = map_children(node, changed)
        return change(node) if isinstance(node, Call) and node.function in functions else node

    return map_children(goal, changed)
