"""One run from start to finish: choose a world, play the program, and give the results."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zxruntime.command import Command
from zxruntime.display import DisplayError
from zxruntime.files import Chunks, write_together, write_whole
from zxruntime.machine.deck import Deck, FolderSaves
from zxruntime.machine.event_file import EventFile
from zxruntime.machine.models import BASIC_ROM, SPECTRUM_48, Model
from zxruntime.machine.recording import Recording, is_recording
from zxruntime.machine.replay import Replay
from zxruntime.machine.reports import InterpreterNeeded, Report
from zxruntime.machine.rom import BASIC_IMAGE, ROM_SIZE, RomError, read_rom
from zxruntime.machine.screen import write_lower_screen
from zxruntime.machine.scripted import Event, Script, ScriptedWorld
from zxruntime.machine.state import Machine
from zxruntime.machine.tape import TapeError, tap_blocks
from zxruntime.machine.world import BY_THE_PROGRAM, Ending, RunEnded, World
from zxruntime.options import EXIT_STATUSES, RunOptions, run_options
from zxruntime.outcome import Outcome

if TYPE_CHECKING:
    from zxruntime.display.film import Film
    from zxruntime.machine.live import Display

#: Runs a program on the world's machine, which is freshly booted, and gives its report.
Play = Callable[[World], Report]

WINDOW_SCALE, PICTURE_SCALE = 3, 2
_LARGEST_INPUT = 32 << 20
_KEY_FRAMES = 10  # how long a film dwells on each scripted key that a person would have typed


class RunError(click.ClickException):
    """An option or a file that stops the run from being made."""

    exit_code = 2


def finish(play: Play, world: World) -> Outcome:
    """Play a program in a world until it ends."""
    end: Ending = "report"
    report = None
    world.start_timing()
    try:
        report = play(world)
        world.stopped_in = report.line
    except RunEnded as ended:
        end = ended.ending
    seconds, tstates = world.elapsed()
    world.close(end)
    return Outcome(
        end=end,
        report=report,
        border=world.machine.border,
        seconds=seconds,
        tstates=tstates,
        events=world.events if isinstance(world, ScriptedWorld) else [],
        memory=world.machine.roms[BASIC_IMAGE] + world.machine.read(ROM_SIZE, 0x10000 - ROM_SIZE),
        screen=world.machine.screen(),
        saved=world.deck.saved,
        saved_to=world.deck.saved_to,
        notes=world.notes,
    )


def scripted_world(
    options: RunOptions, blocks: Iterable[bytes], script: Script | None = None
) -> ScriptedWorld:
    """A headless world that writes no file. The script, if given, replaces the options' keys."""
    world = ScriptedWorld(_machine(options), script or read_script(options), _deck(options, blocks))
    _set_clock(world, options)
    return world


def read_script(options: RunOptions) -> Script:
    if options.keys is not None and options.keys_file:
        raise RunError("give either --keys or --keys-file, not both")
    keys = options.keys or ""
    try:
        if options.keys_file:
            keys = TextIOWrapper(BytesIO(_read(options.keys_file)), "utf-8-sig").read()
        return Replay(Recording.from_text(keys)) if is_recording(keys) else Script(keys)
    except UnicodeDecodeError:
        raise RunError(f"{options.keys_file} is not UTF-8 text: save it as that") from None
    except ValueError as error:
        raise RunError(f"{options.keys_file or '--keys'}: {error}") from None


def chosen_model(options: RunOptions) -> Model | None:
    """The model that `--machine` names, or else the one on which the keys were recorded."""
    if options.machine or not (options.keys_file and options.keys_file.is_file()):
        return options.machine  # a pipe cannot be read twice
    script = read_script(options)
    return script.model if isinstance(script, Replay) else None


def keep_showing(world: World, outcome: Outcome) -> None:
    """Leave the last screen on the display, with how the run ended, until a key is pressed."""
    from zxruntime.machine.live import LiveWorld

    assert isinstance(world, LiveWorld)
    world.machine.page(BASIC_ROM)  # for its font, and for the normal screen
    write_lower_screen(world.machine.memory, outcome.summary)
    world.wait_for_a_key()


def run(
    play: Play,
    options: RunOptions,
    blocks: Iterable[bytes] = (),
    title: str = "Spectrum",
    afterwards: Callable[[World, Outcome], None] = keep_showing,
    display: "Display | None" = None,
) -> Outcome:
    """Run as the command line does: on a display if there is one, writing the files asked for.

    What the program SAVEs goes to a new tape in the current folder. If the program ends by itself
    on a display, that stays open for `afterwards`. A `display` that is given is left open.
    """
    _check_recording_place(options.record_keys)
    with ExitStack() as stack:
        if display is None and (display := open_display(options, title)):
            stack.enter_context(closing(display))
        if display is None:
            scripted = scripted_world(options, blocks)
            scripted.events = EventFile()  # this run may have no end
            world: World = scripted
        else:
            from zxruntime.machine.live import LiveWorld

            world = LiveWorld(
                _machine(options), display, _deck(options, blocks), options.speed or 1
            )
            world.game_speed = options.game_speed
            _set_clock(world, options)
        _keep_saves(world, options)
        world.recording = Recording() if options.record_keys else None
        film = _start_film(world) if options.gif else None
        outcome = finish(_interruptible(play), world)
        _write_files(options, outcome, world.recording, film)
        if display and outcome.end in BY_THE_PROGRAM:
            with suppress(RunEnded, KeyboardInterrupt):
                afterwards(world, outcome)
    return replace(outcome, saved_to=world.deck.saved_to)


