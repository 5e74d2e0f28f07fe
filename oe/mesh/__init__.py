"""From a grown body's tables to triangle meshes: skin, fittings, coverings and anatomy."""
