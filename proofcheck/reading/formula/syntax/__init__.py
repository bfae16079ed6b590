"""From a string of maths to a tree that knows brackets and scripts, but not what any symbol means."""
