"""The reader for a student's own file, and the Table that it returns."""
