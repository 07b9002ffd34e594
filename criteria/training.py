"""Training the recommenders on the library, and knowing when that is due."""

from criteria.library import TrialLibrary, models_folder, usable_models
from criteria.recommenders.manifest import Manifest
from search.library.state import library_state
from trialdesign import storage
from trialdesign.progress import Progress, silent

KIND = "criteria.train"
TITLE = "Train the recommenders"


def models_are_stale() -> bool:
    state, usable = library_state(), usable_models()
    return state.size > 0 and (usable is None or usable[1].library != state.version)


def train_models(progress: Progress = silent) -> Manifest:
    """Train on the library as it is now. The models in force keep answering until the new ones are whole."""
    from criteria.recommenders.train import read, train

    # Read first: a change during training then leaves the models stale, and not wrongly current.
    state, library = library_state(), TrialLibrary()
    ids = library.ids()
    corpus = read(library.stream(ids), len(ids), progress)
    models = train(corpus, progress)
    topics = {side: anchored.topics.count for side, anchored in models.ldalr.items()}
    manifest = Manifest(state.version, state.examples, len(corpus.ids), topics, list(models.rankers))
    progress("Saving the models")
    with storage.publish(models_folder()) as folder:
        models.save(folder)
        manifest.save(folder)
    return manifest
