"""Declarations in words: "X, Y are independent random variables", "n is a positive integer"."""

from __future__ import annotations

import re
from dataclasses import replace

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning.algebra import linear
from proofcheck.reading.formula.meaning.analysis import masses
from proofcheck.reading.formula.meaning.assertions import notions
from proofcheck.reading.formula.meaning.assertions.membership import integer, joined, may_be_no_real, uniform
from proofcheck.reading.formula.meaning.assertions.subjects import Subject, of_each, subjects
from proofcheck.reading.formula.meaning.parser import Parser, declare
from proofcheck.reading.formula.meaning.quantifiers import closure
from proofcheck.reading.formula.symbols.table import Shape, Trait, drafted_shape
from proofcheck.reading.formula.syntax.items import Item, Items, split_at
from proofcheck.reading.formula.syntax.vocabulary import words as word_set
from proofcheck.terms import (
    ALL,
    ONE,
    TRUE,
    TWO,
    ZERO,
    Determined,
    Div,
    Forall,
    Formula,
    Implies,
    Independent,
    IndependentFamily,
    IsInteger,
    Not,
    Opaque,
    Rel,
    Relation,
    Sym,
    Term,
    all_of,
    sub,
    substitute,
)

_FILLER = word_set("is are be a an all both and mutually jointly strictly valued number value with variable")
_TRAITS: dict[str, tuple[Trait, ...]] = {
    "random": ("random",), "event": ("random",), "constant": ("constant",), "deterministic": ("constant",),
    "nonrandom": ("constant",), "parameter": ("constant",), "real": ("scalar",), "scalar": ("scalar",),
    "vector": ("vector",), "matrix": ("matrix",), "square": ("matrix",), "symmetric": ("matrix",), "fixed": ("fixed",),
    "number": (), "function": (), "sequence": (), "arbitrary": (),
}  # fmt: skip
_SIGNS: dict[str, Relation] = {
    "positive": ">",
    "nonnegative": ">=",
    "negative": "<",
    "nonpositive": "<=",
    "nonzero": "!=",
}
_KNOWN = {*_TRAITS, *_SIGNS, "integer", "even", "odd", "independent", "iid"}
_NOUNS = {
    "function": ("function",), "operator": ("operator", "map", "mapping"), "set": ("set", "closed", "nonempty"),
    "variable": ("random", "variable"), "process": ("sequence",), "point": ("point",), "matrix": ("matrix", "matrice"),
}  # fmt: skip
"""The words that only repeat the sort of a notion's subject."""
_UNIFORM = re.compile(
    r"is (?:(?:drawn|sampled|chosen|picked|distributed) )?uniform(?:ly)?"
    r"(?: distributed| at random)? (?:on|over|from|in)"
)
_LINK = re.compile(r"(independent) of$|(?:determined by|(?:a )?functions? of|measurable (?:with respect to|wrt))$")


def stated(parser: Parser, items: Items) -> Formula:
    first = next(place for place, item in enumerate(items) if item.kind == "predicate")
    at = items[first]
    said, rest = notions.found_in(items[first:])
    if said and items[:first] and (formula := _with_notions(parser, items[:first], said, rest, at)):
        return formula
    listed = subjects(parser, items[:first], at)
    phrase = " ".join(item.text for item in items[first:] if item.kind == "predicate").lower()
    phrase = re.sub(r"(?<=non)-|[.,]", "", phrase).replace("-", " ").strip()
    phrase = re.sub(r"independent (and )?identically distributed", "iid", phrase).replace("matrices", "matrix")
    phrase = phrase.replace("stopping time", "nonnegative random integer")
    objects = [item for item in items[first:] if item.kind != "predicate"]
    if _UNIFORM.fullmatch(phrase) and len(listed) == 1 and (formula := uniform(parser, listed[0].term, objects)):
        return formula
    link = _LINK.search(phrase) or re.search(r"measurable$", phrase)
    words = [
        word if word in _FILLER else word.removesuffix("s") for word in phrase[: link.start() if link else None].split()
    ]
    misplaced = bool(objects) != bool(link) or (link and len(split_at(items, "predicate")) > 3)
    if misplaced or not set(words) <= _KNOWN | _FILLER or not (link or set(words) & _KNOWN):
        named = (subject.term for subject in listed if parser.table.draft)
        parser.table.undescribed.update(drafted_shape(term) for term in named if isinstance(term, Sym))
        raise _unknown(phrase, at)
    facts = [of_each(parser, listed, lambda term: _adjectives(parser, term, words, at))]
    if link:
        others = [_all_of(other) for other in subjects(parser, objects, at)]
        facts.append(
            _linked(parser, listed, others, independent=link[0].startswith("independent"), plural="are" in words)
        )
    if "independent" in words or "iid" in words:
        facts.append(independent(parser, listed, "iid" in words, at))
    return joined(*facts)


def _with_notions(
    parser: Parser, subject: Items, said: list[notions.Said], rest: list[notions.Token], at: Item
) -> Formula | None:
    """None if a word is left over that is neither the subject's sort nor a known adjective."""
    rows = [notions.chosen(parser, each, subject) for each in said]
    sorts = {notions.subject_sort(row) for row, _ in rows}
    words = [word for word in rest if isinstance(word, str)]
    left = [word for word in words if word not in ("is", "are", "be", "and", "both", "all")]
    if len(sorts) > 1 or len(words) < len(rest):
        return None
    (sort,) = sorts
    if sort in masses.SORTS and left in (["positive"], ["strictly", "positive"]) and len(rows) == 1:
        members = split_at(subject, "comma")
        return joined(*(notions.stated(parser, rows[0][0], member, {}, at, positive=True) for member in members))
    left = [word for word in left if word not in _NOUNS.get(sort, ())]
    if left and (sort not in ("variable", "matrix", "point") or {"jointly", "strictly"} & set(left)):
        return None
    facts = [notions.stated(parser, row, subject, written, at) for row, written in rows]
    if left:
        facts.append(stated(parser, [*subject, replace(at, text=" ".join(["are" if "are" in words else "is", *left]))]))
    return joined(*facts)


