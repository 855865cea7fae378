"""The labs of lesson 12, on SVMs in practice."""
