from dataclasses import asdict
from typing import Any

from criteria import training
from criteria.models import Comparison
from criteria.results import compute
from trialdesign.jobs import BATCH, INTERACTIVE, Run, Upkeep, handler


@handler(training.KIND, queue=BATCH, upkeep=Upkeep(training.TITLE, due=training.models_are_stale))
def train(run: Run) -> dict[str, Any] | None:
    return asdict(training.train_models(run.progress)) if training.models_are_stale() else None


@handler("criteria.compare", queue=INTERACTIVE)
def compare(run: Run) -> None:
    if comparison := Comparison.objects.filter(pk=run.params["comparison"], computed_at=None).first():
        compute(comparison, run.progress)
