"""Finding a rule system by name. Each registers its `System` under the entry point `footfall.rules`."""

from contextlib import suppress
from functools import cache
from importlib import import_module

from ..contract import NO_RULES, Refusal, System, suggestion

ENTRY_POINT = "footfall.rules"

# The built-in systems are imported by name, because reading every package's metadata would slow each command.
BUILT_IN = ("tokens", "alert", "states", "opposed", "dnd", "pf2e", NO_RULES)


def system_names() -> list[str]:
    from importlib.metadata import entry_points

    return list(dict.fromkeys([*BUILT_IN, *sorted(entry_points(group=ENTRY_POINT).names)]))


def working_systems() -> list[System]:
    """Every installed system that loads. A broken one is skipped here, and reported when it is asked for by name."""
    systems: list[System] = []
    for name in system_names():
        with suppress(Refusal):
            systems.append(system_named(name))
    return systems


@cache
def system_named(name: str) -> System:
    if name in BUILT_IN:
        return import_module(f".{name}", __package__).SYSTEM
    from importlib.metadata import entry_points

    for point in entry_points(group=ENTRY_POINT, name=name):
        try:
            system = point.load()
        except Exception as error:  # a plug-in's code can fail in any way
            raise Refusal(f"The rules “{name}” fail to load: {error}.", "Reinstall their package.") from error
        if not (isinstance(system, System) and system.name == name):
            hint = f'Their entry point must lead to a System with name="{name}".'
            raise Refusal(f"The rules “{name}” are wrongly registered.", hint)
        return system
    raise Refusal(f"No rule system “{name}” is installed.", suggestion(name, system_names()), word=name)
