"""The `proofcheck` command."""
