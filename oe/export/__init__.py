"""Exporting creatures to other programs' file formats."""
