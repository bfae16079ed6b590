"""Expectations, variances, probabilities, events and indicators."""

from __future__ import annotations

import re
from dataclasses import replace

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.analysis import masses
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.names import is_capital
from proofcheck.reading.formula.symbols.redefined import brackets_of
from proofcheck.reading.formula.symbols.table import Shape
from proofcheck.reading.formula.syntax.items import OPERANDS, Cursor, Item, Items, has, lone, spell, split_at, split_on
from proofcheck.reading.formula.syntax.limits import check_size
from proofcheck.reading.formula.syntax.vocabulary import CHANCE
from proofcheck.terms import (
    INF,
    ONE,
    Add,
    And,
    Big,
    Derivative,
    Determined,
    Div,
    Expect,
    Forall,
    Formula,
    If,
    Implies,
    Measure,
    Not,
    Notation,
    Num,
    Opaque,
    Operator,
    Or,
    Rel,
    Sort,
    Sym,
    Term,
    all_of,
    call,
    covariance,
    indicator,
    map_children,
    mul,
    probability,
    some_value,
    sub,
    substitute,
    symbol_names,
    variance,
    walk,
)
from proofcheck.terms.vectors import COLUMN_OF_ONES, ONES, has_matrix_value

_BRACKETS = ("(", "[", r"\{", "{")
_OF_EVENTS: dict[str, Operator] = {"bigcup": "max", r"\cup": "max", "bigcap": "min", r"\cap": "min"}
_TIMES = tuple("tkn")
"""Under an expectation, these say when it is taken."""
_EVENT = re.compile(r"\\math(?:cal|scr)\{[ABCEFGH]")
"""Other curly letters are as likely to be data, whose probability is a density."""
_COMPLEMENT = r"^{\mathrm{c}}"
_REACH = "it is not clear whether what follows the bracket is inside the expectation: write E[...] around all of it"


def lettered(parser: Parser, letter: Item, cursor: Cursor) -> Term | None:
    """A plain E, P or I that is an operator here, and not a variable."""
    after = cursor.peek()
    if letter.text not in ("E", "P", "I", "p") or after is None or letter.text in parser.bound:
        return None
    survey = parser.survey
    eventful = after.is_group(*_BRACKETS) and has(after.inside, "relation", "foreign", "text")
    eventful = eventful or (after.is_group(*_BRACKETS) and any(item.text in _OF_EVENTS for item in after.inside))
    match letter.text:
        case "E" if after.is_group("[") or (letter.sub and spell(letter.sub) in survey.measures):
            word = "E"
        case "E" if "E" not in survey.subjects and letter.sub is None and "variable E" not in survey.marks:
            word = "E"
        case "P" if eventful and has(after.inside, "relation") and not has(after.inside, "foreign"):
            word = "P"
        case "P" if letter.sub is None and (eventful or (after.is_group("(", "[") and _names_event(after.inside))):
            word = "P"
        case "p" if "p of events" in survey.marks and after.is_group("(") and not letter.scripted:
            if not (eventful or all(map(_names_event, split_at(after.inside, "comma")))):
                return None
            word = "P"
        case "I" if eventful and has(after.inside, "relation") and not letter.scripted:
            word = "indicator"
        case _:
            return None
    return read(parser, replace(letter, kind="word", text=word), cursor)


def _names_event(items: Items) -> bool:
    if (group := lone(items, "group")) and spell(group.sup or ()) == "c":
        return has(group.inside, "foreign")
    return all(lone(part, "letter") and is_capital(part[0].text) for part in split_at(items, "mid"))


