"""Two journals that differ only in secrets, undone lines and other branches give players the same bytes."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from players_view import for_players

from footfall.engine import Campaign, Refusal
from footfall.engine.demos import demo_names, demo_script
from footfall.engine.language.scripts import lines_of

SECRETS = (
    "secret note The {word} is a lie.",
    "secret roll 3d6",
    'secret "{pc}" roll 1d20',
    # Too dull to win a check, which would be a public consequence.
    "secret add npc Lurker x2 states.perception=-100 opposed.wisdom=-100 dnd.perception=-100 pf2e.perception=-100",
    "secret add npc Zed{n} states.perception=-100 opposed.wisdom=-100 dnd.perception=-100 pf2e.perception=-100",
    "secret add token Zq{n}",
    "secret add pc Zpc{n}\nZpc{n} away",
    "secret add npc Zr{n}\nZr{n} roll 1d6\nrename Zr{n} Zs{n}\ngive Zs{n} Gem\ntrack Zs{n} hp=4\nremove Zs{n}",
    'secret give "{pc}" "Cursed {word}"',
    'secret track "{pc}" doom{n}=3\nset "{pc}" doom{n}+=1',
    "secret track clock{n}=1/6\nset clock{n}+=2",
    'secret set "{pc}" tokens.athletics={n} because="{word}"',
    'track "{npc}" grit={n}',
    'secret mark "{pc}" hexed{n} for=1r',
    'secret mark "{pc}" haunted{n}\nunmark "{pc}" haunted{n}',
    'secret give "{pc}" Dart x{n}',
    "secret track fuse{n}=0/2\ntick fuse{n} 2\nuntrack fuse{n}",
    "secret add npc Zh{n} hp=9\nhurt Zh{n} 1d4\nmark Zh{n} prone\nhurt Zh{n} 9\nremove Zh{n}",
    "secret area cover 0,0",
)
DETOURS = ("note A {word} that never was.", 'remove "{pc}"', 'session "Not {word}"', "start Elsewhere rules=none")
# A random place may not suit an aside: nobody is there yet, the encounter is over, or a choice is pending.
MISPLACED = re.compile(
    r"“\"?\?\"?”|No encounter has begun|There is no map|The encounter (has ended|is over)|has a choice to make first"
)
MID_ENCOUNTER = 22
"""A place at which every demo has a PC and no pending choice."""

asides = st.lists(
    st.tuples(
        st.integers(0, 60),
        st.sampled_from(SECRETS).map(lambda line: ("secret", line))
        | st.tuples(st.sampled_from(["undone", "branch"]), st.sampled_from(DETOURS)),
    ),
    min_size=3,
    max_size=12,
)


def play_aside(campaign, how, template, number):
    """Whether it was accepted."""
    pieces = {name: piece for name, piece in campaign.status().pieces.items() if not piece.secret}
    names = {kind: next((name for name in pieces if pieces[name].kind == kind), "?") for kind in ("pc", "npc")}
    script = template.format(n=number + 1, word="duke", **names)
    if how == "branch":
        campaign.branch(f"aside-{number}")
    try:
        campaign.run(script, tell=0)
        if how == "undone":
            campaign.undo()
    except Refusal as refusal:
        assert MISPLACED.search(refusal.cause), refusal
        return False
    finally:
        campaign.switch("main")
    return True


def with_full_path(line):
    """The lines are played apart from their script, whose folder holds the map."""
    file = line.text.removeprefix("map load ")
    return line.text if file == line.text else f'map load "{line.file(file)}"'


@pytest.fixture(scope="module", params=demo_names())
def plain(request, tmp_path_factory):
    lines = [with_full_path(line) for line in lines_of(demo_script(request.param))]
    with Campaign.create(tmp_path_factory.mktemp("plain") / "plain.footfall") as campaign:
        campaign.run("\n".join(lines))
        return lines, for_players(campaign)


def play_with_asides(path, lines, asides):
    """What players get, and the asides that were refused."""
    with Campaign.create(path) as campaign:
        played, refused = 0, []
        for number, (place, (how, template)) in enumerate(sorted(asides)):
            campaign.run("\n".join(lines[played:place]), tell=0)
            played = max(played, place)
            if not play_aside(campaign, how, template, number):
                refused.append(template)
        campaign.run("\n".join(lines[played:]), tell=0)
        campaign.branch("trying something")
        campaign.do("note Only a what-if.")
        return for_players(campaign), refused


def test_every_aside_is_accepted_mid_encounter_and_changes_no_byte(plain, tmp_path):
    lines, expected = plain
    has_map = any(line.startswith("map ") for line in lines)
    every = [("secret", line) for line in SECRETS if has_map or " area " not in line]
    every += [(how, line) for how in ("undone", "branch") for line in DETOURS]

    place = max(MID_ENCOUNTER, *[at for at, line in enumerate(lines, 1) if line.startswith("add npc")][:1])

    shown, refused = play_with_asides(tmp_path / "other.footfall", lines, [(place, one) for one in every])

    assert refused == []
    assert shown == expected


@pytest.mark.slow
@settings(max_examples=8)
@given(asides=asides)
def test_secrets_with_no_public_consequence_change_no_byte(plain, tmp_path_factory, asides):
    lines, expected = plain

    shown, _ = play_with_asides(tmp_path_factory.mktemp("secret") / "other.footfall", lines, asides)

    assert shown == expected
