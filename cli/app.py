"""The typer app. It loads only the module of the command that was asked for, to keep start-up short."""

import sys
from collections.abc import Callable, Collection
from functools import partial
from importlib import import_module

import typer

from . import options
from .commands import COMMANDS
from .help import HelpCommand, HelpGroup
from .line_arguments import LineCommand
from .wildcards import run_expanding_files

# The arguments of these commands can begin with a hyphen, as in `do roll 1d20 -1`.
_TAKE_LINES = ("do", "amend", "find", "odds")
# `discard` takes such arguments too, because a journal of 0.2.0 can have a branch whose name begins with a hyphen.
_TAKE_HYPHENS = (*_TAKE_LINES, "discard")
_STORE_LINES = ("do", "amend")


def build_app(names: Collection[str] = COMMANDS.keys()) -> typer.Typer:
    app = typer.Typer(
        cls=HelpGroup,
        description="An encounter journal and replay engine for game masters. `footfall demo` shows it at work.",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["--help"]},
    )
    app.callback()(options.before_any_command)
    for name in names:
        module, panel = COMMANDS[name]
        command = getattr(import_module(f".commands.{module}", __package__), f"{name}_" if name == "import" else name)
        kind = LineCommand if name in _STORE_LINES else HelpCommand
        settings = {"ignore_unknown_options": name in _TAKE_HYPHENS}
        app.command(name, cls=kind, rich_help_panel=panel, context_settings=settings)(command)
    return app


def _commands_needed(arguments: list[str]) -> Collection[str]:
    """The one command that the arguments name, or all of them if they name none, as for `--help`."""
    match arguments:
        case ["-j" | "--journal", _, name, *_] | [name, *_] if name in COMMANDS:
            return [name]
        case _:
            return COMMANDS.keys()


def load_command() -> Callable[[], None]:
    """Import the command that the arguments ask for, and return a function that runs it."""
    return partial(run_expanding_files, build_app(_commands_needed(sys.argv[1:])), sys.argv[1:])
