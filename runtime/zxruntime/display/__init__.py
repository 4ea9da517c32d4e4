"""The window, the terminal and pictures."""
