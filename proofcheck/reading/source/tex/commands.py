"""What LaTeX's own commands and environments print in prose. A signature is written as for \\NewDocumentCommand."""

from proofcheck.reading.source.page import BEGIN_ASIDE, BEGIN_STATEMENT, END_ASIDE, END_PROOF, END_STATEMENT
from proofcheck.reading.source.tex.macros import Environment, Macro, signature

# These marks last only until the prose is finished.
BEGIN_UNDECIDED, END_UNDECIDED = "\x0e", "\x0f"
"""Around both branches of a conditional that could not be decided."""
BEGIN_TABLE, BEGIN_PROGRAM, BEGIN_PICTURE, BEGIN_HEADING, END_REGION = "\x10", "\x11", "\x12", "\x13", "\x14"
BEGIN_STRUCK = "\x18"
"""Of a region that is printed with a line through it."""
OPEN_LIST, CLOSE_LIST, ITEM = "\x15", "\x16", "\x17"

_PARAGRAPH = "\n\n"
_OVERLAY = "d<>"
UNTITLED_FRAME = "Frame"


UNREAD = r"\proofcheck@unread"
"""Stands, with the cause as its argument, for what the reader of a PDF or a Word file could not read."""
OPEN_STATEMENT, CLOSE_STATEMENT = r"\proofcheck@statement", r"\proofcheck@endstatement"
"""Around a theorem that prints its own label."""
UNSEEN_NOTE = "text that is not visible is not read"
_ESCAPES = str.maketrans(
    {"%": r"\%", "&": r"\&", "_": r"\_", "\\": "＼", "$": "＄", "{": "｛", "}": "｝", "#": "＃", "~": "∼"}
)


def escaped(prose: str) -> str:
    """LaTeX that prints these words and does nothing else."""
    return prose.translate(_ESCAPES)


def unread(cause: str) -> str:
    return f"{UNREAD}{{{escaped(cause).replace(chr(92), '')}}}".replace("%", "％")


def heading(level: int, title: str) -> str:
    """A macro prints one # for every two."""
    return f"\n\n{BEGIN_HEADING}{'##' * level} {title}{END_REGION}\n\n"


def _commands(names: str, arguments: str, printed: str) -> dict[str, Macro]:
    return {f"\\{name}": Macro(printed, signature(arguments)) for name in names.split()}


def _environments(names: str, arguments: str, begin: str = _PARAGRAPH, end: str = _PARAGRAPH) -> dict[str, Environment]:
    return dict.fromkeys(names.split(), Environment(Macro(begin, signature(arguments)), Macro(end)))


