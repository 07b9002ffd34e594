"""Markdown made into the files that authors submit. Needs pandoc and LibreOffice."""

import subprocess
from pathlib import Path

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

_PAGE_NUMBER = f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
_LINE_NUMBERS = f'<w:lnNumType {nsdecls("w")} w:countBy="1" w:restart="continuous"/>'


def to_word(source: Path, folder: Path) -> Path:
    """Double-spaced, with line numbers, a running head and page numbers."""
    target = folder / f"{source.stem}.docx"
    subprocess.run(["pandoc", "--from=commonmark", source, "--output", target], check=True)
    document = docx.Document(str(target))
    for style in ("Normal", "Body Text"):
        document.styles[style].paragraph_format.line_spacing = 2
    section = document.sections[0]
    section.header.paragraphs[0].text = "Submitted manuscript, in confidence"
    section.footer.paragraphs[0]._p.append(parse_xml(_PAGE_NUMBER))
    section._sectPr.append(parse_xml(_LINE_NUMBERS))
    document.save(str(target))
    return target


def to_pdf(sources: list[Path], folder: Path) -> list[Path]:
    profile = f"-env:UserInstallation={(folder / 'profile').resolve().as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", str(folder)]
    subprocess.run([*command, *sources], check=True, capture_output=True)
    return [folder / f"{source.stem}.pdf" for source in sources]
