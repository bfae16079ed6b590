"""Who handed work in, and whether a name in a download is a name in a gradebook."""

import re
import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Student:
    """`id` is the platform's own id for the student, or the name of their folder. No two in a class share it."""

    id: str
    name: str = ""
    email: str = ""
    late: bool = False
    aliases: tuple[str, ...] = ()
    """Where the download leaves the id in doubt, the other ids that a run may have given to the same work."""


def same_name(downloaded: str, listed: str) -> bool:
    """A platform drops punctuation and spaces from a file's name, and may put the family name first."""
    letters = "".join(_words(downloaded))
    # A zip that does not declare its names to be UTF-8 is read as code page 437.
    spellings = (_words(listed), _words(listed.encode().decode("cp437")))
    return any(letters == "".join(words[at:] + words[:at]) for words in spellings for at in range(len(words)))


def _words(name: str) -> list[str]:
    unaccented = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return re.findall(r"[^\W_]+", unaccented.casefold())
