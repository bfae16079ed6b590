"""Prose as sentences of tokens, each with its class."""
