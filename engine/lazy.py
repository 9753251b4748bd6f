"""Public names of a package that load on first use, so that a command pays only for those that it imports."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module


def lazy_exports(package: str, names_by_module: Mapping[str, Sequence[str]]) -> Callable[[str], object]:
    """Make the module-level `__getattr__` for a package. The modules are named relative to that package."""
    modules = {name: module for module, names in names_by_module.items() for name in names}

    def load(name: str) -> object:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(modules[name], package), name)

    return load
