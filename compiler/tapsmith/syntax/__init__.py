"""The grammar, the tree and diagnostics."""
