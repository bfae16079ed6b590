"""The plain hypotheses that a step suggests, and that the text may give in words that were not read.

A proof that uses one is conditional on it.
"""
