"""The living crater: minds, feeding, breeding and death, and the arena."""
