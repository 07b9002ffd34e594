import pytest
from hypothesis import given
from hypothesis import strategies as st

from drafts.checks import check
from drafts.content import Content, Criterion


@pytest.fixture
def found(cells):
    def run(kind, *lists, interventions=None, **fields):
        return [f for f in check(Content(cells(*lists, **fields)), interventions).findings if f.kind == kind]

    return run


@pytest.mark.parametrize(
    ("inclusion", "exclusion"),
    [
        (["Type 2 diabetes mellitus"], ["Patients with type 2 diabetes"]),
        (["Diagnosis of type 2 diabetes for at least 6 months"], ["Type 1 diabetes or type 2 diabetes"]),
        (["History of type 2 diabetes"], ["Type 2 diabetes"]),
        (["Histologically confirmed small cell lung cancer"], ["Small cell lung cancer"]),
        (["Diagnosis of asthma for at least 1 year"], ["Asthma"]),
        (["Current smoker", "Not a current smoker"], []),
        (["HbA1c ≥ 9%", "HbA1c ≤ 8%"], []),
        (["HbA1c ≥ 9%"], ["HbA1c > 64 mmol/mol"]),
        (["BMI 25 to 40 kg/m2"], ["BMI > 35 kg/m2"]),
        (["Platelets ≥ 100,000/mm3"], ["Platelet count < 75 x 10^9/L"]),
        (["Age ≥ 65 years and ≤ 60 years"], []),
        (["BMI between 40 and 25 kg/m2"], []),
        (["HbA1c ≤ 10%", "HbA1c ≤ 9.5%, except for participants on diet alone"], []),
        (["ECOG 0-1"], ["ECOG performance status > 2"]),
    ],
)
def test_contradictions(found, inclusion, exclusion):
    assert len(found("contradiction", inclusion, exclusion)) == 1


@pytest.mark.parametrize(
    ("inclusion", "exclusion"),
    [
        (["Type 2 diabetes for 1 year"], ["Type 1 diabetes"]),
        (["Non-small cell lung cancer"], ["Small cell lung cancer"]),
        (["HER2+ breast cancer"], ["HER2- breast cancer"]),
        (["Pregnancy test at screening"], ["Pregnancy"]),
        (["Negative pregnancy test"], ["Pregnancy"]),
        (["Major depressive disorder"], ["Major depressive disorder with psychotic features"]),
        (["Family history of type 2 diabetes"], ["Type 2 diabetes"]),
        (["Age 18 to 75 years"], ["Women under 50 years old who are pregnant"]),
        (["BMI ≥ 30 kg/m2, or BMI ≥ 27 kg/m2 with hypertension"], ["BMI > 45 kg/m2"]),
        (["AST ≤ 2.5 x ULN", "AST ≤ 5 x ULN if there are liver metastases"], []),
        (["Bilirubin ≤ 1.5 x ULN", "Bilirubin ≤ 3 mg/dL"], []),
        (["BMI < 18 or > 30 kg/m2"], []),
        ([{"text": "Age ≥ 65 years", "cohort": "A"}, {"text": "Age ≤ 40 years", "cohort": "B"}], []),
        (["Age ≥ 18 years", "Has a child aged 5 to 10 years"], []),
    ],
)
def test_criteria_that_only_look_alike(found, inclusion, exclusion):
    assert found("contradiction", inclusion, exclusion) + found("duplicate", inclusion, exclusion) == []


@pytest.mark.parametrize(
    ("inclusion", "exclusion"),
    [
        ([], ["Pregnant or lactating", "Pregnancy or breast-feeding."]),
        ([], ["Kidney failure", "Renal failure"]),
        ([], ["Known anaemia", "Patients with anemia"]),
        (["No prior chemotherapy"], ["Prior chemotherapy"]),
        (["eGFR ≥ 30 mL/min"], ["eGFR < 30 mL/min"]),
        (["Platelets ≥ 100,000/mm3", "Platelet count ≥ 100 x 10^9/L"], []),
    ],
)
def test_duplicates(found, inclusion, exclusion):
    assert len(found("duplicate", inclusion, exclusion)) == 1


def test_a_criterion_that_another_contains(found):
    assert found("overlap", [], ["Active autoimmune disease", "Active autoimmune disease needing steroids"])
    assert not found("overlap", [], ["Active autoimmune disease", "Active liver disease"])


