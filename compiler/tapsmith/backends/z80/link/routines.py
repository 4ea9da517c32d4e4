"""The library: an index of the sections in library/*.asm, and the linker that picks from them.

A section starts at a comment `; name: ...` whose name is the next label. `; name [small]: ...` and
`; name [fast-math]: ...` are variants that can replace it. Only linked sections are ever parsed.
Lines between `if FOR_128` and `endif` are only for programs that stay in 128 BASIC, and
those under `if WITH_NAME` only for links in which the section `name` is not made small.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path

from tapsmith.backends.z80.asm.assembler import defined, referenced, size_of
from tapsmith.backends.z80.asm.expressions import AssemblyError, parse_value
from tapsmith.backends.z80.asm.instructions import (
    Align,
    Condition,
    Instruction,
    Item,
    Label,
    Register,
    Space,
    Symbol,
    Value,
)
from tapsmith.backends.z80.asm.reader import (
    CODE,
    position_label,
    read_assembly,
    read_macros,
    uses_position,
)
from tapsmith.backends.z80.link.font import glyph_table
from tapsmith.backends.z80.link.keywords import keyword_table
from zxruntime.machine import rom, sysvars

SMALL, FAST_MATH = "small", "fast-math"
#: Among the variables, this label comes before any whose headers say that they are "Not zeroed."
BUFFERS = "buffers_start"
#: A routine that is written for one program has the name of one with its contract, this, and more.
LIKE = "__like_"
_MACROS = "macros.asm"  # how the name of a file of them ends
_FOLDER = Path(__file__).parents[1] / "library"

_HEADER = re.compile(r"^; (\w+)(?: \[([\w-]+)\])?:.*\n(?=(?:(?!\w+:(?!\s+equ\s)).*\n)*\1:)", re.M)
_LABEL = re.compile(r"^([A-Za-z]\w*):(?![ \t]+equ\s)", re.M)
_PATCHED = re.compile(r"[ ,]@([A-Za-z]\w*)")
_EQU = re.compile(rf"^([A-Za-z]\w*):?[ \t]+equ[ \t]+({CODE})", re.M)
_CHANGES = re.compile(r"Changes:([^.]*)")
_FEATURE = re.compile(r"\bWITH_(\w+)")
_HALVES = {
    name: tuple(map(Register, name.lower()))
    for name in ["AF", "BC", "DE", "HL", "A", "F", "B", "C", "D", "E", "H", "L"]
}
_HALVES["IX"] = (Register.IXH, Register.IXL)
ALL_REGISTERS = frozenset(half for halves in _HALVES.values() for half in halves)


@dataclass(eq=False)
class Section:
    name: str
    variant: str | None
    text: str
    where: tuple[str, int]
    following: str | None = None  # the name of the section that it would fall into
    enabled: frozenset[str] = frozenset()  # those of its features that it is assembled with

    @cached_property
    def features(self) -> frozenset[str]:
        """The sections that it has an `if WITH_` for."""
        return frozenset(name.lower() for name in _FEATURE.findall(self.text))

    @property
    def contract(self) -> str:
        return self.text[: self.text.index(f"\n{self.name}:")]


@dataclass
class Linked:
    code: list[Item] = field(default_factory=list)
    variables: list[Item] = field(default_factory=list)  # Label, Space and Align only
    constants: dict[str, int] = field(default_factory=dict)  # wanted names that are not labels
    sections: list[str] = field(default_factory=list)
    wanted: set[str] = field(default_factory=set)  # every name that was asked for or is used
    missing: list[str] = field(default_factory=list)  # used, and left for the caller to define


class Library:
    def __init__(self, files: Mapping[str, str], for_128: bool = False) -> None:
        """`files` maps the name of each file to its text."""
        self.sections: defaultdict[str, list[Section]] = defaultdict(list)  # with their variants
        self.definitions: defaultdict[str, list[str]] = defaultdict(list)  # of the constants
        self._owners: defaultdict[str, list[Section]] = defaultdict(list)  # of the labels
        self._parsed: dict[Section, list[Item]] = {}
        self._needs: dict[Section, list[str]] = {}
        self._onward: dict[Section, str | None] = {}
        self._sizes: dict[Section, int] = {}
        self._with_features: dict[tuple[Section, frozenset[str]], Section] = {}
        self._values: dict[str, Value] = {
            name: value
            for module in (sysvars, rom)
            for name, value in vars(module).items()
            if name.isupper() and isinstance(value, int)
        }
        self._values["FOR_128"] = int(for_128)
        macros = (text for file, text in files.items() if file.endswith(_MACROS))
        self._macros = read_macros("\n".join(macros))
        for file, text in files.items():
            self._index(file, text)

    def link(
        self,
        wanted: Iterable[str],
        *,
        small: bool | Collection[str] = False,
        fast_math: bool = False,
        provided: Collection[str] = (),
    ) -> Linked:
        """The sections that `wanted` reaches, leaving out the labels that are `provided`.

        `small` names the sections to replace with their small variants, or is True for all.
        """
        linker = _Linker(self, small, fast_math)
        linked = self._gather(wanted, linker, provided)
        linker.arrange(linked)
        return linked

    def reach(self, wanted: Iterable[str], small: Collection[str]) -> dict[str, int]:
        """The sections that `link` would pick, and the bytes of code or variables in each."""
        linker = _Linker(self, small, fast_math=False)
        self._gather(wanted, linker, provided=())
        return {name: self._size(section) for name, section in linker.chosen.items()}

    def variant(self, name: str, small: bool | Collection[str], fast_math: bool) -> Section:
        """The section of this name that `link` picks, given the same options."""
        variants = self.sections[name]
        if len(variants) == 1 and not variants[0].features:
            return variants[0]
        by_variant = {section.variant: section for section in variants}
        if len(by_variant) < len(variants):
            raise AssemblyError(f"the section {name} is defined twice")
        if SMALL in by_variant and _is_small(name, small):
            section = by_variant[SMALL]
        elif fast_math and FAST_MATH in by_variant:
            section = by_variant[FAST_MATH]
        else:
            section = by_variant.get(None, variants[0])
        enabled = _enabled(section, small)
        if enabled and (section, enabled) not in self._with_features:
            self._with_features[section, enabled] = replace(section, enabled=enabled)
        return self._with_features.get((section, enabled), section)

    def _gather(
        self, wanted: Iterable[str], linker: "_Linker", provided: Collection[str]
    ) -> Linked:
        linked = Linked()
        names = list(dict.fromkeys(wanted))
        seen = linked.wanted = {*names}
        for name in names:  # which grows
            if name in provided:
                continue
            if isinstance(value := self.constant(name), int):
                linked.constants[name] = value
            elif name in self._owners:
                used = [each for each in linker.add(name, self._owners[name]) if each not in seen]
                seen.update(used)
                names += used
            else:
                linked.missing.append(name)
        return linked

    def _size(self, section: Section) -> int:
        if section not in self._sizes:
            code = (item for item in self.items(section) if not isinstance(item, Align))
            self._sizes[section] = sum(map(size_of, code))
        return self._sizes[section]

    def needs(self, section: Section) -> list[str]:
        """The names that a section uses and does not define, and any that it falls into."""
        if section not in self._needs:
            items = self.items(section)
            own = defined(items)
            needed = [name for name in referenced(items) if name not in own]
            following = self.falls_into(section)
            self._needs[section] = [*needed, following] if following else needed
        return self._needs[section]

    def falls_into(self, section: Section) -> str | None:
        if section not in self._onward:
            self._onward[section] = self._find_onward(section)
        return self._onward[section]

    def _find_onward(self, section: Section) -> str | None:
        items = self.items(section)
        last = next((item for item in reversed(items) if not isinstance(item, Label)), None)
        if last is not None and (not isinstance(last, Instruction) or _leaves(last)):
            return None
        if section.following is None:
            raise AssemblyError(f"{section.name} runs off the end of {section.where[0]}")
        return section.following

    def changes(self, name: str) -> frozenset[Register]:
        """The 8-bit registers, F among them, that a call may change whichever variant is linked."""
        changed: set[Register] = set()
        name = name.partition(LIKE)[0]
        for section in self.sections.get(name, ()):
            stated = _CHANGES.search(section.contract)
            words = re.findall(r"\w+", stated[1]) if stated else ["all"]
            if "all" in words:
                return ALL_REGISTERS
            changed.update(half for word in words for half in _HALVES.get(word, ()))
        return frozenset(changed) if name in self.sections else ALL_REGISTERS

    def has_inline_data(self, name: str) -> bool:
        return any("Inline:" in section.contract for section in self.sections.get(name, ()))

    def items(self, section: Section) -> list[Item]:
        if section not in self._parsed:
            self._parsed[section] = self._read(section)
        return self._parsed[section]

    def read(self, name: str, text: str, small: bool | Collection[str]) -> list[Item]:
        """A routine from elsewhere, which may use the library's constants, macros and features."""
        section = Section(name, None, text, (name, 1))
        return self._read(replace(section, enabled=_enabled(section, small)))

    def _read(self, section: Section) -> list[Item]:
        flags = {f"WITH_{x.upper()}": int(x in section.enabled) for x in section.features}

        def constant(name: str) -> Value | None:
            return flags[name] if name in flags else self.constant(name)

        return read_assembly(section.text, section.name, constant, section.where, self._macros)

    def constant(self, name: str) -> Value | None:
        if name not in self._values and name in self.definitions:

            def look_up(used: str) -> Value:
                value = Symbol(position_label(name)) if used == "$" else self.constant(used)
                return Symbol(used) if value is None else value

            values = {parse_value(text, look_up) for text in self.definitions[name]}
            if len(values) > 1:
                raise AssemblyError(f"{name} is given different values")
            self._values[name] = values.pop()
        return self._values.get(name)

    def _index(self, file: str, text: str) -> None:
        for name, expression in _EQU.findall(text):
            self.definitions[name].append(expression.strip())
        sections = list(_sections(file, text))
        for section, after in reversed(list(zip(sections, sections[1:], strict=False))):
            section.following = after.following if after.name == section.name else after.name
        for section in sections:
            self.sections[section.name].append(section)
            labels = _LABEL.findall(section.text) + _PATCHED.findall(section.text)
            if " equ " in section.text:
                constants = _EQU.findall(section.text)
                labels += [position_label(name) for name, at in constants if uses_position(at)]
            for label in labels:
                self._owners[label].append(section)


