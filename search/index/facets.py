"""The filters of the search page. Each is a field of the index and a parameter of the page's address."""

from collections.abc import Mapping
from dataclasses import dataclass

from gender.tagger import GROUPS, STATUSES
from search.records import vocabulary

AGES = {"child": "Children (under 18)", "adult": "Adults (18 to 64)", "older": "Older adults (65 and over)"}


@dataclass(frozen=True)
class Facet:
    name: str
    label: str
    labels: Mapping[str, str] | None = None
    """Its values in the order shown. Without them, the most frequent values are shown as they are."""
    size: int = 20


FACETS = (
    Facet("status", "Status", vocabulary.STATUSES),
    Facet("phase", "Phase", vocabulary.PHASES),
    Facet("type", "Study type", vocabulary.STUDY_TYPES),
    Facet("condition", "Condition", size=12),
    Facet("age", "Age", AGES),
    Facet("sex", "Registered sex", vocabulary.SEXES),
    Facet("year", "Start year", size=200),
    Facet("country", "Country", size=300),
    *(Facet(group, label, STATUSES) for group, label in GROUPS.items()),
)


def column(name: str) -> str:
    """A facet's field in the index, apart from the text field of the same name."""
    return f"facet_{name}"


def age_groups(youngest: float | None, oldest: float | None) -> list[str]:
    """The groups of which some member may take part."""
    low, high = youngest or 0, 200 if oldest is None else oldest
    admits = {"child": low < 18, "adult": low < 65 and high >= 18, "older": high >= 65}
    return [group for group, admitted in admits.items() if admitted]
