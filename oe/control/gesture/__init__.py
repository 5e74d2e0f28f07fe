"""What a body does besides going somewhere: it feeds, looks, rests, calls, displays and limps."""
