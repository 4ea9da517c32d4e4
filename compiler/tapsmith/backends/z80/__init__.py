"""Compiles the IR to Z80 code."""
