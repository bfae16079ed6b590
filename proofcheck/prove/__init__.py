"""Untrusted search for derivations, which the kernel checks."""
