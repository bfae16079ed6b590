"""Check a written proof step by step."""
