"""Tokens to a tree: brackets are matched, commands take their arguments, and scripts join their bases."""

import re
from dataclasses import replace
from functools import lru_cache

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.syntax.bars import pair_bars
from proofcheck.reading.formula.syntax.items import OPERANDS, Item, Items, has, lone, sequences, spell, split_at
from proofcheck.reading.formula.syntax.limits import MAX_CHARACTERS, MAX_NESTING, too_deep
from proofcheck.reading.formula.syntax.marked_signs import annotated, negated, set_apart, with_modulus
from proofcheck.reading.formula.syntax.reach import with_brackets
from proofcheck.reading.formula.syntax.tokens import tokenize
from proofcheck.reading.formula.syntax.vocabulary import BINDING, CLOSERS, INTEGRALS

_UNSCRIPTABLE = (
    "sign",
    "joiner",
    "comma",
    "semicolon",
    "colon",
    "stop",
    "gap",
    "cell",
    "row",
    "dots",
    "mid",
    "text",
    "remark",
    "not",
    "infix",
)
_LAYOUT_ONLY = frozenset({"aligned", "align", "split", "gathered", "gather", "multline", "equation", "subarray"})
_FENCED = {"vmatrix": "|", "Vmatrix": r"\|"}
_STARS = ("*", r"\ast", r"\star")


@lru_cache(maxsize=2048)
def parse(text: str, plain: bool = False) -> Items:
    """The tree of a string of maths. Faults are `error` items in it. Callers share the result, and never change it."""
    try:
        if len(text) > MAX_CHARACTERS:
            raise Unreadable(f"the formula has more than {MAX_CHARACTERS} characters, the limit")
        return with_brackets(_Grouper(tokenize(text, plain)).top())
    except Unreadable as error:
        return [Item("error", error.reason, error.offset, len(text))]


def _error(reason: str, at: Item) -> Item:
    return Item("error", reason, at.start, at.end)


