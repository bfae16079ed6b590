"""Sums, products, named functions, vectors, matrices and maps."""
