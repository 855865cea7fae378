"""Shared helpers: input checks, text tables, progress bars, compilation and linear algebra."""
