"""Is an answer a proof? Its lines are read, derived by small steps where they can be, and else judged."""
