"""Learning theory on numbers: capacity, shattering and simulation."""
