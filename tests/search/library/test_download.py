import socket

import pytest
from django.core.management import CommandError

from search.library import download
from search.library.download import fetch_trial
from search.library.state import library_state
from search.models import Trial
from tests.search.records.samples import nct, study
from trialdesign.errors import UserError

ASTHMA = ("download_trials", "--condition", "asthma")


@pytest.fixture
def registry(registry):
    registry.studies = [*(study(n) for n in range(1, 6)), study(6, condition="Gout")]
    registry.largest_page = 2
    return registry


def test_a_search_is_followed_through_every_page_even_an_empty_one(registry, command, indexed):
    registry.mishaps = {1: "empty"}
    assert command(*ASTHMA)["added"] == 5
    assert indexed("asthma") == [nct(n) for n in range(1, 6)]


def test_the_starter_set_is_the_newest_interventional_trials_up_to_a_limit(registry, command):
    registry.studies[0]["protocolSection"]["designModule"]["studyType"] = "OBSERVATIONAL"
    assert command("download_trials", "--starter", "--limit", 3)["added"] == 3
    assert not Trial.objects.filter(pk=nct(1)).exists()
    assert [request["sort"] for request in registry.requests] == ["StudyFirstPostDate:desc"] * 2


def test_numbers_are_fetched_in_batches_and_unknown_ones_are_listed(registry, command, monkeypatch):
    monkeypatch.setattr(download, "NUMBERS_AT_ONCE", 3)
    registry.studies[5]["protocolSection"]["identificationModule"]["nctIdAliases"] = [nct(60)]
    report = command("download_trials", nct(1), nct(2).lower(), nct(3), nct(60), nct(99))
    assert report["added"] == 4
    assert [entry["source"] for entry in report["skipped"]] == [nct(99)]


def test_an_update_fetches_only_what_changed(registry, command):
    command(*ASTHMA)
    registry.studies[3] = study(4, title="Amended", updated="2025-05-05")
    report = command("download_trials", "--update")
    assert (report["added"], report["updated"], report["unchanged"]) == (0, 1, 0)
    assert registry.requests[-1]["filter.ids"] == nct(4)
    assert Trial.objects.get(pk=nct(4)).title == "Amended"


def test_passing_trouble_is_waited_out_for_longer_each_time(registry, command):
    registry.mishaps = {0: 429, 1: 503, 2: "cut", 4: 500}
    assert command(*ASTHMA)["added"] == 5
    assert registry.waits == [7, 4, 8, 2]


@pytest.mark.parametrize("token_lapsed", [False, True])
def test_a_download_that_gave_up_goes_on_where_it_stopped(registry, command, indexed, token_lapsed):
    registry.mishaps = dict.fromkeys(range(1, 8), 502)
    with pytest.raises(CommandError, match="busy or down"):
        command(*ASTHMA)
    assert indexed("asthma") == [nct(1), nct(2)]
    if token_lapsed:
        registry.tokens.clear()
    report = command(*ASTHMA)
    assert (report["added"], report["unchanged"]) == (5, 2 if token_lapsed else 0)


@pytest.mark.parametrize(
    ("mishap", "query", "message"),
    [
        (None, "(gout", "did not accept the query: Error parsing"),
        (403, "gout", "refused"),
        ("html", "gout", "proxy"),
    ],
)
def test_lasting_trouble_is_explained_at_once(registry, command, mishap, query, message):
    registry.mishaps = {0: mishap}
    with pytest.raises(CommandError, match=message):
        command("download_trials", "--query", query)
    assert len(registry.requests) == 1


def test_being_offline_is_said_plainly_without_a_wait(registry, command, settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.REGISTRY_URL = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(CommandError, match="cannot be reached"):
            command(*ASTHMA)
    assert registry.waits == []


@pytest.mark.parametrize(
    "arguments", [(), ("NCT123",), ("--starter", "--update"), ("--starter", "--limit=0")]
)
def test_a_muddled_request_asks_the_registry_nothing(registry, command, arguments):
    with pytest.raises(CommandError):
        command("download_trials", *arguments)
    assert registry.requests == []


def test_one_trial_can_be_looked_at_without_entering_the_library(registry):
    assert fetch_trial(" nct00000006 ").conditions == ["Gout"]
    assert library_state().examples
    with pytest.raises(UserError, match="no study with this number"):
        fetch_trial(nct(99))
