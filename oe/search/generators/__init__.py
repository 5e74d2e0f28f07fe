"""Random creatures and plants, each from a seed."""
