"""Runs a listing on the ROM and through a back end, and says how the two differ."""

from skoolkit.simutils import PC

from tapsmith import pipeline, running
from tapsmith.backends.z80.asm.assembler import writable
from tests.oracle.builds import BUILDS, LEVELS, in_rotation
from tests.oracle.checked import Checker
from tests.oracle.models import load_on
from tests.oracle.outcomes import SECONDS, first_difference, in_scripted_world, on_rom, source_of
from tests.oracle.spectrum import HOOK, Spectrum
from zxruntime.machine.sysvars import E_LINE, VARS

#: The Z80 back end at each level of optimisation, and the Python back end.
TARGETS = (*LEVELS, "python")
#: With every other way of building a tape.
ALL_TARGETS = (*BUILDS, "python")


class StrayWrite(AssertionError):
    """A run changed a byte of the compiled image that is not declared to be writable."""


def on_target(listing, target, keys="", after_each_pass=None):
    """A compiled tape runs on the oracle, so that a fault in our emulator cannot hide one."""
    if target == "python":
        module = running.Module(pipeline.translate(source_of(listing), after_each_pass).text)
        return in_scripted_world(module.load()[0], keys)
    build = BUILDS[target]
    compiled = build.compile(source_of(listing), after_each_pass)
    outcome = load_on(build.model, compiled.blocks, keys, SECONDS, contended=False)
    if image := compiled.images[0]:
        check_image(image, outcome.memory)
    return outcome


def has_handed_over(image, memory):
    """Whether the program has wiped its image, to let the interpreter go on."""
    if "hand_over" not in image.symbols:
        return False
    start = image.symbols["hand_over"] - image.origin
    return not memory[image.origin + start :].startswith(image.code[start : start + 16])


def check_image(image, memory):
    """Raises StrayWrite unless the image is in memory as it was loaded, but for its variables."""
    if has_handed_over(image, memory):
        return
    expected = bytearray(memory)
    expected[image.origin : image.origin + len(image.code)] = image.code
    for span in writable(image.items, image.symbols):
        expected[span.start : span.stop] = memory[span.start : span.stop]
    if expected != memory:
        address = next(at for at, byte in enumerate(memory) if byte != expected[at])
        start, label = max((at, name) for name, at in image.symbols.items() if at <= address)
        raise StrayWrite(f"the byte at {address}, {label}+{address - start}, was overwritten")


def difference(listing, target, keys="", after_each_pass=None):
    """The first thing that a watcher would see differ, or None."""
    try:
        expected, found = on_rom(listing, keys), on_target(listing, target, keys, after_each_pass)
    except StrayWrite as error:
        return f"image: {error}"
    if _ran_out_of_room(target, expected, found):
        return None
    if target in BUILDS and BUILDS[target].options.way == "mixed":
        return first_difference(expected, found) or difference_in_variables(expected, found)
    return first_difference(expected, found)


def difference_in_variables(expected, found):
    """Mixed running must leave every byte of the variables as the ROM does."""
    rom, ours = (_variables(each.memory) for each in (expected, found))
    if rom == ours or not expected.report:
        return None
    return f"variables: the ROM's are\n{rom.hex(' ')}\nbut these are\n{ours.hex(' ')}"


def _variables(memory):
    start, stop = (int.from_bytes(memory[at : at + 2], "little") for at in (VARS, E_LINE))
    return bytes(memory[start:stop])


def _ran_out_of_room(target, expected, found):
    """Whether a build with no memory to spare gave report 4, having been right until then."""
    squeezed = target in BUILDS and BUILDS[target].squeezed
    gave_up = squeezed and str(found.report).startswith("4")
    return gave_up and found.events == expected.events[: len(found.events)]


def assert_same(listing, targets=None, keys=""):
    """By default on the usual targets, and on two further builds that depend on the listing.

    The IR is checked after every pass too, unless the keys are chords, which only the oracle takes.
    """
    for target in targets or (*TARGETS, *in_rotation(listing, 2)):
        checker = Checker(listing, keys) if isinstance(keys, str) else None
        found = difference(listing, target, keys, checker)
        assert found is None, f"{target} differs in its {found}\n{listing}"


def meets_minus_65536(listing, keys=""):
    """Whether the ROM makes its broken -65536, the one known difference that chance can reach."""
    machine = _WatchingSpectrum(contended=False)
    for address in _WatchingSpectrum.PLACES:
        machine.poke(address, HOOK)
    machine.install(source_of(listing).programs[0])
    machine.run(keys, SECONDS)
    return machine.met


class _WatchingSpectrum(Spectrum):
    """Hooks the `ld (hl),a / inc hl` by which addition and INT store such a number."""

    PLACES = _SUM_STORED, _INT_STORED = 0x3032, 0x3236
    met = False

    def _store_hook(self):
        self.met |= self.registers[PC] == self._INT_STORED or (self["a"], self["de"]) == (255, 0)
        self.memory[self["hl"]] = self["a"]
        self["hl"] += 1
        self.registers[PC] += len(HOOK)

    _HOOKS = Spectrum._HOOKS | dict.fromkeys(PLACES, _store_hook)
