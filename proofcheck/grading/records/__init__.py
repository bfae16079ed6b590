"""What a grade folder keeps between runs: assessments, staff's decisions and results."""
