"""The KKT conditions, which judge any answer and share no code with the solvers.

`conditions` has the mathematics, `tolerance` the allowances for rounding, and `report` the wording
of the verdicts. `candidate` wraps an answer from elsewhere so that it can be checked.
"""
