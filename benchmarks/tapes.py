"""Tapsmith's tapes beside Boriel's and the ROM, on SkoolKit's simulator with memory contention."""

from functools import cache
from itertools import islice
from statistics import geometric_mean

from benchmarks import chart
from benchmarks.common import (
    FOLDER,
    LONGEST_RUN,
    check_screen,
    compile_with,
    millions,
    on_the_rom,
    programs,
    row,
    sets,
    start_table,
    times,
)
from tests.oracle.spectrum import load
from zxruntime.machine.tape import tap_blocks

BORIEL_OPTIONS = (
    "-O2 --opt-strategy speed --sinclair --array-base 1 --string-base 1 -S 32768 -f tap -B -a"
)
CHART = FOLDER.parent / "docs" / "performance.svg"
FLOATING_POINT = ("mandelbrot", "trig", "orbit")
_CHARTED_SETS = 2  # the extra set is too long to draw
_EXCUSE = "REM The screen differs: "


@cache
def _ours(path, *options):
    return compile_with("bas2tap", path, "--speed=max", *options)


@cache
def _boriels(path):
    return compile_with("zxbc", path.with_suffix(".boriel"), *BORIEL_OPTIONS.split())


@cache
def _played(process):
    return load(tap_blocks(process.output), seconds=LONGEST_RUN)


def _boriels_run(path):
    """Its T-states, and the twin's own reason if its screen is not the ROM's."""
    outcome, (expected, _) = _played(_boriels(path)), on_the_rom(path)
    if outcome.screen == expected.screen:
        return outcome.tstates, ""
    first_line = path.with_suffix(".boriel").read_text().partition("\n")[0]
    if not first_line.startswith(_EXCUSE):
        raise SystemExit(f"{path.stem}: Boriel's screen is not the ROM's")
    return outcome.tstates, first_line.removeprefix(_EXCUSE)


def speeds(names):
    charted = {}
    for title, paths in sets(names):
        columns = "ROM", "Boriel", "Tapsmith", "Against the ROM", "Against Boriel"
        start_table(f"{title}, in T-states", "Program", *columns, remarks=True)
        over_rom, over_boriel = [], {}
        for path in paths:
            (rom, _), ours = on_the_rom(path), _played(_ours(path))
            check_screen(path.stem, ours, rom)
            boriel, remark = _boriels_run(path)
            over_rom.append(rom.tstates / ours.tstates)
            over_boriel[path.stem] = boriel / ours.tstates
            counts = map(millions, (rom.tstates, boriel, ours.tstates))
            row(path.stem, *counts, times(over_rom[-1]), times(over_boriel[path.stem]), remark)
        means = map(geometric_mean, (over_rom, over_boriel.values()))
        row("Geometric mean", "", "", "", *map(times, means), "")
        charted[title] = over_boriel
    if not names:
        headline = dict(islice(charted.items(), _CHARTED_SETS))
        CHART.write_text(chart.draw(headline), encoding="utf-8")


def fast_math(names):
    columns = "Boriel", "Exact", "`--fast-math`", "Against Boriel", "Screen bytes changed"
    start_table("Floating point, in T-states", "Program", *columns)
    for path in programs(names):
        if path.stem in FLOATING_POINT:
            boriel, exact = _played(_boriels(path)), _played(_ours(path))
            fast = _played(_ours(path, "--fast-math"))
            changed = sum(a != b for a, b in zip(fast.screen, exact.screen, strict=True))
            counts = (millions(each.tstates) for each in (boriel, exact, fast))
            row(path.stem, *counts, times(boriel.tstates / fast.tstates), str(changed))


def sizes_and_compile_times(names):
    columns = "Boriel, bytes", "Tapsmith", "`-Os`", "Boriel, seconds", "Tapsmith"
    start_table("Size of the tape and time to compile, as geometric means", "Programs", *columns)
    for title, paths in sets(names):
        boriel, ours = [_boriels(path) for path in paths], [_ours(path) for path in paths]
        small = [_ours(path, "-Os") for path in paths]
        sizes = (geometric_mean(len(x.output) for x in each) for each in (boriel, ours, small))
        seconds = (geometric_mean(x.seconds for x in each) for each in (boriel, ours))
        row(title, *(f"{size:,.0f}" for size in sizes), *(f"{each:.2f}" for each in seconds))