def _unknown(phrase: str, at: Item) -> Unreadable:
    examples = '"is a random variable", "are independent", "are i.i.d." or "is an integer"'
    return Unreadable(f"the words '{phrase[:60]}' are not understood: a declaration may say {examples}", at.start)


def _adjectives(parser: Parser, term: Term, words: list[str], at: Item) -> Formula:
    traits = [trait for word in words for trait in _TRAITS.get(word, ())]
    if "number" in words and "random" not in words:
        traits += ["constant", "scalar"]
    if "real" in words and isinstance(term, Sym) and not term.args and not {"integer", "random"} & set(words):
        traits.append("real")
    if "vector" in traits or "matrix" in traits:
        traits = [trait for trait in traits if trait not in ("scalar", "real")]
    if traits and isinstance(term, Sym):
        declare(parser, replace(term, args=(ALL,) * len(term.args)), *traits)
    elif set(traits) - {"scalar", "random"}:
        raise Unreadable("only a symbol can be declared", at.start)
    if "function" in words and isinstance(term, Sym) and parser.table.draft:
        parser.table.mark(Shape(term.name), "function")
    facts = [linear.relate(parser, _SIGNS[word], term, ZERO) for word in words if word in _SIGNS]
    if {"integer", "even", "odd"} & set(words):
        facts.append(integer(parser, term))
    facts += [
        IsInteger(Div(term if word == "even" else sub(term, ONE), TWO)) for word in words if word in ("even", "odd")
    ]
    if {"real", "scalar", "number"} & set(words) and may_be_no_real(parser, term):
        facts.append(Rel("=", Opaque(r"[#1 \in \mathbb{R}]", (term,)), ONE))
    if "symmetric" in words:
        facts.append(Rel("=", linear.transpose(parser, term), term))
    return joined(*facts)


def _all_of(subject: Subject) -> Term:
    if subject.variable is not None:
        raise Unreadable(r"a list with dots cannot be used here: name it, as in \mathcal{F}_k")
    return subject.term


def _mark_random(parser: Parser, terms: list[Term]) -> None:
    for term in terms:
        if isinstance(term, Sym) and not parser.table.has(parser.table.shape_of(term), "constant"):
            declare(parser, replace(term, args=(ALL,) * len(term.args)), "random")


def _linked(parser: Parser, listed: list[Subject], others: list[Term], *, independent: bool, plural: bool) -> Formula:
    _mark_random(parser, [*(subject.term for subject in listed), *others])
    if not independent:
        return of_each(parser, listed, lambda term: Determined(term, tuple(others)))
    shared = frozenset().union(*(other.free for other in others))

    def apart(term: Term) -> Formula:
        own = [index for index in _indices(parser, term) if index not in shared] if plural else []
        together = substitute(term, dict.fromkeys(own, ALL))
        return all_of(Independent((together, other)) for other in others)

    if parser.table.draft:
        parser.table.mentions += [subject.term for subject in listed]
    return of_each(parser, listed, apart)


def _indices(parser: Parser, term: Term) -> list[Sym]:
    if parser.table.draft or not isinstance(term, Sym):
        return []
    written = term.args[term.hidden :]
    return [index for index in closure.free_indices(parser.table, term) if index in written]


def independent(parser: Parser, listed: list[Subject], identical: bool, at: Item) -> Formula:
    terms = [subject.term for subject in listed]
    _mark_random(parser, terms)
    families: list[Formula] = [
        IndependentFamily(identical, index, *limits, term) for term, index, limits in listed if index and limits
    ]
    if len(listed) > 1:
        if families and identical:
            raise Unreadable("a list with dots must be declared i.i.d. on its own", at.start)
        wholes = tuple(substitute(term, {index: ALL}) if index else term for term, index, _ in listed)
        return joined(*families, _distinct(terms, Independent(wholes, identical)))
    if families or parser.table.draft:
        return joined(*families, Independent((terms[0],)) if not families else TRUE)
    term = terms[0]
    if linear.is_vector(parser, term):
        ranges = linear.axes(parser, term)
        indices = linear.fresh_indices(parser, len(ranges), term)
        term = linear.entry(term, indices)
    else:
        indices = _indices(parser, term)
        ranges = [closure.index_range(parser.table, index, term) for index in indices]
    if not indices:
        raise Unreadable("one variable alone cannot be independent: list several, or give it an index", at.start)
    # Entries are independent when the rows are, and the entries within each row.
    for place, index in enumerate(indices):
        formula: Formula = IndependentFamily(
            identical, index, *ranges[place], substitute(term, dict.fromkeys(indices[place + 1 :], ALL))
        )
        for outer in reversed(range(place)):
            formula = Forall(indices[outer], *ranges[outer], formula)
        families.append(formula)
    return all_of(families)


def _distinct(terms: list[Term], formula: Formula) -> Formula:
    """ "X_i, X_j are independent" does not speak of i = j."""
    first, second = terms[:2]
    if len(terms) == 2 and isinstance(first, Sym) and isinstance(second, Sym) and first.name == second.name:
        pairs = [(one, other) for one, other in zip(first.args, second.args, strict=False) if one is not other]
        if pairs and all(isinstance(arg, Sym) for pair in pairs for arg in pair):
            return Implies(Not(all_of(Rel("=", *pair) for pair in pairs)), formula)
    return formula
