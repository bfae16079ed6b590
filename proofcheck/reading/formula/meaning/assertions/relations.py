"""Clauses to formulas: links of a chain, logic between clauses, and the quantifiers attached to them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import cast

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning import opaque
from proofcheck.reading.formula.meaning.algebra import introduced, linear, maps, plus_minus
from proofcheck.reading.formula.meaning.algebra.operators import INFINITY, listed_range
from proofcheck.reading.formula.meaning.analysis import probability
from proofcheck.reading.formula.meaning.assertions import asymptotics, membership, notions, predicates, set_builders
from proofcheck.reading.formula.meaning.assertions.subjects import of_each, subjects
from proofcheck.reading.formula.meaning.parser import Parser, declare
from proofcheck.reading.formula.meaning.quantifiers.closure import Quantified, free_indices, is_a_point, quantify
from proofcheck.reading.formula.symbols.laws import is_named_law
from proofcheck.reading.formula.symbols.names import is_upright
from proofcheck.reading.formula.symbols.table import Shape, Table
from proofcheck.reading.formula.syntax.clauses import Clause, clauses
from proofcheck.reading.formula.syntax.items import (
    Item,
    Items,
    has,
    lone,
    sequences,
    spell,
    split_at,
    split_on,
    unexpected,
)
from proofcheck.reading.formula.syntax.limits import MAX_NESTING, too_deep
from proofcheck.reading.formula.syntax.reach import bound_letters, with_pairs
from proofcheck.reading.formula.syntax.vocabulary import COMPARISONS, DEFINING
from proofcheck.terms import (
    ALL,
    INF,
    ONE,
    TRUE,
    Formula,
    Implies,
    Neg,
    Not,
    Opaque,
    Or,
    Rel,
    Relation,
    Sort,
    Sym,
    Term,
    all_of,
    conjuncts,
    some_value,
    walk,
)

_SUCH_THAT = "such that"
"""The joiner of a further condition on the letters of the quantifier before it."""
_RANGING = COMPARISONS | {"in", r"\notin"}
LOGICAL = ("or", "implies", "implied_by", "iff", "if")


@dataclass
class Part:
    """A clause that states something, with the clauses that quantify it."""

    clause: Clause
    quantifiers: list[Clause] = field(default_factory=list)


def link(parser: Parser, left: Items, sign: Item, right: Items) -> Formula:
    if not left or not right:
        raise Unreadable(f"this {spell([sign])} has nothing on its {'right' if left else 'left'}", sign.start)
    op = "=" if sign.text in DEFINING else sign.text
    if asymptotic := asymptotics.stated(parser, left, sign, right):
        return asymptotic
    if (
        op == "~"
        and is_named_law(left)
        and is_named_law(right)
        and is_upright(left[0].text)
        and left[0].text == right[0].text
    ):
        return _comparison(parser, left, "=", right, sign)  # It continues a chain, with the same law written anew.
    observed = op == "~" and lone(left, "letter") and parser.survey.is_observed(left[0])
    if observed or _has_no_fixed_value(parser, [*left, sign, *right]):
        return opaque.statement(parser, [*left, sign, *right])
    if (
        formula := maps.signature(parser, left, sign, right)
        if op == r"\to"
        else notions.signed(parser, left, sign, right)
    ):
        return formula
    if op == "=" and (formula := introduced.listed_entries(parser, left, sign, right)):
        return formula
    if op in ("in", r"\notin") or (op == "=" and right[0].text in ("argmax", "argmin")):
        formula = _membership(parser, left, sign, right)
    elif op == "=" and has(right, "comma") and (limits := listed_range(parser, right)):
        formula = of_each(parser, subjects(parser, left, sign), lambda term: membership.in_range(parser, term, limits))
    elif op == "=" and _names_an_algebra(parser, left) and (members := probability.generators(right)):
        formula = probability.generated(parser, left, members, sign)
    elif op in COMPARISONS:
        # A document's prose may say "for all j" of a bound on such a sum.
        if op == "=" or not parser.table.document:
            left, right = with_pairs(left, right, {*parser.survey.quantified, *parser.survey.subjects, *parser.bound})
        with plus_minus.within(parser, left, right):
            formula = _comparison(parser, left, cast(Relation, op), right, sign)
        if op == "=" and isinstance(formula, Rel):
            set_builders.note_members(parser, left, sign, right, formula)
        # Infinity is no number: to equate a series with it must not assert that the series converges.
        if any(item.kind == "infinity" for side in (left, right) for items in sequences(side) for item in items):
            formula = None if INFINITY in walk(formula) else formula
    elif op in (r"\subset", r"\subseteq"):
        formula = probability.included(parser, left, right)
    elif op == r"\perp" and not has([*left, *right], "comma", "mid"):
        sides = [*subjects(parser, left, sign), *subjects(parser, right, sign)]
        formula = predicates.independent(parser, sides, False, sign) if "chance" in parser.survey.marks else None
    elif op == "~" and lone(left, "letter") and listed_range(parser, values := _drawn_uniformly(right)):
        formula = membership.uniform(parser, parser.term(left, sign), values)
    elif op == "~" and "chance" in parser.survey.marks and _is_a_list(drawn := split_at(left, "mid")[0]):
        for subject in subjects(parser, drawn, sign):
            if isinstance(subject.term, Sym):
                declare(parser, replace(subject.term, args=(ALL,) * len(subject.term.args)), "random")
    return formula or opaque.statement(parser, [*left, sign, *right])


def _drawn_uniformly(law: Items) -> Items:
    """The set of `\\mathrm{Unif}\\{1, \\ldots, n\\}` or `\\mathrm{Unif}([n])`."""
    if (
        len(law) != 2
        or not re.fullmatch(r"(?:\\math\w+\{)?U(?:nif(?:orm)?)?\}?", law[0].text)
        or law[1].kind != "group"
    ):
        return ()
    values = law[1].inside if law[1].text == "(" else law[1:]
    return values if lone(values, "group") and (values[0].text == r"\{" or len(values[0].inside) == 1) else ()


def _is_a_list(items: Items) -> bool:
    return bool(items) and all(item.kind in ("letter", "comma", "dots") for item in items)


def _names_an_algebra(parser: Parser, items: Items) -> bool:
    """Otherwise `\\sigma(x)` is a function, such as the logistic one."""
    name = letter.text if (letter := lone(items, "letter")) else ""
    return name.startswith((r"\mathcal", r"\mathscr", r"\mathfrak")) or (
        name in ("F", "G", "H") and "chance" in parser.survey.marks
    )


def _has_no_fixed_value(parser: Parser, items: Items) -> bool:
    """With `O(n)` or "const" on a side, "=" is no equality, and the same symbol twice is not the same quantity."""
    valueless = parser.survey.valueless
    return any(item.text in valueless for sequence in sequences(items) for item in sequence)


def _membership(parser: Parser, left: Items, sign: Item, right: Items) -> Formula | None:
    if (pair := lone(left, "group")) and has(pair.inside, "comma"):
        members = split_at(pair.inside, "comma")
        listed = lone(right, "group")
        sets = split_at(listed.inside, "comma") if listed and listed.text == "(" else split_on(right, r"\times")
        if len(sets) != len(members) or sign.text != "in" or not all(sets):
            _note_choice(parser, [parser.term(member, sign) for member in members] if parser.table.draft else [], right)
            return None
        pairs = zip(members, sets, strict=True)
        return membership.joined(*(link(parser, member, sign, one_set) for member, one_set in pairs))
    unread: list[Term] = []

    def state(term: Term) -> Formula:
        formula = membership.member(parser, term, right) or _in_an_unknown_set(parser, term, right)
        unread.extend([] if formula else [term])
        return TRUE if formula is None else Not(formula) if sign.text == r"\notin" else formula

    declaring = parser.declaring
    parser.declaring = declaring and sign.text != r"\notin"
    formula = of_each(parser, subjects(parser, left, sign), state)
    parser.declaring = declaring
    _note_choice(parser, unread, right)
    return None if unread else formula


def _in_an_unknown_set(parser: Parser, term: Term, items: Items) -> Formula | None:
    """A statement about the term's value, so that it is the same of equal terms."""
    if parser.table.draft or items[0].kind != "letter" or items[0].text.startswith(r"\mathbb"):
        return None
    among = opaque.uninterpreted(parser, items, Sort.REAL)
    return Rel("=", Opaque(rf"[ #{len(among.args) + 1} \in {among.template} ]", (*among.args, term)), ONE)


