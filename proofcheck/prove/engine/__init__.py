"""What every tactic works with: known theorems, their instances, rewriting, arithmetic and the budget."""
