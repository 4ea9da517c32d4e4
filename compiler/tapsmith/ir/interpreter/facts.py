"""Compares what the IR claims about a node with what happened when it ran."""

from tapsmith.diagnostics import InternalError
from tapsmith.ir.nodes import Apply, Element, Expression, Invoke, Load, Value
from tapsmith.ir.primitives import ANY_REPORT
from tapsmith.ir.printer import display_name

_OUT_OF_MEMORY = "4"  # any statement can give it, so no node lists it


class FalseFact(InternalError):
    """The run has contradicted something that an analysis or a pass wrote in the IR."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise FalseFact(fault)


def plain_bounds(node: Expression) -> tuple[float, float]:
    """Bounds between which any int is in the node's range, so that it needs no other check."""
    return node.range[:2] if node.range.stride <= 1 else (1, 0)


def check_range(node: Expression, value: Value) -> None:
    """A string's range is that of its length."""
    if not node.range.includes(len(value) if isinstance(value, str) else value):
        raise FalseFact(f"{_describe(node)} is {value!r}, but its range is {node.range}")


def check_report(node: Expression, code: str) -> None:
    if code != _OUT_OF_MEMORY and code not in node.reports and ANY_REPORT not in node.reports:
        raise FalseFact(f"{_describe(node)} gives report {code}, which it was said not to")


def check_shape(node: Element, dimensions: tuple[int, ...]) -> None:
    """A string that has had no DIM has no dimensions."""
    if node.shape is not None and not (
        len(node.shape) == len(dimensions)
        and all(known.includes(size) for known, size in zip(node.shape, dimensions, strict=True))
    ):
        shape = ", ".join(map(str, node.shape))
        raise FalseFact(f"{_describe(node)} has dimensions {dimensions}, but its shape is {shape}")


def _describe(node: Expression) -> str:
    if isinstance(node, Load | Element):
        return display_name(node.variable)
    if isinstance(node, Invoke):
        return f"fn {node.function.name}"
    return node.primitive.name if isinstance(node, Apply) else "a constant"
