"""Translates the IR to Python."""
