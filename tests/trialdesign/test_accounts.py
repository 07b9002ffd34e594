import pytest
from django.contrib.auth.models import User
from django.test import Client

from trialdesign.accounts.setup import setup_path

NEW = {"password1": "three green lanterns", "password2": "three green lanterns"}


@pytest.fixture
def as_owner(owner):
    client = Client()
    client.force_login(owner)
    return client


def sign_in(name, password):
    return Client().post("/accounts/sign-in/", {"username": name, "password": password})


def test_first_page_says_where_the_link_is(client):
    page = client.get("/", follow=True)
    assert "link printed in the terminal" in page.text
    assert "password1" not in page.text


@pytest.mark.parametrize("query", ["", "?token=", "?token=guess", "?token=é"])
def test_owner_needs_the_token(client, query):
    assert client.post(f"/accounts/setup/{query}", {"username": "first", **NEW}).status_code == 403
    assert not User.objects.exists()


def test_token_makes_one_owner_and_signs_them_in(client):
    client.post(setup_path(), {"username": "first", **NEW})
    Client().post(setup_path(), {"username": "second", **NEW})
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]
    assert client.get("/accounts/colleagues/").status_code == 200


def test_owner_adds_a_colleague_who_is_no_owner(as_owner):
    as_owner.post("/accounts/colleagues/", {"username": "nurse", **NEW})
    assert not User.objects.get(username="nurse").is_superuser
    assert sign_in("nurse", NEW["password1"]).status_code == 302


def test_only_owners_manage_accounts(signed_in, other_user):
    for path in ("", f"{other_user.pk}/password/", f"{other_user.pk}/access/"):
        assert signed_in.post(f"/accounts/colleagues/{path}", {"username": "x", **NEW}).status_code == 403


def test_guessing_is_throttled_until_the_owner_resets_the_password(user, as_owner):
    for _ in range(10):
        sign_in(user.username, "wrong")
    assert sign_in(user.username, "a long passphrase").status_code == 429
    as_owner.post(f"/accounts/colleagues/{user.pk}/password/", {f"new_{k}": v for k, v in NEW.items()})
    assert sign_in(user.username, NEW["password1"]).status_code == 302


def test_changing_the_password_signs_other_sessions_out(signed_in, user):
    elsewhere = Client()
    elsewhere.force_login(user)
    form = {"old_password": "a long passphrase"} | {f"new_{k}": v for k, v in NEW.items()}
    signed_in.post("/accounts/password/", form)
    assert signed_in.get("/jobs/").status_code == 200
    assert elsewhere.get("/jobs/").status_code == 302


def test_suspending_ends_access_and_owners_cannot_suspend_themselves(as_owner, owner, signed_in, user):
    assert as_owner.post(f"/accounts/colleagues/{owner.pk}/access/").status_code == 404
    as_owner.post(f"/accounts/colleagues/{user.pk}/access/", {"access": "suspend"})
    assert signed_in.get("/jobs/").status_code == 302


def test_a_fragment_is_refused_not_redirected_when_signed_out(client, user):
    assert client.get("/jobs/", headers={"HX-Request": "true"}).status_code == 401
