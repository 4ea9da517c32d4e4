"""The passes over the low IR, each on a unit that is small enough to read."""

from itertools import count

import pytest

from tapsmith.backends.z80.asm.instructions import Symbol
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.builder import Builder, below, is_zero
from tapsmith.backends.z80.low.checker import check_unit
from tapsmith.backends.z80.low.dead_code import drop_dead_operations
from tapsmith.backends.z80.low.hoisting import hoist_invariants
from tapsmith.backends.z80.low.narrowing import narrow_words
from tapsmith.backends.z80.low.numbering import number_values
from tapsmith.backends.z80.low.printer import print_unit
from tapsmith.diagnostics import InternalError

ARRAY = Symbol("array")
PRINT = low.Routine("print_byte", "a ->")


@pytest.fixture
def out():
    return Builder(low.Block("main", 40, hot=True), (f"l{number}" for number in count()))


def variables(names):
    return [low.Virtual(1, Symbol(name)) for name in names]


def element(out, row, column):
    return out.sum(2, [((*row.lanes, 0), 20), ((*column.lanes, 0), 1)], ARRAY)


def after(out, *passes):
    out.end(low.Return((), []))
    for each in (*passes, drop_dead_operations, check_unit):
        each(out.unit)
    return [row.strip() for row in print_unit(out.unit).splitlines()]


def test_an_address_a_check_and_a_stored_value_are_used_again(out):
    y, x = variables("yx")
    for _ in range(2):
        out.check(below((20,), x.lanes), "3")
        value = out.load(element(out, y, x), 1, ARRAY)
        out.store(element(out, y, x), out.add(value, 7), ARRAY)
    assert after(out, number_values)[1:] == [
        "check 20 < x, report_3",
        "t1 = 20*0:y + 0:x + array",
        "t2 = load t1",
        "t3 = t2 + 7",
        "store t1, t3",
        "t4 = t3 + 7",
        "store t1, t4",
        "return",
    ]


@pytest.mark.parametrize("change", ["variable", "store", "call"])
def test_a_value_is_loaded_afresh_after_anything_that_may_change_it(out, change):
    y, x, z = variables("yxz")
    first = out.load(element(out, y, x), 1, ARRAY)
    if change == "variable":
        out.assign((x,), out.add(x.lanes, 1))
    elif change == "store":
        out.store(element(out, y, z), (0,), ARRAY)
    else:
        out.call(PRINT, (0,))
    out.call(PRINT, out.sum(1, [(first, 1), (out.load(element(out, y, x), 1, ARRAY), 2)]))
    assert sum("load" in row for row in after(out, number_values)) == 2


def looped(out, counter, body):
    preheader, header, done = out.block, low.Block("loop", 400, hot=True), out.new_block()
    out.jump(header)
    out.start(header)
    body()
    out.assign((counter,), out.add(counter.lanes, -1))
    out.branch(is_zero(counter.lanes), done, header)
    out.unit.loops.append(low.Loop(preheader, [header]))
    out.start(done)


def test_the_start_of_a_row_is_found_before_the_loop(out):
    y, x = variables("yx")
    looped(out, x, lambda: out.store(element(out, y, x), (0,), ARRAY))
    assert after(out, hoist_invariants)[:6] == [
        "main:  ; hot",
        "t1 = 20*0:y + array",
        "jump -> loop",
        "loop:  ; hot",
        "t2 = 0:x + t1",
        "store t2, 0",
    ]


@pytest.mark.parametrize(("area", "is_hoisted"), [("other", True), (ARRAY, False)])
def test_a_load_stays_in_a_loop_that_stores_to_its_area(out, area, is_hoisted):
    y, x = variables("yx")
    looped(
        out, x, lambda: out.store(element(out, y, x), out.load(element(out, y, y), 1, ARRAY), area)
    )
    rows = after(out, hoist_invariants)
    assert any("load" in row for row in rows[: rows.index("jump -> loop")]) == is_hoisted


@pytest.mark.parametrize(
    ("operation", "complaint"),
    [
        (low.Call((), [low.Virtual(1).lanes], PRINT), "read before it is written"),
        (low.Call((), [(1, 2)], PRINT), "wrong sizes"),
        (low.Push((), [(1, 2)]), "not balanced"),
        (low.Check((), [], is_zero((0,)).condition, None, "report_3"), "no call has just set"),
    ],
)
def test_the_checker_rejects(out, operation, complaint):
    out.emit(operation)
    with pytest.raises(InternalError, match=complaint):
        after(out)


@pytest.mark.parametrize(("is_an_address", "size"), [(False, 1), (True, 2)])
def test_a_word_becomes_a_byte_unless_its_high_byte_is_read(out, is_an_address, size):
    y, x = variables("yx")
    word = element(out, y, x)
    out.call(PRINT, out.load(word, 1, ARRAY) if is_an_address else word[:1])
    after(out, narrow_words)
    (total,) = (each for each in out.unit.operations() if isinstance(each, low.Sum))
    assert total.results[0].size == size
