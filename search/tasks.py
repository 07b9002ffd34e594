"""The app's jobs live beside the code that they run. Importing them declares them."""

import search.index.tasks
import search.library.tasks
import search.tagging.tasks  # noqa: F401
