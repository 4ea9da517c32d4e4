"""Checks the processor against public test data: `python -m zxruntime.z80.conformance FOLDER`."""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click

from zxruntime.z80.cases import Case, State, fuse_cases, single_step_cases
from zxruntime.z80.cpu import Cpu


class Bench:
    """A processor with 64K of RAM, whose ports answer as a case says."""

    def __init__(self) -> None:
        self.cpu = Cpu(bytearray(0x10000), self)
        self._answers: list[tuple[int, int]] = []
        self._reads: list[tuple[int, int]] = []
        self._writes: list[tuple[int, int]] = []

    def port_in(self, port: int, pc: int, now: int) -> int:
        value = self._answers.pop(0)[1] if self._answers else 255
        self._reads.append((port, value))
        return value

    def port_out(self, port: int, value: int, now: int) -> None:
        self._writes.append((port, value))

    def watched_by(self, pc: int) -> frozenset[int]:
        return frozenset()

    def read(self, address: int, now: int) -> int:
        return self.cpu.memory[address]

    def differences(self, case: Case) -> dict[str, tuple[object, object]]:
        """Run the case. For whatever ends up wrong, give what was wanted and what was found."""
        cpu = self.cpu
        self._answers, self._reads, self._writes = [*case.port_reads], [], []
        self._load(case.before)
        cpu.run(case.run_for)
        shown = {
            "r": cpu.r & 127 | cpu.r_top,
            "wz": cpu.wz & 0xFFFF,
            "ei": int(cpu.shielded_at == cpu.t),
        }
        results: dict[str, tuple[object, object]] = {
            name: (wanted, shown[name] if name in shown else getattr(cpu, name))
            for name, wanted in case.after.registers.items()
        }
        results["memory"] = "as given", "as given" if _image(case.after) == cpu.memory else "other"
        results["ports"] = (case.port_reads, case.port_writes), (self._reads, self._writes)
        return {name: pair for name, pair in results.items() if pair[0] != pair[1]}

    def _load(self, state: State) -> None:
        cpu = self.cpu
        cpu.memory[:] = _image(state)
        cpu.notice_changes()
        cpu.t = cpu.q = cpu.halted = 0
        cpu.shielded_at, cpu.r_top = -1, state.registers["r"] & 128
        for name, value in state.registers.items():
            if name != "ei":
                setattr(cpu, name, value)


def _image(state: State) -> bytearray:
    memory = bytearray(0x10000)
    for address, value in state.memory.items():
        memory[address] = value
    return memory


def _interrupted_block_opcode(case: Case) -> int | None:
    """The opcode, if the case ends with a repeating instruction such as CPIR about to go again."""
    pc, memory = case.after.registers["pc"], case.before.memory
    opcode = memory.get(pc + 1, 0)
    return opcode if memory.get(pc) == 0xED and opcode & 0xF4 == 0xB0 else None


def _check(title: str, cases: Iterable[Case], overruled: set[int | None]) -> bool:
    """Print a set's result. Hidden state after the overruled opcodes does not count against it."""
    bench, counts = Bench(), Counter[str]()
    for case in cases:
        verdict = "pass"
        if differences := bench.differences(case):
            is_disputed = _interrupted_block_opcode(case) in overruled and {*differences} <= {
                "f",
                "wz",
            }
            verdict = "contradicted" if is_disputed else "FAIL"
            details = (
                f"{name} {found}, not {wanted}" for name, (wanted, found) in differences.items()
            )
            click.echo(f"  {verdict} {case.name}: {'; '.join(details)}")
        counts[verdict] += 1
    click.echo(f"{title}: " + ", ".join(f"{count} {verdict}" for verdict, count in counts.items()))
    return counts["pass"] > 0 and not counts["FAIL"]


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    """Run the cases in FOLDER/fuse (tests.in, tests.expected) and FOLDER/single-step (*.jsonl.gz).

    The sets disagree about F and the hidden WZ register when a repeating block instruction is
    stopped part way. The processor follows SingleStepTests, which is newer, and the Fuse cases
    that this contradicts are listed.
    """
    try:
        newer, older = [*single_step_cases(folder / "single-step")], [*fuse_cases(folder / "fuse")]
    except (OSError, ValueError) as error:
        raise click.BadParameter(str(error), param_hint="FOLDER") from None
    overruled = {_interrupted_block_opcode(case) for case in newer} - {None}
    results = _check("SingleStepTests", newer, set()), _check("Fuse", older, overruled)
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
