import logging
import traceback
from typing import Any

from django.conf import settings


class DiscreetFormatter(logging.Formatter):
    """Logs where an exception arose and its class, but not its message, which may quote a manuscript."""

    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def formatException(self, ei: Any) -> str:
        if settings.DEBUG:
            return super().formatException(ei)
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + getattr(kind, "__name__", "")
