"""The genome, and what genes do to a blueprint. Nothing here knows of a sandbox."""
