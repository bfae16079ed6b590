"""Textbook laws, one file to a subject. Each states its side conditions as premises."""
