"""What the player designed: part structs, the edits between blueprints, symmetry and the file format."""
