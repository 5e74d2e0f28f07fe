"""Genes: what they do to a body, how they are passed on, and how populations become species."""
