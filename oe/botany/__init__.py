"""Growing plants and fungi from their parts, as arrays."""
