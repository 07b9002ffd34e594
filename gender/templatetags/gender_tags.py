from collections.abc import Collection

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from gender import display
from gender.tagger import STATUSES

register = template.Library()
TONES = {"included": "good", "excluded": "bad", "unclear": "warn"}


@register.simple_tag
def gender_rows(tags: display.Json, without: Collection[str] = ()) -> list[display.Row]:
    return display.rows(tags, without)


@register.simple_tag
def uncited_evidence(tags: display.Json) -> list[display.Json]:
    return display.uncited(tags)


@register.filter
def status_badge(status: str) -> SafeString:
    return format_html('<span class="badge nowrap {}">{}</span>', TONES.get(status, ""), STATUSES[status])
