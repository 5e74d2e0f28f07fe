"""The lineage game: the player lives as one animal, and designs each generation of its species."""
