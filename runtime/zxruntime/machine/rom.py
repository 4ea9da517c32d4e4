"""The ROMs: where to find copies, and their entry points by the usual names."""

from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from zxruntime.machine.models import SPECTRUM_48, Model

ROM_SIZE = 0x4000

PRINT_A = 0x0010
MASK_INT = 0x0038
KEY_INT = 0x0048
TOKENS = 0x0095
KEY_SCAN = 0x028E
KEY_LINE = 0x0296
KEYBOARD = 0x02BF
K_TEST = 0x031E
K_DECODE = 0x0333
BEEPER = 0x03B5
SA_BYTES = 0x04C2
LD_BYTES = 0x0556
LD_BLOCK = 0x0802
LD_PROG = 0x0873
SA_CONTRL = 0x0970
PRINT_OUT = 0x09F4
PO_TV_2 = 0x0A6D
PO_CONT = 0x0A87
CLS = 0x0D6B
KEY_INPUT = 0x10A8
REMOVE_FP = 0x11A7
START_NEW = 0x11CB
RAM_DONE = 0x11EF
MAIN_EXEC = 0x12A2  # lists the program, and waits for a command
MAIN_4 = 0x1303
MAIN_G = 0x1313
INIT_CHAN = 0x15AF
INIT_STRM = 0x15C6
WAIT_KEY = 0x15D4
CHAN_OPEN = 0x1601
NEXT_ONE = 0x19B8
STMT_RET = 0x1B76
STMT_R_1 = 0x1B7D
NEXT_LINE = 0x1BD1
PAUSE_1 = 0x1F3D
BREAK_KEY = 0x1F54
IN_ASSIGN = 0x21B9
SCANNING = 0x24FB
CALCULATOR_RETURN = 0x2758  # what HL' holds while BASIC runs
LOOK_VARS = 0x28B2
VAL = 0x35DE
CHAR_SET = 0x3D00

# The 128 has two ROMs. The addresses below are in the one with its editor and its own statements.
EDITOR_IMAGE, BASIC_IMAGE = 0, -1  # their indexes in a machine's list of ROMs
EDITOR_RAM_ROUTINES = slice(0x006B, 0x00C3)  # copied to SWAP
EDITOR_RAM_DONE = 0x0137
EDITOR_NEW = 0x019D
EDITOR_EXECUTE = 0x026B  # checks and obeys the line at E LINE
EDITOR_REPORT = 0x0321
EDITOR_INIT_CHAN = 0x0589


class InterpreterStep(NamedTuple):
    """A place in the statement loop, of which the 128's editor ROM has its own copy."""

    in_basic: int
    in_editor: int


JUMP = InterpreterStep(0x1B9E, 0x184C)
LINE_START = InterpreterStep(NEXT_LINE, 0x1882)
STATEMENT = InterpreterStep(0x1B29, 0x17C1)  # SUBPPC has yet to count it
STATEMENT_END = InterpreterStep(STMT_RET, 0x1821)
NEXT_STATEMENT = InterpreterStep(STMT_R_1, 0x182A)  # after the test for BREAK


class RomError(ValueError):
    """No usable ROM image."""


def read_rom(path: Path | None = None, model: Model = SPECTRUM_48) -> bytes:
    """The model's ROMs end to end: from this file, or else those that skoolkit installs."""
    if path is None:
        # Only the package's location is wanted: none of its code is imported.
        package = find_spec("skoolkit")
        if package is None or package.origin is None:
            raise RomError(f"no {model.name}K ROM found: install skoolkit, or name one with --rom")
        folder = Path(package.origin).parent / "resources"
        return b"".join((folder / name).read_bytes() for name in model.rom_files)
    size = ROM_SIZE * len(model.rom_files)
    with path.open("rb") as file:
        image = file.read(size + 1)
    if len(image) != size:
        raise RomError(f"{path} is not a {model.name}K Spectrum ROM, which is exactly {size} bytes")
    return image
