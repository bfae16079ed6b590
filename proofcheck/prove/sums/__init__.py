"""Tactics for finite sums, products and series."""
