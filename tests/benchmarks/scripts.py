"""Seeded play for the benchmarks, chosen line by line from what the rules allow on the board as it stands."""

from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from footfall.engine import Campaign, Refusal

SYSTEMS = ("alert", "states", "opposed", "tokens")
PARTY = ("Vex", "Orn", "Ila", "Tam", "Bryn", "Sable")
GUARDS = 12
WORDS = ("lantern", "cellar", "duke", "bribe", "rain", "ledger", "tower", "whistle", "barge", "masque", "ink", "hound")

_ROUTINE = ("note {words}", "{pc} roll 1d20+3 dice={d20}", "set {npc} distance={d10} sight={yes}", "round")
_LINES = {
    "tokens": (
        *("{pc} sneak past {npc} roll={d4} {npc}.roll=1", "{pc} dash past {npc} dice=h,c,{face} {npc}.roll=0") * 2,
        *("{pc} hide concealment=cover roll={d4}", "{pc} observe roll={d4}", "{pc} distract {npc} roll={d4}"),
        *("{pc} search roll={d4}", "{npc} observe", "{npc} patrol fast", "{npc} rest", "set suspicion=0"),
    ),
    "alert": (
        *("{pc} sneak past {npc} roll={d12}", "{pc} act past {npc} quiet dice={d10},7", "{pc} hide from {npc} roll=9"),
        *("{pc} stealth hiding dice={d10}", "{npc} calm", "wait 5m", "{pc} sneak past {npc} spend=1 roll={d12}"),
    ),
    "states": (
        *("{pc} hide from {npc} cover=total roll={d20} {npc}.dice=4", "{pc} move half covered", "{pc} stow"),
        *("{pc} whisper past {npc} {npc}.dice={d20}", "{npc} perceive {pc} dice={d20}"),
        "{pc} noisy past {npc} dice={d20} {npc}.dice={d10}",
    ),
    "opposed": (
        "{pc} sneak past {npc} roll={d12} {npc}.dice={d4},5",
        "{pc} sneak past {npc} low_light tools dice={d4},6 {npc}.roll={d12}",
        "{pc} sneak past {npc} fast_hands advantage=slight dice=3,{d4} {npc}.roll=7",
    ),
}


def encounter_script(system, length, seed):
    """A whole journal's script: the party, then one encounter that stays open."""
    return [*(f"add pc {name}" for name in PARTY), *_encounter(system, length, seed)]


def campaign_script(encounters, length):
    """Three encounters to an evening. Each has a stranger and a prize of its own, for `find` to look for."""
    lines = [f"add pc {name}" for name in PARTY]
    for number in range(1, encounters + 1):
        start, *rest = _encounter(SYSTEMS[(number - 1) % len(SYSTEMS)], length, number % 5)
        lines += [f'session "Evening {number // 3 + 1}"'] * (number % 3 == 1)
        lines += [start, f"add npc Stranger{number}", f'give Stranger{number} "Prize {number}"']
        lines += [f"note They speak of omen{number} again.", *rest]
    return lines


@cache
def _encounter(system, length, seed):
    """The script of one encounter. Every roll is typed, so the lines play the same way again."""
    rng = Random(seed)
    lines = [f'start "Job {seed}" rules={system}', f"add npc Guard x{GUARDS}"]
    with TemporaryDirectory() as folder, Campaign.create(Path(folder, "trial.footfall")) as campaign:
        campaign.run("\n".join([*(f"add pc {name}" for name in PARTY), *lines]))
        while (pending := campaign.status().pending) or len(lines) < length:
            line = f"{pending.piece} {pending.answers[0]}" if pending else _line(rng, system)
            try:
                campaign.do(line, physical="all")
            except Refusal:
                continue
            lines.append(line)
    return [*lines, "round"]


def _line(rng, system):
    return rng.choice(_LINES[system] * 2 + _ROUTINE).format(
        pc=rng.choice(PARTY),
        npc=f"g{rng.randint(1, GUARDS)}",
        words=" ".join(rng.choices(WORDS, k=8)),
        yes=rng.choice(("yes", "no")),
        face=rng.choice("hcfb"),
        **{f"d{sides}": rng.randint(1, sides) for sides in (4, 10, 12, 20)},
    )