def read(parser: Parser, word: Item, cursor: Cursor) -> Term:
    start = cursor.place - 1
    if word.text == "indicator" and word.sub is None and (ones := _all_ones(parser, cursor)):
        return parser.raised(ones, word.sup, word)
    if word.text == "indicator":
        return indicated(parser, word, cursor) or opaque.uninterpreted(
            parser, _with_group(word, cursor), _sort(word, cursor)
        )
    group = None if word.text == "E" and _reaches_on(parser, cursor) else cursor.take_group(*_BRACKETS)
    if (
        group
        and word.text == "E"
        and not has(group.inside, "mid")
        and (spelt := masses.mean_as_a_sum(parser, word, group))
    ):
        return parser.scripted(parser.term(spelt, word), group)
    if not _is_the_measure(parser, word) and (mean := _under_a_measure(parser, word, group, cursor)):
        return mean
    term: Term | None
    if group is not None:
        term = _bracketed(parser, word, group)
    elif word.text in ("E", "Var") and cursor.at(*OPERANDS, "word"):
        body = _unbracketed(parser, cursor)
        term = Expect(body) if word.text == "E" else _variance(parser, body, ())
    else:
        return opaque.uninterpreted(parser, [word], Sort.MATRIX)
    if term is None or not _is_the_measure(parser, word):
        sort = Sort.REAL if word.text == "P" or (term is not None and not linear.is_array(parser, term)) else None
        items = [word, group.unscripted()] if group else cursor.since(start)
        term = opaque.uninterpreted(parser, items, sort)
    else:
        term = parser.raised(term, word.sup, word)
    return parser.scripted(term, group) if group else term


def _unbracketed(parser: Parser, cursor: Cursor) -> Term:
    factors = [parser.factor(cursor)]
    while (
        (item := cursor.peek()) is not None and item.text != "E" and (item.kind in OPERANDS or _goes_on(item, factors))
    ):
        factors.append(parser.factor(cursor))
    return linear.multiply(parser, factors)


def _goes_on(item: Item, factors: list[Term]) -> bool:
    """Nobody takes the mean of the coefficient alone in `E \\frac{1}{n} \\sum_i X_i`."""
    coefficient = all(isinstance(each, Num) or (isinstance(each, Div) and each.numerator is ONE) for each in factors)
    return coefficient and item.kind == "word" and item.text not in CHANCE


def _under_a_measure(parser: Parser, word: Item, group: Item | None, cursor: Cursor) -> Term | None:
    """A mean or a probability whose scripts set it apart from the others. The cursor moves only if it is understood."""
    table, start = parser.table, cursor.place
    if lone(word.sup, "number") or not (group or (word.text == "E" and cursor.at(*OPERANDS, "word"))):
        return None
    measure = _as_a_measure(opaque.uninterpreted(parser, [replace(word, kind="foreign", text="")], Sort.REAL))
    letters = _drawn(parser, word)
    # A last argument, which is not shown, keeps apart the draws of one letter under different measures.
    label = Opaque(measure.template.replace("#", ""), (), Sort.INTEGER)
    drawn = {
        name: Opaque(f"{{{name}}}", (*measure.args, label), own.sort, True)
        for name, own in letters.items()
        if not table.draft and not own.random and not own.args and own.sort is not Sort.MATRIX
    }
    under = () if table.draft else (measure,)
    mean = _bracketed(parser, word, group, under) if group else Expect(_unbracketed(parser, cursor), under)
    held = {own.name for name, own in letters.items() if not (table.draft or own.random or name in drawn)}
    if mean is None or isinstance(mean, Opaque) or held & symbol_names(_with_measure(mean, measure, ONE)):
        cursor.place = start
        return None
    if isinstance(mean, Expect) and mean.given == (measure,) and _averages_out(parser, word, letters, mean.body):
        return parser.scripted(Expect(mean.body), group) if group else Expect(mean.body)
    if table.draft:
        plain = mean.meaning if isinstance(mean, Notation) else mean
        if not letters or not isinstance(plain, Expect):
            return mean
        return Add((plain.body, Expect(_unexplained(plain.body, set(letters.values())), plain.given)))
    # The measure names the letters that it draws, and keeps them as they are written.
    hole = Measure("#0", (), Sort.REAL, True)
    mean = substitute(_with_measure(mean, measure, hole), {letters[name]: value for name, value in drawn.items()})
    mean = _with_measure(mean, hole, measure)
    return parser.scripted(mean, group) if group else mean


