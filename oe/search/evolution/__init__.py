"""Evolution of bodies towards a goal, and the folder that a run is kept in."""
