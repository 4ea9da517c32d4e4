"""Checks and measures a user's own program by running it."""
