"""A deliberately weak search over the same kernel, which finds only the steps that a marker would call small."""
