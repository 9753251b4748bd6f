"""The manual is true: its examples run, its links lead somewhere, and it leaves no command out."""

import os
import re
from pathlib import Path

import pytest
import typer

from footfall.cli.app import build_app
from footfall.engine import Campaign
from support import ROOT, in_shell, slow_except

PAGES = {path.relative_to(ROOT).as_posix(): path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]}
BLOCK = re.compile(r"^```(footfall|console|python)(?: (\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
JOURNAL = "campaign.footfall"

# These differ from one run to the next.
_VARIES = re.compile(r"\d{4}-\d\d-\d\d|\b[0-9a-f]{8,}\b")


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


def squeezed(text):
    return " ".join(_VARIES.sub("*", text).replace(os.sep, "/").split())


def run_session(block):
    """Each command must succeed, and print each line that is shown below it."""
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        done = in_shell(command, COLUMNS="100")
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        printed = squeezed(done.stdout)
        assert [line for line in shown.splitlines() if line.strip() != "..." and squeezed(line) not in printed] == [], (
            f"{command}\n{done.stdout}"
        )


WITH_EXAMPLES = [page for page in PAGES if BLOCK.search(text_of(page))]
WITHOUT_COMMANDS = [page for page in WITH_EXAMPLES if "```console" not in text_of(page)]
"""These pages are quick to run, since they start no process."""


@pytest.mark.parametrize("page", slow_except(WITH_EXAMPLES, "README.md", *WITHOUT_COMMANDS))
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FOOTFALL_JOURNAL", raising=False)
    if f"$ footfall new {JOURNAL}" not in text_of(page):
        Campaign.create(JOURNAL).close()
    names = {}
    for kind, file, block in BLOCK.findall(text_of(page)):
        if file:
            Path(file).write_text(block, encoding="utf-8")
        elif kind == "console":
            run_session(block)
        elif kind == "python":
            exec(block, names)
        else:
            with Campaign.open(JOURNAL, seed=0) as campaign:
                assert campaign.run(block).entries


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_to_a_file(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", re.sub(r"```.*?```|`.*?`", "", text_of(page), flags=re.DOTALL))

    assert [target for target in targets if not (PAGES[page].parent / target).exists()] == []


def test_the_readme_links_every_page():
    assert [page for page in PAGES if page != "README.md" and f"({page})" not in text_of("README.md")] == []


def test_every_command_and_option_is_documented():
    rows = dict(
        re.findall(r"^\| `(\w+)(.*)$", text_of("docs/reference/commands.md").partition("## JSON")[0], re.MULTILINE)
    )
    missing = [
        f"{name} {option}"
        for name, command in typer.main.get_command(build_app()).commands.items()
        for option in ["", *(parameter.opts[0] for parameter in command.params if parameter.opts[0].startswith("-"))]
        if name not in rows or option not in (*re.findall(r"--?[\w-]+", rows[name]), "", "--journal", "--json")
    ]

    assert missing == []
