"""Choosing a model: cross-validation, search, leave-one-out, the path, budget and price."""
