"""Named densities that are written with their parameters, as in `N(x; m, s^2)`."""

import re

from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.names import is_capital
from proofcheck.reading.formula.syntax.items import Item, split_at
from proofcheck.terms import ONE, PI, TWO, Div, Neg, Pow, Sym, Term, call, mul, square, sub, walk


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
            exponential = call("exp", Neg(Div(square(sub(x, mean)), mul(TWO, variance))))
            return Div(exponential, call("sqrt", mul(TWO, PI, variance)))
        case "P", [count, rate]:
            return Div(mul(Pow(rate, count), call("exp", Neg(rate))), call("factorial", count))
        case "B", [count, trials, chance]:
            return mul(call("binom", trials, count), Pow(chance, count), Pow(sub(ONE, chance), sub(trials, count)))
    return None
