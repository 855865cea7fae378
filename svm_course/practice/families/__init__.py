"""The problem families, in a module for each lesson. The catalog imports every module here."""
