"""The labs of lesson 11, on VC bounds."""
