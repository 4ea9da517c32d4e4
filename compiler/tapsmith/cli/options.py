"""Options that more than one command has. Nothing heavy is imported, so that --help is quick."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


version_option = click.version_option(
    package_name="tapsmith", message="%(prog)s (Tapsmith) %(version)s"
)

# Their names are those of pipeline.Options.
compile_options = _together(
    click.option(
        "-O",
        "level",
        type=click.Choice(["0", "s", "2"]),
        default="2",
        help="Optimise not at all, for size, or for speed (the default).",
    ),
    click.option(
        "--fast-math", is_flag=True, help="Give up the last digits for faster arithmetic."
    ),
    click.option("--keep-delays", is_flag=True, help="Make empty loops last as long as in BASIC."),
)
start_option = click.option(
    "-a", "--start", metavar="LINE", help="Start at this line or @label, as SAVE ... LINE does."
)
message_options = _together(
    click.option("--check", is_flag=True, help="Report errors and warnings, and write nothing."),
    click.option("-q", "--quiet", is_flag=True, help="Leave out the summary."),
    click.option("-w", "--no-warnings", is_flag=True, help="Leave out the warnings."),
)
