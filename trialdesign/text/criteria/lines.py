"""Step 1: undo hard wraps, and take each line's bullet or number off its text."""

import re
from dataclasses import dataclass

BULLETS = "•·●○◦▪▫■□◆◇➢➤►▶✓✔‣∙⁃※☞◙\uf000-\uf8ff"
WRAPPED_AT = range(
    84, 101
)  # The registry's XML wraps at column 99, less its margin of 8 once that is removed.

_UNITS = "(?:ULN|X|T|Tesla|SDs?|Gy|I?U|D|L|MG|Kg|Hz|Times)"
_MARKER = re.compile(
    rf"""(?:(?P<bullet>(?:[*+–—−―§#o.:]|-{{1,3}})(?=\s|$)|[{BULLETS}]|[-–](?=[A-Za-z(\[<>≤≥]))
        |(?P<dotted>\d{{1,2}}(?:\.\d{{1,2}}){{1,3}})[.)]?(?=\s+(?!{_UNITS}\b)[A-Z]|(?<=[.)])\s)
        |[(\[（]?(?:[IE]?(?P<number>\d{{1,2}})|(?P<lettered>\d{{1,2}}[a-h](?=[.)]))|(?P<letter>[A-Za-z]|[ivx]{{2,4}}|[IVX]{{2,4}}))
            (?P<close>\.?[)\]）]|\.(?!\d|[a-z]\.)-?|、|\s?[-–](?=\s[^\d\s]|[A-Z][a-z]))
        |(?P<circled>[①-⑳])
        |(?P<tight>-(?=\d+(?:[.)]\D|(?:\s?-\s?\d+|\s(?:to|and)\s\d+)?\+?\s?(?:ye?a?rs?|months|weeks|days)\b))|\*(?=[A-Za-z][^*]*$))
    )\s*""",
    re.VERBOSE,
)
_ROMAN = {
    numeral: value
    for value, numeral in enumerate(
        ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"), 1
    )
}
_NAME_WITH_PREFIX = re.compile(r"[A-Z]\.\s?[a-z]|\d+-[A-Z]")
_UNFINISHED = re.compile(r"(?:\b(?:of|the|an?|to|with|in|for|by|than|at|from)|[<>≤≥=])$")
_DECORATION = re.compile(r"^#{1,4} +|\*\*(?=\w[^*]{0,200}\*\*)|(?<=[\w:.)])\*\*(?![\d*])")
_EMBOLDENED = re.compile(r"^#{1,4} |\*\*\w[^*]{0,200}\*\*")


@dataclass(slots=True)
class Line:
    indent: int
    text: str
    style: str = ""
    """The kind of marker: its bullet, "1", "1.1", "a" or "A"; and "" for a plain paragraph."""
    number: int = 0
    """Its place in a numbered or lettered list."""
    raw: str = ""
    """The text with its marker."""


def read_lines(text: str) -> list[Line]:
    rows = text.expandtabs(4).splitlines()
    wrapped = max(map(len, rows), default=0) < WRAPPED_AT.stop
    paragraphs: list[tuple[int, list[str]]] = []
    above, marked, tight_lists = "", False, False
    for row in rows:
        if not (content := row.strip()):
            above = ""
            continue
        indent, marker = len(row) - len(row.lstrip()), _MARKER.match(content)
        if above and _continues(paragraphs[-1][0], marked, above, indent, content, bool(marker), wrapped):
            paragraphs[-1][1].append(content)
        else:
            tight_lists = tight_lists or bool(marker and (above or content[0] == "*"))
            paragraphs.append((indent, [content]))
            marked = bool(marker)
        above = row
    # The XML sets every list two columns in from the paragraphs, which says nothing about nesting.
    margin = 0 if tight_lists else 2
    lines = [marked_line(indent if indent > margin else 0, _unwrapped(parts)) for indent, parts in paragraphs]
    _settle_doubtful_markers(lines)
    return [line for line in lines if any(map(str.isalnum, line.text))]


def marked_line(indent: int, text: str) -> Line:
    """Sponsors often number what the registry then bullets again; the innermost marker tells the most."""
    line = Line(indent, text, raw=text)
    for _ in range(3):
        if not (marker := _MARKER.match(line.text)):
            break
        style, number = _style_of(marker)
        if not style or (line.number and number not in (0, line.number)):
            break
        if not line.number:
            line.raw, line.style, line.number = line.text, style, number
        line.text = line.text[marker.end() :]
    return line


def _style_of(marker: re.Match[str]) -> tuple[str, int]:
    if marker.lastgroup in ("bullet", "tight"):
        return "-" if marker[0][0] in "-*" else marker[0][0], 0
    if marker["dotted"]:
        return "1.1", int(marker["dotted"].rpartition(".")[2]) or 1
    if marker["lettered"]:
        return "1.1", ord(marker["lettered"][-1].lower()) - ord("a") + 1
    if marker["circled"]:
        return "1", ord(marker["circled"]) - ord("①") + 1
    if marker["number"]:
        return "1" if int(marker["number"]) else "", int(marker["number"])
    letter = marker["letter"]
    if "-" in marker["close"] and not marker["close"].startswith("."):
        return "", 0  # "B-Cell lymphoma"
    value = _ROMAN.get(letter.lower(), 0) if len(letter) > 1 else ord(letter.lower()) - ord("a") + 1
    return ("" if not value else "i" if len(letter) > 1 else "a" if letter.islower() else "A"), value


def _settle_doubtful_markers(lines: list[Line]) -> None:
    """Go by a marker's neighbours: "i." may be a numeral, and "H. pylori" and "5-Fluorouracil" are no items."""
    seen = {(line.style, line.number) for line in lines if line.number}
    for line in lines:
        if line.number < 2 or (line.style, line.number - 1) in seen:
            continue
        if line.style in "aA" and (numeral := _ROMAN.get(chr(ord("a") + line.number - 1))):
            line.style, line.number = "i", numeral
        elif _NAME_WITH_PREFIX.match(line.raw):
            line.text, line.style, line.number = line.raw, "-", 0


def _continues(
    start: int, marked: bool, above: str, indent: int, content: str, marker: bool, wrapped: bool
) -> bool:
    """Whether a row carries on the paragraph above it, which began at column `start`."""
    full = wrapped and len(above) + 1 + len(content.split(None, 1)[0]) >= WRAPPED_AT.start
    hanging = marked and indent > start
    if marker:
        # A wrap may fall before a dash or a number. The row then lines up with the text above.
        return full and not above.endswith(":") and (indent - start in (3, 4) if marked else indent == start)
    if full and (hanging or not marked or indent == start):
        return True
    if above.rstrip().endswith(":"):
        return hanging
    ended = above.rstrip().endswith((".", ";"))
    lower = content[0].islower() and len(above) > 45 and not ended
    return hanging or lower or bool(_UNFINISHED.search(above[-8:].rstrip()))


def _unwrapped(rows: list[str]) -> str:
    text = rows[0]
    if len(rows) > 1:
        # The registry also wraps after the hyphen of "non-invasive".
        text = "".join(row if row[-1] == "-" and row[-2:-1].isalnum() else row + " " for row in rows[:-1])
        text += rows[-1]
    if ("**" in text or text[0] == "#") and _EMBOLDENED.search(text):
        text = _DECORATION.sub("", text)
    return " ".join(text.split())
