"""The verbs of every table, whichever rule system is in play."""

from . import doors, encounters, loot, maps, notes, overrides, pieces, reveal, track

TABLE_VERBS = (
    encounters.session,
    encounters.start,
    pieces.add,
    overrides.set_,
    track.track,
    loot.give,
    loot.drop,
    pieces.away,
    pieces.back,
    pieces.rename,
    pieces.remove,
    reveal.reveal,
    notes.include,
    notes.note,
    notes.roll,
    encounters.done,
    encounters.round_,
    encounters.wait,
    encounters.end,
    maps.map_,
    maps.wall,
    doors.door,
    doors.window,
    doors.open_,
    doors.close,
    maps.area,
    maps.place,
    maps.route,
)
