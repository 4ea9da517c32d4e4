"""The system variables and ROM routines that mean something only while the interpreter runs."""

from collections.abc import Iterator, Mapping

from tapsmith.analysis.memory.claims import overlap
from zxruntime.machine import rom, sysvars

#: Each lies just past the variables, so it tells how much memory is in use.
ENDS_OF_VARIABLES = (sysvars.E_LINE, sysvars.WORKSP, sysvars.STKBOT, sysvars.STKEND)

FREE_MEM = 0x1F1A
#: The routines that a Python module can serve too.
SUIT_PYTHON = ("LOOK-VARS", "FREE-MEM", "MAIN-EXEC")
#: They give only the place that a report names, unless the line goes on to a FOR or a GO SUB.
REPORTED = ("PPC", "SUBPPC")
#: The routines by which machine code takes the values of the items after its USR.
TAKE_ITEMS = ("GET-CHAR", "EXPT-NUM", "SCANNING")
#: The parts of the 48K ROM that work on the lines, the variables or the statement being run.
_ROUTINES = {
    range(0x0018, 0x0028): "GET-CHAR",
    range(0x0074, 0x007D): "CH-ADD+1",
    range(0x0605, 0x075A): "SAVE-ETC",
    range(0x0808, 0x0970): "LD-CONTRL",
    range(rom.MAIN_EXEC, rom.MAIN_EXEC + 1): "MAIN-EXEC",
    range(rom.MAIN_EXEC + 1, rom.MAIN_4): "MAIN-1",
    range(0x155D, 0x15AF): "MAIN-ADD",
    range(0x1795, 0x1855): "LIST",
    range(0x196E, 0x1980): "LINE-ADDR",
    range(0x1988, 0x19DD): "EACH-STMT",
    range(0x19E5, 0x1A1B): "RECLAIM",
    range(0x1B17, rom.STMT_RET): "STMT-LOOP",
    range(rom.STMT_R_1, 0x1C79): "LINE-RUN",
    range(0x1C79, 0x1C8A): "EXPT-NUM",
    range(0x1CDE, 0x1E4F): "STOP to RESTORE",
    range(0x1E5F, 0x1E7A): "GO-TO",
    range(0x1EA1, 0x1F05): "RUN, CLEAR or GO SUB",
    range(FREE_MEM, rom.PAUSE_1 - 3): "FREE-MEM",
    range(0x1FC9, 0x203C): "PRINT",
    range(0x204E, 0x21D6): "INPUT",
    range(rom.SCANNING, 0x2530): "SCANNING",
    range(rom.LOOK_VARS, 0x2AB1): "LOOK-VARS",
    range(0x2AFF, 0x2BF1): "LET",
    range(0x2C02, 0x2C88): "DIM",
}


def names_among(variables: Mapping[str, range], addresses: range) -> Iterator[str]:
    """The names of those system variables that have a byte among the addresses."""
    return (name for name, span in variables.items() if overlap(span, addresses))


def interpreter_routine(address: int) -> str | None:
    """The name of the part of the interpreter that has this address in the ROM, if any has."""
    return next((name for span, name in _ROUTINES.items() if address in span), None)
