from typing import Any

from django.apps import AppConfig

from trialdesign.commands import ready


class SearchConfig(AppConfig):
    name = "search"

    def ready(self) -> None:
        ready.connect(_store_examples)


def _store_examples(**_: Any) -> None:
    from search.library.examples import ensure_examples  # It needs the models, which load after this module.

    ensure_examples()