COMMANDS = {
    **_commands("part chapter", "s o m", heading(1, "#3")),
    **_commands("section", "s o m", heading(2, "#3")),
    **_commands("subsection", "s o m", heading(3, "#3")),
    **_commands("subsubsection", "s o m", heading(4, "#3")),
    **_commands("frametitle", f"{_OVERLAY} o m", heading(5, "#3")),
    **_commands("frame", f"{_OVERLAY} o m", heading(5, UNTITLED_FRAME) + "#3\n\n"),
    **_commands("paragraph subparagraph framesubtitle", "s m", "\n\n**#2**"),
    **_commands("textbf textit emph", f"{_OVERLAY} m", "**#2**"),
    **_commands(
        "textrm textsf texttt textsc textsl textup textmd textnormal text mbox hbox fbox underline uline hl alert"
        " structure centerline only uncover visible action",
        f"{_OVERLAY} m",
        "#2",
    ),
    **_commands("alt", f"{_OVERLAY} m m", "#2\n\n#3"),
    **_commands("invisible", f"{_OVERLAY} m", "#2"),
    **_commands("onslide", f"s t+ {_OVERLAY}", ""),
    **_commands("sout xout deleted", "o m", f"{BEGIN_STRUCK}#2{END_REGION}"),
    **_commands("replaced", "o m m", f"#2{BEGIN_STRUCK}#3{END_REGION}"),
    **_commands("added", "o m", "#2"),
    **_commands("enquote", "s m", "“#2”"),
    **_commands("texorpdfstring", "m m", "#1"),
    **_commands("hyperref", "o m", "#2"),
    **_commands("textcolor colorbox href hyperlink hypertarget rotatebox", "o m m", "#3"),
    **_commands("scalebox raisebox", "m o o m", "#4"),
    **_commands("resizebox fcolorbox multicolumn multirow", "s m m m", "#4"),
    **_commands("parbox", "o o o m m", "#5"),
    **_commands("makebox framebox", "o o m", "#3"),
    **_commands(
        "footnote footnotetext marginpar marginnote sidenote todo thanks", "o m", f"{BEGIN_ASIDE}#2{END_ASIDE}"
    ),
    **_commands("caption subcaption", "s o m", f"\n\n{BEGIN_ASIDE}#3{END_ASIDE}\n\n"),
    **_commands("captionof", "m o m", f"\n\n{BEGIN_ASIDE}#3{END_ASIDE}\n\n"),
    **_commands("item", f"{_OVERLAY} o {_OVERLAY}", f"{ITEM}**#2** "),
    **_commands("question", "o", "\n\n**Question.** "),
    **_commands("qed blacksquare square Box QED", "", f"\n\n{END_PROOF}\n\n"),
    **_commands("par newpage clearpage cleardoublepage bigskip medskip smallskip framebreak appendix", "", _PARAGRAPH),
    **_commands("column", "o m", _PARAGRAPH),
    **_commands("\\ newline", "s o", "\n"),
    **_commands("url", "m", "…"),
    **_commands("ldots dots textellipsis", "", "..."),
    OPEN_STATEMENT: Macro(f"\n\n{BEGIN_STATEMENT}"),
    CLOSE_STATEMENT: Macro(f"\n\n{END_STATEMENT}\n\n"),
    r"\%": Macro("%"),
    r"\&": Macro("&"),
    r"\_": Macro("_"),
    **dict.fromkeys((r"\ ", "\\\n"), Macro(" ")),
    **_commands(", ; : ! quad qquad hfill hfil vfill enspace thinspace space nobreakspace", "", " "),
    **_commands(
        "- / @ noindent indent maketitle tableofcontents titlepage centering raggedright raggedleft relax protect"
        " xspace ignorespaces ignorespacesafterend unskip leavevmode null nobreak allowbreak sloppy qedhere"
        " bf it em rm sf tt sc sl bfseries mdseries itshape scshape slshape upshape rmfamily sffamily ttfamily"
        " tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge selectfont boldmath"
        " hline toprule midrule bottomrule hrule begingroup endgroup bgroup egroup makeatletter makeatother"
        " frontmatter normalfont phantomsection mainmatter backmatter onecolumn endMakeFramed",
        "",
        "",
    ),
    **_commands("pause pagebreak linebreak nopagebreak footnotemark allowdisplaybreaks printbibliography", "o", ""),
    **_commands("vskip hskip kern parindent parskip itemsep topsep baselineskip", "L", " "),
    **_commands(
        "vspace hspace phantom vphantom hphantom index includegraphics title subtitle author date institute"
        " bibliographystyle pagestyle thispagestyle pagenumbering stepcounter refstepcounter newcounter theoremstyle"
        " usebox cline cmidrule tikzset hypersetup captionsetup lstset lstinputlisting bibliography nocite linespread"
        " MakeFramed",
        "s o m",
        "",
    ),
    **_commands("color", f"{_OVERLAY} o m", ""),
    **_commands("cite citep citet citealp citealt citeauthor citeyear parencite textcite autocite", "s o o m", ""),
    **_commands("setlength addtolength setcounter addtocounter numberwithin rule fontsize markboth", "o m m", ""),
    **_commands("setkeys setbeamercolor setbeamerfont pgfmathsetmacro colorlet", "s m m", ""),
    **_commands("setbeamertemplate", "m o g", ""),
    **_commands("addcontentsline definecolor", "m m m", ""),
}

ENVIRONMENTS = {
    **_environments("itemize enumerate description compactitem compactenum inparaenum", "o", OPEN_LIST, CLOSE_LIST),
    **_environments("questions parts subparts", "", OPEN_LIST, CLOSE_LIST),
    **_environments("list", "m m", OPEN_LIST, CLOSE_LIST),
    **_environments("tabular longtable tabu tblr", "o m", f"\n\n{BEGIN_TABLE}", f"{END_REGION}\n\n"),
    **_environments("tabbing", "", f"\n\n{BEGIN_TABLE}", f"{END_REGION}\n\n"),
    **_environments("tabularx tabulary tabular*", "m o m", f"\n\n{BEGIN_TABLE}", f"{END_REGION}\n\n"),
    **_environments("algorithm algorithmic algorithm2e pseudocode", "o", f"\n\n{BEGIN_PROGRAM}", f"{END_REGION}\n\n"),
    **_environments(
        "tikzpicture tikzcd pgfpicture picture pspicture circuitikz forest asy",
        "",
        f"\n\n{BEGIN_PICTURE}",
        f"{END_REGION}\n\n",
    ),
    **_environments("frame", f"{_OVERLAY} o o G{{{UNTITLED_FRAME}}} g", heading(5, "#4") + "#5\n\n"),
    **_environments("minipage subfigure subtable column multicols overlayarea lrbox adjustbox spacing", "o o o m"),
    **_environments("wrapfigure wraptable adjustwidth", "o m m"),
    **_environments("thebibliography", "m b", ""),
    **_environments("subequations", "", "", ""),
}
OTHER_ENVIRONMENT = Environment(Macro(_PARAGRAPH, signature(f"{_OVERLAY} o")), Macro(_PARAGRAPH))
