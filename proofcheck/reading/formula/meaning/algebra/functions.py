"""Named functions, and how far an argument without brackets reaches."""

from __future__ import annotations

from typing import cast

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.syntax.items import OPERANDS, Cursor, Item, spell
from proofcheck.terms import ONE, Call, Div, Function, Opaque, Term, num

_RENAMED = {"ln": "log", "tr": "trace"}
_RECIPROCALS: dict[str, Function] = {"sec": "cos", "csc": "sin", "coth": "tanh"}
_REACH = "it is not clear where this function's argument ends: put the argument in brackets"
_POWER = r"the power may apply to the argument or to the value: write f\left((x)^2\right) or \left(f(x)\right)^2"


def read(parser: Parser, word: Item, cursor: Cursor) -> Term:
    start = cursor.place - 1
    group = cursor.peek()
    outer: Item | None = None
    if group is not None and group.is_group("(", "[", r"\{", "{") and not _inside_argument(parser, word, cursor):
        outer = cursor.take()
        args = parser.arguments(group)
    else:
        args = (parser.signed(cursor, lambda cursor: _bare_argument(parser, cursor)),)
    if len(args) != 1:
        raise Unreadable(f"{word.text} takes one argument", word.start)
    if word.text in ("lg", "arg") or (word.sub is not None and word.text != "log"):
        return opaque.uninterpreted(parser, cursor.since(start))
    if word.sup is not None and spell(word.sup) == "- 1":
        inverse = f"arc{word.text}"
        known = word.text in ("sin", "cos", "tan")
        term = _value(parser, inverse, args[0]) if known else Opaque(f"{spell([word])}(#1)", args)
    else:
        term = _value(parser, word.text, args[0])
        if word.sub is not None:
            term = Div(term, Call("log", (parser.term(word.sub, word),)))
        elif word.text == "log" and parser.survey.log_base:
            term = Div(term, Call("log", (num(parser.survey.log_base),)))
        term = parser.raised(term, word.sup, word)
    return parser.scripted(term, outer) if outer else term


def _inside_argument(parser: Parser, word: Item, cursor: Cursor) -> bool:
    """Whether a power or factorial after the bracket belongs to the argument, as in `\\log (n-1)!`."""
    group, after = cursor.items[cursor.place], cursor.peek(1)
    if after is not None and after.is_sign("!"):
        return True
    if word.text not in ("log", "ln", "sin", "cos", "tan") or group.sup is None or word.sup is not None:
        return False
    return parser.doubt(_POWER)


def _bare_argument(parser: Parser, cursor: Cursor) -> Term:
    """`\\sin 2x` is conventional, and so is `\\log x \\log y`. `\\log x y` and `\\log x / 2` are not."""
    factors = [parser.factor(cursor)]
    coefficient = cursor.last.kind == "number"
    while (item := cursor.peek()) is not None and not item.spaced:
        if item.is_sign("/") and (after := cursor.peek(1)) is not None and after.kind in ("number", "letter"):
            if not parser.doubt(_REACH):
                break
            cursor.take()
            factors = [parser.divide(linear.multiply(parser, factors), parser.factor(cursor))]
        elif item.kind in OPERANDS and ((coefficient and item.kind == "letter") or parser.doubt(_REACH)):
            factors.append(parser.factor(cursor))
        else:
            break
    return linear.multiply(parser, factors)


def _value(parser: Parser, word: str, argument: Term) -> Term:
    if word == "cot":
        return Div(linear.apply(parser, "cos", argument), linear.apply(parser, "sin", argument))
    if word in _RECIPROCALS:
        return Div(ONE, linear.apply(parser, _RECIPROCALS[word], argument))
    return linear.apply(parser, cast(Function, _RENAMED.get(word, word)), argument)
