from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from search.library.assistants import local_assistants
from search.library.download import Download, download
from search.library.importing import import_files
from search.library.models import Import
from search.library.reporting import report
from search.records.files import RecordFiles
from search.records.parts import storable
from trialdesign.commands import Command as BaseCommand
from trialdesign.errors import UserError


class Command(BaseCommand):
    help = "Import ClinicalTrials.gov records: XML or JSON files, and folders, zips or tars of them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument(
            "--fetch",
            action="store_true",
            help="download the studies that a CSV or a list of NCT numbers names",
        )

    def run(self, *, paths: list[Path], fetch: bool, **options: Any) -> None:
        files = RecordFiles(paths)
        others = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
        run = Import.objects.create(title=f"Import {storable(paths[0].resolve().name)}{others}")
        with local_assistants(run.pk) as call_for_help:
            import_files(run, files, self.progress, call_for_help)
        if fetch and (listed := run.listed()):
            self.emit(*report(run, offer=False))
            wanted = Download(ids=listed)
            download(run := wanted.unfinished() or wanted.begin(), self.progress)
        self.emit(*report(run))
        if not run.counts().read:
            skipped = run.skipped()
            raise UserError(
                f"Nothing was imported. {skipped[0].reason if skipped else 'No studies were found.'}"
            )
