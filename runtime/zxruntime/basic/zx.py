"""The Spectrum for Python programs: everything that `bas2py`'s output uses.

from zxruntime.basic import zx

def main() -> None:
    zx.print(zx.at(10, 13), zx.ink(2), "Hello")  # 10

zx.run(main)
"""

from zxruntime.basic.arrays import Array, IntArray, StringArray, dimension
from zxruntime.basic.bookkeeping import Timings
from zxruntime.basic.context import spend
from zxruntime.basic.data import Data
from zxruntime.basic.emulated import usr
from zxruntime.basic.evaluate import digit, val, val_str
from zxruntime.basic.io import disk
from zxruntime.basic.io.inputs import input_line, input_nothing, input_number, input_string
from zxruntime.basic.io.inputs import input_statement as input
from zxruntime.basic.io.keys import inkey
from zxruntime.basic.io.tapes import (
    Program,
    file_name,
    load_array,
    load_code,
    load_program,
    load_string_array,
    pass_program,
    save_code,
    save_data,
    save_program,
    verify_code,
    verify_data,
    verify_program,
)
from zxruntime.basic.music.player import play
from zxruntime.basic.numbers.exact import Number, Numeric, steps
from zxruntime.basic.numbers.exact import word_of as word
from zxruntime.basic.numbers.maths import (
    PI,
    acs,
    asn,
    atn,
    cos,
    exp,
    floor,
    ln,
    random_below,
    randomize,
    rnd,
    sgn,
    sin,
    sqr,
    tan,
)
from zxruntime.basic.pace import delay, lock, turn
from zxruntime.basic.paging import spectrum
from zxruntime.basic.runner import run
from zxruntime.basic.screen.channels import close_stream, cls, open_stream
from zxruntime.basic.screen.graphics import (
    arc,
    attr,
    circle,
    draw,
    drawing_colours,
    plot,
    point,
    screen_str,
)
from zxruntime.basic.screen.listing import list_program as list
from zxruntime.basic.screen.printing import (
    BLACK,
    BLUE,
    COMMA,
    CONTRAST,
    CYAN,
    GREEN,
    MAGENTA,
    NEWLINE,
    RED,
    RESET_COLOURS,
    TRANSPARENT,
    WHITE,
    YELLOW,
    at,
    border,
    bright,
    flash,
    ink,
    inverse,
    keep_channel_colours,
    lprint,
    over,
    paper,
    set_bright,
    set_flash,
    set_ink,
    set_inverse,
    set_over,
    set_paper,
    str_resetting_colours,
    stream,
    tab,
    write,
)
from zxruntime.basic.screen.printing import print_items as print
from zxruntime.basic.spectrum import Spectrum
from zxruntime.basic.strings import character, code, fit, graphics, join, overwrite, substring
from zxruntime.basic.strings import from_code as chr
from zxruntime.basic.strings import from_number as str
from zxruntime.basic.system import (
    beep,
    clear,
    copy,
    end,
    fail,
    line_number,
    needs_interpreter,
    new,
    pause,
    peek,
    poke,
    read_port,
    stop,
    udg,
    write_port,
)
from zxruntime.machine.reports import BasicError, InterpreterNeeded

__all__ = [
    "Array", "BLACK", "BLUE", "BasicError", "COMMA", "CONTRAST", "CYAN", "Data", "GREEN",
    "IntArray", "InterpreterNeeded", "MAGENTA", "NEWLINE", "Number", "Numeric", "PI", "Program",
    "RED", "RESET_COLOURS",
    "Spectrum", "StringArray", "TRANSPARENT", "Timings", "WHITE", "YELLOW", "acs", "arc", "asn",
    "at", "atn", "attr", "beep", "border", "bright", "character", "chr", "circle", "clear",
    "close_stream", "cls", "code", "copy", "cos", "delay", "digit", "dimension", "disk", "draw",
    "drawing_colours", "end", "exp", "fail", "file_name", "fit", "flash", "floor", "graphics",
    "ink", "inkey", "input", "input_line", "input_nothing", "input_number", "input_string",
    "inverse", "join", "keep_channel_colours", "line_number", "list", "ln", "load_array",
    "load_code", "load_program", "load_string_array", "lock", "lprint", "needs_interpreter", "new",
    "open_stream",
    "over", "overwrite", "paper", "pass_program", "pause", "peek", "play", "plot", "point",
    "poke", "print",
    "random_below", "randomize", "read_port", "rnd", "run", "save_code", "save_data",
    "save_program", "screen_str", "set_bright", "set_flash", "set_ink", "set_inverse", "set_over",
    "set_paper", "sgn", "sin", "spectrum", "spend", "sqr", "steps", "stop", "str",
    "str_resetting_colours", "stream", "substring", "tab", "tan", "turn", "udg", "usr", "val",
    "val_str", "verify_code", "verify_data", "verify_program", "word", "write", "write_port",
]  # fmt: skip
