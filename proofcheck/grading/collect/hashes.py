"""What a decision is tied to. Stored decisions depend on these functions, so they may never change."""

import hashlib
import unicodedata
from collections.abc import Iterable

NOTHING = "nothing"
"""Stands for the hash of an answer that was not handed in."""


def hash_of(parts: Iterable[str]) -> str:
    """The letter in front keeps a spreadsheet from reading 1234e567 as a number."""
    return "h" + hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def hash_of_texts(texts: Iterable[str]) -> str:
    return hash_of(" ".join(unicodedata.normalize("NFC", text).split()) for text in texts)
