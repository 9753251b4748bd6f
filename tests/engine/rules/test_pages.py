"""The reference pages agree with the declarations. Run this file with `python` to regenerate them."""

from pathlib import Path

import pytest

from footfall.engine.queries.reference import markdown, reference

FOLDER = Path(__file__).parents[3] / "docs" / "reference" / "rules"
PAGES = ("tokens", "alert", "states", "opposed", "dnd", "pf2e", "table")
MARK = "<!-- What follows is generated: python tests/engine/rules/test_pages.py -->"


def text_of(name):
    return (FOLDER / f"{name}.md").read_text(encoding="utf-8")


def written_part(name):
    return text_of(name).partition(MARK)[0]


def fresh(name):
    return f"{written_part(name)}{MARK}\n\n{markdown(reference(name))}\n"


@pytest.mark.parametrize("name", PAGES)
def test_the_page_is_not_stale(name):
    assert text_of(name) == fresh(name), "Run `python tests/engine/rules/test_pages.py`."


@pytest.mark.parametrize("name", PAGES)
def test_the_rulings_name_every_house_rule(name):
    assert [rule.name for rule in reference(name).house_rules if f"`{rule.name}" not in written_part(name)] == []


if __name__ == "__main__":
    for page in PAGES:
        (FOLDER / f"{page}.md").write_text(fresh(page), encoding="utf-8", newline="\n")
