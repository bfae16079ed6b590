"""Tactics that apply the laws of the library."""
