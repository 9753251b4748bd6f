import re
import sys
import tomllib
from contextlib import contextmanager

import pytest

from footfall.engine.play.referee import _lexicon
from footfall.engine.rules.registry import ENTRY_POINT, system_named
from support import ROOT

GUIDE = (ROOT / "docs" / "reference" / "new-system.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"^```{language}\n(.*?)^```$", GUIDE, re.MULTILINE | re.DOTALL)[1]


@pytest.fixture
def guide_source():
    return block("python")


@pytest.fixture
def installed(tmp_path):
    """Within `with installed():`, the example plug-in from the manual is present, as an installer would leave it."""

    @contextmanager
    def install(source=None):
        project = tomllib.loads(block("toml"))["project"]
        ((name, target),) = project["entry-points"][ENTRY_POINT].items()
        module, site = target.partition(":")[0], tmp_path / "site"
        record = site / f"{module}-{project['version']}.dist-info"
        record.mkdir(parents=True)
        (site / f"{module}.py").write_text(source or block("python"), encoding="utf-8")
        (record / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
        (record / "entry_points.txt").write_text(f"[{ENTRY_POINT}]\n{name} = {target}\n")
        sys.path.append(str(site))
        try:
            yield
        finally:
            sys.path.remove(str(site))
            sys.modules.pop(module, None)
            system_named.cache_clear()
            _lexicon.cache_clear()

    return install
