"""Labs on Rademacher complexity and the margin bound."""
