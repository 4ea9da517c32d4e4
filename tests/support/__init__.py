"""Oracles and helpers that the tests share."""
