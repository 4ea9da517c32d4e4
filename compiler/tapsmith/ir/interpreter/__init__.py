"""Runs the IR as it stands after any pass, and asserts every fact that is written on it."""

from tapsmith.ir.interpreter.control import Interpreter
from tapsmith.ir.interpreter.facts import FalseFact
from tapsmith.ir.interpreter.playing import interpret

__all__ = ["FalseFact", "Interpreter", "interpret"]
