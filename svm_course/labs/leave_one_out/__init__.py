"""The labs of lesson 10, on leave-one-out."""
