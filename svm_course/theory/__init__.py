"""Learning theory, computed: capacity bounds, shattering, the enclosing ball and simulation."""
