"""Smaller and larger libraries made from the registry sample, as zips like the registry's own download."""

import json
import random
import re
import tarfile
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePath

from lxml import etree

LONG_WORD = re.compile(r"\b(?!inclusion|exclusion|criteri)[a-z]{8,}\b")
RESPELT = 0.1
JSON_TEXTS = {
    "identificationModule": "briefTitle",
    "descriptionModule": "briefSummary",
    "eligibilityModule": "eligibilityCriteria",
}


def write_library(
    data: Path, target: Path, *, copies: int = 1, every: int = 1, first: int = 0, seed: int = 0
) -> Path:
    """Every `every`th record, `copies` times. Copies after number 0 get new ids and varied text."""
    draw = random.Random(seed)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, record in islice(_records(data), 0, None, every):
            for copy in range(first, first + copies):
                number = f"NCT{copy}{name.stem[4:]}"  # real numbers begin with NCT0
                varied = _varied(record, name.suffix, copy, draw) if copy else record
                archive.writestr(number + name.suffix, varied.replace(name.stem.encode(), number.encode()))
    return target


def _records(data: Path) -> Iterator[tuple[PurePath, bytes]]:
    with tarfile.open(data / "trials" / "registry.tar.xz", "r|xz") as archive:
        for member in archive:
            if (name := PurePath(member.name)).stem.startswith("NCT") and (
                file := archive.extractfile(member)
            ):
                yield name, file.read()


def _varied(record: bytes, suffix: str, copy: int, draw: random.Random) -> bytes:
    """Respell one long word in ten, so that the vocabulary and the number of distinct criteria grow too."""

    def vary(text: str) -> str:
        return LONG_WORD.sub(lambda word: word[0] + "abcfhjkmpq"[copy] * (draw.random() < RESPELT), text)

    if suffix == ".xml":
        root = etree.fromstring(record)
        for element in root.iter("brief_title", "textblock"):
            element.text = vary(element.text or "")
        return etree.tostring(root)
    study = json.loads(record)
    for module, field in JSON_TEXTS.items():
        if field in (section := study["protocolSection"].get(module, {})):
            section[field] = vary(section[field])
    return json.dumps(study).encode()
