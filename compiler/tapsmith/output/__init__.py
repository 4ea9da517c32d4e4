"""Writes results: the containers that hold a tape, and the files themselves."""