def _note_choice(parser: Parser, terms: list[Term], among: Items) -> None:
    picked = [term for term in terms if isinstance(term, Sym) and parser.table.draft]
    parser.table.choices += [(symbol, opaque.uninterpreted(parser, among)) for symbol in picked]


def _comparison(parser: Parser, left: Items, op: Relation, right: Items, sign: Item) -> Formula:
    lefts, rights = subjects(parser, left, sign), subjects(parser, right, sign)
    if len(rights) > 1 and op == "=":
        if len(lefts) > 1 and not all(item.kind in ("number", "comma") for item in right):
            raise Unreadable("both sides are lists: write one equation for each member", sign.start)
        values = tuple(subject.term for subject in rights)
        if any(subject.variable for subject in rights) or (
            len(lefts) == len(rights) and not _are_indices(parser, left)
        ):
            raise Unreadable(
                r"it is not clear what this list means: write \in \{...\}, or separate equations", sign.start
            )
        return of_each(parser, lefts, lambda term: membership.one_of(parser, term, values))
    return of_each(parser, lefts, lambda lhs: of_each(parser, rights, lambda rhs: _compared(parser, op, lhs, rhs)))


def _are_indices(parser: Parser, items: Items) -> bool:
    return all(item.kind == "comma" or (not item.scripted and parser.survey.is_index(item.text)) for item in items)


