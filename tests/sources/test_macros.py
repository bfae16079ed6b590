"""What macros, conditionals and packages make of a formula."""

import pytest

from proofcheck.reading.source.rows import split_rows

LETTERS = (
    r"\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi}"
    r"\def\one#1{\expandafter\def\csname c#1\endcsname{\mathcal{#1}}} \each ABCDEFGHIJKLMNOPQRSTUVWXYZ\each"
)


@pytest.mark.parametrize(
    ("preamble", "typed", "read"),
    [
        (r"\NewDocumentCommand\p{s O{2} m}{\IfBooleanTF{#1}{-}{}#3^#2}", r"\p{a} \p*[3]{b}", "a^2-b^3"),
        (r"\NewDocumentCommand\f{o d()}{f\IfValueT{#1}{_#1}\IfNoValueF{#2}{(#2)}}", r"\f[1]((x)) \f", "f_1((x))f"),
        (r"\NewDocumentCommand\s{e{_^}}{S(#1,#2)}", r"\s^b_a", "S(a,b)"),
        (r"\def\pair(#1,#2){#2-#1}", r"\pair(a,{b,c})", "{b,c}-a"),
        (r"\newcommand\half{\over@two}\def\over@two#1{#1/2}", r"\half{x}", "x/2"),
        (r"\def\n{a+b}", r"\frac\n\n + \frac1\n", r"\frac{a+b}{a+b}+\frac{1}{a+b}"),
        (r"\def\a{1}\edef\b{\a}\def\a{2}", r"\a\b", "21"),
        (r"\def\n{\@ifstar{S}{N}}", r"\n* \n", "SN"),
        (r"\DeclarePairedDelimiterX\ip[2]\langle\rangle{#1,#2}", r"\ip*{u}{v}", r"\left\langleu,v\right\rangle"),
        (r"\newcommand\E[1][]{E\ifthenelse{\equal{#1}{}}{}{_{#1}}}", r"\E \E[p]", "EE_{p}"),
        (r"\newcommand\E[1]{\if\relax\detokenize{#1}\relax A\else B\fi}", r"\E{} \E{p}", "AB"),
        (r"\newcommand\R{\ensuremath{\mathbb{R}}\xspace}", r"x \in \R", r"x\in\mathbb{R}"),
        (LETTERS, r"\cA \cZ", r"\mathcal{A}\mathcal{Z}"),
        (r"\foreach \x in {a,...,e}{\expandafter\xdef\csname v\x\endcsname{\noexpand\vec\x}}", r"\vd", r"\vecd"),
        (r"\let\old\left \renewcommand\left{\mathopen{}\mathclose\bgroup\old}", r"\left(x\right)", r"\left(x\right)"),
        ("", r"x \textcolor{red}{+ 1} - \textcolor{red}{ab}^2", "x+1-{ab}^2"),
        (r"\usepackage{physics}", r"\norm*{v} \qty(x)", r"\left\|v\right\|(x)"),
        (
            r"\usepackage{physics}",
            r"\pdv[2]{f}{x} \dv{t}",
            r"\frac{\partial^{2}f}{\partialx^{2}}\frac{\mathrm{d}}{\mathrm{d}t}",
        ),
        (r"\usepackage{physics}\renewcommand\grad{G}", r"\grad", "G"),
        (r"\usepackage{commath}", r"\del[2]{x}", r"\left(x\right)"),
        ("", r"\grad", r"\grad"),
    ],
)
def test_a_formula_is_read_as_tex_would_expand_it(latex, preamble, typed, read):
    assert latex(f"${typed}$", preamble).formulas == [read]


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        ("", r"\iffalse $n$ \ifx ab $n$\fi \else $y$\fi"),
        ("", r"\iffalse $a \iff b$ \fi $y$"),
        (r"\newif\ifkey \keytrue", r"\ifkey $y$\else $n$\fi"),
        (r"\newif\ifkey", r"\unless\ifkey $y$\else $n$\fi"),
        (r"\def\key{}", r"\ifdefined\key $y$\fi \ifdefined\other $n$\fi"),
        ("", r"\ifx\key\undefined $y$\else $n$\fi"),
        (r"\def\level{2}", r"\ifnum\level>1 $y$\else $n$\fi"),
        ("", r"\ifcase 1 $n$\or $y$\or $n$\else $n$\fi"),
        (r"\newtoggle{key}\toggletrue{key}", r"\iftoggle{key}{$y$}{$n$}"),
        (r"\newboolean{key}", r"\ifthenelse{\boolean{key}}{$n$}{$y$}"),
        (r"\excludecomment{draft}", r"\begin{draft}$n$\end{draft} $y$"),
        (r"\newenvironment{draft}{\comment}{\endcomment}", r"\begin{draft}$n$\end{draft} $y$"),
        (r"\newenvironment{draft}{\setbox0\vbox\bgroup}{\egroup}", r"\begin{draft}$n$\end{draft} $y$"),
        (
            r"\NewEnviron{solution}{}\NewEnviron{shown}{\BODY}",
            r"\begin{solution}$n$\end{solution}\begin{shown}$y$\end{shown}",
        ),
        (r"\newcommand\todo[1]{}", r"\todo{$n$} $y$"),
        ("", r"\href{http://example.org/a%20b}{$y$} \verb|$n$| % $n$"),
    ],
)
def test_only_what_is_printed_is_read(latex, preamble, body):
    read = latex(body, preamble)
    assert (read.formulas, read.page.notes) == (["y"], [])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (r"\ifdim\textwidth>5cm $a$\else $b$\fi", "only running TeX"),
        (r"\ifthenelse{\isodd{\value{page}}}{Assume nothing.}{}", "only running TeX"),
        (r"\def\f{\f x} \f", "calls itself"),
    ],
)
def test_what_cannot_be_expanded_costs_only_its_own_place(latex, body, cause):
    read = latex(f"$x$ {body} $y$")
    assert read.text == "$x$ [gap] $y$"
    assert cause in read.page.gaps[0]
    assert read.page.notes[0].startswith("line 3: ")


