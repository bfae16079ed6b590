"""Tactics for derivatives and integrals."""
