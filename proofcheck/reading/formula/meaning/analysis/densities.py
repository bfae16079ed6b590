"""Densities: those that their letters tell apart, as in `p(x | y)`, and named ones such as `N(x; m, s^2)`."""

import re
from contextlib import suppress

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.names import Head, core, is_capital
from proofcheck.reading.formula.symbols.table import Density
from proofcheck.reading.formula.syntax.items import Item, has, lone, spell, split_at
from proofcheck.terms import ONE, PI, TWO, Div, Neg, Opaque, Pow, Sort, Sym, Term, call, mul, square, sub, walk

DIVERGENCE = r"(#1 \| #2)"
"""How the template of a divergence ends."""
_KULLBACK_LEIBLER = re.compile(r"(?:D|\\mathrm\{D\})(?:_\{(?:K L|\\mathrm\{KL\})\})?|\\mathrm\{(?:KL|kl)\}")


def divergence(parser: Parser, head: Head, group: Item) -> Term | None:
    """An unknown function of two terms, in a document."""
    halves = split_at(group.inside, "mid")
    if not (parser.table.document and _KULLBACK_LEIBLER.fullmatch(head.name)) or head.indices or head.power:
        return None
    if len(halves) != 2 or group.inside[len(halves[0])].text != r"\|" or has(group.inside, "comma", "foreign"):
        return None
    if group.is_group("(") and all(spell(half) in parser.table.masses for half in halves):
        return None  # It is spelt out, unless the text has a definition of its own.
    with (
        suppress(Unreadable),
        parser.binding({r"\pi": parser.table.symbol(r"\pi")} if r"\pi" in map(spell, halves) else {}),
    ):
        return Opaque(head.name + DIVERGENCE, tuple(parser.term(half, group) for half in halves))
    return None


def density(parser: Parser, name: str, group: Item) -> Term | None:
    """None unless conventions agree on what the parameters are: a normal's second must be written as a square."""
    halves = split_at(group.inside, "semicolon", "mid")
    law = re.fullmatch(r"\\math(?:rm|cal|sf)\{(N|Pois|Poiss|Poisson|Bin|Binomial)\}", name)
    if law is None or len(halves) != 2 or parser.table.draft:
        return None
    values = [parser.term(piece, group) for piece in (halves[0], *split_at(halves[1], "comma"))]
    if any(linear.is_array(parser, node) or is_capital(node.name) for node in walk(*values) if isinstance(node, Sym)):
        return None
    match law[1][0], values:
        case "N", [x, mean, Pow(_, exponent) as variance] if exponent is TWO:
            return normal(x, mean, variance)
        case "P", [count, rate]:
            return Div(mul(Pow(rate, count), call("exp", Neg(rate))), call("factorial", count))
        case "B", [count, trials, chance]:
            return mul(call("binom", trials, count), Pow(chance, count), Pow(sub(ONE, chance), sub(trials, count)))
    return None


def normal(x: Term, mean: Term, variance: Term) -> Term:
    exponential = call("exp", Neg(Div(square(sub(x, mean)), mul(TWO, variance))))
    return Div(exponential, call("sqrt", mul(TWO, PI, variance)))


def _written(parser: Parser, head: Head, group: Item) -> Density | None:
    """In a document, a p or a q of a list of letters. `\\hat\\theta` and `\\theta_1` are values of the variable θ."""
    outcomes = split_at(group.inside, "mid", "semicolon")[0]
    pieces = [lone(piece, "letter") for piece in split_at(group.inside, "mid", "semicolon", "comma")]
    letters = [letter for letter in pieces if letter and not has(letter.sub or (), "colon", "relation", "foreign")]
    usual = core(head.name) in ("p", "q", r"\mathrm{p}") or (core(head.name) in ("P", "f") and has(group.inside, "mid"))
    if not (parser.table.document and usual) or head.indices or len(letters) < len(pieces):
        return None
    bars = [item.text for item in group.inside if item.kind == "mid"]
    if bars not in ([], [r"\mid"]) or (bars and group.inside[len(outcomes)].kind != "mid"):
        return None
    heads = [parser.survey.head(letter) for letter in letters]
    variables = tuple(core(each.name) + (f"^{{{spell(each.power)}}}" if each.power else "") for each in heads)
    return Density(head.name, variables, len(split_at(outcomes, "comma")))


def by_its_letters(parser: Parser, head: Head, group: Item, whole: Term) -> Term | None:
    """An unknown function of the values. A last argument, which is not shown, says which variables they belong to."""
    if head.power is not None or (found := _written(parser, head, group)) is None:
        return None
    values = [parser.term(piece, group) for piece in split_at(group.inside, "mid", "semicolon", "comma")]
    marks = ["", *({"mid": r" \mid "}.get(item.kind, f"{item.text} ") for item in group.inside[1::2])]
    slots = "".join(f"{mark}#{place + 1}" for place, mark in enumerate(marks))
    label = Opaque(f"{head.name}({','.join(found.variables)}){found.outcomes}", (), Sort.INTEGER)
    parser.table.densities[label] = found
    return Opaque(f"{head.name}({slots})", (*values, whole, label))


def note_family(parser: Parser, head: Head, group: Item, entry: Term) -> None:
    """Record that an entry of a family may be a density, if all entries of that family have the same letters."""
    found = None if parser.table.draft or head.name in parser.table.masses else _written(parser, head, group)
    if found and isinstance(entry, Sym) and len(entry.args) == len(found.variables):
        alike = (_written(parser, head, other) for other in parser.survey.calls.groups(head.name))
        sizes = found.outcomes, len(found.variables)
        if all(each == found for each in alike if each and (each.outcomes, len(each.variables)) == sizes):
            parser.table.densities[entry.name] = found
