"""Every cvxpy program of the course, on plain arrays and written as it is on the blackboard.

Start with `svm`: the hard margin, the soft margin and the dual. Checking the input, scaling it and
making the answer exact all happen elsewhere, in `models`.
"""
