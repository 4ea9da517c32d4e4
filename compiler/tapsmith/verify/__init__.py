"""Differential runs and the profiler."""
