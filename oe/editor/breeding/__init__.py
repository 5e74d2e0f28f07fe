"""The breeding page: selection by eye, and evolution."""
