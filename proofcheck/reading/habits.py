"""Habits of notation in an answer that only its problem explains. `stated` has the problem's formulas.

A respelling keeps every line in its place.
"""

import re
from collections.abc import Collection
from functools import partial

from proofcheck.reading.source.rows import has_relation

MIN_FORMS = 3  # Two rows may as well be the two sides of a base case.
_STAND_INS = {
    "alpha": ("α", "a"),
    "beta": ("β", "b"),
    "gamma": ("γ", "g"),
    "delta": ("δ", "d"),
    "lambda": ("λ", "l"),
    "mu": ("μµ", "mu"),
    "rho": ("ρϱ", "rp"),
    "sigma": ("σ", "s"),
    "theta": ("θ", "t"),
}
"""Each Greek letter, how Unicode has it, and the Latin letters that are typed for it."""
_BARE_E = re.compile(r"(?<![A-Za-z\\])(?<!i\.)e(?![A-Za-z^_]|\.g)")
_INNER_PRODUCT = re.compile(r"(?:\\langle|⟨)([^,$\n]{1,30}),([^,$\n]{1,30}?)(?:\\rangle|⟩)")
_SQUARED_NORM = re.compile(r"(?:\\\||‖)([^|‖$\n=]{1,30})(?:\\\||‖)(?:_2)?(?:\^2|²)")
"""Each is respelt only in an answer that defines it as an expectation."""
_RANGE = re.compile(
    r"(?P<operator>\\(?:sum|prod|max|min))(?:\\limits)?_(?P<brace>\{ *)?(?P<index>[a-z](?(brace)'?))"
    r"(?(brace) *(?:\\in\b *(?P<set>(?:\\[a-z]+ *)?(?:\{ *[A-Z] *\}|[A-Z])) *)?\})(?! *\^)"
)
_DISPLAY = re.compile(r"\\begin\{((?:align|gather)(?:ed|\*)?)\}(?P<rows>.*?)\\end\{\1\}", re.DOTALL)
_WEIGHTS = re.compile(r"\\sum_\{?([a-z])\}? *([A-Za-z])\(\1\) *= *1\b")
NAME = re.compile(
    r"(?<![A-Za-z\\])(?:exp|log|ln|sin|cos|max|min|lim|[Vv]ar|[Cc]ov|[Tt]r)(?= *[(\[_\\])|"
    r"\\(?:text\w*|mathrm|mathbb|mathcal|operatorname|begin|end|label)\{[^{}]*\}"
    r"|(?P<name>(?:\\(?:alpha|beta|gamma|delta|epsilon|lambda|mu|rho|theta)(?![A-Za-z])|[A-Za-z])(?:_\d|_\{\d\}|'+)?)"
    r"|\\[A-Za-z]+"
)
_NORM = re.compile(r"(?:\\\||\\[lr]?Vert\b|‖|\|\|)(?P<kind>\s*_\s*(?:\{[^{}]*\}|\\[A-Za-z]+|\w))?")
_SUMMED = re.compile(r"\\sum_\{?([a-z])(?![\w=']| =)")
_MATHS = re.compile(
    r"\$\$.+?\$\$|\$[^$]+\$|\\\(.+?\\\)|\\\[.+?\\\]|\\begin\{(?:eq|align|gather).+?\\end\{(?:eq|align|gather)",
    re.DOTALL,
)
_VARIANCE = re.compile(r"(?<![A-Za-z\\_^{])(?:V|\\math(?:bb|rm|bf)\{V\})(?= *(?:\\left)?[(\[])")
_BOLD = re.compile(
    r"(?<!command\{)\\(?:bm|mathbf|boldsymbol|vec)(?![A-Za-z]) *"
    r"(?:\{(?P<braced>#\d|(?!e\})(?:[^{}#1]|\{[^{}#]+\})+)\}|(?P<letter>[A-Za-df-z]|\\[a-z]+(?![A-Za-z{])))"
    r"|\{ *\\(?:bf|boldmath) +(?P<switched>[A-Za-z]) *\}|\\textbf\{(?P<worded>[A-Za-z])\}"
)
_AVERAGED = re.compile(r"(?<=[\[(,]) *([U-Z])(?![\w(])")
_PROBABILITY = re.compile(r"((?:P|Pr|Prob)\}? *(?:\\left)?[(\[])((?:[^()\[\]]|\([^()]*\))*)")
_DEFINED = re.compile(r"(\\[A-Za-z]+|[A-Za-z])\((\\[a-z]+|[a-z])\) *:?=")
_IN_ITS_ARGUMENT = re.compile(r"\\d?frac\{ *\\partial *(?P<value>\\?\w+ *\( *(\\?\w+) *\)) *\}\{ *\\partial *\2 *\}")
_BRACED_HEAD = re.compile(r"((?:[A-Za-z][_^]|\\[a-z]+)\{[^{}()]+)\}\(")
_OWN_DISPLAY = re.compile(
    r"\\begin\{(?!eq|al|ga|sp|mu|fl|ar|ca|.?matrix|displ)(\w+)\}"
    r"(?P<rows>(?=[^$]*?=)[^$A-Za-z\\]*\\(?:sum|frac)(?:(?!\\begin|\\\[|\\\()[^$])*?)\\end\{\1\}"
)
"""An environment from a file that was not handed in, which opens with a command that only a formula may hold."""
_TRANSPOSE = re.compile(r"\^\{?(?:T|\\top|\\intercal)")
_TRANSPOSES = {
    r"\^(?:\*|\\ast\b|\{(?:\*|\\ast)\})": r"\*|\\ast",
    r"(?<=[A-Za-z)}]) ?'(?!')": "'",
    r"\^(?:t|\{t\})": "t",
}
"""Each other mark of a transpose, and what shows that the problem has another use for it."""
_PLAINER = {
    r"(?<![\w\\])lhs\b": "LHS",
    r"(?<![\w\\])rhs\b": "RHS",
    r"\\Sigma(?=(?:\^(?:\w|\{[^{}]*\}))?_\{ *[a-z] *=)": r"\\sum",
    r"\\iint(?![A-Za-z_])": r"\\int\\int",
    r"(?:\\(?:mathbb|mathrm|mathbf)\{P\}|\\Pr|(?<![A-Za-z\\])P)[(\[]\\Omega[)\]]": " 1 ",
    r"(?<![A-Za-z\\])([a-z]{1,3})(Var|Cov)(?=[(\[])": r"\1 \2",
}
"""Spellings that need nothing from the problem."""
_TOTAL = re.compile(r"\\(?:int|sum)|[∫∑Σ]")
_LIMITS = re.compile(r"\\sum(?:\\limits)?_\{ *([a-z]) *= *(\d) *\} *\^ *(\{[^{}]*\}|\w|\\[a-z]+)")
_AT_A_VALUE = re.compile(r"(?:\||\\mid|\\vert)[\s\\,;]*([A-Z])(\s*=\s*([a-z]))(?![\w^])")


