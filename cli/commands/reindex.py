"""`footfall reindex`."""

from ..journals import opened
from ..options import JournalOption, Json
from ..output import progress_bar, show_result


def reindex(journal: JournalOption = None, json: Json = False) -> None:
    """Build the search index and the snapshots again from the events."""
    with opened(journal) as campaign, progress_bar("Indexing") as progress:
        campaign.reindex(progress=progress)
    show_result(json, {"journal": str(campaign.path)}, "Built the index again.")
