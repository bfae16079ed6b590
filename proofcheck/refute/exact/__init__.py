"""The exact value of a term in a model. A refutation trusts this package, and it shares no rule with the kernel."""
