"""Runs a program for a fixed number of steps, with seeded keys, and notes what it does.

The start of a long program says little about the rest. So when a run has found no new code for a
while, it cuts its loops short until it does.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import prod
from random import Random
from types import FunctionType
from typing import Any

from tapsmith.analysis.flow.loops import Loops
from tapsmith.analysis.play.clues import Place, clues_by_line
from tapsmith.analysis.play.player import GAME_SECONDS, RandomPlayer
from tapsmith.analysis.trial.arrays import Numbers, Texts, overwrite
from tapsmith.analysis.trial.profile import Profile, Seen
from tapsmith.analysis.trial.surroundings import RecordedAnswers, Surroundings
from tapsmith.analysis.trial.translation import Translated, Translator
from tapsmith.ir import nodes
from tapsmith.ir import primitives as op
from tapsmith.ir.contracts import contract
from tapsmith.ir.nodes import Block, Expression, Load, Program, Property, Variable
from tapsmith.ir.primitives import Type
from tapsmith.syntax.program import Program as Listing
from tapsmith.syntax.program import Source
from zxruntime.basic.numbers.arithmetic import MAX_SMALL, nearest, to_word
from zxruntime.basic.strings import MOST_BYTES
from zxruntime.machine.deck import Deck
from zxruntime.machine.pace import FRAMES_A_SECOND
from zxruntime.machine.recording import Recording
from zxruntime.machine.reports import BasicError
from zxruntime.machine.scripted import Script
from zxruntime.machine.world import RunEnded

#: A step is about one node of the IR. The interpreter takes a frame for 50 or so, which makes these
#: a quarter of an hour of a Spectrum's time, and an hour for a recording.
_STEPS_A_FRAME, _STEPS, _RECORDED_STEPS = 50, 2_400_000, 9_000_000
_MOST_RUNS = 8  # of a program that depends on the keys or the clock
_PATIENCE = 1 / 4  # the share of the steps left that may go by with no new code
_FALSE_STARTS = 1 / 2  # the share of the steps to spend on finding a run that ends in no error
_SETTING_UP = 300  # steps that take as long as it does to begin a run
_HURRY = 3000  # the steps in which cutting loops short must lead somewhere
_LATEST_START = 6000  # frames: most tapes are started within two minutes of switching on
_DEEPEST = 256  # GO SUBs, past which a recursion that is cut short is taken to have run away
_TRIVIAL = 1 / 8  # a run this short beside another has no hot code to tell of
_NOTE_STEPS, _ASKING_STEPS = 10, 100  # to choose a key also takes a step for each line
_NUMBER_BYTES = 5
#: A report, or what Python makes of one: an undefined variable, a RETURN with no GO SUB and so on.
_FAILURES = (BasicError, NameError, LookupError, ValueError, ArithmeticError, RecursionError)


@dataclass(frozen=True)
class Training:
    """What a trial run needs besides the IR. A recording takes the place of random keys."""

    listing: Listing
    recording: Recording | None = None


@contract(needs=Property.RANGES | Property.FOR_LOOPS)
def run_trial(program: Program, training: Training | None, profile: Profile) -> None:
    """Fills in the profile, unless there is nothing to train with."""
    if not training:
        return
    trial = _Trial(program, training)
    if not trial.loops.all and not any(isinstance(b.end, nodes.Call) for b in program.blocks):
        return  # nothing runs twice
    runs: list[_Run] = []
    false_starts = 0
    while trial.steps_left > _HURRY and len(runs) < (1 if training.recording else _MOST_RUNS):
        trial.is_lenient = len(runs) == _MOST_RUNS - 1 and all(each.failed for each in runs)
        run = _Run(trial)
        run.play()
        trial.steps_left -= run.steps
        if run.failed and run.surroundings.varies and not (run.was_asked or training.recording):
            false_starts += run.steps + _SETTING_UP
            if false_starts < _STEPS * _FALSE_STARTS and all(each.failed for each in runs):
                continue
        runs.append(run)
        # Once a run has finished, another that would have to be cut short would only mislead.
        if not run.surroundings.varies or (
            run.is_complete and run.steps > trial.steps_left * _PATIENCE
        ):
            break
    # A run that ended in an error was probably given answers that make no sense.
    runs = [each for each in runs if not each.failed] or runs or [run]
    longest = max(run.steps for run in runs)
    for run in runs:
        if run.was_asked or run.steps >= longest * _TRIVIAL:
            run.add_to(profile)
    profile.is_repeatable = not runs[0].surroundings.varies
    is_lone = len(runs) == 1 and not (profile.is_repeatable or training.recording)
    for variable, seen in profile.values.items():
        sizes = (run.values[variable].magnitude for run in runs if variable in run.values)
        seen.varies = is_lone or 2 * min(sizes) <= seen.magnitude > 0


class _Trial:
    """What the runs of one program share."""

    def __init__(self, program: Program, training: Training) -> None:
        self.program, self.training, self.loops = program, training, Loops(program)
        self.steps_left = _RECORDED_STEPS if training.recording else _STEPS
        self.random = Random(0)
        self.is_lenient = False  # every run so far has failed, so the last passes over what it can
        self.script: Script
        if training.recording:
            self.script = RecordedAnswers(training.recording)
        else:
            clues = clues_by_line(Source("", [training.listing]))
            self.script = RandomPlayer(clues, "trial", GAME_SECONDS)
        self.reads_cells, self.reads_pixels = (
            program.uses(op.SCREEN, op.ATTR, op.POINT),
            program.uses(op.POINT),
        )
        self.translator: Translator | None = None
        self.translated: dict[Hashable, Translated] = {}


class _Run:
    def __init__(self, trial: _Trial) -> None:
        self.trial, self.steps, self.failed = trial, 0, False
        self._block, self._was_cut, self.was_asked = trial.program.blocks[0], False, False
        self._functions: dict[Hashable, tuple[Callable[..., Any], int]] = {}
        self._calls: list[tuple[Block, ...]] = []
        self._since_wait: dict[Block, int] = {}
        self._totals: Counter[Block] = Counter()
        self._stretches: Counter[Block] = Counter()  # between waits, in which each block ran
        self.values: dict[Variable, Seen] = {}
        self._grown_at: dict[Variable, int] = {}
        self._sizes: dict[Variable, int] = {}
        self._lines: defaultdict[nodes.Dispatch, Counter[int]] = defaultdict(Counter)
        self._next_datum, self._data_lines = 0, trial.program.data_lines()
        self._new_code_at = self._patience = 0
        started = trial.random.randrange(_LATEST_START)
        self.surroundings = Surroundings(
            trial.training.listing,
            trial.script,
            trial.random,
            lambda: started + self.steps // _STEPS_A_FRAME,
            self._asking,
        )
        actions = self._actions()
        self._translator = trial.translator = trial.translator or Translator(set(actions))
        self._namespace: dict[str, Any] = {
            **{f"{primitive.name}_action": action for primitive, action in actions.items()},
            "calls": self._calls,
            "dim": self._dim,
            "invoke": self._invoke,
            "jump": self._jump,
            "note": self._note,
            "overwrite": overwrite,
            "put": self._put,
            "transfer": self._transfer,
            "unknown": _unknown,
        }

    def play(self) -> None:
        self.trial.script.set_up(Deck())
        try:
            self._follow()
        except RunEnded:
            self._cut()
        except _FAILURES:
            self.failed = not self._was_cut
            self.trial.script.program_stopped()
        self._end_stretch()

    @property
    def is_complete(self) -> bool:
        return not (self._was_cut or self.failed or self.was_asked)

    def add_to(self, profile: Profile) -> None:
        for block, total in self._totals.items():
            profile.counts[block] = max(
                profile.counts.get(block, 0), total / self._stretches[block]
            )
        for variable, seen in self.values.items():
            profile.values.setdefault(variable, copy(seen)).include(seen)
        for variable, size in self._sizes.items():
            profile.sizes[variable] = max(profile.sizes.get(variable, 0), size)
        if numerals := self.surroundings.numerals:
            numerals.include(profile.numerals or numerals)
            profile.numerals = numerals
        for jump, lines in self._lines.items():
            profile.lines.setdefault(jump, Counter()).update(lines)
        profile.is_complete |= self.is_complete
        profile.made_up_answers |= self.was_asked and not self.trial.training.recording

    def _follow(self) -> None:
        block: Block | None = self._block
        functions, counts = self._functions, self._since_wait
        while block:
            self._block = block
            run, steps = functions.get(block) or self._reach(block)
            counts[block] = counts.get(block, 0) + 1
            self.steps += steps
            target = run()
            if target and self.steps > self._new_code_at + self._patience:
                target = self._hurry(block, target)
            block = target

    def _reach(self, block: Block) -> tuple[Callable[..., Any], int]:
        """Prepares a block that this run has not been to before."""
        left = self.trial.steps_left - self.steps
        self._new_code_at = self.steps
        self._patience = left if self.trial.training.recording else int(left * _PATIENCE)
        self._tell_player()
        return self._prepare(block, lambda: self._translator.block(block))

    def _prepare(
        self, key: Hashable, translate: Callable[[], Translated]
    ) -> tuple[Callable[..., Any], int]:
        translated, constants = self.trial.translated, self._translator.constants
        if key not in translated:
            translated[key] = translate()
        code, steps = translated[key]
        for name in constants.keys() & code.co_names:
            self._namespace.setdefault(name, constants[name])
        self._functions[key] = FunctionType(code, self._namespace), steps
        return self._functions[key]

    def _hurry(self, block: Block, target: Block) -> Block:
        """Where to go instead, to be out of the present loop or recursion soon."""
        if len(self._calls) > _DEEPEST:
            raise BasicError("4")
        overdue = self.steps - self._new_code_at - self._patience
        if overdue > 2 * _HURRY or self.steps > self.trial.steps_left:
            raise RunEnded("time")
        if self._patience:
            self._cut()
            self._new_code_at, self._patience = self.steps, 0
        end, loop = block.end, self.trial.loops.innermost.get(block)
        if overdue > _HURRY and self._calls:
            outermost, *_ = self._calls
            self._calls.clear()
            return outermost[-1]
        if isinstance(end, nodes.Next) and target is not end.targets[0]:
            self._skip_to_last_trip(end)
        elif isinstance(end, nodes.Branch) and loop and not loop.ends():
            return next((each for each in end.targets if each not in loop.blocks), target)
        return target

    def _skip_to_last_trip(self, end: nodes.Next) -> None:
        parts = [each.variable for each in end.operands[:3] if isinstance(each, Load)]
        names = list(map(self._translator.name, parts))
        counter, limit, step = (self._namespace[name] for name in names)
        last = counter + (limit - counter) // step * step
        self._namespace[names[0]] = self._note(parts[0], last)

    def _cut(self) -> None:
        """Marks the numbers that were still growing in the later half of the wait for new code."""
        self._was_cut = True
        if self._patience:
            halfway = (self._new_code_at + self.steps) / 2
            for variable, seen in self.values.items():
                seen.growing |= self._grown_at.get(variable, 0) > halfway

    def _note(self, variable: Variable, value: Any) -> Any:
        """Adds a value to those of a variable, and gives it as an `int` if it can be one."""
        is_whole = value % 1 == 0
        if is_whole and abs(value) <= MAX_SMALL:
            value = int(value)
        elif isinstance(value, int):  # a cut loop can lead to a sum outside its proved range
            value = nearest(value)
        seen = self.values.get(variable)
        if not seen:
            seen = self.values[variable] = Seen(value, value)
        elif seen.low <= value <= seen.high:
            seen.whole &= is_whole
            return value
        else:
            self._grown_at[variable] = self.steps
        seen.include(Seen(value, value, is_whole))
        name = self._translator.name(variable)
        self._namespace[f"{name}_low"], self._namespace[f"{name}_high"] = seen.low, seen.high
        self.steps += _NOTE_STEPS
        return value

    def _asking(self, waits: bool) -> None:
        self.was_asked = True
        self._tell_player()
        self.steps += _ASKING_STEPS + len(self.trial.training.listing.lines)
        if waits:
            self._end_stretch()

    def _tell_player(self) -> None:
        if isinstance(player := self.trial.script, RandomPlayer):
            line, statement = self._block.end.origin
            player.sees(Place(0, line), statement, self.steps / _STEPS_A_FRAME / FRAMES_A_SECOND)

    def _end_stretch(self) -> None:
        self._totals.update(self._since_wait)
        self._stretches.update(self._since_wait.keys())
        self._since_wait.clear()

    def _actions(self) -> dict[op.Primitive, Callable[..., Any]]:
        return {
            **self.surroundings.actions(),
            **(self.surroundings.printing() if self.trial.reads_cells else {}),
            **(self.surroundings.drawing() if self.trial.reads_pixels else {}),
            **{reader: partial(self._read, reader.gives) for reader in op.READERS},
            op.RESTORE: self._restore,
            op.CLEAR: lambda _: self._calls.clear(),
        }

    def _dim(self, statement: nodes.Dim, *sizes: float) -> None:
        variable, contents = statement.variable, statement.contents
        kind, item = (Texts, 1) if variable.type is Type.TEXT else (Numbers, _NUMBER_BYTES)
        if not 0 < item * prod(map(to_word, sizes)) < MOST_BYTES:
            raise BasicError("4")
        array = kind(*sizes)
        array.is_lenient = self.trial.is_lenient
        self._namespace[self._translator.name(variable)] = array
        self._sizes[variable] = max(self._sizes.get(variable, 0), *map(to_word, sizes))
        keys = product(*(range(1, size + 1) for size in array.sizes)) if contents else ()
        if isinstance(contents, str):
            width = len(array.blank)
            array.update((key, contents[n * width :][:width]) for n, key in enumerate(keys))
        elif variable.type is Type.NUMBER:
            values = [self._note(variable, each) for each in contents or [0]]
            array.update(zip(keys, values, strict=False))
        self.steps += len(array)

    def _jump(self, end: nodes.Dispatch, value: float) -> Block:
        target = end.target_of(line := to_word(value))
        self._lines[end][line] += 1
        return target

    def _put(self, variable: Variable, text: str) -> None:
        self._namespace.setdefault(self._translator.name(variable), Texts()).put((), text)

    def _transfer(self, statement: nodes.Transfer) -> None:
        """There is no tape, so an array that is loaded stays as it was."""
        self._asking(True)

    def _evaluate(self, root: Expression, parameters: Collection[Variable], *arguments: Any) -> Any:
        run, steps = self._functions.get(root) or self._prepare(
            root, lambda: self._translator.expression(root, parameters)
        )
        self.steps += steps
        if self.steps > self.trial.steps_left:  # functions can call each other very many times
            raise RunEnded("time")
        return run(*arguments)

    def _invoke(self, function: nodes.Function, *arguments: Any) -> Any:
        return self._evaluate(function.body, function.parameters, *arguments)

    def _read(self, wanted: Type | None) -> Any:
        item = self.trial.program.data[self._next_datum].value
        self._next_datum += 1
        if item.type is not wanted:
            raise BasicError("C")
        return item.value if isinstance(item, nodes.Constant) else self._evaluate(item, ())

    def _restore(self, line: float) -> None:
        self._next_datum = bisect_left(self._data_lines, to_word(line))


def _unknown(node: Expression, *_: Any) -> Any:
    """A value for an operation that a trial run knows nothing of."""
    return " " * int(node.range.low) if node.type is Type.TEXT else max(node.range.low, 1)
