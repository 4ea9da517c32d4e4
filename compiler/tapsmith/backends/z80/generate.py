"""Generates the object code of a whole program: the stages of the Z80 back end, in order."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tapsmith.analysis.flow.liveness import Liveness
from tapsmith.analysis.memory.claims import MemoryUse
from tapsmith.analysis.memory.use import spare_memory
from tapsmith.backends.z80.allocate.assignment import assign_registers
from tapsmith.backends.z80.allocate.checker import check_allocation
from tapsmith.backends.z80.allocate.moves import SWAP
from tapsmith.backends.z80.allocate.printer import print_allocation
from tapsmith.backends.z80.allocate.rewriting import Allocated, rewrite
from tapsmith.backends.z80.asm.assembler import defined, referenced
from tapsmith.backends.z80.asm.instructions import Instruction, Item, Label, Site, Space, Symbol
from tapsmith.backends.z80.finish.stages import finish, lay_out
from tapsmith.backends.z80.link.layout import RUN_AGAIN
from tapsmith.backends.z80.link.objects import ObjectCode
from tapsmith.backends.z80.low.checker import check_unit
from tapsmith.backends.z80.low.dead_code import drop_dead_operations
from tapsmith.backends.z80.low.edges import split_critical_edges
from tapsmith.backends.z80.low.hoisting import hoist_invariants
from tapsmith.backends.z80.low.narrowing import narrow_words
from tapsmith.backends.z80.low.nodes import Unit
from tapsmith.backends.z80.low.numbering import number_values
from tapsmith.backends.z80.low.printer import print_unit
from tapsmith.backends.z80.lower.dimensions import leave_to_dims
from tapsmith.backends.z80.lower.factors import give_tables
from tapsmith.backends.z80.lower.program import Lowered, lower_program
from tapsmith.backends.z80.lower.residues import choose_divisions
from tapsmith.backends.z80.lower.scope import Scope
from tapsmith.backends.z80.select.checker import check_machine
from tapsmith.backends.z80.select.machine import print_machine
from tapsmith.backends.z80.select.selection import select_instructions
from tapsmith.backends.z80.storage.memory_map import MemoryMap
from tapsmith.backends.z80.storage.pages import give_pages
from tapsmith.backends.z80.storage.places import Storage
from tapsmith.ir.expressions import action_of
from tapsmith.ir.nodes import Program
from tapsmith.ir.primitives import CIRCLE

LOW_PASSES: list[Callable[[Unit], None]] = [
    number_values,
    hoist_invariants,
    drop_dead_operations,
    narrow_words,
]
PRINTERS: dict[str, Callable[[Allocated], str]] = {
    "low": lambda allocated: print_unit(allocated.machine.unit),
    "machine": lambda allocated: print_machine(allocated.machine),
    "registers": print_allocation,
}


@dataclass
class Generated:
    code: ObjectCode
    saved: dict[str, bytes]  # what the heap starts with
    heap: int  # what the arrays that are not static are sure to need
    calls: dict[str, float]  # how often each routine is called, by the blocks' weights
    storage: Storage
    program: Program
    units: list[Allocated]  # only if it was checked: they take far more memory than the code

    def print_stage(self, stage: str) -> str:
        return "\n".join(map(PRINTERS[stage], self.units))


def generate(
    program: Program, use: MemoryUse, hot: float, roomy: bool, checked: bool = False
) -> Generated:
    """Blocks from the weight `hot` are compiled for speed. `roomy` code spends memory too.

    With `checked`, the result of each stage is checked, which takes about as long again.
    """
    liveness = Liveness(program)
    storage = Storage(program, liveness, hot)
    if roomy:
        leave_to_dims(storage, use)
        give_pages(storage, spare_memory(program, use))
    memory, scope = MemoryMap(storage), Scope(program, storage, use, liveness.usage)
    if roomy:
        give_tables(program, scope, hot)
        choose_divisions(program, scope, hot)
    lowered = lower_program(program, scope, liveness, hot)
    units = [allocate_unit(x, scope.labels, checked) for x in lowered.statements + lowered.shared]
    code = _object_code(units, lowered, scope, memory, hot)
    code.routines = {name: f"{name}:\n{each.assembly}" for name, each in scope.stamps.items()}
    calls = _calls(program, [*code.statements, *code.shared], scope)
    code.shared = [item for item in code.shared if not isinstance(item, Site)]
    kept = units if checked else []
    return Generated(code, memory.saved, memory.heap, calls, storage, program, kept)


def _object_code(
    units: list[Allocated], lowered: Lowered, scope: Scope, memory: MemoryMap, hot: float
) -> ObjectCode:
    """Finishes the units' instructions, and adds the constants and the memory that they name."""
    statements, shared = units[: len(lowered.statements)], units[len(lowered.statements) :]
    spills = {name: size for each in units for name, size in each.spills.items()}
    integers = memory.integers
    private = {*spills, *integers}
    code = ObjectCode(recursive=lowered.is_recursive)
    code.statements = [*memory.start(), *(item for each in statements for item in lay_out(each))]
    if memory.saved:  # RUN would have cleared the saved arrays that the program starts with
        code.statements += [Label(RUN_AGAIN), Instruction("call", (Symbol("report_2"),))]
    code.shared = [item for each in shared for item in lay_out(each)]
    code.constants = [*lowered.tables, *scope.data.items(set(referenced(code.statements)))]
    entries = {RUN_AGAIN, *referenced(code.constants), *referenced(code.statements)}
    code.shared = finish(code.shared, entries, private, {}, hot)
    entries = {RUN_AGAIN, *referenced(code.constants)}
    movable = memory.movable(referenced([*code.shared, *code.constants])) | units[0].spills
    code.statements = finish(code.statements, entries, private, movable, hot)

    wanted = set(referenced([*code.statements, *code.shared]))
    code.constants += scope.constants(wanted)
    memory.add_to(code, wanted)
    embedded = defined(code.statements)
    for name, size in (movable | spills | scope.scratch_sizes | {SWAP.name: 1}).items():
        if name in wanted and name not in embedded and name not in integers:
            code.variables += [Label(name), Space(size)]
    return code


def allocate_unit(unit: Unit, labels: Iterator[str], checked: bool) -> Allocated:
    """Takes a unit of the low IR as far as real registers."""
    for each in LOW_PASSES:
        if checked:
            check_unit(unit)
        each(unit)
    split_critical_edges(unit, labels)
    machine = select_instructions(unit)
    if checked:
        check_unit(unit)
        check_machine(machine)
    allocated = rewrite(assign_registers(machine), labels)
    if checked:
        check_allocation(allocated)
    return allocated


def _calls(program: Program, items: list[Item], scope: Scope) -> dict[str, float]:
    stands_for = {name: stamp.stands_for for name, stamp in scope.stamps.items()}
    calls: defaultdict[str, float] = defaultdict(float)
    weight = 1.0
    for item in items:
        if isinstance(item, Site):
            weight = item.weight
        elif isinstance(item, Instruction) and item.mnemonic == "call":
            assert isinstance(item.operands[-1], Symbol)
            for name in stands_for.get(called := item.operands[-1].name, [called]):
                calls[name] += weight
    for block in program.blocks:
        for action in map(action_of, block.body):
            if action and action.primitive is CIRCLE:  # a large one is as much work as several
                calls["circle"] += block.weight * min(action.operands[2].range.magnitude, 88) / 20
    return calls
