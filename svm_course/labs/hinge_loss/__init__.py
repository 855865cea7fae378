"""The labs of lesson 6, on the hinge loss."""