def stand_ins(stated: str, used: frozenset[str]) -> dict[str, str]:
    """For each Greek letter of the problem that is not among the `used` names, the Latin one that is."""
    taken = set(re.findall(r"[A-Za-z]", re.sub(r"\\text\{[^{}]*\}|\\[A-Za-z]+", " ", stated)))
    found = {}
    for name, (glyphs, letters) in _STAND_INS.items():
        command = rf"\\(?:var)?{name}(?![A-Za-z])|[{glyphs}]"
        free = [letter for letter in letters if letter in used and letter not in taken]
        if re.search(command, stated) and used.isdisjoint([f"\\{name}"]) and len(free) == 1:
            found[command] = f" {free[0]} "
    return found


def with_epsilon(stated: str, text: str, used: frozenset[str]) -> str:
    """A bare e is Euler's number, unless it is all that the answer has for the problem's epsilon."""
    meant = re.search("epsilon|[εϵ]", stated) and not re.search(r"\be\b|exp|log|ln", stated)
    return _BARE_E.sub("ε", text) if meant and r"\epsilon" not in used else text


def respelt(latex: str, spellings: dict[str, str]) -> str:
    for pattern, spelling in spellings.items():
        latex = re.sub(pattern, spelling, latex)
    return latex


def tidied(stated: str, text: str) -> str:
    """v[i] and a(k + 1) are entries, if the problem has v_i and a_k. "LHS $\\le$ RHS" ends with the formula's side."""
    for name in dict.fromkeys(re.findall(r"(?<![A-Za-z\\])([a-z])_", stated)):
        if not re.search(rf"(?<![A-Za-z\\]){name}[_₀-₉ᵢⱼₖ]", text):
            text = re.sub(
                rf"(?<![A-Za-z\\]){name}[\[(]((?:[a-z]\*?|\d+)(?: *[-+] *\d+)?)[\])]", rf"{name}_{{\1}}", text
            )
    if re.search(r"(?:\\rangle|⟩) *:?= *(?:\\mathbb\{E\}|\\?E|𝔼)", text):
        text = _INNER_PRODUCT.sub(r" E[(\1)(\2)]", text)
    if re.search(rf"{_SQUARED_NORM.pattern} *:?= *(?:\\mathbb\{{E\}}|\\?E|𝔼)", text):
        text = _SQUARED_NORM.sub(r" E[(\1)^2]", text)
    text = re.sub(r"(?m)(?<=[\w\])}] ) *(?:\.{3,}|…+|-{2,}) *(?=\((?:\d+|\*+)\) *$)", "   ", text)
    text = re.sub(r"\b([LR]HS) *(?:\$ *[-−] *\$|[-−–]) *([LR]HS) *(\$|\\\()(?= *=)", r"\3\1 - \2 ", text)
    text = re.sub(r"\\([ij])math(?![A-Za-z])", r" \1", text)
    return re.sub(r"(=|[<>≤≥]|\\[lg]eq?) *(\$|\\\)) *([LR]HS)\b", r"\1 \3\2", text)


