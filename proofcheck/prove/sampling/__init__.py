"""Trying goals at points in floating point, so that the search spends nothing on false ones."""