class _Linker:
    """The choices of one link."""

    def __init__(self, library: Library, small: bool | Collection[str], fast_math: bool) -> None:
        self._library = library
        self._choose = partial(library.variant, small=small, fast_math=fast_math)
        self.chosen: dict[str, Section] = {}

    def add(self, label: str, owners: list[Section]) -> list[str]:
        """Link the section that has the label, and give the names that it needs in turn."""
        candidates = [x for owner in owners if (x := self._choose(owner.name)).where == owner.where]
        if len(candidates) != 1:
            places = ", ".join("{}:{}".format(*owner.where) for owner in owners)
            raise AssemblyError(f"{label} is in {len(candidates)} of the chosen sections: {places}")
        section = self.chosen[candidates[0].name] = candidates[0]
        return self._library.needs(section)

    def arrange(self, linked: Linked) -> None:
        """Lay out runs of sections that fall into each other; to save gaps, most aligned first."""
        fallen_into = {self._library.falls_into(section) for section in self.chosen.values()}
        left = dict(self.chosen)
        runs = [(x, list(self._run(x, left))) for x in self.chosen if x not in fallen_into]
        runs.sort(key=lambda run: -run[1][0].boundary if isinstance(run[1][0], Align) else 0)
        buffers: list[Item] = []
        for name, run in runs:
            is_variable = all(isinstance(item, Label | Space | Align) for item in run)
            is_buffer = "Not zeroed." in self.chosen[name].contract
            (buffers if is_buffer else linked.variables if is_variable else linked.code).extend(run)
        linked.variables += [Label(BUFFERS), *buffers] if buffers else []
        linked.sections = list(self.chosen)

    def _run(self, name: str | None, left: dict[str, Section]) -> Iterator[Item]:
        while name is not None and name in left:
            section = left.pop(name)
            yield from self._library.items(section)
            name = self._library.falls_into(section)
        if name is not None:
            yield Instruction("jump", (Symbol(name),))


