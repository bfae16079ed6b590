"""LaTeX, Unicode and typed maths to one stream of tokens."""

import re
import unicodedata
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from proofcheck.reading.formula.syntax import vocabulary
from proofcheck.reading.formula.syntax.items import Item
from proofcheck.reading.formula.syntax.marked_signs import negated
from proofcheck.reading.formula.syntax.vocabulary import ACRONYMS, CONSTANT, FONTS, MEANINGS, PROSE, STYLED_WORDS, WORDS
from proofcheck.terms.glyphs import ACCENTS, GREEK, SIGNS, SUBSCRIPTS, SUPERSCRIPTS

MAX_DIGITS = 1000
"""Far more than anyone writes, and below the length at which Python refuses to convert a numeral."""

_TOKEN = re.compile(
    rf"""(?P<blank>[\s\u200b-\u200d\u2060-\u2063\ufeff\ufe0f$]+|%(?<![^\s]%)(?<![0-9]\s%)[^\n]*\n)
      | (?P<number>[0-9]+(?:\{{,\}}[0-9]{{3}})*(?:\.[0-9]+)?|\.[0-9]+)
      | (?P<letters>[A-Za-z]+)
      | (?P<row>\\\\(?:\[[-0-9. ]+[a-z]{{2}}\])?)
      | \\(?P<command>[A-Za-z]+|.)
      | (?P<raised>[{re.escape("".join(SUPERSCRIPTS.values()))}]+)
      | (?P<lowered>[{re.escape("".join(SUBSCRIPTS.values()))}]+)
      | (?P<sign><==?>|==?>|<=|>=|==|:=|=:|->|\*\*|\.\.\.|.)""",
    re.VERBOSE | re.DOTALL,
)
_ARGUMENT = re.compile(r"\*?\s*(?:(?P<brace>\{)|(?P<single>\\[A-Za-z]+|[^\s}]))")
_SWITCHED = re.compile(r"\s*([A-Za-z]+)")
_LETTERED = re.compile(rf"(?:\\(?:math|text)[a-z]*)?[{{ ]*(?:[A-Za-z]+|\\(?:{'|'.join(GREEK)}))[ }}]*")
_APPLIED = re.compile(r"(_(\\mathrm)?\{?\w+\}?)?\s*(\\left)?\(")
_AS_A_FIELD = re.compile(
    r"\s*(?:$|[-+=)]|\\(?:cdot|times)\b|(?:\\left)?\(\s*(?:[a-z0-9]|\\(?:mathbf|vec)\s*\{?[a-z]\}?)\s*(?:[,)]|\\right))"
)
"""What follows a bold E or P that is a vector or a matrix, and no expectation or probability."""
_SEVERAL_VECTORS = re.compile(r"[A-Za-z]-[A-Za-z]|[A-Zu-z][u-z]|XW|WX")
"""In bold these are a difference or a product, where `\\mathbf{KL}` and `\\mathbf{dom}` are names."""
_BRACES = re.compile(r"\\.|[{}]", re.DOTALL)
_LAYOUT = re.compile(r"\\(?:[,;:! ]|small\b|footnotesize\b|q?quad\b)|~")
_EXPONENT = re.compile(r"[eE]([-+]?[0-9]+)")
_SIZED = re.compile(r"\s*(\\[A-Za-z]+|\\.|.)", re.DOTALL)
_UNIT = re.compile(
    r"(?!(?:odd|even|integers?|QED|qed|OK|ok|as|but|holds|follows|works|always)$)[^\W\d_]+(?:/[A-Za-z]+)?"
)

