from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from trialdesign.commands import migrate


class Command(createsuperuser.Command):
    help = "Create an owner's account. It may be the first command run."

    def execute(self, *args: Any, **options: Any) -> Any:
        migrate()
        return super().execute(*args, **options)
