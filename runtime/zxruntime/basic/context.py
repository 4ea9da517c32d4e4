"""The state of one running program, and the passing of its time.

Each run has its own `Context`. The runtime's functions find it through a context variable, so
programs in different threads, or one that is run from inside another, do not disturb each other.
"""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, NoReturn, TypeVar

from zxruntime.basic.screen.font import Font
from zxruntime.machine.reports import BasicError
from zxruntime.machine.sysvars import BANK_M
from zxruntime.machine.world import VOLATILE, World

if TYPE_CHECKING:
    from zxruntime.basic.guard import Guard
    from zxruntime.z80.routines import Routines

_Value = TypeVar("_Value")
_MOST_CREDIT = 1 << 29  # Python is quickest with integers below 2**30


class Context:
    """Time is counted down in `credit`, and reaches the machine's clock only now and then."""

    __slots__ = (
        "_granted",
        "_routines",
        "_world",
        "arguments",
        "credit",
        "envelope_shape",
        "font",
        "guard",
        "is_paced",
        "locked_at",
        "machine",
        "memory",
        "namespace",
        "notes",
        "owed",
        "reads_notes",
        "renamed",
        "seeks_variables",
        "turn_left",
        "watched",
    )

    def __init__(self, world: World) -> None:
        self._world = world
        self._routines: Routines | None = None
        self.machine, self.memory = world.machine, world.machine.memory
        self.font = Font(world.machine)
        #: The addresses that are more than plain memory. PEEK and POKE test this set and no more.
        self.watched = {*VOLATILE, BANK_M}
        self.guard: Guard | None = None  # if there is one, it watches all but the screen
        self.namespace: dict[str, object] = {}  # the globals of the program's module
        #: The arguments of the running DEF FN, where that is not a Python function.
        self.arguments: dict[str, object] = {}
        #: The last value of each variable, by its Python name, if the module's code notes them.
        self.notes: dict[str, object] = {}
        self.reads_notes = False  # variables are to be found there, and not in Python's scopes
        #: The last USR's place, and what its code made of PPC and SUBPPC, if it changed them.
        self.renamed: dict[tuple[int, int], tuple[int, int]] = {}
        self.seeks_variables: dict[bytes, bool] = {}  # of machine code, by its first bytes
        self.envelope_shape = 0  # PLAY's W, which lasts from one PLAY to the next

        self.credit = self._granted = 0
        self.is_paced = world.game_speed is not None  # it is flat out, and slows itself down
        self.turn_left = 0  # how much more of this turn of a real-time loop is to be waited for
        self.locked_at = 0  # the world's frame in which the turn of a locked loop started
        self.owed = 0.0  # the real T-states that the program has yet to wait

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Make this the current context of the calling thread, for a while."""
        token = _CURRENT.set(self)
        try:
            yield
        finally:
            self.settle()
            _CURRENT.reset(token)

    def note(self, name: str, value: _Value) -> _Value:
        self.notes[name] = value
        return value

    def note_last(self, name: str, values: Generator[_Value, None, _Value]) -> Iterator[_Value]:
        """Gives a FOR loop's values, and then notes the one that is past its limit."""
        self.notes[name] = yield from values

    def note_end(self, name: str, values: range) -> None:
        """Notes the value that is past the limit of a FOR loop which has run out."""
        self.notes[name] = values.start + len(values) * values.step

    def settle(self) -> None:
        """Add the time spent to the machine's clock."""
        spent = self._granted - self.credit
        self.machine.tstates += spent
        if self.turn_left:
            paced = min(spent, self.turn_left)
            self.turn_left -= paced
            self.owed += paced / (self._world.game_speed or 1)
        self.credit = self._granted = 0

    def world(self) -> World:
        """The outside world, with its clock brought up to date."""
        world = self._world
        self.settle()
        if self.machine.tstates >= world.due:
            world.catch_up()
        return world

    def stop_in(self, line: int) -> None:
        """The run has been ended from outside, in this BASIC line."""
        self._world.stopped_in = line

    def rom(self) -> "Routines":
        """The emulator, for running ROM or machine code over the same memory."""
        world = self.world()
        if self._routines is None:
            from zxruntime.z80.routines import Routines  # most programs never need it

            self._routines = self.guard.routines(world) if self.guard else Routines(world)
        return self._routines

    def renew_credit(self) -> None:
        world = self.world()
        frame = self.machine.model.frame_tstates
        while self.owed >= frame:
            self.owed -= frame
            world.wait_a_frame()
        self.credit = self._granted = min(world.due - self.machine.tstates, _MOST_CREDIT)
        if world.break_pressed():
            raise BasicError("L")


class _NoMachine(Context):
    """The context outside any run. Arithmetic works there, and its time goes nowhere."""

    def __init__(self) -> None:
        self.credit, self.notes = 0, {}

    def renew_credit(self) -> None:
        self.credit = _MOST_CREDIT

    def __getattr__(self, name: str) -> NoReturn:
        raise RuntimeError("no Spectrum is running: use zx.run(main) or `with zx.Spectrum():`")


_OUTSIDE = _NoMachine()
_CURRENT: ContextVar[Context] = ContextVar("context", default=_OUTSIDE)

#: Gives the context of the program that this thread is running.
current = _CURRENT.get


def spend(tstates: int) -> None:
    """Let Spectrum time pass. This paces the program, ticks FRAMES and notices BREAK."""
    context = current()
    context.credit -= tstates
    if context.credit < 0:
        context.renew_credit()
