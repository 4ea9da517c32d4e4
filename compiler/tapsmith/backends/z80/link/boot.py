"""What the loaders share: their BASIC, their assembly, and the code that evens out the models."""

from collections.abc import Mapping
from functools import lru_cache

from tapsmith.analysis.memory.claims import PROGRAM_START
from tapsmith.backends.z80.asm.assembler import assemble
from tapsmith.backends.z80.asm.instructions import Item
from tapsmith.backends.z80.asm.reader import read_assembly
from tapsmith.syntax.lexer import NUMBER_MARK
from zxruntime.basic.numbers.arithmetic import to_bytes
from zxruntime.machine import rom, sysvars
from zxruntime.machine.charset import TOKENS

#: How far up PROG may be: an Interface 1 adds 58 bytes of system variables, and a Beta disk 112.
FURTHEST_MOVED = 58 + 112

#: Puts any model in the state of a plain 48K, so that nothing after it need know of the others.
#: It must be in the BASIC program, assembled for where it lies once PROG is 23755, and it may be
#: entered wherever it was loaded. It leaves interrupts off. A 128's ERR SP and return addresses
#: lead to the editor, which is then out of reach, so the code after it must start a new stack.
BECOME_48K = f"""
RECLAIM_1 equ $19e5
CLEAR_PRB equ $0edf
CLS_LOWER equ $0d6e
IN_128_BASIC equ 4              ; the bit of FLAGS that turns on the patches in a 128's ROM
CHANNELS_SIZE equ 21

        di
        ld bc,$1ffd             ; stop a +3's disk motor; a 128 takes this port for the next
        ld a,4
        out (c),a
        ld b,$7f                ; select the 48K's ROM and RAM, and lock the paging
        ld a,$30
        out (c),a

        ld hl,_channels
        push hl
        ld hl,(PROG)
        ld de,{PROGRAM_START}
        and a
        sbc hl,de
        add hl,de
        jp nz,RECLAIM_1         ; moves this code down too, and returns to its proper address
        pop hl
        bit IN_128_BASIC,(iy+FLAGS-ERR_NR)
        jr z,_plain             ; on a 48K, keep whatever an earlier program set up

_channels:
        ld hl,INIT_CHAN
        ld de,{PROGRAM_START}-CHANNELS_SIZE
        ld (CHANS),de
        ld bc,CHANNELS_SIZE
        ldir
        ld l,low INIT_STRM
        ld de,STRMS
        ld c,14
        ldir

        ld hl,FLAGS
        bit IN_128_BASIC,(hl)
        jr z,_plain
        res IN_128_BASIC,(hl)
        ld (iy+REPPER-ERR_NR),5 ; a 128 repeats keys faster
        ld a,3                  ; its paging code is in the printer buffer
        call CHAN_OPEN
        call CLEAR_PRB
        call CLS_LOWER          ; the menu left its message there, and the position after it
        ld a,254
        call CHAN_OPEN
_plain:
"""

#: Takes the place of BECOME_48K for a program that stays in 128 BASIC, and only moves PROG. It
#: leaves the editor's routines for a report and for the end of a statement in BC' and DE'.
KEEP_128 = f"""
RECLAIM_1 equ $19e5
CHANNELS_SIZE equ 21

        di
        ld hl,(ERR_SP)
        inc hl
        ld b,(hl)
        dec hl
        ld c,(hl)
        dec hl
        ld d,(hl)
        dec hl
        ld e,(hl)
        exx

        ld hl,(CHANS)
        ld de,{PROGRAM_START}-CHANNELS_SIZE
        ld (CHANS),de
        ld bc,CHANNELS_SIZE
        ldir
        ld hl,_moved
        push hl
        ld hl,(PROG)
        and a
        sbc hl,de
        add hl,de
        jp nz,RECLAIM_1         ; moves this code down too, and returns to its proper address
        pop hl
        jr _ready

_moved: ld hl,INIT_STRM
        ld de,STRMS
        ld bc,14
        ldir
        ld hl,{PROGRAM_START}-CHANNELS_SIZE+5
        ld (CURCHL),hl          ; the screen's
_ready:
"""

_FIXED_OPENING = 14  # bytes at the start of each of those that are the same wherever it lies
_NAMES = vars(rom) | vars(sysvars)


@lru_cache(maxsize=64)
def _read_once(text: str) -> list[Item]:
    return read_assembly(text, "loader", _NAMES.get, (__name__, 1))


def read(text: str) -> list[Item]:
    """Reads assembly that may name the ROM's routines and the system variables."""
    return _read_once(text).copy()


def machine_code(text: str, origin: int, symbols: Mapping[str, int] | None = None) -> bytes:
    return assemble(read(text), origin, symbols or {}).code


def has_boot_code(data: bytes) -> bool:
    """Whether the bytes include BECOME_48K or KEEP_128."""
    return any(machine_code(x, 0)[:_FIXED_OPENING] in data for x in (BECOME_48K, KEEP_128))


def basic(*items: str | int) -> bytes:
    """Tokenises keywords, single characters and whole numbers, as the body of a line."""
    return b"".join(map(_token, items))


def word_at(address: int) -> tuple[str | int, ...]:
    """The items of an expression that reads a system variable of two bytes."""
    return "PEEK", address, "+", 256, "*", "PEEK", address + 1


def _token(item: str | int) -> bytes:
    if isinstance(item, int):
        return b"%d%c%s" % (item, NUMBER_MARK, to_bytes(item))
    return bytes([TOKENS.get(item) or ord(item)])
