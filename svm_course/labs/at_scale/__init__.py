"""Labs on explicit features that stand in for a kernel."""
