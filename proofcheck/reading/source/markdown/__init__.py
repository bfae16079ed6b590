"""Markdown as CommonMark, Jekyll, MyST, Quarto, R Markdown and Jupyter have it."""
