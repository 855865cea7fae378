"""Every cvxpy program of the course, on plain arrays and written as it is on the blackboard.

Start with `svm`: the hard margin, the soft margin and the dual. Checking the input, scaling it and
making the answer exact happen in each program's public function. Those are in `models`, except
for `selection/budget.py` and `theory/ball.py`.
"""
