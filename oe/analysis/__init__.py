"""What can be said of a body without simulating it: the report card, its problems and their wording."""
