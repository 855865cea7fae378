"""The KKT conditions, and the reports on them."""
