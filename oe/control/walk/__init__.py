"""The controller for walking and jumping on any number of legs."""
