"""The app's jobs live beside the code that they run. Importing them declares them."""

from search.index import tasks as indexing
from search.library import tasks as importing
from search.tagging import tasks as tagging

__all__ = ["importing", "indexing", "tagging"]
