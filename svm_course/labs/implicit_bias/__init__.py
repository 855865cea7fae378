"""Labs on the margins that descent finds without being asked."""