class _Grouper:
    def __init__(self, tokens: list[Item]) -> None:
        self.ahead = tokens[::-1]
        self.depth = 0
        self.expected: list[str] = []

    def top(self) -> list[Item]:
        return _finish(self.sequence(), bracketed=False)

    def next_is(self, kind: str, text: str | None = None) -> bool:
        return bool(self.ahead) and self.ahead[-1].kind == kind and text in (None, self.ahead[-1].text)

    def sequence(self) -> list[Item]:
        """Items up to a token that closes something open."""
        items: list[Item] = []
        while self.ahead:
            token = self.ahead[-1]
            if token.kind in ("close", "end") and self.closes(token):
                break
            self.ahead.pop()
            if token.kind == "script":
                self.attach(items, token)
            elif token.text == "{" and items and self.holds_only_scripts(items[-1]):
                continue
            elif token.kind in ("open", "begin", "command", "accent", "close", "end"):
                word = items[-1] if items and items[-1].kind == "word" else None
                built = self.construct(token, is_argument=word is not None)
                items += self.without_idle_braces(word, built) if word else built
            elif token.text in ("max", "min") and token.kind == "word" and items and items[-1].text == "arg":
                items[-1] = replace(items[-1], text=f"arg{token.text}", end=token.end)
            elif token.text == "*" and items and items[-1].kind == "letter" and self.is_star(items[-1], token):
                items[-1] = replace(items[-1], text=items[-1].text + "^*", end=token.end)
            elif not (token.text == r"\perp" and items and items[-1].text == token.text):
                items.append(token)
        return items

    def holds_only_scripts(self, base: Item) -> bool:
        """Whether braces were just opened as in `x{^2}` or `\\mathbb{E}{}_b`. If so, their closer is dropped."""
        if (
            base.kind == "word"
            and self.next_is("close", "}")
            and [each.kind for each in self.ahead[-2:-1]] == ["script"]
        ):
            return bool(self.ahead.pop())
        depth = 1
        for place in reversed(range(len(self.ahead) if base.kind == "letter" and self.next_is("script") else 0)):
            depth += (self.ahead[place].text == "{") - (self.ahead[place].text == "}")
            if depth == 0:
                return bool(self.ahead.pop(place))
        return False

    def without_idle_braces(self, word: Item, built: list[Item]) -> list[Item]:
        """A macro leaves braces around one symbol, as in `\\sum_i {\\bf x}_i`. They do not end an argument."""
        group = lone(built, "group")
        if group is None or group.text != "{" or len(group.inside) != 1:
            return built
        (inner,) = group.inside
        continued = self.next_is("script", "_") or (self.next_is("open", "(") and word.text == "E")
        idle = inner.kind == "word" or continued or word.text in (*BINDING, *INTEGRALS, "nabla")
        if not idle or (inner.scripted and self.next_is("script")):
            return built
        return [replace(inner, start=group.start, end=group.end, spaced=group.spaced)]

    def is_star(self, letter: Item, star: Item) -> bool:
        """As in `i*` and `Q* - Q`, where no factor follows."""
        follows = self.ahead[-1].kind if self.ahead else "close"
        unfollowed = follows in ("close", "relation", "comma") or (
            follows == "sign" and self.ahead[-1].start > star.end
        )
        return letter.end == star.start and not letter.scripted and unfollowed

    def closes(self, token: Item) -> bool:
        if token.kind == "end":
            return "end" in self.expected
        interval = token.text in (")", "]") and self.expected[-1:] in ([")"], ["]"])
        return interval or token.text in self.expected

    def construct(self, token: Item, *, is_argument: bool = False) -> list[Item]:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise too_deep(token.start)
        match token.kind:
            case "open":
                built = self.bracket(token, is_argument)
            case "begin":
                built = self.environment(token)
            case "accent":
                built = self.accent(token)
            case "command":
                built = self.command(token)
            case "close" if token.text == "|":
                built = [replace(token, kind="foreign" if self.next_is("script") else "bar")]
            case "close" | "end":
                built = [_error(f"this {token.text} closes nothing", token)]
            case _:
                built = [token]
        self.depth -= 1
        return built

    def enclosed(self, closer: str) -> list[Item]:
        self.expected.append(closer)
        inside = self.sequence()
        self.expected.pop()
        return inside

    def bracket(self, opener: Item, is_argument: bool) -> list[Item]:
        if opener.text == r"\{" and self.next_is("begin"):
            table = self.construct(self.ahead.pop())
            if lone(table, "table") and not self.next_is("close", r"\}"):
                return [replace(table[0], kind="cases", text="cases", start=opener.start)]
            self.ahead += reversed(table)
        wanted = CLOSERS[opener.text]
        inside = self.enclosed(wanted)
        interval = wanted in (")", "]") and has(inside, "comma")
        if not (
            self.next_is("close", wanted) or (interval and (self.next_is("close", ")") or self.next_is("close", "]")))
        ):
            return [_error(f"this {opener.text} is never closed: add {wanted}", opener), *inside]
        closer = self.ahead.pop()
        # Braces print nothing, and group only for a script, a function or `\choose`.
        if opener.text == "{" and not inside and self.next_is("script") and self.ahead[-1].text != "'":
            return [Item("foreign", "{}", opener.start, closer.end)]
        grouped = self.next_is("script") and (len(inside) > 1 or any(item.scripted for item in inside))
        if opener.text == "{" and not (grouped or has(inside, "infix") or (is_argument and inside)):
            if inside:
                inside[0] = replace(inside[0], start=opener.start, spaced=opener.spaced)
                inside[-1] = replace(inside[-1], end=closer.end)
            return inside
        inside = _finish(inside, bracketed=True)
        inner = lone(inside, "group")
        doubled = inner and opener.text == inner.text == "|" and not inner.scripted
        if inner and doubled and (inner.start == opener.end or self.next_is("script", "_")):
            return [replace(inner, text=r"\|", start=opener.start, end=closer.end, spaced=opener.spaced, closer="")]
        if lone(inside, "table") and not inside[0].scripted and opener.text in ("(", "["):
            return [replace(inside[0], start=opener.start, end=closer.end)]
        return [Item("group", opener.text, opener.start, closer.end, opener.spaced, (inside,), closer=closer.text)]

    def environment(self, begin: Item) -> list[Item]:
        inside = self.enclosed("end")
        if not self.next_is("end", begin.text):
            return [_error(f"the environment {begin.text[:30]} is never ended", begin), *inside]
        end = self.ahead.pop().end
        if begin.text in _LAYOUT_ONLY:
            return inside
        if not begin.text.endswith(("cases", "matrix", "array")):
            return [_error(f"the environment {begin.text[:30]} is not known inside a formula", begin)]
        cells: list[Item] = []
        for row in split_at(inside, "row"):
            for cell in split_at(row, "cell") if row else ():
                cells += [*_finish(cell, bracketed=False), Item("cell", "&", end, end)]
            cells[-1:] = [Item("row", "\\\\", end, end)] if cells else []
        kind, text = ("cases", "cases") if begin.text.endswith("cases") else ("table", "pmatrix")
        text = begin.text if begin.text == "Bmatrix" else text
        table = Item(kind, text, begin.start, end, begin.spaced, (cells[:-1],))
        fence = _FENCED.get(begin.text)
        return [Item("group", fence, begin.start, end, parts=([table],)) if fence else table]

    def argument(self, of: Item, *, whole_number: bool = False, rounded: bool = False) -> tuple[list[Item], int]:
        """A command's argument, and where it ends. `rounded` admits typed maths such as `x^(k+1)`."""
        token = self.ahead.pop() if self.ahead else None
        if token is None or token.kind in ("close", "end", "script", "row", "cell"):
            self.ahead += [token] if token else []
            return [_error(f"{_name(of)} lacks its argument", of)], of.end
        if token.kind == "number" and len(token.text) > 1 and token.text[:2].isdigit() and not whole_number:
            self.ahead.append(replace(token, text=token.text[1:], start=token.start + 1))
            token = replace(token, text=token.text[0], end=token.start + 1)
        if token.kind == "open" and token.text != "{" and not rounded:
            self.ahead.append(token)
            return [_error(f"{_name(of)} takes its argument in braces, as in {_name(of)}{{...}}", token)], of.end
        if token.kind == "open" and token.text in ("{", "("):
            group = self.construct(token, is_argument=True)
            return (list(group[0].inside), group[0].end) if lone(group, "group") else (group, token.end)
        if token.is_sign("-") and whole_number and (self.next_is("number") or self.next_is("letter")):
            return [token, self.ahead[-1]], self.ahead.pop().end
        built = self.construct(token)
        return built, built[-1].end if built else token.end

    def attach(self, items: list[Item], mark: Item) -> None:
        if mark.text == "'":
            script, end = [replace(mark, kind="foreign")], mark.end
        elif self.ahead and self.ahead[-1].text == "'":
            script, end = [replace(self.ahead[-1], kind="foreign")], self.ahead.pop().end
        else:
            script, end = self.argument(mark, whole_number=True, rounded=True)
        if mark.text == "^" and items and (halves := _before_a_transposition(script)):
            self.put(items, mark, halves[0], end)
            items[-1], script = Item("group", "{", items[-1].start, end, items[-1].spaced, ([items[-1]],)), halves[1]
        self.put(items, mark, script, end)

    def put(self, items: list[Item], mark: Item, script: list[Item], end: int) -> None:
        if script and all(item.text in _STARS for item in script):
            script = [replace(item, kind="sign", text="*") for item in script]
        if not items or (mark.text == items[-1].text == "'"):
            items.append(script[0] if mark.text == "'" else _error(f"this {mark.text} has nothing before it", mark))
            return
        if items[-1].kind in _UNSCRIPTABLE and items[-1].text != "!":
            items.append(Item("foreign", "{}", mark.start, mark.end))
        base = set_apart(items[-1]) if items[-1].kind == "relation" else items[-1]
        if mark.text == "_" and r"\mathbf" in base.text:
            script = [_as_a_plain_index(item) for item in script]
        decoration = _decoration(script) if mark.text != "_" and base.kind == "letter" else None
        if decoration:
            name = f"{{{base.text}}}" if "^" in base.text else base.text
            items[-1] = replace(base, text=name + decoration, end=end)
        elif not script:
            return
        elif (base.sub if mark.text == "_" else base.sup) is not None:
            if mark.text != "_" and (mark.text == "'" or spell(base.sup or ()) in (r"\top", "'")):
                items[-1] = Item("group", "{", base.start, end, base.spaced, ([base],), sup=script)
            else:
                items.append(_error(f"a second {mark.text} on one base: add braces to show what it applies to", mark))
        else:
            items[-1] = replace(base, sub=script, end=end) if mark.text == "_" else replace(base, sup=script, end=end)

    def accent(self, token: Item) -> list[Item]:
        inside, end = self.argument(token)
        letter = lone(inside, "letter")
        if letter and letter.sup is None:
            text = _bold(letter.text) if token.text == "mathbf" else rf"\{token.text}{{{letter.text}}}"
            return [replace(letter, text=text, start=token.start, end=end, spaced=token.spaced)]
        if token.text != "mathbf" or not inside:
            return [Item("accented", token.text, token.start, end, token.spaced, (inside,))]
        if not has(inside, "letter"):
            return [Item("group", "{", token.start, end, token.spaced, (inside,))]
        # A font is no bracket: `\mathbf{uv}^\top` prints as `\mathbf{u} \mathbf{v}^\top` does.
        bold = _in_bold(inside)
        bold[0] = replace(bold[0], start=token.start, spaced=token.spaced)
        bold[-1] = replace(bold[-1], end=end)
        return bold

    def rows_to_commas(self) -> None:
        """In the argument that comes next."""
        depth = 0
        for token in reversed(self.ahead):
            depth += (token.text == "{") - (token.text == "}")
            if depth <= 0:
                return
            if token.kind == "row":
                token.kind, token.text = "comma", ","

    def command(self, token: Item) -> list[Item]:
        def built(kind: str, end: int, *parts: Items) -> list[Item]:
            return [Item(kind, token.text, token.start, end, token.spaced, parts)]

        if token.text == "sqrt" and self.next_is("open", "["):
            degree = self.construct(self.ahead.pop())
            radicand, end = self.argument(token)
            return built("root", end, radicand, degree)
        if token.text == "substack":
            self.rows_to_commas()
        first, end = self.argument(token, whole_number=token.text == "surd", rounded=token.text == "surd")
        match token.text:
            case "frac" | "binom":
                second, end = self.argument(token)
                return built(token.text, end, first, second)
            case "sqrt" | "surd":
                return built("root", end, first)
            case "|" | r"\|":
                return built("group", end, first)
            case "circled":
                return [Item("letter", rf"\textcircled{{{spell(first)}}}", token.start, end)]
            case "substack":
                return first
            case "not" | "cancel" if sign := lone(first, "relation"):
                return [replace(negated(sign), start=token.start, end=end)]
            case "cancel" if self.next_is("script") or has(first, "relation", "joiner"):
                return [_error("it is not clear what is left after this is struck out: write the result", token)]
            case "cancel":
                return _as_one(first, token, end)
            case "underbrace" | "overbrace":
                return self.braced(first, token, end)
            case "overset" | "underset":
                labels_a_brace = any(ahead.text in ("underbrace", "overbrace") for ahead in self.ahead[-2:])
                base, end = self.argument(token)
                return base if labels_a_brace and not has(base, "dots") else _stacked(base, first, token, end)
        return [_error(rf"\{token.text} needs a relation after it", token)]

    def braced(self, inside: list[Item], brace: Item, end: int) -> list[Item]:
        """The label of a brace is a comment, unless it alone says how many terms the dots stand for."""
        label = None
        if self.next_is("script", "_" if brace.text == "underbrace" else "^"):
            label, end = self.argument(self.ahead.pop())
        before, *after = ({*_letters(piece)} for piece in split_at(inside, "dots"))
        if label and after and after[-1] <= before:
            return [Item("accented", f"underset{{{spell(label)}}}", brace.start, end, parts=([*inside], label))]
        if self.next_is("script"):
            return [Item("group", "{", brace.start, end, True, (inside,))]
        return _as_one(inside, brace, end)


