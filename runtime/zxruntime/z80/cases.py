"""Reads the two public sets of Z80 test cases: Fuse's, and SingleStepTests'."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

_FUSE_WORDS = ("af", "bc", "de", "hl", "af_", "bc_", "de_", "hl_", "ix", "iy", "sp", "pc", "wz")
_FUSE_BYTES = ("i", "r", "iff1", "iff2", "im", "halted")


class State(NamedTuple):
    registers: dict[str, int]  # by the processor's names, with `t` for the clock
    memory: dict[int, int]


class Case(NamedTuple):
    name: str
    before: State
    after: State
    run_for: int  # T-states; the last instruction may run over
    port_reads: list[tuple[int, int]]
    port_writes: list[tuple[int, int]]


def fuse_cases(folder: Path) -> Iterator[Case]:
    inputs, results = (
        (folder / name).read_text().strip().split("\n\n") for name in ("tests.in", "tests.expected")
    )
    for given, result in zip(inputs, results, strict=True):
        name, *lines = given.strip().splitlines()
        before = _fuse_state(lines[:-1])
        _, *lines = result.strip().splitlines()
        events = [line.split() for line in lines if line.startswith(" ")]
        after = _fuse_state(lines[len(events) :])
        reads, writes = (
            [(int(event[2], 16), int(event[3], 16)) for event in events if event[1] == kind]
            for kind in ("PR", "PW")
        )
        after = after._replace(memory=before.memory | after.memory)
        yield Case(name, before, after, before.registers.pop("t"), reads, writes)


def _fuse_state(lines: list[str]) -> State:
    *numbers, time = f"{lines[0]} {lines[1]}".split()
    registers = dict(zip(_FUSE_WORDS + _FUSE_BYTES, (int(n, 16) for n in numbers), strict=True))
    # Fuse leaves PC at a HALT, and moves it on at the interrupt. This core moves it at once.
    registers["pc"] += registers["halted"]
    registers["t"] = int(time)
    registers["a"], registers["f"] = divmod(registers.pop("af"), 256)
    registers["a_"], registers["f_"] = divmod(registers.pop("af_"), 256)
    memory: dict[int, int] = {}
    for line in lines[2:]:
        start, *data = (int(word, 16) for word in line.split()[:-1])
        memory |= {start + offset & 0xFFFF: value for offset, value in enumerate(data)}
    return State(registers, memory)


def single_step_cases(folder: Path) -> Iterator[Case]:
    for path in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(path, "rt") as lines:
            for case in map(json.loads, lines):
                before, after = map(_single_step_state, (case["initial"], case["final"]))
                after.registers["t"] = case["tstates"]
                reads, writes = (
                    [(port, value) for port, value, way in case.get("ports", []) if way == kind]
                    for kind in "rw"
                )
                yield Case(case["name"], before, after, 1, reads, writes)


def _single_step_state(state: dict[str, Any]) -> State:
    memory = dict(state.pop("ram"))
    for high, low in ("bc", "de", "hl"):
        state[high + low] = state.pop(high) << 8 | state.pop(low)
    state["a_"], state["f_"] = divmod(state.pop("af_"), 256)
    del state["p"]  # the set's own note that the last instruction was LD A,I or LD A,R
    return State(state, memory)