def _compared(parser: Parser, op: Relation, lhs: Term, rhs: Term) -> Formula:
    small, large = (lhs, rhs) if op == "<" else (rhs, lhs)
    if op in ("<", ">") and (large is INFINITY or small is Neg(INFINITY)):
        return Rel("<", small if large is INFINITY else Neg(large), INF)
    return linear.relate(parser, op, lhs, rhs)


def clause_formula(parser: Parser, items: Items) -> Formula:
    if items[0].kind == "not" and len(items) > 1:
        if sum(item.kind == "not" for item in items) > MAX_NESTING:
            raise too_deep(items[0].start)
        return Not(_undeclaring(parser, items[1:]))
    if has(items, "predicate"):
        return predicates.stated(parser, items)
    if signs := [item for item in items if item.kind == "relation"]:
        sides = split_at(items, "relation")
        return membership.joined(*(link(parser, sides[n], sign, sides[n + 1]) for n, sign in enumerate(signs)))
    if items[0].kind == "group" and is_logic(items):
        return _undeclaring(parser, items[0].inside)
    parser.term(items, items[0])
    raise Unreadable(r"there is no relation here, such as = or \le", items[0].start)


def is_logic(items: Items) -> bool:
    """Whether a clause with no sign of its own is a statement: one in brackets, or a negation."""
    group = lone(items, "group")
    if group is None or group.scripted or group.text not in ("(", "[", r"\{", "{") or has(group.inside, "colon", "mid"):
        return items[0].kind == "not"
    return has(group.inside, "relation", "joiner", "predicate") or (bool(group.inside) and is_logic(group.inside))


def _undeclaring(parser: Parser, items: Items) -> Formula:
    declaring, parser.declaring = parser.declaring, False
    formula = parser.formula(items)
    parser.declaring = declaring
    return formula


def statement(parser: Parser, items: Items) -> Formula:
    """A formula inside another, or inside a term."""
    found = parts(parser.table, clauses(items))
    if not found:
        raise Unreadable("a statement is missing here", items[0].start if items else 0)
    remark = next((remark for part in found for remark in part.clause.remarks), None)
    if remark is not None:
        raise unexpected(Item("text", remark, items[0].start, items[-1].end))
    declaring, parser.declaring = parser.declaring, False
    formula, over = combined(parser, found), quantified(parser, found)
    parser.declaring = declaring
    if over.some:
        return existential(parser.table, formula, over, items[0].start)
    return quantify(parser.table, formula, (*over.bound, *over.vectors), over.conditions)


def existential(table: Table, formula: Formula, over: Quantified, at: int) -> Formula:
    """That some values meet the conditions and the formula."""
    if over.bound or over.vectors or formula.varies or any(letter.sort is Sort.MATRIX for letter in over.some):
        raise Unreadable('"for some" cannot be mixed with "for all" or with chance: bracket what each governs', at)
    formula = all_of([*over.conditions, formula])
    for letter in reversed(over.some):
        formula = some_value(letter, formula)
    return formula


