"""A whole sentence: how its clauses govern one another, and what each of its formulas is for."""