_LONGEST_NAME = 200
_LONGEST_UNIT = 3
_CONSTANT = ("const", "constant", "constants", "cst", "cste", "cte", "konst")
_UNICODE = {
    **{glyph: f"\\{name}" for name, glyph in (GREEK | SIGNS).items()},
    **dict.fromkeys("−–‐‑", "-"), **dict.fromkeys("⋅∙", r"\cdot"), **dict.fromkeys("′’", "'"),
    **dict.fromkeys("✓✔∎", r"\qed"), "∗": "*", "⁄": "/", "∕": "/", "⩽": r"\le", "⩾": r"\ge", "≦": r"\le",
    "≧": r"\ge", "⟹": r"\implies", "⟸": r"\impliedby", "⟺": r"\iff", "↔": r"\iff", "⟶": r"\to", "∥": r"\|",
    "∣": "|", "∆": r"\Delta", "µ": r"\mu", "〈": r"\langle", "〉": r"\rangle", "⫫": r"\perp",
    "ℜ": r"\Re", "ℑ": r"\Im",
}  # fmt: skip
_UNICODE_FONTS = {
    "DOUBLE-STRUCK ITALIC": "mathrm", "DOUBLE-STRUCK": "mathbb", "FRAKTUR": "mathfrak", "BLACK-LETTER": "mathfrak",
    "SCRIPT": "mathcal", "SANS-SERIF": "mathsf", "MONOSPACE": "mathtt", "BOLD": "mathbf",
}  # fmt: skip
_MODULO = ("mod", "modulo")
_CLASSES = {"mathrel": "relation", "mathbin": "foreign"}
_AFTER_THE_END = ("stop", "comma", "gap", "row", "cell", "end")
_COMBINING = {mark: name for name, mark in ACCENTS.items()} | {"\u0305": "bar"}
_BARE_WORDS = {
    **{name: ("letter", f"\\{name}") for name in GREEK if name != "ell"},
    **{spelling: ("word", word) for spelling, word in WORDS.items()},
    **{name: ("letter", rf"\mathrm{{{name}}}") for name in ACRONYMS},
    **dict.fromkeys(("infty", "infinity"), ("infinity", r"\infty")),
    "eps": ("letter", r"\epsilon"),
    "sqrt": ("command", "surd"),
    "forall": ("joiner", "forall"),
    "in": ("relation", "in"),
}
_BARE_WORD = re.compile("|".join(sorted((word for word in _BARE_WORDS if len(word) > 2), key=len, reverse=True)))


def tokenize(text: str, plain: bool) -> list[Item]:
    """Every character ends in a token or is layout. What is not understood becomes an `error` token."""
    lexer = _Lexer(text, plain)
    lexer.scan(0, len(text))
    return _with_units(_without_tombstone(_with_unsided_bars(lexer.tokens)))


def _with_unsided_bars(tokens: list[Item]) -> list[Item]:
    """\\lvert and \\rvert print alike. Where they do not pair up, their author has used them as plain bars."""
    for bar in ("|", r"\|"):
        sided = [token for token in tokens if token.text == bar and token.kind in ("open", "close")]
        if 2 * sum(token.kind == "open" for token in sided) > len(sided):
            for token in sided:
                token.kind = "bar"
    return tokens


def _without_tombstone(tokens: list[Item]) -> list[Item]:
    """A square ends a proof only at the very end. Anywhere else it is an operator or a blank to fill in."""
    last = next((token for token in reversed(tokens) if token.kind not in _AFTER_THE_END), None)
    return [token for token in tokens if token is not last] if last and last.text.endswith("square") else tokens


def _with_units(tokens: list[Item]) -> list[Item]:
    """A word that ends a number is its unit, if it is as short as a symbol, is a plural, or is one of several."""
    units = [
        word
        for before, word, after in zip(tokens, tokens[1:], [*tokens[2:], None], strict=False)
        if word.kind == "text" and before.kind == "number" and _UNIT.fullmatch(word.text) and not _is_prose(word.text)
        if after is None or after.kind not in ("letter", "number", "open", "command", "accent", "word", "text")
    ]
    for word in units:
        if len(units) > 1 or len(word.text.partition("/")[0]) <= _LONGEST_UNIT or word.text.endswith(("s", "feet")):
            word.kind, word.text = "letter", rf"\mathrm{{{word.text}}}"
    return tokens


