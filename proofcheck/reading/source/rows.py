"""The rows of a display, each with its label and the reason written beside it. Layout is removed."""

import re
from dataclasses import dataclass

from proofcheck.reading.formula.syntax.vocabulary import MEANINGS
from proofcheck.reading.source.page import LAYOUTS
from proofcheck.reading.source.text import Text, group_end, rewrite_commands

MAX_REASONS = 20
"""Between the links of one row. Any further are left to the formula reader."""

_SIGNS = (
    r"[=<>≤≥≠⩽⩾≦≧∈≔≈∼∝≡←]|:=|!=|\\(?:[lg]eq?|[lg]eq(?:slant|q)|[lg]t|neq?|in|notin|sim|approx|propto|equiv|triangleq"
    r"|coloneqq?|gets|leftarrow|perp|subset(?:eq)?|succ(?:eq)?|prec(?:eq)?)(?![A-Za-z])"
)
_ARROWS = (
    r"[⇒⇔⇐⟹⟺⟸∴]|<=>|==?>|\\(?:implies|iff|impliedby|therefore|(?:Long|L)eftrightarrow|(?:R|Longr|L"
    r"|Longl)(?:ight|eft)arrow)\b"
)
_OPERATORS = r"[-+−·×/]|\\(?:cdot|times|pm)(?![A-Za-z])"
_BLANK = (
    r"(?:[\s&~]|\\[,;:! ]|\\q?quad(?![A-Za-z])|\{\}|\\(?:left|right)\.|\\[hv]?phantom\{[^{}]*\}|\\hspace\*?\{[^{}]*\})"
)
_ANNOTATED = r"\\(?:overset|stackrel|underset|mathrel)\b"
_WORDS = r"\\(?:text(?:rm|it|bf|normal)?|mbox)\s*\{"

