"""Each format, the command, and the GM's own templates. In all of them, people's words stay words."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.console import Console

from footfall.cli import output
from footfall.journal.errors import FileError, Refusal
from footfall.projections.recap import FORMATS, Recap
from footfall.projections.recap.markdown import escaped
from footfall.projections.recap.templating import _markdown_emphasis

MARKUP = [*"\\`*_~[]()<>!#-+=|&;:. a1é", "&amp;", "<b>", "1. ", "http://x.example", "```"]


@given(st.lists(st.sampled_from(MARKUP), min_size=1, max_size=12).map("".join).filter(str.strip))
def test_any_text_comes_through_markdown_as_typed(text):
    parser = MarkdownIt("commonmark").enable(["strikethrough", "table"])
    for before, tag in (("", "p"), ("# ", "h1")):
        opening, inline, _ = parser.parse(before + escaped(text))
        assert (opening.tag, [(part.type, part.content) for part in inline.children]) == (tag, [("text", text.strip())])


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("@everyone <@123>", "@\u200beveryone \\<@\u200b123>"),
        ("[[wiki]] $x$ ||s||", r"\[\[wiki\]\] \$x\$ \|\|s\|\|"),
        ("a ==b== %%c%% #tag ^id", r"a \=\=b\=\= \%\%c\%\% \#tag \^id"),
        ("https://x.example www.x.example :smile:", r"https\://x.example www\.x.example \:smile:"),
        ("\x1b[2J\u202e", r"\x1b\[2J\u202e"),
    ],
)
def test_what_discord_obsidian_or_a_terminal_would_act_on_is_inert(typed, written):
    assert escaped(typed) == written


def test_ordinary_punctuation_is_left_alone():
    text = 'It\'s 10:30:15 - "late" (really!), so 2 + 2 = 4 > 3; snake_case & 50% of C#. Why? 1 < 2.'
    assert escaped(text) == text


@pytest.mark.parametrize(
    ("note", "shown"),
    [
        ("It is *not* here.", "It is <em>not</em> here."),
        ('*"Run!"* and *then <b>* hide', "<em>&quot;Run!&quot;</em> and <em>then &lt;b&gt;</em> hide"),
        *((note, note) for note in ("2*3*4", "**bold**", "a * b * c", "* a list", "*open", "_under_ `code` ~~x~~")),
    ],
)
def test_a_notes_emphasis_is_its_only_markup(table, note, shown):
    table.given(f"note {note}")
    for asked in ({}, {"full": True}, {"brief": True}, {"previously": True}):
        text = table.campaign.recap(Recap(**asked))
        assert f"<p>{shown}</p>" in MarkdownIt("commonmark").enable("strikethrough").render(text)
    assert shown.replace("&quot;", "&#34;") in table.campaign.recap(Recap("html"))


@given(st.lists(st.sampled_from(MARKUP), min_size=1, max_size=12).map("".join).filter(str.strip))
def test_no_note_makes_any_markup_but_emphasis(note):
    text = _markdown_emphasis(note)
    _, inline, _ = MarkdownIt("commonmark").enable(["strikethrough", "table"]).parse(str(text))
    assert {part.type for part in inline.children} <= {"text", "em_open", "em_close"}
    assert "".join(part.content for part in inline.children).replace("*", "") == note.strip().replace("*", "")


def test_a_terminal_shows_words_as_typed(table, monkeypatch):
    note = "[red]x[/red] **y** <i>z</i> [a](https://x.example) :smile:"
    screen = Console(file=io.StringIO(), force_terminal=True, width=100, record=True)
    monkeypatch.setattr(output, "console", lambda: screen)
    output.show_markdown(table.given(f"note {note}").campaign.recap())
    shown = screen.export_text()
    assert note in shown
    assert "#" not in shown


def test_csv_opens_cleanly_in_a_spreadsheet(table):
    table.given("add pc Zoë", 'note =HYPERLINK("x"), she says', "note -1+2", "note @A1", "Zoë roll 1d4-5 dice=2")
    text = table.campaign.recap(Recap("csv"))
    rows = list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline=""), strict=True))
    assert text.startswith("\ufeffbranch,session,")
    assert [row["text"] for row in rows[1:4]] == ['\'=HYPERLINK("x"), she says', "'-1+2", "'@A1"]
    assert (rows[4]["piece"], rows[4]["total"], rows[4]["dice"]) == ("Zoë", "-3", "1d4-5")
    assert "line" not in rows[0]
    assert ",entry,line," in table.campaign.recap(Recap("csv", gm=True))


def test_json_holds_the_steps_the_story_and_the_board(table):
    data = table.given('start "Vault" rules=tokens', "add pc Vex", "Vex dash", 'end "fled"').json("recap")
    assert data["outcomes"] == [{"name": "Vault", "rounds": 1, "outcome": "fled"}]
    assert data["steps"] == table.json("log", "--players")
    assert data["status"] == table.json("status", "--players")
    assert table.json("recap", "--brief") == {"text": table.footfall("recap", "--brief")}


@pytest.mark.parametrize("form", FORMATS)
def test_the_extension_chooses_the_format_in_any_letter_case(table, tmp_path, form):
    path = tmp_path / f"evening.{form.upper()}"
    table.given("note Café.").footfall("recap", "-o", path)
    assert path.read_bytes() == table.campaign.recap(Recap(form)).encode()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("-o", "x.pdf"), "does not say which format"),
        (("-o", "x.html", "--brief"), "make a short text"),
        (("-o", "x.md", "--brief", "--full"), "and --full a long one"),
        (("-o", "x.md", "--session", 9), "There is no session 9"),
    ],
)
def test_a_refused_recap_writes_nothing(table, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Refusal, match=cause):
        table.footfall("recap", *arguments)
    assert list(tmp_path.iterdir()) == [table.campaign.path]


def test_a_journal_is_never_written_over_whatever_its_name(table, tmp_path):
    table.campaign.backup(tmp_path / "copy.md")
    before = (tmp_path / "copy.md").read_bytes()
    with pytest.raises(FileError, match="is a journal"):
        table.footfall("recap", "-o", tmp_path / "copy.md")
    assert (tmp_path / "copy.md").read_bytes() == before


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine").mkdir()
    return tmp_path / "mine"


def test_copied_templates_give_the_same_recap_and_are_not_written_over(table, folder):
    table.given("note Hello.").footfall("recap", "--copy-templates", folder)
    for form in ("md", "html"):
        assert table.campaign.recap(Recap(form, templates=folder)) == table.campaign.recap(Recap(form))
    with pytest.raises(FileError, match="already exists"):
        table.footfall("recap", "--copy-templates", folder)


def test_a_template_can_change_one_block_and_is_escaped_too(table, folder):
    (folder / "recap.md.j2").write_text(
        '{% extends "footfall/recap.md.j2" %}{% block story %}Heard: {{ recap.notes[0].text }}{% endblock %}'
    )
    assert table.given("note *Hush*").footfall("recap", "--templates", folder).endswith("\nHeard: \\*Hush\\*\n")


@pytest.mark.parametrize(
    ("template", "saying"),
    [
        ("ok\n{% if %}", "Line 2 of .*recap.md.j2"),
        ("ok\n{{ recap.tittle }}", "Line 2 of .*tittle"),
        ("{{ recap.__class__.__mro__ }}", "unsafe"),
        ("{{ 1 / 0 }}", "division by zero"),
        ('{% include "../test.footfall" %}', "there is no ../test.footfall"),
    ],
)
def test_a_broken_template_is_named_and_leaves_the_old_file(table, folder, template, saying):
    (folder / "recap.md.j2").write_text(template)
    (folder / "out.md").write_text("old")
    with pytest.raises(Refusal, match=saying):
        table.footfall("recap", "--templates", folder, "-o", folder / "out.md")
    assert sorted(path.name for path in folder.iterdir()) == ["out.md", "recap.md.j2"]
    assert (folder / "out.md").read_text() == "old"


def test_a_folder_with_no_template_is_refused(table, folder):
    for wrong, cause in ((folder, "holds none of"), (folder / "missing", "Cannot read .*missing")):
        with pytest.raises(FileError, match=cause):
            table.footfall("recap", "--templates", wrong)


def test_brief_fits_whatever_the_template_says(table, folder):
    (folder / "brief.md.j2").write_text("x" + "🕯" * 3000, encoding="utf-8")
    text = table.campaign.recap(Recap(brief=True, templates=folder))
    assert text.endswith("🕯…\n")
    assert len(text.encode("utf-16-le")) // 2 <= 2000


def test_json_keeps_control_characters_out_of_the_terminal(table):
    text = table.given("note a\u202eb\x9b").campaign.recap(Recap("json"))
    assert "\u202e" not in text
    assert json.loads(text)["steps"][0]["text"] == "a\u202eb\x9b"


@pytest.mark.parametrize(
    ("expression", "printed"),
    [
        *((f"text | {name}", r"\*a\* \<b>") for name in ("e", "escape", "forceescape", "e | e", "e | safe")),
        *((f"text | {name}", r"\*a\* \<b>") for name in ("e | indent", "e | trim", "safe | forceescape")),
        ("[text] | map('e') | first", r"\*a\* \<b>"),
        ("text | tojson", r'"\*a\* \u003cb\u003e"'),
        ("'**' | safe + ' ' + text", r"** \*a\* \<b>"),
        ("'**%s**' | safe | format(text)", r"**\*a\* \<b>**"),
        ("('**{}**' | safe).format(text)", r"**\*a\* \<b>**"),
        ("(' | ' | safe).join([text, 'c'])", r"\*a\* \<b> | c"),
        ("text | safe", "*a* <b>"),
        ("text | safe | indent", "*a* <b>"),
    ],
)
def test_only_safe_turns_markdown_escaping_off_and_only_for_its_own_text(table, folder, expression, printed):
    (folder / "recap.md.j2").write_text("{% set text = recap.notes[0].text %}{{ " + expression + " }}")

    assert table.given("note *a* <b>").campaign.recap(Recap(templates=folder)) == printed


@pytest.mark.parametrize("expression", ["text", "text | urlize", "text ~ '' | safe", "[text, '' | safe] | join"])
def test_nor_does_an_autoescape_block(table, folder, expression):
    (folder / "recap.md.j2").write_text(
        "{% set text = recap.notes[0].text %}{% autoescape true %}{{ " + expression + " }}{% endautoescape %}"
    )

    assert table.given("note *a*").campaign.recap(Recap(templates=folder)) == r"\*a\*"


@pytest.mark.parametrize("name", ["e", "escape", "forceescape"])
def test_a_page_still_spells_out_control_characters(table, folder, name):
    (folder / "recap.html.j2").write_text("{{ recap.notes[0].text | " + name + " }}")

    assert table.given("note <b>\u202e").campaign.recap(Recap("html", templates=folder)) == r"&lt;b&gt;\u202e"
