"""The machines: each takes data, and returns a fitted model."""
