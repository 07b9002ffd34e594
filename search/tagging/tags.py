"""Set a trial's three gender fields. Import and re-tagging both come through here."""

from collections.abc import Sequence

from gender.tagger import TrialText, rules_version, tag
from search.models import Trial
from search.tagging.models import GenderCorrection


def trial_text(trial: Trial) -> TrialText:
    return TrialText(
        sex=trial.sex,
        title=trial.title,
        description=trial.summary,
        population=trial.population,
        gender_description=trial.gender_description,
        criteria=trial.criteria_text,
    )


def tag_trials(trials: Sequence[Trial]) -> None:
    """Tag the trials in memory, with one query for their corrections. The caller saves them."""
    for trial in trials:
        trial.gender = tag(trial_text(trial)).as_json()
        trial.gender_rules = rules_version()
    apply_corrections(trials)


def apply_corrections(trials: Sequence[Trial]) -> None:
    """Set the statuses in force: the tagger's, except where a user has corrected one."""
    by_id = {trial.pk: trial for trial in trials}
    for trial in trials:
        trial.gender_groups = dict(trial.gender["groups"])
    for correction in GenderCorrection.objects.filter(trial_id__in=by_id):
        by_id[correction.trial_id].gender_groups[correction.group] = correction.status


def tags_are_stale() -> bool:
    """Whether any trial was tagged by other rules than today's."""
    return Trial.objects.exclude(gender_rules=rules_version()).exists()
