"""Which of an answer's lines follow by small steps, and whether they add up to the goal."""
