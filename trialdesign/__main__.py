"""The `trialdesign` command, which `manage.py` also runs."""

import os


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "trialdesign.settings"
    # For the processes that we start: each index commit has new threads, and glibc keeps a heap for each.
    os.environ.setdefault("MALLOC_ARENA_MAX", "2")
    # Our matrices are small, and BLAS threads that spin for a busy core only slow training down.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.umask(0o077)  # everything that we write is for this account alone
    from django.core.management import execute_from_command_line

    execute_from_command_line()


if __name__ == "__main__":
    main()
