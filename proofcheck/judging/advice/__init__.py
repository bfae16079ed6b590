"""What to do about a refuted step: where it holds, and the edit that mends it."""
