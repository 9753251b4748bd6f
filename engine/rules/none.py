"""The system `none`, for a scene with no stealth rules: talk, loot, or a fight run from another book."""

from ..contract import Number, Scene, Sheet, System, space, verb

SPEED = Number("speed", 6, 0, 100, "Squares that it walks on patrol.")


@verb(by=("pc", "npc"), keys=(space.GOAL,), rolls=False, aliases=("sneak",))
def move(scene: Scene) -> None:
    """Walks to a place on the map, however far off: a scene keeps no rounds."""
    space.steer(scene, scene.actor, None)


@verb(rolls=False)
def guards(scene: Scene) -> None:
    """Every NPC walks its patrol."""
    space.move_npcs(scene, SPEED)


SYSTEM = System(
    name="none",
    title="A scene with no stealth rules",
    verbs=(move, guards),
    sheets={"npc": Sheet(stats=(SPEED,))},
    phases=("scene",),
    plain_phases=("scene",),
)
