"""Tactics for numbers, elementary functions, maxima, matrices and recurrences."""
