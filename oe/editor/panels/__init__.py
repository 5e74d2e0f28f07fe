"""The panels round the view."""
