"""Speed on the host: generated Python and the emulator, against SkoolKit's simulators."""

from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from skoolkit.simulator import Simulator
from skoolkit.simutils import PC, T

from benchmarks.common import (
    check_screen,
    on_the_host,
    on_the_rom,
    programs,
    row,
    sets,
    start_table,
    timed,
    times,
)
from tapsmith import running
from tapsmith.source.reader import read_source
from tests.oracle.spectrum import Spectrum
from zxruntime.machine.rom import ROM_SIZE

EMULATED = ("arcade", "lines", "strings", "trig")
_MAIN_4 = 0x1303  # where the ROM makes its report


def generated_python(names):
    columns = "Geometric mean", "Least", "Most"
    start_table("Generated Python against the ROM on the C simulator", "Programs", *columns)
    for title, paths in sets(names):
        ratios = {path.stem: _python_ratio(path) for path in paths}
        extremes = (pick(ratios, key=ratios.get) for pick in (min, max))
        named = (f"{times(ratios[name])} ({name})" for name in extremes)
        row(title, times(geometric_mean(ratios.values())), *named)


def _python_ratio(path):
    expected, theirs = on_the_rom(path)
    with TemporaryDirectory() as folder:
        # A program may take its inputs from bytes of the ROM that the simulator has patched.
        (rom := Path(folder, "patched.rom")).write_bytes(expected.memory[:ROM_SIZE])
        outcome, ours = on_the_host(running.translated(read_source(path)), tries=3, rom=rom)
    check_screen(path.stem, outcome, expected)
    return theirs / ours


def emulator(names):
    columns = "SkoolKit's Python simulator", "The emulator", "Ratio"
    start_table("Running the ROM's interpreter, in MHz", "Program", *columns)
    ratios = []
    for path in programs(names):
        if path.stem in EMULATED:
            source = read_source(path)
            outcome, seconds = on_the_host(running.interpreted(source))
            check_screen(path.stem, outcome, on_the_rom(path)[0])
            theirs, ours = _python_simulator_speed(source), outcome.tstates / seconds
            ratios.append(ours / theirs)
            row(path.stem, f"{theirs / 1e6:.0f}", f"{ours / 1e6:.0f}", times(ratios[-1]))
    if ratios:
        row("Geometric mean", "", "", times(geometric_mean(ratios)))


def _python_simulator_speed(source):
    machine = Spectrum()
    machine.install(source.programs[0])
    machine.run(seconds=0.1)  # past the editor, whose hooks the plain simulator lacks
    simulator = Simulator(list(machine.memory))
    simulator.registers[:] = machine.registers
    _, seconds = timed(simulator.run, machine.registers[PC], _MAIN_4, interrupts=True)
    return (simulator.registers[T] - machine.registers[T]) / seconds
