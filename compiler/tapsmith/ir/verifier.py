"""Checks that the IR is well formed, and that no fact has strayed from where it was proved."""

from tapsmith.diagnostics import InternalError
from tapsmith.ir import nodes
from tapsmith.ir.facts import speculative_variables
from tapsmith.ir.nodes import Expression, Program, Property, Statement, Terminator, walk
from tapsmith.ir.primitives import ANY_REPORT, VARIADIC, Type


def verify(program: Program) -> None:
    """Raises InternalError at the first fault. Tests call this after every pass."""
    _verify_structure(program)
    _verify_facts(program)
    _verify_properties(program)


def verify_needs(program: Program, needs: Property, name: str) -> None:
    """Checks that the passes before the named one have established what it needs."""
    missing = needs & ~program.properties
    _require(not missing, f"{name} needs {missing.name}, which does not hold")


def _verify_structure(program: Program) -> None:
    blocks = set(program.blocks)
    _require(len(blocks) == len(program.blocks), "a block is listed twice")
    for block in program.blocks:
        if not blocks.issuperset(block.end.targets):
            raise InternalError(f"{block.end.origin} jumps out of the program")
        _require(program.blocks[0] not in block.end.targets, "the entry has a predecessor")
        for statement in block.body:
            if isinstance(statement, Terminator):
                raise InternalError(f"{statement.origin} ends a block early")
        for statement in block.statements:
            if not _is_well_formed(statement):
                raise InternalError(f"{statement.origin} has a bad {type(statement).__name__}")
    seen: set[Expression] = set()
    for node in program.expressions():
        _require(node not in seen, "two trees share a node")
        _require(node.range.low <= node.range.high, "a range is empty")
        if not _is_well_typed(node):
            raise InternalError(f"a {type(node).__name__} has the wrong operands")
        seen.add(node)


def _verify_facts(program: Program) -> None:
    speculative = speculative_variables(program)
    for statement in program.statements():
        origin = statement.origin
        if isinstance(statement, nodes.Assign) and statement.speculative:
            can_fail = any(node.reports for node in walk(*statement.operands))
            _require(not can_fail, f"a speculative assignment in {origin} can give a report")
            continue
        for node in walk(*statement.operands):
            if node.proved_in not in (None, origin):
                raise InternalError(f"{origin} relies on a fact proved only in {node.proved_in}")
            if isinstance(node, nodes.Load) and node.variable in speculative:
                _require(node.proved_in is not None, f"{origin} reuses a speculative value")


def _verify_properties(program: Program) -> None:
    if Property.LOWERED in program.properties:
        loops = any(isinstance(block.end, nodes.For | nodes.Next) for block in program.blocks)
        _require(not loops, "a FOR or a NEXT has not been lowered")
    if Property.WEIGHTS in program.properties:
        _require(program.blocks[0].weight > 0, "the blocks have no weights")
    if Property.RANGES in program.properties:
        for statement in program.statements():
            for node in walk(*statement.operands):
                if isinstance(node, nodes.Load) and node.reports == ANY_REPORT:
                    raise InternalError(f"{statement.origin} has a read with no facts")


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise InternalError(fault)


def _is_well_formed(statement: Statement) -> bool:
    types = [operand.type for operand in statement.operands]
    numbers = types.count(Type.NUMBER) if Type.TEXT not in types else -1
    match statement:
        case nodes.Assign(variable=variable):
            return types == [variable.type]
        case nodes.Store():
            return len(types) == 2 and types[0] is types[1]
        case nodes.Dim(variable=variable):
            return variable.array and numbers > 0
        case nodes.Transfer(variable=variable):
            return variable.array and types == [Type.TEXT]
        case nodes.Do():
            return len(types) == 1
        case nodes.Jump(targets=targets):
            return not types and len(targets) == 1
        case nodes.Branch(targets=targets):
            return numbers == 1 and len(targets) == 2
        case nodes.For(targets=targets):
            return numbers == 3 and len(targets) in (1, 2)
        case nodes.Next(targets=targets, identities=identities):
            return numbers == 4 and len(targets) == len(identities) + 1
        case nodes.Dispatch(targets=targets, lines=lines):
            return numbers == 1 and len(targets) == len(lines) and lines == sorted(lines)
        case nodes.Call(targets=targets):
            return not types and len(targets) in (1, 2)
    return not types


def _is_well_typed(node: Expression) -> bool:
    types = [operand.type for operand in node.operands]
    match node:
        case nodes.Load():
            return not node.variable.array
        case nodes.Element():
            return node.variable.array and all(each is Type.NUMBER for each in types)
        case nodes.Invoke():
            return types == [parameter.type for parameter in node.function.parameters]
        case nodes.Apply():
            wanted = [parameter.type for parameter in node.primitive.takes]
            return types == (wanted[: len(types)] if node.primitive in VARIADIC else wanted)
    return not types
