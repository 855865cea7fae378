"""The labs of lesson 3, on Lagrangian duality."""
