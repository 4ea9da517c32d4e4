"""Checks the IR after every pass: it is well formed, its facts hold, and it matches the ROM."""

from functools import cache, lru_cache, partial
from operator import attrgetter

from tapsmith.backends.python.structure.saving import WHOLE_PROGRAM
from tapsmith.diagnostics import InternalError
from tapsmith.ir.interpreter import interpret
from tapsmith.ir.printer import print_program
from tapsmith.ir.verifier import verify
from tests.oracle.outcomes import first_difference, in_scripted_world, on_rom, source_of

_FACTS = attrgetter("range", "reports")


class BadPass(AssertionError):
    """A pass has left IR that is malformed, has a false fact, or means something else."""


class Checker:
    """An observer of the passes, to be given as `after_each_pass`. It raises BadPass.

    `fired` collects the passes that changed the IR, and `text` is the latest IR.
    """

    def __init__(self, listing, keys="", fired=None):
        self.listing, self.keys = listing, keys
        self.fired = set() if fired is None else fired
        self.text = ""
        self._fields = self._latest = self._properties = None

    def __call__(self, name, program):
        if (fields := _fields_of(program)) == self._fields:
            return  # most passes change nothing, and this is much quicker than to print the IR
        self._fields = fields
        if program.uses(*WHOLE_PROGRAM):
            return  # the Python back end has put operations of its own in it, so it is no longer IR
        self.text = text = print_program(program)
        state = text, tuple(map(_FACTS, program.expressions()))
        weighed = state, [block.weight for block in program.blocks]
        if weighed != self._latest:
            self.fired.add(name)
        elif program.properties == self._properties:
            return
        self._latest, self._properties = weighed, program.properties
        try:
            verify(program)
            fault = None if state in self._passed else self._difference(program)
        except InternalError as error:
            fault = f"fact: {error}"
        if fault:
            error = BadPass(f"{fault}\nafter {name}")
            error.add_note(text)
            raise error
        self._passed.add(state)

    @property
    def _passed(self):
        return _passed_states(self.listing, self.keys)

    def _difference(self, program):
        found = run_ir(program, self.listing, self.keys)
        return first_difference(on_rom(self.listing, self.keys), found)


def _fields_of(program):
    """Every part of the IR, with a copy of all that it holds."""
    parts = [*program.blocks, *program.statements(), *program.expressions()]
    fields = [program.properties, *parts]
    fields += [(each.line, each.value, each.read) for each in program.data]
    fields += [(each.name, each.body, *each.parameters) for each in program.functions]
    for part in parts:
        fields += _slots_of(type(part))(part)
    return [each.copy() if type(each) is list else each for each in fields]


@cache
def _slots_of(kind):
    return attrgetter(*(name for base in kind.__mro__[:-1] for name in base.__slots__))


@lru_cache(maxsize=2)
def _passed_states(_listing, _keys):
    """The builds of one listing share many passes, and the same IR need only be run once."""
    return set()


def run_ir(program, listing, keys="", **limit):
    """The outcome of interpreting the IR of this listing. Raises FalseFact."""
    play = partial(interpret, program, source_of(listing).programs[0])
    return in_scripted_world(play, keys, **limit)
