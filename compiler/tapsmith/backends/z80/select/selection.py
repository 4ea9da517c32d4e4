"""Turns each operation of the low IR into steps, taking some neighbours together."""

from collections import Counter

from tapsmith.backends.z80.asm.instructions import Symbol
from tapsmith.backends.z80.asm.registers import read_signature
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.nodes import Block, Opcode, Operand, Operation, Order, Unit, Virtual
from tapsmith.backends.z80.low.sums import simplified
from tapsmith.backends.z80.select import table
from tapsmith.backends.z80.select.comparisons import select_flags
from tapsmith.backends.z80.select.machine import Machine, Reach, Step
from tapsmith.backends.z80.select.steps import Indirect, Steps
from tapsmith.backends.z80.select.sums import select_sum


def select_instructions(unit: Unit) -> Machine:
    uses = Counter(owner for each in unit.operations() for owner in low.owners(*each.operands))
    return Machine(unit, {block: _Selector(block, uses).run() for block in unit.blocks})


class _Selector:
    def __init__(self, block: Block, uses: Counter[Virtual]) -> None:
        self.block, self.uses = block, uses
        self.out = Steps(block.operations[0].site)
        self.pending = block.operations[::-1]

    def run(self) -> list[Step]:
        while self.pending:
            operation = self.pending.pop()
            self.out.site = operation.site
            if not self._steps_memory(operation):
                indirect = self._indirect(operation)
                self._select(self.pending.pop() if indirect else operation, indirect)
        return self.out.steps

    def _feeds(self, operation: Operation, user: Operation) -> bool:
        """Whether an operation gives a temporary of which only `user` reads, and only one byte."""
        (result,) = operation.results
        return (
            not result.home and self.uses[result] == low.owners(*user.operands).count(result) == 1
        )

    def _steps_memory(self, load: Operation) -> bool:
        """Takes a load, a small addition and a store to the same place as one."""
        match load, self.pending[-2:]:
            case low.Load(), [low.Store() as store, low.Sum(constant=int(amount)) as step] if (
                step.factors == [1]
                and abs(amount) <= table.LONGEST_STEP[1]
                and step.operands == [load.results[0].lanes]
                and store.operands == [*load.operands, step.results[0].lanes]
                and self._feeds(load, step)
                and self._feeds(step, store)
            ):
                self.out.add(table.step_memory(amount), *load.operands)
                del self.pending[-2:]
                return True
        return False

    def _indirect(self, load: Operation) -> Indirect | None:
        """A byte that the next operation can take straight from memory, while A has another."""
        if not (isinstance(load, low.Load) and self._feeds(load, user := self.pending[-1])):
            return None
        value = load.results[0].lanes
        if (
            len(value) > 1
            or value not in user.operands
            or low.constant_of(*load.operands) is not None
        ):
            return None
        others = [each for each in user.operands if each != value]
        if isinstance(user, low.Sum):
            suits = abs(user.factors[user.operands.index(value)]) == 1 and bool(others)
        elif isinstance(user, low.Test) and len(others) == 1 and user.order is not Order.SIGNED:
            suits = self.out.recency(others[0]) > 0 or (
                value == user.operands[1] and low.constant_of(others[0]) is None
            )
        else:
            suits = False
        return Indirect(value, *load.operands) if suits else None

    def _select(self, operation: Operation, indirect: Indirect | None) -> None:
        out, operands = self.out, operation.operands
        out.site = operation.site
        match operation:
            case low.Copy():
                self._copy(operation.results, *operands)
            case low.Sum():
                select_sum(out, operation, self.block.hot, indirect)
            case low.Compute():
                self._compute(operation)
            case low.Load():
                self._load(operation.results[0], *operands)
            case low.Store():
                self._store(*operands)
            case low.Push():
                out.add(table.PUSH, *operands).reach = Reach.STACK
            case low.Call():
                self._call(operation)
            case low.Truth():
                self._truth(operation, indirect)
            case low.Check():
                holds = select_flags(out, operation, indirect)
                choice = table.CHECK_WITH_BYTE if operands[2:] else table.CHECK
                out.add(choice, *operands[2:], detail=Symbol(operation.report), condition=holds)
            case _:
                self._end(operation, indirect)

    def _copy(self, results: tuple[Virtual, ...], value: Operand) -> None:
        if results[1:] and not set(results).isdisjoint(low.owners(value)):
            stand_ins = tuple(Virtual(each.size) for each in results)
            self._copy(stand_ins, value)
            value = low.lanes_of(stand_ins)
        for result in results:
            self.out.add(table.COPY[result.size], value[: result.size], into=(result.lanes,))
            value = value[result.size :]

    def _compute(self, operation: low.Compute) -> None:
        out, opcode, operands = self.out, operation.opcode, operation.operands
        size, into = len(operands[0]), (low.lanes_of(operation.results),)
        if opcode in (Opcode.ADD_LONG, Opcode.SUBTRACT_LONG):
            self._long_sum(operation)
        elif opcode in (Opcode.SHIFT_RIGHT, Opcode.SHIFT_RIGHT_SIGNED):
            choice = table.halve(size, operands[1][0], opcode is Opcode.SHIFT_RIGHT_SIGNED)
            out.add(choice, operands[0], into=into)
        else:
            out.add(table.COMPUTE[opcode, size], *operands, into=into)

    def _long_sum(self, operation: low.Compute) -> None:
        out, (left, right), adds = self.out, operation.operands, operation.opcode is Opcode.ADD_LONG
        low_word, high_word = operation.results
        if adds and self.block.hot and left == low.lanes_of(operation.results):
            if right == (1, 0, 0, 0):
                out.add(table.INCREMENT_LONG, left, into=(left,))
                return
            if right[1:] == (0, 0, 0):
                out.add(table.ADD_BYTE_TO_LONG, left, right[:1], into=(left,))
                return
        is_needed = low_word in low.owners(left[2:], right[2:])
        first = Virtual(2) if is_needed else low_word
        out.add(
            (table.ADD if adds else table.SUBTRACT)[2], left[:2], right[:2], into=(first.lanes,)
        )
        if right[2:] == (0, 0):
            out.add(
                table.ADD_CARRY if adds else table.SUBTRACT_CARRY, left[2:], into=(high_word.lanes,)
            )
        else:
            choice = table.ADD_WITH_CARRY if adds else table.SUBTRACT_WITH_CARRY
            out.add(choice, left[2:], right[2:], into=(high_word.lanes,))
        if is_needed:
            self._copy((low_word,), first.lanes)

    def _load(self, result: Virtual, address: Operand) -> None:
        if (fixed := low.constant_of(address)) is None:
            self.out.add(table.LOAD[result.size], address, into=(result.lanes,))
        else:
            self.out.add(table.LOAD_FIXED[result.size], into=(result.lanes,), detail=fixed)

    def _store(self, address: Operand, value: Operand) -> None:
        if (fixed := low.constant_of(address)) is not None:
            self.out.add(table.STORE_FIXED[len(value)], value, detail=fixed)
        else:
            choices = table.STORE if low.constant_of(value) is None else table.STORE_CONSTANT
            self.out.add(choices[len(value)], address, value)

    def _call(self, call: low.Call) -> None:
        lanes, into = low.lanes_of(call.results), []
        for registers in read_signature(call.routine.signature)[1]:
            into.append(lanes[: len(registers)])
            lanes = lanes[len(registers) :]
        step = self.out.add(table.call(call.routine), *call.operands, into=tuple(into))
        step.inline, step.reads = call.inline, call.reads or ()
        if call.reads is not None:
            step.reach = Reach.VARIABLES
        elif call.routine.pops:
            step.reach = Reach.STACK

    def _truth(self, truth: low.Truth, indirect: Indirect | None) -> None:
        """A truth value that is only a term of a sum becomes an addition that may be skipped."""
        out, user, value = self.out, self.pending[-1], truth.results[0].lanes
        if isinstance(user, low.Sum) and self._feeds(truth, user):
            (result,), terms = user.results, dict(zip(user.operands, user.factors, strict=True))
            if amount := terms.pop(value + (0,) * (result.size - 1), 0):
                rest = simplified(Virtual(result.size), terms.items(), user.constant)
                if isinstance(rest, low.Sum) and truth.order is not None:
                    self._select(rest, None)
                    rest = low.Copy((), [rest.results[0].lanes])
                if isinstance(rest, low.Copy):
                    holds = select_flags(out, truth, indirect)
                    choice = table.add_if(result.size, amount)
                    out.add(choice, *rest.operands, into=(result.lanes,), condition=holds)
                    self.pending.pop()
                    return
        holds = select_flags(out, truth, indirect)
        out.add(table.TRUTH[holds], into=(value,), condition=holds)

    def _end(self, end: Operation, indirect: Indirect | None) -> None:
        out, labels = self.out, [Symbol(target.label) for target in self.block.targets]
        match end:
            case low.Branch():
                holds = select_flags(out, end, indirect)
                out.add(table.BRANCH, detail=labels[0], condition=holds)
            case low.GoSub():
                out.add(table.GO_SUB, detail=labels[0]).reach = Reach.LEAVES
            case low.Return():
                step = out.add(table.return_with(end.signature), *end.operands)
                step.reach = Reach.LEAVES if end.reads is None else Reach.VARIABLES
                step.reads = end.reads or ()
            case low.Dispatch():
                out.add(table.DISPATCH, *end.operands).reach = Reach.VARIABLES
            case _:
                out.add(table.JUMP if labels else table.NOTHING, detail=labels[0] if labels else 0)
