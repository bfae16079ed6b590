"""For which values of its letters a statement is made."""
