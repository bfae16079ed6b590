"""What a derivation and the truth of its lines earn: full marks, a suggested score, or a person's look."""