RELATION = re.compile(f"{_SIGNS}|{_ARROWS}")
_STRUCTURE = re.compile(
    rf"(?P<sign>{_ARROWS}|{_SIGNS}|{_ANNOTATED})|(?P<words>{_WORDS})|\\(?:begin|end)\b|\\.|[{{}}()\[\]&]", re.DOTALL
)
_ROW_BREAK = re.compile(r"\\(?:begin|end)\b|\\\\\*?(?:\[-?[\d.]+ ?[a-z]+\])?|\\.|[{}]", re.DOTALL)
_LAYOUT = re.compile(
    rf"\\begin\{{{LAYOUTS}\}}(?:\[[tbc]\])?(?:(?<=at\}})\{{\d\}}|(?<=at\*\}})\{{\d\}}"
    rf"|\{{[rclC ]{{2,}}\}})?|\\end\{{{LAYOUTS}\}}"
)
_ARRAY = re.compile(r"(?s)\A\s*\\begin\{array\}\{[^{}]*\}(.*)\\end\{array\}[\s.,]*\Z")
SYSTEM = re.compile(
    r"\A\s*(?:\\begin\{d?cases\}|\\left\s*\\\{\s*\\begin\{(?:aligned|array\}\{[^{}]*)\})((?!.*\\(?:text|begin)).*[=<>].*)"
    r"\\end\{\w+\}\s*(?:\\right\s*\.)?[\s.,]*\Z",
    re.DOTALL,
)
"""Relations that a brace gathers, with nothing beside it."""
_NOISE = re.compile(
    r"\\(?:nonumber|notag|qedhere|qed|checkmark|displaystyle|allowdisplaybreaks|blacksquare)(?![A-Za-z])|[✓✔∎]"
)
_BUILT_UP = re.compile(
    rf"(?:(?:\\displaystyle|\{{\}})\s*_|(?P<operator>\\mathop))\s*\{{\s*(?P<sign>{_SIGNS})\s*\}}\s*"
    r"(?(operator)(?:\\limits\s*)?(?P<side>[_^])|\^)"
)
_NAMING = re.compile(r"\\(label|tag)\*?(?=\s*\{)")
_OPENS_WITH_SIGN = re.compile(rf"{_BLANK}*+(?:{_SIGNS}|{_ANNOTATED})")
_OPENS_WITH_ARROW = re.compile(rf"{_BLANK}*+(?:{_ARROWS})")
_OPENS_WITH_OPERATOR = re.compile(rf"{_BLANK}*+(?:{_OPERATORS})")
_ENDS_OPEN = re.compile(rf"(?:{_OPERATORS}|{_SIGNS}|{_ARROWS})(?<![\^_].){_BLANK}*+\Z")
_ONLY_BLANK = re.compile(rf"(?:{_BLANK}|[.,;])*+\Z")
_DOTS = re.compile(
    rf"(?:{_BLANK}|{_ARROWS}|{_SIGNS})*+(?:\\[vlc]?dots|\.\.\.|[⋮…⋯]|\\vdotswithin\{{.*\}})(?:{_BLANK}|[.,])*+\Z"
)
_JOINING_WORDS = re.compile(
    r"[\s,]*(?:and|or|where|with|for|if|when|whenever|otherwise|such that|s\.t\.|is|are|implies|iff|a\.s\.)(?![a-z])"
)
_REASON_WORDS = re.compile(r"\s*(?:\\\w+ *)?(?:[(\[](?! ?mod\b)|(?:[Bb]y|[Ss]ince|[Bb]ecause|[Uu]sing|[Ff]rom|as)\b)")
_TITLE = re.compile(
    rf"{_BLANK}*+(?:\\?[A-Za-z]+|\\\w+\{{[\w .-]+\}})(?:_\w|_\{{[^{{}}]*\}})?\s*:(?!=)(?!.*\\(?:to"
    r"|rightarrow|mapsto)\b)"
)
_SMALL = r"\\(?:tiny|scriptsize|footnotesize|small)\s*"
_LEFT_MARGIN = re.compile(
    rf"\s*(?:\{{\s*{_SMALL}{_WORDS}(?P<small>[^{{}}]*)\}}\s*\}}|(?:\\left)?\(\s*{_WORDS}(?P<aside>[^{{}}]*)\}}\s*(?:\\right)?\))"
    r"(?:\s|\\q?quad|\\[,; ])*(?=&)"
)
"""A first column of words alone is a reason if it is in small type or in brackets. Otherwise it may be a name."""
_REFERENCE = re.compile(r"\\(?:eq|c|C|auto)?ref\{([^{}]*)\}")
_FULL_STOP = re.compile(
    rf"(?<!\\right)(?<![.\\])[.,](?:{_BLANK}|\\\\|\\end\{{\w+\*?\}}|\\(?:label|tag)\{{[^{{}}]*\}}"
    r"|\\qedhere|\\nonumber)*+\Z"
)
_SCRIPTS = r"(?:'|[_^]\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+(?:\{\w+\})?|[\w*]))*+"
_LETTER = (
    r"(?:\\(?!sqrt)[A-Za-z]+\s*\{\s*\\?[A-Za-z]+\s*\}|\\(?:hat|bar|tilde|math\w+)\s+\\?[A-Za-z]+|\\[A-Za-z]+|[^\W\d_])"
)
_SYMBOL = rf"(?:{_LETTER}|\{{{_LETTER}\}}){_SCRIPTS}(?:\((?:[\w\s,'|]|\\[A-Za-z]+)*+\))?"
_SYMBOLS = re.compile(rf"\s*(?:\(?{_SYMBOL}(?:\s*,\s*(?:\\[lc]?dots\s*,?\s*)?{_SYMBOL})*+\)?)[\s.,]*")
_POWER = re.compile(r"\^\s*\{?-?[1-9]|\A\s*e\^")
_VALUE = re.compile(r"(?:[-+\d\s.,/{}^]|\\(?:[dt]?frac|infty|[lc]?dots)\b|…)*+")
_MAP = re.compile(rf"\s*{_SYMBOL}(?:\s*,\s*{_SYMBOL})*+\s*(?::|\\colon)(?!=).*(?:\\(?:to|rightarrow)\b|→)", re.DOTALL)
_COMMAND = re.compile(r"\\[A-Za-z]+")
_POINTING = (r"\to", r"\mapsto", r"\uparrow", r"\downarrow", r"\perp")
_OTHER_SIGNS = {sign for sign, (kind, meaning) in MEANINGS.items() if kind == "relation" and meaning not in _POINTING}
_BRACED_SIGN = re.compile(rf"\A[^()\[\]{{}}]*(?<![_^])\{{(?:{_SIGNS})\}}")
_SCRIPT = re.compile(r"[_^]\{(?:[^{}]|\{[^{}]*\})*\}")
_TO = re.compile(r"\\(?:to|(?:long|x)?rightarrow)(?![A-Za-z])|→")
_TENDS = re.compile(rf"(?s)(?!.*\\(?:mathcal|times|mathbb\s*\{{?[RNZC]))[^:]*[_(\[|][^:]*(?:{_TO.pattern})[^:]+")
_MEMBERSHIP = re.compile(r"\\(?:in|notin|sim|subset(?:eq)?)|[∈∼]")
_BRACKETED_MARGIN = re.compile(
    rf"(?<![&\s])\s*+&[\s&]*+(?:\\q?quad\s*)*+(?P<note>(?:\\left)?\(\s*{_WORDS}\s*(?i:by|since|because|from|using)\b[^&]*)\Z"
)
"""A reason whose bracket stands outside its words, in a column of its own."""
_JOINED_ROW = re.compile(r"\\\\[\s&]*(?:\\q?quad\s*)?\\text\{ *(?:or|and) *\}")
_TWO_CHAINS = re.compile(r"\\\\\s*&\s*(?:[=<>]|\\[lg]e)[^&]*&\s*&\s*(?:[=<>]|\\[lg]e)")
_INTERRUPTED = re.compile(rf"\\\\\s*&\s*{_WORDS}[^&]*[=<>][^&]*\\\\\s*&\s*(?:[=<>]|\\[lg]e)")
"""A row of words with a relation of its own, between two rows of a chain."""
_LONGEST_BOUND = 25
"""Characters in the other side of a range, as in `0 < h \\le 1/L`."""


