"""A compiled tape, and what can be told about it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

from tapsmith.analysis.timing.real_time import PacedLoops, describe
from tapsmith.backends.z80.asm.assembler import assemble
from tapsmith.backends.z80.asm.instructions import Site
from tapsmith.backends.z80.fitting import Fitted
from tapsmith.backends.z80.link.layout import Image
from tapsmith.backends.z80.link.preloading import loaded_afresh, tokenised_blocks
from tapsmith.backends.z80.mixed.fitting import Mixed
from tapsmith.backends.z80.mixed.image import MixedImage
from tapsmith.backends.z80.vetting import is_launcher, is_own_launcher
from tapsmith.diagnostics import Diagnostic
from tapsmith.source.excerpts import line_of
from tapsmith.source.names import LineNames
from tapsmith.syntax.needs import Need, need_of
from tapsmith.syntax.program import Program, Source


@dataclass
class Compiled:
    source: Source
    game_speed: float
    is_forced: bool = False  # the user chose the way to run
    fitted: dict[int, Fitted] = field(default_factory=dict)  # by part, if compiled whole
    mixed: dict[int, Mixed] = field(default_factory=dict)  # the same, if in part
    warnings: list[Diagnostic] = field(default_factory=list)
    paced_parts: dict[int, PacedLoops | None] = field(default_factory=dict)
    #: Why programs need the interpreter. Those that one of them LOADs have no reason of their own.
    obstacles: list[Diagnostic] = field(default_factory=list)

    @property
    def obstacle(self) -> Diagnostic | None:
        return next(iter(self.obstacles), None)

    def with_reason(self) -> "Compiled":
        """The same tape, with warnings that say why it is not all compiled, if it is not."""
        return replace(self, warnings=[*self.warnings, *map(self._as_warning, self.obstacles)])

    def _as_warning(self, obstacle: Diagnostic) -> Diagnostic:
        if obstacle.part in self.mixed:
            help = "the interpreter runs the program, with its loops compiled. To compile it all"
        else:
            help = "the tape has the program as BASIC, at the ROM's speed. To compile it"
        return replace(obstacle, severity="warning", help=f"{help}, {obstacle.help}")

    @cached_property
    def blocks(self) -> list[bytes]:
        """Of the tape, each from its flag to its checksum."""
        return [block for blocks in self._blocks_by_part for block in blocks]

    @property
    def program_starts(self) -> list[int]:
        """The number of blocks before each program, or before the loader that it was given."""
        starts = [0, *accumulate(map(len, self._blocks_by_part))]
        return [starts[index] for index in self._programs]

    @property
    def images(self) -> list[Image | None]:
        """One for each program."""
        return [self.fitted[i].image if i in self.fitted else None for i in self._programs]

    @property
    def all_images(self) -> list[Image | MixedImage | None]:
        """The same, with those for mixed running."""
        built = self.fitted | self.mixed
        return [built[i].image if i in built else None for i in self._programs]

    @property
    def paced(self) -> list[PacedLoops | None]:
        """One for each program."""
        return [self.paced_parts.get(index) for index in self._programs]

    @property
    def summary(self) -> str:
        images = [each.image for each in self.fitted.values()]
        copies = sum(map(is_launcher, self._programs.values()))
        basic = len(self._programs) - len(images) - len(self.mixed) - copies
        words = []
        if images:
            programs = f" in {len(images)} programs" * (len(images) > 1)
            words.append(
                f"{sum(len(image.code) for image in images):,} bytes of Z80 code{programs}"
            )
            words.append(f"{min(image.free for image in images):,} free")
        if any(each.retreated for each in self.fitted.values()):
            words.append("compiled for size, to fit")
        cause = ""
        if self.obstacle and self.obstacle.line is not None:
            found = line_of(self.obstacle, self.source)
            names = LineNames(self.source, found[0] if found else self.source.programs[0])
            cause = f", because of {names.in_prose(self.obstacle.line)}"
        if self.mixed:
            lines = sum(len(each.lines) for each in self.mixed.values())
            size = sum(len(each.image.code) for each in self.mixed.values())
            compiled = f"{lines} line{'s' * (lines > 1)} compiled to {size:,} bytes"
            words.append(f"mixed running, with {compiled}{cause}")
        if basic and not self.mixed and (self.obstacle or (self.is_forced and not images)):
            words.append(f"{basic} program{'s' * (basic > 1)} left to the interpreter{cause}")
        elif basic and self.mixed:
            words.append(f"{basic} program{'s' * (basic > 1)} left as BASIC")
        elif basic:
            words.append(f"{basic} loader{'s' * (basic > 1)} left as BASIC")
        if copies:
            words.append(f"{copies} machine-code program{'s' * (copies > 1)} copied unchanged")
        if self.need.is_128:
            words.append(str(self.need))
        return ", ".join(words)

    @cached_property
    def need(self) -> Need:
        return need_of(self.source)

    @property
    def pacing(self) -> list[str]:
        """Rows for under the summary, which say what is paced."""
        return describe(self.source, self.paced, self.game_speed)

    def names(self, part: int) -> LineNames:
        """What to call the lines of one of the programs."""
        return LineNames(self.source, self._programs[part])

    def assembly(self, part: int | None = None) -> str:
        """The listing of one part of the source, or of them all."""
        built = [x for x in sorted((self.fitted | self.mixed).items()) if part in (None, x[0])]
        return "\n".join(_listing(self.names(i), each.image) for i, each in built)

    def explain(self) -> str:
        from tapsmith.backends.z80.explain import explain

        whole = (
            explain(self._programs[i].name, each, self.names(i)) for i, each in self.fitted.items()
        )
        return "\n\n".join([*whole, *(x.explain(self.names(i)) for i, x in self.mixed.items())])

    @cached_property
    def _blocks_by_part(self) -> list[list[bytes]]:
        return [self._blocks_of(index, part) for index, part in enumerate(self.source.parts)]

    def _blocks_of(self, index: int, part: Program | bytes) -> list[bytes]:
        if index in self.fitted:
            return self.fitted[index].image.blocks
        if index in self.mixed:
            return self.mixed[index].blocks
        if isinstance(part, bytes) or (is_launcher(part) and not self._needs_loader(index, part)):
            return tokenised_blocks([part])
        if self._is_chained(index):
            return tokenised_blocks([replace(part, start=part.start or 0)])
        is_first = index == min(self._programs)
        return loaded_afresh(part, clears=is_first, keeps_128=self.need.is_128)

    def _needs_loader(self, index: int, launcher: Program) -> bool:
        """Whether it starts the tape, and has no code of Tapsmith's to even out the models."""
        return index == min(self._programs) and not is_own_launcher(launcher)

    def _is_chained(self, index: int) -> bool:
        """Whether the program before this part may LOAD it, as any loader may."""
        before = max((each for each in self._programs if each < index), default=None)
        return before is not None and (before not in self.fitted or self.fitted[before].use.chains)

    @cached_property
    def _programs(self) -> dict[int, Program]:
        return {i: part for i, part in enumerate(self.source.parts) if isinstance(part, Program)}


def _listing(names: LineNames, image: Image | MixedImage) -> str:
    from tapsmith.backends.z80.asm.listing import write_listing

    listed: set[int] = set()

    def comment(site: Site) -> str:
        text = "" if site.line in listed else names.text(site.line)
        listed.add(site.line)
        return text and f"{names.short(site.line)} {text}"

    return write_listing(assemble(image.items, image.origin, image.constants), comment)