class _Lexer:
    def __init__(self, text: str, plain: bool) -> None:
        self.text = text
        self.plain = plain
        self.tokens: list[Item] = []
        self.spaced = False
        self.in_text = False

    def emit(self, kind: str, text: str, start: int, end: int) -> int:
        self.tokens.append(Item(kind, text, start, end, self.spaced))
        self.spaced = False
        return end

    def scan(self, position: int, stop: int) -> None:
        while position < stop and (found := _TOKEN.match(self.text, position, stop)):
            start, position = found.span()
            match found.lastgroup:
                case "number":
                    position = self.number(found[0], start, position)
                case "letters":
                    self.letters(found[0], start)
                case "row":
                    self.emit("row", "\\\\", start, position)
                case "command":
                    position = self.command(found["command"], start, position)
                case "raised":
                    self.script("^", found[0], start, position)
                case "lowered":
                    self.script("_", found[0], start, position)
                case "sign":
                    position = self.sign(found[0], start, position)

    def number(self, digits: str, start: int, end: int) -> int:
        if len(digits) > MAX_DIGITS:
            return self.emit("error", f"a number has more than {MAX_DIGITS} digits, the limit", start, end)
        if exponent := _EXPONENT.match(self.text, end):
            power = rf"{digits[:20]} \cdot 10^{{{exponent[1][:20]}}}"
            if self.plain and len(exponent[1]) <= 4:
                return self.emit("number", digits + exponent[0], start, exponent.end())
            if exponent[1][0] != "+" and (digits, exponent[1]) != ("2", "-1"):
                return self.emit("error", f"write {power}, or put a space before Euler's e", start, exponent.end())
        return self.emit("number", digits.replace("{,}", ""), start, end)

    def letters(self, run: str, start: int) -> None:
        end = start + len(run)
        after = self.text[end : end + 1]
        in_script = self.text[start - 1 : start] in ("_", "^") or self.text[max(start - 2, 0) : start] == "_{"
        if len(run) == 1:
            self.emit("letter", run, start, end)
        elif self.text[start - 1 : start] == "^" and run[1:] in WORDS and run not in _BARE_WORDS:
            self.emit("letter", run[0], start, start + 1)
            self.letters(run[1:], start + 1)
        elif run in _MODULO and not in_script and after != "(":
            self.emit("foreign", r"\mod", start, end)
        elif run in _BARE_WORDS and (len(run) > 2 or self.is_short_word(run, after, in_script)):
            self.emit(*_BARE_WORDS[run], start, end)
        elif run in PROSE and not in_script and (len(run) > 2 or (run != "by" and after == " ")):
            self.emit("text", run, start, end)
        elif self.plain and (word := _BARE_WORD.match(run)) and len(run) < 20:
            self.emit(*_BARE_WORDS[word[0]], start, start + word.end())
            self.letters(run[word.end() :], start + word.end())
        elif _looks_like_word(run, after):
            if in_script or after == "(":
                self.emit("letter", rf"\mathrm{{{run}}}", start, end)
            else:
                advice = rf"write \mathrm{{{run[:30]}}} for a name, or space the letters of a product"
                self.emit("error", f"'{run[:30]}' looks like a word: {advice}", start, end)
        else:
            grouped = self.plain and self.text[start - 1 : start] == "_" and set(run) <= set("ijklmn")
            if grouped:
                self.emit("open", "{", start, start)
            for offset, letter in enumerate(run, start):
                self.emit("letter", letter, offset, offset + 1)
            if grouped:
                self.emit("close", "}", end, end)

    def is_short_word(self, run: str, after: str, in_script: bool) -> bool:
        """Two letters such as `ln` or `mu` may as well be a product."""
        return not in_script and (run == "ln" or (after in ("(", "[") if run in WORDS else self.plain))

    def script(self, mark: str, glyphs: str, start: int, end: int) -> None:
        self.emit("script", mark, start, start)
        self.emit("open", "{", start, start)
        self.stand_in(unicodedata.normalize("NFKC", glyphs), start, end)
        self.emit("close", "}", end, end)

    def stand_in(self, spelling: str, start: int, end: int) -> int:
        """The tokens of another spelling of the text from `start` to `end`."""
        self.tokens += [replace(token, start=start, end=end) for token in tokenize(spelling, plain=False)]
        return end

    def sign(self, sign: str, start: int, end: int) -> int:
        text = self.text
        if sign == "!" and text.startswith("=", end):
            # Written tight, as in `n!=n(n-1)!`, it is a factorial and an equals sign.
            tight = not (self.plain or text[start - 1 : start].isspace() or text.startswith("=0", end))
            if not tight:
                return self.emit("relation", "!=", start, end + 1)
        if sign in ("Σ", "Π") and text.startswith("_", end) and (self.plain or "=" in text[end : end + 5]):
            return self.emit("word", "sum" if sign == "Σ" else "prod", start, end)
        if sign == "\\" and not text[end:].strip():
            return end  # A control space, whose space was trimmed.
        if sign == "**" and text[:start].rstrip("{ ").endswith("^"):
            return self.emit("sign", "*", start, start + 1)
        if sign == "√":
            return self.emit("command", "surd", start, end)
        if sign == "~":
            self.spaced = True
            return self.emit("relation", "~", start, end) if self.plain else end
        if meaning := MEANINGS.get(_UNICODE.get(sign, sign)):
            return self.emit(*meaning, start, end)
        if sign in _UNICODE:
            return end
        last = self.tokens[-1] if self.tokens else None
        if sign in _COMBINING and last and last.kind == "letter":
            last.text, last.end = rf"\{_COMBINING[sign]}{{{last.text}}}", end
            return end
        if sign == "\u0338" and last and last.kind == "relation":
            last.text, last.end = negated(last).text, end
            return end
        if spelling := _decomposed(sign):
            return self.stand_in(spelling, start, end)
        shown = f"'{sign}'" if sign.isprintable() else f"U+{ord(sign):04X}"
        return self.emit("error", f"the character {shown} has no meaning in a formula", start, end)

    def command(self, name: str, start: int, end: int) -> int:
        if meaning := MEANINGS.get(f"\\{name}"):
            return self.emit(*meaning, start, end)
        if name in vocabulary.THIN_SPACES or name.isspace():
            self.spaced = True
            return end
        if name in _CLASSES and (found := self.argument(end)) and _LETTERED.fullmatch(self.text, *found[:2]):
            return self.emit(_CLASSES[name], self.text[start : found[2]], start, found[2])
        if name in vocabulary.DROPPED:
            return end
        if name in vocabulary.SIZES:
            return self.sized(name, start, end)
        switched = _SWITCHED.match(self.text, end) if name in ("rm", "bf", "cal", "it", "sf", "tt") else None
        argument = (*switched.span(1), switched.end()) if switched else self.argument(end)
        if argument is not None:
            first, last, end = argument
            content = self.text[first : min(last, first + _LONGEST_NAME)]
            if name == "tag" and "mod" in content:
                return self.emit("remark", content, start, end)
            if name in vocabulary.DROPPED_WITH_ARGUMENT:
                return end
            if name in ("mathit", "textit") and len(content) == 1 and content.isascii() and content.isalpha():
                return self.emit("letter", content, start, end)
            if name in FONTS:
                return self.styled(FONTS[name], content, start, first, end)
            if name in vocabulary.TEXT_FONTS and not self.in_text:
                return self.prose(vocabulary.TEXT_FONTS[name], start, first, last, end)
            if name in ("begin", "end"):
                layout = self.argument(end) if name == "begin" and content in ("array", "subarray") else None
                return self.emit(name, content.rstrip("*"), start, layout[2] if layout else end)
            if name in ("eqref", "ref", "cref", "cite"):
                return self.emit("remark", self.text[start:end], start, end)
            if name == "pmod" and last - first < _LONGEST_NAME:
                return self.stand_in(rf"(\mod {content})", start, end)
            if name in ("xrightarrow", "xleftarrow") and content != "[":
                return self.emit("relation", self.text[start:end].replace("#", "＃"), start, end)
            if name == "hspace":
                return self.emit("gap", r"\quad", start, end)
        reason = rf"the command \{name[:30]} is not known: define it as a macro, or write it out"
        return self.emit("error", reason, start, start + len(name) + 1)

    def argument(self, position: int) -> tuple[int, int, int] | None:
        """Where the content of a command's argument starts and ends, and where the argument ends."""
        found = _ARGUMENT.match(self.text, position)
        if found is None or found["single"]:
            return found and (*found.span("single"), found.end())
        closer = self.closers.get(found.end() - 1)
        return None if closer is None else (found.end(), closer, closer + 1)

    @cached_property
    def closers(self) -> dict[int, int]:
        """The place of the brace that closes each opening one."""
        opened, closers = [], {}
        for brace in _BRACES.finditer(self.text):
            if brace[0] == "{":
                opened.append(brace.start())
            elif brace[0] == "}" and opened:
                closers[opened.pop()] = brace.start()
        return closers

    def sized(self, size: str, start: int, end: int) -> int:
        """A size adds nothing to a bracket, but tells which way a bar faces."""
        found = _SIZED.match(self.text, end)
        if found is None or found[1] == ".":
            return found.end() if found else end
        kind, text = MEANINGS.get(_UNICODE.get(found[1], found[1]), ("", ""))
        if text in ("<", ">") and size in ("left", "right"):
            kind, text = MEANINGS[r"\langle" if text == "<" else r"\rangle"]
        elif kind == "bar" and (size == "middle" or size.endswith("m")):
            kind, text = "mid", r"\mid" if text == "|" else text
        elif kind == "bar" and (size in ("left", "right") or size.endswith(("l", "r"))):
            kind = "open" if size == "left" or size.endswith("l") else "close"
        return self.emit(kind, text, start, found.end()) if kind in ("open", "close", "bar", "mid") else end

    def styled(self, font: str, content: str, start: int, first: int, end: int) -> int:
        name = _LAYOUT.sub("", content).strip()
        name = name.replace(" ", "") if name.startswith("arg") else name
        if font == "mathbf" and name in ("E", "P") and _AS_A_FIELD.match(self.text, end):
            return self.emit("letter", rf"\mathbf{{{name}}}", start, end)
        if word := STYLED_WORDS.get((font, name)) or (font not in ("mathcal", "mathscr") and WORDS.get(name)):
            return self.emit("word", word, start, end)
        function = name == "T" and self.text[:start].rstrip(" {")[-1:] != "^" and _APPLIED.match(self.text, end)
        if font in ("mathrm", "mathsf") and name in ("d", "e", "T") and not function:
            kind, text = {"d": ("differential", r"\mathrm{d}"), "e": ("letter", "e"), "T": ("foreign", r"\top")}[name]
            return self.emit(kind, text, start, end)
        if font == "mathrm" and name in _MODULO:
            return self.emit("foreign", r"\mod", start, end)
        if font == "mathrm" and name.lower().rstrip(".") in _CONSTANT:
            return self.emit("foreign", CONSTANT, start, end)
        if font == "mathrm" and name and (_is_prose(name) or re.fullmatch(r"[A-Za-z]+( [A-Za-z]+)+", name)):
            return self.emit("text", name, start, end)
        named = re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(?:[-.][A-Za-z]*)*", name) or (
            name[:1] == "\\" and name[1:] in GREEK
        )
        if named and not (font == "mathbf" and _SEVERAL_VECTORS.fullmatch(name)):
            return self.emit("letter", rf"\{font}{{{name}}}", start, end)
        if font == "mathrm":
            return first - 1 if self.text[first - 1] == "{" else first
        self.emit("accent", font, start, first)
        return first - 1 if self.text[first - 1] == "{" else first

    def prose(self, font: str, start: int, first: int, last: int, end: int) -> int:
        content = _LAYOUT.sub(" ", self.text[first:last])
        words = " ".join(content.split())
        apart = bool(self.tokens) and self.tokens[-1].kind in ("gap", "cell")
        if not words:
            self.spaced = True
        elif words.lower().rstrip(".") in _CONSTANT:
            self.emit("foreign", CONSTANT, start, end)
        elif words in _MODULO:
            self.emit("foreign", r"\mod", start, end)
        elif words[0] in "([" or words in (")", "]", ")."):
            self.emit("remark", words, start, end)
        elif re.fullmatch(r"[A-Za-z][-A-Za-z0-9]*", content) and not _is_prose(words):
            if apart and not re.match(r"\s*(?:[(\[_^=&]|\\left)", self.text[end : end + 20]):
                return self.emit("text", words, start, end)
            self.styled(font, words, start, first, end)
        elif words in (".", ",", ";"):
            self.emit(*MEANINGS[words], start, end)
        else:
            self.mixed(start, first, last, end)
        return end

    def mixed(self, start: int, first: int, last: int, end: int) -> None:
        """Text, with any maths between dollars inside it."""
        dollars = [offset for offset in range(first, last) if self.text[offset] == "$"]
        self.in_text = True
        for number, (left, right) in enumerate(pairwise([first - 1, *dollars, last])):
            if number % 2:
                self.scan(left + 1, right)
            elif words := " ".join(_LAYOUT.sub(" ", self.text[left + 1 : right]).split()):
                kind = MEANINGS[words][0] if words in (".", ",", ";") else "text"
                self.emit(kind, words, left if number else start, end if right == last else right)
        self.in_text = False


