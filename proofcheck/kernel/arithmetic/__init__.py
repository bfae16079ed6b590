"""Decision procedures for real arithmetic without binders: z3, intervals and balls."""
