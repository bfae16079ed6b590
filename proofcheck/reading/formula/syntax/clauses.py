"""A string of maths cut into clauses: the statements, quantifiers and conditions that stand side by side in it."""

import re
from dataclasses import dataclass, field, replace
from itertools import islice

from proofcheck.reading.formula.syntax.items import OPERANDS, Item, Items, has, lone, sequences, spell, split_at
from proofcheck.reading.formula.syntax.limits import MAX_SEPARATORS

_PHRASES = {
    "forall": r"(?:holds )?for (?:all|any|every|each)",
    "exists": r"for (?:some|at least one)(?: constants?)?|there (?:exists?|is|are)",
    "iff": r"iff|if and only if|(?:or )?equivalently",
    "implies": r"implies(?: that)?|(?:and )?(?:so|hence|thus|therefore|then)(?: that)?",
    "and": r"and|but",
    "or": r"or",
    "where": r"where|with|for|such that|s\.t\.?|subject to",
    "if": r"if|when|whenever|provided(?: that)?|given",
    "since": r"since|because|as",
}
_CONNECTIVE = re.compile(
    r"[,;. ]*(?:" + "|".join(f"(?P<{joiner}>{words})" for joiner, words in _PHRASES.items()) + r")[,:. ]*", re.I
)
_PREDICATE = re.compile(r"(?:is|are|be)\b|(?:mutually )?independent\b|i\.?i\.?d\b|(?:an? )?integers?$|even$|odd$", re.I)
SURELY = re.compile(r"a\.s\.?|almost surely\.?|w\.p\. ?1\.?", re.I)
_CITATION = re.compile(r"[(\[]?(?:by|using|from|see|eq)\b.*|\( \w+ \)")
_NAME = re.compile(r"[(\[][-\w' ]*[A-Z][-\w' ]*[)\]]|[A-Z][-\w' ]{3,}")
_CONDITION = re.compile(
    r"\b(?:if|for|when|where|assum\w*|unless|provided|given|not|false|mod(?:ulo)?|base|matrices|operators)\b", re.I
)
_PUNCTUATION = frozenset({"comma", "stop", "gap", "semicolon", "colon"})
_OPERATIONS = {"and": r"\wedge", "or": r"\vee"}
_MAPS = (r"\to", r"\mapsto")
_HYPOTHESES = ("H", r"\mathrm{H}", r"\mathcal{H}")


@dataclass(slots=True)
class Clause:
    joiner: str | None
    joiner_at: int
    items: list[Item] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.items[0].start

    @property
    def end(self) -> int:
        return self.items[-1].end


def clauses(items: Items) -> list[Clause]:
    """Each clause has items. In them, a `predicate` item holds words such as "are independent"."""
    found: list[Clause] = []
    remarks: list[str] = []
    for segment in _segments(items):
        joiner, at = segment.joiner, segment.joiner_at
        pieces = _pieces(_with_ratios(_trimmed(segment.items), joiner), quantified=joiner in ("forall", "exists"))
        for piece, separator in pieces:
            if separator is not None:
                joiner, at = joiner if joiner in ("where", "if", "forall", "exists") else "and", separator.start
                if separator.kind == "colon" and joiner in ("forall", "exists"):
                    joiner = "and"
            aside = lone(piece, "group")
            if separator and separator.kind == "gap" and aside and aside.text == "(" and not aside.scripted:
                inner = clauses(aside.inside)
                found += [replace(clause, joiner=clause.joiner or "if", joiner_at=at) for clause in inner]
            elif joiner == "and" and found and _shares_predicate(found[-1].items, piece):
                found[-1].items += [Item("comma", ",", at, at), *piece]
            elif not (len(piece) == 1 and piece[0].kind == "dots"):
                found.append(Clause(joiner, at, piece))
        (found[-1].remarks if found else remarks).extend(segment.remarks)
    for clause in found:
        clause.remarks += [item.note for item in clause.items if item.note]
    if found:
        found[0].remarks[:0] = remarks
    return found


def is_citation(remark: str) -> bool:
    """Whether a remark only names a reason, as "(by Jensen)" does, and so sets no condition."""
    return bool(_CITATION.fullmatch(remark)) and not _CONDITION.search(remark)


