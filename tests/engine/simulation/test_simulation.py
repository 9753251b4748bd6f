from collections import deque
from itertools import count

import pytest

import coins
from footfall.engine import Refusal, Script
from footfall.engine.language.scripts import Line, lines_of
from footfall.engine.odds.symbolic_dice import RandomChooser
from footfall.engine.play.referee import resolve
from footfall.engine.simulation import Trial, workers
from footfall.engine.simulation.cache import CachedRunner
from footfall.engine.simulation.runner import BLOCK, CommandCache, Runner, block_generator

SETUPS = {
    "tokens": (
        "start Job rules=tokens meter=6; add pc Vex stealth=4 motivation=1; add pc Orn stealth=2;"
        "add npc G x2 perception=2 alertness=2 range=short; add token Q1 face=guard perception=3 distance=2 sight=yes",
        "Vex observe; Orn sneak past G1; Orn distract G2; Vex touch Q1; Vex spend; round; add npc Late sight=yes;"
        "guards; Vex attack G1 ko; remove G1; Orn dash past G2 roll=2; round; Vex sneak past G2 Late; Orn dash",
    ),
    "alert": (
        "start Job rules=alert; add pc Vex; add pc Orn sneaking=2; add npc G x2 sight=yes",
        "Vex stealth hiding; Orn sneak; Vex act quiet spend=1; wait 10m; Orn hide bank; Vex use hidden; fight",
    ),
    "states": (
        "start Job rules=states; add pc Vex stealth=12; add pc Orn stealth=9; add npc G x3 perception=-2",
        "Vex hide; Orn hide; Vex whisper past G1 G2; Orn noisy; round; Orn move half covered; Orn hide; guards",
    ),
    "opposed": (
        "start Job rules=opposed; add pc Vex stealth=3d6!; add pc Orn agility=3; add npc G x3 sight=yes",
        "Vex sneak; Orn sneak past G1 G2; roll 1d6; guards; start Next rules=tokens; add npc H perception=4;"
        "Orn dash past H",
    ),
    "map": (
        "start Job rules=tokens; add pc Vex; add npc G1 perception=3; add token Q1 face=trap; add token Q2 face=noise2;"
        "map 12x6; wall 6,0 6,3; place Vex 0,5; place G1 9,1; place Q1 2,4; place Q2 6,5",
        "Vex dash to=4,5; Vex free; guards; round; Vex dash to=7,4; guards; round; guards",
    ),
}


def script(text):
    return "\n".join(line.strip() for line in text.split(";"))


def one(campaign, plan, runs=2000, **options):
    return campaign.simulate(Trial([script(plan)], runs, **options)).plans[0]


@pytest.fixture
def heist(table):
    return table.given(
        "start Job rules=tokens meter=6", "add pc Vex stealth=4", "add npc G1 perception=2 alertness=3"
    ).campaign


@pytest.mark.parametrize(
    ("name", "line"),
    [("alert", "Vex sneak loud"), ("states", "Vex hide from G1 G2 G3 cover=total"), ("opposed", "Orn sneak")],
)
def test_shares_agree_with_exact_odds(table, name, line):
    campaign = table.given(script(SETUPS[name][0]), *["set G1 alert=1"] * (name == "alert")).campaign
    odds, plan = campaign.odds(line), one(campaign, line, 40_000)
    assert len(odds.states) > 1
    assert plan.states[odds.pc] == pytest.approx({s: float(c) for s, c in odds.states.items()}, abs=1.5 * plan.margin)


def test_two_lines_agree_with_the_product_of_their_odds(heist):
    unseen = heist.odds("Vex sneak past G1").states["unseen"]
    plan = one(heist, "Vex sneak past G1; Vex sneak past G1", 40_000, policy=["accept"])
    assert plan.through["Vex"].low < unseen**2 < plan.through["Vex"].high


@pytest.mark.parametrize("name", SETUPS)
@pytest.mark.parametrize("capacity", [300, 10**6])
def test_the_cache_gives_the_runs_that_deciding_afresh_does(table, name, capacity):
    setup, plan = map(script, SETUPS[name])
    board, lines = table.given(setup).campaign.board(), lines_of(Script(plan))
    cached, afresh = CachedRunner(Runner(lines, (), None, 100), board, capacity), Runner(lines, (), None, 100)
    rng, chooser = block_generator(5, 0), RandomChooser(block_generator(5, 0))
    for _ in range(150 if capacity > 300 else 30):
        expected = [seen for _, attempt in afresh.run(board, chooser) for seen in attempt.observations]
        assert list(cached.run(rng)) == expected
    assert board == table.campaign.board()


