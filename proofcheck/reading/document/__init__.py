"""Whole documents: from a file's bytes to statements with their roles, scopes and positions."""
