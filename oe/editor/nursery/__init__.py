"""The nursery: breeding by eye, and evolution."""
