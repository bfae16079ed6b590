"""No token is dropped, and different notation never reads the same."""

import random
from collections import defaultdict

import pytest

from proofcheck.reading.claims import read_claim
from proofcheck.reading.formula import Unreadable
from proofcheck.reading.formula.syntax.vocabulary import FONTS, MEANINGS
from proofcheck.terms.glyphs import GREEK

SYNONYMS = [
    r"= == := \coloneqq \coloneq \triangleq \defeq =: \eqqcolon \equiv \doteq \leftarrow \gets \longleftarrow"
    r" \colonequals \Coloneqq \eqcolon \equalscolon",
    r"\succeq \succcurlyeq", r"\preceq \preccurlyeq", r"\uparrow \nearrow", r"\downarrow \searrow",
    r"\mapsto \longmapsto", r"\sim \thicksim", r"\approx \thickapprox",
    r"\ne \neq /= <>", r"< \lt", r"> \gt", r"<= =< \le \leq \leqslant \leqq", r">= \ge \geq \geqslant \geqq",
    r"-> \to \rightarrow \longrightarrow", r"\perp \bot \indep",
    r"=> ==> \implies \Rightarrow \Longrightarrow \therefore", r"\impliedby \Leftarrow \Longleftarrow",
    r"<=> <==> \iff \Leftrightarrow \Longleftrightarrow \leftrightarrow \longleftrightarrow",
    r"\land \wedge \&", r"\lor \vee",
    r"* \* \cdot \cdotp \centerdot \times", r"/ \div", r": \colon \vcentcolon",
    r"\setminus \backslash \smallsetminus", r"\top \intercal", r"\square \Box",
    r"\infty \infin",
    r"\emptyset \varnothing", r"... \ldots \dots \cdots \dotsb \dotsc \dotsm \dotso \dotsi \hdots",
    r"^ **", r"_ \_", r"' \' \prime",
    r"\| \Vert \lVert \parallel", r"| \vert \lvert \rvert",
    r"\neg \lnot", r"\hat \widehat \Hat", r"\tilde \widetilde \Tilde", r"\bar \overline \Bar",
    r"\epsilon \varepsilon", r"\log \ln", r"\sign \sgn", r"\tr \Tr \trace", r"\Var \var", r"\Cov \cov",
    r"\P \Pr \Prob", r"\arcsin \asin", r"\arccos \acos", r"\arctan \atan",
    r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac", r"\binom \dbinom \tbinom", r"\overset \stackrel",
    r"\mathrm \operatorname \operatornamewithlimits \mathop \rm \it",
    r"\mathbf \boldsymbol \bm \pmb \bf \bold \mathbfit \symbf \symbfit",
    r"\mathbb \mathds \mathbbm \mathbbmss \Bbb \symbb", r"\mathcal \cal", r"\mathsf \sf", r"\mathtt \tt",
    *(rf"\{name} \var{name}" for name in GREEK if name[0].isupper()),
]  # fmt: skip
LAYOUT = (
    r"& \\ \cr \newline \quad \qquad \substack \underbrace \underbracket \overbrace \overbracket \cancel \bcancel"
    r" \xcancel \mathit"
)

HOSTS = [
    "x@", "2@", "(x + y)@", "[x + y]@", "|x|@", r"\|x\|_2@", r"\lfloor x \rfloor@", r"\frac{x}{y}@", r"\sqrt{x}@",
    r"\binom{n}{k}@", "n!@", "f@(x)", "f(x)@", r"\sin@(x)", r"\sin(x)@", r"\exp@ x", r"\max@(x, y)", r"\max(x, y)@",
    r"\sum@ x_i", r"\sum_i@ x_i", r"\prod_i@ x_i", r"\max_i@ x_i", r"\lim@ x_n", r"\int@ x \, dx",
    r"\int_0^1@ x \, dx", r"\int_0^1 x \, dx@", r"\int_0^1 x \, d@x", r"\frac{d}{dx}@ x^3", r"\frac{d@}{dx} x^3",
    r"\frac{d}{dx@} x^3", r"\nabla@ f(x)", r"\nabla f@(x)", r"\partial@ x", r"\mathbb{E}@[X] + \mathbb{E}[X]",
    r"\mathbb{E}[X]@", "E@[X] + E[X]", r"\Pr@(X > 0)", r"\operatorname{Var}@(X)", r"\operatorname{Cov}@(X, Y)",
    r"\mathbb{1}@(x > 0)", r"\mathbb{1}(x > 0)@", r"\langle x, y \rangle@", r"\det@(A)", r"\Gamma@(x)", r"\mathbb{Z}@",
    "e@", r"\pi@", "x +@ y", "x -@ y", r"x \cdot@ y", "x /@ y", r"x \pm@ y", r"x \cup@ y", r"5\%@", r"\infty@",
    r"x_1 + \cdots@ + x_n", r"\begin{pmatrix} x \\ y \end{pmatrix}@",
    r"\begin{cases} 1 & x > 0 \\ 0 & x \le 0 \end{cases}@", "x =@ y", r"x \le@ y", r"x \in@ \mathbb{Z}",
    r"x \in \mathbb{Z}@", r"x \in [0, 1]@", r"x \in \{1, 2\}@", r"x \to@ y", r"x \sim@ y", r"\sum_{i \in S@} x_i",
    r"\sum_{i@=1}^n x_i", r"\left[ x^2 \right]_{x=0}^1@", r"\mathrm{erf}@(x)",
]  # fmt: skip
MARKS = ["", "'", "''", "^*", "^u", "^v", "_u", "_v", r"^\dagger", "^3", r"_{\text{new}}", "^-"]

