"""What is said of the pieces and the encounter. The terminal, the live pages and the recap all draw from this."""

from .encounter import KnownByGrid, encounter_facts, encounter_title, last_seen_places
from .pieces import SECRET, Description, PieceFact, Tone, Topic, describe, level_text

__all__ = [
    "SECRET",
    "Description",
    "KnownByGrid",
    "PieceFact",
    "Tone",
    "Topic",
    "describe",
    "encounter_facts",
    "encounter_title",
    "last_seen_places",
    "level_text",
]
