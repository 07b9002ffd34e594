import csv
import io
import json
from contextlib import suppress

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from gender import files
from gender.evaluation import evaluate, score_types
from gender.files import read_cases
from gender.tagger import TrialText
from trialdesign.errors import UserError

TEXT = "Trans women, aged ≥ 18\nNo smoking"
RECORD = {"id": "T1", "sex": "Male", "criteria": TEXT}
CSV = f'id,sex,criteria\nT1,Male,"{TEXT}"\n'
API = {
    "protocolSection": {
        "identificationModule": {"nctId": "T1", "orgStudyIdInfo": {"id": "Sponsor-7"}},
        "eligibilityModule": {"sex": "MALE", "eligibilityCriteria": TEXT},
    }
}


@pytest.mark.parametrize(
    "data",
    [
        CSV.encode(),
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        f'Our trials\n\nNCT Number\tSEX\tEligibility criteria\n\t\t\nT1\tM\t"{TEXT}"\n'.encode("utf-16"),
        f'sep=;\n ID ;Sex;Criteria;\nT1; male ;"{TEXT}";\n'.encode(),
        f"\n{json.dumps(RECORD)}\n\n".encode("utf-8-sig"),
        json.dumps([RECORD], indent=2).encode(),
        json.dumps({"studies": [API]}).encode(),
    ],
)
def test_files_as_people_save_them(data):
    assert [(case.id, case.trial) for case in read_cases(data)] == [("T1", TrialText("male", criteria=TEXT))]


def test_separate_lists_keep_their_sides():
    (case,) = read_cases(
        json.dumps({"inclusion": ["Adults"], "exclusion": ["Trans men", "Smokers"]}).encode()
    )
    assert case.id == "1"
    assert case.trial.criteria.endswith("Exclusion Criteria:\n\n* Trans men\n* Smokers")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"NCT Number,Study Title,Sex\nNCT1,A,ALL", "choose JSON"),
        (b"id,criteria\n", "no trials"),
        (b"id,criteria\n1,Men, women", "more cells"),
        (b'id,criteria\n1,"Men\n2,Women', "quotation mark"),
        (b"sex,criteria\nother,Men", "“other”"),
        (b'{"criteria": "Men"}\n{"criteria": ', "Line 2"),
        (b'{"name": "Men"}', "any text"),
        (b"[1]", "not an object"),
        (b"[" * 100_000, "nested"),
        (b"PK\x03\x04", "workbook"),
        (b"criteria\n" + b"x" * (files.MAX_CHARACTERS + 1), "characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_name_the_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        read_cases(data)


def test_too_many_trials(monkeypatch):
    monkeypatch.setattr(files, "MAX_TRIALS", 2)
    with pytest.raises(UserError, match="more than 2"):
        read_cases(b"criteria\nMen\nMen\nMen")


def test_text_that_no_database_stores_is_replaced():
    assert read_cases(rb'{"criteria": "a\u0000b\ud800"}')[0].trial.criteria == "ab?"


@given(st.lists(st.text('ab,;"\n é', min_size=1).map("x{}x".format), min_size=1), st.sampled_from(",;\t"))
def test_any_table_is_read_back(texts, separator):
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("id", "criteria"), *enumerate(texts)])
    assert [case.trial.criteria for case in read_cases(table.getvalue().encode())] == texts


@given(st.sampled_from([b"", b"id,criteria\n", b'{"criteria":', b"["]), st.binary(max_size=40))
def test_any_bytes_are_read_or_refused(start, rest):
    with suppress(UserError):
        assert read_cases(start + rest)


def test_tag_gender(tmp_path, capsys):
    (path := tmp_path / "trials.csv").write_text(CSV, encoding="utf-8")
    call_command("tag_gender", path, json=True)
    record = json.loads(capsys.readouterr().out)
    assert (record["id"], record["type"]) == ("T1", ["Transgender Female"])
    assert record["evidence"][0]["text"] == "Trans women"
    call_command("tag_gender", path)
    assert "Included   Transgender women (Eligibility criteria: “Trans women”)" in capsys.readouterr().out
    with pytest.raises(CommandError, match="No such file"):
        call_command("tag_gender", tmp_path / "missing.csv")


def labelled(*pairs):
    return read_cases(json.dumps([{"criteria": text, "type": [name]} for text, name in pairs]).encode())


def test_macro_f1_is_the_harmonic_mean_of_macro_precision_and_recall():
    figures = score_types(labelled(*[("x", "A")] * 4, *[("x", "B")] * 4, ("x", "C")), list("AAAAAABBB"))
    assert (figures["accuracy"], figures["macro_f1"]) == (0.667, 0.706)  # precision 2/3, recall 3/4


def test_evaluate_gender_prints_the_baselines(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("gender.evaluation.FOLDS", 2)
    cases = labelled(*[("Trans men", "Transgender Male"), ("Adults", "Biological")] * 10)
    (path := tmp_path / "cases.json").write_text(json.dumps([case.record for case in cases]))
    call_command("evaluate_gender", path)
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 5
    assert "naive Bayes" in lines[-1]
    assert all("20 of 20 right" in line for line in lines)


def test_evaluation_needs_labels():
    with pytest.raises(UserError, match="Case T1"):
        list(evaluate(read_cases(CSV.encode())))
