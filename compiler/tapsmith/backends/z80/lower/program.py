"""Lowers a program: its statements as a unit, and each function and DATA item as another."""

from dataclasses import dataclass

from tapsmith.analysis.flow.calls import Subroutine, deepening_calls
from tapsmith.analysis.flow.liveness import Liveness
from tapsmith.analysis.flow.loops import Loop, Loops
from tapsmith.backends.z80.asm.instructions import Item, Site
from tapsmith.backends.z80.low import nodes as low
from tapsmith.backends.z80.low.nodes import Routine, Unit
from tapsmith.backends.z80.lower import commands, data, functions, strings
from tapsmith.backends.z80.lower.arguments import as_word, in_form
from tapsmith.backends.z80.lower.assignments import assign_number, store_element
from tapsmith.backends.z80.lower.cold_subroutines import cold_subroutines
from tapsmith.backends.z80.lower.dimensions import dimension
from tapsmith.backends.z80.lower.dispatch import Tables
from tapsmith.backends.z80.lower.element_loops import element_loop, move_elements
from tapsmith.backends.z80.lower.expressions import Expressions
from tapsmith.backends.z80.lower.lifetimes import makes_temporaries
from tapsmith.backends.z80.lower.routines import TEXT, N, routine
from tapsmith.backends.z80.lower.scope import Scope
from tapsmith.backends.z80.lower.searches import Search, search_of, skip_ahead
from tapsmith.ir import nodes as ir
from tapsmith.ir.expressions import walk_calls
from tapsmith.ir.primitives import Type

_CHECK_STACK = Routine("check_stack", code="ld hl,minus_stack_limit / add hl,sp / call nc,report_4")


@dataclass
class Lowered:
    statements: list[Unit]  # the main one first
    shared: list[Unit]  # these run for whichever statement calls on them
    tables: list[Item]
    is_recursive: bool


def lower_program(program: ir.Program, scope: Scope, liveness: Liveness, hot: float) -> Lowered:
    """Blocks from the weight `hot` are compiled for speed."""
    statements = _Statements(program, scope, liveness, hot)
    units = statements.lower_all()
    shared = [
        _shared(scope, functions.function_label(each), each.body, weight, hot, each)
        for each, weight in _function_weights(program).items()
    ]
    shared += [_shared(scope, *each, weight=0, hot=hot) for each in scope.data.computed.items()]
    tables = statements.tables.items(statements.landings)
    return Lowered(units, shared, tables, bool(statements.deepening))


def _shared(
    scope: Scope,
    label: str,
    value: ir.Expression,
    weight: float,
    hot: float,
    function: ir.Function | None = None,
) -> Unit:
    lower = Expressions(scope, low.Block(label, weight, weight >= hot), function)
    registers = (
        functions.registers_of(function) if function else TEXT if value.type is Type.TEXT else N
    )
    result = in_form(lower, value, 2 if registers == "hl" else 5)
    lower.out.end(low.Return((), [result], f"{registers} ->"))
    return lower.out.unit


def _function_weights(program: ir.Program) -> dict[ir.Function, float]:
    weights = dict.fromkeys(program.functions, 0.0)
    for block in program.blocks if weights else ():
        for statement in block.statements:
            for node in walk_calls(*statement.operands):
                if isinstance(node, ir.Invoke):
                    weights[node.function] += block.weight
    return weights


