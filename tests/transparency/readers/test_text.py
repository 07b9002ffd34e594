import textwrap

from hypothesis import given
from hypothesis import strategies as st

from transparency.document import Box, Document, Sentence
from transparency.readers.formats import read_file
from trialdesign.errors import UserError

PASSAGE = (
    "Adults with asthma were invited by their family doctors to take part in the trial. Those who agreed "
    "were seen by a nurse, who explained the study and got their consent before any measurement was made."
)


def texts(source):
    return [sentence.text for sentence in read_file(source.encode(), "paper").sentences]


def test_wrapped_text_is_unwrapped(shape):
    wrapped = "\n".join(["Methods", "Recruitment", *textwrap.wrap(PASSAGE, 60), "Results", "Nobody left."])
    first, second = PASSAGE.split(". ")
    assert shape(wrapped) == [
        ("Methods > Recruitment", first + "."),
        ("Methods > Recruitment", second),
        ("Results", "Nobody left."),
    ]


def test_a_pasted_passage_has_no_title():
    document = read_file(f"{PASSAGE}\n\nNobody left the trial.".encode(), "pasted")
    assert document.title == ""
    assert len(document.sentences) == 3


def test_markdown_keeps_comparisons_and_list_numbers_but_not_markup():
    source = (
        "## Methods\n\nLevels <LLOQ or >5 were **left out**.\n\n3. Age\n4. [Weight](weight.html)\n\n* Sex"
    )
    assert texts(source) == ["Methods", "Levels <LLOQ or >5 were left out.", "3. Age", "4. Weight", "• Sex"]


def test_markdown_metadata_and_footnotes(shape):
    source = "---\ntitle: 'A trial'\n---\n\n# Methods\n\nWe paid.[^1]\n\n[^1]: Funded by a charity.\n"
    assert shape(source) == [
        ("Title", "A trial"),
        ("Methods", "We paid."),
        ("Footnotes", "Funded by a charity."),
    ]


def test_a_caption_set_as_a_heading_opens_no_section(shape):
    source = "## Results\n\n### Table 1 Baseline data\n\nGroups were alike."
    assert shape(source) == [("Results", "Table 1 Baseline data"), ("Results", "Groups were alike.")]


def test_an_inline_list_is_cut_at_its_items():
    assert texts("## Methods\n\nWe excluded (a) children, (b) smokers and (c) visitors.")[1:] == [
        "We excluded",
        "(a) children,",
        "(b) smokers and",
        "(c) visitors.",
    ]


def test_a_numbered_appendix_after_the_references_is_read(shape):
    source = "## 9. References\n\nLi B. Sleep. 2019;4:1.\n\n## 10. Consent form\n\nYou may withdraw."
    assert shape(source) == [("10. Consent form", "You may withdraw.")]


def test_an_endless_sentence_is_cut_and_none_of_it_lost():
    pieces = texts("## Methods\n\n" + "word " * 1000)[1:]
    assert max(map(len, pieces)) <= 1500
    assert " ".join(pieces).split() == ["word"] * 1000


def test_a_document_survives_json():
    document = Document(
        "T", (Sentence("One.", ("A",), "caption", 2, 3, (Box(3, 0, 0, 1, 1),), "f"),), ("note",)
    )
    assert Document.from_json(document.as_json()) == document


def test_supplements_keep_their_file_and_lose_their_title():
    main = read_file(b"A trial\n\n## Methods\n\nSee the protocol.", "main.md")
    extra = read_file(b"The protocol\n\n## Methods\n\nBlocks of four were used.", "protocol.md")
    joined = main.with_supplements([Document(extra.title, extra.sentences, ("Page 2 is a scan.",))])
    assert [s.text for s in joined.sentences if s.role == "title"] == ["A trial"]
    assert joined.sentences[-1].file == "protocol.md"
    assert [s.paragraph for s in joined.sentences] == list(range(6))
    assert joined.notes == ("protocol.md: Page 2 is a scan.",)


PIECES = [
    *("\n", "\n\n", " ", "## ", "# ", "* ", "1. ", "**", "|", "---", "<p>", "</table>", "<tr><td>", "<html>"),
    *(
        "Abstract",
        "Methods",
        "References",
        "Contents",
        "Table 1",
        "Title:",
        "We did.",
        "a) ",
        "b) ",
        "\0",
        "²",
    ),
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=30).map("".join))
def test_any_text_is_read_or_refused(source):
    try:
        document = read_file(source.encode(), "paper")
    except UserError:
        return
    for sentence in document.sentences:
        assert sentence.text == sentence.text.strip() != ""
        assert "\0" not in sentence.text
        assert sentence.role != "heading" or sentence.section[-1] == sentence.text


def test_prose_ends_a_reference_list_though_no_heading_does(shape):
    source = f"## Methods\n\nWe did.\n\n## References\n\nLi B. Sleep. 2019;4:1.\n\n{PASSAGE}"
    assert [section for section, _ in shape(source)] == ["Methods", "", ""]