def may_be_citation(remark: str) -> bool:
    """As "(Jensen)" may, though "(Approximately)" looks the same."""
    return is_citation(remark) or (bool(_NAME.fullmatch(remark)) and not _CONDITION.search(remark))


def _shares_predicate(last: Items, piece: Items) -> bool:
    """As in "X and Y are independent", "a and b in R" and "Z is determined by X and Y"."""
    if has(last, "predicate"):
        return last[-1].kind != "predicate" and not _states(piece)
    return not _states(last) and (has(piece, "predicate") or any(item.text == "in" for item in piece))


def _segments(items: Items) -> list[Clause]:
    """Cut at connectives, and set remarks aside."""
    segments = [Clause(None, 0)]
    place = 0
    merged = _with_operations(_merged_text(items))
    while place < len(merged):
        item, current = merged[place], segments[-1]
        place += 1
        connective = _CONNECTIVE.fullmatch(item.text) if item.kind == "text" else None
        if item.kind in ("joiner", "semicolon") or connective:
            joiner = connective.lastgroup if connective else item.text if item.kind == "joiner" else "and"
            if _trimmed(current.items) or current.remarks:
                segments.append(Clause(joiner, item.start))
            elif joiner != "and" or current.joiner is None:
                current.joiner, current.joiner_at = joiner, item.start
        elif item.kind == "text" and SURELY.fullmatch(item.text):
            continue
        elif item.kind == "text" and (_PREDICATE.match(item.text) or has(current.items, "predicate")):
            current.items.append(replace(item, kind="predicate"))
        elif _starts_remark(item, current.items, merged[place:]):
            end = _remark_end(merged, place - 1)
            current.remarks.append(" ".join(_words(part) for part in merged[place - 1 : end]))
            place = end
            following = next((later for later in islice(merged, end, None) if later.kind not in _PUNCTUATION), None)
            if following and following.kind in OPERANDS and _states(current.items) and _states(merged[end:]):
                segments.append(Clause("and", following.start))
        else:
            current.items.append(item)
    return segments


def _merged_text(items: Items) -> list[Item]:
    merged: list[Item] = []
    for item in items:
        if item.kind == "text" and merged and merged[-1].kind == "text":
            merged[-1] = replace(merged[-1], text=f"{merged[-1].text} {item.text}", end=item.end)
        else:
            merged.append(item)
    return merged


def _with_operations(items: list[Item]) -> list[Item]:
    """`\\wedge` and `\\vee` join statements. Beside a term they are an operation, such as a minimum."""
    joiners = [item for item in items if item.kind == "joiner"]
    if not any(joiner.text in _OPERATIONS for joiner in joiners):
        return items
    terms = [bool(run) and not _may_state(run) for run in map(_trimmed, split_at(items, "joiner"))]
    changed: dict[Item, Item] = {}
    for place, joiner in enumerate(joiners):
        if joiner.text in _OPERATIONS and (terms[place] or terms[place + 1]):
            changed[joiner] = as_an_operation(joiner)
    operations = {joiner.text for joiner in changed}
    reason = "this sign may join two statements or two terms: add brackets"
    for joiner in joiners:
        if joiner.text in operations:
            changed.setdefault(joiner, replace(joiner, kind="error", text=reason))
    return [changed.get(item, item) for item in items]


def as_an_operation(joiner: Item) -> Item:
    return replace(joiner, kind="foreign", text=_OPERATIONS[joiner.text])


def _may_state(items: Items) -> bool:
    nested = sequences(items) if lone(items, "group") else [items]
    return any(has(sequence, "relation", "text", "not") for sequence in nested)


def _with_ratios(items: list[Item], joiner: str | None) -> list[Item]:
    """A colon is an operation, as in a ratio or in `f : X \\to Y`, unless it plainly introduces a statement."""
    if not has(items, "colon") or sum(item.kind == "colon" for item in items) > MAX_SEPARATORS:
        return items
    read, start = list(items), 0
    for place, item in enumerate(items):
        if item.kind != "colon":
            continue
        before, after = _trimmed(items[start:place]), items[place + 1 :]
        quantifies = start == 0 and (joiner in ("forall", "exists") or (joiner in ("where", "if") and _states(before)))
        if not before or ((_may_state(after) or _states(after)) and (quantifies or _introduces(before, item, after))):
            start = place + 1
        else:
            read[place] = replace(item, kind="foreign")
    return read


