"""Included by search.urls, so these names are in the `search` namespace."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
