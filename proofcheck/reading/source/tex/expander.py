"""Macros, conditionals and included files, expanded in the order in which TeX meets them."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.reading.source.files import Sources, load
from proofcheck.reading.source.inputs import Inputs, Unreachable
from proofcheck.reading.source.page import LAYOUTS, Page
from proofcheck.reading.source.tex.commands import BEGIN_UNDECIDED, COMMANDS, END_UNDECIDED, ENVIRONMENTS, UNREAD
from proofcheck.reading.source.tex.comments import uncommented
from proofcheck.reading.source.tex.conditions import CHOICES, Conditions
from proofcheck.reading.source.tex.defining import DEFINERS
from proofcheck.reading.source.tex.macros import Definitions, Environment, Kind, Macro
from proofcheck.reading.source.tex.stream import COMMAND, COMMAND_OR_BRACE, NOTHING, Stream, joined
from proofcheck.reading.source.text import Text

MAX_MACRO_DEPTH = 100
"""Macros within macros. Real documents nest ten or twenty deep; only a macro that calls itself comes near."""
MAX_EXPANSIONS = 100_000
MAX_EXPANDED_CHARACTERS = 4_000_000
"""Twice the longest document. Ten macros that each call the last ten times would write ten thousand million."""

BEGIN_DOCUMENT, END_DOCUMENT = r"\begin{document}", r"\end{document}"

_FILE_NAME = re.compile(r'"[^"\n]*"|[\w./-]+')
_BARE_DENOMINATOR = re.compile(r"(?:\w|\\[A-Za-z]++|\{[^{}]*\})\s*\\[A-Za-z]")
_FIXED = re.compile(rf"\\(?:begin|end|left|right|par|item|label|input|include|\\)|document|{LAYOUTS}|itemize|enumerate")
"""Authors redefine these to change their spacing, and never their meaning."""


class Reached(Exception):
    """The file that was looked for is about to be included."""


class _TooDeep(Exception):
    """It costs only the place where the outermost macro was called."""


@dataclass
class _Group:
    """A group in which a macro was redefined, and what comes back at its end."""

    depth: int
    shadowed: dict[str, Macro] = field(default_factory=dict)


@cache
def _bundled_packages() -> dict[str, str]:
    folder = files(__package__) / "packages"
    return {file.name.removesuffix(".tex"): file.read_text(encoding="utf-8") for file in folder.iterdir()}


@cache
def _bundled(package: str) -> Definitions:
    """What a common package defines, restated in the commands that the formula reader knows."""
    sources, page = Sources(), Page()
    expander = Expander(page, sources, Inputs(None, None), Definitions() if package == "latex" else None)
    before = dict(expander.definitions.macros)
    expander.expand(uncommented(sources.add(_bundled_packages()[package]), page))
    macros = {name: macro for name, macro in expander.definitions.macros.items() if before.get(name) is not macro}
    return replace(expander.definitions, macros=macros)


class Expander:
    def __init__(self, page: Page, sources: Sources, inputs: Inputs, definitions: Definitions | None = None) -> None:
        self.definitions = definitions or Definitions()
        self.folders: list[Path] = []
        """Where \\import has moved the start of a relative name."""
        self.stop_at: Path | None = None
        self.scoped = True
        """Whether a definition ends with its group. Under MathJax it does not."""
        self.in_preamble = False
        self._page, self._sources, self._inputs = page, sources, inputs
        self._conditions = Conditions(self.definitions, lambda text: self.expand(text).chars)
        self._stream = Stream(NOTHING)
        self._outer_depth = self._calls = self._characters = self._braces = 0
        self._branches: list[bool] = []
        """For each conditional that is open, whether it was decided."""
        self._groups: list[_Group] = []
        self._environments: list[tuple[str, list[Text]]] = []
        self._options: list[str] = []
        self._global = False
        self._primitives: dict[str, Callable[[Text], None]] = {
            **dict.fromkeys(DEFINERS, self._read_definition),
            **dict.fromkeys(CHOICES, self._choose),
            **dict.fromkeys((r"\input", r"\include", r"\subfile", r"\@input"), self._input),
            **dict.fromkeys((r"\import", r"\subimport"), self._import),
            **dict.fromkeys((r"\usepackage", r"\RequirePackage", r"\documentclass", r"\LoadClass"), self._use),
            **dict.fromkeys((r"\frac", r"\dfrac", r"\tfrac", r"\binom"), self._fraction),
            UNREAD: lambda token: self._unread(token, self._stream.argument().chars),
            r"\let": self._let,
            r"\global": lambda _: setattr(self, "_global", True),
            r"\begin": self._begin,
            r"\end": self._end,
            r"\@hide": self._hide,
            r"\else": self._else,
            r"\or": self._else,
            r"\fi": self._fi,
            r"\unless": lambda _: self._if(self._stream.token(), unless=True),
            r"\csname": self._csname,
            r"\expandafter": self._expand_after,
            r"\@ifnextchar": self._if_next,
            r"\IfFileExists": self._if_file_exists,
            r"\DeclareOption": self._option,
            r"\foreach": self._for_each,
            r"\string": lambda _: self._stream.output.append(self._stream.token().strip("\\")),
            r"\noexpand": lambda _: self._stream.output.append(self._stream.token()),
            r"\endinput": lambda _: self._stream.stop() if all(self._branches) else None,
        }
        if definitions is None:
            self._load_bundled("latex")

    def expand(self, text: Text) -> Text:
        outer, depth = self._stream, self._outer_depth
        self._stream, self._outer_depth = Stream(text), depth + outer.depth + 1
        try:
            while token := self._stream.copy_until(self._acts, COMMAND_OR_BRACE if self._groups else COMMAND):
                try:
                    self._obey(token)
                except _TooDeep:
                    self._outer_depth = depth + outer.depth + 1
                    self._stream.unwind()
                    cause = f"calls itself, or nests past the limit of {MAX_MACRO_DEPTH} macros"
                    self._unread(token, f"the macro {token.chars} {cause}")
            return joined(self._stream.output)
        finally:
            self._characters += self._stream.work
            self._stream, self._outer_depth = outer, depth

    def _acts(self, name: str) -> bool:
        return name in self.definitions.macros or name in self._primitives or name.startswith((r"\if", "{", "}"))

    def _obey(self, token: Text) -> None:
        macro = self.definitions.macros.get(token.chars)
        if macro and not macro.final:
            self._write(macro, token, macro.arguments(self._stream, token))
            return
        token = token.reworded(macro.body) if macro else token
        if token.chars in self._primitives:
            self._primitives[token.chars](token)
        elif self._conditions.opens(token.chars, self._stream.peek()):
            self._if(token)
        else:
            self._stream.output.append(token)
            self._move_group((token.chars == "{") - (token.chars == "}"))
        self._check_limits(token)

    def _write(self, macro: Macro, call: Text, arguments: list[Text]) -> None:
        self._calls += 1
        self._check_limits(call, macro.size(arguments))
        self._stream.push(macro.expansion(arguments, call.starts[0], self._stream.end))

    def _check_limits(self, call: Text, coming: int = 0) -> None:
        if self._outer_depth + self._stream.depth > MAX_MACRO_DEPTH:
            raise _TooDeep
        if self._calls > MAX_EXPANSIONS:
            cause = f"calls itself, or passes the limit of {MAX_EXPANSIONS:,} macro expansions"
        elif self._characters + self._stream.work + coming > MAX_EXPANDED_CHARACTERS:
            cause = f"passes the limit of {MAX_EXPANDED_CHARACTERS:,} characters of macro expansion"
        else:
            return
        raise UserError(f"{self._sources.place(call.starts[0])}: the macro {call.chars} {cause}")

    def _whole(self, token: Text, chars: str) -> Text:
        """Characters that stand for this command, with the arguments that were taken since."""
        return Text.standing_for(chars, token.starts[0], max(token.ends[-1], self._stream.end))

    # Definitions

    def _read_definition(self, token: Text) -> None:
        self._global |= token.chars in (r"\gdef", r"\xdef")
        for name, meaning in DEFINERS[token.chars](self._stream).items():
            if isinstance(meaning, Macro) and token.chars in (r"\edef", r"\xdef"):
                meaning = replace(meaning, body=self.expand(token.reworded(meaning.body)).chars)
            if not token.chars.lower().startswith(r"\provide") or name not in self.definitions.macros:
                self.define(name, meaning)
        self._global = False

    def _let(self, _: Text) -> None:
        name = self._stream.token().chars
        self._stream.accept("=")
        other = self._stream.token().chars
        if other in (r"\relax", r"\undefined", r"\@undefined"):
            self.definitions.macros.pop(name, None)
        else:
            self.define(name, self.definitions.macros.get(other) or Macro(other, final=True))
        self._global = False

    def define(self, name: str, meaning: Macro | Environment) -> None:
        body = meaning.body if isinstance(meaning, Macro) else meaning.begin.body
        restyled = (name in COMMANDS or name in ENVIRONMENTS) and re.search(r"@(?!hide|begin)|\\secdef", body)
        if restyled or _FIXED.fullmatch(name) or (name in self._primitives and "@" in body):
            return
        macros = self.definitions.macros
        if isinstance(meaning, Environment):
            self.definitions.environments[name] = meaning
        elif not all(self._branches) and macros.get(name, meaning) != meaning:
            del macros[name]  # It has one of two meanings, so a formula that uses it cannot be read.
        elif name.startswith("\\"):
            if name in macros and self.scoped and not (self._global or self.in_preamble):
                if not self._groups or self._groups[-1].depth < self._braces:
                    self._groups.append(_Group(self._braces))
                self._groups[-1].shadowed.setdefault(name, macros[name])
            macros[name] = meaning

    def _move_group(self, step: int) -> None:
        """Braces are counted only while a redefinition waits for the end of its group."""
        self._braces += step
        while self._groups and self._groups[-1].depth > self._braces:
            self.definitions.macros.update(self._groups.pop().shadowed)

    def _csname(self, token: Text) -> None:
        self._stream.push(self._whole(token, self._conditions.name_in(self._stream)))

    def _expand_after(self, _: Text) -> None:
        first, second = self._stream.token(), self._stream.token()
        if second.chars in self.definitions.macros or re.match(r"\\(?:csname|expandafter|else|fi$|if)", second.chars):
            self._outer_depth += 1
            self._check_limits(second)
            self._obey(second)
            self._outer_depth -= 1
        else:
            self._stream.push(second)
        self._stream.push(first)

    def _for_each(self, token: Text) -> None:
        """A preamble may define a macro for each letter in a loop. In a picture, a loop only draws."""
        if not self.in_preamble:
            self._stream.output.append(token)
            return
        variable, _, members, body = self._stream.token(), self._stream.delimited("in"), *self._arguments(2)
        listed = re.sub(
            r"([A-Za-z]),\.\.\.,([A-Za-z])",
            lambda ends: ",".join(map(chr, range(ord(ends[1]), ord(ends[2]) + 1))),
            "".join(members.chars.split()),
        )
        for member in listed.split(","):
            self._calls += 1
            self.define(variable.chars, Macro(member))
            self._characters += len(body)
            self.expand(body)
        self.definitions.macros.pop(variable.chars, None)

    def _arguments(self, count: int) -> list[Text]:
        return [self._stream.argument() for _ in range(count)]

    def _fraction(self, token: Text) -> None:
        """A macro that stands as an argument without braces is still the whole argument."""
        self._stream.output.append(token)
        if self._stream.peek() in self.definitions.macros or self._stream.ahead(_BARE_DENOMINATOR):
            self._write(Macro("{#1}{#2}"), token, self._arguments(2))

    # Environments

    def _environment_name(self) -> str:
        name = self._stream.argument()
        return (self.expand(name) if "\\" in name.chars else name).chars.strip()

    def _begin(self, token: Text) -> None:
        name = self._environment_name()
        call, environment = self._whole(token, rf"\begin{{{name}}}"), self.definitions.environments.get(name)
        self._move_group(1)
        if environment is None:
            self._stream.output.append(call)
            self.in_preamble &= name != "document"
            return
        arguments = environment.begin.arguments(self._stream, call, name)
        self._environments.append((name, arguments))
        self._write(environment.begin, call, arguments)

    def _end(self, token: Text) -> None:
        name = self._environment_name()
        call, environment = self._whole(token, rf"\end{{{name}}}"), self.definitions.environments.get(name)
        self._move_group(-1)
        if environment is None:
            self._stream.output.append(call)
            if name == "document":
                self._stream.stop()
            return
        arguments = self._environments.pop()[1] if self._environments and self._environments[-1][0] == name else []
        # Places must run forwards, so only the body, which has not been printed yet, keeps its own.
        kinds = (parameter.kind for parameter in environment.begin.parameters)
        placed = [
            each if kind is Kind.BODY else call.reworded(each.chars)
            for each, kind in zip(arguments, kinds, strict=False)
        ]
        self._write(environment.end, call, placed)

    def _hide(self, token: Text) -> None:
        """Skip to the end of the environment being opened, or of one that it opens in turn."""
        for name, _ in reversed(self._environments[-2:]):
            if self._stream.environment_body(name, nests=False) is not None:
                return

    # Conditionals

    def _if(self, token: Text, *, unless: bool = False) -> None:
        macro = self.definitions.macros.get(token.chars)
        name = macro.body if macro and unless else token.chars
        if name == r"\ifcase" and (case := self._conditions.number(self._stream)) is not None:
            self._branches.append(True)
            while case and self._skip(token, (r"\or", r"\else")) == r"\or":
                case -= 1
            return
        value = self._conditions.primitive(name, self._stream)
        self._branches.append(value is not None)
        if value is None:
            self._stream.output.append(token.reworded(BEGIN_UNDECIDED))
        elif value == unless:
            self._skip(token, (r"\else",))

    def _else(self, token: Text) -> None:
        if not self._branches:
            self._stream.output.append(token)
        elif self._branches[-1]:
            self._skip(token, ())

    def _fi(self, token: Text) -> None:
        if self._branches and not self._branches.pop():
            self._stream.output.append(token.reworded(END_UNDECIDED))

    def _skip(self, opener: Text, stops: tuple[str, ...]) -> str:
        """Pass over a branch, and return the command that ends it."""
        depth = 0
        while token := self._stream.take_until(lambda name: name.startswith((r"\if", r"\fi", r"\newif", *stops)))[1]:
            if token.chars == r"\newif":
                self._stream.argument()
            elif depth == 0 and token.chars in (r"\fi", *stops):
                if token.chars == r"\fi":
                    self._branches.pop()
                return token.chars
            else:
                depth += self._conditions.opens(token.chars, self._stream.peek()) - (token.chars == r"\fi")
        self._branches.pop()
        self._unread(opener, f"{opener.chars} has no \\fi, so the rest of the file is not read")
        return ""

    def _choose(self, token: Text) -> None:
        test, letters = CHOICES[token.chars]
        value = self._conditions.choice(test, self._stream)
        branches = dict(zip(letters, self._arguments(len(letters)), strict=True))
        if value is None:
            self._write(Macro(r"\if@undecided #1\else #2\fi"), token, list(branches.values()))
        else:
            self._stream.push(branches.get("T" if value else "F", NOTHING))

    def _if_next(self, _: Text) -> None:
        wanted, then, otherwise = self._arguments(3)
        self._stream.push(then if self._stream.peek() == wanted.chars.replace(r"\bgroup", "{") else otherwise)

    def _if_file_exists(self, _: Text) -> None:
        name, then, otherwise = self._arguments(3)
        try:
            self._inputs.find(self.expand(name).chars.strip(), ("", ".tex"), self.folders[-1:])
        except Unreachable:
            then = otherwise
        self._stream.push(then)

    # Files

    def _unread(self, call: Text, cause: str) -> None:
        """A preamble prints nothing, so what is missing there costs only the formulas that use its macros."""
        if self.in_preamble:
            self._page.note(self._sources.place(call.starts[0]), cause)
        else:
            self._stream.output.append(self._page.gap(call, cause))

    def _input(self, token: Text) -> None:
        name = self._stream.argument() if self._stream.peek() == "{" else self._stream.match(_FILE_NAME)
        self._include(
            token, self.expand(name or self._stream.token()).chars.strip().strip('"'), token.chars == r"\subfile"
        )

    def _import(self, token: Text) -> None:
        self._stream.accept("*")
        folder, name = (self.expand(argument).chars.strip() for argument in self._arguments(2))
        self._include(token, os.path.join(folder, name), moves=True)

    def _include(self, token: Text, name: str, moves: bool) -> None:
        call = self._whole(token, token.chars)
        try:
            path = self._inputs.find(name, (".tex", ""), self.folders[::-1])
            self.folders += [path.parent] * moves
            if self.stop_at and path.samefile(self.stop_at):
                raise Reached
            in_preamble, text = self.in_preamble, self._read(path, call)
            del self.folders[len(self.folders) - moves :]
        except Unreachable as cause:
            self._unread(call, rf"{token.chars}{{{name}}} {cause}")
            return
        if not in_preamble and BEGIN_DOCUMENT in text.chars and END_DOCUMENT in text.chars:
            text = body_of(text)
        paragraph = call.reworded("\n\n" if token.chars == r"\include" else "")
        self._stream.output += [paragraph, text, paragraph]

    def _read(self, path: Path, call: Text) -> Text:
        try:
            content = load(path, strict=False)
        except UserError as error:
            raise Unreachable(f"is not read: {error}") from None
        with self._inputs.reading(path, self._sources.place(call.starts[0])):
            branches = len(self._branches)
            text = self.expand(uncommented(self._sources.add(content, str(path)), self._page))
            del self._branches[branches:]
        return text

    def _use(self, token: Text) -> None:
        """A package that is not in the project is TeX's own, and no fault."""
        options, names = self._stream.bracketed("[", "]") or NOTHING, self.expand(self._stream.argument())
        self._stream.bracketed("[", "]")
        self.in_preamble |= token.chars == r"\documentclass"
        outer = self._options, self.in_preamble
        self._options, self.in_preamble = "".join(options.chars.split()).split(","), True
        for name in "".join(names.chars.split()).split(","):
            if name not in self.definitions.packages:
                self.definitions.packages.add(name)
                self._load(name, ".cls" if token.chars.lower().endswith("class") else ".sty", token)
        self._options, self.in_preamble = outer

    def _load(self, name: str, suffix: str, call: Text) -> None:
        if name in _bundled_packages():
            self._load_bundled(name)
            return
        try:
            self._read(self._inputs.find(name, (suffix,), self.folders[::-1]), call)
        except Unreachable as cause:
            if "/" in name:
                self._unread(call, f"{name}{suffix} {cause}")

    def _load_bundled(self, name: str) -> None:
        self.definitions.macros |= _bundled(name).macros
        self.definitions.environments |= _bundled(name).environments

    def _option(self, _: Text) -> None:
        name, code = (NOTHING, self._stream.argument()) if self._stream.accept("*") else self._arguments(2)
        if name and name.chars in self._options:
            self._stream.push(code)


def body_of(document: Text) -> Text:
    start = document.chars.find(BEGIN_DOCUMENT)
    body = document[start + len(BEGIN_DOCUMENT) :] if start >= 0 else document
    end = body.chars.find(END_DOCUMENT)
    return body[:end] if end >= 0 else body