def _averages_out(parser: Parser, word: Item, drawn: dict[str, Sym], body: Term) -> bool:
    """Whether the subscript lists random variables, and the text says that they determine all that varies."""
    listed = all(lone(piece, "letter") for piece in split_at(word.sub or (), "comma"))
    if word.sup is not None or not listed or not all(letter.random and not letter.args for letter in drawn.values()):
        return False
    stated = (root for root in parser.table.hypotheses if isinstance(root, Determined))
    subjects = (node.children[0] for node in stated if symbol_names(*node.children[1:]) <= drawn.keys())
    determined = {subject.name for subject in subjects if isinstance(subject, Sym) and not subject.args}
    varying = [node for node in walk(body) if isinstance(node, Sym | Opaque) and node.random]
    names = {node.name if isinstance(node, Sym) and not node.args else "" for node in varying}
    return bool(names & determined) and names <= determined | drawn.keys()


def _with_measure(term: Term, old: Term, new: Term) -> Term:
    return new if term is old else map_children(term, lambda child: _with_measure(child, old, new))


def _as_a_measure(written: Opaque) -> Measure:
    return Measure(written.template, written.args, Sort.REAL, True)


def _drawn(parser: Parser, word: Item) -> dict[str, Sym]:
    """The letters that a subscript may average over. Those with scripts of their own are declared random instead."""
    found = {}
    for piece in split_at(word.sub or (), "comma", "semicolon") if word.sub else ():
        named, *law = split_on(piece, "~")
        members = named[0].inside if len(named) == 1 and named[0].is_group("(") else named[:1]
        for letter in (item for item in members if item.kind == "letter"):
            term = parser.term([letter], word) if not parser.survey.head(letter).power else None
            if isinstance(term, Sym) and term.args and law and parser.table.draft:
                parser.table.mark(parser.table.shape_of(term), "random")
            if isinstance(term, Sym) and (law or term.name not in _TIMES):
                found[term.name] = term
    return found


def _unexplained(body: Term, drawn: set[Sym]) -> Term:
    """What may be random for other reasons than the letters drawn. A function shows all that it depends on."""
    if isinstance(body, Sym):
        return ONE if body in drawn or len(body.args) > body.subscripts or not drawn.isdisjoint(body.free) else body
    if isinstance(body, Big | Derivative):
        return replace(body, body=_unexplained(body.body, drawn))
    return map_children(body, lambda child: _unexplained(child, drawn))


def _all_ones(parser: Parser, cursor: Cursor) -> Term | None:
    """A bold 1 with no event. Beside matrices it may also be the identity, unless the text compares entries."""
    table, after = parser.table, cursor.peek()
    if after and after.is_group(*_BRACKETS):
        return None
    if table.draft or (table.traits["vector"] and not table.traits["matrix"]):
        return ONES
    return COLUMN_OF_ONES if table.traits["matrix"] and table.entrywise else None


def _with_group(word: Item, cursor: Cursor) -> list[Item]:
    return [word, *filter(None, [cursor.take_group(*_BRACKETS)])]


def _sort(word: Item, cursor: Cursor) -> Sort:
    """A bold 1 with no event is a vector of ones."""
    return Sort.MATRIX if cursor.last is word else Sort.REAL


def angled(parser: Parser, group: Item) -> Term | None:
    """`\\langle f \\rangle_p`, if it is an expectation."""
    if group.text != r"\langle" or has(group.inside, "comma", "mid") or brackets_of(group) in parser.survey.redefined:
        return None
    if group.sub is None and "angled mean" not in parser.survey.marks:
        return None
    term = Expect(parser.term(group.inside, group))
    unclear = group.sub is None and len(parser.survey.measures - {""}) > 1
    if unclear or not _is_the_measure(parser, replace(group, text="E")):
        return opaque.uninterpreted(parser, [group])
    return parser.raised(term, group.sup, group)


def _is_the_measure(parser: Parser, word: Item) -> bool:
    """A subscript may be dropped if every expectation in the text has the same one."""
    if word.sub is None:
        return word.sup is None or lone(word.sup, "number") is not None
    indexed = any(parser.survey.is_index(item.text) or item.text in parser.bound for item in word.sub)
    measures = parser.survey.measures - ({""} if _is_the_density(word.sub) else set())
    return measures == {spell(word.sub)} and not indexed and word.sup is None


