"""Included by search.urls, so these names are in the `search` namespace."""

from django.urls import path

from search.tagging import views

urlpatterns = [
    path("gender/", views.gender_overview, name="gender_overview"),
    path("<slug:id>/gender/", views.correct, name="correct_gender"),
]
