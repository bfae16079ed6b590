"""The commands that define macros and environments. Each reader takes what follows its command."""

import re
from collections.abc import Callable
from typing import TypeAlias

from proofcheck.reading.source.tex.blocks import KIND_OF, kind_in
from proofcheck.reading.source.tex.macros import Environment, Kind, Macro, Parameter, counted, patterned, signature
from proofcheck.reading.source.tex.stream import NOTHING, Stream

Defined: TypeAlias = dict[str, Macro | Environment]

HIDDEN = Environment(Macro(r"\@hide"), Macro(""))
"""Its body is not printed."""

_PATTERN = re.compile(r"(?:\\.|[^{}\\]){0,200}(?=\{)", re.DOTALL)
_HIDING = re.compile(r"\\(?:comment|verbatim)(?![A-Za-z@])|\\setbox\s*(?:\d+|\\[\w@]+)\s*=?\s*\\vbox\s*\\bgroup")
_MORE_THAN_A_LABEL = re.compile(r"\\(?:@hide|if|If|BODY)|\$")


def _name(stream: Stream) -> str:
    stream.accept("*")
    return stream.argument().chars.strip()


def _counted(stream: Stream) -> tuple[Parameter, ...]:
    return counted(stream.bracketed("[", "]"), stream.bracketed("[", "]"))


def _new_command(stream: Stream) -> Defined:
    name, parameters = _name(stream), _counted(stream)
    return {name: Macro(stream.argument().chars, parameters)}


def _document_command(stream: Stream) -> Defined:
    name, parameters = _name(stream), signature(stream.argument().chars)
    return {name: Macro(stream.argument().chars, parameters)}


def _with_defaults(stream: Stream) -> Defined:
    """The xargs package numbers its optional arguments: [1=a, 3=b]."""
    name, count, options = _name(stream), stream.bracketed("[", "]"), stream.bracketed("[", "]")
    defaults = dict(re.findall(r"([1-9])\s*(?:=\s*(\{[^{}]*\}|[^,]*))?", options.chars if options else ""))
    parameters = tuple(
        Parameter(Kind.OPTIONAL, "[", "]", defaults[str(n)]) if str(n) in defaults else parameter
        for n, parameter in enumerate(counted(count, None), 1)
    )
    return {name: Macro(stream.argument().chars, parameters)}


def _def(stream: Stream) -> Defined:
    name, pattern = stream.token().chars, stream.match(_PATTERN)
    return {} if pattern is None else {name: patterned(stream.argument().chars, pattern.chars)}


def _paired_delimiter(stream: Stream, *, counts: bool = False, around: bool = False) -> Defined:
    name, parameters = _name(stream), _counted(stream) if counts else signature("m")
    before = stream.argument().chars if around else ""
    left, right = (stream.argument().chars.strip() or "." for _ in range(2))
    after = stream.argument().chars if around else ""
    body = rf"{before}\left{left} {stream.argument().chars if counts else '#1'} \right{right} {after}"
    # A star or a size may come first, so each argument moves two places on.
    body = re.sub(r"#([1-7])", lambda number: f"#{int(number[1]) + 2}", body).replace(r"\delimsize", r"\middle")
    return {name: Macro(body, signature("s o") + parameters)}


def _new_if(stream: Stream) -> Defined:
    name = stream.argument().chars
    switches = {f"\\{name[3:]}{value}": Macro(rf"\let{name}\if{value}") for value in ("true", "false")}
    return {name: Macro(r"\iffalse", final=True), **switches}


def _environment(name: str, parameters: tuple[Parameter, ...], begin: str, end: str) -> Defined:
    """One that only prints a label such as "Proof." becomes the standard block, whatever its layout."""
    if not re.search(r"\\(?:un[vh])?(?:use)?(?:box|copy)(?![A-Za-z])", end):
        begin = _HIDING.sub(r"\\@hide", begin)
    inner = re.findall(r"\\begin\s*\{([A-Za-z]+)", begin)
    kind = kind_in(re.sub(r"\\(?:begin|[A-Za-z]*(?:counter|color|label))\s*\{[^{}]*\}", "", begin)) or KIND_OF.get(name)
    takes_body = any(parameter.kind is Kind.BODY for parameter in parameters)
    if kind and not (takes_body or _MORE_THAN_A_LABEL.search(begin) or KIND_OF.keys() & inner):
        words = " ".join(f"#{n}" for n, each in enumerate(parameters, 1) if each.kind is not Kind.FLAG)
        lists = [each for each in inner if each in ("itemize", "enumerate")]
        begin = rf"\@begin{{{kind}}}[{{{words}}}]" + "".join(rf"\begin{{{each}}}" for each in lists)
        end = "".join(rf"\end{{{each}}}" for each in lists) + rf"\@end{{{kind}}}"
    return {name: Environment(Macro(begin, parameters), Macro(end))}


