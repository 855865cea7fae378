"""Homework: the notebook and its key, and the way from a pile of submissions to grades."""
