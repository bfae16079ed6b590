"""An answer as a list of assertions under their hypotheses, with the student's own names put in."""
