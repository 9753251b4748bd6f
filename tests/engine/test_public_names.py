from importlib import import_module
from inspect import ismodule

import pytest


@pytest.mark.parametrize("name", ["history", "queries", "session"])
def test_every_public_name_loads_and_no_submodule_hides_it(name):
    package = import_module(f"footfall.engine.{name}")
    for public in package.__all__:
        getattr(package, public)

    assert [public for public in package.__all__ if ismodule(getattr(package, public))] == []
    assert not hasattr(package, "nothing_of_the_kind")
