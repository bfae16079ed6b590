"""What is known of each symbol of a text."""
