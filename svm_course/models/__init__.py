"""The functions that take data and return a fitted model.

`svm` and `relatives` are the public functions that solve the cvxpy programs in `programs`.
`corridor` and `result` hold what regression and the one-class SVM share. `fit` itself is in
`solvers/fast.py`.
"""
