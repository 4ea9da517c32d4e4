"""Reads listings, tapes and snapshots into tokenised programs."""
