"""PDF, rebuilt from its glyphs and rules as LaTeX. Ink that is not accounted for makes its formula unreadable."""
