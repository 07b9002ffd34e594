import io
import json

import pytest
from django.core.management import CommandError, call_command


def test_a_refused_file_stops_no_other(model, paper, tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "paper.md").write_text(paper, encoding="utf-8")
    (tmp_path / "note.txt").write_text("A shopping list.\n\nEggs were bought, and so was milk.")
    names, out = ["empty.txt", "absent.txt", "paper.md", "note.txt"], io.StringIO()
    with pytest.raises(CommandError, match="2 of 4"):
        call_command("check_manuscript", *(tmp_path / name for name in names), json=True, stdout=out)
    empty, absent, report, note = map(json.loads, out.getvalue().splitlines())
    assert "empty" in empty["error"]
    assert "cannot be opened" in absent["error"]
    assert report["kind"] == "results"
    assert "4_Funding" in report["reported"]
    assert "warning" not in report
    design = next(sentence for sentence in report["sentences"] if "8d_Design_Ratio" in sentence["items"])
    assert design["section"] == ["Methods", "Design"]
    assert [design["text"][term["start"] : term["end"]] for term in design["terms"]] == ["parallel", "1:1"]
    assert note["warning"]
    assert note["sentences"]


def test_the_shipped_model_reports_for_people(paper, tmp_path):
    (tmp_path / "paper.md").write_text(paper, encoding="utf-8")
    out = io.StringIO()
    call_command("check_manuscript", tmp_path / "paper.md", checklist="consort-2025", stdout=out)
    lines = [" ".join(line.split()) for line in out.getvalue().splitlines()]
    assert "2 Found Registration" in lines
    assert "21c Not found Missing data" in lines
