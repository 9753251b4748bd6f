"""What the story chooses, joins and says."""

import re
import shutil

import pytest
from evenings import play_evening

from footfall.engine import Campaign
from footfall.engine.play import writer
from footfall.projections.recap import Recap
from support import FIXTURES

HEIST = ('start "Vault" rules=tokens', "add pc Vex", "add pc Orn", "add npc Guard x4 perception=3 alertness=3")
BRAWL = ("start Brawl rules=none", "add pc Vex hp=12", "add pc Orn hp=20", "add npc Cultist x3 hp=5")
CRYPT = ("start Crypt rules=tokens", "map 9x2", "wall 3,0 3,2", "wall 6,0 6,2", "door 3,0 3,1 open")
ROOMS = ("secret door 6,0 6,1", "room Yard 0,0", "room Hall 4,0", "room Tomb 7,0", "add pc Vex at=2,0")


def paragraphs(table, **asked):
    return table.campaign.recap(Recap(**asked)).strip().split("\n\n")


def story(table, **asked):
    """What stands under the last encounter's heading."""
    text = table.campaign.recap(Recap(**asked)).split("\n## Where things stand")[0].split("\n## Luck")[0]
    return text.rpartition("\n## ")[2].partition("\n\n")[2].strip()


def opening(table, **asked):
    return " ".join(passage["text"] for passage in table.json("recap", *(f"--{key}" for key in asked))["opening"])


@pytest.fixture
def saltmarsh(tmp_path):
    with Campaign.open(shutil.copy(FIXTURES / "saltmarsh.footfall", tmp_path)) as campaign:
        yield campaign


def test_an_old_journal_is_told_as_a_story(saltmarsh):
    _, byline, *told = saltmarsh.recap(Recap(session=1)).strip().split("\n\n")

    assert byline.endswith(", with Vex, Orn, Sister Ila and Dace.*")
    assert told == [
        "After a fight, the party escaped with the Margrave's ledger, and handed it to Mother Sable.",
        "## Halloran Manor",
        "> Midnight. Rain on the slates of Halloran Manor, and a dog coughing somewhere in the yard.",
        "Vex was spotted, but slipped away at a cost. As Guard 1 searched, Vex was spotted again, but ducked out of"
        " sight; Orn, Sister Ila and Dace were detected.",
        "It came to a fight with two Guards. Guard 1 was knocked out. The Suspicion Meter was full, and every"
        " guard was searching. Dace brought down Guard 5. Orn was left on 13 of 28 hp.",
        "Vex had another narrow escape, found a secret door, and was then caught in a trap. The Assassin appeared.",
        '> A woman in grey steps out from behind the strongbox. "Mother Sable said you\'d be late."',
        "Vex worked the trap loose, then took the Margrave's ledger. In the end, the party escaped with the ledger.",
        "## The Gilded Eel",
        "> Mother Sable pays 200 gold for the ledger and asks no questions.",
        "Vex handed the Margrave's ledger to Mother Sable.",
        "> Ila sees that Sable's hand shakes as she takes it.",
        "Orn got three Healing potions, and Dace a rope. Heat rose to 1.",
    ]


@pytest.mark.parametrize("asked", [{}, {"whole": True}, {"previously": True}, {"brief": True}])
def test_an_old_journals_counters_are_no_part_of_it(saltmarsh, asked):
    assert re.findall(r"poisoned|\binit\b|stunned|Q\d|\d,\d", saltmarsh.recap(Recap(**asked))) == []


# Stealth


def test_set_up_patrols_and_uneventful_moves_are_left_out(table):
    table.given(*HEIST, "give Vex Rope", "g1 patrol fast", "Vex sneak", "Orn sneak", "Vex sneak", "guards", "round")
    assert story(table.given("end")) == "Vex and Orn stayed unseen throughout."


@pytest.mark.parametrize(("rounds", "calm"), [(1, ""), (3, "For three rounds, Vex and Orn stayed unseen. ")])
def test_a_calm_start_is_told_if_it_lasted(table, rounds, calm):
    table.given(*HEIST, *("Vex sneak", "Orn sneak", "round") * rounds, "Vex sneak")
    table.given("Orn sneak past g2 roll=2", "Orn accept")
    assert story(table) == f"{calm}Orn tried to sneak past Guard 2, but was detected."


