"""Text to terms: formulas, prose and whole documents."""
