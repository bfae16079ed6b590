"""Derivatives, integrals, distributions and expectations."""
