"""Tokens parsed into clauses, and what a clause that is read says."""