def in_the_problems_notation(stated: str, events: Collection[str], text: str) -> str:
    """A guess, which may earn an answer its marks and never accuses."""
    text = _OWN_DISPLAY.sub(r"\\begin{align*}\g<rows>\\end{align*}", text)
    text = respelt(text, _PLAINER)
    text = _with_equals_signs(_at_the_variable(_with_means_as_sums(stated, text)))
    for respell in (
        _without_bold,
        _with_transposes,
        _with_braces_closed,
        _with_arguments,
        _as_gradients,
        _with_moments,
        _with_capital_entries,
        _with_the_problems_limits,
        _in_the_problems_ranges,
        _apart_from_the_dummies,
        _in_the_problems_norm,
        as_variances,
    ):
        text = respell(stated, text)
    return _with_intersections(events, text)


def _at_the_variable(text: str) -> str:
    """What holds given sigma(X), over W | X, or given X = x for every x, holds given X, unless x is summed over."""
    text = re.sub(r"(?:\\sigma|σ) *\(([A-Z])\)", r" \1", text)
    text = re.sub(r"(?<=E)(\}?)_(?:\{[A-Z](?: *(?:[|,]|\\mid) *[A-Z])?\}|[A-Z])", r"\1", text)
    if (found := _AT_A_VALUE.search(text)) is None:
        return text
    variable, value = found[1], found[3]

    def respelt_formula(maths: str) -> str:
        maths = _AT_A_VALUE.sub(lambda each: each[0].removesuffix(each[2]) if each[3] == value else each[0], maths)
        return maths if _TOTAL.search(maths) else re.sub(rf"(?<![A-Za-z\\]){value}(?![a-z])", variable, maths)

    return _MATHS.sub(lambda each: respelt_formula(each[0]), text) if _TOTAL.search(text) else respelt_formula(text)


def _in_the_problems_ranges(stated: str, text: str) -> str:
    """A sum over x in a set that only one of the two names is over the same x, if the answer has no second set."""
    own, used = ({(each["index"], each["set"]) for each in _RANGE.finditer(latex)} for latex in (stated, text))

    def respelt_range(found: re.Match[str]) -> str:
        given, written = ({name for index, name in group if index == found["index"]} for group in (own, used))
        if len(given) != 1 or len(written - {None}) > 1 or (None not in given and found["set"]):
            return found[0]
        (name,) = given
        return f"{found['operator']}_{{{found['index']}" + (rf" \in {name}}}" if name else "}")

    return _RANGE.sub(respelt_range, text)


def _with_the_problems_limits(stated: str, text: str) -> str:
    """Where the problem's sums over i have the same limits, an answer may leave out one, or the index too."""
    ranges = {(index, lower, upper.strip("{ }")) for index, lower, upper in _LIMITS.findall(stated)}
    for index, lower, upper in ranges if len({index for index, *_ in ranges}) == len(ranges) else ():
        partly = rf"_\{{ *{index} *= *{lower} *\}}(?! *\^)"
        partly += rf"|_(?:{index}|\{{{index}\}}) *\^(?:{re.escape(upper)}|\{{{re.escape(upper)}\}})"
        bare = r"|(?! *(?:[_^]|\\limits|\\nolimits)|[a-z])" * (len(ranges) == 1)
        whole = rf"\sum_{{{index}={lower}}}^{{{upper}}} ".replace("\\", r"\\")
        text = re.sub(rf"\\sum(?:\\limits(?=_))?(?:{partly}{bare})", whole, text)
    return text


