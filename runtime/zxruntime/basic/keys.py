"""Keys as the ROM's editor and prompts receive them."""

from collections.abc import Callable

from zxruntime.basic.colours import BRIGHT, FLASH, INK, INVERSE, PAPER
from zxruntime.basic.context import context
from zxruntime.machine.sysvars import FLAGS2, MODE

CAPS_LOCK = 0x08  # in FLAGS2
_CAPS_LOCK_KEY, _EXTEND, _GRAPHICS = 6, 14, 15


def decode_key(code: int) -> bytes:
    """What a key types: itself, a colour control and its operand, or nothing for a mode key."""
    memory = context.memory
    if code < _CAPS_LOCK_KEY:
        return bytes(((FLASH, BRIGHT, INVERSE)[code >> 1], code & 1))
    if 16 <= code < 32:
        return bytes((INK if code & 8 else PAPER, code & 7))
    if code == _CAPS_LOCK_KEY:
        memory[FLAGS2] ^= CAPS_LOCK
    elif code in (_EXTEND, _GRAPHICS):
        mode = code - _EXTEND + 1
        memory[MODE] = 0 if memory[MODE] == mode else mode
    else:
        return bytes((code,))
    return b""


def wait_for_key(on_key: Callable[[], None]) -> int:
    while True:
        code = context.world().editor_key()
        on_key()
        if typed := decode_key(code):
            return typed[0]
