"""What a printed command quotes arrives unchanged, in this system's shell and on the table screen."""

import json
import sys

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from footfall.engine.history.amend.options import split_options
from footfall.journal.shell import for_cmd, for_sh, for_shell
from support import in_shell

TEXTS = [
    "",
    "roll=3",
    "Lady O'Hara",
    '"Big G" sneak past "Tom & Jerry"',
    'a 6" nail & a | or <b> (c)',
    "50% off",
    "%OS% and %OS:a=b% and 100%%",
    '%OS%"%OS%"',
    "^ ^^ !OS! wow!",
    "$HOME $$ `pwd` ~ * ; #",
    "C:\\My games\\",
    '\\\\nas\\share \\"x\\\\" \\%OS%',
    "Zoë “said” 地下城",
    "note try --then or -j here",
]
PIECES = [*"\"'\\%^&|<>()!$`*~ a:", "OS", "%OS%", " --then "]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def received(arguments):
    program = "import json, sys; print(json.dumps(sys.argv[1:]))"
    done = in_shell(" ".join(map(for_shell, [sys.executable, "-c", program, *arguments])), OS="Windows_NT")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("text", TEXTS)
def test_the_shell_hands_it_on_unchanged(text):
    assert received([text, "next"]) == [text, "next"]


@settings(max_examples=6, phases=[Phase.generate])  # a shell starts too slowly for shrinking
@given(st.lists(texts, min_size=20, max_size=20))
def test_so_it_does_with_many_arguments_of_any_text(arguments):
    assert received(arguments) == arguments


@pytest.mark.parametrize("quote", [for_cmd, for_sh])
@given(st.lists(st.one_of(st.sampled_from(TEXTS), texts).filter(bool), min_size=2, max_size=2))
def test_the_table_screen_reads_either_shells_quotes(quote, pair):
    first, second = pair

    assert split_options(f"{quote(first)} --then {quote(second)}", {"--then": "a line"}, "") == (
        first,
        [("--then", second)],
    )


@pytest.mark.parametrize(
    ("text", "in_cmd", "in_sh"),
    [
        ("roll=3", "roll=3", "roll=3"),
        ("O'Hara", '"O\'Hara"', '"O\'Hara"'),
        ("50% off", '"50% off"', '"50% off"'),
        ('"Big G" dash', '"""Big G"" dash"', "'\"Big G\" dash'"),
        ("a %OS%", '"a %"OS"%"', '"a %OS%"'),
        ("C:\\GM\\", '"C:\\GM\\\\"', "'C:\\GM\\'"),
    ],
)
def test_the_quotes_are_the_plainest_that_work(text, in_cmd, in_sh):
    assert (for_cmd(text), for_sh(text)) == (in_cmd, in_sh)