def _with_capital_entries(stated: str, text: str) -> str:
    """Where the problem has a matrix A and no a, a_{ij} is an entry of A."""
    names = names_in(stated)
    for letter in (each for each in names if each.isupper() and each.lower() not in names and "times" in stated):
        text = re.sub(rf"(?<![\\A-Za-z]){letter.lower()}(?=_\{{ *[i-n] *,? *[i-n] *\}})", letter, text)
    return text


def _with_equals_signs(text: str) -> str:
    """The rows of a display in which none has a sign are forms of one term."""

    def joined(display: re.Match[str]) -> str:
        rows = re.split(r"(?<=\\\\)", display["rows"])
        if len(rows) < MIN_FORMS or any(map(has_relation, rows)):
            return display[0]
        signed = (re.sub(r"\A(\s*)&?", r"\1&=", row) if row.strip("\\ \n\t") else row for row in rows[1:])
        return display[0].replace(display["rows"], "".join((rows[0], *signed)))

    return _DISPLAY.sub(joined, text)


def _with_means_as_sums(stated: str, text: str) -> str:
    """A mean over x drawn from P is a sum weighted by P(x), where the problem has P as weights that add up to 1."""
    for index, weights in _WEIGHTS.findall(stated):
        mean = rf"(?:\\mathbb *\{{E\}}|\\?E)_\{{ *{index} *\\sim *{weights}(?:\(\w\))? *\}}(?= *(?:\\left)?[(\[])"
        text = re.sub(mean, rf"\\sum_{index} {weights}({index}) \\cdot ", text)
    return text


def as_variances(stated: str, text: str) -> str:
    is_meant = "Var" in stated and "V" not in names_in(stated)
    return _VARIANCE.sub(r"\\operatorname{Var}", text) if is_meant else text


def names_in(latex: str) -> list[str]:
    return list(dict.fromkeys(re.sub("[{}]", "", name) for name in NAME.findall(latex) if name))


def _in_the_problems_norm(stated: str, text: str) -> str:
    """Where the problem has one norm, an answer may leave out which."""
    kinds = {re.sub(r"[\s{}]", "", each["kind"] or "") for each in list(_NORM.finditer(stated))[1::2]}
    if len(kinds) != 1 or not (kind := kinds.pop()):
        return text
    text = re.sub(r"\\left\| *\\left\||\\right\| *\\right\|", r"\\|", text)
    closing = {each.start() for each in list(_NORM.finditer(text))[1::2] if not each["kind"]}
    return _NORM.sub(lambda each: each[0] + f"_{{{kind[1:]}}}" * (each.start() in closing), text)


def _apart_from_the_dummies(stated: str, text: str) -> str:
    """The x of "log x <= x - 1" is a number, and has nothing to do with the x that the problem sums over."""
    used = names_in(" ".join((stated, *_MATHS.findall(text))))
    spare = (letter for letter in "uwzyrc" if letter not in used)
    for dummy, other in zip(dict.fromkeys(_SUMMED.findall(stated)), spare, strict=False):
        if heads := "".join(re.findall(rf"([A-Za-z)])\({dummy}\)", stated)):
            as_an_index = rf"_(?:\{{[^{{}}]*)?{dummy}|[{heads}] *(?:\\left)?\( *{dummy}"
            text = _MATHS.sub(partial(_renamed_unless, as_an_index, {dummy: other}), text)
    return text


def _renamed_unless(kept: str, names: dict[str, str], maths: re.Match[str]) -> str:
    return maths[0] if re.search(kept, maths[0]) else NAME.sub(lambda each: names.get(each[0], each[0]), maths[0])


def _without_bold(stated: str, text: str) -> str:
    """Where the problem sets no letter in bold, the answer's bold letters are the problem's. A plain e is a number."""
    return text if _BOLD.search(stated) else _BOLD.sub(lambda each: f" {each[each.lastgroup or 0]} ", text)


def _with_transposes(stated: str, text: str) -> str:
    """Where the problem has transposes, and no star, prime or t, each of those is one."""
    for mark, meant in _TRANSPOSES.items() if _TRANSPOSE.search(stated) else ():
        if not re.search(meant, " ".join(names_in(stated)) if meant.isalpha() else stated):
            text = _MATHS.sub(partial(_replaced_in, mark, "^{T}"), text)
    return text


def _replaced_in(pattern: str, replacement: str, maths: re.Match[str]) -> str:
    return re.sub(pattern, replacement, maths[0])


