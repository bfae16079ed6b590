"""The rules that can make a theorem."""
