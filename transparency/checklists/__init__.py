"""CONSORT and SPIRIT as data: each edition's rows, the items that they rest on, and advice in plain words."""

from transparency.checklists.catalogue import Item, corpus_items, items
from transparency.checklists.rows import EDITIONS, Checklist, Kind, Part, Row, checklist, checklist_for

__all__ = [
    "EDITIONS",
    "Checklist",
    "Item",
    "Kind",
    "Part",
    "Row",
    "checklist",
    "checklist_for",
    "corpus_items",
    "items",
]
