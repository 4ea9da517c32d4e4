"""Compiles a listing, and gives what one stage of the Z80 back end makes of it."""

from math import inf

from tapsmith.pipeline import Options, compile_tape
from tapsmith.source.reader import read_text


def generated(listing, level="2"):
    options = Options(level, speed=inf, way="whole")
    compiled = compile_tape(read_text(listing), options, lambda _name, _program: None)
    return compiled.fitted[0].generated
