"""Assignments, DIMs and the ends of blocks."""

from collections.abc import Callable

from tapsmith.analysis.usage import written_variable
from tapsmith.backends.z80.codegen import pseudo
from tapsmith.backends.z80.codegen.registers import AT_HL, BC, DE, HALVES, HL, MASKS, A
from tapsmith.backends.z80.codegen.selector import Context, Selector
from tapsmith.backends.z80.codegen.shared import line_table
from tapsmith.backends.z80.codegen.storage import DIMENSIONS, RANK
from tapsmith.backends.z80.instructions import Condition, Item, Label, Memory, Register, Symbol
from tapsmith.backends.z80.objects import Form
from tapsmith.ir import nodes
from tapsmith.ir import primitives as op
from tapsmith.ir.expressions import applies, commute, derive, is_quiet, load
from tapsmith.ir.linear import Linear, fits_word, linear
from tapsmith.ir.nodes import Apply, Block, Constant, Element, Expression, Load, Variable
from tapsmith.ir.primitives import Type
from tapsmith.ir.ranges import SIGNED_WORD

_LARGEST_DIMENSION = 65281
_SMALL_STEP = 16  # so small that it seldom carries out of the low byte


class Statements(Selector):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.labels = {block: f"b_{index}" for index, block in enumerate(context.program.blocks)}
        self.recursive: set[Block] = set()  # the entries of subroutines that may nest for ever
        self.zeroed: set[nodes.Statement] = set()  # DIMs whose elements are zero already
        self.tables: dict[nodes.Statement, list[Item]] = {}

    def select(self, statement: nodes.Statement) -> None:
        context, operands = self.context, statement.operands
        if context.texts.makes_temporaries(*operands) and not _assigns_text(statement):
            self.out.call("text_release")  # those of the last statement that made any
        if isinstance(statement, nodes.Assign) and statement.variable.type is Type.TEXT:
            context.texts.assign(statement.variable, operands[0])
        elif isinstance(statement, nodes.Assign):
            self.assign_number(statement.variable, operands[0])
        elif isinstance(statement, nodes.Store):
            self._store(*operands)
        elif isinstance(statement, nodes.Dim):
            self._dimension(statement)
        elif isinstance(statement, nodes.Transfer):
            context.commands.transfer(statement)
        elif isinstance(statement, nodes.Terminator):
            self._leave(statement)
        else:
            self.discard(operands[0])
        if not isinstance(statement, nodes.Assign) and (changed := written_variable(statement)):
            self.out.forget(changed)

    def discard(self, node: Expression) -> None:
        """Evaluates only as much as could be noticed."""
        context = self.context
        if is_quiet(node):
            return
        if isinstance(node, Apply) and node.type is None:
            context.commands.do(node)
        elif (
            isinstance(node, Apply)
            and not node.reports
            and not node.primitive.effects & op.Effect.ACTS
        ):
            for operand in node.operands:
                self.discard(operand)
        elif node.type is Type.TEXT:
            if isinstance(node, Load):
                context.addresses.view(node)
            else:
                context.texts.evaluate(node)
        elif context.numbers.is_stored(node):
            context.numbers.point_at(node)
        elif fits_word(node.range) and context.integers.is_native(node):
            (
                context.integers.byte
                if context.integers.is_best_as_byte(node)
                else context.integers.word
            )(node)
        else:
            context.numbers.evaluate(node)

    def assign_number(self, variable: Variable, value: Expression) -> None:
        context, out = self.context, self.out
        place, home = context.place(variable), context.homes.get(variable)
        if self._is_in_place(variable, value):
            out.forget(variable)
            return
        register: Register | None = None
        if place.form is Form.GENERAL:
            self._assign_general(variable, value)
        elif place.form is Form.LONG:
            context.longs.evaluate(value)
            context.longs.store(place.symbol)
        elif self._step(variable, value):
            pass
        elif home and self._is_direct(home, value):
            self._at_home(home, lambda: context.operands.into(home, value, []))
        else:
            register = A if place.form in (Form.BYTE, Form.SIGNED_BYTE) else HL
            (context.integers.byte if register is A else context.integers.word)(value)
            if home:
                self._at_home(home, lambda: context.operands.move(home, register))
            else:
                out.emit("ld", Memory(place.symbol), register)
        out.forget(variable)
        if register and not isinstance(value, Constant):
            context.sums.remember(
                register, context.sums.held(Linear([(load(variable, value.range), 1)]))
            )

    def _is_in_place(self, variable: Variable, value: Expression) -> bool:
        context = self.context
        if not isinstance(value, Load) or value.reports or value.variable in context.immediates:
            return False
        homes = [context.homes.get(each) for each in (variable, value.variable)]
        same_place = context.place(variable).symbol == context.place(value.variable).symbol
        return same_place and not any(homes)

    def _is_direct(self, home: Register, value: Expression) -> bool:
        """Whether it can be loaded with no other register's help."""
        operands = self.context.operands
        if isinstance(value, Load) and operands.is_simple(value):
            return home in HALVES and value.range.low >= 0 and not self.context.sums.is_in_a(value)
        return isinstance(value, Constant)

    def _at_home(self, home: Register, write: Callable[[], None]) -> None:
        write()
        self.out.spoilt &= ~MASKS[home]

    def _step(self, variable: Variable, value: Expression) -> bool:
        """Adds a little to a variable where it is."""
        context, out = self.context, self.out
        form = linear(value.operands[0] if applies(value, op.LOW_BYTE) else value)
        node, factor = form.terms[0] if len(form.terms) == 1 else (None, 0)
        if not (isinstance(node, Load) and node.variable is variable and factor == 1):
            return False
        mnemonic, times = "inc" if form.constant > 0 else "dec", abs(form.constant)
        byte, home = context.operands.is_byte(node), context.home(variable)
        if node.reports or (applies(value, op.LOW_BYTE) and not byte):
            return False
        if home and times < (4 if byte else 7):
            for _ in range(times):
                self._at_home(home, lambda: out.emit(mnemonic, home))
            return True
        if not home and byte and times == 1 and not context.sums.is_in_a(node):
            out.emit("ld", HL, context.place(variable).symbol)
            out.emit(mnemonic, AT_HL)
            return True
        return False

    def _assign_general(self, variable: Variable, value: Expression) -> None:
        context, out = self.context, self.out
        symbol = context.place(variable).symbol
        added = _added_to(variable, value)

        def in_memory() -> None:
            assert added
            context.operands.into(DE, added, [])
            out.emit("ld", HL, symbol)
            out.call("num_add_to")

        def in_low_byte(bail: str) -> None:
            amount = int(added.range.low) if added else 0
            out.emit("ld", A, Memory(symbol))
            out.emit("or", A)
            out.jump(bail, Condition.NZ)
            out.emit("ld", A, Memory(symbol + 1))
            out.emit(*(("add", A, amount) if amount > 0 else ("sub", -amount)))
            out.jump(bail, Condition.C)
            out.emit("ld", Memory(symbol + 1), A)

        if added and not out.hot:
            in_memory()
        elif (
            isinstance(added, Constant)
            and added.range.magnitude <= _SMALL_STEP
            and not context.speculation.is_fractional(value)
        ):
            context.speculation.with_rare_path(in_low_byte, in_memory)
        else:
            context.numbers.store(symbol, value)

    def _store(self, target: Expression, value: Expression) -> None:
        context, out = self.context, self.out
        if target.type is Type.TEXT:
            context.texts.overwrite(target, value)
            return
        assert isinstance(target, Element)
        form = context.storage.arrays[target.variable].form
        address = context.addresses.element(target)
        fixed = context.addresses.fixed(address)
        if form in (Form.BYTE, Form.SIGNED_BYTE):
            self.store_byte(address, value)
            out.forget(target.variable)
        elif isinstance(fixed, Symbol) and form is Form.GENERAL:
            context.numbers.store(fixed, value)
        elif form is Form.GENERAL:
            self._store_general(address, value)
        elif fixed is not None:
            context.integers.word(value)
            out.emit("ld", Memory(fixed), HL)
        else:
            self._store_word(address, value)

    def _store_general(self, address: Expression, value: Expression) -> None:
        context, out = self.context, self.out
        context.addresses.load_hl(address)
        if context.numbers.is_stored(value):
            out.emit("push", HL)
            context.numbers.point_at(value)
            out.emit("pop", DE)
            out.call("num_copy")
            return
        small = value.range.within(SIGNED_WORD)
        out.emit("push", HL)
        (context.integers.word if small else context.numbers.evaluate)(value)
        out.emit("pop", BC)
        out.call("store_integer" if small else "num_store")

    def _store_word(self, address: Expression, value: Expression) -> None:
        context, out = self.context, self.out
        if context.operands.is_simple(value) or not commute(address, value):
            context.addresses.load_hl(address)
            pair = context.operands.beside_hl(value)
        else:
            context.integers.word(value)
            pair = context.operands.hold_hl(lambda: context.addresses.load_hl(address))
        high, low = HALVES[pair]
        out.emit("ld", AT_HL, low)
        out.emit("inc", HL)
        out.emit("ld", AT_HL, high)

    def store_byte(self, address: Expression, value: Expression) -> None:
        """Leaves the address in HL, unless it is a constant."""
        context, out = self.context, self.out
        operands, fixed = context.operands, context.addresses.fixed(address)
        if fixed is not None:
            context.integers.byte(value)
            out.emit("ld", Memory(fixed), A)
        elif operands.is_simple(value):
            context.addresses.load_hl(address)
            source = operands.source(value)
            if isinstance(source, Memory):
                context.integers.byte(value)
            out.emit("ld", AT_HL, A if isinstance(source, Memory) else source)
        else:
            if commute(address, value):
                context.integers.byte(value)
                with context.preserving(A):
                    context.addresses.load_hl(address)
            else:
                context.addresses.load_hl(address)
                operands.into(A, value, keep=[HL])
            out.emit("ld", AT_HL, A)

    def _dimension(self, statement: nodes.Dim) -> None:
        context, out = self.context, self.out
        array = context.storage.arrays[statement.variable]
        if not array.shape:
            self._dimension_on_heap(statement)
            return
        for size in statement.operands:
            self.discard(size)
        if statement.contents is None and not (array.form and statement in self.zeroed):
            blank = Constant(0 if array.form else ord(" "))
            context.commands.fill(context.address_of(array.elements), blank, Constant(array.size))
        if array.described:
            out.emit("ld", HL, array.elements)
            out.emit("ld", Memory(array.descriptor), HL)

    def _dimension_on_heap(self, statement: nodes.Dim) -> None:
        context, out = self.context, self.out
        array = context.storage.arrays[statement.variable]
        sizes = [
            derive(pseudo.INDEX, pseudo.converted(size, pseudo.TO_WORD), _LARGEST_DIMENSION)
            for size in statement.operands
        ]
        for axis, size in enumerate(sizes):
            context.integers.word(size if size.reports else size.operands[0])
            out.emit("ld", Memory(array.descriptor + (DIMENSIONS + 2 * axis)), HL)
        out.emit("ld", A, len(sizes))
        out.emit("ld", Memory(array.descriptor + RANK), A)
        if statement.contents is None:
            out.emit("ld", HL, array.descriptor)
            out.emit("ld", A, array.form.size if array.form else 0)
            out.call("array_dim")

    def _leave(self, end: nodes.Terminator) -> None:
        context, out = self.context, self.out
        labels = [self.labels[target] for target in end.targets]
        if isinstance(end, nodes.Branch):
            ways = [out.label(), out.label()] if context.spilled else labels
            context.conditions.branch(end.operands[0], *ways)
            for way, label in zip(ways, labels, strict=True) if context.spilled else ():
                out.place(way)
                context.return_home()
                out.jump(label)
        elif isinstance(end, nodes.Dispatch):
            self._dispatch(end, labels)
        elif isinstance(end, nodes.Return):
            if end.checked:
                out.call("check_return")
            out.emit("ret")
        elif isinstance(end, nodes.Stop):
            if end.report:
                out.report(end.report)
        else:
            if isinstance(end, nodes.Call):
                if end.targets[0] in self.recursive:
                    self._check_stack()
                out.call(labels.pop(0))
            for label in labels:
                out.jump(label)

    def _check_stack(self) -> None:
        if self.out.hot:
            self.out.emit("ld", HL, Symbol("minus_stack_limit"))
            self.out.emit("add", HL, Register.SP)
            self.out.report("4", Condition.NC)
        else:
            self.out.call("check_stack")

    def _dispatch(self, end: nodes.Dispatch, labels: list[str]) -> None:
        out, name = (
            self.out,
            f"lines_{list(self.tables).index(end) if end in self.tables else len(self.tables)}",
        )
        targets = [*map(Symbol, labels), Symbol("report_b")]
        self.tables[end] = [Label(name), *line_table([*end.lines, 65535], list(targets))]
        self.context.integers.word(pseudo.converted(end.operands[0], pseudo.TO_WORD))
        out.emit("ld", DE, Symbol(name))
        out.call("go_to_line")


def _added_to(variable: Variable, value: Expression) -> Expression | None:
    """The n of `LET v=v+n`, if it is a signed word."""
    if not applies(value, op.ADD, op.SUBTRACT):
        return None
    own, amount = value.operands
    added = amount if applies(value, op.ADD) else derive(op.NEGATE, amount)
    itself = isinstance(own, Load) and own.variable is variable and not own.reports
    if not (itself and added.range.within(SIGNED_WORD)):
        return None
    return Constant(int(added.range.low)) if isinstance(amount, Constant) else added


def _assigns_text(statement: nodes.Statement) -> bool:
    """Which releases the temporaries itself."""
    return isinstance(statement, nodes.Assign) and statement.variable.type is Type.TEXT
