"""Genes in a living world: the figures of each organism, the trials that keep them true, and new species."""