FRAMES = [
    "# + #", "# - #", r"# \cdot #", r"\frac{#}{#}", "(#)^{#}", r"\sqrt[#]{#}", r"\log_{#}(#)", "# : #", r"# \bmod #",
    r"# \circ #", r"# \star #", r"# \wedge #", "f(#; #)", "f(#, #)", r"f(# \mid #)", r"\binom{#}{#}",
    r"\overline{# #}", r"\sum_{i=#}^{#} #", r"\sum^{#} #", r"\int^{#} # \, dt", r"\oint_{#} # \, dt",
    r"\lim_{t \to #} #", r"\Delta(#)", r"\operatorname{sinc} #", r"\overset{#}{x}", r"\underset{#}{x y}", "x[#]",
    r"\{#, #\}", r"\|#\|_{#}", "x_{#}^{(#)}", r"\underbrace{1 + \cdots + 1}_{#}", r"\mathbb{F}_{#}", r"# +_{#} #",
    r"{}^{#} C_{#}", r"(#) \text{ kg}", r"\begin{bmatrix} # & # \end{bmatrix}", r"\left. # \right|_{#}",
    r"E_{#}[X] + E[X]",
]  # fmt: skip
RELATIONS = [
    "# = #", r"# \le #", r"# \equiv # \pmod{#}", r"# = # \mod #", r"# =_{#} #", r"# \xrightarrow{#} #", "# : # = #",
    r"# \overset{#}{\to} #", r"# \underset{#}{\sim} #", r"# \in # + #",
]  # fmt: skip
LETTERS = [
    "a",
    "b",
    "c",
    "p",
    "q",
    "r",
    "s",
    "u",
    "v",
    "w",
    "y",
    "z",
    "alpha",
    "beta",
    "gamma",
    "eta",
    "kappa",
    "lambda",
    "mu",
    "nu",
    "xi",
    "rho",
    "sigma",
    "tau",
    "chi",
    "omega",
]


def reading(latex):
    try:
        return tuple((claim.goal, claim.givens) for link in read_claim(latex) for claim in link.claims)
    except Unreadable:
        return None


def alike(spellings):
    """The groups of different spellings that have one reading."""
    groups = defaultdict(list)
    for name, latex in spellings.items():
        groups[reading(latex)].append(name)
    return [names for read, names in groups.items() if read is not None and len(names) > 1]


@pytest.mark.parametrize(
    "frame",
    ["a @ b = c", "a @ b", "c = 2 @{a}", "c = 2 @{a}{b}", "c = 2 @_a^b u", r"c = @_a^b u \, du", "c = a @ b + u"],
)
def test_two_commands_read_alike_only_if_they_are_listed_as_synonyms(frame):
    commands = {*MEANINGS, *(f"\\{font}" for font in FONTS)} - set(LAYOUT.split())
    for names in alike({command: frame.replace("@", command) for command in sorted(commands)}):
        assert any(set(names) <= set(listed.split()) for listed in SYNONYMS), names


@pytest.mark.parametrize("host", HOSTS)
def test_every_script_changes_the_reading(host):
    related = any(f"x {sign}" in host for sign in ("=", r"\le@", r"\in", r"\to", r"\sim"))
    assert not alike({mark: host.replace("@", mark + " ") + ("" if related else " = c") for mark in MARKS})


@pytest.mark.parametrize("host", ["x@", "f@(x)", "(f g)@", r"\sin@ x", "(x + y)@"])
def test_brackets_in_a_superscript_make_it_no_power(host):
    assert not alike({mark: host.replace("@", mark) + " = c" for mark in ("^3", "^{(3)}", "^{[3]}", r"^{\{3\}}")})


def formula(chance):
    """Its text, with a # where each letter is to stand."""

    def term(depth):
        if depth == 0 or chance.random() < 0.4:
            return "#"
        first, *rest = chance.choice(FRAMES).split("#")
        return first + "".join(f"({term(depth - 1)}){piece}".replace("(#)", " # ") for piece in rest)

    first, *rest = chance.choice(RELATIONS).split("#")
    return first + "".join(term(2) + piece for piece in rest)


def filled(text, letters):
    first, *rest = text.split("#")
    names = (letter if len(letter) == 1 else f"\\{letter} " for letter in letters)
    return first + "".join(name + piece for name, piece in zip(names, rest, strict=False))


@pytest.mark.parametrize("seed", range(6))
def test_changing_or_deleting_any_letter_changes_the_reading(seed):
    chance, read = random.Random(seed), 0
    for text in (formula(chance) for _ in range(40)):
        if (count := text.count("#")) >= len(LETTERS):
            continue
        spare, *letters = chance.sample(LETTERS, count + 1)
        if (original := reading(written := filled(text, letters))) is None:
            continue
        read += 1
        for place in range(count):
            changed = filled(text, [*letters[:place], spare, *letters[place + 1 :]])
            assert reading(changed) != original, (written, changed)
            deleted = filled(text, [*letters[:place], " ", *letters[place + 1 :]])
            assert reading(deleted) != original, (written, deleted)
    assert read >= 20
