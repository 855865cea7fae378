"""Plumbing with no mathematics in it: input checks, text tables, progress bars and compilation."""
