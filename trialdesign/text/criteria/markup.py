"""Undo what the registry adds to a sponsor's text: Markdown escapes, HTML entities, margins."""

import html
import re

_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")  # CommonMark: a backslash before ASCII punctuation
# Some records were escaped again at each edit, as in "&amp;amp;gt;". The semicolon is required, since
# html.unescape alone would turn "AST&ALT&not" into symbols.
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{2,8};)")
_MARGIN = re.compile(r"^ *(?=\S)", re.MULTILINE)


def unescape(text: str) -> str:
    if "\\" in text:
        text = _ESCAPE.sub(r"\1", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    return text


def plain_text(text: str) -> str:
    """The text with its lines and their relative indents kept."""
    text = "\n" + "\n".join(unescape(text).splitlines()).rstrip()
    margin = min(map(len, _MARGIN.findall(text)), default=0)
    return text.replace("\n" + " " * margin, "\n").lstrip("\n")
