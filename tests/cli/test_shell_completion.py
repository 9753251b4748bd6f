import pytest
from typer.testing import CliRunner

from footfall.cli.app import build_app


def offered(line, journal):
    words = {"COMP_WORDS": f"footfall {line}", "COMP_CWORD": str(len(line.split(" ")))}
    environment = {"_FOOTFALL_COMPLETE": "complete_bash", "FOOTFALL_JOURNAL": str(journal), **words}
    return CliRunner().invoke(build_app(line.split()[:1]), prog_name="footfall", env=environment).output.split()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("do V", ["Vex"]),
        ("do vex sn", ["sneak"]),
        ("do Vex sneak past gu", ["guard1", "guard2"]),
        ("do Vex hide concealment=sh", ["concealment=shadow"]),
        ("do Vex hide concealment = sh", ["shadow"]),
        ("odds Vex da", ["dash"]),
        ("switch r", ["roof"]),
        ("discard r", ["roof"]),
        ("why V", ["Vex"]),
    ],
)
def test_the_shell_completes_from_the_journal(table, line, words):
    table.given("start Vault rules=tokens", "add pc Vex", "add npc Guard x2").campaign.branch("roof")
    assert offered(line, table.campaign.path) == words


def test_with_no_journal_nothing_is_offered(tmp_path):
    assert offered("do V", tmp_path / "none.footfall") == []
