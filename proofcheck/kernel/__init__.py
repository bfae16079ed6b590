"""All that must be right for a step to be called proved.

The core is the files beside this one. Read `theorem`, `sequent` and `certificate` in that order; they lean on
`definedness`, `finiteness`, `sorts` and `moments`. The folders add the laws of mathematics, each of which passes
through `theorem.derive`.
"""