@dataclass
class Row:
    text: Text
    labels: tuple[str, ...] = ()
    """Tags first, as those are what a reader sees."""
    reason: str = ""
    dots: bool = False
    """The row is only dots."""
    titled: bool = False
    """It is named and not asserted, as in "H_0: a = b"."""

    @property
    def continues(self) -> bool:
        return _OPENS_WITH_SIGN.match(self.text.chars) is not None and not self.follows

    @property
    def follows(self) -> bool:
        return _OPENS_WITH_ARROW.match(self.text.chars) is not None

    def absorb(self, other: "Row") -> bool:
        """Take in the next row, if the two are one expression broken across lines."""
        if self.dots or other.dots or other.follows:
            return False
        if not _ENDS_OPEN.search(self.text.chars[-60:]):
            if other.continues or not _OPENS_WITH_OPERATOR.match(other.text.chars):
                if other.continues or has_relation(other.text.chars) or not _is_unclosed(self.text.chars):
                    return False
            elif has_relation(other.text.chars) and has_relation(self.text.chars) and not _indented(other.text.chars):
                return False
        elif _repeats_sign(self.text.chars, other.text.chars):
            self.text = self.text.sub(_ENDS_OPEN, "")
        self.text = self.text + " " + other.text.sub(r"\A(?:[\s&]|\\q?quad(?![A-Za-z]))+", "")
        self.labels += other.labels
        self.reason = f"{self.reason} {other.reason}".strip()
        return True


def _indented(row: str) -> bool:
    return row.lstrip().startswith(("&", "+"))


def _repeats_sign(first: str, second: str) -> bool:
    """Some authors end a row with a sign and write it again at the start of the next."""
    ending = _ENDS_OPEN.search(first[-60:])
    return ending is not None and re.sub(_BLANK, "", second[:60]).startswith(re.sub(_BLANK, "", ending[0]))


def _is_unclosed(chars: str) -> bool:
    return chars.count("(") + chars.count("[") > chars.count(")") + chars.count("]")


def _top_level(chars: str) -> list[re.Match[str]]:
    """The relation signs, ampersands and words that stand outside every bracket."""
    found, depth = [], 0
    for token in _STRUCTURE.finditer(chars):
        if depth == 0 and (token.lastgroup or token[0] == "&"):
            found.append(token)
        if token["words"] or token[0] in ("{", "(", "[", r"\{", r"\begin"):
            depth += 1
        elif token[0] in ("}", ")", "]", r"\}", r"\end"):
            depth = max(0, depth - 1)
    return found