def _introduces(before: Items, colon: Item, after: Items) -> bool:
    """Punctuation has space after it and none before. What it follows is a statement, or the name of one."""
    sign = next((item.text for item in after if item.kind == "relation"), None)
    spaced = (after[0].spaced or after[0].kind == "gap") and not colon.spaced
    typed = before[-1].end == colon.start and after[0].start > colon.end
    if _states(before):
        return spaced or typed
    named = before[0].kind in ("letter", "group") and all(item.is_group("(") for item in before[1:2]) and not before[2:]
    hypothesis = before[0].text in _HYPOTHESES and before[0].sub is not None
    worded = before[-1].kind == "group" or before[0].text.startswith(r"\mathrm")
    return named and sign not in _MAPS and (spaced or hypothesis or (typed and worded))


def _words(item: Item) -> str:
    return item.text if item.kind in ("text", "remark") else spell([item])


def _starts_remark(item: Item, before: Items, after: Items) -> bool:
    if item.kind == "remark":
        return True
    apart = bool(before) and before[-1].kind in ("gap", "comma", "stop")
    ends = not after or after[0].kind in ("relation", "joiner", *_PUNCTUATION)
    if item.kind == "text":
        complete = has(before, "relation") and (apart or before[-1].kind in OPERANDS)
        return (complete and (apart or ends or item.text.startswith("by"))) or (not before and bool(after) and not ends)
    if not item.is_group("(", "[") or item.scripted or not item.inside or not ends or not before:
        return False
    if before[-1].text in ("P", "E", "indicator") and not item.spaced:
        return False
    worded = item.inside[0].kind in ("text", "remark") and not _CONNECTIVE.fullmatch(item.inside[0].text)
    label = len(item.inside) == 1 and (item.inside[0].kind != "letter" or item.inside[0].text.startswith(r"\mathrm"))
    return worded or (before[-1].kind == "gap" and label)


def _remark_end(items: Items, start: int) -> int:
    """A remark may hold maths: `\\text{(since } x > 0 \\text{)}` runs to its bracket, and `\\text{by } x` to a sign."""
    first = items[start]
    if first.kind == "remark" and first.text.count("(") > first.text.count(")"):
        closing = (place for place in range(start + 1, len(items)) if items[place].kind in ("text", "remark"))
        return next((place + 1 for place in closing if ")" in items[place].text), len(items))
    if first.kind == "text" and start:
        stops = (place for place in range(start + 1, len(items)) if items[place].kind in ("relation", "joiner", "gap"))
        end = next(stops, len(items))
        return end if end == start + 1 or end == len(items) or items[end].kind != "relation" else len(items)
    return start + 1


def _trimmed(items: list[Item]) -> list[Item]:
    first, last = 0, len(items)
    while first < last and items[first].kind in _PUNCTUATION:
        first += 1
    while first < last and items[last - 1].kind in _PUNCTUATION:
        last -= 1
    return items[first:last]


def _states(items: Items) -> bool:
    aside = lone(items, "group")
    return has(items, "relation", "predicate") or (aside is not None and has(aside.inside, "relation"))


