"""The screens of the lineage game: the lines and their histories, a life, and the banner over the editor."""
