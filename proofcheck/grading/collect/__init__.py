"""From what students handed in to one answer for each student and problem."""
