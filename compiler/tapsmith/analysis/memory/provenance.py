"""Traces an address or a size that cannot be bounded back to what it was worked out from."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from tapsmith.analysis.flow.graph import local_successors, reachable
from tapsmith.analysis.flow.usage import written_variable
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, variables
from tapsmith.ir.nodes import (
    Apply,
    Assign,
    Block,
    Call,
    Constant,
    Dim,
    Element,
    Expression,
    For,
    Invoke,
    Load,
    Program,
    Return,
    Role,
    Statement,
    Variable,
    walk,
)
from zxruntime.machine import rom, sysvars

_LOWEST_BASE = rom.CHAR_SET - 256  # smaller constants are offsets, counts or factors
_SYSTEM_VARIABLES = range(sysvars.KSTATE, sysvars.P_RAMT + 2)
_CHANCE_BYTES = range(sysvars.SEED, sysvars.FRAMES + 3)

_Place = tuple[Block, int]  # before the statement of this index


@dataclass
class Sources:
    bases: set[int] = field(default_factory=set)  # constants that are large enough to be addresses
    pointers: set[int] = field(default_factory=set)  # system variables that are PEEKed, and UDG
    is_typed: bool = False  # by the user, at an INPUT
    is_chance: bool = False  # it depends on the clock or on RND, so one run says little of it
    is_running: bool = False  # it follows a running total, whose range may be far too wide
    is_read: bool = False  # from DATA
    is_stored: bool = False  # in DATA, or in other memory


class Provenance:
    """Follows the assignments that can reach each use. It ignores conditions."""

    def __init__(self, program: Program) -> None:
        self._places: dict[Expression, _Place] = {}
        self._writers: defaultdict[Variable, list[_Place]] = defaultdict(list)
        self._before: defaultdict[Block, list[Block]] = defaultdict(list)
        returns = cache(_returns)
        for block in program.blocks:
            for index, statement in enumerate(block.statements):
                self._places.update(dict.fromkeys(walk(*statement.operands), (block, index)))
                if variable := written_variable(statement):
                    self._writers[variable].append((block, index))
            for number, target in enumerate(block.end.targets):
                is_after_call = isinstance(block.end, Call) and number
                self._before[target] += returns(block.end.targets[0]) if is_after_call else [block]
        self._arguments: defaultdict[Variable, list[Expression]] = defaultdict(list)
        for call in (node for node in program.expressions() if isinstance(node, Invoke)):
            for parameter, argument in zip(call.function.parameters, call.operands, strict=False):
                self._arguments[parameter].append(argument)
        self._reaching = cache(self._find_reaching)

    def sources(self, address: Expression) -> Sources:
        found, pending = Sources(), [address]
        seen: set[Expression] = set()
        while pending:
            if (node := pending.pop()) not in seen:
                seen.add(node)
                pending += self._inputs(node, found)
        return found

    def is_swept(self, address: Expression) -> bool:
        """Whether it takes every value in its range, as it only follows a FOR between constants."""
        leaves = [node for node in walk(address) if not applies(node, op.ADD, op.SUBTRACT)]
        varying = [node for node in leaves if not node.range.constant]
        if len(varying) != 1 or not isinstance(counter := varying[0], Load):
            return False
        starts = [
            block.end
            for block, index in self._assignments(counter)
            if not _steps(block.statements[index], counter.variable)
        ]
        return bool(starts) and all(_counts(end, counter.variable) for end in starts)

    def is_among_graphics(self, address: Expression) -> bool:
        """Whether it is what USR gives for a UDG, with nothing added that could be negative."""
        pending, seen = [address], set[Expression]()
        while pending:
            if (node := pending.pop()) in seen or applies(node, op.USR_TEXT):
                continue
            seen.add(node)
            if isinstance(node, Load) and node.variable.role is not Role.PARAMETER:
                places = self._assignments(node)
                pending += [block.statements[index].operands[0] for block, index in places]
            elif applies(node, op.ADD):
                offset, start = sorted(node.operands, key=self._starts_from_graphics)
                if offset.range.low < 0:
                    return False
                pending.append(start)
            else:
                return False
        return True

    def _starts_from_graphics(self, node: Expression) -> bool:
        return sysvars.UDG in self.sources(node).pointers

    def _inputs(self, node: Expression, found: Sources) -> Iterator[Expression]:
        """Notes what the node itself adds, and gives the expressions that its value comes from."""
        if isinstance(node, Constant):
            if not isinstance(node.value, str) and node.value >= _LOWEST_BASE:
                found.bases.add(int(node.value))
        elif isinstance(node, Load | Element):
            yield from self._arguments[node.variable]
            for block, index in self._assignments(node):
                if not isinstance(statement := block.statements[index], Dim):
                    feeds_itself = self._places.get(node) == (block, index)
                    found.is_running |= feeds_itself and not _steps(statement, node.variable)
                    yield from statement.operands[-1:]
        elif isinstance(node, Invoke):
            yield from (node.function.body, *node.operands)
        elif applies(node, op.USR_TEXT):
            found.pointers.add(sysvars.UDG)
        elif applies(node, op.PEEK):
            where = node.operands[0].range
            if where.constant and where.low in _CHANCE_BYTES:
                found.is_chance = True
            elif where.constant and where.low in _SYSTEM_VARIABLES:
                found.pointers.add(int(where.low))
            else:
                found.is_stored = True
        elif isinstance(node, Apply):
            found.is_chance |= node.primitive in (op.RND, op.RANDOM_BELOW)
            found.is_typed |= node.primitive in op.INPUTS
            found.is_read |= node.primitive in op.READERS
            found.is_stored |= node.primitive in (*op.READERS, op.USR)
            yield from node.operands

    def _assignments(self, node: Load | Element) -> list[_Place]:
        variable = node.variable
        if variable.array or variable.role is Role.PARAMETER or node not in self._places:
            return self._writers[variable]
        block, index = self._places[node]
        earlier = [place for place in self._writers[variable] if place[0] is block]
        return [place for place in earlier if place[1] < index][-1:] or self._reaching(
            variable, block
        )

    def _find_reaching(self, variable: Variable, start: Block) -> list[_Place]:
        """The assignments whose value the variable may have at the start of a block."""
        last = {block: (block, index) for block, index in self._writers[variable]}
        passed = reachable(self._before[start], lambda b: [] if b in last else self._before[b])
        return [place for block, place in last.items() if block in passed]


def _returns(entry: Block) -> list[Block]:
    return [each for each in reachable([entry], local_successors) if isinstance(each.end, Return)]


def _counts(end: Statement, counter: Variable) -> bool:
    """Whether it is a FOR of this variable, between constants."""
    is_own = isinstance(end, For) and counter in variables(end.operands[0])
    return is_own and all(each.range.constant for each in end.operands)


def _steps(statement: Statement, counter: Variable) -> bool:
    """Whether it is the addition that NEXT makes."""
    parts = [node.variable for node in walk(*statement.operands) if isinstance(node, Load)]
    return isinstance(statement, Assign) and [x.role for x in parts if x is not counter] == [
        Role.STEP
    ]
