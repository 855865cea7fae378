"""The fast solver behind `fit`, which needs no cvxpy.

`fast` directs it, `smo` does most of the work, `interior` takes over where SMO is slow, and `warm`
starts from an earlier fit. The checks on their answers are in `kkt`.
"""