def test_a_slip_and_its_answer_are_one_episode(table):
    table.given(*HEIST, "Vex dash past g1 roll=3", "Vex spend", "Orn sneak past g2 roll=2", "Orn accept")
    assert story(table) == (
        "Vex was spotted while dashing past Guard 1, but slipped away at a cost."
        " Orn tried to sneak past Guard 2, but was detected."
    )


def test_repeated_escapes_are_counted(table):
    table.given(*HEIST, *("Vex sneak past g1 roll=3", "Vex spend", "round") * 3)
    assert story(table).endswith("slipped away at a cost. Vex had two more narrow escapes.")


def test_a_pc_who_was_found_can_shake_off_the_finder(table):
    table.given("start Ball rules=opposed", "add pc Vex", "add npc Owl", "Vex sneak past Owl roll=2 Owl.roll=9")
    table.given("note It hoots.", "Vex sneak past Owl roll=9 Owl.roll=2")
    assert (
        story(table) == "Vex tried to sneak past the Owl, but was caught.\n\n> It hoots.\n\nVex gave the Owl the slip."
    )


def test_an_npc_who_is_stirred_is_told_with_the_cause(table):
    table.given("start Farm rules=alert", "add pc Vex", "add npc Tobin", "Vex act past Tobin roll=1")
    assert story(table).endswith("Vex alarmed Tobin.")


@pytest.mark.parametrize(
    ("roll", "told"),
    [(9, "Vex distracted Guard 1."), (0, "Vex tried to distract Guard 1, but the distraction failed.")],
)
def test_a_notable_deed_is_told_with_its_result(table, roll, told):
    assert told in story(table.given(*HEIST, f"Vex distract g1 roll={roll}"))


@pytest.mark.parametrize(("roll", "told"), [(9, "Vex picked a lock."), (0, "Vex picked at a lock, but it stayed")])
def test_a_lock_that_gives_was_picked(table, roll, told):
    table.given(*HEIST, "add token Q1 face=lock need=2", "Orn touch Q1", "note Click.", f"Vex unlock Q1 roll={roll}")
    assert told in story(table)


def test_a_disguise_falls_from_somebody_with_a_trade(table):
    table.given(*BRAWL, "add npc Quartermaster known_as=Tobin", "round", "reveal Quartermaster")
    assert story(table) == "Tobin turned out to be the Quartermaster."


def test_a_meter_is_told_once_when_it_fills(table):
    table.given('start "Vault" rules=tokens meter=6 suspicion=3', "add pc Vex", "round", "round", "round", "round")
    assert story(table) == "The Suspicion Meter was full, and every guard was searching."


# Places and things


def test_rooms_and_things_stand_for_squares_and_tokens(table):
    table.given(*CRYPT, *ROOMS, "add token Q1 face=treasure at=8,1", "Vex sneak to=5,0", "Vex open D2", "round")
    assert story(table.given("Vex sneak to=7,0", "Vex take Q1", "end")) == (
        "Vex found a secret door in the Hall, then took the treasure in the Tomb. Vex stayed unseen throughout."
    )


def test_pcs_who_follow_each_other_into_a_room_reach_it_together(table):
    table.given("start Crypt rules=none", *CRYPT[1:], *ROOMS, "add pc Orn at=1,1", "add npc Tobin at=5,1")
    table.given("close D1", "Vex move to=4,0", "Orn move to=5,0")
    assert story(table) == "Vex and Orn reached the Hall. The party caught sight of Tobin."


def test_a_fight_is_where_its_blows_fall(table):
    table.given("start Crypt rules=none", *CRYPT[1:], *ROOMS, "add pc Orn hp=20 at=4,0", "add npc Rat x3 hp=3 at=Hall")
    table.given("Vex init roll=9", "Orn init roll=5", "begin", "r1 r2 init", "hurt Orn 9")
    assert story(table) == (
        "It came to a fight in the Hall with two Rats. The party caught sight of Rat 3. Orn was left on 11 of 20 hp."
    )