def _is_the_density(subscript: Items) -> bool:
    """A `p(x)` says no more than a plain E does."""
    return (
        len(subscript) == 2
        and subscript[0].text == "p"
        and not subscript[0].scripted
        and len(subscript[1].parts) == 1
        and lone(subscript[1].inside, "letter") is not None
    )


def _reaches_on(parser: Parser, cursor: Cursor) -> bool:
    """`E(X+W)^2` is the mean of a square to those who write `E X^2`, and `E(X)^2` is the square of a mean."""
    group, after = cursor.peek(), cursor.peek(1)
    if group is None or not group.is_group("(") or has(group.inside, "mid"):
        return False
    continued = group.sup is not None or (after is not None and after.is_group("(") and not after.spaced)
    if not continued or not any(item.is_sign("+", "-") for item in group.inside):
        return False
    return "E without round brackets" in parser.survey.marks or not parser.doubt(_REACH)


def _bracketed(parser: Parser, word: Item, group: Item, under: tuple[Term, ...] = ()) -> Term | None:
    """`under` holds the measure, if that is not the usual one."""
    inside, *conditions = split_at(group.inside, "mid")
    if len(conditions) > 1 or has(group.inside, "semicolon") or (word.text == "E" and has(inside, "comma")):
        return None
    given = list(under)
    events: list[Formula] = []
    pieces = split_at(conditions[0], "comma") if conditions else []
    if conditions and (whole := _as_one_condition(parser, word, conditions[0])):
        given, pieces = given + ([] if parser.table.draft else [whole]), []
    for piece in (member for each in pieces for member in generators(each) or [each]):
        if has(piece, "dots", "text"):
            return None
        if has(piece, "relation", "foreign") or _is_event(parser, word, piece):
            if (happening := event(parser, piece)) is None:
                return None
            events.append(happening)
        else:
            given.append(parser.term(piece, group))
    if events and (len(given) > len(under) or word.text not in ("E", "P")):
        return None
    if word.text == "P":
        if (happening := event(parser, inside) or _unknown_event(parser, inside)) is None:
            return None
        joint = probability(all_of([happening, *events]), tuple(given))
        return Div(joint, probability(all_of(events), under)) if events else joint
    args = [parser.term(piece, group) for piece in split_at(inside, "comma")]
    if word.text == "Cov" and len(args) == 1:
        parser.table.mentions += [Expect(args[0])] if parser.table.draft else []
        return _of_vectors(parser, Opaque(r"\operatorname{Cov}(#1)", (args[0], *given), Sort.MATRIX), args * 2, given)
    if len(args) != (2 if word.text == "Cov" else 1):
        raise Unreadable(f"{word.text} takes {'two arguments' if word.text == 'Cov' else 'one argument'}", word.start)
    if word.text == "Cov":
        if any(linear.is_array(parser, arg) for arg in args):
            return _of_vectors(parser, Opaque(r"\operatorname{Cov}(#1, #2)", (*args, *given), Sort.MATRIX), args, given)
        check_size(mul(*args), word.start)
        return covariance(args[0], args[1], tuple(given))
    if word.text == "Var":
        return _variance(parser, args[0], tuple(given))
    if events:
        return Div(Expect(mul(args[0], indicator(all_of(events))), under), probability(all_of(events), under))
    return Expect(args[0], tuple(given))


def _of_vectors(parser: Parser, written: Opaque, pair: list[Term], given: list[Term]) -> Term:
    if given or parser.table.draft or not all(has_matrix_value(each) and each.varies for each in pair):
        return written
    return Notation("written", (written,), covariance_matrix(*pair))


def covariance_matrix(first: Term, second: Term) -> Term:
    check_size(mul(first, second), 0)
    return Expect(call("matmul", sub(first, Expect(first)), call("transpose", sub(second, Expect(second)))))


def _unknown_event(parser: Parser, items: Items) -> Formula | None:
    """A statement that is not interpreted still has a probability. Anything else may be the argument of a density."""
    if not has(items, "relation", "text", "joiner") or has(items, "error"):
        return None
    written = opaque.uninterpreted(
        parser, [Item("group", "[", items[0].start, items[-1].end, parts=(items,))], Sort.REAL
    )
    return Rel("=", replace(written, random=True), ONE)


