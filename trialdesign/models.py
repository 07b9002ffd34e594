from trialdesign.jobs.models import Job
from trialdesign.uploads import Upload

__all__ = ["Job", "Upload"]
