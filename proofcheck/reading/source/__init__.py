"""From a file's bytes to prose and formulas, with the place of each character."""
