"""Busy PRINT items get routines of their own, which leave out what nothing can see."""

import random

import pytest

from tapsmith.source.reader import read_text
from tests.optimise.support import ir_after
from tests.oracle.builds import BUILDS
from tests.oracle.differential import assert_same
from tests.oracle.spectrum import Spectrum, interpret, load, loading
from zxruntime.machine import sysvars
from zxruntime.machine.rom import CHAR_SET, ROM_SIZE

ITEMS = """\
10 FOR i=1 TO 7: PRINT INK 2;AT i,2;PAPER i;"*";AT 0,0;"score";i
20 PRINT AT 9,i;CHR$ (64+i): PRINT OVER 1;AT 3,i;"ab": PRINT INVERSE 1;AT 4,4;"c";i;
30 PRINT AT 5,i;" ";: PRINT CHR$ 245;AT i,RND;"a text that is drawn as a run": NEXT i"""

_LOOP = "10 FOR i=0 TO 11: {}: NEXT i".format
#: Listings that would break a careless version of it.
AWKWARD = {
    "a code that is waiting for operands": _LOOP(
        'PRINT CHR$ 23;CHR$ 1;: PRINT AT 16,1;PAPER 1;"ab";AT i,9;"c"'
    ),
    "a colour whose bounds rest on the AT": "5 LET y=PEEK 1-163\n"
    + _LOOP('PRINT AT y+0,0;INK INT (y/3);"a": LET y=y+1'),
    "a subscript that fails after the AT": "5 DIM c(9)\n"
    + _LOOP('PRINT AT i*2.4,0;INK c(i+1);"a"'),
    "a keyword after a space and a block": _LOOP(
        'PRINT AT i,0;" ";: PRINT AT i,9;"\\::";: PRINT AT i,1;CHR$ 245;AT i,20;"a"'
    ),
    "a CLS that keeps the position": "5 POKE 23570,16\n"
    + _LOOP('PRINT AT i,i;"a";: CLS: PRINT "b";: PAUSE 1: PRINT AT 0,0;'),
    "a font that changes": _LOOP(
        'PRINT AT i,0;"a b\\a": POKE 23600+PEEK 6-197+6,i: POKE 23675,88+i*4'
    ),
    "colours under INK 9": "5 INK 9: PAPER 2\n"
    + _LOOP('PRINT AT i,0;PAPER i/2;"a": PRINT AT i,1;INK 8;PAPER 6;"b": PRINT BRIGHT 1;"c"'),
    "a row and a column with signs": _LOOP('PRINT AT i-6,5-i*3;INK 2;"a"'),
    "a column that runs off the row": _LOOP('PRINT AT 21-i,20+i;"abc";AT 0,0;"d"'),
    "a character that is a control code": _LOOP('PRINT AT i,3;CHR$ (i*3+13);"\\{1}\\{2}x"'),
}
_CHANGES = (
    *("PLOT 4,171", 'POKE USR "a",i', "INK 9", "INK 2", "PAPER 8", "PAPER 6", "CLS", "OVER i=2"),
    *("POKE 23692,9: PRINT AT 21,0''", 'PRINT #1;AT 0,0;"low";', 'INPUT "";', "PRINT CHR$ 245;"),
    *(f"LET s=s*.5+PEEK {address}" for address in (23684, 23685, 23688, 23689, 23695, 23697)),
    *("LET a$=SCREEN$ (7,i): LET s=s+CODE a$", "PRINT i;", "GO SUB 200"),
)
_TEXTS = ('"a"', '" "', '"\\a"', '"\\:."', '"g#"', '" \\b\\:. "', '"a longer text"', "CHR$ (i*32)")
_TEXTS += (f'"{" " * 13}"', f'"{" " * 33}"', "TAB 9", ",", '"\\{20}\\{1}c\\{20}\\{0}"')
_COLOURS = (
    "INK 4",
    "PAPER i",
    "INK i+4",
    "INK 9",
    "BRIGHT i>2",
    "FLASH 1",
    "PAPER 8",
    "OVER 1",
    "INVERSE 1",
)