def test_sightings_in_one_room_are_told_as_one(table):
    table.given(*CRYPT, *ROOMS, "add npc Rat x3 at=Hall", "place Vex 3,0", "begin")
    assert story(table) == "The party caught sight of three Rats in the Hall."


def test_a_token_says_what_it_is(table):
    table.given(*HEIST, "add token Q1 face=trap need=9", "add token Q2 face=lock", "Vex touch Q1", "Orn touch Q2")
    assert story(table).endswith("Vex was caught in a trap. Orn found a lock.")


def test_what_the_fog_hides_is_not_told_and_a_sighting_is(table):
    table.given(*CRYPT, *ROOMS, "add npc Ghoul hp=3 at=8,0", "add npc Tobin at=5,0", "begin", "hurt Ghoul 3")
    assert story(table) == "The party caught sight of Tobin in the Hall."


# Fights


def test_a_note_on_the_first_blow_comes_before_the_fight_that_follows(table):
    table.given(*HEIST, "Orn attack g1 survives dice=blank,blank,blank,blank", "note He shouts.", "g1 g2 init")
    assert story(table).endswith("> He shouts.\n\nIt came to a fight with two Guards.")


def test_wounds_are_told_once_they_have_been_tended(table):
    table.given(*BRAWL, "Orn init", "c1 init", "hurt Orn 20", "note Silence.", "heal Orn 5")
    assert story(table).endswith("> Silence.\n\nOrn got up again, and was then left on 5 of 20 hp.")


def test_a_whole_fight_is_a_few_sentences(table):
    table.given(*BRAWL, "party init", "npcs init", "next", "hurt c1 2", "hurt Orn 4", "mark Vex prone for=1r", "round")
    table.given("hurt Vex 12", "hurt c1 c2 9", "mark Orn poisoned", "round", "heal Vex 3", "hurt Orn 4", "hurt c3 3")
    assert story(table.given("end")) == (
        "It came to a three-round fight with three Cultists. Vex went down, but got up again. Cultist 1 and Cultist 2"
        " went down. Orn was poisoned.\n\nCultist 3 was badly hurt. Orn was left on 12 of 20 hp, and Vex on 3 of 12."
    )


def test_a_fall_is_credited_only_to_a_blow_just_before_it(table):
    table.given(*HEIST, "track npcs hp=5/5", "party init", "Vex fight g1", "hurt g1 5", "round", "hurt g2 5")
    assert story(table).endswith("Vex brought down Guard 1. Guard 2 went down.")


def test_being_seen_is_no_news_in_the_thick_of_a_fight(table):
    assert "detected" not in story(table.given(*HEIST, "party init", "Vex fight g1", "round", "Vex fight g1"))


def test_a_mishap_before_a_fight_is_no_part_of_it_and_the_opening_says_who_was_left_down(table):
    table.given(*BRAWL[:3], "hurt Vex 6", "wait 5m", "add npc Spider x2 hp=4", "party init", "npcs init", "hurt Orn 20")
    assert story(table.given("end fled")) == (
        "Vex was hurt and left on 6 of 12 hp. It came to a fight with two Spiders. Orn went down."
        " In the end, the party fled."
    )
    assert opening(table) == "After a fight that left Orn down, the party fled."


@pytest.mark.parametrize("between", [(), ("init clear",)])
def test_two_fights_in_one_round_are_two(table, between):
    table.given(*BRAWL, "party init", "npcs init", "hurt all Cultist 5", *between, "add npc Ogre hp=9", "Ogre init")
    assert story(table.given("hurt Ogre 9")) == (
        "It came to a fight with three Cultists, who all went down."
        " It came to a second fight with the Ogre, who went down."
    )


def test_one_wound_is_no_fight(table):
    assert story(table.given(*BRAWL, "hurt Orn 9")).endswith("Orn was hurt and left on 11 of 20 hp.")


def test_a_fight_goes_on_in_the_next_session(table):
    table.given(*BRAWL, "party init", "npcs init", "next", "session", "hurt c1 5")
    assert story(table) == "The fight went on with Cultist 1, who went down."


