"""Finite MDPs and the lecture's batched Q-learning on them: enumerated exactly, or simulated."""
