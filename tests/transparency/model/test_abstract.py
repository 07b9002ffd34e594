import pytest

from transparency.document import Sentence
from transparency.model.abstract import has_structured_abstract


def texts(*lines, section=()):
    return [Sentence(line, section) for line in lines]


def flat(*headings):
    pairs = ((Sentence(h, (h,), "heading"), Sentence("Gout is painful.", (h,))) for h in headings)
    return [sentence for pair in pairs for sentence in pair]


@pytest.mark.parametrize(
    "sentences",
    [
        [s for h in ("Background", "Methods/design") for s in texts(h, "We did.", section=("Abstract", h))],
        texts("Aims: To compare.", "Methods and Results: We did.", section=("Summary",)),
        texts("Objective To compare two diets.", "Design Randomised trial.", section=("ABSTRACT",)),
        texts("(1) Background: Gout hurts.", "(2) Methods: A trial.", "(3) Results: It helped."),
        flat("Background", "Methods", "Results", "Conclusions", "1. Introduction"),
    ],
    ids=["subheadings", "colons", "run-in", "no abstract heading", "flat headings"],
)
def test_labelled_parts_make_a_structured_abstract(sentences):
    assert has_structured_abstract(sentences)


@pytest.mark.parametrize(
    "sentences",
    [
        [],
        texts("Patients with gout were randomised.", "Results were good.", section=("Abstract",)),
        texts("We ran a trial.", section=("Abstract",)) + flat("Introduction", "Methods", "Results"),
        flat("Background", "Objectives", "Methods", "Results", "Discussion"),
    ],
    ids=["empty", "labels as ordinary words", "plain abstract", "no abstract"],
)
def test_the_bodys_headings_and_ordinary_words_do_not(sentences):
    assert not has_structured_abstract(sentences)
