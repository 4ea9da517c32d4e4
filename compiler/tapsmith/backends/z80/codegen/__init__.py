"""Selects Z80 instructions for the IR, and gives its variables their places."""
