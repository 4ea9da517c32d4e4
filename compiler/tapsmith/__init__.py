"""A compiler for Sinclair BASIC."""
