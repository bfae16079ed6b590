"""Tactics that serve sums and expectations alike."""