def _new_environment(stream: Stream) -> Defined:
    return _environment(_name(stream), _counted(stream), stream.argument().chars, stream.argument().chars)


def _document_environment(stream: Stream) -> Defined:
    name, parameters = _name(stream), signature(stream.argument().chars)
    return _environment(name, parameters, stream.argument().chars, stream.argument().chars)


def _environ(stream: Stream) -> Defined:
    """The environ package calls the body \\BODY."""
    name, parameters = _name(stream), (*_counted(stream), *signature("b"))
    begin = rf"\setaside@\BODY{{#{len(parameters)}}}{stream.argument().chars}"
    return {name: Environment(Macro(begin, parameters), Macro(""))}


def _set_aside(stream: Stream) -> Defined:
    name, body = _name(stream), stream.argument()
    return {name: Macro(body.chars, placed=body)}


def _theorem(name: str, title: str, arguments: str = "o", label: str = "") -> Defined:
    """A kind that is not known is a remark, with the author's own word for it as its title."""
    kind = kind_in(title) or KIND_OF.get(name.rstrip("*").lower())
    own = "" if kind else f"{title} "
    begin = Macro(rf"\@begin{{{kind or 'remark'}}}[{{{own}#{1 + bool(label)}}}]{label}", signature(arguments))
    return {name: Environment(begin, Macro(rf"\@end{{{kind or 'remark'}}}"))}


def _new_theorem(stream: Stream, *, fonts: int = 0) -> Defined:
    stream.bracketed("[", "]")
    name, _, title, _ = _name(stream), stream.bracketed("[", "]"), stream.argument(), stream.bracketed("[", "]")
    for _ in range(fonts):
        stream.argument()
    return _theorem(name, title.chars)


def _declare_theorem(stream: Stream) -> Defined:
    before, name, after = stream.bracketed("[", "]"), _name(stream), stream.bracketed("[", "]")
    title = re.search(r"\b(?:name|title|heading)\s*=([^,]*)", (before or after or NOTHING).chars)
    return _theorem(name, title[1] if title else name)


def _boxed_theorem(stream: Stream) -> Defined:
    stream.bracketed("[", "]")
    name, title, _, prefix = (stream.argument().chars for _ in range(4))
    return _theorem(name, title, "o m m", rf"\label{{{prefix}:#3}}") | _theorem(f"{name}*", title, "o m", " ")


def _box(stream: Stream) -> Defined:
    """A coloured box prints its options' title, and no other part of them."""
    stream.bracketed("[", "]")
    name, parameters, options = _name(stream), _counted(stream), stream.argument().chars
    title = re.search(r"\btitle\s*=\s*(\{[^{}]*\}|[^,{}]*)", options)
    return _environment(name, parameters, rf"\par {title[1] if title else ''}\par", r"\par")


def _hidden(stream: Stream) -> Defined:
    return {_name(stream): HIDDEN}


def _listing(stream: Stream) -> Defined:
    return dict.fromkeys(_new_environment(stream), HIDDEN)


def _each(names: str, read: Callable[[Stream], Defined]) -> dict[str, Callable[[Stream], Defined]]:
    return {f"\\{name}": read for name in names.split()}


def _xparse(what: str) -> str:
    return " ".join(f"{verb}{what}" for verb in ("New", "Renew", "Provide", "Declare"))


DEFINERS = {
    **_each("newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd", _new_command),
    **_each(f"{_xparse('DocumentCommand')} {_xparse('ExpandableDocumentCommand')}", _document_command),
    **_each("newcommandx renewcommandx", _with_defaults),
    **_each("def gdef edef xdef", _def),
    r"\DeclarePairedDelimiter": _paired_delimiter,
    r"\DeclarePairedDelimiterX": lambda stream: _paired_delimiter(stream, counts=True),
    r"\DeclarePairedDelimiterXPP": lambda stream: _paired_delimiter(stream, counts=True, around=True),
    r"\newif": _new_if,
    **_each("newenvironment renewenvironment", _new_environment),
    **_each(_xparse("DocumentEnvironment"), _document_environment),
    **_each("NewEnviron RenewEnviron", _environ),
    r"\setaside@": _set_aside,
    **_each("newtheorem renewtheorem newmdtheoremenv", _new_theorem),
    r"\spnewtheorem": lambda stream: _new_theorem(stream, fonts=2),
    r"\declaretheorem": _declare_theorem,
    r"\newtcbtheorem": _boxed_theorem,
    r"\newtcolorbox": _box,
    r"\excludecomment": _hidden,
    r"\lstnewenvironment": _listing,
}