# Talk, loot and outcomes


def test_a_bargain_is_one_sentence_and_counts_on_the_way_are_none(table):
    table.given("add pc Vex", "give Vex Pearl x3", "give Vex Arrow x9", "track Vex gold=0", "note Dawn.")
    table.given("start Inn rules=none", "add npc Fence", "track Fence gold=90", "track debt=0/2", "Vex drop Arrow")
    table.given("give Fence Pearl x3 from=Vex", "give Vex gold=60 from=Fence", "tick debt", "tick debt", "Vex roll d20")
    assert story(table) == "Vex handed three Pearls to the Fence for 60 gold. The debt clock filled."


def test_a_share_out_is_one_sentence(table):
    table.given(*BRAWL[:3], "add pc Ila", "track party gold=0 xp=0", "note A chest.", "give Vex Axe", "give Orn Rope")
    table.given("give Ila Arrow x2", "set party gold+=15", "set party xp+=100")
    assert story(table).endswith(
        "Vex got an Axe, Orn a Rope, and Ila two Arrows. The party gained 15 gold each and 100 xp each."
    )
    assert table.footfall("recap", "--previously").endswith("Ila has two Arrows. Between them they have 45 gold.\n")


def test_a_secret_item_is_told_when_it_comes_out(table):
    table.given(*BRAWL, "secret give c1 Dagger", "note Rain.", "reveal Dagger")
    assert story(table).endswith("Cultist 1 turned out to have the Dagger.")


def test_a_scene_of_talk_says_who_was_met(table):
    assert story(table.given("start Inn rules=none", "add pc Vex", "add npc Tobin", "end")) == "The party met Tobin."


@pytest.mark.parametrize(
    ("outcome", "told"),
    [
        ("escaped by boat", "The party escaped by boat."),
        ("rescued Tobin", "The party rescued Tobin."),
        ("Rescued Tobin", "“Inn” ended: Rescued Tobin."),
        ("Haunted Mill cleared", "Haunted Mill cleared."),
        ("Lost Mine of the Dwarves", "“Inn” ended: Lost Mine of the Dwarves."),
        ("Victory", "“Inn” ended: Victory."),
        ("captured", "The party was captured."),
        ("agreed to steal the cure", "The party agreed to steal the cure."),
        ("blew up the gate", "The party blew up the gate."),
        ("went home", "The party went home."),
        ("went badly", "“Inn” ended: went badly."),
        ("came to nothing", "“Inn” ended: came to nothing."),
        ("took ship", "The party took ship."),
        ("thrown out", "The party was thrown out."),
        ("forced to flee", "The party was forced to flee."),
        ("captured the flag", "The party captured the flag."),
        ("Tobin is free!", "Tobin is free!"),
        ("a wary truce", "“Inn” ended in a wary truce."),
        ("sold", "“Inn” ended: sold."),
        ("left for dead", "“Inn” ended: left for dead."),
    ],
)
def test_an_outcome_opens_the_recap_and_is_not_said_twice(table, outcome, told):
    table.given("start Inn rules=none", "add pc Vex", "note Rain.", f'end "{outcome}"')
    assert paragraphs(table)[2:] == [told, "## Inn", "> Rain."]


def test_a_long_tale_closes_with_its_outcome(table):
    table.given(*BRAWL, *(f"note Hour {hour}." for hour in range(9)), "hurt Orn 9", "end fled down the drain")
    assert story(table).endswith("In the end, the party fled down the drain.")


@pytest.mark.parametrize("outcome", ["Haunted Mill cleared", "The Hag fled", "Tobin is free", "A Truce", "Captured"])
def test_an_outcome_that_begins_with_a_capital_closes_a_tale_as_typed(table, outcome):
    table.given(*BRAWL, *(f"note Hour {hour}." for hour in range(9)), "hurt Orn 9", f'end "{outcome}"')
    assert story(table).endswith(f" {outcome}.")


AMBUSH = ("start Hall rules=dnd", "add pc Ivy hp=20", "add npc Sable", "add npc Rook", "Ivy hide roll=20 light=dark")


