"""A loaded map's picture: kept once, within its limits, and carried wherever the journal goes."""

import base64
import json
import shutil
import sqlite3
from contextlib import closing
from io import BytesIO
from random import Random

import pytest
from PIL import Image

from footfall.engine import Campaign, Damage, Refusal
from footfall.engine.map_files import picture
from footfall.journal.journal import Journal

WALL = [{"x": 1, "y": 0}, {"x": 1, "y": 2}]


def noise(size=(120, 80), format="PNG", mode="RGB"):
    image, file = Image.frombytes("RGB", size, Random(0).randbytes(size[0] * size[1] * 3)), BytesIO()
    image.convert(mode).save(file, format)
    return file.getvalue()


@pytest.fixture
def load(table, tmp_path):
    def load(image, campaign=table.campaign, squares=(3, 2)):
        text = base64.b64encode(image).decode() if isinstance(image, bytes) else image
        export = {"resolution": {"map_size": dict(zip("xy", squares, strict=True))}, "line_of_sight": [WALL]}
        (path := tmp_path / "hut.dd2vtt").write_text(json.dumps(export | {"image": text}))
        return campaign.do(f"map load {path}").text

    table.given("start Hut rules=none")
    return load


def picture_in(path):
    """That of the map in play."""
    with Campaign.open(path) as campaign, closing(Journal.open(path)) as journal:
        return journal.pictures.get(campaign.status().map.picture.hash)


def stored(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT count(*) FROM pictures").fetchone()[0]


def spoil(path, image):
    data = path.read_bytes()
    at = data.index(image[-200:-150])
    path.write_bytes(data[:at] + bytes(20) + data[at + 20 :])


@pytest.mark.parametrize("format", ["PNG", "WEBP", "JPEG"])
def test_a_small_picture_is_kept_as_it_is_and_once(table, load, format):
    image = noise(format=format)

    assert "Its picture is kept, at 120 by 80 pixels." in load(image)
    load(f"data:image/png;base64,{base64.encodebytes(image).decode()}")
    table.campaign.amend("1 start Shed rules=none")

    assert (picture_in(table.campaign.path), stored(table.campaign.path)) == (image, 1)
    assert table.campaign.status().map.picture.covers == (3, 2)
    assert len(json.dumps([step.json() for step in table.campaign.log()])) < 5000


@pytest.mark.parametrize(("size", "mode"), [((6000, 40), "P"), ((1500, 1000), "RGB"), ((1500, 1000), "RGBA")])
def test_a_large_picture_is_reduced_to_the_limits(table, load, size, mode):
    load(noise(size, mode=mode), squares=(size[0] / 20, size[1] / 20))

    kept = picture_in(table.campaign.path)
    image = Image.open(BytesIO(kept))
    assert len(kept) <= 3_000_000 and max(image.size) <= 4096
    assert image.size == table.campaign.status().map.picture.pixels
    assert image.width / image.height == pytest.approx(size[0] / size[1])


def test_reducing_lets_no_square_bleed_into_another(table, load):
    def beside_the_hidden_square(colour):
        image, file = Image.new("RGB", (4500, 300), "tan"), BytesIO()
        image.paste(colour, (150, 0, 300, 150))
        image.save(file, "PNG")
        load(file.getvalue(), squares=(30, 2))
        kept = Image.open(BytesIO(picture_in(table.campaign.path)))
        kept.paste("black", (kept.width // 30, 0, kept.width // 15, kept.height // 2))
        return kept.tobytes()

    assert beside_the_hidden_square("red") == beside_the_hidden_square("blue")


@pytest.mark.parametrize(
    "image", [noise()[:-2000], b"not a picture", noise(format="BMP"), "é!", "abcde", 12, [1]], ids=range(7)
)
def test_a_damaged_picture_is_left_out_with_a_word_and_the_walls_load(table, load, image):
    assert "Its picture is left out, since it is damaged" in load(image)

    laid = table.campaign.status().map
    assert (len(laid.walls), laid.picture, stored(table.campaign.path)) == (1, None, 0)
    assert table.campaign.audit().rules_agree.ok


def test_so_is_one_with_too_many_pixels(table, load, monkeypatch):
    monkeypatch.setattr(picture, "MAX_SOURCE_PIXELS", 1_000_000)

    assert "left out, since it has more than 1 million pixels" in load(noise((1001, 1000), mode="1"))


@pytest.mark.parametrize("image", ["", None])
def test_a_file_with_no_picture_gets_no_word(load, image):
    assert "picture" not in load(image)


def test_a_line_that_is_refused_or_only_tried_stores_none(table, load, tmp_path):
    load(noise())
    with Campaign.create(tmp_path / "other.footfall") as other:
        other.rehearse(f"start Hut rules=none\nmap load {tmp_path / 'hut.dd2vtt'}")
        with pytest.raises(Refusal, match="No encounter"):
            load(noise(), other)

    assert stored(tmp_path / "other.footfall") == 0


def test_export_backup_and_recovery_carry_it(table, load, tmp_path):
    load(image := noise())

    table.campaign.export(tmp_path / "all.jsonl")
    Campaign.import_(tmp_path / "all.jsonl", tmp_path / "imported.footfall").close()
    table.campaign.backup(tmp_path / "backup.footfall")
    headless = tmp_path / "headless.footfall"
    headless.write_bytes(bytes(100) + table.campaign.path.read_bytes()[100:])
    Campaign.recover(headless, tmp_path / "recovered.footfall")

    assert [picture_in(tmp_path / f"{name}.footfall") for name in ("imported", "backup", "recovered")] == [image] * 3


@pytest.mark.parametrize("ours", [[], ["note Rain."]])
def test_a_merge_carries_it(table, load, tmp_path, ours):
    table.campaign.backup(tmp_path / "laptop.footfall")
    with Campaign.open(tmp_path / "laptop.footfall") as laptop:
        load(image := noise(), laptop)
    table.given(*ours)

    table.campaign.merge(tmp_path / "laptop.footfall")

    assert picture_in(table.campaign.path) == image


def test_it_outlives_a_file_that_is_overwritten_while_open(table, load, tmp_path):
    table.campaign.backup(tmp_path / "older.bak")
    load(image := noise())
    table.campaign.on_notice = lambda notice: None

    shutil.copyfile(tmp_path / "older.bak", table.campaign.path)
    assert table.campaign.status().map is None

    (kept,) = set(tmp_path.glob("*.footfall")) - {table.campaign.path}
    assert picture_in(kept) == image


def test_an_export_whose_picture_was_altered_is_refused(table, load, tmp_path):
    load(noise())
    table.campaign.export(path := tmp_path / "all.jsonl")
    path.write_text(path.read_text().replace('"data":"iVBOR', '"data":"jVBOR'))

    with pytest.raises(Damage, match="the picture on line 2 was altered"):
        Campaign.import_(path, tmp_path / "imported.footfall")


def test_a_picture_that_is_damaged_in_the_journal_is_reported_left_and_mended(table, load, tmp_path):
    load(image := noise())
    spoil(path := shutil.copy(table.campaign.path, tmp_path / "spoilt.footfall"), image)

    recovery = Campaign.recover(path, tmp_path / "recovered.footfall")

    assert (recovery.kept, recovery.pictures_lost, picture_in(path)) == (2, 1, None)
    with Campaign.open(path) as campaign:
        assert "picture" in campaign.audit().damage.problem
        load(image, campaign)
        assert campaign.audit().damage is None
