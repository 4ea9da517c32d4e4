"""Gives each separate life of a numeric variable a variable of its own.

This is SSA form with the phis coalesced: an `i` that counts to 10 in one place can be a byte
although it holds a fraction in another. What FN, READ, VAL or INPUT may read keeps the original.
"""

from collections import defaultdict
from dataclasses import replace

from tapsmith.analysis.flow.liveness import Liveness
from tapsmith.analysis.flow.usage import Usage, bits, is_clear
from tapsmith.ir.contracts import contract
from tapsmith.ir.nodes import Assign, Block, Load, Next, Program, Property, walk
from tapsmith.ir.primitives import Type


@contract(needs=Property.RANGES)
def split_variables(program: Program) -> None:
    split_lives(program, Usage(program))


def split_lives(program: Program, usage: Usage) -> None:
    """The same, for a back end that has its own view of what each statement reads."""
    for mentions in separate_lives(program, usage, Type.NUMBER):
        variable = replace(mentions[0].variable)
        for mention in mentions:
            mention.variable = variable


def separate_lives(program: Program, usage: Usage, kind: Type) -> list[list[Load | Assign]]:
    """The reads and assignments of each life that could have a variable of its own."""
    return _Webs(program, usage, kind).lives()


class _Webs:
    """A union-find over values: each assignment, and each variable as it enters each block."""

    def __init__(self, program: Program, usage: Usage, kind: Type) -> None:
        self.liveness = liveness = Liveness(program, usage)
        self.usage = usage
        assigned = [each.variable for each in program.statements() if isinstance(each, Assign)]
        self.scalars = usage.mask_of(v for v in assigned if v.type is kind and not v.array)
        self.parents = list(range(len(usage.variables)))  # the first values are the originals
        self.mentions: list[tuple[Load | Assign, int]] = []
        self.entering = {
            block: {bit: self._fresh() for bit in bits(liveness.live_in[block] & self.scalars)}
            for block in program.blocks
        }
        for block in program.blocks:
            self._follow(block)

    def _follow(self, block: Block) -> None:
        usage, current = self.usage, self.entering[block].copy()
        for statement in block.statements:
            for node in walk(*statement.operands):
                if isinstance(node, Load) and usage.mask(node.variable) & self.scalars:
                    self.mentions.append((node, self._value(current, usage.bit(node.variable))))
            for bit in bits(usage.split_reads(statement)[1] & self.scalars):
                self._unite(self._value(current, bit), bit)
            if is_clear(statement):
                current = {}
            elif isinstance(statement, Assign) and usage.mask(statement.variable) & self.scalars:
                bit = usage.bit(statement.variable)
                # Passes over FOR loops expect a NEXT to step its counter in place.
                is_step = isinstance(block.end, Next) and statement is block.body[-1]
                current[bit] = value = self._value(current, bit) if is_step else self._fresh()
                self.mentions.append((statement, value))
        for target, carried in self.liveness.edges[block]:
            for bit, value in self.entering[target].items():
                if carried >> bit & 1:
                    self._unite(self._value(current, bit), value)

    def _value(self, current: dict[int, int], bit: int) -> int:
        if bit not in current:  # CLEAR has made it undefined
            current[bit] = self._fresh()
        return current[bit]

    def lives(self) -> list[list[Load | Assign]]:
        found: defaultdict[int, list[Load | Assign]] = defaultdict(list)
        for mention, value in self.mentions:
            found[self._find(value)].append(mention)
        return [mentions for web, mentions in found.items() if web >= len(self.usage.variables)]

    def _fresh(self) -> int:
        self.parents.append(len(self.parents))
        return len(self.parents) - 1

    def _find(self, value: int) -> int:
        parents = self.parents
        while parents[value] != value:
            parents[value] = parents[parents[value]]
            value = parents[value]
        return value

    def _unite(self, first: int, second: int) -> None:
        first, second = self._find(first), self._find(second)
        self.parents[max(first, second)] = min(first, second)
