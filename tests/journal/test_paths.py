"""A journal works under any name, and on a network share."""

import os
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

import pytest
from benchmarks.faults import lines_in

from footfall.engine import Campaign
from footfall.journal.database import _uri

SHARE = os.environ.get("FOOTFALL_TEST_SHARE")
NAMES = [
    "a b",
    "100% a%20b%00",
    "no #1 & mode=ro",
    "Zoë's 地下城 🎲",
    pytest.param("who?mode=memory", marks=pytest.mark.skipif(os.name == "nt", reason="no name can hold a ?")),
]


@pytest.fixture(params=["disk", "long form", "share"])
def place(request, tmp_path):
    if request.param == "disk":
        yield tmp_path
    elif request.param == "long form" and os.name == "nt":
        yield Path(rf"\\?\{tmp_path}")
    elif request.param == "share" and SHARE:
        with TemporaryDirectory(dir=SHARE) as folder:
            yield Path(folder)
    else:
        pytest.skip("needs Windows, and for a share its path in FOOTFALL_TEST_SHARE")


@pytest.mark.parametrize("name", NAMES)
def test_it_is_made_played_copied_merged_and_recovered_there(place, name, monkeypatch):
    (folder := place / name).mkdir()
    path, copy, saved = (folder / f"{name}{ending}.footfall" for ending in ("", " copy", " saved"))
    with Campaign.create(path) as campaign:
        campaign.do("note a"), campaign.backup(copy)
    with monkeypatch.context() as inside:
        inside.chdir(folder)
        with Campaign.open(copy.name) as campaign:
            campaign.do("note b")

    with Campaign.open(path) as campaign:
        campaign.merge(copy)
    Campaign.recover(path, saved)

    with Campaign.open(saved) as campaign:
        assert (lines_in(campaign), campaign.audit().damage) == (["note a", "note b"], None)
    assert set(folder.iterdir()) == {path, copy, saved}


class AbsoluteWindowsPath(PureWindowsPath):
    def absolute(self):
        return self


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"C:\GM\50% #1.footfall", "file:///C:/GM/50%25%20%231.footfall"),
        (r"\\nas\share\é.footfall", "file:////nas/share/%C3%A9.footfall"),
    ],
)
def test_the_uri_of_a_windows_path_names_no_host(path, uri):
    assert _uri(AbsoluteWindowsPath(path)) == f"{uri}?mode=rw"
