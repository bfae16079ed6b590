"""Items to terms, by precedence: sums of products of factors. Every item is consumed, or the reading fails."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import takewhile

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning import letters, opaque
from proofcheck.reading.formula.meaning.algebra import (
    dots,
    functions,
    introduced,
    linear,
    maps,
    norms,
    operators,
    plus_minus,
)
from proofcheck.reading.formula.meaning.analysis import calculus, integrals, nabla, probability
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.symbols.names import FUNCTION_LETTERS, core
from proofcheck.reading.formula.symbols.redefined import brackets_of
from proofcheck.reading.formula.symbols.sorts import is_no_arithmetic
from proofcheck.reading.formula.symbols.survey import Survey
from proofcheck.reading.formula.symbols.table import Table
from proofcheck.reading.formula.syntax.clauses import as_an_operation
from proofcheck.reading.formula.syntax.items import (
    OPERANDS,
    Cursor,
    Item,
    Items,
    has,
    lone,
    neighbours,
    spell,
    split,
    split_at,
    unexpected,
)
from proofcheck.reading.formula.syntax.limits import MAX_NESTING, too_deep
from proofcheck.reading.formula.syntax.vocabulary import BINDING, CHANCE, INTEGRALS
from proofcheck.terms import (
    ALL,
    NEGATED,
    ONE,
    ZERO,
    Add,
    Call,
    Div,
    Formula,
    Function,
    If,
    Mul,
    Neg,
    Not,
    Num,
    Opaque,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
    add,
    indicator,
    num,
)

_ADDITIVE = ("+", "-", r"\pm", r"\mp")
_MULTIPLICATIVE = ("*", r"\cdot", r"\times")
_EXTREMES: dict[str, Function] = {"or": "max", r"\vee": "max", "and": "min", r"\wedge": "min"}
_PRODUCTS = (r"\odot", r"\otimes")
"""Signs that surely bind more tightly than a sum does."""
_SLASH = r"it is not clear how much stands under this slash: write \frac{...}{...}"
_BRACE = "a brace under a sum may or may not act as brackets: add them, or move the brace"
_COUNTED = "a superscript in brackets may count iterations or derivatives: for a power, drop the brackets"
_MIXED = r"a whole number before a fraction may be a sum or a product: write + or \cdot"


class ExpressionParser(Parser):
    def __init__(
        self,
        survey: Survey,
        table: Table,
        statement: Callable[[Parser, Items], Formula],
        flips: frozenset[str] = frozenset(),
    ) -> None:
        super().__init__(survey, table, flips)
        self._statement = statement
        self._depth = 0

    def formula(self, items: Items) -> Formula:
        return self._statement(self, items)

    def term(self, items: Items, at: Item) -> Term:
        if not items:
            raise Unreadable(f"something is missing at {spell([at])[:40]}", at.start)
        if items[-1].text == "|" and (difference := integrals.before_a_bar(self, items)):
            return difference
        if has(items, "joiner") or any(item.text in _EXTREMES for item in items):
            return self._extreme(items, at)
        if any(item.kind in ("foreign", "error") and item.text not in ("'", *_PRODUCTS) for item in items):
            return opaque.uninterpreted(self, items, Sort.MATRIX if any(map(is_no_arithmetic, items[1:-1])) else None)
        cursor = Cursor(self._unbraced(items))
        terms: list[Term | None] = []
        while (item := cursor.peek()) is not None:
            if terms and not item.is_sign(*_ADDITIVE):
                raise unexpected(item)
            terms.append(self._signed(cursor, self._summand))
        if None not in terms:
            return add(*[term for term in terms if term is not None])
        return dots.spelt_out(self, "sum", terms) or opaque.uninterpreted(self, items)

    def _extreme(self, items: Items, at: Item) -> Term:
        """`s \\wedge t` is a minimum in a text about chance. Elsewhere it may be a meet, or a common divisor."""
        signs = {item.text for item in items if item.kind == "joiner" or item.text in _EXTREMES}
        operands = split(items, lambda item: item.text in signs)
        if not signs <= _EXTREMES.keys() or has(items, "relation"):
            raise unexpected(next(item for item in items if item.text in signs))
        summed = any(item.is_sign(*_ADDITIVE) or item.kind == "foreign" for operand in operands for item in operand)
        usual = "chance" in self.survey.marks or any(spell(operand) in ("0", "1") for operand in operands)
        if len(signs) > 1 or summed or not all(operands) or not usual:
            return opaque.uninterpreted(
                self, [as_an_operation(item) if item.kind == "joiner" else item for item in items]
            )
        terms = [self.term(operand, at) for operand in operands]
        return linear.apply(self, _EXTREMES[signs.pop()], *terms)

    def _unbraced(self, items: Items) -> Items:
        """A brace under a sum is no bracket in print, though its author may mean it as one."""
        if len(items) == 1 or not any(item.is_group("{") for item in items):
            return items
        flat: list[Item] = []
        for before, item, after in neighbours(items):
            summand = (before is None or before.is_sign("+")) and (after is None or after.is_sign("+", "-"))
            braced = item.is_group("{") and item.spaced and not item.scripted and not (before and before.kind == "word")
            flat += item.inside if braced and not summand and self.doubt(_BRACE) else [item]
        return flat

    def side(self, items: Items, at: Item) -> Term:
        if self.bound or self.doubts or self.relation or not items:
            return self.term(items, at)
        key = items[0], items[-1]
        if (term := self.table.sides.get(key)) is None:
            term = self.term(items, at)
            if not self.doubts:
                self.table.sides[key] = term
        return term

    def arguments(self, group: Item, *, places: bool = False) -> tuple[Term, ...]:
        pieces = split_at(group.inside, "comma", "semicolon")
        return tuple(ALL if places and spell(piece) == r"\cdot" else self.term(piece, group) for piece in pieces)

    def _summand(self, cursor: Cursor) -> Term | None:
        after = cursor.peek(1)
        if cursor.at("dots") and (after is None or after.is_sign(*_ADDITIVE)):
            cursor.take()
            return None
        return self.product(cursor)

    def _other_product(self, cursor: Cursor) -> Term | None:
        """A product with a sign of its own, as far as the next `+` or `-`. It is unknown, but for one of entries."""
        items = list(takewhile(lambda item: not item.is_sign(*_ADDITIVE), cursor.items[cursor.place :]))
        signs = {item.text for item in items if item.text in _PRODUCTS}
        if not signs:
            return None
        cursor.place += len(items)
        operands = split(items, lambda item: item.text in signs)
        if signs == {r"\odot"} and all(operands) and not any(item.scripted for item in items if item.text in signs):
            terms = [self.term(operand, items[0]) for operand in operands]
            if self.table.draft:
                return Add(tuple(terms))
            if all(linear.is_a_list(self, term) and not self.table.tables for term in terms):
                return Mul(tuple(terms))
        return opaque.uninterpreted(self, items, Sort.MATRIX)

    def _signed(self, cursor: Cursor, operand: Callable[[Cursor], Term | None]) -> Term | None:
        written = []
        while (item := cursor.peek()) is not None and item.is_sign(*_ADDITIVE) and not item.scripted:
            written.append(cursor.take())
        if len(written) > MAX_NESTING:
            raise too_deep(written[0].start)
        term = operand(cursor)
        for sign in reversed(written):
            if term is not None and sign.text != "+":
                term = term if sign.text == "-" else linear.multiply(self, [plus_minus.either(self, sign), term])
                term = term if sign.text == r"\pm" else Neg(term)
        return term

    def signed(self, cursor: Cursor, operand: Callable[[Cursor], Term]) -> Term:
        return self._signed(cursor, operand) or ZERO

    def product(self, cursor: Cursor) -> Term:
        return linear.multiply(self, self.factors(cursor))

    def factors(self, cursor: Cursor) -> list[Term]:
        if other := self._other_product(cursor):
            return [other]
        start = cursor.place
        factors: list[Term | None] = [self.factor(cursor)]
        crossed = False
        while (item := cursor.peek()) is not None and not item.is_sign(*_ADDITIVE):
            if item.is_sign("/") and None not in factors:
                if cursor.take().spaced and cursor.at("sign"):
                    raise Unreadable("this may be a note on what is done to both sides: write it in words", item.start)
                numerator = linear.multiply(self, [factor for factor in factors if factor is not None])
                factors = [self.divide(numerator, self._denominator(cursor))]
                continue
            explicit: Item | None = None
            while (item := cursor.peek()) is not None and item.is_sign(*_MULTIPLICATIVE) and not item.scripted:
                explicit = cursor.take()
            if cursor.at("dots"):
                cursor.take()
                factors.append(None)
            elif explicit:
                factors.append(factor := self.signed(cursor, self.factor))
                if linear.is_dotted(self, factors[-2], explicit, factor):
                    factors[-2:] = [linear.inner_product(self, factors[-2] or ZERO, factor)]
                    continue
                crossed |= any(other and linear.is_crossed(self, other, explicit, factor) for other in factors[:-1])
            elif item is not None and item.kind == "number" and cursor.last.kind == "number" and not cursor.last.sup:
                raise Unreadable(r"two numbers stand side by side: join the digits, or write \cdot", item.start)
            elif item is not None and _is_mixed_number(cursor.last, item) and self.doubt(_MIXED):
                factors[-1] = add(factors[-1] or ZERO, self.factor(cursor))
            else:
                factors.append(self.factor(cursor))
        if crossed:
            return [opaque.uninterpreted(self, cursor.since(start), Sort.MATRIX)]
        if None not in factors:
            return [factor for factor in factors if factor is not None]
        return [dots.spelt_out(self, "prod", factors) or opaque.uninterpreted(self, cursor.since(start))]

    def _denominator(self, cursor: Cursor) -> Term:
        factors = [self.signed(cursor, self.factor)]
        while cursor.at(*OPERANDS) and self.doubt(_SLASH):
            factors.append(self.factor(cursor))
        return linear.multiply(self, factors)

    def divide(self, numerator: Term, denominator: Term) -> Term:
        if linear.is_array(self, denominator) and (number := linear.as_number(denominator)):
            return Div(numerator, number)
        if linear.is_array(self, denominator):
            return Opaque(r"\frac{#1}{#2}", (numerator, denominator), Sort.MATRIX)
        return Div(numerator, denominator)

    def factor(self, cursor: Cursor) -> Term:
        start, item = cursor.place, cursor.take()
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise too_deep(item.start)
        term = self._primary(item, cursor)
        self._depth -= 1
        while (group := cursor.peek()) is not None and group.is_group("(") and not group.spaced:
            places = split_at(group.inside, "comma")
            if (
                linear.is_array(self, term)
                and all(lone(place, "letter") for place in places)
                and not any(linear.is_array(self, self.term(place, group)) for place in places)
            ):
                unknown = opaque.applied(Opaque("(#1)", (term,)), self.arguments(group))
                term = self.scripted(self._entry(term, places, group) or unknown, cursor.take())
                continue
            if not letters.is_applied(self, cursor.since(start), term, group):
                break
            if cursor.place - start > MAX_NESTING:
                raise too_deep(group.start)
            term = self.scripted(opaque.uninterpreted(self, [*cursor.since(start), cursor.take().unscripted()]), group)
        if item.kind == "word" and item.sub is None and item.sup is not None and item.text in BINDING | INTEGRALS:
            term = opaque.uninterpreted(self, cursor.since(start))
        marks = []
        while (mark := cursor.peek()) is not None and mark.is_sign("!", "%"):
            marks.append(cursor.take())
        if not marks:
            return term
        if len(marks) > 1:
            return Opaque(f"(#1){spell(marks)}", (term,))
        if marks[0].text == "%" and cursor.at(*OPERANDS) and (item.kind != "number" or cursor.at("number")):
            self.factor(cursor)  # It may be a remainder.
            return opaque.uninterpreted(self, cursor.since(start))
        term = Call("factorial", (term,)) if marks[0].text == "!" else Div(term, num(100))
        return self.scripted(term, marks[0])

    def _primary(self, item: Item, cursor: Cursor) -> Term:
        if value := maps.read(self, item, cursor):
            return value
        match item.kind:
            case "differential" if nabla.is_a_gradient(item, cursor):
                return nabla.read(self, item, cursor)
            case "letter" | "differential":
                return (
                    calculus.slashed_derivative(self, item, cursor)
                    or probability.lettered(self, item, cursor)
                    or letters.read(self, item, cursor)
                )
            case "number" if item.sub is not None:
                if item.text == "0" and not has(item.sub, "relation"):
                    return self.raised(ZERO, item.sup, item)
                if item.text == "1" and (event := probability.indicated(self, item, cursor)):
                    return event
                return opaque.uninterpreted(self, [item], Sort.MATRIX)
            case "number" if item.text == "1" and (after := cursor.peek()) and after.is_group(r"\{", "("):
                event = probability.indicated(self, item, cursor) if has(after.inside, "relation") else None
                return event or self.raised(ONE, item.sup, item)
            case "number":
                return self.raised(_number(item.text), item.sup, item)
            case "group" if applied := letters.pointwise(self, item, cursor):
                cursor.take()
                return self._group(applied)
            case "group":
                return self._group(item)
            case "frac":
                if derivative := calculus.derivative(self, item, cursor):
                    return derivative
                return self.scripted(self.divide(*[self.term(part, item) for part in item.parts]), item)
            case "binom" if has(item.parts[1], "comma"):
                return opaque.uninterpreted(self, [item])
            case "binom":
                return self.scripted(Call("binom", tuple(self.term(part, item) for part in item.parts)), item)
            case "root":
                parts = [
                    self.term(item.inside, item),
                    *(self.term(part[0].inside, item) for part in item.parts[1:] if part[0].parts),
                ]
                if len(parts) < len(item.parts):
                    raise unexpected(item.parts[1][0])
                return self.scripted(linear.apply(self, "root" if parts[1:] else "sqrt", *parts), item)
            case "word" if item.text in BINDING:
                return operators.read(self, item, cursor)
            case "word" if item.text in CHANCE:
                return probability.read(self, item, cursor)
            case "word" if item.text in INTEGRALS:
                return integrals.integral(self, item, cursor)
            case "word" if item.text == "nabla":
                return nabla.read(self, item, cursor)
            case "word":
                return functions.read(self, item, cursor)
            case "cases":
                return self.scripted(self._cases(item.unscripted()), item)
            case "table":
                matrix = introduced.written_matrix(self, item)
                return self.scripted(matrix or opaque.uninterpreted(self, [item.unscripted()], Sort.MATRIX), item)
            case "accented" | "infinity":
                return opaque.uninterpreted(self, [item])
        raise unexpected(item)

    def _group(self, group: Item) -> Term:
        inside = group.inside
        if group.text in ("|", r"\|", r"\langle") or brackets_of(group) in self.survey.redefined:
            return probability.angled(self, group) or norms.enclosed(self, group)
        if group.text == "[" and has(inside, "relation") and not has(inside, "comma", "mid"):
            return self.scripted(indicator(self.formula(inside)), group)
        if has(inside, "comma", "semicolon", "colon", "mid") or (group.text == r"\{" and has(inside, "relation")):
            sort = Sort.REAL if group.text == r"\{" else Sort.MATRIX
            return self.scripted(opaque.uninterpreted(self, [group.unscripted()], sort), group)
        if group.text == "(" and not group.scripted and lone(inside, "binom") and not inside[0].scripted:
            return opaque.uninterpreted(self, [group])  # Double brackets count multisets.
        if group.text == "[" and (difference := integrals.between_limits(self, inside, group)):
            return difference
        term = self.term(inside, group)
        if group.text in (r"\lfloor", r"\lceil"):
            term = linear.apply(self, "floor" if group.text == r"\lfloor" else "ceil", term)
        return self.scripted(term, group)

    def _cases(self, cases: Item) -> Term:
        rows = [split_at(row, "cell") for row in split_at(cases.inside, "row")]
        result: Term = Opaque(r"\text{undefined}")
        try:
            for number, (value, *rest) in enumerate(reversed(rows)):
                condition = [item for cell in rest for item in cell if item.kind != "gap"]
                while value and value[-1].kind in ("comma", "gap", "stop"):
                    value = value[:-1]
                otherwise = any(item.text.strip(",. ") in ("otherwise", "else") for item in condition)
                term = self.term(value, cases)
                if otherwise and number == 0:
                    result = term
                    continue
                holds = self.formula(condition)
                if number == 1 and isinstance(result, If) and _is_the_opposite(holds, result.condition):
                    result = result.then
                result = If(holds, term, result)
        except Unreadable:
            return opaque.uninterpreted(self, [cases])
        return result

    def scripted(self, term: Term, item: Item) -> Term:
        if item.sub is None:
            return self.raised(term, item.sup, item)
        if lone(item.sub, "sign") and item.sub[0].text == "+":
            return self.raised(Call("max", (term, ZERO)), item.sup, item)
        if linear.is_vector(self, term) and len(linear.axes(self, term)) == 1 and not has(item.sub, "comma"):
            return self.raised(linear.entry(term, [self.term(item.sub, item)]), item.sup, item)
        places = split_at(item.sub, "comma") if has(item.sub, "comma") else [[place] for place in item.sub]
        if value := self._entry(term, places, item):
            return self.raised(value, item.sup, item)
        return opaque.uninterpreted(self, [item], extra=(term,))

    def _entry(self, array: Term, places: Sequence[Items], at: Item) -> Term | None:
        """Of a vector or a matrix that is written as more than a letter."""
        if not all(lone(place, "letter") or lone(place, "number") for place in places):
            return None
        if self.table.draft:
            self.table.entries_of_products |= len(places) == 2 and isinstance(array, Mul | Call)
            return None
        return linear.entry_at(self, array, [self.term(place, at) for place in places])

    def raised(self, base: Term, power: Items | None, at: Item) -> Term:
        if power is None:
            return base
        if linear.is_its_own_transpose(self, base, power):
            return base
        if linear.is_transposition(self, base, power):
            return linear.transpose(self, base)
        if len(power) == 1 and power[0].is_sign("+") and not isinstance(base, Num):
            return Call("max", (base, ZERO))
        if spell(power) == "'" and (slope := calculus.primed(self, base)):
            return slope
        if len(power) == 1 and self._is_no_exponent(power[0], base):
            return opaque.uninterpreted(self, [at], extra=(base,))
        exponent = self.term(power, at)
        if linear.is_array(self, base) or linear.is_array(self, exponent):
            return linear.power(self, base, exponent)
        return Pow(base, exponent)

    def _is_no_exponent(self, script: Item, base: Term) -> bool:
        """As in `x^{[2]}`, `(fg)^{(n)}`, the falling power `x^{\\underline{n}}` and the degrees of `30^o`."""
        if script.kind in ("sign", "foreign"):
            return True
        if not base.free:
            return script.text == "o" and isinstance(base, Num)
        if script.kind != "group" or script.scripted:
            return script.text.startswith((r"\underline", r"\bar"))
        if script.text != "(" or self.survey.calls.is_single(script):
            return script.text in ("(", "[", r"\{")
        letters = [item.text for item in script.inside if item.kind != "number" and not item.is_sign("+", "-")]
        named = isinstance(base, Sym) or all(core(symbol.name) in FUNCTION_LETTERS for symbol in base.free)
        return named and len(letters) == 1 and self.survey.is_index(letters[0]) and self.doubt(_COUNTED)


@lru_cache(maxsize=1024)
def _number(numeral: str) -> Num:
    return Num(Fraction(numeral))


def _is_the_opposite(first: Formula, second: Formula) -> bool:
    if isinstance(first, Rel) and second is replace(first, op=NEGATED[first.op]):
        return True
    return first is Not(second) or second is Not(first)


def _is_mixed_number(before: Item, item: Item) -> bool:
    numeric = item.kind == "frac" and all(lone(part, "number") for part in item.parts)
    return numeric and before.kind == "number" and not (before.scripted or item.scripted or item.spaced)
