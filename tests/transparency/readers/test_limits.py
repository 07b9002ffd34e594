"""Refused files, and readers that crash, hang or take too much."""

import sys

import billiard
import pytest

from transparency.readers import limits, read_manuscript
from transparency.readers.formats import read_file
from transparency.readers.isolation import run_isolated
from trialdesign.errors import UserError

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
FAULTY = """
import os, time
def crash(data): os.abort()
def hang(data): time.sleep(60)
def grow(data): return bytes(2**31)
def fail(data): raise ValueError(data)
"""


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (OLE + bytes(500), r"old Word \(.doc\).*Save As"),
        (OLE + "EncryptedPackage".encode("utf-16-le"), "protected by a password"),
        (b"{\\rtf1 text}", "Rich Text"),
        (b"\x89PNG\r\n", "picture"),
        (bytes(range(256)) * 4, "cannot be read"),
        (b"PK\x03\x04 and no more", "damaged or cut short"),
        (b"... --- ...", "no text"),
    ],
)
def test_a_refused_file_is_told_its_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        read_file(data, "paper.docx")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("content.xml", "OpenDocument"), ("xl/workbook.xml", "spreadsheet"), ("paper.pdf", "Unpack it")],
)
def test_other_archives(zipped, name, cause):
    with pytest.raises(UserError, match=cause):
        read_file(zipped({name: "x"}), "paper.docx")


def test_the_content_and_not_the_name_decides(pdf):
    pdf.line(50, 100, "A trial of walking")
    assert read_manuscript(pdf.save(), "paper.txt").sentences[0].page == 1
    assert read_manuscript(b"A trial of walking", "paper.pdf").sentences[0].file == "paper.pdf"


def test_limits_of_size(monkeypatch, word):
    with pytest.raises(UserError, match="empty"):
        read_manuscript(b" \r\n", "paper")
    with pytest.raises(UserError, match="larger than 50 MB"):
        read_manuscript(bytes(limits.MAX_FILE_BYTES + 1), "paper")
    with pytest.raises(UserError, match="more than 3,000,000 characters"):
        read_manuscript(b"word " * 700_000, "paper")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limits.MEGABYTE)
    with pytest.raises(UserError, match="unpacks to more than 1 MB"):
        read_file(word(" " * limits.MEGABYTE), "paper")


@pytest.fixture
def faulty(tmp_path, monkeypatch):
    (tmp_path / "faulty.py").write_text(FAULTY)
    monkeypatch.syspath_prepend(tmp_path)
    return lambda fault: run_isolated(f"faulty:{fault}", b"confidential words")


def test_a_crash_fails_alone(faulty):
    with pytest.raises(UserError, match="could not be read"):
        faulty("crash")


def test_a_hang_is_ended(faulty, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS", 0.5)
    with pytest.raises(UserError, match=r"more than 0\.5 seconds"):
        faulty("hang")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit on memory.")
def test_memory_is_limited(faulty):
    with pytest.raises(UserError, match="768 MB of memory"):
        faulty("grow")


def test_a_fault_is_logged_without_the_manuscript(faulty, caplog):
    with pytest.raises(UserError, match="could not be read"):
        faulty("fail")
    assert "ValueError" in caplog.text
    assert "confidential" not in caplog.text


@pytest.mark.skipif(sys.platform != "linux", reason="Needs fork.")
def test_reading_works_in_a_daemonic_child_like_a_prefork_workers():
    def work():
        sys.exit(0 if read_manuscript(b"A trial of walking", "paper").title == "A trial of walking" else 1)

    child = billiard.Process(target=work, daemon=True)
    child.start()
    child.join()
    assert child.exitcode == 0
