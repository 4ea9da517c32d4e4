"""Gives each separate life of a numeric variable a variable of its own.

This is SSA form with the phis coalesced: an `i` that counts to 10 in one place can be a byte
although it holds a fraction in another. What FN, READ, VAL or INPUT may read keeps the original.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import chain, compress, count
from operator import ne

from tapsmith.analysis.flow.graph import reverse_postorder
from tapsmith.analysis.flow.liveness import Liveness
from tapsmith.analysis.flow.usage import EVERYTHING, Usage, bits, is_clear
from tapsmith.ir.contracts import contract
from tapsmith.ir.nodes import Assign, Block, Load, Next, Program, Property, Return, walk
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
    """A union-find over values: each assignment, and each variable where nothing leads to it.

    What the variables hold at one place is a list of values, by bit. A block starts with the list
    of the first block that leads to it, so only the values that differ at a join cost any time.
    """

    def __init__(self, program: Program, usage: Usage, kind: Type) -> None:
        self.liveness = liveness = Liveness(program, usage)
        self.usage = usage
        assigned = [each.variable for each in program.statements() if isinstance(each, Assign)]
        self.scalars = usage.mask_of(v for v in assigned if v.type is kind and not v.array)
        self.originals = list(range(len(usage.variables)))
        self.parents = self.originals.copy()  # the first values are the originals
        self.mentions: dict[Block, list[tuple[Load | Assign, int]]] = {
            b: [] for b in program.blocks
        }
        self.exposed: dict[int, list[int]] = {}  # for each set of hidden reads, what it last met
        entering: dict[Block, list[int]] = {}
        leaving: dict[Block, list[int]] = {}
        for block in reverse_postorder(program.blocks):
            if block not in entering:
                entering[block] = self._renewed(self.originals, liveness.live_in[block])
            leaving[block] = self._follow(block, entering[block])
            for target, carried in liveness.edges[block]:
                if target not in entering and not isinstance(block.end, Return):
                    others = liveness.live_in[target] & ~carried
                    entering[target] = self._renewed(leaving[block], others)
        for block, values in leaving.items():
            for target, carried in liveness.edges[block]:
                self._unite_each(values, entering[target], carried & liveness.live_in[target])

    def _follow(self, block: Block, current: list[int]) -> list[int]:
        usage, mentions = self.usage, self.mentions[block]
        for statement in block.statements:
            for node in walk(*statement.operands):
                if isinstance(node, Load) and usage.mask(node.variable) & self.scalars:
                    mentions.append((node, current[usage.bit(node.variable)]))
            if hidden := usage.split_reads(statement)[1]:
                self._unite_each(current, self.exposed.get(hidden, self.originals), hidden)
                self.exposed[hidden] = current
            if is_clear(statement):
                current = self._renewed(current, EVERYTHING)
            elif isinstance(statement, Assign) and usage.mask(statement.variable) & self.scalars:
                # Passes over FOR loops expect a NEXT to step its counter in place.
                if not (isinstance(block.end, Next) and statement is block.body[-1]):
                    current = self._renewed(current, usage.mask(statement.variable))
                mentions.append((statement, current[usage.bit(statement.variable)]))
        return current

    def _renewed(self, values: list[int], mask: int) -> list[int]:
        """The same values, but with new ones for the variables in the mask."""
        if mask := mask & self.scalars:
            values = values.copy()
            for bit in bits(mask):
                values[bit] = self._fresh()
        return values

    def _unite_each(self, first: list[int], second: list[int], mask: int) -> None:
        for bit in compress(count(), map(ne, first, second)) if first is not second else ():
            if mask >> bit & 1:
                self._unite(first[bit], second[bit])

    def lives(self) -> list[list[Load | Assign]]:
        found: defaultdict[int, list[Load | Assign]] = defaultdict(list)
        for mention, value in chain.from_iterable(self.mentions.values()):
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
