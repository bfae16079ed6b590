"""Whose is a file that Canvas named `NAME[_LATE]_USER_ATTACHMENT_FILE`?

The name may end in a number and the file may start with one, so `team_7_1006_506_hw.md` can be read in two ways.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from proofcheck.grading.collect.students import Student, same_name

EITHER = " or "

_AFTER_USER = r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<user>anon_[A-Za-z0-9]{{5}}){_AFTER_USER}")
_AFTER_NAME = re.compile(rf"(?P<late>_LATE)?_(?P<user>\d+){_AFTER_USER}")
_NO_NAME = re.compile(r"_LATE(?:_|$)|_\d+_\d+_\D")
"""Canvas writes a name in lower case, and takes the underscores from around a number inside it."""


class Reading(NamedTuple):
    name: str
    user: str
    attachment: str | None
    late: bool
    file: str


def readings(file_name: str) -> list[Reading]:
    """Every way to read it, from the shortest name to the longest."""
    if anonymous := _ANONYMOUS.fullmatch(file_name):
        return [_reading("", anonymous)]
    return [
        _reading(file_name[:at], match)
        for at, char in enumerate(file_name)
        if char == "_" and not _NO_NAME.search(file_name[:at]) and (match := _AFTER_NAME.fullmatch(file_name, at))
    ]


def owners(file_names: Iterable[str], enrolled: Mapping[str, str]) -> dict[str, tuple[Student, str]]:
    """The owner and the own name of each file. `enrolled` gives the gradebook's name for each user id.

    A file that may be either of two users' gets an owner such as "7 or 1006", which is no row of any gradebook.
    """
    download = {name: found for name in file_names if (found := readings(name))}
    sure = {found[0].user: found[0].name for found in download.values() if len(found) == 1}
    uploads = Counter((each.user, each.attachment) for found in download.values() for each in found)
    owned = {}
    for name, found in download.items():
        possible = _possible(found, sure, uploads, enrolled)
        user, chosen = _either(possible), possible[-1]
        aliases = tuple(other for other in (*(each.user for each in found), _either(found)) if other != user)
        owned[name] = (Student(user, chosen.name, late=chosen.late, aliases=aliases), chosen.file)
    return owned


def _possible(
    found: Sequence[Reading],
    sure: Mapping[str, str],
    uploads: Mapping[tuple[str, str | None], int],
    enrolled: Mapping[str, str],
) -> Sequence[Reading]:
    """The readings that the download's other files and the gradebook leave open."""
    confirmed = [
        each for each in found if sure.get(each.user) == each.name or same_name(each.name, enrolled.get(each.user, ""))
    ]
    # A user has one name, and no two files have one attachment id.
    left = confirmed or [each for each in found if each.user not in sure and uploads[each.user, each.attachment] == 1]
    # A group's name is in no gradebook. One that lists the rest of the class can still rule the shorter names out.
    if len(left) > 1 and sure.keys() <= enrolled.keys() and [one for one in left if one.user in enrolled] == left[-1:]:
        return left[-1:]
    return left or found


def _either(possible: Sequence[Reading]) -> str:
    return EITHER.join(each.user for each in possible)


def _reading(name: str, match: re.Match[str]) -> Reading:
    return Reading(name, match["user"], match["attachment"], bool(match["late"]), match["file"] or match["typed"])
