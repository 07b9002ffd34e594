from search.index.writing import ensure_current, is_stale
from trialdesign.jobs import BATCH, Run, Upkeep, handler

KIND = "search.index"
TITLE = "Update the search index"


@handler(KIND, queue=BATCH, upkeep=Upkeep(TITLE, due=is_stale))
def update_index(run: Run) -> None:
    ensure_current(run.progress)
