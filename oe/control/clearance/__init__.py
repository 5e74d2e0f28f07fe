"""Keeping a creature's limbs clear of each other and of its trunk."""
