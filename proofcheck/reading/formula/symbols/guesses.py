"""What the reading may have had to guess of a symbol, and what the author can write to settle it."""

from typing import NamedTuple


class Guess(NamedTuple):
    """Both have `{}` in the place of the symbol. The remedy is a line for a context file, if one would help."""

    question: str
    remedy: str


RANDOM = Guess("whether {} is random or constant", "Let {} be a constant.")
INTEGER = Guess("whether {} is an integer", "Let {} be an integer.")
ARRAY = Guess("whether {} is a number, a vector or a matrix", "Let {} be a real number.")
ENTRY = Guess("whether {} is an entry of the vector with that letter", "Let {} be a real number.")
EVERYWHERE = Guess('whether what it states of {} holds at one point or, with "for all", at every one', "")
CUSTOMARY = Guess("whether {} is a variable, a unit, a derivative or a known constant", "Let {} be a real number.")
DENSITY = Guess("whether {} is the same function at every argument", "Let {} be a function.")
