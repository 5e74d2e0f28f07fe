"""Challenges: jobs that a body is designed for, with a budget, rules and medals. Nothing here needs a window."""
