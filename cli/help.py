"""Typer's command classes, changed so that `--help` shows no value after a flag."""

from typing import Any

from typer.core import TyperCommand, TyperGroup, TyperOption


class HelpCommand(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _give_flags_no_value(self, ctx)
        super().format_help(ctx, formatter)


class HelpGroup(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _give_flags_no_value(self, ctx)
        super().format_help(ctx, formatter)


def _give_flags_no_value(command: TyperCommand | TyperGroup, ctx: Any) -> None:
    """Remove the `<bool>` that typer shows after each flag, its own included, as if the flag took a value."""
    for parameter in command.get_params(ctx):
        if isinstance(parameter, TyperOption) and parameter.is_flag:
            parameter.metavar = ""
