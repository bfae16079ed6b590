"""The ways in which students refer to an assignment's problems and to their parts."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from string import ascii_lowercase
from typing import NamedTuple

from proofcheck.grading.assignment import Problem

_KEYWORD = r"(?:problem|question|exercise|task|prob|ex|q|p|(?:solution|answer)(?: (?:to|of|for))?)"
_NUMBER = (
    r"(?P<number>(?:(?<= )[a-h]\.)?\d+(?:[.-]\d+)*)"
    r"(?:[ .,]{0,2}(?:part |\()(?P<part>[a-z]|[iv]+)\b\)?|[ .]?(?P<letter>[a-h])\b(?! [a-z]{2}))?"
)
_NUMBERED = re.compile(rf"(?<![a-z]){_KEYWORD}(?:[ .#~_-]*|: (?=\d+[.:]?$)){_NUMBER}")
_BARE = re.compile(rf"\(?{_NUMBER}(?:[.):]+|$| (?!points|pts|marks))")
_LETTERED = re.compile(r"(?:(?:problem|question|exercise) )?([a-h])[. ]?(\d+)(?!\d)")
_PART = re.compile(r"(?:(?:answer|solution)(?: to| for)? )?(?:part |\()(\w|[iv]+)\b|(\w|[iv]+)(?:[.)]|$)")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii")


class Number(NamedTuple):
    """As a title has it: "Problem 2.1 (b)" has 2.1 and b, and is `outright` since it says what the number is of."""

    problem: str
    part: str
    outright: bool


class Target(NamedTuple):
    """`part` is empty for the whole problem."""

    problem: str
    part: str = ""


class Names:
    def __init__(self, problems: Sequence[Problem]) -> None:
        self.parts: dict[str, dict[str, Problem]] = {}
        """For each problem, its parts by their labels. One with no parts has itself, under the empty label."""
        self._by_name: dict[str, Target] = {}
        for each in problems:
            whole = each.part_of or re.sub(r"(?<=\d)[ .]?[a-hA-H]$", "", each.id)
            target = Target(whole, each.id.removeprefix(whole).strip(". ").casefold())
            self.parts.setdefault(whole, {})[target.part] = each
            self._by_name |= {_words(name): target for name in (each.id, each.title) if _words(name)}
            if each.part_of and each.title.endswith(f" ({target.part})"):
                self._by_name[_words(each.title.rpartition(" (")[0])] = Target(whole)
        numbers = [_number(match[0]) for name in self.parts if (match := re.search(r"\d+(?:[._-]\d+)*", name))]
        if len(set(numbers)) < len(self.parts):
            numbers = [str(position) for position in range(1, len(self.parts) + 1)]
        self._by_number = dict(zip(numbers, self.parts, strict=True))
        self.lettered = all(re.fullmatch(r"[A-H][._]?\d+", whole) for whole in self.parts)
        if self.lettered:
            self._by_number |= {f"{whole[0].lower()}.{_number(whole[1:].lstrip('._'))}": whole for whole in self.parts}
        for whole, parts in self.parts.items():
            titled = [number for each in parts.values() if (number := number_in(each.title.casefold()))]
            self._by_number |= {each.problem: whole for each in titled if each.outright}

    def spelt_out(self, title: str) -> str:
        """Among problems A1, A2 and B1, "a.2" is "problem a.2". Elsewhere it may be an answer or a part."""
        found = _LETTERED.match(title) if self.lettered else None
        return f"problem {found[1]}.{found[2]}{title[found.end() :]}" if found else title

    def in_title(self, title: str) -> Target | None:
        """The one problem that a file name or heading names outright."""
        if (number := number_in(title)) and number.outright and (target := self.numbered(number.problem, number.part)):
            return target
        words = _words(title)
        named = {
            target
            for name, target in self._by_name.items()
            if not name.isdigit() and (name == words or (len(name) > 3 and f" {name} " in f" {words} "))
        }
        return max(named) if len({target.problem for target in named}) == 1 and len(named) <= 2 else None

    def numbered(self, number: str, part: str = "") -> Target | None:
        """The 2 of "Problem 1.2" is a part, if problem 1 has parts."""
        whole, _, last = number.rpartition(".")
        if problem := self._by_number.get(number):
            return Target(problem, "" if "" in self.parts[problem] and part not in self.parts[problem] else part)
        problem = self._by_number.get(whole)
        return Target(problem, self.counted(problem, int(last))) if problem and "" not in self.parts[problem] else None

    def counted(self, problem: str, count: int) -> str:
        """The label of the part that a counter gives this number."""
        labels = self.parts[problem]
        if all(label.isdecimal() for label in labels):
            return str(count)
        usual = (each for each in (_ROMAN, tuple(ascii_lowercase)) if set(labels) <= {*each, ""})
        sequence = next(usual, tuple(labels))
        return sequence[count - 1] if 0 < count <= len(sequence) else str(count)

    def part_in(self, problem: str, title: str) -> str | None:
        """The label of a heading such as "(b)" or "Part b", if it is of the kind that this problem's parts have."""
        labels = self.parts[problem]
        if not (match := _PART.match(title)):
            return title if title and title in labels else None
        label = match[1] or match[2]
        if label in labels or label in (self.counted(problem, count) for count in range(1, len(_ROMAN) + 1)):
            return label
        return self.counted(problem, int(label)) if label.isdecimal() and title.startswith("part") else None

    def of_file(self, path: PurePosixPath) -> Target | None:
        """Canvas adds -1, -2 to a name that is handed in again, and browsers add (1)."""
        stem = re.sub(r"(-\d+| ?\(\d+\))$", "", path.stem)
        for name in map(str.casefold, (path.stem, stem, *reversed(path.parts[:-1]))):
            bare = re.fullmatch(rf"(?:[a-z]+ ?\d+[ _-])?{_NUMBER}", name)
            number = _found(bare, outright=False) if bare else None
            spelt = (self.in_title(re.sub(r"(?<=\d)_(?=\d)", joint, name).replace("_", " ")) for joint in ". ")
            if target := next(filter(None, spelt), None) or (number and self.numbered(number.problem, number.part)):
                return target
        return None


def number_in(title: str) -> Number | None:
    """None also for a title that has two problems' numbers."""
    outright = {_found(match, outright=True) for match in _NUMBERED.finditer(title)}
    bare = _BARE.match(title)
    if bare and not _NUMBERED.match(title[bare.end() :].strip()):
        return _found(bare, outright=False)
    return max(outright) if len({each.problem for each in outright}) == 1 else None


def _found(match: re.Match[str], *, outright: bool) -> Number:
    return Number(_number(match["number"]), match["part"] or match["letter"] or "", outright)


def _number(text: str) -> str:
    return ".".join(part.lstrip("0") or "0" for part in re.split(r"[._-]", text))


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
