from gender.models import Reading
from gender.readings import tag_reading
from trialdesign.jobs import INTERACTIVE, Run, handler


@handler("gender.tag", queue=INTERACTIVE)
def tag(run: Run) -> None:
    if reading := Reading.objects.filter(pk=run.params["reading"]).first():
        tag_reading(reading, run.progress)