def test_a_conditional_that_is_never_closed_is_reported(latex):
    read = latex(r"$x$ \iffalse $n$")
    assert read.text == "$x$ [gap]"


def test_an_undecided_conditional_spoils_a_formula_but_not_a_layout(latex):
    read = latex(r"\ifdim\a>\b \vspace{2pt}\fi $x \ifodd\c + \else - \fi 1$")
    assert not read.page.gaps
    assert "only running TeX" in read.maths[0].problem


def test_a_macro_with_two_possible_meanings_has_none(latex):
    assert latex(r"$\k$", r"\ifdraft \def\k{1}\else \def\k{2}\fi").formulas == [r"\k"]


def test_a_redefinition_ends_with_its_group(latex):
    body = r"{\def\k{2} {}$\k$} $\k$ \begin{quote}\renewcommand\k{3}$\k$\end{quote} $\k$ {\gdef\k{4}} $\k$"
    assert latex(body, r"\def\k{1}").formulas == ["2", "1", "3", "1", "4"]


def test_a_long_argument_is_read_whole(latex):
    assert latex(rf"\key{{{'Words. ' * 5000} $y$}}", r"\newcommand\key[1]{#1}").formulas == ["y"]


@pytest.mark.parametrize(
    ("typed", "read", "noted"),
    [
        (r"a \uncover<2->{+ b} \pause \onslide<3-> + c", "a+b+c", False),
        (r"x = \only<1>{a}\only<2>{b}", "x=b", True),
        (r"x = \alt<2>{a}{b} \alert<1>{+ c}", "x=a+c", True),
        (r"x = \only<-2>{a} \visible<3->{b}", "x=b", True),
        (r"x = \only<+>{a}\only<+>{b}", r"x=\onlya\onlyb", False),
    ],
)
def test_overlays_that_replace_each_other_are_not_read_side_by_side(latex, typed, read, noted):
    found = latex(f"${typed}$")
    assert (found.formulas, bool(found.page.notes)) == ([read], noted)


@pytest.mark.parametrize(
    "preamble",
    [
        r"\NewEnviron{slide}[1]{\begin{frame}{#1}\begin{itemize}\BODY\end{itemize}\end{frame}}",
        r"\NewEnviron{slide}[1]{\wrap{\BODY}}\newcommand\wrap[1]{\begin{center}#1\end{center}}",
        r"\NewEnviron{slide}[1]{\show}\newcommand\show{\BODY}",
        r"\NewDocumentEnvironment{slide}{m +b}{\begin{frame}{#1}#2\end{frame}}{}",
        r"\NewDocumentEnvironment{slide}{m +b}{}{\begin{frame}{#1}#2\end{frame}}",
    ],
)
def test_a_body_that_is_taken_as_an_argument_keeps_its_places(latex, preamble):
    read = latex("\\begin{slide}{Title}\n$x$\n\n  $y$\n\\end{slide}", preamble)
    assert [(place.line, place.column) for place in read.places] == [(4, 2), (6, 4)]


@pytest.mark.parametrize(
    ("sign", "spelt"),
    [
        (r"\displaystyle_{\le}^{(a)}", r"\overset{(a)}{\le}"),
        (r"{}_{=}^{\textcircled{1}}", r"\overset{\textcircled{1}}{=}"),
        (r"\mathop{\ge}\limits^{\eqref{a}}", r"\overset{\eqref{a}}{\ge}"),
        (r"\mathop{<}_1", r"\underset{1}{<}"),
        (r"\buildrel (1) \over =", r"\stackrel{(1)}{=}"),
        (r"\le_{\mathrm{st}}", r"\le_{\mathrm{st}}"),
    ],
)
def test_a_reference_over_a_sign_has_one_spelling(latex, sign, spelt):
    (row,) = split_rows(latex(r"\[ x \sign y \]", rf"\newcommand\sign{{{sign}}}").maths[0].text)
    assert row.text.chars.replace(" ", "") == f"x{spelt}y"
