"""A table of a real size: 6 PCs, 12 NPCs, 5 tokens and a 24x14 map, with long and wide names among them."""

PARTY = {
    "Vex": "2,7",
    "Orn": "1,7",
    "Sister Ila": "1,8",
    "Dace": "0,7",
    "山田太郎": "0,8",
    "Bartholomew Fitzwilliam-Smythe": "1,6",
}
_GUARDS = ("8,7", "14,7", "22,7", "12,2", "15,3", "6,11", "10,12", "20,11")
_TOKENS = ("7,0", "22,1", "19,4", "4,12", "16,10")
_PLAN = (
    *("map 24x14", "wall 3,0 24,0 24,14 3,14 3,0", "wall 3,5 24,5", "wall 3,9 24,9", "wall 10,0 10,5"),
    *("wall 17,0 17,5", "wall 13,9 13,14", "door 3,7 3,8 open", "door 6,5 7,5", "door 13,5 14,5", "door 20,5 21,5"),
    *("door 8,9 9,9", "door 18,9 19,9", "area shadow 3,5 6,8", "area cover 15,11 17,12"),
)

FIGHT = (
    "party init Vex.roll=20 Orn.roll=15 Ila.roll=12 Dace.roll=9 山田太郎.roll=7 Bar.roll=3",
    "all Guard init " + " ".join(f"g{number}.roll={19 - 2 * number}" for number in range(1, 9)),
    "Rusk init roll=18",
    "next",
    "mark Vex poisoned for=3r",
    "hurt Orn 119",
    "mark Ila blessed for=10m",
    "mark Bar frightened until=Rusk.end",
    "next",
    "mark Bar prone",
    "hurt g1 g2 g3 4",
    "hurt g4 30",
    "hurt Dace 200",
    "next",
    "hurt npcs 3",
    "mark party deafened",
    "heal Orn 100",
    "unmark party deafened",
    "next",
)


def full_table(rules):
    return [
        f"start Halloran Manor rules={rules}",
        *_PLAN,
        *(f'add pc "{name}" at={at} hp=128' for name, at in PARTY.items()),
        "track party gold=5",
        "add npc Guard x8 hp=11",
        *(f"place g{number} {at}" for number, at in enumerate(_GUARDS, 1)),
        'add npc "Captain Rusk" at=20,2 hp=30',
        "add npc 料理人 at=5,2 hp=6 ally",
        "add npc Éloïse at=15,12 hp=8",
        "secret add npc Assassin at=22,12 hp=14",
        *(f"add token Q{number} at={at}" for number, at in enumerate(_TOKENS, 1)),
        "note The party is at the garden door.",
    ]
