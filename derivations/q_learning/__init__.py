"""The audit of a lecture's proof that Q-learning converges."""