def test_boards_that_differ_only_in_their_turn_order_are_not_searched_one_by_one(table):
    board = table.given("start Job rules=none", "add pc Vex", "add pc Orn", "add pc Ila").campaign.board()
    cached, rng = CachedRunner(Runner([Line("party init")], (), None, 100), board), block_generator(5, 0)

    for _ in range(50):
        cached.run(rng)

    assert len(cached._positions) > 50
    assert {len(alike) for alike in cached._positions.values()} == {1}


def test_the_end_is_counted_for_each_npc(table):
    campaign = table.given("start Job rules=pf2e", "add pc Vex", "add npc Guard x3").campaign

    plan = one(campaign, "set Vex state=unnoticed; set Vex known_by.g3=hidden known_by.g2=observed", 10)

    assert list(plan.known_by["Vex"].items()) == [("Guard 3", {"hidden": 1}), ("Guard 2", {"observed": 1})]


@pytest.mark.slow
def test_a_seed_gives_the_same_result_on_any_number_of_cores(table, monkeypatch):
    setup, plan = SETUPS["tokens"]
    campaign, shared = table.given(script(setup)).campaign, workers._shared
    alone, calls = one(campaign, plan, 200, seed=3), count()
    monkeypatch.setattr(workers, "SECONDS_WORTH_SHARING", 0)
    monkeypatch.setattr(workers, "_shared", lambda *given: (next(calls), shared(*given))[1])
    assert one(campaign, plan, 200, seed=3, cores=3) == alone != one(campaign, plan, 200, seed=4)
    assert next(calls) == 1


@pytest.mark.parametrize("name", SETUPS)
def test_a_saved_run_is_that_run_with_real_faces(table, name):
    setup, plan = map(script, SETUPS[name])
    campaign, trial = table.given(setup).campaign, Trial([plan], seed=2)
    before, runner = campaign.status(), Runner(lines_of(Script(plan)), (), None, 900)
    chooser = RandomChooser(block_generator(2, 32))
    for run in range(33, 36):
        ((_, last),) = deque(runner.run(campaign.board(), chooser), maxlen=1)
        board = last.board
        kept = campaign.save_run(trial, 1, run, f"run {run}")
        saved = campaign.board(at=kept.entries[-1])
        assert (saved.meters, campaign.branches()[f"run {run}"]) == (board.meters, kept.entries[-1])
        for ours, theirs in zip(saved.pieces.values(), board.pieces.values(), strict=True):
            assert (ours.state, ours.pools, ours.at, ours.sheets) == (
                theirs.state,
                theirs.pools,
                theirs.at,
                theirs.sheets,
            )
    assert campaign.status() == before
    audit = campaign.audit()
    assert (audit.intact.ok, audit.replays.ok, audit.rules_agree.ok) == (True, True, True)


def test_a_saved_run_keeps_the_rolls_of_pieces_that_its_lines_add(table, tmp_path, monkeypatch):
    coins.install(tmp_path, monkeypatch)
    campaign = table.given("start Job rules=coins", "add pc Vex", "add npc G1").campaign
    for seed in range(4):
        trial = Trial([script("Vex creep; add npc H x20; add npc K x20")], runs=1, seed=seed)
        campaign.save_run(trial, 1, 1, f"seed {seed}")
        saved = campaign.status(branch=f"seed {seed}").meters["arrivals"].value
        assert saved == campaign.simulate(trial).plans[0].meters["arrivals"].mean


def test_a_policy_is_checked_against_no_plug_in_that_is_out_of_play(heist, tmp_path, monkeypatch):
    coins.install(tmp_path, monkeypatch)
    with pytest.raises(Refusal, match="answers no choice") as caught:
        one(heist, "round", 10, policy=["freeze"])
    assert caught.value.hint == "Choose from spend, escape or accept."


