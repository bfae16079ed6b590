"""The marks by which a text is laid out: headings, the items of lists, and what opens and closes an answer."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from proofcheck.grading.collect.names import Names
from proofcheck.grading.collect.typescript import Span, Typescript

MAX_TITLE = 300  # Characters of a heading that are looked at. Its number comes first.

_LEAD = (
    r"^[ \t>]*(?:\\(?:\\|(?:no)?indent|newline|(?:new|clear)page|par|(?:med|big|small)skip|[vh]space\*?\{[^{}\n]*\})"
    r"[ \t]*)*"
)
_PROBLEM = r"(?i:(?:homework|hw|my)?(?:problem|question|exercise|prob|task)|ex|exer)"
_ANSWER = (
    r"(?i:(?:my|your|hw)? ?(?:solution|answer|soln|sol|ans)s?|solutionor\w+|solutionbox|tcolorbox|shaded|(?:md)?framed)"
)
_OPTION = r"(?:[ \t]*\[(?P<option>[^]\n]*)\])?"

_MARKDOWN = re.compile(
    r"^ {0,3}(?P<style>#{1,6})(?!#) *(?P<title>.+)|<(?P<tag>h[1-6])\b[^>]*>(?P<inner>.*?)</h\d>", re.M
)
_UNDERLINED = re.compile(r"^(?P<title>\S.*)\n *(?P<style>[=-])[=-]{2,} *$", re.M)
_SECTION = re.compile(rf"\\(?P<name>chapter|(?:sub)*section|(?:sub)?paragraph)(?P<star>\*?){_OPTION}\s*(?=\{{)")
_STRESSED_TEX = re.compile(
    rf"{_LEAD}(?:\\item\s*)?(?:\\(?:textbf|textit|textsc|emph|underline)(?=\{{)|(?=\{{ *\\(?:bf|it|em|[Ll]arge)))", re.M
)
_STRESSED = re.compile(r"^[ \t>]*(?:(\*{1,3}|_{1,3})|<[bu]>|<strong>)(?P<title>\w.*?|\(.*?)(?(1)\1|</\w+>)[.:]?", re.M)
_PLAIN = re.compile(
    rf"{_LEAD}[=* -]*(?P<title>(?:(?i:problem|question|exercise|task|prob|ex|(?:solution|answer)(?: (?:to|of|for))?)"
    r"|(?i:[pq])(?! ?\d+ ?[=(*.-] ?[\w(\\]))[ #~.]*\d+(?:\.\d+)*(?: ?\(?[a-h]\b\)?)?) *(?:$|[.:)=*–—-]+|(?=\())",
    re.M,
)
_PLAIN_MARK = re.compile(rf"{_LEAD}(?P<title>{_ANSWER}|Proof|(?i:part) \(?\w\)?)[ \t]*(?:[.:]|$)", re.M)
_LISTED = re.compile(
    rf"{_LEAD}(?P<title>\(?(?:\d{{1,2}} ?\(?[a-h]|(?P<number>\d{{1,2}})|[a-h]|[iv]{{1,3}})\\?[.)])"
    r"(?:(?<=\))[.:])?(?=\s|\\\\)",
    re.M,
)
_LETTERED = re.compile(rf"{_LEAD}(?P<title>[A-H](?:\.\d+| ?\d+(?=[.:)])))[.:)]?(?=\\|\s(?! *[-+=<>]))", re.M)
_ENVIRONMENT = re.compile(
    rf"\\(?P<edge>begin|end)\{{(?P<name>{_PROBLEM}|{_ANSWER}|proof|(?i:sub(?:problem|question)))\*?\}}{_OPTION}"
)
_COMMANDS = rf"{_PROBLEM}|{_ANSWER}|(?:new|next|titled)(?i:problem|question)|[Pp]art|(?i:sub(?:problem|question|part))"
_NEW_COMMAND = re.compile(r"\\(?:(?:re)?newcommand\*?|def)\s*\{?\\([A-Za-z]+)\}?[^{}\n]*(?=\{)")
_MAKES_A_HEADING = re.compile(
    r"\\(?:sub)*section|\\(?:ref)?stepcounter|(?i:\b(?:problem|question|exercise)\b(?![ ~]*s(?:hee|e)t))"
)
_LIST = re.compile(
    rf"\\(?:(?P<edge>begin|end)\{{(?P<name>enumerate\*?|itemize|description|[Pp]arts|compactenum)\}}|item(?![A-Za-z])){_OPTION}"
    r"|\\setcounter\{enum[iv]+\}\{(?P<value>\d{1,3})\}"
)
_LETTERS = re.compile(r"\\alph\b|\A\W*a\W*\Z")
_SET_SECTION = re.compile(r"\\setcounter\{(\w*section)\}\{(\d{1,3})\}")
_ANSWER_TITLE = re.compile(rf"{_ANSWER}|a|proof")


@dataclass(frozen=True, order=True)
class Heading:
    """Its span holds the mark and its title, and none of the text under it."""

    start: int
    end: int
    style: str
    """Equal for headings of one level and kind."""
    title: str = ""
    """In lower case, without markup."""
    count: int | None = None
    """The number or letter that a counter prints for it."""
    closing: Span | None = None
    """The mark at which its environment, argument or list ends."""
    weak: bool = False
    """It may be only the stressed start of a sentence, so it counts only for what its title says."""
    lettered: bool = False
    """It is an item of a list that prints (a), (b) and so on."""

    @property
    def opens_an_answer(self) -> bool:
        return self.style == "answer" or _ANSWER_TITLE.fullmatch(self.title.rstrip(".: ")) is not None

    @property
    def opens_a_question(self) -> bool:
        return not self.weak and self.title.rstrip(".: ") in ("q", "question", "problem", "problem statement")


def headings_of(script: Typescript, names: Names) -> list[Heading]:
    """In the order of the text. None starts inside another, or inside a definition."""
    finders = (_sections, _environments, _commands, _items) if script.is_latex else (_markdown,)
    found = [heading for finder in finders for heading in finder(script)]
    found += _line_starts(script, lettered=names.lettered)
    found = [replace(heading, title=names.spelt_out(heading.title)) for heading in found]
    headings: list[Heading] = []
    for heading in sorted(found, key=lambda each: (each.start, each.weak, -each.end)):
        defined = any(start <= heading.start < end for start, end in script.shared)
        if not defined and heading.start < script.body[1] and (not headings or heading.start >= headings[-1].end):
            headings.append(heading)
    return headings


def _plain(title: str) -> str:
    title = re.sub(r"\\(?:label|color|textcolor)\{[^{}]*\}|\\[A-Za-z]+|<[^<>]*>|[{}*~\\]", " ", title[:MAX_TITLE])
    return " ".join(title.casefold().split()).strip("#_ ")


def _markdown(script: Typescript) -> Iterator[Heading]:
    for match in _MARKDOWN.finditer(script.printed):
        yield Heading(*match.span(), match["style"] or match["tag"], _plain(match["title"] or match["inner"]))
    for match in _UNDERLINED.finditer(script.printed):
        yield Heading(*match.span(), match["style"], _plain(match["title"]), weak="$" in match["title"])
    for match in _STRESSED.finditer(script.printed):
        yield Heading(*match.span(), "stressed", _plain(match["title"]), weak=True)


def _line_starts(script: Typescript, *, lettered: bool) -> Iterator[Heading]:
    for pattern in (_PLAIN, _PLAIN_MARK, _LISTED, *([_LETTERED] if lettered else [])):
        for match in pattern.finditer(script.printed):
            numbered, title = pattern is _LISTED and match["number"], match["title"].replace("\\.", ".")
            yield Heading(*match.span(), "list" if numbered else "plain", _plain(title), weak=True)


def _sections(script: Typescript) -> Iterator[Heading]:
    text = script.printed
    counts: Counter[str] = Counter()
    for match in sorted((*_SECTION.finditer(text), *_SET_SECTION.finditer(text)), key=re.Match.start):
        if match.re is _SET_SECTION:
            counts[match[1]] = int(match[2])
        elif match.start() >= script.body[0]:
            name, end = match["name"], script.closing(match.end())
            if not match["star"]:
                counts[name] += 1
                counts[f"sub{name}"] = 0
            yield Heading(
                match.start(), end, name, _plain(text[match.end() : end]), None if match["star"] else counts[name]
            )
    for match in _STRESSED_TEX.finditer(text):
        end, item = script.closing(match.end()), match[0].rfind("\\item")
        start = match.start() + (item + len("\\item") if item >= 0 else 0)
        if end - start <= MAX_TITLE:  # A longer group only sets the type of what is in it, headings and all.
            yield Heading(start, end, "stressed", _plain(text[match.end() : end]), weak=True)


def _arguments(script: Typescript, end: int) -> tuple[str, int]:
    """The first of the arguments in braces that start at `end`, and where the last one ends."""
    first = script.printed[end : script.closing(end)] if script.printed.startswith("{", end) else ""
    while script.printed.startswith("{", end):
        end = script.closing(end)
    return first, end


def _style(name: str) -> str:
    return "answer" if re.fullmatch(_ANSWER, name) else "proof" if name == "proof" else f"\\{name}"


def _environments(script: Typescript) -> Iterator[Heading]:
    unclosed: dict[str, list[re.Match[str]]] = {}
    counts: Counter[str] = Counter()
    for match in _ENVIRONMENT.finditer(script.printed, script.body[0]):
        name = match["name"]
        if match["edge"] == "begin":
            unclosed.setdefault(name, []).append(match)
        elif unclosed.get(name):
            opening, style = unclosed[name].pop(), _style(name)
            argument, end = _arguments(script, opening.end())
            if len(argument) > MAX_TITLE or "$" in argument:
                argument, end = "", opening.end()
            counts[name] += 1
            title = "proof" if style == "proof" else _plain(f"{argument} {opening['option'] or ''}")
            yield Heading(opening.start(), end, style, title, counts[name], match.span())


def _commands(script: Typescript) -> Iterator[Heading]:
    """Those of the usual classes, and the text's own that make a heading."""
    text = script.printed
    own = [
        match[1]
        for match in _NEW_COMMAND.finditer(text)
        if _MAKES_A_HEADING.search(text, match.end(), script.closing(match.end()))
    ]
    counts: Counter[str] = Counter()
    for match in re.compile(rf"\\(?P<name>{'|'.join([_COMMANDS, *own])})(?![A-Za-z])\*?{_OPTION}").finditer(text):
        if any(start <= match.start() < end for start, end in script.shared) or _is_in_a_formula(text, match.start()):
            continue
        style, (argument, end) = _style(match["name"]), _arguments(script, match.end())
        if style == "answer":
            closing = (script.closing(match.end()) - 1, script.closing(match.end())) if argument else None
            yield Heading(match.start(), match.end() + bool(argument), style, closing=closing)
        else:
            counts[style] += 1
            # What the exam class has in square brackets is the points.
            title = argument or ("" if match["name"].lower() in ("question", "part") else match["option"] or "")
            yield Heading(match.start(), end, style, _plain(title), counts[style])


