"""Organs and muscle, and what follows from them: strength, breath, food and injury."""