def test_a_policy_may_name_an_answer_of_the_rules_that_any_plan_starts(heist, tmp_path, monkeypatch):
    coins.install(tmp_path, monkeypatch)
    trial = Trial(["round", "start Next rules=coins\nVex gamble"], 10, policy=["freeze", "accept"])
    assert heist.simulate(trial).plans[1].policy_answers == {"freeze": 10}
    assert len(heist.save_run(trial, 1, 1, "kept").entries) == 1


def test_the_examples_are_the_runs_that_they_say(heist):
    trial = Trial(["Vex sneak past G1"], 100, policy=["accept"])
    for kind, run in heist.simulate(trial).plans[0].examples.items():
        heist.save_run(trial, 1, run, kind)
    states = {name: heist.status(branch=name).pieces["Vex"].state for name in ("clean", "found")}
    assert states == {"clean": "unseen", "found": "detected"}


@pytest.mark.parametrize(("plan", "run", "name"), [(2, 1, "x"), (1, 0, "x"), (1, 11, "x"), (1, 1, "main")])
def test_a_bad_save_changes_nothing(heist, plan, run, name):
    version = heist.version
    with pytest.raises(Refusal, match=f"no plan {plan}|no run {run}|already a branch “{name}”"):
        heist.save_run(Trial(["Vex sneak past G1"], 10), plan, run, name)
    assert heist.version == version


def test_the_policy_answers_what_the_plan_does_not(heist):
    version = heist.version
    spending, escaping = (one(heist, "Vex sneak past G1", policy=policy) for policy in ((), ["escape"]))
    spotted = spending.goes_wrong[0].runs
    assert (spending.policy_answers, escaping.policy_answers) == ({"spend": spotted}, {"escape": spotted})
    assert (spending.meters["suspicion"].mean, escaping.meters["suspicion"].mean) == (spotted / 2000, 0)
    assert (spending.through["Vex"].share, spending.clean["Vex"].share) == (1, (2000 - spotted) / 2000)
    assert heist.version == version


@pytest.mark.parametrize("answer", ["Vex accept", "accept", "note She freezes.; Vex accept"])
def test_a_plans_own_answer_is_used_or_else_passed_over(heist, answer):
    plan = one(heist, f"Vex sneak past G1; {answer}")
    (wrong,), (passed,) = plan.goes_wrong, plan.passed_over
    assert (wrong.line, wrong.runs + passed.runs) == ("Vex sneak past G1", 2000)
    assert wrong.causes["Vex detected"] == wrong.runs
    assert (plan.policy_answers, plan.unplayable) == ({}, [])


def test_an_answer_that_cannot_be_paid_for_gives_way_to_the_next(heist):
    plan = one(heist, "set Vex tokens=0; Vex sneak past G1 roll=0; Vex spend; Vex accept", 10)
    assert (plan.states, plan.unplayable[0].line) == ({"Vex": {"detected": 1}}, "Vex spend")


def test_a_choice_that_is_already_waiting_is_answered_first(heist):
    heist.do("Vex sneak past G1 roll=0")
    assert one(heist, "round", 10).policy_answers == {"spend": 10}


def test_a_line_that_some_runs_cannot_play_is_counted(heist):
    plan = one(heist, "Vex sneak past G1; Vex dash", policy=["escape"])
    (line,) = plan.unplayable
    assert (line.place, line.causes) == ("Line 2", {"Vex has no Action left this round.": plan.goes_wrong[0].runs})
    assert 0 < plan.runs_with_unplayable == line.runs < 2000


def test_the_round_in_which_the_meter_fills(heist):
    meter = one(heist, "set suspicion=4; Vex sneak past G1; round; round; round").meters["suspicion"]
    assert (meter.fills.share, list(meter.rounds)) == (1, [1, 2])
    assert meter.rounds[1] == pytest.approx(67 / 128, abs=0.03)


def test_a_pc_who_was_caught_on_the_way_did_not_get_through(table):
    table.given("start Job rules=opposed", "add pc Vex", "add npc G1")
    plan = one(table.campaign, "Vex sneak roll=2; Vex sneak roll=13", 10)
    assert (plan.states, plan.through["Vex"].share) == ({"Vex": {"unnoticed": 1}}, 0)


def test_the_safest_plan_is_named_only_beyond_the_margin(heist):
    bold, careful = "Vex sneak past G1", "G1 rest\nVex sneak past G1"
    assert heist.simulate(Trial([bold, careful], 2000)).safest == 2
    assert heist.simulate(Trial([bold, "Vex dash past G1"], 2000)).safest is None


