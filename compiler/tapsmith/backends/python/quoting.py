"""The only ways in which a listing's text gets into Python."""

import re

from zxruntime.machine.charset import GLYPHS, KEYWORDS

LITERAL = r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""  # the pattern of what `string` gives

_ESCAPES = {"\\": "\\\\", "\r": "\\r", "\n": "\\n", "\t": "\\t"}
# Comments that a tool would obey, and those that could be taken for a line marker.
_DIRECTIVE = re.compile(r"#|^(noqa|type|fmt|yapf|ruff|isort|flake8|pylint|mypy|pragma)\b", re.I)
_LONGEST_REMARK = 400


def string(text: str) -> str:
    """A literal for Spectrum codes, as `ruff format` would write it."""
    quote = "'" if text.count('"') > text.count("'") else '"'
    escapes = _ESCAPES | {quote: "\\" + quote}
    codes = (escapes.get(c) or (c if " " <= c <= "~" else f"\\x{ord(c):02x}") for c in text)
    return quote + "".join(codes) + quote


def readable(text: str) -> str:
    """Spectrum codes as printable text on one line."""
    shown = [
        f" {KEYWORDS[ord(c)]} " if ord(c) in KEYWORDS else GLYPHS.get(ord(c), " ") for c in text
    ]
    line = " ".join("".join(shown).split())
    return line if len(line) <= _LONGEST_REMARK else line[:_LONGEST_REMARK].rstrip() + "..."


def comment(text: str) -> str:
    """`text` is printable."""
    if _DIRECTIVE.search(text):
        text = "REM " + text.replace("#", "№")
    return f"# {text}" if text else ""


def docstring(text: str) -> str:
    printable = "".join(c if c.isprintable() else "?" for c in text).strip()
    return '"""' + printable.replace("\\", "\\\\").replace('"', "'") + '"""'
