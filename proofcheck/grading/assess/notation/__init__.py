"""An answer read together with its problem, and guesses at what the student's notation means."""
