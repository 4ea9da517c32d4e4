"""Runs a tape as a Spectrum's owner would: switch on, LOAD "", and start the program."""

from zxruntime.machine import rom
from zxruntime.machine import sysvars as sv
from zxruntime.machine.keyboard import ENTER
from zxruntime.machine.reports import Report
from zxruntime.machine.scripted import ScriptedWorld
from zxruntime.machine.tape import NO_AUTO_START, PROGRAM, Deck, file_blocks, header_of
from zxruntime.machine.world import RunEnded, World
from zxruntime.z80.emulator import KEY_READ, Emulator

_LOAD, _CLEAR, _RUN, _CLS_AND_GO_TO = b'\xef""', b"\xfd", b"\xf7", b"\xfb:\xec"
_SETTING_UP_SECONDS = 20


class Spectrum(Emulator):
    """A machine that has been switched on and waits for a command. Its tape is the world's."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        frames = self.machine.read(sv.FRAMES, 3)
        # Begin after the test of the RAM, which is slow and only leaves it cleared.
        self.machine.write(rom.ROM_SIZE, bytes(0x10000 - rom.ROM_SIZE))
        self.cpu.pc, self.cpu.i = rom.RAM_DONE, 0x3F
        if self._set_up(Deck()):
            raise rom.RomError("this ROM does not start as a 48K Spectrum's does")
        self.machine.write(sv.FRAMES, frames)

    def enter(self, command: bytes) -> None:
        """Put a tokenised line in the waiting editor, and press ENTER."""
        machine = self.machine
        start = machine.word(sv.E_LINE)
        machine.write(start, command + b"\r\x80")
        machine.set_word(sv.K_CUR, start + len(command))
        for pointer in (sv.WORKSP, sv.STKBOT, sv.STKEND):
            machine.set_word(pointer, start + len(command) + 2)
        machine.memory[sv.LAST_K] = ENTER
        self.cpu.pc = KEY_READ

    def clear(self, ramtop: int) -> None:
        if not self._obey(_CLEAR + b"%d" % ramtop):
            raise rom.RomError(f"the ROM refuses {ramtop} as RAMTOP")

    def start_by_itself(self) -> None:
        """Type LOAD, and leave the rest to the tape."""
        self.enter(_LOAD)
        self.on_load = self._loaded

    def start_on_a_clear_screen(self) -> None:
        """Load the first program, then go to its auto-start line, or RUN it if it has none."""
        blocks = self.world.deck.blocks
        headers = [header_of(block) for block in blocks]
        first = next((n for n, h in enumerate(headers[:-1]) if h and h.kind == PROGRAM), None)
        if first is None or (header := headers[first]) is None:
            self.start_by_itself()
            return
        held_back = file_blocks(header._replace(start=NO_AUTO_START), b"")[0]
        if not self._obey(_LOAD, held_back, blocks[first + 1]):
            return  # the ROM stands at the report, which the run will give
        for _ in range(first + 2):
            self.world.deck.play()
        self.enter(_RUN if header.auto_start is None else _CLS_AND_GO_TO + b"%d" % header.start)

    def play(self) -> Report:
        self.world.start_timing()
        self.run()
        return self.report()

    def _obey(self, command: bytes, *blocks: bytes) -> bool:
        """Carry out a command as part of setting up, and say whether it went well."""
        self.enter(command)
        if self._set_up(Deck(blocks)) != "0":
            return False
        self.cpu.pc = rom.MAIN_4 + 1
        self._set_up(Deck())
        return True

    def _loaded(self) -> None:
        if self.cpu.a:  # the program itself, and not its header
            self.on_load = None
            self.world.start_timing()

    def _set_up(self, deck: Deck) -> str:
        """Run unseen and in no time, to a report or the editor. Gives the report's code, if any."""
        world, now = self.world, self.machine.tstates
        self.world = ScriptedWorld(self.machine, deck=deck)
        self.world.clock_is_frozen = True
        self.world.limit_time(_SETTING_UP_SECONDS)
        try:
            self.run()
            return self.report().code
        except RunEnded as end:
            return "" if end.ending == "keys" else end.ending
        finally:
            self.world, self.machine.tstates = world, now
