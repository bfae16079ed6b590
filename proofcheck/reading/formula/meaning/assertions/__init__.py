"""Relations, declarations and logic: whatever is true or false."""