def _pieces(items: list[Item], *, quantified: bool) -> list[tuple[list[Item], Item | None]]:
    """Cut at those commas and gaps that part statements, each piece with the mark before it."""
    raw: list[tuple[list[Item], Item | None]] = [([], None)] if items else []
    for item in items:
        if item.kind not in _PUNCTUATION:
            raw[-1][0].append(item)
        elif raw[-1][0]:
            raw.append(([], item))
    if len(raw) > MAX_SEPARATORS:
        reason = f"a list has more than {MAX_SEPARATORS} members, the limit"
        return [([Item("error", reason, items[0].start, items[-1].end)], None)]
    pieces: list[tuple[list[Item], Item | None]] = []
    for number, (piece, mark) in enumerate(raw):
        last = pieces[-1][0] if pieces else None
        if last is None or mark is None:
            pieces.append((piece, mark))
        elif mark.kind == "gap" and _states(last) and _is_in_the_margin(last[-1], piece):
            reason = "this may be a part of the row or a note beside it: close the gap, or write the note in words"
            last += [Item("error", reason, piece[0].start, piece[-1].end)]
        elif _continues(last, piece, mark):
            last += [replace(piece[0], spaced=True), *piece[1:]]
        elif mark.kind == "colon" and len(pieces) == 1 and len(last) == 1 and _states(piece) and not quantified:
            pieces[0] = (piece, None)  # A name for the statement, as in `H_0: \mu = 0`.
        elif mark.kind == "comma" and _parts_digits(last[-1], mark, piece[0]):
            reason = "a comma between digits is not clear: write 1000 or 0.5, or put a space after it in a list"
            last += [Item("error", reason, mark.start, mark.end), *piece]
        elif mark.kind == "comma" and _lists(last, piece, [later for later, _ in raw[number + 1 : number + 30]]):
            last += [mark, *piece]
        elif mark.kind == "stop" and not _ends_a_sentence(last, mark, piece):
            last += [Item("error", r"a full stop inside a formula: write \cdot for a product", mark.start, mark.end)]
        else:
            pieces.append((piece, mark))
    return pieces


def _is_in_the_margin(before: Item, piece: Items) -> bool:
    """As `/ 2`, `- 3` and `(-3)` are, where they say what is done to both sides."""
    aside = lone(piece, "group")
    noted = aside is not None and aside.text == "(" and not aside.scripted and not _may_state(piece)
    short = aside is not None and (len(aside.inside) <= 2 or aside.inside[0].kind in ("sign", "colon"))
    numeric = len(piece) == 2 and piece[0].kind == "sign" and piece[1].kind == "number"
    return before.kind in OPERANDS and (piece[0].is_sign("/") or numeric or (noted and short))


def _ends_a_sentence(before: Items, stop: Item, after: Items) -> bool:
    """Otherwise the full stop may be a product, as in `a.b = b.a`."""
    return _states(before) and _states(after) and after[0].start - stop.end > stop.start - before[-1].end


def _parts_digits(before: Item, comma: Item, after: Item) -> bool:
    """As in `1,000` and `0,5`, but not in the list `0,1`."""
    tight = before.kind == after.kind == "number" and (before.end, comma.end) == (comma.start, after.start)
    return tight and not (before.text.isdigit() and str(int(before.text) + 1) == after.text) and not before.scripted


def _continues(last: Items, piece: Items, mark: Item) -> bool:
    if piece[0].kind in ("relation", "predicate") or last[-1].kind in ("relation", "predicate"):
        return mark.kind == "gap" or piece[0].kind == "relation"
    if mark.kind != "gap":
        return False
    operated = last[-1].kind in ("sign", "word") and last[-1].text != "!"
    return operated or (not _states(piece) and _states(last)) or (piece[0].kind == "sign" and not _states(last))


def _lists(last: Items, piece: Items, later: list[list[Item]]) -> bool:
    """Whether a comma only parts the members of a list, as in `a, b > 0`, `i = 1, \\ldots, n` and `0 < a, b < 1`."""
    if not _states(last):
        return True
    if not _states(piece):
        subject = piece[0].kind == "letter" and last[-1].kind != "dots" and any(_states(other) for other in later)
        return not subject or _between(last, next(other for other in later if _states(other)))
    return _between(last, piece)


def _between(last: Items, piece: Items) -> bool:
    signs = [item.text for item in last if item.kind == "relation"]
    if len(signs) != 1 or signs[0] not in ("<", "<=") or last[-1].kind != "letter" or len(piece) < 3:
        return False
    bounded_below = not has(last[: [item.kind for item in last].index("relation")], "letter")
    listed = last[-2].kind in ("relation", "comma") and piece[0].kind == "letter" and not piece[0].spaced
    return bounded_below and listed and piece[1].text in ("<", "<=") and piece[0].text != last[-1].text
