"""From prose and formulas to statements, each with its role and its scope."""
