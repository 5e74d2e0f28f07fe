"""Meshes for the views under the skin."""