def _as_a_plain_index(item: Item) -> Item:
    """Under a bold letter, an index is often bold only because the font was not switched back."""
    if item.kind == "word" and item.text == "indicator":
        return replace(item, kind="number", text="1")
    index = re.fullmatch(r"\\mathbf\{([i-nt])\}", item.text)
    return replace(item, text=index[1]) if index else item


def _bold(name: str) -> str:
    return name if r"\mathbf" in name else rf"\mathbf{{{name}}}"


def _in_bold(items: Items) -> list[Item]:
    return [
        replace(item, text=_bold(item.text))
        if item.kind == "letter"
        else replace(item, parts=tuple(map(_in_bold, item.parts)))
        for item in items
    ]


def _before_a_transposition(script: list[Item]) -> tuple[list[Item], list[Item]] | None:
    """The two superscripts in `x^{(i)T}`, `x^{*\\top}` and `A^{-\\top}`."""
    if len(script) != 2 or script[1].text not in ("T", r"\top") or script[1].scripted:
        return None
    first, sign = script
    if first.is_sign("-") and sign.text != "T":
        return [first, Item("number", "1", first.start, first.end)], [sign]
    counted = first.is_group("(", "[") and len(first.inside) == 1
    return ([first], [sign]) if counted or first.text in _STARS else None


