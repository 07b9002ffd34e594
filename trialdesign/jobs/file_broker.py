"""Celery's file broker, with messages that appear whole.

Kombu creates a message's file and then writes it. A worker that polls in between reads nothing, and stops.
"""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:  # type: ignore[override]
        unfinished = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}")
        unfinished.write_text(dumps(message), encoding="utf-8")
        unfinished.rename(f"{unfinished}.{queue}.msg")


class Transport(filesystem.Transport):
    Channel = Channel
