"""What each command, sign and word is: its kind of token, and its one canonical spelling."""

from proofcheck.terms.glyphs import ACCENTS, GREEK


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


ELEMENTARY = words(
    "exp log ln lg sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth sign abs floor ceil tr det"
)
BINDING = words("sum prod max min argmax argmin sup inf lim limsup liminf bigcup bigcap")
INTEGRALS = words("int iint iiint oint")
CHANCE = frozenset({"E", "P", "Var", "Cov", "indicator"})

WORDS = {word: word for word in ELEMENTARY | BINDING | {"Var", "Cov", "arg"}} | {
    "sgn": "sign", "Tr": "tr", "trace": "tr", "var": "Var", "cov": "Cov", "Pr": "P", "Prob": "P",
    "asin": "arcsin", "acos": "arccos", "atan": "arctan",
}  # fmt: skip
"""Operators that may be spelt with a backslash, upright, or as bare letters."""

STYLED_WORDS = {
    **{(font, letter): letter for font in ("mathbb", "mathrm", "mathbf", "mathsf") for letter in "EP"},
    **{(font, "1"): "indicator" for font in ("mathbb", "mathbf")},
    ("mathbb", "I"): "indicator",
    ("mathbb", "V"): "Var",
}

FONTS = {
    **dict.fromkeys(("mathrm", "operatorname", "mathit", "rm", "it", "mathop"), "mathrm"),
    "operatornamewithlimits": "mathrm",
    **dict.fromkeys(("mathbf", "boldsymbol", "bm", "pmb", "bf", "bold", "mathbfit", "symbf", "symbfit"), "mathbf"),
    **dict.fromkeys(("mathbb", "mathds", "mathbbm", "mathbbmss", "Bbb", "symbb"), "mathbb"),
    **dict.fromkeys(("mathcal", "cal"), "mathcal"),
    **{font: font for font in ("mathscr", "mathsf", "mathtt", "mathfrak")},
    "sf": "mathsf",
    "tt": "mathtt",
}
TEXT_FONTS = {
    **dict.fromkeys(("text", "textrm", "textit", "textnormal", "textup", "mbox", "hbox", "emph"), "mathrm"),
    "textbf": "mathbf",
    "textsf": "mathsf",
    "texttt": "mathtt",
}

PROSE = words(
    "and or if iff for all any every each some where with when whenever since because so hence thus therefore then "
    "is are otherwise else implies independent iid by not"
)
"""Words that are never the name of a quantity."""

ACRONYMS = words("LHS RHS MSE RSS TSS ESS SSE SSR SST MLE MAP")

