"""The labs of lesson 8, on Mercer's theorem."""
