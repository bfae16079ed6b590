"""The search in floating point. It only nominates points, so a fault here can lose a counterexample but not make one.

A claim is grounded at one shape (sizes, indices and outcomes) into a tape of scalar operations. A plan then solves
its equations and turns its inequalities into bounds, so that nearly every random point meets the givens.
"""