def _name(command: Item) -> str:
    return command.text if command.kind == "script" else f"\\{command.text}"


def _letters(items: Items) -> list[str]:
    return [item.text for sequence in sequences(items) for item in sequence if item.kind == "letter"]


def _as_one(items: list[Item], command: Item, end: int) -> list[Item]:
    is_sum = any(item.is_sign("+", "-") for item in items[1:]) and not items[0].is_sign("+", "-")
    return [Item("group", "{", command.start, end, True, (items,))] if is_sum else items


def _stacked(base: list[Item], note: list[Item], command: Item, end: int) -> list[Item]:
    """What `\\overset` or `\\underset` makes of its base."""
    if not note or lone(base, "joiner"):
        return base
    stack, below = f"{command.text}{{{spell(note)}}}", command.text == "underset"
    item = replace(base[0], start=command.start, end=end) if len(base) == 1 else None
    if item and item.kind == "relation":
        return [annotated(item, note, below=below)]
    if item and item.kind == "word" and (item.sub if below else item.sup) is None:
        return [replace(item, sub=note) if below else replace(item, sup=note)]
    if item and item.kind in ("letter", "sign", "foreign"):
        return [replace(item, kind=item.kind.replace("sign", "foreign"), text=rf"\{stack}{{{item.text}}}")]
    return [Item("accented", stack, command.start, end, parts=(base, note))]


