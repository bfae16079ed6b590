"""What the words of a sentence say about its formulas."""
