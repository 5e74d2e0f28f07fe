"""What is inside a body, and what follows from it: strength, breath, food, injury, and the report card."""
