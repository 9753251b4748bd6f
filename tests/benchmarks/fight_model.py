"""A naive fight tracker, as one would keep it on paper. It shares no code with Footfall."""

from dataclasses import dataclass, field

from hypothesis import strategies as st

MOST_HP = 6
CAST = {"Vex": "pc", "Orn": "pc", "Thug": "npc"}
OPENING = ["start First rules=none", *(f"add {kind} {name} hp={MOST_HP}" for name, kind in CAST.items())]

_NAMES = st.sampled_from(list(CAST))
_ENDINGS = st.sampled_from(["", "for=1r", "for=2r", "for=10m"]) | st.builds(
    "until={}.{}".format, _NAMES, st.sampled_from(["start", "end"])
)
LINES = st.one_of(
    st.sampled_from(["next"] * 6 + ["round", "wait 5m"]),
    st.builds("{} init roll={}".format, _NAMES, st.integers(1, 3)),
    st.builds("{} {} {}".format, st.sampled_from(["hurt", "heal"]), _NAMES, st.sampled_from([2, 7])),
    st.builds("mark {} {} {}".format, _NAMES, st.sampled_from(["dazed", "prone"]), _ENDINGS).map(str.strip),
)
REFUSALS = "Nobody here is called|is no name on the board|not on the board|takes no turns|turn order"


class Unplayable(Exception):
    pass


@dataclass
class Fight:
    hp: dict = field(default_factory=dict)
    marks: dict = field(default_factory=dict)
    """For each (name, condition), what its timer waits for, or None if it has no timer."""
    seats: dict = field(default_factory=dict)
    turn: str | None = None
    place: tuple = (-99, 0)
    round: int = 1
    minutes: int = 0
    lines: int = 0

    @property
    def order(self):
        return sorted(self.seats, key=self.seats.get)

    def conditions(self, name):
        marked = {condition for whose, condition in self.marks if whose == name}
        return marked if self.hp[name] else {*marked, "down"}

    def play(self, line):
        self.lines += 1
        if any(name in line and name not in self.hp for name in CAST) and not line.startswith("add"):
            raise Unplayable
        match line.replace("=", " ").split():
            case ["start", *_]:
                self.hp = {name: hp for name, hp in self.hp.items() if CAST[name] == "pc"}
                self.end(lambda whose, wait: whose not in self.hp or (wait and wait[0] != "minute"))
                self.seats, self.turn, self.place, self.round = {}, None, Fight.place, 1
            case ["add", _, name, *_]:
                self.hp[name] = MOST_HP
            case [name, "init", _, roll]:
                self.seats[name] = (-int(roll), self.lines)
            case ["hurt" | "heal" as verb, name, amount]:
                self.hp[name] = min(max(self.hp[name] + int(amount) * (1 if verb == "heal" else -1), 0), MOST_HP)
            case ["mark", name, condition, *ending]:
                self.marks[name, condition] = self.waits_for(*ending) if ending else None
            case ["wait", _]:
                self.minutes += 5
                self.end(lambda _, wait: wait and wait[0] == "minute" and wait[1] <= self.minutes)
            case ["next"]:
                self.next()
            case ["round"]:
                self.end_round()

    def waits_for(self, key, value):
        if key == "until":
            return tuple(reversed(value.split(".")))
        if value == "10m":
            return "minute", self.minutes + 10
        return "round", self.round + int(value[0]), self.turn

    def end(self, is_over):
        self.marks = {key: wait for key, wait in self.marks.items() if not is_over(key[0], wait)}

    def later(self):
        names = [name for name in self.order if self.seats[name] > self.place]
        return names[1:] if names[:1] == [self.turn] else names

    def next(self):
        takers = [name for name in self.seats if self.hp[name] or CAST[name] == "pc"]
        if not takers:
            raise Unplayable
        self.end_turn(self.turn)
        if not set(takers) & set(self.later()):
            self.end_round()
        for name in self.later():
            self.comes_up(name)
            if name in takers:
                self.turn, self.place = name, self.seats[name]
                return
            self.end_turn(name)

    def comes_up(self, name):
        reached = self.order[: self.order.index(name) + 1] if name in self.seats else [name]
        self.end(lambda _, wait: wait in (("start", name), *(("round", self.round, one) for one in reached)))
        self.marks |= {key: ("ending", name) for key, wait in self.marks.items() if wait == ("end", name)}

    def end_turn(self, name):
        self.end(lambda _, wait: wait == ("ending", name))

    def end_round(self):
        for name in self.later():
            self.comes_up(name)
        self.end(lambda _, wait: wait and (wait[0] == "ending" or (wait[0] == "round" and wait[1] <= self.round)))
        self.turn, self.place, self.round = None, Fight.place, self.round + 1
        for name in (None, *(name for name in CAST if name not in self.seats)):
            self.comes_up(name)


def fight_after(lines):
    """The fight after these lines, or None if they cannot be played."""
    fight = Fight()
    try:
        for line in lines:
            fight.play(line)
    except Unplayable:
        return None
    return fight


def check_agrees(status, fight):
    encounter = status.encounter
    assert (encounter.order, encounter.turn, encounter.round) == (fight.order, fight.turn, fight.round)
    pieces = {name: (piece.pools["hp"].value, set(piece.conditions)) for name, piece in status.pieces.items()}
    assert pieces == {name: (hp, fight.conditions(name)) for name, hp in fight.hp.items()}