def _as_one_condition(parser: Parser, word: Item, items: Items) -> Opaque | None:
    """A list with dots is some random variable. Conditioning on `S = s` gives some other distribution.

    Such an event may have probability 0, so it is divided by only where the text takes S to be discrete.
    """
    pieces = [piece for piece in split_at(items, "comma") if any(item.text in ("=", "~") for item in piece)]
    discrete = all(piece[0].text in parser.survey.discrete for piece in pieces) and word.text in ("E", "P")
    divides = (
        discrete and all(has(piece, "relation") for piece in split_at(items, "comma")) and not split_on(items, "~")[1:]
    )
    if has(items, "text", "error") or not ((pieces and not divides) or has(items, "dots")):
        return None
    written = opaque.uninterpreted(parser, items, Sort.REAL)
    parser.table.mentions += [Rel("!=", written, written)] if parser.table.draft else []
    return _as_a_measure(written) if has(items, "relation", "foreign") else replace(written, random=True)


def generators(items: Items) -> list[Items]:
    """What a sigma-algebra such as `\\sigma(X, Y)` is generated by; nothing if the items are something else."""
    if len(items) != 2 or items[0].text != r"\sigma" or items[0].scripted or not items[1].is_group("(", r"\{"):
        return []
    return list(split_at(items[1].inside, "comma"))


def generated(parser: Parser, left: Items, members: list[Items], sign: Item) -> Formula | None:
    """A sigma-algebra stands for a random variable that determines its generators, and is determined by them."""
    if not all(member and not has(member, "dots", "text", "relation", "foreign", "colon") for member in members):
        return None
    algebra, terms = parser.term(left, sign), [parser.term(member, sign) for member in members]
    if not all(isinstance(term, Sym) for term in (algebra, *terms)):
        return None
    parser.table.mentions += [Expect(ONE, (algebra, *terms))] if parser.table.draft else []
    return And((Determined(algebra, tuple(terms)), *(Determined(term, (algebra,)) for term in terms)))


def _is_event(parser: Parser, word: Item, piece: Items) -> bool:
    """In P(A | B) a lone capital is an event, unless it is known to be a random variable.

    In E[X | A] it is a random variable, unless it is known to be an event.
    """
    letter = lone(piece, "letter")
    if letter is None or word.text not in ("E", "P"):
        return False
    if word.text == "E":
        return letter.text in parser.survey.events
    return letter.text[0] in "ABCDEH" and is_capital(letter.text) and not parser.table.has(Shape(letter.text), "vector")


def _variance(parser: Parser, term: Term, given: tuple[Term, ...]) -> Term:
    if linear.is_array(parser, term):
        return Opaque(r"\operatorname{Var}(#1)", (term, *given), Sort.MATRIX)
    check_size(term, 0)
    return variance(term, given)


def event(parser: Parser, items: Items) -> Formula | None:
    """A statement, or sets joined by union, intersection and complement. None if it is not interpreted."""
    if items and items[0].text in _OF_EVENTS and items[0].sub is not None:
        return _of_all_events(parser, items)
    if has(items, "relation") and any(map(_names_an_event, pieces := split_at(items, "comma"))):
        listed = [part for piece in pieces if (part := event(parser, piece))]
        return And(tuple(listed)) if len(listed) == len(pieces) else None
    if not items or (has(items, "dots", "text", "word", "error") and not has(items, "relation")):
        return None
    if has(items, "relation", "joiner"):
        try:
            return parser.formula(items)
        except Unreadable:
            return None
    for sign in (r"\cup", r"\setminus", r"\cap", ","):
        pieces = split_on(items, sign)
        if len(pieces) > 1:
            parts = [part for piece in pieces if (part := event(parser, piece)) is not None]
            if len(parts) < len(pieces):
                return None
            if sign == r"\setminus":
                return And((parts[0], *map(Not, parts[1:])))
            return Or(tuple(parts)) if sign == r"\cup" else And(tuple(parts))
    return _simple_event(parser, items)


