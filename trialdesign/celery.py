"""The Celery application. Its one task takes a job's id; all else is in the job's row."""

import os
from typing import Any

from celery import Celery, signals
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "trialdesign.settings")

app = Celery("trialdesign")
app.conf.update(
    task_ignore_result=True,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={"socket_connect_timeout": 2, "max_retries": 0},
        # A busy worker reserves nothing, so that the next job goes to whichever is free first.
        worker_prefetch_multiplier=1,
        task_acks_late=True,
    )
else:
    folder = str(settings.DATA_DIR / "broker")
    app.conf.update(
        broker_url="localhost",  # unused, but Kombu warns without one
        broker_transport="trialdesign.jobs.file_broker:Transport",
        broker_transport_options={
            "data_folder_in": folder,
            "data_folder_out": folder,
            "control_folder": f"{folder}/control",
            "polling_interval": 0.05,
        },
        # Without an event loop Celery sends acknowledgements only every 2 s, and any limit would stall it.
        worker_prefetch_multiplier=0,
    )


@app.task(name="trialdesign.run_job")
def run_job(job_id: str) -> None:
    from trialdesign.jobs.running import execute

    execute(job_id)


@signals.setup_logging.connect
def _keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone once this signal has a receiver."""