def combined(parser: Parser, found: list[Part]) -> Formula:
    """The clauses as one formula: "and" binds most tightly, then "or", then the arrows."""
    groups: list[tuple[str | None, list[list[Formula]]]] = []
    for part in found:
        joiner, formula = part.clause.joiner, clause_formula(parser, part.clause.items)
        if own := _own_quantifiers(found, part):
            over = _quantified(parser, own)
            formula = quantify(parser.table, formula, (*over.bound, *over.vectors), over.conditions)
        if not groups or joiner in LOGICAL[1:]:
            groups.append((joiner, [[formula]]))
        elif joiner == "or":
            groups[-1][1].append([formula])
        else:
            groups[-1][1][-1].append(formula)
    sides = [_either([membership.joined(*both) for both in options]) for _, options in groups]
    arrows = [joiner for joiner, _ in groups[1:]]
    if groups[0][0] == "if" and len(sides) == 1 and len(groups[0][1]) == 1 and len(both := groups[0][1][0]) == 2:
        return _implies(parser, *both)
    steps: list[Formula] = []
    for arrow, before, after in zip(arrows, sides, sides[1:], strict=False):
        steps += [_implies(parser, before, after)] if arrow in ("implies", "iff") else []
        steps += [_implies(parser, after, before)] if arrow != "implies" else []
    return all_of(steps) if steps else sides[0]


def _implies(parser: Parser, premise: Formula, conclusion: Formula) -> Formula:
    """An index that only the premise has may be meant of all its values there, as in `x_i > 0 \\implies s > 0`."""
    indices = [] if parser.table.draft else free_indices(parser.table, premise)
    if indices and conclusion.free.isdisjoint(indices):
        name = indices[0].name
        if parser.doubt(rf"the condition may be meant of one {name} or of all: write (\forall {name}: ...) for all"):
            premise = quantify(parser.table, premise, indices)
    return Implies(premise, conclusion)


def _own_quantifiers(found: list[Part], part: Part) -> list[Clause]:
    """Those that follow one side of an arrow or of an "or", and do not reach across it."""
    joiners = {other.clause.joiner for other in found}
    if joiners.isdisjoint(LOGICAL) or (part is found[-1] and joiners.isdisjoint(("or", "iff", "if", "implied_by"))):
        return []
    shared = {id(clause) for other in found if other is not part for clause in other.quantifiers}
    own = [clause for clause in part.quantifiers if id(clause) not in shared]
    return [] if any(clause.joiner == "exists" for clause in own) else own


def _either(options: list[Formula]) -> Formula:
    return Or(tuple(options)) if len(options) > 1 else options[0]


def quantified(parser: Parser, found: list[Part]) -> Quantified:
    """By the quantifiers that govern the clauses as a whole."""
    inner = {id(clause) for part in found for clause in _own_quantifiers(found, part)}
    outer = {id(clause): clause for part in found for clause in part.quantifiers if id(clause) not in inner}
    for first, later in combinations(outer.values(), 2):
        if (first.joiner, later.joiner) == ("forall", "exists") and first.start < found[0].clause.start:
            raise Unreadable(
                "a value that may depend on a quantified letter needs that letter as an index", later.start
            )
        parted = any(first.start < part.clause.start < later.start for part in found)
        if first.joiner == later.joiner == "exists" and parted and _names(first) & _names(later):
            raise Unreadable("one letter is chosen twice: use another for the second value", later.start)
    return _quantified(parser, outer.values())


def _quantified(parser: Parser, quantifiers: Iterable[Clause]) -> Quantified:
    conditions: list[Formula] = []
    bound: dict[Sym, None] = {}
    some: dict[Sym, None] = {}
    vectors: dict[Sym, None] = {}
    for clause in quantifiers:
        if has(clause.items, "relation", "predicate"):
            conditions += conjuncts(clause_formula(parser, clause.items))
        elif not all(item.kind in ("letter", "comma", "group") for item in clause.items):
            raise Unreadable("only letters and their ranges can follow a quantifier", clause.start)
        for letter in _quantified_letters(clause) if clause.joiner != _SUCH_THAT else ():
            variable = parser.term([letter], letter)
            if isinstance(variable, Sym) and clause.joiner != "exists" and is_a_point(variable):
                vectors[variable] = None
            elif isinstance(variable, Sym) and not variable.args:
                (some if clause.joiner == "exists" else bound)[variable] = None
            elif clause.joiner == "exists":
                raise Unreadable('only a number can be introduced by "for some"', letter.start)
    return Quantified(tuple(conditions), tuple(bound), tuple(some), tuple(vectors))


def _quantified_letters(clause: Clause) -> list[Item]:
    named = split_at(clause.items, "predicate")[0]
    sides = split_at(named, "relation")
    if len(sides) == 2 and not has(sides[0], "letter", "group"):
        named = sides[1]
    return [letter for letter in bound_letters(named) if letter.sup is None]