def _names_an_event(items: Items) -> bool:
    """In a list of statements. A plain capital is as likely the first subject of `X, Y > 0`."""
    marked = bool(items) and (bool(_EVENT.match(items[0].text)) or spell(items[-1].sup or ()) == "c")
    return marked and not has(items, "relation")


def _of_all_events(parser: Parser, items: Items) -> Formula | None:
    """A finite union happens if the largest of the indicators is 1, and an intersection if the least is."""
    word, *member = items
    if len(member) != 1 and not (len(member) == 2 and member[1].is_group("(")):
        return None
    inside = Item("group", "(", member[0].start, member[-1].end, parts=(member,))
    spelt = [replace(word, kind="word", text="sum"), Item("word", "indicator", word.end, word.end), inside]
    total = parser.term(spelt, word)
    if not (isinstance(total, Big) and isinstance(total.body, If)):
        return None
    if total.upper is INF:
        happens, ends = total.body.condition, (total.lower, total.upper)
        union = _OF_EVENTS[word.text] == "max"
        return some_value(total.index, happens, *ends) if union else Forall(total.index, *ends, happens)
    return Rel(">=", replace(total, op=_OF_EVENTS[word.text]), ONE)


def _simple_event(parser: Parser, items: Items) -> Formula | None:
    """A capital, which may have arguments, a bracket, or the complement of either."""
    *front, last = items
    if front and not (lone(front, "letter") and _EVENT.match(front[0].text) and last.is_group("(")):
        return None
    if last.sup is None and last.text.endswith(_COMPLEMENT):
        inner = _simple_event(parser, [replace(last, text=last.text.removesuffix(_COMPLEMENT))])
        return inner and Not(inner)
    if last.sup is not None:
        complement = spell(last.sup) in ("c", "C", r"\complement")
        inner = _simple_event(parser, [*front, replace(last, sup=None)]) if complement else None
        return inner and Not(inner)
    if not front and last.is_group("(", "[", r"\{") and last.sub is None:
        return event(parser, last.inside)
    item = items[0]
    special = item.text in (r"\Omega", r"\emptyset") or any(mark in item.text for mark in ("^", r"\bar"))
    if item.kind != "letter" or special or not (is_capital(item.text) or _EVENT.match(item.text)):
        return None
    if front:
        written = opaque.applied(opaque.uninterpreted(parser, front, Sort.REAL), parser.arguments(last))
        return None if item.sup else Rel("=", replace(written, random=True), ONE)
    term = parser.term(items, item)
    if not isinstance(term, Sym):
        return None
    if parser.table.draft:
        parser.table.mark(parser.table.shape_of(term), "random")
        parser.table.events.add(parser.table.shape_of(term))
    return Rel("=", term, ONE)


def included(parser: Parser, smaller: Items, larger: Items) -> Formula | None:
    """`A \\subseteq B`, for events whose probabilities the text speaks of."""
    table = parser.table
    if table.draft or not table.events or has([*smaller, *larger], "relation", "comma"):
        return None
    sides = [event(parser, items) for items in (smaller, larger)]
    if not (sides[0] and sides[1]):
        return None
    plain = [
        node for node in walk(*filter(None, sides)) if isinstance(node, Rel) and node.rhs is ONE and node.op == "="
    ]
    named = all(isinstance(node.lhs, Sym) and table.shape_of(node.lhs) in table.events for node in plain)
    return Implies(sides[0], sides[1]) if named and sides[0].varies and sides[1].varies else None


def indicated(parser: Parser, word: Item, cursor: Cursor) -> Term | None:
    """`\\mathbb{1}(A)`, `\\mathbb{1}\\{A\\}` or `\\mathbb{1}_{A}`."""
    group = cursor.peek()
    if word.sub is not None:
        applied = group is not None and group.is_group("(") and len(group.inside) == 1
        plain = word.kind == "number" and not has(word.sub, "relation", "group")
        happening = None if applied or plain else event(parser, word.sub)
        return parser.raised(indicator(happening), word.sup, word) if happening else None
    if word.sup is not None:
        return None
    if group is None or not group.is_group(*_BRACKETS) or (happening := event(parser, group.inside)) is None:
        return None
    return parser.scripted(indicator(happening), cursor.take())