def _enabled(section: Section, small: bool | Collection[str]) -> frozenset[str]:
    return frozenset(each for each in section.features if not _is_small(each, small))


def _is_small(name: str, small: bool | Collection[str]) -> bool:
    return small if isinstance(small, bool) else name in small


def _leaves(instruction: Instruction) -> bool:
    conditional = any(isinstance(operand, Condition) for operand in instruction.operands)
    return instruction.mnemonic in ("jp", "jump", "ret", "reti", "retn") and not conditional


def _sections(file: str, text: str) -> Iterator[Section]:
    headers = list(_HEADER.finditer(text))
    ends = [header.start() for header in headers[1:]] + [len(text)]
    line, counted = 1, 0
    for header, end in zip(headers, ends, strict=False):
        line += text.count("\n", counted, header.start())
        counted = header.start()
        yield Section(header[1], header[2], text[counted:end], (file, line))


@cache
def library(*, for_128: bool = False) -> Library:
    """The library that comes with the compiler."""
    paths = sorted(_FOLDER.rglob("*.asm"), key=lambda p: p.name)
    files = {path.name: path.read_text(encoding="utf-8") for path in paths}
    return Library(files | {"font.asm": glyph_table(), "keywords.asm": keyword_table()}, for_128)


def sections_in(*patterns: str) -> frozenset[str]:
    """The names of the sections in the library's files that match, as `numbers/*` would."""
    files = {path.name for pattern in patterns for path in _FOLDER.glob(pattern)}
    sections = library().sections.items()
    return frozenset(name for name, variants in sections if variants[0].where[0] in files)
