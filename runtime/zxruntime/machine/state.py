"""The state that the emulator and generated Python share: memory, the border and the clock."""

from zxruntime.machine import sysvars as sv
from zxruntime.machine.rom import CHAR_SET, INIT_CHAN, INIT_STRM, ROM_SIZE, read_rom
from zxruntime.machine.screen import ATTRIBUTES, SCREEN, SCREEN_END

CLOCK_HZ = 3_500_000
FRAME_TSTATES = 69_888

_CHANNELS, _PROGRAM, _UDGS, _RAMTOP = 23734, 23755, 65368, 65367
_START_BYTES = {
    sv.KSTATE: 255,
    sv.KSTATE + 4: 255,
    sv.LAST_K: 13,
    sv.REPDEL: 35,
    sv.REPPER: 5,
    sv.RASP: 64,
    sv.ERR_NR: 255,
    sv.FLAGS: 0xC0,
    sv.TV_FLAG: 1,
    sv.NSPPC: 255,
    sv.SUBPPC: 1,
    sv.BORDCR: 56,
    sv.FLAGS2: 16,
    sv.DF_SZ: 2,
    sv.P_POSN: 33,
    sv.SCR_CT: 1,
    sv.ATTR_P: 56,
    sv.ATTR_T: 56,
    _RAMTOP: 0x3E,  # the GO SUB stack's end marker
}
_START_WORDS = {
    sv.CHARS: CHAR_SET - 256,
    sv.ERR_SP: _RAMTOP - 3,
    sv.VARS: _PROGRAM,
    sv.CHANS: _CHANNELS,
    sv.CURCHL: _CHANNELS,
    sv.PROG: _PROGRAM,
    sv.DATADD: _PROGRAM - 1,
    sv.E_LINE: _PROGRAM + 1,
    sv.WORKSP: _PROGRAM + 3,
    sv.STKBOT: _PROGRAM + 3,
    sv.STKEND: _PROGRAM + 3,
    sv.MEM: sv.MEMBOT,
    sv.UDG: _UDGS,
    sv.PR_CC: SCREEN_END,
    sv.ECHO_E: 0x1721,
    sv.DF_CC: SCREEN,
    sv.DF_CCL: 0x50E0,
    sv.S_POSN: 0x1821,
    sv.S_POSNL: 0x1721,
    sv.RAMTOP: _RAMTOP,
    sv.P_RAMT: 0xFFFF,
    _RAMTOP - 3: 0x1303,  # where ERR SP sends a report
}


class Machine:
    """A 48K Spectrum with blank RAM. `Machine.booted()` gives one that is ready for a program."""

    __slots__ = ("border", "memory", "tstates")

    def __init__(self, rom: bytes | None = None) -> None:
        self.memory = bytearray((rom or read_rom()).ljust(0x10000, b"\0"))
        self.border = 7
        self.tstates = 0

    @classmethod
    def booted(cls, rom: bytes | None = None) -> "Machine":
        """The machine as RUN leaves it for a first statement, with an empty program area."""
        machine = cls(rom)
        memory, letter_a = machine.memory, CHAR_SET + 8 * (ord("A") - 32)
        machine.write(ATTRIBUTES, bytes([56]) * 768)
        machine.write(sv.STRMS, memory[INIT_STRM : INIT_STRM + 14])
        machine.write(_CHANNELS, memory[INIT_CHAN : INIT_CHAN + 21])
        machine.write(_PROGRAM, b"\x80\r\x80")
        machine.write(_UDGS, memory[letter_a : letter_a + 21 * 8])
        for address, value in _START_BYTES.items():
            memory[address] = value
        for address, value in _START_WORDS.items():
            machine.set_word(address, value)
        return machine

    def word(self, address: int) -> int:
        return self.memory[address] | self.memory[address + 1 & 0xFFFF] << 8

    def set_word(self, address: int, value: int) -> None:
        self.write(address, value.to_bytes(2, "little"))

    def read(self, address: int, size: int) -> bytes:
        """Bytes of memory, wrapping at the top."""
        data = self.memory[address : address + size]
        return bytes(data + self.memory[: size - len(data)])

    def write(self, address: int, data: bytes | bytearray) -> None:
        """Store bytes as the processor would: wrapping at the top, and leaving the ROM alone."""
        if address < ROM_SIZE:
            data, address = data[ROM_SIZE - address :], ROM_SIZE
        room = 0x10000 - address
        self.memory[address : address + min(room, len(data))] = data[:room]
        if len(data) > room:
            self.write(0, data[room:])

    def screen(self) -> bytes:
        """The 6,912 bytes of bitmap and attributes."""
        return bytes(self.memory[SCREEN:SCREEN_END])
