"""Controllers: kernels over the World's tables that turn a wish to move into motor speeds."""