_MODES = ("OVER 1", "INVERSE 1", "INK 9: PAPER 2", "PAPER 8", "BRIGHT 8: INK 9: PAPER 8", "OVER 0")


def random_listing(seed):
    rng = random.Random(seed)

    def phrase():
        place = f"AT {rng.choice(('7', '15', 'i+5', 'i*4'))},{rng.choice(('0', '31', 'i', 'i+26'))}"
        items = rng.sample(_COLOURS, rng.choice((0, 0, 1, 2))) + [place] * (rng.random() < 0.85)
        rng.shuffle(items)
        return ";".join([*items, rng.choice(_TEXTS)])

    def printing():
        return f"PRINT {';'.join(phrase() for _ in range(rng.choice((1, 1, 2))))}{rng.choice('; ')}"

    steps = (rng.choice(_CHANGES) if rng.random() < 0.25 else printing() for _ in range(22))
    body = "".join(f"{number} {step}: PAUSE 1\n" for number, step in enumerate(steps, 2))
    ending = '99 INK 0: NEXT i: PRINT s: STOP\n200 PRINT "b";: RETURN'
    start = rng.choice(_MODES) if seed % 3 == 0 else "CLS"
    return f"1 {start}: LET s=0: FOR i=1 TO 5: POKE 23692,99\n{body}{ending}"


def test_the_ir(snapshot):
    assert ir_after("stamp_items", ITEMS) == snapshot


@pytest.mark.parametrize("name", AWKWARD)
def test_it_does_what_the_rom_does(name):
    assert_same(AWKWARD[name], ["z80-2"])


@pytest.mark.parametrize("seed", range(12))
def test_random_phrases(seed):
    source = read_text(random_listing(seed))
    compiled = BUILDS[("z80-2", "z80-fast-library")[seed % 2]].compile(source)
    assert load(compiled.blocks) == interpret(source)


@pytest.mark.parametrize(
    "last", ['AT i,i;"a"', 'AT i-4,i+19;"ab";', 'AT i+4,i;" ";', 'AT i-4,0;"a"']
)
def test_a_report_leaves_the_position_that_the_rom_does(last):
    source = read_text(f"10 FOR i=4 TO 12: LET a=1/(12-i): PRINT {last}: NEXT i")
    compiled = BUILDS["z80-2"].compile(source)
    assert "settle_position" in compiled.images[0].sections
    place = slice(sysvars.DF_CC, sysvars.DF_CC + 2), slice(sysvars.S_POSN, sysvars.S_POSN + 2)
    ours, roms = load(compiled.blocks).memory, interpret(source).memory
    assert [ours[each] for each in place] == [roms[each] for each in place]


def test_a_rom_with_another_typeface_prints_in_that():
    source = read_text(_LOOP('PRINT AT i,0;"a": PRINT AT i,2;"a text that is drawn as a run"'))
    interpreting, loaded = Spectrum(), loading(BUILDS["z80-fast-library"].compile(source).blocks)
    interpreting.install(source.programs[0])
    for machine in (interpreting, loaded):
        machine.poke(CHAR_SET, bytes(x | x >> 1 for x in machine.memory[CHAR_SET:ROM_SIZE]))
    assert loaded.run() == interpreting.run() != interpret(source)


@pytest.mark.parametrize("mode", _MODES)
def test_a_stamp_needs_no_help_in_the_mode_that_it_expects(mode):
    source = read_text(f'5 {mode}: PRINT "b"\n' + _LOOP('PRINT AT i,i;FLASH 1;"a\\a"'))
    compiled = BUILDS["z80-2"].compile(source)
    machine = loading(compiled.blocks)
    machine.executed = set()
    assert machine.run() == interpret(source)
    slow_ways = {at for name, at in compiled.images[0].symbols.items() if name.endswith("_slowly")}
    assert slow_ways and slow_ways.isdisjoint(machine.executed)