def _decoration(script: Items) -> str | None:
    """A superscript that is part of a name, as in `Q^*`, `x'` and `a^{\\text{new}}`."""
    texts = [spell([item]) for item in script]
    if texts and set(texts) == {"'"}:
        return "".join(texts)
    if texts == ["*"]:
        return "^*"
    upright = (
        len(script) == 1 and not script[0].scripted and (script[0].kind in ("text", "word") or _upright(script[0]))
    )
    return f"^{{{spell(script)}}}" if upright or texts in ([r"\dagger"], ["*", "*"], [r"\circ"]) else None


def _upright(item: Item) -> bool:
    return item.kind == "letter" and item.text.startswith(r"\mathrm{")


def _finish(items: list[Item], *, bracketed: bool) -> list[Item]:
    """Drop layout, and resolve what needs a whole sequence: `\\choose`, `\\over` and bars."""
    kinds = {item.kind for item in items}
    if not kinds.isdisjoint(("cell", "row", "gap")):
        items = _without_layout(items, bracketed)
    if "relation" in kinds:
        items = with_modulus(items)
    if "infix" in kinds:
        infix = next(item for item in items if item.kind == "infix")
        halves = split_at(items, "infix")
        if len(halves) != 2:
            return [_error(r"two \over or \choose in one group: add braces", infix)]
        parts = tuple(_finish(half, bracketed=False) for half in halves)
        return [Item(infix.text, infix.text, items[0].start, items[-1].end, parts=parts)]
    if bracketed and not kinds.isdisjoint(("bar", "mid")):
        return _with_double_bars(_paired(items, bracketed=True))
    if "bar" not in kinds:
        return items
    paired: list[Item] = []
    side: list[Item] = []
    for item in items:
        if item.kind in ("relation", "joiner"):
            paired += [*_paired(side, bracketed=item.text == "~"), item]
            side = []
        else:
            side.append(item)
    return paired + _paired(side, bracketed=False)


