"""Passes over the IR."""

from tapsmith.ir.nodes import Program
from tapsmith.optimise.blocks import tidy_blocks
from tapsmith.optimise.edges import refine_ranges, resolve_edges
from tapsmith.optimise.idioms import match_idioms


def prepare(program: Program) -> None:
    """Proves what it can, and keeps every statement that can run as the listing wrote it."""
    tidy_blocks(program)
    match_idioms(program)
    resolve_edges(program)
    refine_ranges(program)
