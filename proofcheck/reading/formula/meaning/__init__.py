"""From the tree of a formula to terms, one file to a kind of notation."""
