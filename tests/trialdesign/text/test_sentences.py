import pytest
from hypothesis import given
from hypothesis import strategies as st

from trialdesign.text.sentences import split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Drugs (e.g. Aspirin) were allowed, i.e. Class I.|Others were not.",
        "It was 5.2 vs. 4.1 (p = 0.05).|We stopped.",
        "It is common.12,13|It is costly.[4]|It is treatable. [5-7]|It ends.²³|Then it returns.",
        "It began in 2019.12|The dose was 0.5 Gy.",
        "Smith et al. [3] and Li et al. (2019) agree with Wu et al.|We do not.",
        "Dr. Li and J. R. Smith gave vitamin D.|The rest had none.",
        "See Fig. 2 and protocol no. 12 of Jan. 2020.|80 adults took part.",
        "1. Adults with S. aureus infection.|mHealth tools were used.",
        "Table 2. Outcomes (Data are means. Groups differ.) by arm.|Is it fair?|“Yes.”|So it is.",
        "A line that\nwraps goes on.|Then it stops",
    ],
)
def test_boundaries(marked):
    text = marked.replace("|", " ")
    assert [text[start:end] for start, end in split_sentences(text)] == marked.split("|")


def test_blank_lines_and_list_items_end_sentences():
    text = "Inclusion\n\nAdults who\n- walk\n- sleep badly"
    assert [text[a:b] for a, b in split_sentences(text)] == [
        "Inclusion",
        "Adults who",
        "- walk",
        "- sleep badly",
    ]


@given(st.text(alphabet="Ab1 .?\n()[]-,”"))
def test_spans_are_in_order_and_cover_every_character(text):
    spans = split_sentences(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(text[start:end] == text[start:end].strip() != "" for start, end in spans)
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())
