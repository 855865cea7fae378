"""The labs of lesson 9, on more than two classes."""
