"""Grading a class's proofs."""
