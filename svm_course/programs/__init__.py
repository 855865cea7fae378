"""Every cvxpy program of the course, on plain arrays."""
