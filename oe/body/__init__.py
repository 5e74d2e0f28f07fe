"""Growing a blueprint into tables, and all that follows from them: skin, mass, legs and the physics rig."""
