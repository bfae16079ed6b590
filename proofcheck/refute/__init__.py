"""Search for counterexamples, and their exact confirmation."""
