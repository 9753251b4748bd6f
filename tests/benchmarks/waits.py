"""What a GM does with players waiting, after a hundred evenings: each command's CPU time beyond start-up."""

from lines import WAIT
from tables import evenings

from footfall.engine import Campaign
from harness import Figure, command, cpu_time

_READING = (
    *("status", "status --players", "status --at 2000", "log --last 20", "log --last 20 --players"),
    *("find Vex", "find Vex --players", "find Guard --players", "find Stranger3 --players", "find lantern"),
    *("find lantern --players", "find omen1 --players", "find suspicion --players", "find doom --players"),
    *("why Vex", "why g1", "why Stranger3", "why {last}", "secrets", "secrets --all", "sessions", "sight Vex g1"),
    *("tree", "diff main {recent}", "rules", "odds Vex sneak", "recap", "recap --previously", "recap --gm"),
)
_WRITING = (
    *(("do force guards", "undo"), ("do add npc Stranger2 again", "undo"), ("do session", "undo")),
    *(("do start Next rules=tokens", "undo"), ("undo", "redo"), ("switch other", "switch main")),
    *(("amend {recent} --then round", "undo"), ("amend {guards} --drop", "undo"), ("merge {laptop}", "undo")),
)
_UNHURRIED = (("amend {first} --drop", "undo"), ("audit",), ("log",))
"""The commands that no player waits for. The first two show their progress."""


def measure(bench):
    journal = bench.copy(evenings(bench), "waiting")
    laptop = bench.copy(journal, "laptop")
    with Campaign.open(laptop) as campaign:
        campaign.do("note From the laptop.")
    with Campaign.open(journal) as campaign:
        campaign.branch("other")
        campaign.switch("main")
        last, tonight = campaign.status().entry, campaign.log(last=bench.size(300, 5))
        guards = next((step.entry for step in tonight if "guards" in step.line), last)
        first = next(step.entry for step in campaign.log() if step.line.startswith("note"))
    named = {"last": last, "recent": last - bench.size(20, 2), "guards": guards, "first": first, "laptop": laptop}
    idle = command(journal, "branch")
    for words, *undoing in bench.size([*zip(_READING), *_WRITING, *_UNHURRIED], _WRITING[-2:-1]):
        works = [command(journal, *(word.format(**named) for word in each.split())) for each in (words, *undoing)]
        is_slow = (words, *undoing) in _UNHURRIED
        floor, ours, *_ = bench.race([idle, *works], 1 if is_slow else 3, clock=cpu_time)
        shown = words.replace("{", "").replace("}", "")
        yield Figure(f"`{shown}`, beyond start-up", max(ours - floor, 0), most=None if is_slow else WAIT)
