"""A search as its page's address holds it."""

from dataclasses import dataclass

from django.http import QueryDict
from django.shortcuts import get_object_or_404

from search.index import Search
from search.index.facets import FACETS
from search.index.searching import SORTS
from search.models import Trial


@dataclass(frozen=True)
class Address:
    params: QueryDict

    @property
    def text(self) -> str:
        return self.params.get("q", "").strip()

    @property
    def sort(self) -> str:
        sort = self.params.get("sort", "")
        return sort if sort in SORTS else "relevance"

    @property
    def filters(self) -> dict[str, list[str]]:
        return {facet.name: self._values(facet.name) for facet in FACETS if self._values(facet.name)}

    def like(self) -> Trial | None:
        trial_id = self.params.get("like", "")
        return get_object_or_404(Trial, pk=trial_id) if trial_id else None

    def search(self, like: Trial | None) -> Search:
        return Search(self.text, filters=self.filters, off=self._values("off"), like=like)

    def toggled(self, name: str, value: str) -> str:
        """This search's query string, with one value added or taken away."""
        values = self._values(name)
        return self.replaced(
            **{name: [v for v in values if v != value] if value in values else [*values, value]}
        )

    def replaced(self, **changes: list[str]) -> str:
        """This search's query string, back at its first page, with these parameters changed."""
        params = self.params.copy()
        for name, values in {**changes, "page": []}.items():
            params.setlist(name, values)
        return "?" + params.urlencode()

    def _values(self, name: str) -> list[str]:
        return [value for value in dict.fromkeys(self.params.getlist(name)) if value]