def _with_double_bars(items: list[Item]) -> list[Item]:
    """`D(P || Q)` is `D(P \\| Q)`."""
    joined: list[Item] = []
    for item in items:
        if item.kind == "mid" and joined and joined[-1].kind == "mid" and item.text == joined[-1].text == r"\mid":
            joined[-1] = replace(joined[-1], text=r"\|", end=item.end)
        else:
            joined.append(item)
    return joined


def _paired(items: list[Item], *, bracketed: bool) -> list[Item]:
    try:
        return pair_bars(items, bracketed=bracketed) if has(items, "bar") else items
    except Unreadable as error:
        return [Item("error", error.reason, error.offset, items[-1].end)]


def _breaks_before_statements(items: Items) -> set[Item]:
    """The row and column breaks that are followed by a relation with its own left side, as in `x = 1 \\\\ y = 2`."""
    breaks: set[Item] = set()
    related = opens = False
    for item in reversed(items):
        if item.kind in ("row", "cell") and related and opens:
            breaks.add(item)
        if item.kind == "row":
            related = False
        elif item.kind not in ("cell", "gap"):
            related, opens = related or item.kind == "relation", item.kind not in ("relation", "sign", "joiner")
    return breaks


def _without_layout(items: list[Item], bracketed: bool) -> list[Item]:
    """Outside brackets, a gap or `&&` may part two statements, and so is kept.

    So is a new row or column that has a relation of its own. Any other only continues.
    """
    kept: list[Item] = []
    last = None
    breaks = set() if bracketed else _breaks_before_statements(items)
    related = False
    for item in items:
        related = related or item.kind == "relation"
        if item in breaks and related and kept[-1].kind in (*OPERANDS, "bar"):
            kept.append(replace(item, kind="gap", text=r"\quad"))
        elif item.kind == "gap" or (item.kind == "cell" and last == "cell"):
            if not bracketed and kept and kept[-1].kind != "gap" and last != "row":
                kept.append(replace(item, kind="gap", text=r"\quad"))
        elif item.kind not in ("cell", "row"):
            broken = last in ("row", "gap") and item.kind in OPERANDS
            kept.append(replace(item, spaced=True) if broken else item)
        last = "row" if last == "row" and item.kind in ("cell", "gap") else item.kind
    return kept