def _with_braces_closed(stated: str, text: str) -> str:
    """A brace that the problem closes before a function's argument may be closed after it, as in p_{a(s)}."""
    for opening in dict.fromkeys(_BRACED_HEAD.findall(stated)):
        text = re.sub(rf"({re.escape(opening)})(\([^(){{}}]*\))\}}", r"\1}\2", text)
    return text


def _with_arguments(stated: str, text: str) -> str:
    """Where the problem defines L(w), an L with no argument is L(w). So is the first in L(1 - L)."""
    for name, argument in dict.fromkeys(_DEFINED.findall(stated)):
        own = rf"(?<![A-Za-z\\]){re.escape(name)}" if name.isalpha() else re.escape(name)
        ends = r"(?! *(?:[\w(_^']|\\left))"
        bare = rf"{own}(?:{ends}|(?= *\( *1 *- *{own}{ends}))"
        # The problem itself may pass the function to another, as to a divergence.
        if not re.search(rf"\( *{own}{ends}|{own} *\)", stated):
            text = _MATHS.sub(partial(_applied_in, bare, argument), text)
    return text


def _applied_in(function: str, argument: str, maths: re.Match[str]) -> str:
    """Not in "f is convex", or any other formula that speaks of the function itself."""
    return re.sub(function, lambda each: f"{each[0]}({argument})", maths[0]) if "=" in maths[0] else maths[0]


def _as_gradients(stated: str, text: str) -> str:
    """Where the problem asks about the gradient of L(w), so does a derivative of L(w) in w."""
    return _IN_ITS_ARGUMENT.sub(r"\\nabla \g<value>", text) if r"\nabla" in stated else text


def _with_moments(stated: str, text: str) -> str:
    """The usual names for the mean and the variance of one of the problem's random variables."""
    letters = sorted(set(_AVERAGED.findall(stated))) if not re.search(r"\\mu|\\sigma", stated) else []
    for position, letter in enumerate(letters, 1):
        marks = f"[{letter}{letter.lower()}{position}]"
        own = rf"(?:_(?:{marks}|\{{{marks}\}})" + ("|(?![_A-Za-z]))" if len(letters) == 1 else ")")
        variance = rf"\\sigma(?:{own}\^(?:2|\{{2\}})(?!_)|\^(?:2|\{{2\}}){own})"
        text = re.sub(variance, rf" \\operatorname{{Var}}({letter}) ", text)
        text = re.sub(rf"\\mu{own}", f" (E[{letter}])", text)
    return text


def _with_intersections(events: Collection[str], text: str) -> str:
    """Events that stand side by side are their intersection, as in P(A | B, C). A bar or a prime is "not"."""
    letters = "".join(sorted(each for each in events if len(each) == 1))
    if not letters:
        return text
    negated = rf"\\(?:bar|overline) *(?:\{{([{letters}])\}}|([{letters}]))|\b([{letters}])'(?!s)"
    text = re.sub(negated, r"\1\2\3^c", text)
    for word, sign in (("or", "cup"), ("and", "cap")):
        text = re.sub(rf"(?<=[{letters}]) *\\(?:text|mbox)\{{ *{word} *\}} *(?=[{letters}])", rf" \\{sign} ", text)
    text = _MATHS.sub(partial(_as_probabilities, letters), text)
    beside = re.compile(rf"(?<![a-z\\])([{letters}](?:\^c|\^\{{c\}})?) *,? *(?=[{letters}](?![a-z]))")
    return _PROBABILITY.sub(lambda each: each[1] + beside.sub(r"\1 \\cap ", each[2]), text)


def _as_probabilities(events: str, maths: re.Match[str]) -> str:
    """An identity or an inclusion between events is checked by what it says of their probabilities."""
    event = rf"(?:[{events}() ]|\^\{{?c\}}?|\\(?:cup|cap|setminus|left|right|Omega|emptyset|varnothing)\b)+"
    found = re.fullmatch(rf"(\$+|\\[(\[])({event})(=|\\subset(?:eq)?\b)({event})([.,]? *(?:\$+|\\[)\]]))", maths[0])
    if found is None:
        return maths[0]
    sizes = {r"\Omega": "1", r"\emptyset": "0", r"\varnothing": "0"}
    left, right = (sizes.get(side.strip(), f"P({side})") for side in (found[2], found[4]))
    return found[1] + left + (" = " if found[3] == "=" else r" \le ") + right + found[5]