def has_relation(chars: str) -> bool:
    return any(
        token["sign"] or (token["words"] and re.match(r"\s*(?:is|are)\b", chars[token.end() :]))
        for token in _top_level(chars)
    )


def is_a_statement(chars: str) -> bool:
    """Whether it has a relation of any kind, checked or not. `n \\to \\infty` and `A \\to B` only qualify one."""
    spelt = _COMMAND.sub(lambda command: "=" if command[0] in _OTHER_SIGNS else command[0], chars)
    if _BRACED_SIGN.search(spelt) or (_is_unclosed(spelt) and RELATION.search(_SCRIPT.sub("", spelt))):
        return True
    return has_relation(_TO.sub("=", spelt) if len(chars) < 200 and _TENDS.fullmatch(chars) else spelt)


def is_a_list(chars: str) -> bool:
    """Whether it is only symbols, with commas between them."""
    return len(chars) < 200 and _SYMBOLS.fullmatch(chars) is not None


def is_a_map(chars: str) -> bool:
    """Whether it only says where a function goes from and to."""
    return len(chars) < 200 and _MAP.match(chars) is not None and "=" not in chars


def setting_of(chars: str) -> str | None:
    """The symbols to which a relation only gives a number, a range or a set: the x of `0 < x < 1` or `x \\in S`."""
    if is_a_map(chars):
        return re.split(r":|\\colon", chars)[0].strip()
    signs = [token for token in _top_level(chars) if token["sign"]] if len(chars) < 200 else []
    if not 0 < len(signs) < 4 or any(re.fullmatch(_ARROWS, sign[0]) for sign in signs):
        return None
    cuts = [0, *(end for sign in signs for end in sign.span()), len(chars)]
    parts = [chars[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    named = [part for part in parts if not _VALUE.fullmatch(part)]
    if not named or not parts[0].strip() or not _SYMBOLS.fullmatch(named[0]) or _POWER.search(named[0]):
        return None
    if any(re.search(rf"(?<![A-Za-z\\_]){re.escape(named[0].strip())}(?![A-Za-z_])", part) for part in named[1:]):
        return None
    if len(signs) == 1 and _MEMBERSHIP.fullmatch(signs[0][0]):
        return named[0].strip(" .,")
    if any("=" in sign[0] and sign[0] not in ("<=", ">=", "!=") for sign in signs):
        counted = len(parts) == 2 and re.match(r"\s*\d\s*,.*(?:dots|…)", parts[1])
        valued = len(named) < len(parts) and all(map(_SYMBOLS.fullmatch, named))
        return named[0].strip(" .,") if counted or valued else None
    return named[0].strip(" .,") if all(len(part.strip()) <= _LONGEST_BOUND for part in named[1:]) else None


def sides(chars: str) -> tuple[str, str] | None:
    """The two sides of a single relation."""
    signs = [token for token in _top_level(chars) if token["sign"]]
    return (chars[: signs[0].start()], chars[signs[0].end() :]) if len(signs) == 1 else None


def may_be_misdivided(chars: str) -> bool:
    """Whether a row may belong to another than the one before it: after "or" or words, beside it, or in a system."""
    return any(pattern.search(chars) for pattern in (_JOINED_ROW, _TWO_CHAINS, _INTERRUPTED, SYSTEM))


def final_punctuation(chars: str) -> str:
    """The full stop or comma that closes a formula and belongs to its sentence."""
    found = _FULL_STOP.search(chars[-200:])
    return found[0][0] if found else ""


def references(words: str) -> list[str]:
    return [label.strip() for found in _REFERENCE.findall(words) for label in found.split(",")]


def split_rows(maths: Text) -> list[Row]:
    text = rewrite_commands(maths.unwrap(SYSTEM), _BUILT_UP, 1, _under_note)
    text = text.sub(_LAYOUT, " ").sub(_NOISE, " ").unwrap(_ARRAY)
    cuts, depth = [0], 0
    for token in _ROW_BREAK.finditer(text.chars):
        depth += (token[0] in ("{", r"\begin")) - (token[0] in ("}", r"\end"))
        if depth <= 0 and token[0].startswith("\\\\"):
            cuts += token.span()
    rows: list[Row] = []
    for start, end in zip(cuts[::2], [*cuts[1::2], len(text)], strict=True):
        row = _row(text[start:end])
        if _ONLY_BLANK.match(row.text.chars):
            if rows:
                rows[-1].labels += row.labels
                rows[-1].reason = f"{rows[-1].reason} {row.reason}".strip()
        elif not (rows and rows[-1].absorb(row)):
            rows.append(row)
    return rows


def _under_note(built: re.Match[str], note: Text) -> str:
    """A sign that was given its note by hand, as an operator with a limit or as the lower of two bare scripts."""
    command = "underset" if built["side"] == "_" else "overset"
    return rf"\{command}{{{note.chars}}}{{{built['sign']}}}"


def _row(text: Text) -> Row:
    labels: list[str] = []
    reasons = [rf"\ref{{{label}}}" for label in references(text.chars)]

    def name(command: re.Match[str], value: Text) -> str:
        if command[1] == "label":
            labels.append(value.chars.strip())
        elif len(value.chars.split()) > 1:
            reasons.append(value.chars)
        else:
            labels.insert(0, value.chars.strip(" $"))
        return " "

    text = rewrite_commands(text, _NAMING, 1, name)
    if margin := _LEFT_MARGIN.match(text.chars):
        reasons.append(margin["small"] or margin["aside"] or "")
        text = text[margin.end() :]
    text, reason = _without_reason(text)
    title = _TITLE.match(text.chars)
    text = _with_columns_apart(text[title.end() :] if title else text).strip()
    return Row(text, tuple(labels), " ".join([*reasons, reason]).strip(), bool(_DOTS.match(text.chars)), bool(title))


def _without_reason(text: Text, room: int = MAX_REASONS) -> tuple[Text, str]:
    """Cut off words such as "(by Jensen)", which run to the end of the row and may hold formulas of their own."""
    if (margin := _BRACKETED_MARGIN.search(text.chars)) and has_relation(text.chars[: margin.start()]):
        return text[: margin.start()], re.sub(rf"{_WORDS}|(?<=[\w\s)])\}}", "", margin["note"])
    for token in _top_level(text.chars) if room else ():
        if token["words"]:
            before, words = text.chars[: token.start()], text.chars[token.end() :]
            end = group_end(text.chars, token.end() - 1) or len(text)
            in_margin = re.search(r"\S\s*&[\s&]*(?:\\q?quad\s*)*\Z", before[-40:]) and has_relation(before)
            if (
                _REASON_WORDS.match(words)
                and _OPENS_WITH_SIGN.match(text.chars, end)
                and ")" in text.chars[token.end() : end]
            ):
                rest, reason = _without_reason(text[end:], room - 1)
                return text[: token.start()] + rest, f"{text.chars[token.end() : end - 1]} {reason}"
            if _REASON_WORDS.match(words) or (
                in_margin and not _JOINING_WORDS.match(words) and not _ENDS_OPEN.search(before[-60:])
            ):
                return text[: token.start()], re.sub(rf"{_WORDS}|(?<=[\s)])\}}", "", text.chars[token.start() :])
    return text, ""


def _with_columns_apart(text: Text) -> Text:
    """In `a &= b & c &= d` the middle ampersand parts two statements; read as space it would make `b c` a product."""
    tokens = _top_level(text.chars) if text.chars.count("&") > 1 else []
    signs = [token.start() for token in tokens if token["sign"] and not re.fullmatch(_ARROWS, token[0])]
    edits: list[tuple[int, int, Text | str]] = []
    for token in tokens:
        at = token.start()
        if token[0] != "&" or not signs or at < signs[0] or text.chars.startswith("&", at + 1):
            continue
        joined = (
            _OPENS_WITH_SIGN,
            _OPENS_WITH_ARROW,
            _OPENS_WITH_OPERATOR,
            _ONLY_BLANK,
            re.compile(rf"{_BLANK}*+(?:{_WORDS}|\\forall)"),
        )
        if not _ENDS_OPEN.search(text.chars[max(0, at - 60) : at]) and not any(
            form.match(text.chars, at) for form in joined
        ):
            edits.append((at, at + 1, ";"))
    return text.splice(edits)
