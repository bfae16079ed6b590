"""LaTeX, read as TeX would print it. TeX is never run."""
