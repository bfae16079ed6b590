"""The audit of a lecture's proof that Q-learning converges."""

from pathlib import Path

LEDGER = Path(__file__).with_name("ledger.toml")
CORRECTED = Path(__file__).with_name("corrected.md")
FRESH_SAMPLES = Path(__file__).with_name("fresh_samples.md")
COIN = Path(__file__).with_name("coin.md")
