"""Reading and writing creatures, cards and other versioned documents."""