def _is_in_a_formula(text: str, at: int) -> bool:
    """As an \\ex that stands for an expectation is. A heading starts its line."""
    return not re.fullmatch(rf"{_LEAD}(?:\\item\s*)?", text[text.rfind("\n", 0, at) + 1 : at])


def _items(script: Typescript) -> Iterator[Heading]:
    @dataclass
    class Open:
        start: int
        count: int
        items: list[tuple[re.Match[str], int]]
        lettered: bool

    lists: list[tuple[str, Open]] = []
    ended: dict[int, int] = {}
    for match in _LIST.finditer(script.printed, script.body[0]):
        option = match["option"] or ""
        if match["edge"] == "begin":
            first = re.search(r"start *= *(\d{1,3})", option)
            before = int(first[1]) - 1 if first else ended.get(len(lists), 0) if "resume" in option else 0
            lists.append((match["name"], Open(match.start(), before, [], bool(_LETTERS.search(option)))))
            yield Heading(*match.span(), "list edge", weak=True)
        elif lists and match["value"]:
            lists[-1][1].count = int(match["value"])
            yield Heading(*match.span(), "list edge", weak=True)
        elif lists and not match["edge"]:
            lists[-1][1].count += 1
            lists[-1][1].items.append((match, lists[-1][1].count))
        elif lists:
            name, closed = lists.pop()
            ended[len(lists)] = closed.count
            yield Heading(*match.span(), "list edge", weak=True)
            for item, count in closed.items:
                counted = name not in ("itemize", "description") and not item["option"]
                title = _plain(item["option"] or "")
                style = f"item {len(lists)} of {closed.start}"
                heading = Heading(*item.span(), style, title, closing=match.span(), weak=not counted)
                yield replace(heading, count=count, lettered=closed.lettered) if counted else heading
