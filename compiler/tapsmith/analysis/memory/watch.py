"""Judges each address that a program uses, against the interpreter's memory at that moment."""

from enum import Enum

from tapsmith.analysis.memory import private
from tapsmith.analysis.memory.claims import MEMORY_END, PROGRAM_START, STEERING, overlap
from tapsmith.analysis.memory.findings import (
    OPERANDS,
    STACK,
    STATEMENT,
    VARIABLES,
    WORKSPACE,
    Findings,
    Intrusion,
)
from tapsmith.ir.nodes import Origin
from zxruntime.machine import pointers, sysvars
from zxruntime.machine.state import Machine

#: How far the ROM's routines and an interrupt leave their own bytes, below SP and above STKEND.
STACK_LITTER, CALCULATOR_LITTER = 128, 64
_END_MARKER = 2  # bytes at RAMTOP that end the GO SUB stack, and that only a RETURN looks at
_NUMBER_MARK, _ARGUMENT_SIZE = 0x0E, 5


class Actor(Enum):
    BASIC = "this statement"
    CODE = "the machine code"
    ROM = "a ROM routine that the machine code calls"


class Watch:
    """Sorts addresses into the program's own, which are touches, and intrusions."""

    def __init__(self, machine: Machine, findings: Findings) -> None:
        self._machine, self._findings = machine, findings
        self._written = bytearray(MEMORY_END)  # 1 for each byte that the program has set
        self.origin = Origin(0, 0)
        self._arguments: list[range] = []
        self._variables = self._workspace = self._operands = self._statement = range(0)
        self._stack = self._near_stack = self._rest_of_line = range(0)

    def begin(self, stack: int) -> None:
        """Notes the interpreter's areas. Its own part of the machine stack starts at `stack`."""
        machine, word = self._machine, self._machine.word
        self.origin = Origin(word(sysvars.PPC), machine.memory[sysvars.SUBPPC])
        self._findings.statements.add(self.origin)
        ramtop, end = word(sysvars.RAMTOP), word(sysvars.STKEND)
        self._variables = range(word(sysvars.VARS), word(sysvars.E_LINE))
        self._workspace = range(word(sysvars.E_LINE), end + CALCULATOR_LITTER)
        self._operands = range(word(sysvars.STKBOT), end)
        self._statement = range(word(sysvars.CH_ADD), word(sysvars.CH_ADD) + 2)
        self._rest_of_line = range(word(sysvars.CH_ADD), word(sysvars.NXTLIN))
        self._stack = range(stack, ramtop + 1 - _END_MARKER)
        self._near_stack = range(stack - STACK_LITTER, ramtop + 1)
        self._searches = False  # it has looked at the first variable's name, so may go by names
        self._arguments = self._find_arguments()

    def note(self, addresses: range, writes: bool, actor: Actor) -> None:
        if addresses.stop <= sysvars.KSTATE:
            return
        if addresses.start < PROGRAM_START:
            self._note_system_variables(addresses, writes, actor)
            addresses = range(PROGRAM_START, addresses.stop)
        if not addresses or (not writes and self._is_argument(addresses)):
            return
        if actor is Actor.CODE and overlap(addresses, self._rest_of_line):
            self._findings.meddlers.add(self.origin)
        if area := self._area_of(addresses, writes, actor):
            if area == STACK and actor is Actor.CODE:
                self._findings.stack_users.add(self.origin)
            self._searches |= addresses.start == self._variables.start and actor is not Actor.BASIC
            self._intrude(actor, writes, area, area == VARIABLES and self._searches and not writes)
        elif not (self._is_scratch(addresses) and actor is not Actor.BASIC):
            self._findings.touch(self.origin, addresses, writes)
        if writes:
            self._written[addresses.start : addresses.stop] = b"\1" * len(addresses)

    def note_shapes(self, addresses: range) -> None:
        """Notes a font or the UDGs. Only some are printed, so they may well overlap the stack."""
        word = self._machine.word
        if overlap(addresses, range(word(sysvars.VARS), word(sysvars.E_LINE) - 1)):
            deed = "this puts a font or the UDGs among the variables"
            self._findings.intrude(Intrusion(self.origin, VARIABLES, deed, escapes_guard=True))
        elif addresses.stop > PROGRAM_START:
            self._findings.touch(self.origin, addresses, False)

    def _is_scratch(self, addresses: range) -> bool:
        """Whether it lies where any routine keeps its own stack, or its calculations."""
        scratch = (self._near_stack[:STACK_LITTER], self._workspace)
        return any(addresses.start in each and addresses[-1] in each for each in scratch)

    def _area_of(self, addresses: range, writes: bool, actor: Actor) -> str | None:
        if overlap(addresses, self._variables):
            return VARIABLES
        if overlap(addresses, self._statement) and actor is not Actor.BASIC and len(addresses) < 3:
            return STATEMENT
        if overlap(addresses, self._operands):
            return OPERANDS
        if overlap(addresses, self._stack):
            return STACK
        if writes or actor is Actor.ROM or 0 not in self._written[addresses.start : addresses.stop]:
            return None
        if overlap(addresses, self._workspace):
            return WORKSPACE
        is_return = actor is Actor.CODE and addresses.stop == self._stack.start
        if overlap(addresses, self._near_stack) and not is_return:
            return STACK
        return None

    def _note_system_variables(self, addresses: range, writes: bool, actor: Actor) -> None:
        """What machine code writes here is judged when it returns, as it may put it back."""
        if actor is Actor.ROM or (writes and actor is Actor.CODE):
            return
        watched = pointers.PLACES
        if actor is Actor.BASIC:
            watched = pointers.PLACES | pointers.WORKING
            if writes and not any(overlap(addresses, each) for each in STEERING):
                return
        for name in private.names_among(
            pointers.STEERING | watched if writes else watched, addresses
        ):
            if name == "VARS" and not writes and actor is Actor.BASIC:
                self._findings.touch(self.origin, self._variables_start(), False)
            else:
                self._intrude(actor, writes, name, name in ("VARS", "STKEND") and not writes)

    def _variables_start(self) -> range:
        """The last byte of the lines. If they stay in memory, VARS has its usual value."""
        return range(self._variables.start - 1, self._variables.start)

    def _intrude(self, actor: Actor, writes: bool, what: str, suits_python: bool) -> None:
        deed = f"{actor.value} {'changes' if writes else 'reads'} {what}"
        escapes = what == OPERANDS or (what == WORKSPACE and actor is Actor.CODE)
        intrusion = Intrusion(self.origin, what, deed, writes, suits_python, escapes)
        self._findings.intrude(intrusion, takes_items=actor is Actor.ROM)

    def _is_argument(self, addresses: range) -> bool:
        return any(addresses.start in each and addresses[-1] in each for each in self._arguments)

    def _find_arguments(self) -> list[range]:
        """The arguments of the DEF FN that is being evaluated, which compiled code lays out too."""
        machine, memory = self._machine, self._machine.memory
        first = at = machine.word(sysvars.DEFADD)
        texts = []
        while first and (mark := memory.find(_NUMBER_MARK, at, at + 4)) > 0:
            at = mark + 1 + _ARGUMENT_SIZE
            if memory[mark - 1] == ord("$") and at < MEMORY_END:
                start = machine.word(mark + 2)
                texts.append(range(start, start + machine.word(mark + 4)))
            if memory[at : at + 1] != b",":
                break
        return [range(first, at + 1), *texts] if first else []
