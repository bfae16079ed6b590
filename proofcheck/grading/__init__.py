"""Grading a class: collecting its work, judging whether each answer is a proof, and keeping staff's decisions."""
