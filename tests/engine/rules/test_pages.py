"""The reference pages agree with the declarations. Run this file with `python` to regenerate them."""

from pathlib import Path

import pytest

from footfall.engine.queries.reference import Term, reference

FOLDER = Path(__file__).parents[3] / "docs" / "reference" / "rules"
PAGES = ("tokens", "alert", "states", "opposed", "dnd", "pf2e", "table")
MARK = "<!-- What follows is generated: python tests/engine/rules/test_pages.py -->"


def text_of(name):
    return (FOLDER / f"{name}.md").read_text(encoding="utf-8")


def written_part(name):
    return text_of(name).partition(MARK)[0]


def markdown(book):
    """The generated part of a reference page."""
    verbs = [(f"`{verb.usage}`", Term(verb.name, verb.help, aliases=verb.aliases).meaning) for verb in book.verbs]
    parts = [markdown_table("Verbs", ("Line", "What it does"), verbs)]
    for heading, terms in book.sections.items():
        rows = [(f"`{term.name}`", term.form, term.unless_given, term.meaning) for term in terms]
        parts.append(markdown_table(heading, ("Name", "Values", "Default", "Meaning"), rows))
    return "\n\n".join([*parts, "## Credit", *book.credit] if book.credit else parts)


def markdown_table(heading, head, rows):
    """A Markdown table under a heading. A column with nothing in it is left out."""
    used = [column for column in range(len(head)) if any(row[column] for row in rows)]

    def line(cells):
        return "| " + " | ".join(cells[column].replace("|", "\\|") for column in used) + " |"

    return "\n".join([f"### {heading}", "", line(head), "|---" * len(used) + "|", *map(line, rows)])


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