DROPPED = words(
    "displaystyle textstyle scriptstyle limits nolimits nonumber notag qed qedhere checkmark "
    "allowbreak nobreak relax strut mathstrut small footnotesize large Large normalsize hfill hline mathrel mathbin "
    "mathord mathopen mathclose mathclap mathllap mathrlap smash ensuremath boxed ! / "
    "scriptscriptstyle scriptsize tiny hfil negthinspace negmedspace negthickspace displaybreak mathinner mathpunct "
    "shoveleft shoveright noindent centering leavevmode protect boldmath"
)
DROPPED_WITH_ARGUMENT = words("label tag phantom hphantom vphantom color textcolor vspace index footnote cmidrule")
THIN_SPACES = frozenset(
    {",", ";", ":", ">", " ", "\n", "enskip", "thinspace", "enspace", "medspace", "thickspace", "space"}
)
SIZES = frozenset(
    {"left", "right", "middle"} | {size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", *"lrm")}
)


def _spellings(kind: str, table: dict[str, str]) -> dict[str, tuple[str, str]]:
    return {spelling: (kind, text) for text, spellings in table.items() for spelling in spellings.split()}


def _verbatim(kind: str, spellings: str) -> dict[str, tuple[str, str]]:
    return {spelling: (kind, spelling) for spelling in spellings.split()}


MEANINGS: dict[str, tuple[str, str]] = {
    **{f"\\{name}": ("letter", f"\\{name}") for name in GREEK},
    **{f"\\var{name}": ("letter", f"\\{name}") for name in GREEK if name[0].isupper()},
    **{f"\\up{name}": ("letter", rf"\mathrm{{\{name}}}") for name in GREEK if name[0].islower() and name != "pi"},
    **{f"\\{spelling}": ("word", word) for spelling, word in WORDS.items()},
    **{f"\\{name}": ("letter", rf"\mathrm{{{name}}}") for name in ("dim", "ker", "deg", "gcd", "Re", "Im")},
    **{f"\\{name}": ("letter", rf"\mathbb{{{name}}}") for name in "RNZQ"},
    **{f"\\{name}": ("accent", name) for name in ACCENTS},
    **_spellings("accent", {"hat": r"\widehat \Hat", "tilde": r"\widetilde \Tilde", "bar": r"\overline \Bar"}),
    **{f"\\{name}": ("word", name) for name in (*sorted(INTEGRALS), "E", "P", "nabla")},
    **_spellings(
        "relation",
        {
            "=": "= ==",
            "!=": r"\ne \neq /= <>",
            "<": r"< \lt",
            ">": r"> \gt",
            "<=": r"<= =< \le \leq \leqslant \leqq",
            ">=": r">= \ge \geq \geqslant \geqq",
            ":=": r":= \coloneqq \coloneq \colonequals \Coloneqq \triangleq \defeq",
            "=:": r"=: \eqqcolon \eqcolon \equalscolon",
            r"\succeq": r"\succeq \succcurlyeq",
            r"\preceq": r"\preceq \preccurlyeq",
            r"\uparrow": r"\uparrow \nearrow",
            r"\downarrow": r"\downarrow \searrow",
            r"\mapsto": r"\mapsto \longmapsto",
            "<-": r"\leftarrow \gets \longleftarrow",
            "in": r"\in",
            "~": r"\sim \thicksim",
            "approx": r"\approx \thickapprox",
            r"\to": r"-> \to \rightarrow \longrightarrow",
            r"\perp": r"\perp \bot \indep",
        },
    ),
    **_verbatim(
        "relation",
        r"\notin \propto \subset \subseteq \supset \supseteq \ll \gg \prec \succ \lesssim "
        r"\gtrsim \subsetneq \nsim \ni \nless \ngtr \gtrless \lessgtr \nRightarrow \leadsto "
        r"\asymp \nleq \ngeq \equiv \doteq \simeq \cong \nsubseteq \supsetneq \nmid \lll \ggg \approxeq "
        r"\lessapprox \gtrapprox \rightsquigarrow \hookrightarrow \rightharpoonup \vdash \models \nsucceq \npreceq "
        r"\lneq \lneqq \gneq \gneqq \nleqslant \ngeqslant \nleqq \ngeqq \subsetneqq \supsetneqq \nsupseteq \nprec "
        r"\nsucc \ncong \sqsubseteq \sqsupseteq \precsim \succsim \eqsim \rightrightarrows",
    ),
    **_spellings(
        "joiner",
        {
            "implies": r"=> ==> \implies \Rightarrow \Longrightarrow \therefore",
            "implied_by": r"\impliedby \Leftarrow \Longleftarrow",
            "iff": r"<=> <==> \iff \Leftrightarrow \Longleftrightarrow \leftrightarrow \longleftrightarrow",
            "and": r"\land \wedge \&",
            "or": r"\lor \vee",
            "since": r"\because",
            "forall": r"\forall",
            "exists": r"\exists",
        },
    ),
    **_spellings("not", {r"\neg": r"\neg \lnot"}),
    **_spellings("sign", {"*": r"* \*", "/": r"/ \div", r"\cdot": r"\cdot \cdotp \centerdot", "!": "!", "%": r"\%"}),
    **_verbatim("sign", r"+ - \pm \mp \times"),
    **_verbatim(
        "foreign",
        r"\cup \cap \setminus \circ \otimes \oplus \odot \bullet \dagger \top \# "
        r"\triangle \sqcup \uplus \complement \angle \ast \star \bmod \mod \blacksquare",
    ),
    **_spellings(
        "foreign",
        {
            r"\setminus": r"\backslash \smallsetminus",
            r"\top": r"\intercal",
            r"\square": r"\square \Box",
            r"\emptyset": r"\emptyset \varnothing",
        },
    ),
    **_spellings("infinity", {r"\infty": r"\infty \infin"}),
    **_spellings("differential", {r"\partial": r"\partial"}),
    **_spellings("dots", {r"\ldots": r"... \ldots \dots \cdots \dotsb \dotsc \dotsm \dotso \dotsi \hdots"}),
    **_verbatim("foreign", r"\vdots \ddots"),
    **_spellings("open", {"(": "(", "[": r"[ \lbrack", r"\{": r"\{ \lbrace", "|": r"\lvert", r"\|": r"\lVert"}),
    **_spellings("close", {")": ")", "]": r"] \rbrack", r"\}": r"\} \rbrace", "|": r"\rvert", r"\|": r"\rVert"}),
    **_verbatim("open", r"{ \langle \lfloor \lceil"),
    **_verbatim("close", r"} \rangle \rfloor \rceil"),
    **_spellings("bar", {"|": r"| \vert", r"\|": r"\| \Vert \parallel"}),
    **_spellings("mid", {r"\mid": r"\mid"}),
    **_spellings("script", {"^": "^ **", "_": r"_ \_", "'": r"' \' \prime"}),
    **_spellings("comma", {",": ","}),
    **_spellings("semicolon", {";": ";"}),
    **_spellings("colon", {":": r": \colon \vcentcolon"}),
    **_spellings("stop", {".": "."}),
    **_spellings("gap", {r"\quad": r"\quad \qquad"}),
    **_spellings("cell", {"&": "&"}),
    **_spellings("row", {"\\\\": r"\\ \cr \newline"}),
    **_spellings("infix", {"frac": r"\over", "binom": r"\choose"}),
    **_spellings(
        "command",
        {
            "frac": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac",
            "binom": r"\binom \dbinom \tbinom",
            "sqrt": r"\sqrt",
            "overset": r"\overset \stackrel",
            "underset": r"\underset",
            "underbrace": r"\underbrace \underbracket",
            "overbrace": r"\overbrace \overbracket",
            "cancel": r"\cancel \bcancel \xcancel",
            "substack": r"\substack",
            "circled": r"\textcircled",
            "|": r"\abs",
            r"\|": r"\norm",
            "not": r"\not",
        },
    ),
}

CLOSERS = {
    "(": ")", "[": "]", "{": "}", r"\{": r"\}", "|": "|", r"\|": r"\|",
    r"\langle": r"\rangle", r"\lfloor": r"\rfloor", r"\lceil": r"\rceil",
}  # fmt: skip

CONSTANT = r"\text{const}"
"""Some constant, and a different one each time."""

NUMERIC_OPERATIONS = frozenset(
    {CONSTANT, *words(r": | ' {} \bmod \mod \wedge \vee \# \angle \top \bullet \vdots \ddots")}
)
"""The `foreign` tokens that stand among numbers. Any other may take and give sets, maps or matrices."""

DEFINING = (":=", "=:", "<-", r"\equiv", r"\doteq")
"""These are read as `=`."""

ORDERS = frozenset({"<", "<=", ">", ">="})
COMPARISONS = ORDERS | {"=", "!="}
