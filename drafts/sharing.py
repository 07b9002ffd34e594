"""Colleagues on a draft, and their comments."""

from django.contrib.auth.models import User
from django.utils.text import Truncator

from drafts.content import CRITERION, Content, clean_text
from drafts.fields import all_fields
from drafts.models import Comment, Draft, Share
from trialdesign.errors import UserError

MAX_COMMENT_CHARACTERS = 10_000
MAX_COMMENTS = 2_000


def share(*, draft: Draft, username: str, role: str) -> None:
    """An empty role ends the colleague's access."""
    username = clean_text(username)
    if not role:
        draft.shares.filter(user__username=username).delete()
        return
    colleague = User.objects.filter(username=username, is_active=True).exclude(pk=draft.owner_id).first()
    if colleague is None or role not in Share.Role.values:
        raise UserError("Choose a colleague, and what they may do.")
    Share.objects.update_or_create(draft=draft, user=colleague, defaults={"role": role})


def add_comment(*, draft: Draft, user: User, about: str, text: str) -> Comment:
    text = clean_text(text).strip()
    if not 0 < len(text) <= MAX_COMMENT_CHARACTERS:
        raise UserError(f"Write a comment of up to {MAX_COMMENT_CHARACTERS:,} characters.")
    if draft.comments.count() >= MAX_COMMENTS:
        raise UserError(f"A draft can hold {MAX_COMMENTS:,} comments at most.")
    about = about if about in draft.cells or about in all_fields() else ""
    quoted = draft.cells[about]["text"] if about.startswith(CRITERION) else draft.cells.get(about, "")
    quote = Truncator(" ".join(quoted.split())).chars(100)[:200]
    return draft.comments.create(
        author=user, author_name=user.get_username(), about=about, quote=quote, text=text
    )


def name_of(content: Content, key: str) -> str:
    """What a cell is called at present."""
    if key in all_fields():
        return all_fields()[key].label
    return content.names.get(key, "A removed criterion") if key else "The whole draft"
