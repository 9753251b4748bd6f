"""Expanding `~`, variables and wildcards in file names, which Windows' shells leave to each program.

typer would do it to every argument, and so change the words of a line before they are stored.
"""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperGroup

_VARIABLE = re.compile(r"%\w+%|\$\w+|\$\{\w+\}")


def run_expanding_files(app: typer.Typer, arguments: Sequence[str], *, expand: bool = os.name == "nt") -> None:
    """Run the app. On Windows, those of its arguments that name files are expanded first."""
    group = typer.main.get_command(app)
    if expand and isinstance(group, TyperGroup):
        for command in (group, *group.commands.values()):
            for parameter in command.params:
                parameter.callback = parameter.callback or _expand
    group.main(arguments, prog_name="footfall", windows_expand_args=False)


def _expand(_context: object, _parameter: object, given: Any) -> Any:
    match given:
        case Path():
            name, *others = _names_for(str(given))
            if others:
                raise typer.BadParameter(f"{given} fits {len(others) + 1} files. Name one of them.")
            return Path(name)
        case [Path(), *_]:
            return [Path(name) for pattern in given for name in _names_for(str(pattern))]
        case _:
            return given


def _names_for(pattern: str) -> list[str]:
    """Expand one pattern. An existing file's name is taken literally, and so are brackets, which names can hold."""
    if os.path.lexists(pattern):
        return [pattern]
    pattern = _VARIABLE.sub(lambda name: os.path.expandvars(name[0]), os.path.expanduser(pattern))  # noqa: PTH111
    return sorted(glob.glob(pattern.replace("[", "[[]"), recursive=True)) or [pattern]  # noqa: PTH207
