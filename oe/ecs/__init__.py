"""Entities, column tables and the schedule that runs systems over them."""
