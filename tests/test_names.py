"""A class's name means one thing in all the source, so that a search for it finds one definition."""

import ast
from collections import defaultdict

from support import ROOT

LAYERS = ("cli", "engine", "journal", "projections")


def test_no_class_name_is_used_twice():
    files_by_name = defaultdict(list)
    for path in (path for layer in LAYERS for path in (ROOT / layer).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                files_by_name[node.name].append(path.relative_to(ROOT).as_posix())

    assert files_by_name["Campaign"] == ["engine/campaign.py"]
    assert {name: files for name, files in files_by_name.items() if len(files) > 1} == {}