@pytest.mark.parametrize(
    "bad",
    [
        "Vax sneak",
        "Vex snek",
        "Vex sneak quietly=3",
        "Vex distract Vex",
        "Vex noise dice=x",
        "set Vex luck=1",
        "include gone.txt",
    ],
)
def test_a_line_that_can_never_be_played_is_refused_with_its_place(heist, bad):
    with pytest.raises(Refusal) as caught:
        heist.simulate(Trial(["round", f"Vex sneak past G1\n\n{bad}"]), progress=pytest.fail)
    assert (caught.value.place, caught.value.line) == ("Line 3", bad)


def test_a_plan_for_an_encounter_that_is_over_is_refused(heist):
    heist.do("end")
    with pytest.raises(Refusal, match="over"):
        one(heist, "Vex sneak; round")


def test_include_works_in_a_plan(heist, tmp_path):
    (tmp_path / "hall.txt").write_text("Vex sneak past G1\n")
    plan = heist.simulate(Trial([Script("round\ninclude hall.txt", tmp_path / "plan.txt")], 100)).plans[0]
    assert plan.goes_wrong[0].place == f"{tmp_path / 'hall.txt'}, line 1"


@pytest.mark.parametrize(
    "trial",
    [
        Trial([]),
        Trial(["# nothing"]),
        Trial(["round\n" * 2001]),
        Trial(["round"], runs=0),
        Trial(["round"], runs=10**10),
        Trial(["round"], seed=-1),
        Trial(["round"], cores=0),
        Trial(["round"], policy=["pray"]),
    ],
)
def test_a_bad_trial_is_refused(heist, trial):
    with pytest.raises(Refusal) as caught:
        heist.simulate(trial)
    assert caught.value.hint


def test_progress_counts_every_run_of_every_plan(heist):
    told = []
    heist.simulate(Trial(["round", "round"], 100), progress=lambda *pair: told.append(pair))
    assert told == sorted(told)
    assert told[-1] == (200, 200)


def test_the_report_so_far_has_every_plan_and_is_refined_to_the_final_one(heist, monkeypatch):
    trial, reports = Trial(["Vex sneak past G1", "Vex dash past G1\nround"], 70), []
    unwatched = heist.simulate(trial)
    monkeypatch.setattr(workers, "SECONDS_A_CHUNK", 0)

    final = heist.simulate(trial, so_far=reports.append)

    runs = [[plan.runs for plan in report.plans] for report in reports]
    assert (runs[0], runs[-1], runs) == ([1, 1], [70, 70], sorted(runs))
    assert max(abs(first - second) for first, second in runs) <= BLOCK
    assert reports[0].plans[0].margin > final.plans[0].margin
    assert reports[-1] == final == unwatched


def test_several_plans_share_one_set_of_processes(heist, monkeypatch):
    trial = Trial(["Vex sneak past G1", "Vex dash past G1\nround"], 300)
    alone = heist.simulate(trial)
    monkeypatch.setattr(workers, "SECONDS_WORTH_SHARING", 0)
    monkeypatch.setattr(workers, "SECONDS_A_CHUNK", 0)
    assert heist.simulate(trial._replace(cores=2)) == alone


@pytest.mark.parametrize("line", ["Vex sneak past g1", "Vex sneak past Cook", "party sneak", "spend", "v hide", "next"])
def test_a_kept_command_is_the_one_that_reading_the_line_afresh_gives(table, line):
    def outcome(read):
        try:
            return read(Line(line), table.campaign.board(), 99)
        except Refusal as refusal:
            return refusal.cause

    table.given("start Job rules=tokens", "add pc Vex", "add pc Orn", "add npc Guard x2 alertness=3")
    commands = CommandCache()
    for change in script(
        "Orn away; Orn back; Vex sneak past g1 roll=0; Vex spend; Orn sneak past g1 roll=0; Orn accept; add pc Val;"
        "add npc Spy known_as=Cook; reveal Spy; rename g1 Gate; remove Gate; rename Vex Wren; start Inn rules=alert"
    ).splitlines():
        assert outcome(commands.resolve) == outcome(commands.resolve) == outcome(resolve)
        table.given(change)
    assert outcome(commands.resolve) == outcome(resolve)
