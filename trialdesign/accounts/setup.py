"""The link that creates the first owner. A proxy looks like loopback too, so the address proves nothing."""

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac


def needs_owner() -> bool:
    return not User.objects.exists()


def setup_path() -> str:
    return f"{reverse('accounts:setup')}?token={_token()}"


def is_setup_token(token: str) -> bool:
    return constant_time_compare(token, _token())


def _token() -> str:
    """Derived from the secret key, so every web server agrees on it. It is void once an account exists."""
    return salted_hmac("trialdesign.setup", "owner", algorithm="sha256").hexdigest()[:32]
