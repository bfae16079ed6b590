"""What a draft reading of the whole text shows of each symbol: its shape, its index sets, and whether it is random."""