def show(outcome: Outcome, options: RunOptions, with_screen: bool = True) -> None:
    if options.json:
        for piece in outcome.to_json():
            click.echo(piece, nl=False)
        click.echo()
    elif with_screen:
        text = f"{outcome.text}\n{outcome.summary}" if outcome.text else outcome.summary
        click.echo(text.encode(sys.stdout.encoding or "utf-8", errors="replace"))
    if outcome.saved_to:
        click.echo(f"The program saved to {outcome.saved_to}", err=True)
    for note in outcome.notes:
        click.echo(note, err=True)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn the faults that a user can mend into one line each."""
    try:
        yield
    except (DisplayError, InterpreterNeeded, RomError) as error:
        raise RunError(str(error)) from None


def main(
    play: Play, blocks: Iterable[bytes] = (), model: Model = SPECTRUM_48, flat_out: bool = False
) -> None:
    """The whole command line of a generated module, which is for this model. It exits."""

    @click.command(
        cls=Command, failure_status=2, help="Run this Spectrum program.", epilog=EXIT_STATUSES
    )
    @run_options
    def command(**values: Any) -> None:
        options = RunOptions(**values)
        options = options.for_python() if flat_out or options.game_speed else options
        with plain_errors():
            options = replace(options, machine=chosen_model(options) or model)
            outcome = run(play, options, blocks, Path(sys.argv[0]).stem)
            show(outcome, options)
        sys.exit(outcome.exit_status)

    command()


def has_desktop() -> bool:
    """Whether there is anywhere to open a window."""
    return sys.platform in ("win32", "darwin") or any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    )


def open_display(options: RunOptions, title: str) -> "Display | None":
    if options.must_be_headless:
        if options.terminal:
            raise RunError("--terminal cannot be used with --headless, --json or scripted keys")
        return None
    if has_desktop() and not options.terminal:
        from zxruntime.display.window import Window

        return Window(title, options.scale or WINDOW_SCALE)
    if options.terminal or (sys.stdin.isatty() and sys.stdout.isatty()):
        from zxruntime.display.terminal import Terminal

        return Terminal()
    click.echo("There is no display or terminal, so this run is headless.", err=True)
    return None


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(_LARGEST_INPUT + 1)
    if len(data) > _LARGEST_INPUT:
        raise RunError(f"{path} is larger than the limit of {_LARGEST_INPUT >> 20} MB")
    return data


def _machine(options: RunOptions) -> Machine:
    model = options.machine or SPECTRUM_48
    return Machine.booted(read_rom(options.rom, model), model)


def _deck(options: RunOptions, blocks: Iterable[bytes]) -> Deck:
    try:
        return Deck([*blocks, *(tap_blocks(_read(options.tape)) if options.tape else [])])
    except TapeError as error:
        raise RunError(f"{options.tape} is not a whole .tap file: {error}") from None


def _keep_saves(world: World, options: RunOptions) -> None:
    """Scripted keys must give the same run every time, so they find no saves."""
    deck = world.deck
    deck.folder, deck.is_chosen = Path(), options.tape is not None
    if options.keys is None and not options.keys_file:
        deck.rewinds, deck.earlier = True, FolderSaves(deck.folder, world.notes)


def _set_clock(world: World, options: RunOptions) -> None:
    if options.freeze_clock is not None:
        world.freeze_clock(options.freeze_clock)
    if options.max_seconds is not None:
        world.limit_time(options.max_seconds)


def _interruptible(play: Play) -> Play:
    def guarded(world: World) -> Report:
        try:
            return play(world)
        except KeyboardInterrupt:
            raise RunEnded("interrupted") from None

    return guarded


def _check_recording_place(path: Path | None) -> None:
    contents = _read(path) if path and path.is_file() else b""
    if contents and not is_recording(contents.decode("utf-8-sig", errors="replace")):
        raise RunError(f"{path} is not a key recording, so --record-keys will not replace it")


def _start_film(world: World) -> "Film":
    from zxruntime.display.film import Film

    def dwell(event: Event) -> None:
        film.roll(_KEY_FRAMES if event.kind == "key" or event[:2] == ("pause", "0") else 0)

    film = Film(world.machine)
    world.on_frames.append(film.roll)
    if isinstance(world, ScriptedWorld):
        world.on_event.append(dwell)
    return film


def _write_files(
    options: RunOptions, outcome: Outcome, recording: Recording | None, film: "Film | None"
) -> None:
    scale = options.scale or PICTURE_SCALE
    files: dict[Path, Chunks] = {}
    if options.record_keys and recording:
        # This comes first and alone: the pictures can be made again from it.
        write_whole(options.record_keys, recording.to_text().encode())
    if options.screenshot and options.screenshot.suffix.lower() == ".scr":
        files[options.screenshot] = [outcome.screen]
    elif options.screenshot:
        from zxruntime.display.picture import picture, png_bytes

        files[options.screenshot] = [png_bytes([picture(outcome.screen, outcome.border)], scale)]
    if options.gif and film:
        files[options.gif] = film.gif(scale)
    write_together(files)
