"""Whether a step that fails as read is a slip, and the edit that mends it."""
