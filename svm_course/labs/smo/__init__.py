"""The labs of lesson 13, on sequential minimal optimization."""
