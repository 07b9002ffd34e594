from bs4 import UnicodeDammit


def decode(data: bytes) -> str:
    """The text of a file that a user saved, whatever their editor's encoding."""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
