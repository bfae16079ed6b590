"""Strings of maths to terms and formulas.

`syntax` builds a tree, and `symbols` tells indices and calls from the spelling of the whole text. `meaning` reads a
draft, from which `inference` fills the symbol table, and then reads for good. `reader` runs these passes.
"""

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.meaning.quantifiers.closure import Quantified
from proofcheck.reading.formula.reader import Symbols, read_formula
from proofcheck.reading.formula.statements import Link, Statement

__all__ = ["Link", "Quantified", "Statement", "Symbols", "Unreadable", "read_formula"]
