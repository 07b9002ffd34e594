from typing import Any

from django.core.management.base import CommandParser

from search.library.download import STARTER_SIZE, Download, download
from search.library.reporting import report
from search.records.number_lists import typed_numbers
from trialdesign.commands import Command as BaseCommand
from trialdesign.errors import UserError


class Command(BaseCommand):
    help = "Download trials from ClinicalTrials.gov. Run it again to go on with a download that stopped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("ids", nargs="*", metavar="NCT_NUMBER")
        parser.add_argument("--condition", default="", help="a condition or disease")
        parser.add_argument("--query", default="", help="other terms, in the registry's own search syntax")
        parser.add_argument("--interventional", action="store_true", help="leave out observational studies")
        parser.add_argument("--limit", type=int, metavar="N", help="only the N most recently registered")
        parser.add_argument(
            "--starter", action="store_true", help=f"the {STARTER_SIZE:,} newest interventional trials"
        )
        parser.add_argument("--update", action="store_true", help="the library's trials that have changed")

    def run(self, **options: Any) -> None:
        wanted = _wanted(**options)
        run = wanted.unfinished() or wanted.begin()
        download(run, self.progress)
        self.emit(*report(run))


def _wanted(
    *,
    ids: list[str],
    condition: str,
    query: str,
    limit: int | None,
    starter: bool,
    update: bool,
    **options: Any,
) -> Download:
    if sum(map(bool, (ids, condition or query, starter, update))) != 1:
        raise UserError("Give one of: NCT numbers, --condition or --query, --starter, --update.")
    if limit is not None and limit < 1:
        raise UserError("--limit must be at least 1.")
    if starter:
        return Download.starter(limit)
    if condition or query:
        return Download(condition, query, options["interventional"], limit)
    return Download(ids=typed_numbers(" ".join(ids)), update=update)
