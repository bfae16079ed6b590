"""Strings of maths to terms and formulas.

tokens -> grouping -> clauses give syntax. survey decides indices and calls from spelling; a draft reading lets arrays,
index_sets and dependence fill the table; expressions and relations then read for good, and closure adds quantifiers.
"""

from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula.reader import Symbols, read_formula
from proofcheck.reading.formula.statements import Link, Statement

__all__ = ["Link", "Statement", "Symbols", "Unreadable", "read_formula"]