def _is_prose(word: str) -> bool:
    return word.lower().replace(".", "") in PROSE or word in ("a.s.", "s.t.")


def _looks_like_word(run: str, after: str) -> bool:
    """Products of several letters, such as `abcd` or `xyzw`, repeat none and have few vowels or run in order."""
    if len(run) < 4:
        return run in ("erf", "len", "gcd", "lcm", "mod", "avg", "std", "pow") and after == "("
    tail = run[1:]
    return tail.islower() and bool(set(tail) & set("aeiou")) and list(run) != sorted(set(run))


def _decomposed(char: str) -> str | None:
    """A plainer spelling of a styled or accented letter, a vulgar fraction or a circled digit."""
    plain = unicodedata.normalize("NFKD", char)
    name = unicodedata.name(char, "")
    form = unicodedata.decomposition(char).partition(" ")[0]
    if plain == char or form == "<square>" or "ROMAN NUMERAL" in name:
        return None
    if "⁄" in plain:
        return r"\frac{{{}}}{{{}}}".format(*plain.split("⁄"))
    if name.startswith("CIRCLED"):
        return rf"\textcircled{{{plain}}}"
    if form in ("<sub>", "<super>"):
        return f"{'_' if form == '<sub>' else '^'}{{{plain}}}"
    font = next((font for style, font in _UNICODE_FONTS.items() if style in name), None)
    return rf"\{font}{{{_UNICODE.get(plain, plain)}}}" if font else plain