class _Statements:
    def __init__(self, program: ir.Program, scope: Scope, liveness: Liveness, hot: float) -> None:
        self.program, self.lower = program, Expressions(scope, low.Block("main", 1, hot=False))
        self.blocks = {
            block: low.Block(f"b_{index}", block.weight, block.weight >= hot)
            for index, block in enumerate(program.blocks)
        }
        self.tables = Tables(program, hot)
        #: A computed jump finds every variable at its home, so it lands just before its target.
        self.landings = {x: self._before(self.blocks[x]) for x in self.tables.targets()}
        loops = (loop for loop in Loops(program).all if loop.header.weight >= hot)
        self.loops = {loop.header: loop for loop in loops if self._is_plain(loop)}
        self.preheaders = {}
        for header, loop in self.loops.items():
            weight = min(sum(each.weight for each in loop.entrances), header.weight)
            self.preheaders[header] = low.Block(next(scope.labels), weight, weight >= hot)
        self.liveness = liveness
        self.apart = {each.entry: each for each in cold_subroutines(program, liveness, hot)}
        self.results: tuple[low.Virtual, ...] | None = None  # of the one being lowered
        self.moved: set[ir.Block] = set()  # the loops that have become block moves
        self.deepening = deepening_calls(program, liveness.subroutines)
        first_dims = (x for x in reversed(program.blocks[0].body) if isinstance(x, ir.Dim))
        self.zeroed = set({dim.variable: dim for dim in first_dims}.values())

    def _is_plain(self, loop: Loop) -> bool:
        """Whether a temporary that is set just before a loop is sure to last throughout it."""
        calls = any(isinstance(block.end, ir.Call) for block in loop.blocks)
        return loop.sealed and not calls and loop.header not in self.landings

    def _before(self, block: low.Block) -> low.Block:
        return low.Block(f"{block.label}_landing", block.weight, block.hot)

    def lower_all(self) -> list[Unit]:
        apart = {block for each in self.apart.values() for block in each.blocks}
        main = self._lower_main([block for block in self.program.blocks if block not in apart])
        return [main, *map(self._lower_apart, self.apart.values())]

    def _lower_apart(self, subroutine: Subroutine) -> Unit:
        self.lower = Expressions(self.lower.scope, self._before(self.blocks[subroutine.entry]))
        self.results = self._virtuals(subroutine.writes)
        self.lower.out.site = Site(*subroutine.entry.origin)
        self.lower.out.jump(self.blocks[subroutine.entry])
        for block in filter(subroutine.blocks.__contains__, self.program.blocks):
            self._lower_block(block)
        return self.lower.out.unit

    def _virtuals(self, mask: int) -> tuple[low.Virtual, ...]:
        return self.lower.scope.virtuals_among(self.liveness.usage.members(mask))

    def _lower_main(self, blocks: list[ir.Block]) -> Unit:
        lower, out = self.lower, self.lower.out
        out.site = Site(*self.program.blocks[0].origin)
        if lower.scope.data.is_read:
            lower.store_fixed(data.POINTER, low.constant(lower.scope.data.first_from(0)))
        out.jump(self.blocks[self.program.blocks[0]])
        made: dict[ir.Block, list[low.Block]] = {}
        for block in blocks:
            first = len(out.unit.blocks)
            self._lower_block(block)
            made[block] = out.unit.blocks[first:]
        for header, loop in (each for each in self.loops.items() if each[0] not in self.moved):
            preheader = self.preheaders[header]
            inside = (x for each in blocks if each in loop.blocks for x in made[each])
            out.unit.loops.append(low.Loop(preheader, [x for x in inside if x is not preheader]))
        return out.unit

    def _lower_block(self, block: ir.Block) -> None:
        lower, out = self.lower, self.lower.out
        for way_in in filter(None, (self.landings.get(block), self.preheaders.get(block))):
            out.start(way_in)
            self._enter(block, way_in)
        out.start(self.blocks[block])
        loop = self.loops.get(block)
        if loop and (search := search_of(lower, loop, self.preheaders[block].weight)):
            self._lower_search(block, search)
            return
        for statement in block.statements:
            out.site, lower.scratch_used = Site(*statement.origin), 0
            self._statement(statement, block)

    def _lower_search(self, header: ir.Block, search: Search) -> None:
        """After a skip the loop makes one more trip, so it is left with two for each stop."""
        lower, out = self.lower, self.lower.out
        targets = [self._way_to(each, header) for each in header.end.targets]
        step, out.block.weight = targets[search.miss], 2 * search.stops
        step.weight, out.site = out.block.weight, Site(*header.end.origin)
        for poll in header.body:
            self._statement(poll, header)
        targets[search.miss] = skip = out.new_block()
        self._leave(header.end, targets)
        out.start(skip)
        skip_ahead(lower, search, step)

    def _enter(self, block: ir.Block, way_in: low.Block) -> None:
        lower, is_preheader = self.lower, way_in is self.preheaders.get(block)
        if is_preheader and (loop := element_loop(lower, block, way_in.weight)):
            lower.out.site, way_on = Site(*block.origin), self._way_to(block.end.targets[1], block)
            way_in.hot, self.blocks[block].weight = True, way_in.weight / 2
            move_elements(lower, loop, self.blocks[block], way_on)
            self.moved.add(block)
        else:
            lower.out.jump(self.blocks[block])

    def _way_to(self, target: ir.Block, source: ir.Block) -> low.Block:
        """A loop is entered by its preheader."""
        is_entry = target in self.loops and source not in self.loops[target].blocks
        return (self.preheaders if is_entry else self.blocks)[target]

    def _statement(self, statement: ir.Statement, block: ir.Block) -> None:
        lower, operands = self.lower, statement.operands
        if isinstance(statement, ir.Assign) and statement.variable.type is Type.TEXT:
            strings.assign_text(lower, statement.variable, operands[0])
            return
        if makes_temporaries(lower, *operands):
            lower.call("text_release")  # frees the temporaries of an earlier statement
        match statement, operands:
            case ir.Assign(variable=variable), [value]:
                assign_number(lower, variable, value)
            case ir.Store(), [ir.Element(type=Type.NUMBER) as target, value]:
                store_element(lower, target, value)
            case ir.Store(), [target, value]:
                strings.overwrite(lower, target, value)
            case ir.Dim() as dim, _:
                dimension(lower, dim, dim in self.zeroed)
            case ir.Transfer() as transfer, _:
                commands.transfer(lower, transfer)
            case ir.Terminator() as end, _:
                self._leave(end, [self._way_to(each, block) for each in end.targets])
            case _:
                lower.discard(*operands)

    def _leave(self, end: ir.Terminator, targets: list[low.Block]) -> None:
        lower, out = self.lower, self.lower.out
        if isinstance(end, ir.Branch):
            lower.branch(end.operands[0], *targets)
        elif isinstance(end, ir.Dispatch):
            operands = [as_word(lower, *end.operands), low.constant(self.tables.label(end))]
            landings = filter(None, map(self.landings.get, self.tables.targets(end)))
            out.end(low.Dispatch((), operands), *landings)
        elif isinstance(end, ir.Return):
            if end.checked:
                out.call(routine("check_return"), reads=())  # it looks at the depth of the stack
            out.end(low.Return((), [], reads=self.results))
        elif isinstance(end, ir.Call):
            self._go_sub(end, *targets)
        else:
            if isinstance(end, ir.Stop) and end.report:
                out.report(end.report)
            out.jump(*targets)

    def _go_sub(self, end: ir.Call, subroutine: low.Block, *onward: low.Block) -> None:
        """It returns to a block of its own, where variables can go back to their registers."""
        out = self.lower.out
        if called := self.apart.get(end.targets[0]):
            reads = self._virtuals(self.liveness.live_in[called.entry])
            out.call(Routine(self._before(subroutine).label), reads=reads)
            out.jump(*onward)
            return
        if end in self.deepening:
            out.call(_CHECK_STACK if out.hot else routine("check_stack"))
        resumes = [out.new_block() for _ in onward]
        out.end(low.GoSub((), []), subroutine, *resumes)
        for resume in resumes:
            out.start(resume)
            out.jump(*onward)
