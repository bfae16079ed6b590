"""Inequalities between elementary functions of real numbers: a search that sample points steer."""
