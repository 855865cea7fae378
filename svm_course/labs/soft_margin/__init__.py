"""The labs of lesson 5, on the soft margin."""