def test_criteria_and_the_age_fields(found):
    assert found("contradiction", ["Age ≥ 18 and < 76 years"], min_age="18", max_age="75 years") == []
    (clash,) = found("contradiction", [], ["Age > 80 years"], max_age="75")
    assert (clash.other, clash.fix.old, clash.fix.new) == ("max_age", "75", "80 years")
    assert found("unset", ["Aged 6 months or older"])[0].fix.new == "6 months"
    assert found("contradiction", ["Children with asthma"], min_age="18")
    assert found("unit", min_age="adult")


def test_criteria_and_the_sex_field(found):
    assert found("contradiction", ["Men or women"], sex="female")
    assert not found("contradiction", ["Men or women"])


def test_a_gender_rewrite_changes_the_right_words(found):
    text = "Any of:\n  Women with a cervix due for cervical screening\nWomen due for cervical screening"
    fixes = [
        finding.fix
        for finding in found("gender", ["Adults", text], title="Cervical screening")
        if finding.fix
    ]
    assert fixes
    assert all(fix.old == text and fix.new.startswith("Any of:\n  ") and fix.new != text for fix in fixes)


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("BMI 25 to 40 at screening", "BMI 25 to 40 kg/m² at screening"),
        ("Aged 18 or older", "Aged 18 years or older"),
        ("Platelets ≥ 100,000", "Platelets ≥ 100,000/µL"),
        ("HbA1c > 53", "HbA1c > 53 mmol/mol"),
        ("Creatinine ≤ 1.5", None),
        ("Haemoglobin ≥ 9 g/L", None),
        ("Potassium > 5.5", None),
        ("Surgery within 4 of screening", None),
    ],
)
def test_a_unit_is_offered_only_when_one_fits(found, text, mended):
    (finding,) = found("unit", [text])
    assert (finding.fix and finding.fix.new) == mended


def test_scores_need_no_unit(found):
    assert found("unit", ["ECOG 0-1", "INR ≤ 1.5", "MADRS ≥ 20", "Age ≥ 18 and ≤ 75 years"]) == []


def test_a_vague_word_passes_once_it_is_explained(found):
    assert (
        len(found("vague", ["Adequate renal function", "Uncontrolled type 2 diabetes", "2 drugs etc."])) == 3
    )
    assert found("vague", ["Adequate renal function (eGFR ≥ 30 mL/min)", "Unstable angina"]) == []


def test_cancer_guidance_applies_to_cancer_trials_until_a_reason_is_given(found):
    assert found("guidance", [], ["HIV infection"], conditions="Lung cancer")[0].guidance.sources
    assert not found("guidance", [], ["HIV infection"], conditions="Asthma")
    assert not found(
        "guidance", [], [{"text": "HIV infection", "rationale": "Interacts"}], title="Lung cancer"
    )
    assert found("guidance", max_age="75")


def test_another_trials_drug_and_cross_references_are_marked(found):
    criterion = {"text": "Allergy to zorbanib or placebo (see Appendix B)", "source": "NCT00000001"}
    sources = {"NCT00000001": ["Zorbanib twice daily", "Placebo"]}
    assert len(found("borrowed", [], [criterion], interventions=sources)) == 2
    assert len(found("borrowed", [], [criterion], interventions=sources, intervention="zorbanib")) == 1


def test_an_ignored_finding_stays_ignored_when_the_list_is_reordered(cells):
    built = cells(["Smoker", "Smoker"])
    first = next(iter(built))
    built[check(Content(built)).findings[0].ignore_key] = "yes"
    built[first] = built[first] | {"position": 9}
    report = check(Content(built))
    assert (report.findings, len(report.ignored)) == ([], 1)


_WORDS = "age BMI AST women men no or and ≥ < 18 75 1,5 years months % ( ) - İ HIV x ULN between eighteen"
_texts = st.lists(st.sampled_from([*_WORDS.split(), "\n"]), max_size=8).map(" ".join)


@given(st.lists(st.tuples(st.sampled_from(["inclusion", "exclusion"]), _texts), max_size=4), _texts)
def test_findings_point_at_cells_and_fixes_start_from_their_text(criteria, age):
    cells = Content({"max_age": age}).with_criteria(Criterion(side, text) for side, text in criteria)
    for finding in check(Content(cells)).findings:
        assert finding.key in {*cells, "sex", "min_age"}
        if finding.fix:
            held = cells.get(finding.fix.key, "")
            assert finding.fix.old == (held["text"] if isinstance(held, dict) else held)