@pytest.mark.parametrize("between", [(), ("party init", "npcs init")])
def test_a_surprise_that_the_gm_takes_back_is_not_told(table, between):
    table.given(*AMBUSH, "fight", *between)

    step = table.when("unmark Sable surprised")

    assert step.text == "Sable is no longer surprised."
    assert "Rook was surprised." in story(table) and "Sable w" not in story(table)


def test_a_surprise_that_counted_for_a_blow_is_still_told(table):
    table.given(*AMBUSH, "fight", "Ivy attack Sable", "unmark Sable surprised")
    assert "Sable and Rook were surprised." in story(table)


@pytest.mark.parametrize("condition", ["surprised", "poisoned"])
def test_a_pcs_condition_that_is_ended_at_once_is_not_told(table, condition):
    table.given(*AMBUSH, f"mark Ivy {condition}", f"unmark Ivy {condition}")
    assert condition not in story(table)


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        (["secret close D1"], "A door is made secret"),
        (["open D1", "secret close D1"], "A door is made secret"),
        (["lock D1", "unlock D1"], "A door is unlocked"),
        (["open D1", "lock D1"], "A door closes"),
    ],
)
def test_the_rounds_say_what_became_of_a_door(table, lines, told):
    table.given(
        "start Hall rules=none", "map 6x2", "wall 3,0 3,2", "door 3,0 3,1", "add pc Vex at=0,0", "begin", *lines
    )
    assert re.findall(r"A door [a-z ]*[a-z]", table.campaign.recap(Recap(gm=True, full=True)))[-1] == told


def test_the_opening_names_the_prize_and_not_the_shopping(table):
    table.given(*HEIST, "note They want the crown.", 'give Vex "The iron crown"', "end fled", "start Shop rules=none")
    table.given("give Orn Rope", "add npc Mira", "give Mira crown from=Vex", "end")
    assert opening(table) == "The party fled with the iron crown, and handed it to Mira."


# Sessions


@pytest.mark.parametrize(("outcome", "more"), [("paid in full", ""), ("betrayed", " Later, the party was betrayed.")])
def test_the_opening_tells_the_sale_of_the_prize_once(table, outcome, more):
    table.given(*BRAWL, "round", 'give Vex "The crown"', "end escaped with the crown")
    table.given("start Inn rules=none", "add npc Sable")
    table.given("track Vex Sable gold=50", "give Sable crown from=Vex", "give Vex gold=40 from=Sable", f"end {outcome}")
    assert opening(table) == f"The party escaped with the crown, and handed it to Sable for 40 gold.{more}"


def test_a_trade_names_the_trader_once(table):
    table.given(*BRAWL, "add npc Sable", "track Vex Sable gold=50", "give Vex Crown", "give Sable Rope", "round")
    table.given("give Sable Crown from=Vex", "give Vex gold=40 from=Sable")
    table.given("give Sable gold=2 from=Vex", "give Vex Rope from=Sable")
    assert story(table) == "Vex handed the Crown to Sable for 40 gold, then bought the Rope for 2 gold."


@pytest.mark.parametrize(("thing", "is_told"), [("cure", True), ("rain", False)])
def test_passing_one_of_a_stack_is_told_if_the_gm_speaks_of_it(table, thing, is_told):
    table.given(*BRAWL, *(f"note Hour {hour}." for hour in range(5)), "give Vex Cure x3", "give Orn Cure from=Vex")
    assert ("passed a Cure to Orn" in story(table.given(f"note All this for a {thing}."))) == is_told


def test_a_session_has_the_date_of_its_play_and_those_who_were_there(table, monkeypatch):
    monkeypatch.setattr(writer, "now", lambda: "2031-03-01T09:15:00+01:00")
    table.given("session", *HEIST, "add pc Kit", "add pc Dace", "note Prepared.", "Kit away", "Dace away")
    monkeypatch.setattr(writer, "now", lambda: "2031-03-08T23:30:00+01:00")
    table.given("Vex sneak", "Dace back", "round", "Orn away", "rename Vex Wren")

    assert paragraphs(table)[1] == "*8 March 2031, with Wren, Orn and Dace.*"
    assert table.json("recap")["sessions"][0]["date"] == "2031-03-08"
    assert "23:30" not in table.footfall("recap", "--json")


