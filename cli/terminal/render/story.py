"""Steps as lines of text."""

from collections.abc import Iterable, Iterator

from rich.text import Text

from ....engine import Beat, Run, Step
from ....journal import events as ev
from ....journal.text import counted
from ....projections.description import SECRET
from ...output import plain

GM_ONLY = "[GM]"
UNSEEN = "[unseen]"
REVEALED = "[revealed]"

_STYLES: dict[type, str] = {
    ev.ChoiceChanged: "bold yellow",
    ev.StateChanged: "bold",
    ev.EncounterStarted: "bold",
    ev.EncounterEnded: "bold",
    ev.SessionBegan: "bold",
    ev.RoundBegan: "cyan",
    ev.Noted: "italic",
    ev.Remarked: "yellow",
}


def beat_line(beat: Beat) -> Text:
    """One event's sentence. What players cannot see is marked in words, so that it shows without colour."""
    line = plain(beat.text, _STYLES.get(type(beat.event), ""))
    if beat.revealed:
        line.append(f" {REVEALED}", "not bold not italic dim")
    elif beat.secret:
        line.append(f" {GM_ONLY if beat.event.visibility == 'gm' else SECRET}", "not bold not italic dim magenta")
    elif beat.unseen:
        line.append(f" {UNSEEN}", "not bold not italic dim")
    return line


def step_lines(step: Step) -> Iterator[Text]:
    """One step of the log. The GM gets the entry's line and then its sentences, and players only the sentences."""
    told = [beat_line(beat) for beat in step.beats if beat.text]
    if step.entry is None:
        if told:
            yield Text(" ").join(told)
        return
    yield Text.assemble((f"#{step.entry} ", "bold blue"), plain(step.line or "", "dim"))
    for line in told or [Text("Nothing changes.", "dim")]:
        yield Text.assemble("  ", line)


def story_lines(steps: Iterable[Step]) -> Iterator[Text]:
    return (line for step in steps for line in step_lines(step))


def run_lines(played: Run, *, dry_run: bool = False) -> Iterator[Text]:
    if earlier := len(played.entries) - len(played.steps):
        yield Text(f"({counted(earlier, 'earlier line')} not shown)")
    yield from story_lines(played.steps)
    yield Text(f"{'Nothing was written. Checked' if dry_run else 'Played'} {counted(len(played.entries), 'line')}.")
