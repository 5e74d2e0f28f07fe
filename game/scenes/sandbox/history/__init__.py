"""Following a world over time: its tree of life, its log, skipping ahead, and the experiments."""