def test_each_session_of_a_campaign_has_its_own_opening(table):
    table.given("add pc Vex")
    for number in range(1, 21):
        table.given("session", f"start Job{number} rules=none", f"note Night {number}.", f"end stole the {number} keys")
    told = paragraphs(table, whole=True)

    assert len(told) == 1 + 20 * 5
    assert told[-5::2] == ["## Session 20", "The party stole the 20 keys.", "> Night 20."]
    assert paragraphs(table, whole=True, brief=True)[1].splitlines() == [
        f"- **Session {number}.** The party stole the {number} keys." for number in range(1, 21)
    ]


def test_one_encounter_has_its_name_once(table):
    assert table.given(*BRAWL, "note Rain.", "end").footfall("recap", "--encounter", 1).count("Brawl") == 1


def test_an_open_encounter_ends_on_where_things_stand(table):
    table.given(*HEIST, "track Orn hp=3/9", "round", "Vex sneak past g1 roll=3")
    assert opening(table) == "“Vault” is still under way."
    assert paragraphs(table)[-1].splitlines() == [
        "- Vex is spotted. Orn is unseen and on 3 of 9 hp.",
        "- Suspicion stands at 1 of 8.",
        "- Vex has a choice to make.",
    ]


def test_previously_is_a_minutes_reading_of_stakes_ending_and_holdings(table):
    table.given(*HEIST, "note The duke wants his seal.", "track Vex gold=7")
    table.given(*(line for n in range(40) for line in (f"note {'Filler words. ' * 30}", f"give Orn Thing{n}", "round")))
    text = table.given("note The door bursts open.").campaign.recap(Recap(previously=True))

    assert 100 < len(text.split()) < 180
    assert re.search("still under way.*The duke wants his seal.*The door bursts open.*Vex has 7 gold", text, re.DOTALL)


# The GM's copy


def test_the_gm_can_read_the_opening_aloud(table):
    table.given('secret session "Betrayal"', 'secret start "Ambush" rules=none', "add pc Vex", "secret add npc Spy")
    table.given('add npc Duke known_as="A drunk"', "note Rain.", 'secret give Vex "The Betrayal letter"', "end sold")
    for asked in ({}, {"full": True}, {"brief": True}, {"previously": True}, {"whole": True}):
        unmarked = [one for one in paragraphs(table, gm=True, **asked) if "secret" not in one.lower()]
        assert re.findall("Betrayal|Ambush|Spy|Duke", " ".join(unmarked)) == []

    assert paragraphs(table, gm=True)[3:] == [
        "“A new scene” ended: sold.",
        "**Secret:** This session's title is “Betrayal”.",
        "## Ambush (secret)",
        "The party met a drunk.",
        "> Rain.",
        "**Secret:** Vex got the Betrayal letter.",
        "**Secret:** A drunk was really the Duke. The Spy was there, unknown to the party.",
    ]


@pytest.mark.parametrize("seed", range(10))
def test_any_evening_is_told_cleanly_and_the_gm_only_gets_more(table, seed):
    play_evening(table.campaign, seed)
    players, gms = (table.json("recap", "--all", *options)["sessions"] for options in ([], ["--gm"]))

    def public(sessions):
        chapters = [chapter for session in sessions for chapter in session["chapters"]]
        stories = ([one["text"] for one in chapter["story"] if not one["secret"]] for chapter in chapters)
        return [session["opening"] for session in sessions if session["opening"]], [*filter(None, stories)]

    assert public(gms) == public(players)
    for chapter in public(players)[1]:
        sentences = [sentence for text in chapter for sentence in text.split(". ")]
        worded = " ".join(chapter).replace("Rusk is dead", "Rusk")  # the GM's outcome is told as typed
        assert len(set(sentences)) == len(sentences)
        assert re.findall(r"\b[QD]\d|\d,\d|Hush|\b(?:is|are|has|gets)\b|  | [,.]", worded) == []
