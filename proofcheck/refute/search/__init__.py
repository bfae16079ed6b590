"""Untrusted search for points, which `confirm` checks."""