def parts(table: Table, found: list[Clause]) -> list[Part]:
    """Attach each quantifier to the clauses that it governs."""
    stated: list[Part] = []
    leading: list[Clause] = []
    for number, clause in enumerate(found):
        explicit = clause.joiner in ("forall", "exists")
        names = _names(clause) if explicit or stated else set()
        if number and _limits_a_quantifier(found[number - 1], clause):
            narrowing = replace(clause, joiner=_SUCH_THAT)
            for quantifiers in (leading, *(part.quantifiers for part in stated)):
                quantifiers += [narrowing] if any(other is found[number - 1] for other in quantifiers) else []
            continue
        if explicit and not stated:
            if number + 1 < len(found) or (halves := _prefix(clause)) is None:
                leading.append(clause)
                continue
            leading += halves[:1] if halves[0].items else []
            clause = halves[1]
        elif explicit or (clause.joiner in ("and", "where", "if") and _is_range(table, clause, names, stated)):
            governed = [part for part in stated if names & _letters(part.clause.items)]
            if any(part.clause.joiner in LOGICAL for part in stated):
                governed = [part for part in governed if part is stated[-1] or not _binds(part, names)]
            for part in governed or stated[-1:]:
                part.quantifiers.append(clause)
            continue
        stated.append(Part(clause, list(leading)))
    if leading and not stated:
        last = leading.pop()
        stated.append(Part(replace(last, joiner=None), [*leading, last] if last.joiner == "exists" else leading))
    if table.draft:
        table.existential.update(Shape(name) for each in found if each.joiner == "exists" for name in _names(each))
    return stated


def _limits_a_quantifier(before: Clause, clause: Clause) -> bool:
    """As in "for all i with y_i > 0". An equation there is as likely to define something."""
    if (before.joiner, clause.joiner) != ("forall", "where") or any(item.text == "=" for item in clause.items):
        return False
    return not _letters(clause.items).isdisjoint(_names(before))


def _names(quantifier: Clause) -> set[str]:
    return {letter.text for letter in _quantified_letters(quantifier)}


def _binds(part: Part, names: set[str]) -> bool:
    return names <= set[str]().union(*map(_names, part.quantifiers))


def _prefix(clause: Clause) -> tuple[Clause, Clause] | None:
    """`\\forall i \\; x_i > 0` cut after the quantified letters, where nothing but space or a comma ends them."""
    items = clause.items
    relations = [place for place, item in enumerate(items) if item.kind in ("relation", "predicate")]
    for place in range(1, relations[-1] if relations else 0):
        item, before = items[place], items[place - 1]
        simple = item.kind == "letter" and not item.scripted and items[place + 1].kind in ("comma", "relation")
        head = items[: place - (before.kind == "comma")]
        named = has(head, "relation") or all(part.kind in ("comma", "letter", "group") for part in head)
        cut = (before.kind == "comma" and not simple) or (item.spaced and before.kind not in ("comma", "relation"))
        if named and cut and item.kind not in ("relation", "comma", "dots"):
            return replace(clause, items=head), replace(clause, joiner=None, items=items[place:])
    return None


def _letters(items: Items) -> set[str]:
    return {item.text for sequence in sequences(items) for item in sequence if item.kind == "letter"}


def _is_range(table: Table, clause: Clause, names: set[str], stated: list[Part]) -> bool:
    """As `k \\ge 1` is in `a_k = a_{k-1} + 1, k \\ge 1`: it limits an index of what went before."""
    signs = [item.text for item in clause.items if item.kind == "relation"]
    parity = any(item.kind == "predicate" and item.text.endswith(("even", "odd")) for item in clause.items)
    if not names or not (signs or parity) or (signs == ["="] and not has(clause.items, "comma")):
        return False
    if any(letter.scripted for letter in _quantified_letters(clause)) or not set(signs) <= _RANGING:
        return False
    fillers: set[str] = set()
    for sequence in (sequence for part in stated for sequence in sequences(part.clause.items)):
        for item, after in zip(sequence, [*sequence[1:], None], strict=False):
            if item.kind == "letter":
                called = after is not None and after.is_group("(") and len(after.inside) == 1
                fillers |= _letters([*(item.sub or ()), *(after.inside if after and called else ())])
    return names <= fillers and not any(table.has(Shape(name), "fixed") for name in names)
