import errno

DISK_FULL = "The server's disk is full. Nothing already saved is lost. Free some space, then try again."


class UserError(Exception):
    """Bad input or a setback that the user can act on. The message is shown to them as it is."""


def is_disk_full(error: BaseException) -> bool:
    """SQLite, PostgreSQL and Tantivy each report a full disk in their own words, not as an OSError."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    return "disk is full" in str(error) or "No space left on device" in str(error)
